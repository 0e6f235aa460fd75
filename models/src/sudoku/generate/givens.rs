//! Which cells of a full grid stay as givens.

use std::io::Read;
use std::ops::RangeInclusive;

use quadrille_engine::text::{ReadError, decode};
use quadrille_engine::{Budget, Problem, Stop};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::Generator;
use super::local_search::climb;
use super::thinning::Prover;
use crate::error::refuse;
use crate::reading::Layout;
use crate::reading::grids::{Expected, Grid, Grids};
use crate::reading::signs::is_open;
use crate::sudoku::{Move, Sudoku};
use crate::{BoxShape, Cell, Error, Records, Table};

/// The fewest givens of a classic 9x9 with one solution (McGuire, Tugemann and Civario, 2012).
const FEWEST_CLASSIC: usize = 17;
const MAX_PATTERN_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Givens {
    Minimal,
    Counted(RangeInclusive<usize>),
    Placed(Table<bool>),
}

impl Generator {
    /// Reads a grid for [`Self::cells`]. A cell with `.` or `0` is empty, and one with `x` or a symbol is given.
    #[doc(hidden)]
    pub fn read_cells(input: impl Read + Send) -> Result<Table<bool>, ReadError> {
        let cells = |grid: &Grid<'_>| {
            grid.interpret(|_, text| Ok(!is_open(text) || matches!(text, "x" | "X" | "*")))
        };
        let (mut bytes, mut input) = (Vec::new(), decode(input).take(MAX_PATTERN_BYTES as u64 + 1));
        if input.read_to_end(&mut bytes).map_err(|it| ReadError::of_io(&it))? > MAX_PATTERN_BYTES {
            return Err(ReadError::new("this pattern is longer than 1 MB, which is the limit"));
        }
        let text = String::from_utf8_lossy(&bytes);
        // Many draw a given as `#`, which would start a comment.
        let is_drawn = |line: &str| line.chars().all(|it| "#.0_-|+,; \t".contains(it));
        let lines = text.lines().map(|line| {
            if is_drawn(line) { line.replace('#', "x") + "\n" } else { format!("{line}\n") }
        });
        let (text, mut grids) = (String::from_iter(lines), Grids::new(Expected::default(), cells));
        Records::new(text.as_bytes(), Layout::Grids, move |source| grids.next(source)).only()
    }
}

impl Givens {
    /// Refuses what is plainly impossible. The orbits are the sets of cells that are given together.
    pub(super) fn check(&self, blank: &Sudoku, orbits: &[Vec<Cell>]) -> Result<(), Error> {
        let side = blank.side();
        let (least, most) = match self {
            Self::Minimal => return Ok(()),
            Self::Counted(numbers) => (*numbers.start(), *numbers.end()),
            Self::Placed(cells) if (cells.rows(), cells.columns()) != (side, side) => {
                refuse!(
                    "the pattern is {}x{}, and the grid {side}x{side}",
                    cells.rows(),
                    cells.columns()
                )
            }
            Self::Placed(cells) => {
                let marked = cells.values().iter().filter(|&&it| it).count();
                (marked, marked)
            }
        };
        let fewest = match &blank.variant {
            None if blank.shape == BoxShape::CLASSIC => FEWEST_CLASSIC,
            // Two digits that are not given could be swapped.
            variant if variant.as_ref().is_none_or(|it| it.allows_relabelling()) => side - 1,
            _ => 0,
        };
        let mut reached = vec![false; side * side + 1];
        reached[0] = true;
        for size in orbits.iter().map(Vec::len) {
            (size..reached.len()).rev().for_each(|count| reached[count] |= reached[count - size]);
        }
        if least > most.min(side * side) {
            refuse!("a {side}x{side} grid cannot have from {least} to {most} givens");
        } else if most < fewest {
            refuse!("such a puzzle needs {fewest} givens or more to have one solution, not {most}");
        } else if matches!(self, Self::Counted(_))
            && !reached[least..=most.min(side * side)].contains(&true)
        {
            let nearest = (fewest..reached.len())
                .filter(|&it| reached[it])
                .min_by_key(|it| it.abs_diff(least));
            refuse!(
                "{least} givens cannot have this symmetry, but {} can",
                nearest.unwrap_or(side * side)
            );
        }
        Ok(())
    }

    /// Empties cells of a full grid, and perhaps changes its digits. False if no puzzle came of it.
    pub(super) fn choose(
        &self,
        puzzle: &mut Sudoku,
        (problem, nodes): (&Problem<Move>, Option<u64>),
        orbits: &[Vec<Cell>],
        rng: &mut impl Rng,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let mut count = puzzle.givens.values().len();
        let (least, most) = match self {
            Self::Minimal => (0, count),
            Self::Counted(numbers) => (*numbers.start(), count.min(*numbers.end())),
            Self::Placed(cells) => {
                puzzle.givens = puzzle.givens.map(|cell, &own| own * u32::from(cells[cell]));
                return climb(puzzle, &[], rng, budget);
            }
        };
        let wanted = if *self == Self::Minimal { 0 } else { rng.random_range(least..=most) };
        let mut prover = Prover::new(puzzle, || Ok(problem.clone()), nodes, budget)?;
        let mut order = Vec::from_iter(orbits);
        order.shuffle(rng);
        for cells in &order {
            if count > wanted
                && count >= least + cells.len()
                && prover.drop(puzzle, cells, budget)?
            {
                count -= cells.len();
            }
        }
        if count <= most {
            return Ok(true);
        }
        for cells in order {
            if count > most && count >= least + cells.len() && puzzle.givens[cells[0]] > 0 {
                cells.iter().for_each(|&cell| puzzle.givens[cell] = 0);
                count -= cells.len();
            }
        }
        Ok(count <= most && nodes.is_none() && climb(puzzle, orbits, rng, budget)?)
    }
}
