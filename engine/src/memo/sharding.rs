//! Whether a count is worth cutting into shards.
//!
//! Where the memo merges much, a few steps after any start it has nearly all the states that the whole
//! count has there. So every piece would take about as long as the whole, however it is cut.

use std::sync::Arc;

use super::Memoiser;
use crate::frontier::{Basis, Resources};
use crate::problem::{Matrix, Subproblem};
use crate::reduction::{Components, Residual};
use crate::run::{Allowance, Budget, Policy};

const PLANNING_TICKS: u64 = 100_000_000;
/// Far more than the bit-sliced search can make up for.
const LEAST_COMPRESSION: f64 = 1e4;
/// From a few milliseconds, below which nothing is lost by cutting, to about a week.
const TICKS: std::ops::Range<f64> = 1e7..1e15;

/// All shards must agree on this, so it depends on the subproblem alone, unless the run stops.
pub(crate) fn is_indivisible(
    matrix: &Arc<Matrix>,
    subproblem: &Subproblem,
    budget: &Budget,
) -> bool {
    let joined = Residual::of(matrix, subproblem).and_then(|it| Components::joined(matrix, &it));
    let (allowance, policy) = (Allowance::USUAL, Policy::default());
    let resources = Resources { allowance, policy, ..Resources::of(budget.settings()) };
    joined.is_some_and(|whole| {
        let forecast =
            Memoiser::planned(&whole.matrix, resources, PLANNING_TICKS, budget).forecast();
        forecast.basis != Basis::Guess
            && forecast.compression >= LEAST_COMPRESSION
            && TICKS.contains(&forecast.ticks)
    })
}
