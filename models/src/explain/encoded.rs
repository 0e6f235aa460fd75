//! A puzzle as an explanation sees it. Its model's type is hidden, so all else here is compiled once.

use std::collections::HashMap;
use std::sync::Arc;

use quadrille_engine::{Budget, OptionId, Problem, Solution, Subproblem};

use crate::model::{KernelSolutions, Projection, Variables};
use crate::runner::translate;
use crate::{Cell, CellClues, Error, Model, Table};

/// A puzzle with its encoding.
pub(super) trait EncodedPuzzle: Send + Sync {
    /// Puzzles that share a problem give the same pointer.
    fn problem(&self) -> &Arc<Problem>;

    fn clues(&self) -> Subproblem;

    fn rules(&self) -> Vec<String>;

    fn is_compiled(&self) -> bool;

    fn projection(&self) -> Option<Projection>;

    fn variables(&self) -> Option<Variables>;

    /// The puzzle with other givens or fewer rules, and what some options are in it. None if it is too
    /// large to encode.
    fn with_clues(
        &self,
        givens: Option<Table<u32>>,
        rules: Option<&[usize]>,
        options: &[OptionId],
    ) -> Option<Renumbered<'_>>;

    /// The givens, if its clues are numbers in cells. The next three methods need that.
    fn givens(&self) -> Option<&Table<u32>>;

    fn name_given(&self, given: (Cell, u32)) -> String;

    /// See [`CellClues::witness`].
    fn witness(&self, option: OptionId, given: (Cell, u32)) -> Option<usize>;

    /// Solutions under other givens, and perhaps fewer rules, from the model's own search, if it has one for them.
    fn kernel_solutions(
        &self,
        givens: Table<u32>,
        rules: Option<&[usize]>,
        wanted: usize,
        budget: &Budget,
    ) -> Result<Option<KernelSolutions<Table<u32>>>, Error>;

    /// Checks a solution by the puzzle's rules, and gives its numbers if it has cells.
    fn numbers(&self, solution: &Solution) -> Result<Option<Table<u32>>, Error>;

    fn name_move(&self, option: OptionId) -> Option<String>;

    fn name_item(&self, name: &str) -> Option<String>;

    fn name_group(&self, names: &[&str]) -> Option<String>;
}

pub(super) type Renumbered<'a> = (Arc<dyn EncodedPuzzle + 'a>, Vec<Option<OptionId>>);

pub(super) struct Encoded<M: Model> {
    puzzle: M,
    grid: Option<CellClues<M>>,
    moves: Arc<Problem<M::Move>>,
    problem: Arc<Problem>,
}

impl<M: Model> Encoded<M> {
    pub(super) fn new(puzzle: M) -> Result<Self, Error> {
        let moves = Arc::new(puzzle.encode()?);
        Ok(Self {
            grid: puzzle.cell_clues(),
            puzzle,
            problem: Arc::new(moves.with_values(drop)),
            moves,
        })
    }
}

impl<M: Model> EncodedPuzzle for Encoded<M> {
    fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    fn clues(&self) -> Subproblem {
        self.puzzle.clues()
    }

    fn rules(&self) -> Vec<String> {
        self.puzzle.rules()
    }

    fn is_compiled(&self) -> bool {
        self.puzzle.is_compiled()
    }

    fn projection(&self) -> Option<Projection> {
        self.puzzle.projection()
    }

    fn variables(&self) -> Option<Variables> {
        self.puzzle.variables()
    }

    fn givens(&self) -> Option<&Table<u32>> {
        Some(&self.grid.as_ref()?.givens)
    }

    fn name_given(&self, given: (Cell, u32)) -> String {
        self.grid.as_ref().map(|grid| grid.name(given)).unwrap_or_default()
    }

    fn witness(&self, option: OptionId, given: (Cell, u32)) -> Option<usize> {
        (self.grid.as_ref()?.witness)(self.moves.value(option), given)
    }

    fn with_clues(
        &self,
        givens: Option<Table<u32>>,
        rules: Option<&[usize]>,
        options: &[OptionId],
    ) -> Option<Renumbered<'_>> {
        let mut puzzle = rules.map_or_else(|| self.puzzle.clone(), |it| self.puzzle.with_rules(it));
        if let Some(givens) = givens {
            puzzle = (self.grid.as_ref()?.with_givens)(&puzzle, givens);
        }
        if puzzle.shares_problem_with(&self.puzzle) {
            let (moves, problem) = (Arc::clone(&self.moves), Arc::clone(&self.problem));
            let other = Self { grid: puzzle.cell_clues(), puzzle, moves, problem };
            return Some((Arc::new(other), options.iter().copied().map(Some).collect()));
        }
        // Other givens may number the options otherwise, so they are found again by their moves.
        let (other, mut by_move) = (Self::new(puzzle).ok()?, HashMap::new());
        for option in other.moves.options().take_while(|_| !options.is_empty()) {
            by_move.insert(other.moves.value(option), option);
        }
        let found = options.iter().map(|&it| by_move.get(self.moves.value(it)).copied()).collect();
        Some((Arc::new(other), found))
    }

    fn kernel_solutions(
        &self,
        givens: Table<u32>,
        rules: Option<&[usize]>,
        wanted: usize,
        budget: &Budget,
    ) -> Result<Option<KernelSolutions<Table<u32>>>, Error> {
        let Some(grid) = &self.grid else { return Ok(None) };
        let fewer = rules.map(|kept| self.puzzle.with_rules(kept));
        let puzzle = (grid.with_givens)(fewer.as_ref().unwrap_or(&self.puzzle), givens);
        let Some(mut found) = puzzle.kernel_solutions(wanted, budget) else { return Ok(None) };
        if let Some(resume) = found.resume.take() {
            found = resume(budget);
        }
        let mut solutions = Vec::new();
        for solution in &found.solutions {
            puzzle.check(solution).map_err(Error::WrongSolution)?;
            solutions.push((grid.numbers)(solution).clone());
        }
        Ok(Some(KernelSolutions::new(solutions, found.stop)))
    }

    fn numbers(&self, solution: &Solution) -> Result<Option<Table<u32>>, Error> {
        let solution = translate(&self.puzzle, &self.moves, solution)?;
        Ok(self.grid.as_ref().map(|grid| (grid.numbers)(&solution).clone()))
    }

    fn name_move(&self, option: OptionId) -> Option<String> {
        self.puzzle.name_move(self.moves.value(option))
    }

    fn name_item(&self, name: &str) -> Option<String> {
        self.puzzle.name_item(name)
    }

    fn name_group(&self, names: &[&str]) -> Option<String> {
        self.puzzle.name_group(names)
    }
}
