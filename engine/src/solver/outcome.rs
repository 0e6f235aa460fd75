//! What a run gives. Each type says whether the search finished.

use std::fmt;
use std::time::Duration;

use num_bigint::BigUint;

use crate::checkpoint::{CheckpointError, Shard};
use crate::problem::Solution;
use crate::stop::Stop;

/// A number of solutions. It prints as `92` or `>=92`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub enum Count {
    /// The search finished.
    Exact(BigUint),
    /// The search stopped after this many.
    AtLeast(BigUint, Stop),
}

impl Count {
    /// The count of a search for up to `limit` solutions. Reaching that outweighs any other stop.
    #[doc(hidden)]
    pub fn of(found: u64, limit: u64, stop: Option<Stop>) -> Self {
        match (found == limit).then_some(Stop::SolutionLimit).or(stop) {
            Some(stop) => Self::AtLeast(found.into(), stop),
            None => Self::Exact(found.into()),
        }
    }

    /// The number, if the search finished.
    pub fn exact(&self) -> Option<&BigUint> {
        self.stop().is_none().then(|| self.found())
    }

    /// The number of solutions found, whether or not there are more.
    pub fn found(&self) -> &BigUint {
        let (Self::Exact(found) | Self::AtLeast(found, _)) = self;
        found
    }

    /// Why the search did not finish, if it did not.
    pub fn stop(&self) -> Option<Stop> {
        match *self {
            Self::Exact(_) => None,
            Self::AtLeast(_, stop) => Some(stop),
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(count) => write!(f, "{count}"),
            Self::AtLeast(count, _) => write!(f, ">={count}"),
        }
    }
}

/// What a [`LongRun`](crate::LongRun) has counted, with all earlier runs of its checkpoint.
///
/// It prints as a [`Count`] does, or for a shard as `part 2/7: 92`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct Subtotal {
    /// The count, or a shard's part of it.
    pub count: Count,
    /// The shard, if the run had one.
    pub shard: Option<Shard>,
    /// What `count` is yet to be divided by. It is 1, but for a shard of a count of classes.
    pub divisor: BigUint,
    /// Why the checkpoint lacks the latest work, if it does.
    pub unsaved: Option<CheckpointError>,
}

impl Subtotal {
    /// A count, or a shard's part of it, with nothing to divide by or to save.
    #[doc(hidden)]
    pub fn new(count: Count, shard: Option<Shard>) -> Self {
        Self { count, shard, divisor: 1_u8.into(), unsaved: None }
    }
}

impl fmt::Display for Subtotal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shard.iter().try_for_each(|shard| write!(f, "part {shard}: "))?;
        write!(f, "{}", self.count)?;
        if self.divisor.bits() > 1 { write!(f, "/{}", self.divisor) } else { Ok(()) }
    }
}

/// Whether a problem has exactly one solution, with the evidence.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub enum Verdict<S = Solution> {
    /// It has none.
    None,
    /// It has this one and no other.
    Unique(S),
    /// It has these two, and perhaps more.
    Multiple(S, S),
    /// The search stopped before it could tell.
    Unknown(Stop),
}

impl<S> Verdict<S> {
    /// The verdict of a search that found these solutions, and then stopped or had seen all.
    #[doc(hidden)]
    pub fn of(solutions: impl IntoIterator<Item = S>, stop: Option<Stop>) -> Self {
        let mut solutions = solutions.into_iter().fuse();
        match (solutions.next(), solutions.next(), stop) {
            (Some(first), Some(second), _) => Self::Multiple(first, second),
            (.., Some(stop)) => Self::Unknown(stop),
            (Some(only), ..) => Self::Unique(only),
            (None, ..) => Self::None,
        }
    }

    /// The same verdict with each solution replaced.
    pub fn map<T>(self, mut replace: impl FnMut(S) -> T) -> Verdict<T> {
        let Ok(verdict) =
            self.try_map(|solution| Ok::<_, std::convert::Infallible>(replace(solution)));
        verdict
    }

    /// The same verdict with each solution replaced, unless that fails.
    pub fn try_map<T, E>(
        self,
        mut replace: impl FnMut(S) -> Result<T, E>,
    ) -> Result<Verdict<T>, E> {
        Ok(match self {
            Self::None => Verdict::None,
            Self::Unique(only) => Verdict::Unique(replace(only)?),
            Self::Multiple(one, other) => Verdict::Multiple(replace(one)?, replace(other)?),
            Self::Unknown(stop) => Verdict::Unknown(stop),
        })
    }
}

/// The solutions of a search that stops at the second.
#[derive(Default)]
pub(super) struct FirstTwo([Option<Solution>; 2]);

impl FirstTwo {
    pub(super) fn keep(&mut self, solution: Solution) {
        self.0[usize::from(self.0[0].is_some())] = Some(solution);
    }

    pub(super) fn verdict(self, stop: Option<Stop>) -> Verdict {
        Verdict::of(self.0.into_iter().flatten(), stop)
    }
}

/// The best solutions, each after its total cost, from the best down.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Best<S = Solution> {
    /// No other solution is better than any of these. If they are fewer than were wanted, they are all.
    Proved(Vec<(i64, S)>),
    /// The search stopped early.
    Stopped {
        /// The best that it had found.
        found: Vec<(i64, S)>,
        /// No solution has a better cost than this.
        bound: i64,
        /// Why it stopped.
        stop: Stop,
    },
}

/// What a run took. These figures may change between releases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The nodes of the search tree. How many a problem has depends on the method and the release.
    pub nodes: u64,
    /// The threads that took part.
    pub threads: usize,
    /// The time on the clock.
    pub elapsed: Duration,
}
