//! Survo tables as people keep them.
//!
//! Titles, labels and a grand total look much like cells and sums. What tells them apart is that the
//! row sums and the column sums of a sound puzzle both add up to 1 + 2 + ... + mn.

mod aligned;
mod form;
mod layout;

use std::io::Read;

use quadrille_engine::text::ReadError;

use super::{MAX_SIDE, Survo};
use crate::Records;
use crate::reading::fields::{Fields, is_rule, is_text};
use crate::reading::{Kind, Layout, Row, Source};
use layout::read_table;

/// The most lines that a table is sought in, with its rules and empty lines.
const MAX_LINES: usize = 4 * (MAX_SIDE + 3);

impl Survo {
    /// Reads tables: each row's cells and then its sum, and last a line of column sums. A table
    /// may also stand on one line, with ` / ` between its rows. Titles, labels, rules and a grand
    /// total are passed over.
    pub fn read<'a>(input: impl Read + Send + 'a) -> Records<'a, Self> {
        let is_at_prose = |source: &mut Source<'_>| source.peek(0).is_some_and(is_prose);
        Records::new(input, Layout::Tables, move |source| source.record(is_at_prose, take_table))
    }
}

/// A row's fields, less the empty ones that a spreadsheet leaves after the last sum.
fn fields(row: &Row) -> Fields<'_> {
    let mut row = Fields::of(row);
    while row.fields.pop_if(|field| field.is_empty()).is_some() {}
    row
}

/// Whether some numbers count up from 0 or from 1, as labels may.
fn count_up(numbers: impl Iterator<Item = Option<u32>> + Clone) -> bool {
    (0..=1).any(|start| numbers.clone().zip(start..).all(|(number, own)| number == Some(own)))
}

fn is_prose(row: &Row) -> bool {
    let (own, text) = (fields(row), row.text());
    let words = own.fields.iter().filter(|field| is_text(field)).count();
    let (cells, empty) = (own.fields.len() - words, own.fields.iter().filter(|it| it.is_empty()));
    let is_bare = !text.contains(char::is_alphabetic) && text.contains(char::is_numeric);
    let is_row = cells > empty.count() && cells > words.max(1) || is_bare && own.fields.len() > 1;
    is_narrow_rule(row) || !is_row && !aligned::may_be_empty_row(&own)
}

/// Such as `| - | - |`. Its dashes cannot be blanks, since every row has a sum.
fn is_narrow_rule(row: &Row) -> bool {
    let has_cells = row.text().contains(|c: char| c.is_alphanumeric() || c == '.');
    is_rule(row) || row.text().contains('-') && !has_cells
}

/// Takes the rows on one line; or the fewest that make a sound puzzle; or else, of those before the
/// next empty line, the fewest that nearly do; or else all of those.
fn take_table(source: &mut Source<'_>) -> Result<Survo, ReadError> {
    if let whole @ 2.. = source.rows_on_line(0) {
        return read_table(&Vec::from_iter((0..whole).filter_map(|_| source.next())));
    }
    let (mut rows, mut fallback, mut block, mut end) = (Vec::new(), None, None, 0);
    while end < MAX_LINES && source.rows_on_line(end) < 2 {
        let is_row = |row: &&Row| matches!(row.kind, Kind::Text | Kind::Rule | Kind::Empty);
        let Some(row) = source.peek(end).filter(is_row) else { break };
        match fields(row).fields.len() {
            _ if is_narrow_rule(row) => {}
            0 if fallback.is_some() => break,
            0 => block = block.or(Some((end, rows.len()))),
            width => {
                rows.push(row.clone());
                match read_table(&rows).map(|puzzle| (puzzle.wrong_totals().is_none(), puzzle)) {
                    // A row of one cell looks like a column sum and a grand total, so more may follow.
                    Ok((true, it)) if it.column_sums.len() == 1 && width > 1 => {
                        fallback = Some((end + 1, it))
                    }
                    Ok((true, puzzle)) => return source.skip(end + 1, Ok(puzzle)),
                    Ok((_, it)) if block.is_none() && is_nearly_sound(&it) => {
                        _ = fallback.get_or_insert((end + 1, it))
                    }
                    _ => {}
                }
            }
        }
        end += 1;
    }
    if let Some((end, puzzle)) = fallback {
        return source.skip(end, Ok(puzzle));
    }
    let (end, taken) = block.unwrap_or((end, rows.len()));
    source.skip(end, ());
    // The rest of a table that is too tall is no new one.
    let is_row = |row: &Row| matches!(row.kind, Kind::Text | Kind::Rule);
    while end == MAX_LINES && source.rows_on_line(0) < 2 && source.peek(0).is_some_and(is_row) {
        source.skip(1, ());
    }
    read_table(&rows[..taken])
}

/// Whether some two of the totals agree, as they do when one sum is wrong. With one row, that may
/// well be chance.
fn is_nearly_sound(puzzle: &Survo) -> bool {
    let [rows, columns, numbers] = puzzle.totals();
    puzzle.row_sums.len() > 1 && (rows == numbers || columns == numbers || rows == columns)
}
