//! From tables and counts to items and options.
//!
//! The items' names say what they are: `#3` is a table, `#x` the table of the values of `x`, `x` its
//! value as a colour, `@2` a count, and `@2=` the variable that has taken the one place in that count.

use std::collections::BTreeSet;

use foldhash::HashSet;
use quadrille_engine::{BuildError, Builder, ItemId, OptionId, Use};
use smallvec::SmallVec;

use super::network::{Count, counts_with};
use super::solution::{Compiled, Tuple};
use super::{Compiler, Halt, Step, Table};
use crate::modelling::flat::Var;

impl From<BuildError> for Halt {
    fn from(error: BuildError) -> Self {
        Self::Refused(error.to_string())
    }
}

/// The items that options refer to.
struct Items {
    tables: Vec<ItemId>,
    /// For each variable that several tables have, the item that they colour.
    variables: Vec<Option<ItemId>>,
    counts: Vec<CountItems>,
}

#[derive(Clone, Copy, Default)]
struct CountItems {
    /// The item that the owners' options cover.
    covered: Option<ItemId>,
    /// For a count of one at most: an item that every table colours with the variable that it gives the
    /// place to. So the search sees at once that a tuple has a value which is taken.
    holder: Option<ItemId>,
}

/// What is known of each variable.
struct Roles {
    /// See [`Network::counts_by_literal`](super::network::Network::counts_by_literal).
    uses: Vec<Vec<(i64, usize)>>,
    /// The number of tables that imply values for it.
    implied: Vec<usize>,
    /// The place of its owner among the tables.
    owners: Vec<Option<usize>>,
}

impl Compiler<'_> {
    pub(super) fn emit(&mut self) -> Step<Compiled> {
        self.find_determined();
        let (tables, roles) = self.take_tables()?;
        let mut builder = Builder::new();
        let items = self.declare_items(&mut builder, &tables, &roles)?;
        let options = (0..tables.len())
            .map(|place| self.add_options(&mut builder, &items, &roles, &tables[place], place));
        let options = options.collect::<Step<_>>()?;
        self.add_base_cost(&mut builder)?;

        let is_open = |it: &&Var| !self.network.variables[**it].is_determined;
        let hidden = tables.iter().flat_map(|it| &it.scope).filter(is_open).min().copied();
        let visible =
            tables.iter().zip(items.tables).filter(|it| !it.0.scope.iter().any(|it| is_open(&it)));
        let domains = (0..self.network.variables.len()).map(|it| self.network.domain(it));
        Ok(Compiled {
            problem: builder.build(),
            projection: hidden.map(|hidden| (visible.map(|it| it.1).collect(), hidden)),
            options,
            owners: roles.owners,
            is_fixed: domains.clone().map(|it| it.value().is_some()).collect(),
            defaults: domains.map(|it| it.bounds().0).collect(),
            aliases: std::mem::take(&mut self.aliases),
            recoveries: std::mem::take(&mut self.recoveries),
            tables,
        })
    }

    /// The tables with all owners, in the order of their first variables.
    fn take_tables(&mut self) -> Step<(Vec<Table>, Roles)> {
        let uses = self.network.counts_by_literal();
        let mut implied = vec![0; uses.len()];
        for table in self.network.tables.iter().flatten() {
            let variables = BTreeSet::from_iter(table.implied.iter().map(|it| it.0));
            variables.into_iter().for_each(|variable| implied[variable] += 1);
        }
        let owners = self.choose_owners(&uses, &implied)?;
        let mut places = vec![0; self.network.tables.len()];
        let all = self.network.tables.drain(..).enumerate();
        let mut tables = Vec::from_iter(all.filter_map(|(id, table)| Some((id, table?))));
        tables.sort_by_cached_key(|(_, table)| table.scope.iter().min().copied());
        tables.iter().enumerate().for_each(|(place, &(id, _))| places[id] = place);
        let owners = owners.into_iter().map(|owner| owner.map(|id| places[id])).collect();
        Ok((tables.into_iter().map(|it| it.1).collect(), Roles { uses, implied, owners }))
    }

    fn declare_items(
        &self,
        builder: &mut Builder<Tuple>,
        tables: &[Table],
        roles: &Roles,
    ) -> Result<Items, BuildError> {
        let (mut items, mut names) = (
            Items { tables: Vec::new(), variables: Vec::new(), counts: Vec::new() },
            HashSet::default(),
        );
        for (place, table) in tables.iter().enumerate() {
            items.tables.push(builder.primary(match (&table.scope[..], &table.implied[..]) {
                (&[only], []) => self.name(only, "#", &mut names),
                _ => format!("#{}", place + 1),
            })?);
        }
        let mut number = 0;
        for count in &self.network.counts {
            let Some(Count { literals, least, most }) = count else {
                items.counts.push(CountItems::default());
                continue;
            };
            number += 1;
            let is_spread = literals.iter().any(|it| self.network.variables[it.0].tables.len() > 1);
            let has_holder = *most == 1 && literals.len() > 2 && is_spread;
            let covered = match (*least as u32, *most as u32) {
                (0, 1) if has_holder => None,
                (0, 1) => Some(builder.secondary(format!("@{number}"))?),
                (least, most) => Some(builder.primary_within(format!("@{number}"), least..=most)?),
            };
            let holder =
                has_holder.then(|| builder.secondary(format!("@{number}="))).transpose()?;
            items.counts.push(CountItems { covered, holder });
        }
        for (variable, slot) in self.network.variables.iter().enumerate() {
            let is_open = self.network.domain(variable).value().is_none();
            let is_shared = is_open && slot.tables.len() + roles.implied[variable] > 1;
            let item = is_shared.then(|| builder.secondary(self.name(variable, "", &mut names)));
            items.variables.push(item.transpose()?);
        }
        Ok(items)
    }

    /// Gives each row's option. A row that contradicts itself has none.
    fn add_options(
        &self,
        builder: &mut Builder<Tuple>,
        items: &Items,
        roles: &Roles,
        table: &Table,
        place: usize,
    ) -> Step<Vec<Option<OptionId>>> {
        let has_entries = |it: Var| {
            items.variables[it].is_some()
                || !roles.uses[it].is_empty()
                || self.costs.contains_key(&it)
        };
        let columns = Vec::from_iter(
            table.scope.iter().copied().zip(&table.columns).filter(|it| has_entries(it.0)),
        );
        let (mut coloured, mut texts, mut options) = (Vec::new(), Vec::new(), Vec::new());
        for row in 0..table.rows {
            let (mut uses, mut cost) =
                (SmallVec::<[Use<'_>; 16]>::from_iter([items.tables[place].into()]), 0_i64);
            for &(variable, column) in &columns {
                let (value, is_owner) = (column[row], roles.owners[variable] == Some(place));
                coloured.extend(items.variables[variable].map(|item| (item, value)));
                for CountItems { covered, holder } in
                    counts_with(&roles.uses[variable], value).map(|it| items.counts[it])
                {
                    uses.extend(covered.filter(|_| is_owner).map(Use::from));
                    coloured.extend(holder.map(|item| (item, variable as i64)));
                }
                if let Some(factor) = self.costs.get(&variable).filter(|_| is_owner) {
                    cost = factor
                        .checked_mul(value)
                        .and_then(|it| cost.checked_add(it))
                        .ok_or_else(|| self.overflow())?;
                }
            }
            let mut agrees = true;
            if let Some(&(variable, value)) = table.implied.get(row) {
                match table.place(variable) {
                    Some(own) => agrees = table.columns[own][row] == value,
                    None => coloured.extend(items.variables[variable].map(|item| (item, value))),
                }
            }
            texts.resize(coloured.len().max(texts.len()), itoa::Buffer::new());
            uses.extend(
                coloured
                    .drain(..)
                    .zip(&mut texts)
                    .map(|((item, colour), text)| item.coloured(text.format(colour))),
            );
            let tuple = Tuple { table: place as u32, row: row as u32 };
            options.push(match agrees.then(|| builder.option_with_cost(tuple, uses, cost)) {
                None | Some(Err(BuildError::UsedTwice(_))) => None,
                Some(outcome) => Some(outcome?),
            });
        }
        Ok(options)
    }

    /// Adds an option that every solution has, for the part of the objective that is fixed.
    fn add_base_cost(&self, builder: &mut Builder<Tuple>) -> Step {
        let mut fixed = self
            .costs
            .iter()
            .filter_map(|(&it, &cost)| Some((self.network.domain(it).value()?, cost)));
        let total = fixed.try_fold(self.base_cost, |total, (value, cost)| {
            total.checked_add(value.checked_mul(cost)?)
        });
        let total = total.ok_or_else(|| self.overflow())?;
        if total != 0 {
            let item = builder.primary("@cost")?;
            builder.option_with_cost(Tuple { table: u32::MAX, row: 0 }, [item], total)?;
        }
        Ok(())
    }

    /// A name for an item of a variable: its own where that is a plain word, or else its number.
    fn name(&self, variable: Var, mark: &str, taken: &mut HashSet<String>) -> String {
        let is_plain = |name: &&str| {
            name.starts_with(char::is_alphabetic)
                && name.chars().all(|it| it.is_alphanumeric() || "_-[,]".contains(it))
        };
        let own =
            self.model.variables.get(variable).and_then(|it| it.name.as_deref()).filter(is_plain);
        let own = own.map(|it| format!("{mark}{it}")).filter(|it| taken.insert(it.clone()));
        own.unwrap_or_else(|| format!("{mark}_{variable}"))
    }
}
