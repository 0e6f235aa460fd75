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

mod attempts;
mod bits;
mod boxes;
mod campaign;
mod clues;
mod counting;
mod deduction;
pub mod drawing;
mod evidence;
mod explain;
pub mod kings;
pub mod latin;
mod model;
mod names;
mod optimum;
pub mod product_sum;
pub mod queens;
pub mod raw;
mod reading;
mod runner;
mod shortcut;
mod sought;
pub mod sudoku;
pub mod survo;
mod symbols;
mod symmetry;
mod table;
pub mod tiling;
mod usage;

pub use boxes::BoxShape;
pub use clues::CellClues;
pub use explain::Explanation;
pub use model::{Error, Model};
pub use quadrille_engine as engine;
pub use reading::{Record, Records};
pub use runner::Runner;
pub use sought::Sought;
pub use symbols::Symbols;
pub use symmetry::Symmetry;
pub use table::{Cell, Table};
pub use usage::{Footprint, Usage};

/// The manual's Rust is compiled and run as a program outside this crate.
#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
#[doc = include_str!("../../docs/long-runs.md")]
#[doc = include_str!("../../docs/tutorial.md")]
struct Manual;
