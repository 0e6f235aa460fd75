//! Variables, tables and counts, which narrow each other's domains until they are arc-consistent.

use std::collections::{BTreeSet, VecDeque};

use fixedbitset::FixedBitSet;

use super::{Halt, Step, Table};
use crate::modelling::domain::Domain;
use crate::modelling::flat::{Var, Variable};

/// That a variable has a value.
pub(super) type Literal = (Var, i64);

/// Between so many of some literals hold.
#[derive(Clone, Debug)]
pub(super) struct Count {
    /// They ascend.
    pub(super) literals: Vec<Literal>,
    pub(super) least: usize,
    pub(super) most: usize,
}

#[derive(Debug, Default)]
pub(super) struct Slot {
    domain: Domain,
    /// The tables in which it has a column.
    pub(super) tables: BTreeSet<usize>,
    /// The counts, and the tables that imply a value for it. Some may have gone.
    watchers: Vec<Part>,
    /// Whether solutions that differ in it are different.
    pub(super) is_kept: bool,
    /// Whether the kept variables are known to determine it.
    pub(super) is_determined: bool,
    /// Whether a solution cannot be decoded without its value.
    pub(super) is_needed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    Table(usize),
    Count(usize),
}

impl Part {
    fn index(self) -> usize {
        match self {
            Self::Table(table) => 2 * table,
            Self::Count(count) => 2 * count + 1,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Network {
    pub(super) variables: Vec<Slot>,
    /// One that says nothing more is none.
    pub(super) tables: Vec<Option<Table>>,
    pub(super) counts: Vec<Option<Count>>,
    /// The variables whose domains have shrunk, and the parts that are to be looked at again.
    changed: BTreeSet<Var>,
    waiting: VecDeque<Part>,
    is_waiting: FixedBitSet,
    room: usize,
}

impl Network {
    pub(super) fn new(variables: &[Variable], room: usize) -> Self {
        let slot = |it: &Variable| Slot {
            domain: it.domain.clone(),
            is_kept: it.is_visible,
            is_needed: true,
            ..Slot::default()
        };
        Self { variables: variables.iter().map(slot).collect(), room, ..Self::default() }
    }

    pub(super) fn variable(&mut self, domain: Domain) -> Var {
        self.variables.push(Slot { domain, ..Slot::default() });
        self.variables.len() - 1
    }

    pub(super) fn domain(&self, variable: Var) -> &Domain {
        &self.variables[variable].domain
    }

    /// The tuples that may still be made.
    pub(super) fn room(&self) -> usize {
        self.room
    }

    /// Counts some tuples against the limit.
    pub(super) fn charge(&mut self, tuples: usize) -> Step {
        self.check_room(tuples).map(|()| self.room -= tuples)
    }

    pub(super) fn check_room(&self, tuples: usize) -> Step {
        if tuples <= self.room() { Ok(()) } else { Err(Halt::TooLarge) }
    }

    /// Keeps only some of a variable's values, and says whether any has gone.
    pub(super) fn restrict(&mut self, variable: Var, values: &Domain) -> Step<bool> {
        let domain = &mut self.variables[variable].domain;
        let narrower = domain.intersection(values);
        if narrower.is_empty() {
            return Err(Halt::NoSolution);
        }
        let has_changed = narrower != *domain;
        *domain = narrower;
        self.changed.extend(has_changed.then_some(variable));
        Ok(has_changed)
    }

    pub(super) fn add_table(&mut self, mut table: Table) -> Step {
        self.charge(table.rows)?;
        table.merge_repeated_columns();
        let id = self.tables.len();
        table.scope.iter().for_each(|&it| _ = self.variables[it].tables.insert(id));
        table.implied.iter().for_each(|&(variable, _)| self.watch(variable, Part::Table(id)));
        self.tables.push(Some(table));
        self.revise_table(id, true)
    }

    /// Takes a table out, with all mention of it.
    pub(super) fn remove_table(&mut self, id: usize) -> Table {
        let table = self.tables[id].take().unwrap_or_default();
        table.scope.iter().for_each(|&it| _ = self.variables[it].tables.remove(&id));
        table
    }

    pub(super) fn add_count(&mut self, mut count: Count) -> Step {
        self.charge(count.literals.len())?;
        count.literals.sort_unstable();
        let part = Part::Count(self.counts.len());
        count.literals.iter().for_each(|&(variable, _)| self.watch(variable, part));
        self.counts.push(Some(count));
        self.wake(part);
        Ok(())
    }

    /// Requires that some variables differ, after each has had a number added.
    pub(super) fn add_all_different(&mut self, members: &[(Var, i64)]) -> Step {
        let sizes = members.iter().map(|&(it, _)| self.domain(it).size());
        self.check_room(sizes.fold(0, usize::saturating_add))?;
        let mut uses = Vec::new();
        for &(variable, offset) in members {
            let values = self.domain(variable).values();
            uses.extend(values.map(|value| (value + offset, (variable, value))));
        }
        uses.sort_unstable();
        let by_value = uses.chunk_by(|one, next| one.0 == next.0);
        let values = by_value.clone().count();
        if values < members.len() || uses.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(Halt::NoSolution);
        }
        let least = usize::from(values == members.len());
        by_value.into_iter().try_for_each(|uses| {
            self.add_count(Count { literals: uses.iter().map(|it| it.1).collect(), least, most: 1 })
        })
    }

    pub(super) fn propagate(&mut self) -> Step {
        loop {
            for variable in std::mem::take(&mut self.changed) {
                let Slot { tables, watchers, .. } = &self.variables[variable];
                let parts = tables.iter().copied().map(Part::Table).chain(watchers.iter().copied());
                Vec::from_iter(parts).into_iter().for_each(|part| self.wake(part));
            }
            if self.waiting.is_empty() {
                return Ok(());
            }
            while let Some(part) = self.waiting.pop_front() {
                self.is_waiting.remove(part.index());
                match part {
                    Part::Table(id) => self.revise_table(id, false)?,
                    Part::Count(id) => self.revise_count(id)?,
                }
            }
        }
    }

    /// Drops a table's rows that are out of their domains, and the values that are in no row. If it
    /// is not `new`, each value had a row before.
    pub(super) fn revise_table(&mut self, id: usize, new: bool) -> Step {
        let Some(mut table) = self.tables[id].take() else { return Ok(()) };
        let holds = |(variable, value): Literal| self.domain(variable).contains(value);
        let has_lost = table.retain(|table, row| {
            table.scope.iter().zip(&table.columns).all(|(&it, column)| holds((it, column[row])))
                && table.implied.get(row).is_none_or(|&it| holds(it))
        });
        if table.rows == 0 {
            return Err(Halt::NoSolution);
        }
        let is_one_variable = table.implied.windows(2).all(|pair| pair[0].0 == pair[1].0);
        if let Some(&(variable, _)) = table.implied.first().filter(|_| is_one_variable) {
            table.scope.push(variable);
            table.columns.push(table.implied.drain(..).map(|it| it.1).collect());
            table.merge_repeated_columns();
            self.variables[variable].tables.insert(id);
            self.tables[id] = Some(table);
            return self.revise_table(id, true);
        }
        for (&variable, column) in
            table.scope.iter().zip(&table.columns).filter(|_| new || has_lost)
        {
            self.restrict(variable, &Domain::of_values(column.iter().copied()))?;
        }
        if table.implied.iter().all(|&(it, _)| self.domain(it).value().is_some()) {
            table.implied = Vec::new();
        }
        table.retain_columns(|variable| {
            let Slot { domain, tables, .. } = &mut self.variables[variable];
            domain.value().is_none() || !tables.remove(&id)
        });
        let sizes = table.scope.iter().map(|&it| self.domain(it).size());
        let is_full =
            table.implied.is_empty() && sizes.fold(1, usize::saturating_mul) == table.rows;
        self.tables[id] = Some(table);
        if is_full {
            self.remove_table(id);
        }
        Ok(())
    }

    fn revise_count(&mut self, id: usize) -> Step {
        let Some(Count { mut literals, mut least, mut most }) = self.counts[id].take() else {
            return Ok(());
        };
        literals.retain(|&(variable, value)| self.domain(variable).contains(value));
        let mut open = Vec::new();
        for own in literals.chunk_by(|one, next| one.0 == next.0) {
            match own.len() < self.domain(own[0].0).size() {
                true => open.push(own),
                false if most == 0 => return Err(Halt::NoSolution),
                false => (least, most) = (least.saturating_sub(1), most - 1),
            }
        }
        if least > open.len() {
            return Err(Halt::NoSolution);
        } else if most == 0 || least == open.len() {
            for own in open {
                let values = Domain::of_values(own.iter().map(|it| it.1));
                self.restrict(own[0].0, &if least > 0 { values } else { values.complement() })?;
            }
        } else if least > 0 || most < open.len() {
            self.counts[id] =
                Some(Count { most: most.min(open.len()), literals: open.concat(), least });
        }
        Ok(())
    }

    /// For each variable, its values that are in counts, each with such a count. They ascend.
    pub(super) fn counts_by_literal(&self) -> Vec<Vec<(i64, usize)>> {
        let mut uses = vec![Vec::new(); self.variables.len()];
        for (id, count) in self.counts.iter().enumerate() {
            for &(variable, value) in count.iter().flat_map(|it| &it.literals) {
                uses[variable].push((value, id));
            }
        }
        uses.iter_mut().for_each(|own| own.sort_unstable());
        uses
    }

    fn watch(&mut self, variable: Var, part: Part) {
        let watchers = &mut self.variables[variable].watchers;
        watchers.extend((watchers.last() != Some(&part)).then_some(part));
    }

    fn wake(&mut self, part: Part) {
        if !self.is_waiting.contains(part.index()) {
            self.is_waiting.grow_and_insert(part.index());
            self.waiting.push_back(part);
        }
    }
}

/// The counts that have some value of a variable, from its list in [`Network::counts_by_literal`].
pub(super) fn counts_with(uses: &[(i64, usize)], value: i64) -> impl Iterator<Item = usize> {
    let rest = &uses[uses.partition_point(|it| it.0 < value)..];
    rest.iter().take_while(move |it| it.0 == value).map(|it| it.1)
}
