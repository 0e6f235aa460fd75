//! The questions about a puzzle's problem that need no search.

use std::io::{self, Write};

use quadrille_engine::{Problem, Subproblem, formats};

use super::{Answer, AnswerSink, Profile, Question};
use crate::model::Variables;
use crate::{Error, Finding, Model, Runner, lint};

/// Lists likely mistakes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lint;

impl<M: Model> Question<M> for Lint {
    fn answer(
        &self,
        _: &mut Runner<M>,
        puzzle: &M,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let worded = |finding: &Finding| (finding.mistake().to_string(), finding.to_string());
        let mut findings = match puzzle.contradiction() {
            Some(cause) => vec![("contradiction".into(), cause)],
            None if let Some(variables) = puzzle.variables() => {
                let is_refuted =
                    puzzle.encode().is_ok_and(|it| it.option_count() == 0 && it.item_count() > 0);
                let clash =
                    ("contradiction".into(), "the constraints clash; `explain` says which".into());
                let free = |name| {
                    (
                        "unconstrained-variable".into(),
                        format!("no constraint ties `{name}` to another variable"),
                    )
                };
                is_refuted
                    .then_some(clash)
                    .into_iter()
                    .chain(variables.unconstrained.iter().map(free))
                    .collect()
            }
            None if puzzle.is_compiled() => Vec::new(),
            None => lint(&puzzle.encode()?.with_values(drop)).iter().map(worded).collect(),
        };
        findings.extend(puzzle.mistakes());
        sink.send_all([Answer::Findings(findings)]);
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile { notes_faults: false, ..Profile::PLAIN.listing(false) }
    }
}

/// Gives the problem, to be written in a format.
#[derive(Clone, Copy, Debug)]
pub struct Export(pub ExportFormat);

/// What a problem can be written as. See [`formats`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// Knuth's format of items and options.
    Dlx,
    /// The same, within the limits of Knuth's programs.
    Knuth,
    /// DIMACS CNF.
    Cnf,
}

impl<M: Model> Question<M> for Export {
    fn answer(
        &self,
        runner: &mut Runner<M>,
        puzzle: &M,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let (problem, subproblem) = runner.encode(puzzle)?;
        // An export without the forbidden options numbers the others anew.
        let has_comments = self.0 == ExportFormat::Dlx && subproblem.forbidden().is_empty();
        let variables = puzzle.variables().filter(|_| has_comments).map(Box::new);
        let exported =
            Exported { problem: problem.with_values(drop), subproblem, format: self.0, variables };
        sink.send_all([Answer::Exported(exported)]);
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile::PLAIN.listing(false)
    }
}

/// A problem that is yet to be written, since its text may be far larger than it is.
#[derive(Debug)]
pub struct Exported {
    problem: Problem,
    subproblem: Subproblem,
    format: ExportFormat,
    /// Comments say which options give each of their values.
    variables: Option<Box<Variables>>,
}

impl Exported {
    /// Writes it, unless the format cannot hold it.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let write = match self.format {
            ExportFormat::Dlx => formats::write_dlx,
            ExportFormat::Knuth => formats::write_knuth,
            ExportFormat::Cnf => formats::write_cnf,
        };
        write(&self.problem, &self.subproblem, &mut *out)?;
        let Some(variables) = &self.variables else { return Ok(()) };
        variables.values.iter().try_for_each(|value| match &value.options {
            None => writeln!(out, "| {} in every solution", variables.binding(value)),
            Some(options) => {
                let numbers = Vec::from_iter(options.iter().map(ToString::to_string)).join(",");
                writeln!(out, "| {} in options {numbers}", variables.binding(value))
            }
        })
    }

    /// The same as a string.
    pub fn text(&self) -> io::Result<String> {
        let mut text = Vec::new();
        self.write(&mut text)?;
        String::from_utf8(text).map_err(io::Error::other)
    }
}
