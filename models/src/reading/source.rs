//! An input as rows with look-ahead, whatever its format.

use std::io::{BufRead, Cursor, ErrorKind, Read};
use std::time::Duration;

use quadrille_engine::text::{Line, Lines, MAX_LINE_BYTES, ReadError, decode};
use serde::de::IgnoredAny;

use super::json::{self, Json};
use super::live::{Live, Timeout};
use super::rows::{Claims, Kind, Layout, Row, Rows};
use super::xml::Xml;
use super::{Format, Record, signs};

pub(super) type Text<'a> = Box<dyn BufRead + Send + 'a>;

/// The most bytes that choose a format, and that are read at once where lines do not matter.
pub(super) const CHUNK_BYTES: usize = 1 << 16;
/// The most notes that wait to be told, since a program need never ask for them.
const MAX_NOTES: usize = 100;
/// A JSON object with more rows than this is a list of puzzles, and is not read ahead to its end.
const MAX_OBJECT_ROWS: usize = 10_000;

enum Feed<'a> {
    Unread(Box<dyn Read + Send + 'a>),
    Lines(Lines<Text<'a>>),
    Json(Json<'a>),
    Xml(Xml<'a>),
    Ended,
}

/// A fault in the input looks like its end.
pub(crate) struct Source<'a> {
    pub(crate) format: Option<Format>,
    pub(super) fault: Option<ReadError>,
    feed: Feed<'a>,
    rows: Rows,
    /// The notes that have not been told yet, each after its line; and the remarks that are made only once.
    pub(super) notes: Vec<(usize, String)>,
    made: Vec<&'static str>,
    /// Present if the input is [live](super::live).
    timeout: Option<Timeout>,
}

impl Source<'static> {
    pub(super) fn go_live(&mut self) {
        if self.rows.claims.is_some()
            && let Feed::Unread(input) = &mut self.feed
        {
            let own = std::mem::replace(input, Box::new(std::io::empty()));
            *input = Box::new(Live::new(own, self.timeout.insert(Timeout::default()).clone()));
        }
    }
}

impl<'a> Source<'a> {
    pub(super) fn new(input: Box<dyn Read + Send + 'a>, layout: Layout) -> Self {
        let (feed, mut rows) = (Feed::Unread(input), Rows::default());
        rows.layout = layout;
        let (format, fault, notes, made, timeout) = Default::default();
        Self { format, fault, feed, rows, notes, made, timeout }
    }

    pub(super) fn claim(&mut self, claims: Claims) {
        self.rows.claims = Some(claims);
    }

    /// Takes the lines that the [fields](Claims::field) of a JSON object stand for.
    pub(crate) fn fields_of(&mut self, record: usize) -> Vec<Line> {
        while matches!(&self.feed, Feed::Json(json) if json.is_within(record))
            && self.rows.queue.len() < MAX_OBJECT_ROWS
        {
            self.peek(self.rows.queue.len());
        }
        let is_field = |row: &Row| row.kind == Kind::Field && row.record == record;
        let fields = self.rows.queue.iter().filter(|it| is_field(it)).map(|it| Line::clone(it));
        let fields = Vec::from_iter(fields);
        if !fields.is_empty() {
            self.rows.queue.retain(|row| !is_field(row));
        }
        fields
    }

    /// Whether the input is live, and nothing more comes in some time.
    #[inline(always)]
    pub(crate) fn pauses(&mut self, time: Duration) -> bool {
        let (Some(timeout), Feed::Lines(lines)) = (&self.timeout, &mut self.feed) else {
            return false;
        };
        if !self.rows.queue.is_empty() || !lines.is_drained() {
            return false;
        }
        timeout.replace(Some(time));
        let outcome = lines.wait();
        timeout.replace(None);
        match outcome {
            Err(error) if error.kind() == ErrorKind::TimedOut => return true,
            Err(error) => (self.feed, self.fault) = (Feed::Ended, Some(ReadError::of_io(&error))),
            Ok(()) => {}
        }
        false
    }

    /// The row that comes after `skipped` others.
    pub(crate) fn peek(&mut self, skipped: usize) -> Option<&Row> {
        while self.rows.queue.len() <= skipped && !matches!(self.feed, Feed::Ended) {
            let outcome = self.read();
            if outcome != Ok(true) {
                (self.feed, self.fault) = (Feed::Ended, outcome.err());
            }
        }
        self.rows.queue.get(skipped)
    }

    pub(crate) fn next(&mut self) -> Option<Row> {
        self.peek(0)?;
        self.rows.queue.pop_front()
    }

    /// Takes the next line as it is, if no rows wait and `read` makes something of it.
    #[inline(always)]
    pub(crate) fn line_if<T>(&mut self, read: impl FnOnce(usize, &str) -> Option<T>) -> Option<T> {
        let Feed::Lines(lines) = &mut self.feed else { return None };
        self.rows.queue.is_empty().then(|| lines.next_if(read))?
    }

    /// Drops rows that have been peeked at, and gives what was made of them.
    pub(crate) fn skip<T>(&mut self, rows: usize, outcome: T) -> T {
        self.rows.queue.drain(..rows);
        outcome
    }

    /// Skips to the next row that has text and is not prose, and reads a record from there.
    pub(crate) fn record<M>(
        &mut self,
        is_at_prose: impl Fn(&mut Self) -> bool,
        read: impl FnOnce(&mut Self) -> Result<M, ReadError>,
    ) -> Option<Record<M>> {
        let mut name = None;
        loop {
            let row = self.peek(0)?.clone();
            let line = row.number();
            match &row.kind {
                Kind::Text | Kind::Empty if !is_at_prose(self) => {
                    return Some(Record { name, line, puzzle: read(self) });
                }
                Kind::Comment => name = signs::name(row.text()),
                _ => {}
            }
            if let Kind::Fault(error) = self.next()?.kind {
                return Some(Record { name, line, puzzle: Err(error) });
            }
        }
    }

    /// The rows from some place on that stand on one line, as those of a whole table may.
    pub(crate) fn rows_on_line(&mut self, place: usize) -> usize {
        let line = self.peek(place).map(|row| row.number());
        let rows = self.rows.queue.iter().skip(place).take_while(|it| Some(it.number()) == line);
        rows.take_while(|row| row.kind == Kind::Text && row.key.is_none()).count()
    }

    /// Notes something that may hold for many lines, at the first of them.
    pub(crate) fn note(&mut self, line: usize, remark: &'static str) {
        if !self.made.contains(&remark) {
            self.made.push(remark);
            self.note_here(line, format!("{remark}, here and below"));
        }
    }

    /// Notes something about one line.
    pub(crate) fn note_here(&mut self, line: usize, remark: String) {
        self.notes.truncate(MAX_NOTES);
        self.notes.push((line, remark));
    }

    /// Whether a fault is all that is left.
    pub(crate) fn has_failed(&self) -> bool {
        self.rows.queue.is_empty() && self.fault.is_some()
    }

    pub(super) fn is_drained(&self) -> bool {
        matches!(&self.feed, Feed::Lines(lines) if lines.is_drained())
            && self.rows.queue.iter().all(|row| row.kind == Kind::Break)
    }

    /// Reads a little further. False at the end.
    fn read(&mut self) -> Result<bool, ReadError> {
        match &mut self.feed {
            Feed::Lines(lines) => {
                let is_json = self.format == Some(Format::Json);
                let line =
                    if is_json { lines.next() } else { super::lists::next_joined(lines, false) };
                let Some(line) = line.transpose()? else { return Ok(false) };
                self.rows.start_record();
                self.rows.key = None;
                let is_value = is_json && line.text().trim_start().starts_with(['{', '[']);
                match is_value && !self.rows.is_claimed(line.text()) {
                    true => json::add_line(&line, &mut self.rows),
                    false => self.rows.add_line(line),
                }
                Ok(true)
            }
            Feed::Json(json) => json.read(&mut self.rows),
            Feed::Xml(xml) => xml.read(&mut self.rows),
            Feed::Unread(_) | Feed::Ended => self.open().map_err(|it| ReadError::of_io(&it)),
        }
    }

    /// Chooses the format. A file is JSON if its first line is a whole value, or its start is valid.
    fn open(&mut self) -> std::io::Result<bool> {
        let Feed::Unread(input) = std::mem::replace(&mut self.feed, Feed::Ended) else {
            return Ok(false);
        };
        let (mut text, mut head) = (decode(input).take(CHUNK_BYTES as u64), Vec::new());
        let mut start = 0;
        while is_preamble(&head[start..]) {
            start = head.len();
            if text.read_until(b'\n', &mut head)? == 0 {
                break;
            }
        }
        let parse =
            |at| serde_json::from_slice::<IgnoredAny>(&head[at..]).map_err(|it| it.is_eof());
        let own = parse(start);
        let first = if start == 0 { own } else { parse(0) };
        let starts = |it: &[&str]| it.iter().any(|it| head.trim_ascii().starts_with(it.as_bytes()));
        let (is_xml, mut is_json) = (starts(&["<?xml", "<opensudoku"]), starts(&["[", "{"]));
        let is_long = own == Err(true) && (is_json || head[start..].trim_ascii().starts_with(b"{"));
        if is_long {
            text.read_to_end(&mut head)?;
        }
        let mut values = serde_json::Deserializer::from_slice(&head).into_iter::<IgnoredAny>();
        is_json &= values.all(|value| value.err().is_none_or(|error| error.is_eof()));
        let value = String::from_utf8_lossy(&head[start..]);
        if is_long && value.contains('{') && self.rows.is_claimed(&value) {
            // It is one puzzle in a format of the model's own.
            let line = 1 + head[..start].iter().filter(|&&it| it == b'\n').count();
            text.into_inner().take(MAX_LINE_BYTES as u64).read_to_end(&mut head)?;
            let value = String::from_utf8_lossy(&head[start..]);
            self.rows.push(Line::new(line, value.trim().trim_end_matches('`')), Kind::Claimed);
            return Ok(true);
        }
        let chosen = is_json.then_some(Format::Json).or(is_xml.then_some(Format::Xml));
        let text: Text<'a> = Box::new(Cursor::new(head).chain(text.into_inner()));
        self.feed = match self.format.get_or_insert(chosen.unwrap_or(Format::Text)) {
            Format::Json if first.is_err() => Feed::Json(Json::new(text)),
            Format::Xml => Feed::Xml(Xml::new(text)),
            _ => Feed::Lines(Lines::of_decoded(text)),
        };
        Ok(true)
    }
}

/// Whether a line is empty, a fence of Markdown or a comment, which may stand before a puzzle in JSON.
fn is_preamble(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    !line.contains(&b'\r')
        && (line.is_empty() || line.starts_with(b"```") || line.starts_with(b"//"))
}

/// The refusal of a value of JSON or XML that is longer than any line may be.
pub(super) fn too_long(line: usize) -> ReadError {
    ReadError::new("a value is longer than 256 MB, which is the limit").on_line(line)
}
