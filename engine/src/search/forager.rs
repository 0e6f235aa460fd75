//! A search for any solution, where a complete search may be lost in a large part without one.
//!
//! It branches on the items that have failed most, takes their options at random, and starts over
//! after a number of dead ends that is mostly small. It keeps only the weights, and so proves nothing.

use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::position::{Choice, Mark, Position};
use super::{Method, NODE_TICKS};
use crate::bits::Cpu;
use crate::ledger::Ledger;
use crate::problem::{Matrix, OptionId, Solution, Subproblem};

/// The dead ends of the shortest attempt. Every second one gets twice as many, and so on.
const FAILURES: u64 = 100;
/// The most options of an item that one is drawn from.
const DRAWN_FROM: usize = 64;

pub(crate) struct Forager {
    position: Position,
    root: Mark,
    trials: Vec<(OptionId, Mark)>,
    options: Vec<OptionId>,
    rng: ChaCha8Rng,
    attempts: u64,
    failures_left: u64,
    pub(crate) ticks: u64,
}

impl Forager {
    /// None if forced moves alone settle the subproblem.
    pub(crate) fn new(
        matrix: &Arc<Matrix>,
        subproblem: &Subproblem,
        method: &Method,
    ) -> Option<Self> {
        let (ledger, cpu) = (Ledger::new(matrix), Cpu::detect(method.instructions));
        let mut position =
            Position::new(Arc::clone(matrix), ledger, matrix.usable_options(), true, cpu);
        let mut ticks = 0;
        position.use_weights(true);
        let is_open = position.enter(subproblem)
            && matches!(position.propagate(&mut ticks), Choice::Branch(..));
        is_open.then(|| Self {
            root: position.save(),
            position,
            trials: Vec::new(),
            options: Vec::new(),
            rng: ChaCha8Rng::seed_from_u64(method.seed.unwrap_or(0)),
            attempts: 1,
            failures_left: FAILURES,
            ticks,
        })
    }

    /// Goes to the next choice, dead end or solution. Gives the nodes on the way, and any solution.
    pub(crate) fn advance(&mut self) -> (u64, Option<Solution>) {
        let depth = self.position.chosen.len();
        let choice = self.position.propagate(&mut self.ticks);
        let nodes = 1 + (self.position.chosen.len() - depth) as u64;
        self.ticks += NODE_TICKS;
        let found = matches!(choice, Choice::Solved)
            .then(|| Solution::new(self.position.chosen.iter().copied()));
        match choice {
            Choice::Branch(item, _) | Choice::Forced(item) => {
                self.options.clear();
                self.position.live().first_few(item, DRAWN_FROM, &mut self.options);
                let &option = self.options.choose(&mut self.rng).expect("it has branches");
                self.trials.push((option, self.position.save()));
                self.ticks += self.position.include(option);
            }
            Choice::DeadEnd(item) => {
                self.position.weights.fail(item);
                self.backtrack();
            }
            Choice::Solved => self.backtrack(),
        }
        (nodes, found)
    }

    fn backtrack(&mut self) {
        self.failures_left -= 1;
        if let Some((option, mark)) = self.trials.pop().filter(|_| self.failures_left > 0) {
            self.position.restore(mark);
            return self.position.exclude(option);
        }
        self.trials.clear();
        self.position.restore(self.root);
        self.root = self.position.save();
        self.attempts += 1;
        self.failures_left = FAILURES << self.attempts.trailing_zeros();
    }
}
