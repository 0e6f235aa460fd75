//! A series of questions that differ only in their clues.

use std::ops::ControlFlow;

use super::Solver;
use crate::portfolio::{LearningStrategy, Portfolio};
use crate::problem::{Solution, Subproblem};
use crate::run::Stop;

impl Solver {
    /// A solution of the subproblem that also keeps some further clues, if there is one.
    ///
    /// The clues are assumptions of one learner, which keeps its clauses until the next call of
    /// [`Self::restrict`]. So each of a series of such questions is helped by those before it.
    ///
    /// # Panics
    ///
    /// If a clue is an option that the problem lacks.
    ///
    /// ```
    /// use quadrille_engine::{OptionId, Solver, Subproblem, formats};
    ///
    /// let problem = formats::read_dlx("a b\n a\n b\n a b\n".as_bytes())?;
    /// let (mut solver, [a, b]) = (Solver::new(&problem), [0, 1].map(OptionId::new));
    /// assert!(solver.solve_assuming(&Subproblem::new().force([a]))?.is_some());
    /// assert!(solver.solve_assuming(&Subproblem::new().force([a]).forbid([b]))?.is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve_assuming(&mut self, clues: &Subproblem) -> Result<Option<Solution>, Stop> {
        let both =
            self.subproblem.clone().force(clues.forced.clone()).forbid(clues.forbidden.clone());
        let both = both.sorted(&self.search.matrix).expect("the clues are the problem's options");
        let (base, mut found) = (std::mem::replace(&mut self.subproblem, both), None);
        let mut keep = |solution| {
            found = Some(solution);
            ControlFlow::Continue(())
        };
        let count = self.list_on_bitboards(Some(1), &mut keep).unwrap_or_else(|| {
            let mut portfolio = Portfolio::default();
            portfolio.learning = LearningStrategy::in_series(&base, clues, self.learner.take());
            let count = self.list_by(&mut portfolio, Some(1), &mut keep);
            self.learner = portfolio.learning.learner;
            count
        });
        self.subproblem = base;
        count.stop().filter(|_| found.is_none()).map_or(Ok(found), Err)
    }
}
