//! Algorithm X as the lead strategy.

use crate::parallel::ParallelSearch;
use crate::portfolio::strategy::{LeadProgress, PrimaryStrategy};
use crate::portfolio::{Sink, Task, tuning};
use crate::run::{Budget, Cancel, REPORT_PERIOD, Timer};
use crate::search::{Logged, Search};

pub(crate) struct SearchStrategy<'a> {
    pub(crate) search: &'a mut ParallelSearch,
    pub(crate) progress: LeadProgress,
}

impl SearchStrategy<'_> {
    /// Starts on a task, or goes on from where its observer has it.
    pub(crate) fn start(mut self, task: &Task<'_>) -> LeadProgress {
        let mut sink = task.sink();
        self.search.start(&task.subproblem, sink.is_listing(), task.pricing);
        if sink.proof.is_some() {
            self.search.first.keep_log();
        }
        if let Some(saved) = task.observer.and_then(|observer| observer.saved()) {
            sink.add(saved.found);
            self.progress.tree = saved.tree;
            self.search.first.take_up(saved.cubes);
        }
        self.progress
    }

    /// Revises the forecasts after a round that has brought the ticks to so many.
    fn revise_forecasts(&mut self, task: &Task<'_>, ticks: u64) {
        let (progress, first, sink) = (&mut self.progress, &self.search.first, task.sink());
        if progress.ticks < tuning::EARLY_ROUNDS * tuning::FIRST_ROUND.ticks(task) {
            let nodes = first.counters.nodes as f64;
            let excess = (first.counters.ticks as f64 - tuning::MOST_NODE_TICKS * nodes).max(0.0);
            let nodes = nodes + excess / tuning::LEAST_NODE_TICKS;
            progress.tree = progress.tree.max(nodes / first.share_done());
        }
        progress.node_ticks = first.counters.ticks as f64 / first.counters.nodes.max(1) as f64;
        progress.has_several = sink.by_lead() > 1;
        let limit = sink.limit().filter(|_| sink.count() > 0);
        progress.to_limit = limit.map(|it| ticks as f64 * it as f64 / sink.count() as f64);
        (progress.rounds, progress.ticks) = (progress.rounds + 1, ticks);
    }
}

impl PrimaryStrategy for SearchStrategy<'_> {
    fn progress(&self) -> LeadProgress {
        self.progress
    }

    fn round(&mut self, task: &Task<'_>, budget: &Budget, spared: usize, end: &Cancel) -> bool {
        let before = self.progress.ticks;
        let length = self.progress.next_round(task);
        let until = before + budget.settings().method.policy.round(length, before);
        let mut ticks = before;
        // The search leaves its threads now and then, to be looked at.
        loop {
            let (start, timer) = (ticks, Timer::after(REPORT_PERIOD));
            self.search.run(budget, spared, &mut |search| {
                let sink = &mut *task.sink();
                ticks += report(search, sink, budget);
                let is_due = || timer.is_due() || task.observer.is_some_and(|it| it.is_due());
                let is_over = ticks >= until || end.is_cancelled() || (ticks > start && is_due());
                if is_over || sink.is_done() || sink.has_batch() {
                    return false;
                }
                search.counters.allow(budget.nodes_left(), sink.wanted_at_once());
                search.is_exhausted() || budget.goes_on()
            });
            self.progress.share_done = self.search.share_done();
            budget.reporter().searched = self.progress.share_done;
            let sink = task.sink();
            if let Some(observer) = task.observer {
                observer.observe(self.search, sink.count(), self.progress.tree, budget);
            }
            let is_cut_short = sink.is_done() || sink.has_queued() || budget.stop().is_some();
            if self.search.is_exhausted() || is_cut_short || ticks >= until || end.is_cancelled() {
                break;
            }
        }
        self.revise_forecasts(task, ticks);
        self.search.is_exhausted()
    }
}

/// Passes on what a search has found since its last pause, and gives the ticks that this took it.
fn report(search: &mut Search, sink: &mut Sink<'_>, budget: &Budget) -> u64 {
    let [nodes, ticks, solutions] = search.counters.take_new();
    budget.add_work(nodes, ticks);
    for logged in search.take_log() {
        match logged {
            Logged::Try(option) => sink.write(budget, |proof| proof.try_option(option)),
            Logged::GiveUp => sink.write(budget, |proof| proof.give_up()),
            Logged::Solution => {
                let solution = search.counters.found.pop_front().expect("a logged search lists");
                sink.report_from_lead(solution, budget);
            }
        }
    }
    match search.counters.is_listing() {
        true => search.counters.found.drain(..).for_each(|it| sink.report_from_lead(it, budget)),
        false => sink.add(solutions.into()),
    }
    budget.reporter().found = sink.count();
    ticks
}
