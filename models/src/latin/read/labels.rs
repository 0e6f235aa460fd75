//! Telling a table's labels from its cells.
//!
//! A first row or column that counts from 1 is usual in a Latin rectangle, and one that counts from 0
//! in a group's table. So numbers are labels only where the shape or the corner shows it.

use crate::reading::fields::{Field, Row, count_up};

/// The rows at the top of a table, and the fields at the left of each other row, that are labels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Margins {
    pub(super) top: usize,
    pub(super) left: usize,
}

impl Margins {
    pub(super) fn of(rows: &[Row<'_>]) -> Self {
        let Some((first, below @ [_, ..])) = rows.split_first() else {
            return Self { top: 0, left: 0 };
        };
        if is_over_labels(first, below) {
            return Self { top: 1, left: 1 };
        }
        let is_over_square = below.len() == first.fields.len()
            && below.len() > 1
            && count_up(first.fields.iter().copied().map(Field::of));
        let top = usize::from(is_wordy(first) || is_over_square);
        Self { top, left: usize::from(have_labels(&rows[top..])) }
    }
}

/// Whether a row is the header of a square whose rows are numbered. It may lack its corner.
fn is_over_labels(header: &Row<'_>, rows: &[Row<'_>]) -> bool {
    let side = rows[0].fields.len().saturating_sub(1);
    let is_corner = |text: &str| match text {
        "*" => !rows.iter().any(|row| row.fields.contains(&"*")),
        _ => text.is_empty() || Field::of(text) == Field::Word,
    };
    let labels = match &header.fields[..] {
        [corner, labels @ ..] if labels.len() == side && is_corner(corner) => labels,
        labels => labels,
    };
    let is_numbered =
        side > 1 && rows.get(..side).is_some_and(|rows| count_up(firsts(rows).map(Field::of)));
    is_numbered
        && labels.len() == side
        && (is_wordy(header) || side > 2 && count_up(labels.iter().copied().map(Field::of)))
}

/// Whether rows start with names, or are a square that is numbered from 0 and has another blank.
fn have_labels(rows: &[Row<'_>]) -> bool {
    let width = rows[0].fields.len();
    let has_blank =
        || rows.iter().flat_map(|row| &row.fields).any(|it| Field::of(it) == Field::Blank);
    let is_indexed = rows.len() + 1 == width
        && firsts(rows).next() == Some("0")
        && count_up(firsts(rows).map(Field::of));
    width > 1 && rows.len() > 1 && (firsts(rows).all(is_name) || is_indexed && has_blank())
}

/// Drops the empty fields that end every row, if a header or another blank shows that they are no
/// cells. Says whether some stay, although a square would be left without them.
pub(super) fn drop_padding(rows: &mut [Row<'_>]) -> bool {
    let filled = |row: &Row<'_>| row.fields.iter().rposition(|text| !text.is_empty());
    let Some(width) = rows.iter().filter_map(filled).max().map(|last| last + 1) else {
        return false;
    };
    let is_blank = |text: &&str| {
        !text.is_empty() && matches!(Field::of(text), Field::Blank | Field::Number(0))
    };
    let is_even = rows.iter().all(|row| row.fields.len() == rows[0].fields.len());
    let has_blank = || {
        rows.iter().all(|row| row.fields[..width].iter().all(|it| !it.is_empty()))
            && rows.iter().any(|row| row.fields.iter().any(is_blank))
    };
    if is_even && (is_wordy(&rows[0]) || has_blank()) {
        rows.iter_mut().for_each(|row| row.fields.truncate(width));
    }
    is_even && rows.len() == width && rows[0].fields.len() > width
}

/// Whether a row is a title or a header: most of its fields are words, or it is like `Square 1`.
pub(super) fn is_wordy(row: &Row<'_>) -> bool {
    let letters = |text: &str| text.matches(|c: char| c.is_alphabetic() && c != 'x').count();
    let is_word =
        |text: &&str| Field::of(text) == Field::Word && 2 * letters(text) >= text.chars().count();
    let words = || row.fields.iter().copied().filter(is_word);
    let is_title = row.fields.len() <= 3
        && words().any(|word| letters(word) > 3)
        && row.fields.iter().all(|text| Field::of(text) != Field::Blank);
    2 * words().count() > row.fields.len() || is_title
}

/// Whether a row is a sheet's title or its `sep=;`, and not the name of an empty row. Over an empty
/// row of its own width it is not, as that may be a row of the table or a gap.
pub(super) fn is_sheet_title(row: &Row<'_>, below: &Row<'_>) -> bool {
    let are_empty = |fields: &[&str]| fields.iter().all(|text| text.is_empty());
    let [title, rest @ ..] = &row.fields[..] else { return false };
    let is_like_below = below.fields.len() == row.fields.len()
        && (are_empty(&below.fields) || is_name(below.fields[0]) && !is_wordy(below));
    !rest.is_empty() && are_empty(rest) && is_name(title) && title.len() > 3 && !is_like_below
}

fn firsts<'a>(rows: &'a [Row<'_>]) -> impl Iterator<Item = &'a str> + Clone {
    rows.iter().map(|row| row.fields.first().copied().unwrap_or_default())
}

/// Such as `A`, `row1` or `1.`.
fn is_name(text: &str) -> bool {
    let number = text.strip_suffix(['.', ':', ')']).map(Field::of);
    Field::of(text) == Field::Word
        && (text.starts_with(char::is_alphabetic) || matches!(number, Some(Field::Number(_))))
}
