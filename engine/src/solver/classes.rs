//! Solutions up to symmetry.

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;

use super::Solver;
use super::count::{self, Counting};
use super::list::Visit;
use crate::portfolio::{Portfolio, Sink, Task, orbit_terms};
use crate::problem::{Matrix, Solution, Subproblem};
use crate::reduction::Residual;
use crate::run::{Budget, Count, Span};
use crate::symmetry::{
    Group, Permutation, Representatives, Symmetries, SymmetryError, fixed_problem,
};

impl Solver {
    /// Counts the classes of solutions that symmetries map onto each other. Of the group that they
    /// generate, it uses the elements that keep the subproblem's forced and forbidden options.
    ///
    /// By Burnside's lemma that is the mean, over the group, of the solutions that an element fixes.
    pub fn count_classes(&mut self, symmetries: &Symmetries) -> Result<Count, SymmetryError> {
        self.run_once(|search, subproblem, budget| {
            let (symmetries, group) = group_of(&search.matrix, subproblem, symmetries, budget)?;
            let (order, classes) = (group.order(), group.conjugacy_classes(budget)?);
            budget.reporter().divisor.clone_from(&order);
            let limit = budget.settings().limits.solutions.map(|limit| limit * &order);
            let own_limit = limit.as_ref().and_then(|limit| limit.try_into().ok());
            let conclude =
                |found| Count::of(found, budget.settings().limits.solutions, budget.stop());
            let mut fixed = BigUint::ZERO;
            if budget.stop().is_none() {
                fixed = Counting::new(own_limit, budget).count(
                    search,
                    subproblem,
                    Some(Box::new(|| Some(symmetries))),
                );
            }
            // One solution is one class, whatever fixes it.
            if fixed <= BigUint::from(1_u8) {
                return Ok(conclude(fixed));
            }
            let fixed =
                add_fixed(fixed, classes, limit.as_ref(), (&search.matrix, subproblem), budget);
            let count = conclude(fixed.div_ceil(&order));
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
        self.list_classes(symmetries, &mut visit)
    }

    fn list_classes(
        &mut self,
        symmetries: &Symmetries,
        visit: Visit<'_>,
    ) -> Result<Count, SymmetryError> {
        self.run_once(|search, subproblem, budget| {
            let (symmetries, group) = group_of(&search.matrix, subproblem, symmetries, budget)?;
            let (group, terms) = (group.walkable()?, orbit_terms(&symmetries, subproblem, budget));
            let mut representatives =
                Representatives::new(&group, &terms, budget.settings().bytes());
            let mut visitor = |it| representatives.is_chosen(&it).then(|| visit(it));
            let (limit, mut found) = (budget.settings().limits.solutions, BigUint::ZERO);
            for (place, term) in terms.iter().enumerate() {
                let one = 1_u8.into();
                let Ok(left) = count::share_of_limit(limit.map(Into::into).as_ref(), &found, &one)
                else {
                    break;
                };
                budget.reporter().enter(Span::default().term(place, terms.len(), &found, &one));
                let task =
                    Task::new(&search.matrix, &term.subproblem, Sink::visiting(left, &mut visitor));
                Portfolio::default().run(search, &task, budget);
                found += task.sink().count();
            }
            Ok(Count::of(found, limit, budget.stop()))
        })
    }
}

/// The symmetries that keep a subproblem, and their group. After a stop they are of no use.
pub(super) fn group_of(
    matrix: &Arc<Matrix>,
    subproblem: &Subproblem,
    symmetries: &Symmetries,
    budget: &Budget,
) -> Result<(Symmetries, Group), SymmetryError> {
    let symmetries = symmetries.narrowed(matrix, subproblem, budget)?;
    Group::new(&symmetries).map(|group| (symmetries, group))
}

/// Adds the solutions that are fixed in each conjugacy class but the identity's, up to a limit.
pub(super) fn add_fixed(
    mut fixed: BigUint,
    classes: impl Iterator<Item = (BigUint, Permutation)>,
    limit: Option<&BigUint>,
    (matrix, subproblem): (&Arc<Matrix>, &Subproblem),
    budget: &Budget,
) -> BigUint {
    let Some(residual) = Residual::of(matrix, subproblem) else { return fixed };
    for (size, element) in classes.skip(1) {
        let limit = count::share_of_limit(limit, &fixed, &size);
        let (Ok(limit), None) = (limit, budget.stop()) else { break };
        budget.reporter().enter(Span::after_main());
        fixed += size
            * Counting::new(limit, budget)
                .count_whole(&Arc::new(fixed_problem(matrix, &residual, &element)));
    }
    fixed
}
