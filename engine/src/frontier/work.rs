//! The measure of the memo's work.

use std::ops::AddAssign;

use super::row::RowShape;
use super::transition::Transition;

/// The ticks for a row; for a child, and the further ones for each of its words.
const ROW_TICKS: u64 = 25;
const CHILD_TICKS: u64 = 30;
const CHILD_WORD_TICKS: u64 = 5;

/// What some of the memo's work took. A node is a row whose children were listed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    pub(crate) nodes: u64,
    pub(crate) ticks: u64,
    pub(crate) threads: usize,
    pub(super) children: u64,
}

impl Work {
    pub(crate) fn of_ticks(ticks: u64) -> Self {
        Self { ticks, ..Self::default() }
    }

    pub(super) fn of(
        step: &Transition<'_>,
        shape: RowShape,
        nodes: usize,
        children: usize,
    ) -> Self {
        let (nodes, children) = (nodes as u64, children as u64);
        let ticks = nodes * row_ticks(step) + children * child_ticks(shape.stride());
        Self { nodes, ticks, threads: 1, children }
    }
}

pub(super) fn row_ticks(step: &Transition<'_>) -> u64 {
    ROW_TICKS + (step.needs.len() + 5 * step.checks.len()) as u64
}

pub(super) fn child_ticks(words: usize) -> u64 {
    CHILD_TICKS + CHILD_WORD_TICKS * words as u64
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.ticks += other.ticks;
        self.threads = self.threads.max(other.threads);
        self.children += other.children;
    }
}
