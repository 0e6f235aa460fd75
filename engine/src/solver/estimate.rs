//! What a count would give and take, from random probes of its tree.

use num_bigint::BigUint;
use num_integer::Integer;

use super::Solver;
use super::count::Counting;
use crate::reduction::{self, Component, Components};
use crate::run::{Budget, Clock, Stop};
use crate::search::Estimator;

/// The ticks for trying to count outright, and for the probes unless their number is given.
const TRIAL_TICKS: u64 = 200_000_000;
const PROBING_TICKS: u64 = 1_000_000_000;
const LEAST_PROBES: u64 = 10;
/// The effective sample size, (sum of x)² / (sum of x²), that a mean needs. Where few probes were
/// asked for, three quarters of their number will do, down to the second figure.
const ENOUGH: u64 = 20;
const FEWEST: u64 = 6;

/// An estimated number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Figure {
    /// The mean of the probes, rounded up.
    pub value: BigUint,
    /// Its standard error, rounded up.
    pub error: BigUint,
}

/// What [`Solver::count`] would give, and what it would take.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Estimate {
    /// The solutions.
    pub count: Figure,
    /// The nodes of the search tree.
    pub nodes: Figure,
    /// The time on the clock, if all threads share the work evenly. The memo or symmetries may make
    /// it far less.
    pub nanoseconds: Figure,
    /// The number of probes: 0 if the count was short enough to be done, so that it is exact.
    pub probes: u64,
    /// Whether a few probes make up most of a figure, or none found a solution. The figures are then
    /// no estimates: the truth may be greater by any factor, whatever the errors say.
    pub is_lopsided: bool,
    /// The limit that cut the probing short, if one did.
    pub stop: Option<Stop>,
}

/// How long to probe.
#[derive(Clone, Copy)]
enum ProbeLimit {
    Probes(u64),
    Ticks(u64),
}

/// The sums of some probes' results, and of their squares.
#[derive(Debug, Default)]
struct Moments(BigUint, BigUint);

impl Moments {
    fn figure(&self, probes: u64) -> Figure {
        let n = BigUint::from(probes);
        let variance = (&n * &self.1 - self.0.pow(2)).div_ceil(&(n.pow(2) * (probes - 1)));
        Figure { value: self.0.div_ceil(&n), error: root(&variance) }
    }

    fn is_lopsided(&self, probes: u64) -> bool {
        self.0.pow(2) <= &self.1 * (probes - probes / 4).clamp(FEWEST, ENOUGH)
    }
}

impl Solver {
    /// Estimates the count and its cost by Knuth's random probes: so many of each independent component
    /// (at least two). Without a number it first tries to count, and then probes for up to a
    /// second. The solution limit is ignored.
    ///
    /// It fails if a limit stops it before it has two probes of each component.
    pub fn estimate(&mut self, probes: Option<u64>, seed: u64) -> Result<Estimate, Stop> {
        let (settings, cores) = (self.settings.clone().threads(1), self.settings.cores() as u64);
        let mut budget = Budget::new(&settings);
        let components = Components::of(&self.search.matrix, &self.subproblem);
        let estimate =
            components.map_or(Ok(Estimate::default()), |Components { components, .. }| {
                let mut estimates: Vec<Estimate> = Vec::new();
                let share = 1 + components
                    .iter()
                    .map(|component| component.origins.len() as u64)
                    .sum::<u64>();
                for (component, seed) in
                    components.iter().zip((0..).map(|place| seed.wrapping_add(place)))
                {
                    let ticks = |all: u64| all * component.origins.len() as u64 / share;
                    let effort =
                        probes.map_or(ProbeLimit::Ticks(ticks(PROBING_TICKS)), ProbeLimit::Probes);
                    let tried = probes
                        .is_none()
                        .then(|| try_counting(component, ticks(TRIAL_TICKS), &mut budget));
                    estimates.push(match tried.transpose()?.flatten() {
                        Some(exact) if exact.count.value == BigUint::ZERO => return Ok(exact),
                        Some(exact) => exact,
                        None => probe(component, effort, seed, cores, &budget)?,
                    });
                }
                Ok(combine(&estimates))
            });
        self.stats = budget.stats();
        estimate
    }
}

fn try_counting(
    component: &Component,
    ticks: u64,
    budget: &mut Budget,
) -> Result<Option<Estimate>, Stop> {
    let (started, nodes) = (Clock::start(), budget.stats().nodes);
    let count = budget
        .within(ticks, |budget| Counting::new(None, budget).count_whole(&component.matrix))?;
    let exact = |value: BigUint| Figure { value, error: BigUint::ZERO };
    Ok(count.map(|count| Estimate {
        count: exact(count),
        nodes: exact((budget.stats().nodes - nodes).into()),
        nanoseconds: exact(started.elapsed().as_nanos().into()),
        ..Estimate::default()
    }))
}

fn probe(
    component: &Component,
    effort: ProbeLimit,
    seed: u64,
    cores: u64,
    budget: &Budget,
) -> Result<Estimate, Stop> {
    let mut estimator = Estimator::new(&component.matrix, &budget.settings().method, seed);
    let (mut moments, mut probes) = (<[Moments; 3]>::default(), 0);
    let start = budget.ticks();
    let goes_on = |probes: u64, ticks: u64| match effort {
        ProbeLimit::Probes(wanted) => probes < wanted.max(2),
        ProbeLimit::Ticks(allowed) => probes < LEAST_PROBES || ticks - start < allowed,
    };
    while goes_on(probes, budget.ticks()) && budget.goes_on() {
        let (nodes, ticks, results) = estimator.advance();
        budget.add_work(nodes, ticks);
        probes += u64::from(results.is_some());
        for (Moments(sum, squares), result) in moments.iter_mut().zip(results.into_iter().flatten())
        {
            *squares += result.pow(2);
            *sum += result;
        }
    }
    if let Some(stop) = budget.stop().filter(|_| probes < 2) {
        return Err(stop);
    }
    let [count, nodes, time] = moments.each_ref().map(|moments| moments.figure(probes));
    let nanoseconds = Figure { value: time.value / cores, error: time.error / cores };
    let is_lopsided = moments[..2].iter().any(|moments| moments.is_lopsided(probes));
    Ok(Estimate { count, nodes, nanoseconds, probes, is_lopsided, stop: budget.stop() })
}

/// The counts of independent components multiply, and their costs add up.
fn combine(components: &[Estimate]) -> Estimate {
    let product = |factor: fn(&Figure) -> BigUint| {
        reduction::product(
            &components.iter().map(|component| factor(&component.count)).collect::<Vec<_>>(),
        )
    };
    let value = product(|count| count.value.clone());
    let error = root(&(product(|count| count.value.pow(2) + count.error.pow(2)) - value.pow(2)));
    let sum = |figure: fn(&Estimate) -> &Figure| Figure {
        value: components.iter().map(|component| &figure(component).value).sum(),
        error: root(&components.iter().map(|component| figure(component).error.pow(2)).sum()),
    };
    // The errors of many components can leave their product as unsure as a lopsided mean.
    let is_lopsided =
        &error * 2_u8 > value || components.iter().any(|component| component.is_lopsided);
    Estimate {
        count: Figure { value, error },
        nodes: sum(|component| &component.nodes),
        nanoseconds: sum(|component| &component.nanoseconds),
        probes: components.iter().map(|component| component.probes).sum(),
        is_lopsided,
        stop: components.iter().find_map(|component| component.stop),
    }
}

/// The square root, rounded up.
fn root(square: &BigUint) -> BigUint {
    let root = square.sqrt();
    &root + u8::from(root.pow(2) < *square)
}
