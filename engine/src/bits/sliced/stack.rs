//! The nodes that wait to be searched, and how moves make new ones.

use super::history::{History, HistoryId, PastMove, ROOT};
use super::layout::NodeLayout;
use super::moves::{MoveList, NodeMove};
use crate::bits::simd::*;
use crate::bits::transpose::{Column, nodes_in};

/// Invariant: the subtrees of the nodes from `bottom` on are disjoint, and are all that is left.
#[derive(Debug, Default)]
pub(super) struct Stack {
    /// For each word, that word of every node.
    words: Vec<Vec<u64>>,
    links: Vec<HistoryId>,
    bottom: usize,
    /// The nodes that were last taken off. Places past them hold leftovers.
    block: Vec<Column>,
    block_links: Vec<HistoryId>,
    survivors: Vec<u8>,
    history: History,
}

impl Stack {
    pub(super) fn start(&mut self, layout: &NodeLayout) {
        self.words.resize(self.words.len().max(layout.root.len()), Vec::new());
        for (words, &word) in self.words.iter_mut().zip(&layout.root) {
            words.clear();
            words.push(word);
        }
        self.links.clear();
        self.links.push(ROOT);
        self.bottom = 0;
        self.block.resize(layout.root.len(), [0; BITS]);
        self.block_links.resize(BITS, ROOT);
        self.history.clear();
    }

    pub(super) fn len(&self) -> usize {
        self.links.len() - self.bottom
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(super) fn block(&self) -> &[Column] {
        &self.block
    }

    /// The moves that led to a node of the block.
    pub(super) fn moves_to(&self, node: usize) -> impl Iterator<Item = u16> {
        self.history.moves(self.block_links[node])
    }

    /// The moves that led to each node, from the bottom up.
    pub(super) fn paths(&self) -> impl Iterator<Item = impl Iterator<Item = u16>> {
        self.links[self.bottom..].iter().map(|&link| self.history.moves(link))
    }

    /// Removes the node at the bottom, which must exist.
    pub(super) fn drop_oldest(&mut self) {
        self.bottom += 1;
    }

    /// Makes some of the waiting nodes again, one move at a time. No move may need a row that an
    /// earlier one has blocked, and together they must give the node's words.
    pub(super) fn check_invariants(&self, layout: &NodeLayout) {
        for node in (self.bottom..self.links.len()).step_by(1 + self.len() / 16) {
            let moves = Vec::from_iter(self.history.moves(self.links[node]).map(usize::from));
            for (word, mut rows) in layout.root.iter().copied().enumerate() {
                let (needs, changes) = layout.effects(word);
                for &number in moves.iter().rev() {
                    assert_eq!(rows & needs[number], 0, "a move was made where it was blocked");
                    let is_flags = word < layout.flag_words;
                    rows = if is_flags { rows | changes[number] } else { rows + changes[number] };
                }
                assert_eq!(rows, self.words[word][node], "a node differs from its history");
            }
        }
    }

    /// Moves up to `most` nodes from the top into the block, and returns their number.
    #[inline(always)]
    pub(super) fn pop_block(&mut self, most: usize) -> usize {
        self.history.tidy(&mut self.links[self.bottom..]);
        let count = most.min(self.len());
        let rest = self.links.len() - count;
        for (column, words) in self.block.iter_mut().zip(&mut self.words) {
            column[..count].copy_from_slice(&words[rest..]);
            words.truncate(rest);
        }
        self.block_links[..count].copy_from_slice(&self.links[rest..]);
        self.links.truncate(rest);
        count
    }

    #[inline(always)]
    pub(super) fn push_children(&mut self, layout: &NodeLayout, steps: &MoveList, forced: Chunk) {
        self.push_branches(layout, steps.branches());
        self.push_forced(layout, steps.forced(), forced);
    }

    /// Pushes a child for each step.
    #[inline(always)]
    fn push_branches(&mut self, layout: &NodeLayout, steps: &[NodeMove]) {
        for (word, (column, words)) in self.block.iter().zip(&mut self.words).enumerate() {
            let (_, changes) = layout.effects(word);
            let pairs =
                steps.iter().map(|step| (column[step.node()], changes[usize::from(step.number())]));
            match word < layout.flag_words {
                true => words.extend(pairs.map(|(flags, more)| flags | more)),
                false => words.extend(pairs.map(|(fields, more)| fields + more)),
            }
        }
        let (first, links) = (self.history.next_link(), &self.block_links[..BITS]);
        self.history
            .extend(steps.iter().map(|step| PastMove::new(links[step.node()], step.number())));
        self.links.extend(first..self.history.next_link());
    }

    /// Makes all the steps of each forced node, and pushes it unless two of them clash.
    #[inline(always)]
    fn push_forced(&mut self, layout: &NodeLayout, steps: &[NodeMove], forced: Chunk) {
        let mut clashes: Column = [0; BITS];
        for (word, column) in self.block.iter_mut().enumerate() {
            let (needs, changes) = layout.effects(word);
            let are_flags = word < layout.flag_words;
            for step in steps {
                let (rows, number) = (&mut column[step.node()], usize::from(step.number()));
                clashes[step.node()] |= *rows & needs[number];
                // A counter overflows only after a clash.
                *rows = if are_flags {
                    *rows | changes[number]
                } else {
                    rows.wrapping_add(changes[number])
                };
            }
        }
        let (first, links) = (self.history.next_link(), &mut self.block_links[..BITS]);
        self.history.extend(steps.iter().enumerate().map(|(place, step)| {
            PastMove::new(
                std::mem::replace(&mut links[step.node()], first + place as HistoryId),
                step.number(),
            )
        }));

        self.survivors.resize(BITS, 0);
        let mut count = 0;
        for node in nodes_in(forced) {
            self.survivors[count] = node as u8;
            count += usize::from(clashes[node] == 0);
        }
        let survivors = || self.survivors[..count].iter().map(|&node| usize::from(node));
        for (column, words) in self.block.iter().zip(&mut self.words) {
            words.extend(survivors().map(|node| column[node]));
        }
        self.links.extend(survivors().map(|node| links[node]));
    }
}
