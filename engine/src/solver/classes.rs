//! Solutions up to symmetry.

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;

use super::count::{self, count, count_whole};
use super::{Count, Solver};
use crate::problem::Solution;
use crate::search::Remainder;
use crate::symmetry::{Group, Sieve, Symmetries, SymmetryError, fixed_problem};

impl Solver {
    /// Counts the classes of solutions that symmetries map onto each other. Of the group that they
    /// generate, it uses the elements that keep the subproblem's forced and forbidden options.
    ///
    /// By Burnside's lemma that is the mean, over the group, of the solutions that an element fixes.
    pub fn count_classes(&mut self, symmetries: &Symmetries) -> Result<Count, SymmetryError> {
        self.run_once(|team, subproblem, budget| {
            let symmetries =
                symmetries.narrowed(&team.matrix, subproblem, &mut || budget.check().is_ok())?;
            let group = Group::new(&symmetries)?;
            let (order, classes) =
                (group.order(), group.conjugacy_classes(&mut || budget.check().is_ok())?);
            let limit = budget.settings.solution_limit.map(|limit| limit * &order);
            let (mut fixed, remainder) = (BigUint::ZERO, Remainder::of(&team.matrix, subproblem));
            for (place, (size, element)) in classes.enumerate() {
                let limit = count::share_of_limit(limit.as_ref(), &fixed, &size);
                let (Ok(limit), Some(remainder), None) = (limit, &remainder, budget.stop()) else {
                    break;
                };
                if place == 0 {
                    let source = Box::new(|| Some(symmetries.clone()));
                    fixed = count(team, subproblem, limit, Some(source), budget);
                } else if fixed <= BigUint::from(1_u8) {
                    // One solution is one class, whatever fixes it.
                    return Ok(budget.conclude(fixed));
                } else {
                    let problem = Arc::new(fixed_problem(&team.matrix, remainder, &element));
                    fixed += size * count_whole(&problem, limit, budget);
                }
            }
            let count = budget.conclude(fixed.div_ceil(&order));
            assert!(
                count.stop().is_some() || fixed.is_multiple_of(&order),
                "Burnside's lemma holds"
            );
            Ok(count)
        })
    }

    /// Like [`Self::for_each`], for one solution of each class that [`Self::count_classes`] counts.
    pub fn for_each_class(
        &mut self,
        symmetries: &Symmetries,
        mut visit: impl FnMut(Solution) -> ControlFlow<()> + Send,
    ) -> Result<Count, SymmetryError> {
        self.run_once(|team, subproblem, budget| {
            let symmetries =
                symmetries.narrowed(&team.matrix, subproblem, &mut || budget.check().is_ok())?;
            let group = Group::new(&symmetries)?.walkable()?;
            let terms = count::split(&symmetries, subproblem, budget);
            let mut sieve = Sieve::new(&group, &terms, budget.settings.resources().bytes);
            let mut visit = |solution| sieve.is_chosen(&solution).then(|| visit(solution));
            budget.limit_solutions(budget.settings.solution_limit);
            for term in &terms {
                team.start(&term.subproblem, true, None);
                while !team.run(budget, Some(&mut visit), u64::MAX) {}
            }
            Ok(budget.count())
        })
    }
}
