//! The memo as one side of a race: it plans, then counts, as far as it is allowed.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Stop;
use super::budget::Budget;
use crate::memo::{Memo, Pass, Plan, Planner, Retrace, Tally};
use crate::problem::Matrix;
use crate::search::Prober;

/// With less sharing than this, a memo that has filled its memory gives up.
const LEAST_SHARING: f64 = 8.0;
/// With this much, it is the memo's progress that is reported.
const LEADING_SHARING: f64 = 50.0;

/// Probes take this share of the race's ticks, and begin when it has lasted so many for each entry.
const SCOUTING_SHARE: u64 = 64;
const SCOUTING_ENTRY_TICKS: u64 = 200;
const LEAST_PROBES: f64 = 8.0;

/// Probes of the search's tree.
struct Scout {
    prober: Prober,
    probes: f64,
    /// The sum of their estimates of its nodes.
    nodes: f64,
    spent: u64,
}

enum Stage {
    Planning(Planner),
    Counting(Tally),
    GivenUp,
}

/// What the memo has shown of itself.
#[derive(Clone, Copy, Debug)]
pub(super) struct Form {
    /// The ticks so far, and those of the next task if they are known.
    pub(super) spent: u64,
    pub(super) next: u64,
    /// A forecast of all its ticks, which errs on the high side.
    pub(super) forecast: f64,
    /// How many nodes of a search in the same order each of its nodes stands for: now, and by the
    /// forecast.
    pub(super) sharing: f64,
    pub(super) likely_sharing: f64,
    pub(super) is_planning: bool,
}

/// What it does depends on the problem and the settings of the memo alone: not on the threads, nor
/// on how its work is cut into turns.
pub(super) struct Rival {
    matrix: Arc<Matrix>,
    scout: Option<Scout>,
    stage: Stage,
    spent: u64,
    outlook: (f64, f64),
    /// Whether it must go on to the end, even without sharing.
    is_bound: bool,
}

impl Rival {
    /// The memo that the settings ask for, if any. One that is always on does all its work at once.
    pub(super) fn enter(matrix: &Arc<Matrix>, budget: &mut Budget) -> Option<Self> {
        let is_bound = match budget.settings.memo {
            Memo::Off => return None,
            memo => memo == Memo::On,
        };
        let mut rival = Self { is_bound, ..Self::new(matrix, budget) };
        rival.run(budget, |_| is_bound);
        Some(rival)
    }

    /// A memo that works only in its turns.
    pub(super) fn new(matrix: &Arc<Matrix>, budget: &Budget) -> Self {
        let stage = Stage::Planning(Planner::new(matrix, budget.settings.resources()));
        Self {
            matrix: Arc::clone(matrix),
            scout: None,
            stage,
            spent: 0,
            outlook: (f64::INFINITY, 1.0),
            is_bound: false,
        }
    }

    /// None once it has finished or given up.
    pub(super) fn form(&self) -> Option<Form> {
        let (spent, (forecast, likely_sharing)) = (self.spent, self.outlook);
        let (next, sharing, is_planning) = match &self.stage {
            Stage::Planning(planner) => (planner.next_ticks().unwrap_or(0), 1.0, true),
            Stage::Counting(tally) if !tally.is_finished() => (0, tally.sharing(), false),
            _ => return None,
        };
        Some(Form { spent, next, forecast, sharing, likely_sharing, is_planning })
    }

    /// Works while `goes_on`, within the limits of the run.
    pub(super) fn run(&mut self, budget: &mut Budget, goes_on: impl Fn(Form) -> bool) {
        while self.form().is_some_and(&goes_on) && budget.check().is_ok() {
            let before = budget.ticks();
            match &mut self.stage {
                Stage::Planning(planner) if planner.next_ticks().is_some() => {
                    budget.add_work(0, planner.advance());
                    self.outlook = planner.outlook();
                }
                Stage::Planning(planner) => {
                    let tally = |plan| Tally::new(plan, budget.settings.resources());
                    self.stage =
                        planner.best().cloned().map(tally).map_or(Stage::GivenUp, Stage::Counting);
                }
                Stage::Counting(tally) => {
                    budget.add_memo_work(tally.advance(budget.nodes_left()));
                    if tally.has_spilled() && tally.sharing() < LEAST_SHARING && !self.is_bound {
                        self.stage = Stage::GivenUp;
                    }
                    budget.gauge.merged = self.lead();
                }
                Stage::GivenUp => {}
            }
            self.spent += budget.ticks() - before;
        }
    }

    /// The share of its steps that it has taken, if it is likely to be the one that finishes.
    fn lead(&self) -> Option<f64> {
        let Stage::Counting(tally) = &self.stage else { return None };
        (self.is_bound || tally.sharing() >= LEADING_SHARING).then(|| tally.share_done())
    }

    /// The nodes of the tree that it races, by probes, once the race is long enough for some.
    pub(super) fn scout(&mut self, budget: &mut Budget, searched: u64) -> Option<f64> {
        let allowed = (searched + self.spent) / SCOUTING_SHARE;
        if 4 * allowed < SCOUTING_ENTRY_TICKS * self.matrix.entry_count() as u64 + 100_000 {
            return None;
        }
        let Scout { prober, probes, nodes, spent } = self.scout.get_or_insert_with(|| {
            let prober = Prober::new(&self.matrix, &budget.settings.method, 0);
            Scout { prober, probes: 0.0, nodes: 0.0, spent: 0 }
        });
        while *spent < allowed && budget.check().is_ok() {
            let (_, ticks, results) = prober.advance();
            *spent += ticks;
            if let Some([_, own, _]) = results {
                (*probes, *nodes) = (*probes + 1.0, *nodes + own.to_f64().unwrap_or(f64::INFINITY));
            }
        }
        (*probes >= LEAST_PROBES).then(|| *nodes / *probes)
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent
    }

    /// The solutions that it has proved so far.
    pub(super) fn found(&self) -> BigUint {
        if let Stage::Counting(tally) = &self.stage { tally.total.clone() } else { BigUint::ZERO }
    }

    /// The plan by which it has counted all solutions, if it has.
    pub(super) fn winning_plan(&self) -> Option<&Arc<Plan>> {
        match &self.stage {
            Stage::Counting(tally) if tally.is_finished() => Some(&tally.plan),
            _ => None,
        }
    }
}

/// Goes through a plan and back, within the limits of the run.
pub(super) fn retrace<P: Pass>(plan: &Arc<Plan>, pass: P, budget: &mut Budget) -> Result<P, Stop> {
    let mut retrace = Retrace::new(Arc::clone(plan), budget.settings.resources(), pass);
    while !retrace.is_finished() {
        budget.check()?;
        budget.add_memo_work(retrace.advance());
    }
    Ok(retrace.pass)
}
