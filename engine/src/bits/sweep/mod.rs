//! The lower levels of the tree, where nearly all nodes are, 256 nodes at a time.
//!
//! A node is a few words, with a bit for each *row*: something that an option needs and that other
//! options block, such as an item or a colour (see [`layout`]). A sweep takes a block of nodes off a
//! stack and [transposes](transpose) it, so that a vector holds one row of every node. Each bitwise
//! operation then works on all 256: an option is live where none of its rows is blocked, and
//! [adders](number) count each item's options and find the least count ([`choice`]). The children go
//! back on the [stack]. Nothing is undone, and hardly a jump depends on a node.
//!
//! This is still Algorithm X, except that a node takes all its forced options at once.

mod choice;
mod layout;
mod number;
mod rows;
mod stack;
mod steps;
mod trail;

use super::cpu::{BITS, Chunk, Cpu, Simd, Vector, dispatch};
use super::transpose;
use crate::ledger::Ledger;
use crate::meter::Meter;
use crate::problem::{ItemId, Matrix, OptionId, Subproblem};
use choice::Chooser;
use layout::{Layout, Move};
use stack::Stack;
use steps::Steps;

/// A subtree to be swept. Each item that needs covers has enough live options.
#[derive(Clone, Copy)]
pub(crate) struct Subtree<'a> {
    pub(crate) matrix: &'a Matrix,
    pub(crate) ledger: &'a Ledger,
    pub(crate) options: &'a [OptionId],
    pub(crate) items: &'a [ItemId],
    pub(crate) allowance: Option<Allowance<'a>>,
}

/// Lets a sweep skip the solutions whose options have excesses that add up to more than `slack`.
#[derive(Clone, Copy)]
pub(crate) struct Allowance<'a> {
    /// One for each option of the subtree.
    pub(crate) excesses: &'a [u64],
    pub(crate) slack: u64,
}

/// Sweeps one subtree at a time.
#[derive(Debug)]
pub(crate) struct Sweep {
    cpu: Cpu,
    layout: Layout,
    stack: Stack,
    chooser: Chooser,
    steps: Steps,
}

impl Sweep {
    /// The most options that a subtree may have.
    pub(crate) const MAX_OPTIONS: usize = layout::MAX_OPTIONS;
    /// The number of nodes in a full block.
    pub(crate) const BLOCK: usize = BITS;

    pub(crate) fn new(cpu: Cpu) -> Self {
        Self {
            cpu,
            layout: Layout::default(),
            stack: Stack::default(),
            chooser: Chooser::default(),
            steps: Steps::default(),
        }
    }

    /// Starts on a subtree, or returns false if its nodes would be too large.
    pub(crate) fn load(&mut self, subtree: Subtree<'_>) -> bool {
        let need = subtree.items.iter().map(|&item| subtree.ledger.need(item)).fold(0, u32::max);
        if need > 1 << number::DIGITS || !self.layout.pack(subtree) {
            return false;
        }
        self.stack.start(&self.layout);
        self.chooser.fit(&self.layout);
        true
    }

    /// Searches until the meter calls a pause, or returns true at the end of the subtree. `path`
    /// holds the options that were chosen above it.
    pub(crate) fn advance(&mut self, meter: &mut Meter, path: &[OptionId]) -> bool {
        while !self.stack.is_empty() {
            if meter.pause_is_due() {
                return false;
            }
            dispatch!(self.cpu, |simd| self.expand_block(simd, meter, path));
        }
        true
    }

    /// The number of nodes that wait to be searched.
    pub(crate) fn waiting(&self) -> usize {
        self.stack.len()
    }

    /// The waiting nodes, from the oldest on, as subproblems of the subtree's root.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Subproblem> {
        self.stack.paths().map(|path| {
            path.fold(Subproblem::new(), |part, number| match self.layout.meaning(number) {
                Move::Take(option) => part.force([option]),
                Move::Drop(option) => part.forbid([option]),
            })
        })
    }

    /// Gives up the first of those.
    pub(crate) fn give_away(&mut self) -> Option<Subproblem> {
        let part = self.parts().next()?;
        self.stack.drop_oldest();
        Some(part)
    }

    #[inline(always)]
    fn expand_block(&mut self, simd: impl Simd, meter: &mut Meter, path: &[OptionId]) {
        let Self { layout, stack, chooser, steps, .. } = self;
        let nodes = stack.pop_block(meter.nodes_before_pause(BITS));
        let mut outcome = chooser.choose(simd, layout, stack.block(), nodes);
        if meter.is_listing() {
            outcome.nearly_solved = Chunk::default();
            for node in transpose::nodes_in(outcome.solved) {
                let taken =
                    stack.moves_to(node).filter_map(|number| match layout.meaning(number) {
                        Move::Take(option) => Some(option),
                        Move::Drop(_) => None,
                    });
                meter.solution(path.iter().copied().chain(taken));
            }
        } else {
            meter.solutions += simd.load(&(outcome.solved | outcome.nearly_solved)).tally().total();
        }
        let forced = outcome.forced & !outcome.nearly_solved;
        steps.unpack(chooser.orders(), !(forced | outcome.nearly_solved), forced);
        stack.push_children(layout, steps, forced);
        meter.nodes += nodes as u64;
        meter.ticks += layout.ticks(steps.len());
    }
}
