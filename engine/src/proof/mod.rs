//! Certificates: the solutions, a formula that rules them out, and a proof that it has no model.
//!
//! `writer` makes one from a search's or a learner's proof log or a counting argument. `verify` checks
//! one with `reader`, `checker` and `weights`, and none of those uses anything of the search.

mod blocking;
mod checker;
pub(crate) mod formula;
mod header;
mod reader;
mod verify;
mod weights;
mod writer;

use std::fmt;
use std::path::{Path, PathBuf};

use crate::lock::Lock;
pub use verify::Verification;
pub(crate) use verify::verify;
pub(crate) use writer::Writer;

/// The most solutions that a certificate lists.
pub const MAX_CERTIFIED_SOLUTIONS: u64 = 50_000_000;

const SOLUTIONS: &str = "solutions.txt";
const FORMULA: &str = "formula.cnf";
const PROOF: &str = "proof.drat";

/// A folder that no other run can write a certificate to while this is kept.
#[derive(Debug)]
#[doc(hidden)]
pub struct LockedFolder {
    _lock: Lock,
}

impl LockedFolder {
    /// Makes the folder if need be, and locks it.
    pub fn new(folder: &Path) -> Result<Self, CertificateError> {
        std::fs::create_dir_all(folder).map_err(|error| writer::unwritten(folder, error))?;
        let cause = "another run is writing a certificate to this folder; give each run its own";
        let lock = Lock::take(folder.join(".quadrille-lock"));
        Ok(Self { _lock: lock.ok_or_else(|| CertificateError::new(folder, cause))? })
    }
}

/// Why a certificate could not be written, or could not be checked at all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct CertificateError {
    path: PathBuf,
    cause: String,
}

impl CertificateError {
    /// The folder, or the file in it that is at fault.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn new(path: &Path, cause: impl fmt::Display) -> Self {
        Self { path: path.into(), cause: cause.to_string() }
    }
}
