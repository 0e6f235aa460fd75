//! Depth-first search over the propagators. Each decision places a digit, and later strikes it.

use std::sync::Arc;

use quadrille_engine::{Budget, Count, Stop};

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
/// A count is left to the engine if it promises to pass the first of these while a solution takes fewer
/// nodes than [`DENSE`], or else to pass the second. On half-made puzzles, the engine was up to four times
/// as quick where solutions were dense, and up to a thousand times slower where they were not.
const TOO_MANY: [f64; 2] = [1e7, 1e13];
const DENSE: u64 = 80;
/// The solutions that those figures must rest on.
const SAMPLE: u64 = 1000;
/// The share of a search that is taken to lie under placing a digit. The rest lies under striking it.
const PLACED_SHARE: f64 = 0.4;

struct Search {
    propagation: Propagation,
    heuristic: Heuristic,
    /// What is left to be searched: boards, each with the decision to take there, and its share of the whole.
    open: Vec<(Board, Option<Decision>, f64)>,
    /// The share that has been searched.
    done: f64,
    /// The nodes that have been reported, and the number at which the search pauses.
    nodes: u64,
    turn_ends: u64,
}

impl Network {
    /// Up to `wanted` solutions of a puzzle under these rules.
    pub(in crate::sudoku) fn few(
        self: &Arc<Self>,
        puzzle: &Sudoku,
        wanted: usize,
        budget: &Budget,
    ) -> KernelSolutions<Table<u32>> {
        let search = Search { turn_ends: FIRST_TURN, ..Search::new(self, puzzle) };
        Box::new(search).list(Vec::new(), wanted, budget)
    }

    /// Counts a puzzle's solutions one by one, unless they are too many for that.
    pub(in crate::sudoku) fn count(
        self: &Arc<Self>,
        puzzle: &Sudoku,
        budget: &Budget,
    ) -> Option<Count> {
        let (mut search, mut found, limit) =
            (Search::new(self, puzzle), 0, budget.settings().limits().solutions);
        let stop = loop {
            match search.next_solution(budget) {
                Ok(Some(_)) => found += 1,
                end => break end.err(),
            }
            let expected = (found as f64 / search.done).min(limit.map_or(f64::MAX, |it| it as f64));
            if limit == Some(found) {
                break None;
            } else if found.is_multiple_of(SAMPLE)
                && expected > TOO_MANY[usize::from(search.nodes > DENSE * found)]
            {
                return None;
            }
        };
        budget.add_nodes(search.propagation.nodes);
        Some(Count::of(found, limit, stop))
    }
}

impl Search {
    fn new(network: &Arc<Network>, puzzle: &Sudoku) -> Self {
        let candidates =
            puzzle.givens.iter().zip(&network.allowed).map(|((cell, &given), allowed)| {
                allowed
                    & (puzzle.candidates(cell).0 & if given == 0 { u64::MAX } else { bit(given) })
                        as Digits
            });
        let open = Vec::from_iter(Board::new(candidates).map(|board| (board, None, 1.0)));
        let (propagation, heuristic) = (Propagation::new(network), Heuristic::new(network));
        Self { propagation, heuristic, open, done: 0.0, nodes: 0, turn_ends: u64::MAX }
    }

    /// Adds to the solutions that earlier turns have found.
    fn list(
        mut self: Box<Self>,
        mut solutions: Vec<Table<u32>>,
        wanted: usize,
        budget: &Budget,
    ) -> KernelSolutions<Table<u32>> {
        let (side, mut stop) = (self.propagation.network.side, budget.refusal());
        while solutions.len() < wanted && stop.is_none() {
            match self.next_solution(budget) {
                Ok(Some(board)) => {
                    let digits = board.all_digits()[..side * side].iter().map(|it| it.ilog2() + 1);
                    solutions.push(Table::from_values(side, digits.collect()));
                }
                Ok(None) => break,
                Err(reason) => stop = Some(reason),
            }
        }
        budget.add_nodes(std::mem::take(&mut self.propagation.nodes));
        if stop != Some(Stop::NodeLimit) {
            return KernelSolutions::new(solutions, stop);
        }
        self.turn_ends = u64::MAX;
        KernelSolutions::new(solutions.clone(), stop)
            .resumed_by(move |budget| self.list(solutions, wanted, budget))
    }

    fn next_solution(&mut self, budget: &Budget) -> Result<Option<&Board>, Stop> {
        let Self { propagation, heuristic, open, done, nodes, turn_ends } = self;
        let network = Arc::clone(&propagation.network);
        loop {
            if propagation.nodes >= BATCH {
                *nodes += propagation.nodes;
                budget.spend(std::mem::take(&mut propagation.nodes))?;
                (nodes < turn_ends).then_some(()).ok_or(Stop::NodeLimit)?;
            }
            let Some((before, decision, share)) = open.pop() else { return Ok(None) };
            propagation.board = before;
            let outcome = decision.iter().try_for_each(|it| it.apply(&mut propagation.board));
            let is_alive = outcome.and_then(|()| propagation.run(&network)).is_ok();
            let board = propagation.board;
            decision.into_iter().for_each(|it| heuristic.learn(it, &before, &board, is_alive));
            if let Some(next) =
                is_alive.then(|| heuristic.choose(&board, &network.houses)).flatten()
            {
                let placed = share * PLACED_SHARE;
                open.extend([
                    (board, Some(next.opposite()), share - placed),
                    (board, Some(next), placed),
                ]);
                continue;
            }
            *done += share;
            if is_alive {
                return Ok(Some(&propagation.board));
            }
        }
    }
}
