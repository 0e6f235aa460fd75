//! The encoding's own search, for tables whose numbers fit a word.
//!
//! An option is then one word. Choosing it keeps the sets of parallel lines that miss it, and those
//! of crossing lines that meet it once.

use std::ops::Range;

use quadrille_engine::Stop;
use smallvec::SmallVec;

use super::Survo;
use crate::bits::members;
use crate::{Cell, Table};

const MAX_NUMBERS: usize = 64;
/// The sets that are sifted between two looks at the limits.
const BATCH: usize = 1 << 16;

type Spend<'a> = &'a mut dyn FnMut(u64) -> Result<(), Stop>;

/// A line that has no set yet.
#[derive(Clone, Debug)]
struct Open {
    /// The rows come first, and then the columns.
    line: usize,
    /// Where its sets are.
    sets: Range<usize>,
    /// The numbers that are in any of them, and those in all.
    any: u64,
    all: u64,
}

type Lines = SmallVec<[Open; 12]>;

#[derive(Debug)]
pub(super) struct Kernel {
    rows: usize,
    /// The open lines' sets at each level, one level after another. Bit 0 stands for 1.
    sets: Vec<u64>,
    lines: Lines,
    chosen: Vec<u64>,
    found: Vec<Table<u32>>,
    wanted: usize,
    /// The nodes and the sifted sets since the last look at the limits.
    nodes: u64,
    sifted: usize,
}

impl Kernel {
    /// None if the table is too large. The puzzle must have no contradiction but in its sums.
    pub(super) fn new(puzzle: &Survo) -> Option<Self> {
        if puzzle.cells() > MAX_NUMBERS {
            return None;
        }
        let (gaps, partitions) = puzzle.fillable_gaps().ok()?;
        let (mut sets, mut lines) = (Vec::new(), Lines::new());
        let word =
            |numbers: &[u16]| numbers.iter().fold(0, |word, number| word | 1 << (number - 1));
        for (line, gap) in gaps.iter().enumerate() {
            let (start, givens) = (sets.len(), word(&gap.givens));
            let Ok(()) = gap.try_for_each(&partitions, &mut |numbers| {
                sets.push(givens | word(numbers));
                Ok::<_, std::convert::Infallible>(())
            });
            lines.push(Open { line, sets: start..sets.len(), any: 0, all: 0 });
        }
        let (rows, chosen) = (puzzle.row_sums.len(), vec![0; gaps.len()]);
        Some(Self { rows, sets, lines, chosen, found: Vec::new(), wanted: 0, nodes: 0, sifted: 0 })
    }

    /// All solutions, or the first so many.
    pub(super) fn first(
        mut self,
        wanted: usize,
        spend: Spend<'_>,
    ) -> Result<Vec<Table<u32>>, Stop> {
        let (lines, end) = (std::mem::take(&mut self.lines), self.sets.len());
        let numbers = u64::MAX >> (MAX_NUMBERS - self.rows * (lines.len() - self.rows));
        self.wanted = wanted;
        self.search(lines, end, [numbers; 2], spend)?;
        // The answer stands, whatever the limits now say.
        let _ = spend(self.nodes);
        Ok(self.found)
    }

    fn direction(&self, open: &Open) -> usize {
        usize::from(open.line >= self.rows)
    }

    /// `unplaced` has the numbers that lack a row, and those that lack a column. The buffer is free
    /// from `end` on.
    fn search(
        &mut self,
        lines: Lines,
        end: usize,
        unplaced: [u64; 2],
        spend: Spend<'_>,
    ) -> Result<(), Stop> {
        let Some((shortest, others)) = lines.split_first() else {
            self.found.push(self.table());
            return Ok(());
        };
        let room = end + others.iter().map(|open| open.sets.len()).sum::<usize>();
        self.sets.resize(room.max(self.sets.len()), 0);
        for place in shortest.sets.clone() {
            if self.found.len() >= self.wanted {
                break;
            }
            self.nodes += 1;
            if self.sifted >= BATCH {
                self.sifted = 0;
                spend(std::mem::take(&mut self.nodes))?;
            }
            let (set, direction, mut unplaced) =
                (self.sets[place], self.direction(shortest), unplaced);
            self.chosen[shortest.line] = set;
            unplaced[direction] ^= set;
            if let Some((mut lines, end)) = self.narrow(others, end, set, direction)
                && self.propagate(&mut lines, unplaced)
            {
                lines.sort_unstable_by_key(|open| open.sets.len());
                self.search(lines, end, unplaced, spend)?;
            }
        }
        Ok(())
    }

    /// The lines once a set is chosen, and where their sets end; none if one has no set left.
    fn narrow(
        &mut self,
        lines: &[Open],
        mut end: usize,
        set: u64,
        direction: usize,
    ) -> Option<(Lines, usize)> {
        let mut narrowed = Lines::new();
        for open in lines {
            let open = match self.direction(open) == direction {
                true => self.sift(open, end, |other| other & set == 0),
                false => self.sift(open, end, |other| (other & set).is_power_of_two()),
            }?;
            end = open.sets.end;
            narrowed.push(open);
        }
        Some((narrowed, end))
    }

    /// Gives a line the numbers that no parallel line can take, and denies it those that one must.
    /// False if a number or a line is left with nothing.
    fn propagate(&mut self, lines: &mut Lines, unplaced: [u64; 2]) -> bool {
        loop {
            let (mut once, mut twice, mut taken) = ([0; 2], [0; 2], [0; 2]);
            for open in &*lines {
                let direction = self.direction(open);
                twice[direction] |= once[direction] & open.any;
                once[direction] |= open.any;
                taken[direction] |= open.all;
            }
            if once != unplaced {
                return false;
            }
            let mut is_settled = true;
            for open in &mut *lines {
                let direction = self.direction(open);
                let (needed, denied) = (open.any & !twice[direction], taken[direction] & !open.all);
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
        for place in open.sets.clone() {
            let set = sets[place];
            sets[end] = set;
            end += usize::from(keeps(set));
        }
        self.sifted += open.sets.len();
        let (any, all) =
            sets[start..end].iter().fold((0, !0), |(any, all), set| (any | set, all & set));
        (end > start).then_some(Open { line: open.line, sets: start..end, any, all })
    }

    fn table(&self) -> Table<u32> {
        let (rows, columns) = self.chosen.split_at(self.rows);
        let number = |Cell { row, column }| members(rows[row] & columns[column]).sum::<u32>() + 1;
        Table::from_fn(rows.len(), columns.len(), number)
    }
}
