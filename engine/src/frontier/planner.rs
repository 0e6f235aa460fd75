//! Choosing among orders.
//!
//! No rule gives the best order for every problem, and widths alone mislead where the bits of a key
//! depend on each other. So several orders are tried on small samples, and those that may be the best
//! again on ever larger ones.

use std::sync::Arc;

use super::digits::with_few_colours;
use super::expansion::Resources;
use super::forecast::{Basis, Forecast, Forecaster, MAX_GROWTH};
use super::order::{self, OrderRule};
use super::plan::Plan;
use crate::cost::Measure;
use crate::problem::{Columns, ItemId, Matrix};

/// The bytes that a plan or a sample may take, however little memory there is.
const LEAST_BYTES: usize = 1 << 20;
const FIRST_SAMPLE: usize = 48;
const SAMPLE_GROWTH: usize = 5;
const MAX_SAMPLE: usize = 1 << 18;
/// An order is tried no further if a measured forecast is so many times as good as its own.
const CONTENDING: f64 = 3.0;
/// The most ticks for making an order after the first. It bounds the time between looks at the limits.
const MAX_MAKING_TICKS: u64 = 200_000_000;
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
const SOURCES: [OrderSource; 8] = [
    OrderSource::Grown(OrderRule::Fewest),
    OrderSource::Grown(OrderRule::Narrowest),
    OrderSource::Declared,
    OrderSource::Grown(OrderRule::LeastShare),
    OrderSource::Grown(OrderRule::NarrowestThenFewest),
    OrderSource::Grown(OrderRule::NarrowestThenLatest),
    OrderSource::Regrown(OrderRule::Narrowest),
    OrderSource::Regrown(OrderRule::NarrowestThenFewest),
];

#[derive(Debug)]
pub(super) struct Candidate {
    pub(super) order: Vec<ItemId>,
    pub(super) plan: Arc<Plan>,
    pub(super) forecast: Forecast,
    /// The ticks that a pass has shown it to need, since that forecast.
    pub(super) observed: f64,
    /// The size of the sample behind the forecast, or 0.
    pub(super) sample: usize,
    /// The ticks that the next sample would take, unless it would be too large or tell nothing new.
    next_ticks: Option<u64>,
}

impl Candidate {
    pub(super) fn ticks(&self) -> f64 {
        self.forecast.ticks().max(self.observed)
    }

    fn next_sample(&self) -> usize {
        FIRST_SAMPLE.max(SAMPLE_GROWTH * self.sample)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum PlanningStep {
    /// By its place among the sources.
    Make(usize),
    /// By its place among the candidates.
    Sample(usize),
}

/// Its choice depends on the problem and the memory alone.
#[derive(Debug)]
pub(super) struct Planner {
    matrix: Arc<Matrix>,
    columns: Columns,
    measure: Measure,
    pub(super) resources: Resources,
    /// For each source that is left, the ticks of its plan.
    unmade: [Option<u64>; SOURCES.len()],
    pub(super) candidates: Vec<Candidate>,
    /// The candidate that is being sampled, and the ticks of that so far.
    sampling: Option<(usize, Box<Forecaster>, u64)>,
    pub(super) spent: u64,
}

impl Planner {
    pub(super) fn new(matrix: &Arc<Matrix>, measure: Measure, resources: Resources) -> Self {
        let matrix = &with_few_colours(matrix, resources.policy);
        let (entries, items) = (matrix.entry_count() as u64, matrix.item_count() as u64);
        let ticks = |source| {
            let ordering = match source {
                OrderSource::Grown(rule) | OrderSource::Regrown(rule) => order::ticks(matrix, rule),
                OrderSource::Declared => 0,
            };
            ordering.saturating_add(ENTRY_TICKS * entries + ITEM_TICKS * items)
        };
        // A long, narrow problem needs a good order however large it is.
        let most =
            |place| MAX_MAKING_TICKS.max(ticks(SOURCES[0]) * [1, 8, 0][usize::min(place, 2)]);
        Self {
            matrix: Arc::clone(matrix),
            columns: Columns::new(matrix),
            measure,
            resources,
            unmade: std::array::from_fn(|at| Some(ticks(SOURCES[at])).filter(|&it| it <= most(at))),
            candidates: Vec::new(),
            sampling: None,
            spent: 0,
        }
    }

    /// The place of the candidate that promises to be quickest.
    pub(super) fn best(&self) -> Option<usize> {
        let ticks = |place: &usize| self.candidates[*place].ticks();
        (0..self.candidates.len()).min_by(|one, other| ticks(one).total_cmp(&ticks(other)))
    }

    /// The next step, if planning may take so many ticks in all. Its ticks are given if it cannot pause.
    pub(super) fn next(&self, worth: f64) -> Option<(PlanningStep, u64)> {
        if let Some((place, ..)) = self.sampling {
            return Some((PlanningStep::Sample(place), 0));
        }
        let best = self.best().map(|best| &self.candidates[best]);
        let pays = |ticks: u64| best.is_none() || self.spent.saturating_add(ticks) as f64 <= worth;
        let unmade = (0..SOURCES.len()).filter_map(|place| Some((place, self.unmade[place]?)));
        let mut unmade = unmade.filter(|&(_, ticks)| pays(ticks));
        let make =
            if best.is_none() { unmade.next() } else { unmade.min_by_key(|&(_, ticks)| ticks) };
        let measured = best.filter(|best| best.forecast.basis == Basis::Measured);
        let contends = |it: &Candidate| {
            it.sample == 0 || measured.is_none_or(|best| it.ticks() <= CONTENDING * best.ticks())
        };
        let contenders = || self.candidates.iter().enumerate().filter(|(_, it)| contends(it));
        let is_decided =
            measured.is_some_and(|best| best.observed == 0.0) && contenders().count() < 2;
        let behind = contenders()
            .filter(|(_, it)| !is_decided && it.next_ticks.is_some_and(pays))
            .min_by(|(_, one), (_, other)| {
                one.sample.cmp(&other.sample).then(one.ticks().total_cmp(&other.ticks()))
            });
        // The cheaper comes first, since a measured forecast may show that the other is not worth its ticks.
        match behind.filter(|(_, it)| {
            make.is_none_or(|make| it.sample == 0 || it.next_ticks < Some(make.1))
        }) {
            Some((place, _)) => Some((PlanningStep::Sample(place), 0)),
            None => make.map(|(source, ticks)| (PlanningStep::Make(source), ticks)),
        }
    }

    /// Takes a step, and gives its ticks.
    pub(super) fn advance(&mut self, step: PlanningStep) -> u64 {
        let ticks = match step {
            PlanningStep::Make(source) => self.make(source),
            PlanningStep::Sample(place) => self.sample(place),
        };
        self.spent += ticks;
        ticks
    }

    /// Makes an order a candidate, unless it is one or its keys are too long.
    pub(super) fn add(&mut self, order: Vec<ItemId>) {
        let allowance = &mut self.resources.allowance;
        let fits =
            |bytes| bytes <= LEAST_BYTES || bytes <= allowance.measure().bytes / SOURCES.len();
        if self.candidates.iter().all(|known| known.order != order)
            && let Some(plan) = Plan::new(&self.matrix, &self.columns, &order, self.measure, fits)
        {
            let tried: usize = (0..plan.len()).map(|step| plan.tried_options(step)).sum();
            let row_ticks = 100 * plan.len() + (10 + plan.words) * tried;
            self.candidates.push(Candidate {
                order,
                forecast: Forecast::by_widths(&plan),
                plan: Arc::new(plan),
                observed: 0.0,
                sample: 0,
                next_ticks: Some((FIRST_SAMPLE * row_ticks) as u64),
            });
        }
    }

    fn make(&mut self, source: usize) -> u64 {
        let (matrix, columns) = (&self.matrix, &self.columns);
        let end = self.best().and_then(|best| self.candidates[best].order.last().copied());
        self.add(match SOURCES[source] {
            OrderSource::Grown(rule) => order::grow(matrix, columns, rule, None),
            OrderSource::Regrown(rule) => order::grow(matrix, columns, rule, end),
            OrderSource::Declared => matrix.primary_items().collect(),
        });
        self.unmade[source].take().unwrap_or(0)
    }

    fn sample(&mut self, place: usize) -> u64 {
        let (own, resources) = (&mut self.candidates[place], &mut self.resources);
        let start =
            || (place, Box::new(Forecaster::new(&own.plan, own.next_sample(), *resources)), 0);
        let (_, forecaster, spent) = self.sampling.get_or_insert_with(start);
        let (ticks, forecast) = forecaster.advance();
        *spent += ticks;
        if let Some(forecast) = forecast {
            (own.forecast, own.observed, own.sample) = (forecast, 0.0, own.next_sample());
            let bytes = 2 * MAX_GROWTH * own.next_sample() * 8 * (own.plan.words + 2);
            let may_grow = !forecaster.is_whole
                && own.next_sample() <= MAX_SAMPLE
                && (bytes <= 4 * LEAST_BYTES || bytes <= resources.allowance.measure().bytes / 4);
            own.next_ticks = may_grow.then_some(*spent * SAMPLE_GROWTH as u64);
            self.sampling = None;
        }
        ticks
    }
}
