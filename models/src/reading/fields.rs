//! Rows of numbers, as Survo tables and Latin squares are written.

use std::ops::Range;

use quadrille_engine::text::{Line, ReadError};

use super::{compartments, is_bar, is_blank_word, is_dot};

/// A row of a table. A line holds one, or several with ` / ` between them or each in brackets.
#[derive(Clone, Debug)]
pub(crate) struct Row<'a> {
    pub(crate) line: &'a Line,
    pub(crate) text: &'a str,
    pub(crate) fields: Vec<&'a str>,
}

impl<'a> Row<'a> {
    pub(crate) fn all(line: &'a Line) -> impl Iterator<Item = Self> {
        let (text, is_whole) = (uncommented(line), is_whole_table(line));
        let is_list = is_list(text);
        let parts = text.split(move |c| if is_list { c == ']' } else { is_whole && c == '/' });
        let bare = move |part: &'a str| match is_list {
            true => {
                part.rsplit_once('[').map(|(_, entries)| entries).filter(|it| !it.trim().is_empty())
            }
            false => Some(part),
        };
        parts.filter_map(bare).map(move |text| Self {
            line,
            text: text.trim(),
            fields: fields(text),
        })
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> ReadError {
        self.line.error(self.text, cause)
    }

    /// The number in a field, or none for a blank.
    pub(crate) fn number(&self, field: usize) -> Result<Option<u32>, ReadError> {
        let text = self.fields[field];
        match Field::of(text) {
            Field::Blank => Ok(None),
            Field::Number(number) => Ok(Some(number)),
            Field::Huge => Err(self.line.error(text, format_args!("{text} is too large"))),
            Field::Word => Err(self
                .line
                .error(text, format_args!("`{text}` is not a whole number"))
                .with_cure("write digits, or `.` for a blank; start a comment with `#`")),
        }
    }

    /// Some fields as the cells of row `row`, with 0 for a blank.
    pub(crate) fn cells(
        &self,
        row: usize,
        fields: Range<usize>,
        most: usize,
    ) -> Result<Vec<u32>, ReadError> {
        let cell = |(column, field)| match self.number(field)?.unwrap_or(0) {
            number if number as usize <= most => Ok(number),
            number => Err(self
                .line
                .error(
                    self.fields[field],
                    format_args!("{} holds {number}", crate::Cell { row, column }),
                )
                .with_cure(format_args!("this table has the numbers 1 to {most}"))),
        };
        fields.enumerate().map(cell).collect()
    }
}

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Blank,
    Number(u32),
    Huge,
    Word,
}

impl Field {
    /// A number may be `**bold**`, end in `.0` or `,0`, or be written as `1.200e+01`.
    pub(crate) fn of(text: &str) -> Self {
        if text.chars().all(is_dot) || is_blank_word(text) {
            return Self::Blank;
        }
        let text = text.trim_matches('*');
        if text.contains("e+")
            && let Ok(number) = text.parse::<f64>()
        {
            let whole = number as u32;
            return if f64::from(whole) == number { Self::Number(whole) } else { Self::Word };
        }
        let digits = match text.split_once(['.', ',']) {
            Some((whole, "0" | "00")) => whole,
            _ => text,
        };
        match !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
            true => digits.parse().map_or(Self::Huge, Self::Number),
            false => Self::Word,
        }
    }

    pub(crate) fn number(self) -> Option<u32> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}

/// Whether some fields count up from 0 or from 1, as labels may.
pub(crate) fn count_up(fields: impl Iterator<Item = Field> + Clone) -> bool {
    (0..=1).any(|start| fields.clone().zip(start..).all(|(field, own)| field == Field::Number(own)))
}

/// Commas and semicolons part fields, which may then be empty. So do tabs on a line that has no blank
/// of another kind, and bars that have at most one number between any two. Otherwise white space and
/// bars do.
fn fields(text: &str) -> Vec<&str> {
    let is_one = |field: &str| {
        words(field).nth(1).is_none()
            || field.trim().starts_with(|c: char| c.is_alphabetic() && c != 'x')
    };
    let has_blank = || words(text).any(|word| Field::of(word) == Field::Blank);
    let has_tabs = || text.contains('\t') && !has_blank() && text.split('\t').all(is_one);
    if let Some(mark) =
        [';', ','].into_iter().find(|&c| text.contains(c)).or_else(|| has_tabs().then_some('\t'))
    {
        return text.split(mark).map(|field| field.trim().trim_matches('"').trim()).collect();
    }
    match compartments(text).filter(|_| text.split(is_bar).all(is_one)) {
        Some(parts) => parts.map(str::trim).collect(),
        None => words(text).collect(),
    }
}

/// What white space, bars and equals signs part, and the star that marks a number as different.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || is_bar(c) || c == '=');
    let unmarked = words.flat_map(|word| {
        let is_marked = word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('*');
        word.split(move |c| is_marked && c == '*')
    });
    unmarked.filter(|word| !word.is_empty())
}

/// Whether a line holds a whole table. A slash after a capital letter is part of a word, as in `N/A`.
pub(crate) fn is_whole_table(line: &Line) -> bool {
    let text = uncommented(line);
    if is_list(text) {
        return text.contains("[[") && text.contains("]]");
    }
    let mut slashes = text.match_indices('/').peekable();
    slashes.peek().is_some() && slashes.all(|(at, _)| !text[..at].ends_with(char::is_uppercase))
}

/// Whether a line is lists in brackets, or the start or end of a list of those.
fn is_list(text: &str) -> bool {
    let text = text.trim().trim_end_matches(',');
    text.starts_with(['[', ']']) && text.ends_with(['[', ']'])
}

fn uncommented(line: &Line) -> &str {
    line.text().split_once(" #").map_or(line.text(), |(text, _comment)| text)
}
