//! How many solutions have each option.

use quadrille_engine::{Marginals, Problem};
use serde_json::{Value, json};

use super::{Answer, AnswerSink, Form, NamedDrawing, Profile, Question, Report, numbers};
use crate::{Error, Model, Runner, Usage};

/// Counts the solutions that have each option. For people, a model with a board draws heat maps.
#[derive(Clone, Copy, Debug, Default)]
pub struct CountMarginals;

impl<M: Model> Question<M> for CountMarginals {
    fn answer(
        &self,
        runner: &mut Runner<M>,
        puzzle: &M,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let Usage { problem, marginals, maps } = runner.marginals(puzzle)?;
        if sink.form() != Form::Drawn || maps.is_empty() {
            sink.report(OptionCounts(problem.with_values(drop), marginals));
            return Ok(());
        }
        let total = numbers::short(&marginals.total().to_string(), 0, 15);
        sink.send_all(maps.into_iter().map(|(title, drawing)| {
            let name = format!("{title}, out of {total} solutions");
            Answer::Named(NamedDrawing { name, is_labelled: false, drawing })
        }));
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile { is_traced: false, ..Profile::DRAWN.listing(false) }
    }
}

#[derive(Debug)]
struct OptionCounts(Problem, Marginals);

impl Report for OptionCounts {
    fn line(&self) -> String {
        let Self(problem, marginals) = self;
        problem
            .options()
            .map(|it| format!("{}\t{}\n", marginals.of(it), problem.spell(it)))
            .collect()
    }

    fn data(&self) -> Value {
        let Self(problem, marginals) = self;
        let entry = |it| json!({"count": marginals.of(it).to_string(), "option": problem.spell(it).to_string()});
        let mut data = json!({"count": marginals.total().to_string()});
        data["marginals"] = problem.options().map(entry).collect();
        data
    }
}
