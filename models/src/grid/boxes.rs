//! Square grids that are divided into boxes, as in Sudoku and Chinese kings.

use std::fmt;

use crate::error::refuse;
use crate::{Cell, Error, Table};

/// A bit for each number from 1.
const BITS: [u64; 64] = {
    let (mut bits, mut number) = ([0; 64], 1);
    while number <= BoxShape::MAX_SIDE {
        bits[number] = 1 << number;
        number += 1;
    }
    bits
};

/// The rows and columns of one box. The grid's side is their product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoxShape {
    rows: usize,
    columns: usize,
}

impl BoxShape {
    /// The longest side of a grid.
    pub const MAX_SIDE: usize = 36;

    pub(crate) const CLASSIC: Self = Self { rows: 3, columns: 3 };

    /// Boxes of `rows` by `columns` cells.
    pub fn new(rows: usize, columns: usize) -> Result<Self, Error> {
        if !(1..=Self::MAX_SIDE).contains(&rows.saturating_mul(columns)) {
            refuse!("a box has from 1 to {} cells, and {rows}x{columns} does not", Self::MAX_SIDE);
        }
        Ok(Self { rows, columns })
    }

    /// The shape nearest to a square for a grid of this side, with no more rows than columns.
    pub fn for_side(side: usize) -> Result<Self, Error> {
        let (rows, columns) = Self::squarest(side.min(Self::MAX_SIDE + 1));
        Self::new(rows, columns)
            .or_else(|_| refuse!("a grid has 1 to {} rows, not {side}", Self::MAX_SIDE))
    }

    /// The two factors of a number that are nearest to each other, the smaller first.
    pub(crate) fn squarest(side: usize) -> (usize, usize) {
        let rows = (1..=side.isqrt()).rfind(|&rows| side.is_multiple_of(rows)).unwrap_or(1);
        (rows, side / rows)
    }

    /// The rows of a box.
    pub fn rows(self) -> usize {
        self.rows
    }

    /// The columns of a box.
    pub fn columns(self) -> usize {
        self.columns
    }

    /// The side of the grid, which is also the number of boxes and of symbols.
    pub fn side(self) -> usize {
        self.rows * self.columns
    }

    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        Cell::all(self.side(), self.side())
    }

    /// The box of a cell, in reading order from 0.
    pub(crate) fn box_of(self, cell: Cell) -> usize {
        cell.row / self.rows * self.rows + cell.column / self.columns
    }

    /// Whether a motion of the grid maps boxes to boxes.
    pub(crate) fn is_kept_by(self, image: impl Fn(Cell) -> Cell) -> bool {
        let mut images = self
            .cells()
            .filter(|&cell| self.box_of(cell) == 0)
            .map(|cell| self.box_of(image(cell)));
        images.next().is_some_and(|first| images.all(|other| other == first))
    }

    /// Checks that a grid has this shape's size, and no number above `most`.
    pub(crate) fn check_grid(self, grid: &Table<u32>, most: usize) -> Result<(), Error> {
        let side = self.side();
        if (grid.rows(), grid.columns()) != (side, side) {
            refuse!(
                "boxes of {self} need a grid of {side}x{side}, not {}x{}",
                grid.rows(),
                grid.columns()
            );
        }
        grid.within(0, most).map_err(Error::Invalid)
    }

    /// Whether no number repeats in a row, a column or a box: the bits of all numbers then have the
    /// same sum as the unions of the rows, of the columns, and of the boxes.
    fn is_sound(self, numbers: &[u32]) -> bool {
        let side = self.side();
        let (mut columns, mut total, mut unions) = ([0_u64; Self::MAX_SIDE], 0, 0);
        for band in numbers[..side * side].chunks_exact(side * self.rows) {
            let mut in_band = [0_u64; Self::MAX_SIDE];
            for row in band.chunks_exact(side) {
                let mut in_row = 0;
                for (&number, in_band) in row.iter().zip(&mut in_band) {
                    let bit = BITS[number as usize % 64];
                    (total, in_row, *in_band) = (total + bit, in_row | bit, *in_band | bit);
                }
                unions += in_row;
            }
            let boxes = in_band[..side].chunks_exact(self.columns);
            unions +=
                boxes.map(|parts| parts.iter().fold(0, |union, part| union | part)).sum::<u64>();
            columns.iter_mut().zip(&in_band[..side]).for_each(|(column, part)| *column |= part);
        }
        unions + columns[..side].iter().sum::<u64>() == 3 * total
    }

    /// Names two cells that hold the same number in a row, a column or a box.
    pub(crate) fn clash(self, grid: &Table<u32>) -> Option<String> {
        let side = self.side();
        if self.is_sound(grid.values()) {
            return None;
        }
        let clash = |house: &str, (first, second): (Cell, Cell)| {
            format!("{first} and {second} hold the same symbol in one {house}")
        };
        (grid.repeat(side, side, |cell| cell.row).map(|cells| clash("row", cells)))
            .or_else(|| {
                grid.repeat(side, side, |cell| cell.column).map(|cells| clash("column", cells))
            })
            .or_else(|| {
                grid.repeat(side, side, |cell| self.box_of(cell)).map(|cells| clash("box", cells))
            })
    }
}

impl fmt::Display for BoxShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}
