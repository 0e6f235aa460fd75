//! Why work ends early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Why a search ended before it had seen the whole tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// It had as many solutions as were asked for.
    #[error("the solution limit was reached")]
    SolutionLimit,
    /// It used up its nodes.
    #[error("the node limit was reached")]
    NodeLimit,
    /// It used up its time.
    #[error("the time limit was reached")]
    TimeLimit,
    /// Its token was cancelled, or its visitor asked it to stop.
    #[error("the run was cancelled")]
    Cancelled,
}

/// A token that stops searches from any thread. Its clones are the same token.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A token that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every search that has this token, now and later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the token has been cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
