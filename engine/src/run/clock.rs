//! Time, measured in two ways.
//!
//! A *tick* is an estimate of one CPU cycle, which each algorithm adds up as it works. Every choice
//! of method rests on ticks, so a run on one thread repeats exactly. The real clock serves only
//! limits, reports and saves.

use std::time::{Duration, Instant};

/// The ticks between two looks at the limits: about a tenth of a millisecond.
pub(crate) const SLICE_TICKS: u64 = 300_000;
const TICKS_PER_NANOSECOND: u64 = 3;

/// The real time since something began.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock(Instant);

impl Clock {
    pub(crate) fn start() -> Self {
        Self(Instant::now())
    }

    pub(crate) fn elapsed(self) -> Duration {
        self.0.elapsed()
    }

    /// What the clock should show after so many more ticks.
    pub(crate) fn after(self, ticks: u64) -> Duration {
        self.elapsed() + Duration::from_nanos(ticks / TICKS_PER_NANOSECOND)
    }
}

/// A moment at which something is due. The default is never due.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timer(Option<Instant>);

impl Timer {
    pub(crate) fn after(wait: Duration) -> Self {
        Self(Instant::now().checked_add(wait))
    }

    pub(crate) fn is_due(self) -> bool {
        self.0.is_some_and(|due| Instant::now() >= due)
    }
}
