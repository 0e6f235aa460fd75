//! A search for the classic 9x9 alone, in vectors.
//!
//! A board is nine vectors, one for each place in a box. A lane is a box, and holds the candidates of
//! the cell at that place as bits. So one operation treats all boxes and numbers alike. The search
//! copies a board to save it, and has no jump that depends on a single cell.

mod inference;

use std::ops::ControlFlow;
use std::sync::LazyLock;

use fearless_simd::{Level, dispatch, prelude::*, u16x16};
use quadrille_engine::{Instructions, Stop};
use smallvec::SmallVec;

use super::{Sudoku, bit};
use crate::Table;
use crate::campaign::Campaign;
use crate::shortcut::Few;
use inference::{Outcome, Vectors};

/// The nodes between two looks at the limits.
const BATCH: u64 = 1 << 12;
const ALL: u16 = 0x1ff;

static BEST: LazyLock<Level> = LazyLock::new(Level::new);

/// The lane of the box in band `b` and stack `s` is `4 * b + s`. The fourth of each four repeats the
/// first, and so do the last four.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(super) struct Board([[u16; 16]; 9]);

/// The vector and the lane of a cell, by its place in reading order.
#[inline(always)]
const fn locate(cell: usize) -> (usize, usize) {
    let (row, column) = (cell / 9, cell % 9);
    (row % 3 * 3 + column % 3, row / 3 * 4 + column / 3)
}

const PLACES: [(u8, u8); 81] = {
    let (mut places, mut cell) = ([(0, 0); 81], 0);
    while cell < 81 {
        places[cell] = (locate(cell).0 as u8, locate(cell).1 as u8);
        cell += 1;
    }
    places
};

impl Board {
    /// None unless the puzzle is a classic 9x9.
    #[inline]
    pub(super) fn of(puzzle: &Sudoku) -> Option<Self> {
        let is_classic =
            puzzle.shape.rows() == 3 && puzzle.shape.columns() == 3 && puzzle.variant.is_none();
        let givens: &[u32; 81] = puzzle.givens.values().try_into().ok().filter(|_| is_classic)?;
        let mut board = Self([[0; 16]; 9]);
        for (cell, &given) in givens.iter().enumerate() {
            const CANDIDATES: [u16; 16] = [ALL, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0];
            *board.cell(cell) = CANDIDATES[given as usize % 16];
        }
        for (cell, &own) in puzzle.candidates.iter().flat_map(|it| it.values()).enumerate() {
            *board.cell(cell) &= own as u16;
        }
        Some(board)
    }

    /// The candidates of a cell, by its place in reading order.
    #[inline(always)]
    pub(super) fn cell(&mut self, cell: usize) -> &mut u16 {
        let (vector, lane) = PLACES[cell];
        &mut self.0[usize::from(vector)][usize::from(lane)]
    }

    /// The numbers of a solved board.
    #[inline(always)]
    fn numbers(mut self) -> Table<u32> {
        let numbers = (0..81).map(|cell| (u32::from(*self.cell(cell)) << 1).trailing_zeros());
        Table::from_values(9, numbers.collect())
    }

    /// Visits solved boards until `visit` breaks. `spend` gets the nodes, and may stop the search.
    #[inline(always)]
    fn search<S: Simd>(
        self,
        simd: S,
        spend: &mut dyn FnMut(u64) -> Result<(), Stop>,
        mut visit: impl FnMut(Self) -> ControlFlow<()>,
    ) -> (u64, Option<Stop>) {
        let mut saved: SmallVec<[Self; 8]> = SmallVec::new();
        let (mut board, mut nodes) = (Vectors::load(simd, &self).with_repeats(), 0);
        loop {
            nodes += 1;
            if nodes == BATCH
                && let Err(stop) = spend(std::mem::take(&mut nodes))
            {
                return (0, Some(stop));
            }
            match board.propagate() {
                Outcome::Open => {
                    let [first, rest] = split(simd, board);
                    saved.push(rest);
                    board = Vectors::load(simd, &first);
                    continue;
                }
                Outcome::Solved if visit(board.store()).is_break() => return (nodes, None),
                Outcome::Solved | Outcome::Dead => {}
            }
            let Some(next) = saved.pop() else { return (nodes, None) };
            board = Vectors::load(simd, &next);
        }
    }
}

/// The board with the lowest candidate of the best cell to branch on, and the board without it.
#[inline(always)]
fn split<S: Simd>(simd: S, board: Vectors<S>) -> [Board; 2] {
    let ((vector, lanes), mut boards) = (board.best_cell(), [board.store(); 2]);
    let own = u16x16::load_array(simd, boards[0].0[vector]);
    let higher = own & (own - 1) & lanes;
    boards[0].0[vector] = (own ^ higher).to_array();
    boards[1].0[vector] = (higher | own & !lanes).to_array();
    boards
}

fn level(campaign: &Campaign) -> Level {
    if campaign.instructions() == Instructions::Best { *BEST } else { Level::baseline() }
}

/// Up to `wanted` solutions.
pub(super) fn few(board: Board, wanted: usize, campaign: &mut Campaign) -> Few<Table<u32>> {
    let mut solutions = Vec::new();
    let mut stop = campaign.reached_at_start();
    if stop.is_none() && wanted > 0 {
        stop = visit_all(board, campaign, &mut |solved| {
            solutions.push(solved.numbers());
            if solutions.len() < wanted {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
    }
    Few { solutions, stop }
}

/// Whether there is a solution.
pub(super) fn is_solvable(board: Board, campaign: &mut Campaign) -> Result<bool, Stop> {
    let mut is_solvable = false;
    let stop = visit_all(board, campaign, &mut |_| {
        is_solvable = true;
        ControlFlow::Break(())
    });
    stop.map_or(Ok(is_solvable), Err)
}

fn visit_all(
    board: Board,
    campaign: &mut Campaign,
    visit: &mut dyn FnMut(Board) -> ControlFlow<()>,
) -> Option<Stop> {
    let level = level(campaign);
    let mut spend = |nodes| campaign.spend(nodes);
    let (nodes, stop) = dispatch!(level, simd => board.search(simd, &mut spend, visit));
    campaign.count(nodes);
    stop
}

/// The set of one number, or of all for 0.
pub(super) fn candidates(given: u32) -> u16 {
    if given == 0 { ALL } else { bit(given) as u16 }
}
