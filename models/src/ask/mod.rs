//! Questions as values, and their answers as one type. The command line is a thin front over this.
//!
//! A [`Question`] is asked of one puzzle by [`Runner::ask`]. It sends [`Answer`]s to a sink as they
//! come, and each of those serialises to an object of the JSON output.
//!
//! ```
//! use quadrille_models::ask::{AnswerSink, CountSolutions, Form};
//! use quadrille_models::{Runner, queens::Queens};
//!
//! let mut objects = Vec::new();
//! let mut keep = |answer| {
//!     objects.push(serde_json::to_string(&answer).unwrap());
//!     std::ops::ControlFlow::Continue(())
//! };
//! let mut sink = AnswerSink::new(Form::Data, &mut keep);
//! Runner::default().ask(&Queens::new(8)?, &CountSolutions::default(), &mut sink)?;
//! assert_eq!(objects, [r#"{"count":"92","complete":true}"#]);
//! # Ok::<(), quadrille_models::Error>(())
//! ```

mod answer;
mod best;
mod by_cost;
mod candidates;
mod count;
mod draw;
mod estimate;
mod inspect;
mod json;
mod list;
mod marginals;
pub mod numbers;
pub(crate) mod steps;
mod symmetries;
mod verdict;

use std::ops::ControlFlow;

use crate::{Error, Model, Runner};
pub use answer::{Answer, Conclusion, NamedDrawing, Report};
pub use best::FindBest;
pub use by_cost::CountByCost;
pub use candidates::FindCandidates;
pub use count::CountSolutions;
pub use draw::DrawPuzzle;
pub use estimate::EstimateCount;
pub use inspect::{Export, ExportFormat, Exported, Lint};
pub use list::{DrawSamples, ListSolutions};
pub use marginals::CountMarginals;
pub use symmetries::FindSymmetries;
pub use verdict::{CheckUnique, Explain, Verify};

/// Something that can be asked of a puzzle. Most are for every model, and some for one.
pub trait Question<M: Model>: Sync {
    /// Sends the parts of the answer to a sink. Call [`Runner::ask`] in place of this.
    fn answer(
        &self,
        runner: &mut Runner<M>,
        puzzle: &M,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error>;

    /// What is known of the answer beforehand.
    fn profile(&self) -> Profile;
}

/// What a front end must know of a question before it asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Profile {
    /// How many parts the answer has.
    pub length: Length,
    /// Whether those can be drawn as a picture.
    pub is_drawn: bool,
    /// Whether a trace can follow its search.
    pub is_traced: bool,
    /// Whether a plain reason why there is no solution gets a note, since the answer would not give it.
    pub notes_faults: bool,
}

/// How many parts an answer has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// One, or a few that belong together.
    One,
    /// A list that fits in memory.
    Several,
    /// A list of any length.
    Unbounded,
}

impl Profile {
    /// An answer in one part that is not drawn.
    pub const PLAIN: Self =
        Self { length: Length::One, is_drawn: false, is_traced: true, notes_faults: true };
    /// One that is.
    pub const DRAWN: Self = Self { is_drawn: true, ..Self::PLAIN };

    /// The same for a list of any length, unless it has one part at most.
    pub(crate) fn listing(self, is_single: bool) -> Self {
        Self { length: if is_single { Length::One } else { Length::Unbounded }, ..self }
    }
}

/// What the answers are wanted for. A question leaves out what that has no use for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// One line each. This is the quickest.
    Line,
    /// To be serialised.
    Data,
    /// To be laid out or drawn for people.
    Drawn,
}

/// Takes the parts of an answer as they come.
pub struct AnswerSink<'a> {
    form: Form,
    take: &'a mut (dyn FnMut(Answer) -> ControlFlow<()> + Send),
}

impl<'a> AnswerSink<'a> {
    /// `take` breaks if it can take no more.
    pub fn new(form: Form, take: &'a mut (dyn FnMut(Answer) -> ControlFlow<()> + Send)) -> Self {
        Self { form, take }
    }

    /// What the answers are wanted for.
    pub fn form(&self) -> Form {
        self.form
    }

    /// Passes on one part of a list, and breaks if the list should end.
    pub fn send(&mut self, answer: Answer) -> ControlFlow<()> {
        (self.take)(answer)
    }

    /// Passes on parts for as long as they are taken.
    pub fn send_all(&mut self, answers: impl IntoIterator<Item = Answer>) {
        let _ = answers.into_iter().try_for_each(&mut *self.take);
    }

    /// Passes on a report, after which nothing needs to stop.
    pub fn report(&mut self, report: impl Report + 'static) {
        self.send_all([Answer::report(report)]);
    }
}

impl std::fmt::Debug for AnswerSink<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("AnswerSink").field("form", &self.form).finish_non_exhaustive()
    }
}

impl<M: Model> Runner<M> {
    /// Answers a question about a puzzle. A stop before any answer is an answer too.
    #[doc(hidden)]
    pub fn ask(
        &mut self,
        puzzle: &M,
        question: &dyn Question<M>,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let (form, mut may_note) = (sink.form, question.profile().notes_faults);
        let mut take = |answer: Answer| {
            // A puzzle with a solution has no contradiction, and a batch is spared the look for one.
            if std::mem::take(&mut may_note) && !answer.has_solution() {
                sink.send_all(puzzle.contradiction().map(Answer::no_solution_for));
            }
            sink.send(answer)
        };
        let mut sink = AnswerSink::new(form, &mut take);
        match question.answer(self, puzzle, &mut sink) {
            Err(error) if let Some(stop) = error.stop() => {
                sink.send_all([Answer::Stopped { stop, found_any: false }])
            }
            outcome => outcome?,
        }
        Ok(())
    }
}
