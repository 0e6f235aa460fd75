//! Grids that stand in one row: as one long word, or as all its cells.

use std::slice;

use quadrille_engine::text::{ReadError, offset};

use super::grid::{Expected, Grid, cells, highest};
use super::prose::{SEPARATORS, body, has_one_blank, is_prose, is_scrap, only_blank};
use crate::BoxShape;
use crate::reading::rows::MAX_PUZZLE_BYTES;
use crate::reading::signs::{self, are_plain, has_letters, is_cell_character, is_open};
use crate::reading::{Cut, Kind, Row, Source, is_gap};

/// The most cells of a row with its labels, and the fewest of a faulty 4x4 grid.
const LONGEST_ROW: usize = BoxShape::MAX_SIDE + 2;
const SHORTEST_GRID: usize = 15;
/// The length of a SHA-256 hash.
const LONGEST_ID: usize = 64;

pub(super) type WholeRow<'a> = Result<Grid<'a>, ReadError>;

/// The grid of a word that is 81 digits and dots.
#[inline]
pub(super) fn plain<'a>(rows: &'a [Row], plain: &'a str, expected: &Expected) -> Option<Grid<'a>> {
    let is_plain = are_plain::<81>(plain.as_bytes().try_into().ok()?);
    let shape = expected.shape.unwrap_or(BoxShape::CLASSIC);
    let is_apt = is_plain && expected.side.is_none_or(|side| side == 9);
    is_apt.then(|| Grid { shape, rows, cells: Vec::new(), plain })
}

/// About a 9x9 grid, without stars of emphasis or a full stop, if its blanks are of another kind.
fn bare(word: &str) -> &str {
    let Some(mark @ ('*' | '_' | '.' | '?')) = word.chars().next_back() else { return word };
    let inner = word.trim_end_matches(mark).trim_start_matches(|c| c == mark && c != '.');
    let is_bare = (79..=83).contains(&inner.len()) && inner.contains(['.', '0']);
    if is_bare && !inner.contains(mark) { inner } else { word }
}

/// The grids among a row's words. Unless it is a list, a row with a fault has only that.
pub(super) fn words<'a>(row: &'a Row, expected: &Expected) -> Vec<WholeRow<'a>> {
    let all = signs::split(row.text(), |c| !is_cell_character(c));
    let long = all.clone().filter(|word| (SHORTEST_GRID..=MAX_PUZZLE_BYTES).contains(&word.len()));
    let mut found =
        Vec::from_iter(long.filter_map(|it| Some((it.len(), word(row, it, expected)?))));
    let longest = found.iter().map(|&(length, _)| length).max().unwrap_or(0);
    found.retain(|&(length, _)| 2 * length >= longest || length > LONGEST_ROW);
    if longest <= LONGEST_ROW && all.clone().filter(|it| it.len() == longest).count() == longest {
        return Vec::new();
    }
    let is_rest = |it: &str| {
        2 * it.len() < longest && is_scrap(it)
            || longest < 79 && !has_letters(it) && (it.len() + longest).abs_diff(81) <= 2
    };
    if longest > LONGEST_ROW && !row.is_list && all.clone().any(is_rest) {
        return vec![Err(row.blame("something cuts this puzzle in two; a blank is `.` or `0`"))];
    }
    let fault = found.iter().position(|(_, grid)| grid.is_err() && !row.is_list);
    found.drain(fault.map_or(0..found.len(), |at| at..at + 1)).map(|(_, grid)| grid).collect()
}

/// The grid of a long word, unless that is more likely an id, a dotted line or a row of a large grid.
fn word<'a>(row: &'a Row, word: &'a str, expected: &Expected) -> Option<WholeRow<'a>> {
    if let Some(grid) = plain(slice::from_ref(row), bare(word), expected) {
        return Some(Ok(grid));
    }
    let (text, cells) = (row.text(), Cut::Characters.cells(bare(word))?);
    let (length, side) = (cells.len(), nearest_side(cells.len()));
    let misfits = expected.misfits(&cells, side);
    let blanks = cells.iter().filter(|cell| is_open(cell)).count();
    if length > LONGEST_ROW {
        let is_likely =
            misfits == 0 || 4 * misfits <= length && 5 * blanks >= length || has_one_blank(word);
        let may_be_id = blanks + misfits < 4 && length != side * side && length <= LONGEST_ID;
        return (is_likely && blanks < length && !may_be_id).then(|| grid(row, cells, expected));
    }
    let is_sound = length.abs_diff(side * side) <= 1 && misfits == 0 && highest(&cells) <= side;
    let is_number = word.parse::<u128>().is_ok();
    // A value of JSON or XML is no dotted line, so it may be an empty grid.
    let is_empty = row.key.is_some() && length == side * side && word.bytes().all(|it| it == b'.');
    let is_grid = is_empty || is_sound && length - blanks >= if is_number { 3 } else { 1 };
    let before = text[..offset(text, word)].strip_suffix(' ').unwrap_or_default();
    let is_name = |it: &str| !it.is_empty() && it.chars().all(char::is_alphabetic);
    let is_doubtful =
        is_number && before.rsplit(' ').take(1).any(is_name) && expected.side.is_none();
    let doubt =
        || row.blame("this may be a number or a puzzle; start a heading with `#`, or give --box");
    (is_grid && (signs::words(text).nth(1).is_some() || text.starts_with('>')))
        .then(|| if is_doubtful { Err(doubt()) } else { grid(row, cells, expected) })
}

/// The lists at the start of a source, if they are the candidates of a grid's cells, and the rows that
/// they take. Those all rise, as no two rows of a grid can.
pub(super) fn candidate_lists(source: &mut Source<'_>) -> Option<(Vec<Row>, usize)> {
    let numbers =
        |row: &Row| Vec::from_iter(signs::words(row.text()).map(|it| it.parse().unwrap_or(0)));
    let rises =
        |row: &Row| row.is_list && numbers(row).is_sorted_by(|one, next| 0 < *one && one < next);
    let (mut lists, mut used, mut side) = (Vec::new(), 0, 4);
    while lists.len() < side * side
        && let Some(row) = source.peek(used).filter(|it| rises(it) || it.kind == Kind::Break)
    {
        side = side.max(numbers(row).last().map_or(0, |&it: &usize| it.min(BoxShape::MAX_SIDE)));
        lists.extend(row.is_list.then(|| row.clone()));
        used += 1;
    }
    (lists.len() >= SHORTEST_GRID).then_some((lists, used))
}

/// The cells of a row, cut so that they are nearest to a whole grid.
pub(super) fn best_cells<'a>(row: &'a Row, expected: &Expected) -> Vec<&'a str> {
    let text = Some(body(row)).filter(|text| text.len() <= MAX_PUZZLE_BYTES).unwrap_or_default();
    let side = |cells: &[&str]| expected.side.unwrap_or(nearest_side(cells.len()));
    let cuts = expected.cuts().chain([Cut::Characters]).filter_map(|cut| cells(cut, text));
    let likely = cuts.filter(|it| 4 * expected.misfits(it, side(it)) <= it.len());
    let excess = |it: &[&str]| it.len().abs_diff(side(it).pow(2)) * 100 / side(it).pow(2);
    likely.min_by_key(|it| (excess(it), expected.misfits(it, side(it)))).unwrap_or_default()
}

/// The grid that some cells of a row make; or an error, unless the row is prose.
pub(super) fn spaced<'a>(
    row: &'a Row,
    cells: Vec<&'a str>,
    expected: &Expected,
) -> Option<WholeRow<'a>> {
    let (text, side) = (row.text().trim(), expected.side.unwrap_or(nearest_side(cells.len())));
    let excess = cells.len().abs_diff(side * side);
    // Letters alone may be a sentence, and `words` has judged one word among others.
    let is_sound = excess == 0
        && expected.misfits(&cells, side) == 0
        && highest(&cells) <= side
        && (expected.symbols.is_some() || row.is_list || !cells.iter().all(|it| has_letters(it)))
        && (body(row).trim_matches(is_gap).contains(is_gap) || !text.contains(is_gap));
    let is_grid = match only_blank(text).filter(|_| !row.is_list) {
        Some("." | "0") => excess <= 1 || text.len() > 300 && !text.contains(SEPARATORS),
        Some(blank) => excess == 0 && side == 9 && !matches!(blank, "-" | "*"),
        None => is_sound || !is_prose(row),
    };
    is_grid.then(|| grid(row, cells, expected))
}

fn nearest_side(cells: usize) -> usize {
    let below = cells.isqrt();
    (below + usize::from(cells - below * below > below)).clamp(4, BoxShape::MAX_SIDE)
}

/// A grid of all these cells, or one that has so many characters in each: one for each candidate.
pub(super) fn grid<'a>(row: &'a Row, mut cells: Vec<&'a str>, expected: &Expected) -> WholeRow<'a> {
    let (text, length) = (row.text(), cells.len());
    let span = |it: &[&str]| {
        text.get(offset(text, it.first()?)..offset(text, it.last()?).checked_add(it.last()?.len())?)
    };
    let may_be_marks = |side| span(&cells).is_some_and(|it| side != 9 || !has_letters(it));
    let is_cube = |&side: &usize| side > 1 && side.pow(3) == length && may_be_marks(side);
    let places = expected.side.map_or([6, 9, 12, 16], |it| [it; 4]).into_iter().find(is_cube);
    let side =
        places.or(expected.side).unwrap_or(if length < 13 { 9 } else { nearest_side(length) });
    if places.is_some() {
        cells = cells.chunks(side).map(|it| span(it).unwrap_or_default()).collect();
    } else if length == 0 && text.len() > MAX_PUZZLE_BYTES {
        return Err(row.blame("this is too long for a puzzle; the limit is 256 kB"));
    } else if length == 0 {
        let cure = "write a symbol or `.` for each, or start with `#`";
        return Err(row.blame("these cells cannot be told apart").with_cure(cure));
    } else if length != side * side {
        let (all, more) = (side * side, if side == 36 { ", and is the largest" } else { "" });
        let cause = format!("the puzzle has {length} cells; a {side}x{side} grid has {all}{more}");
        return Err(row.error(span(&cells).unwrap_or(text), cause));
    }
    let shape = expected.shape.map_or(BoxShape::for_side(side), Ok).map_err(|it| row.blame(it))?;
    Ok(Grid { shape, rows: slice::from_ref(row), cells, plain: "" })
}
