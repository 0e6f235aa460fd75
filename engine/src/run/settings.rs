//! How a solver searches, and when it gives up.

use std::fmt;
use std::num::NonZero;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::memory::threads_that_fit;
use super::progress::Listener;
use super::{
    Allowance, Backend, Budget, Cancel, Instructions, Learning, Memo, Method, Orbits, Progress,
    Step,
};

/// The most threads that a solver uses.
pub const MAX_THREADS: usize = 1024;

/// Asking the system takes longer than solving a small puzzle, so it is done once.
static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));

/// What stops a run, as [`Settings`] have it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Limits {
    /// See [`Settings::solution_limit`].
    pub solutions: Option<u64>,
    /// See [`Settings::node_limit`].
    pub nodes: Option<u64>,
    /// See [`Settings::time_limit`].
    pub time: Option<Duration>,
}

/// The settings of a [`Solver`](crate::Solver). The default has no limits and uses all cores.
///
/// Limits apply to each run on its own. No setting changes the count, verdict or optimum of a run
/// that finishes.
#[derive(Clone, Default)]
#[must_use]
pub struct Settings {
    threads: usize,
    pub(crate) limits: Limits,
    pub(super) cancel: Option<Cancel>,
    /// The budget of a larger run, which stops this one with it.
    pub(super) parent: Option<Arc<Budget>>,
    pub(crate) listener: Option<Listener>,
    memory: Option<u64>,
    pub(crate) method: Method,
}

impl Settings {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Searches on at most this many threads, or on all cores for 0. A short search uses one.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Stops counting or listing at this many solutions. A verdict ignores it.
    pub fn solution_limit(self, solutions: u64) -> Self {
        Self { limits: Limits { solutions: Some(solutions), ..self.limits }, ..self }
    }

    /// Stops after this many nodes. Each further thread may add a fraction of a millisecond's worth.
    pub fn node_limit(self, nodes: u64) -> Self {
        Self { limits: Limits { nodes: Some(nodes), ..self.limits }, ..self }
    }

    /// Stops after this much time.
    pub fn time_limit(self, time: Duration) -> Self {
        Self { limits: Limits { time: Some(time), ..self.limits }, ..self }
    }

    /// Stops when the token is cancelled.
    pub fn cancel(self, token: &Cancel) -> Self {
        Self { cancel: Some(token.clone()), ..self }
    }

    /// Tells `listener` how a run is getting on, about four times a second. The calls come from any
    /// of its threads, one at a time, and the search waits for them.
    pub fn progress(self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Tries the options in an order that is shuffled by the seed.
    pub fn seed(mut self, seed: u64) -> Self {
        self.method.seed = Some(seed);
        self
    }

    /// Chooses the data structure, for experiments.
    pub fn backend(mut self, backend: Backend) -> Self {
        self.method.backend = backend;
        self
    }

    /// Says when to use the memo, for experiments.
    pub fn memo(mut self, memo: Memo) -> Self {
        self.method.memo = memo;
        self
    }

    /// Says when to use clause learning, for experiments.
    pub fn learning(mut self, learning: Learning) -> Self {
        self.method.learning = learning;
        self
    }

    /// Says when to use symmetries, for experiments.
    pub fn orbits(mut self, orbits: Orbits) -> Self {
        self.method.orbits = orbits;
        self
    }

    /// Lets the memo take about so many bytes, in place of 2 GB or half of what the process can
    /// still get. It never takes more than three quarters of that. Clause learning may take a
    /// quarter as much again. Too few cost time, never a count.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Limits the CPU instructions, for experiments.
    pub fn instructions(mut self, instructions: Instructions) -> Self {
        self.method.instructions = instructions;
        self
    }

    /// Chooses methods at random and hashes badly, so that a small test takes every path.
    #[cfg(feature = "random-policy")]
    #[doc(hidden)]
    pub fn random_policy(mut self, seed: u64) -> Self {
        self.method.policy.0 = Some(seed);
        self
    }

    /// Calls `tracer` at each step. A traced search is depth first, on one thread, and slower.
    ///
    /// Samples, marginals, estimates and the solutions that a symmetry fixes come from derived
    /// problems, whose searches are not traced.
    pub fn trace(mut self, tracer: impl Fn(&Step<'_>) + Send + Sync + 'static) -> Self {
        self.method.tracer = Some(Arc::new(tracer));
        self
    }

    /// The limits of solutions, nodes and time.
    #[doc(hidden)]
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// The CPU instructions that may be used.
    #[doc(hidden)]
    pub fn allowed_instructions(&self) -> Instructions {
        self.method.instructions
    }

    /// Whether the way of searching is left to the solver: no back end, seed or trace is asked for.
    #[doc(hidden)]
    pub fn is_default_method(&self) -> bool {
        let Method { backend, seed, tracer, .. } = &self.method;
        *backend == Backend::Auto && seed.is_none() && tracer.is_none()
    }

    /// Whether a model may search in its own way: nothing is asked for that only the solver does.
    #[doc(hidden)]
    pub fn allows_kernel(&self) -> bool {
        self.is_default_method() && !self.names_a_strategy()
    }

    /// The number of threads that a long search would use.
    pub fn thread_count(&self) -> usize {
        match self.threads {
            _ if self.method.tracer.is_some() => 1,
            0 => CORES.min(MAX_THREADS),
            threads => threads.min(MAX_THREADS),
        }
    }

    /// Whether the memo or the learner is to run in place of the search.
    pub(crate) fn names_a_strategy(&self) -> bool {
        self.method.memo == Memo::On || self.method.learning == Learning::On
    }

    /// The default settings, with this one's cancellation token.
    pub(crate) fn only_cancel(&self) -> Self {
        Self { cancel: self.cancel.clone(), ..Self::new() }
    }

    /// The threads that can run at the same time.
    pub(crate) fn cores(&self) -> usize {
        self.thread_count().min(*CORES)
    }

    /// The threads for which there is memory, if each but the first needs so many bytes.
    pub(crate) fn threads_of(&self, bytes: u64) -> usize {
        threads_that_fit(self.thread_count(), bytes)
    }

    /// The bytes that the memo may take.
    pub(crate) fn bytes(&self) -> usize {
        Allowance::new(self.memory, 1).measure().bytes
    }

    pub(crate) fn allowance(&self) -> Allowance {
        let mut allowance = Allowance::new(self.memory, self.thread_count());
        // The small layers of the tests must get threads too.
        if self.method.policy.is_random() {
            _ = allowance.measure();
        }
        allowance
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings")
            .field("threads", &self.threads)
            .field("limits", &self.limits)
            .field("seed", &self.method.seed)
            .field("backend", &self.method.backend)
            .field("memo", &self.method.memo)
            .field("learning", &self.method.learning)
            .field("orbits", &self.method.orbits)
            .field("memory", &self.memory)
            .field("instructions", &self.method.instructions)
            .finish_non_exhaustive()
    }
}
