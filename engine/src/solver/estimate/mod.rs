//! What a count would give and take.
//!
//! Each component is first counted for a moment. If that is not enough, its count is estimated by
//! [sampling], and its cost is forecast for each method that a count could come to use.

mod figure;
mod sampling;

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Solver;
use super::count::Counting;
use crate::frontier::{Basis, Resources};
use crate::memo::Memoiser;
use crate::portfolio::LARGE_GROUP;
use crate::problem::Matrix;
use crate::reduction::Components;
use crate::run::{Budget, Clock, Memo, Orbits, Stats, Stop};
use crate::symmetry::Automorphisms;
pub use figure::Figure;
use sampling::Probes;

/// The ticks for each stage, which the components share. Together they take under two seconds.
const TRIAL_TICKS: u64 = 1_000_000_000;
const PROBING_TICKS: u64 = 400_000_000;
const PLANNING_TICKS: u64 = 500_000_000;
const DETECTION_TICKS: u64 = 100_000_000;
const SAMPLING_TICKS: u64 = 1_500_000_000;
const LEAST_PROBES: u64 = 10;
/// Probes whose error is at most this share of their count go on, and no runs of the memo are sampled.
const GOOD_SHARE: f64 = 0.08;
/// A count whose error is a greater share than this is no estimate.
const WORST_SHARE: f64 = 0.6;

/// The memory of any count: for the process, and for each entry of its problem.
const BASE_BYTES: usize = 6 << 20;
const ENTRY_BYTES: usize = 80;
/// What each further thread adds to the memo's speed.
const MEMO_GAIN: f64 = 0.4;
/// Under symmetry a count takes at least so many trials' time, and keeps so many bytes for each nanosecond.
const SYMMETRY_TRIALS: f64 = 6.0;
const SYMMETRY_BYTES: f64 = 0.01;

/// How a count would be done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CountingMethod {
    /// By going through the solutions.
    #[default]
    Search,
    /// By counting once what a symmetry maps to each other.
    Symmetry,
    /// By the memo.
    Memo,
}

/// What [`Solver::count`] would give, and what it would take.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Estimate {
    /// The solutions.
    pub count: Figure,
    /// The nodes of the search's tree, or the states of the memo.
    pub nodes: Figure,
    /// The time on the clock, with the threads of the settings and enough memory.
    pub nanoseconds: Figure,
    /// That memory.
    pub bytes: Figure,
    /// Whether that is more than the settings allow, so that the count would take far longer.
    pub lacks_memory: bool,
    /// The method that would take most of the time. It means nothing if the count was done.
    pub method: CountingMethod,
    /// The number of probes or sampled runs: 0 if the count was short enough to be done, so that it is exact.
    pub probes: u64,
    /// Whether a few of those make up most of a figure, or none found a solution. The figures are then
    /// no estimates: the truth may be greater by any factor, whatever the errors say.
    pub is_lopsided: bool,
    /// The limit that cut the probing short, if one did.
    pub stop: Option<Stop>,
}

impl Estimate {
    /// That of a count which has been done.
    #[doc(hidden)]
    pub fn exact(count: BigUint, stats: Stats) -> Self {
        Self {
            count: Figure::exact(count),
            nodes: Figure::exact(stats.nodes),
            nanoseconds: Figure::exact(stats.elapsed.as_nanos()),
            bytes: Figure::rough(BASE_BYTES as f64, 0.5),
            ..Self::default()
        }
    }
}

impl Solver {
    /// Estimates the count, and the time and memory of the method that [`Self::count`] would use. That takes up
    /// to about two seconds. With a number of probes (at least two), it only makes so many of Knuth's
    /// random probes of each independent component, which measure the plain search. The solution limit is ignored.
    ///
    /// It fails if a limit stops it before it has two probes of each component.
    pub fn estimate(&mut self, probes: Option<u64>, seed: u64) -> Result<Estimate, Stop> {
        let (settings, cores) = (self.settings.clone().threads(1), self.settings.cores() as f64);
        let mut budget = Budget::new(&settings);
        let split = Components::of(&self.search.matrix, &self.subproblem);
        let estimates =
            split.map_or(Ok(vec![Estimate::default()]), |Components { components, .. }| {
                let options: usize = components.iter().map(|it| it.origins.len()).sum();
                let mut estimates: Vec<Estimate> = Vec::new();
                for (component, place) in components.iter().zip(0..) {
                    let share = component.origins.len() as f64 / options as f64;
                    let subject = EstimatedComponent {
                        matrix: &component.matrix,
                        share,
                        seed: seed.wrapping_add(place),
                        cores,
                    };
                    let own = match probes {
                        Some(probes) => subject
                            .probe(0, probes, &budget)
                            .map(|it| subject.by_search(&it, &budget))?,
                        None => subject.estimate(&mut budget)?,
                    };
                    if own.probes == 0 && own.count.value == BigUint::ZERO {
                        return Ok(vec![own]);
                    }
                    estimates.push(own);
                }
                Ok(estimates)
            });
        self.stats = budget.stats();
        let least = BASE_BYTES + ENTRY_BYTES * self.search.matrix.entry_count();
        Ok(combine(&estimates?, least))
    }
}

/// A component, with its share of each stage's ticks.
struct EstimatedComponent<'a> {
    matrix: &'a Arc<Matrix>,
    share: f64,
    seed: u64,
    cores: f64,
}

impl EstimatedComponent<'_> {
    fn estimate(&self, budget: &mut Budget) -> Result<Estimate, Stop> {
        let (started, before) = (Clock::start(), budget.stats().nodes);
        let count = budget.within(self.ticks(TRIAL_TICKS), |it| {
            Counting::new(None, it).count_whole(self.matrix)
        })?;
        let stats =
            Stats { nodes: budget.stats().nodes - before, threads: 1, elapsed: started.elapsed() };
        if let Some(count) = count {
            return Ok(Estimate {
                bytes: Figure::rough(budget.peak_bytes() as f64, 0.5),
                ..Estimate::exact(count, stats)
            });
        }
        let (budget, trial) = (&*budget, stats.elapsed.as_nanos() as f64);
        let mut probes = self.probe(PROBING_TICKS, LEAST_PROBES, budget)?;
        let (started, resources) = (Clock::start(), Resources::of(budget.settings()));
        let memo = Memoiser::planned(self.matrix, resources, self.ticks(PLANNING_TICKS), budget);
        let tick = started.elapsed().as_nanos() as f64 / memo.spent.max(1) as f64;

        let is_good = probes.count().is_some_and(|count| count.share() <= GOOD_SHARE);
        let (start, ticks) = (budget.ticks(), self.ticks(SAMPLING_TICKS));
        let plan = memo.line.chosen().map(|(plan, _)| plan).filter(|_| !is_good);
        let sampled = plan.and_then(|plan| sampling::sampled_runs(plan, ticks, self.seed, budget));
        let left = (start + ticks).saturating_sub(budget.ticks());
        probes.run(if is_good { left / 2 } else { left }, 0, budget)?;
        let mut estimate = self.by_search(&probes, budget);
        // Where either way is wrong, it is too low.
        let (by_probes, least) =
            (probes.count(), |it: &Figure| &it.value - (&it.error).min(&it.value));
        estimate.is_lopsided = by_probes.is_none();
        if let Some((count, runs)) =
            sampled.filter(|it| by_probes.is_none_or(|other| least(&it.0) > least(&other)))
        {
            // The search has a node for each solution, whatever the probes have seen.
            if estimate.nodes.value < count.value {
                (estimate.nodes, estimate.nanoseconds) =
                    (count.clone(), Figure::rough(count.to_f64() / self.cores, 1.0));
            }
            (estimate.count, estimate.probes, estimate.is_lopsided) = (count, runs, false);
        }
        let others =
            [self.by_symmetry(&estimate, trial, budget), self.by_memo(&memo, tick, budget)];
        let is_forced = |it: &Cost| {
            it.method == CountingMethod::Memo && budget.settings().method.memo == Memo::On
        };
        for cost in others.into_iter().flatten() {
            let slowing =
                if cost.method == CountingMethod::Memo { memo.forecast().slowing } else { 1.0 };
            if slowing * cost.nanoseconds.to_f64() < estimate.nanoseconds.to_f64()
                || is_forced(&cost)
            {
                let Cost { method, nodes, nanoseconds, bytes } = cost;
                let lacks_memory = bytes.value > budget.settings().bytes().into();
                estimate = Estimate { method, nodes, nanoseconds, bytes, lacks_memory, ..estimate };
            }
        }
        if estimate.nanoseconds.to_f64() < trial / self.cores {
            estimate.nanoseconds = Figure::rough(2.0 * trial / self.cores, 1.0);
        }
        Ok(Estimate { stop: budget.stop(), ..estimate })
    }

    fn ticks(&self, all: u64) -> u64 {
        (self.share * all as f64) as u64
    }

    fn probe(&self, ticks: u64, least: u64, budget: &Budget) -> Result<Probes, Stop> {
        let mut probes = Probes::new(self.matrix, self.seed, budget);
        probes.run(self.ticks(ticks), least, budget).map(|()| probes)
    }

    fn by_search(&self, probes: &Probes, budget: &Budget) -> Estimate {
        let [count, nodes, time] = probes.moments.each_ref().map(|it| it.figure());
        let cores = self.cores as u64;
        Estimate {
            count,
            nodes,
            nanoseconds: Figure { value: time.value / cores, error: time.error / cores },
            probes: probes.len(),
            is_lopsided: probes.moments[..2].iter().any(|it| it.is_lopsided()),
            stop: budget.stop(),
            ..Estimate::default()
        }
    }

    /// A group divides the search by its order at best. A large one is mostly busy with canonical forms,
    /// whose number nothing foretells.
    fn by_symmetry(&self, search: &Estimate, trial: f64, budget: &Budget) -> Option<Cost> {
        let settings = budget.settings();
        let is_allowed = settings.method.orbits != Orbits::Off && !settings.names_a_strategy();
        let group = is_allowed.then(|| {
            Automorphisms::of_counts(self.matrix, self.ticks(DETECTION_TICKS), budget)
        })??;
        let order = group.order().to_f64().filter(|&order| order > 1.0)?;
        let divided =
            |figure: &Figure| (&figure.value / group.order()).to_f64().unwrap_or(f64::MAX);
        let time =
            divided(&search.nanoseconds) + trial * order.log2().min(SYMMETRY_TRIALS) / self.cores;
        let is_large = order >= LARGE_GROUP as f64;
        let bytes = if !is_large {
            0.0
        } else {
            (SYMMETRY_BYTES * time).min(settings.bytes() as f64 / 2.0)
        };
        let [nodes, nanoseconds, bytes] = [divided(&search.nodes), time, bytes]
            .map(|it| Figure::rough(it, if is_large { 1.0 } else { 0.5 }));
        Some(Cost { method: CountingMethod::Symmetry, nodes, nanoseconds, bytes })
    }

    /// Planning has taken so many nanoseconds a tick.
    fn by_memo(&self, memo: &Memoiser, tick: f64, budget: &Budget) -> Option<Cost> {
        let (forecast, (nodes, bytes)) = (memo.forecast(), memo.size()?);
        let time = forecast.ticks * tick / (1.0 + MEMO_GAIN * (self.cores - 1.0));
        let share = if forecast.basis == Basis::Measured { 0.7 } else { 1.0 };
        let [nodes, nanoseconds, bytes] = [nodes, time, bytes].map(|it| Figure::rough(it, share));
        let is_used = budget.settings().method.memo != Memo::Off && forecast.basis != Basis::Guess;
        is_used.then_some(Cost { method: CountingMethod::Memo, nodes, nanoseconds, bytes })
    }
}

/// What one method would take.
struct Cost {
    method: CountingMethod,
    nodes: Figure,
    nanoseconds: Figure,
    bytes: Figure,
}

/// The counts of independent components multiply, and their times add up. The problem itself takes some bytes.
fn combine(components: &[Estimate], bytes: usize) -> Estimate {
    let (all, least) = (components.iter(), Figure::rough(bytes as f64, 0.5));
    let count = Figure::product(all.clone().map(|it| &it.count));
    let largest = all.clone().map(|it| &it.bytes).max_by_key(|it| &it.value);
    let probes = all.clone().map(|it| it.probes).sum();
    Estimate {
        // The errors of many components can leave their product as unsure as a lopsided mean.
        is_lopsided: (probes > 0 && count.share() > WORST_SHARE)
            || all.clone().any(|it| it.is_lopsided),
        count,
        nodes: Figure::sum(all.clone().map(|it| &it.nodes)),
        nanoseconds: Figure::sum(all.clone().map(|it| &it.nanoseconds)),
        bytes: Figure::sum(largest.into_iter().chain([&least])),
        lacks_memory: all.clone().any(|it| it.lacks_memory),
        method: all
            .clone()
            .max_by_key(|it| &it.nanoseconds.value)
            .map(|it| it.method)
            .unwrap_or_default(),
        probes,
        stop: all.clone().find_map(|it| it.stop),
    }
}
