//! An algorithm portfolio (Gomes and Selman, AIJ 2001): several methods share the time of a run,
//! and the first to finish answers. Nothing about a problem says for sure which that will be.
//!
//! A [`Task`] says what is wanted of one subproblem. Two kinds of thing work on it:
//!
//! - A *strategy* advances on the task a step at a time, and reports to its [`Sink`]. The search
//!   is the *lead* strategy, since it is the only one that always finishes.
//! - A *reduction* rewrites a count as a sum or a product of smaller ones.
//!
//! The [scheduler] divides the time among them, by the rules in [tuning]. It names none of them:
//! they are listed here.

mod observer;
mod reductions;
mod scheduler;
mod sink;
mod strategies;
mod strategy;
mod task;
mod tuning;

use num_bigint::BigUint;

use crate::parallel::ParallelSearch;
use crate::run::Budget;
pub(crate) use observer::{Observer, SavedSearch, Sum};
pub(crate) use reductions::{ByComponents, BySymmetry, Lift, SymmetrySource, merge_terms, usable};
use scheduler::Scheduler;
pub(crate) use sink::Sink;
use strategies::{ArgumentStrategy, ImprovingStrategy, SearchStrategy, SweepStrategy};
pub(crate) use strategies::{LearningStrategy, MemoStrategy};
pub(crate) use strategy::{End, Reduction, Rewrite};
use strategy::{LeadProgress, PrimaryStrategy, Strategy};
pub(crate) use task::Task;
pub(crate) use tuning::{GRACE_TICKS, LARGE_GROUP};

/// The strategies' work on one subproblem. The search itself is kept outside, since its buffers serve
/// many runs.
#[derive(Default)]
pub(crate) struct Portfolio {
    progress: LeadProgress,
    pub(crate) memo: MemoStrategy,
    pub(crate) learning: LearningStrategy,
    pub(crate) argument: ArgumentStrategy,
    improving: ImprovingStrategy,
    sweep: SweepStrategy,
}

impl Portfolio {
    /// Every strategy but the lead. Of those that are equally far behind, the first goes first.
    fn strategies(&mut self) -> Vec<&mut dyn Strategy> {
        vec![
            &mut self.sweep,
            &mut self.memo,
            &mut self.learning,
            &mut self.argument,
            &mut self.improving,
        ]
    }

    /// Works on a task until it is settled, or the run has stopped.
    pub(crate) fn run(&mut self, search: &mut ParallelSearch, task: &Task<'_>, budget: &Budget) {
        self.run_reducing(search, task, budget, &mut []);
    }

    /// The same, or until a reduction rewrites it.
    pub(crate) fn run_reducing(
        &mut self,
        search: &mut ParallelSearch,
        task: &Task<'_>,
        budget: &Budget,
        reductions: &mut [&mut dyn Reduction],
    ) -> End {
        self.start(search, task);
        loop {
            if let Some(end) = self.cycle(search, task, budget, reductions) {
                return end;
            }
        }
    }

    /// Starts the search on a task. The other strategies go on with what they have, so the task
    /// must be about the same subproblem as any earlier one.
    pub(crate) fn start(&mut self, search: &mut ParallelSearch, task: &Task<'_>) {
        self.progress = SearchStrategy { search, progress: self.progress }.start(task);
    }

    /// Gives each reduction and each strategy its chance once. None if there is more to do.
    pub(crate) fn cycle(
        &mut self,
        search: &mut ParallelSearch,
        task: &Task<'_>,
        budget: &Budget,
        reductions: &mut [&mut dyn Reduction],
    ) -> Option<End> {
        // No transcript could follow anything but the search.
        let is_traced = search.first.is_traced();
        let mut lead = SearchStrategy { search, progress: self.progress };
        let strategies = if is_traced { Vec::new() } else { self.strategies() };
        let reductions = if is_traced { &mut [] } else { reductions };
        let end = Scheduler { task, budget, strategies }.cycle(&mut lead, reductions);
        self.progress = lead.progress();
        end
    }

    /// The ticks of the search, on all tasks so far.
    pub(crate) fn search_ticks(&self) -> u64 {
        self.progress.ticks
    }

    /// The most solutions that any strategy has proved a task to have.
    pub(crate) fn found(&mut self, task: &Task<'_>) -> BigUint {
        let others = self.strategies().into_iter().map(|strategy| strategy.proved().solutions);
        others.fold(task.sink().count().into(), BigUint::max)
    }
}
