//! Faults in an input.

use std::fmt;
use std::ops::Range;

/// The most bytes of a line that an error keeps, before the fault, of it, and after it.
const CONTEXT: usize = 2000;

/// What is wrong with an input, where, and what would cure it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    cause: String,
    cure: Option<String>,
    line: Option<usize>,
    excerpt: Option<(String, Range<usize>)>,
    is_io: bool,
}

impl ReadError {
    /// A fault of the input as a whole. [`Line::error`](super::Line::error) gives one a place.
    ///
    /// What follows a semicolon and a space in the message is the cure.
    pub fn new(message: impl fmt::Display) -> Self {
        let mut cause = message.to_string();
        let cure = cause.find("; ").map(|at| cause.split_off(at)[2..].into());
        Self(Box::new(Details { cause, cure, ..Details::default() }))
    }

    /// Adds what to do about it.
    #[must_use]
    pub fn with_cure(mut self, cure: impl fmt::Display) -> Self {
        self.0.cure = Some(cure.to_string());
        self
    }

    /// The system's failure to read.
    #[doc(hidden)]
    pub fn of_io(error: &std::io::Error) -> Self {
        let cause = format!("cannot read the input: {error}");
        Self(Box::new(Details { cause, is_io: true, ..Details::default() }))
    }

    /// Whether the system failed to read, so that the text itself may be sound.
    pub fn is_io(&self) -> bool {
        self.0.is_io
    }

    /// Gives it a line, without an excerpt.
    #[must_use]
    #[doc(hidden)]
    pub fn on_line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    pub(super) fn with_excerpt(mut self, text: &str, span: Range<usize>) -> Self {
        let start = text.ceil_char_boundary(span.start.saturating_sub(CONTEXT));
        let cut = text.floor_char_boundary(span.end.min(span.start + CONTEXT));
        let end = text.floor_char_boundary(cut + CONTEXT);
        self.0.excerpt = Some((text[start..end].into(), span.start - start..cut - start));
        self
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// What to do about it.
    pub fn cure(&self) -> Option<&str> {
        let is_replaced = self.excerpt().is_some_and(|it| it.0.contains('\u{fffd}'));
        is_replaced.then_some("save the file as UTF-8").or(self.0.cure.as_deref())
    }

    /// The line's number, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The line's text, or a stretch of a long one, and the bytes of that which are at fault.
    pub fn excerpt(&self) -> Option<(&str, Range<usize>)> {
        self.0.excerpt.as_ref().map(|(text, span)| (text.as_str(), span.clone()))
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line() {
            write!(f, "line {line}: ")?;
        }
        f.write_str(self.cause())?;
        self.cure().map_or(Ok(()), |cure| write!(f, "; {cure}"))
    }
}

impl std::error::Error for ReadError {}
