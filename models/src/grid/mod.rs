//! Cells, tables, boxes and symbols: what the puzzles on grids share.

mod bands;
mod boxes;
pub(crate) mod names;
mod symbols;
mod table;

pub(crate) use bands::Bands;
pub use boxes::BoxShape;
pub(crate) use symbols::Symbol;
pub use symbols::Symbols;
pub use table::{Cell, Table};
