//! How a run ends.

use std::fmt;
use std::io;

use quadrille_engine::text::ReadError;
use quadrille_models::ask::Conclusion;

use crate::origin::Origin;

/// The exit statuses. Of several, the highest applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Answered = 0,
    /// The answer is no, for some problem.
    No = 1,
    /// Bad usage or input, or output that could not be written.
    Bad = 2,
    /// A time or node limit stopped a search, or probes gave no estimate.
    Stopped = 3,
    /// What a shell reports for Ctrl-C, for a reader that closed the pipe, and for SIGTERM.
    Interrupted = 130,
    PipeClosed = 141,
    Terminated = 143,
}

/// What ends the whole run, and not just one problem of a batch.
#[derive(Debug)]
pub enum Failure {
    Usage(String),
    Input(Origin, ReadError),
    Output(io::Error),
    /// Another program has failed, and said this.
    Program(&'static str, String),
}

impl Failure {
    pub fn usage(message: impl fmt::Display) -> Self {
        Self::Usage(message.to_string())
    }
}

impl From<Conclusion> for Status {
    fn from(conclusion: Conclusion) -> Self {
        match conclusion {
            Conclusion::Answered => Self::Answered,
            Conclusion::No => Self::No,
            Conclusion::Failed => Self::Bad,
            Conclusion::Unknown => Self::Stopped,
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<quadrille_models::Error> for Failure {
    fn from(error: quadrille_models::Error) -> Self {
        Self::usage(error)
    }
}
