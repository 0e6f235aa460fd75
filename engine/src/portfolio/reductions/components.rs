//! Components as a reduction.

use crate::portfolio::strategy::{PortfolioProgress, Reduction, Rewrite};
use crate::portfolio::{Task, tuning};
use crate::reduction::Components;
use crate::run::Budget;

/// Makes the forced moves, and splits what is left into problems that share no item.
pub(crate) struct ByComponents;

impl Reduction for ByComponents {
    fn attempt(
        &mut self,
        task: &Task<'_>,
        outlook: &PortfolioProgress,
        budget: &Budget,
    ) -> Option<Rewrite> {
        // A checkpoint stores its work by component, so even the shortest run with one must split.
        let comes_first = budget.settings().names_a_strategy() || task.observer.is_some();
        let is_due = comes_first
            || tuning::COMPONENTS.of(task, budget) as f64 <= outlook.lead.first_ticks(1.0);
        if !is_due || task.component.get().is_some() {
            return None;
        }
        let Some(residual) = task.residual() else { return Some(Rewrite::Sum(Vec::new())) };
        let mut components = Components::split(&task.matrix, residual);
        if components.len() != 1 {
            return Some(Rewrite::Product(components));
        }
        task.component.get_or_init(|| components.remove(0));
        None
    }
}
