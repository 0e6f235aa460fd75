//! Writing and checking a puzzle's certificate.

use std::path::Path;

use quadrille_engine::{Count, Solution, Verdict, Verification};

use super::translate;
use crate::{Error, Model, Runner};

impl<M: Model> Runner<M> {
    /// Counts a puzzle's solutions, and writes a certificate: see
    /// [`Solver::certified_count`](quadrille_engine::Solver::certified_count).
    pub fn certified_count(
        &mut self,
        puzzle: &M,
        folder: impl AsRef<Path>,
    ) -> Result<Count, Error> {
        self.search_for_record(puzzle, |solver, _| Ok(solver.certified_count(folder)?))
    }

    /// Gives a puzzle's verdict, and writes a certificate: see
    /// [`Solver::certified_verdict`](quadrille_engine::Solver::certified_verdict).
    pub fn certified_verdict(
        &mut self,
        puzzle: &M,
        folder: impl AsRef<Path>,
    ) -> Result<Verdict<M::Solution>, Error> {
        self.search_for_record(puzzle, |solver, problem| {
            solver.certified_verdict(folder)?.try_map(|found| translate(puzzle, problem, &found))
        })
    }

    /// Checks a certificate against a puzzle, and each of its solutions by the puzzle's own rules.
    pub fn verify(&mut self, puzzle: &M, folder: impl AsRef<Path>) -> Result<Verification, Error> {
        let (problem, subproblem) = self.recorded_problem(puzzle)?;
        let check = |found: &Solution| {
            puzzle.check(&puzzle.decode(problem.values(found).cloned().collect()))
        };
        let (verification, stats) = problem.verify(&subproblem, folder, &self.settings, check)?;
        self.stats = stats;
        Ok(verification)
    }
}
