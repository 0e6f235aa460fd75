//! A line of an input, or a part of one, that an error can point into.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::ReadError;

/// A line of an input without its ending, or a part of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    number: usize,
    whole: Arc<str>,
    span: Range<usize>,
    /// Whether it is the inside of a list.
    pub is_list: bool,
}

impl Line {
    /// A text that stands for what some line of an input holds.
    pub fn new(number: usize, text: &str) -> Self {
        Self { number, whole: text.into(), span: 0..text.len(), is_list: false }
    }

    /// The line's number, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The line's text.
    pub fn text(&self) -> &str {
        &self.whole[self.span.clone()]
    }

    /// The part that a slice of the text is.
    pub fn part(&self, text: &str) -> Self {
        let start = offset(&self.whole, text);
        Self { span: start..start + text.len(), ..self.clone() }
    }

    /// An error that points at all of the text.
    pub fn blame(&self, cause: impl fmt::Display) -> ReadError {
        self.error(self.text().trim(), cause)
    }

    /// An error that points at `part`, a slice of [`Self::text`]; any other string means the
    /// whole line.
    pub fn error(&self, part: &str, cause: impl fmt::Display) -> ReadError {
        let start = offset(&self.whole, part);
        let span = start..start.saturating_add(part.len());
        let span = if self.whole.get(span.clone()).is_some() { span } else { 0..self.whole.len() };
        ReadError::new(cause).on_line(self.number).with_excerpt(&self.whole, span)
    }

    /// Refuses a name in which bytes were replaced, since it might now equal another.
    pub fn check_encoding(&self, text: &str) -> Result<(), ReadError> {
        let mut words = if text.is_ascii() { "" } else { text }.split_whitespace();
        let word = words.find(|word| word.contains(char::REPLACEMENT_CHARACTER));
        word.map_or(Ok(()), |word| Err(self.error(word, format_args!("`{word}` is not UTF-8"))))
    }
}

/// Where a slice of a text, starts in it.
pub fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr().wrapping_sub(text.as_ptr().addr())
}
