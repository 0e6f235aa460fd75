//! What a model's own search gives. The engine's answer defines what that must be.

use std::fmt;

use quadrille_engine::{Budget, Stop};

/// What a model's own search has found, and why it stopped, if it did before it had all or enough.
pub struct KernelSolutions<S> {
    pub(crate) solutions: Vec<S>,
    pub(crate) stop: Option<Stop>,
    /// Goes on under another budget, if it has stopped at a number of nodes and need not start afresh.
    pub(crate) resume: Option<Resume<S>>,
}

type Resume<S> = Box<dyn FnOnce(&Budget) -> KernelSolutions<S>>;

impl<S> KernelSolutions<S> {
    pub(crate) fn new(solutions: Vec<S>, stop: Option<Stop>) -> Self {
        Self { solutions, stop, resume: None }
    }

    pub(crate) fn resumed_by(self, resume: impl FnOnce(&Budget) -> Self + 'static) -> Self {
        Self { resume: Some(Box::new(resume)), ..self }
    }
}

impl<S> fmt::Debug for KernelSolutions<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KernelSolutions").field("stop", &self.stop).finish_non_exhaustive()
    }
}

/// A model's own search for its greatest costs.
#[derive(Debug)]
pub struct Optimiser<S>(pub(crate) Box<dyn Maximiser<S>>);

/// Takes a solution after its cost, and returns the least cost that is wanted from then on.
pub(crate) type Offer<'a, S> = &'a mut dyn FnMut(i64, S) -> Result<i64, Stop>;

pub(crate) trait Maximiser<S>: fmt::Debug {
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
