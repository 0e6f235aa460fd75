//! Samples by symmetry: a term is drawn by its share of the count, then a solution of it, and that is
//! taken back to the whole problem.

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::count::{Counting, try_count};
use super::sample;
use crate::merging::Draw;
use crate::parallel::ParallelSearch;
use crate::portfolio::{BySymmetry, End, Lift, Portfolio, Rewrite, Sink, Task};
use crate::problem::{Matrix, OptionId, Solution, Subproblem};
use crate::reduction::{Component, Components};
use crate::run::{Budget, Stop};
use crate::symmetry::Term;

/// A component with fewer options than this is listed sooner than a count of it is set up.
const LEAST_OPTIONS: u64 = 16;

pub(super) struct CountedTerms {
    matrix: Arc<Matrix>,
    terms: Vec<Term>,
    /// For each term, the solutions that it and those before it stand for.
    ends: Vec<BigUint>,
    lift: Lift,
    may_merge: bool,
}

impl CountedTerms {
    /// None if a count of the component would not use symmetry.
    pub(super) fn of(
        Component { matrix, .. }: &Component,
        may_merge: bool,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        if (matrix.option_count() as u64) < budget.settings().method.policy.threshold(LEAST_OPTIONS)
        {
            return Ok(None);
        }
        let mut by_symmetry = BySymmetry::with_lift(try_count, may_merge);
        // On one thread a run repeats exactly, so the terms do not depend on the threads.
        let terms = budget.on_one_thread(|budget| rewrite(matrix, &mut by_symmetry, budget))?;
        let Some((terms, lift)) = terms.zip(by_symmetry.lift) else { return Ok(None) };

        let (span, may_merge) = (budget.reporter().span.clone(), by_symmetry.may_merge);
        let counting = Counting { may_merge, ..Counting::new(None, budget) };
        let search = &mut ParallelSearch::new(matrix, budget.settings());
        let (mut total, mut ends) = (BigUint::ZERO, Vec::new());
        for Term { weight, subproblem } in &terms {
            budget.reporter().enter(span.factor(ends.len(), terms.len()));
            total += weight * counting.count(search, subproblem, None);
            budget.stop().map_or(Ok(()), Err)?;
            ends.push(total.clone());
        }
        Ok(Some(Self { matrix: Arc::clone(matrix), terms, ends, lift, may_merge }))
    }

    pub(super) fn total(&self) -> BigUint {
        self.ends.last().cloned().unwrap_or_default()
    }

    /// A solution for each of some uniform numbers below the total.
    pub(super) fn draw(
        &self,
        ranks: Vec<BigUint>,
        rng: &mut ChaCha8Rng,
        budget: &Budget,
    ) -> Result<Vec<Vec<OptionId>>, Stop> {
        let draw = |rank: BigUint| {
            let term = self.ends.partition_point(|end| *end <= rank);
            // Each term's ranks are a whole multiple of its weight, so this is uniform too.
            Draw { term, rank: rank % &self.terms[term].weight, options: Vec::new() }
        };
        let mut draws = Vec::from_iter(ranks.into_iter().map(draw));
        let mut by_term = Vec::from_iter(&mut draws);
        by_term.sort_by_key(|draw| draw.term);
        for own in by_term.chunk_by_mut(|one, next| one.term == next.term) {
            let components = Components::of(&self.matrix, &self.terms[own[0].term].subproblem);
            let components = components.expect("a term that is drawn has a solution");
            let (wanted, mut empty) = (own.len() as u64, own.iter_mut());
            sample::draw(
                &components,
                wanted,
                rng.random(),
                self.may_merge,
                budget,
                &mut |it: Solution| {
                    empty.next().into_iter().for_each(|draw| draw.options = it.options().to_vec());
                    ControlFlow::Continue(())
                },
            )?;
        }
        self.lift.draws(&mut draws, rng, budget)?;
        Ok(draws.into_iter().map(|draw| draw.options).collect())
    }
}

/// Counts until symmetry gives terms, or it is clear that it will not.
fn rewrite(
    matrix: &Arc<Matrix>,
    by_symmetry: &mut BySymmetry<'_>,
    budget: &Budget,
) -> Option<Vec<Term>> {
    let task = Task::new(matrix, &Subproblem::new(), Sink::counting(None));
    let (search, mut portfolio) =
        (&mut ParallelSearch::new(matrix, budget.settings()), Portfolio::default());
    portfolio.start(search, &task);
    while !by_symmetry.is_idle(&task, budget) {
        match portfolio.cycle(search, &task, budget, &mut [by_symmetry]) {
            Some(End::Rewritten(Rewrite::Sum(terms))) => return Some(terms),
            Some(_) => break,
            None => {}
        }
    }
    None
}
