//! XML as rows: the text of each element, and the attributes that could hold a puzzle.

use std::io::{Read, Take};

use quadrille_engine::text::{Line, MAX_LINE_BYTES, ReadError};
use quick_xml::events::Event;
use quick_xml::{Reader, XmlVersion};

use super::rows::Rows;
use super::source::{Text, too_long};

/// The fewest characters of a puzzle.
const SHORTEST: usize = 15;

pub(super) struct Xml<'a> {
    reader: Reader<Take<Text<'a>>>,
    /// The latest element's name.
    element: String,
    line: usize,
}

impl<'a> Xml<'a> {
    pub(super) fn new(text: Text<'a>) -> Self {
        Self { reader: Reader::from_reader(text.take(0)), element: String::new(), line: 1 }
    }

    /// Reads a tag or a text. False at the end.
    pub(super) fn read(&mut self, rows: &mut Rows) -> Result<bool, ReadError> {
        let (line, mut bytes) = (self.line, Vec::new());
        let broken = |cause: &dyn std::fmt::Display| {
            Line::new(line, "").blame(format_args!("the XML is broken: {cause}"))
        };
        self.reader.get_mut().set_limit(MAX_LINE_BYTES as u64 + 1);
        let event = self.reader.read_event_into(&mut bytes);
        if self.reader.get_ref().limit() == 0 {
            return Err(too_long(line));
        }
        let text = match event.map_err(|it| broken(&it))? {
            Event::Eof => return Ok(false),
            Event::Start(tag) | Event::Empty(tag) => {
                rows.start_record();
                self.element = tag.name().as_ref().into();
                for attribute in tag.attributes() {
                    let attribute = attribute.map_err(|it| broken(&it))?;
                    let value = attribute.normalized_value(XmlVersion::Implicit1_0);
                    let (key, value) = (attribute.key.as_ref(), value.map_err(|it| broken(&it))?);
                    if key == "data" || value.len() >= SHORTEST {
                        rows.add_value(line, key, saved_game(&value).as_deref().unwrap_or(&value));
                    }
                }
                "".into()
            }
            Event::Text(text) => text.xml10_content(),
            Event::CData(text) => text.xml10_content(),
            _ => "".into(),
        };
        if !text.trim().is_empty() {
            rows.add_value(line, &self.element, text.trim_matches('\n'));
        }
        self.line += bytes.iter().filter(|&&byte| byte == b'\n').count();
        Ok(true)
    }
}

/// The givens of a game that OpenSudoku has saved. After a version, each cell has its digit, its
/// notes, and a 1 if the player may change it; a bar follows each.
fn saved_game(data: &str) -> Option<String> {
    let (_, cells) = data.strip_prefix("version: ")?.split_once(char::is_whitespace)?;
    let fields = Vec::from_iter(cells.trim().split_terminator('|'));
    let cells = fields.chunks((fields.len() / 81).max(1));
    let givens = cells.map(|cell| if cell.ends_with(&["0"]) { cell[0] } else { "0" });
    (fields.len() > 2 * 81 && fields.len().is_multiple_of(81)).then(|| givens.collect())
}
