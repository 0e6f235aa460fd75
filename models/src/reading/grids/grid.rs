//! A grid as it was written.

use std::fmt;

use quadrille_engine::text::ReadError;

use super::cutting::Row;
use super::signs::is_blank;
use crate::{BoxShape, Cell, Table};

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub(crate) shape: BoxShape,
    /// Whether each cell has a character for every number: that number, or a blank.
    pub(crate) has_all_places: bool,
    /// One that has all cells, or one for each row.
    pub(super) rows: Vec<Row>,
}

impl Grid {
    /// The cells' texts, in reading order.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().flat_map(Row::texts)
    }

    /// Gives each cell a value. `meaning` refuses a text with the cure.
    pub(crate) fn interpret<T>(
        &self,
        mut meaning: impl FnMut(Cell, &str) -> Result<T, String>,
    ) -> Result<Table<T>, ReadError> {
        let mut spans =
            self.rows.iter().flat_map(|row| row.cells.iter().map(|span| (&row.piece, span)));
        Table::try_from_fn(self.shape.side(), self.shape.side(), |cell| {
            let (piece, span) = spans.next().expect("a grid has all its cells");
            let text = &piece.text[span.clone()];
            meaning(cell, text).map_err(|cure| {
                piece.error(span.clone(), format_args!("{cell} cannot be `{text}`")).with_cure(cure)
            })
        })
    }

    /// An error about the whole grid.
    pub(crate) fn error(&self, cause: impl fmt::Display) -> ReadError {
        self.rows[0].piece.blame(cause)
    }

    /// Whether it could be one row of a 49x49 or a 64x64 grid.
    pub(crate) fn may_be_row(&self) -> bool {
        !self.is_in_rows() && matches!(self.shape.side(), 7 | 8)
    }

    pub(super) fn is_in_rows(&self) -> bool {
        self.rows.len() > 1
    }

    /// Whether each cell has a symbol. In a large grid, `0` and `X` may be symbols.
    pub(super) fn is_full(&self) -> bool {
        let side = self.shape.side();
        let is_symbol = |text: &str| {
            let is_counted = || self.texts().filter(|&other| other == text).count() == side;
            match text {
                "0" | "x" | "X" => side > 9 && is_counted(),
                _ => !is_blank(text) && text.chars().count() <= if side > 9 { 2 } else { 1 },
            }
        };
        self.texts().all(is_symbol)
    }

    /// Whether it has in rows, and on the same line, what another has in one word.
    pub(super) fn restates(&self, other: &Self) -> bool {
        let line = |grid: &Self| grid.rows[0].piece.line.number();
        let agrees =
            |(own, other): (&str, &str)| own == other || (is_blank(own) && is_blank(other));
        self.is_in_rows()
            && !other.is_in_rows()
            && (line(self), self.shape.side()) == (line(other), other.shape.side())
            && self.texts().zip(other.texts()).all(agrees)
    }

    /// Whether it is full, and has all that an unfinished puzzle gives.
    pub(super) fn solves(&self, puzzle: &Self) -> bool {
        let keeps = |(own, given): (&str, &str)| is_blank(given) || given.contains(own);
        self.shape.side() == puzzle.shape.side()
            && self.is_full()
            && !puzzle.is_full()
            && self.texts().zip(puzzle.texts()).all(keeps)
    }
}
