//! Rows of numbers, as Survo tables and Latin squares are written.

use quadrille_engine::text::{Line, ReadError};

use super::signs::{has_letters, is_blank, is_dot};
use super::{Kind, Row};
use crate::reading::{Cut, is_bar};

/// A row of a table, cut into fields.
#[derive(Clone, Debug)]
pub(crate) struct Fields<'a> {
    pub(crate) line: &'a Line,
    pub(crate) text: &'a str,
    pub(crate) fields: Vec<&'a str>,
}

impl<'a> Fields<'a> {
    pub(crate) fn of(row: &'a Row) -> Self {
        let text = row.text().trim();
        let tuple =
            text.strip_prefix('(').and_then(|it| it.trim_end_matches(',').strip_suffix(')'));
        Self { line: row, text, fields: fields(tuple.unwrap_or(row.text())) }
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> ReadError {
        self.line.error(self.text, cause)
    }

    /// The number in a field, or none for a blank.
    pub(crate) fn number(&self, field: usize) -> Result<Option<u32>, ReadError> {
        let text = self.fields[field];
        let cause = || format!("`{text}` is not a whole number below 2³²; a blank is `.`");
        if is_text(text) { Err(self.line.error(text, cause())) } else { Ok(number(text)) }
    }
}

/// A number may be `**bold**`, end in `.0` or `,0`, or be written as `1.200e+01`.
pub(crate) fn number(text: &str) -> Option<u32> {
    let text = text.trim_matches('*');
    let digits = [".00", ",00", ".0", ",0"].iter().find_map(|it| text.strip_suffix(it));
    let float = || text.parse::<f64>().ok().filter(|&it| f64::from(it as u32) == it);
    let whole = digits.unwrap_or(text).parse().ok().filter(|_| !text.starts_with('+'));
    if text.contains("e+") { float().map(|it| it as u32) } else { whole }
}

/// Whether a field is neither a number nor a blank.
pub(crate) fn is_text(field: &str) -> bool {
    number(field).is_none() && !is_blank(field) && !field.chars().all(is_dot)
}

/// Commas and semicolons part fields, which may then be empty. So do tabs on a line that has no blank
/// of another kind, and bars that have at most one number between any two. Otherwise white space and
/// bars do.
fn fields(text: &str) -> Vec<&str> {
    let is_one =
        |field: &&str| words(field).len() <= 1 || has_letters(field) && is_text(words(field)[0]);
    let has_blank = || words(text).into_iter().any(is_blank);
    let suits = |cut: Cut, fields: &[&str]| match cut {
        Cut::Fields(b';' | b',') => true,
        _ => fields.iter().all(is_one) && (cut == Cut::Compartments || !has_blank()),
    };
    let mut cuts = Cut::CSV.into_iter().chain([Cut::Compartments]);
    cuts.find_map(|cut| cut.cells(text).filter(|it| suits(cut, it))).unwrap_or_else(|| words(text))
}

pub(crate) fn words(text: &str) -> Vec<&str> {
    let words = Cut::Words.cells(text).unwrap_or_default().into_iter();
    words.map(|word| word.trim_matches(['[', ']', '"'])).filter(|word| !word.is_empty()).collect()
}

/// Whether a row is a rule, of dashes alone too, or only a bracket. Spaced dashes are blanks.
pub(crate) fn is_rule(row: &Row) -> bool {
    let text = row.text().trim().trim_end_matches(',');
    let is_drawn = text.chars().all(|c| "-–: []".contains(c) || is_bar(c));
    let is_long = ["--", "––", "|-|", "[", "]"].iter().any(|it| text.contains(it));
    row.kind == Kind::Rule || is_drawn && is_long
}
