//! Counting without listing: partial solutions that leave the same problem are kept as one.
//!
//! The primary items are taken in a fixed [order]. Each [step] settles one item, by choosing among
//! its options that no earlier item has. What a partial solution leaves to the later steps is its
//! *key*: the state of the items that have options on both sides. A [layer] holds each key that the
//! steps so far can reach, with its *weight*, the number of ways to reach it. After the last step
//! the only key is empty, and its weight is the count.
//!
//! So time follows the number of keys, and not of solutions. Where a layer does not fit in memory,
//! it is carried to the end in portions, which only loses the merges between them.

mod brood;
mod bucket;
mod forecast;
mod layer;
mod marginals;
mod mill;
mod order;
mod plan;
mod planner;
mod retrace;
mod row;
mod screening;
mod slots;
mod step;
mod tally;
mod unrank;
mod work;

pub(crate) use marginals::MarginalPass;
pub(crate) use mill::Resources;
pub(crate) use plan::Plan;
pub(crate) use planner::Planner;
pub(crate) use retrace::{Pass, Retrace};
pub(crate) use tally::Tally;
pub(crate) use unrank::Unranking;
pub(crate) use work::Work;

/// When a solver counts with the memo, which merges partial solutions that leave the same problem.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Memo {
    /// Where it finds enough to merge.
    #[default]
    Auto,
    /// Always, unless the state of a partial solution is too long for it.
    On,
    /// Never.
    Off,
}
