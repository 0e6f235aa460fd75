//! The one place where the tests overrule the engine's choices.
//!
//! Only a large problem reaches a restart, a bit-sliced search or a hash collision, and no oracle can
//! finish a large problem. None of those choices may change an answer. So each passes through a
//! method here, which returns the tuned value unless a test has asked for a *random policy*. Under
//! that policy a tiny problem takes every path, and the data structures check their invariants.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// The seed of a random policy, or none for the tuned one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Policy(pub(super) Option<u64>);

impl Policy {
    pub(crate) fn is_random(self) -> bool {
        self.0.is_some()
    }

    /// Checks invariants, in the tests only. That is slow, so it is done for one seed in five.
    #[inline(always)]
    pub(crate) fn audit(self, check: impl FnOnce()) {
        if cfg!(feature = "random-policy") && self.0.is_some_and(|seed| seed % 5 == 1) {
            check();
        }
    }

    /// The work or the size from which a method pays. In the tests it always does.
    pub(crate) fn threshold(self, tuned: u64) -> u64 {
        self.0.map_or(tuned, |_| 0)
    }

    /// The ticks of a strategy's step.
    pub(crate) fn slice(self, tuned: u64) -> u64 {
        self.0.map_or(tuned, |seed| 1 + seed % 2000)
    }

    /// The ticks of the search's next round. In the tests even a tiny problem outlasts some rounds.
    pub(crate) fn round(self, tuned: u64, so_far: u64) -> u64 {
        self.0.filter(|_| so_far < tuned).map_or(tuned, |seed| seed % 4 * so_far + 1)
    }

    /// The ticks that the memo may have had after some rounds of the search.
    pub(crate) fn memo_ticks(self, tuned: f64, rounds: u64) -> f64 {
        self.0.map_or(tuned, |seed| (seed % 100_000 * (1 + rounds)) as f64)
    }

    /// The ticks that the memo's tree may have for each of its line's.
    pub(crate) fn tree_share(self, tuned: f64) -> f64 {
        self.0.map_or(tuned, |seed| [0.0, 0.0, 3.0, 1e9][(seed >> 17 & 3) as usize])
    }

    /// What the memo's nth pass has left. In the tests the first few may seem to outgrow their forecasts.
    pub(crate) fn ticks_left(self, tuned: f64, pass: u32) -> f64 {
        self.0.filter(|seed| u64::from(pass) <= seed >> 13 & 3).map_or(tuned, |_| 1e8 + tuned)
    }

    /// The ticks that merging may have had after some rounds of the search.
    pub(crate) fn merging_allowed(self, tuned: f64, rounds: u64) -> f64 {
        self.0.map_or(tuned, |seed| ((seed >> 24) % 300_000 * (1 + rounds)) as f64)
    }

    /// The ticks that merging is taken to have had, when it thinks of handing over.
    pub(crate) fn merging_ticks(self, spent: u64) -> u64 {
        self.0.map_or(spent, |seed| spent << ((seed >> 44) % 12))
    }

    /// The ticks after which a canonical form is cut short, if that only costs time.
    pub(crate) fn form_ticks(self, tuned: u64) -> u64 {
        self.0.filter(|seed| seed >> 48 & 3 == 0).map_or(tuned, |seed| (seed >> 50) % 10_000)
    }

    /// The order from which a group is large. In the tests any may be, or none.
    pub(crate) fn large_group(self, tuned: u64) -> u64 {
        self.0.map_or(tuned, |seed| if seed >> 23 & 1 == 0 { 1 } else { u64::MAX })
    }

    /// The provers' share. Most seeds leave a problem to the search, so that its paths are tested.
    pub(crate) fn prover_share(self, tuned: f64) -> f64 {
        self.0.map_or(tuned, |seed| match seed >> 8 & 3 {
            3 => 10_f64.powi(1 + (seed >> 10 & 3) as i32),
            _ => 0.0,
        })
    }

    /// The share of the search of neighbourhoods.
    pub(crate) fn improver_share(self, tuned: f64) -> f64 {
        self.0.map_or(tuned, |seed| (seed >> 28 & 3) as f64 * 20.0)
    }

    /// The bits of the memo's hashes that are used. In the tests most keys collide.
    pub(crate) fn hash_mask(self) -> u64 {
        self.0.map_or(!0, |_| 0xc000_0000_0003_0000)
    }

    /// The colours of an item that get a bit each in the memo's keys.
    pub(crate) fn most_colours(self, tuned: u64) -> u64 {
        self.0.filter(|seed| seed >> 15 & 1 == 1).map_or(tuned, |_| 0)
    }

    /// The rows of a bucket of the memo. In the tests a few are enough for several threads.
    pub(crate) fn bucket_rows(self, tuned: usize) -> usize {
        self.0.map_or(tuned, |_| 4)
    }

    /// The learner's words of clauses, its partial sums, and whether each conflict ends in a restart.
    pub(crate) fn learner(self, words: usize, sums: usize) -> (usize, usize, bool) {
        let has = |bit: u32| self.0.is_some_and(|seed| seed >> bit & 1 == 1);
        (if has(20) { 24 } else { words }, if has(21) { 0 } else { sums }, has(22))
    }

    pub(crate) fn rng(self) -> PolicyRng {
        PolicyRng(self.0.map(|seed| Box::new(ChaCha8Rng::seed_from_u64(seed))))
    }
}

/// The same for the choices that one search makes again and again.
#[derive(Debug)]
pub(crate) struct PolicyRng(Option<Box<ChaCha8Rng>>);

impl PolicyRng {
    pub(crate) fn flag(&mut self, tuned: bool) -> bool {
        self.0.as_mut().map_or(tuned, |rng| rng.random())
    }

    /// In the tests, the ticks of a few dozen nodes at most.
    pub(crate) fn ticks(&mut self, tuned: u64) -> u64 {
        self.0.as_mut().map_or(tuned, |rng| rng.random_range(0..10_000))
    }

    #[inline]
    pub(crate) fn one_of<T: Copy>(&mut self, tuned: T, all: impl FnOnce(&mut Self) -> [T; 4]) -> T {
        self.0.as_mut().map(|rng| rng.random_range(0..4)).map_or(tuned, |place| all(self)[place])
    }
}
