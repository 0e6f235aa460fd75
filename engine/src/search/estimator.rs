//! The tree-size estimator (Knuth, 1975): a random path down the tree stands for all paths, each node
//! of it for as many as the degrees above it multiply to.
//!
//! Once few options are live, a probe searches the rest of its subtree. That costs little, lowers the
//! variance, and measures the lower levels as a real search does them. If the subtree takes too long,
//! the path goes on instead.
//!
//! Invariant: either way, a probe's expected count is the true one.

use std::sync::Arc;

use num_bigint::BigUint;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::position::Choice;
use super::{NODE_TICKS, Phase, Search};
use crate::problem::{Matrix, Subproblem};
use crate::run::{Clock, Counters, Method};

/// The ticks that a probe's subtree is meant to take, and those after which it is given up.
const AIMED_TICKS: u64 = 500_000;
const MAX_TICKS: u64 = 4_000_000;

/// Solutions, nodes and nanoseconds.
type Results = [BigUint; 3];

pub(crate) struct Estimator {
    search: Search,
    rng: ChaCha8Rng,
    /// The live options from which a subtree is searched.
    threshold: f64,
    /// How many nodes the current one stands for, and the results so far.
    weight: BigUint,
    results: Results,
}

impl Estimator {
    pub(crate) fn new(matrix: &Arc<Matrix>, method: &Method, seed: u64) -> Self {
        let mut search = Search::new(matrix, method);
        search.reset(false, None);
        search.schedule_restarts(false);
        search.start(&Subproblem::new());
        let rng = ChaCha8Rng::seed_from_u64(seed);
        Self { search, rng, threshold: 16.0, weight: 1_u8.into(), results: Results::default() }
    }

    /// Takes a step. Gives its nodes and ticks, and the probe's results if that was its last.
    pub(crate) fn advance(&mut self) -> (u64, u64, Option<Results>) {
        let Counters { nodes, ticks, solutions, .. } = self.search.counters;
        let (started, search) = (Clock::start(), &mut self.search);
        let is_last = match search.position.choose(&mut search.counters.ticks) {
            Choice::Solved => {
                search.solved();
                true
            }
            Choice::DeadEnd(_) => true,
            Choice::Forced(item) => {
                search.force(item);
                false
            }
            Choice::Branch(..) if search.position.live().live_count() as f64 <= self.threshold => {
                if !self.search_subtree() {
                    return (
                        self.search.counters.nodes - nodes,
                        self.search.counters.ticks - ticks,
                        None,
                    );
                }
                true
            }
            Choice::Branch(item, degree) => {
                let option = search.position.random_branch(item, degree, &mut self.rng);
                search.descend(option);
                self.weight *= degree;
                false
            }
        };
        let counters = &self.search.counters;
        let (nodes, ticks) = (counters.nodes - nodes, counters.ticks - ticks + NODE_TICKS);
        let own = [counters.solutions - solutions, nodes, started.elapsed().as_nanos() as u64];
        self.results.iter_mut().zip(own).for_each(|(result, own)| *result += &self.weight * own);
        if is_last {
            self.threshold *= match AIMED_TICKS / ticks {
                0 => 0.9,
                1..16 => 1.05,
                _ => 1.2,
            };
            self.threshold = self.threshold.clamp(1.0, f64::from(u32::MAX));
            self.weight = 1_u8.into();
            self.search.start(&Subproblem::new());
        }
        (nodes, ticks, is_last.then(|| std::mem::take(&mut self.results)))
    }

    /// False if the subtree is too large. The search is then back at its root.
    fn search_subtree(&mut self) -> bool {
        let search = &mut self.search;
        let (here, live) =
            (search.position.within(Subproblem::new()), search.position.live().live_count());
        let limit = search.counters.ticks + MAX_TICKS;
        search.phase = Phase::Choose;
        while search.counters.ticks < limit {
            search.counters.allow(u64::MAX, u64::MAX);
            if search.advance() {
                return true;
            }
        }
        self.threshold = 0.9 * live as f64;
        search.start(&here);
        false
    }
}
