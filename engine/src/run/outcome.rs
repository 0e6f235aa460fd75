//! What a run gives. Each type says whether the search finished.

use std::fmt;
use std::time::Duration;

use num_bigint::BigUint;

use super::Stop;
use crate::problem::Solution;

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
    /// The count of a search that found so many. Reaching the limit outweighs any other stop.
    #[doc(hidden)]
    pub fn of(found: impl Into<BigUint>, limit: Option<u64>, stop: Option<Stop>) -> Self {
        let found = found.into();
        match (limit.map(BigUint::from), stop) {
            (Some(limit), _) if found >= limit => Self::AtLeast(limit, Stop::SolutionLimit),
            (_, Some(stop)) => Self::AtLeast(found, stop),
            (_, None) => Self::Exact(found),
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
