//! How many solutions have each option.

use quadrille_engine::{BigUint, Marginals, Problem};
use serde_json::{Value, json};

use super::{Answer, AnswerSink, Form, NamedDrawing, Profile, Question, Report, numbers};
use crate::{Binding, Error, Model, Runner, Usage};

/// Counts the solutions that have each option, or each value of a variable. For people, a model with a board draws heat maps.
#[derive(Clone, Copy, Debug, Default)]
pub struct CountMarginals;

impl<M: Model> Question<M> for CountMarginals {
    fn answer(
        &self,
        runner: &mut Runner<M>,
        puzzle: &M,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let Usage { problem, marginals, maps, values, omitted } = runner.marginals(puzzle)?;
        if let Some(values) = values {
            sink.report(ValueCounts(marginals.total().clone(), values));
            sink.send_all(Answer::omission(&omitted));
            return Ok(());
        } else if sink.form() != Form::Drawn || maps.is_empty() {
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

/// The number of all solutions, and of those with each value.
#[derive(Debug)]
struct ValueCounts(BigUint, Vec<(Binding, BigUint)>);

impl Report for ValueCounts {
    fn line(&self) -> String {
        self.1.iter().map(|(value, count)| format!("{count}\t{value}\n")).collect()
    }

    fn data(&self) -> Value {
        let entry = |(it, count): &(Binding, BigUint)| json!({"count": count.to_string(), "variable": it.variable, "value": it.text});
        json!({"count": self.0.to_string(), "marginals": Value::from_iter(self.1.iter().map(entry))})
    }
}
