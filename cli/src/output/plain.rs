//! The `text` and `line` formats.

use std::io::{self, Write};

use quadrille_models::Usage;
use quadrille_models::drawing::printable;

use super::part::word;
use super::{Figure, Part, Place, estimate};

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
        part: Part,
    ) -> io::Result<()> {
        match &part {
            Part::Count(count) => return writeln!(out, "{count}"),
            Part::Word(verdict) if !self.laid_out => return self.line(out, word(verdict)),
            Part::Subtotal(subtotal) => return writeln!(out, "{subtotal}"),
            Part::Estimate(estimate) if !self.laid_out => {
                return writeln!(out, "{}", estimate::line(estimate));
            }
            Part::Explanation(explanation) if !self.laid_out => {
                let fields: Vec<String> =
                    part.heading().into_iter().chain(explanation.sentences()).collect();
                return self.line(out, &fields.join("\t"));
            }
            Part::Export(export) if self.terminal => {
                return export.text()?.lines().try_for_each(|line| self.line(out, line));
            }
            Part::Export(export) => return export.write(out),
            Part::Findings(findings) => {
                let source =
                    if place.origin.in_batch { place.origin.to_string() } else { String::new() };
                return findings.iter().try_for_each(|(_, finding)| {
                    writeln!(out, "{}", printable(&format!("{source}{finding}")))
                });
            }
            Part::Set { line, numbers } => {
                if place.first && place.problem > 1 {
                    writeln!(out)?;
                }
                line.iter().try_for_each(|line| write!(out, "{line}\t"))?;
                let words = |numbers: &Vec<u32>| {
                    numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(" ")
                };
                return writeln!(out, "{}", numbers.as_ref().map_or("none".into(), words));
            }
            Part::Figure(figure) if figure.is_extra && !self.laid_out => return Ok(()),
            Part::Stopped { found_any: true, .. } => return Ok(()),
            _ => {}
        }
        let new_problem = place.first && place.problem > 1;
        let is_set_off = self.laid_out && !place.first && !matches!(part, Part::Report(_));
        if (new_problem && (self.many || self.laid_out)) || is_set_off {
            writeln!(out)?;
        }
        if let Some(name) = place.origin.name.as_ref().filter(|_| self.laid_out && place.first) {
            writeln!(out, "#{}", printable(name))?;
        }
        for heading in part.heading().into_iter().chain(part.caption().filter(|_| self.laid_out)) {
            writeln!(out, "{}", printable(&heading))?;
        }
        match part {
            Part::Estimate(estimate) => out.write_all(estimate::text(&estimate).as_bytes()),
            Part::Explanation(explanation) => {
                explanation.sentences().iter().try_for_each(|it| writeln!(out, "{}", printable(it)))
            }
            Part::Report(report) if self.laid_out => out.write_all(report.text.as_bytes()),
            Part::Report(report) => self.line(out, &report.line),
            Part::Line(line) => self.line(out, &line),
            Part::Marginals(usage) => {
                let Usage { problem, marginals, .. } = *usage;
                problem.options().try_for_each(|option| {
                    self.line(out, &format!("{}\t{}", marginals.of(option), problem.spell(option)))
                })
            }
            Part::Stage(stage) => {
                let step =
                    stage.swap.map_or("start".into(), |(one, other)| format!("swap {one} {other}"));
                match self.laid_out {
                    true => write!(out, "{step}: total error {}\n{}", stage.error(), stage.text()),
                    false => writeln!(out, "{step}\t{}\t{}", stage.error(), stage.drawing().line()),
                }
            }
            _ if self.laid_out => {
                let texts: Vec<String> =
                    part.into_drawings().iter().map(|drawing| drawing.text(self.colour)).collect();
                out.write_all(texts.join("\n").as_bytes())
            }
            Part::Solution(drawing) | Part::Puzzle(drawing) | Part::Ranked { drawing, .. } => {
                self.line(out, &drawing.line())
            }
            Part::Figure(Figure { is_labelled: false, drawing, .. }) => {
                self.line(out, &drawing.line())
            }
            Part::Figure(Figure { name, drawing, .. }) => {
                writeln!(out, "{name}\t{}", drawing.line())
            }
            _ => Ok(()),
        }
    }

    /// A line with users' text: exactly as it is for a program, and made harmless for a terminal.
    fn line(&self, out: &mut impl Write, text: &str) -> io::Result<()> {
        out.write_all(if self.terminal { printable(text) } else { text.into() }.as_bytes())?;
        out.write_all(b"\n")
    }
}
