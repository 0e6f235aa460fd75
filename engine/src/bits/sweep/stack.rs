//! The nodes that wait to be searched, and how moves make new ones.

use super::layout::Layout;
use super::steps::{Step, Steps};
use super::trail::{Footprint, Link, ROOT, Trail};
use crate::bits::cpu::{BITS, Chunk};
use crate::bits::transpose::{Column, nodes_in};

/// Invariant: the subtrees of the nodes from `bottom` on are disjoint, and are all that is left.
#[derive(Debug, Default)]
pub(super) struct Stack {
    /// For each word, that word of every node.
    words: Vec<Vec<u64>>,
    links: Vec<Link>,
    bottom: usize,
    /// The nodes that were last taken off. Places past them hold leftovers.
    block: Vec<Column>,
    block_links: Vec<Link>,
    survivors: Vec<u8>,
    trail: Trail,
}

impl Stack {
    pub(super) fn start(&mut self, layout: &Layout) {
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
        self.trail.clear();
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
        self.trail.moves(self.block_links[node])
    }

    /// The moves that led to each node, from the bottom up.
    pub(super) fn paths(&self) -> impl Iterator<Item = impl Iterator<Item = u16>> {
        self.links[self.bottom..].iter().map(|&link| self.trail.moves(link))
    }

    /// Removes the node at the bottom, which must exist.
    pub(super) fn drop_oldest(&mut self) {
        self.bottom += 1;
    }

    /// Moves up to `most` nodes from the top into the block, and returns their number.
    #[inline(always)]
    pub(super) fn pop_block(&mut self, most: usize) -> usize {
        self.trail.tidy(&mut self.links[self.bottom..]);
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
    pub(super) fn push_children(&mut self, layout: &Layout, steps: &Steps, forced: Chunk) {
        self.push_branches(layout, steps.branches());
        self.push_forced(layout, steps.forced(), forced);
    }

    /// Pushes a child for each step.
    #[inline(always)]
    fn push_branches(&mut self, layout: &Layout, steps: &[Step]) {
        for (word, (column, words)) in self.block.iter().zip(&mut self.words).enumerate() {
            let (_, changes) = layout.effects(word);
            let pairs =
                steps.iter().map(|step| (column[step.node()], changes[usize::from(step.number())]));
            match word < layout.flag_words {
                true => words.extend(pairs.map(|(flags, more)| flags | more)),
                false => words.extend(pairs.map(|(fields, more)| fields + more)),
            }
        }
        let (first, links) = (self.trail.next_link(), &self.block_links[..BITS]);
        self.trail
            .extend(steps.iter().map(|step| Footprint::new(links[step.node()], step.number())));
        self.links.extend(first..self.trail.next_link());
    }

    /// Makes all the steps of each forced node, and pushes it unless two of them clash.
    #[inline(always)]
    fn push_forced(&mut self, layout: &Layout, steps: &[Step], forced: Chunk) {
        let mut clashes: Column = [0; BITS];
        for (word, column) in self.block.iter_mut().enumerate() {
            let (needs, changes) = layout.effects(word);
            let are_flags = word < layout.flag_words;
            for step in steps {
                let (rows, number) = (&mut column[step.node()], usize::from(step.number()));
                clashes[step.node()] |= *rows & needs[number];
                // A field overflows only after a clash.
                *rows = if are_flags {
                    *rows | changes[number]
                } else {
                    rows.wrapping_add(changes[number])
                };
            }
        }
        let (first, links) = (self.trail.next_link(), &mut self.block_links[..BITS]);
        self.trail.extend(steps.iter().enumerate().map(|(place, step)| {
            Footprint::new(
                std::mem::replace(&mut links[step.node()], first + place as Link),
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
