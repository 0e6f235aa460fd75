//! A puzzle as it stands.

use super::{Answer, AnswerSink, Profile, Question};
use crate::error::refuse;
use crate::{Error, Model, Runner};

/// Gives the puzzle itself, unsolved.
#[derive(Clone, Copy, Debug, Default)]
pub struct DrawPuzzle {
    /// Whether to say how hard it is.
    pub is_graded: bool,
}

impl<M: Model> Question<M> for DrawPuzzle {
    fn answer(
        &self,
        runner: &mut Runner<M>,
        puzzle: &M,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let Some(drawing) = puzzle.draw_unsolved() else {
            refuse!("this problem has no board to draw; `export` prints it");
        };
        let grade = self.is_graded.then(|| puzzle.grade(runner)).transpose()?;
        sink.send_all([Answer::Puzzle(
            grade.into_iter().fold(drawing, |it, grade| it.with_grade(grade)),
        )]);
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile { notes_faults: false, is_traced: false, ..Profile::DRAWN }
    }
}
