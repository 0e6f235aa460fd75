//! A puzzle's best solutions: from the engine, or from the model's own search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use quadrille_engine::{Best, BigUint, Budget, Count, Goal, Problem, Stop};

use super::{translate, translating};
use crate::error::refuse;
use crate::model::Optimiser;
use crate::{Error, Model, Runner};

/// How a listing of all the best solutions ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Optima<S> {
    /// The best cost was proved, and so many solutions that have it were visited: at least one,
    /// unless there is none or the solution limit is 0.
    Listed(Count),
    /// The search stopped before it knew the best cost, and none was visited.
    Unproved {
        /// The best solution that it had found, after its cost.
        found: Option<(i64, S)>,
        /// No solution has a better cost than this.
        bound: i64,
        /// Why it stopped.
        stop: Stop,
    },
}

impl<M: Model> Runner<M> {
    /// The `wanted` best solutions of a puzzle, each after its cost.
    pub fn best(
        &mut self,
        puzzle: &M,
        goal: Goal,
        wanted: usize,
    ) -> Result<Best<M::Solution>, Error> {
        if let Some(Optimiser(mut search)) = self.optimiser(puzzle, goal)? {
            // The worst of those kept is on top, with its place among the solutions.
            let (mut kept, mut solutions, mut offers) = (BinaryHeap::new(), Vec::new(), 0_u64..);
            let mut keep = |cost: i64, solution| {
                let worst = (kept.len() == wanted).then(|| kept.pop()).flatten();
                let place = worst.map_or(solutions.len(), |(_, _, place)| place);
                solutions.resize_with(solutions.len().max(place + 1), || None);
                solutions[place] = Some(solution);
                kept.push((Reverse(cost), offers.next(), place));
                let worst = kept.peek().filter(|_| kept.len() == wanted);
                Ok(worst.map_or(i64::MIN, |&(Reverse(worst), ..)| worst + 1))
            };
            let floor = if wanted == 0 { i64::MAX } else { i64::MIN };
            let stop =
                self.with_budget(|budget| search.search(floor, wanted == 1, budget, &mut keep));
            let ranked = kept.into_sorted_vec().into_iter();
            let found = Vec::from_iter(
                ranked.filter_map(|(Reverse(cost), _, at)| Some((cost, solutions[at].take()?))),
            );
            found
                .iter()
                .try_for_each(|(_, solution)| puzzle.check(solution))
                .map_err(Error::WrongSolution)?;
            return Ok(match stop {
                None => Best::Proved(found),
                Some(stop) => Best::Stopped { found, bound: search.ceiling(), stop },
            });
        }
        let translated = |best: Best, problem: &Problem<M::Move>| {
            let translate = |found: Vec<_>| {
                let translated = found
                    .into_iter()
                    .map(|(cost, found)| Ok((cost, translate(puzzle, problem, &found)?)));
                translated.collect::<Result<_, Error>>()
            };
            Ok(match best {
                Best::Proved(found) => Best::Proved(translate(found)?),
                Best::Stopped { found, bound, stop } => {
                    Best::Stopped { found: translate(found)?, bound, stop }
                }
            })
        };
        self.search_projected(puzzle, |it, problem| translated(it.best(goal, wanted), problem))
            .unwrap_or_else(|| {
                self.search(puzzle, Best::Proved(Vec::new()), |solver, problem| {
                    translated(solver.best(goal, wanted), problem)
                })
            })
    }

    /// Passes each solution of the best cost to `visit`, after that cost, and counts them.
    pub fn for_each_best(
        &mut self,
        puzzle: &M,
        goal: Goal,
        mut visit: impl FnMut(i64, M::Solution) -> ControlFlow<()> + Send,
    ) -> Result<Optima<M::Solution>, Error> {
        let (cost, known) = match self.best(puzzle, goal, 1)? {
            Best::Proved(mut found) => match found.pop() {
                Some(best) => best,
                None => return Ok(Optima::Listed(Count::Exact(BigUint::ZERO))),
            },
            Best::Stopped { mut found, bound, stop } => {
                return Ok(Optima::Unproved { found: found.pop(), bound, stop });
            }
        };
        let count = self.afterwards(|rest| {
            rest.for_each_optimum(puzzle, goal, cost, |solution| visit(cost, solution))
        })?;
        Ok(Optima::Listed(match count {
            Count::AtLeast(none, stop) if none == BigUint::ZERO && stop != Stop::SolutionLimit => {
                let _ = visit(cost, known);
                Count::of(1_u8, self.settings.limits().solutions, Some(stop))
            }
            count => count,
        }))
    }

    fn for_each_optimum(
        &mut self,
        puzzle: &M,
        goal: Goal,
        cost: i64,
        mut visit: impl FnMut(M::Solution) -> ControlFlow<()> + Send,
    ) -> Result<Count, Error> {
        let mut fault = None;
        let count =
            if let Some(Optimiser(mut search)) = self.optimiser(puzzle, goal)? {
                let (mut visited, most) = (0_u64, self.settings.limits().solutions);
                let has_room = |visited| most.is_none_or(|most| visited < most);
                let stop = self.with_budget(|budget| {
                    search.search(cost, true, budget, &mut |_, solution| {
                        fault = puzzle.check(&solution).map_err(Error::WrongSolution).err();
                        if has_room(visited) {
                            visited += 1;
                            if fault.is_some() || visit(solution).is_break() {
                                return Err(Stop::Cancelled);
                            }
                        }
                        if has_room(visited) { Ok(cost) } else { Err(Stop::SolutionLimit) }
                    })
                });
                Count::of(visited, most, stop)
            } else if let Some(count) = self.search_projected(puzzle, |solver, problem| {
                translating(puzzle, problem, &mut visit, |it| {
                    Ok(solver.for_each_within(goal, cost, it))
                })
            }) {
                count?
            } else {
                self.search(puzzle, Count::Exact(BigUint::ZERO), |solver, problem| {
                    translating(puzzle, problem, visit, |visit| {
                        Ok(solver.for_each_within(goal, cost, visit))
                    })
                })?
            };
        fault.map_or(Ok(count), Err)
    }

    /// The model's own search, unless something is asked for that only the engine can do.
    fn optimiser(&self, puzzle: &M, goal: Goal) -> Result<Option<Optimiser<M::Solution>>, Error> {
        if let Some(fixed) = puzzle.goal().filter(|&fixed| fixed != goal) {
            refuse!("this puzzle always asks for the {} cost", format!("{fixed:?}").to_lowercase());
        }
        Ok(self.may_bypass_engine().then(|| puzzle.optimiser()).flatten())
    }

    fn with_budget(&mut self, run: impl FnOnce(&Budget) -> Result<(), Stop>) -> Option<Stop> {
        let budget = Budget::new(&self.settings);
        let stop = run(&budget).err();
        self.stats = budget.stats();
        stop
    }
}
