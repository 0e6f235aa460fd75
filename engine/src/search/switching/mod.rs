//! How a search moves into a narrower representation, and runs a bit-sliced search.

mod attempts;
mod forecast;
mod heuristic;

use super::{Cube, Phase, Position, Search, SubtreeRoot};
use crate::bits::{SlicedSearch, Subtree};
use crate::run::Counters;
pub(crate) use heuristic::SwitchingHeuristic;
use heuristic::{NodeFacts, Switch};
pub(super) use heuristic::{Slicing, SubtreeSize};

/// The ticks for listing and packing one option.
const PACK_TICKS: u64 = 100;
/// A bit-sliced search that holds up a restart is given up once it has taken one part in so many of
/// the search.
const DELAYING_SHARE: u64 = 30;
/// A bit-sliced search branches by the plain rule, so it is kept smaller where the weighted one is
/// far better. On Knuth's snakes in three orders, that took 150 to 180 million nodes in place of 320
/// to 580.
const WEIGHTED_SLICE_SHARE: f32 = 0.125;

impl Search {
    /// Narrows the representation where that pays. Returns the next phase if a bit-sliced search
    /// takes over.
    pub(super) fn switch(&mut self, root: SubtreeRoot) -> Option<Phase> {
        let SubtreeRoot { live, degree, .. } = root;
        let (capacity, dense_size) = (self.position.counts.capacity(), self.position.dense_size());
        let ticks = self.counters.ticks - self.node_start;
        let slice_share = match self.position.weights.is_in_use() {
            true if self.needs_failures() => 0.0,
            true if self.restarts.favours_weights() => WEIGHTED_SLICE_SHARE,
            _ => 1.0,
        };
        let tuned = self.heuristic.decide(NodeFacts {
            live,
            capacity,
            degree,
            dense_size,
            ticks,
            slice_share,
        });
        let decision = self.rng.one_of(tuned, |rng| {
            let slice = match self.heuristic.slicing {
                Slicing::Forecast if live <= SlicedSearch::MAX_OPTIONS => Switch::Slice,
                Slicing::Attempted if live <= SlicedSearch::MAX_OPTIONS => {
                    Switch::Attempt(rng.ticks(0))
                }
                _ => Switch::Stay,
            };
            [slice, Switch::Repack, Switch::Stay, Switch::Stay]
        });
        if decision == Switch::Stay {
            return None;
        }
        self.position.list();
        self.counters.ticks += PACK_TICKS * live as u64;
        match decision {
            Switch::Repack => self.position.pack_listed(),
            _ if !self.load_sliced() => self.heuristic.refuse(live),
            Switch::Attempt(limit) => return self.attempt(root, limit).then_some(Phase::Backtrack),
            _ => {
                self.solutions_before_sliced = self.counters.solutions;
                return Some(Phase::Sliced(root));
            }
        }
        None
    }

    /// Goes on with a bit-sliced search. One that has outgrown all forecasts is cut into cubes at the
    /// next restart, since it may be lost in a part of the tree that other choices would avoid.
    pub(super) fn sliced(&mut self, root: SubtreeRoot) -> Phase {
        if self.sliced.advance(&mut self.counters, &self.position.chosen) {
            return self.finish(root);
        }
        let size = self.size().since(root.size);
        if self.needs_failures()
            && self.may_restart()
            && DELAYING_SHARE * size.ticks > self.counters.ticks
        {
            return self.give_up_sliced(root);
        }
        let is_overgrown = self.heuristic.is_overgrown(size.nodes, root.degree);
        if !(self.restart_is_due() && self.rng.flag(is_overgrown)) {
            return Phase::Sliced(root);
        }
        let cubes: Vec<Cube> = self.sliced_cubes().collect();
        self.restarts.agenda.extend(cubes);
        self.finish(root)
    }

    /// Whether the search must learn from its dead ends, which a bit-sliced search does not.
    ///
    /// Where options are tuples of colours, the item with the fewest options is a poor choice:
    /// bit-sliced searches took 20 times as long as the weighted rule on Sudokus with lines. Without
    /// colours, or once solutions come, they are up to twice as quick.
    fn needs_failures(&self) -> bool {
        self.position.matrix.has_colours() && self.counters.solutions < 2
    }

    /// Restarts from within a bit-sliced search. One that has found nothing is done again in a better
    /// way.
    fn give_up_sliced(&mut self, root: SubtreeRoot) -> Phase {
        self.heuristic.refuse(root.live);
        self.heuristic.record(root.live, self.size().since(root.size));
        let is_barren = root.is_whole && self.counters.solutions == self.solutions_before_sliced;
        self.restart(if is_barren { vec![self.here()] } else { self.sliced_cubes().collect() })
    }

    fn load_sliced(&mut self) -> bool {
        let cost_limit = self.pruner.as_mut().and_then(|pruner| pruner.cost_limit(&self.position));
        let Position { matrix, counts, options, items, weights, .. } = &mut self.position;
        // A bit-sliced search branches on the first item of least degree.
        if weights.is_in_use() {
            weights.sort(items);
        }
        self.sliced.load(Subtree { matrix, counts, options, items, cost_limit })
    }

    /// Searches the whole subtree within a limit of ticks, or else reports nothing of it.
    fn attempt(&mut self, root: SubtreeRoot, limit: u64) -> bool {
        let mut counters: Counters = self.counters.aside(limit);
        let finished = self.sliced.advance(&mut counters, &self.position.chosen);
        self.counters.absorb(counters, finished);
        self.heuristic.attempted(root.live, self.size().since(root.size), finished);
        finished
    }
}
