//! When a count is rewritten by its components, and when by the orbits of its symmetries.

use std::sync::Arc;

use num_bigint::BigUint;

use super::strategy::{LeadProgress, Reduction, Rewrite};
use super::{Task, tuning};
use crate::problem::{Matrix, Subproblem};
use crate::reduction::Components;
use crate::run::Budget;
use crate::symmetry::{OrbitalBranching, Symmetries, Term};

/// With more entries than this, symmetries would keep a count from its limits for too long.
const MAX_SYMMETRY_ENTRIES: usize = 1 << 19;

/// Makes the forced moves, and splits what is left into problems that share no item.
pub(crate) struct ByComponents;

impl Reduction for ByComponents {
    fn attempt(
        &mut self,
        task: &Task<'_>,
        lead: &LeadProgress,
        _: bool,
        budget: &Budget,
    ) -> Option<Rewrite> {
        // A checkpoint stores its work by component, so even the shortest run with one must split.
        let comes_first = budget.settings().names_a_strategy() || task.observer.is_some();
        let is_due =
            comes_first || tuning::COMPONENTS.of(task, budget) as f64 <= lead.upfront_ticks(1.0);
        if !is_due || task.component.get().is_some() {
            return None;
        }
        let Some(residual) = task.residual() else { return Some(Rewrite::Sum(Vec::new())) };
        let components = Components::split(&task.matrix, residual);
        let [only] = &components[..] else { return Some(Rewrite::Product(components)) };
        task.component.get_or_init(|| Arc::clone(&only.matrix));
        None
    }
}

/// Gives a problem's symmetries, if it has any.
pub(crate) type SymmetrySource<'a> = Box<dyn FnOnce() -> Option<Symmetries> + 'a>;

/// Counts one branch for all that are alike by symmetry.
pub(crate) struct ByOrbits<'a> {
    source: Option<SymmetrySource<'a>>,
    terms: Option<Vec<Term>>,
}

impl<'a> ByOrbits<'a> {
    /// The source is asked only if the count turns out to be long.
    pub(crate) fn new(source: Option<SymmetrySource<'a>>) -> Self {
        Self { source, terms: None }
    }
}

impl Reduction for ByOrbits<'_> {
    fn attempt(
        &mut self,
        task: &Task<'_>,
        lead: &LeadProgress,
        has_favourite: bool,
        budget: &Budget,
    ) -> Option<Rewrite> {
        let is_long = lead.ticks >= tuning::ORBITS.of(task, budget);
        if let Some(source) = self.source.take_if(|_| is_long) {
            self.terms =
                Some(orbit_terms(&usable(source, &task.matrix)?, &task.subproblem, budget));
        }
        let least = if has_favourite { tuning::WEIGHT_OVER_FAVOURITE } else { 1 };
        let pays = |terms: &mut Vec<Term>| {
            let weight: BigUint = terms.iter().map(|term| &term.weight).sum();
            weight > BigUint::from(terms.len() * least) && budget.stop().is_none()
        };
        self.terms.take_if(pays).map(Rewrite::Sum)
    }
}

/// A problem's symmetries, if it has any and is small enough for them.
pub(crate) fn usable(source: SymmetrySource<'_>, matrix: &Arc<Matrix>) -> Option<Symmetries> {
    let symmetries = (matrix.entry_count() <= MAX_SYMMETRY_ENTRIES).then(source)?;
    symmetries.filter(|own| own.are_any_of(matrix))
}

/// Subproblems whose counts, each times its weight, add up to that of `subproblem`.
pub(crate) fn orbit_terms(
    symmetries: &Symmetries,
    subproblem: &Subproblem,
    budget: &Budget,
) -> Vec<Term> {
    let mut branching = OrbitalBranching::new(symmetries, subproblem);
    while budget.goes_on()
        && let Some(ticks) = branching.advance()
    {
        budget.add_work(0, ticks);
    }
    branching.into_terms()
}
