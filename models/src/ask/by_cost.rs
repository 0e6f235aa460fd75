//! How many solutions have each total cost.

use std::collections::BTreeMap;

use quadrille_engine::BigUint;
use serde_json::{Value, json};

use super::{AnswerSink, Profile, Question, Report};
use crate::{Error, Model, Runner};

/// Counts the solutions of each total cost: see [`Runner::count_by_cost`].
#[derive(Clone, Copy, Debug, Default)]
pub struct CountByCost;

impl<M: Model> Question<M> for CountByCost {
    fn answer(
        &self,
        runner: &mut Runner<M>,
        puzzle: &M,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        sink.report(Distribution(runner.count_by_cost(puzzle)?));
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile { is_traced: false, ..Profile::PLAIN.listing(false) }
    }
}

#[derive(Debug)]
struct Distribution(BTreeMap<i64, BigUint>);

impl Report for Distribution {
    fn line(&self) -> String {
        self.0.iter().map(|(cost, count)| format!("{cost}\t{count}\n")).collect()
    }

    fn data(&self) -> Value {
        let entry = |(cost, count): (&i64, &BigUint)| json!({"cost": cost.to_string(), "count": count.to_string()});
        let total: BigUint = self.0.values().sum();
        json!({"count": total.to_string(), "complete": true, "by_cost": Value::from_iter(self.0.iter().map(entry))})
    }
}
