//! Reading rows as a table, once it is decided which of their fields are neither cells nor sums.

use quadrille_engine::text::ReadError;

use super::count_up;
use crate::reading::fields::{Fields, is_text, number};
use crate::survo::{Survo, check_size, total_up_to};
use crate::{Cell, Table};

const NO_SUMS: &str =
    "the table has no line of column sums; end it with one that has no blank or 0";

/// What a table may have besides cells, sums and labels.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TableForm {
    /// The last line starts with a number that is its label.
    pub(super) has_numbered_foot: bool,
    /// It ends with a grand total, or a blank in its place.
    pub(super) has_total: bool,
    /// An empty column stands before the row sums.
    pub(super) has_spacer: bool,
}

impl TableForm {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| {
            let [has_total, has_numbered_foot, has_spacer] = [1, 2, 4].map(|bit| bits & bit != 0);
            Self { has_total, has_numbered_foot, has_spacer }
        })
    }

    /// The puzzle of one row or more, and whether it is *plain*: the layout alone supports it, with
    /// nothing passed over that might have been a cell.
    pub(super) fn read(self, rows: &[Fields<'_>]) -> Result<(Survo, bool), ReadError> {
        let cause = "the table has only this line; it needs rows and column sums";
        let [first, .., last] = rows else { return Err(rows[0].error(cause)) };
        let rows = &rows[..rows.len() - 1];
        let is_label =
            |it: &&&str| it.is_empty() || is_text(it) && !it.starts_with(char::is_numeric);
        let mut indent = last.fields.iter().take_while(is_label).count();
        let foot = (indent..last.fields.len()).map(|it| Ok(last.number(it)?.filter(|&it| it > 0)));
        let mut foot = foot.collect::<Result<Vec<_>, ReadError>>()?;
        let total = foot.pop_if(|_| self.has_total).flatten();
        foot.pop_if(|field| self.has_spacer && field.is_none());
        let foot = foot.into_iter().collect::<Option<Vec<u32>>>().unwrap_or_default();
        let (label, sums) = foot.split_at(usize::from(self.has_numbered_foot).min(foot.len()));
        indent += sums.first().map(|_| label.len()).ok_or_else(|| last.error(NO_SUMS))?;

        let (columns, width) = (sums.len(), first.fields.len());
        let words = rows.iter().map(|row| row.fields.iter().take_while(|it| is_text(it)).count());
        let words = words.min().unwrap_or(0);
        let start = width.checked_sub(columns + 1 + usize::from(self.has_spacer));
        for (place, row) in (1..).zip(rows) {
            let own = row.fields.len();
            (words.max(start.unwrap_or(0))..own).try_for_each(|it| row.number(it).map(drop))?;
            if own != width {
                return Err(row.error(format!("row {place} has {own} entries, and row 1 {width}")));
            }
        }
        // Each column before the cells counts the rows, or has words, or is empty like the foot.
        let column = |field: usize| rows.iter().map(move |row| row.fields[field]);
        let counts = |it| count_up(column(it).map(number).chain(label.iter().copied().map(Some)));
        let is_empty = |field| start == Some(indent) && column(field).all(str::is_empty);
        let is_numbered = (0..start.unwrap_or(0)).any(counts);
        let Some(start) = start.filter(|&start| {
            (0..start).all(|field| counts(field) || column(field).all(is_text) || is_empty(field))
                && (!self.has_spacer || is_empty(width - 2))
                && (label.is_empty() || is_numbered && start == indent)
        }) else {
            let cells = width.saturating_sub(words + 1);
            return Err(last.error(format!("there are {columns} column sums for {cells} columns")));
        };
        check_size(rows.len(), columns).map_err(|error| first.error(error))?;

        let sum = |row: &Fields<'_>| row.number(width - 1)?.ok_or(row.error("its sum is missing"));
        let row_sums = rows.iter().map(sum).collect::<Result<Vec<u32>, _>>()?;
        let (cells, all) = (rows.len() * columns, total_up_to(rows.len() * columns));
        let totals = [all, row_sums.iter().map(|&sum| u64::from(sum)).sum()];
        if total.is_some_and(|total| !totals.contains(&total.into())) {
            let cause = format!("there is no line of column sums, or its grand total is not {all}");
            return Err(last.error(cause));
        }
        let givens = Table::try_from_fn(rows.len(), columns, |cell @ Cell { row, column }| {
            let (row, field) = (&rows[row], start + column);
            let own = row.number(field)?.unwrap_or(0);
            let cause = || format!("{cell} holds {own}; this table has the numbers 1 to {cells}");
            let error = || row.line.error(row.fields[field], cause());
            if own as usize <= cells { Ok(own) } else { Err(error()) }
        })?;
        let is_plain = !self.has_spacer && label.is_empty();
        let puzzle = Survo { givens, row_sums, column_sums: sums.into() };
        Ok((puzzle, is_plain && (!is_numbered || start == indent || words > 0)))
    }
}
