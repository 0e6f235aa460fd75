//! The library's errors as exceptions.

use pyo3::exceptions::{PyException, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use quadrille_models::Error;
use quadrille_models::engine::{BigUint, CheckpointError, Stop};

use crate::forms::Whole;

pyo3::create_exception!(
    quadrille,
    Stopped,
    PyException,
    "A limit ended a run before it had its answer. `at_least` solutions are known to exist.\n\n\
     After `best`, `best` is the best so far or None, and no solution has a better cost than `bound`."
);

/// An error on its way from a search's thread to Python's.
#[derive(Debug)]
pub enum Failure {
    Library(Error),
    /// With the number of solutions that are known to exist.
    Stopped(Stop, BigUint),
    Unsaved(CheckpointError),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        error.stop().map_or(Self::Library(error), |stop| Self::Stopped(stop, BigUint::ZERO))
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Library(error @ Error::WrongSolution(_)) => {
                PyRuntimeError::new_err(error.to_string())
            }
            Failure::Library(error) => invalid(error),
            Failure::Unsaved(error) => PyOSError::new_err(error.to_string()),
            Failure::Stopped(stop, at_least) => Python::attach(|py| {
                let error = Stopped::new_err(format!("the search did not finish: {stop}"));
                let value = error.value(py);
                let set =
                    ["best", "bound"].into_iter().try_for_each(|it| value.setattr(it, py.None()));
                set.and_then(|()| value.setattr("at_least", Whole(at_least))).err().unwrap_or(error)
            }),
        }
    }
}

pub fn invalid(cause: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}
