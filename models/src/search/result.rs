//! The outcome of a model's own search.

use quadrille_engine::Stop;

/// How a search for one thing ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum SearchResult<T> {
    /// Here is one.
    Found(T),
    /// There is none.
    None,
    /// The search stopped before it could tell.
    Unknown(Stop),
}

impl<T> SearchResult<T> {
    pub(crate) fn of(outcome: Result<Option<T>, Stop>) -> Self {
        outcome.map_or_else(Self::Unknown, |found| found.map_or(Self::None, Self::Found))
    }
}
