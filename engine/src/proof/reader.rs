//! A certificate's file as lines of numbers.

use std::fmt;
use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::CertificateError;
use crate::run::Stop;
use crate::text::{Line, Lines};

/// Why a check ends without accepting.
pub(super) enum Halt {
    /// The place and the reason.
    Rejected(String),
    Stopped(Stop),
    Failed(CertificateError),
}

pub(super) struct NumberReader {
    path: PathBuf,
    lines: Lines<File>,
    /// The line that was read last.
    line: Option<Line>,
}

impl NumberReader {
    pub(super) fn open(folder: &Path, name: &str) -> Result<Self, Halt> {
        let path = folder.join(name);
        match File::open(&path) {
            Ok(file) => Ok(Self { path, lines: Lines::new(file), line: None }),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(Halt::Rejected(format!("{}: the file is missing", path.display())))
            }
            Err(error) => Err(Halt::Failed(CertificateError::new(
                &path,
                format_args!("cannot open the file: {error}"),
            ))),
        }
    }

    /// Goes to the next line that is not skipped. False at the end.
    pub(super) fn advance(&mut self, is_skipped: impl Fn(&str) -> bool) -> Result<bool, Halt> {
        loop {
            self.line = self.lines.next().transpose().map_err(|error| match error.is_io() {
                true => self.fail(error.cause()),
                false => self.reject_at(error.line(), error.cause()),
            })?;
            if self.line.is_none() || !is_skipped(self.text()) {
                return Ok(self.line.is_some());
            }
        }
    }

    /// Goes to the next line of DIMACS that is not blank or a comment.
    pub(super) fn advance_past_comments(&mut self) -> Result<bool, Halt> {
        self.advance(|text| text.is_empty() || text.starts_with('c'))
    }

    pub(super) fn text(&self) -> &str {
        self.line.as_ref().map_or("", |line| line.text().trim())
    }

    pub(super) fn number(&self) -> Option<usize> {
        self.line.as_ref().map(Line::number)
    }

    /// Replaces `numbers` with those of a part of the line, none of which may be above `most` in size.
    pub(super) fn numbers(
        &self,
        text: &str,
        most: i32,
        numbers: &mut Vec<i32>,
    ) -> Result<(), Halt> {
        numbers.clear();
        for word in text.split_ascii_whitespace() {
            match word.parse() {
                Ok(number) if (-most..=most).contains(&number) => numbers.push(number),
                _ => return Err(self.reject(format_args!("`{word}` is not a number up to {most}"))),
            }
        }
        Ok(())
    }

    /// The same for a clause, without the 0 that ends it.
    pub(super) fn clause(&self, text: &str, most: i32, clause: &mut Vec<i32>) -> Result<(), Halt> {
        self.numbers(text, most, clause)?;
        match clause.pop() {
            Some(0) if !clause.contains(&0) => Ok(()),
            _ => Err(self.reject("the line is not one clause that ends in 0")),
        }
    }

    pub(super) fn reject(&self, reason: impl fmt::Display) -> Halt {
        self.reject_at(self.number(), reason)
    }

    pub(super) fn reject_at(&self, line: Option<usize>, reason: impl fmt::Display) -> Halt {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        Halt::Rejected(format!("{}{line}: {reason}", self.path.display()))
    }

    pub(super) fn fail(&self, cause: impl fmt::Display) -> Halt {
        Halt::Failed(CertificateError::new(&self.path, cause))
    }
}
