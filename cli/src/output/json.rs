//! The `json` format.

use std::io::{self, Write};

use quadrille_models::ask::Answer;
use quadrille_models::drawing::is_obeyed;
use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter};

use super::Place;

#[derive(Serialize)]
struct Object<'a> {
    problem: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(flatten)]
    answer: &'a Answer,
}

pub(super) fn write(out: &mut impl Write, place: Place<'_>, answer: &Answer) -> io::Result<()> {
    // A problem that its format cannot hold must not leave half an object.
    if let Answer::Exported(exported) = answer {
        exported.write(&mut io::sink())?;
    }
    let object = Object { problem: place.problem, name: place.origin.name.as_deref(), answer };
    object.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, AllControlsEscaped))?;
    writeln!(out)
}

/// JSON lets the controls above U+007E and those of text direction stand, but a terminal obeys them.
struct AllControlsEscaped;

impl Formatter for AllControlsEscaped {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        mut text: &str,
    ) -> io::Result<()> {
        while let Some((at, control)) = text.char_indices().find(|&(_, c)| is_obeyed(c)) {
            write!(out, "{}\\u{:04x}", &text[..at], u32::from(control))?;
            text = &text[at + control.len_utf8()..];
        }
        CompactFormatter.write_string_fragment(out, text)
    }
}
