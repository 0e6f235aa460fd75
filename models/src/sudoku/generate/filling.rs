//! Random full grids. They are varied, but not uniform.

use quadrille_engine::{Budget, Problem, Stop, Subproblem};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use crate::kings::Kings;
use crate::search::nested;
use crate::sudoku::kernel::{self, Bitboard};
use crate::sudoku::{Move, Sudoku};
use crate::{Cell, Model, Table};

/// The cells outside the diagonal boxes that are drawn before the kernel fills the rest.
const DRAWN_CELLS: usize = 16;
/// The layers that are solved for together, after the others have been drawn.
const LAST_LAYERS: usize = 3;
/// The nodes for one layer, or for the last ones.
const LAYER_NODES: u64 = 100_000;

/// None if the rules allow no grid.
pub(super) fn any(
    blank: &Sudoku,
    problem: &Problem<Move>,
    allows_kernel: bool,
    rng: &mut impl Rng,
    budget: &Budget,
) -> Result<Option<Table<u32>>, Stop> {
    let Some(mut board) = Bitboard::of(blank).filter(|_| allows_kernel) else {
        let found = nested::random(budget, problem, &first_row(blank, rng), rng.next_u64(), None)?;
        return Ok(found.map(|found| blank.decode(problem.values(&found).copied().collect())));
    };
    let (on_diagonal, mut others): (Vec<Cell>, Vec<Cell>) =
        blank.shape.cells().partition(|cell| cell.row / 3 == cell.column / 3);
    let mut numbers = [1, 2, 3, 4, 5, 6, 7, 8, 9];
    // These three boxes share no line, and any filling of them is part of a grid.
    for cells in on_diagonal.chunks(9) {
        numbers.shuffle(rng);
        cells.iter().zip(numbers).for_each(|(&cell, number)| board.set(cell, number, false));
    }
    for &cell in others.partial_shuffle(rng, DRAWN_CELLS).0.iter() {
        numbers.shuffle(rng);
        for number in numbers {
            board.set(cell, number, false);
            if kernel::is_solvable(&board, budget)? {
                break;
            }
        }
    }
    let mut few = kernel::few(&board, 4, budget);
    let drawn = rng.random_range(0..few.solutions.len().max(1));
    few.stop.map_or_else(|| Ok(Some(few.solutions.swap_remove(drawn))), Err)
}

/// A random first row, which spares a search the same failure under every naming of the numbers.
/// It is left open if the rules tell the numbers apart.
fn first_row(blank: &Sudoku, rng: &mut impl Rng) -> Subproblem {
    let mut numbers: Vec<u32> = blank
        .numbers()
        .filter(|_| blank.variant.as_ref().is_none_or(|it| it.allows_relabelling()))
        .collect();
    numbers.shuffle(rng);
    let moves =
        numbers.into_iter().enumerate().map(|(column, number)| (Cell::new(0, column), number));
    Subproblem::new().force(moves.map(|place| blank.option(place)))
}

/// Draws layers of Chinese kings, and solves for the last few. None if that fails.
pub(super) fn from_kings(
    blank: &Sudoku,
    problem: &Problem<Move>,
    rng: &mut impl Rng,
    budget: &Budget,
) -> Result<Option<Table<u32>>, Stop> {
    let mut grid = blank.givens.clone();
    for number in blank.numbers().take(blank.side().saturating_sub(LAST_LAYERS)) {
        let barred: Vec<Cell> = grid.numbers().map(|(cell, _)| cell).collect();
        let kings =
            Kings::new(blank.shape, 1).and_then(|it| it.with_clues(blank.givens.clone(), &barred));
        let layer = kings.and_then(|kings| kings.encode()).expect("the board is the Sudoku's");
        let found =
            nested::random(budget, &layer, &Subproblem::new(), rng.next_u64(), Some(LAYER_NODES))?;
        let Some(found) = found else { return Ok(None) };
        layer.values(&found).for_each(|&(cell, _)| grid[cell] = number);
    }
    let found = nested::random(
        budget,
        problem,
        &blank.with_givens(grid).clues(),
        rng.next_u64(),
        Some(LAYER_NODES),
    )?;
    Ok(found.map(|found| blank.decode(problem.values(&found).copied().collect())))
}
