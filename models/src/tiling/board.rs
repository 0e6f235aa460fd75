//! The region to be tiled.

use super::shape::Point;
use crate::error::refuse;
use crate::{Cell, Error};

/// The most cells in the box around a board.
pub const MAX_CELLS: usize = 1_000_000;

/// What a place in the box around a board is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Site {
    Hole,
    Required,
    /// A cell that may stay empty.
    Optional,
}

/// A flat or solid board, perhaps with holes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// Layers, rows and columns.
    pub(super) size: [usize; 3],
    pub(super) sites: Vec<Site>,
    /// The cells that show a piece in place, each with the letter of that.
    pub(super) letters: Vec<(Point, char)>,
}

impl Board {
    /// A rectangle of rows by columns, or a box of layers by rows by columns.
    ///
    /// A box with a side of 1 is laid flat: `[3, 4, 1]` has the [size](Self::size) `[1, 3, 4]`, and
    /// its points are given in that order.
    pub fn new(size: &[usize]) -> Result<Self, Error> {
        let size = match *size {
            [rows, columns] | [1, rows, columns] | [rows, 1, columns] | [rows, columns, 1] => {
                [1, rows, columns]
            }
            [layers, rows, columns] => [layers, rows, columns],
            _ => refuse!("a board has two or three dimensions"),
        };
        Self::from_fn(size, |_| Site::Required)
    }

    /// Makes holes of the cells that fail a test.
    #[must_use]
    pub fn retain(self, is_kept: impl Fn(Point) -> bool) -> Self {
        let site = |(point, site)| if is_kept(point) { site } else { Site::Hole };
        Self { sites: places(self.size).zip(self.sites).map(site).collect(), ..self }
    }

    /// The layers, rows and columns of the box around it.
    pub fn size(&self) -> [usize; 3] {
        self.size
    }

    /// Whether a point is one of its cells.
    pub fn contains(&self, point: Point) -> bool {
        self.place(point).is_some()
    }

    pub(super) fn from_fn(size: [usize; 3], site: impl Fn(Point) -> Site) -> Result<Self, Error> {
        if !(1..=MAX_CELLS)
            .contains(&size.iter().fold(1, |cells: usize, &side| cells.saturating_mul(side)))
        {
            refuse!("a board spans 1 to {MAX_CELLS} cells");
        }
        Ok(Self { size, sites: places(size).map(site).collect(), letters: Vec::new() })
    }

    pub(super) fn is_flat(&self) -> bool {
        self.size[0] == 1
    }

    /// The number of places in the box, holes too.
    pub(super) fn span(&self) -> usize {
        self.sites.len()
    }

    /// The cells, in reading order.
    pub(super) fn cells(&self) -> impl Iterator<Item = (Point, Site)> {
        places(self.size).zip(self.sites.iter().copied()).filter(|&(_, site)| site != Site::Hole)
    }

    /// A cell's number among the places in the box; none for a hole or a point outside.
    pub(super) fn place(&self, point: Point) -> Option<usize> {
        let within = |place: usize, axis: usize| {
            let step = usize::try_from(point[axis]).ok().filter(|&step| step < self.size[axis])?;
            Some(place * self.size[axis] + step)
        };
        (0..3).try_fold(0, within).filter(|&place| self.sites[place] != Site::Hole)
    }

    pub(super) fn site(&self, point: Point) -> Site {
        self.place(point).map_or(Site::Hole, |place| self.sites[place])
    }

    /// `r1c2` on a flat board, and `l3r1c2` in a solid one.
    pub(super) fn name(&self, point: Point) -> String {
        let (layer, cell) = square(point);
        if self.is_flat() { cell.to_string() } else { format!("l{}{cell}", layer + 1) }
    }
}

fn places([layers, rows, columns]: [usize; 3]) -> impl Iterator<Item = Point> {
    (0..layers).flat_map(move |layer| Cell::all(rows, columns).map(move |cell| point(layer, cell)))
}

/// The layer and the cell of a point of a board.
pub(super) fn square([layer, row, column]: Point) -> (usize, Cell) {
    (layer as usize, Cell { row: row as usize, column: column as usize })
}

pub(super) fn point(layer: usize, cell: Cell) -> Point {
    [layer, cell.row, cell.column].map(|step| step as i32)
}
