//! Files of many puzzles: what their readers share.
//!
//! A file's [`Format`] is chosen once. Whatever it is, the file becomes a [`Source`] of rows, which
//! the engine's tokeniser cuts into cells. [`grids`] finds square grids among the rows, and [`fields`]
//! serves the tables of Survo and Latin squares. Both use one set of [`signs`] and of [`margins`].

mod cut;
pub(crate) mod fields;
pub(crate) mod grids;
mod json;
pub(crate) mod lists;
mod live;
pub(crate) mod margins;
mod rows;
pub(crate) mod signs;
mod source;
mod xml;

use std::fmt;
use std::io::Read;

use quadrille_engine::text::ReadError;

pub(crate) use cut::{Cut, is_bar, is_gap};
pub(crate) use rows::{Claims, Kind, Layout, Row};
pub(crate) use source::Source;

/// The most rows in a block. One is read whole, so that a missing row cannot shift the grids after it.
pub(crate) const MAX_BLOCK_ROWS: usize = 144 * 1024;

/// How a file of puzzles is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Grids and tables among prose, with anything usual between their cells.
    Text,
    /// Text in which only commas, semicolons or tabs part the cells of a row.
    Csv,
    /// One JSON value, or several.
    Json,
    /// XML, with puzzles in its attributes or its text.
    Xml,
}

/// One puzzle of an input, or what is wrong with it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record<M> {
    /// The text of the `#name` line before it.
    pub name: Option<String>,
    /// The line that it starts on.
    pub line: usize,
    /// The puzzle.
    pub puzzle: Result<M, ReadError>,
}

type Parser<'a, M> = Box<dyn FnMut(&mut Source<'_>) -> Option<Record<M>> + Send + 'a>;

/// The puzzles of an input, read as they are asked for.
///
/// A bad puzzle is a record with an error, and reading goes on after it. An `Err` is a fault of
/// the input as a whole, such as binary data or no puzzle at all, and is the last item.
pub struct Records<'a, M> {
    source: Source<'a>,
    parse: Parser<'a, M>,
    started: bool,
    ended: bool,
}

impl<'a, M> Records<'a, M> {
    pub(crate) fn new(
        input: impl Read + Send + 'a,
        layout: Layout,
        parse: impl FnMut(&mut Source<'_>) -> Option<Record<M>> + Send + 'a,
    ) -> Self {
        let source = Source::new(Box::new(input), layout);
        Self { source, parse: Box::new(parse), started: false, ended: false }
    }

    /// Names the input's format, which is otherwise chosen by its start. It must come before reading.
    #[must_use]
    pub fn format(mut self, format: Format) -> Self {
        self.source.format = Some(format);
        self
    }

    /// Leaves the lines that pass a test to the parser alone.
    pub(crate) fn claiming(mut self, claims: Claims) -> Self {
        self.source.claim(claims);
        self
    }

    /// The remarks on the input since the last call, such as what has been passed over, each after its line.
    pub fn take_notes(&mut self) -> Vec<(usize, String)> {
        std::mem::take(&mut self.source.notes)
    }

    /// The puzzle of an input that must have exactly one.
    pub fn only(mut self) -> Result<M, ReadError> {
        self.take_only()
    }

    /// The same, after which the [notes](Self::take_notes) can still be had.
    #[doc(hidden)]
    pub fn take_only(&mut self) -> Result<M, ReadError> {
        let first = self.next().expect("an input without puzzles is a fault")?.puzzle?;
        let Some(second) = self.next().transpose()? else { return Ok(first) };
        Err(ReadError::new(format!("line {} starts a second puzzle", second.line)))
    }

    /// Whether all text that has arrived is used up, so that the next record may take a wait.
    #[doc(hidden)]
    pub fn is_drained(&self) -> bool {
        self.source.is_drained()
    }
}

impl<M> Records<'static, M> {
    /// Says that the input is a pipe or a terminal, whose writer may wait for each answer. A Sudoku is
    /// then given when the input pauses, without waiting for rule lines. It must come before reading.
    #[must_use]
    #[doc(hidden)]
    pub fn live(mut self) -> Self {
        self.source.go_live();
        self
    }
}

impl<M> Iterator for Records<'_, M> {
    type Item = Result<Record<M>, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let first = !std::mem::replace(&mut self.started, true);
        match (self.parse)(&mut self.source) {
            Some(record) if record.puzzle.is_ok() || !self.source.has_failed() => Some(Ok(record)),
            // A record that a fault has cut short is not itself to blame.
            _ => {
                self.ended = true;
                let nothing = || first.then(|| ReadError::new("there is no puzzle"));
                self.source.fault.take().or_else(nothing).map(Err)
            }
        }
    }
}

impl<M> fmt::Debug for Records<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records").finish_non_exhaustive()
    }
}

macro_rules! parse_by_reading {
    ($($model:ty),*) => {$(
        /// Parses a text that has exactly one puzzle.
        impl std::str::FromStr for $model {
            type Err = ReadError;

            fn from_str(text: &str) -> Result<Self, ReadError> {
                Self::read(text.as_bytes()).only()
            }
        }
    )*};
}
parse_by_reading!(crate::latin::Latin, crate::sudoku::Sudoku, crate::survo::Survo);
