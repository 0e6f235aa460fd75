//! The record of a search that a proof is written from.

use super::Search;
use super::switching::Slicing;
use crate::problem::OptionId;

/// Forced moves and dead ends are left out: a proof checker finds those by itself.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Logged {
    /// An option is taken, and another branch will follow.
    Try(OptionId),
    /// The next of the counters' solutions is found.
    Solution,
    /// The latest option that is still being tried has been searched to the end.
    GiveUp,
}

impl Search {
    /// Makes a run that has just been reset keep a log, and so go strictly depth first.
    pub(crate) fn keep_log(&mut self) {
        self.log = Some(Vec::new());
        self.heuristic.reset(Slicing::Never);
        self.schedule_restarts(false);
    }

    /// The entries since the last call.
    pub(crate) fn take_log(&mut self) -> Vec<Logged> {
        self.log.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub(super) fn record(&mut self, note: Logged) {
        self.log.iter_mut().for_each(|log| log.push(note));
    }
}
