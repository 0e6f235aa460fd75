//! Solving by swaps, as a player does: make the swap that most lowers the errors of the sums, and
//! when none does, make a *mutation* of two random swaps.

use std::array::from_fn;

use quadrille_engine::Stop;
use rand::{Rng, RngExt};
use wide::i16x8 as Lanes;

use super::Survo;
use crate::search::Campaign;
use crate::{Cell, Table};

const LANES: usize = 8;
/// The pairs of cells that are weighed between two looks at the limits.
const BATCH: usize = 1 << 20;

/// Some free cells, one in each lane.
#[derive(Clone, Debug, Default)]
struct Cells {
    numbers: Lanes,
    /// For the rows and for the columns: the line's place among all lines, and its error.
    lines: [Lanes; 2],
    errors: [Lanes; 2],
    /// More than any swap gains, in the lanes that have no cell.
    bars: Lanes,
}

/// A filled table on its way to a solution. The puzzle must have no contradiction, so that its sums
/// are small.
#[derive(Debug)]
pub(super) struct Climber<'a> {
    puzzle: &'a Survo,
    free: Vec<Cell>,
    cells: Vec<Cells>,
    /// What each row, and then each column, has over its sum.
    errors: Vec<i16>,
    /// The swaps and the weighed pairs since the last look at the limits.
    swaps: u64,
    weighed: usize,
}

impl<'a> Climber<'a> {
    /// Starts from a table that has the puzzle's givens.
    pub(super) fn new(puzzle: &'a Survo, table: &Table<u32>) -> Self {
        let free: Vec<Cell> = puzzle.free_cells().collect();
        let lanes = |chunk: &[Cell], of: &dyn Fn(Cell) -> usize| -> Lanes {
            Lanes::from_array(from_fn(|lane| chunk.get(lane).map_or(0, |&cell| of(cell) as i16)))
        };
        let cells = free.chunks(LANES).map(|chunk| Cells {
            numbers: lanes(chunk, &|cell| table[cell] as usize),
            lines: [lanes(chunk, &|it| it.row), lanes(chunk, &|it| table.rows() + it.column)],
            bars: Lanes::splat(i16::MAX / 2) - lanes(chunk, &|_| i16::MAX as usize / 2),
            ..Cells::default()
        });
        let errors = puzzle.errors(table).map(|error| error as i16).collect();
        Self { puzzle, cells: cells.collect(), free, errors, swaps: 0, weighed: 0 }
    }

    pub(super) fn table(&self) -> Table<u32> {
        let mut table = self.puzzle.givens.clone();
        for (place, &cell) in self.free.iter().enumerate() {
            table[cell] = self.cells[place / LANES].numbers.as_array()[place % LANES] as u32;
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
        campaign: &mut Campaign,
    ) -> Result<Option<u64>, Stop> {
        for mutations in 0..=most {
            if mutations > 0 {
                self.mutate(rng);
            }
            while let Some((one, other)) = self.best_swap() {
                self.swap(one, other);
            }
            if self.weighed >= BATCH {
                self.weighed = 0;
                campaign.spend(std::mem::take(&mut self.swaps))?;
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
        let number = |place: usize| self.cells[place / LANES].numbers.as_array()[place % LANES];
        let rise = number(other) - number(one);
        self.swaps += 1;
        for (place, rise) in [(one, rise), (other, -rise)] {
            let (cells, lane) = (&mut self.cells[place / LANES], place % LANES);
            cells.numbers.as_mut_array()[lane] += rise;
            cells
                .lines
                .iter()
                .for_each(|lines| self.errors[lines.as_array()[lane] as usize] += rise);
        }
    }

    /// The first of the swaps that lower the total error most, if any lowers it.
    fn best_swap(&mut self) -> Option<(usize, usize)> {
        self.weighed += self.free.len() * self.free.len() / 2 + LANES;
        for cells in &mut self.cells {
            for (errors, lines) in cells.errors.iter_mut().zip(&cells.lines) {
                *errors =
                    Lanes::from_array(from_fn(|lane| self.errors[lines.as_array()[lane] as usize]));
            }
        }
        let least = |place: usize| {
            let later = self.cells[place / LANES..].iter().map(self.changes(place));
            later.fold(Lanes::ZERO, Lanes::min).reduce_min()
        };
        let (best, one) =
            (0..self.free.len()).map(|place| (least(place), place)).min().filter(|it| it.0 < 0)?;
        let changes = self.cells.iter().map(self.changes(one));
        let (group, lanes) = changes
            .map(|it| it.simd_eq(Lanes::splat(best)).to_bitmask())
            .enumerate()
            .find(|it| it.1 != 0)?;
        Some((one, LANES * group + lanes.trailing_zeros() as usize))
    }

    /// What swapping a cell with each of some others adds to the total error.
    #[inline(always)]
    fn changes(&self, place: usize) -> impl Fn(&Cells) -> Lanes {
        let own = &self.cells[place / LANES];
        let splat = |lanes: &Lanes| Lanes::splat(lanes.as_array()[place % LANES]);
        let number = splat(&own.numbers);
        let rows = (splat(&own.lines[0]), splat(&own.errors[0]));
        let columns = (splat(&own.lines[1]), splat(&own.errors[1]));
        move |others| {
            let rise = others.numbers - number;
            let change = |(line, error): (Lanes, Lanes), way: usize| {
                let other = others.errors[way];
                let change =
                    (error + rise).abs() - error.abs() + (other - rise).abs() - other.abs();
                change & !line.simd_eq(others.lines[way])
            };
            change(rows, 0) + change(columns, 1) + others.bars
        }
    }
}
