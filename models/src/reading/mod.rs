//! Files of many puzzles: what their readers share.

pub(crate) mod fields;
pub(crate) mod grids;

use std::collections::VecDeque;
use std::fmt;
use std::io::Read;

use quadrille_engine::text::{Line, Lines, ReadError, is_comment};

/// The longest text of a puzzle on one line. The largest has room for all candidates, and for padding.
const MAX_PUZZLE_BYTES: usize = 256 << 10;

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

impl<M> Record<M> {
    pub(crate) fn and_then<N>(self, convert: impl FnOnce(M) -> Result<N, ReadError>) -> Record<N> {
        Record { name: self.name, line: self.line, puzzle: self.puzzle.and_then(convert) }
    }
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
        parse: impl FnMut(&mut Source<'_>) -> Option<Record<M>> + Send + 'a,
    ) -> Self {
        let source = Source {
            lines: Lines::new(Box::new(input)),
            ahead: VecDeque::new(),
            fault: None,
            longest: usize::MAX,
        };
        Self { source, parse: Box::new(parse), started: false, ended: false }
    }

    /// The same, for puzzles of which a line holds at most one.
    pub(crate) fn of_tables(
        input: impl Read + Send + 'a,
        parse: impl FnMut(&mut Source<'_>) -> Option<Record<M>> + Send + 'a,
    ) -> Self {
        let mut records = Self::new(input, parse);
        records.source.longest = MAX_PUZZLE_BYTES;
        records
    }

    /// The puzzle of an input that must have exactly one.
    pub(crate) fn only(mut self) -> Result<M, ReadError> {
        let first = self.next().expect("an input without puzzles is a fault")?.puzzle?;
        match self.next().transpose()? {
            Some(Record { line, .. }) => {
                Err(ReadError::new(format_args!("line {line} starts a second puzzle")))
            }
            None => Ok(first),
        }
    }

    /// Whether all text that has arrived is used up, so that the next record may take a wait.
    #[doc(hidden)]
    pub fn is_drained(&self) -> bool {
        self.source.ahead.is_empty() && self.source.lines.is_drained()
    }
}

impl<M> Iterator for Records<'_, M> {
    type Item = Result<Record<M>, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let first = !std::mem::replace(&mut self.started, true);
        let record = (self.parse)(&mut self.source);
        match record {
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

/// Lines with look-ahead. A fault in the input looks like its end.
pub(crate) struct Source<'a> {
    lines: Lines<Box<dyn Read + Send + 'a>>,
    ahead: VecDeque<Line>,
    fault: Option<ReadError>,
    /// The most bytes in a line.
    longest: usize,
}

impl Source<'_> {
    /// The line that comes after `skipped` others.
    pub(crate) fn peek(&mut self, skipped: usize) -> Option<&Line> {
        while self.ahead.len() <= skipped {
            match self.lines.next()? {
                Ok(line) if line.text().len() > self.longest => {
                    let limit = self.longest >> 10;
                    self.fault = Some(
                        line.blame(format_args!(
                            "the line is longer than {limit} kB, which is the limit"
                        ))
                        .with_cure("nothing after it has been read; remove it"),
                    );
                    self.lines = Lines::new(Box::new(std::io::empty()));
                }
                Ok(line) => self.ahead.push_back(line),
                Err(fault) => self.fault = Some(fault),
            }
        }
        self.ahead.get(skipped)
    }

    /// Whether a fault is all that is left.
    pub(crate) fn has_failed(&self) -> bool {
        self.ahead.is_empty() && self.fault.is_some()
    }

    /// Takes the next line if it passes a test.
    pub(crate) fn next_if(&mut self, wanted: impl FnOnce(&str) -> bool) -> Option<Line> {
        let wanted = wanted(self.peek(0)?.text());
        self.ahead.pop_front_if(|_| wanted)
    }

    /// Drops lines that have been peeked at, and gives what was made of them.
    pub(crate) fn skip<T>(&mut self, lines: usize, outcome: T) -> T {
        self.ahead.drain(..lines);
        outcome
    }

    /// Skips to the next line that has content and is not prose, and reads a record from there.
    pub(crate) fn record<M>(
        &mut self,
        is_at_prose: impl Fn(&mut Self) -> bool,
        read: impl FnOnce(&mut Self) -> Result<M, ReadError>,
    ) -> Option<Record<M>> {
        let mut name = None;
        while Kind::of(self.peek(0)?.text()) != Kind::Content || is_at_prose(self) {
            let line = self.ahead.pop_front()?;
            if let Some(text) = line.text().trim().strip_prefix('#') {
                name = Some(text.trim().to_owned()).filter(|name| !name.is_empty());
            }
        }
        let line = self.peek(0)?.number();
        Some(Record { name, line, puzzle: read(self) })
    }
}

/// What a line of a puzzle file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Empty,
    /// `#` and a name or a comment.
    Name,
    /// A horizontal rule, such as `---+---`.
    Rule,
    /// Also tabs alone, which may be a row of empty cells.
    Content,
}

impl Kind {
    pub(crate) fn of(text: &str) -> Self {
        let (has_tab, text) = (text.contains('\t'), text.trim());
        let is_stroke = |c: char| matches!(c, '-' | '=' | '─' | '━' | '═' | '–' | '—');
        let is_joint = |c: char| matches!(c, '+' | '|' | '!' | ':' | '*' | '\u{2500}'..='\u{257f}');
        if text.is_empty() && !has_tab {
            Self::Empty
        } else if is_comment(text) {
            Self::Name
        } else if text.chars().all(|c| is_stroke(c) || is_joint(c) || c.is_whitespace())
            && is_long_stroke(text, is_stroke)
        {
            Self::Rule
        } else {
            Self::Content
        }
    }
}

/// Whether a line has two strokes in a row. Lone dashes are more likely meant as cells.
fn is_long_stroke(text: &str, is_stroke: impl Fn(char) -> bool) -> bool {
    text.chars().zip(text.chars().skip(1)).any(|(a, b)| is_stroke(a) && is_stroke(b))
}

/// The characters that are blanks and never symbols.
pub(crate) fn is_dot(c: char) -> bool {
    matches!(c, '.' | '_' | '*' | '-' | '?' | '·' | '•' | '□' | '–')
}

/// The words that programs write for a blank.
pub(crate) fn is_blank_word(text: &str) -> bool {
    matches!(text, "x" | "X" | "null" | "None" | "NA" | "NaN" | "nan")
}

/// What stands between the vertical rules of a line that has at least two.
pub(crate) fn compartments(text: &str) -> Option<impl Iterator<Item = &str> + Clone> {
    let text = Some(text.trim()).filter(|text| text.matches(is_bar).count() >= 2)?;
    let inner = text.strip_prefix(is_bar).unwrap_or(text);
    let (parts, is_padded) =
        (inner.strip_suffix(is_bar).unwrap_or(inner).split(is_bar), text.contains(' '));
    // Among compartments that are padded, two bars in a row are one heavy rule.
    Some(parts.filter(move |part| !part.is_empty() || !is_padded))
}

/// Whether a character is a vertical rule.
pub(crate) fn is_bar(c: char) -> bool {
    matches!(c, '|' | '!' | '│' | '┃' | '║')
}
