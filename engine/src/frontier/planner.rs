//! Choosing among orders, with an effort that follows what the best of them is forecast to cost.
//!
//! No rule gives the best order for every problem, and widths alone mislead where the bits of a key
//! depend on each other. So several orders are tried on small samples, and the better half of them
//! again on ever larger ones.

use std::sync::Arc;

use super::expansion::Resources;
use super::forecast::PlanForecast;
use super::order::{self, OrderRule};
use super::plan::Plan;
use crate::problem::{Columns, ItemId, Matrix};

/// Planning goes on while it costs less than this share of the best forecast.
const WORTHWHILE: f64 = 0.03;
/// The bytes that a plan may take, however little memory there is.
const LEAST_BYTES: usize = 1 << 20;
const FIRST_SAMPLE: usize = 32;
const SAMPLE_GROWTH: usize = 8;
/// The most ticks for one task after the first. It bounds the time between looks at the limits.
const MAX_TASK_TICKS: u64 = 200_000_000;
/// The ticks for making a plan: for each entry and for each item.
const ENTRY_TICKS: u64 = 60;
const ITEM_TICKS: u64 = 400;

#[derive(Clone, Copy, Debug)]
enum OrderSource {
    Grown(OrderRule),
    /// Grown from where the best order so far ends, which is at one end of the problem.
    Regrown(OrderRule),
    /// As the items were declared.
    Declared,
}

/// The first is cheap for any problem.
const SOURCES: [OrderSource; 7] = [
    OrderSource::Grown(OrderRule::Fewest),
    OrderSource::Grown(OrderRule::Narrowest),
    OrderSource::Declared,
    OrderSource::Grown(OrderRule::NarrowestThenFewest),
    OrderSource::Grown(OrderRule::NarrowestThenLatest),
    OrderSource::Regrown(OrderRule::Narrowest),
    OrderSource::Regrown(OrderRule::NarrowestThenFewest),
];

#[derive(Debug)]
struct TriedOrder {
    order: Vec<ItemId>,
    plan: Arc<Plan>,
    forecast: PlanForecast,
    /// The size of the sample behind the forecast, or 0; and the ticks that the next would take.
    sample: usize,
    next_ticks: u64,
}

#[derive(Clone, Copy, Debug)]
enum PlanningStep {
    /// By its place among the sources.
    Make(usize),
    /// By its place among the candidates.
    Sample(usize),
}

/// Its choice depends on the problem and the memory alone.
#[derive(Debug)]
pub(crate) struct Planner {
    matrix: Arc<Matrix>,
    columns: Columns,
    resources: Resources,
    /// The sources before this one are done with.
    source: usize,
    candidates: Vec<TriedOrder>,
    /// The size of the current samples.
    sample: usize,
    spent: u64,
    next: Option<(PlanningStep, u64)>,
}

impl Planner {
    pub(crate) fn new(matrix: &Arc<Matrix>, resources: Resources) -> Self {
        let (columns, matrix) = (Columns::new(matrix), Arc::clone(matrix));
        let mut planner = Self {
            matrix,
            columns,
            resources,
            source: 0,
            candidates: Vec::new(),
            sample: FIRST_SAMPLE,
            spent: 0,
            next: None,
        };
        planner.next = Some((PlanningStep::Make(0), planner.making_ticks(SOURCES[0])));
        planner
    }

    /// What the next task will take, unless planning is over.
    pub(crate) fn next_ticks(&self) -> Option<u64> {
        self.next.map(|(_, ticks)| ticks)
    }

    /// Does the next task, and returns its ticks.
    pub(crate) fn advance(&mut self) -> u64 {
        let Some((task, mut ticks)) = self.next else { return 0 };
        match task {
            PlanningStep::Make(source) => self.make(source),
            PlanningStep::Sample(place) => {
                let candidate = &mut self.candidates[place];
                (candidate.forecast, ticks) =
                    PlanForecast::by_sample(&candidate.plan, self.sample, self.resources);
                (candidate.sample, candidate.next_ticks) =
                    (self.sample, ticks * SAMPLE_GROWTH as u64);
            }
        }
        self.candidates.sort_by(|one, other| one.forecast.ticks.total_cmp(&other.forecast.ticks));
        self.spent += ticks;
        self.next = self.choose_task();
        ticks
    }

    /// The best plan so far; none if all have keys that are too long.
    pub(crate) fn best(&self) -> Option<&Arc<Plan>> {
        self.candidates.first().map(|best| &best.plan)
    }

    /// The ticks that the best plan should take at most, and the compression that its sample has shown.
    pub(crate) fn outlook(&self) -> (f64, f64) {
        let best = self.candidates.first().map(|best| best.forecast);
        best.map_or((f64::INFINITY, 1.0), |best| (best.ticks, best.compression))
    }

    fn make(&mut self, source: usize) {
        self.source = source + 1;
        let (matrix, columns) = (&self.matrix, &self.columns);
        let end = self.candidates.first().and_then(|best| best.order.last().copied());
        let order = match SOURCES[source] {
            OrderSource::Grown(rule) => order::grow(matrix, columns, rule, None),
            OrderSource::Regrown(rule) => order::grow(matrix, columns, rule, end),
            OrderSource::Declared => matrix.primary_items().collect(),
        };
        let allowance = &mut self.resources.allowance;
        let fits =
            |bytes| bytes <= LEAST_BYTES || bytes <= allowance.measure().bytes / SOURCES.len();
        if self.candidates.iter().all(|known| known.order != order)
            && let Some(plan) = Plan::new(matrix, columns, &order, fits)
        {
            let row_ticks = 100 * plan.len() + (10 + plan.words) * plan.option_count();
            let (forecast, next_ticks) =
                (PlanForecast::by_widths(&plan), (FIRST_SAMPLE * row_ticks) as u64);
            self.candidates.push(TriedOrder {
                order,
                plan: Arc::new(plan),
                forecast,
                sample: 0,
                next_ticks,
            });
        }
    }

    fn choose_task(&mut self) -> Option<(PlanningStep, u64)> {
        let worth = ((WORTHWHILE * self.outlook().0) as u64).saturating_sub(self.spent);
        let is_worth = |&(_, ticks): &(PlanningStep, u64)| ticks <= worth.min(MAX_TASK_TICKS);
        let unsampled = |planner: &Self| {
            let behind = planner
                .candidates
                .iter()
                .enumerate()
                .filter(|(_, own)| own.sample < planner.sample);
            behind.map(|(place, own)| (PlanningStep::Sample(place), own.next_ticks)).find(is_worth)
        };
        let mut unmade = (self.source..SOURCES.len())
            .map(|source| (PlanningStep::Make(source), self.making_ticks(SOURCES[source])));
        // A long, narrow problem needs a good order however large it is.
        let is_affordable = |task: &(PlanningStep, u64)| {
            is_worth(task)
                || (self.source == 1 && task.1 <= worth.min(8 * self.making_ticks(SOURCES[0])))
        };
        if let Some(task) = unsampled(self).or_else(|| unmade.find(is_affordable)) {
            return Some(task);
        }
        self.source = SOURCES.len();
        self.candidates.truncate(self.candidates.len().div_ceil(2));
        self.sample *= SAMPLE_GROWTH;
        unsampled(self).filter(|_| self.candidates.len() > 1)
    }

    fn making_ticks(&self, source: OrderSource) -> u64 {
        let (entries, items) = (self.matrix.entry_count() as u64, self.matrix.item_count() as u64);
        let ordering = match source {
            OrderSource::Grown(rule) | OrderSource::Regrown(rule) => {
                order::ticks(&self.matrix, rule)
            }
            OrderSource::Declared => 0,
        };
        ordering.saturating_add(ENTRY_TICKS * entries + ITEM_TICKS * items)
    }
}
