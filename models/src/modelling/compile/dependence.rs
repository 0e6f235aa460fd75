//! Which hidden variables the kept ones determine. If that is all of them, no projection is needed.

use super::Compiler;
use crate::modelling::flat::{Constraint, Var};
use crate::modelling::relation::Relation;

/// Once all its inputs but `spare` are determined, the others are too, and so are its outputs.
#[derive(Debug)]
pub(super) struct Definition {
    inputs: Vec<Var>,
    spare: usize,
    outputs: Vec<Var>,
}

impl Compiler<'_> {
    /// Notes what the pending constraints determine. Their sums must be in normal form.
    pub(super) fn define_by_constraints(&mut self) {
        for Constraint { relation, scope, truth, .. } in &self.pending {
            let (inputs, spare, outputs) = match (relation, truth) {
                (_, Some(truth)) => (scope.clone(), 0, vec![*truth]),
                (Relation::Function(_), _) => (scope[1..].to_vec(), 0, vec![scope[0]]),
                (Relation::Linear { sums, .. }, _) if sums.value().is_some() => {
                    (scope.clone(), 1, Vec::new())
                }
                _ => continue,
            };
            self.definitions.push(Definition { inputs, spare, outputs });
        }
    }

    /// Notes that some variables determine all that have been made since `first`.
    pub(super) fn define_since(&mut self, first: Var, inputs: &[Var]) {
        let outputs = Vec::from_iter(first..self.network.variables.len());
        if !outputs.is_empty() {
            self.definitions.push(Definition { inputs: inputs.to_vec(), spare: 0, outputs });
        }
    }

    /// Marks the variables that follow from the kept ones by definitions, or within tables.
    pub(super) fn find_determined(&mut self) {
        let variables = self.network.variables.len();
        let mut users = vec![Vec::new(); variables];
        let mut missing = Vec::from_iter(self.definitions.iter().map(|it| it.inputs.len()));
        let mut found = Vec::from_iter((0..variables).filter(|&it| {
            let slot = &self.network.variables[it];
            slot.is_kept || slot.is_determined || self.network.domain(it).value().is_some()
        }));
        for (place, Definition { inputs, spare, outputs }) in self.definitions.iter().enumerate() {
            inputs.iter().for_each(|&variable| users[variable].push(place));
            found.extend(inputs.iter().chain(outputs).filter(|_| inputs.len() <= *spare));
        }
        let (mut is_known, mut tables) =
            (vec![false; variables], std::collections::BTreeSet::new());
        loop {
            while let Some(variable) = found.pop() {
                if std::mem::replace(&mut is_known[variable], true) {
                    continue;
                }
                tables.extend(&self.network.variables[variable].tables);
                for &place in &users[variable] {
                    let Definition { inputs, spare, outputs } = &self.definitions[place];
                    missing[place] -= 1;
                    if missing[place] == *spare {
                        found.extend(inputs.iter().chain(outputs));
                    }
                }
            }
            let Some(id): Option<usize> = tables.pop_first() else { break };
            let Some(table) = &self.network.tables[id] else { continue };
            let (known, open): (Vec<_>, Vec<_>) =
                (0..table.scope.len()).partition(|&place| is_known[table.scope[place]]);
            let firsts = if open.is_empty() { Vec::new() } else { table.first_alike(&known) };
            let follows = |&place: &usize| {
                let column = &table.columns[place];
                column.iter().zip(&firsts).all(|(&value, &first)| value == column[first])
            };
            found.extend(open.into_iter().filter(follows).map(|place| table.scope[place]));
        }
        let slots = self.network.variables.iter_mut();
        slots.zip(is_known).for_each(|(slot, is_known)| slot.is_determined = is_known);
    }
}
