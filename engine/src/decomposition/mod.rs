//! A search that splits what is left into components after each choice, and counts each different
//! component once (Bacchus, Dalmao and Pitassi, FOCS 2003). It is the [memo](crate::memo)'s way along a tree.
//!
//! It branches on the items that an [elimination] order takes last, since those hold the problem
//! together. Its time is then exponential only in the width of that order. For example, take the
//! colourings of a tree. Once a vertex has a colour, each subtree below it is a component, and it comes
//! up only once for each colour of that vertex.
//!
//! A branching takes one option, or gives it up. What is found is kept as a [`Circuit`].
//!
//! Invariant: the component that has some key in the cache has the solutions of the circuit's node
//! with the same number.

mod circuit;
mod elimination;
mod saving;
mod split;
mod within;

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::problem::{Matrix, OptionId};
use crate::run::Instructions;
use crate::search::{Choice, Position, Savepoint};
pub(crate) use circuit::{Branch, Circuit};
pub(crate) use elimination::Elimination;
use split::{Part, Splitter};

/// The ticks for a look at the cache, and for keeping a branch.
const LOOKUP_TICKS: u64 = 300;
const BRANCH_TICKS: u64 = 1000;
/// What a node takes, besides its key and its lists.
const NODE_BYTES: usize = 300;

/// A component that is being counted.
#[derive(Debug)]
struct Frame {
    part: Part,
    /// The way back to the component as it was.
    mark: Savepoint,
    /// The option to give up in the second branch, until that begins.
    untried: Option<OptionId>,
    finished: Vec<Branch>,
    /// The current branch, unless it has no solution; and its components that are yet to be counted.
    branch: Option<Branch>,
    waiting: Vec<Part>,
}

#[derive(Debug)]
pub(crate) struct Decomposer {
    position: Position,
    splitter: Splitter,
    stack: Vec<Frame>,
    cache: IndexSet<Box<[u64]>, RandomState>,
    circuit: Circuit,
    pub(crate) bytes: usize,
    pub(crate) ticks: u64,
}

impl Decomposer {
    pub(crate) fn new(
        matrix: &Arc<Matrix>,
        elimination: Elimination,
        instructions: Instructions,
    ) -> Self {
        let mut decomposer = Self {
            position: Position::new(matrix, matrix.usable_options(), true, instructions),
            splitter: Splitter::new(matrix, elimination),
            stack: Vec::new(),
            cache: IndexSet::default(),
            circuit: Circuit::default(),
            bytes: 0,
            ticks: 0,
        };
        decomposer.open(Part { places: 0..matrix.option_count(), key: [].into(), option: None });
        decomposer
    }

    /// Takes a short step. Gives the whole problem's circuit if that was the last.
    pub(crate) fn advance(&mut self) -> Option<Circuit> {
        let top = self.stack.last_mut().expect("it has not finished");
        if let Some(part) = top.waiting.pop() {
            self.ticks += LOOKUP_TICKS;
            match self.cache.get_index_of(&part.key) {
                Some(node) => self.multiply_by(node),
                None => self.open(part),
            }
            return None;
        }
        top.finished.extend(top.branch.take());
        self.position.restore(top.mark);
        if let Some(option) = top.untried.take() {
            top.mark = self.position.save();
            self.position.exclude(option);
            self.begin_branch(self.position.chosen.len());
            return None;
        }
        let Frame { part, finished, .. } = self.stack.pop()?;
        self.remember(part.key, finished);
        if self.stack.is_empty() {
            return Some(std::mem::take(&mut self.circuit));
        }
        self.multiply_by(self.cache.len() - 1);
        None
    }

    /// Starts on a component, with the branch that takes its option.
    fn open(&mut self, part: Part) {
        let (mark, chosen) = (self.position.save(), self.position.chosen.len());
        self.ticks += part.option.map_or(0, |option| self.position.include(option));
        let (untried, finished, waiting) = (part.option, Vec::new(), Vec::new());
        self.stack.push(Frame { part, mark, untried, finished, branch: None, waiting });
        self.begin_branch(chosen);
    }

    /// Makes the forced moves, and splits what is left. So many options were chosen before the branch.
    fn begin_branch(&mut self, chosen: usize) {
        let top = self.stack.last_mut().expect("a component is being counted");
        self.ticks += BRANCH_TICKS;
        if !matches!(self.position.propagate(&mut self.ticks), Choice::DeadEnd(_)) {
            top.branch = Some(Branch {
                options: self.position.chosen[chosen..].into(),
                factors: Vec::new(),
            });
            top.waiting =
                self.splitter.split(&self.position, top.part.places.clone(), &mut self.ticks);
        }
    }

    /// Gives the current branch a component that has been counted.
    fn multiply_by(&mut self, node: usize) {
        let top = self.stack.last_mut().expect("a component is being counted");
        match &mut top.branch {
            Some(branch) if self.circuit.has_solutions(node) => branch.factors.push(node),
            _ => (top.branch, top.waiting) = (None, Vec::new()),
        }
    }

    fn remember(&mut self, key: Box<[u64]>, branches: Vec<Branch>) {
        let lists: usize = branches.iter().map(|it| it.options.len() + it.factors.len()).sum();
        self.circuit.add(branches);
        self.bytes +=
            NODE_BYTES + 8 * (key.len() + lists) + self.circuit.count().bits() as usize / 8;
        self.cache.insert(key);
    }
}
