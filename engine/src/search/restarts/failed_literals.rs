//! Failed-literal probing: an option that leads to a dead end by forced moves alone is in no solution.

use crate::problem::OptionId;
use crate::search::{Choice, Position};

/// A dropped option pays for this many more tries, so probing goes on while one in so many fails.
const TRIES_EARNED: u64 = 25;

/// Tries the live options of a position in turn, a step at a time.
#[derive(Debug, Default)]
pub(super) struct Probing {
    untried: Vec<OptionId>,
    /// Whether the position has changed since `untried` was filled.
    changed: bool,
    /// Whether forced moves may be waiting.
    unsettled: bool,
    /// The ticks that may yet be spent.
    allowance: u64,
    spent: u64,
    tries: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Probed {
    Going,
    /// What was dropped is among the position's excluded options.
    Done,
    /// The position has no solution.
    Refuted,
}

impl Probing {
    pub(super) fn begin(&mut self, allowance: u64) {
        self.untried.clear();
        *self = Self {
            untried: std::mem::take(&mut self.untried),
            changed: true,
            unsettled: true,
            allowance,
            ..Self::default()
        };
    }

    /// Tries one option, and adds the cost to `ticks`.
    pub(super) fn step(&mut self, position: &mut Position, ticks: &mut u64) -> Probed {
        if std::mem::take(&mut self.unsettled) {
            match position.propagate(ticks) {
                Choice::DeadEnd(_) => return Probed::Refuted,
                Choice::Solved => return Probed::Done,
                Choice::Forced(_) | Choice::Branch(..) => {}
            }
        }
        if self.untried.is_empty() && std::mem::take(&mut self.changed) {
            position.list();
            // A stride spreads the first tries over the problem, so that they are a fair sample.
            self.untried
                .extend((0..16).flat_map(|first| position.options.iter().skip(first).step_by(16)));
        }
        let Some(option) = self.untried.pop().filter(|_| self.spent < self.allowance) else {
            return Probed::Done;
        };
        if !position.live().is_live(option) {
            return Probed::Going;
        }

        let mark = position.save();
        let mut cost = crate::search::NODE_TICKS + position.include(option);
        let fails = matches!(position.propagate(&mut cost), Choice::DeadEnd(_));
        position.restore(mark);
        *ticks += cost;
        (self.spent, self.tries) = (self.spent + cost, self.tries + 1);
        if fails {
            position.exclude(option);
            (self.changed, self.unsettled) = (true, true);
            self.allowance += TRIES_EARNED * (self.spent / self.tries);
        }
        Probed::Going
    }
}
