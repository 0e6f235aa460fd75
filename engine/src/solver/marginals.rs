//! How many solutions each option is in.

use std::sync::Arc;

use num_bigint::BigUint;

use super::{Solver, count, list};
use crate::cost::Measure;
use crate::merging::Counts;
use crate::portfolio::{BySymmetry, End, Rewrite};
use crate::problem::{Matrix, OptionId, Solution, Subproblem};
use crate::reduction::{self, Component, Components};
use crate::run::{Budget, Stop};

/// The number of solutions, and of those that have each option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marginals {
    total: BigUint,
    counts: Vec<BigUint>,
}

impl Marginals {
    /// The number of solutions.
    pub fn total(&self) -> &BigUint {
        &self.total
    }

    /// For each option in turn, the number of solutions that have it.
    pub fn counts(&self) -> &[BigUint] {
        &self.counts
    }

    /// The number of solutions that have an option.
    ///
    /// # Panics
    ///
    /// If the problem has no such option.
    pub fn of(&self, option: OptionId) -> &BigUint {
        &self.counts[option.index()]
    }
}

impl Solver {
    /// Counts the solutions that have each option. The solution limit is ignored.
    ///
    /// ```
    /// use quadrille_engine::{Solver, formats};
    ///
    /// let problem = formats::read_dlx("a b\n a\n b\n b\n a b\n".as_bytes())?;
    /// let marginals = Solver::new(&problem).marginals()?;
    /// assert_eq!(marginals.counts(), [2_u8, 1, 1, 1].map(Into::into));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn marginals(&mut self) -> Result<Marginals, Stop> {
        self.run_once(|search, subproblem, budget| {
            let (total, counts) = of_subproblem(&search.matrix, subproblem, true, budget)?;
            Ok(Marginals { total, counts })
        })
    }
}

fn of_subproblem(
    matrix: &Arc<Matrix>,
    subproblem: &Subproblem,
    may_merge: bool,
    budget: &Budget,
) -> Result<Counts, Stop> {
    let mut counts = vec![BigUint::ZERO; matrix.option_count()];
    let none = |counts| Ok((BigUint::ZERO, counts));
    let Some(Components { forced, components }) = Components::of(matrix, subproblem) else {
        return none(counts);
    };
    if !count::all_have_solutions(&components, budget) {
        return budget.stop().map_or_else(|| none(counts), Err);
    }
    let (mut totals, mut own) = (Vec::new(), Vec::new());
    for component in &components {
        let (total, its_counts) = of_component(component, may_merge, budget)?;
        if total == BigUint::ZERO {
            return none(counts);
        }
        totals.push(total);
        own.push(its_counts);
    }
    let total = reduction::product(&totals);
    for ((component, own), own_total) in components.iter().zip(own).zip(totals) {
        budget.check()?;
        let others = &total / own_total;
        for (option, count) in component.origins.iter().zip(own) {
            counts[option.index()] = count * &others;
        }
    }
    forced.iter().for_each(|option| counts[option.index()].clone_from(&total));
    Ok((total, counts))
}

fn of_component(component: &Component, may_merge: bool, budget: &Budget) -> Result<Counts, Stop> {
    // These grow by one a solution, so they cannot overflow in a lifetime.
    let mut listed = vec![0_u64; component.origins.len()];
    let mut tally = |solution: Solution| {
        solution.options().iter().for_each(|option| listed[option.index()] += 1);
    };
    let mut by_symmetry = BySymmetry::with_lift(count::try_count, may_merge);
    let (total, memo, end) = list::list_or_measure(
        component,
        Measure::Count,
        &mut [&mut by_symmetry],
        budget,
        &mut tally,
    );
    budget.stop().map_or(Ok(()), Err)?;
    if let (End::Rewritten(Rewrite::Sum(terms)), Some(lift)) = (end, by_symmetry.lift) {
        drop(memo);
        let (span, mut started) = (budget.reporter().span.clone(), 0..);
        let mut of_term = |place: usize| {
            budget.reporter().enter(span.factor(started.next().unwrap_or(0), terms.len()));
            of_subproblem(
                &component.matrix,
                &terms[place].subproblem,
                by_symmetry.may_merge,
                budget,
            )
        };
        return lift.marginals(&terms, listed.len(), &mut of_term, budget);
    }
    match memo.diagram() {
        Some(diagram) => {
            let counts = diagram.marginals(listed.len(), &total, budget)?;
            Ok((total, counts))
        }
        None => Ok((total, listed.into_iter().map(BigUint::from).collect())),
    }
}
