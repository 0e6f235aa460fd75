//! A checkpoint's file: a line with the version, a line of JSON, and a line with the digest of both.
//!
//! A run holds a lock on the file. It saves by writing a new file, locking that, and renaming it over
//! the old one; so at every moment the name stands for a file that is whole, and locked.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::{CheckpointError, Fingerprint, Record};
use crate::text::{Lines, MAX_LINE_BYTES, ReadError};

const SIGNATURE: &str = "quadrille checkpoint ";
const VERSION: u32 = 1;
const DIGEST: &str = "sha256 ";

#[derive(Debug)]
pub(crate) struct Store {
    /// As the user wrote it, and with links followed.
    name: PathBuf,
    path: PathBuf,
    /// None until there is a file.
    lock: Option<File>,
}

impl Store {
    /// Locks a checkpoint and reads it, if it exists.
    pub(crate) fn open(name: &Path) -> Result<(Self, Option<Record>), CheckpointError> {
        let Ok(path) = fs::canonicalize(name) else {
            return Ok((Self { name: name.into(), path: name.into(), lock: None }, None));
        };
        // Some network file systems lock only what is open for writing.
        let file = open(name, |path| {
            File::options().read(true).write(true).open(path).or_else(|_| File::open(path))
        })?;
        let is_current = || {
            Ok::<_, io::Error>(Handle::from_file(file.try_clone()?)? == Handle::from_path(&path)?)
        };
        if !(lock(&file) && is_current().unwrap_or(false)) {
            return Err(in_use(name));
        }
        let record = read(name, &file)?;
        Ok((Self { name: name.into(), path, lock: Some(file) }, Some(record)))
    }

    /// Reads a checkpoint, which may be in use.
    pub(super) fn peek(name: &Path) -> Result<Record, CheckpointError> {
        read(name, open(name, |path| File::open(path))?)
    }

    pub(crate) fn save(&mut self, record: &Record) -> Result<(), CheckpointError> {
        self.replace(record).map_err(|error| match (error.kind(), &self.lock) {
            (ErrorKind::AlreadyExists, None) if self.path.exists() => in_use(&self.name),
            _ => self.refusal(format_args!("cannot save the checkpoint: {error}")),
        })
    }

    pub(crate) fn refusal(&self, cause: impl std::fmt::Display) -> CheckpointError {
        CheckpointError::file(&self.name, cause)
    }

    fn replace(&mut self, record: &Record) -> io::Result<()> {
        let (head, body) = (format!("{SIGNATURE}{VERSION}"), serde_json::to_string(record)?);
        if body.len() > MAX_LINE_BYTES {
            return Err(io::Error::other(format!("it would pass {} MB", MAX_LINE_BYTES >> 20)));
        }
        let text = format!("{head}\n{body}\n{DIGEST}{}\n", digest(&head, &body));
        let folder = self.path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        let prefix = format!(".{}.saving", self.path.file_name().unwrap_or_default().display());
        let mut names = tempfile::Builder::new();
        // The lock's owner always drafts under one name, so that killed runs leave no heap of them.
        if self.lock.is_some() {
            names.rand_bytes(0);
            let _ = fs::remove_file(folder.join(&prefix));
        }
        let mut draft = names.prefix(&prefix).make_in(folder, |path| File::create_new(path))?;
        lock(draft.as_file());
        draft.as_file_mut().write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        self.lock = Some(match self.lock {
            Some(_) => draft.persist(&self.path)?,
            None => draft.persist_noclobber(&self.path)?,
        });
        // Not every system can sync a folder. Without it, a power cut may bring the older file back.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

fn open(name: &Path, open: impl Fn(&Path) -> io::Result<File>) -> Result<File, CheckpointError> {
    if name.exists() && !name.is_file() {
        return Err(CheckpointError::file(name, "a checkpoint is a plain file, and this is not"));
    }
    open(name).map_err(|it| CheckpointError::file(name, format_args!("cannot open the file: {it}")))
}

/// False if another has the lock. Where the file system has no locks, two runs would only repeat each
/// other's work, since each saves a whole state.
fn lock(file: &File) -> bool {
    !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

fn in_use(name: &Path) -> CheckpointError {
    CheckpointError::file(name, "another run is using this checkpoint; give each run its own")
}

fn digest(head: &str, body: &str) -> String {
    let mut print = Fingerprint::default();
    print.line(head);
    print.line(body);
    print.finish()
}

fn read(name: &Path, file: impl Read) -> Result<Record, CheckpointError> {
    let refusal = |cause: &str| CheckpointError::file(name, cause);
    let texts = Lines::new(file).map(|line| line.map(|line| line.text().trim().to_owned()));
    let texts: Vec<Result<String, ReadError>> =
        texts.filter(|text| text.as_deref() != Ok("")).take(4).collect();
    if let Some(error) = texts.iter().filter_map(|text| text.as_ref().err()).find(|it| it.is_io()) {
        return Err(refusal(error.cause()));
    }
    let fault = texts.iter().find_map(|text| Some(format!(" ({})", text.as_ref().err()?.cause())));
    let mut lines = texts.into_iter().map(Result::ok);
    let head = lines.next().flatten().unwrap_or_default();
    match head.strip_prefix(SIGNATURE).and_then(|version| version.parse::<u32>().ok()) {
        Some(version) if version > VERSION => {
            return Err(refusal(&format!(
                "the checkpoint has version {version}, and this release reads up to {VERSION}; use a newer one"
            )));
        }
        Some(VERSION) => {}
        _ => {
            return Err(refusal(
                "this is not a checkpoint, or its start is damaged; a new checkpoint needs a name that no file has",
            ));
        }
    }
    let fault = fault.unwrap_or_default();
    let damaged = || {
        refusal(&format!(
            "the checkpoint is damaged{fault}; restore a copy, or remove it to start again"
        ))
    };
    let (Some(Some(body)), Some(Some(stated)), None) = (lines.next(), lines.next(), lines.next())
    else {
        return Err(damaged());
    };
    if stated.strip_prefix(DIGEST) != Some(&digest(&head, &body)) {
        return Err(damaged());
    }
    let record: Record = serde_json::from_str(&body).map_err(|_| damaged())?;
    if record.identity.divisor.0.bits() == 0 { Err(damaged()) } else { Ok(record) }
}
