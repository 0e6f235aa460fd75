//! A worked solution, as a person writes it: from the sets of numbers that fit each line, and by trials
//! where those give nothing.
//!
//! Invariant: no step strikes a number that any solution has there. So a trial is shown only if it fails.

mod position;

use quadrille_engine::{Budget, Stop};

use super::Survo;
use crate::ask::steps::{EndOfPath, NumberedStep};
use crate::ask::{Answer, AnswerSink, Length, Profile, Question};
use crate::{Cell, Error, Model, Runner, phrases};
use position::{Position, Step, name};

/// The candidates that are tried by plain steps before a search is, from the cells that have the fewest.
const TRIALS: usize = 24;
/// The most sets of a position in which that is done. Nobody would try such a one by hand.
const MAX_TRIAL_SETS: u64 = 3000;

/// Solves step by step, with a reason for each step.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShowSteps;

impl Question<Survo> for ShowSteps {
    fn answer(
        &self,
        runner: &mut Runner<Survo>,
        puzzle: &Survo,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let budget = Budget::new(&runner.settings);
        let ending = match puzzle.contradiction() {
            Some(cause) => Ok(Err(cause)),
            None => follow(puzzle, &budget, sink),
        };
        runner.stats = budget.stats();
        match ending? {
            Err(cause) => sink.send_all([Answer::no_solution_for(cause), Answer::NoSolution]),
            Ok(reached) if reached.free_cells().next().is_some() => {
                let note = Answer::Note(
                    "the puzzle has several solutions, which differ in the empty cells".into(),
                );
                sink.send_all([Answer::report(EndOfPath("stuck", reached.drawing())), note]);
            }
            Ok(Survo { givens: table, .. }) => {
                puzzle.check(&table).map_err(Error::WrongSolution)?;
                sink.report(EndOfPath("solved", puzzle.draw(&table)));
            }
        }
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile { length: Length::Several, notes_faults: false, ..Profile::PLAIN }
    }
}

/// Sends the steps, and gives the puzzle with all that they have placed; or else a contradiction, in words.
fn follow(
    puzzle: &Survo,
    budget: &Budget,
    sink: &mut AnswerSink<'_>,
) -> Result<Result<Survo, String>, Error> {
    let (mut position, mut number) = (Position::new(puzzle)?, 0);
    loop {
        budget.spend(1)?;
        let reached = Survo { givens: position.table.clone(), ..puzzle.clone() };
        let step = match position.plain_step() {
            Err(cause) => return Ok(Err(cause)),
            Ok(None) => trial(&position, budget)?
                .map_or_else(|| search(&position, &reached, budget), |it| Ok(Some(it)))?,
            Ok(step) => step,
        };
        let Some(step) = step else { return Ok(Ok(reached)) };
        position.apply(&step);
        number += 1;
        let (Step { level, text, made, struck }, name) =
            (step, |(cell, number)| format!("{cell}={number}"));
        let (level, made, struck) =
            (level.into(), made.map(name), struck.into_iter().map(name).collect());
        let step = NumberedStep { number, level, depth: 0, text, made, struck };
        sink.send(Answer::report(step)).continue_value().ok_or(Stop::Cancelled)?;
    }
}

/// The empty cells, from the one with the fewest candidates.
fn open_cells(position: &Position) -> Vec<Cell> {
    let mut cells = Vec::from_iter(position.table.iter().filter(|it| *it.1 == 0).map(|it| it.0));
    cells.sort_by_key(|&cell| position.candidates[cell].len());
    cells
}

/// The shortest trial of a candidate that plain steps refute.
fn trial(position: &Position, budget: &Budget) -> Result<Option<Step>, Stop> {
    let cells = open_cells(position).into_iter().filter(|_| position.size() <= MAX_TRIAL_SETS);
    let candidates =
        cells.flat_map(|cell| position.candidates[cell].iter().map(move |&it| (cell, it)));
    let mut best: Option<(usize, Step)> = None;
    for (cell, number) in candidates.take(TRIALS) {
        let (mut tried, mut placed) = (position.clone(), Vec::new());
        tried.place(cell, number);
        for length in 0..best.as_ref().map_or(usize::MAX, |it| it.0) {
            budget.spend(1)?;
            match tried.plain_step() {
                Ok(None) => break,
                Ok(Some(step)) => {
                    placed.extend(
                        step.made.map(|(cell, number)| format!("{} = {number}", name(cell))),
                    );
                    tried.apply(&step);
                }
                Err(cause) => {
                    let first = if placed.is_empty() {
                        String::new()
                    } else {
                        format!("we would get {}, and then ", phrases::list(placed, "and"))
                    };
                    let text =
                        format!("{} is not {number}: if it were, {first}{cause}", name(cell));
                    best = Some((
                        length,
                        Step { level: "trials", text, made: None, struck: vec![(cell, number)] },
                    ));
                    break;
                }
            }
        }
    }
    Ok(best.map(|it| it.1))
}

/// Strikes all candidates of one cell that are in no solution. None if each is in some.
fn search(position: &Position, reached: &Survo, budget: &Budget) -> Result<Option<Step>, Error> {
    for cell in open_cells(position) {
        let mut struck = Vec::new();
        for &number in &position.candidates[cell] {
            let (mut tried, mut runner) =
                (reached.clone(), Runner::new(budget.settings_left().solution_limit(1)));
            tried.givens[cell] = number;
            let count = runner.count(&tried)?;
            budget.spend(runner.stats().nodes)?;
            struck.extend(count.exact().filter(|it| it.bits() == 0).map(|_| (cell, number)));
        }
        if !struck.is_empty() {
            let numbers = phrases::list(struck.iter().map(|it| it.1.to_string()), "or");
            let text =
                format!("{} is not {numbers}: trials within trials fail in every case", name(cell));
            return Ok(Some(Step { level: "search", text, made: None, struck }));
        }
    }
    Ok(None)
}
