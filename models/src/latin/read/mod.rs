//! A partly filled Latin rectangle as text.

mod labels;

use std::io::Read;
use std::str::FromStr;

use quadrille_engine::text::{Line, ReadError};

use super::{Latin, MAX_ORDER, check_size};
use crate::reading::fields::{Field, Row, is_whole_table};
use crate::reading::{Kind, Source};
use crate::{Records, Table};
use labels::{Margins, drop_padding, is_sheet_title, is_wordy};

/// The most cells in a row that need no spaces between them.
const MAX_PACKED: usize = 9;

/// Parses a text that has exactly one puzzle.
impl FromStr for Latin {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::read(text.as_bytes()).only()
    }
}

impl Latin {
    /// Reads tables of numbers and blanks, a line a row or with ` / ` between the rows. An empty
    /// line ends a rectangle. Up to order 9, the cells need no spaces between them. Titles, and
    /// labels that cannot be cells, are passed over.
    pub fn read<'a>(input: impl Read + Send + 'a) -> Records<'a, Self> {
        Records::of_tables(input, |source| source.record(is_passed, take_table))
    }
}

fn rows(line: &Line) -> impl Iterator<Item = Row<'_>> {
    Row::all(line).map(|mut row| {
        // A row of dashes alone would pass for a rule, so a dash is no blank here.
        if let [packed] = row.fields[..]
            && !packed.contains('-')
            && !is_wordy(&row)
            && packed.chars().count() <= MAX_PACKED
        {
            row.fields = packed.split_inclusive(|_| true).collect();
        }
        row
    })
}

fn width(line: &Line) -> usize {
    rows(line).next().map_or(0, |row| row.fields.len())
}

fn is_white(line: &Line) -> bool {
    line.text().trim().is_empty()
}

/// Whether the next line is a title, or only tabs that are no row of the table below.
fn is_passed(source: &mut Source<'_>) -> bool {
    if is_at_sheet_title(source) {
        return true;
    }
    let Some(line) = source.peek(0) else { return false };
    let (own, is_white_line) = (width(line), is_white(line));
    if !is_white_line && (is_whole_table(line) || !rows(line).all(|row| is_wordy(&row))) {
        return false;
    }
    let length = line.text().len();
    let is_between =
        |line: &Line| Kind::of(line.text()) == Kind::Rule || (is_white(line) && width(line) == own);
    let below = (1..=MAX_ORDER).find(|&place| !source.peek(place).is_some_and(is_between));
    below.and_then(|place| source.peek(place)).is_none_or(|line| match is_white_line {
        true => width(line) != own || !line.text().contains('\t'),
        // Words of one length may be a square of letters, which is refused and not passed over.
        false if own < 2 => line.text().len() != length || !rows(line).all(|row| is_wordy(&row)),
        false => width(line).abs_diff(own) > 1 || is_white(line),
    })
}

/// A row with a word in its first cell looks like a title, so a square's worth of lines must follow.
fn is_at_sheet_title(source: &mut Source<'_>) -> bool {
    let (Some(line), Some(below)) = (source.peek(0).cloned(), source.peek(1)) else { return false };
    let is_title = rows(&line).zip(rows(below)).any(|(row, below)| is_sheet_title(&row, &below));
    let is_row = |line: &Line| Kind::of(line.text()) == Kind::Content;
    is_title
        && !is_whole_table(&line)
        && (1..=width(&line).min(MAX_ORDER)).all(|place| source.peek(place).is_some_and(is_row))
}

/// The lines up to an empty one, as far as they can bear on the first table, and the number of lines
/// and rules up to the end of each.
fn block(source: &mut Source<'_>) -> (Vec<Line>, Vec<usize>) {
    let first = source.peek(0).expect("a record starts at a line");
    let (own, has_tabs, is_whole) =
        (width(first), first.text().contains('\t'), is_whole_table(first));
    let (mut lines, mut ends, order) = (vec![first.clone()], vec![1], own.min(MAX_ORDER));
    for place in 1.. {
        let Some(line) = source.peek(place) else { break };
        let (kind, fields) = (Kind::of(line.text()), width(line));
        if kind == Kind::Rule || (kind == Kind::Content && fields == 0) {
            continue;
        }
        let has_ended = kind != Kind::Content
            || is_whole
            || is_whole_table(line)
            || lines.len() > 2 * order + 1
            || (is_white(line) && (fields != own || !has_tabs))
            || (lines.len() >= order && rows(line).all(|row| is_wordy(&row)));
        if has_ended {
            break;
        }
        lines.push(line.clone());
        ends.push(place + 1);
    }
    (lines, ends)
}

/// Takes a rectangle, or the first of some squares that have no empty line between them.
fn take_table(source: &mut Source<'_>) -> Result<Latin, ReadError> {
    let (lines, ends) = block(source);
    let mut all: Vec<Row<'_>> = lines.iter().flat_map(rows).collect();
    let is_doubtful = drop_padding(&mut all);
    let Margins { top, left } = Margins::of(&all);
    let order = all.get(top).map_or(0, |row| row.fields.len() - left);
    let (mut taken, mut end) = (all.len(), ends[lines.len() - 1]);
    let height = top + order;
    let is_followed =
        all.len() >= 2 * height && order > 0 && all[height + top].fields.len() == order + left;
    if is_followed && all.len() == lines.len() {
        // A sheet has an empty row between its tables.
        let is_gap = all.len() > 2 * height && all[height].fields.iter().all(|it| it.is_empty());
        (taken, end) = (height, ends[height - usize::from(!is_gap)]);
    }
    let is_last = source.peek(end).is_none();
    source.skip(end, ());
    if is_last && taken < height && source.has_failed() {
        return Err(lines[0].blame("the table is cut short"));
    }
    if is_doubtful && left == 0 {
        return Err(lines[0]
            .blame("the last column is empty in every row, and the rest is a square")
            .with_cure("remove the separator at the end of each line, or write `.` after it"));
    }
    parse(&all[top..taken], left).unwrap_or_else(|| Err(lines[0].blame("this is no table")))
}

/// Reads rows that start with so many labels; none if there are no rows.
fn parse(rows: &[Row<'_>], labels: usize) -> Option<Result<Latin, ReadError>> {
    let first = rows.first()?;
    let order = first.fields.len() - labels;
    let read_row = |(place, row): (usize, &Row<'_>)| match row.fields.len().saturating_sub(labels) {
        1 if row.text.len() > MAX_PACKED && labels == 0 => Err(row
            .error(format_args!("past order {MAX_PACKED}, cells need spaces between them"))
            .with_cure("write each row on a line, or with ` / ` after it")),
        cells if cells == order => row.cells(place, labels..labels + order, order),
        cells => Err(row
            .error(format_args!("row {} has {cells} cells, and the first has {order}", place + 1))),
    };
    let cells = rows.iter().enumerate().map(read_row).collect::<Result<Vec<_>, _>>();
    Some(cells.and_then(|cells| {
        check_size(cells.len(), order).map_err(|error| first.error(error))?;
        if counts_from_zero(rows, labels) {
            return Err(first
                .error("this table has both `0` and another blank, as if 0 were a symbol")
                .with_cure(format_args!("write the symbols 1 to {order}, and one kind of blank")));
        }
        let table = Table::from_rows(cells).expect("the rows have one length");
        Latin::new(table).map_err(|error| first.error(error))
    }))
}

/// Whether the symbols could be 0 to n - 1, and some other mark is the blank.
fn counts_from_zero(rows: &[Row<'_>], labels: usize) -> bool {
    let order = rows[0].fields.len() - labels;
    let count = |row: &Row<'_>, field: Field| {
        row.fields[labels..].iter().filter(|text| Field::of(text) == field).count()
    };
    let most = |field: Field| rows.iter().map(|row| count(row, field)).max();
    most(Field::Number(0)) == Some(1)
        && most(Field::Blank) > Some(0)
        && most(Field::Number(order as u32)) == Some(0)
}
