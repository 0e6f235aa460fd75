//! The `text` and `line` formats.

use std::io::{self, Write};

use quadrille_models::ask::{Answer, NamedDrawing};
use quadrille_models::drawing::printable;

use super::Place;

#[derive(Debug)]
pub struct Plain {
    /// `text`, and not `line`.
    pub laid_out: bool,
    /// Whether a problem may have many solutions, so that problems need parting.
    pub many: bool,
    pub terminal: bool,
    pub colour: bool,
}

impl Plain {
    pub(super) fn write(
        &self,
        out: &mut impl Write,
        place: Place<'_>,
        answer: Answer,
    ) -> io::Result<()> {
        match &answer {
            Answer::Count(count) => return writeln!(out, "{count}"),
            Answer::Subtotal(subtotal) => return writeln!(out, "{subtotal}"),
            Answer::BareVerdict(_) if !self.laid_out => {
                return answer.heading().iter().try_for_each(|word| self.line(out, word));
            }
            Answer::Explanation(explanation) if !self.laid_out => {
                let fields =
                    answer.heading().into_iter().map(String::from).chain(explanation.sentences());
                return self.line(out, &Vec::from_iter(fields).join("\t"));
            }
            Answer::Exported(exported) if self.terminal => {
                return self.lines(out, &exported.text()?);
            }
            Answer::Exported(exported) => return exported.write(out),
            Answer::Findings(findings) => {
                let source =
                    if place.origin.in_batch { place.origin.to_string() } else { String::new() };
                return findings.iter().try_for_each(|(_, finding)| {
                    writeln!(out, "{}", printable(&format!("{source}{finding}")))
                });
            }
            Answer::Stopped { found_any: true, .. } => return Ok(()),
            _ => {}
        }
        let new_problem = place.first && place.problem > 1;
        let is_set_off = self.laid_out && !place.first && !matches!(answer, Answer::Report(_));
        if (new_problem && (self.many || self.laid_out)) || is_set_off {
            writeln!(out)?;
        }
        if let Some(name) = place.origin.name.as_ref().filter(|_| self.laid_out && place.first) {
            writeln!(out, "#{}", printable(name))?;
        }
        for heading in answer
            .heading()
            .as_deref()
            .into_iter()
            .chain(answer.caption().filter(|_| self.laid_out))
        {
            writeln!(out, "{}", printable(heading))?;
        }
        match answer {
            Answer::Explanation(explanation) => {
                explanation.sentences().iter().try_for_each(|it| writeln!(out, "{}", printable(it)))
            }
            Answer::Report(report) if self.laid_out => self.lines(out, &report.text()),
            Answer::Report(report) => self.lines(out, &report.line()),
            Answer::Line(line) => self.line(out, &line),
            _ if self.laid_out => {
                let texts: Vec<String> = answer
                    .into_drawings()
                    .iter()
                    .map(|drawing| drawing.text(self.colour))
                    .collect();
                out.write_all(texts.join("\n").as_bytes())
            }
            Answer::Named(NamedDrawing { name, is_labelled: true, drawing }) => {
                writeln!(out, "{name}\t{}", drawing.line())
            }
            _ => answer.into_drawings().iter().try_for_each(|it| self.line(out, &it.line())),
        }
    }

    fn lines(&self, out: &mut impl Write, text: &str) -> io::Result<()> {
        text.lines().try_for_each(|line| self.line(out, line))
    }

    /// A line with users' text: exactly as it is for a program, and made harmless for a terminal.
    fn line(&self, out: &mut impl Write, text: &str) -> io::Result<()> {
        if self.terminal {
            return text.split('\n').try_for_each(|line| writeln!(out, "{}", printable(line)));
        }
        out.write_all(text.as_bytes())?;
        out.write_all(b"\n")
    }
}
