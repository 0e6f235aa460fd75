//! What every run has, whichever question it answers: settings, a budget, a clock and an outcome.

mod budget;
mod clock;
mod counters;
mod memory;
mod method;
mod outcome;
mod policy;
mod progress;
mod settings;
mod stop;
mod trace;

pub use budget::Budget;
pub(crate) use clock::{Clock, SLICE_TICKS, Timer};
pub(crate) use counters::Counters;
pub(crate) use memory::Allowance;
pub(crate) use method::Method;
pub use method::{Backend, Instructions, Learning, Memo, Orbits};
pub use outcome::{Best, Count, Stats, Verdict};
pub(crate) use policy::{Policy, PolicyRng};
pub use progress::Progress;
pub(crate) use progress::{REPORT_PERIOD, Span};
pub use settings::{Limits, MAX_THREADS, Settings};
pub use stop::{Cancel, Stop};
pub use trace::Step;
pub(crate) use trace::{Event, Tracer};
