//! The questions that only a Survo puzzle can be asked, with the forms of their answers.

use serde_json::{Value, json};

pub use super::steps::ShowSteps;
use super::{Rating, Stage, Survo};
use crate::ask::{Answer, AnswerSink, Length, Profile, Question, Report};
use crate::{Error, Runner};

const LIST: Profile = Profile { length: Length::Several, ..Profile::PLAIN };

/// Estimates the difficulty: see [`Survo::rate`].
#[derive(Clone, Copy, Debug, Default)]
pub struct RateBySwaps {
    /// The same seed gives the same rating.
    pub seed: u64,
}

impl Question<Survo> for RateBySwaps {
    fn answer(
        &self,
        runner: &mut Runner<Survo>,
        puzzle: &Survo,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let result;
        (result, runner.stats) = puzzle.rate(self.seed, &runner.settings)?;
        sink.send_all(Answer::of_search(result, |rating| vec![Answer::report(rating)]));
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile::PLAIN
    }
}

impl Report for Rating {
    fn line(&self) -> String {
        format!("{self} {}", "*".repeat(self.stars() as usize))
    }

    fn data(&self) -> Value {
        json!({"md": self.mean(), "stars": self.stars(), "runs": self.runs})
    }
}

/// Shows the table after each swap of the swap method.
#[derive(Clone, Debug, Default)]
pub struct ShowSwaps {
    /// The swaps to make. Without any, it finds some that solve the puzzle.
    pub swaps: Option<Vec<(u32, u32)>>,
    /// The same seed finds the same.
    pub seed: u64,
}

impl Question<Survo> for ShowSwaps {
    fn answer(
        &self,
        runner: &mut Runner<Survo>,
        puzzle: &Survo,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let answers = |stages: Vec<Stage>| stages.into_iter().map(Answer::report).collect();
        sink.send_all(match &self.swaps {
            Some(swaps) => answers(puzzle.apply_swaps(swaps)?),
            None => {
                let result;
                (result, runner.stats) = puzzle.find_swaps(self.seed, &runner.settings)?;
                Answer::of_search(result, answers)
            }
        });
        Ok(())
    }

    fn profile(&self) -> Profile {
        LIST
    }
}

impl Stage {
    fn title(&self) -> String {
        self.swap.map_or("start".into(), |(one, other)| format!("swap {one} {other}"))
    }
}

impl Report for Stage {
    fn line(&self) -> String {
        format!("{}\t{}\t{}", self.title(), self.error(), self.drawing().line())
    }

    fn text(&self) -> String {
        let gap = if self.swap.is_some() { "\n" } else { "" };
        format!("{gap}{}: total error {}\n{}", self.title(), self.error(), Stage::text(self))
    }

    fn data(&self) -> Value {
        json!({
            "swap": self.swap,
            "table": self.drawing(),
            "row_errors": self.row_errors,
            "column_errors": self.column_errors,
            "total_error": self.error(),
        })
    }
}

/// Lists the sets of numbers that fit each line: see [`Survo::for_each_set`].
#[derive(Clone, Copy, Debug, Default)]
pub struct ListSets;

impl Question<Survo> for ListSets {
    fn answer(
        &self,
        _: &mut Runner<Survo>,
        puzzle: &Survo,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        puzzle.for_each_set(|line, numbers| {
            let (line, numbers) = (Some(line.into()), numbers.map(Vec::from));
            sink.send(Answer::report(NumberSet { line, numbers }))
        })
    }

    fn profile(&self) -> Profile {
        Profile::PLAIN.listing(false)
    }
}

/// Numbers with a sum.
#[derive(Clone, Debug)]
pub struct NumberSet {
    /// The line of a puzzle that they fit, if they are for one.
    pub line: Option<String>,
    /// None if that line has no set.
    pub numbers: Option<Vec<u32>>,
}

impl Report for NumberSet {
    fn line(&self) -> String {
        let words =
            |numbers: &Vec<u32>| Vec::from_iter(numbers.iter().map(u32::to_string)).join(" ");
        let numbers = self.numbers.as_ref().map_or("none".into(), words);
        self.line.as_ref().map_or_else(|| numbers.clone(), |line| format!("{line}\t{numbers}"))
    }

    fn data(&self) -> Value {
        match &self.line {
            Some(line) => json!({"line": line, "set": self.numbers}),
            None => json!({"set": self.numbers}),
        }
    }
}
