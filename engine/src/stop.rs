//! Why work ends early.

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
    /// Its switch was thrown, or its visitor asked it to stop.
    #[error("the run was cancelled")]
    Cancelled,
}
