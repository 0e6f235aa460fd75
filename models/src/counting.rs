//! The questions about all of a puzzle's solutions at once: their number, classes and samples.

use std::ops::ControlFlow;

use quadrille_engine::{BigUint, Count, Estimate, Problem, Stop, Symmetries};

use crate::runner::translating;
use crate::{Error, Model, Runner};

const NONE: Count = Count::Exact(BigUint::ZERO);

impl<M: Model> Runner<M> {
    /// Counts a puzzle's solutions. A long count uses its [symmetries](Model::symmetries).
    pub fn count(&mut self, puzzle: &M) -> Result<Count, Error> {
        self.search(puzzle, NONE, |solver, problem| {
            Ok(solver.count_with(|| symmetries(puzzle, problem).ok()))
        })
    }

    /// Counts a puzzle's solutions up to its [symmetries](Model::symmetries).
    pub fn count_classes(&mut self, puzzle: &M) -> Result<Count, Error> {
        self.search(puzzle, NONE, |solver, problem| {
            Ok(solver.count_classes(&symmetries(puzzle, problem)?)?)
        })
    }

    /// Like [`Self::for_each`], for one solution of each class.
    pub fn for_each_class(
        &mut self,
        puzzle: &M,
        visit: impl FnMut(M::Solution) -> ControlFlow<()> + Send,
    ) -> Result<Count, Error> {
        self.search(puzzle, NONE, |solver, problem| {
            let symmetries = symmetries(puzzle, problem)?;
            translating(puzzle, problem, visit, |visit| {
                Ok(solver.for_each_class(&symmetries, visit)?)
            })
        })
    }

    /// Passes `wanted` uniform draws to `visit`: see
    /// [`Solver::sample`](quadrille_engine::Solver::sample).
    pub fn sample(
        &mut self,
        puzzle: &M,
        wanted: u64,
        seed: u64,
        visit: impl FnMut(M::Solution) -> ControlFlow<()> + Send,
    ) -> Result<Count, Error> {
        self.search(puzzle, NONE, |solver, problem| {
            translating(puzzle, problem, visit, |visit| Ok(solver.sample(wanted, seed, visit)))
        })
    }

    /// Estimates a count and its cost: see [`Solver::estimate`](quadrille_engine::Solver::estimate).
    pub fn estimate(
        &mut self,
        puzzle: &M,
        probes: Option<u64>,
        seed: u64,
    ) -> Result<Result<Estimate, Stop>, Error> {
        self.search(puzzle, Ok(Estimate::default()), |solver, _| Ok(solver.estimate(probes, seed)))
    }
}

fn symmetries<M: Model>(puzzle: &M, problem: &Problem<M::Move>) -> Result<Symmetries, Error> {
    Ok(Symmetries::from_maps(problem, puzzle.symmetries()?)?)
}
