//! The rows of an input: its lines and lists without their comments, each with its kind.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::ops::{Deref, Range};

use quadrille_engine::text::{Line, ReadError};

use super::signs::{has_letters, has_long_word, is_dot, is_remark, is_word, words};
use crate::reading::is_gap;

/// The longest text of a puzzle on one line. The largest has room for all candidates, and for padding.
pub(crate) const MAX_PUZZLE_BYTES: usize = 256 << 10;

/// What a file's puzzles look like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Layout {
    /// Squares, which may stand in one word.
    #[default]
    Grids,
    /// Rectangles of numbers, which may stand on one line with ` / ` between their rows.
    Tables,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Only white space. With tabs, that may be a row of empty cells.
    Empty,
    /// The end of a list of rows.
    Break,
    Comment,
    /// A horizontal rule, such as `---+---`.
    Rule,
    Text,
    /// A line that the model reads by itself, such as a rule.
    Claimed,
    /// A line that a [field](Claims::field) of a JSON object stands for. It follows that object's other rows.
    Field,
    /// A record that cannot be read, in an input that can be read on.
    Fault(ReadError),
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    line: Line,
    pub(crate) kind: Kind,
    /// The number of its line of text, JSON object or XML element.
    pub(crate) record: usize,
    /// Present in a value of JSON or XML: whether its key says that it is a solution.
    pub(crate) key: Option<bool>,
    /// The place of the part that may be cells, once a reader has sought it.
    pub(super) body: OnceCell<Range<usize>>,
}

impl Deref for Row {
    type Target = Line;

    fn deref(&self) -> &Line {
        &self.line
    }
}

/// Tells what a model reads by itself, and not as a grid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claims {
    /// Whether a line is [`Kind::Claimed`].
    pub(crate) line: fn(&str) -> bool,
    /// The same for a string of JSON or XML, after its key. Such a string is a puzzle by itself.
    pub(crate) value: fn(&str, &str) -> bool,
    /// The claimed lines that a key of a JSON object and its value stand for. They are about that object's grid,
    /// wherever they stand in it. The value is `None` if it is an object, or an array of anything but strings.
    pub(crate) field: fn(&str, Option<&str>) -> Vec<String>,
}

#[derive(Debug, Default)]
pub(super) struct Rows {
    pub(super) queue: VecDeque<Row>,
    pub(super) layout: Layout,
    pub(super) claims: Option<Claims>,
    /// What the next rows get.
    pub(super) record: usize,
    pub(super) key: Option<bool>,
    records: usize,
}

impl Rows {
    pub(super) fn start_record(&mut self) -> usize {
        self.records += 1;
        self.record = self.records;
        self.record
    }

    pub(super) fn is_claimed(&self, text: &str) -> bool {
        self.claims.is_some_and(|claims| (claims.line)(text))
    }

    pub(super) fn add_line(&mut self, line: Line) {
        let (text, is_tables) = (line.text().trim_start(), self.layout == Layout::Tables);
        if is_remark(text) {
            return self.push(line, Kind::Comment);
        } else if is_tables && text.len() > MAX_PUZZLE_BYTES {
            let error = line.blame("the line is longer than 256 kB, which is the limit");
            return self.push(line, Kind::Fault(error));
        } else if memchr::memchr3(b'#', b'/', b'[', text.as_bytes()).is_none() {
            let kind = if self.is_claimed(text) { Kind::Claimed } else { kind(text) };
            return self.push(line, kind);
        }
        let is_object = text.starts_with(['{', '[']) && self.is_claimed(text);
        let line = before_comment(line.text())
            .filter(|_| !is_object)
            .map(|text| line.part(text))
            .unwrap_or(line);
        if is_object || self.is_claimed(line.text()) {
            return self.push(line, Kind::Claimed);
        }
        let (text, mut parts) = (line.text(), super::lists::lists(&line));
        // Other slashes are those of a title, or of `n/a`.
        let slash = if has_letters(text) { " / " } else { "/" };
        let has_slashes = is_tables && text.contains(slash) && !words(text).any(is_word);
        if has_slashes {
            parts = text.split(slash).map(|row| line.part(row)).collect();
        }
        parts.retain(|part| part.is_list || has_slashes || !is_tables);
        let end = (has_slashes || text.contains("]]")).then_some(Kind::Break);
        let last = if parts.is_empty() { Some(kind(text)) } else { end };
        parts.into_iter().for_each(|part| self.push(part, Kind::Text));
        last.into_iter().for_each(|kind| self.push(line.clone(), kind));
    }

    /// Adds a string of JSON or XML, after its key. For tables, one with a single row is left out.
    pub(super) fn add_value(&mut self, line: usize, key: &str, value: &str) {
        let text = match self.layout {
            Layout::Grids if self.claims.is_some_and(|it| (it.value)(key, value)) => value.into(),
            Layout::Grids => [key, if value.contains('\n') { ":\n" } else { ": " }, value].concat(),
            Layout::Tables if value.contains('\n') || value.contains(" / ") => value.into(),
            Layout::Tables => return,
        };
        self.key = Some(false);
        text.lines().for_each(|text| self.add_line(Line::new(line, text)));
    }

    pub(super) fn push(&mut self, line: Line, kind: Kind) {
        let (record, key, body) = (self.record, self.key, OnceCell::new());
        self.queue.push_back(Row { line, kind, record, key, body });
    }
}

/// A rule has a joint, or starts with strokes of two kinds. A remark may follow a long one.
fn kind(text: &str) -> Kind {
    let is_joint = |c: char| matches!(c, '+' | '=' | '~' | '#' | '—' | '\u{2500}'..='\u{257f}');
    let text = text.trim_start_matches(|c: char| c == '>' || c.is_whitespace());
    let rest = text.trim_start_matches(|c| is_gap(c) || is_dot(c) || is_joint(c));
    let drawn = &text[..text.len() - rest.len()];
    let first = drawn.split_inclusive(char::is_whitespace).next().unwrap_or_default();
    let mut marks = first.chars().filter(|&c| !is_gap(c));
    let is_long = first.trim_end().len() > 4
        && (rest.is_empty() || first.ends_with(char::is_whitespace))
        && first.contains(['-', '_', '─'])
        && !first.contains([',', ';'])
        && marks.next().is_some_and(|mark| marks.any(|other| other != mark));
    let has_joint = rest.is_empty() && text.contains(|c| is_joint(c) && !is_gap(c));
    match has_joint || is_long && !has_long_word(text) {
        true => Kind::Rule,
        false if text.is_empty() => Kind::Empty,
        false => Kind::Text,
    }
}

/// A number sign after a word, or before the line's only puzzle, is that of a number.
fn before_comment(text: &str) -> Option<&str> {
    let slashes = text.match_indices('/').map(|it| it.0).find(|&at| text[at..].starts_with("//"));
    let (before, comment) = text.split_at(text.find('#').or(slashes)?);
    let is_number = comment[1..].starts_with(char::is_numeric)
        && before.trim_end().ends_with(char::is_alphabetic);
    let has_puzzle = has_long_word(comment) && !has_long_word(before);
    (before.ends_with(char::is_whitespace) && !is_number && !has_puzzle).then_some(before)
}
