//! The record of a search that a proof is written from.

use super::Search;
use super::handover::Sweeps;
use crate::problem::OptionId;

/// Forced moves and dead ends are left out: a proof checker finds those by itself.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Note {
    /// An option is taken, and another branch will follow.
    Try(OptionId),
    /// The next of the meter's solutions is found.
    Solution,
    /// The latest option that is still being tried has been searched to the end.
    GiveUp,
}

impl Search {
    /// Makes a run that has just been reset keep a journal, and so go strictly depth first.
    pub(crate) fn keep_journal(&mut self) {
        self.journal = Some(Vec::new());
        self.handover.reset(Sweeps::Never);
        self.schedule_restarts(false);
    }

    /// The entries since the last call.
    pub(crate) fn take_journal(&mut self) -> Vec<Note> {
        self.journal.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub(super) fn record(&mut self, note: Note) {
        self.journal.iter_mut().for_each(|journal| journal.push(note));
    }
}
