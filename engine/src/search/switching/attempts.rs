//! Whether to hand a subtree to the bit-sliced search while the best solutions are sought.
//!
//! A bit-sliced search's nodes are a thousand times cheaper than a bound, but it prunes only by the
//! prices of its root, so it may need far more of them. Which wins depends on the problem and the
//! depth. So a bit-sliced search is only attempted, within a limit of ticks, and the search learns
//! from how both ways fare.

use super::forecast::{ByClass, Mean};

/// One decision in so many goes the way that seems worse, to keep its estimate fresh.
const EXPLORE_EVERY: u32 = 16;
/// An attempt may take this many times the ticks that branching would, and never more than the other.
const PATIENCE: f32 = 2.0;
const MAX_TICKS: f32 = 1e8;

/// The ticks for a subtree, each way.
#[derive(Clone, Copy, Debug, Default)]
struct TicksEachWay {
    branched: Mean,
    sliced: Mean,
    decisions: u32,
}

#[derive(Debug, Default)]
pub(super) struct Attempts {
    records: ByClass<TicksEachWay>,
}

impl Attempts {
    /// The limit of an attempt on `live` options, if one should be made. None takes less than `least`.
    pub(super) fn limit(&mut self, live: usize, least: f32) -> Option<u64> {
        let record = &mut self.records[live];
        let branched = record.branched.value();
        if branched <= least {
            return None;
        }
        record.decisions = (record.decisions + 1) % EXPLORE_EVERY;
        let goes_ahead = (record.sliced.value() < branched) != (record.decisions == 0);
        goes_ahead.then_some((PATIENCE * branched).min(MAX_TICKS) as u64)
    }

    pub(super) fn branched(&mut self, live: usize, ticks: u64) {
        self.records[live].branched.add(ticks as f32);
    }

    /// An attempt that fails is charged for the branching that must follow, too.
    pub(super) fn sliced(&mut self, live: usize, ticks: u64, finished: bool) {
        let record = &mut self.records[live];
        record.sliced.add(
            ticks as f32 + if finished { 0.0 } else { record.branched.value().max(ticks as f32) },
        );
    }
}
