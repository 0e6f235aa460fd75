//! The frontier dynamic programme, which is the [memo](crate::memo)'s way along a line. It counts without listing, since
//! partial solutions that leave the same problem are kept as one. This is the frontier-based search that
//! builds a ZDD (Kawahara, Inoue, Iwashita and Minato, 2017), keeping one layer at a time.
//!
//! The primary items are taken in a fixed [order]. Each *step* settles one item, by choosing among its
//! options that no earlier item has ([transition]). What a partial solution leaves to the later steps is
//! its *key*: the state of the *frontier*, which is the items that have options on both sides. A [layer]
//! holds each key that the steps so far can reach, with its *weight*, the number of ways to reach it.
//!
//! For example, take the items `a b c` in that order, and the options `a`, `a b`, `b`, `b c` and `c`.
//! A key is written here as the frontier's items that are already covered:
//!
//! ```text
//! at the start    {}: 1
//! after a         {}: 1 by `a`                          {b}: 1 by `a b`
//! after b         {}: 2 by `b`, and from {b} as it is   {c}: 1 by `b c`
//! after c         {}: 3 by `c`, and from {c} as it is
//! ```
//!
//! After the last step the only key is empty, and its weight is the count. Time follows the number of
//! keys, and not of solutions. The [forward] pass counts, and the [backward] pass gives marginals,
//! samples and the best solutions. A layer that does not fit in memory is carried to the end in portions, which only loses the
//! merges between them.
//!
//! Invariant: a layer has each key once, and a key has bits only for the frontier.
//! [`Layer::check_invariants`](layer::Layer::check_invariants) checks that in the tests.

mod backward;
mod bucket;
mod cheapest;
mod digits;
mod estimator;
mod expansion;
mod filtering;
mod forecast;
mod forward;
mod layer;
mod marginals;
mod order;
mod plan;
mod planner;
mod replanner;
mod row;
mod sampled;
mod saving;
mod slots;
mod successors;
mod transition;
mod unrank;
mod work;

pub(crate) use expansion::Resources;
pub(crate) use forecast::Basis;
pub(crate) use plan::Plan;
pub(crate) use replanner::{Findings, Replanner};
pub(crate) use work::Work;
