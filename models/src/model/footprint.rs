//! Where moves lie on a board.

use crate::Cell;

/// Where a move shows in the heat maps of a puzzle's marginals.
#[derive(Clone, Debug)]
pub struct Footprint {
    pub(crate) map: (usize, String),
    /// Each with its layer.
    pub(crate) squares: Vec<(usize, Cell)>,
}

impl Footprint {
    /// Squares, each with its layer, on the map that has some place in the order and some title.
    pub fn new(
        place: usize,
        title: impl Into<String>,
        squares: impl IntoIterator<Item = (usize, Cell)>,
    ) -> Self {
        Self { map: (place, title.into()), squares: squares.into_iter().collect() }
    }

    /// A number in a cell, on that number's map.
    pub(crate) fn of_number(&(cell, number): &(Cell, u32), title: String) -> Option<Self> {
        Some(Self::new(number as usize, title, [(0, cell)]))
    }
}
