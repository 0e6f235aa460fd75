//! Solutions drawn uniformly, part by part.
//!
//! With the memo, a draw is the solution of a random rank. Without it, all solutions are listed, and
//! those with the least seeded hashes are kept. Neither way depends on the order of a search, and
//! the choice between them does not depend on who wins the race; so threads change nothing.

use std::collections::BinaryHeap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::{BigRng010, BigUint};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::budget::Budget;
use super::rival::{self, Rival};
use super::{Count, Solver, Stop, race};
use crate::memo::{Memo, Plan, Unranking};
use crate::parts::{Part, Parts};
use crate::problem::{OptionId, Solution};

/// Ranks are used if the memo takes at most so many ticks a solution: a fraction of listing it.
const TICKS_PER_SOLUTION: u64 = 200;
/// The options, over all its solutions, that a batch of draws may have.
const BATCH_OPTIONS: u64 = 1 << 23;

/// The solutions with the least hashes: a uniform subset, in uniform order.
struct Shortlist {
    seed: u64,
    wanted: u64,
    kept: BinaryHeap<(u64, Solution)>,
}

impl Shortlist {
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

/// What one part's solutions are drawn from.
enum Urn {
    Ranks(Arc<Plan>),
    /// A shortlist, and how many of it have been drawn.
    Listed(Vec<(u64, Solution)>, usize),
}

impl Solver {
    /// Passes `wanted` solutions to `visit`, until it breaks, and counts those. Each is drawn from
    /// all solutions, exactly uniformly; so there are none only if the problem has none.
    ///
    /// The same seed gives the same solutions on any number of threads. The solution limit is ignored.
    pub fn sample(
        &mut self,
        wanted: u64,
        seed: u64,
        mut visit: impl FnMut(Solution) -> ControlFlow<()>,
    ) -> Count {
        self.run_once(|team, subproblem, budget| {
            let mut drawn = 0_u64;
            let mut visit = |solution| {
                drawn += 1;
                visit(solution)
            };
            let parts = Parts::of(&team.matrix, subproblem);
            match parts.map_or(Ok(()), |parts| draw(&parts, wanted, seed, budget, &mut visit)) {
                Ok(()) => Count::Exact(drawn.into()),
                Err(stop) => Count::AtLeast(drawn.into(), stop),
            }
        })
    }
}

fn draw(
    Parts { forced, parts }: &Parts,
    wanted: u64,
    seed: u64,
    budget: &mut Budget,
    visit: &mut dyn FnMut(Solution) -> ControlFlow<()>,
) -> Result<(), Stop> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut urns = Vec::new();
    for part in parts {
        match fill(part, Shortlist { seed: rng.random(), wanted, kept: BinaryHeap::new() }, budget)?
        {
            (total, _) if total == BigUint::ZERO => return Ok(()),
            urn => urns.push(urn),
        }
    }
    let batch = batch_size(forced.len() + parts.iter().map(length).sum::<usize>());
    for start in (0..wanted).step_by(batch) {
        let mut solutions = vec![forced.clone(); (wanted - start).min(batch as u64) as usize];
        for (part, (total, urn)) in parts.iter().zip(&mut urns) {
            budget.check()?;
            let ranks = solutions.iter().map(|_| rng.random_biguint_below(total));
            let drawn = urn.take(ranks, budget)?;
            for (solution, options) in solutions.iter_mut().zip(drawn) {
                solution.extend(options.iter().map(|option| part.origins[option.index()]));
            }
        }
        if solutions.into_iter().map(Solution::new).try_for_each(&mut *visit).is_break() {
            return Err(Stop::Cancelled);
        }
    }
    Ok(())
}

/// A part's number of solutions, and the urn to draw them from.
fn fill(
    part: &Part,
    mut shortlist: Shortlist,
    budget: &mut Budget,
) -> Result<(BigUint, Urn), Stop> {
    let mut rival = race::list_or_count(part, budget, &mut |solution| {
        shortlist.offer(solution);
        Some(ControlFlow::Continue(()))
    });
    let total = budget.take_solutions().max(rival.as_ref().map_or(BigUint::ZERO, Rival::found));
    let worth = u64::try_from(&total * TICKS_PER_SOLUTION).unwrap_or(u64::MAX);
    rival.iter_mut().for_each(|rival| rival.run(budget, |form| form.spent <= worth));
    budget.stop().map_or(Ok(()), Err)?;

    if let Some((plan, spent)) =
        rival.and_then(|rival| Some((rival.winning_plan()?.clone(), rival.spent())))
    {
        if spent <= worth || budget.settings.memo == Memo::On {
            return Ok((total, Urn::Ranks(plan)));
        }
        shortlist.kept.clear();
        let (all, batch) = (worth / TICKS_PER_SOLUTION, batch_size(length(part)));
        for start in (0..all).step_by(batch) {
            let ranks = (start..all).take(batch).map(BigUint::from);
            let solutions = rival::retrace(&plan, Unranking::new(ranks), budget)?.solutions;
            solutions.into_iter().for_each(|options| shortlist.offer(Solution::new(options)));
        }
    }
    Ok((total, Urn::Listed(shortlist.kept.into_sorted_vec(), 0)))
}

impl Urn {
    /// A solution for each of some uniform ranks.
    fn take(
        &mut self,
        ranks: impl Iterator<Item = BigUint>,
        budget: &mut Budget,
    ) -> Result<Vec<Vec<OptionId>>, Stop> {
        match self {
            Self::Ranks(plan) => Ok(rival::retrace(plan, Unranking::new(ranks), budget)?.solutions),
            Self::Listed(solutions, drawn) => {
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

/// A bound on the options in one of a part's solutions.
fn length(Part { matrix, origins }: &Part) -> usize {
    let covers = matrix.primary_items().map(|item| matrix.bounds(item).upper as usize);
    covers.fold(0, usize::saturating_add).min(origins.len())
}

/// The draws that are made together. Each takes some room besides that of its options.
fn batch_size(length: usize) -> usize {
    (BATCH_OPTIONS / (length as u64 + 32)).max(1) as usize
}
