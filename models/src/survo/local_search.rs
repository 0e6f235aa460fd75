//! Solving by swaps, as a player does: make the swap that most lowers the errors of the sums, and
//! when none does, make a *mutation* of two random swaps.

use std::array::from_fn;

use fearless_simd::{dispatch, i16x16, prelude::*};
use quadrille_engine::{Budget, Stop};
use rand::{Rng, RngExt};

use super::Survo;
use crate::{Cell, Table};

const LANES: usize = 16;
type CellLanes = [i16; LANES];
/// The pairs of cells that are weighed between two looks at the limits.
const BATCH: usize = 1 << 20;

/// Some free cells, one in each lane.
#[derive(Clone, Debug, Default)]
struct Cells {
    numbers: CellLanes,
    /// For the rows and for the columns: the line's place among all lines, and its error.
    lines: [CellLanes; 2],
    errors: [CellLanes; 2],
    /// More than any swap gains, in the lanes that have no cell.
    bars: CellLanes,
}

/// A filled table on its way to a solution. The puzzle must have no contradiction, so that its sums
/// are small.
#[derive(Debug)]
pub(super) struct HillClimber<'a> {
    puzzle: &'a Survo,
    free: Vec<Cell>,
    cells: Vec<Cells>,
    /// What each row, and then each column, has over its sum.
    errors: Vec<i16>,
    /// The swaps and the weighed pairs since the last look at the limits.
    swaps: u64,
    weighed: usize,
}

impl<'a> HillClimber<'a> {
    /// Starts from a table that has the puzzle's givens.
    pub(super) fn new(puzzle: &'a Survo, table: &Table<u32>) -> Self {
        let free: Vec<Cell> = puzzle.free_cells().collect();
        let lanes = |chunk: &[Cell], of: &dyn Fn(Cell) -> usize| -> CellLanes {
            from_fn(|lane| chunk.get(lane).map_or(0, |&cell| of(cell) as i16))
        };
        let cells = free.chunks(LANES).map(|chunk| Cells {
            numbers: lanes(chunk, &|cell| table[cell] as usize),
            lines: [lanes(chunk, &|it| it.row), lanes(chunk, &|it| table.rows() + it.column)],
            bars: from_fn(|lane| if lane < chunk.len() { 0 } else { i16::MAX / 2 }),
            ..Cells::default()
        });
        let errors = puzzle.errors(table).map(|error| error as i16).collect();
        Self { puzzle, cells: cells.collect(), free, errors, swaps: 0, weighed: 0 }
    }

    pub(super) fn table(&self) -> Table<u32> {
        let mut table = self.puzzle.givens.clone();
        for (place, &cell) in self.free.iter().enumerate() {
            table[cell] = self.cells[place / LANES].numbers[place % LANES] as u32;
        }
        table
    }

    /// Fills the free cells at random.
    pub(super) fn shuffle(&mut self, rng: &mut impl Rng) {
        (1..self.free.len()).for_each(|place| self.swap(place, rng.random_range(..=place)));
    }

    /// Climbs until the table is a solution, and gives the mutations; none if so many were too few.
    pub(super) fn solve(
        &mut self,
        most: u64,
        rng: &mut impl Rng,
        budget: &Budget,
    ) -> Result<Option<u64>, Stop> {
        let level = budget.settings().allowed_instructions().level();
        for mutations in 0..=most {
            if mutations > 0 {
                self.mutate(rng);
            }
            while let Some((one, other)) = dispatch!(level, simd => self.best_swap(simd)) {
                self.swap(one, other);
            }
            if self.weighed >= BATCH {
                self.weighed = 0;
                budget.spend(std::mem::take(&mut self.swaps))?;
            }
            if self.errors.iter().all(|&error| error == 0) {
                return Ok(Some(mutations));
            }
        }
        Ok(None)
    }

    fn mutate(&mut self, rng: &mut impl Rng) {
        let free = self.free.len();
        for _ in (0..2).filter(|_| free > 1) {
            let one = rng.random_range(..free);
            self.swap(one, (one + rng.random_range(1..free)) % free);
        }
    }

    fn swap(&mut self, one: usize, other: usize) {
        let number = |place: usize| self.cells[place / LANES].numbers[place % LANES];
        let rise = number(other) - number(one);
        self.swaps += 1;
        for (place, rise) in [(one, rise), (other, -rise)] {
            let (cells, lane) = (&mut self.cells[place / LANES], place % LANES);
            cells.numbers[lane] += rise;
            cells.lines.iter().for_each(|lines| self.errors[lines[lane] as usize] += rise);
        }
    }

    /// The first of the swaps that lower the total error most, if any lowers it.
    #[inline(always)]
    fn best_swap<S: Simd>(&mut self, simd: S) -> Option<(usize, usize)> {
        self.weighed += self.free.len() * self.free.len() / 2 + 8;
        for cells in &mut self.cells {
            for (errors, lines) in cells.errors.iter_mut().zip(&cells.lines) {
                *errors = from_fn(|lane| self.errors[lines[lane] as usize]);
            }
        }
        let mut best = (0, 0);
        for place in 0..self.free.len() {
            let mut least = i16x16::splat(simd, 0);
            for others in &self.cells[place / LANES..] {
                least = least.min(self.changes(simd, place, others));
            }
            best = best.min((least.reduce_min(), place));
        }
        let (change, one) = Some(best).filter(|best| best.0 < 0)?;
        for (group, others) in self.cells.iter().enumerate() {
            let lanes = self.changes(simd, one, others).simd_eq(change).to_bitmask();
            if lanes != 0 {
                return Some((one, LANES * group + lanes.trailing_zeros() as usize));
            }
        }
        None
    }

    /// What swapping a cell with each of some others adds to the total error.
    #[inline(always)]
    fn changes<S: Simd>(&self, simd: S, place: usize, others: &Cells) -> i16x16<S> {
        let (own, lane) = (&self.cells[place / LANES], place % LANES);
        let rise = i16x16::load_array(simd, others.numbers) - own.numbers[lane];
        let mut total = i16x16::load_array(simd, others.bars);
        for way in 0..2 {
            let error = i16x16::splat(simd, own.errors[way][lane]);
            let other = i16x16::load_array(simd, others.errors[way]);
            let change = (error + rise).abs() - error.abs() + (other - rise).abs() - other.abs();
            let is_in_line =
                i16x16::load_array(simd, others.lines[way]).simd_eq(own.lines[way][lane]);
            total += is_in_line.select(i16x16::splat(simd, 0), change);
        }
        total
    }
}
