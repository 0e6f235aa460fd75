//! The questions that only a Sudoku can be asked.

use quadrille_engine::Verdict;

use super::draw::Printed;
use super::reports::{Equivalence, StateGrid};
use super::{Analyst, Ending, Level, Move, Pattern, Sudoku, View};
use crate::ask::steps::{EndOfPath, NumberedStep};
use crate::ask::{Answer, AnswerSink, Form, Length, Profile, Question};
use crate::error::refuse;
use crate::{Error, Model, Runner};

/// For the questions whose answers do not depend on any solution.
const UNSOLVED: Profile = Profile { notes_faults: false, ..Profile::PLAIN };

/// Shows what the givens alone leave open.
#[derive(Clone, Debug)]
pub enum ShowState {
    /// Each cell's candidates.
    Cells,
    /// A view of the digit with some symbol, or of each digit in turn.
    Digits(fn(u32) -> View, Option<String>),
}

impl Question<Sudoku> for ShowState {
    fn answer(
        &self,
        _: &mut Runner<Sudoku>,
        puzzle: &Sudoku,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let Self::Digits(view, symbol) = self else {
            sink.report(StateGrid { state: puzzle.state(View::Cells)?, symbol: None, place: None });
            return Ok(());
        };
        let (symbols, wanted) =
            (puzzle.symbol_names(), symbol.as_ref().map(|it| puzzle.number(it)));
        if let (Some(symbol), Some(None)) = (symbol, wanted) {
            refuse!("`{symbol}` is none of the symbols {}", symbols.join(" "));
        }
        let numbers =
            (1..).zip(symbols).filter(|&(number, _)| wanted.is_none_or(|it| it == Some(number)));
        let grid = |(number, symbol)| {
            let (state, place) = (puzzle.state(view(number))?, wanted.is_none().then_some(number));
            Ok(Answer::report(StateGrid { state, symbol: Some(symbol), place }))
        };
        sink.send_all(numbers.map(grid).collect::<Result<Vec<_>, Error>>()?);
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile {
            length: if let Self::Digits(_, None) = self { Length::Several } else { Length::One },
            ..UNSOLVED
        }
    }
}

/// Solves step by step: see [`Analyst::steps`].
#[derive(Clone, Copy, Debug, Default)]
pub struct ShowSteps {
    /// The hardest technique that may be used.
    pub up_to: Option<Level>,
    /// The most guesses that may be open at once.
    pub depth: Option<usize>,
}

impl Question<Sudoku> for ShowSteps {
    fn answer(
        &self,
        runner: &mut Runner<Sudoku>,
        puzzle: &Sudoku,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let (up_to, depth) =
            (self.up_to.unwrap_or(Level::Guesses), self.depth.unwrap_or(usize::MAX));
        let (mut analyst, mut number) = (runner.take_analyst().up_to(up_to).depth(depth), 0);
        let ending = analyst.steps(puzzle, |step| {
            number += 1;
            let name = |step: &Move| puzzle.name_move(step);
            let (made, struck) =
                (step.made.as_ref().and_then(name), step.struck.iter().filter_map(name).collect());
            let (level, depth, text) = (step.level.to_string(), step.depth, step.text);
            sink.send(Answer::report(NumberedStep { number, level, depth, text, made, struck }))
        });
        runner.keep_analyst(analyst);
        match ending? {
            Ending::Solved(grid) => sink.report(EndOfPath("solved", puzzle.draw(&grid))),
            Ending::Stuck(grid) => sink.report(EndOfPath("stuck", puzzle.draw(&grid))),
            Ending::Unsolvable(cause) => {
                sink.send_all([Answer::no_solution_for(cause), Answer::NoSolution])
            }
            Ending::Stopped(stop) => return Err(stop.into()),
        }
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile { length: Length::Several, ..UNSOLVED }
    }
}

/// Gives the hardest technique that is needed: see [`Analyst::rate`].
#[derive(Clone, Copy, Debug, Default)]
pub struct RateByTechnique;

impl Question<Sudoku> for RateByTechnique {
    fn answer(
        &self,
        runner: &mut Runner<Sudoku>,
        puzzle: &Sudoku,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        sink.send_all([if_unique(runner.level(puzzle)?, Answer::report)]);
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile::PLAIN
    }
}

/// Drops the givens that are not needed: see [`Sudoku::minimize`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Minimize {
    /// Shuffles the order in which they are tried.
    pub seed: Option<u64>,
    /// The symmetry that those which are left must have.
    pub pattern: Pattern,
}

impl Question<Sudoku> for Minimize {
    fn answer(
        &self,
        runner: &mut Runner<Sudoku>,
        puzzle: &Sudoku,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let verdict;
        (verdict, runner.stats) = puzzle.minimize_in(self.pattern, self.seed, &runner.settings)?;
        sink.send_all([if_unique(verdict, |minimal| minimal.as_answer(sink.form()))]);
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile::DRAWN
    }
}

/// Gives another form of the puzzle, such as [`Sudoku::canonical`].
#[derive(Clone, Copy, Debug)]
pub struct Transform(pub fn(&Sudoku) -> Result<Sudoku, Error>);

impl Question<Sudoku> for Transform {
    fn answer(
        &self,
        _: &mut Runner<Sudoku>,
        puzzle: &Sudoku,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        sink.send_all([self.0(puzzle)?.as_answer(sink.form())]);
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile { is_drawn: true, ..UNSOLVED }
    }
}

/// Finds a map of the puzzle onto this one.
#[derive(Clone, Debug)]
pub struct FindMapping(pub Sudoku);

impl Question<Sudoku> for FindMapping {
    fn answer(
        &self,
        _: &mut Runner<Sudoku>,
        puzzle: &Sudoku,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let symbols = [puzzle.symbol_names(), self.0.symbol_names()];
        sink.report(Equivalence { mapping: puzzle.mapping_to(&self.0)?, symbols });
        Ok(())
    }

    fn profile(&self) -> Profile {
        UNSOLVED
    }
}

/// Counts the maps that keep the puzzle.
#[derive(Clone, Copy, Debug, Default)]
pub struct CountAutomorphisms;

impl Question<Sudoku> for CountAutomorphisms {
    fn answer(
        &self,
        _: &mut Runner<Sudoku>,
        puzzle: &Sudoku,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        sink.report(puzzle.automorphisms()?);
        Ok(())
    }

    fn profile(&self) -> Profile {
        UNSOLVED
    }
}

impl Sudoku {
    /// The puzzle itself, as the answer to a question that has made it.
    #[doc(hidden)]
    pub fn as_answer(&self, form: Form) -> Answer {
        match form {
            Form::Line => Answer::Line(self.puzzle_line(Printed::RuleLines)),
            Form::Data | Form::Drawn => Answer::Puzzle(self.drawing()),
        }
    }
}

/// An analyst is dear to make, so a runner keeps its last one for the next puzzle.
impl Runner<Sudoku> {
    pub(super) fn level(&mut self, puzzle: &Sudoku) -> Result<Verdict<Level>, Error> {
        let mut analyst = self.take_analyst();
        let verdict = analyst.rate(puzzle);
        self.keep_analyst(analyst);
        verdict
    }

    fn take_analyst(&mut self) -> Analyst {
        let kept = self.kept.take().and_then(|kept| kept.downcast().ok());
        kept.map_or_else(|| Analyst::new(self.settings.clone()), |analyst| *analyst)
    }

    fn keep_analyst(&mut self, analyst: Analyst) {
        self.stats = analyst.stats();
        self.kept = Some(Box::new(analyst));
    }
}

/// The answer for a puzzle with one solution, or else its verdict.
fn if_unique<T>(verdict: Verdict<T>, show: impl FnOnce(T) -> Answer) -> Answer {
    match verdict {
        Verdict::Unique(found) => show(found),
        other => Answer::BareVerdict(other.map(drop)),
    }
}
