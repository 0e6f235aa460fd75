//! A line, or a list in brackets, and what can be told of it alone.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use quadrille_engine::text::{Line, ReadError};

use super::body::body;
use super::signs::{
    MANY, are_labels, cells_in, has_one_blank, is_blank, is_caption, is_cell_character, is_dot,
    is_gap, is_natural_word, is_number, is_sheet_row, names_cell, span,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Empty,
    /// With the name that it gives to the next puzzle.
    Comment(Option<String>),
    /// A name in square brackets.
    Section(String),
    /// A part of a frame, or the end of a list of lists.
    Rule,
    Text,
}

#[derive(Debug)]
pub(super) struct Piece {
    pub(super) line: Arc<Line>,
    /// Where the text starts in the line; none if it is put together from several.
    offset: Option<usize>,
    /// Without a comment at its end.
    pub(super) text: String,
    /// The part that may be a row: without a label before it, or words after it.
    pub(super) body: Range<usize>,
    pub(super) role: Role,
    pub(super) is_list: bool,
}

impl Piece {
    pub(super) fn new(line: Arc<Line>, offset: Option<usize>, text: &str, is_list: bool) -> Self {
        let role = if is_list { Role::Text } else { Role::of(text) };
        let start = text.len() - text.trim_start().len() + 1;
        let comment = ["#", " //"].iter().filter_map(|mark| text.get(start..)?.find(mark)).min();
        // A number sign before a long word is that of an id.
        let end = comment.map(|at| start + at).filter(|&end| {
            let is_quoted = text[..end].matches('"').count() % 2 == 1;
            role == Role::Text
                && !is_quoted
                && (has_long_word(&text[..end]) || !has_long_word(&text[end..]))
        });
        let text = &text[..end.unwrap_or(text.len())];
        let body = if is_list { 0..text.len() } else { body(text) };
        // A label or a remark does not make a rule of a row, or a row of a rule.
        let role = match (role, &text[body.clone()]) {
            (Role::Text, body)
                if !is_list
                    && !has_long_word(text)
                    && (Role::of(body) == Role::Rule || starts_with_rule(body)) =>
            {
                Role::Rule
            }
            (Role::Rule, body) if Role::of(body) == Role::Text => Role::Text,
            (role, _) => role,
        };
        Self { line, offset, text: text.into(), body, role, is_list }
    }

    pub(super) fn body(&self) -> &str {
        &self.text[self.body.clone()]
    }

    /// Where a slice of the text lies in it.
    pub(super) fn span(&self, part: &str) -> Range<usize> {
        span(&self.text, part)
    }

    pub(super) fn error(&self, span: Range<usize>, cause: impl fmt::Display) -> ReadError {
        match self.offset {
            Some(at) => self.line.error(&self.line.text()[at + span.start..at + span.end], cause),
            None => self.line.blame(cause),
        }
    }

    pub(super) fn blame(&self, cause: impl fmt::Display) -> ReadError {
        self.error(self.span(self.text.trim()), cause)
    }

    pub(super) fn has_letters(&self) -> bool {
        !self.is_list && self.text.contains(|c: char| c.is_alphabetic() && !matches!(c, 'x' | 'X'))
    }

    pub(super) fn announces_solution(&self) -> bool {
        let text = self.text.to_lowercase();
        let is_said = |words: &[&str]| words.iter().any(|word| text.contains(word));
        is_said(&["solution", "solved", "answer"]) && !is_said(&["puzzle"])
    }

    /// Whether it has one kind of blank and nothing else, as an empty row has, or a dotted line.
    pub(super) fn is_uniform(&self) -> bool {
        let mut marks = self.body().chars().filter(|&c| !is_gap(c));
        let first = marks.next();
        first.is_none_or(|first| is_blank(first.encode_utf8(&mut [0; 4])))
            && marks.all(|mark| Some(mark) == first)
    }

    /// Whether it is uniform, and not the usual line for an empty 9x9 grid.
    pub(super) fn may_be_frame(&self) -> bool {
        self.is_uniform() && !self.is_list && (self.marks() != 81 || self.text.contains(['-', '*']))
    }

    /// The characters of the body that do not part cells.
    pub(super) fn marks(&self) -> usize {
        self.body().chars().filter(|&c| !is_gap(c)).count()
    }

    /// Whether it has about a grid's worth of digits and blanks, perhaps blanks of an unknown kind.
    fn is_mostly_cells(&self) -> bool {
        let (cells, letters) =
            (cells_in(&self.text), self.text.matches(char::is_alphabetic).count());
        let is_grid = |word: &str| word.len() >= MANY && has_one_blank(word);
        (cells >= MANY && cells > 2 * letters)
            || (cells > 0 && self.text.split(is_gap).any(is_grid))
    }

    /// Whether a row of a 9x9 grid may stand in it, among other words.
    pub(super) fn may_hide_row(&self) -> bool {
        let words = || self.text.split(|c| !is_cell_character(c) && c != '+');
        words().any(|word| word.len() == 9 && has_one_blank(word))
            || words().filter(|word| word.len() == 1).count() >= 9
            || ["&", "</td>"].iter().any(|mark| self.text.matches(mark).count() >= 8)
    }

    /// Whether it may be passed over if it is not part of a grid.
    pub(super) fn is_prose(&self) -> bool {
        let count = |wanted: fn(char) -> bool| self.body().chars().filter(|&c| wanted(c)).count();
        let dots = count(is_dot);
        let words = || self.body().split(is_gap).filter(|word| !word.is_empty());
        let has_labels = are_labels(words()) || are_labels(self.body().matches(is_cell_character));
        if !self.is_list && is_sheet_row(&self.text) {
            return has_labels;
        }
        let is_heading = has_labels || is_caption(&self.text);
        if self.has_letters() || self.body().contains(|c| !is_gap(c) && !is_cell_character(c)) {
            let is_row = dots >= 3
                && self.marks() >= 8
                && !words().any(is_natural_word)
                && !names_cell(&self.text);
            return is_heading || !(is_row && self.marks() <= 6 * dots || self.is_mostly_cells());
        }
        is_heading || is_number(self.body()) || (self.is_list && words().count() < 8)
    }
}

impl Role {
    fn of(text: &str) -> Self {
        let (tabs, text) = (text.matches('\t').count(), text.trim());
        let section = text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
        let is_joint = |c: char| matches!(c, '+' | '=' | '~' | '#' | '—' | '\u{2500}'..='\u{257f}');
        let mut strokes = text.chars().filter(|&c| !is_gap(c));
        if let Some(name) = text.strip_prefix('#') {
            let id = name.split_once(is_gap).filter(|(id, _)| id.parse::<u64>().is_ok());
            let name = Some(name.trim()).filter(|name| name.contains(char::is_alphanumeric));
            let has_puzzle = id.is_some_and(|(_, rest)| has_long_word(rest));
            if has_puzzle { Self::Text } else { Self::Comment(name.map(String::from)) }
        } else if text.starts_with("//") {
            Self::Comment(None)
        } else if let Some(name) = section.filter(|name| is_natural_word(name)) {
            Self::Section(name.into())
        } else if let Some(first) = strokes.next() {
            let is_drawn = strokes.clone().chain([first]).all(|c| is_dot(c) || is_joint(c));
            let is_rule = is_drawn && (is_joint(first) || strokes.any(|c| c != first));
            if is_rule { Self::Rule } else { Self::Text }
        } else if tabs >= 3 || text.matches(|c| is_gap(c) && !" []{}`".contains(c)).count() >= 3 {
            Self::Text
        } else if text.is_empty() {
            Self::Empty
        } else {
            Self::Rule
        }
    }
}

/// Whether the first word is a rule with joints, as in `+---+---+  SE 7.2`.
fn starts_with_rule(text: &str) -> bool {
    let word = text.split_whitespace().next().unwrap_or_default();
    word.matches(|c: char| !is_dot(c) && !is_gap(c)).nth(1).is_some()
        && word.contains(['-', '─'])
        && Role::of(word) == Role::Rule
}

fn has_long_word(text: &str) -> bool {
    let is_long = |word: &str| word.len() >= 15 && word.contains(|c: char| c.is_ascii_digit());
    text.split(|c| !is_cell_character(c)).any(is_long)
}
