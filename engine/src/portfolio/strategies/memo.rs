//! The memo as a strategy.
//!
//! It starts with a small share of the time, most of which goes into forecasts. Its share then follows
//! its *edge*: how many times sooner than the search it expects to finish.

use std::sync::Arc;

use num_traits::ToPrimitive;

use crate::cost::Measure;
use crate::frontier::{Basis, Resources};
use crate::memo::{Diagram, MemoForecast, Memoiser};
use crate::portfolio::strategy::{Claim, Extent, LeadProgress, Proved, Strategy};
use crate::portfolio::{Task, tuning};
use crate::problem::Matrix;
use crate::reduction::Components;
use crate::run::{Budget, Memo, SLICE_TICKS};
use crate::search::Estimator;

/// Random probes of the search's tree, whose first rounds may mislead by any factor.
struct Probes {
    estimator: Estimator,
    finished: f64,
    /// The sum of their estimates of its nodes.
    nodes: f64,
    spent: u64,
}

#[derive(Default)]
pub(crate) struct MemoStrategy {
    /// The problem, once that is known.
    matrix: Option<Arc<Matrix>>,
    /// None before its first step, and once it has given up.
    memo: Option<Box<Memoiser>>,
    has_given_up: bool,
    probes: Option<Probes>,
    /// Present if the asker of a listing will take what it finds in place of the solutions.
    measure: Option<Measure>,
    /// Whether it must go on to the end, and whether it expects to finish first.
    must_finish: bool,
    leads: bool,
}

impl MemoStrategy {
    /// For a listing of a component, whose asker will take a [finished](Self::diagram) memo in its place.
    pub(crate) fn measuring(component: &Arc<Matrix>, measure: Measure) -> Self {
        Self { matrix: Some(Arc::clone(component)), measure: Some(measure), ..Self::default() }
    }

    pub(crate) fn give_up(&mut self) {
        *self = Self { has_given_up: true, ..Self::default() };
    }

    /// What it has made of the solutions, if it has finished.
    pub(crate) fn diagram(&self) -> Option<&Diagram> {
        self.memo.as_ref()?.diagram.as_ref()
    }

    pub(crate) fn into_finished(self) -> Option<Box<Memoiser>> {
        self.memo.filter(|memo| memo.diagram.is_some())
    }

    pub(crate) fn spent(&self) -> u64 {
        self.memo.as_ref().map_or(0, |memo| memo.spent)
    }

    /// Works by itself until it has ended, or has had more than so many ticks in all.
    pub(crate) fn run_until(&mut self, ticks: u64, budget: &Budget) {
        while self.spent() <= ticks && self.next_ticks(budget).is_some() && budget.goes_on() {
            self.step(budget);
        }
    }

    /// Shows its work to the task's observer, if the count is likely to need that.
    pub(crate) fn save(&self, task: &Task<'_>) {
        if let (Some(observer), Some(matrix), true) = (task.observer, &self.matrix, self.leads)
            && let Some(mut blocks) = self.memo.as_ref().and_then(|memo| memo.save())
        {
            observer.observe_memo(matrix, &mut blocks);
        }
    }

    /// The ticks of the next step if it cannot pause, or else 0. None once it has ended.
    fn next_ticks(&self, budget: &Budget) -> Option<u64> {
        let may_start = !self.has_given_up && budget.settings().method.memo != Memo::Off;
        self.memo.as_ref().map_or(may_start.then_some(0), |memo| memo.next_ticks())
    }

    fn fresh(&self, budget: &Budget) -> Option<Memoiser> {
        let resources = Resources::of(budget.settings());
        Some(Memoiser::new(self.matrix.as_ref()?, self.measure.unwrap_or_default(), resources))
    }

    fn step(&mut self, budget: &Budget) {
        let Some(memo) = &mut self.memo else {
            self.memo = self.fresh(budget).map(Box::new);
            return self.has_given_up = self.memo.is_none();
        };
        memo.advance(budget);
        if !self.must_finish
            && memo.compression_if_spilled().is_some_and(|it| it < tuning::LEAST_COMPRESSION)
        {
            self.give_up();
        }
    }

    /// Probes the search's tree, once the run is long enough for that.
    fn probe(&mut self, task: &Task<'_>, lead: &LeadProgress, budget: &Budget) {
        let allowed = (lead.ticks + self.spent()) / tuning::PROBING_SHARE;
        let Some(matrix) = self.matrix.as_ref().filter(|_| allowed >= tuning::PROBING.ticks(task))
        else {
            return;
        };
        let Probes { estimator, finished, nodes, spent } = self.probes.get_or_insert_with(|| {
            let estimator = Estimator::new(matrix, &budget.settings().method, 0);
            Probes { estimator, finished: 0.0, nodes: 0.0, spent: 0 }
        });
        while *spent < allowed && budget.goes_on() {
            let (_, step, results) = estimator.advance();
            *spent += step;
            if let Some([_, own, _]) = results {
                *finished += 1.0;
                *nodes += own.to_f64().unwrap_or(f64::INFINITY);
            }
        }
    }

    fn edge(&self, lead: &LeadProgress) -> f64 {
        let Some(memo) = &self.memo else { return 0.0 };
        let forecast = memo.forecast();
        let is_early = forecast.basis != Basis::Measured
            && memo.line.is_planning()
            && memo.spent < tuning::EARLY_PLANNING;
        match memo.compression_if_spilled() {
            Some(compression) => lead.merging_edge(compression),
            None if is_early => {
                lead.memo_edge(forecast).max(lead.merging_edge(forecast.compression))
            }
            None => lead.memo_edge(forecast) * if self.leads { tuning::INERTIA } else { 1.0 },
        }
    }
}

impl Strategy for MemoStrategy {
    fn claim(&mut self, task: &Task<'_>, lead: &LeadProgress, budget: &Budget) -> Option<Claim> {
        let method = &budget.settings().method;
        // Beside a listing, a count can only show that there are no more solutions.
        let is_answer = self.measure.is_some() || !task.sink().is_listing();
        if task.definitions.is_some() || (!is_answer && task.sink().distinct() > 1) {
            self.give_up();
        }
        self.must_finish = is_answer && method.memo == Memo::On;
        let mut next = self.next_ticks(budget)?;
        if self.matrix.is_none() && task.component.get().is_none() {
            next = tuning::COMPONENTS.ticks(task);
        }
        let weight = if is_answer { 1.0 } else { tuning::LISTING_WEIGHT };
        let forecast = self.memo.as_ref().map(|memo| memo.forecast());
        let is_promising =
            |it: MemoForecast| tuning::is_promising(it.compression, self.edge(lead), weight);
        let lead = &match self.measure {
            Some(Measure::Best(_)) => lead.bounding(),
            _ => {
                if !self.must_finish && forecast.is_some_and(is_promising) {
                    self.probe(task, lead, budget);
                }
                let probes = self.probes.as_ref().filter(|it| it.finished >= tuning::LEAST_PROBES);
                probes.map_or(*lead, |it| lead.probed(it.nodes / it.finished))
            }
        };

        let (edge, ticks) = (self.edge(lead), forecast.map(|it| it.ticks));
        let share = tuning::memo_share(edge, weight);
        self.leads = self.must_finish || share > 1.0;
        let ticks = ticks.filter(|it| it.is_finite());
        let upfront = match self.memo.as_ref().zip(ticks) {
            None if self.spent() == 0 => lead.first_ticks(weight),
            None => lead.upfront_ticks(weight),
            Some((memo, ticks)) if memo.line.is_planning() || lead.dwarfs(ticks) => {
                lead.upfront_ticks(weight)
            }
            Some(_) => 0.0,
        };
        let allowed = (share * lead.ticks as f64).max(upfront);
        Some(Claim {
            spent: self.spent(),
            next: method.policy.threshold(next),
            allowed: if self.must_finish {
                f64::INFINITY
            } else {
                method.policy.memo_ticks(allowed, lead.rounds)
            },
            is_parallel: true,
            edge: match ticks {
                // Where only the memo could help, nothing is rewritten before it has a forecast.
                None if lead.is_hopeless() && self.spent() == 0 => f64::INFINITY,
                _ => {
                    if self.leads {
                        edge
                    } else {
                        0.0
                    }
                }
            },
            forecast: ticks.filter(|_| is_answer).map(|left| self.spent() as f64 + left),
        })
    }

    fn advance(&mut self, task: &Task<'_>, budget: &Budget) {
        if self.matrix.is_none() {
            let joined = || Components::joined(&task.matrix, task.residual()?);
            self.matrix = task.component.get().cloned().or_else(joined).map(|it| it.matrix);
            let saved =
                task.observer.zip(self.matrix.as_ref()).and_then(|(it, own)| it.saved_memo(own));
            self.memo = saved.and_then(|blocks| self.fresh(budget)?.resume(blocks)).map(Box::new);
            return self.has_given_up = self.matrix.is_none();
        }
        // The steps through a narrow frontier are so short that several are taken at once.
        let until = self.spent() + budget.settings().method.policy.slice(SLICE_TICKS / 10);
        self.step(budget);
        while self.spent() < until && self.next_ticks(budget) == Some(0) && budget.nodes_left() > 0
        {
            self.step(budget);
        }
        budget.reporter().merged =
            self.memo.as_ref().filter(|_| self.leads).map(|it| it.share_done());
        if task.observer.is_some_and(|observer| observer.is_memo_due()) {
            self.save(task);
        }
    }

    fn proved(&self) -> Proved {
        let Some(memo) = &self.memo else { return Proved::default() };
        let extent = match memo.diagram {
            Some(_) if self.measure.is_some() => Extent::Listed,
            Some(_) => Extent::Counted,
            None => Extent::Partial,
        };
        Proved { solutions: memo.proved().clone(), extent }
    }
}
