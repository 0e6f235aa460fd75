//! The best solutions, by branch and bound.
//!
//! A search is quickest when its cutoff is close to the optimum from the start. So after a dive
//! for some solutions, it is run with cutoffs that rise from the root's bound, each chosen to make
//! the tree a few times larger. The first pass that finds enough solutions has the best, and each
//! pass that does not has raised the bound.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::Solver;
use crate::cost::{Goal, Objective, Pricing};
use crate::portfolio::{Portfolio, Sink, Task};
use crate::problem::Solution;
use crate::run::{Best, Budget, Count, Stop};

/// How far the first cutoff is from the root's bound, as a share of the way to the dive's solution.
const FIRST_STRIDE: f64 = 1.0 / 64.0;
/// How many times longer than the last each pass should take.
const GROWTH: f64 = 4.0;

/// The best solutions so far, by loss.
struct Ranking {
    wanted: usize,
    kept: BTreeSet<(i64, Solution)>,
}

impl Ranking {
    fn offer(&mut self, loss: i64, solution: Solution) {
        if loss <= self.cutoff() {
            self.kept.insert((loss, solution));
            if self.kept.len() > self.wanted {
                self.kept.pop_last();
            }
        }
    }

    /// The greatest loss that would improve the ranking.
    fn cutoff(&self) -> i64 {
        let worst = self.kept.last().filter(|_| self.kept.len() == self.wanted);
        worst.map_or(i64::MAX, |(loss, _)| loss - 1)
    }
}

impl Solver {
    /// The `wanted` best solutions, or all if there are fewer. Which of equally good ones make up
    /// the number may vary. The solution limit is ignored.
    ///
    /// ```
    /// use quadrille_engine::{Best, Goal, Solver, formats};
    ///
    /// let problem = formats::read_dlx("a b\n a |5\n b |-4\n a b |3\n".as_bytes())?;
    /// let Best::Proved(best) = Solver::new(&problem).best(Goal::Least, 1) else { panic!("stopped") };
    /// assert_eq!(best[0].0, 1);
    /// # Ok::<(), quadrille_engine::text::ReadError>(())
    /// ```
    pub fn best(&mut self, goal: Goal, wanted: usize) -> Best {
        let budget = Budget::new(&self.settings);
        let mut ranking = Ranking { wanted, kept: BTreeSet::new() };
        let objective = Arc::new(Objective::new(&self.search.matrix, goal));
        let (pricing, mut bound) = self.price_root(&objective);
        let stop = self.rank(&mut ranking, &mut bound, &objective, &pricing, &budget).err();

        let bound = goal.orient(ranking.kept.first().map_or(bound, |&(loss, _)| loss.min(bound)));
        let found = ranking
            .kept
            .into_iter()
            .map(|(loss, solution)| (goal.orient(loss), solution))
            .collect();
        match stop {
            None => Best::Proved(found),
            Some(stop) => Best::Stopped { found, bound, stop },
        }
    }

    /// Like [`Self::for_each`], for the solutions whose cost is `cost` or better.
    pub fn for_each_within(
        &mut self,
        goal: Goal,
        cost: i64,
        mut visit: impl FnMut(Solution) -> ControlFlow<()> + Send,
    ) -> Count {
        let budget = Budget::new(&self.settings);
        let (matrix, objective) =
            (Arc::clone(&self.search.matrix), Arc::new(Objective::new(&self.search.matrix, goal)));
        objective.set_cutoff(goal.orient(cost));
        let (pricing, _) = self.price_root(&objective);
        let mut visit = |solution| {
            (objective.loss(&matrix, &solution) <= goal.orient(cost)).then(|| visit(solution))
        };
        let sink = Sink::visiting(self.settings.limits.solutions, &mut visit);
        self.pass(&mut Portfolio::default(), sink, &pricing, &budget)
    }

    /// Lists the solutions within the cutoff of some prices, and perhaps others.
    fn pass<'a>(
        &mut self,
        portfolio: &mut Portfolio,
        sink: Sink<'a>,
        pricing: &'a Pricing,
        budget: &Budget,
    ) -> Count {
        let mut task = Task::new(&self.search.matrix, &self.subproblem, sink);
        task.pricing = Some(pricing);
        portfolio.run(&mut self.search, &task, budget);
        self.stats = budget.stats();
        task.count(budget)
    }

    /// Prices for the whole subproblem, and the least loss that they allow.
    fn price_root(&mut self, objective: &Arc<Objective>) -> (Pricing, i64) {
        let mut pricing = Pricing::new(&self.search.matrix, Arc::clone(objective));
        let bound = self.search.first.price(&self.subproblem, &mut pricing);
        (pricing, objective.unscale(bound))
    }

    /// Fills the ranking. Every solution with a loss below `bound` is in it, or too poor for it.
    fn rank(
        &mut self,
        ranking: &mut Ranking,
        bound: &mut i64,
        objective: &Objective,
        pricing: &Pricing,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let matrix = Arc::clone(&self.search.matrix);
        let (mut portfolio, wanted) = (Portfolio::default(), ranking.wanted as u64);
        let mut offer = |solution| {
            ranking.offer(objective.loss(&matrix, &solution), solution);
            Some(ControlFlow::Continue(()))
        };
        let dive = Sink::visiting(Some(wanted), &mut offer);
        match self.pass(&mut portfolio, dive, pricing, budget).stop() {
            Some(Stop::SolutionLimit) if wanted > 0 => {}
            None | Some(Stop::SolutionLimit) => return Ok(()),
            Some(stop) => return Err(stop),
        }
        let mut stride = (ranking.cutoff() as f64 - *bound as f64) * FIRST_STRIDE;
        let mut last_ticks = None;
        while *bound <= ranking.cutoff() {
            stride = stride.max(objective.unit() as f64);
            // A pass that stops just short of the end would be done again.
            let is_last = 1.5 * stride > ranking.cutoff() as f64 - *bound as f64;
            let ceiling = if is_last {
                ranking.cutoff()
            } else {
                bound.saturating_add(stride as i64 - 1).min(ranking.cutoff())
            };
            objective.set_cutoff(ceiling);
            let before = budget.ticks();
            let mut offer = |solution| {
                ranking.offer(objective.loss(&matrix, &solution), solution);
                objective.set_cutoff(ceiling.min(ranking.cutoff()));
                Some(ControlFlow::Continue(()))
            };
            let count =
                self.pass(&mut portfolio, Sink::visiting(None, &mut offer), pricing, budget);
            count.stop().map_or(Ok(()), Err)?;
            *bound = ceiling + 1;
            let ticks = (budget.ticks() - before + 1) as f64;
            let growth = last_ticks.replace(ticks).map_or(2.0, |last: f64| ticks / last);
            stride *= (GROWTH.ln() / growth.max(1.01).ln()).clamp(0.5, 3.0);
        }
        Ok(())
    }
}
