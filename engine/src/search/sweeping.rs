//! How a search moves into a narrower representation, and runs a sweep.

use super::handover::{Move, Node};
use super::{Origin, Piece, Position, Search, State, Whims};
use crate::bits::Subtree;
use crate::meter::Meter;

/// The ticks for listing and packing one option.
const PACK_TICKS: u64 = 100;

impl Search {
    /// Narrows the representation where that pays. Returns the next state if a sweep takes over.
    pub(super) fn hand_over(&mut self, origin: Origin) -> Option<State> {
        let Origin { live, degree, .. } = origin;
        let (capacity, frame_size) = (self.position.ledger.capacity(), self.position.frame_size());
        let ticks = self.meter.ticks - self.node_start;
        let decision = match &mut self.whims {
            None => self.handover.decide(Node { live, capacity, degree, frame_size, ticks }),
            Some(whims) => whims.decide(live, self.handover.sweeps),
        };
        if decision == Move::Stay {
            return None;
        }
        self.position.list();
        self.meter.ticks += PACK_TICKS * live as u64;
        match decision {
            Move::Repack => self.position.pack_listed(),
            _ if !self.load_sweep() => self.handover.refuse(live),
            Move::Attempt(limit) => return self.attempt(origin, limit).then_some(State::Backtrack),
            _ => {
                self.solutions_before_sweep = self.meter.solutions;
                return Some(State::Sweep(origin));
            }
        }
        None
    }

    /// Goes on with a sweep. One that has outgrown all forecasts is cut into pieces at the next
    /// restart, since it may be lost in a part of the tree that other choices would avoid.
    pub(super) fn sweep(&mut self, origin: Origin) -> State {
        if self.sweep.advance(&mut self.meter, &self.position.chosen) {
            return self.finish(origin);
        }
        let nodes = self.size().since(origin.size).nodes;
        let is_overgrown = self.handover.is_overgrown(nodes, origin.degree);
        if !(self.restart_is_due() && self.whims.as_mut().map_or(is_overgrown, Whims::coin)) {
            return State::Sweep(origin);
        }
        let pieces: Vec<Piece> = self.swept_pieces().collect();
        self.restarts.agenda.extend(pieces);
        self.finish(origin)
    }

    fn load_sweep(&mut self) -> bool {
        let allowance = self.pruner.as_mut().and_then(|pruner| pruner.allowance(&self.position));
        let Position { matrix, ledger, options, items, .. } = &self.position;
        self.sweep.load(Subtree { matrix, ledger, options, items, allowance })
    }

    /// Sweeps the whole subtree within a limit of ticks, or else reports nothing of it.
    fn attempt(&mut self, origin: Origin, limit: u64) -> bool {
        let mut meter: Meter = self.meter.aside(limit);
        let finished = self.sweep.advance(&mut meter, &self.position.chosen);
        self.meter.absorb(meter, finished);
        self.handover.attempted(origin.live, self.size().since(origin.size), finished);
        finished
    }
}
