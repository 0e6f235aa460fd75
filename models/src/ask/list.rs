//! The solutions themselves: all of them, or random ones.

use super::{Answer, AnswerSink, Form, Profile, Question};
use crate::{Error, Model, Runner};

/// Lists the solutions, up to the runner's solution limit.
#[derive(Clone, Copy, Debug, Default)]
pub struct ListSolutions {
    /// Whether only one is listed of those that symmetries map to each other.
    pub classes: bool,
    /// Whether that limit is 1, so that the answer is no list.
    pub is_single: bool,
}

impl<M: Model> Question<M> for ListSolutions {
    fn answer(
        &self,
        runner: &mut Runner<M>,
        puzzle: &M,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let send = |solution| sink.send(shown(puzzle, &solution, sink.form()));
        let count = match self.classes && !self.is_single {
            true => runner.for_each_class(puzzle, send)?,
            false => runner.for_each(puzzle, send)?,
        };
        sink.send_all(Answer::end_of_solutions(&count));
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile::DRAWN.listing(self.is_single)
    }
}

/// Draws solutions uniformly.
#[derive(Clone, Copy, Debug)]
pub struct DrawSamples {
    /// The number of draws.
    pub wanted: u64,
    /// The same seed gives the same draws.
    pub seed: u64,
}

impl<M: Model> Question<M> for DrawSamples {
    fn answer(
        &self,
        runner: &mut Runner<M>,
        puzzle: &M,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let send = |solution| sink.send(shown(puzzle, &solution, sink.form()));
        let count = runner.sample(puzzle, self.wanted, self.seed, send)?;
        sink.send_all(Answer::end_of_solutions(&count));
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile { is_traced: false, ..Profile::DRAWN.listing(self.wanted == 1) }
    }
}

fn shown<M: Model>(puzzle: &M, solution: &M::Solution, form: Form) -> Answer {
    match form {
        Form::Line => Answer::Line(puzzle.line(solution)),
        Form::Data | Form::Drawn => Answer::Solution(puzzle.draw(solution)),
    }
}
