//! Grids that stand in one piece: as one long word, or as all its cells.

use std::sync::Arc;

use quadrille_engine::text::{Line, ReadError};

use super::cutting::{Row, Way};
use super::piece::Piece;
use super::signs::{is_cell_character, is_dot, is_gap};
use super::{Expected, Grid};
use crate::BoxShape;
use crate::reading::MAX_PUZZLE_BYTES;

/// The most cells of a faulty row, and the fewest of a faulty 4x4 grid.
pub(super) const LONGEST_ROW: usize = BoxShape::MAX_SIDE + 2;
const SHORTEST_GRID: usize = 15;
/// The most dots in a line that is only decoration.
pub(super) const LONGEST_RULE: usize = 300;

/// Whether a line is 81 digits and dots, and perhaps other fields that are no puzzles.
#[inline]
pub(super) fn is_plain(text: &str) -> bool {
    let Some((cells, rest)) = text.as_bytes().split_first_chunk::<81>() else { return false };
    let is_other = |rest: &str| {
        let mut long = rest.split(|c| !is_cell_character(c)).filter(|it| it.len() > LONGEST_ROW);
        let is_solution = |word: &str| {
            word.len() == 81
                && word.bytes().all(|byte| matches!(byte, b'1'..=b'9'))
                && cells.iter().any(|&byte| byte <= b'0')
        };
        rest.starts_with([' ', '\t', ',', ';', ':'])
            && long.next().is_none_or(is_solution)
            && long.next().is_none()
    };
    cells.iter().fold(true, |all, &byte| all & (byte.is_ascii_digit() | (byte == b'.')))
        && (rest.is_empty() || is_other(&text[81..]))
}

/// The grid of a line that is plain.
pub(super) fn plain(line: Line) -> Option<Grid> {
    let line = Arc::new(line);
    let piece = Arc::new(Piece::new(Arc::clone(&line), Some(0), &line.text()[..81], false));
    grid(Row::cut(&piece, Way::Characters)?, &Expected::default()).ok()
}

/// The puzzles among a piece's words, without the solutions that stand beside them.
pub(super) fn words(piece: &Arc<Piece>, expected: &Expected) -> Vec<Result<Grid, ReadError>> {
    let all = || piece.text.split(|c| !is_cell_character(c)).filter(|word| !word.is_empty());
    if let Some(word) =
        all().find(|word| word.len() > MAX_PUZZLE_BYTES && !word.contains(char::is_alphabetic))
    {
        return vec![Err(piece
            .error(
                piece.span(word),
                format_args!(
                    "this is too long for a puzzle: the limit is {} kB",
                    MAX_PUZZLE_BYTES >> 10
                ),
            )
            .with_cure("put each on a line of its own"))];
    }
    let is_alone = all().nth(1).is_none();
    let cut = |word: &str| Row {
        piece: Arc::clone(piece),
        cells: word.matches(|_| true).map(|cell| piece.span(cell)).collect(),
    };
    let is_grid = |row: &Row| {
        let (width, side) = (row.width(), nearest_side(row.width()));
        let dots = row.texts().filter(|text| text.starts_with(|c| is_dot(c) || c == '0')).count();
        if width <= LONGEST_ROW {
            let is_high = |text: &str| text.parse().is_ok_and(|digit: usize| digit > side);
            return !is_alone
                && width.abs_diff(side * side) <= 1
                && row.misfits(expected, side) == 0
                && !row.texts().any(is_high)
                && dots + if row.texts().any(|text| text == ".") { 1 } else { 3 } <= width;
        }
        let is_faint = dots + 4 > width && width != side * side;
        let is_stroke = dots == width && piece.may_be_frame() && !piece.text.contains(['.', '0']);
        row.is_likely(expected, side)
            && (is_alone || 5 * dots >= width || row.misfits(expected, side) == 0)
            && !(is_stroke || is_faint && (!is_alone || width.abs_diff(side * side) > 2))
    };
    let mut rows: Vec<Row> = all()
        .filter(|word| (SHORTEST_GRID..=MAX_PUZZLE_BYTES).contains(&word.len()))
        .map(|word| if is_alone && word.len() == 81 { word } else { bare(word) })
        .map(cut)
        .filter(is_grid)
        .collect();
    let longest = rows.iter().map(Row::width).max().unwrap_or(0);
    rows.retain(|row| 2 * row.width() >= longest);

    let grids: Vec<Result<Grid, ReadError>> =
        rows.into_iter().map(|row| grid(row, expected)).collect();
    let is_full = |place: usize| grids[place].as_ref().is_ok_and(Grid::is_full);
    let is_record = !piece.text.trim_start().starts_with('[')
        && (0..grids.len()).filter(|&place| !is_full(place)).count() <= 1;
    let has_puzzle = (0..grids.len()).any(|place| !is_full(place));
    let solves = |place: usize, other: usize| match (&grids[place], grids.get(other)) {
        (Ok(own), Some(Ok(other))) => own.solves(other),
        _ => false,
    };
    let is_solution = |place: usize| match is_record {
        true => is_full(place) && (has_puzzle || place > 0),
        false => solves(place, place.wrapping_sub(1)) || solves(place, place + 1),
    };
    let kept: Vec<bool> = (0..grids.len()).map(|place| !is_solution(place)).collect();
    grids.into_iter().zip(kept).filter_map(|(grid, is_kept)| is_kept.then_some(grid)).collect()
}

/// About a 9x9 grid, without stars of emphasis or a sentence's last mark, if its blanks are of another kind.
fn bare(word: &str) -> &str {
    let inner = [
        word.trim_matches('*'),
        word.trim_matches('_'),
        word.trim_end_matches('.'),
        word.trim_end_matches('?'),
    ];
    let is_bare = |inner: &&str| {
        let mark = word.chars().next_back().unwrap_or_default();
        (79..=83).contains(&inner.len()) && inner.contains(['.', '0']) && !inner.contains(mark)
    };
    inner.into_iter().find(is_bare).unwrap_or(word)
}

/// Whether a piece is one word that fills a grid of the size that was asked for.
pub(super) fn is_as_asked(piece: &Piece, expected: &Expected) -> bool {
    expected.side.is_some_and(|side| side > 1 && piece.marks() == side * side)
        && !piece.body().trim().contains(is_gap)
}

/// Whether a piece has about as many cells as a grid that is no longer than a row.
pub(super) fn may_be_small(piece: &Piece, expected: &Expected) -> bool {
    let side = expected.side.unwrap_or(nearest_side(piece.marks()).max(4));
    piece.marks().abs_diff(side * side) <= 2
}

/// The grid that all of a piece's cells make; or an error, unless it is prose.
pub(super) fn spaced(piece: &Arc<Piece>, expected: &Expected) -> Option<Result<Grid, ReadError>> {
    let side = |row: &Row| expected.side.unwrap_or(nearest_side(row.width()).max(4));
    let rows = Way::ALL.into_iter().filter_map(|way| Row::cut(piece, way));
    let rows: Vec<Row> = rows.filter(|row| row.is_likely(expected, side(row))).collect();
    let excess = |row: &Row| row.width().abs_diff(side(row).pow(2));
    let best = rows
        .into_iter()
        .min_by_key(|row| (excess(row) * 100 / side(row).pow(2), row.misfits(expected, side(row))));
    if piece.is_uniform() && piece.may_be_frame() {
        let is_empty_grid = |row: &Row| {
            piece.text.contains(['.', '0']) && (excess(row) <= 1 || row.width() > LONGEST_RULE)
        };
        return best.filter(is_empty_grid).map(|row| grid(row, expected));
    }
    let is_labelled = |row: &Row| {
        let is_one_word = !piece.body().trim_matches(is_gap).contains(is_gap);
        piece.has_letters() && (row.width() > LONGEST_ROW || !is_one_word)
    };
    // Letters alone may be a sentence.
    let is_certain = |row: &Row| {
        excess(row) <= usize::from(row.width() >= SHORTEST_GRID)
            && row.misfits(expected, side(row)) == 0
            && (expected.symbols.is_some()
                || !row.texts().all(|text| text.contains(char::is_alphabetic)))
            && (piece.is_list || !piece.is_prose() || side(row) < 4 || is_labelled(row))
    };
    match best {
        Some(row) if is_certain(&row) || !piece.is_prose() => Some(grid(row, expected)),
        _ if piece.is_prose() => None,
        _ => Some(Err(piece
            .blame("this looks like a puzzle or a row of one, but its cells cannot be told")
            .with_cure("write a symbol or `.` for each cell; or start the line with `#`"))),
    }
}

fn nearest_side(cells: usize) -> usize {
    let below = cells.isqrt();
    (below + usize::from(cells - below * below > below)).min(BoxShape::MAX_SIDE)
}

/// The side for which a row has a character for each number in each cell, if it has.
fn side_with_places(row: &Row, expected: &Expected) -> Option<usize> {
    let side = expected
        .side
        .or_else(|| [6, 9, 12, 16].into_iter().find(|side: &usize| side.pow(3) == row.width()))?;
    let is_square = row.width().isqrt().pow(2) == row.width() && expected.side.is_none();
    let has_letters =
        || row.texts().any(|text| text.contains(|c: char| c.is_alphabetic() && !"xX".contains(c)));
    (side > 1 && side.pow(3) == row.width() && !(is_square && side == 9 && has_letters()))
        .then_some(side)
}

fn grid(mut row: Row, expected: &Expected) -> Result<Grid, ReadError> {
    let (piece, cells) = (Arc::clone(&row.piece), row.width());
    let places = side_with_places(&row, expected);
    let side = places.or(expected.side).unwrap_or(if cells < SHORTEST_GRID - 2 {
        9
    } else {
        nearest_side(cells)
    });
    if let Some(side) = places {
        row.cells = row.cells.chunks(side).map(|cell| cell[0].start..cell[side - 1].end).collect();
    } else if cells != side * side {
        let span =
            row.cells.first().zip(row.cells.last()).map(|(first, last)| first.start..last.end);
        let more = match side {
            BoxShape::MAX_SIDE => ", and is the largest",
            27 => ", and so have the candidates of a 9x9",
            _ => "",
        };
        return Err(piece
            .error(span.unwrap_or_default(), format_args!("the puzzle has {cells} cells"))
            .with_cure(format_args!("a {side}x{side} grid has {}{more}", side * side)));
    }
    let shape = expected.shape.map_or_else(|| BoxShape::for_side(side), Ok);
    let shape = shape.map_err(|error| piece.blame(error))?;
    Ok(Grid { shape, has_all_places: places.is_some(), rows: vec![row] })
}
