//! Why a question gets no answer.

use quadrille_engine::{
    BuildError, CertificateError, CheckpointError, NoSuchOption, Stop, SymmetryError, Verdict,
};

/// Why a question about a puzzle got no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The puzzle is malformed, or past a limit of size.
    #[error("{0}")]
    Invalid(String),
    /// The encoding is not a valid problem.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// A forced or forbidden option does not exist.
    #[error(transparent)]
    NoSuchOption(#[from] NoSuchOption),
    /// The puzzle's symmetries are wrong, or too many.
    #[error(transparent)]
    Symmetry(#[from] SymmetryError),
    /// A certificate could not be written or read.
    #[error(transparent)]
    Certificate(#[from] CertificateError),
    /// A checkpoint was refused, or could not be made.
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
    /// A limit stopped a search that has no partial answer to give.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// A generator gave up: there may be no more puzzles of the kind that was asked for.
    #[error("{0}")]
    Exhausted(String),
    /// The search found something that the puzzle's own rules reject: a bug in the model.
    #[error("the model is at fault: its encoding allows a solution in which {0}")]
    WrongSolution(String),
}

impl Error {
    /// Why the search was stopped, if that is all that went wrong.
    pub fn stop(&self) -> Option<Stop> {
        match *self {
            Self::Stopped(stop)
            | Self::Symmetry(SymmetryError::Unfinished(stop))
            | Self::Checkpoint(CheckpointError::Symmetry(SymmetryError::Unfinished(stop))) => {
                Some(stop)
            }
            _ => None,
        }
    }
}

/// Returns an [`Error::Invalid`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::Error::Invalid(format!($($message)+)))
    };
}
pub(crate) use refuse;

/// What was found for a puzzle with one solution. Any other has no grade.
pub(crate) fn graded<T>(verdict: Verdict<T>) -> Result<T, Error> {
    match verdict {
        Verdict::Unique(found) => Ok(found),
        Verdict::Unknown(stop) => Err(stop.into()),
        Verdict::None => refuse!("this puzzle has no solution, so it has no grade"),
        Verdict::Multiple(..) => refuse!("this puzzle has several solutions, so it has no grade"),
    }
}

/// The value that has a name. The error lists all the names, as those of some `kinds`.
pub(crate) fn by_name<T: Copy>(names: &[(T, &str)], text: &str, kinds: &str) -> Result<T, Error> {
    match names.iter().find(|(_, name)| name.eq_ignore_ascii_case(text)) {
        Some(&(value, _)) => Ok(value),
        None => {
            refuse!("the {kinds} are {}", Vec::from_iter(names.iter().map(|it| it.1)).join(", "))
        }
    }
}
