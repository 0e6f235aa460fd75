//! Watching a count from outside, as a checkpoint does. The count does not know what is kept of it.

use num_bigint::BigUint;

use crate::parallel::ParallelSearch;
use crate::problem::OptionId;
use crate::run::Budget;
use crate::search::Cube;

/// Watches the count of one subproblem or component. Only the search can be watched: the other
/// strategies start again in each run.
pub(crate) trait Observer: Sync {
    /// The search as an earlier run left it.
    fn saved(&self) -> Option<SavedSearch>;

    /// Whether the search should leave its threads, so that it can be looked at.
    fn is_due(&self) -> bool;

    /// Looks at a search that has left them. It has found so many solutions, and expects so many nodes.
    fn observe(&self, search: &ParallelSearch, found: u128, tree: f64, budget: &Budget);

    /// The count of a component, whose options are `origins` here. Unless that is known, it calls
    /// `count` with the component's own observer.
    fn component(
        &self,
        origins: &[OptionId],
        budget: &Budget,
        count: &dyn Fn(&dyn Observer) -> BigUint,
    ) -> BigUint;
}

/// The count is `found`, plus those of the cubes.
pub(crate) struct SavedSearch {
    pub(crate) found: u128,
    pub(crate) cubes: Vec<Cube>,
    pub(crate) tree: f64,
}
