//! The rows that belong together in a file of Latin rectangles.

use crate::reading::fields::{Fields, is_rule, is_text};
use crate::reading::signs::rank;
use crate::reading::{Kind, MAX_BLOCK_ROWS, Row, Source, is_gap};

/// The most cells in a row that need no spaces between them.
pub(super) const MAX_PACKED: usize = 9;

#[derive(Debug)]
pub(super) struct LatinBlock {
    pub(super) rows: Vec<Row>,
    /// The rows that a line above it states, and the rows of the source that it takes.
    pub(super) height: Option<usize>,
    pub(super) length: usize,
}

impl LatinBlock {
    /// The rows up to an empty line or a title; or across single empty lines, until they are a square.
    pub(super) fn gather(source: &mut Source<'_>, crosses_gaps: bool) -> Self {
        let size = size_line(source, 0);
        let start = size.map_or(0, |(_, below)| below);
        let first = source.peek(start).expect("a record starts at a row").clone();
        let (own, has_tabs) = (width(&first), first.text().contains('\t'));
        let mut block = Self { rows: vec![first], height: size.map(|it| it.0), length: start + 1 };
        for place in start + 1..MAX_BLOCK_ROWS {
            let is_whole = block.rows.len() >= own;
            let is_new = is_whole && size_line(source, place).is_some()
                || source.rows_on_line(place) > 1 && source.rows_on_line(start) < 2;
            let Some(row) = source.peek(place).filter(|_| !is_new) else { break };
            let next_label = block.rows.last().and_then(label).and_then(|it| it.checked_add(1));
            match row.kind {
                _ if is_rule(row) => continue,
                Kind::Empty if has_tabs && width(row) == own => {}
                Kind::Empty if crosses_gaps && !is_whole && place == block.length => continue,
                Kind::Text if !is_title(row) || width(row) == own && !is_whole => {}
                Kind::Text if next_label.is_some() && label(row) == next_label => {}
                _ => break,
            }
            block.rows.push(row.clone());
            block.length = place + 1;
        }
        // Markdown wants a header, which may be empty.
        let rule = source.peek(start + 1).filter(|it| it.text().starts_with('|') && is_rule(it));
        let is_spare = ![1, own].contains(&block.rows.len());
        if rule.is_some() && is_spare && block.rows[0].text().chars().all(is_gap) {
            block.rows.remove(0);
        }
        block
    }
}

/// A row's fields, or its characters if it is one short word of them. A row of dashes alone would pass
/// for a rule, so a dash is no blank here.
pub(super) fn cut(row: &Row) -> Fields<'_> {
    let mut own = Fields::of(row);
    if let [packed] = own.fields[..]
        && packed.chars().count() <= MAX_PACKED
        && !packed.contains('-')
        && !is_name(packed)
    {
        own.fields = packed.split_inclusive(|_| true).collect();
    }
    own
}

fn width(row: &Row) -> usize {
    cut(row).fields.len()
}

/// The number of a row that starts like `Row 3`.
fn label(row: &Row) -> Option<usize> {
    cut(row).fields.into_iter().find(|it| !it.is_empty()).filter(|it| is_name(it)).and_then(rank)
}

/// Whether a field is mostly letters, and is no row of a square in letters, even with a slip.
fn is_name(field: &str) -> bool {
    let letters = field.matches(|c: char| c.is_alphabetic() && c != 'x' || c == '\u{fffd}');
    let is_beyond = |letter| rank(letter).is_none_or(|it| it > field.len());
    let is_mostly_letters = 2 * letters.clone().count() >= field.chars().count().max(3);
    let is_capitalised =
        field.rfind(char::is_uppercase) == Some(0) && field.contains(char::is_lowercase);
    let slips = usize::from(!is_capitalised && field.is_ascii());
    is_text(field) && is_mostly_letters && letters.filter(|&it| is_beyond(it)).count() > slips
}

/// Whether most of a row's fields are names, or it is like `Problem 3 (2026)`.
fn is_title(row: &Row) -> bool {
    let fields = Vec::from_iter(cut(row).fields.into_iter().filter(|it| !it.is_empty()));
    let names = fields.iter().filter(|field| is_name(field)).count();
    2 * names > fields.len()
        || names > 0 && width(row) == 2
        || names > 0 && fields.len() <= 3 && !row.text().contains([',', ';', '.'])
}

/// Whether the next row is empty or a title. A sheet's is kept, if it is as wide as the row below.
pub(super) fn is_at_prose(source: &mut Source<'_>) -> bool {
    let Some(row) = source.peek(0).cloned() else { return false };
    let has_fields = |it: &Row| it.text().contains([',', ';', '\t', '|']);
    let is_in_sheet = has_fields(&row) && !row.text().starts_with("sep=");
    let is_as_wide = |it| width(it).abs_diff(width(&row)) <= usize::from(row.kind == Kind::Text);
    let is_like = |it| is_rule(it) || has_fields(it) && is_as_wide(it);
    let is_kept =
        size_line(source, 0).is_some() || is_in_sheet && source.peek(1).is_some_and(is_like);
    is_rule(&row) || (row.kind == Kind::Empty || is_title(&row)) && !is_kept
}

/// If a row is like `4`, `3 4`, `3x4` or `order 4` over rows with 4 cells: the rows that it states, and
/// the place of the first.
fn size_line(source: &mut Source<'_>, place: usize) -> Option<(usize, usize)> {
    let row = source.peek(place).filter(|row| !row.is_list && row.text().len() < 20)?;
    let (text, own) = (row.text().to_lowercase().replace("order", ""), width(row));
    let numbers = text.split(|c| is_gap(c) || c == 'x').filter(|it| !it.is_empty());
    let numbers: Vec<usize> = numbers.map(|it| it.parse().ok()).collect::<Option<_>>()?;
    let (&[rows @ columns] | &[rows, columns]) = &numbers[..] else { return None };
    let below = place + 1 + usize::from(source.peek(place + 1)?.text().is_empty());
    let is_size = own != columns && (1..=columns).contains(&rows);
    (is_size && width(source.peek(below).filter(|it| !is_rule(it))?) == columns)
        .then_some((rows, below))
}
