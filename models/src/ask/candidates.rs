//! What occurs in at least one solution.

use quadrille_engine::{OptionId, Problem};
use serde_json::{Value, json};

use super::{Answer, AnswerSink, Form, Profile, Question, Report};
use crate::drawing::{Drawing, Square};
use crate::{Binding, Candidates, Error, Model, Runner, Symbols, Table};

/// Finds what is still possible, without counting: see [`Runner::candidates`].
#[derive(Clone, Copy, Debug, Default)]
pub struct FindCandidates {
    /// Whether the puzzles have numbers in cells. Their answers are then one line each, and can be drawn.
    pub has_cells: bool,
}

impl<M: Model> Question<M> for FindCandidates {
    fn answer(
        &self,
        runner: &mut Runner<M>,
        puzzle: &M,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let answers = match (runner.candidates(puzzle)?, puzzle.cell_clues()) {
            (Some(Candidates::Cells(numbers, forced)), Some(clues)) => {
                let greatest = numbers.values().iter().flatten().copied().fold(1, u32::max);
                let cells = CellCandidates { numbers, forced, greatest, symbols: clues.symbols };
                vec![match sink.form() {
                    Form::Drawn => {
                        Answer::Solution(cells.drawn(puzzle.draw_unsolved(), &clues.givens))
                    }
                    Form::Line | Form::Data => Answer::report(cells),
                }]
            }
            (Some(Candidates::Values(values, omitted)), _) => [Answer::report(Values(values))]
                .into_iter()
                .chain(Answer::omission(&omitted))
                .collect(),
            (Some(Candidates::Options(problem, options)), _) => {
                vec![Answer::report(Options(problem.with_values(drop), options))]
            }
            _ => vec![Answer::NoSolution],
        };
        sink.send_all(answers);
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile {
            is_traced: false,
            is_drawn: self.has_cells,
            ..Profile::PLAIN.listing(self.has_cells)
        }
    }
}

#[derive(Debug)]
struct CellCandidates {
    numbers: Table<Vec<u32>>,
    forced: Table<u32>,
    greatest: u32,
    symbols: Option<Symbols>,
}

impl CellCandidates {
    fn drawn(&self, board: Option<Drawing>, givens: &Table<u32>) -> Drawing {
        let symbols = self.symbols.clone().unwrap_or(Symbols::decimal(1));
        let board = board.unwrap_or_else(|| Drawing::numbers(givens, givens));
        board.with_squares(|cell, own| match self.forced[cell] {
            _ if givens[cell] > 0 || self.numbers[cell].is_empty() => own.clone(),
            // A cell of kings may also stay empty.
            0 if let [only] = self.numbers[cell][..] => {
                Square::name(format!("{}?", self.name(only)))
            }
            0 => Square::marks(&self.numbers[cell], self.greatest, &symbols),
            number => Square::in_symbols(number, &symbols).marked(),
        })
    }

    fn name(&self, number: u32) -> String {
        self.symbols.as_ref().map_or(number.to_string(), |it| it.of(number).to_string())
    }
}

impl Report for CellCandidates {
    /// With symbols of one character, each has its own place in each cell.
    fn line(&self) -> String {
        let listed = |own: &Vec<u32>| match own.is_empty() {
            true => ".".into(),
            false => Vec::from_iter(own.iter().map(|&it| self.name(it))).join("|"),
        };
        let placed = |own: &Vec<u32>| {
            String::from_iter(
                (1..=self.greatest)
                    .map(|it| if own.contains(&it) { self.name(it) } else { ".".into() }),
            )
        };
        let row = |row| Vec::from_iter(self.numbers.row(row).iter().map(listed)).join(" ");
        let rows = || Vec::from_iter((0..self.numbers.rows()).map(row));
        match &self.symbols {
            Some(symbols) if symbols.are_decimal() => rows().join(" "),
            Some(_) => self.numbers.values().iter().map(placed).collect(),
            None => rows().join(" / "),
        }
    }

    fn data(&self) -> Value {
        let cell = |own: &Vec<u32>| Value::from_iter(own.iter().map(|&it| self.name(it)));
        let rows = (0..self.numbers.rows())
            .map(|row| Value::from_iter(self.numbers.row(row).iter().map(cell)));
        let forced =
            self.forced.numbers().map(|(cell, number)| format!("{cell}={}", self.name(number)));
        json!({"candidates": Value::from_iter(rows), "forced": Value::from_iter(forced)})
    }
}

#[derive(Debug)]
struct Values(Vec<Binding>);

impl Report for Values {
    fn line(&self) -> String {
        self.0.iter().map(|value| format!("{value}\n")).collect()
    }

    fn data(&self) -> Value {
        let entry = |it: &Binding| json!({"variable": it.variable, "value": it.text});
        json!({"candidates": Value::from_iter(self.0.iter().map(entry))})
    }
}

#[derive(Debug)]
struct Options(Problem, Vec<OptionId>);

impl Report for Options {
    fn line(&self) -> String {
        self.1.iter().map(|&option| format!("{}\n", self.0.spell(option))).collect()
    }

    fn text(&self) -> String {
        Drawing::options(self.1.iter().map(|&it| (it, self.0.spell(it).to_string())).collect())
            .text(false)
    }

    fn data(&self) -> Value {
        let entry = |&it: &OptionId| json!({"number": it.index() + 1, "option": self.0.spell(it).to_string()});
        json!({"candidates": Value::from_iter(self.1.iter().map(entry))})
    }
}
