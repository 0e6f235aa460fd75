//! Counting a sum of terms. Long terms are counted one after another, each on all threads, and short
//! ones side by side.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::count::{Counting, share_of_limit};
use crate::parallel::{ParallelSearch, map_in_order};
use crate::portfolio::{Sum, SymmetrySource};
use crate::symmetry::Term;

/// Terms that take fewer ticks than this cannot keep several threads busy: 30 milliseconds.
const SHORT_TICKS: u64 = 100_000_000;
/// The ticks of each thread in a batch of them.
const BATCH_TICKS: u64 = 4 * SHORT_TICKS;
/// What a term takes at least, to be set up.
const LEAST_TICKS: u64 = 30_000;

impl Counting<'_> {
    /// Counts what is left of a sum, or so many of its terms. The source is for the first.
    pub(super) fn sum(
        self,
        search: &mut ParallelSearch,
        sum: &mut Sum,
        mut source: Option<SymmetrySource<'_>>,
        mut most: usize,
    ) -> BigUint {
        let (budget, of_term) = (self.budget, self.observer.map(|it| it.term()));
        let (span, limit) = (budget.reporter().span.clone(), self.limit.map(BigUint::from));
        let has_limit = limit.is_some() || budget.settings().limits.nodes.is_some();
        let (mut proved, mut term_ticks) = (BigUint::ZERO, u64::MAX);
        // The terms from this place on have been handed over by merging.
        let mut merged_from = usize::MAX;
        while let Some(Term { weight, subproblem }) = sum.terms.last().filter(|_| most > 0) {
            let Ok(limit) = share_of_limit(limit.as_ref(), &sum.total, weight) else { break };
            if !budget.goes_on() {
                break;
            }
            let place = sum.finished as usize;
            let own = span.term(place, place.saturating_add(sum.terms.len()), &sum.total, weight);
            budget.reporter().enter(own);
            let (before, finished) = (budget.ticks(), sum.finished);
            merged_from = if sum.terms.len() > merged_from { merged_from } else { usize::MAX };
            let may_merge = self.may_merge && merged_from == usize::MAX;
            if term_ticks < SHORT_TICKS && budget.settings().cores() > 1 && !has_limit {
                let is_whole = Self { may_merge, ..self }.side_by_side(search, sum, term_ticks);
                let ticks = (budget.ticks() - before).checked_div(sum.finished - finished);
                term_ticks = ticks.filter(|_| is_whole).unwrap_or(u64::MAX);
                continue;
            }
            let counting = Counting { limit, budget, observer: of_term.as_deref(), may_merge };
            let (found, terms) = counting.count_or_split(search, subproblem, source.take());
            proved = proved.max(&sum.total + weight * &found);
            if budget.stop().is_some() {
                break;
            }
            match terms {
                Some((terms, may_merge)) => {
                    if !may_merge {
                        merged_from = merged_from.min(sum.terms.len() - 1);
                    }
                    let weighted = |it: Term| Term { weight: weight * it.weight, ..it };
                    let terms = terms.into_iter().rev().map(weighted).collect();
                    self.update(sum, 1, BigUint::ZERO, terms);
                }
                None => {
                    self.update(sum, 1, weight * found, Vec::new());
                    (term_ticks, most) = (budget.ticks() - before, most - 1);
                }
            }
        }
        proved.max(sum.total.clone())
    }

    /// Puts some solutions and some terms in the place of the last few terms.
    pub(super) fn update(self, sum: &mut Sum, removed: usize, found: BigUint, added: Vec<Term>) {
        let kept = sum.terms.len() - removed;
        sum.finished = sum.finished.saturating_add(removed.saturating_sub(added.len()) as u64);
        sum.total += found;
        sum.terms.splice(kept.., added);
        self.observer.iter().for_each(|it| it.observe_sum(sum, kept, self.budget));
    }

    /// Counts a batch of terms that should take so many ticks each. False if one took too long, and is
    /// now the last.
    fn side_by_side(self, search: &ParallelSearch, sum: &mut Sum, ticks: u64) -> bool {
        let (budget, matrix, cores) = (self.budget, &search.matrix, self.budget.settings().cores());
        let wanted = cores * (BATCH_TICKS / ticks.max(LEAST_TICKS)) as usize;
        let batch = &sum.terms[sum.terms.len().saturating_sub(wanted)..];
        let (mut found, mut unfinished, mut tried) = (BigUint::ZERO, Vec::new(), 0);
        let most = budget.settings().method.policy.slice(BATCH_TICKS);
        let one_thread = budget.settings().clone().threads(1);
        budget.used_threads(map_in_order(
            cores.min(batch.len()),
            batch.iter().rev(),
            || ParallelSearch::new(matrix, &one_thread),
            |search, term| {
                let count = |own: &_| {
                    let counting =
                        Counting { may_merge: self.may_merge, ..Counting::new(None, own) };
                    counting.count(search, &term.subproblem, None)
                };
                (term, budget.trial(most, cores, count).1)
            },
            |(term, count)| {
                tried += 1;
                match count {
                    Some(count) => found += &term.weight * count,
                    None => unfinished.push(term.clone()),
                }
                if unfinished.is_empty() {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            },
        ));
        let is_whole = unfinished.is_empty();
        self.update(sum, tried, found, unfinished);
        is_whole
    }
}
