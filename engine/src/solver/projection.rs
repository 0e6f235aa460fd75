//! Questions under projection: solutions that cover some items alike are one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;
use num_bigint::BigUint;

use super::Solver;
use super::count::{Counting, all_have_solutions};
use crate::cost::Goal;
use crate::learning::Enumerator;
use crate::problem::{ItemId, OptionId, Solution, Subproblem};
use crate::reduction::{self, Component, Components, Residual};
use crate::run::{Best, Budget, Count, Stats, Stop, Verdict};

/// A solver for which two solutions are the same if they cover each *visible* item by the same option.
/// It gives one of each such set. It runs on one thread, and counts by listing where a component has
/// both visible and hidden options.
///
/// ```
/// use quadrille_engine::{Solver, formats};
///
/// let problem = formats::read_dlx("a b | x\n a x:1\n a x:2\n b x:1\n b x:1\n".as_bytes())?;
/// let a = problem.items().next().unwrap();
/// assert_eq!(Solver::new(&problem).count().to_string(), "2");
/// assert_eq!(Solver::new(&problem).projected(&[a]).count().to_string(), "1");
/// # Ok::<(), quadrille_engine::text::ReadError>(())
/// ```
#[derive(Debug)]
#[doc(hidden)]
pub struct ProjectedSolver {
    solver: Solver,
    /// The options that have a visible item.
    visible: FixedBitSet,
}

impl Solver {
    /// A solver that tells solutions apart only by how they cover some items.
    ///
    /// # Panics
    ///
    /// Unless each is an item of the problem that is covered exactly once.
    #[doc(hidden)]
    pub fn projected(self, visible: &[ItemId]) -> ProjectedSolver {
        let matrix = &self.search.matrix;
        let mut items = FixedBitSet::with_capacity(matrix.item_count());
        for &item in visible {
            let bounds = matrix.bounds(item);
            assert!((bounds.lower, bounds.upper) == (1, 1), "a visible item is covered once");
            items.insert(item.index());
        }
        let has_one = |&it: &OptionId| matrix.entries(it).iter().any(|it| items[it.item.index()]);
        let visible = matrix.options().filter(has_one).map(OptionId::index).collect();
        ProjectedSolver { solver: self, visible }
    }
}

impl ProjectedSolver {
    /// What the last run took.
    pub fn stats(&self) -> Stats {
        self.solver.stats
    }

    /// See [`Solver::count`].
    pub fn count(&mut self) -> Count {
        let limit = self.solver.settings.limits.solutions;
        self.solver.run_once(|search, subproblem, budget| {
            let factor = |it: &Component| count_component(it, &self.visible, limit, budget);
            let found = Components::of(&search.matrix, subproblem)
                .filter(|split| all_have_solutions(&split.components, budget))
                .map(|it| reduction::product(&Vec::from_iter(it.components.iter().map(factor))));
            Count::of(found.unwrap_or_default(), limit, budget.stop())
        })
    }

    /// See [`Solver::for_each`].
    pub fn for_each(&mut self, visit: impl FnMut(Solution) -> ControlFlow<()> + Send) -> Count {
        match self.solver.settings.limits.solutions {
            Some(..=1) => self.solver.for_each(visit),
            limit => self.list(limit, None, visit),
        }
    }

    /// See [`Solver::for_each_within`]. A set counts if any of its solutions has such a cost.
    pub fn for_each_within(
        &mut self,
        goal: Goal,
        cost: i64,
        visit: impl FnMut(Solution) -> ControlFlow<()>,
    ) -> Count {
        self.list(self.solver.settings.limits.solutions, Some((goal, cost)), visit)
    }

    /// See [`Solver::verdict`].
    pub fn verdict(&mut self) -> Verdict {
        let mut found = Vec::new();
        let keep = |solution| {
            found.push(solution);
            ControlFlow::Continue(())
        };
        let stop = self.list(Some(2), None, keep).stop();
        Verdict::of(found, stop)
    }

    /// See [`Solver::into_solutions`].
    pub fn into_solutions(self) -> impl Iterator<Item = Result<Solution, Stop>> + Send {
        self.listing(self.solver.settings.limits.solutions, None)
    }

    /// See [`Solver::best`]. The cost of a set is that of its best solution.
    ///
    /// After the first, each comes from Lawler's partition (1972) of what is left.
    pub fn best(&mut self, goal: Goal, wanted: usize) -> Best {
        let (settings, whole) = (self.solver.settings.clone(), self.solver.subproblem.clone());
        let budget = Budget::new(&settings);
        let mut found = match self.solver.best(goal, wanted.min(1)) {
            Best::Proved(first) if wanted > 1 && !first.is_empty() => first,
            outcome => return outcome,
        };
        budget.add(self.solver.stats);
        let stop = self.rank_others(&mut found, (goal, wanted), &budget).err();
        (self.solver.settings, self.solver.subproblem) = (settings, whole);
        self.solver.stats = budget.stats();
        match stop {
            None => Best::Proved(found),
            Some(stop) => Best::Stopped { bound: found[0].0, found, stop },
        }
    }

    fn rank_others(
        &mut self,
        found: &mut Vec<(i64, Solution)>,
        (goal, wanted): (Goal, usize),
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (mut last, mut waiting) = (self.solver.subproblem.clone(), BinaryHeap::new());
        while let Some((_, solution)) = found.last().filter(|_| found.len() < wanted) {
            for &option in solution.options().iter().filter(|it| self.visible.contains(it.index()))
            {
                budget.check()?;
                let part = last.clone().forbid([option]);
                self.solver.restrict(&part).expect("the options are the problem's");
                self.solver.set_limits(&budget.settings_left());
                let outcome = self.solver.best(goal, 1);
                budget.add(self.solver.stats);
                match outcome {
                    Best::Proved(best) => waiting.extend(best.into_iter().map(|(cost, it)| {
                        (
                            Reverse(goal.orient(cost)),
                            it,
                            part.forced.clone(),
                            part.forbidden.clone(),
                        )
                    })),
                    Best::Stopped { stop, .. } => return Err(stop),
                }
                last.forced.push(option);
            }
            let Some((Reverse(loss), solution, forced, forbidden)) = waiting.pop() else { break };
            found.push((goal.orient(loss), solution));
            last = Subproblem { forced, forbidden };
        }
        Ok(())
    }

    fn listing(&self, limit: Option<u64>, within: Option<(Goal, i64)>) -> Listing {
        let Solver { search, subproblem, settings, .. } = &self.solver;
        let (budget, is_visible) =
            (Budget::new(settings), |it: OptionId| self.visible.contains(it.index()));
        let mut enumerator = Residual::of(&search.matrix, subproblem)
            .map(|residual| Enumerator::new(&search.matrix, &residual, is_visible, &budget));
        if let Some((enumerator, (goal, cost))) = enumerator.as_mut().zip(within) {
            enumerator.limit_cost(&search.matrix, goal, cost);
        }
        Listing { enumerator, budget, found: 0, limit }
    }

    fn list(
        &mut self,
        limit: Option<u64>,
        within: Option<(Goal, i64)>,
        mut visit: impl FnMut(Solution) -> ControlFlow<()>,
    ) -> Count {
        let mut listing = self.listing(limit, within);
        let stop = listing
            .try_for_each(|found| visit(found?).continue_value().ok_or(Stop::Cancelled))
            .err();
        self.solver.stats = listing.budget.stats();
        Count::of(listing.found, limit, stop)
    }
}

/// The solutions, and then the reason if they have stopped early.
struct Listing {
    enumerator: Option<Enumerator>,
    budget: Budget,
    found: u64,
    limit: Option<u64>,
}

impl Iterator for Listing {
    type Item = Result<Solution, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = match self.enumerator.as_mut()? {
            _ if Some(self.found) == self.limit => Some(Err(Stop::SolutionLimit)),
            enumerator => enumerator.next(&self.budget).transpose(),
        };
        match next {
            Some(Ok(_)) => self.found += 1,
            _ => self.enumerator = None,
        }
        next
    }
}

/// The count of a component, or what has been proved of it at a stop or a limit.
fn count_component(
    Component { matrix, origins }: &Component,
    visible: &FixedBitSet,
    limit: Option<u64>,
    budget: &Budget,
) -> BigUint {
    let is_visible = |option: OptionId| visible.contains(origins[option.index()].index());
    if matrix.options().all(is_visible) {
        return Counting::new(limit, budget).count_whole(matrix);
    } else if !matrix.options().any(is_visible) {
        return Counting::new(Some(1), budget).count_whole(matrix).min(1_u8.into());
    }
    let Some(residual) = Residual::of(matrix, &Subproblem::new()) else { return BigUint::ZERO };
    let (mut enumerator, mut found) = (Enumerator::new(matrix, &residual, is_visible, budget), 0);
    while Some(found) != limit && matches!(enumerator.next(budget), Ok(Some(_))) {
        found += 1;
    }
    found.into()
}
