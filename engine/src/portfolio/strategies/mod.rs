//! Each algorithm as a strategy: when it applies, what it claims, and how it reports.

mod argument;
mod improving;
mod learning;
mod memo;
mod search;
mod sweep;

pub(crate) use argument::ArgumentStrategy;
pub(super) use improving::ImprovingStrategy;
pub(crate) use learning::LearningStrategy;
pub(crate) use memo::MemoStrategy;
pub(super) use search::SearchStrategy;
pub(super) use sweep::SweepStrategy;

use super::{Task, tuning};
use crate::learning::ENTRY_BYTES;
use crate::run::Budget;

/// The *provers*, which are the learner and the counting arguments, take a quarter of what the memo may.
const PROVERS_MEMORY_SHARE: usize = 4;

/// The bytes that each prover may grow by. None if there is no memory or no time to build them.
fn prover_bytes(task: &Task<'_>, budget: &Budget) -> Option<usize> {
    let size = task.matrix.entry_count() + task.matrix.item_count();
    let spare =
        (budget.settings().bytes() / PROVERS_MEMORY_SHARE).checked_sub(ENTRY_BYTES * size)?;
    budget.has_time_for(tuning::LEARNER.ticks(task)).then_some(spare / 2)
}
