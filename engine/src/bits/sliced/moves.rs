//! From sets of nodes to lists of single moves.
//!
//! A loop over the bits of each word would be mispredicted at nearly every word. So the nonzero
//! words go round a queue instead, and give up one bit each time.

use super::choice::MoveSets;
use crate::bits::simd::*;
use crate::bits::transpose::node_at;

/// One move of one node in a block.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct NodeMove(u32);

impl NodeMove {
    #[inline(always)]
    pub(super) fn node(self) -> usize {
        usize::from(self.0 as u8)
    }

    #[inline(always)]
    pub(super) fn number(self) -> u16 {
        (self.0 >> 8) as u16
    }
}

/// The steps that a word of a move set stands for: its bits, and the step of bit 0.
#[derive(Clone, Copy, Debug, Default)]
struct MoveWord {
    bits: u64,
    first: NodeMove,
}

#[derive(Debug, Default)]
pub(super) struct MoveList {
    queue: Vec<MoveWord>,
    /// The steps of the nodes that branch, then of those that are forced.
    steps: Vec<NodeMove>,
    branches: usize,
    len: usize,
}

impl MoveList {
    #[inline(always)]
    pub(super) fn unpack(&mut self, move_sets: &MoveSets, branching: Chunk, forced: Chunk) {
        self.len = 0;
        self.append(move_sets, branching);
        self.branches = self.len;
        self.append(move_sets, forced);
    }

    #[inline(always)]
    fn append(&mut self, move_sets: &MoveSets, among: Chunk) {
        if among == Chunk::default() {
            return;
        }
        let words = WORDS * move_sets.iter().len();
        if self.queue.len() < words {
            self.queue.resize(words, MoveWord::default());
        }
        let (queue, mut waiting) = (self.queue.as_mut_slice(), 0);
        for (number, nodes) in move_sets.iter() {
            for word in 0..WORDS {
                let bits = nodes.0[word] & among.0[word];
                queue[waiting] = MoveWord {
                    bits,
                    first: NodeMove(u32::from(number) << 8 | node_at(word, 0) as u32),
                };
                waiting += usize::from(bits != 0);
            }
        }
        while waiting > 0 {
            if self.steps.len() < self.len + waiting {
                self.steps.resize(2 * (self.len + waiting), NodeMove::default());
            }
            let (round, steps) =
                (&mut queue[..waiting], &mut self.steps[self.len..self.len + waiting]);
            self.len += waiting;
            waiting = 0;
            for (place, step) in steps.iter_mut().enumerate() {
                let MoveWord { bits, first } = round[place];
                *step = NodeMove(first.0 + node_at(0, bits.trailing_zeros() as usize) as u32);
                let bits = bits & bits.wrapping_sub(1);
                round[waiting] = MoveWord { bits, first };
                waiting += usize::from(bits != 0);
            }
        }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn branches(&self) -> &[NodeMove] {
        &self.steps[..self.branches]
    }

    pub(super) fn forced(&self) -> &[NodeMove] {
        &self.steps[self.branches..self.len]
    }
}
