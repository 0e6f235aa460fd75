//! A compiled model, and the way back from its options to the variables' values.

use std::collections::BTreeMap;

use quadrille_engine::{BuildError, Builder, ItemId, OptionId, Problem};

use super::Table;
use crate::modelling::flat::{Terms, Var};

/// What one option of a compiled model stands for: values for some of its variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub struct Tuple {
    pub(super) table: u32,
    pub(super) row: u32,
}

/// How to get the values of variables that were taken out, from those that were left then.
#[derive(Debug)]
pub(super) enum Recovery {
    Sum {
        variable: Var,
        terms: Terms,
        constant: i64,
    },
    /// The rows ascend in the columns that are `keys`, and no two agree there.
    Lookup {
        table: Table,
        keys: Vec<usize>,
    },
}

impl Recovery {
    pub(super) fn lookup(mut table: Table, keys: Vec<usize>) -> Self {
        let mut rows = Vec::from_iter(0..table.rows);
        rows.sort_by_cached_key(|&row| table.key(row, &keys));
        table.select(&rows);
        Self::Lookup { table, keys }
    }

    fn apply(&self, values: &mut [i64]) {
        match self {
            Self::Sum { variable, terms, constant } => {
                values[*variable] =
                    constant + terms.iter().map(|it| values[it.0] * it.1).sum::<i64>();
            }
            Self::Lookup { table, keys } => {
                let mut rows = 0..table.rows;
                for &key in keys {
                    let (column, value) =
                        (&table.columns[key][rows.clone()], values[table.scope[key]]);
                    let [first, end] =
                        [value - 1, value].map(|most| column.partition_point(|&it| it <= most));
                    rows = rows.start + first..rows.start + end;
                }
                // Without a row the values stay wrong, and the model's check says so.
                for (&variable, column) in table.scope.iter().zip(&table.columns) {
                    column[rows.clone()].iter().for_each(|&value| values[variable] = value);
                }
            }
        }
    }
}

#[derive(Debug)]
pub(in crate::modelling) struct Compiled {
    pub(in crate::modelling) problem: Problem<Tuple>,
    /// If some hidden variable may not be determined: the items that tell solutions apart, and that variable.
    pub(in crate::modelling) projection: Option<(Vec<ItemId>, Var)>,
    pub(super) tables: Vec<Table>,
    /// The option of each row of each table, if it has one.
    pub(super) options: Vec<Vec<Option<OptionId>>>,
    /// For each variable: its owner, whether it has only one value, and its value if no option gives one.
    pub(super) owners: Vec<Option<usize>>,
    pub(super) is_fixed: Vec<bool>,
    pub(super) defaults: Vec<i64>,
    pub(super) aliases: Vec<Var>,
    /// They are applied from the last.
    pub(super) recoveries: Vec<Recovery>,
}

impl Compiled {
    pub(super) fn without_solution() -> Result<Self, BuildError> {
        let mut builder = Builder::new();
        builder.primary("contradiction")?;
        let (tables, options, owners, is_fixed, defaults, aliases, recoveries) = Default::default();
        let (problem, projection) = (builder.build(), None);
        Ok(Self {
            problem,
            projection,
            tables,
            options,
            owners,
            is_fixed,
            defaults,
            aliases,
            recoveries,
        })
    }

    pub(in crate::modelling) fn assignments(
        &self,
        tuple: Tuple,
    ) -> impl Iterator<Item = (Var, i64)> {
        let columns = self
            .tables
            .get(tuple.table as usize)
            .into_iter()
            .flat_map(|it| it.scope.iter().zip(&it.columns));
        columns.map(move |(&variable, column)| (variable, column[tuple.row as usize]))
    }

    /// The value of each variable in a solution.
    pub(in crate::modelling) fn decode(&self, tuples: &[Tuple]) -> Vec<i64> {
        let mut values = self.defaults.clone();
        let given = tuples.iter().flat_map(|&tuple| self.assignments(tuple));
        given.for_each(|(variable, value)| values[variable] = value);
        self.recoveries.iter().rev().for_each(|recovery| recovery.apply(&mut values));
        values.truncate(self.aliases.len());
        values
    }

    /// A visible variable's values, each with the options that give it, or with none if it is the only
    /// value. There is no answer for a variable that is worked out from others.
    pub(in crate::modelling) fn options_by_value(
        &self,
        variable: Var,
    ) -> Option<BTreeMap<i64, Option<Vec<OptionId>>>> {
        let Some(&variable) = self.aliases.get(variable) else { return Some(BTreeMap::new()) };
        if self.is_fixed[variable] {
            return Some(BTreeMap::from([(self.defaults[variable], None)]));
        }
        let (owner, mut values) = (self.owners[variable]?, BTreeMap::new());
        let column = &self.tables[owner].columns[self.tables[owner].place(variable)?];
        for (&value, &option) in column.iter().zip(&self.options[owner]) {
            values.entry(value).or_insert_with(Vec::new).extend(option);
        }
        Some(values.into_iter().map(|(value, options)| (value, Some(options))).collect())
    }
}
