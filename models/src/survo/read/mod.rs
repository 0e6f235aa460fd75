//! Survo tables as people keep them.
//!
//! Titles, labels and a grand total look much like cells and sums. What tells them apart is that the
//! row sums and the column sums of a sound puzzle both add up to 1 + 2 + ... + mn.

mod aligned;
mod form;
mod layout;

use std::io::Read;
use std::str::FromStr;

use quadrille_engine::text::{Line, ReadError};

use super::{MAX_SIDE, Survo};
use crate::Records;
use crate::reading::fields::{Field, Row, is_whole_table};
use crate::reading::{Kind, Source};
use layout::{Doubt, read_table};

/// The most lines that a table is sought in, with its rules and empty lines.
const MAX_LINES: usize = 4 * (MAX_SIDE + 3);

/// Parses a text that has exactly one puzzle.
impl FromStr for Survo {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::read(text.as_bytes()).only()
    }
}

impl Survo {
    /// Reads tables: each row's cells and then its sum, and last a line of column sums. A table
    /// may also stand on one line, with ` / ` between its rows. Titles, labels, rules and a grand
    /// total are passed over.
    pub fn read<'a>(input: impl Read + Send + 'a) -> Records<'a, Self> {
        let is_at_prose = |source: &mut Source<'_>| source.peek(0).is_some_and(is_prose);
        Records::of_tables(input, move |source| source.record(is_at_prose, take_table))
    }
}

/// A line's rows, less the empty fields that a spreadsheet leaves after the last sum.
fn rows(line: &Line) -> impl Iterator<Item = Row<'_>> {
    Row::all(line).map(|mut row| {
        while row.fields.pop_if(|field| field.is_empty()).is_some() {}
        row
    })
}

fn is_prose(line: &Line) -> bool {
    let has_letters = line.text().contains(char::is_alphabetic);
    let is_row = |row: Row<'_>| {
        let words = row.fields.iter().filter(|field| Field::of(field) == Field::Word).count();
        let (cells, empty) =
            (row.fields.len() - words, row.fields.iter().filter(|it| it.is_empty()));
        (cells > empty.count() && cells > words.max(1))
            || (!has_letters && row.fields.len() > 1 && row.text.contains(char::is_numeric))
            || aligned::may_be_empty_row(&row)
    };
    is_narrow_rule(line) || !rows(line).any(is_row)
}

/// Such as `|-|-|`. Its dashes cannot be blanks, since every row has a sum.
fn is_narrow_rule(line: &Line) -> bool {
    line.text().contains(['-', '─'])
        && !line.text().contains(|c: char| c.is_alphanumeric() || c == '.')
}

/// Takes the fewest lines that make a sound puzzle; or else, of those before the next empty line, the
/// fewest that nearly do; or else all of those.
fn take_table(source: &mut Source<'_>) -> Result<Survo, ReadError> {
    let (mut lines, mut fallback, mut block) = (Vec::<Line>::new(), None, None);
    let mut end = 0;
    while let Some(line) = source.peek(end).filter(|_| end < MAX_LINES) {
        let is_whole = is_whole_table(line) && !is_prose(line);
        match Kind::of(line.text()) {
            Kind::Name => break,
            Kind::Rule => {}
            _ if is_narrow_rule(line) => {}
            _ if is_whole && end > 0 => break,
            _ if rows(line).all(|row| row.fields.is_empty()) => {
                if fallback.is_some() {
                    break;
                }
                block = block.or(Some((end, lines.len())));
            }
            _ => {
                lines.push(line.clone());
                match read_table(&lines) {
                    // A row of one cell looks like a column sum and a grand total, so more may follow.
                    Ok(puzzle)
                        if puzzle.column_sums.len() == 1
                            && !is_whole
                            && rows(line).any(|row| row.fields.len() > 1) =>
                    {
                        fallback = Some((end + 1, Ok(puzzle)))
                    }
                    Ok(puzzle) => return source.skip(end + 1, Ok(puzzle)),
                    Err(Doubt::Unsound(outcome))
                        if block.is_none() && outcome.as_ref().is_ok_and(is_nearly_sound) =>
                    {
                        fallback = fallback.or(Some((end + 1, outcome)));
                    }
                    Err(_) => {}
                }
            }
        }
        end += 1;
        if is_whole {
            break;
        }
    }
    let (end, outcome) = fallback.unwrap_or_else(|| {
        let (end, taken) = block.unwrap_or((end, lines.len()));
        (end, read_table(&lines[..taken]).or_else(Doubt::outcome))
    });
    source.skip(end, outcome)
}

/// Whether some two of the totals agree, as they do when one sum is wrong. With one row, that may
/// well be chance.
fn is_nearly_sound(puzzle: &Survo) -> bool {
    let [rows, columns, numbers] = puzzle.totals();
    puzzle.row_sums.len() > 1 && (rows == numbers || columns == numbers || rows == columns)
}
