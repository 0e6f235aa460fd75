//! Bytes to numbered lines.

use std::fmt;
use std::io::{BufRead, BufReader, Read};

use encoding_rs::UTF_8;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::{Line, ReadError};

/// The longest line that is read.
pub const MAX_LINE_BYTES: usize = 256 << 20;
const BUFFER_BYTES: usize = 1 << 16;

/// The text of an input: UTF-8, or what a byte-order mark says, with bad bytes replaced.
pub fn decode<R: Read>(input: R) -> BufReader<DecodeReaderBytes<R, Vec<u8>>> {
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding(Some(UTF_8))
        .bom_override(true)
        .build_with_buffer(input, vec![0; BUFFER_BYTES]);
    BufReader::with_capacity(BUFFER_BYTES, decoder.expect("the buffer is long enough"))
}

/// The lines of an input, which may end in LF, CR LF or CR, or in the CR CR LF of Python's `csv`.
///
/// It reads UTF-8, and UTF-16 with a byte-order mark. Other bytes become U+FFFD. Binary data is an
/// error, and an error is the last item.
pub struct Lines<R> {
    reader: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// Whole lines that have arrived, and where the next starts among them.
    text: String,
    start: usize,
    number: usize,
    ended: bool,
}

impl<R: Read> Lines<R> {
    /// Reads from the start of `input`, which need not be buffered.
    pub fn new(input: R) -> Self {
        Self::of(decode(input))
    }

    /// Reads what has already come through [`decode`].
    pub fn of_decoded(text: R) -> Self {
        let as_it_is = DecodeReaderBytesBuilder::new().bom_sniffing(false).build(text);
        Self::of(BufReader::with_capacity(BUFFER_BYTES, as_it_is))
    }

    fn of(reader: BufReader<DecodeReaderBytes<R, Vec<u8>>>) -> Self {
        Self { reader, text: String::new(), start: 0, number: 0, ended: false }
    }

    /// Whether no more text has arrived yet, so that asking for it may have to wait.
    pub fn is_drained(&self) -> bool {
        let rest = &self.text.as_bytes()[self.start..];
        rest.iter().chain(self.reader.buffer()).all(u8::is_ascii_whitespace)
    }

    /// Waits until more has come, if only white space or the end. A fault here does not end the lines.
    pub fn wait(&mut self) -> std::io::Result<()> {
        if self.start < self.text.len() { Ok(()) } else { self.reader.fill_buf().map(drop) }
    }

    /// Takes the next line without a copy, if it has arrived and `read` makes something of it.
    #[inline(always)]
    pub fn next_if<T>(&mut self, read: impl FnOnce(usize, &str) -> Option<T>) -> Option<T> {
        let rest = &self.text[self.start..];
        let (text, rest) = rest.split_at(memchr::memchr3(b'\n', b'\r', 0, rest.as_bytes())?);
        let ending = ["\n", "\r\n", "\r\r\n", "\r"].into_iter().find(|&it| rest.starts_with(it))?;
        // Joining files leaves their first and last marks inside.
        let bare = text.strip_prefix('\u{feff}').unwrap_or(text);
        let outcome = read(self.number + 1, if bare == "\x1a" { "" } else { bare })?;
        (self.number, self.start) = (self.number + 1, self.start + text.len() + ending.len());
        Some(outcome)
    }

    fn read(&mut self) -> Result<Option<Line>, ReadError> {
        if self.start == self.text.len() {
            self.text.drain(..std::mem::take(&mut self.start));
            let end = memchr::memrchr(b'\n', self.reader.buffer());
            let mut reader = (&mut self.reader).take(end.unwrap_or(MAX_LINE_BYTES) as u64 + 1);
            let read = match end {
                Some(_) => reader.read_to_string(&mut self.text),
                None => reader.read_line(&mut self.text),
            };
            match read.map_err(|it| ReadError::of_io(&it))? {
                0 => return Ok(None),
                _ if self.text.ends_with('\n') => {}
                // DOS ends a file with Ctrl-Z.
                1..=MAX_LINE_BYTES => {
                    self.text = [self.text.trim_end_matches('\x1a'), "\n"].concat()
                }
                _ => return Err(ReadError::new("the line is longer than 256 MB, the limit")),
            }
        }
        let line = self.next_if(|number, text| Some(Some(Line::new(number, text))));
        line.ok_or_else(|| ReadError::new("this is binary data, not text; save it as UTF-8"))
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Result<Line, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let line = self.read().map_err(|error| error.on_line(self.number + 1));
        self.ended = !matches!(line, Ok(Some(_)));
        line.transpose()
    }
}

impl<R> fmt::Debug for Lines<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lines").field("number", &self.number).finish_non_exhaustive()
    }
}
