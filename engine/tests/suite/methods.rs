//! The settings under which the engine takes each of its paths.

use quadrille_engine::{Backend, Instructions, Learning, Memo, Settings};

/// Every representation and instruction set, on one thread; a random policy brings bit slicing and
/// restarts.
pub fn methods() -> Vec<Settings> {
    let one = Settings::new().threads(1).memo(Memo::Off);
    let mut methods = vec![one.clone().backend(Backend::Links), one.clone().seed(7)];
    for (seed, instructions) in [(1, Instructions::Best), (2, Instructions::Portable)] {
        methods.push(one.clone().backend(Backend::Bits).instructions(instructions));
        methods.push(one.clone().random_policy(seed).instructions(instructions));
    }
    methods
}

/// Random paths through the engine: two on one thread, and one on several.
pub fn random_policies(seed: u64) -> [Settings; 3] {
    let on = |threads: u64| Settings::new().threads(threads as usize).memo(Memo::Off);
    [
        on(1).random_policy(seed),
        on(1).random_policy(!seed).instructions(Instructions::Portable),
        on(2 + seed % 7).random_policy(seed),
    ]
}

/// The learner alone: as it is; and under a random policy, which may leave it a store of a few
/// clauses, a restart after every conflict, or counters in place of partial sums.
pub fn learners(seed: u64) -> [Settings; 3] {
    let on = Settings::new().threads(1).memo(Memo::Off).learning(Learning::On);
    [on.clone(), on.clone().random_policy(seed).seed(seed), on.random_policy(!seed)]
}

/// The memo alone, under random policies that take it along a tree.
pub fn trees(seed: u64) -> [Settings; 2] {
    [2 << 17, 3 << 17]
        .map(|bits| Settings::new().threads(1).memo(Memo::On).random_policy(seed | bits))
}

/// The memo: plain; with a hash of four bits, in a few rows' worth of memory, and on several threads;
/// and in turns with the search.
pub fn memos(seed: u64) -> [Settings; 5] {
    let on = Settings::new().threads(1).memo(Memo::On);
    [
        on.clone(),
        on.clone().memory(seed % 300),
        on.clone()
            .random_policy(seed)
            .memory(500 + seed % 8000)
            .instructions(Instructions::Portable),
        on.random_policy(seed).threads(3),
        Settings::new().threads(1 + seed as usize % 3).random_policy(seed),
    ]
}
