//! Clause learning as a strategy, beside a search that has found few solutions.

use super::prover_bytes;
use crate::learning::{Learner, Parameters, Solving};
use crate::portfolio::strategy::{Claim, Extent, LeadProgress, Proved, Strategy};
use crate::portfolio::{Task, tuning};
use crate::problem::{Solution, Subproblem};
use crate::reduction::Residual;
use crate::run::{Budget, Learning, SLICE_TICKS};

/// The bytes and the ticks that remembering a solution takes, for each of its options.
const OPTION_BYTES: usize = 24;
const OPTION_TICKS: u64 = 200;

#[derive(Default)]
pub(crate) struct LearningStrategy {
    /// None until the search has run long enough to pay for it.
    pub(crate) learner: Option<Box<Learner>>,
    /// For a series of tasks: the subproblem that all share, and this one's assumptions.
    series: Option<(Subproblem, Subproblem)>,
    spent: u64,
    found: u64,
    /// The cutoff that the learner has been told, and what it had spent when it last improved a ranking.
    cutoff: Option<i64>,
    spent_in_use: u64,
    /// The bytes that further solutions may take.
    room: usize,
    extent: Extent,
    has_given_up: bool,
}

impl LearningStrategy {
    /// For a task that is `base` under some assumptions, and that one solution settles. It goes on
    /// with any learner of `base`.
    pub(crate) fn in_series(
        base: &Subproblem,
        assumptions: &Subproblem,
        mut learner: Option<Box<Learner>>,
    ) -> Self {
        learner.iter_mut().for_each(|learner| learner.assume(assumptions));
        Self { series: Some((base.clone(), assumptions.clone())), learner, ..Self::default() }
    }

    fn build(&mut self, task: &Task<'_>, budget: &Budget) {
        let Some(bytes) = prover_bytes(task, budget) else { return self.give_up() };
        let Some(residual) = task.residual() else { return self.finish(task, budget) };
        let base = self.series.as_ref().and_then(|(base, _)| Residual::of(&task.matrix, base));
        let (residual, options) =
            (base.as_ref().unwrap_or(residual), Parameters::new(&budget.settings().method, bytes));
        let mut learner = Learner::new(&task.matrix, residual, options, task.definitions);
        self.series.iter().for_each(|(_, assumptions)| learner.assume(assumptions));
        (self.learner, self.room) = (Some(Box::new(learner)), bytes);
        self.spent += tuning::LEARNER.ticks(task);
    }

    fn report(&mut self, solution: Solution, task: &Task<'_>, budget: &Budget) {
        self.spent += OPTION_TICKS * solution.options().len() as u64;
        self.room = self.room.saturating_sub(OPTION_BYTES * (4 + solution.options().len()));
        let is_taken = match task.ranking {
            Some(ranking) => {
                self.spent_in_use =
                    if ranking.offer(solution) { self.spent } else { self.spent_in_use };
                true
            }
            None => {
                self.found += 1;
                task.sink().report(solution, budget)
            }
        };
        match &mut self.learner {
            _ if self.series.is_some() => self.has_given_up = true,
            Some(learner) if is_taken && self.room > 0 => learner.block(),
            _ => self.give_up(),
        }
    }

    fn finish(&mut self, task: &Task<'_>, budget: &Budget) {
        self.extent = Extent::Listed;
        task.sink().write(budget, |proof| proof.adopt_learned());
    }

    fn give_up(&mut self) {
        (self.learner, self.has_given_up) = (None, true);
    }
}

impl Strategy for LearningStrategy {
    fn claim(&mut self, task: &Task<'_>, lead: &LeadProgress, budget: &Budget) -> Option<Claim> {
        if task.ranking.is_none() && task.sink().is_outrun() {
            self.give_up();
        }
        let in_ranking =
            task.ranking.map(|_| lead.ranking_learner_ticks(self.found > 0, self.spent_in_use));
        let is_wanted = budget.settings().method.learning != Learning::Off;
        (is_wanted && !self.has_given_up && self.extent == Extent::Partial).then(|| Claim {
            spent: self.spent,
            next: if self.learner.is_none() { tuning::LEARNER.ticks(task) } else { 0 },
            allowed: lead.prover_ticks(task, budget).max(in_ranking.unwrap_or(0.0)),
            ..Claim::default()
        })
    }

    fn advance(&mut self, task: &Task<'_>, budget: &Budget) {
        let Some(learner) = &mut self.learner else { return self.build(task, budget) };
        if let Some((pricing, cutoff)) = task.pricing.zip(task.last_cutoff())
            && self.cutoff.replace(cutoff) != Some(cutoff)
        {
            learner.limit_loss(&task.matrix, pricing, cutoff);
        }
        let (nodes, ticks, most_nodes) = (learner.nodes(), learner.ticks(), budget.nodes_left());
        let answer =
            learner.advance(budget.settings().method.policy.slice(SLICE_TICKS), most_nodes);
        self.spent += learner.ticks() - ticks;
        budget.add_work(most_nodes.min(learner.nodes() - nodes), learner.ticks() - ticks);
        task.sink().write(budget, |proof| proof.add_learned(&learner.take_proof()));
        match answer {
            Solving::Paused => {}
            Solving::Solved(solution) => self.report(solution, task, budget),
            Solving::Exhausted => self.finish(task, budget),
        }
    }

    fn proved(&self) -> Proved {
        Proved { solutions: self.found.into(), extent: self.extent }
    }
}
