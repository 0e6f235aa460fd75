//! The memo's work on a count, as a checkpoint keeps it.
//!
//! The first block says which way it has gone, and the others are that way's own.

use super::{Memoiser, Tree};
use crate::checkpoint::{Block, Blocks};
use crate::decomposition::{Decomposer, Elimination};

const LINE: u64 = 0;
const TREE: u64 = 1;

impl Memoiser {
    /// The work of the way that has done more. None if neither is under way.
    pub(crate) fn save(&self) -> Option<Box<dyn Iterator<Item = Block<'_>> + '_>> {
        let (head, blocks): (_, Box<dyn Iterator<Item = _>>) = match &self.tree {
            _ if self.diagram.is_some() => return None,
            Tree::Searching(search, _) if search.ticks > self.line.ticks_done() => {
                (vec![TREE, search.ticks], Box::new(search.save()))
            }
            _ => (vec![LINE], Box::new(self.line.save()?.into_iter())),
        };
        Some(Box::new([head.into()].into_iter().chain(blocks)))
    }

    /// Makes a new memo go on from what one of the same matrix has saved. None if that does not fit.
    pub(crate) fn resume(mut self, mut blocks: Blocks) -> Option<Self> {
        match blocks.next()?[..] {
            [LINE] => self.line.resume(&self.matrix, blocks)?,
            [TREE, ticks] => {
                let tree = Elimination::new(&self.matrix)?;
                let forecast = tree.ticks;
                let mut search =
                    Decomposer::resume(&self.matrix, tree, self.resources.instructions, blocks)?;
                search.ticks = ticks;
                self.tree = Tree::Searching(Box::new(search), forecast);
            }
            _ => return None,
        }
        Some(self)
    }
}
