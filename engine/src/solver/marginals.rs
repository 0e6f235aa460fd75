//! How many solutions each option is in.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::budget::Budget;
use super::{Solver, Stop, count, race, rival};
use crate::memo;
use crate::parts::{self, Part, Parts};
use crate::problem::{OptionId, Solution};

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
        self.run_once(|team, subproblem, budget| {
            let mut counts = vec![BigUint::ZERO; team.matrix.option_count()];
            let none = |counts| Ok(Marginals { total: BigUint::ZERO, counts });
            let Some(Parts { forced, parts }) = Parts::of(&team.matrix, subproblem) else {
                return none(counts);
            };
            if !count::all_have_solutions(&parts, budget) {
                return budget.stop().map_or_else(|| none(counts), Err);
            }
            let mut own = Vec::new();
            for part in &parts {
                own.push(of_part(part, budget)?);
                if own.last().is_some_and(|last| last.total == BigUint::ZERO) {
                    return none(counts);
                }
            }
            let total =
                parts::product(&own.iter().map(|own| own.total.clone()).collect::<Vec<_>>());
            for (part, own) in parts.iter().zip(own) {
                budget.check()?;
                let others = &total / own.total;
                for (option, count) in part.origins.iter().zip(own.counts) {
                    counts[option.index()] = count * &others;
                }
            }
            forced.iter().for_each(|option| counts[option.index()].clone_from(&total));
            Ok(Marginals { total, counts })
        })
    }
}

fn of_part(part: &Part, budget: &mut Budget) -> Result<Marginals, Stop> {
    // These grow by one a solution, so they cannot overflow in a lifetime.
    let mut listed = vec![0_u64; part.origins.len()];
    let rival = race::list_or_count(part, budget, &mut |solution: Solution| {
        solution.options().iter().for_each(|option| listed[option.index()] += 1);
        Some(ControlFlow::Continue(()))
    });
    let total = budget.take_solutions();
    budget.stop().map_or(Ok(()), Err)?;
    match rival.and_then(|rival| Some((rival.winning_plan()?.clone(), rival.found()))) {
        Some((plan, total)) => {
            let counts =
                rival::retrace(&plan, memo::MarginalPass::new(&plan, &total), budget)?.counts;
            Ok(Marginals { total, counts })
        }
        None => Ok(Marginals { total, counts: listed.into_iter().map(BigUint::from).collect() }),
    }
}
