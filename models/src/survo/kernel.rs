//! The encoding's own search, for puzzles whose free numbers fit a word.
//!
//! An option is then one word. Choosing it keeps the sets that meet it once in the lines that cross it
//! at a free cell, and the sets that miss it in all others.

use std::convert::Infallible;
use std::ops::Range;

use quadrille_engine::Stop;
use smallvec::SmallVec;

use super::Survo;
use super::sets::Sets;
use crate::{Cell, Table};

pub(super) const MAX_BLANKS: usize = 64;
/// The sets that are sifted between two looks at the limits.
const BATCH: usize = 1 << 16;

pub(super) type Spend<'a> = &'a mut dyn FnMut(u64) -> Result<(), Stop>;

/// A line that has no set yet.
#[derive(Clone, Debug)]
struct Open {
    /// 0 for a row and 1 for a column, and its place among those.
    way: usize,
    place: usize,
    /// Where its sets are.
    sets: Range<usize>,
    /// The numbers that are in any of them, and those in all.
    any: u64,
    all: u64,
}

type LineSets = SmallVec<[Open; 12]>;

#[derive(Clone, Debug)]
pub(super) struct Kernel {
    givens: Table<u32>,
    /// The number that each bit stands for.
    numbers: Vec<u16>,
    /// The open lines' sets at each level, one level after another.
    sets: Vec<u64>,
    lines: LineSets,
    /// The set of each row, and of each column.
    chosen: [Vec<u64>; 2],
    /// The sets that have been made or sifted since the last look at the limits.
    sifted: usize,
}

impl Kernel {
    /// The puzzle must have at most [`MAX_BLANKS`], and no number given twice.
    pub(super) fn new(puzzle: &Survo, all: &Sets) -> Self {
        let numbers = puzzle.free_numbers();
        let mut bits = vec![0; puzzle.cells() + 1];
        numbers.iter().enumerate().for_each(|(bit, &number)| bits[usize::from(number)] = 1 << bit);
        let (mut sets, mut lines, rows) = (Vec::new(), LineSets::new(), puzzle.row_sums.len());
        for (line, (gap, partitions)) in all.lines().enumerate() {
            let start = sets.len();
            let Ok(()) = gap.try_for_each(partitions, &mut |numbers| {
                sets.push(numbers.iter().map(|&number| bits[usize::from(number)]).sum());
                Ok::<_, Infallible>(())
            });
            let (way, place) = line.checked_sub(rows).map_or((0, line), |column| (1, column));
            lines.push(Open { way, place, sets: start..sets.len(), any: 0, all: 0 });
        }
        lines.sort_by_key(|open| open.sets.len());
        let (givens, chosen) =
            (puzzle.givens.clone(), [vec![0; rows], vec![0; lines.len() - rows]]);
        Self { givens, numbers, sifted: sets.len(), sets, lines, chosen }
    }

    /// Adds solutions to `found` until it has all, or so many.
    pub(super) fn search(
        mut self,
        wanted: usize,
        found: &mut Vec<Table<u32>>,
        spend: Spend<'_>,
    ) -> Result<(), Stop> {
        let (lines, end) = (std::mem::take(&mut self.lines), self.sets.len());
        let numbers = (0..self.numbers.len()).map(|bit| 1 << bit).sum();
        spend(0)?;
        let outcome =
            self.descend(&lines, end, [numbers; 2], &mut KernelRun { wanted, found, spend });
        // An answer stands, whatever the limits say now.
        let _ = spend(self.take_nodes());
        outcome
    }

    /// `unplaced` has the numbers that lack a row, and those that lack a column. The buffer is free
    /// from `end` on.
    fn descend(
        &mut self,
        lines: &[Open],
        end: usize,
        unplaced: [u64; 2],
        quest: &mut KernelRun<'_>,
    ) -> Result<(), Stop> {
        let Some((shortest, others)) = lines.split_first() else {
            quest.found.push(self.table());
            return Ok(());
        };
        let room = end + others.iter().map(|open| open.sets.len()).sum::<usize>();
        self.sets.resize(room.max(self.sets.len()), 0);
        for at in shortest.sets.clone() {
            if quest.found.len() >= quest.wanted {
                break;
            }
            if self.sifted >= BATCH {
                (quest.spend)(self.take_nodes())?;
            }
            let (set, mut unplaced) = (self.sets[at], unplaced);
            self.chosen[shortest.way][shortest.place] = set;
            unplaced[shortest.way] ^= set;
            if let Some((mut lines, end)) = self.narrow(others, end, shortest, set)
                && self.propagate(&mut lines, unplaced)
            {
                lines.sort_by_key(|open| open.sets.len());
                self.descend(&lines, end, unplaced, quest)?;
            }
        }
        Ok(())
    }

    /// The other lines once one has a set, and where their sets end; none if one has no set left.
    fn narrow(
        &mut self,
        lines: &[Open],
        mut end: usize,
        chosen: &Open,
        set: u64,
    ) -> Option<(LineSets, usize)> {
        let mut narrowed = LineSets::new();
        for open in lines {
            let (row, column) =
                if open.way == 0 { (open.place, chosen.place) } else { (chosen.place, open.place) };
            let open = match open.way != chosen.way && self.givens[Cell { row, column }] == 0 {
                true => self.sift(open, end, |other| (other & set).is_power_of_two()),
                false => self.sift(open, end, |other| other & set == 0),
            }?;
            end = open.sets.end;
            narrowed.push(open);
        }
        Some((narrowed, end))
    }

    /// Gives a line the numbers that no parallel line can take, and denies it those that one must.
    /// False if a number or a line is left with nothing.
    fn propagate(&mut self, lines: &mut [Open], unplaced: [u64; 2]) -> bool {
        loop {
            let (mut once, mut twice, mut taken) = ([0; 2], [0; 2], [0; 2]);
            for &Open { way, any, all, .. } in &*lines {
                twice[way] |= once[way] & any;
                once[way] |= any;
                taken[way] |= all;
            }
            if once != unplaced {
                return false;
            }
            let mut is_settled = true;
            for open in &mut *lines {
                let (needed, denied) = (open.any & !twice[open.way], taken[open.way] & !open.all);
                if needed & !open.all | denied & open.any != 0 {
                    let keeps = |set| set & (needed | denied) == needed;
                    let Some(sifted) = self.sift(open, open.sets.start, keeps) else {
                        return false;
                    };
                    (*open, is_settled) = (sifted, false);
                }
            }
            if is_settled {
                return true;
            }
        }
    }

    /// Copies those of a line's sets that pass a test to `start`, if there are any.
    #[inline(always)]
    fn sift(&mut self, open: &Open, start: usize, keeps: impl Fn(u64) -> bool) -> Option<Open> {
        let (sets, mut end) = (&mut self.sets[..], start);
        for at in open.sets.clone() {
            let set = sets[at];
            sets[end] = set;
            end += usize::from(keeps(set));
        }
        self.sifted += open.sets.len() + 1;
        let (any, all) =
            sets[start..end].iter().fold((0, !0), |(any, all), set| (any | set, all & set));
        (end > start).then_some(Open { sets: start..end, any, all, ..*open })
    }

    /// The work since the last look, in units that take about as long as the engine's nodes.
    fn take_nodes(&mut self) -> u64 {
        std::mem::take(&mut self.sifted).div_ceil(64) as u64
    }

    fn table(&self) -> Table<u32> {
        let shared = |cell: Cell| self.chosen[0][cell.row] & self.chosen[1][cell.column];
        self.givens.map(|cell, &given| match given {
            0 => self.numbers[shared(cell).trailing_zeros() as usize].into(),
            given => given,
        })
    }
}

struct KernelRun<'a> {
    wanted: usize,
    found: &'a mut Vec<Table<u32>>,
    spend: Spend<'a>,
}
