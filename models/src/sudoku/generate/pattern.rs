//! The symmetries that a puzzle's givens may be placed in.

use std::fmt;
use std::str::FromStr;

use crate::error::by_name;
use crate::{BoxShape, Cell, Error};

/// The motions of the square that keep the places of the givens. It prints and parses as names such as
/// `half-turn`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pattern {
    /// None.
    #[default]
    None,
    /// A turn by 180 degrees.
    HalfTurn,
    /// Turns by 90 degrees.
    QuarterTurn,
    /// Swapping left and right.
    Mirror,
    /// Swapping top and bottom.
    Flip,
    /// Swapping rows and columns.
    Diagonal,
    /// All eight.
    All,
}

const NAMES: [(Pattern, &str); 7] = [
    (Pattern::None, "none"),
    (Pattern::HalfTurn, "half-turn"),
    (Pattern::QuarterTurn, "quarter-turn"),
    (Pattern::Mirror, "mirror"),
    (Pattern::Flip, "flip"),
    (Pattern::Diagonal, "diagonal"),
    (Pattern::All, "all"),
];

impl Pattern {
    /// The sets of cells that are given together or not at all.
    pub(super) fn orbits(self, shape: BoxShape) -> Vec<Vec<Cell>> {
        let orbit = |Cell { row, column }: Cell| {
            let (up, left) = (shape.side() - 1 - row, shape.side() - 1 - column);
            let turns = [(up, left), (column, up), (left, row)];
            let images = match self {
                Self::None => vec![],
                Self::HalfTurn => turns[..1].to_vec(),
                Self::QuarterTurn => turns.to_vec(),
                Self::Mirror => vec![(row, left)],
                Self::Flip => vec![(up, column)],
                Self::Diagonal => vec![(column, row)],
                Self::All => {
                    [&turns[..], &[(row, left), (up, column), (column, row), (left, up)]].concat()
                }
            };
            let mut cells = Vec::from_iter(
                images.into_iter().chain([(row, column)]).map(|(row, column)| Cell { row, column }),
            );
            cells.sort_unstable();
            cells.dedup();
            (cells[0] == Cell { row, column }).then_some(cells)
        };
        shape.cells().filter_map(orbit).collect()
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        by_name(&NAMES, text, "symmetries")
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES.iter().find(|(pattern, _)| pattern == self).map_or("", |(_, name)| name))
    }
}
