//! The lines that a long run has listed, in a file beside its checkpoint.
//!
//! The file only grows, so a save costs what is new. It is synced before the checkpoint that counts
//! its lines is saved. Lines past that count are those of a run that was killed, and are overwritten.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Seek, SeekFrom, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::{CheckpointError, Fingerprint};

#[derive(Debug)]
pub(crate) struct Listing {
    path: PathBuf,
    lines: u64,
    bytes: u64,
    digest: Fingerprint,
}

impl Listing {
    /// A listing without lines, which will replace any file at the path.
    pub(crate) fn new(path: PathBuf) -> Self {
        Self { path, lines: 0, bytes: 0, digest: Fingerprint::default() }
    }

    /// The listing that a checkpoint describes, or none if its file is missing or differs.
    pub(crate) fn open(
        path: PathBuf,
        state: &(u64, String),
    ) -> Result<Option<Self>, CheckpointError> {
        let mut listing = Self::new(path.clone());
        let outcome = Self { lines: state.0, ..Self::new(path) }.read(|line| {
            listing.count(line);
            ControlFlow::Continue(())
        });
        match outcome {
            Err(it) if it.kind() == ErrorKind::NotFound && state.0 > 0 => {
                Err(CheckpointError::MissingListing(listing.path))
            }
            Err(it) if !matches!(it.kind(), ErrorKind::NotFound | ErrorKind::InvalidData) => {
                Err(listing.failure("read", &it))
            }
            _ => Ok((listing.state() == *state).then_some(listing)),
        }
    }

    /// What a checkpoint keeps of it. The lines must be [synced](Self::sync) before that is saved.
    pub(crate) fn state(&self) -> (u64, String) {
        (self.lines, self.digest.clone().finish())
    }

    /// Adds all of some lines, or none of them.
    pub(crate) fn append(&mut self, lines: &[String]) -> Result<(), CheckpointError> {
        let text: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
        self.edit(|file| {
            file.set_len(self.bytes)?;
            file.seek(SeekFrom::End(0))?;
            file.write_all(text.as_bytes())
        })?;
        lines.iter().for_each(|line| self.count(line));
        Ok(())
    }

    pub(crate) fn sync(&self) -> Result<(), CheckpointError> {
        self.edit(|file| file.sync_data())
    }

    pub(crate) fn replay(
        &self,
        visit: impl FnMut(&str) -> ControlFlow<()>,
    ) -> Result<(), CheckpointError> {
        self.read(visit).map_err(|error| self.failure("read", &error))
    }

    fn count(&mut self, line: &str) {
        (self.lines, self.bytes) = (self.lines + 1, self.bytes + line.len() as u64 + 1);
        self.digest.line(line);
    }

    fn edit(&self, edit: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), CheckpointError> {
        let file = File::options().write(true).create(self.bytes == 0).open(&self.path);
        file.and_then(|mut file| edit(&mut file)).map_err(|error| self.failure("write", &error))
    }

    fn read(&self, mut visit: impl FnMut(&str) -> ControlFlow<()>) -> io::Result<()> {
        let (mut file, mut line) = (BufReader::new(File::open(&self.path)?), String::new());
        for _ in 0..self.lines {
            line.clear();
            file.read_line(&mut line)?;
            if visit(line.strip_suffix('\n').ok_or(ErrorKind::InvalidData)?).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn failure(&self, verb: &str, error: &io::Error) -> CheckpointError {
        CheckpointError::file(&self.path, format_args!("cannot {verb} the listing: {error}"))
    }
}
