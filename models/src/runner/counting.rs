//! The questions about all of a puzzle's solutions at once: their number, classes and samples.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use quadrille_engine::{
    Automorphisms, BigUint, Count, DistributionError, Estimate, LongRun, Problem, Subtotal,
    Symmetries,
};

use super::{Answerer, translating};
use crate::{Error, Model, Runner};

const NONE: Count = Count::Exact(BigUint::ZERO);

impl<M: Model> Runner<M> {
    /// Counts a puzzle's solutions. A long count uses its symmetries.
    pub fn count(&mut self, puzzle: &M) -> Result<Count, Error> {
        if let Some(count) = self.search_projected(puzzle, |solver, _| Ok(solver.count())) {
            return count;
        }
        self.few_or_many(puzzle, |answerer| match answerer {
            Answerer::Kernel(_, count) => Ok(count),
            Answerer::Engine(runner) => {
                if runner.may_bypass_engine()
                    && let Some(total) = runner.count_by_kernel(puzzle, &LongRun::new())
                {
                    return Ok(total?.count);
                }
                let by_engine = |runner: &mut Self| {
                    runner.search(puzzle, NONE, |solver, problem| {
                        Ok(solver.count_with(|| symmetries(puzzle, problem).ok()))
                    })
                };
                match runner.count_by_listing(puzzle) {
                    Ok(count) => Ok(count),
                    Err(0) => by_engine(runner),
                    Err(_) => runner.afterwards(by_engine),
                }
            }
        })
    }

    /// For each total cost that occurs, the number of a puzzle's solutions that have it. It fails with
    /// [`Error::Stopped`] if a limit comes first.
    pub fn count_by_cost(&mut self, puzzle: &M) -> Result<BTreeMap<i64, BigUint>, Error> {
        self.search(puzzle, BTreeMap::new(), |solver, _| {
            solver.count_by_cost().map_err(|error| match error {
                DistributionError::Stopped(stop) => stop.into(),
                error => Error::Invalid(error.to_string()),
            })
        })
    }

    /// Counts a puzzle's solutions up to its [symmetries](Model::symmetries).
    pub fn count_classes(&mut self, puzzle: &M) -> Result<Count, Error> {
        if let Some(count) = self.list_least_solutions(puzzle, &mut |_| ControlFlow::Continue(())) {
            return count;
        }
        self.search(puzzle, NONE, |solver, problem| {
            Ok(solver.count_classes(&symmetries(puzzle, problem)?)?)
        })
    }

    /// Like [`Self::count`], for one shard or with a checkpoint: see
    /// [`Solver::count_long`](quadrille_engine::Solver::count_long).
    pub fn count_long(&mut self, puzzle: &M, run: &LongRun) -> Result<Subtotal, Error> {
        // The settings have no say here: all shards, and all runs with one checkpoint, must choose alike.
        match self.count_by_kernel(puzzle, run) {
            // A checkpoint that the model's own method refuses may be the engine's.
            Some(own) => own.or_else(|refusal| self.count_by_engine(puzzle, run).or(Err(refusal))),
            None => self.count_by_engine(puzzle, run),
        }
    }

    fn count_by_engine(&mut self, puzzle: &M, run: &LongRun) -> Result<Subtotal, Error> {
        self.search_for_record(puzzle, |solver, problem| {
            let is_sound = puzzle.contradiction().is_none();
            Ok(solver.count_long(run, || is_sound.then(|| symmetries(puzzle, problem).ok())?)?)
        })
    }

    /// The same for [`Self::count_classes`].
    pub fn count_classes_long(&mut self, puzzle: &M, run: &LongRun) -> Result<Subtotal, Error> {
        self.search_for_record(puzzle, |solver, problem| {
            let symmetries = match puzzle.contradiction() {
                None => symmetries(puzzle, problem)?,
                Some(_) => Symmetries::new(problem, [[]; 0])?,
            };
            Ok(solver.count_classes_long(run, &symmetries)?)
        })
    }

    /// Like [`Self::for_each`], for one solution of each class.
    pub fn for_each_class(
        &mut self,
        puzzle: &M,
        mut visit: impl FnMut(M::Solution) -> ControlFlow<()> + Send,
    ) -> Result<Count, Error> {
        if let Some(count) = self.list_least_solutions(puzzle, &mut visit) {
            return count;
        }
        self.search(puzzle, NONE, |solver, problem| {
            let symmetries = symmetries(puzzle, problem)?;
            translating(puzzle, problem, visit, |visit| {
                Ok(solver.for_each_class(&symmetries, visit)?)
            })
        })
    }

    /// All symmetries of a puzzle's problem that keep its clues: see
    /// [`Solver::automorphisms`](quadrille_engine::Solver::automorphisms). They may be more than the
    /// model's own.
    pub fn automorphisms(&mut self, puzzle: &M) -> Result<Automorphisms, Error> {
        self.search_once(self.encode(puzzle)?, |solver, _| Ok(solver.automorphisms()?))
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
    /// It fails with [`Error::Stopped`] if a limit comes before any estimate.
    pub fn estimate(
        &mut self,
        puzzle: &M,
        probes: Option<u64>,
        seed: u64,
    ) -> Result<Estimate, Error> {
        if probes.is_none()
            && let Some(count) = self.try_kernels(puzzle)?
        {
            return Ok(Estimate::exact(count, self.stats));
        }
        self.search(puzzle, Estimate::default(), |solver, _| Ok(solver.estimate(probes, seed)?))
    }
}

fn symmetries<M: Model>(puzzle: &M, problem: &Problem<M::Move>) -> Result<Symmetries, Error> {
    if puzzle.uses_all_symmetries() {
        return Ok(Symmetries::all(problem));
    }
    Ok(Symmetries::from_maps(problem, puzzle.symmetries()?)?)
}
