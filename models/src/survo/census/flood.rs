//! Showing that points have several solutions, without a search.
//!
//! Swapping v and v + 1 in a table gives a table for a neighbouring point. So tables spread from
//! point to point, and a point that two different tables have reached is settled. Equal tables have
//! equal hashes, so a hash can only put that off.

use fixedbitset::FixedBitSet;
use quadrille_engine::Stop;

use super::Spend;
use super::tiles::{STEPS, Steps, TILE, Tile};
use crate::bits::members;

/// The most numbers in a table, and room to read them eight at a time.
pub(super) const NUMBERS: usize = 33;

/// Each number's cell, from that of 1 on, as `MAX_LINES * row + column`.
pub(super) type CellsOfNumbers = [u8; NUMBERS];

/// What is known of a point. Any greater mark is a hash of its only known table.
const SETTLED: u8 = 0;
const UNSEEN: u8 = 1;
/// It breaks an inequality.
pub(super) const OUTSIDE: u8 = 2;

/// A power of two, so that a mask does the work of a bounds check.
const MARKS: usize = ((TILE + 1) * (TILE + 1)).next_power_of_two();
/// The tables that spread between two looks at the limits.
const BATCH: u64 = 1 << 14;
const GROUP: usize = 16;
/// The room that an empty queue keeps.
const KEPT: usize = 512;

#[derive(Clone, Copy, Debug)]
struct QueueEntry {
    placement: CellsOfNumbers,
    column: u16,
    hash: u32,
}

/// The marks of the points of a row tile and a column tile. A last row and a last column, always
/// settled, stand for all other points.
#[derive(Debug)]
pub(super) struct Flood {
    marks: Box<[u8; MARKS]>,
    width: usize,
    pub(super) row_steps: Vec<Steps>,
    pub(super) column_steps: Vec<Steps>,
    cells: usize,
    /// A table's hash is the sum, over its numbers, of the number's key times its cell's.
    number_keys: [u32; NUMBERS],
    cell_keys: [u32; 256],
    /// The tables that are yet to spread, by rows. Those of one row reach the same few rows, which
    /// then stay in the cache.
    queues: Vec<Vec<QueueEntry>>,
    waiting: FixedBitSet,
}

impl Flood {
    pub(super) fn new(mut random: impl FnMut() -> u32) -> Self {
        Self {
            marks: vec![SETTLED; MARKS].try_into().expect("it has that length"),
            width: 0,
            row_steps: Vec::new(),
            column_steps: Vec::new(),
            cells: 0,
            number_keys: std::array::from_fn(|_| random()),
            cell_keys: std::array::from_fn(|_| random()),
            queues: vec![Vec::new(); TILE],
            waiting: FixedBitSet::with_capacity(TILE),
        }
    }

    pub(super) fn reset(&mut self, rows: &Tile, columns: &Tile) {
        (self.row_steps, self.column_steps) = (rows.steps(), columns.steps());
        (self.width, self.cells) = (columns.lists.len() + 1, rows.side.cells());
        self.queues.fill(Vec::new());
        self.waiting.clear();
        for (row, marks) in self.marks.chunks_mut(self.width).take(rows.lists.len() + 1).enumerate()
        {
            marks.fill(if row < rows.lists.len() { UNSEEN } else { SETTLED });
            marks[self.width - 1] = SETTLED;
        }
    }

    pub(super) fn row(&mut self, row: usize) -> &mut [u8] {
        &mut self.marks[row * self.width..][..self.width]
    }

    /// The first column from `start` on whose point in a row is neither settled nor outside.
    pub(super) fn next_open(&mut self, row: usize, start: usize) -> Option<usize> {
        let skipped =
            self.row(row)[start..].iter().position(|mark| !matches!(*mark, SETTLED | OUTSIDE));
        Some(start + skipped?)
    }

    /// Marks each point of a row as outside if that of an earlier row is.
    pub(super) fn inherit(&mut self, row: usize, earlier: usize) {
        let (before, own) = self.marks.split_at_mut(row * self.width);
        for (mark, &other) in own.iter_mut().zip(&before[earlier * self.width..][..self.width]) {
            *mark = if other == OUTSIDE { OUTSIDE } else { *mark };
        }
    }

    /// Settles a point, and spreads its solutions as far as they go.
    pub(super) fn pour(
        &mut self,
        (row, column): (usize, usize),
        solutions: &[CellsOfNumbers],
        spend: Spend<'_>,
    ) -> Result<(), Stop> {
        self.row(row)[column] = SETTLED;
        for &placement in solutions {
            let terms = self.number_keys.iter().zip(&placement[..self.cells]);
            let terms =
                terms.map(|(key, &cell)| key.wrapping_mul(self.cell_keys[usize::from(cell)]));
            let hash = terms.fold(0, u32::wrapping_add);
            self.queues[row].push(QueueEntry { placement, column: column as u16, hash });
            self.waiting.insert(row);
        }
        let (mut entries, mut tables) = (Vec::new(), 0);
        while let Some(row) = self.waiting.minimum() {
            self.waiting.remove(row);
            std::mem::swap(&mut entries, &mut self.queues[row]);
            self.spread(row, &entries);
            tables += entries.len() as u64;
            entries.clear();
            entries.shrink_to(KEPT);
            if tables >= BATCH {
                spend(std::mem::take(&mut tables))?;
            }
        }
        spend(tables)
    }

    /// Spreads the entries of one row. Most neighbours are settled, so a first pass over a group finds
    /// the others without a branch, which lets its loads overlap.
    fn spread(&mut self, row: usize, entries: &[QueueEntry]) {
        let rows = self.row_steps[row];
        let starts = rows.map(|row| u32::from(row) * self.width as u32);
        for group in entries.chunks(GROUP) {
            let mut swaps = [0; GROUP];
            for (entry, swaps) in group.iter().zip(&mut swaps) {
                *swaps = self.useful_swaps(entry, &starts);
            }
            for (entry, swaps) in group.iter().zip(swaps) {
                members(swaps).for_each(|v| self.swap(entry, v as usize, &rows, &starts));
            }
        }
    }

    /// The swaps that lead to a point that is not settled. Bit 0 stands for that of 1 and 2.
    #[inline(always)]
    fn useful_swaps(&self, entry: &QueueEntry, starts: &Steps<u32>) -> u32 {
        let (columns, mut swaps) = (&self.column_steps[usize::from(entry.column)], 0);
        let eight = |at: usize| {
            u64::from_be_bytes(*entry.placement[at..].first_chunk().expect("there is room"))
        };
        for at in (0..(self.cells - 1).div_ceil(8)).rev().map(|word| 8 * (word % 4)) {
            let (row_steps, column_steps) = steps(eight(at), eight(at + 1));
            for byte in 0..8 {
                let step = |steps: u64| (steps >> (8 * byte)) as usize % STEPS;
                let point = starts[step(row_steps)] + u32::from(columns[step(column_steps)]);
                swaps = 2 * swaps + u32::from(self.marks[point as usize % MARKS] != SETTLED);
            }
        }
        swaps & ((1 << (self.cells - 1)) - 1)
    }

    /// Takes a table to a neighbouring point, and queues it there if it is news.
    #[inline(always)]
    fn swap(&mut self, entry: &QueueEntry, v: usize, rows: &Steps, starts: &Steps<u32>) {
        let (own, next) = (entry.placement[v], entry.placement[v + 1]);
        let (row_step, column_step) = steps(own.into(), next.into());
        let column = self.column_steps[usize::from(entry.column)][column_step as usize];
        let mark =
            &mut self.marks[(starts[row_step as usize] + u32::from(column)) as usize % MARKS];
        let numbers = self.number_keys[v + 1].wrapping_sub(self.number_keys[v]);
        let cells =
            self.cell_keys[usize::from(own)].wrapping_sub(self.cell_keys[usize::from(next)]);
        let hash = entry.hash.wrapping_add(numbers.wrapping_mul(cells));
        let new = ((hash >> 24) as u8).max(OUTSIDE + 1);
        if *mark != new && *mark != SETTLED {
            *mark = if *mark == UNSEEN { new } else { SETTLED };
            let row = usize::from(rows[row_step as usize]);
            let placement =
                &mut self.queues[row].push_mut(QueueEntry { column, hash, ..*entry }).placement;
            (placement[v], placement[v + 1]) = (next, own);
            self.waiting.insert(row);
        }
    }
}

/// The steps of the rows and of the columns when one cell gains 1 and another loses 1. Each byte has
/// a pair of cells.
#[inline(always)]
fn steps(gainers: u64, losers: u64) -> (u64, u64) {
    const LOW: u64 = u64::from_le_bytes([0o7; 8]);
    (gainers & LOW << 3 | losers >> 3 & LOW, (gainers & LOW) << 3 | losers & LOW)
}
