//! The rules of variants, as a user states them.

use crate::{Cell, Table};

/// Rules on top of the classic ones, in any combination. The default has none.
///
/// ```
/// use quadrille_models::sudoku::{Rules, Sudoku};
/// use quadrille_models::{BoxShape, Runner};
///
/// let grid = Sudoku::empty(BoxShape::new(2, 2)?).with_rules(Rules::new().diagonal())?;
/// assert_eq!(Runner::default().count(&grid)?.to_string(), "48");
/// # Ok::<(), quadrille_models::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Rules {
    pub(super) diagonal: bool,
    pub(super) windoku: bool,
    pub(super) anti_knight: bool,
    pub(super) anti_king: bool,
    pub(super) regions: Option<Table<char>>,
    pub(super) cages: Vec<Cage>,
}

/// Cells with different numbers that have a sum. A symbol counts as its place among the symbols, from 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cage {
    pub(super) sum: u32,
    pub(super) cells: Vec<Cell>,
}

impl Cage {
    /// A cage. Its cells need not touch, and may be in other cages too.
    pub fn new(sum: u32, cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut cells = Vec::from_iter(cells);
        cells.sort_unstable();
        Self { sum, cells }
    }

    /// The total of its numbers.
    pub fn sum(&self) -> u32 {
        self.sum
    }

    /// Its cells, in reading order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

impl Rules {
    /// The classic rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each main diagonal has each number once.
    pub fn diagonal(self) -> Self {
        Self { diagonal: true, ..self }
    }

    /// So has each window: a square like a box, one cell from the edge and from the next window.
    pub fn windoku(self) -> Self {
        Self { windoku: true, ..self }
    }

    /// Cells that are a knight's move apart differ.
    pub fn anti_knight(self) -> Self {
        Self { anti_knight: true, ..self }
    }

    /// Cells that touch differ, also at a corner.
    pub fn anti_king(self) -> Self {
        Self { anti_king: true, ..self }
    }

    /// Replaces the boxes by regions, each of which is the cells that have one letter.
    pub fn regions(self, letters: Table<char>) -> Self {
        Self { regions: Some(letters), ..self }
    }

    /// Adds killer cages.
    pub fn cages(mut self, cages: impl IntoIterator<Item = Cage>) -> Self {
        self.cages.extend(cages);
        self
    }

    /// The side of the grid, if the regions fix it.
    #[doc(hidden)]
    pub fn side(&self) -> Option<usize> {
        self.regions.as_ref().map(Table::rows)
    }
}
