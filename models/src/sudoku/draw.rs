//! Grids as drawings, with the marks of their variant.

use super::variant::HouseKind;
use super::{Model, Sudoku};
use crate::Table;
use crate::drawing::{Decor, Drawing, Square};

impl Sudoku {
    /// The puzzle itself, unsolved and without pencil marks. Its text and its line both read back.
    pub fn drawing(&self) -> Drawing {
        self.drawn(&self.givens)
    }

    pub(super) fn drawn(&self, grid: &Table<u32>) -> Drawing {
        let square = |cell, &number: &u32| {
            Square::in_symbols(number, &self.symbols).given(self.givens[cell] != 0)
        };
        self.decorated(Drawing::grid(grid.map(square))).with_line(self.line(grid))
    }

    pub(super) fn decorated(&self, drawing: Drawing) -> Drawing {
        let drawing = drawing.in_boxes(self.shape);
        let Some(variant) = &self.variant else { return drawing };
        let rules = &variant.rules;
        let windows = variant.houses.iter().filter(|house| house.kind == HouseKind::Window);
        let notes = [(rules.anti_knight, "anti-knight"), (rules.anti_king, "anti-king")];
        drawing.with_decor(Decor {
            regions: rules.regions.clone(),
            shaded: windows.flat_map(|house| house.cells.clone()).collect(),
            has_diagonals: rules.diagonal,
            cages: rules.cages.iter().map(|cage| (cage.sum, cage.cells.clone())).collect(),
            notes: notes.into_iter().filter(|&(holds, _)| holds).map(|(_, note)| note).collect(),
        })
    }
}
