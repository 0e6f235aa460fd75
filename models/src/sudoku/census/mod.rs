//! The number of full grids, and of essentially different ones.
//!
//! By Burnside's lemma, the classes are the mean number of grids that a map leaves as they are.
//! Conjugate maps leave equally many, so one of each class is counted.

mod fixed;
mod group;

use quadrille_engine::{BigUint, Budget, Job, LongRun, Problem, Settings, Stats, Stop, Subtotal};

use super::maps::{cell_maps, factorial};
use super::{Move, Sudoku};
use crate::error::refuse;
use crate::grid::Bands;
use crate::{BoxShape, Error, Model};
use group::Class;

/// The longest side for which the engine counts all grids unaided.
const MAX_SMALL_SIDE: usize = 6;

/// A count of all full grids with boxes of some shape.
///
/// ```
/// use quadrille_models::BoxShape;
/// use quadrille_models::engine::{LongRun, Settings};
/// use quadrille_models::sudoku::Census;
///
/// let (total, _) = Census::new(BoxShape::new(2, 3)?)?.classes().count(&LongRun::new(), &Settings::new())?;
/// assert_eq!(total.to_string(), "49");
/// # Ok::<(), quadrille_models::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Census {
    shape: BoxShape,
    counts_classes: bool,
}

/// The first pieces are the kinds of first band, if the grid is 9x9. Each further one is a class of maps
/// of cells with a class of relabellings.
struct Pieces {
    census: Census,
    bands: Option<Bands>,
    cells: Vec<Class>,
    numbers: Vec<Class>,
    sudoku: Problem<Move>,
    /// It keeps the time for the engine's searches.
    budget: Budget,
}

impl Census {
    /// A census of the grids with boxes of 3x3, or of up to six cells.
    pub fn new(shape: BoxShape) -> Result<Self, Error> {
        if shape.side() > MAX_SMALL_SIDE && (shape.rows(), shape.columns()) != (3, 3) {
            refuse!(
                "a census takes boxes of 3x3 or of up to {MAX_SMALL_SIDE} cells: grids with boxes of {shape} are far too many to search, and only 3x3 has a method of its own here"
            );
        }
        Ok(Self { shape, counts_classes: false })
    }

    /// Counts equivalent grids as one.
    pub fn classes(self) -> Self {
        Self { counts_classes: true, ..self }
    }

    /// Whether the engine takes part. The bands alone count all 9x9 grids.
    #[doc(hidden)]
    pub fn searches(&self) -> bool {
        self.counts_classes || self.shape.side() <= MAX_SMALL_SIDE
    }

    /// Counts, perhaps one shard or with a checkpoint, and gives what that took.
    pub fn count(&self, run: &LongRun, settings: &Settings) -> Result<(Subtotal, Stats), Error> {
        let (mut cells, mut numbers) =
            (group::cell_classes(self.shape), group::number_classes(self.shape.side()));
        if !self.counts_classes {
            cells.truncate(1);
            numbers.truncate(1);
        }
        let pieces = Pieces {
            census: *self,
            bands: (self.shape.side() > MAX_SMALL_SIDE).then(|| Bands::new(9)),
            cells,
            numbers,
            sudoku: Sudoku::empty(self.shape).encode()?,
            budget: Budget::new(
                &settings.clone().threads(1).solution_limit(u64::MAX).progress(|_| ()),
            ),
        };
        Ok(run.count(&pieces, settings)?)
    }
}

impl Pieces {
    fn kinds(&self) -> usize {
        self.bands.as_ref().map_or(0, |bands| bands.pieces() as usize)
    }
}

impl Job for Pieces {
    fn name(&self) -> String {
        let what = if self.census.counts_classes { "classes" } else { "grids" };
        format!("sudoku census {} {what}, version 1", self.census.shape)
    }

    fn pieces(&self) -> u64 {
        (self.kinds() + self.cells.len() * self.numbers.len()) as u64
    }

    fn divisor(&self) -> u64 {
        let maps = cell_maps(self.census.shape) * factorial(self.census.shape.side());
        if self.census.counts_classes { maps.try_into().expect("the boxes are small") } else { 1 }
    }

    fn count(&self, piece: u64, spend: &dyn Fn(u64) -> Result<(), Stop>) -> Result<BigUint, Stop> {
        let pair = match (&self.bands, (piece as usize).checked_sub(self.kinds())) {
            (Some(bands), None) => return bands.count(piece, &|_| Ok(())),
            // The bands have counted what the identity leaves.
            (Some(_), Some(0)) => return Ok(BigUint::ZERO),
            (_, pair) => pair.unwrap_or(0),
        };
        let (cells, numbers) =
            (&self.cells[pair / self.numbers.len()], &self.numbers[pair % self.numbers.len()]);
        let settings = self.budget.settings_left();
        let (count, stats) = fixed::count(&self.sudoku, cells, numbers, settings);
        let _ = spend(stats.nodes);
        count.stop().map_or_else(|| Ok(count.found() * &cells.size * &numbers.size), Err)
    }
}
