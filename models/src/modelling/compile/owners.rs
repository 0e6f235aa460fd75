//! Which table speaks for each variable.
//!
//! A variable that is visible, has a cost or is in a count needs an *owner*: one table whose options
//! carry its cost and the items of its counts. That is the smallest table that has the variable, so
//! that the search spends no node on the variable by itself; or else a table of its values alone.

use foldhash::HashSet;

use super::{Compiler, Step, Table};
use crate::modelling::flat::Var;

impl Compiler<'_> {
    /// For each variable, its owner if it needs one. `uses` has its counts, and `implied` the number of
    /// tables that imply values for it.
    pub(super) fn choose_owners(
        &mut self,
        uses: &[Vec<(i64, usize)>],
        implied: &[usize],
    ) -> Step<Vec<Option<usize>>> {
        let (mut owners, network) = (vec![None; uses.len()], &mut self.network);
        // An option can have an item only once, so no table owns two variables that add to one count.
        let mut carried: HashSet<(usize, usize)> = HashSet::default();
        for variable in 0..uses.len() {
            let (slot, values) = (&network.variables[variable], network.domain(variable).size());
            let is_counted = !uses[variable].is_empty();
            if values == 1
                || !(slot.is_kept
                    || is_counted
                    || implied[variable] > 0
                    || self.costs.contains_key(&variable))
            {
                continue;
            }
            let counts = uses[variable].iter().map(|it| it.1);
            let counts =
                counts.filter(|&it| network.counts[it].as_ref().is_some_and(|it| it.most > 1));
            let is_determined = |it: &Var| network.variables[*it].is_determined;
            let suits = |&(id, table): &(usize, &Table)| {
                // Among Booleans the search must be able to branch on each. That was up to 12 times as quick.
                let is_hub = values == 2 && is_counted && slot.tables.len() > 1 && table.rows > 2;
                !(is_hub || slot.is_kept && self.tuning.has_value_tables)
                    && counts.clone().all(|it| !carried.contains(&(id, it)))
                    && (!slot.is_kept || table.scope.iter().all(is_determined))
            };
            let tables =
                slot.tables.iter().filter_map(|&id| Some((id, network.tables[id].as_ref()?)));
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
}
