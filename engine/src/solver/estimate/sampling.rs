//! The two unbiased ways to estimate a count: probes of the search's tree, and sampled runs of the memo.

use std::sync::Arc;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::figure::{Figure, Moments};
use crate::frontier::Plan;
use crate::problem::Matrix;
use crate::run::{Budget, Stop};
use crate::search::Estimator;

/// The sampled runs that share some ticks, and the fewest that make a figure.
const RUNS: u64 = 12;
const LEAST_RUNS: u64 = 6;
/// If the first so many all die out, no more are made.
const FRUITLESS_RUNS: u64 = 2;
/// The rows of the first run, and how many times as many each of those has that seek the right size.
const FIRST_SIZE: usize = 16;
const SIZE_GROWTH: usize = 8;
/// The spread of a few runs understates that of all, since it lacks the rare large ones. Their error is
/// widened by this factor.
const WIDENING: (u8, u8) = (3, 2);

pub(super) struct Probes {
    estimator: Estimator,
    /// Of the solutions, nodes and nanoseconds.
    pub(super) moments: [Moments; 3],
}

impl Probes {
    pub(super) fn new(matrix: &Arc<Matrix>, seed: u64, budget: &Budget) -> Self {
        Self {
            estimator: Estimator::new(matrix, &budget.settings().method, seed),
            moments: Default::default(),
        }
    }

    pub(super) fn len(&self) -> u64 {
        self.moments[0].results
    }

    /// Goes on for so many ticks, and until there are so many probes. Fails if it is stopped with under two.
    pub(super) fn run(&mut self, ticks: u64, least: u64, budget: &Budget) -> Result<(), Stop> {
        let until = budget.ticks() + ticks;
        while (self.len() < least.max(2) || budget.ticks() < until) && budget.goes_on() {
            let (nodes, ticks, results) = self.estimator.advance();
            budget.add_work(nodes, ticks);
            self.moments
                .iter_mut()
                .zip(results.into_iter().flatten())
                .for_each(|(it, own)| it.add(own));
        }
        budget.stop().filter(|_| self.len() < 2).map_or(Ok(()), Err)
    }

    /// The count, unless a few probes make up most of it.
    pub(super) fn count(&self) -> Option<Figure> {
        (!self.moments[0].is_lopsided()).then(|| self.moments[0].figure())
    }
}

/// The count by sampled runs that take about so many ticks, and their number. None if there are too few.
pub(super) fn sampled_runs(
    plan: &Arc<Plan>,
    ticks: u64,
    seed: u64,
    budget: &Budget,
) -> Option<(Figure, u64)> {
    let (rng, start) = (&mut ChaCha8Rng::seed_from_u64(seed), budget.ticks());
    let mut run = |size| {
        let before = budget.ticks();
        plan.estimate(size, rng, budget).ok().map(|count| (count, budget.ticks() - before + 1))
    };
    let (mut size, each) = (FIRST_SIZE, ticks / RUNS);
    loop {
        let spent = run(size)?.1;
        if spent > 2 * each {
            return None;
        } else if spent * SIZE_GROWTH as u64 >= each || budget.ticks() - start >= each {
            size = (size as u64 * each / spent).clamp(size as u64 / 2, (size * SIZE_GROWTH) as u64)
                as usize;
            break;
        }
        size = size.checked_mul(SIZE_GROWTH).filter(|&it| it as u64 <= each).unwrap_or(size);
    }
    let mut counts = Moments::default();
    while budget.ticks() - start < ticks {
        counts.add(run(size)?.0);
        if counts.results == FRUITLESS_RUNS && counts.figure().value.bits() == 0 {
            return None;
        }
    }
    (counts.results >= LEAST_RUNS).then(|| {
        let Figure { value, error } = counts.figure();
        (Figure { value, error: error * WIDENING.0 / WIDENING.1 }, counts.results)
    })
}
