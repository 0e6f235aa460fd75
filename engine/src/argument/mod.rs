//! Counting arguments: weights on items that show that there is no solution.
//!
//! Some problems, such as n + 1 pigeons in n holes, have no short proof by cases or by resolution
//! (Haken, 1985), and yet fail by a simple count.
//!
//! Invariant: floating point only proposes weights. None is given out before [`Weights::refute`] has
//! confirmed it in integers.

mod congruence;
mod counting;
mod relaxation;
mod system;
mod weights;

use crate::problem::{NoSuchOption, Problem, Subproblem};
use crate::reduction::Residual;
use crate::run::Budget;
pub(crate) use counting::ArgumentSearch;
pub use weights::Weights;

/// The most that goes into seeking weights on request: about a second.
const WEIGHING_TICKS: u64 = 3_000_000_000;
const WEIGHING_BYTES: usize = 64 << 20;

impl Problem {
    /// Seeks weights that refute a subproblem as it stands, before any forced move. It takes about a
    /// second at most. A problem may have neither a solution nor such weights.
    #[doc(hidden)]
    pub fn refuting_weights(
        &self,
        subproblem: &Subproblem,
        budget: &Budget,
    ) -> Result<Option<Weights>, NoSuchOption> {
        let (matrix, sorted) = (self.matrix(), subproblem.sorted(self.matrix())?);
        let Some(rest) = Residual::unpropagated(matrix, &sorted) else { return Ok(None) };
        let (mut search, mut weights) = (ArgumentSearch::new(matrix, &rest, WEIGHING_BYTES), None);
        while weights.is_none()
            && budget.goes_on()
            && !search.is_hopeless()
            && search.ticks() < WEIGHING_TICKS
        {
            weights = search.advance(matrix, &rest, WEIGHING_TICKS / 1000);
        }
        Ok(weights)
    }
}
