//! The `svg` format. A picture is one document, so it is written when all answers are in.

use std::io::{self, Write};

use quadrille_models::ask::Answer;
use quadrille_models::drawing::{Drawing, svg_sheet};

use super::Place;
use crate::status::Failure;

const MAX_DRAWINGS: usize = 1000;

#[derive(Debug, Default)]
pub struct Picture {
    entries: Vec<(String, Option<Drawing>)>,
}

impl Picture {
    pub(super) fn add(&mut self, place: Place<'_>, answer: Answer) -> Result<(), Failure> {
        let name = place.origin.name.as_deref().filter(|_| place.first);
        let is_cut_short = matches!(answer, Answer::Stopped { found_any: true, .. });
        let caption = name
            .map(String::from)
            .into_iter()
            .chain(answer.heading().map(String::from))
            .chain(answer.caption().map(String::from))
            .chain(is_cut_short.then(|| "stopped: there may be more".into()))
            .collect::<Vec<_>>()
            .join(": ");
        let mut drawings = answer.into_drawings();
        if drawings.is_empty() && !caption.is_empty() {
            self.entries.push((caption.clone(), None));
        }
        self.entries.extend(drawings.drain(..).map(|drawing| (caption.clone(), Some(drawing))));
        if self.entries.len() > MAX_DRAWINGS {
            return Err(Failure::usage(format_args!(
                "a picture holds at most {MAX_DRAWINGS} drawings; ask for fewer with --limit or -n, or give fewer puzzles"
            )));
        }
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let entries =
            self.entries.iter().map(|(caption, drawing)| (caption.as_str(), drawing.as_ref()));
        out.write_all(svg_sheet(entries).as_bytes())
    }
}
