//! How many solutions each option is in.

use num_bigint::BigUint;

use super::{Solver, count, list};
use crate::frontier::{self, MarginalQuery};
use crate::problem::{OptionId, Solution};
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
            let mut counts = vec![BigUint::ZERO; search.matrix.option_count()];
            let none = |counts| Ok(Marginals { total: BigUint::ZERO, counts });
            let Some(Components { forced, components }) =
                Components::of(&search.matrix, subproblem)
            else {
                return none(counts);
            };
            if !count::all_have_solutions(&components, budget) {
                return budget.stop().map_or_else(|| none(counts), Err);
            }
            let mut own = Vec::new();
            for component in &components {
                own.push(of_component(component, budget)?);
                if own.last().is_some_and(|last| last.total == BigUint::ZERO) {
                    return none(counts);
                }
            }
            let total =
                reduction::product(&own.iter().map(|own| own.total.clone()).collect::<Vec<_>>());
            for (component, own) in components.iter().zip(own) {
                budget.check()?;
                let others = &total / own.total;
                for (option, count) in component.origins.iter().zip(own.counts) {
                    counts[option.index()] = count * &others;
                }
            }
            forced.iter().for_each(|option| counts[option.index()].clone_from(&total));
            Ok(Marginals { total, counts })
        })
    }
}

fn of_component(component: &Component, budget: &Budget) -> Result<Marginals, Stop> {
    // These grow by one a solution, so they cannot overflow in a lifetime.
    let mut listed = vec![0_u64; component.origins.len()];
    let (total, memo) = list::list_or_plan(component, budget, &mut |solution: Solution| {
        solution.options().iter().for_each(|option| listed[option.index()] += 1);
    });
    budget.stop().map_or(Ok(()), Err)?;
    match memo.finished_plan() {
        Some((plan, _)) => {
            let counts = frontier::answer(plan, MarginalQuery::new(plan, &total), budget)?.counts;
            Ok(Marginals { total, counts })
        }
        None => Ok(Marginals { total, counts: listed.into_iter().map(BigUint::from).collect() }),
    }
}
