//! Depth-first search over the propagators. Each decision places a digit, and later strikes it.

use std::sync::Arc;

use quadrille_engine::{Budget, Stop};

use super::branching::{Decision, Heuristic};
use super::{Board, Digits, Network, Propagation};
use crate::Table;
use crate::model::KernelSolutions;
use crate::sudoku::{Sudoku, bit};

/// The nodes between two looks at the limits. Each run of a propagator is a node.
const BATCH: u64 = 1 << 13;
/// The nodes before the engine first has a turn, which are about a quarter of a second's. Its learner
/// refutes some puzzles at once that this search would take minutes over.
const FIRST_TURN: u64 = 2_000_000;

struct Search {
    propagation: Propagation,
    heuristic: Heuristic,
    /// What is left to be searched: boards, each with the decision to take there.
    open: Vec<(Board, Option<Decision>)>,
    solutions: Vec<Table<u32>>,
    wanted: usize,
}

impl Network {
    /// Up to `wanted` solutions of a puzzle under these rules.
    pub(in crate::sudoku) fn few(
        self: &Arc<Self>,
        puzzle: &Sudoku,
        wanted: usize,
        budget: &Budget,
    ) -> KernelSolutions<Table<u32>> {
        let candidates =
            puzzle.givens.iter().zip(&self.allowed).map(|((cell, &given), allowed)| {
                allowed
                    & (puzzle.candidates(cell).0 & if given == 0 { u64::MAX } else { bit(given) })
                        as Digits
            });
        let Some(board) = Board::new(candidates) else {
            return KernelSolutions::new(Vec::new(), budget.refusal());
        };
        let (propagation, heuristic) = (Propagation::new(self, board), Heuristic::new(self));
        let search = Search {
            propagation,
            heuristic,
            open: vec![(board, None)],
            solutions: Vec::new(),
            wanted,
        };
        Box::new(search).take_turn(FIRST_TURN, budget)
    }
}

impl Search {
    /// Searches for up to so many nodes.
    fn take_turn(mut self: Box<Self>, nodes: u64, budget: &Budget) -> KernelSolutions<Table<u32>> {
        let stop = budget.refusal().or_else(|| self.advance(nodes, budget).err());
        budget.add_nodes(std::mem::take(&mut self.propagation.nodes));
        let found = KernelSolutions::new(self.solutions.clone(), stop);
        match stop {
            Some(Stop::NodeLimit) => {
                found.resumed_by(move |budget| self.take_turn(u64::MAX, budget))
            }
            _ => found,
        }
    }

    fn advance(&mut self, mut nodes: u64, budget: &Budget) -> Result<(), Stop> {
        let Self { propagation, heuristic, open, solutions, wanted } = self;
        let network = Arc::clone(&propagation.network);
        while solutions.len() < *wanted && !open.is_empty() {
            if propagation.nodes >= BATCH {
                let spent = std::mem::take(&mut propagation.nodes);
                budget.spend(spent)?;
                nodes = nodes.checked_sub(spent).ok_or(Stop::NodeLimit)?;
            }
            let Some((before, decision)) = open.pop() else { break };
            propagation.board = before;
            let outcome = decision.iter().try_for_each(|it| it.apply(&mut propagation.board));
            let is_alive = outcome.and_then(|()| propagation.run(&network)).is_ok();
            let board = &propagation.board;
            decision.into_iter().for_each(|it| heuristic.learn(it, &before, board, is_alive));
            match is_alive.then(|| heuristic.choose(board, &network.houses)) {
                Some(Some(next)) => {
                    open.extend([(*board, Some(next.opposite())), (*board, Some(next))])
                }
                Some(None) => {
                    let digits =
                        board.all_digits()[..network.side.pow(2)].iter().map(|it| it.ilog2() + 1);
                    solutions.push(Table::from_values(network.side, digits.collect()));
                }
                None => {}
            }
        }
        Ok(())
    }
}
