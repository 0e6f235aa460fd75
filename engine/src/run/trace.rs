//! A transcript of the search.

use std::fmt;
use std::sync::Arc;

use crate::problem::{ItemId, Matrix, OptionId};

/// Receives each step of a search.
pub(crate) type Tracer = Arc<dyn Fn(&Step<'_>) + Send + Sync>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Event {
    Branch(ItemId, u32),
    Try(OptionId),
    Forced(ItemId, OptionId),
    NoMore(ItemId),
    DeadEnd(ItemId),
    Pruned,
    Solution,
}

/// One step of a search. It prints as a line of a transcript, whose wording may change.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub(crate) matrix: &'a Matrix,
    pub(crate) depth: usize,
    pub(crate) event: Event,
}

impl Step<'_> {
    /// The number of branching levels above this step.
    pub fn depth(&self) -> usize {
        self.depth
    }
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let matrix = self.matrix;
        match self.event {
            Event::Branch(item, ways) => write!(f, "branch on {}, {ways} ways", matrix.name(item)),
            Event::Try(option) => write!(f, "try option {option}: {}", matrix.spell(option)),
            Event::Forced(item, option) => {
                write!(f, "{} forces option {option}: {}", matrix.name(item), matrix.spell(option))
            }
            Event::NoMore(item) => write!(f, "try no more options for {}", matrix.name(item)),
            Event::DeadEnd(item) => write!(f, "dead end: {} cannot be covered", matrix.name(item)),
            Event::Pruned => f.write_str("dead end: nothing below is good enough"),
            Event::Solution => f.write_str("solution"),
        }
    }
}

impl fmt::Debug for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { depth, event, .. } = self;
        f.debug_struct("Step").field("depth", depth).field("event", event).finish_non_exhaustive()
    }
}
