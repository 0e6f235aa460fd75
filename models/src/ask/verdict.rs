//! Whether there is exactly one solution, why, and whether a certificate proves it.

use std::path::PathBuf;

use quadrille_engine::{Stop, Verification};
use serde_json::{Value, json};

use super::{Answer, AnswerSink, Conclusion, Form, Profile, Question, Report};
use crate::{Error, Model, Runner};

/// Gives the verdict: no solution, one, or more.
#[derive(Clone, Debug, Default)]
pub struct CheckUnique {
    /// The folder for a certificate.
    pub certificate: Option<PathBuf>,
}

impl<M: Model> Question<M> for CheckUnique {
    fn answer(
        &self,
        runner: &mut Runner<M>,
        puzzle: &M,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let verdict = match &self.certificate {
            Some(folder) => runner.certified_verdict(puzzle, folder)?,
            None => runner.verdict(puzzle)?,
        };
        sink.send_all([match sink.form() {
            Form::Line => Answer::BareVerdict(verdict.map(drop)),
            _ => Answer::Verdict(Box::new(verdict.map(|solution| puzzle.draw(&solution)))),
        }]);
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile::DRAWN
    }
}

/// Gives the verdict with its reasons.
#[derive(Clone, Copy, Debug, Default)]
pub struct Explain;

impl<M: Model> Question<M> for Explain {
    fn answer(
        &self,
        runner: &mut Runner<M>,
        puzzle: &M,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        sink.send_all([Answer::Explanation(Box::new(runner.explain(puzzle)?))]);
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile { notes_faults: false, ..Profile::PLAIN }
    }
}

/// Checks a certificate.
#[derive(Clone, Debug)]
pub struct Verify {
    /// Its folder.
    pub certificate: PathBuf,
}

impl<M: Model> Question<M> for Verify {
    fn answer(
        &self,
        runner: &mut Runner<M>,
        puzzle: &M,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        sink.report(runner.verify(puzzle, &self.certificate)?);
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile { is_traced: false, ..Profile::PLAIN }
    }
}

impl Report for Verification {
    fn line(&self) -> String {
        match self {
            Self::Exactly(count) => format!("verified {count}"),
            Self::AtLeast(count) => format!("verified >={count}"),
            Self::Rejected(_) => "rejected".into(),
            Self::Stopped(_) => "unknown".into(),
        }
    }

    fn data(&self) -> Value {
        match self {
            Self::Exactly(count) | Self::AtLeast(count) => {
                let is_complete = matches!(self, Self::Exactly(_));
                json!({"verified": true, "count": count.to_string(), "complete": is_complete})
            }
            Self::Rejected(reason) => json!({"verified": false, "reason": reason}),
            Self::Stopped(stop) => json!({"verified": false, "reason": stop.to_string()}),
        }
    }

    fn conclusion(&self) -> Conclusion {
        if let Self::Rejected(_) = self { Conclusion::No } else { Conclusion::Answered }
    }

    fn stop(&self) -> Option<Stop> {
        if let Self::Stopped(stop) = self { Some(*stop) } else { None }
    }

    fn fault(&self) -> Option<String> {
        if let Self::Rejected(reason) = self { Some(reason.clone()) } else { None }
    }
}
