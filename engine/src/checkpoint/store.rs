//! A checkpoint's file: a line with the version, a line of JSON, and a line with the digest of both.
//!
//! A run saves by writing a new file and renaming it over the old one, so at every moment the name
//! stands for a file that is whole. The run's other files are hidden beside it, so that a pattern
//! such as `part-*` matches only checkpoints.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use super::{CheckpointError, Fingerprint, SavedCount};
use crate::lock::Lock;
use crate::text::{Lines, MAX_LINE_BYTES, ReadError};

const SIGNATURE: &str = "quadrille checkpoint ";
/// Version 2 adds a listing, and 3 the kinds and the sums of parts. A checkpoint is written in the oldest
/// version that can hold it.
const VERSION: u32 = 3;
const DIGEST: &str = "sha256 ";

#[derive(Debug)]
pub(crate) struct CheckpointFile {
    /// As the user wrote it, and with links followed.
    name: PathBuf,
    path: PathBuf,
    _lock: Lock,
}

impl CheckpointFile {
    /// Locks a checkpoint and reads it, if it exists.
    pub(crate) fn open(name: &Path) -> Result<(Self, Option<SavedCount>), CheckpointError> {
        let path = fs::canonicalize(name).unwrap_or_else(|_| name.into());
        let lock = Lock::take(beside(&path, "lock")).ok_or_else(|| {
            CheckpointError::file(
                name,
                "another run is using this checkpoint; give each run its own",
            )
        })?;
        let record = fs::symlink_metadata(name).is_ok().then(|| Self::peek(name)).transpose()?;
        Ok((Self { name: name.into(), path, _lock: lock }, record))
    }

    /// Reads a checkpoint, which may be in use.
    pub(super) fn peek(name: &Path) -> Result<SavedCount, CheckpointError> {
        if name.exists() && !name.is_file() {
            return Err(CheckpointError::file(
                name,
                "a checkpoint is a plain file, and this is not",
            ));
        }
        let unopened = |it| CheckpointError::file(name, format_args!("cannot open the file: {it}"));
        read(name, File::open(name).map_err(unopened)?)
    }

    pub(crate) fn save(&self, record: &SavedCount) -> Result<(), CheckpointError> {
        self.replace(&self.path, |file| write(file, record))
    }

    /// Writes the checkpoint or a file beside it anew.
    pub(super) fn replace(
        &self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), CheckpointError> {
        // The draft always has one name, so that killed runs leave no heap of them.
        let draft = beside(&self.path, "saving");
        let _ = fs::remove_file(&draft);
        File::create_new(&draft)
            .map(BufWriter::new)
            .and_then(|mut file| write(&mut file).and_then(|()| file.into_inner()?.sync_all()))
            .and_then(|()| fs::rename(&draft, path))
            .inspect_err(|_| _ = fs::remove_file(&draft))
            .map_err(|error| self.refusal(format_args!("cannot save the checkpoint: {error}")))?;
        // Not every system can sync a folder. Without it, a power cut may bring the older file back.
        let _ = File::open(self.path.with_file_name(".")).and_then(|folder| folder.sync_all());
        Ok(())
    }

    pub(crate) fn refusal(&self, cause: impl std::fmt::Display) -> CheckpointError {
        CheckpointError::file(&self.name, cause)
    }

    pub(crate) fn listing_path(&self) -> PathBuf {
        beside(&self.path, "listing")
    }

    pub(super) fn memo_path(&self) -> PathBuf {
        beside(&self.path, "memo")
    }
}

fn write(file: &mut dyn Write, record: &SavedCount) -> io::Result<()> {
    let (head, body) = (format!("{SIGNATURE}{}", record.version()), serde_json::to_string(record)?);
    if body.len() > MAX_LINE_BYTES {
        return Err(io::Error::other(format!("it would pass {} MB", MAX_LINE_BYTES >> 20)));
    }
    writeln!(file, "{head}\n{body}\n{DIGEST}{}", digest(&head, &body))
}

/// The hidden file `.NAME.role` in a checkpoint's folder.
fn beside(path: &Path, role: &str) -> PathBuf {
    let mut name = std::ffi::OsString::from(".");
    name.extend([path.file_name().unwrap_or_default(), ".".as_ref(), role.as_ref()]);
    path.with_file_name(name)
}

fn digest(head: &str, body: &str) -> String {
    let mut print = Fingerprint::default();
    print.line(head);
    print.line(body);
    print.finish()
}

fn read(name: &Path, file: impl Read) -> Result<SavedCount, CheckpointError> {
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
        Some(1..) => {}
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
    let record: SavedCount = serde_json::from_str(&body).map_err(|_| damaged())?;
    if record.identity.divisor.0.bits() == 0 { Err(damaged()) } else { Ok(record) }
}
