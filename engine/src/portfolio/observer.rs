//! Watching a count from outside, as a checkpoint does. The count does not know what is kept of it.

use num_bigint::BigUint;

use crate::checkpoint::{Block, Blocks};
use crate::parallel::ParallelSearch;
use crate::problem::{Matrix, OptionId};
use crate::run::Budget;
use crate::search::Cube;
use crate::symmetry::Term;

/// Watches the count of one subproblem or component. The search, the memo, the merging and a sum of terms
/// can be watched. The other strategies start again in each run.
pub(crate) trait Observer: Sync {
    /// The search as an earlier run left it.
    fn saved(&self) -> Option<SavedSearch>;

    /// Whether the search should leave its threads, so that it can be looked at.
    fn is_due(&self) -> bool;

    /// Looks at a search that has left them. It has found so many solutions, and expects so many nodes.
    fn observe(&self, search: &ParallelSearch, found: u128, tree: f64, budget: &Budget);

    /// The work that an earlier run's memo has done on a problem.
    fn saved_memo(&self, matrix: &Matrix) -> Option<Blocks>;

    fn is_memo_due(&self) -> bool;

    fn observe_memo(&self, matrix: &Matrix, blocks: &mut dyn Iterator<Item = Block<'_>>);

    /// The kinds as an earlier run left them.
    fn saved_kinds(&self) -> Option<Vec<Term>>;

    /// Looks at the kinds that merging has come to.
    fn observe_kinds(&self, kinds: &[Term], budget: &Budget);

    /// The sum that an earlier run had rewritten the count as.
    fn saved_sum(&self) -> Option<Sum>;

    /// Looks at that sum, whose first `kept` terms are as they were. No work on a term is kept.
    fn observe_sum(&self, sum: &Sum, kept: usize, budget: &Budget);

    /// The observer of that sum's last term.
    fn term(&self) -> Box<dyn Observer + '_>;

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

/// The count is `total`, plus each term's weight times its count. The last term is counted first.
#[derive(Debug, Default)]
pub(crate) struct Sum {
    pub(crate) total: BigUint,
    pub(crate) finished: u64,
    pub(crate) terms: Vec<Term>,
}
