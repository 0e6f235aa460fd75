//! Solutions up to symmetry.

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;

use super::Solver;
use super::classification::{bytes_for_classes, classify};
use super::count::{self, Counting};
use super::list::Visit;
use crate::portfolio::{Portfolio, Sink, Task};
use crate::problem::{Matrix, Solution, Subproblem};
use crate::reduction::Residual;
use crate::run::{Budget, Count, Span, Stop};
use crate::symmetry::{
    ActingGroup, Automorphisms, ConjugacySearch, LargeGroup, Permutation, Representatives,
    Symmetries, SymmetryError, fixed_problem, orbit_terms,
};

/// The search for conjugacy classes has half of these ticks before any solution is classified.
const HEAD_START: u64 = 60_000_000;

type Whole<'a> = (&'a Arc<Matrix>, &'a Subproblem);

impl Solver {
    /// All permutations of the options that map the problem to itself. Such a one maps each item to an
    /// item of the same kind and bounds, and colours to colours. It keeps the costs, and maps the forced
    /// and the forbidden options onto themselves.
    ///
    /// ```
    /// use quadrille_engine::{Solver, formats};
    ///
    /// let triangle = formats::read_dlx("a b c\n a b\n b c\n a c\n".as_bytes())?;
    /// assert_eq!(Solver::new(&triangle).automorphisms()?.order().to_string(), "6");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn automorphisms(&mut self) -> Result<Automorphisms, Stop> {
        self.run_once(|search, subproblem, budget| {
            budget.check()?;
            Ok(LargeGroup::of_problem(&search.matrix, subproblem, budget)?.automorphisms)
        })
    }

    /// Counts the classes of solutions that symmetries map onto each other. Of the group that they
    /// generate, it uses the elements that keep the subproblem's forced and forbidden options.
    ///
    /// By Burnside's lemma that is the mean, over the group, of the solutions that an element fixes.
    pub fn count_classes(&mut self, symmetries: &Symmetries) -> Result<Count, SymmetryError> {
        self.run_once(|search, subproblem, budget| {
            let (whole, wanted) =
                ((&Arc::clone(&search.matrix), subproblem), budget.settings().limits.solutions);
            let conclude = |found| Count::of(found, wanted, budget.stop());
            let Some(group) = ActingGroup::new(symmetries, whole, false, budget)? else {
                return Ok(conclude(BigUint::ZERO));
            };
            let order = group.order();
            budget.reporter().divisor.clone_from(&order);
            let limit = wanted.map(|limit| limit * &order);
            let own_limit = limit.as_ref().and_then(|limit| limit.try_into().ok());
            let all = Counting::new(own_limit, budget).count(
                search,
                subproblem,
                Some(Box::new(|| group.given())),
            );
            // One solution is one class, whatever fixes it.
            if all <= BigUint::from(1_u8) {
                return Ok(conclude(all));
            }
            let fixed = add_fixed(all, &group, limit.as_ref(), whole, budget)?;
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
            let (limit, mut found) = (budget.settings().limits.solutions, BigUint::ZERO);
            let whole = (&Arc::clone(&search.matrix), subproblem);
            match ActingGroup::new(symmetries, whole, true, budget)? {
                None => {}
                Some(_) if limit == Some(0) => {}
                Some(ActingGroup::Large(group)) => {
                    let mut visit = |class: Option<(Solution, &BigUint)>| {
                        let Some((solution, _)) = class else { return ControlFlow::Continue(()) };
                        found += 1_u8;
                        visit(solution)?;
                        if limit.is_some_and(|it| found >= it.into()) {
                            ControlFlow::Break(())
                        } else {
                            ControlFlow::Continue(())
                        }
                    };
                    if classify(whole, &group, None, &mut visit, budget)? {
                        budget.halt(Stop::Cancelled);
                    }
                }
                Some(ActingGroup::Small(symmetries, group)) => {
                    let terms = orbit_terms(&symmetries, subproblem, u64::MAX, budget);
                    let mut representatives =
                        Representatives::new(&group, &terms, budget.settings().bytes());
                    let mut visitor = |it| representatives.is_chosen(&it).then(|| visit(it));
                    for (place, term) in terms.iter().enumerate() {
                        let one = 1_u8.into();
                        let Ok(left) =
                            count::share_of_limit(limit.map(Into::into).as_ref(), &found, &one)
                        else {
                            break;
                        };
                        budget.reporter().enter(Span::default().term(
                            place,
                            terms.len(),
                            &found,
                            &one,
                        ));
                        let task = Task::new(
                            &search.matrix,
                            &term.subproblem,
                            Sink::visiting(left, &mut visitor),
                        );
                        Portfolio::default().run(search, &task, budget);
                        found += task.sink().count();
                    }
                }
            }
            Ok(Count::of(found, limit, budget.stop()))
        })
    }
}

/// Adds the solutions that each element but the identity fixes, up to a limit, to the number of all
/// solutions or to zero.
pub(super) fn add_fixed(
    fixed: BigUint,
    group: &ActingGroup,
    limit: Option<&BigUint>,
    whole: Whole<'_>,
    budget: &Budget,
) -> Result<BigUint, SymmetryError> {
    let group = match group {
        ActingGroup::Small(_, group) => {
            return Ok(add_by_conjugacy(
                fixed,
                group.conjugacy_classes(budget)?,
                limit,
                whole,
                budget,
            ));
        }
        ActingGroup::Large(group) => group,
    };
    // Either the conjugacy classes or the classes of solutions may be far too many. So they take turns.
    let (mut conjugacy, bytes) = (ConjugacySearch::new(group), bytes_for_classes(budget));
    let (start, mut own_ticks) = (budget.ticks(), 0);
    let (mut classified, head_start) =
        (fixed.clone(), budget.settings().method.policy.slice(HEAD_START));
    let mut visit = |class: Option<(Solution, &BigUint)>| {
        // The solutions of one class are fixed as often in all as the group has elements.
        class.into_iter().for_each(|(_, size)| classified += group.order() - size);
        while 2 * own_ticks < head_start + budget.ticks() - start
            && conjugacy.goes_on(bytes, budget)
        {
            own_ticks += conjugacy.advance(budget);
        }
        let is_enough = conjugacy.is_finished() || limit.is_some_and(|limit| classified >= *limit);
        if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let total = (fixed > BigUint::ZERO).then(|| fixed.clone());
    match classify(whole, group, total, &mut visit, budget) {
        Ok(true) => {}
        Ok(false) => return Ok(classified),
        Err(error) => {
            while conjugacy.goes_on(bytes, budget) {
                conjugacy.advance(budget);
            }
            if !conjugacy.is_finished() && budget.stop().is_none() {
                return Err(error);
            }
        }
    }
    let classes = conjugacy.is_finished().then(|| conjugacy.classes.into_iter());
    Ok(classes
        .map(|it| add_by_conjugacy(fixed, it, limit, whole, budget))
        .unwrap_or_default()
        .max(classified))
}

/// The same from the size and an element of each conjugacy class. The identity's is first.
fn add_by_conjugacy(
    mut fixed: BigUint,
    classes: impl Iterator<Item = (BigUint, Permutation)>,
    limit: Option<&BigUint>,
    (matrix, subproblem): Whole<'_>,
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
