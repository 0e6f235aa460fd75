//! How many solutions there are.

use std::path::PathBuf;

use quadrille_engine::LongRun;

use super::{Answer, AnswerSink, Profile, Question};
use crate::error::refuse;
use crate::{Error, Model, Runner};

/// Counts the solutions.
#[derive(Clone, Debug, Default)]
pub struct CountSolutions {
    /// Whether those that a symmetry maps to each other count as one.
    pub classes: bool,
    /// The folder for a certificate. It goes with neither classes nor a long run.
    pub certificate: Option<PathBuf>,
    /// A shard or a checkpoint.
    pub long_run: Option<LongRun>,
}

impl<M: Model> Question<M> for CountSolutions {
    fn answer(
        &self,
        runner: &mut Runner<M>,
        puzzle: &M,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let count = match (self.classes, &self.certificate, &self.long_run) {
            (false, None, None) => runner.count(puzzle)?,
            (true, None, None) => runner.count_classes(puzzle)?,
            (false, Some(folder), None) => runner.certified_count(puzzle, folder)?,
            (classes, None, Some(run)) => {
                let count = if classes { Runner::count_classes_long } else { Runner::count_long };
                sink.send_all(Answer::of_long_run(count(runner, puzzle, run)?, run));
                return Ok(());
            }
            _ => refuse!("a certificate comes from one whole run that counts every solution"),
        };
        sink.send_all([Answer::Count(count)]);
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile::PLAIN
    }
}
