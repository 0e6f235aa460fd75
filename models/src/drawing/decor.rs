//! The marks of a Sudoku variant. Lengths are in pixels, of which a square has [`SIDE`].

use super::picture::SIDE;
use crate::{Cell, Table};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Decor {
    pub(crate) has_boxes: bool,
    /// They take the place of the boxes.
    pub(crate) regions: Option<Table<char>>,
    pub(crate) marks: Vec<Mark>,
    /// The names of the rules that have no mark.
    pub(crate) notes: Vec<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    /// A grey cell.
    Shade(Cell),
    /// A square within a cell, in some colour.
    Tile(Cell, &'static str),
    Line(Vec<Point>, Pen),
    /// A line with a head at its end.
    Arrow(Vec<Point>, Pen),
    /// A circle under the digits.
    Disc {
        centre: Point,
        radius: u32,
        fill: &'static str,
        pen: Option<Pen>,
    },
    /// A circle on top of the grid's lines, with some lines of text.
    Badge {
        centre: Point,
        radius: u32,
        fill: &'static str,
        pen: Option<Pen>,
        lines: Vec<String>,
    },
    /// A sign between two cells that points to the second.
    Chevron(Cell, Cell),
    /// A dashed outline, with a text in its corner.
    Cage(Vec<Cell>, String),
    /// Small text at the foot of a cell.
    Footnote(Cell, String),
    /// Text outside the grid, one step before a cell on its edge.
    Outside {
        first: Cell,
        step: (isize, isize),
        text: String,
        has_arrow: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pen {
    pub(crate) colour: &'static str,
    pub(crate) width: u32,
}

/// How far right and down something is from the grid's top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Point(pub(super) usize, pub(super) usize);

impl Point {
    /// A cell's top left corner.
    pub(crate) fn corner(cell: Cell) -> Self {
        Self(cell.column * SIDE, cell.row * SIDE)
    }

    pub(crate) fn centre(cell: Cell) -> Self {
        Self::amid(&[cell])
    }

    pub(crate) fn centres(cells: &[Cell]) -> Vec<Self> {
        cells.iter().copied().map(Self::centre).collect()
    }

    /// The mean of some cells' centres.
    pub(crate) fn amid(cells: &[Cell]) -> Self {
        let mean = |line: fn(&Cell) -> usize| {
            cells.iter().map(line).sum::<usize>() * SIDE / cells.len() + SIDE / 2
        };
        Self(mean(|cell| cell.column), mean(|cell| cell.row))
    }
}
