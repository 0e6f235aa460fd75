//! From tables and counts to items and options.
//!
//! Each variable that matters has an *owner*: one table whose options carry its cost, and the items
//! of its counts. That is a table of its values alone, unless a constraint's own table will do.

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
    /// For each variable that several tables have, the item that they colour.
    variables: Vec<Option<ItemId>>,
    counts: Vec<Option<ItemId>>,
    /// See [`Network::counts_by_literal`](super::network::Network::counts_by_literal).
    uses: Vec<Vec<(i64, usize)>>,
    owners: Vec<Option<usize>>,
}

impl Compiler<'_> {
    pub(super) fn emit(&mut self) -> Step<Compiled> {
        self.find_determined();
        let uses = self.network.counts_by_literal();
        let mut implied = vec![BTreeSet::new(); uses.len()];
        for (id, table) in self.network.tables.iter().enumerate() {
            table.iter().flat_map(|it| &it.implied).for_each(|it| _ = implied[it.0].insert(id));
        }
        let matters = |it: Var| {
            let is_used = !uses[it].is_empty() || !implied[it].is_empty() || self.costs.contains_key(&it);
            (is_used || self.network.variables[it].is_kept) && self.network.domain(it).value().is_none()
        };
        let owners = self.choose_owners(&Vec::from_iter((0..uses.len()).filter(|&it| matters(it))), &uses)?;

        let mut order = Vec::from_iter((0..self.network.tables.len()).filter(|&it| self.network.tables[it].is_some()));
        order.sort_by_key(|&id| self.network.tables[id].iter().flat_map(|it| &it.scope).min());
        let tables = Vec::from_iter(order.iter().filter_map(|&id| self.network.tables[id].take()));
        let (mut builder, mut names) = (Builder::new(), HashSet::default());
        let mut primaries = Vec::new();
        for (place, table) in tables.iter().enumerate() {
            let name = if let [only] = table.scope[..] { self.name(only, "#", &mut names) } else { format!("#{}", place + 1) };
            primaries.push(builder.primary(name)?);
        }
        let mut items = Items { variables: Vec::new(), counts: Vec::new(), uses, owners };
        let mut number = 0;
        for count in &self.network.counts {
            number += usize::from(count.is_some());
            items.counts.push(match count {
                Some(Count { least: 0, most: 1, .. }) => Some(builder.secondary(format!("@{number}"))?),
                Some(Count { least, most, .. }) => Some(builder.primary_within(format!("@{number}"), *least as u32..=*most as u32)?),
                None => None,
            });
        }
        for (variable, slot) in self.network.variables.iter().enumerate() {
            let is_shared = slot.tables.len() + implied[variable].len() > 1 && self.network.domain(variable).value().is_none();
            let item = is_shared.then(|| builder.secondary(self.name(variable, "", &mut names)));
            items.variables.push(item.transpose()?);
        }

        let (mut options, mut next) = (Vec::new(), 0);
        for (place, (table, &id)) in tables.iter().zip(&order).enumerate() {
            let own = self.add_options(&mut builder, &items, table, (id, place), primaries[place])?;
            let number = |is_added: bool| {
                next += u32::from(is_added);
                is_added.then(|| OptionId::new(next - 1))
            };
            options.push(own.into_iter().map(number).collect());
        }
        self.add_base_cost(&mut builder)?;

        let is_open = |it: &&Var| !self.network.variables[**it].is_determined;
        let hidden = tables.iter().flat_map(|it| &it.scope).filter(is_open).min().copied();
        let visible = tables.iter().zip(primaries).filter(|it| !it.0.scope.iter().any(|it| is_open(&it)));
        let projection = hidden.map(|hidden| (visible.map(|it| it.1).collect(), hidden));
        let mut places = vec![0; self.network.tables.len()];
        order.iter().enumerate().for_each(|(place, &id)| places[id] = place);
        let variables = 0..self.network.variables.len();
        Ok(Compiled {
            problem: builder.build(),
            projection,
            options,
            owners: items.owners.iter().map(|owner| owner.map(|id| places[id])).collect(),
            is_fixed: variables.clone().map(|it| self.network.domain(it).value().is_some()).collect(),
            defaults: variables.map(|it| self.network.domain(it).bounds().0).collect(),
            aliases: std::mem::take(&mut self.aliases),
            recoveries: std::mem::take(&mut self.recoveries),
            tables,
        })
    }

    /// For each variable, its owner if it is one of some.
    fn choose_owners(&mut self, variables: &[Var], uses: &[Vec<(i64, usize)>]) -> Step<Vec<Option<usize>>> {
        let (mut owners, network) = (vec![None; uses.len()], &mut self.network);
        // An option can have an item only once, so no table owns two variables that add to one count.
        let mut carried: HashSet<(usize, usize)> = HashSet::default();
        for &variable in variables {
            let (slot, values) = (&network.variables[variable], network.domain(variable).size());
            let counts = uses[variable].iter().map(|it| it.1);
            let counts = counts.filter(|&it| network.counts[it].as_ref().is_some_and(|it| it.most > 1));
            let suits = |&(id, table): &(usize, &Table)| {
                let is_visible = || table.scope.iter().all(|&it| network.variables[it].is_determined);
                let is_light = slot.tables.len() == 1 || uses[variable].is_empty() || table.rows <= super::knob("OWN", 1000000) * values;
                is_light && counts.clone().all(|it| !carried.contains(&(id, it))) && (!slot.is_kept || is_visible())
            };
            let tables = slot.tables.iter().filter_map(|&id| Some((id, network.tables[id].as_ref()?)));
            let owner = tables.filter(suits).min_by_key(|it| it.1.rows).map(|it| it.0);
            carried.extend(owner.into_iter().flat_map(|id| counts.clone().map(move |it| (id, it))));
            owners[variable] = Some(owner.unwrap_or(network.tables.len()));
            if owner.is_none() {
                network.charge(values)?;
                let mut table = Table::new(vec![variable]);
                network.domain(variable).values().for_each(|value| table.push(&[value]));
                network.variables[variable].tables.insert(network.tables.len());
                network.tables.push(Some(table));
            }
        }
        Ok(owners)
    }

    /// Says for each row whether it has become an option. One that contradicts itself has not.
    fn add_options(&self, builder: &mut Builder<Tuple>, items: &Items, table: &Table, (id, place): (usize, usize), primary: ItemId) -> Step<Vec<bool>> {
        let columns = table.scope.iter().copied().zip(&table.columns);
        let coloured = Vec::from_iter(columns.clone().filter_map(|(it, column)| Some((items.variables[it]?, column))));
        let owned = Vec::from_iter(columns.filter(|it| items.owners[it.0] == Some(id)));
        let (mut colours, mut is_added) = (vec![itoa::Buffer::new(); coloured.len() + 1], Vec::new());
        for row in 0..table.rows {
            let (mut uses, mut cost) = (SmallVec::<[Use<'_>; 16]>::from_elem(primary.into(), 1), 0_i64);
            for &(variable, column) in &owned {
                let counts = counts_with(&items.uses[variable], column[row]);
                uses.extend(counts.filter_map(|it| items.counts[it]).map(Use::from));
                let own = self.costs.get(&variable).unwrap_or(&0).checked_mul(column[row]);
                cost = own.and_then(|it| cost.checked_add(it)).ok_or_else(|| self.overflow())?;
            }
            let implied = table.implied.get(row).copied();
            let inner = implied.and_then(|(it, value)| Some(table.columns[table.place(it)?][row] == value));
            let implied = implied.filter(|_| inner.is_none()).and_then(|(it, value)| Some((items.variables[it]?, value)));
            let values = coloured.iter().map(|&(item, column)| (item, column[row])).chain(implied);
            uses.extend(values.zip(&mut colours).map(|((item, value), text)| item.coloured(text.format(value))));
            let tuple = Tuple { table: place as u32, row: row as u32 };
            is_added.push(inner != Some(false) && match builder.option_with_cost(tuple, uses, cost) {
                Err(BuildError::UsedTwice(_)) => false,
                outcome => outcome.map(|_| true)?,
            });
        }
        Ok(is_added)
    }

    /// Adds an option that every solution has, for the part of the objective that is fixed.
    fn add_base_cost(&self, builder: &mut Builder<Tuple>) -> Step {
        let mut fixed = self.costs.iter().filter_map(|(&it, &cost)| Some((self.network.domain(it).value()?, cost)));
        let total = fixed.try_fold(self.base_cost, |total, (value, cost)| total.checked_add(value.checked_mul(cost)?));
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
            name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_alphanumeric() || "_-[,]".contains(it))
        };
        let own = self.model.variables.get(variable).and_then(|it| it.name.as_deref()).filter(is_plain);
        let own = own.map(|it| format!("{mark}{it}")).filter(|it| taken.insert(it.clone()));
        own.unwrap_or_else(|| format!("{mark}_{variable}"))
    }
}
