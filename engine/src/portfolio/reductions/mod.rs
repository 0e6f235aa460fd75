//! The reductions, a file each: when a count is rewritten as smaller ones.

mod components;
mod lift;
mod symmetry;

pub(crate) use lift::Lift;

pub(crate) use components::ByComponents;
pub(crate) use symmetry::{BySymmetry, SymmetrySource, merge_terms, usable};
