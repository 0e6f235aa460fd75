//! Generating puzzles by trial, on all threads and yet the same for a seed.

use std::collections::HashSet;
use std::hash::Hash;
use std::ops::ControlFlow;
use std::sync::Arc;

use quadrille_engine::{Budget, Count, Settings, Stats, Stop, parallel};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

/// A run gives up after so many attempts in a row that bring nothing new, or after the fewer ones
/// if those have taken so many nodes.
const MAX_FAILURES: u64 = 5000;
const MAX_COSTLY_FAILURES: (u64, u64) = (50, 50_000_000);

/// Passes `visit` the different results of numbered attempts, in order, until there are `wanted`.
/// The count is exact if it ends there or gives up. The request, in any words, is mixed into the seed, so
/// that an easy puzzle does not give away a harder one.
pub(crate) fn gather<T: Clone + Eq + Hash + Send>(
    wanted: u64,
    (seed, request): (u64, &str),
    settings: &Settings,
    attempt: impl Fn(&mut ChaCha8Rng, &Budget) -> Result<Option<T>, Stop> + Sync,
    mut visit: impl FnMut(T) -> ControlFlow<()> + Send,
) -> (Count, Stats) {
    let budget = Arc::new(Budget::new(settings));
    // This is the step of the FNV hash.
    let seed = request
        .bytes()
        .fold(seed, |seed, byte| (seed ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    let make = |own: &mut Budget, number| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(number);
        own.restart();
        (attempt(&mut rng, own), own.stats().nodes)
    };
    let (mut seen, mut failures, mut wasted) = (HashSet::new(), 0, 0);
    // False once there are enough, or there is no hope of more.
    let mut take = |found: Result<Option<T>, Stop>, nodes| {
        budget.spend(0)?;
        budget.add_nodes(nodes);
        (failures, wasted) = (failures + 1, wasted + nodes);
        if let Some(found) = found?.filter(|found| seen.insert(found.clone())) {
            (failures, wasted) = (0, 0);
            visit(found).continue_value().ok_or(Stop::Cancelled)?;
        }
        let is_hopeless = failures >= MAX_FAILURES
            || (failures >= MAX_COSTLY_FAILURES.0 && wasted >= MAX_COSTLY_FAILURES.1);
        Ok((seen.len() as u64) < wanted && !is_hopeless)
    };
    let (numbers, mut outcome) = ((0..).take_while(|_| wanted > 0), Ok(true));
    let own_budget = || Budget::new(&budget.settings_for_parts());
    let threads = parallel::map_in_order(
        settings.thread_count(),
        numbers,
        own_budget,
        make,
        |(found, nodes)| {
            outcome = take(found, nodes);
            if outcome == Ok(true) {
                return ControlFlow::Continue(());
            }
            // This ends the attempts that are under way.
            budget.halt(Stop::Cancelled);
            ControlFlow::Break(())
        },
    );
    budget.used_threads(threads);
    (Count::of(seen.len(), None, outcome.err()), budget.stats())
}
