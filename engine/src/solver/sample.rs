//! Solutions drawn uniformly, component by component.
//!
//! With the memo, a draw is the solution of a random rank. Without it, all solutions are listed, and
//! those with the least seeded hashes are kept. Neither way depends on the order of a search, and
//! the choice between them does not depend on which strategy finishes first; so threads change nothing.
//! With symmetry, a draw comes from one of [some terms](super::terms).

use std::collections::BinaryHeap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;

use num_bigint::{BigRng010, BigUint};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::terms::CountedTerms;
use super::{Solver, count, list};
use crate::cost::Measure;
use crate::memo::Diagram;
use crate::problem::{OptionId, Solution};
use crate::reduction::{Component, Components};
use crate::run::{Budget, Count, Memo, Stop};

/// Ranks are used if the memo takes at most so many ticks a solution: a fraction of listing it.
const TICKS_PER_SOLUTION: u64 = 200;
/// The draws that are made together: this many, or more where a pass of the memo would outweigh them.
const LEAST_BATCH: u64 = 2048;
/// The ticks for taking one draw back through one step.
const STEP_TICKS: u64 = 200;
/// The bytes that a solution takes while it waits: for itself, and for each of its options.
const SOLUTION_BYTES: usize = 160;
const OPTION_BYTES: usize = 16;
/// The solutions that may wait, however little memory there is.
const LEAST_ROOM: usize = 64;

/// The solutions with the least hashes: a uniform subset, in uniform order.
struct Reservoir {
    seed: u64,
    wanted: u64,
    kept: BinaryHeap<(u64, Solution)>,
}

impl Reservoir {
    fn offer(&mut self, solution: Solution) {
        let mut hasher = DefaultHasher::new();
        (self.seed, &solution).hash(&mut hasher);
        let entry = (hasher.finish(), solution);
        if (self.kept.len() as u64) < self.wanted {
            self.kept.push(entry);
        } else if let Some(mut last) = self.kept.peek_mut().filter(|last| entry < **last) {
            *last = entry;
        }
    }
}

/// What one component's solutions are drawn from.
struct Population {
    total: BigUint,
    draws: Draws,
}

enum Draws {
    /// With the ticks that it took.
    Ranks(Diagram, u64),
    /// A reservoir, and how many of it have been drawn.
    Listed(Vec<(u64, Solution)>, usize),
    Terms(Box<CountedTerms>),
}

impl Solver {
    /// Passes `wanted` solutions to `visit`, until it breaks, and counts those. Each is drawn from
    /// all solutions, exactly uniformly; so none come only if there are none, or none is wanted.
    ///
    /// The same seed gives the same solutions on any number of threads. The solution limit is ignored.
    pub fn sample(
        &mut self,
        wanted: u64,
        seed: u64,
        mut visit: impl FnMut(Solution) -> ControlFlow<()>,
    ) -> Count {
        self.run_once(|search, subproblem, budget| {
            let mut drawn = 0_u64;
            let mut visit = |solution| {
                drawn += 1;
                visit(solution)
            };
            let components = Components::of(&search.matrix, subproblem);
            match components.map_or(Ok(()), |components| {
                draw(&components, wanted, seed, true, budget, &mut visit)
            }) {
                Ok(()) => Count::Exact(drawn.into()),
                Err(stop) => Count::AtLeast(drawn.into(), stop),
            }
        })
    }
}

pub(super) fn draw(
    Components { forced, components }: &Components,
    wanted: u64,
    seed: u64,
    may_merge: bool,
    budget: &Budget,
    visit: &mut dyn FnMut(Solution) -> ControlFlow<()>,
) -> Result<(), Stop> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    if !count::all_have_solutions(components, budget) {
        return budget.stop().map_or(Ok(()), Err);
    }
    let length = forced.len() + components.iter().map(length).sum::<usize>();
    let room = wanted.min(room_for(length, budget));
    let mut populations = Vec::new();
    for component in components {
        let population = match CountedTerms::of(component, may_merge, budget)? {
            Some(terms) => {
                Population { total: terms.total(), draws: Draws::Terms(Box::new(terms)) }
            }
            None => fill(component, rng.random(), room, budget)?,
        };
        match population {
            population if population.total == BigUint::ZERO => return Ok(()),
            population => populations.push(population),
        }
    }
    let passes = populations.iter().map(|population| match population.draws {
        Draws::Ranks(_, ticks) => ticks,
        Draws::Listed(..) => 0,
        // Each batch searches its terms again.
        Draws::Terms(_) => u64::MAX,
    });
    let ticks = passes.fold(0, u64::saturating_add);
    let batch = (ticks / STEP_TICKS / (length as u64 + 1)).max(LEAST_BATCH).min(room).max(1);
    for start in (0..wanted).step_by(batch as usize) {
        budget.check()?;
        let mut solutions = vec![forced.clone(); (wanted - start).min(batch) as usize];
        for (component, population) in components.iter().zip(&mut populations) {
            budget.check()?;
            if population.may_run_out(solutions.len()) {
                population.draws = Draws::Listed(Vec::new(), 0);
                *population = fill(component, rng.random(), room, budget)?;
            }
            let drawn = population.take(solutions.len(), rng, budget)?;
            for (solution, options) in solutions.iter_mut().zip(drawn) {
                solution.extend(options.iter().map(|option| component.origins[option.index()]));
            }
        }
        if solutions.into_iter().map(Solution::new).try_for_each(&mut *visit).is_break() {
            return Err(Stop::Cancelled);
        }
    }
    Ok(())
}

/// A component's population, good for at least `wanted` draws.
fn fill(
    component: &Component,
    seed: u64,
    wanted: u64,
    budget: &Budget,
) -> Result<Population, Stop> {
    let mut reservoir = Reservoir { seed, wanted, kept: BinaryHeap::new() };
    let (total, mut memo, _) =
        list::list_or_measure(component, Measure::Count, &mut [], budget, &mut |it| {
            reservoir.offer(it)
        });
    let worth = u64::try_from(&total * TICKS_PER_SOLUTION).unwrap_or(u64::MAX);
    memo.run_until(worth, budget);
    budget.stop().map_or(Ok(()), Err)?;

    if let Some(diagram) = memo.diagram() {
        let spent = memo.spent();
        if spent <= worth || budget.settings().method.memo == Memo::On {
            return Ok(Population { total, draws: Draws::Ranks(diagram.clone(), spent) });
        }
        reservoir.kept.clear();
        let (all, batch) =
            (worth / TICKS_PER_SOLUTION, room_for(length(component), budget) as usize);
        for start in (0..all).step_by(batch) {
            let ranks = (start..all).take(batch).map(BigUint::from);
            let solutions = diagram.unrank(ranks.collect(), budget)?;
            solutions.into_iter().for_each(|options| reservoir.offer(Solution::new(options)));
        }
    }
    Ok(Population { total, draws: Draws::Listed(reservoir.kept.into_sorted_vec(), 0) })
}

impl Population {
    fn may_run_out(&self, wanted: usize) -> bool {
        let Draws::Listed(solutions, drawn) = &self.draws else { return false };
        drawn + wanted > solutions.len() && self.total > solutions.len().into()
    }

    fn take(
        &mut self,
        wanted: usize,
        rng: &mut ChaCha8Rng,
        budget: &Budget,
    ) -> Result<Vec<Vec<OptionId>>, Stop> {
        let ranks = (0..wanted).map(|_| rng.random_biguint_below(&self.total));
        match &mut self.draws {
            Draws::Ranks(diagram, _) => diagram.unrank(ranks.collect(), budget),
            Draws::Terms(terms) => terms.draw(ranks.collect(), rng, budget),
            Draws::Listed(solutions, drawn) => {
                // The solutions drawn so far have the first ranks, and the next stands for all others.
                let take = |rank: BigUint| {
                    let place = rank.try_into().unwrap_or(usize::MAX).min(*drawn);
                    *drawn = (*drawn).max(place + 1);
                    solutions[place].1.options().to_vec()
                };
                Ok(ranks.map(take).collect())
            }
        }
    }
}

/// A bound on the options in one of a component's solutions.
pub(super) fn length(Component { matrix, origins }: &Component) -> usize {
    let covers = matrix.primary_items().map(|item| matrix.bounds(item).upper as usize);
    covers.fold(0, usize::saturating_add).min(origins.len())
}

/// How many solutions of some length may wait in memory.
pub(super) fn room_for(length: usize, budget: &Budget) -> u64 {
    let bytes = budget.settings().bytes() / 2;
    (bytes / (SOLUTION_BYTES + OPTION_BYTES * length)).max(LEAST_ROOM) as u64
}
