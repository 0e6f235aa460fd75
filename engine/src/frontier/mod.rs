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

mod backward;
mod bucket;
mod expansion;
mod filtering;
mod forecast;
mod forward;
mod layer;
mod marginals;
mod order;
mod plan;
mod planner;
mod row;
mod slots;
mod successors;
mod transition;
mod unrank;
mod work;

pub(crate) use backward::answer;
pub(crate) use expansion::Resources;
pub(crate) use forward::ForwardPass;
pub(crate) use marginals::MarginalQuery;
pub(crate) use plan::Plan;
pub(crate) use planner::Planner;
pub(crate) use unrank::Unranking;
