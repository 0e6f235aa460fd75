//! The symmetries that models have in common.

mod graph;
mod lines;
mod motion;

pub(crate) use lines::{CellMaps, LineGraph, LineRules};
pub(crate) use motion::Motion;

/// A map from each move of a puzzle to its image, under which the puzzle stays the same.
pub type Symmetry<'a, Move> = Box<dyn Fn(&Move) -> Move + 'a>;
