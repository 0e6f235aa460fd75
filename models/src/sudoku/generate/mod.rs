//! Making grids, and puzzles that have exactly one solution.

mod filling;
mod givens;
mod local_search;
mod pattern;
mod thinning;

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::atomic::{AtomicBool, Ordering};

use quadrille_engine::{Budget, Count, Settings, Stats};
use rand::rngs::ChaCha8Rng;

use super::steps::Techniques;
use super::{Level, Sudoku};
use crate::error::refuse;
use crate::search::attempts;
use crate::{Error, Model, Table};
use givens::Givens;
pub use pattern::Pattern;

/// The longest side of a puzzle that is proved minimal. In a larger one, each given gets so many nodes.
const MAX_MINIMAL_SIDE: usize = 16;
const NODES: u64 = 20_000;

/// A recipe for puzzles that have exactly one solution.
///
/// ```
/// use quadrille_models::BoxShape;
/// use quadrille_models::engine::Settings;
/// use quadrille_models::sudoku::{Generator, Level, Pattern, Sudoku};
///
/// let recipe = Generator::new(&Sudoku::empty(BoxShape::new(3, 3)?));
/// let mut sheet = Vec::new();
/// recipe.level(Level::Locked).pattern(Pattern::HalfTurn).generate(3, 2026, &Settings::new(), |puzzle| {
///     sheet.push(puzzle.drawing().line());
///     std::ops::ControlFlow::Continue(())
/// })?;
/// assert_eq!(sheet.len(), 3);
/// # Ok::<(), quadrille_models::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    blank: Sudoku,
    level: Option<Level>,
    pattern: Pattern,
    givens: Givens,
    is_full: bool,
    uses_kings: bool,
}

impl Generator {
    /// Minimal puzzles with the shape, rules and symbols of another, whose clues do not matter.
    pub fn new(like: &Sudoku) -> Self {
        let blank = Sudoku { candidates: None, ..like.with_givens(like.givens.map(|_, _| 0)) };
        Self {
            blank,
            level: None,
            pattern: Pattern::None,
            givens: Givens::Minimal,
            is_full: false,
            uses_kings: false,
        }
    }

    /// Asks for a level, as [`Analyst::rate`](super::Analyst::rate) gives it.
    pub fn level(self, level: Level) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Places the givens symmetrically. No set of them that the pattern ties together can be dropped.
    pub fn pattern(self, pattern: Pattern) -> Self {
        Self { pattern, ..self }
    }

    /// Asks for a number of givens. The puzzles need then not be minimal.
    pub fn givens(self, numbers: RangeInclusive<usize>) -> Self {
        Self { givens: Givens::Counted(numbers), ..self }
    }

    /// Asks for givens in just these cells, in place of any number or symmetry of them.
    pub fn cells(self, is_given: Table<bool>) -> Self {
        Self { givens: Givens::Placed(is_given), ..self }
    }

    /// Asks for full grids, to which no level or pattern applies.
    pub fn full(self) -> Self {
        Self { is_full: true, ..self }
    }

    /// Builds each grid from random layers of Chinese kings, and solves for the last three.
    pub fn by_kings(self) -> Self {
        Self { uses_kings: true, ..self }
    }

    /// Whether the puzzles are proved minimal. Past 16x16, a given stays unless a short search shows
    /// that it is not needed.
    pub fn is_minimal(&self) -> bool {
        self.blank.side() <= MAX_MINIMAL_SIDE && self.givens == Givens::Minimal
    }

    /// Passes `wanted` different puzzles to `visit`, the same for a seed on any number of threads. It
    /// fails, perhaps after some, if many attempts bring no new one.
    pub fn generate(
        &self,
        wanted: u64,
        seed: u64,
        settings: &Settings,
        mut visit: impl FnMut(Sudoku) -> ControlFlow<()> + Send,
    ) -> Result<(Count, Stats), Error> {
        let (blank, side) = (&self.blank, self.blank.side());
        if let Some(cause) = blank.contradiction() {
            refuse!("no {side}x{side} grid keeps these rules: {cause}");
        }
        if self.uses_kings && blank.variant.is_some() {
            refuse!("layers of kings keep only the classic rules, so they cannot make a variant");
        }
        let (problem, orbits) = (blank.encode()?, self.pattern.orbits(blank.shape));
        self.givens.check(blank, &orbits)?;
        let techniques = self.level.map(|_| Techniques::new(blank)).transpose()?;
        // A method that is asked for applies to the proofs, or to the filling if there are none.
        let allows_kernel = !self.is_full || settings.allows_kernel();
        let is_impossible = AtomicBool::new(false);
        let attempt = |rng: &mut ChaCha8Rng, budget: &Budget| {
            let grid = match self.uses_kings {
                _ if is_impossible.load(Ordering::Relaxed) => None,
                true => filling::from_kings(blank, &problem, rng, budget)?,
                false => filling::any(blank, &problem, allows_kernel, rng, budget)?,
            };
            is_impossible.fetch_or(grid.is_none() && !self.uses_kings, Ordering::Relaxed);
            let Some(mut puzzle) = grid.map(|grid| blank.with_givens(grid)) else {
                return Ok(None);
            };
            if !self.is_full {
                let nodes = (side > MAX_MINIMAL_SIDE).then_some(NODES);
                if !self.givens.choose(&mut puzzle, (&problem, nodes), &orbits, rng, budget)? {
                    return Ok(None);
                }
                if let Some((techniques, level)) = techniques.as_ref().zip(self.level)
                    && techniques.level(&puzzle, level, budget)? != level
                {
                    return Ok(None);
                }
            }
            Ok(Some(Box::from_iter(puzzle.givens.values().iter().map(|&number| number as u8))))
        };
        let Self { level, pattern, givens, is_full, uses_kings, .. } = self;
        let request = format!(
            "{} {} {:?}",
            blank.shape,
            blank.rules(),
            (level, pattern, givens, is_full, uses_kings)
        );
        let (count, stats) =
            attempts::gather(wanted, (seed, &request), settings, attempt, |givens: Box<[u8]>| {
                visit(blank.with_givens(Table::from_values(
                    side,
                    givens.into_iter().map(u32::from).collect(),
                )))
            });
        match count.exact().filter(|&found| *found < wanted.into()) {
            Some(_) if is_impossible.into_inner() => {
                refuse!("no {side}x{side} grid keeps these rules")
            }
            Some(found) => Err(Error::Exhausted(format!(
                "only {found} of {wanted} were found, and there may be no more; try another level, symmetry or size, or more givens"
            ))),
            None => Ok((count, stats)),
        }
    }
}
