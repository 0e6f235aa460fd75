//! A model as a part of a problem that has its own options for the variables' values.

use std::collections::BTreeMap;

use quadrille_engine::{Builder, ItemId, OptionId, Problem, Use};

use super::ConstraintModel;
use super::compile::{self, Tuning, Tuple};
use super::flat::Var;
use crate::Error;

/// The host adds [`Self::uses_of_value`] to its option for each value, and then the other options.
/// Each assignment that keeps the constraints then extends to exactly one solution.
pub(crate) struct Embedding {
    problem: Problem<Tuple>,
    /// The host's item for each of the problem's. The table of a variable's values has none.
    items: Vec<Option<ItemId>>,
    /// For each variable, the values that are not plainly impossible, with any option for each.
    values: Vec<BTreeMap<i64, Option<Vec<OptionId>>>>,
    /// An item that may not be covered.
    barred: ItemId,
}

impl ConstraintModel {
    /// Compiles a model whose variables are all visible, and declares its items in a host's problem.
    pub(crate) fn embed<T>(&self, builder: &mut Builder<T>) -> Result<Embedding, Error> {
        let flat = &self.0.flat;
        let compiled =
            compile::compile(flat, Tuning { has_value_tables: true, ..Tuning::DEFAULT })?;
        debug_assert!(compiled.projection.is_none());
        let declared = (0..flat.variables.len()).take_while(|&it| flat.variables[it].is_visible);
        let values = Vec::from_iter(
            declared.map(|it| compiled.options_by_value(it).expect("it has a table")),
        );
        let problem = compiled.problem;
        let mut is_dropped = vec![false; problem.item_count()];
        for &option in values.iter().flat_map(BTreeMap::values).flatten().flatten() {
            problem.items_of(option).take(1).for_each(|table| is_dropped[table.index()] = true);
        }
        let declare = |item: ItemId| match (problem.name(item), problem.is_primary(item)) {
            _ if is_dropped[item.index()] => Ok(None),
            (name, true) => builder.primary_within(name, problem.bounds(item)).map(Some),
            (name, false) => builder.secondary(name).map(Some),
        };
        let items = problem.items().map(declare).collect::<Result<_, _>>()?;
        Ok(Embedding { problem, items, values, barred: builder.primary_within("@barred", 0..=0)? })
    }

    /// The model as it was stated.
    pub(crate) fn flat(&self) -> &super::flat::FlatModel {
        &self.0.flat
    }
}

impl Embedding {
    /// What the host's option for a variable's value must also have.
    pub(crate) fn uses_of_value(&self, variable: Var, value: i64) -> Vec<Use<'_>> {
        match self.values[variable].get(&value).map(Option::as_deref) {
            Some(Some(&[option])) => self.uses(option).collect(),
            Some(None) => Vec::new(),
            _ => vec![self.barred.into()],
        }
    }

    /// The options that stand for no single value.
    pub(crate) fn other_options(&self) -> impl Iterator<Item = impl Iterator<Item = Use<'_>>> {
        let is_other = |&option: &OptionId| {
            self.problem.items_of(option).all(|it| self.items[it.index()].is_some())
        };
        self.problem.options().filter(is_other).map(|option| self.uses(option))
    }

    fn uses(&self, option: OptionId) -> impl Iterator<Item = Use<'_>> {
        self.problem.uses(option).filter_map(|(item, colour)| {
            let item = self.items[item.index()]?;
            Some(colour.map_or(item.into(), |colour| item.coloured(colour)))
        })
    }
}
