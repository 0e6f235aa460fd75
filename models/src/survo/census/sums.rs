//! The increasing lists of sums that the rows, or the columns, of a table can have.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

pub(super) type Sums = SmallVec<[u16; 14]>;

/// The rows of a table, or its columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Side {
    pub(super) lines: usize,
    /// The cells in each line.
    pub(super) length: usize,
}

impl Side {
    pub(super) fn cells(self) -> usize {
        self.lines * self.length
    }

    pub(super) fn across(self) -> Self {
        Self { lines: self.length, length: self.lines }
    }

    /// The sums that can come after some: larger than those, enough for the lines so far to hold
    /// the least numbers, and small enough for the rest to go on increasing.
    pub(super) fn next_sums(self, first: &[u16]) -> RangeInclusive<usize> {
        let triangle = |last: usize| last * (last + 1) / 2;
        let so_far: usize = first.iter().map(|&sum| usize::from(sum)).sum();
        let (rest, left) = (triangle(self.cells()) - so_far, self.lines - first.len());
        let least = triangle((first.len() + 1) * self.length).saturating_sub(so_far);
        let above = first.last().map_or(0, |&last| usize::from(last) + 1);
        least.max(above)..=rest.saturating_sub(triangle(left - 1)) / left
    }

    /// Visits each way to go on from `first` until there are `wanted` sums.
    pub(super) fn extend(self, first: &mut Sums, wanted: usize, visit: &mut impl FnMut(&[u16])) {
        if first.len() == wanted {
            return visit(first);
        }
        for sum in self.next_sums(first) {
            first.push(sum as u16);
            self.extend(first, wanted, visit);
            first.pop();
        }
    }

    /// A line's sum once each number v is replaced by mn + 1 - v, which keeps a puzzle unique.
    pub(super) fn mirror_sum(self, sum: u16) -> u16 {
        (self.length * (self.cells() + 1) - usize::from(sum)) as u16
    }

    pub(super) fn mirror(self, sums: &[u16]) -> impl Iterator<Item = u16> {
        sums.iter().rev().map(move |&sum| self.mirror_sum(sum))
    }
}
