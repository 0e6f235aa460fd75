//! Cells, tables, boxes and symbols: what the puzzles on grids share.

mod boxes;
pub(crate) mod names;
mod symbols;
mod table;

pub use boxes::BoxShape;
pub(crate) use symbols::Symbol;
pub use symbols::Symbols;
pub use table::{Cell, Table};
