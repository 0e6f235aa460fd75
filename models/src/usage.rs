//! How many of a puzzle's solutions have each option, and that as heat maps.

use std::collections::BTreeMap;

use quadrille_engine::{BigUint, Marginals, OptionId, Problem, Solver, Stop, Subproblem};

use crate::drawing::Drawing;
use crate::runner::denied;
use crate::{Cell, Error, Model, Runner};

/// Where a move shows in the heat maps of a puzzle's marginals.
#[derive(Clone, Debug)]
pub struct Footprint {
    map: (usize, String),
    /// Each with its layer.
    squares: Vec<(usize, Cell)>,
}

impl Footprint {
    /// Squares, each with its layer, on the map that has some place in the order and some title.
    pub fn new(
        place: usize,
        title: impl Into<String>,
        squares: impl IntoIterator<Item = (usize, Cell)>,
    ) -> Self {
        Self { map: (place, title.into()), squares: squares.into_iter().collect() }
    }

    /// A number in a cell, on that number's map.
    pub(crate) fn of_number(&(cell, number): &(Cell, u32), title: String) -> Option<Self> {
        Some(Self::new(number as usize, title, [(0, cell)]))
    }
}

/// A puzzle's marginals.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Usage {
    /// The problem whose options are counted.
    pub problem: Problem,
    /// The counts.
    pub marginals: Marginals,
    /// Heat maps after their titles; none if the model has no [board](Model::board).
    pub maps: Vec<(String, Drawing)>,
}

impl<M: Model> Runner<M> {
    /// Counts the solutions that have each option.
    pub fn marginals(&mut self, puzzle: &M) -> Result<Result<Usage, Stop>, Error> {
        let ask = |solver: &mut Solver, problem: &Problem<M::Move>| {
            Ok(solver.marginals().map(|marginals| Usage {
                maps: heat_maps(puzzle, problem, &marginals),
                problem: problem.with_values(drop),
                marginals,
            }))
        };
        if let Some(usage) =
            self.search(puzzle, None, |solver, problem| ask(solver, problem).map(Some))?
        {
            return Ok(usage);
        }
        let problem = puzzle.encode()?;
        let mut solver = Solver::new(&problem);
        solver.restrict(&denied(Subproblem::new(), &problem))?;
        ask(&mut solver, &problem)
    }
}

fn heat_maps<M: Model>(
    puzzle: &M,
    problem: &Problem<M::Move>,
    marginals: &Marginals,
) -> Vec<(String, Drawing)> {
    let Some(board) = puzzle.board() else { return Vec::new() };
    let mut maps: BTreeMap<_, BTreeMap<(usize, Cell), BigUint>> = BTreeMap::new();
    let footprint = |option: OptionId| Some((option, puzzle.footprint(problem.value(option))?));
    for (option, Footprint { map, squares }) in problem.options().filter_map(footprint) {
        let counts = maps.entry(map).or_default();
        squares
            .into_iter()
            .for_each(|square| *counts.entry(square).or_default() += marginals.of(option));
    }
    let map = |((_, title), counts)| (title, board.heated(&counts, marginals.total()));
    maps.into_iter().map(map).collect()
}
