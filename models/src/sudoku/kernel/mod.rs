//! A search for the classic 9x9 alone, in vectors.
//!
//! A board is nine vectors, one for each place in a box. A lane is a box, and holds the candidates of
//! the cell at that place as bits. So one operation treats all boxes and numbers alike. The search
//! copies a board to save it, and has no jump that depends on a single cell.

mod inference;

use std::ops::ControlFlow;

use fearless_simd::{dispatch, prelude::*, u16x16};
use quadrille_engine::{Budget, Stop};

use super::Sudoku;
use crate::model::KernelSolutions;
use crate::{Cell, Table};
use inference::{Inferred, Vectors};

/// The nodes between two looks at the limits.
const BATCH: u64 = 1 << 12;
const ALL: u16 = 0x1ff;
/// The candidates of a cell with some given, or with 0 for none.
const SETS: [u16; 16] = [ALL, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0];

/// The lane of the box in band `b` and stack `s` is `4 * b + s`. The fourth of each four repeats the
/// first, and so do the last four.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bitboard([[u16; 16]; 9]);

/// Visits each cell's place in reading order, with its vector and its lane. The loops are short
/// enough to be unrolled, which makes all three constants.
#[inline(always)]
fn for_each_cell(mut visit: impl FnMut(usize, usize, usize)) {
    for band in 0..3 {
        for row in 0..3 {
            for stack in 0..3 {
                for column in 0..3 {
                    visit(
                        27 * band + 9 * row + 3 * stack + column,
                        3 * row + column,
                        4 * band + stack,
                    );
                }
            }
        }
    }
}

impl Bitboard {
    /// None unless the puzzle is a classic 9x9.
    #[inline(always)]
    pub(super) fn of(puzzle: &Sudoku) -> Option<Self> {
        let is_classic =
            puzzle.shape.rows() == 3 && puzzle.shape.columns() == 3 && puzzle.variant.is_none();
        let givens: &[u32; 81] = puzzle.givens.values().try_into().ok().filter(|_| is_classic)?;
        let mut board = Self([[0; 16]; 9]);
        for_each_cell(|cell, vector, lane| {
            board.0[vector][lane] = SETS[givens[cell] as usize % 16]
        });
        if let Some(marks) = puzzle.candidates.as_deref().map(Table::values) {
            for_each_cell(|cell, vector, lane| board.0[vector][lane] &= marks[cell] as u16);
        }
        Some(board)
    }

    /// Allows a cell only a given number, or for 0 any; or with `is_denied`, only the others.
    #[inline]
    pub(super) fn set(&mut self, Cell { row, column }: Cell, given: u32, is_denied: bool) {
        let set = SETS[given as usize] ^ if is_denied { ALL } else { 0 };
        self.0[row % 3 * 3 + column % 3][row / 3 * 4 + column / 3] = set;
    }

    /// Visits solutions until `visit` breaks. `spend` gets the nodes, and may stop the search.
    #[inline(always)]
    fn search<S: Simd>(
        &self,
        simd: S,
        spend: &mut dyn FnMut(u64) -> Result<(), Stop>,
        mut visit: impl FnMut(&[u32; 81]) -> ControlFlow<()>,
    ) -> (u64, Option<Stop>) {
        let mut saved: Vec<Self> = Vec::new();
        let (mut board, mut nodes) = (Vectors::load(simd, self).with_repeats(), 0);
        loop {
            nodes += 1;
            if nodes == BATCH
                && let Err(stop) = spend(std::mem::take(&mut nodes))
            {
                return (0, Some(stop));
            }
            match board.propagate() {
                Inferred::Open => {
                    let [first, rest] = split(simd, board);
                    saved.push(rest);
                    board = Vectors::load(simd, &first);
                    continue;
                }
                Inferred::Solved if visit(&board.numbers()).is_break() => return (nodes, None),
                Inferred::Solved | Inferred::Dead => {}
            }
            let Some(next) = saved.pop() else { return (nodes, None) };
            board = Vectors::load(simd, &next);
        }
    }
}

/// The board with the lowest candidate of the best cell to branch on, and the board without it.
#[inline(always)]
fn split<S: Simd>(simd: S, board: Vectors<S>) -> [Bitboard; 2] {
    let ((vector, lanes), mut boards) = (board.best_cell(), [board.store(); 2]);
    let own = u16x16::load_array(simd, boards[0].0[vector]);
    let higher = own & (own - 1) & lanes;
    boards[0].0[vector] = (own ^ higher).to_array();
    boards[1].0[vector] = (higher | own & !lanes).to_array();
    boards
}

/// Up to `wanted` solutions.
pub(super) fn few(board: &Bitboard, wanted: usize, budget: &Budget) -> KernelSolutions<Table<u32>> {
    let mut solutions = Vec::with_capacity(2);
    let mut stop = budget.refusal();
    if stop.is_none() && wanted > 0 {
        stop = visit_all(board, budget, &mut |solved| {
            solutions.push(Table::from_values(9, solved.to_vec()));
            if solutions.len() < wanted {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
    }
    KernelSolutions::new(solutions, stop)
}

/// Whether there is a solution.
pub(super) fn is_solvable(board: &Bitboard, budget: &Budget) -> Result<bool, Stop> {
    Ok(count(board, 1, budget)? > 0)
}

/// The number of solutions, up to a limit.
pub(super) fn count(board: &Bitboard, limit: u64, budget: &Budget) -> Result<u64, Stop> {
    let mut found = 0;
    let stop = visit_all(board, budget, &mut |_| {
        found += 1;
        if found < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    stop.map_or(Ok(found), Err)
}

fn visit_all(
    board: &Bitboard,
    budget: &Budget,
    visit: &mut dyn FnMut(&[u32; 81]) -> ControlFlow<()>,
) -> Option<Stop> {
    let level = budget.settings().allowed_instructions().level();
    let mut spend = |nodes| budget.spend(nodes);
    let (nodes, stop) = dispatch!(level, simd => board.search(simd, &mut spend, visit));
    budget.add_nodes(nodes);
    stop
}
