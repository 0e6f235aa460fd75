//! Reading the records of Kaski and Pottonen's libexact.

use std::io::Read;

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::read_dlx::bound;
use crate::problem::{BuildError, Builder, ItemId, Limit, Problem};
use crate::text::{Line, Lines, ReadError};

/// The most options that one column may stand for, unless its rows allow fewer uses.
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
    let mut records = Declarations::default();
    for line in Lines::new(input) {
        records.read(&line?)?;
    }
    if records.rows.is_empty() {
        return Err(ReadError::new("there are no rows; declare each with a record such as `r 1`"));
    }
    // A column cannot be used more often than any of its rows is covered.
    for (number, column) in records.columns.iter_mut().filter(|(_, it)| it.most > MAX_COPIES) {
        let covers = column.rows.iter().map(|&row| records.builder.matrix().bounds(row).upper);
        column.most = covers.min().unwrap_or(1).max(column.pushed).min(column.most);
        if column.most > MAX_COPIES {
            let cause = format!("column {number} may be used too often: the limit is {MAX_COPIES}");
            return Err(ReadError::new(cause));
        }
    }
    records.build().map_err(ReadError::new)
}

#[derive(Debug, Default)]
struct OptionRecord {
    rows: IndexSet<ItemId, RandomState>,
    most: u32,
    pushed: u32,
}

#[derive(Debug, Default)]
struct Declarations {
    builder: Builder,
    rows: IndexMap<i64, ItemId, RandomState>,
    columns: IndexMap<i64, OptionRecord, RandomState>,
}

impl Declarations {
    fn read(&mut self, line: &Line) -> Result<(), ReadError> {
        let text = line.text().split('#').next().unwrap_or_default();
        let words = Vec::from_iter(text.split_whitespace().take(4));
        let Some((kind, words)) = words.split_first() else { return Ok(()) };
        let refuse = |word: &str, what: &str| line.error(word, format!("`{word}` is not {what}"));
        let id = |word: &str| word.parse::<i64>().map_err(|_| refuse(word, "a whole number"));
        let times = || {
            let Some(word) = words.get(1) else { return Ok(1) };
            let times = bound(word).filter(|times| (1..=crate::MAX_MULTIPLICITY).contains(times));
            times.ok_or_else(|| refuse(word, "a number of times from 1 to 1000000000"))
        };
        let undeclared = |what, word| line.error(word, format!("{what} {word} is not declared"));
        let cause = match (kind.to_ascii_lowercase().as_str(), words) {
            ("r", [row] | [row, _]) => {
                let (number, times) = (id(row)?, times()?);
                let item = self.builder.primary_within(format!("r{number}"), times..=times);
                self.rows.insert(number, item.map_err(|error| line.error(row, error))?);
                None
            }
            ("c", [number] | [number, _]) => {
                let column = OptionRecord { most: times()?, ..OptionRecord::default() };
                self.columns.insert(id(number)?, column).map(|_| "this column is declared twice")
            }
            ("e", [row, word]) => {
                let &item = self.rows.get(&id(row)?).ok_or_else(|| undeclared("row", row))?;
                let column = self.columns.get_mut(&id(word)?);
                let is_new = column.ok_or_else(|| undeclared("column", word))?.rows.insert(item);
                (!is_new).then_some("this entry is declared twice")
            }
            ("p", [word]) => {
                let column = self.columns.get_mut(&id(word)?);
                let column = column.ok_or_else(|| undeclared("column", word))?;
                column.pushed += 1;
                (column.pushed > column.most)
                    .then_some("it is pushed more often than it may be used")
            }
            _ => Some("this is not a record of libexact; one starts with `r`, `c`, `e` or `p`"),
        };
        cause.map_or(Ok(()), |cause| Err(line.blame(cause)))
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
            let mut barred = None;
            for copy in 1..=most {
                let mut items = Vec::from_iter(column.rows.iter().copied().chain(barred.take()));
                if copy <= column.pushed {
                    items.push(self.builder.primary(format!("c{number}-pushed-{copy}"))?);
                } else if copy < most {
                    let decided = self.builder.primary(format!("c{number}-copy-{copy}"))?;
                    let next = self.builder.secondary(format!("c{number}-allows-{}", copy + 1))?;
                    items.push(decided);
                    later.push(vec![decided, next]);
                    barred = Some(next);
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
