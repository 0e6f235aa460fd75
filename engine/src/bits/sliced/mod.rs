//! The bit-sliced search: the lower levels of the tree, where nearly all nodes are, 256 nodes at a
//! time. Bit slicing is from Biham's implementation of DES (FSE 1997).
//!
//! A node is a few words, with a bit for each *row*: something that an option needs and that other
//! options block, such as an item or a colour (see [`layout`]). The search takes a block of nodes off a
//! [stack] and [transposes](transpose) it, so that a vector holds one row of every node. Each bitwise
//! operation then works on all 256. An option is live where none of its rows is blocked, and
//! [adders](number) count each item's options and find the least count ([`choice`]). The children go
//! back on the stack. Nothing is undone, and hardly a jump depends on a node.
//!
//! For example, take the items `a b c` and the options `a b`, `a c`, `b` and `c`. The root branches on
//! `a`, so the next block has two nodes. Each is a column here, and each line is one vector:
//!
//! ```text
//!                     took `a b`   took `a c`
//! row a                   1            1
//! row b                   1            0
//! row c                   0            1
//! `a b` is live           0            0        not (a or b)
//! `a c` is live           0            0        not (a or c)
//! `b` is live             0            1        not b
//! `c` is live             1            0        not c
//! ```
//!
//! The first node needs only `c`, which has one live option there, and the second likewise `b`. Both
//! moves are forced, and both children are solutions. This is still Algorithm X, except that a node
//! takes all its forced options at once.
//!
//! Invariant: a waiting node's words are the root's with its moves made, and none of those moves was
//! blocked by an earlier one. [`Stack::check_invariants`] checks that in the tests.

mod choice;
mod history;
mod layout;
mod moves;
mod number;
mod rows;
mod stack;

use super::simd::*;
use super::transpose;
use crate::problem::{ItemId, Matrix, OptionId, Subproblem};
use crate::representation::CoverCounts;
use crate::run::{Counters, Method, Policy};
use choice::Chooser;
use layout::{NodeLayout, SlicedMove};
use moves::MoveList;
use stack::Stack;

/// A subtree to be bit-sliced. Each item that needs covers has enough live options.
#[derive(Clone, Copy)]
pub(crate) struct Subtree<'a> {
    pub(crate) matrix: &'a Matrix,
    pub(crate) counts: &'a CoverCounts,
    pub(crate) options: &'a [OptionId],
    pub(crate) items: &'a [ItemId],
    pub(crate) cost_limit: Option<CostLimit<'a>>,
}

/// Lets a bit-sliced search skip the solutions whose options have excesses that add up to more than
/// `slack`.
#[derive(Clone, Copy)]
pub(crate) struct CostLimit<'a> {
    /// One for each option of the subtree.
    pub(crate) excesses: &'a [u64],
    pub(crate) slack: u64,
}

/// Searches one subtree at a time.
#[derive(Debug)]
pub(crate) struct SlicedSearch {
    level: Level,
    policy: Policy,
    layout: NodeLayout,
    stack: Stack,
    chooser: Chooser,
    steps: MoveList,
}

impl SlicedSearch {
    /// The most options that a subtree may have.
    pub(crate) const MAX_OPTIONS: usize = layout::MAX_OPTIONS;
    /// The number of nodes in a full block.
    pub(crate) const BLOCK: usize = BITS;

    pub(crate) fn new(method: &Method) -> Self {
        Self {
            level: method.instructions.level(),
            policy: method.policy,
            layout: NodeLayout::default(),
            stack: Stack::default(),
            chooser: Chooser::default(),
            steps: MoveList::default(),
        }
    }

    /// Starts on a subtree, or returns false if its nodes would be too large.
    pub(crate) fn load(&mut self, subtree: Subtree<'_>) -> bool {
        let need = subtree.items.iter().map(|&item| subtree.counts.need(item)).fold(0, u32::max);
        if need > 1 << number::DIGITS || !self.layout.pack(subtree) {
            return false;
        }
        self.stack.start(&self.layout);
        self.chooser.fit(&self.layout);
        true
    }

    /// Searches until the counters call a pause, or returns true at the end of the subtree. `path`
    /// holds the options that were chosen above it.
    pub(crate) fn advance(&mut self, counters: &mut Counters, path: &[OptionId]) -> bool {
        while !self.stack.is_empty() {
            if counters.pause_is_due() {
                return false;
            }
            dispatch!(self.level, simd => self.expand_block(simd, counters, path));
            self.policy.audit(|| self.stack.check_invariants(&self.layout));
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
                SlicedMove::Take(option) => part.force([option]),
                SlicedMove::Drop(option) => part.forbid([option]),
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
    fn expand_block(&mut self, simd: impl Simd, counters: &mut Counters, path: &[OptionId]) {
        let Self { layout, stack, chooser, steps, .. } = self;
        let nodes = stack.pop_block(counters.nodes_before_pause(BITS));
        let kinds = chooser.choose(simd, layout, stack.block(), nodes);
        let [solved, forced, mut nearly_solved] =
            [simd.load(&kinds.solved), simd.load(&kinds.forced), simd.load(&kinds.nearly_solved)];
        if counters.is_listing() {
            nearly_solved = simd.splat(0);
            for node in transpose::nodes_in(kinds.solved) {
                let taken =
                    stack.moves_to(node).filter_map(|number| match layout.meaning(number) {
                        SlicedMove::Take(option) => Some(option),
                        SlicedMove::Drop(_) => None,
                    });
                counters.solution(path.iter().copied().chain(taken));
            }
        } else {
            counters.solutions += (solved | nearly_solved).count_ones().reduce_sum();
        }
        let (branching, forced) = (!(forced | nearly_solved), forced & !nearly_solved);
        steps.unpack(chooser.move_sets(), branching.store(), forced.store());
        stack.push_children(layout, steps, forced.store());
        counters.nodes += nodes as u64;
        counters.ticks += layout.ticks(steps.len());
    }
}
