//! Making a puzzle unique without more givens, by changing those that it has.
//!
//! Few random grids are settled by some given cells, and hardly any by 22 cells or fewer. So this is a local
//! search. It gives one cell another digit, or moves givens, and keeps the change unless there are then
//! clearly more solutions.

use quadrille_engine::{Budget, Stop};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::search::nested;
use crate::sudoku::Sudoku;
use crate::sudoku::kernel::{self, Bitboard};
use crate::{Cell, Model, Runner};

/// The nodes of one climb. One of the engine, and setting it to a puzzle, count as so many.
const NODES: u64 = 1_500_000;
const ENGINE_NODE: u64 = 4;
const ENGINE_START: u64 = 500;
/// More solutions than this are not told apart.
const MANY: u64 = 20_000;
/// A change is kept if it multiplies the solutions by up to this, times a random share.
const TOLERANCE: f64 = 0.5;

/// Whether the puzzle, which must have a solution, has come to have only one. Givens move from one of
/// the orbits to another.
pub(super) fn climb(
    puzzle: &mut Sudoku,
    orbits: &[Vec<Cell>],
    rng: &mut impl Rng,
    budget: &Budget,
) -> Result<bool, Stop> {
    let end = budget.stats().nodes + NODES;
    let mut solutions = count(puzzle, MANY, budget)?;
    while solutions > 1 && budget.stats().nodes < end {
        let mut next = puzzle.clone();
        let given = Vec::from_iter(next.givens.numbers().map(|it| it.0));
        let Some(&cell) = given.choose(rng) else { break };
        let own = orbits.iter().find(|cells| cells.contains(&cell));
        let is_free =
            |to: &&Vec<Cell>| own.is_some_and(|it| it.len() == to.len()) && next.givens[to[0]] == 0;
        let changed = match orbits.choose(rng).filter(is_free).zip(own) {
            Some((to, from)) => {
                from.iter().for_each(|&cell| next.givens[cell] = 0);
                to.clone()
            }
            None => vec![cell],
        };
        changed
            .into_iter()
            .for_each(|cell| next.givens[cell] = rng.random_range(1..=puzzle.side() as u32));
        let most = MANY.min(
            solutions + (solutions as f64 * TOLERANCE * rng.random::<f64>().powi(4)).round() as u64,
        );
        budget.spend(1)?;
        if next != *puzzle && next.contradiction().is_none() {
            let found = count(&next, MANY.min(most + 1), budget)?;
            if (1..=most).contains(&found) {
                (*puzzle, solutions) = (next, found);
            }
        }
    }
    Ok(solutions == 1)
}

/// The solutions, up to a limit. A count that takes too long is taken to reach that.
fn count(puzzle: &Sudoku, limit: u64, budget: &Budget) -> Result<u64, Stop> {
    if let Some(board) = Bitboard::of(puzzle) {
        return kernel::count(&board, limit, budget);
    }
    let mut runner = Runner::new(nested::settings_within(budget, NODES).solution_limit(limit));
    let count = runner.count(puzzle).ok().and_then(|count| count.exact()?.try_into().ok());
    budget.spend(ENGINE_START + ENGINE_NODE * runner.stats().nodes)?;
    Ok(count.unwrap_or(limit))
}
