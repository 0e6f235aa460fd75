//! What a search has done, and when it must next pause.

use std::collections::VecDeque;

use super::SLICE_TICKS;
use crate::problem::{OptionId, Solution};

/// Running totals for one thread. A pause is the only time at which a search heeds limits, hands
/// over its solutions or shares its work, so its inner loops need none of that.
///
/// Each total grows by a bounded amount a node, so none can overflow in a lifetime.
#[derive(Debug, Default)]
pub(crate) struct Counters {
    pub(crate) nodes: u64,
    pub(crate) ticks: u64,
    pub(crate) solutions: u64,
    /// The solutions not yet handed over, if they are wanted at all.
    pub(crate) found: VecDeque<Solution>,
    listing: bool,
    /// The nodes, ticks and solutions that have been reported.
    reported: [u64; 3],
    pause_at_nodes: u64,
    pause_at_ticks: u64,
    pause_at_solutions: u64,
}

impl Counters {
    /// Starts from zero. With `listing`, solutions are kept as well as counted.
    pub(crate) fn reset(&mut self, listing: bool) {
        self.found.clear();
        *self = Self { found: std::mem::take(&mut self.found), listing, ..Self::default() };
    }

    /// Sets the next pause: after a slice of time, or these many more nodes or solutions.
    pub(crate) fn allow(&mut self, nodes: u64, solutions: u64) {
        self.pause_at_nodes = self.nodes.saturating_add(nodes);
        self.pause_at_solutions = self.solutions.saturating_add(solutions);
        self.pause_at_ticks = self.ticks + SLICE_TICKS;
    }

    /// The nodes, ticks and solutions since the last call.
    pub(crate) fn take_new(&mut self) -> [u64; 3] {
        let now = [self.nodes, self.ticks, self.solutions];
        let before = std::mem::replace(&mut self.reported, now);
        std::array::from_fn(|place| now[place] - before[place])
    }

    /// Counters for work that may be thrown away. They pause after `ticks`, or at the node limit.
    pub(crate) fn aside(&self, ticks: u64) -> Self {
        Self {
            listing: self.listing,
            pause_at_nodes: self.pause_at_nodes - self.nodes,
            pause_at_ticks: ticks,
            pause_at_solutions: u64::MAX,
            ..Self::default()
        }
    }

    /// Takes over the costs of work that was done aside, and its solutions if they are to be kept.
    pub(crate) fn absorb(&mut self, mut aside: Self, keep_solutions: bool) {
        self.nodes += aside.nodes;
        self.ticks += aside.ticks;
        if keep_solutions {
            self.solutions += aside.solutions;
            self.found.append(&mut aside.found);
        }
    }

    #[inline(always)]
    pub(crate) fn pause_is_due(&self) -> bool {
        self.nodes >= self.pause_at_nodes
            || self.ticks >= self.pause_at_ticks
            || self.solutions >= self.pause_at_solutions
    }

    /// How many of `wanted` nodes may be made at once.
    #[inline(always)]
    pub(crate) fn nodes_before_pause(&self, wanted: usize) -> usize {
        (self.pause_at_nodes - self.nodes).min(wanted as u64) as usize
    }

    #[inline(always)]
    pub(crate) fn is_listing(&self) -> bool {
        self.listing
    }

    pub(crate) fn solution(&mut self, options: impl Iterator<Item = OptionId>) {
        self.solutions += 1;
        if self.listing {
            let solution = Solution::new(options);
            self.ticks += 10 * solution.options().len() as u64;
            self.found.push_back(solution);
        }
    }
}
