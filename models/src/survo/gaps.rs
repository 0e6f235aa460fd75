//! What each line of a puzzle lacks, and the sets of numbers that can fill it.

use std::fmt;

use smallvec::SmallVec;

use super::Survo;
use super::partitions::Partitions;
use crate::{Cell, Table};

/// A row or a column, from 0. It prints counted from 1, as `row 2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum RowOrColumn {
    Row(usize),
    Column(usize),
}

/// What a line has and lacks.
#[derive(Debug)]
pub(super) struct Gap {
    pub(super) line: RowOrColumn,
    pub(super) givens: SmallVec<[u16; 8]>,
    pub(super) blanks: usize,
    /// What the blanks must add up to; none if the givens are already too much.
    pub(super) rest: Option<usize>,
}

impl Gap {
    /// Visits each set of numbers for the blanks.
    pub(super) fn try_for_each<E>(
        &self,
        partitions: &Partitions,
        visit: &mut impl FnMut(&[u16]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.rest.map_or(Ok(()), |rest| partitions.try_for_each(self.blanks, rest, visit))
    }

    /// The line's numbers, in ascending order, with these in its blanks.
    pub(super) fn filled_with(&self, chosen: &[u16]) -> SmallVec<[u16; 8]> {
        let mut numbers = self.givens.clone();
        numbers.extend_from_slice(chosen);
        numbers.sort_unstable();
        numbers
    }

    pub(super) fn count(&self, partitions: &Partitions) -> u64 {
        self.rest.map_or(0, |rest| partitions.count(self.blanks, rest))
    }
}

impl Survo {
    /// Each line, with its sum and its numbers in `table`.
    pub(super) fn lines(
        &self,
        table: &Table<u32>,
    ) -> impl Iterator<Item = (RowOrColumn, u32, Vec<u32>)> {
        let rows = self.row_sums.iter().enumerate();
        let columns = self.column_sums.iter().enumerate();
        rows.map(|(row, &sum)| (RowOrColumn::Row(row), sum, table.row(row).to_vec())).chain(
            columns.map(|(column, &sum)| {
                (RowOrColumn::Column(column), sum, table.column(column).copied().collect())
            }),
        )
    }

    pub(super) fn gaps(&self) -> Vec<Gap> {
        let gap = |(line, sum, numbers): (RowOrColumn, u32, Vec<u32>)| {
            let givens: SmallVec<_> = numbers
                .iter()
                .filter(|&&number| number != 0)
                .map(|&number| number as u16)
                .collect();
            let rest = sum.checked_sub(numbers.iter().sum()).map(|rest| rest as usize);
            Gap { line, blanks: numbers.len() - givens.len(), givens, rest }
        };
        self.lines(&self.givens).map(gap).collect()
    }

    /// What each row of a table, and then each column, has over its sum.
    pub(super) fn errors(&self, table: &Table<u32>) -> impl Iterator<Item = i64> {
        let total = |numbers: Vec<u32>| numbers.into_iter().map(i64::from).sum::<i64>();
        self.lines(table).map(move |(_, sum, numbers)| total(numbers) - i64::from(sum))
    }

    pub(super) fn free_cells(&self) -> impl Iterator<Item = Cell> {
        self.givens.iter().filter(|&(_, &given)| given == 0).map(|(cell, _)| cell)
    }

    /// The numbers that are not given, in ascending order.
    pub(super) fn free_numbers(&self) -> Vec<u16> {
        (1..=self.cells() as u16)
            .filter(|&number| !self.givens.values().contains(&number.into()))
            .collect()
    }
}

impl fmt::Display for RowOrColumn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(row) => write!(f, "row {}", row + 1),
            Self::Column(column) => write!(f, "column {}", column + 1),
        }
    }
}
