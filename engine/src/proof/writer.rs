//! Streaming a certificate to a folder.
//!
//! When the search gives up an option, the proof gets the lemma "not all of the options that are
//! being tried". That makes the lemmas and blocking clauses below it needless, and they are deleted.
//!
//! The learner's proof goes to a file of its own, and replaces the search's if the learner finishes
//! first. Both are about the same formula, which blocks the solutions that either has found. A counting
//! argument replaces both.
//!
//! The files have hidden, temporary names until all are complete. They are not synced to the disk:
//! what a crash leaves of them fails to verify.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::blocking::Blocking;
use super::header::{SIGNATURE, Statement, WITH_PROOF, WITH_WEIGHTS};
use super::weights;
use super::{CertificateError, FORMULA, LockedFolder, MAX_CERTIFIED_SOLUTIONS, PROOF, SOLUTIONS};
use crate::argument::Weights;
use crate::problem::{Matrix, OptionId, Solution, Subproblem};
use crate::proof::formula::{
    Definitions, Formula, FormulaSize, spell_clause, spell_literal, variable,
};
use crate::run::Budget;

/// The bytes that are kept for the formula's header, which is written last.
const HEADER_BYTES: usize = 100;
/// The clauses between two looks at the limits.
const CLAUSES_PER_LOOK: u32 = 1 << 16;

type TempWriter = BufWriter<NamedTempFile>;

/// After a failure it goes on in vain, and gives the error when it is finished or abandoned.
pub(crate) struct Writer {
    folder: PathBuf,
    failure: Option<CertificateError>,
    formula: TempWriter,
    solutions: TempWriter,
    proof: TempWriter,
    learned: TempWriter,
    /// The formula's size without the blocking clauses, and their number.
    size: FormulaSize,
    listed: u64,
    blocking: Blocking,
    /// The negated options that are being tried, as text.
    path: Vec<u8>,
    /// The lines that will delete the clauses still in use.
    deletions: Vec<u8>,
    /// The lengths of both when each of those options was taken.
    marks: Vec<(usize, usize)>,
    line: Vec<u8>,
    _lock: LockedFolder,
}

impl Writer {
    /// Starts a certificate, and gives its formula's definitions. Gives none if the run stops
    /// while the formula is written.
    pub(crate) fn create(
        folder: &Path,
        matrix: &Arc<Matrix>,
        subproblem: &Subproblem,
        budget: &Budget,
    ) -> Result<Option<(Self, Definitions)>, CertificateError> {
        let failure = |error| unwritten(folder, error);
        refuse_other_files(folder)?;
        let formula = Formula::new(matrix, subproblem).map_err(failure)?;
        let lock = LockedFolder::new(folder)?;
        let draft = || {
            let mut names = tempfile::Builder::new();
            let file = names.prefix(".unfinished-").make_in(folder, |path| File::create_new(path));
            file.map(|file| BufWriter::with_capacity(1 << 16, file)).map_err(failure)
        };
        let mut writer = Self {
            folder: folder.into(),
            failure: None,
            formula: draft()?,
            solutions: draft()?,
            proof: draft()?,
            learned: draft()?,
            size: formula.size,
            listed: 0,
            blocking: Blocking::new(matrix),
            path: Vec::new(),
            deletions: Vec::new(),
            marks: Vec::new(),
            line: Vec::new(),
            _lock: lock,
        };
        writer.formula.write_all(&[b' '; HEADER_BYTES]).map_err(failure)?;
        let mut written = 0;
        let outcome = formula.try_for_each(|clause| {
            written += 1;
            if written % CLAUSES_PER_LOOK == 0 && !budget.goes_on() {
                return Err(None);
            }
            spell_clause(&mut writer.line, clause);
            writer.formula.write_all(&writer.line).map_err(Some)
        });
        if let Err(error) = outcome {
            return error.map(failure).map_or(Ok(None), Err);
        }
        Ok(Some((writer, formula.definitions)))
    }

    pub(crate) fn add_learned(&mut self, lines: &[u8]) {
        let outcome = self.learned.write_all(lines);
        self.note(outcome);
    }

    /// Drops the search's proof for the learner's.
    pub(crate) fn adopt_learned(&mut self) {
        std::mem::swap(&mut self.proof, &mut self.learned);
    }

    pub(crate) fn try_option(&mut self, option: OptionId) {
        self.marks.push((self.path.len(), self.deletions.len()));
        spell_literal(&mut self.path, -variable(option));
    }

    pub(crate) fn give_up(&mut self) {
        let (path, deletions) = self.marks.pop().expect("an option is being tried");
        self.path.extend_from_slice(b"0\n");
        let outcome = self.proof.write_all(&self.path);
        let outcome = outcome.and_then(|()| self.proof.write_all(&self.deletions[deletions..]));
        self.note(outcome);
        self.deletions.truncate(deletions);
        self.deletions.extend_from_slice(b"d ");
        self.deletions.extend_from_slice(&self.path);
        self.path.truncate(path);
    }

    /// Notes that the search has reached a solution, which is listed if it is new.
    pub(crate) fn reach(&mut self, solution: &Solution, is_new: bool) {
        spell_clause(&mut self.line, self.blocking.of(solution.options()));
        self.deletions.extend_from_slice(b"d ");
        self.deletions.extend_from_slice(&self.line);
        is_new.then(|| self.list_blocked(solution));
    }

    pub(crate) fn list(&mut self, solution: &Solution) {
        spell_clause(&mut self.line, self.blocking.of(solution.options()));
        self.list_blocked(solution);
    }

    /// Lists the solution whose blocking clause is in `line`.
    fn list_blocked(&mut self, solution: &Solution) {
        self.listed += 1;
        self.admit(self.listed);
        let (blocked, line) = (self.formula.write_all(&self.line), &mut self.line);
        line.clear();
        solution.options().iter().for_each(|&option| spell_literal(line, variable(option)));
        line.pop();
        line.push(b'\n');
        let listed = self.solutions.write_all(line);
        self.note(blocked.and(listed));
    }

    /// Fails if a certificate cannot list so many solutions.
    pub(crate) fn admit(&mut self, solutions: u64) {
        if solutions > MAX_CERTIFIED_SOLUTIONS {
            let cause = format_args!(
                "a certificate lists every solution, and there are more than {MAX_CERTIFIED_SOLUTIONS}, which is the limit"
            );
            self.failure.get_or_insert(CertificateError::new(&self.folder, cause));
        }
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Changes no file.
    pub(crate) fn abandon(self) -> Result<(), CertificateError> {
        self.failure.map_or(Ok(()), Err)
    }

    /// Gives the files their names. The proof is left out if the count is not exact, or if there are
    /// weights, which show that there is no solution.
    pub(crate) fn finish(
        self,
        is_exact: bool,
        weights: Option<&Weights>,
    ) -> Result<(), CertificateError> {
        let folder = self.folder.clone();
        self.failure.clone().map_or_else(|| refuse_other_files(&folder), Err)?;
        self.publish(is_exact, weights).map_err(|error| unwritten(&folder, error))
    }

    fn note(&mut self, outcome: io::Result<()>) {
        if let Err(error) = outcome {
            self.failure.get_or_insert(unwritten(&self.folder, error));
        }
    }

    fn publish(mut self, is_exact: bool, weights: Option<&Weights>) -> io::Result<()> {
        weights.into_iter().try_for_each(|it| weights::write(it, &mut self.formula))?;
        let version = if weights.is_some() { WITH_WEIGHTS } else { WITH_PROOF };
        let claim = Statement { solutions: self.listed, is_exact };
        let FormulaSize { variables, clauses } = self.size;
        let comments = format!("{SIGNATURE}{version}\n{claim}");
        let sizes = format!("\np cnf {variables} {}\n", clauses + self.listed);
        self.formula.rewind()?;
        write!(self.formula, "{comments:0$}{sizes}", HEADER_BYTES - sizes.len())?;
        self.proof.write_all(b"0\n")?;

        let complete =
            |draft: TempWriter| draft.into_inner().map_err(io::IntoInnerError::into_error);
        let (formula, solutions) = (complete(self.formula)?, complete(self.solutions)?);
        let proof = (is_exact && weights.is_none()).then(|| complete(self.proof)).transpose()?;
        // The formula goes first, since it marks the other two as a certificate's.
        formula.persist(self.folder.join(FORMULA))?;
        solutions.persist(self.folder.join(SOLUTIONS))?;
        let path = self.folder.join(PROOF);
        match proof {
            Some(proof) => proof.persist(path).map(drop).map_err(Into::into),
            None if path.exists() => fs::remove_file(path),
            None => Ok(()),
        }
    }
}

pub(super) fn unwritten(folder: &Path, error: io::Error) -> CertificateError {
    CertificateError::new(folder, format_args!("cannot write the certificate: {error}"))
}

/// Fails if one of the three names is taken by a file that is not part of a certificate.
fn refuse_other_files(folder: &Path) -> Result<(), CertificateError> {
    let mut start = [0; SIGNATURE.len()];
    let path = folder.join(FORMULA);
    let is_ours = path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == SIGNATURE.as_bytes();
    let is_other = |path: &_| fs::symlink_metadata(path).is_ok_and(|it| !is_ours || it.is_dir());
    match [FORMULA, SOLUTIONS, PROOF].map(|name| folder.join(name)).into_iter().find(is_other) {
        Some(path) => Err(CertificateError::new(
            &path,
            "this is not part of a certificate, so it is not replaced; move it, or name another folder",
        )),
        None => Ok(()),
    }
}
