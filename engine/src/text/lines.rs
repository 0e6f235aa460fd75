//! Bytes to numbered lines.

use std::fmt;
use std::io::{BufRead, BufReader, ErrorKind, Read};

use encoding_rs::WINDOWS_1252;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::ReadError;

/// The longest line that is read.
pub const MAX_LINE_BYTES: usize = 256 << 20;

/// A line of an input, without its ending.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    number: usize,
    text: String,
}

impl Line {
    /// The line's number, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The line's text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// An error that points at the whole line.
    pub fn blame(&self, cause: impl fmt::Display) -> ReadError {
        self.error(self.text.trim(), cause)
    }

    /// An error that points at `part`, a slice of [`Self::text`]; any other string means the
    /// whole line.
    pub fn error(&self, part: &str, cause: impl fmt::Display) -> ReadError {
        let start = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        let span = start..start.saturating_add(part.len());
        let span = if self.text.get(span.clone()).is_some() { span } else { 0..self.text.len() };
        ReadError::new(cause).on_line(self.number).with_excerpt(&self.text, span)
    }
}

/// Whether a text starts with `#`, and not with a spreadsheet's error value such as `#REF!`.
#[doc(hidden)]
pub fn is_comment(text: &str) -> bool {
    let word = text.split(|c: char| c.is_whitespace() || c == ',' || c == ';').next();
    word.is_some_and(|word| {
        let is_error = word.ends_with(['!', '?']) && !word.contains(char::is_lowercase);
        word.starts_with('#') && word != "#N/A" && !is_error
    })
}

/// The lines of an input, however it was saved.
///
/// It reads UTF-8 with or without a byte-order mark, UTF-16 with one, and Windows-1252; lines may
/// end in LF, CRLF or CR, or in the CR CR LF that Python's `csv` may write on Windows.
/// Binary data is an error, and an error is the last item.
pub struct Lines<R> {
    reader: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    number: usize,
    /// The carriage returns in a row that have just been read.
    returns: u8,
    ended: bool,
}

impl<R: Read> Lines<R> {
    /// Reads from the start of `input`, which need not be buffered.
    pub fn new(input: R) -> Self {
        let decoder =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Self {
            reader: BufReader::with_capacity(1 << 16, decoder),
            number: 0,
            returns: 0,
            ended: false,
        }
    }

    /// Whether no more text has arrived yet, so that asking for it may have to wait.
    #[doc(hidden)]
    pub fn is_drained(&self) -> bool {
        self.reader.buffer().iter().all(u8::is_ascii_whitespace)
    }

    fn read_bytes(&mut self) -> Result<Option<Vec<u8>>, ReadError> {
        let mut bytes = Vec::new();
        loop {
            let buffer = match self.reader.fill_buf() {
                Ok([]) => {
                    // DOS ends a file with Ctrl-Z.
                    bytes.pop_if(|last| *last == 0x1a);
                    return Ok((!bytes.is_empty()).then_some(bytes));
                }
                Ok(buffer) => buffer,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(ReadError::of_io(&error)),
            };
            match (self.returns, buffer[0]) {
                (1.., b'\n') | (1, b'\r') => {
                    self.returns = if buffer[0] == b'\r' { 2 } else { 0 };
                    self.reader.consume(1);
                    continue;
                }
                // The second one has ended an empty line after all.
                (2.., _) => {
                    self.returns = 1;
                    return Ok(Some(bytes));
                }
                _ => self.returns = 0,
            }
            let end = memchr::memchr3(b'\n', b'\r', 0, buffer);
            let length = end.unwrap_or(buffer.len());
            if bytes.len() + length > MAX_LINE_BYTES {
                return Err(ReadError::new(format_args!(
                    "the line is longer than {} MB, which is the limit",
                    MAX_LINE_BYTES >> 20
                )));
            }
            bytes.extend_from_slice(&buffer[..length]);
            let Some(end) = end else {
                self.reader.consume(length);
                continue;
            };
            if buffer[end] == 0 {
                return Err(binary());
            }
            self.returns = u8::from(buffer[end] == b'\r');
            self.reader.consume(end + 1);
            return Ok(Some(bytes));
        }
    }
}

fn binary() -> ReadError {
    ReadError::new("this is binary data, not text").with_cure("save it as plain text, in UTF-8")
}

fn decode(bytes: Vec<u8>) -> Result<String, ReadError> {
    let mut text = String::from_utf8(bytes).or_else(|error| {
        // Any bytes are valid Windows-1252, so it is believed only where it looks like writing.
        let bytes = error.as_bytes();
        let (text, _) = WINDOWS_1252.decode_without_bom_handling(bytes);
        let mostly_ascii = 2 * bytes.iter().filter(|byte| byte.is_ascii()).count() >= bytes.len();
        let printable = !text.contains(|c: char| c.is_control() && c != '\t');
        if mostly_ascii && printable { Ok(text.into_owned()) } else { Err(binary()) }
    })?;
    // Joining files leaves their first and last marks inside.
    if text.starts_with('\u{feff}') || text == "\x1a" {
        text.remove(0);
    }
    Ok(text)
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Result<Line, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        self.number += 1;
        let number = self.number;
        let text = self.read_bytes().transpose().map(|bytes| bytes.and_then(decode));
        self.ended = !matches!(text, Some(Ok(_)));
        Some(text?.map(|text| Line { number, text }).map_err(|error| error.on_line(number)))
    }
}

impl<R> fmt::Debug for Lines<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lines").field("number", &self.number).finish_non_exhaustive()
    }
}
