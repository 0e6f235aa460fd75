//! What the memo is to find out about the solutions that it does not list.

use super::Goal;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Measure {
    #[default]
    Count,
    ByCost,
    Best(Selection),
}

/// The best so many of the solutions whose loss is within a cutoff.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Selection {
    pub(crate) goal: Goal,
    pub(crate) wanted: usize,
    pub(crate) cutoff: i64,
}
