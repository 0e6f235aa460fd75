//! Puzzles whose problem has hidden choices. A question about one is asked under projection, or refused.

use quadrille_engine::{Problem, ProjectedSolver, Solver};

use crate::error::refuse;
use crate::model::Projection;
use crate::{Error, Model, Runner};

impl<M: Model> Runner<M> {
    /// A solver under the puzzle's projection, if it has one.
    pub(super) fn projected(&self, puzzle: &M) -> Option<Result<Projected<M>, Error>> {
        let Projection { items, .. } = puzzle.projection()?;
        Some(puzzle.encode().and_then(|problem| {
            let mut solver = Solver::with_settings(&problem, self.settings.clone());
            solver.restrict(&self.subproblem(puzzle))?;
            Ok((solver.projected(&items), problem))
        }))
    }

    /// Asks a question of that solver.
    pub(super) fn search_projected<A>(
        &mut self,
        puzzle: &M,
        ask: impl FnOnce(&mut ProjectedSolver, &Problem<M::Move>) -> Result<A, Error>,
    ) -> Option<Result<A, Error>> {
        Some(self.projected(puzzle)?.and_then(|(mut solver, problem)| {
            let answer = ask(&mut solver, &problem);
            self.stats = solver.stats();
            answer
        }))
    }
}

type Projected<M> = (ProjectedSolver, Problem<<M as Model>::Move>);

/// The problem of a puzzle that needs no projection.
pub(super) fn one_to_one<M: Model>(puzzle: &M) -> Result<Problem<M::Move>, Error> {
    if let Some(Projection { hidden, .. }) = puzzle.projection() {
        refuse!(
            "{hidden} is hidden and may have several values in one solution, which this question \
             would tell apart; `solve`, `unique`, `explain`, `best` and a plain `count` allow for that"
        );
    }
    puzzle.encode()
}
