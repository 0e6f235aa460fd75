//! Restarts (Gomes, Selman and Kautz, AAAI 1998), for a search that turns out to be long. A short
//! search pays for none of this.
//!
//! At intervals that double, the search cuts what is left of its subproblem into cubes, and goes on with
//! the cube nearest the root. So early choices get made again. Each time, it drops the options that
//! [failed-literal probing](failed_literals) refutes, and gives the rule of branching that is not in use
//! a short trial. The weighted rule is kept only while it promises a far smaller tree, since it costs up
//! to a factor of two where it does not help.
//!
//! Invariant: the current cube and those on the agenda are disjoint, and are all that is left. So
//! nothing is searched twice.

mod comparison;
mod failed_literals;

use super::{Cube, Phase, Search};
use failed_literals::{Probed, Probing};

/// The ticks before the first restart, and the further ones for each entry of the problem.
const FIRST_TICKS: u64 = 3_000_000;
const FIRST_TICKS_PER_ENTRY: u64 = 30;
/// A count must see the whole tree anyway, and its early lookaheads cost more than they save.
const FIRST_TICKS_OF_COUNT: u64 = 20_000_000;
/// Probing starts with, and a trial lasts, the ticks so far divided by these.
const LOOKAHEAD_SHARE: u64 = 64;
const TRIAL_SHARE: u64 = 16;
/// How many times sooner the weighted rule must promise to finish.
const MARGIN: f64 = 8.0;
/// The same after work was given away, when the two promises may be about different cubes.
const SHARED_MARGIN: f64 = 10_000.0;
/// With colours, the rules are also compared by random paths. Each gets the ticks so far divided by
/// this, within bounds: fewer paths mislead, and no pause comes between them.
const PATH_SHARE: u64 = 256;
const PATH_TICKS: (u64, u64) = (500_000, 10_000_000);
/// How many times smaller those must find the weighted rule's tree. At 5 it took half as long
/// again on MacMahon's triangles, and at 40 it was 3 times as quick on Knuth's snakes.
const PATH_MARGIN: f64 = 10.0;
/// A small cube shows little advantage, so the greatest is remembered. It fades at each restart, and
/// is capped, so that a freak is forgotten after a few.
const FADING: f64 = 0.75;
const MOST_ADVANTAGE: f64 = 50.0;
/// Cubes take room in proportion to their depth, so a deeper search waits until it has come up.
const MAX_DEPTH: usize = 1024;

#[derive(Debug, Default)]
pub(super) struct Restarts {
    /// The ticks at the last restart, and at which the next is due.
    last: u64,
    due: u64,
    /// During a trial, the ticks that the other rule promised to take.
    to_beat: Option<f64>,
    /// How many times smaller random paths have found the weighted rule's tree.
    advantage: f64,
    /// Whether another search has taken work since the last trial ended.
    pub(super) has_shared: bool,
    /// The cube that is being searched.
    pub(super) current: Cube,
    /// The cubes that are to be searched after it, last first.
    pub(super) agenda: Vec<Cube>,
    /// Where the cubes of the last cut start in the agenda.
    cut: usize,
    /// How many options were excluded before probing began.
    given_up: usize,
    probing: Probing,
}

impl Restarts {
    pub(super) fn favours_weights(&self) -> bool {
        self.advantage > PATH_MARGIN
    }
}

impl Search {
    /// Prepares for a new run, with restarts or without.
    pub(super) fn schedule_restarts(&mut self, wanted: bool) {
        let least = if self.counters.is_listing() { 0 } else { FIRST_TICKS_OF_COUNT };
        let entries = self.position.matrix.entry_count() as u64;
        let first = least.max(FIRST_TICKS + FIRST_TICKS_PER_ENTRY * entries);
        self.restarts.due = if wanted { self.rng.ticks(first) } else { u64::MAX };
        (self.restarts.last, self.restarts.to_beat, self.restarts.has_shared) = (0, None, false);
        self.restarts.advantage = 0.0;
    }

    pub(super) fn may_restart(&self) -> bool {
        self.counters.ticks >= self.restarts.due && self.levels.len() <= MAX_DEPTH
    }

    pub(super) fn restart_is_due(&self) -> bool {
        self.may_restart() && !self.levels.is_empty()
    }

    /// The untried branches, and the cubes `below` the current node, must be all that is left.
    pub(super) fn restart(&mut self, below: Vec<Cube>) -> Phase {
        let ticks = self.counters.ticks;
        let promised = (ticks - self.restarts.last) as f64 / self.share_done();
        self.restarts.last = ticks;

        let cubes: Vec<Cube> =
            std::iter::from_fn(|| self.take_oldest_branches()).chain(below).collect();
        self.restarts.cut = self.restarts.agenda.len();
        self.restarts.agenda.extend(cubes.into_iter().rev());
        self.levels.clear();

        let is_weighted = self.position.weights.is_in_use();
        if let Some(other) = self.restarts.to_beat.take() {
            let (weighted, plain) = if is_weighted { (promised, other) } else { (other, promised) };
            let has_shared = std::mem::take(&mut self.restarts.has_shared);
            let margin = if has_shared { SHARED_MARGIN } else { MARGIN };
            let pays = margin * weighted < plain || self.restarts.favours_weights();
            self.position.use_weights(self.rng.flag(pays));
            self.restarts.due = 2 * ticks;
            return Phase::Backtrack;
        }
        if self.position.matrix.has_colours() && matches!(self.enter_current(), Phase::Choose) {
            let allowance = (ticks / PATH_SHARE).clamp(PATH_TICKS.0.min(ticks), PATH_TICKS.1);
            let advantage = self.position.compare_rules(allowance, &mut self.counters.ticks);
            self.restarts.advantage =
                advantage.min(MOST_ADVANTAGE).max(FADING * self.restarts.advantage);
        }
        // A trial's choices near the root stay, so the plain rule gets none while it is far behind.
        self.position.use_weights(!is_weighted || self.restarts.favours_weights());
        self.restarts.to_beat = Some(promised);
        self.enter_current();
        self.restarts.given_up = self.position.excluded().len();
        self.restarts.probing.begin(self.rng.ticks(ticks / LOOKAHEAD_SHARE));
        Phase::Probing
    }

    pub(super) fn probe(&mut self) -> Phase {
        let restarts = &mut self.restarts;
        match restarts.probing.step(&mut self.position, &mut self.counters.ticks) {
            Probed::Going => return Phase::Probing,
            Probed::Refuted => restarts.agenda.truncate(restarts.cut),
            Probed::Done => {
                for cube in &mut restarts.agenda[restarts.cut..] {
                    cube.subproblem
                        .forbidden
                        .extend_from_slice(&self.position.excluded()[restarts.given_up..]);
                }
            }
        }
        restarts.last = self.counters.ticks;
        restarts.due = restarts.last + restarts.last / TRIAL_SHARE;
        Phase::Backtrack
    }

    /// The share of the current cube that has been searched, if all branches of a node are alike.
    pub(crate) fn share_done(&self) -> f64 {
        let above = |below: f64, level: &super::Level| {
            (f64::from(level.root.degree - level.left) + below) / f64::from(level.root.degree)
        };
        self.levels.iter().rev().fold(1.0, above).max(1e-250)
    }
}
