//! Algorithm X on bits, in three forms.
//!
//! [`DenseSets`] hold one node, with a bit for each option. A [`SlicedSearch`] works on hundreds of
//! nodes at once, with a bit for each node. The cost of both follows the number of options, so as
//! options die the search repacks the rest: into smaller sets, and in the end into a bit-sliced search.
//! A [`BitboardSearch`] is a whole search of its own, for small problems with clues.
//!
//! A [`DeadKeyFilter`] does a part of the bit-sliced search's work for the memo.

mod bitboard;
mod dense;
mod filter;
mod simd;
mod sliced;
mod transpose;

pub(crate) use bitboard::{BitboardLimits, BitboardSearch, Found};
pub(crate) use dense::DenseSets;
pub(crate) use filter::{DeadKeyFilter, KeyBlock};
pub(crate) use sliced::{CostLimit, SlicedSearch, Subtree};
