//! A partly filled Latin rectangle as text.

use std::io::Read;
use std::str::FromStr;

use quadrille_engine::text::{Line, ReadError};

use super::{Latin, MAX_ORDER, check_size};
use crate::reading::Source;
use crate::reading::fields::{Row, is_whole_table, next_line};
use crate::{Records, Table};

/// Parses a text that has exactly one puzzle.
impl FromStr for Latin {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::read(text.as_bytes()).only()
    }
}

impl Latin {
    /// Reads tables of numbers and blanks, a line a row or with ` / ` between the rows. An empty
    /// line ends a rectangle. Up to order 9, the cells need no spaces between them.
    pub fn read<'a>(input: impl Read + Send + 'a) -> Records<'a, Self> {
        Records::of_tables(input, |source| {
            source.record(|source| {
                let (lines, is_full) = take_table(source);
                if !is_full && source.has_failed() {
                    return Err(lines[0].blame("the table is cut short"));
                }
                parse(&lines)
            })
        })
    }
}

fn rows(line: &Line) -> impl Iterator<Item = Row<'_>> {
    Row::all(line).map(|mut row| {
        // A row of dashes alone would pass for a rule, so a dash is no blank here.
        if let [packed] = row.fields[..]
            && !packed.contains('-')
        {
            row.fields = packed.split_inclusive(|_| true).collect();
        }
        row
    })
}

/// The lines up to an empty one, or as many as make a square; and whether it is those.
fn take_table(source: &mut Source<'_>) -> (Vec<Line>, bool) {
    let mut lines: Vec<Line> = next_line(source).into_iter().collect();
    let order = match lines.first() {
        Some(first) if !is_whole_table(first) => rows(first).map(|row| row.fields.len()).sum(),
        _ => 0,
    };
    while lines.len() < order.min(MAX_ORDER)
        && let Some(line) = next_line(source)
    {
        lines.push(line);
    }
    let is_full = lines.len() >= order;
    (lines, is_full)
}

fn parse(lines: &[Line]) -> Result<Latin, ReadError> {
    let rows: Vec<Row<'_>> = lines.iter().flat_map(rows).collect();
    let order = rows[0].fields.len();
    let read_row = |(place, row): (usize, &Row<'_>)| match row.fields.len() {
        cells if cells == order => row.cells(place, 0..order, order),
        cells => Err(row
            .error(format_args!("row {} has {cells} cells, and the first has {order}", place + 1))),
    };
    let cells = rows.iter().enumerate().map(read_row).collect::<Result<Vec<_>, _>>()?;
    check_size(cells.len(), order).map_err(|error| lines[0].blame(error))?;
    Latin::new(Table::from_rows(cells).expect("the rows have one length"))
        .map_err(|error| lines[0].blame(error))
}
