//! Showing that points have several solutions, without a search.
//!
//! Swapping v and v + 1 in a table gives a table for a neighbouring point. So tables spread from
//! point to point, and a point that two different tables have reached is settled. Equal tables have
//! equal hashes, so a hash can only put that off.

use std::collections::VecDeque;

use quadrille_engine::Stop;

use super::Spend;
use super::tiles::{MAX_LINES, TILE, Tile};
use crate::bits::members;

/// The most numbers in a table, and a little room.
pub(super) const NUMBERS: usize = 32;

/// Each number's cell, from that of 1 on, as `MAX_LINES * row + column`.
pub(super) type Placement = [u8; NUMBERS];

/// What is known of a point. Any greater mark is a hash of its only known table.
pub(super) const SETTLED: u8 = 0;
pub(super) const UNSEEN: u8 = 1;
/// It breaks an inequality.
pub(super) const OUTSIDE: u8 = 2;

/// A power of two, so that a mask does the work of a bounds check.
const MARKS: usize = ((TILE + 1) * (TILE + 1)).next_power_of_two();
/// The tables that spread between two looks at the limits.
const BATCH: u64 = 1 << 14;

type Steps = [u16; MAX_LINES * MAX_LINES];

#[derive(Clone, Copy, Debug)]
struct Wave {
    placement: Placement,
    row: u16,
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
    queue: VecDeque<Wave>,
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
            queue: VecDeque::new(),
        }
    }

    pub(super) fn reset(&mut self, rows: &Tile, columns: &Tile) {
        (self.row_steps, self.column_steps) = (rows.steps(), columns.steps());
        (self.width, self.cells) = (columns.lists.len() + 1, rows.side.cells());
        self.queue.clear();
        for (row, marks) in self.marks.chunks_mut(self.width).take(rows.lists.len() + 1).enumerate() {
            marks.fill(if row < rows.lists.len() { UNSEEN } else { SETTLED });
            marks[self.width - 1] = SETTLED;
        }
    }

    pub(super) fn row(&mut self, row: usize) -> &mut [u8] {
        &mut self.marks[row * self.width..][..self.width]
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
        solutions: &[Placement],
        spend: Spend<'_>,
    ) -> Result<(), Stop> {
        self.row(row)[column] = SETTLED;
        for &placement in solutions {
            let terms = self.number_keys.iter().zip(&placement[..self.cells]);
            let terms = terms.map(|(key, &cell)| key.wrapping_mul(self.cell_keys[usize::from(cell)]));
            let hash = terms.fold(0, u32::wrapping_add);
            self.queue.push_back(Wave { placement, row: row as u16, column: column as u16, hash });
        }
        let mut tables = 0;
        while let Some(wave) = self.queue.pop_front() {
            self.spread(&wave);
            tables += 1;
            if tables == BATCH {
                spend(std::mem::take(&mut tables))?;
            }
        }
        spend(tables)
    }

    fn spread(&mut self, wave: &Wave) {
        let cells = &wave.placement;
        let row_steps = &self.row_steps[usize::from(wave.row)];
        let column_steps = &self.column_steps[usize::from(wave.column)];
        // The cell of v gains 1, and that of v + 1 loses 1.
        let next = |v: usize| cells[(v + 1) % NUMBERS];
        let row_moves: [u8; NUMBERS] = std::array::from_fn(|v| cells[v] & 0o70 | next(v) >> 3);
        let column_moves: [u8; NUMBERS] = std::array::from_fn(|v| cells[v] << 3 | next(v) & 0o7);
        let target = |v: usize| {
            let row = row_steps[usize::from(row_moves[v % NUMBERS] % 64)];
            let column = column_steps[usize::from(column_moves[v % NUMBERS] % 64)];
            (row, column, (usize::from(row) * self.width + usize::from(column)) % MARKS)
        };
        // Most neighbours are settled. Finding the others without a branch lets the loads overlap.
        let open = (0..self.cells - 1)
            .rev()
            .fold(0_u32, |open, v| 2 * open + u32::from(self.marks[target(v).2] != SETTLED));
        for v in members(open).map(|v| v as usize) {
            let (row, column, point) = target(v);
            let key = |cell: u8| self.cell_keys[usize::from(cell)];
            let numbers = self.number_keys[(v + 1) % NUMBERS].wrapping_sub(self.number_keys[v]);
            let hash = wave.hash.wrapping_add(numbers.wrapping_mul(key(cells[v]).wrapping_sub(key(next(v)))));
            let (old, new) = (self.marks[point], ((hash >> 24) as u8).max(OUTSIDE + 1));
            if old != new && old != SETTLED {
                self.marks[point] = if old == UNSEEN { new } else { SETTLED };
                let mut placement = *cells;
                placement.swap(v, (v + 1) % NUMBERS);
                self.queue.push_back(Wave { placement, row, column, hash });
            }
        }
    }
}
