//! The symmetries that a problem's matrix has.

use quadrille_engine::{Automorphisms, OptionId};
use serde_json::{Value, json};

use super::{AnswerSink, Profile, Question, Report};
use crate::{Error, Model, Runner};

/// Finds the symmetries: see [`Runner::automorphisms`].
#[derive(Clone, Copy, Debug, Default)]
pub struct FindSymmetries;

impl<M: Model> Question<M> for FindSymmetries {
    fn answer(
        &self,
        runner: &mut Runner<M>,
        puzzle: &M,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        sink.report(runner.automorphisms(puzzle)?);
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile { is_traced: false, notes_faults: false, ..Profile::PLAIN }
    }
}

impl Report for Automorphisms {
    fn line(&self) -> String {
        self.order().to_string()
    }

    fn text(&self) -> String {
        let cycle = |options: &Vec<OptionId>| {
            format!("({})", Vec::from_iter(options.iter().map(OptionId::to_string)).join(" "))
        };
        let generators = self.generators().map(|it| String::from_iter(it.iter().map(cycle)));
        [self.line()].into_iter().chain(generators).map(|line| line + "\n").collect()
    }

    fn data(&self) -> Value {
        let cycle =
            |options: &Vec<OptionId>| Value::from_iter(options.iter().map(|it| it.index() + 1));
        let generators = self.generators().map(|it| Value::from_iter(it.iter().map(cycle)));
        json!({"symmetries": self.line(), "generators": Value::from_iter(generators)})
    }
}
