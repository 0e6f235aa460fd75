//! The limits of one run, and how much of them its threads have used.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use num_bigint::BigUint;

use super::progress::Reporter;
use super::{Cancel, Clock, Limits, Settings, Stats, Stop};
use crate::parallel::lock;

/// The time and the nodes that a run may still use. All its threads share one budget.
///
/// A [`Solver`](crate::Solver) makes its own. Make one to give a search of your own, or several
/// searches together, the limits and the progress reports of some [`Settings`].
///
/// ```
/// use quadrille_engine::{Budget, Settings, Stop};
///
/// let budget = Budget::new(&Settings::new().node_limit(100));
/// assert_eq!((budget.spend(60), budget.spend(60)), (Ok(()), Err(Stop::NodeLimit)));
/// ```
#[derive(Debug)]
pub struct Budget {
    settings: Settings,
    clock: Clock,
    /// These grow by a bounded amount a node, so they cannot overflow in a lifetime.
    nodes: AtomicU64,
    ticks: AtomicU64,
    threads: AtomicUsize,
    /// The most that the memo has held.
    bytes: AtomicUsize,
    /// Reaching it counts as reaching the node limit.
    tick_limit: u64,
    /// The first reason to stop. Whoever leaves work undone sets it first.
    stop: OnceLock<Stop>,
    reporter: Mutex<Reporter>,
}

impl Budget {
    /// A budget whose clock starts now. The solution limit is not its concern.
    pub fn new(settings: &Settings) -> Self {
        Self {
            settings: settings.clone(),
            clock: Clock::start(),
            nodes: 0.into(),
            ticks: 0.into(),
            threads: 1.into(),
            bytes: 0.into(),
            tick_limit: u64::MAX,
            stop: OnceLock::new(),
            reporter: Mutex::default(),
        }
    }

    /// Starts again. In a batch of tiny searches, this is quicker than making a new budget.
    #[doc(hidden)]
    pub fn restart(&mut self) {
        (self.clock, self.stop) = (Clock::start(), OnceLock::new());
        (self.nodes, self.ticks, self.threads) = (0.into(), 0.into(), 1.into());
        self.reporter.get_mut().unwrap_or_else(PoisonError::into_inner).rest_from(Duration::ZERO);
    }

    /// Replaces the time limit. It still counts from the start.
    #[doc(hidden)]
    pub fn set_time_limit(&mut self, time: Duration) {
        self.settings.limits.time = Some(time);
    }

    /// The settings that it was made with.
    #[doc(hidden)]
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Counts some nodes, reports progress if that is due, and says why the run must stop, if it must.
    pub fn spend(&self, nodes: u64) -> Result<(), Stop> {
        self.add_nodes(nodes);
        self.check()
    }

    /// Counts some nodes, and does not look at the clock.
    #[doc(hidden)]
    pub fn add_nodes(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    /// Counts what a search with [`Self::settings_left`] took.
    #[doc(hidden)]
    pub fn add(&self, stats: Stats) {
        self.add_nodes(stats.nodes);
        self.used_threads(stats.threads);
    }

    /// Notes that so many threads have worked at once.
    #[doc(hidden)]
    pub fn used_threads(&self, threads: usize) {
        self.threads.fetch_max(threads, Relaxed);
    }

    /// Ends the run, unless it has ended.
    #[doc(hidden)]
    pub fn halt(&self, stop: Stop) {
        self.stop.get_or_init(|| stop);
    }

    /// Why nothing may be searched at all, if that shows without a look at the clock.
    #[doc(hidden)]
    pub fn refusal(&self) -> Option<Stop> {
        self.settings.reached(self.untimed_stats())
    }

    /// What the run has taken so far.
    pub fn stats(&self) -> Stats {
        Stats { elapsed: self.clock.elapsed(), ..self.untimed_stats() }
    }

    /// The same without the time, and so without a look at the clock.
    #[doc(hidden)]
    pub fn untimed_stats(&self) -> Stats {
        let (nodes, threads) = (self.nodes.load(Relaxed), self.threads.load(Relaxed));
        Stats { nodes, threads, elapsed: Duration::ZERO }
    }

    /// The settings with what is left of their limits, for the run's next search.
    #[doc(hidden)]
    pub fn settings_left(&self) -> Settings {
        self.settings.after(self.stats())
    }

    /// Settings for searches that run side by side, each on one thread. They stop when this budget
    /// does and leave the reports to it. Their nodes count only once they are [added](Self::add), so
    /// each has the whole node limit.
    #[doc(hidden)]
    pub fn settings_for_parts(self: &Arc<Self>) -> Settings {
        let mut settings = self.settings.clone().threads(1);
        (settings.limits.time, settings.listener) = (None, None);
        settings.parent = Some(Arc::clone(self));
        settings
    }

    pub(crate) fn check(&self) -> Result<(), Stop> {
        let stats = self.stats();
        let is_spent = self.ticks() > self.tick_limit;
        let reached = self.settings.reached(stats).or(is_spent.then_some(Stop::NodeLimit));
        reached.into_iter().for_each(|stop| self.halt(stop));
        if let Some(listener) = &self.settings.listener {
            let mut reporter = self.reporter();
            if reporter.is_due(stats.elapsed) {
                listener(&reporter.report(stats));
                reporter.rest_from(self.clock.elapsed());
            }
        }
        self.stop().map_or(Ok(()), Err)
    }

    pub(crate) fn goes_on(&self) -> bool {
        self.check().is_ok()
    }

    /// Why the run has stopped, if a check has found that it must.
    pub(crate) fn stop(&self) -> Option<Stop> {
        self.stop.get().copied()
    }

    pub(crate) fn add_work(&self, nodes: u64, ticks: u64) {
        self.add_nodes(nodes);
        self.ticks.fetch_add(ticks, Relaxed);
    }

    pub(crate) fn used_bytes(&self, bytes: usize) {
        self.bytes.fetch_max(bytes, Relaxed);
    }

    pub(crate) fn peak_bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    pub(crate) fn ticks(&self) -> u64 {
        self.ticks.load(Relaxed)
    }

    pub(crate) fn nodes_left(&self) -> u64 {
        let limit = self.settings.limits.nodes;
        limit.map_or(u64::MAX, |limit| limit.saturating_sub(self.nodes.load(Relaxed)))
    }

    /// Whether a step that cannot pause would end within the time limit.
    pub(crate) fn has_time_for(&self, ticks: u64) -> bool {
        self.settings.limits.time.is_none_or(|limit| self.clock.after(ticks) < limit)
    }

    /// Runs a job that must stop after so many ticks. Gives its result if it finished.
    pub(crate) fn within<R>(
        &mut self,
        ticks: u64,
        job: impl FnOnce(&Self) -> R,
    ) -> Result<Option<R>, Stop> {
        self.tick_limit = self.ticks().saturating_add(ticks);
        let result = job(self);
        self.tick_limit = u64::MAX;
        match self.stop.take() {
            None => Ok(Some(result)),
            Some(_) => self.check().map(|()| None),
        }
    }

    /// Runs a job on one thread, with no reports and its share of the memory, and stops it after so many
    /// ticks. Gives those, and its result if it finished. So many such jobs may run side by side.
    pub(crate) fn trial<R>(
        &self,
        ticks: u64,
        jobs: usize,
        job: impl FnOnce(&Self) -> R,
    ) -> (u64, Option<R>) {
        let mut settings = self.settings_left().threads(1);
        if jobs > 1 {
            settings = settings.memory((self.settings.bytes() / jobs) as u64);
        }
        settings.listener = None;
        let own = Self {
            tick_limit: ticks.min(self.tick_limit.saturating_sub(self.ticks())),
            ..Self::new(&settings)
        };
        let result = job(&own);
        self.add_work(own.nodes.load(Relaxed), own.ticks());
        _ = self.check();
        (own.ticks(), own.stop().is_none().then_some(result))
    }

    /// Runs a job on one thread, and gives its result if it finished.
    pub(crate) fn on_one_thread<R>(&self, job: impl FnOnce(&Self) -> R) -> Result<R, Stop> {
        let own = Self::new(&self.settings_left().threads(1));
        let result = job(&own);
        self.add_work(own.nodes.load(Relaxed), own.ticks());
        own.stop().inspect(|&stop| self.halt(stop)).map_or(Ok(result), Err)
    }

    /// Reports at once that earlier runs have proved some total, which is yet to be divided.
    pub(crate) fn report_from(&self, proved: BigUint, divisor: BigUint) {
        let mut reporter = self.reporter();
        (reporter.proved, reporter.divisor) = (proved, divisor);
        self.settings.listener.iter().for_each(|listener| listener(&reporter.report(self.stats())));
    }

    pub(crate) fn reporter(&self) -> MutexGuard<'_, Reporter> {
        lock(&self.reporter)
    }
}

impl Settings {
    /// These settings with the node and time limits that are left after some work.
    pub fn after(&self, spent: Stats) -> Self {
        let mut settings = self.clone();
        let Limits { nodes, time, .. } = &mut settings.limits;
        *nodes = nodes.map(|limit| limit.saturating_sub(spent.nodes));
        *time = time.map(|limit| limit.saturating_sub(spent.elapsed));
        settings
    }

    /// Why a run must stop after this much work, if it must.
    pub(crate) fn reached(&self, spent: Stats) -> Option<Stop> {
        let Limits { nodes, time, .. } = self.limits;
        if self.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            Some(Stop::Cancelled)
        } else if nodes.is_some_and(|limit| spent.nodes >= limit) {
            Some(Stop::NodeLimit)
        } else if time.is_some_and(|limit| spent.elapsed >= limit) {
            Some(Stop::TimeLimit)
        } else {
            self.parent.as_ref()?.check().err()
        }
    }
}
