//! How far a run has got.

use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigUint;

use super::Stats;

/// The time between two reports.
pub(crate) const REPORT_PERIOD: Duration = Duration::from_millis(250);

pub(crate) type Listener = Arc<dyn Fn(&Progress) + Send + Sync>;

/// A report on a run that is still going.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share that is done, from 0 to 1, with a checkpoint's earlier runs; if there is one to go by.
    /// It takes all branches of a node to be alike, so it is rough.
    pub share: Option<f64>,
    /// The solutions so far. For a count, it has been proved that there are at least this many.
    pub solutions: BigUint,
    /// What the rest would take at this run's pace.
    pub time_left: Option<Duration>,
    /// What this run has taken.
    pub stats: Stats,
}

/// Where one search stands within a run of several.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    /// The share of the run that comes before it, and its own.
    start: f64,
    width: f64,
    /// The run's solutions before it, and how many each of its own stands for.
    base: BigUint,
    weight: BigUint,
}

impl Default for Span {
    fn default() -> Self {
        Self { start: 0.0, width: 1.0, base: BigUint::ZERO, weight: 1_u8.into() }
    }
}

impl Span {
    /// For small searches after the main one.
    pub(crate) fn after_main() -> Self {
        Self { start: 1.0, width: 0.0, base: BigUint::ZERO, weight: BigUint::ZERO }
    }

    /// One of so many equal stretches of this span.
    pub(crate) fn stretch(&self, place: usize, stretches: usize) -> Self {
        let width = self.width / stretches.max(1) as f64;
        Self { start: self.start + width * place as f64, width, ..self.clone() }
    }

    /// A stretch for a term of a sum, after terms with some total.
    pub(crate) fn term(
        &self,
        place: usize,
        terms: usize,
        total: &BigUint,
        weight: &BigUint,
    ) -> Self {
        let (base, weight) = (&self.base + &self.weight * total, &self.weight * weight);
        Self { base, weight, ..self.stretch(place, terms) }
    }

    /// A stretch for a factor of a product, whose solutions prove nothing while another may be 0.
    pub(crate) fn factor(&self, place: usize, factors: usize) -> Self {
        Self { weight: BigUint::ZERO, ..self.stretch(place, factors) }
    }
}

/// What the next report will say. The searches of a run keep it up to date.
#[derive(Debug)]
pub(crate) struct Reporter {
    pub(crate) span: Span,
    /// The shares of the span that the search and the memo have done.
    pub(crate) searched: Option<f64>,
    pub(crate) merged: Option<f64>,
    /// The same for the merging of isomorphic partial solutions.
    pub(crate) kinds: Option<f64>,
    /// The solutions of the current search.
    pub(crate) found: u128,
    /// The most solutions that have been shown, and what those are divided by for a report.
    pub(super) proved: BigUint,
    pub(crate) divisor: BigUint,
    due: Duration,
    /// The share and the time from which the pace is taken.
    outset: Option<(f64, Duration)>,
}

impl Default for Reporter {
    fn default() -> Self {
        Self {
            span: Span::default(),
            searched: None,
            merged: None,
            kinds: None,
            found: 0,
            proved: BigUint::ZERO,
            divisor: 1_u8.into(),
            due: REPORT_PERIOD,
            outset: None,
        }
    }
}

impl Reporter {
    pub(crate) fn enter(&mut self, span: Span) {
        (self.span, self.found) = (span, 0);
        (self.searched, self.merged, self.kinds) = (None, None, None);
    }

    pub(crate) fn is_due(&self, elapsed: Duration) -> bool {
        elapsed >= self.due
    }

    /// Starts the wait for the next report. Counting from a report's end, a slow listener cannot
    /// starve the search.
    pub(crate) fn rest_from(&mut self, elapsed: Duration) {
        self.due = elapsed + REPORT_PERIOD;
    }

    pub(super) fn report(&mut self, stats: Stats) -> Progress {
        let Span { start, width, base, weight } = &self.span;
        self.proved = (base + weight * self.found).max(std::mem::take(&mut self.proved));
        let own = self.kinds.or(self.merged).or(self.searched).or((*width < 1.0).then_some(0.0));
        let share = own.map(|own| start + width * own);
        // The share falls where the run turns to another method.
        self.outset.take_if(|(first, _)| share.is_some_and(|share| share < *first));
        let time_left = share.and_then(|share| {
            let (first, then) = *self.outset.get_or_insert((share, stats.elapsed));
            let seconds = (stats.elapsed - then).as_secs_f64() * (1.0 - share) / (share - first);
            Duration::try_from_secs_f64(seconds).ok()
        });
        Progress { share, solutions: &self.proved / &self.divisor, time_left, stats }
    }
}
