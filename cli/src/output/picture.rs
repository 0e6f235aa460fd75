//! The `svg` and `html` formats.

use std::io::{self, Write};

use quadrille_models::ask::Answer;
use quadrille_models::drawing::{Drawing, Pages, svg_sheet};

use super::{Place, Style};
use crate::status::Failure;

const MAX_DRAWINGS: usize = 1000;
const PER_PAGE: u16 = 6;

#[derive(Debug)]
pub enum Picture {
    /// One document, which is written when all answers are in. Each entry has a caption.
    Sheet(Vec<(String, Option<Drawing>)>),
    Pages(Pages),
}

impl Picture {
    pub(super) fn pages(style: Style) -> Self {
        Self::Pages(Pages::new(
            style.title.unwrap_or_default(),
            style.per_page.unwrap_or(PER_PAGE).into(),
        ))
    }

    pub(super) fn add(
        &mut self,
        out: &mut impl Write,
        place: Place<'_>,
        answer: Answer,
    ) -> Result<(), Failure> {
        // On paper, only its number leads from a puzzle without a name to its answer.
        let number = matches!(self, Self::Pages(_)) && place.origin.line.is_some();
        let name = place.origin.name.clone().or(number.then(|| place.problem.to_string()));
        let is_cut_short = matches!(answer, Answer::Stopped { found_any: true, .. });
        let caption = (name.filter(|_| place.first).into_iter())
            .chain(answer.heading().map(String::from))
            .chain(answer.caption().or(answer.grade()).map(String::from))
            .chain(is_cut_short.then(|| "stopped: there may be more".into()))
            .collect::<Vec<_>>()
            .join(": ");
        let mut drawings = Vec::from_iter(answer.into_drawings().into_iter().map(Some));
        drawings.extend((drawings.is_empty() && !caption.is_empty()).then_some(None));
        for drawing in drawings {
            match self {
                Self::Pages(pages) => {
                    out.write_all(pages.add(&caption, drawing.as_ref()).as_bytes())?
                }
                Self::Sheet(entries) if entries.len() < MAX_DRAWINGS => {
                    entries.push((caption.clone(), drawing))
                }
                Self::Sheet(_) => {
                    return Err(Failure::usage(format_args!(
                        "a picture holds at most {MAX_DRAWINGS} drawings; ask for fewer, or use --format html"
                    )));
                }
            }
        }
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        match self {
            Self::Sheet(entries) => entries.is_empty(),
            Self::Pages(pages) => pages.is_empty(),
        }
    }

    /// Writes what is left to be written at the end.
    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let text = match self {
            Self::Sheet(entries) => svg_sheet(
                entries.iter().map(|(caption, drawing)| (caption.as_str(), drawing.as_ref())),
            ),
            Self::Pages(pages) => pages.end(),
        };
        out.write_all(text.as_bytes())
    }
}
