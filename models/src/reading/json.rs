//! JSON as rows: an array of scalars is a list, and a string is a text after its key. It is parsed as
//! it arrives, so an array of any length takes no memory.

use std::io::{BufRead, Read};

use json_event_parser::{JsonEvent, LowLevelJsonParser, SliceJsonParser};
use quadrille_engine::text::{Line, MAX_LINE_BYTES, ReadError};

use super::rows::{Kind, Rows};
use super::signs::announces_solution;
use super::source::{CHUNK_BYTES, Text, too_long};

/// An array with a longer entry is a list of puzzles and not of cells. So is one with more entries, unless
/// they are too short to be puzzles or rows.
const LONGEST_CELL: usize = 38;
const MAX_CELLS: usize = 36 * 36;

/// A document of one value or more.
pub(super) struct Json<'a> {
    text: Text<'a>,
    /// What has been read of a line, and how much of that has been parsed.
    bytes: Vec<u8>,
    parsed: usize,
    parser: LowLevelJsonParser,
    tree: Tree,
}

impl<'a> Json<'a> {
    pub(super) fn new(text: Text<'a>) -> Self {
        let tree = Tree { line: 1, ..Tree::default() };
        Self { text, bytes: Vec::new(), parsed: 0, parser: LowLevelJsonParser::new(), tree }
    }

    /// Whether the object with a record may still get fields that are about its grid.
    pub(super) fn is_within(&self, record: usize) -> bool {
        self.tree.open.iter().flatten().any(|it| it.record == record && !it.has_puzzles)
    }

    /// Reads a little further. False at the end.
    pub(super) fn read(&mut self, rows: &mut Rows) -> Result<bool, ReadError> {
        let step = self.parser.parse_next(&self.bytes[self.parsed..], false);
        self.parsed += step.consumed_bytes;
        if let Some(event) = step.event {
            self.tree.add(event.map_err(|error| self.tree.broken(error.message()))?, rows);
            if self.tree.open.is_empty() {
                self.parser = LowLevelJsonParser::new();
            }
            return Ok(true);
        }
        self.tree.line += usize::from(self.bytes.ends_with(b"\n"));
        self.bytes.drain(..std::mem::take(&mut self.parsed));
        // A long string is parsed from its start each time, so the steps grow with it.
        let room = CHUNK_BYTES.max(self.bytes.len()) as u64;
        match self.text.by_ref().take(room).read_until(b'\n', &mut self.bytes) {
            Ok(0) if self.tree.open.is_empty() && self.bytes.is_empty() => Ok(false),
            Ok(0) => Err(self.tree.broken("it is cut short")),
            _ if self.bytes.len() > MAX_LINE_BYTES => Err(too_long(self.tree.line)),
            read => read.map(|_| true).map_err(|error| ReadError::of_io(&error)),
        }
    }
}

/// Reads a line of a file that has a value on each, so that a bad one does not end the input.
pub(super) fn add_line(line: &Line, rows: &mut Rows) {
    let mut tree = Tree { line: line.number(), ..Tree::default() };
    match SliceJsonParser::new(line.text().as_bytes()).collect::<Result<Vec<_>, _>>() {
        Ok(events) => events.into_iter().for_each(|event| tree.add(event, rows)),
        // Rows that Python prints are JSON until one has `None`.
        Err(_) if line.text().starts_with('[') && !line.text().contains('"') => {
            rows.add_line(line.clone())
        }
        Err(error) => rows.push(line.clone(), Kind::Fault(tree.broken(error.message()))),
    }
}

#[derive(Debug, Default)]
struct Object {
    record: usize,
    /// The latest key, and the lines that the model has made of the fields so far.
    key: String,
    fields: Vec<Line>,
    /// Whether it has an array of whole puzzles. Its fields are then about no single one.
    has_puzzles: bool,
}

#[derive(Debug, Default)]
struct Tree {
    line: usize,
    /// The open objects, with `None` for each open array.
    open: Vec<Option<Object>>,
    /// The scalars of the innermost array, unless it has had anything else.
    cells: Option<Vec<String>>,
    /// Whether the innermost object has had a `line`, which in Quadrille's output its arrays restate.
    has_line: bool,
}

impl Tree {
    fn broken(&self, cause: &str) -> ReadError {
        Line::new(self.line, "").blame(format_args!("the JSON is broken: {cause}"))
    }

    fn add(&mut self, event: JsonEvent<'_>, rows: &mut Rows) {
        let scalar = match &event {
            JsonEvent::String(text) | JsonEvent::Number(text) => Some(&**text),
            JsonEvent::Boolean(value) => Some(if *value { "true" } else { "false" }),
            JsonEvent::Null => Some("null"),
            _ => None,
        };
        let is_nested = event == JsonEvent::StartObject
            || event == JsonEvent::StartArray && matches!(self.open.last(), Some(None));
        if is_nested {
            self.add_field(None, rows);
        } else if scalar.is_some() && self.add_field(scalar, rows) {
            return self.cells = None;
        }
        let is_cell = |text: &&str| {
            text.len() <= LONGEST_CELL
                && !text.contains(['\n', '/'])
                && (text.len() < 5 || !rows.is_claimed(text))
        };
        match (scalar.filter(|it| self.cells.is_some() && is_cell(it)), self.cells.take()) {
            (Some(cell), Some(mut cells))
                if cells.len() < MAX_CELLS || cell.len() < 4 || cell == "null" =>
            {
                cells.extend((cells.len() <= MAX_CELLS).then(|| cell.into()));
                return self.cells = Some(cells);
            }
            (_, Some(cells)) if event == JsonEvent::EndArray => {
                self.open.pop();
                if cells.len() > MAX_CELLS {
                    let line = Line::new(self.line, "");
                    let fault =
                        line.blame("this list has more cells than 36x36, which is the limit");
                    return rows.push(line, Kind::Fault(fault));
                }
                return self.emit(&cells.join(","), true, rows);
            }
            (_, cells) => cells.iter().flatten().for_each(|cell| self.emit(cell, false, rows)),
        }
        match (&event, self.open.last_mut()) {
            (JsonEvent::StartObject, _) => {
                self.open.push(Some(Object { record: rows.start_record(), ..Object::default() }))
            }
            (JsonEvent::StartArray, _) => {
                self.open.push(None);
                self.cells = Some(Vec::new());
            }
            (JsonEvent::ObjectKey(new), Some(Some(Object { record, key, .. }))) => {
                self.has_line =
                    *new == "line" || self.has_line && (new == "rows" || new.ends_with("_sums"));
                (rows.record, *key) = (*record, new.to_string());
            }
            (JsonEvent::EndArray | JsonEvent::EndObject, _) => {
                if let Some(object) = self.open.pop().flatten().filter(|it| !it.fields.is_empty()) {
                    rows.record =
                        if object.has_puzzles { rows.start_record() } else { object.record };
                    object.fields.into_iter().for_each(|line| rows.push(line, Kind::Field));
                }
                rows.push(Line::new(self.line, ""), Kind::Break);
            }
            _ => self.emit(scalar.unwrap_or_default(), false, rows),
        }
    }

    /// Offers a value to the model, under the innermost key. False if it makes nothing of that.
    fn add_field(&mut self, scalar: Option<&str>, rows: &Rows) -> bool {
        let is_entry = matches!(self.open.last(), Some(None));
        let (Some(claims), Some(object)) =
            (rows.claims, self.open.iter_mut().flatten().next_back())
        else {
            return false;
        };
        let lines = (claims.field)(&object.key, scalar);
        object.has_puzzles |=
            is_entry && lines.is_empty() && scalar.is_some_and(|it| it.len() > LONGEST_CELL);
        object.fields.extend(lines.iter().map(|text| Line::new(self.line, text)));
        !lines.is_empty()
    }

    /// Adds a list or a scalar. Each entry of an array but the first starts a record.
    fn emit(&self, text: &str, is_list: bool, rows: &mut Rows) {
        let key = self.open.iter().flatten().next_back().map_or("entry", |it| &it.key);
        let is_entry = matches!(self.open.last(), Some(None));
        // A number among lists is a cell among pencil marks.
        if !(is_list || is_entry && text.parse::<u8>().is_ok()) {
            rows.add_value(self.line, key, text);
        } else if !self.has_line {
            let mut list = Line::new(self.line, text);
            (list.is_list, rows.key) = (true, Some(announces_solution(key) == Some(true)));
            rows.push(list, Kind::Text);
        }
        if is_entry || self.open.is_empty() {
            rows.start_record();
        }
    }
}
