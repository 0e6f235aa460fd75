//! Making puzzles that have exactly one solution.

use std::ops::ControlFlow;

use quadrille_engine::{Budget, Count, Settings, Stats, Stop};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::kernel::{Kernel, MAX_BLANKS};
use super::rating::{PATIENCE, RUNS};
use super::sets::Sets;
use super::{Rating, Survo, check_size};
use crate::error::refuse;
use crate::search::attempts;
use crate::{Cell, Error, Table};

/// A puzzle is dropped if its proof has more options, or looks at the limits more often, than this.
const MAX_PROOF: (u64, u32) = (300_000, 300);
/// The swaps that are tried on a table in the order of its weights, for each of its cells.
const STEPS: usize = 3;
/// The runs of a rough rating, which must be this close to the wanted stars to earn a full one.
const ROUGH_RUNS: u64 = 20;
const ROUGH_FACTOR: f64 = 1.3;

/// A recipe for puzzles that have exactly one solution.
///
/// ```
/// use quadrille_models::engine::Settings;
/// use quadrille_models::survo::Generator;
///
/// let mut sheet = Vec::new();
/// Generator::new(3, 4)?.givens(0)?.stars(2)?.generate(5, 2026, &Settings::new(), |puzzle| {
///     sheet.push(puzzle.drawing().line());
///     std::ops::ControlFlow::Continue(())
/// })?;
/// assert_eq!(sheet.len(), 5);
/// # Ok::<(), quadrille_models::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Generator {
    rows: usize,
    columns: usize,
    givens: Option<usize>,
    stars: Option<u32>,
}

impl Generator {
    /// Puzzles of some size, with no given that a short proof can do without.
    pub fn new(rows: usize, columns: usize) -> Result<Self, Error> {
        check_size(rows, columns)?;
        Ok(Self { rows, columns, givens: None, stars: None })
    }

    /// Asks for exactly so many givens. With 0 the puzzles are open.
    pub fn givens(self, givens: usize) -> Result<Self, Error> {
        let (cells, Self { rows, columns, .. }) = (self.rows * self.columns, self);
        let least = cells.saturating_sub(MAX_BLANKS);
        if !(least..cells).contains(&givens) {
            refuse!(
                "a new puzzle has 1 to {MAX_BLANKS} empty cells, so the limit for {rows}x{columns} is {least} to {} givens",
                cells - 1
            );
        }
        Ok(Self { givens: Some(givens), ..self })
    }

    /// Asks for 1 to 5 stars, as [`Survo::rate`] gives them with the seed 0. Unless their number is
    /// fixed, givens are added to ease a puzzle.
    pub fn stars(self, stars: u32) -> Result<Self, Error> {
        if !(1..=5).contains(&stars) {
            refuse!("a puzzle has 1 to 5 stars, not {stars}");
        }
        Ok(Self { stars: Some(stars), ..self })
    }

    /// Passes `wanted` different puzzles to `visit`, the same for a seed on any number of threads. It
    /// fails, perhaps after some, if many attempts bring no new one.
    pub fn generate(
        &self,
        wanted: u64,
        seed: u64,
        settings: &Settings,
        visit: impl FnMut(Survo) -> ControlFlow<()> + Send,
    ) -> Result<(Count, Stats), Error> {
        if self.givens == Some(0) {
            // Sums near the mean have the most sets, and even this table has some of those.
            let draft = self.sorted(|cell| (cell.row * self.columns + cell.column) as u64);
            Sets::all(&draft.puzzle()).within_limits()?;
        }
        let attempt = |rng: &mut _, budget: &_| self.attempt(rng, budget);
        let (count, stats) =
            attempts::gather(wanted, (seed, &format!("{self:?}")), settings, attempt, visit);
        if let Some(found) = count.exact().filter(|&found| *found < wanted.into()) {
            return Err(Error::Exhausted(format!(
                "only {found} of {wanted} such puzzles were found, and there may be no more; try another size, other stars or other givens"
            )));
        }
        Ok((count, stats))
    }

    fn attempt(&self, rng: &mut impl Rng, budget: &Budget) -> Result<Option<Survo>, Stop> {
        let mut draft = self.sorted(|_| rng.next_u64());
        draft.cells.shuffle(rng);
        draft.givens = draft.cells.len();
        draft.thin(self.givens.unwrap_or(0), budget)?;
        if self.givens.is_some_and(|givens| givens < draft.givens) {
            draft = self.extreme(rng);
            if draft.is_unique(budget)? != Some(true) {
                return Ok(None);
            }
            draft.wander(rng, budget)?;
        }
        let Some(stars) = self.stars else { return Ok(Some(draft.puzzle())) };
        let (floor, ceiling) = Rating::bounds(stars);
        let patience = ceiling.map_or(PATIENCE, |most| most + most / 2);
        while draft.givens < draft.cells.len() {
            let puzzle = draft.puzzle();
            let rough = Rating::measure(&puzzle, ROUGH_RUNS, patience, 0, budget)?.mean();
            if rough * ROUGH_FACTOR < floor as f64 {
                break;
            }
            // Cut short at the ceiling, a rating still tells whether the stars are these.
            let patience = ceiling.unwrap_or(floor) + 1;
            if ceiling.is_none_or(|most| rough <= most as f64 * ROUGH_FACTOR)
                && Rating::measure(&puzzle, RUNS, patience, 0, budget)?.stars() == stars
            {
                return Ok(Some(puzzle));
            }
            draft.givens += if self.givens.is_none() { 1 } else { draft.cells.len() };
        }
        Ok(None)
    }

    /// The numbers in the order of their cells' weights.
    fn sorted(&self, mut weight: impl FnMut(Cell) -> u64) -> Draft {
        let mut cells: Vec<Cell> = Cell::all(self.rows, self.columns).collect();
        cells.sort_by_cached_key(|&cell| weight(cell));
        let table = Table::filled(self.rows, self.columns, cells.iter().copied().zip(1..));
        Draft { table, cells, givens: self.givens.unwrap_or(0) }
    }

    /// A table in the order of its lines' random weights, added up. Unless those tie, no other table
    /// has such a great weighted total, so none has its sums.
    fn extreme(&self, rng: &mut impl Rng) -> Draft {
        let lines: Vec<u64> =
            (0..self.rows + self.columns).map(|_| rng.next_u32().into()).collect();
        let mut draft = self.sorted(|cell| lines[cell.row] + lines[self.rows + cell.column]);
        draft.cells.shuffle(rng);
        draft
    }
}

/// A solution, of which the first few of `cells` are given.
struct Draft {
    table: Table<u32>,
    cells: Vec<Cell>,
    givens: usize,
}

impl Draft {
    fn puzzle(&self) -> Survo {
        let (table, givens) = (&self.table, &self.cells[..self.givens]);
        Survo {
            givens: Table::filled(
                table.rows(),
                table.columns(),
                givens.iter().map(|&it| (it, table[it])),
            ),
            row_sums: (0..table.rows()).map(|row| table.row(row).iter().sum()).collect(),
            column_sums: (0..table.columns()).map(|column| table.column(column).sum()).collect(),
        }
    }

    /// Whether a short search proves the puzzle unique; none if it cannot tell.
    fn is_unique(&self, budget: &Budget) -> Result<Option<bool>, Stop> {
        let puzzle = self.puzzle();
        let sets = (self.cells.len() - self.givens <= MAX_BLANKS).then(|| Sets::all(&puzzle));
        let sets = sets.and_then(|sets| sets.within_limits().ok());
        let Some(sets) = sets.filter(|sets| sets.count() <= MAX_PROOF.0) else { return Ok(None) };
        let found =
            Kernel::new(&puzzle, &sets).briefly(2, MAX_PROOF.1, &mut |it| budget.spend(it))?;
        Ok(found.map(|found| found.len() == 1))
    }

    /// Drops each given that is not needed, until only so many are left.
    fn thin(&mut self, least: usize, budget: &Budget) -> Result<(), Stop> {
        for place in (0..self.givens).rev() {
            if self.givens > least {
                self.givens -= 1;
                self.cells.swap(place, self.givens);
                self.givens += usize::from(self.is_unique(budget)? != Some(true));
            }
        }
        Ok(())
    }

    /// Swaps numbers that are close, and undoes each swap that the puzzle's uniqueness may not survive.
    fn wander(&mut self, rng: &mut impl Rng, budget: &Budget) -> Result<(), Stop> {
        let (cells, mut doubts) = (self.cells.len() as u32, 0);
        for _ in 0..STEPS * self.cells.len() {
            let low = rng.random_range(1..=cells);
            let swapped = self.table.swapped(low, cells.min(low + rng.random_range(1..=3)));
            let before = std::mem::replace(&mut self.table, swapped);
            let is_unique = self.is_unique(budget)?;
            if is_unique != Some(true) {
                self.table = before;
            }
            doubts += u32::from(is_unique.is_none());
            if doubts > cells / 4 {
                break;
            }
        }
        Ok(())
    }
}
