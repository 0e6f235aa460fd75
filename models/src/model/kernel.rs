//! What a model's own search gives. The engine's answer defines what that must be.

use quadrille_engine::{Budget, Stop};

/// What a model's own search has found, and why it stopped, if it did before it had all or enough.
#[derive(Debug)]
pub struct KernelSolutions<S> {
    pub(crate) solutions: Vec<S>,
    pub(crate) stop: Option<Stop>,
}

/// A model's own search for its greatest costs.
#[derive(Debug)]
pub struct Optimiser<S>(pub(crate) Box<dyn Maximiser<S>>);

/// Takes a solution after its cost, and returns the least cost that is wanted from then on.
pub(crate) type Offer<'a, S> = &'a mut dyn FnMut(i64, S) -> Result<i64, Stop>;

pub(crate) trait Maximiser<S>: std::fmt::Debug {
    /// No solution costs more.
    fn ceiling(&self) -> i64;

    /// Offers each solution that costs at least what is wanted, which is `floor` at first.
    /// With `optima_only`, it may skip those that do not have the greatest cost.
    fn search(
        &mut self,
        floor: i64,
        optima_only: bool,
        budget: &Budget,
        offer: Offer<'_, S>,
    ) -> Result<(), Stop>;
}
