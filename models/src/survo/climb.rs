//! Solving by swaps, as a player does: make the swap that most lowers the errors of the sums, and
//! when none does, make a *mutation* of two random swaps.

use std::array::from_fn;

use rand::{Rng, RngExt};

use super::Survo;
use crate::{Cell, Table};

const LANES: usize = 8;
type Lanes = [i16; LANES];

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
}

impl<'a> Climber<'a> {
    /// Starts from a table that has the puzzle's givens.
    pub(super) fn new(puzzle: &'a Survo, table: &Table<u32>) -> Self {
        let free: Vec<Cell> = puzzle.free_cells().collect();
        let lanes = |chunk: &[Cell], of: &dyn Fn(Cell) -> usize| -> Lanes {
            from_fn(|lane| chunk.get(lane).map_or(0, |&cell| of(cell) as i16))
        };
        let cells = free.chunks(LANES).map(|chunk| Cells {
            numbers: lanes(chunk, &|cell| table[cell] as usize),
            lines: [lanes(chunk, &|it| it.row), lanes(chunk, &|it| table.rows() + it.column)],
            bars: from_fn(|lane| if lane < chunk.len() { 0 } else { i16::MAX / 2 }),
            ..Cells::default()
        });
        let errors = puzzle.errors(table).map(|error| error as i16).collect();
        Self { puzzle, cells: cells.collect(), free, errors }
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
    pub(super) fn solve(&mut self, most: u64, rng: &mut impl Rng) -> Option<u64> {
        for mutations in 0..=most {
            if mutations > 0 {
                self.mutate(rng);
            }
            while let Some((one, other)) = self.best_swap() {
                self.swap(one, other);
            }
            if self.errors.iter().all(|&error| error == 0) {
                return Some(mutations);
            }
        }
        None
    }

    pub(super) fn mutate(&mut self, rng: &mut impl Rng) {
        let free = self.free.len();
        for _ in (0..2).filter(|_| free > 1) {
            let one = rng.random_range(..free);
            self.swap(one, (one + rng.random_range(1..free)) % free);
        }
    }

    fn swap(&mut self, one: usize, other: usize) {
        let number = |place: usize| self.cells[place / LANES].numbers[place % LANES];
        let rise = number(other) - number(one);
        for (place, rise) in [(one, rise), (other, -rise)] {
            let (cells, lane) = (&mut self.cells[place / LANES], place % LANES);
            cells.numbers[lane] += rise;
            cells.lines.iter().for_each(|lines| self.errors[lines[lane] as usize] += rise);
        }
    }

    /// The first of the swaps that lower the total error most, if any lowers it.
    fn best_swap(&mut self) -> Option<(usize, usize)> {
        for cells in &mut self.cells {
            cells.errors = cells.lines.map(|lines| lines.map(|line| self.errors[line as usize]));
        }
        let (mut best, mut one) = (0, None);
        for place in 0..self.free.len() {
            let mut least = [0; LANES];
            for others in &self.cells[place / LANES..] {
                let changes = self.changes(place, others);
                for lane in 0..LANES {
                    least[lane] = least[lane].min(changes[lane]);
                }
            }
            let least = least.into_iter().fold(0, i16::min);
            (best, one) = if least < best { (least, Some(place)) } else { (best, one) };
        }
        let one = one?;
        let mut changes = self.cells.iter().flat_map(|others| self.changes(one, others));
        Some((one, changes.position(|change| change == best)?))
    }

    /// What swapping a cell with each of some others adds to the total error.
    #[inline(always)]
    fn changes(&self, place: usize, others: &Cells) -> Lanes {
        let (own, at, mut changes) = (&self.cells[place / LANES], place % LANES, others.bars);
        for way in 0..2 {
            let (line, error) = (own.lines[way][at], own.errors[way][at]);
            for (lane, total) in changes.iter_mut().enumerate() {
                let (rise, other) =
                    (others.numbers[lane] - own.numbers[at], others.errors[way][lane]);
                let change =
                    (error + rise).abs() - error.abs() + (other - rise).abs() - other.abs();
                *total += change & -i16::from(line != others.lines[way][lane]);
            }
        }
        changes
    }
}
