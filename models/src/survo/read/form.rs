//! Reading rows as a table, once it is decided which of their fields are neither cells nor sums.

use std::collections::VecDeque;

use quadrille_engine::text::ReadError;

use crate::Table;
use crate::reading::fields::{Field, Row, count_up};
use crate::survo::{Survo, check_size, total_up_to};

/// What a table may have besides cells, sums and labels.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Form {
    /// The last line starts with a number that is its label.
    pub(super) has_numbered_foot: bool,
    /// It ends with a grand total, or a blank in its place.
    pub(super) has_total: bool,
    /// An empty column stands before the row sums.
    pub(super) has_spacer: bool,
}

#[derive(Debug)]
pub(super) struct Reading {
    pub(super) puzzle: Survo,
    /// Whether the layout alone supports it, with nothing passed over that might have been a cell.
    pub(super) is_plain: bool,
}

/// The last line of a table.
struct Foot {
    /// The fields before the sums.
    indent: usize,
    label: Option<u32>,
    sums: Vec<u32>,
    total: Option<u32>,
}

impl Form {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self {
            has_total: bits & 1 != 0,
            has_numbered_foot: bits & 2 != 0,
            has_spacer: bits & 4 != 0,
        })
    }

    /// Reads one row or more.
    pub(super) fn read(self, rows: &[Row<'_>]) -> Result<Reading, ReadError> {
        let Some((last, rows @ [first, ..])) = rows.split_last() else {
            return Err(rows[0].error("the table has only this line").with_cure("it needs rows and a line of column sums; write `.` for a blank, since a line with many words is a title"));
        };
        let foot = self.foot(last)?;
        let (columns, width) = (foot.sums.len(), first.fields.len());
        let words =
            |row: &Row<'_>| row.fields.iter().take_while(|it| Field::of(it) == Field::Word).count();
        let words = rows.iter().map(words).min().unwrap_or(0);
        let start = width.checked_sub(columns + 1 + usize::from(self.has_spacer));
        for (place, row) in rows.iter().enumerate() {
            (words.max(start.unwrap_or(0))..row.fields.len())
                .try_for_each(|field| row.number(field).map(drop))?;
            if row.fields.len() != width {
                return Err(row
                    .error(format_args!("row {} has {} entries", place + 1, row.fields.len()))
                    .with_cure(format_args!(
                        "the first row has {width}: each cell, and then the sum"
                    )));
            }
        }
        let is_spaced = |&start: &usize| {
            start == foot.indent && rows.iter().all(|row| row.fields[width - 2].is_empty())
        };
        let start = start.filter(|start| !self.has_spacer || is_spaced(start));
        let Some((start, is_numbered)) =
            start.and_then(|start| Some((start, labels(rows, start, &foot)?)))
        else {
            let cells = width.saturating_sub(words + 1);
            return Err(
                last.error(format_args!("there are {columns} column sums for {cells} columns"))
            );
        };
        check_size(rows.len(), columns).map_err(|error| first.error(error))?;

        let sum = |row: &Row<'_>| {
            row.number(width - 1)?
                .ok_or_else(|| row.line.error(row.fields[width - 1], "the row's sum is missing"))
        };
        let (row_sums, cells) =
            (rows.iter().map(sum).collect::<Result<Vec<u32>, _>>()?, rows.len() * columns);
        let totals = [total_up_to(cells), row_sums.iter().map(|&sum| u64::from(sum)).sum()];
        if foot.total.is_some_and(|total| !totals.contains(&total.into())) {
            return Err(last
                .error("the table has no line of column sums, or a wrong grand total")
                .with_cure(format_args!("the numbers 1 to {cells} total {}", totals[0])));
        }
        let givens = rows
            .iter()
            .enumerate()
            .map(|(place, row)| row.cells(place, start..start + columns, cells));
        let givens =
            Table::from_rows(givens.collect::<Result<_, _>>()?).expect("the rows have one length");
        let is_plain = !self.has_spacer
            && !self.has_numbered_foot
            && (!is_numbered || start == foot.indent || words > 0);
        Ok(Reading { puzzle: Survo { givens, row_sums, column_sums: foot.sums }, is_plain })
    }

    fn foot(self, last: &Row<'_>) -> Result<Foot, ReadError> {
        let is_label = |it: &&&str| {
            it.is_empty() || (Field::of(it) == Field::Word && !it.starts_with(char::is_numeric))
        };
        let indent = last.fields.iter().take_while(is_label).count();
        let fields =
            (indent..last.fields.len()).map(|field| Ok(last.number(field)?.filter(|&it| it > 0)));
        let mut fields = fields.collect::<Result<VecDeque<_>, ReadError>>()?;
        let total = self.has_total.then(|| fields.pop_back()).flatten().flatten();
        let label = self
            .has_numbered_foot
            .then(|| fields.pop_front().flatten().ok_or_else(|| no_sums(last)))
            .transpose()?;
        fields.pop_back_if(|field| self.has_spacer && field.is_none());
        let sums = fields.into_iter().collect::<Option<Vec<u32>>>().filter(|sums| !sums.is_empty());
        let indent = indent + usize::from(self.has_numbered_foot);
        Ok(Foot { indent, label, sums: sums.ok_or_else(|| no_sums(last))?, total })
    }
}

fn no_sums(last: &Row<'_>) -> ReadError {
    last.error("the table has no line of column sums")
        .with_cure("end it with one, in which no sum is blank or 0")
}

/// Whether the first few fields of the rows include a column that counts them; none unless each of
/// those columns does that, or has words, or is empty all the way down.
fn labels(rows: &[Row<'_>], fields: usize, foot: &Foot) -> Option<bool> {
    let mut is_numbered = false;
    for field in 0..fields {
        let column = || rows.iter().map(|row| row.fields[field]);
        if count_up(column().map(Field::of).chain(foot.label.map(Field::Number))) {
            is_numbered = true;
        } else if !column().all(|it| Field::of(it) == Field::Word)
            && (fields != foot.indent || !column().all(str::is_empty))
        {
            return None;
        }
    }
    (foot.label.is_none() || (is_numbered && fields == foot.indent)).then_some(is_numbered)
}
