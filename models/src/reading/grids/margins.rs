//! What stands around the grids of a run: labels, a header, and the empty cells of a sheet.

use std::ops::Range;

use super::cutting::Row;
use super::signs::{are_labels, is_blank};

/// The sides of the grids that are sought within a larger sheet.
const SOUGHT: [usize; 3] = [9, 16, 25];

/// The rows and columns that one grid takes.
pub(super) struct Window {
    pub(super) rows: Range<usize>,
    pub(super) columns: Range<usize>,
}

/// Whether a row has the labels of columns, perhaps after a blank corner.
pub(super) fn is_heading(row: &Row) -> bool {
    let corner = usize::from(row.texts().next().is_some_and(|text| text != "0" && is_blank(text)));
    are_labels(row.texts().skip(corner).filter(|text| !text.is_empty()))
}

pub(super) fn is_empty(row: &Row) -> bool {
    row.texts().all(str::is_empty)
}

/// Whether a row may stand over a grid without being a part of it.
pub(super) fn may_be_header(row: &Row) -> bool {
    is_heading(row) || is_empty(row) || row.piece.is_prose()
}

/// The grid among rows that have labels at either end, or at both.
pub(super) fn within_labels(rows: &[Row], width: usize) -> Option<Window> {
    // A small grid's first row may look like a number, which is no reason to cut up a square.
    let is_header = |row: &Row| {
        is_heading(row)
            || is_empty(row)
            || row.piece.is_prose() && (row.piece.has_letters() || rows.len() != width || width > 7)
    };
    let header = usize::from(rows.first().is_some_and(is_header));
    let margins = [(1, 0), (0, 1), (1, 1), (2, 0)];
    let mut choices = (0..=header).flat_map(|top| margins.map(|(left, right)| (top, left, right)));
    choices.find_map(|(top, left, right)| {
        let side = width.checked_sub(left + right)?;
        let (body, below) = rows.get(top..)?.split_at_checked(side)?;
        let firsts = |place| body.iter().map(move |row| row.texts().nth(place).unwrap_or_default());
        let lasts = body.iter().map(|row| row.texts().last().unwrap_or_default());
        let is_labelled = (left == 0 || count(firsts(0)))
            // The full stop of `1.` may have been cut off as a cell.
            && (left < 2 || firsts(1).all(|text| text == "."))
            && (right == 0 || count(lasts))
            && body.iter().all(|row| row.width() == width || left == 1 && right == 0);
        (is_labelled && below.iter().all(is_heading) && (top == 1 || rows.len() < width))
            .then_some(Window { rows: top..top + side, columns: left..left + side })
    })
}

/// Whether labels count up, or down as on a chessboard.
fn count<'a>(labels: impl DoubleEndedIterator<Item = &'a str> + Clone) -> bool {
    let bare = labels.map(|label| label.trim_matches('*').trim_end_matches('.'));
    are_labels(bare.clone()) || are_labels(bare.rev())
}

/// The grid in a sheet that has empty rows and columns around it, if its own outer lines have givens.
pub(super) fn within_sheet(rows: &[Row], width: usize) -> Option<Window> {
    let used = |is_used: &dyn Fn(usize) -> bool, length: usize| {
        Some(
            (0..length).find(|&place| is_used(place))?
                ..(0..length).rfind(|&place| is_used(place))? + 1,
        )
    };
    let has_text =
        |row: &Row, column: usize| row.cells.get(column).is_some_and(|it| !it.is_empty());
    let window = Window {
        rows: used(&|row| !is_empty(&rows[row]), rows.len())?,
        columns: used(&|column| rows.iter().any(|row| has_text(row, column)), width)?,
    };
    let side = window.rows.len();
    let is_grid = side == window.columns.len() && side < width && SOUGHT.contains(&side);
    let is_whole = rows.len() == width && !is_unusual(width);
    (is_grid && !is_whole && rows.iter().all(|row| row.width() == width)).then_some(window)
}

/// Whether a large grid's side is more likely that of usual grids and something else.
pub(super) fn is_unusual(side: usize) -> bool {
    side > 9 && ![12, 16, 25, 36].contains(&side)
}
