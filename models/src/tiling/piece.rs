//! A piece, and its number of copies.

use std::ops::RangeInclusive;

use quadrille_engine::MAX_MULTIPLICITY;

use super::shape::{Point, Shape};
use crate::Error;
use crate::error::refuse;

/// A polyomino or polycube, and how many copies of it a tiling has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub(super) name: String,
    pub(super) shape: Shape,
    pub(super) copies: RangeInclusive<u32>,
}

impl Piece {
    /// For [`Self::with_copies`]: any number, none too.
    pub const ANY_NUMBER: RangeInclusive<u32> = 0..=MAX_MULTIPLICITY;

    /// A piece that is used exactly once.
    pub fn new(name: &str, cubes: impl IntoIterator<Item = Point>) -> Result<Self, Error> {
        if matches!(name, "" | "." | "-")
            || name.contains(|c: char| c.is_whitespace() || ":|/".contains(c))
        {
            refuse!(
                "`{name}` cannot name a piece: use one word without `:`, `|` or `/`, and not `.` or `-`"
            );
        }
        let Some(shape) = Shape::new(cubes) else { refuse!("piece `{name}` has no cells") };
        Ok(Self { name: name.into(), shape, copies: 1..=1 })
    }

    /// Uses the piece a number of times within `copies`.
    pub fn with_copies(self, copies: RangeInclusive<u32>) -> Result<Self, Error> {
        if copies.is_empty() || !(1..=MAX_MULTIPLICITY).contains(copies.end()) {
            refuse!(
                "piece `{}` needs copies u:v with u at most v, and v from 1 to {MAX_MULTIPLICITY}",
                self.name
            );
        }
        Ok(Self { copies, ..self })
    }

    /// The piece's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether its cubes hang together by their faces. They need not.
    pub fn is_connected(&self) -> bool {
        self.shape.is_connected()
    }

    /// How many copies of it a tiling may have.
    pub fn copies(&self) -> RangeInclusive<u32> {
        self.copies.clone()
    }
}
