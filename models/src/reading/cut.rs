//! The tokeniser: the ways in which the text of a row can be cut into cells.

use std::cell::RefCell;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

/// A way to cut a row. Each cell is a slice of the row's text, so an error can point at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cut {
    /// `,7,,1`: the fields of CSV with this separator, which may be empty.
    Fields(u8),
    /// `|  | 7|  | 1|`: what stands between two bars or more, which may be empty.
    Compartments,
    /// `. 7 | 23 12*`: what white space, bars, equals signs and the stars of emphasis part.
    Words,
    /// `2|3 7 | 2,3 1`: what white space alone parts.
    JoinedWords,
    /// `.7|.+1`: each character, but for a plus that marks a digit.
    Characters,
    /// `|   7 |   1 |`: every second character between bars, where a space is an empty cell.
    Columns,
}

impl Cut {
    /// The dialects of CSV, in the order in which they are tried.
    pub const CSV: [Self; 3] = [Self::Fields(b';'), Self::Fields(b','), Self::Fields(b'\t')];

    /// The cells, or none if the text lacks what would part them.
    pub(crate) fn cells(self, text: &str) -> Option<Vec<&str>> {
        Some(match self {
            Self::Fields(separator) if text.as_bytes().contains(&separator) => {
                Some(fields(text, separator)).filter(|fields| fields.len() > 1)?
            }
            Self::Fields(_) => return None,
            Self::Compartments => compartments(text)?.map(str::trim).collect(),
            Self::Words => {
                let words = text.split(|c: char| c.is_whitespace() || is_bar(c) || c == '=');
                let words = words.flat_map(|word| {
                    let is_starred = word.contains(char::is_alphanumeric);
                    word.split(move |c| is_starred && c == '*')
                });
                words.filter(|word| !word.is_empty()).collect()
            }
            Self::JoinedWords => {
                text.split_whitespace().filter(|word| !word.chars().all(is_bar)).collect()
            }
            Self::Characters => {
                let is_digit = |c: char| c.is_ascii_digit() && c != '0';
                let is_cell = |&(at, mark): &(usize, &str)| {
                    mark != "+" || !text[at + 1..].starts_with(is_digit)
                };
                text.match_indices(|c| !is_gap(c)).filter(is_cell).map(|(_, mark)| mark).collect()
            }
            Self::Columns => {
                let has_gaps = |part: &str| part.bytes().step_by(2).all(|c| c == b' ');
                let is_spaced = |it: &str| it.is_ascii() && it.len() % 2 == 1 && has_gaps(it);
                let parts = compartments(text).filter(|parts| parts.clone().all(is_spaced))?;
                parts.flat_map(|it| (1..it.len()).step_by(2).map(|at| it[at..=at].trim())).collect()
            }
        })
    }
}

/// Whether a character is a vertical rule.
pub(crate) fn is_bar(c: char) -> bool {
    matches!(c, '|' | '!' | '│' | '┃' | '║')
}

/// Whether a character may stand between cells, and is never one.
pub(crate) fn is_gap(c: char) -> bool {
    !c.is_ascii_alphanumeric()
        && c != '.'
        && (c.is_whitespace() || is_bar(c) || "\"'`,;:/[]{}()<>&\\".contains(c))
}

/// The fields without their outer quotes and spaces. A quote within one stays doubled.
fn fields(text: &str, separator: u8) -> Vec<&str> {
    thread_local! {
        /// Making a reader takes longer than reading a row.
        static READER: RefCell<Option<(u8, Reader)>> = const { RefCell::new(None) };
    }
    READER.with_borrow_mut(|kept| {
        kept.take_if(|(own, _)| *own != separator);
        let make = || (separator, ReaderBuilder::new().delimiter(separator).build());
        let (_, reader) = kept.get_or_insert_with(make);
        reader.reset();
        let (mut fields, mut start, mut end, mut unquoted) = (Vec::new(), 0, 0, [0; 64]);
        loop {
            let (result, read, _) = reader.read_field(&text.as_bytes()[end..], &mut unquoted);
            end += read;
            match result {
                ReadFieldResult::Field { record_end } => {
                    let field = text[start..end - usize::from(!record_end)].trim();
                    let inner = field.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
                    fields.push(inner.unwrap_or(field).trim());
                    start = end;
                }
                ReadFieldResult::End => return fields,
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            }
        }
    })
}

fn compartments(text: &str) -> Option<impl Iterator<Item = &str> + Clone> {
    let text = Some(text.trim()).filter(|text| text.matches(is_bar).count() >= 2)?;
    let inner = text.strip_prefix(is_bar).unwrap_or(text);
    let parts = inner.strip_suffix(is_bar).unwrap_or(inner).split(is_bar);
    let is_padded = text.contains(' ');
    // Among compartments that are padded, two bars in a row are one heavy rule.
    Some(parts.filter(move |part| !part.is_empty() || !is_padded))
}
