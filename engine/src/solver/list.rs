//! Listing solutions, and the verdict, which is a listing that stops at the second.

use std::ops::ControlFlow;

use super::Solver;
use crate::cost::Measure;
use crate::parallel::ParallelSearch;
use crate::portfolio::{End, MemoStrategy, Portfolio, Reduction, Sink, Task};
use crate::problem::{Solution, Subproblem};
use crate::reduction::Component;
use crate::run::{Budget, Count, Verdict};
use num_bigint::BigUint;

pub(super) type Visit<'a> = &'a mut (dyn FnMut(Solution) -> ControlFlow<()> + Send);

impl Solver {
    /// Passes each solution to `visit` as it is found, until `visit` breaks, and counts them.
    ///
    /// The calls come from any of the search's threads, one at a time.
    pub fn for_each(&mut self, mut visit: impl FnMut(Solution) -> ControlFlow<()> + Send) -> Count {
        self.list(self.settings.limits.solutions, &mut visit)
    }

    /// Whether there is no solution, exactly one, or more.
    pub fn verdict(&mut self) -> Verdict {
        let mut found = Vec::new();
        let mut keep = |solution| {
            found.push(solution);
            ControlFlow::Continue(())
        };
        let stop = self.list(Some(2), &mut keep).stop();
        Verdict::of(found, stop)
    }

    fn list(&mut self, limit: Option<u64>, visit: Visit<'_>) -> Count {
        let count = self.list_on_bitboards(limit, visit);
        count.unwrap_or_else(|| self.list_by(&mut Portfolio::default(), limit, visit))
    }

    pub(super) fn list_by(
        &mut self,
        portfolio: &mut Portfolio,
        limit: Option<u64>,
        visit: Visit<'_>,
    ) -> Count {
        self.run_once(|search, subproblem, budget| {
            let mut visitor = |solution| Some(visit(solution));
            let task = Task::new(&search.matrix, subproblem, Sink::visiting(limit, &mut visitor));
            portfolio.run(search, &task, budget);
            task.count(budget)
        })
    }
}

/// Counts a component, and gives the memo as the run has left it. Unless that has a
/// [diagram](MemoStrategy::diagram) or the run has stopped or been rewritten, all
/// solutions were visited.
pub(super) fn list_or_measure(
    Component { matrix, .. }: &Component,
    measure: Measure,
    reductions: &mut [&mut dyn Reduction],
    budget: &Budget,
    visit: &mut (dyn FnMut(Solution) + Send),
) -> (BigUint, MemoStrategy, End) {
    let mut visitor = |solution| {
        visit(solution);
        Some(ControlFlow::Continue(()))
    };
    // With the usual margin, the learner added a quarter to the time for 16x16 dominoes.
    let sink = Sink::visiting(None, &mut visitor).with_margin(1);
    let task = Task::new(matrix, &Subproblem::new(), sink);
    let mut portfolio = Portfolio::default();
    portfolio.memo = MemoStrategy::measuring(matrix, measure);
    let search = &mut ParallelSearch::new(matrix, budget.settings());
    let end = portfolio.run_reducing(search, &task, budget, reductions);
    (portfolio.found(&task), portfolio.memo, end)
}
