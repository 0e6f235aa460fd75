//! When to stop merging, and which kinds to hand over to be counted one by one. Nothing here can change
//! an answer.
//!
//! The kinds rise and fall from level to level, and nothing tells when they will fall again, or under
//! which rule of branching. So the rules take turns, each keeps snapshots, and now and then a few kinds
//! of each snapshot are tried. The merging stops once it has taken a fair share of what the best
//! snapshot would take.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{History, MergeContext, Merging, Node, Rule};
use crate::problem::Subproblem;
use crate::run::Budget;
use crate::symmetry::Term;

/// That share.
const PATIENCE: f64 = 0.25;
/// One trial may take this share of the ticks so far. Trials are made each time those have grown by half.
const TRIAL_SHARE: f64 = 1.0 / 32.0;
/// Where the kinds have collapsed, they are best handed over. So trials there get up to so many shares.
const MAX_COLLAPSE: f64 = 8.0;
/// The kinds have ceased to merge if they grow by the first factor, and their weights by under the second.
const STALL_GROWTH: usize = 64;
const STALL_GAIN: f64 = 4.0;
/// The most kinds of one snapshot that are tried.
const TRIED: usize = 8;
/// After one trial, the other kinds are taken to need so many times its ticks more.
const LUCK: usize = 2;

/// Does the work for a subproblem within so many ticks. Gives the ticks, and whether it has finished.
type Trial<'a> = &'a mut dyn FnMut(&Subproblem, u64) -> (u64, bool);

/// The kinds that waited at the end of a level.
struct Snapshot {
    room: u64,
    kinds: Vec<(BigUint, Node)>,
    /// Their mean weight.
    gain: f64,
    /// How many times as many there have been before, up to [`MAX_COLLAPSE`].
    collapse: f64,
    expansions: usize,
    /// The ticks of the trials that have finished, and their number.
    finished: (u64, usize),
    /// The ticks that were not enough for the next.
    too_few: u64,
}

/// The merging under one rule.
struct RuleRun {
    merging: Merging,
    /// The latest for each power of two of kinds, unless a later one has fewer. So they ascend.
    snapshots: Vec<Snapshot>,
    /// The most kinds that any has had.
    peak: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    Merging,
    /// Trials have shown the chosen snapshot to be quick to count.
    Ready,
    /// The memory is full, or the kinds have ceased to merge. Those of the chosen snapshot have some mean
    /// weight, and are to be merged one by one.
    Exhausted(f64),
    /// The same, and nothing has been gained.
    Failed,
}

/// Divides the time between the rules of branching, and ends the merging.
pub(crate) struct MergeScheduler {
    /// After the stage of merging there is at most one, and its last snapshot is the chosen one.
    runs: Vec<RuleRun>,
    bytes: usize,
    next_trials: u64,
    /// The ticks of the trials, and those of everything.
    tried: u64,
    pub(crate) spent: u64,
    pub(crate) stage: Stage,
}

impl MergeScheduler {
    /// Starts on a sum of terms within the context's base.
    pub(crate) fn new(
        context: MergeContext,
        terms: &[Term],
        keeps_history: bool,
        budget: &Budget,
    ) -> Self {
        let run = |rule| RuleRun {
            merging: Merging::new(MergeContext { rule, ..context.clone() }, terms, keeps_history),
            snapshots: Vec::new(),
            peak: 1,
        };
        Self {
            runs: [Rule::FewestOptions, Rule::FewestImages].map(run).into(),
            bytes: budget.settings().bytes() / 2,
            next_trials: 0,
            tried: 0,
            spent: 0,
            stage: Stage::Merging,
        }
    }

    /// The merging that has come furthest, during that stage.
    pub(crate) fn leader(&self) -> Option<&Merging> {
        let mergings = self.runs.iter().map(|run| &run.merging);
        mergings
            .filter(|_| self.stage == Stage::Merging)
            .min_by_key(|it| it.room().unwrap_or(u64::MAX))
    }

    /// Takes a step of the stage of merging.
    pub(crate) fn advance(&mut self, trial: Trial<'_>, budget: &Budget) {
        let due = (0..self.runs.len()).min_by_key(|&place| self.runs[place].merging.spent);
        let due = due.expect("a rule is left");
        self.spent += self.runs[due].advance(budget);

        if self.runs[due].merging.room() == Some(0) {
            self.choose(due, usize::MAX, Stage::Ready);
        } else if !self.runs[due].merging.fits(self.bytes / self.runs.len())
            || self.runs[due].has_stalled()
        {
            let full = self.runs.remove(due);
            if self.runs.is_empty() {
                self.choose_by_gain(full);
            }
        } else {
            self.choose_by_trials(trial, budget);
        }
    }

    /// The terms of the chosen snapshot, and how they came about if that was kept.
    pub(crate) fn finish(mut self) -> (Vec<Term>, Option<History>) {
        let RuleRun { merging, mut snapshots, .. } = self.runs.remove(0);
        let Snapshot { kinds, expansions, .. } = snapshots.pop().expect("one has been chosen");
        let terms = kinds.iter().map(|(weight, node)| merging.term(weight, node)).collect();
        let history = merging.history.map(|mut history| {
            history.truncate(expansions);
            History::new(
                merging.context,
                history,
                kinds.into_iter().map(|(_, node)| node).collect(),
            )
        });
        (terms, history)
    }

    fn choose(&mut self, run: usize, snapshot: usize, stage: Stage) {
        let mut run = self.runs.swap_remove(run);
        run.snapshots.truncate(snapshot.saturating_add(1));
        run.merging.waiting.clear();
        (self.runs, self.stage) = (vec![run], stage);
    }

    fn choose_by_trials(&mut self, trial: Trial<'_>, budget: &Budget) {
        let spent = budget.settings().method.policy.merging_ticks(self.spent - self.tried) as f64;
        let (mut least, mut best) = (spent / PATIENCE, None);
        let is_due = self.spent >= self.next_trials;
        for (run, RuleRun { merging, snapshots, .. }) in self.runs.iter_mut().enumerate() {
            // The earlier snapshots have larger problems. They must get more ticks than were too few.
            let mut too_few = 0.0_f64;
            for (place, snapshot) in snapshots.iter_mut().enumerate().rev() {
                let most = TRIAL_SHARE * spent * snapshot.collapse;
                let most = if is_due && most > 2.0 * too_few { most } else { 0.0 };
                let ticks = snapshot.try_kinds(trial, &merging.context.base, least, most);
                (self.spent, self.tried) = (self.spent + ticks, self.tried + ticks);
                match snapshot.forecast() {
                    Some(forecast) if forecast < least => {
                        (least, best) = (forecast, Some((run, place)))
                    }
                    None => too_few = too_few.max(snapshot.too_few as f64),
                    _ => {}
                }
            }
        }
        if is_due {
            self.next_trials = self.spent + self.spent / 2;
        }
        best.into_iter().for_each(|(run, snapshot)| self.choose(run, snapshot, Stage::Ready));
    }

    /// Takes the first snapshot whose mean weight is near the greatest.
    fn choose_by_gain(&mut self, run: RuleRun) {
        let gains = Vec::from_iter(run.snapshots.iter().map(|it| it.gain));
        let first = gains.first().copied().unwrap_or(1.0);
        let enough = gains.iter().fold(2.0 * first, |enough, gain| enough.max(gain / 2.0));
        self.stage = Stage::Failed;
        if let Some(chosen) = gains.iter().position(|&gain| gain >= enough) {
            self.runs.push(run);
            self.choose(0, chosen, Stage::Exhausted(gains[chosen] / first));
        }
    }
}

impl Snapshot {
    /// The ticks that all kinds should take, once a trial has finished. Kinds differ widely, so a few
    /// trials are taken to have been lucky, and none that was cut short may have been far longer.
    fn forecast(&self) -> Option<f64> {
        let ((ticks, trials), kinds) = (self.finished, self.kinds.len());
        let is_fair = trials > 0 && self.too_few <= ticks * (trials * trials) as u64;
        let mean = is_fair.then(|| (ticks + self.too_few) as f64 / trials as f64)?;
        Some(mean * (kinds + LUCK * (kinds - trials) / trials) as f64)
    }

    /// Tries kinds for about `most` ticks, while all might take less than `least`. Gives the ticks.
    fn try_kinds(&mut self, trial: Trial<'_>, base: &Subproblem, least: f64, most: f64) -> u64 {
        let (kinds, mut spent) = (self.kinds.len(), 0);
        while self.finished.1 < kinds.min(TRIED) {
            // A trial may also use what the earlier ones have left.
            let (ticks, trials) = self.finished;
            let even = least / kinds as f64 * (trials + 2) as f64 - ticks as f64;
            let allowed = even.min(most - spent as f64) as u64;
            if allowed <= 2 * self.too_few {
                break;
            }
            let node = &self.kinds[(2 * trials + 1) * kinds / (2 * kinds.min(TRIED))].1;
            let (own, has_finished) = trial(&base.narrowed(node), allowed);
            spent += own;
            match has_finished {
                true => (self.finished, self.too_few) = ((ticks + own, trials + 1), 0),
                false => self.too_few = own.max(allowed),
            }
        }
        spent
    }
}

impl RuleRun {
    fn has_stalled(&self) -> bool {
        let Some(last) = self.snapshots.last() else { return false };
        let earlier =
            self.snapshots.iter().rfind(|it| STALL_GROWTH * it.kinds.len() <= last.kinds.len());
        earlier.is_some_and(|it| last.gain < STALL_GAIN * it.gain)
    }

    /// Expands a batch, takes a snapshot if that has ended a level, and gives the ticks.
    fn advance(&mut self, budget: &Budget) -> u64 {
        let (merging, before) = (&mut self.merging, self.snapshots.last().map(|it| it.room));
        let ticks = merging.advance(budget);
        if let Some(room) = merging.room().filter(|&room| Some(room) != before) {
            let power = |kinds: usize| kinds.checked_ilog2();
            self.snapshots.retain(|it| power(it.kinds.len()) < power(merging.kinds));
            let weight: BigUint = merging.all().map(|it| &it.weight).sum();
            self.peak = self.peak.max(merging.kinds);
            self.snapshots.push(Snapshot {
                collapse: (self.peak as f64 / merging.kinds as f64).min(MAX_COLLAPSE),
                gain: weight.to_f64().unwrap_or(f64::MAX).min(f64::MAX)
                    / merging.kinds.max(1) as f64,
                room,
                kinds: merging.all().map(|it| (it.weight.clone(), Node::clone(&it.node))).collect(),
                expansions: merging.history.as_ref().map_or(0, Vec::len),
                finished: (0, 0),
                too_few: 0,
            });
        }
        ticks
    }
}
