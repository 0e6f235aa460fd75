//! Telling a table's labels from its cells.
//!
//! A first row or column that counts from 1 is usual in a Latin rectangle, and one that counts from 0
//! in a group's table. So numbers are labels only where the shape or the corner shows it.

use crate::reading::fields::{Field, Row};

/// The rows at the top of a table, and the fields at the left of each other row, that are labels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Margins {
    pub(super) top: usize,
    pub(super) left: usize,
}

impl Margins {
    pub(super) fn of(rows: &[Row<'_>]) -> Self {
        let [first, below @ ..] = rows else { return Self { top: 0, left: 0 } };
        let width = below.first().unwrap_or(first).fields.len();
        let side = width.saturating_sub(1);
        let are_numbered =
            |rows: &[Row<'_>]| rows.len() >= side && side > 1 && counts(firsts(&rows[..side]));
        let fields = || first.fields.iter().copied();
        let corner = fields().next().unwrap_or_default();
        let is_sign = corner == "*" && !below.iter().any(|row| row.fields.contains(&"*"));
        let has_corner = first.fields.len() == width
            && (corner.is_empty() || is_sign || Field::of(corner) == Field::Word);
        let is_over_labels = (has_corner || first.fields.len() == side)
            && are_numbered(below)
            && (is_wordy(first) || side > 2 && counts(fields().skip(usize::from(has_corner))));
        let is_over_square =
            below.len() == first.fields.len() && below.len() > 1 && counts(fields());

        let top =
            usize::from(!below.is_empty() && (is_wordy(first) || is_over_labels || is_over_square));
        let body = &rows[top..];
        let has_blank =
            body.iter().flat_map(|row| &row.fields).any(|it| Field::of(it) == Field::Blank);
        let is_indexed = body.len() == side
            && are_numbered(body)
            && has_blank
            && firsts(body).next() == Some("0");
        let is_named = side > 0 && body.len() > 1 && firsts(body).all(is_name);
        Self { top, left: usize::from(is_over_labels || is_indexed || is_named) }
    }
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

fn firsts<'a>(rows: &'a [Row<'_>]) -> impl Iterator<Item = &'a str> + Clone {
    rows.iter().map(|row| row.fields.first().copied().unwrap_or_default())
}

/// Such as `A`, `row1` or `1.`.
fn is_name(text: &str) -> bool {
    let number = text.strip_suffix(['.', ':', ')']).map(Field::of);
    Field::of(text) == Field::Word
        && (text.starts_with(char::is_alphabetic) || matches!(number, Some(Field::Number(_))))
}

/// Whether some texts count up from 0 or from 1.
fn counts<'a>(texts: impl Iterator<Item = &'a str> + Clone) -> bool {
    let from = |start: u32| {
        texts.clone().zip(start..).all(|(text, own)| Field::of(text) == Field::Number(own))
    };
    from(0) || from(1)
}
