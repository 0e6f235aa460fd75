//! Making the tables fewer and smaller: joining two where that costs little, and projecting out the
//! hidden variables that only one has. It is bounded variable elimination, as SAT solvers do it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use foldhash::HashMap;
use smallvec::SmallVec;

use super::network::counts_with;
use super::table::{Key, gather};
use super::{Compiler, Recovery, Step, Table};
use crate::modelling::flat::Var;

/// Each sweep can give the next something to do, but little is left after a few.
const MAX_SWEEPS: usize = 6;
/// The tables of one variable are not searched for partners if they are more than this.
const MAX_NEIGHBOURS: usize = 64;
/// The most rows that a join may add. Without it, gains of a few per cent could compound.
const MAX_GROWTH: usize = 4096;

impl Compiler<'_> {
    pub(super) fn simplify_tables(&mut self) -> Step {
        // Digits may be projected out here, and must not be used again.
        self.digits.clear();
        for _ in 0..MAX_SWEEPS {
            self.network.propagate()?;
            let is_pinned = self.pinned();
            let has_changed = self.project_all(&is_pinned)? | self.join_all(&is_pinned)?;
            if !(self.apply_counts()? || has_changed) {
                break;
            }
        }
        self.network.propagate()
    }

    /// For each variable, whether anything but the tables' columns has a use for it.
    fn pinned(&self) -> Vec<bool> {
        let mut is_pinned = vec![false; self.network.variables.len()];
        let counted = self.network.counts.iter().flatten().flat_map(|it| &it.literals);
        let implied = self.network.tables.iter().flatten().flat_map(|it| &it.implied);
        let pending = self.pending.iter().flat_map(|it| it.variables());
        let all =
            counted.chain(implied).map(|it| it.0).chain(pending).chain(self.costs.keys().copied());
        all.for_each(|variable| is_pinned[variable] = true);
        is_pinned
    }

    /// A table that can be joined and projected.
    fn plain_table(&self, id: usize) -> Option<&Table> {
        self.network.tables[id].as_ref().filter(|it| it.implied.is_empty())
    }

    fn project_all(&mut self, is_pinned: &[bool]) -> Step<bool> {
        let (mut waiting, mut has_changed) =
            (VecDeque::from_iter(0..self.network.tables.len()), false);
        while let Some(id) = waiting.pop_front() {
            let Some(table) = self.plain_table(id) else { continue };
            let (keys, private): (Vec<_>, Vec<_>) = (0..table.scope.len()).partition(|&place| {
                let slot = &self.network.variables[table.scope[place]];
                slot.is_kept || is_pinned[table.scope[place]] || slot.tables.len() > 1
            });
            if private.is_empty() {
                continue;
            }
            let (firsts, mut table) = (table.first_alike(&keys), self.network.remove_table(id));
            table.retain(|_, row| firsts[row] == row);
            let shared = gather(&table.scope, &keys);
            if private.iter().any(|&place| self.network.variables[table.scope[place]].is_needed) {
                shared.iter().for_each(|&it| self.network.variables[it].is_needed = true);
                self.recoveries.push(Recovery::lookup(table.clone(), keys));
            }
            let mut is_shared = shared.iter().peekable();
            table.retain_columns(|variable| is_shared.next_if_eq(&&variable).is_some());
            shared.iter().for_each(|&it| _ = self.network.variables[it].tables.insert(id));
            self.network.tables[id] = Some(table);
            self.network.revise_table(id, true)?;
            let alone = shared
                .iter()
                .map(|&it| &self.network.variables[it].tables)
                .filter(|it| it.len() == 1);
            waiting.extend(alone.flatten());
            has_changed = true;
        }
        Ok(has_changed)
    }

    fn join_all(&mut self, is_pinned: &[bool]) -> Step<bool> {
        // For a variable, a table that has one row for each of its values.
        let mut homes: HashMap<Var, usize> = HashMap::default();
        let mut waiting = BTreeSet::from_iter((0..self.network.tables.len()).map(|id| (0, id)));
        let mut joined = BTreeSet::new();
        while let Some((round, id)) = waiting.pop_first() {
            let Some(table) = self.plain_table(id) else { continue };
            let mut partners = self.neighbours(table);
            for &key in
                table.scope.iter().filter(|&&it| self.network.domain(it).size() == table.rows)
            {
                let home = homes.entry(key).or_insert(id);
                match self.network.variables[key].tables.contains(home) {
                    true => partners.insert(0, *home),
                    false => *home = id,
                }
            }
            let mut partners = partners.into_iter().filter(|&it| it != id);
            if let Some(host) = partners.find_map(|other| self.join(id, other, is_pinned)) {
                waiting.insert((round + 1, host));
                joined.insert(host);
            }
        }
        joined.iter().try_for_each(|&id| self.network.revise_table(id, true))?;
        self.network.propagate().map(|()| !joined.is_empty())
    }

    /// The tables that share two variables with one, or a variable that no third table has.
    fn neighbours(&self, table: &Table) -> Vec<usize> {
        let lists =
            Vec::from_iter(table.scope.iter().map(|&it| &self.network.variables[it].tables));
        let (short, long): (Vec<&BTreeSet<usize>>, Vec<_>) =
            lists.iter().partition(|it| it.len() <= MAX_NEIGHBOURS);
        let mut scores: BTreeMap<usize, usize> = BTreeMap::new();
        for list in short {
            list.iter().for_each(|&id| {
                *scores.entry(id).or_default() += if list.len() == 2 { 2 } else { 1 }
            });
        }
        let is_close =
            |&(id, score): &(usize, usize)| score > 1 || long.iter().any(|it| it.contains(&id));
        let mut close = Vec::from_iter(scores.into_iter().filter(is_close));
        close.sort_by_key(|&(_, score)| std::cmp::Reverse(score));
        close.into_iter().map(|it| it.0).collect()
    }

    /// Joins two tables, unless that would add much to the matrix. Gives the one that is left.
    fn join(&mut self, one: usize, other: usize, is_pinned: &[bool]) -> Option<usize> {
        let cells = |id| self.plain_table(id).map(|it| it.rows * it.scope.len());
        let (host_id, guest_id) =
            if cells(one)? < cells(other)? { (other, one) } else { (one, other) };
        let (host, guest) = (self.plain_table(host_id)?, self.plain_table(guest_id)?);
        let tables = |variable: Var| &self.network.variables[variable].tables;
        let (keys, extra): (Vec<_>, Vec<_>) =
            (0..guest.scope.len()).partition(|&it| tables(guest.scope[it]).contains(&host_id));
        let shared = gather(&guest.scope, &keys);
        // An option has an entry for each variable that something else uses, and counts as two more.
        let used = |scope: &[Var], own| {
            scope.iter().filter(|&&it| is_pinned[it] || tables(it).len() > own).count()
        };
        let widths = [host, guest].map(|it| 2 + used(&it.scope, 1));
        let width = widths[0] + widths[1] - 2 - 2 * shared.len() + used(&shared, 2);
        let entries = host.rows * widths[0] + guest.rows * widths[1];
        let most = entries * self.tuning.joined_percent / 100 / width;
        let apart = host.rows + guest.rows;
        let most = most.min(apart + MAX_GROWTH.min(self.network.room() / 16));
        let sizes = shared.iter().map(|&it| self.network.domain(it).size() as f64);
        if host.rows as f64 * guest.rows as f64 / sizes.product::<f64>() > 2.0 * most as f64 {
            return None;
        }

        let mut matching: HashMap<Key, SmallVec<[usize; 2]>> = HashMap::default();
        (0..guest.rows)
            .for_each(|row| matching.entry(guest.key(row, &keys)).or_default().push(row));
        let places = Vec::from_iter(shared.iter().filter_map(|&it| host.place(it)));
        let pairs = (0..host.rows).flat_map(|row| {
            matching.get(&host.key(row, &places)).into_iter().flatten().map(move |&it| (row, it))
        });
        let (host_rows, guest_rows): (Vec<_>, Vec<_>) = pairs.take(most + 1).unzip();
        if host_rows.len() > most {
            return None;
        }
        self.network.charge(host_rows.len().saturating_sub(apart)).ok()?;
        let guest = self.network.remove_table(guest_id);
        let host = self.network.tables[host_id].as_mut()?;
        if !host_rows.iter().copied().eq(0..host.rows) {
            host.select(&host_rows);
        }
        for place in extra {
            host.scope.push(guest.scope[place]);
            host.columns.push(gather(&guest.columns[place], &guest_rows));
            self.network.variables[guest.scope[place]].tables.insert(host_id);
        }
        Some(host_id)
    }

    /// Drops the rows that break a count, and the counts that lie within one table.
    fn apply_counts(&mut self) -> Step<bool> {
        let (uses, mut has_changed) = (self.network.counts_by_literal(), false);
        let mut totals = vec![0; self.network.counts.len()];
        for id in 0..self.network.tables.len() {
            let Some(mut table) = self.network.tables[id].take() else { continue };
            let mut seen: BTreeMap<usize, (Var, bool)> = BTreeMap::new();
            let counted = Vec::from_iter(
                (0..table.scope.len()).filter(|&it| !uses[table.scope[it]].is_empty()),
            );
            for variable in gather(&table.scope, &counted).into_iter().filter(|_| counted.len() > 1)
            {
                for &(_, count) in
                    uses[variable].iter().filter(|it| self.network.counts[it.1].is_some())
                {
                    let (first, is_shared) = seen.entry(count).or_insert((variable, false));
                    *is_shared |= *first != variable;
                }
            }
            let counts = &self.network.counts;
            let is_inside = |&count: &usize| {
                let mut literals = counts[count].iter().flat_map(|it| &it.literals);
                literals.all(|it| self.network.variables[it.0].tables.contains(&id))
            };
            let shared = Vec::from_iter(seen.into_iter().filter(|it| it.1.1).map(|it| it.0));
            let (inside, mut hit) =
                (Vec::from_iter(shared.iter().copied().filter(is_inside)), Vec::new());
            let has_lost = !shared.is_empty()
                && table.retain(|table, row| {
                    for &place in &counted {
                        hit.extend(counts_with(
                            &uses[table.scope[place]],
                            table.columns[place][row],
                        ));
                    }
                    hit.iter().for_each(|&count| totals[count] += 1);
                    let fits = hit
                        .iter()
                        .all(|&it| counts[it].as_ref().is_none_or(|own| totals[it] <= own.most))
                        && inside.iter().all(|&it| {
                            counts[it].as_ref().is_none_or(|own| totals[it] >= own.least)
                        });
                    hit.drain(..).for_each(|count| totals[count] = 0);
                    fits
                });
            inside.iter().for_each(|&count| self.network.counts[count] = None);
            self.network.tables[id] = Some(table);
            if has_lost {
                self.network.revise_table(id, true)?;
            }
            has_changed |= has_lost || !inside.is_empty();
        }
        Ok(has_changed)
    }
}
