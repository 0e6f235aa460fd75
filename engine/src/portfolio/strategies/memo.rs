//! The frontier dynamic programme, which the manual calls the memo, as a strategy.
//!
//! It plans an order, and then counts. It starts with a small share of the time, which grows with its
//! *compression*: the number of nodes of a search in the same order that each of its own stands for.
//! What it does depends on the problem and the memory alone, not on the threads or on its turns.

use std::sync::Arc;

use num_traits::ToPrimitive;

use crate::frontier::{ForwardPass, Plan, Planner, Resources};
use crate::portfolio::strategy::{Claim, Extent, LeadProgress, Proved, Strategy};
use crate::portfolio::{Task, tuning};
use crate::problem::Matrix;
use crate::reduction::Components;
use crate::run::{Budget, Memo, SLICE_TICKS};
use crate::search::Estimator;

/// With this much compression, it is the memo's progress that is reported.
const LEADING_COMPRESSION: f64 = 50.0;

#[derive(Default)]
enum MemoStage {
    #[default]
    Waiting,
    Planning(Planner),
    Counting(ForwardPass),
    GivenUp,
}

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
    stage: MemoStage,
    matrix: Option<Arc<Matrix>>,
    probes: Option<Probes>,
    spent: u64,
    /// The ticks that the best plan should take at most, and the compression of its sample.
    forecast: Option<(f64, f64)>,
    /// Whether the asker can get the solutions from a finished plan.
    lists_by_plan: bool,
    /// Whether it must go on to the end, even without compression.
    must_finish: bool,
}

impl MemoStrategy {
    /// For a listing of a component that will take a finished plan in place of the solutions.
    pub(crate) fn for_plan(component: &Arc<Matrix>, budget: &Budget) -> Self {
        let mut memo = Self { lists_by_plan: true, ..Self::default() };
        memo.begin(Some(Arc::clone(component)), budget);
        memo
    }

    /// The plan by which it has counted all solutions, and the ticks that all this took.
    pub(crate) fn finished_plan(&self) -> Option<(&Arc<Plan>, u64)> {
        match &self.stage {
            MemoStage::Counting(pass) if pass.is_finished() => Some((&pass.plan, self.spent)),
            _ => None,
        }
    }

    /// Works by itself until it has ended, or has had more than so many ticks in all.
    pub(crate) fn run_until(&mut self, ticks: u64, budget: &Budget) {
        while self.spent <= ticks && self.outlook().is_some() && budget.goes_on() {
            self.step(budget);
        }
    }

    fn begin(&mut self, matrix: Option<Arc<Matrix>>, budget: &Budget) {
        self.matrix = matrix.filter(|_| budget.settings().method.memo != Memo::Off);
        let planner = |matrix| Planner::new(matrix, Resources::of(budget.settings()));
        self.stage =
            self.matrix.as_ref().map(planner).map_or(MemoStage::GivenUp, MemoStage::Planning);
    }

    /// The ticks of the next step if they are known, and the compression so far. None once it has ended.
    fn outlook(&self) -> Option<(u64, f64)> {
        match &self.stage {
            MemoStage::Waiting => Some((0, 1.0)),
            MemoStage::Planning(planner) => Some((planner.next_ticks().unwrap_or(0), 1.0)),
            MemoStage::Counting(pass) if !pass.is_finished() => Some((0, pass.compression())),
            _ => None,
        }
    }

    fn step(&mut self, budget: &Budget) {
        let (nodes, ticks) = match &mut self.stage {
            MemoStage::Planning(planner) if planner.next_ticks().is_some() => {
                let ticks = planner.advance();
                self.forecast = Some(planner.outlook());
                (0, ticks)
            }
            MemoStage::Planning(planner) => {
                let pass = |plan| ForwardPass::new(plan, Resources::of(budget.settings()));
                self.stage = planner
                    .best()
                    .cloned()
                    .map(pass)
                    .map_or(MemoStage::GivenUp, MemoStage::Counting);
                (0, 0)
            }
            MemoStage::Counting(pass) => {
                let work = pass.advance(budget.nodes_left());
                budget.used_threads(work.threads);
                let leads = self.must_finish || pass.compression() >= LEADING_COMPRESSION;
                budget.reporter().merged = leads.then(|| pass.share_done());
                if pass.has_spilled()
                    && pass.compression() < tuning::LEAST_COMPRESSION
                    && !self.must_finish
                {
                    self.stage = MemoStage::GivenUp;
                }
                (work.nodes, work.ticks)
            }
            MemoStage::Waiting | MemoStage::GivenUp => (0, 0),
        };
        budget.add_work(nodes, ticks);
        self.spent += ticks;
    }

    /// The nodes of the search's tree by probes, once the run is long enough for some.
    fn probe(&mut self, task: &Task<'_>, lead: &LeadProgress, budget: &Budget) -> Option<f64> {
        let allowed = (lead.ticks + self.spent) / tuning::PROBING_SHARE;
        let matrix = self.matrix.as_ref().filter(|_| allowed >= tuning::PROBING.ticks(task))?;
        let Probes { estimator, finished, nodes, spent } = self.probes.get_or_insert_with(|| {
            let estimator = Estimator::new(matrix, &budget.settings().method, 0);
            Probes { estimator, finished: 0.0, nodes: 0.0, spent: 0 }
        });
        while *spent < allowed && budget.goes_on() {
            let (_, ticks, results) = estimator.advance();
            *spent += ticks;
            if let Some([_, own, _]) = results {
                *finished += 1.0;
                *nodes += own.to_f64().unwrap_or(f64::INFINITY);
            }
        }
        (*finished >= tuning::LEAST_PROBES).then(|| *nodes / *finished)
    }
}

impl Strategy for MemoStrategy {
    fn claim(&mut self, task: &Task<'_>, lead: &LeadProgress, budget: &Budget) -> Option<Claim> {
        let method = &budget.settings().method;
        // Beside a listing, a count can only show that there are no more solutions.
        let is_answer = self.lists_by_plan || !task.sink().is_listing();
        let is_useless = task.definitions.is_some()
            || task.has_cutoff()
            || (!is_answer && task.sink().distinct() > 1);
        if is_useless || method.memo == Memo::Off {
            *self = Self { stage: MemoStage::GivenUp, ..Self::default() };
        }
        self.must_finish = is_answer && method.memo == Memo::On;
        let (mut next, compression) = self.outlook()?;
        if matches!(self.stage, MemoStage::Waiting) && task.component.get().is_none() {
            next = tuning::COMPONENTS.ticks(task);
        }
        let (forecast, likely_compression) = self.forecast.unwrap_or((f64::INFINITY, 1.0));
        let weight = if is_answer { 1.0 } else { tuning::LISTING_WEIGHT };
        let is_probed =
            !self.must_finish && tuning::is_promising(compression.max(likely_compression), weight);
        let tree = is_probed.then(|| self.probe(task, lead, budget)).flatten();
        let lead = LeadProgress { tree: tree.unwrap_or(lead.tree), ..*lead };

        let likely_compression =
            if forecast < lead.expected_ticks() { likely_compression } else { 1.0 };
        let share = lead.memo_share(compression.max(likely_compression), weight);
        let is_cheap = !matches!(self.stage, MemoStage::Counting(_)) || lead.dwarfs(forecast);
        let allowed = (share * lead.ticks as f64).max(if is_cheap {
            lead.upfront_ticks(weight)
        } else {
            0.0
        });
        Some(Claim {
            spent: self.spent,
            next: method.policy.threshold(next),
            allowed: if self.must_finish {
                f64::INFINITY
            } else {
                method.policy.memo_ticks(allowed, lead.rounds)
            },
            is_parallel: true,
            is_favourite: share > 1.0,
            forecast: self.forecast.filter(|_| is_answer).map(|(ticks, _)| ticks),
        })
    }

    fn advance(&mut self, task: &Task<'_>, budget: &Budget) {
        if let MemoStage::Waiting = self.stage {
            let joined = || Components::joined(&task.matrix, task.residual()?);
            return self
                .begin(task.component.get().cloned().or_else(joined).map(|it| it.matrix), budget);
        }
        // The steps through a narrow frontier are so short that several are taken at once.
        let until = self.spent + budget.settings().method.policy.slice(SLICE_TICKS / 10);
        self.step(budget);
        while self.spent < until
            && self.outlook().is_some_and(|it| it.0 == 0)
            && budget.nodes_left() > 0
        {
            self.step(budget);
        }
    }

    fn proved(&self) -> Proved {
        let MemoStage::Counting(pass) = &self.stage else { return Proved::default() };
        let extent = match pass.is_finished() {
            true if self.lists_by_plan => Extent::Listed,
            true => Extent::Counted,
            false => Extent::Partial,
        };
        Proved { solutions: pass.total.clone(), extent }
    }
}
