//! A short sweep as a strategy, where the search has not come to a solution in its first descent.

use crate::portfolio::strategy::{Claim, LeadProgress, Proved, Strategy};
use crate::portfolio::{Task, tuning};
use crate::run::Budget;
use crate::search::Sweep;

#[derive(Default)]
pub(crate) struct SweepStrategy {
    sweep: Option<Box<Sweep>>,
    found: u64,
    has_ended: bool,
}

impl Strategy for SweepStrategy {
    fn claim(&mut self, task: &Task<'_>, lead: &LeadProgress, budget: &Budget) -> Option<Claim> {
        let (spent, sink) =
            (self.sweep.as_ref().map_or(0, |it| it.search.counters.ticks), task.sink());
        let wants_some = sink.is_listing() || sink.limit().is_some();
        let is_plain = task.definitions.is_none()
            && !task.has_cutoff()
            && !budget.settings().names_a_strategy();
        self.has_ended |=
            !wants_some || !is_plain || sink.by_lead() > 0 || spent > tuning::SWEEP.ticks(task);
        self.sweep.take_if(|_| self.has_ended);
        let has_share = budget.settings().method.policy.prover_share(1.0) > 0.0;
        let is_due = has_share && lead.ticks >= tuning::BEFORE_SWEEP.of(task, budget);
        (is_due && !self.has_ended).then(|| Claim {
            spent,
            allowed: tuning::SWEEP.ticks(task) as f64,
            ..Claim::default()
        })
    }

    fn advance(&mut self, task: &Task<'_>, budget: &Budget) {
        let Some(sweep) = &mut self.sweep else {
            self.sweep =
                Sweep::new(&task.matrix, &task.subproblem, &budget.settings().method).map(Box::new);
            return self.has_ended = self.sweep.is_none();
        };
        sweep.search.counters.allow(budget.nodes_left(), 1);
        self.has_ended = sweep.advance();
        let [nodes, ticks, _] = sweep.search.counters.take_new();
        budget.add_work(nodes, ticks);
        for solution in sweep.search.counters.found.drain(..) {
            self.found += 1;
            self.has_ended |=
                !task.sink().report(solution, budget) || self.found >= tuning::FEW_SOLUTIONS;
        }
    }

    fn proved(&self) -> Proved {
        Proved { solutions: self.found.into(), ..Proved::default() }
    }
}
