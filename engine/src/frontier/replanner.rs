//! When to plan, and when to give one order up for another. Nothing here can change an answer.
//!
//! Planning may take a small share of what the pass is forecast to have left. That forecast follows the
//! layers that the pass really makes. So a pass that outgrows it brings on more planning, with larger
//! samples, and is dropped if another order then promises to be far quicker.

use std::sync::Arc;

use num_bigint::BigUint;

use super::backward::BackwardPass;
use super::cheapest::Cheapest;
use super::expansion::Resources;
use super::forecast::Forecast;
use super::forward::ForwardPass;
use super::plan::Plan;
use super::planner::{Planner, PlanningStep};
use super::work::Work;
use crate::cost::{Distribution, Measure};
use crate::problem::{Matrix, OptionId};

/// That share.
const PLANNING_SHARE: f64 = 0.04;
/// A forecast may be too high by any factor. So past these ticks, planning takes no more than the passes.
const HEAD_START: u64 = 150_000_000;
/// A pass has outgrown its forecast once it promises to take so many times as long.
const OUTGROWN: f64 = 2.0;
/// How many times as quick another order must promise to be: while the pass has had less than the
/// share of that order's ticks, and later.
const EARLY_MARGIN: f64 = 1.2;
const EARLY_SHARE: f64 = 0.1;
const LATE_MARGIN: f64 = 3.0;

#[derive(Debug)]
pub(super) enum Pass {
    Counting(ForwardPass),
    Ranking(BackwardPass<Cheapest>),
}

#[derive(Debug)]
pub(super) struct Running {
    pub(super) pass: Pass,
    /// Its order's place among the candidates.
    pub(super) candidate: usize,
    /// Its ticks, with those of earlier runs.
    pub(super) spent: u64,
}

#[derive(Clone, Copy, Debug)]
enum Move {
    Plan(PlanningStep),
    /// With this candidate.
    Start(usize),
    Pass,
}

/// What a finished pass has found.
pub(crate) enum Findings {
    /// The plan of a count, and the solutions by cost if that was its measure.
    Counted(Arc<Plan>, Distribution),
    Best(Vec<Vec<OptionId>>),
}

#[derive(Debug)]
pub(crate) struct Replanner {
    pub(super) planner: Planner,
    pub(super) running: Option<Running>,
    /// The ticks that planning may have had, however long the pass is.
    pub(super) planning_cap: u64,
    /// The passes that have been started.
    passes: u32,
    /// The most solutions that a pass which was dropped had counted.
    proved: BigUint,
    /// What comes next, and its ticks if it cannot pause. None if no order has keys that are short enough.
    next: Option<(Move, u64)>,
}

impl Replanner {
    pub(crate) fn new(matrix: &Arc<Matrix>, measure: Measure, resources: Resources) -> Self {
        let planner = Planner::new(matrix, measure, resources);
        let (planning_cap, proved) = (HEAD_START, BigUint::ZERO);
        let mut replanner =
            Self { planner, running: None, planning_cap, passes: 0, proved, next: None };
        replanner.choose_move();
        replanner
    }

    /// The ticks of the next step if it cannot pause, or else 0. None if it can do nothing.
    pub(crate) fn next_ticks(&self) -> Option<u64> {
        self.next.map(|(_, ticks)| ticks)
    }

    pub(crate) fn is_planning(&self) -> bool {
        matches!(self.next, Some((Move::Plan(_), _)))
    }

    /// Lets planning take up to so many ticks before any pass.
    pub(crate) fn plan_for(&mut self, ticks: u64) {
        self.planning_cap = ticks;
        self.choose_move();
    }

    /// The plan that is being followed or would be, and its forecast.
    pub(crate) fn chosen(&self) -> Option<(&Arc<Plan>, &Forecast)> {
        let place = self.running.as_ref().map(|it| it.candidate).or_else(|| self.planner.best())?;
        let candidate = &self.planner.candidates[place];
        Some((&candidate.plan, &candidate.forecast))
    }

    /// The ticks of the current pass so far.
    pub(crate) fn ticks_done(&self) -> u64 {
        self.running.as_ref().map_or(0, |running| running.spent)
    }

    pub(crate) fn ticks_left(&self) -> f64 {
        let Some((_, forecast)) = self.chosen() else { return f64::INFINITY };
        let Some(Running { pass, spent, .. }) = &self.running else { return forecast.ticks() };
        let place = match pass {
            Pass::Counting(pass) => pass.place(),
            Pass::Ranking(pass) => pass.place(),
        };
        let left = place.map_or(0.0, |place| forecast.ticks_left(place, *spent));
        let left =
            if self.compression_if_spilled().is_some() { left.max(*spent as f64) } else { left };
        self.planner.resources.policy.ticks_left(left, self.passes)
    }

    /// See [`ForwardPass::compression_if_spilled`].
    pub(crate) fn compression_if_spilled(&self) -> Option<f64> {
        self.counting()?.compression_if_spilled()
    }

    /// The solutions that it has shown there to be.
    pub(crate) fn proved(&self) -> &BigUint {
        self.counting().map_or(&self.proved, |pass| (&pass.total).max(&self.proved))
    }

    pub(crate) fn bytes(&self) -> usize {
        match self.running.as_ref().map(|running| &running.pass) {
            Some(Pass::Counting(pass)) => pass.bytes(),
            Some(Pass::Ranking(pass)) => pass.bytes(),
            None => 0,
        }
    }

    /// Takes a step, of at most so many nodes if it is one of a count.
    pub(crate) fn advance(&mut self, most: u64) -> (Work, Option<Findings>) {
        let (work, findings) = match (self.next, &mut self.running) {
            (Some((Move::Plan(step), _)), _) => (Work::of_ticks(self.planner.advance(step)), None),
            (Some((Move::Start(candidate), _)), _) => {
                self.start(candidate);
                (Work::default(), None)
            }
            (Some((Move::Pass, _)), Some(running)) => {
                let (work, findings) = running.pass.advance(most);
                running.spent += work.ticks;
                self.planning_cap = self.planning_cap.saturating_add(work.ticks);
                (work, findings)
            }
            _ => (Work::default(), None),
        };
        self.choose_move();
        (work, findings)
    }

    pub(super) fn counting(&self) -> Option<&ForwardPass> {
        if let Pass::Counting(pass) = &self.running.as_ref()?.pass { Some(pass) } else { None }
    }

    fn start(&mut self, candidate: usize) {
        self.proved = self.proved().clone();
        let (plan, resources) =
            (Arc::clone(&self.planner.candidates[candidate].plan), self.planner.resources);
        let pass = match plan.measure {
            Measure::Best(wanted) => {
                Pass::Ranking(BackwardPass::new(plan, resources, Cheapest::new(wanted)))
            }
            Measure::Count | Measure::ByCost => Pass::Counting(ForwardPass::new(plan, resources)),
        };
        (self.running, self.passes) =
            (Some(Running { pass, candidate, spent: 0 }), self.passes + 1);
    }

    pub(super) fn choose_move(&mut self) {
        // In portions a pass takes longer than any forecast says, and so would that of another order.
        if self.compression_if_spilled().is_some() {
            return self.next = Some((Move::Pass, 0));
        }
        let left = self.ticks_left();
        if let Some(Running { candidate, spent, .. }) = self.running {
            let (own, total) = (&mut self.planner.candidates[candidate], spent as f64 + left);
            own.observed = if total > OUTGROWN * own.forecast.ticks() { total } else { 0.0 };
        }
        let worth = (PLANNING_SHARE * left).min(self.planning_cap as f64);
        let planning = self.planner.next(worth).map(|(step, ticks)| (Move::Plan(step), ticks));
        self.next = planning.or_else(|| {
            let best = self.planner.best()?;
            let stays = self.running.as_ref().is_some_and(|it| !self.is_beaten(it, best, left));
            Some((if stays { Move::Pass } else { Move::Start(best) }, 0))
        });
    }

    /// Whether a pass with so many ticks left should make way for a candidate.
    fn is_beaten(&self, running: &Running, alternative: usize, left: f64) -> bool {
        let [own, other] =
            [running.candidate, alternative].map(|place| &self.planner.candidates[place]);
        let margin = match (running.spent as f64) < EARLY_SHARE * other.ticks() {
            true => EARLY_MARGIN,
            false if own.sample >= other.sample => LATE_MARGIN,
            false => return false,
        };
        // What has misled one forecast may have misled the other.
        let bias = (own.ticks() / own.forecast.ticks()).sqrt();
        alternative != running.candidate && own.sample > 0 && margin * bias * other.ticks() < left
    }
}

impl Pass {
    fn advance(&mut self, most: u64) -> (Work, Option<Findings>) {
        match self {
            Self::Counting(pass) => {
                let work = pass.advance(most);
                let is_over = pass.is_finished();
                let by_cost = is_over.then(|| std::mem::take(&mut pass.by_cost));
                (work, by_cost.map(|it| Findings::Counted(Arc::clone(&pass.plan), it)))
            }
            Self::Ranking(pass) => {
                let work = pass.advance();
                (work, pass.findings().map(|(query, ends)| Findings::Best(query.solutions(ends))))
            }
        }
    }
}
