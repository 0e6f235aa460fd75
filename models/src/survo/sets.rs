//! The sets of numbers of all lines, which are counted before any is built.

use std::cmp::Reverse;

use super::Survo;
use super::bounds::CellBounds;
use super::gaps::{Gap, RowOrColumn};
use super::partitions::Partitions;
use crate::error::refuse;
use crate::{Cell, Error};

/// The most options in an encoding, and the most uses of items, which bind first where lines are long.
const MAX_OPTIONS: u64 = 2_000_000;
const MAX_ENTRIES: u64 = 50_000_000;

#[derive(Debug)]
pub(super) struct Sets {
    gaps: Vec<Gap>,
    /// One for each gap, or one for all.
    partitions: Vec<Partitions>,
}

impl Sets {
    /// All that have their line's length and sum.
    pub(super) fn all(puzzle: &Survo) -> Self {
        let gaps = puzzle.gaps();
        let widest = gaps.iter().map(|gap| gap.blanks).fold(0, usize::max);
        Self { gaps, partitions: vec![Partitions::new(puzzle.free_numbers(), widest)] }
    }

    /// Those that the [bounds](super::bounds) of their line's cells allow.
    pub(super) fn within(puzzle: &Survo, bounds: &[(Cell, CellBounds)]) -> Self {
        let gaps = puzzle.gaps();
        let partitions = |gap: &Gap| {
            let is_on = |cell: &Cell| {
                [RowOrColumn::Row(cell.row), RowOrColumn::Column(cell.column)].contains(&gap.line)
            };
            let own = bounds.iter().filter(|(cell, _)| is_on(cell));
            let (mut starts, mut ends): (Vec<u16>, Vec<u16>) =
                own.map(|(_, bounds)| (*bounds.start(), *bounds.end())).unzip();
            // Whichever cell it is in, the nth greatest number lies between the nth greatest bounds.
            starts.sort_unstable_by_key(|&start| Reverse(start));
            ends.sort_unstable_by_key(|&end| Reverse(end));
            let ranked = starts.into_iter().zip(ends).map(|(start, end)| start..=end);
            Partitions::within(puzzle.free_numbers(), ranked.collect())
        };
        Self { partitions: gaps.iter().map(partitions).collect(), gaps }
    }

    /// The rows, and then the columns.
    pub(super) fn lines(&self) -> impl Iterator<Item = (&Gap, &Partitions)> {
        self.gaps.iter().zip(self.partitions.iter().cycle())
    }

    pub(super) fn count(&self) -> u64 {
        self.lines().map(|(gap, partitions)| gap.count(partitions)).fold(0, u64::saturating_add)
    }

    /// Refuses more than an encoding may have.
    pub(super) fn within_limits(self) -> Result<Self, Error> {
        let entries = |(gap, partitions): (&Gap, _)| {
            let length = (gap.blanks + gap.givens.len()) as u64;
            gap.count(partitions).saturating_mul(1 + length * (length + 1) / 2)
        };
        let (options, entries) =
            (self.count(), self.lines().map(entries).fold(0, u64::saturating_add));
        if options > MAX_OPTIONS {
            let at_least = if options == u64::MAX { "over " } else { "" };
            refuse!(
                "the lines can be filled in {at_least}{options} ways, and the limit is {MAX_OPTIONS}; give more numbers"
            );
        } else if entries > MAX_ENTRIES {
            refuse!(
                "the ways to fill the lines have {entries} uses of items, and the limit is {MAX_ENTRIES}; give more numbers"
            );
        }
        Ok(self)
    }
}
