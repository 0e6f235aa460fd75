//! What the first rows of a run say about the rest.

use std::sync::Arc;

use super::cutting::Row;
use super::piece::{Piece, Role};
use super::signs::is_blank;
use crate::reading::is_bar;

/// The rows that are looked at, and the most pieces that they are sought in.
const ROWS: usize = 5;
const PIECES: usize = 24;

/// How the rows that have symbols are written.
#[derive(Debug)]
pub(super) struct Look {
    blanks: Vec<String>,
    has_bars: bool,
}

impl Look {
    /// The commonest width of the first rows, and the look of those that have it.
    pub(super) fn of(
        peek: impl FnMut(usize) -> Option<Arc<Piece>>,
        cut: impl Fn(&Arc<Piece>) -> Option<Row>,
    ) -> Option<(usize, Self)> {
        let (mut rows, mut uniform): (Vec<Row>, Vec<Row>) = (Vec::new(), Vec::new());
        for piece in (0..PIECES).map_while(peek).filter(|piece| piece.role == Role::Text) {
            match cut(&piece) {
                row if piece.is_uniform() => uniform.extend(row),
                Some(row) => rows.push(row),
                None => break,
            }
            if rows.len() == ROWS {
                break;
            }
        }
        // A line of blanks may be a frame, so it counts only where no row is certain.
        let is_certain = rows.iter().any(|row| !row.piece.is_prose());
        let widths = || rows.iter().chain(uniform.iter().filter(|_| !is_certain)).map(Row::width);
        let width =
            widths().rev().max_by_key(|&width| widths().filter(|&it| it == width).count())?;

        rows.retain(|row| row.width().abs_diff(width) <= 1);
        let is_own = |text: &&str| is_blank(text) && !is_cross(text) && !may_be_symbol(text, &rows);
        let mut blanks =
            Vec::from_iter(rows.iter().flat_map(Row::texts).filter(is_own).map(String::from));
        blanks.dedup();
        let has_bars = !rows.is_empty() && rows.iter().all(|row| row.piece.body().contains(is_bar));
        Some((width, Self { blanks, has_bars }))
    }

    /// Whether a line that has only this blank looks like one of the rows.
    pub(super) fn admits(&self, piece: &Piece, blank: &str) -> bool {
        let is_own = match self.blanks.is_empty() {
            true => !blank.starts_with('-'),
            false => is_cross(blank) || self.blanks.iter().any(|own| own == blank),
        };
        is_own && (!self.has_bars || piece.body().contains(is_bar))
    }
}

/// On a board of kings, an `x` stands among other blanks.
fn is_cross(text: &str) -> bool {
    matches!(text, "x" | "X")
}

/// In a large grid that has blanks of another kind, `0` is a symbol.
fn may_be_symbol(text: &str, rows: &[Row]) -> bool {
    let is_other = |other: &str| is_blank(other) && other != "0" && !is_cross(other);
    text == "0" && rows.iter().any(|row| row.width() > 9 && row.texts().any(is_other))
}
