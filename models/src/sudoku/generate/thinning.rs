//! Dropping the givens that a puzzle can do without.

use quadrille_engine::{Budget, Problem, Settings, Solver, Stats, Stop, Verdict};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::Pattern;
use crate::error::refuse;
use crate::search::nested;
use crate::sudoku::kernel::{self, Bitboard};
use crate::sudoku::{Move, Sudoku};
use crate::{Cell, Error, Model, Runner};

/// Tells whether a puzzle's solution stays its only one without some givens.
pub(super) enum Prover {
    Kernel(Box<Bitboard>),
    /// The search for rules that do arithmetic.
    Propagation,
    /// With the most nodes for one proof, if they are limited.
    Engine(Box<Solver>, Option<u64>),
}

impl Prover {
    /// With `nodes`, a given stays if it takes longer than that to show that it is not needed.
    pub(super) fn new<E>(
        puzzle: &Sudoku,
        problem: impl FnOnce() -> Result<Problem<Move>, E>,
        nodes: Option<u64>,
        budget: &Budget,
    ) -> Result<Self, E> {
        let settings = budget.settings_left();
        Ok(match Bitboard::of(puzzle).filter(|_| settings.allows_kernel()) {
            Some(board) => Self::Kernel(Box::new(board)),
            None if settings.allows_kernel()
                && puzzle.variant.as_ref().is_some_and(|it| it.network().is_some()) =>
            {
                Self::Propagation
            }
            None => Self::Engine(Box::new(Solver::with_settings(&problem()?, settings)), nodes),
        })
    }

    /// Drops some givens of a puzzle that has one solution, unless it may then have another.
    /// Says whether it has.
    pub(super) fn drop(
        &mut self,
        puzzle: &mut Sudoku,
        cells: &[Cell],
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let mut givens = smallvec::SmallVec::<[(Cell, u32); 8]>::new();
        for &cell in cells {
            // Any other solution differs in a last one of the cells, and has the givens after that.
            givens.push((cell, std::mem::take(&mut puzzle.givens[cell])));
            if self.may_differ(puzzle, givens[givens.len() - 1], budget)? {
                givens.into_iter().for_each(|given| self.restore(puzzle, given));
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn may_differ(
        &mut self,
        puzzle: &Sudoku,
        (cell, number): (Cell, u32),
        budget: &Budget,
    ) -> Result<bool, Stop> {
        match self {
            Self::Kernel(board) => {
                board.set(cell, number, true);
                let differs = kernel::is_solvable(board, budget);
                board.set(cell, 0, false);
                differs
            }
            Self::Propagation => {
                let others = puzzle.clone().with_candidates(|at, own| (at, own) != (cell, number));
                let mut runner = Runner::new(budget.settings_left());
                let few = runner.few(&others, 1).ok().flatten();
                budget.spend(runner.stats().nodes)?;
                few.map_or(Ok(true), |few| few.stop.map_or(Ok(!few.solutions.is_empty()), Err))
            }
            Self::Engine(solver, nodes) => {
                let others = puzzle.clues().forbid([puzzle.option((cell, number))]);
                let outcome =
                    nested::solve_assuming(budget, solver, &others, nodes.unwrap_or(u64::MAX));
                budget.spend(0).map(|()| outcome != Ok(None))
            }
        }
    }

    fn restore(&mut self, puzzle: &mut Sudoku, (cell, number): (Cell, u32)) {
        puzzle.givens[cell] = number;
        if let Self::Kernel(board) = self {
            board.set(cell, number, false);
        }
    }
}

impl Sudoku {
    /// Drops one given after another while the solution stays unique: in reading order, or as a seed
    /// shuffles them. The verdict has the minimal puzzle, or else two solutions as puzzles.
    pub fn minimize(
        &self,
        seed: Option<u64>,
        settings: &Settings,
    ) -> Result<(Verdict<Self>, Stats), Error> {
        self.minimize_in(Pattern::None, seed, settings)
    }

    /// The same, but the givens that a pattern ties together go together. It fails if one that lacks its
    /// images is needed.
    pub fn minimize_in(
        &self,
        pattern: Pattern,
        seed: Option<u64>,
        settings: &Settings,
    ) -> Result<(Verdict<Self>, Stats), Error> {
        self.refuse_pencil_marks("cannot be minimised")?;
        let (budget, mut runner) = (Budget::new(settings), Runner::new(settings.clone()));
        let verdict = runner.verdict(self)?.map(|grid| self.with_givens(grid));
        budget.add(runner.stats());
        if !matches!(verdict, Verdict::Unique(_)) {
            return Ok((verdict, budget.stats()));
        }
        let is_given = |cell: &Cell| self.givens[*cell] > 0;
        let (mut whole, broken): (Vec<_>, Vec<_>) =
            pattern.orbits(self.shape).into_iter().partition(|it| it.iter().all(is_given));
        seed.into_iter().for_each(|seed| whole.shuffle(&mut ChaCha8Rng::seed_from_u64(seed)));
        let (mut prover, mut puzzle) =
            (Prover::new(self, || self.encode(), None, &budget)?, self.clone());
        let lone = broken.into_iter().flatten().filter(is_given).map(|cell| (vec![cell], false));
        for (cells, may_stay) in lone.chain(whole.into_iter().map(|cells| (cells, true))) {
            match prover.drop(&mut puzzle, &cells, &budget) {
                Err(stop) => return Ok((Verdict::Unknown(stop), budget.stats())),
                Ok(false) if !may_stay => refuse!(
                    "the given at {} is needed, and breaks the symmetry; give its images too",
                    cells[0]
                ),
                Ok(_) => {}
            }
        }
        Ok((Verdict::Unique(puzzle), budget.stats()))
    }
}
