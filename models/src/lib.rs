//! Puzzles as exact cover.
//!
//! A [`Model`] translates one kind of puzzle to a problem of the [`engine`] and back. A [`Runner`]
//! then answers questions about any model's puzzles, in the puzzle's own terms.
//!
//! ```
//! use quadrille_models::{BoxShape, Runner, kings::Kings};
//!
//! let board = Kings::new(BoxShape::new(3, 3)?, 1)?;
//! assert_eq!(Runner::default().count(&board)?.to_string(), "46656");
//! # Ok::<(), quadrille_models::Error>(())
//! ```
//!
//! The names that the manual shows keep working in later releases. Others may move or go, with a
//! line in the changelog.

#[doc(hidden)]
pub mod ask;
mod bits;
mod deduction;
pub mod drawing;
mod error;
mod explain;
mod grid;
pub mod kings;
pub mod latin;
mod lint;
pub mod minizinc;
mod model;
pub mod modelling;
mod phrases;
pub mod product_sum;
pub mod queens;
pub mod raw;
mod reading;
mod runner;
mod search;
pub mod sudoku;
pub mod survo;
mod symmetry;
pub mod tiling;

pub use error::Error;
pub use explain::Explanation;
pub use grid::{BoxShape, Cell, Symbols, Table};
pub use lint::{Finding, Mistake, lint};
pub use model::{Binding, CellClues, Footprint, Model};
pub use quadrille_engine as engine;
pub use reading::{Format, Record, Records};
pub use runner::{Candidates, NamedOptions, Optima, Runner, Stream, Usage};
pub use search::SearchResult;
pub use symmetry::Symmetry;

// The tests of arguments share the engine's random problems and its oracles.
#[cfg(test)]
#[allow(dead_code)]
#[path = "../../engine/tests/suite/oracle.rs"]
mod oracle;
#[cfg(test)]
#[allow(dead_code)]
#[path = "../../engine/tests/suite/problems.rs"]
mod problems;

/// The manual's Rust is compiled and run as a program outside this crate.
#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
#[doc = include_str!("../../docs/long-runs.md")]
#[doc = include_str!("../../docs/modelling.md")]
#[doc = include_str!("../../docs/tutorial.md")]
struct Manual;
