//! Counting: by the portfolio, and by the sums and products that its reductions give.
//!
//! Each function here gives the number of solutions, with two exceptions. If the run has stopped, it
//! is the number that has been proved. And once it has reached a limit, it may be any from there up.

use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;

use super::Solver;
use crate::parallel::ParallelSearch;
use crate::portfolio::{
    ByComponents, BySymmetry, End, Observer, Portfolio, Rewrite, Sink, Sum, SymmetrySource, Task,
};
use crate::problem::{Matrix, Subproblem};
use crate::reduction::{self, Component};
use crate::run::{Budget, Count, Memo};
use crate::symmetry::{Symmetries, Term};

impl Solver {
    /// Counts the solutions. A long count finds the problem's symmetries, and uses them.
    pub fn count(&mut self) -> Count {
        self.count_from(None)
    }

    /// The same with symmetries to fall back on, if the engine's own search for them takes too long.
    ///
    /// `symmetries` is called only then. Those that change the subproblem, or are another problem's,
    /// are not used.
    pub fn count_with(&mut self, symmetries: impl FnOnce() -> Option<Symmetries>) -> Count {
        self.count_from(Some(Box::new(symmetries)))
    }

    fn count_from(&mut self, source: Option<SymmetrySource<'_>>) -> Count {
        let limit = self.settings.limits.solutions;
        self.count_on_bitboards().unwrap_or_else(|| {
            self.run_once(|search, subproblem, budget| {
                let found = Counting::new(limit, budget).count(search, subproblem, source);
                Count::of(found, limit, budget.stop())
            })
        })
    }
}

/// What a count shares with the counts that it is rewritten as.
#[derive(Clone, Copy)]
pub(super) struct Counting<'a> {
    pub(super) limit: Option<u64>,
    pub(super) budget: &'a Budget,
    pub(super) observer: Option<&'a dyn Observer>,
    /// Whether isomorphic partial solutions may be merged.
    pub(super) may_merge: bool,
}

impl<'a> Counting<'a> {
    pub(super) fn new(limit: Option<u64>, budget: &'a Budget) -> Self {
        Self { limit, budget, observer: None, may_merge: true }
    }

    pub(super) fn count(
        self,
        search: &mut ParallelSearch,
        subproblem: &Subproblem,
        source: Option<SymmetrySource<'_>>,
    ) -> BigUint {
        if let Some(mut sum) = self.observer.and_then(Observer::saved_sum) {
            return self.sum(search, &mut sum, None, usize::MAX);
        }
        match self.count_or_split(search, subproblem, source) {
            (found, None) => found,
            (found, Some((mut terms, may_merge))) => {
                let mut sum = Sum::default();
                terms.reverse();
                self.update(&mut sum, 0, BigUint::ZERO, terms);
                found.max(Self { may_merge, ..self }.sum(search, &mut sum, None, usize::MAX))
            }
        }
    }

    /// Counts, or leaves off and gives terms that are quicker to count, and whether those may merge.
    pub(super) fn count_or_split(
        self,
        search: &mut ParallelSearch,
        subproblem: &Subproblem,
        source: Option<SymmetrySource<'_>>,
    ) -> (BigUint, Option<(Vec<Term>, bool)>) {
        let mut task = Task::new(&search.matrix, subproblem, Sink::counting(self.limit));
        task.observer = self.observer;
        let (mut portfolio, mut by_symmetry) =
            (Portfolio::default(), BySymmetry::new(try_count, self.may_merge, source));
        let end = portfolio.run_reducing(
            search,
            &task,
            self.budget,
            &mut [&mut ByComponents, &mut by_symmetry],
        );
        if self.budget.stop().is_some() {
            portfolio.memo.save(&task);
        }
        let (found, may_merge) = (portfolio.found(&task), by_symmetry.may_merge);
        drop((portfolio, task, by_symmetry));
        match end {
            End::Over => (found, None),
            End::Rewritten(Rewrite::Sum(terms)) => (found, Some((terms, may_merge))),
            End::Rewritten(Rewrite::Product(factors)) => (found.max(self.product(&factors)), None),
        }
    }

    /// Counts a problem that the engine has derived.
    pub(super) fn count_whole(self, matrix: &Arc<Matrix>) -> BigUint {
        if !self.budget.goes_on() {
            return BigUint::ZERO;
        }
        self.count(
            &mut ParallelSearch::new(matrix, self.budget.settings()),
            &Subproblem::new(),
            None,
        )
    }

    /// Multiplies the counts of the components.
    fn product(self, components: &[Component]) -> BigUint {
        let budget = self.budget;
        // A search for one solution of each would be work that no checkpoint keeps.
        let seeks_one_first = self.observer.is_none() && budget.settings().method.memo != Memo::On;
        let (span, mut counts) = (budget.reporter().span.clone(), Vec::new());
        budget.reporter().enter(span.factor(0, components.len()));
        let is_solvable = (!seeks_one_first || all_have_solutions(components, budget))
            && components.iter().all(|component| {
                budget.reporter().enter(span.factor(counts.len(), components.len()));
                counts.push(self.factor(component).max(u8::from(seeks_one_first).into()));
                counts.last() > Some(&BigUint::ZERO)
            });
        if is_solvable { reduction::product(&counts) } else { BigUint::ZERO }
    }

    fn factor(self, Component { matrix, origins }: &Component) -> BigUint {
        let Some(observer) = self.observer else { return self.count_whole(matrix) };
        observer.component(origins, self.budget, &|own| {
            Counting { observer: Some(own), ..self }.count_whole(matrix)
        })
    }
}

/// Counts a subproblem without merging, only to see how long that takes.
pub(super) fn try_count(matrix: &Arc<Matrix>, subproblem: &Subproblem, budget: &Budget) {
    let counting = Counting { may_merge: false, ..Counting::new(None, budget) };
    counting.count(&mut ParallelSearch::new(matrix, budget.settings()), subproblem, None);
}

/// Whether each of several components shows a solution. One without any spares all work on the
/// others, which may be endless. A memo that runs alone would count each twice, so it tries none.
pub(super) fn all_have_solutions(components: &[Component], budget: &Budget) -> bool {
    let has_one =
        |it: &Component| Counting::new(Some(1), budget).count_whole(&it.matrix) > BigUint::ZERO;
    components.len() < 2
        || budget.settings().method.memo == Memo::On
        || components.iter().all(has_one)
}

/// How many more solutions of some weight would bring a total to a limit; `Err` if it is there.
pub(super) fn share_of_limit(
    limit: Option<&BigUint>,
    total: &BigUint,
    weight: &BigUint,
) -> Result<Option<u64>, ()> {
    match limit {
        Some(limit) if total >= limit => Err(()),
        _ => Ok(limit.and_then(|limit| (limit - total).div_ceil(weight).try_into().ok())),
    }
}
