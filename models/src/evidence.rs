//! Writing and checking a puzzle's certificate.

use std::path::Path;

use quadrille_engine::{Count, Problem, Solution, Solver, Subproblem, Verdict, Verification};

use crate::runner::{denied, translate};
use crate::{Error, Model, Runner};

impl<M: Model> Runner<M> {
    /// Counts a puzzle's solutions, and writes a certificate: see [`Solver::certified_count`].
    pub fn certified_count(&mut self, puzzle: &M, folder: &Path) -> Result<Count, Error> {
        self.certify(puzzle, |solver, _| Ok(solver.certified_count(folder)?))
    }

    /// Gives a puzzle's verdict, and writes a certificate: see [`Solver::certified_verdict`].
    pub fn certified_verdict(
        &mut self,
        puzzle: &M,
        folder: &Path,
    ) -> Result<Verdict<M::Solution>, Error> {
        self.certify(puzzle, |solver, problem| {
            solver.certified_verdict(folder)?.try_map(|found| translate(puzzle, problem, &found))
        })
    }

    /// Checks a certificate against a puzzle, and each of its solutions by the puzzle's own rules.
    pub fn verify(&mut self, puzzle: &M, folder: &Path) -> Result<Verification, Error> {
        let (problem, subproblem) = self.certified_problem(puzzle)?;
        let check = |found: &Solution| {
            puzzle.check(&puzzle.decode(problem.values(found).cloned().collect()))
        };
        let (verification, stats) = problem.verify(&subproblem, folder, &self.settings, check)?;
        self.stats = stats;
        Ok(verification)
    }

    fn certify<A>(
        &mut self,
        puzzle: &M,
        ask: impl FnOnce(&mut Solver, &Problem<M::Move>) -> Result<A, Error>,
    ) -> Result<A, Error> {
        let (problem, subproblem) = self.certified_problem(puzzle)?;
        let mut solver = Solver::with_settings(&problem, self.settings.clone());
        solver.restrict(&subproblem)?;
        let answer = ask(&mut solver, &problem);
        self.stats = solver.stats();
        answer
    }

    /// What a certificate is about. A contradiction may have no short proof, so it is taken as given;
    /// the puzzle's encoding, if it has one, still ties the certificate to it.
    fn certified_problem(&self, puzzle: &M) -> Result<(Problem<M::Move>, Subproblem), Error> {
        match puzzle.contradiction().and_then(|_| puzzle.encode().ok()) {
            Some(problem) if problem.option_count() > 0 => {
                let subproblem = denied(puzzle.clues(), &problem);
                Ok((problem, subproblem))
            }
            _ => self.encode(puzzle),
        }
    }
}
