//! The question that only a Latin square can be asked, and pairs and fields as answers.

use super::{Field, Latin, Pair};
use crate::ask::{Answer, AnswerSink, Form, NamedDrawing, Profile, Question};
use crate::drawing::{Drawing, Square};
use crate::{Error, Runner, SearchResult, Table};

/// Finds an orthogonal mate: see [`Latin::mate`].
#[derive(Clone, Copy, Debug, Default)]
pub struct FindMate;

impl Question<Latin> for FindMate {
    fn answer(
        &self,
        runner: &mut Runner<Latin>,
        puzzle: &Latin,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let result;
        (result, runner.stats) = puzzle.mate(&runner.settings)?;
        sink.send_all(Answer::of_search(result, |mate| vec![Answer::Solution(draw(&mate))]));
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile { notes_faults: false, ..Profile::DRAWN }
    }
}

impl SearchResult<Pair> {
    /// The two squares of a pair of some order. People also get both in one square.
    #[doc(hidden)]
    pub fn into_answers(self, order: usize, form: Form) -> Vec<Answer> {
        Answer::of_search(self, |pair| {
            let names = ["S".into(), "T".into(), format!("S + {order} x T")];
            let shown =
                names.into_iter().zip(pair.draw()).take(if form == Form::Drawn { 3 } else { 2 });
            shown
                .map(|(name, drawing)| {
                    Answer::Named(NamedDrawing { name, is_labelled: false, drawing })
                })
                .collect()
        })
    }
}

impl Field {
    /// The field's two tables, and then its orthogonal squares.
    #[doc(hidden)]
    pub fn answers(&self) -> impl Iterator<Item = Answer> {
        let tables = [("addition", self.sums()), ("multiplication", self.products())];
        let squares = (1..).zip(self.squares()).map(|(k, square)| {
            let mark = if self.is_sudoku(&square) { " (Sudoku)" } else { "" };
            (format!("square {k}{mark}"), draw(&square))
        });
        let all = tables.map(|(name, table)| (name.into(), draw(table))).into_iter().chain(squares);
        all.map(|(name, drawing)| Answer::Named(NamedDrawing { name, is_labelled: true, drawing }))
    }
}

fn draw(table: &Table<u32>) -> Drawing {
    Drawing::grid(table.map(|_, &number| Square::number(number)))
}
