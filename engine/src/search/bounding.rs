//! Branch and bound: what a search does at a branching node when it has an objective.

use super::position::Position;
use crate::bits::CostLimit;
use crate::cost::{Effort, Pricing};
use crate::problem::{ItemId, OptionId};

/// The most options of an item that are compared to find the cheapest.
const MAX_COMPARED: usize = 1024;

/// A node is bounded again once its live options have shrunk to this share.
const REPRICE_SHARE: f64 = 0.8;

/// What a bound says about a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bounded {
    /// No solution below it is within the cutoff.
    Hopeless,
    /// Some options were too dear to take or to do without, and that is settled.
    Narrowed,
    Open,
}

#[derive(Clone, Copy, Debug)]
struct Priced {
    /// The number of options that were live.
    live: usize,
    /// How far the bound was below the cutoff.
    slack: i64,
}

#[derive(Debug)]
pub(super) struct Pruner {
    pricing: Pricing,
    /// The last bound, until the next branch.
    priced: Option<Priced>,
    /// Where bounds keep failing to cut anything, they are tried ever more seldom.
    failures: u32,
    pause: u32,
    candidates: Vec<OptionId>,
    excesses: Vec<u64>,
}

impl Pruner {
    pub(super) fn new(pricing: Pricing) -> Self {
        Self {
            pricing,
            priced: None,
            failures: 0,
            pause: 0,
            candidates: Vec::new(),
            excesses: Vec::new(),
        }
    }

    /// Bounds a node, and settles each option whose taking or leaving would put the bound past the cutoff.
    pub(super) fn inspect(&mut self, position: &mut Position, ticks: &mut u64) -> Bounded {
        let Some(cutoff) = self.pricing.objective().cutoff() else { return Bounded::Open };
        let live = position.live().live_count();
        if self.priced.is_some_and(|then| live as f64 > REPRICE_SHARE * then.live as f64) {
            return Bounded::Open;
        }
        if self.pause > 0 {
            self.pause -= 1;
            return Bounded::Open;
        }
        let (bound, spent) = bound(&mut self.pricing, position, Effort::Node(cutoff));
        *ticks += spent;
        if bound > cutoff {
            (self.failures, self.priced) = (0, None);
            return Bounded::Hopeless;
        }
        let slack = cutoff.saturating_sub(bound);
        for place in 0..live {
            let option = position.options[place];
            match (self.pricing.reduced(&position.matrix, option), position.live().is_live(option))
            {
                (reduced, true) if reduced > slack => position.exclude(option),
                (reduced, true) if -reduced > slack => *ticks += position.include(option),
                (reduced, false) if -reduced > slack => {
                    (self.failures, self.priced) = (0, None);
                    return Bounded::Hopeless;
                }
                _ => {}
            }
        }
        self.priced = Some(Priced { live, slack });
        if position.live().live_count() < live {
            self.failures = 0;
            return Bounded::Narrowed;
        }
        self.failures += 1;
        self.pause = (1 << (self.failures / 8).min(20)) - 1;
        Bounded::Open
    }

    /// The option to try first for an item: the one of least reduced loss.
    pub(super) fn cheapest(
        &mut self,
        position: &Position,
        item: ItemId,
        ticks: &mut u64,
    ) -> Option<OptionId> {
        self.moved();
        self.candidates.clear();
        position.live().first_few(item, MAX_COMPARED, &mut self.candidates);
        *ticks += 20 * self.candidates.len() as u64;
        self.candidates
            .iter()
            .copied()
            .min_by_key(|&option| self.pricing.reduced(&position.matrix, option))
    }

    /// What the last bound leaves to a bit-sliced search of the listed options. Each option that is
    /// taken raises the bound by its reduced loss, if that is positive.
    pub(super) fn cost_limit(&mut self, position: &Position) -> Option<CostLimit<'_>> {
        let slack = self.priced?.slack.unsigned_abs();
        let excess = |&option| self.pricing.reduced(&position.matrix, option).max(0).unsigned_abs();
        self.excesses.clear();
        self.excesses.extend(position.options.iter().map(excess));
        Some(CostLimit { excesses: &self.excesses, slack })
    }

    /// Notes that the search is at another node.
    pub(super) fn moved(&mut self) {
        self.priced = None;
    }
}

/// A scaled bound for a position, and its ticks. It leaves the live options listed.
pub(super) fn bound(pricing: &mut Pricing, position: &mut Position, effort: Effort) -> (i64, u64) {
    position.list();
    pricing.bound(&position.matrix, &position.counts, &position.chosen, &position.options, effort)
}
