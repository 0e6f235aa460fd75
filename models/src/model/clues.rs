//! Clues that are numbers in cells.

use std::fmt;

use crate::{Cell, Model, Symbols, Table};

/// A puzzle's givens, and how to change them. With these, an explanation speaks of cells.
pub struct CellClues<M: Model> {
    pub(crate) givens: Table<u32>,
    pub(crate) with_givens: fn(&M, Table<u32>) -> M,
    pub(crate) numbers: fn(&M::Solution) -> &Table<u32>,
    /// Some sets of moves, such that a solution has a number in a cell exactly when it has a move of
    /// each set. This gives the one that a move is in.
    pub(crate) witness: fn(&M::Move, (Cell, u32)) -> Option<usize>,
    /// What numbers are written as, if not as themselves.
    pub(crate) symbols: Option<Symbols>,
}

impl<M: Model<Move = (Cell, u32), Solution = Table<u32>>> CellClues<M> {
    /// For a puzzle whose moves put a number in a cell; 0 is an empty cell. `with_givens` makes the
    /// same puzzle with others.
    pub fn new(givens: Table<u32>, with_givens: fn(&M, Table<u32>) -> M) -> Self {
        let witness = |step: &(Cell, u32), placed| (*step == placed).then_some(0);
        Self { givens, with_givens, numbers: |grid| grid, witness, symbols: None }
    }
}

impl<M: Model> CellClues<M> {
    pub(crate) fn name(&self, (cell, number): (Cell, u32)) -> String {
        match &self.symbols {
            Some(symbols) => format!("{cell}={}", symbols.of(number)),
            None => format!("{cell}={number}"),
        }
    }
}

impl<M: Model> fmt::Debug for CellClues<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CellClues").field("givens", &self.givens).finish_non_exhaustive()
    }
}
