//! Reading the records of Kaski and Pottonen's libexact.

use std::io::Read;

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::read_dlx::bound;
use crate::problem::{BuildError, Builder, ItemId, Limit, Problem};
use crate::text::{Line, Lines, ReadError};

/// The most options that one column may stand for.
const MAX_COPIES: u32 = 1000;

/// Reads libexact's records, in which rows are items and columns are options.
///
/// | record | meaning |
/// |---|---|
/// | `r ROW [TIMES]` | a row that is covered exactly so many times, or once |
/// | `c COLUMN [TIMES]` | a column that is used at most so many times, or once |
/// | `e ROW COLUMN` | the column covers the row |
/// | `p COLUMN` | the column is used, once more |
///
/// Row 7 becomes item `r7`, and the nth column becomes option n. A column that may be used again
/// has further options after all those, which are chosen in one way for each number of uses.
pub fn read_libexact(input: impl Read) -> Result<Problem, ReadError> {
    let mut records = Records::default();
    for line in Lines::new(input) {
        records.read(&line?)?;
    }
    if records.rows.is_empty() {
        return Err(ReadError::new("there are no rows")
            .with_cure("declare each with a record such as `r 1`"));
    }
    records.build().map_err(ReadError::new)
}

#[derive(Debug, Default)]
struct Column {
    rows: IndexSet<ItemId, RandomState>,
    most: u32,
    pushed: u32,
}

#[derive(Debug, Default)]
struct Records {
    builder: Builder,
    rows: IndexMap<i64, ItemId, RandomState>,
    columns: IndexMap<i64, Column, RandomState>,
}

impl Records {
    fn read(&mut self, line: &Line) -> Result<(), ReadError> {
        let words: Vec<&str> =
            line.text().split('#').next().unwrap_or_default().split_whitespace().take(4).collect();
        let Some((kind, words)) = words.split_first() else { return Ok(()) };
        let id = |word: &str| {
            word.parse::<i64>()
                .map_err(|_| line.error(word, format_args!("`{word}` is not a whole number")))
        };
        let times = |most: u32| {
            let Some(word) = words.get(1) else { return Ok(1) };
            let times = bound(word).filter(|times| (1..=most).contains(times));
            times.ok_or_else(|| {
                line.error(word, format_args!("`{word}` is not a number of times from 1 to {most}"))
            })
        };
        let undeclared = |what: &str, word: &str| {
            line.error(word, format_args!("{what} {word} is not declared"))
                .with_cure(format_args!("put `{} {word}` on an earlier line", &what[..1]))
        };
        match (kind.to_ascii_lowercase().as_str(), words) {
            ("r", [row] | [row, _]) => {
                let (number, times) = (id(row)?, times(crate::MAX_MULTIPLICITY)?);
                let item = self.builder.primary_within(format!("r{number}"), times..=times);
                self.rows.insert(number, item.map_err(|error| line.error(row, error))?);
            }
            ("c", [column] | [column, _]) => {
                if self
                    .columns
                    .insert(id(column)?, Column { most: times(MAX_COPIES)?, ..Column::default() })
                    .is_some()
                {
                    return Err(
                        line.error(column, format_args!("column {column} is declared twice"))
                    );
                }
            }
            ("e", [row, column]) => {
                let &item = self.rows.get(&id(row)?).ok_or_else(|| undeclared("row", row))?;
                let column = self
                    .columns
                    .get_mut(&id(column)?)
                    .ok_or_else(|| undeclared("column", column))?;
                if !column.rows.insert(item) {
                    return Err(line.blame("this entry is declared twice"));
                }
            }
            ("p", [word]) => {
                let column =
                    self.columns.get_mut(&id(word)?).ok_or_else(|| undeclared("column", word))?;
                if column.pushed == column.most {
                    return Err(line.error(
                        word,
                        format_args!("column {word} is pushed more often than it may be used"),
                    ));
                }
                column.pushed += 1;
            }
            _ => {
                return Err(line.blame("this is not a record of libexact").with_cure(
                    "write `r ROW [TIMES]`, `c COLUMN [TIMES]`, `e ROW COLUMN` or `p COLUMN`",
                ));
            }
        }
        Ok(())
    }

    /// Copy k of a column is either used or *skipped*, and a skip bars copy k + 1. So t uses are
    /// always the first t copies.
    fn build(mut self) -> Result<Problem, BuildError> {
        let entries = self.columns.values().map(|column| column.most as usize * column.rows.len());
        Limit::ENTRIES.allow(entries.fold(0, usize::saturating_add))?;
        let mut later: Vec<Vec<ItemId>> = Vec::new();
        for (number, column) in &self.columns {
            // A column without rows is never used, like any option without a primary item.
            let most = if column.rows.is_empty() { 1 } else { column.most };
            let mut barred_by_skip = None;
            for copy in 1..=most {
                let mut items: Vec<ItemId> =
                    column.rows.iter().copied().chain(barred_by_skip.take()).collect();
                if copy <= column.pushed {
                    items.push(self.builder.primary(format!("c{number}-pushed-{copy}"))?);
                } else if copy < most {
                    let decided = self.builder.primary(format!("c{number}-copy-{copy}"))?;
                    let next = self.builder.secondary(format!("c{number}-allows-{}", copy + 1))?;
                    items.push(decided);
                    later.push(vec![decided, next]);
                    barred_by_skip = Some(next);
                }
                match copy {
                    1 => drop(self.builder.option((), items)?),
                    _ => later.push(items),
                }
            }
        }
        later.into_iter().try_for_each(|items| self.builder.option((), items).map(drop))?;
        Ok(self.builder.build())
    }
}
