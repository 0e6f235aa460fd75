//! Rewriting the constraints before any values are listed, so that large domains cost nothing.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::linear::Sum;
use super::{Compiler, Halt, Recovery, Step};
use crate::modelling::flat::{Constraint, Var};
use crate::modelling::relation::Relation;

impl Compiler<'_> {
    pub(super) fn presolve(&mut self) -> Step {
        if self.model.variables.iter().any(|it| it.domain.is_empty()) {
            return Err(Halt::NoSolution);
        }
        self.merge_aliases()?;
        self.costs.extend(self.model.objective.map(|(_, it)| (self.aliases[it], 1)));
        self.propagate_bounds()?;
        self.normalise_sums()?;
        self.define_by_constraints();
        self.linearise_functions()?;
        self.find_determined();
        self.eliminate_totals()?;
        self.split_into_digits()?;
        for constraint in &self.pending {
            if let (Relation::AllDifferent, None) = (&constraint.relation, constraint.truth) {
                let mut scope = constraint.scope.clone();
                scope.sort_unstable();
                let scope = std::rc::Rc::<[Var]>::from(scope);
                scope
                    .iter()
                    .for_each(|&it| self.distinct.entry(it).or_default().push(scope.clone()));
            }
        }
        Ok(())
    }

    /// Replaces the variables that must be equal by the first of them.
    fn merge_aliases(&mut self) -> Step {
        let mut aliases = Vec::from_iter(0..self.model.variables.len());
        for Constraint { relation, scope, truth, .. } in &self.pending {
            if let (Relation::Linear { coefficients, sums }, &[a, b], None) =
                (relation, &scope[..], truth)
                && matches!(coefficients[..], [1, -1] | [-1, 1])
                && sums.value() == Some(0)
                && !self.tuning.has_value_tables
            {
                let [a, b] = [a, b].map(|mut it| {
                    while aliases[it] != it {
                        (aliases[it], it) = (aliases[aliases[it]], aliases[it]);
                    }
                    it
                });
                aliases[a.max(b)] = a.min(b);
            }
        }
        for variable in 0..aliases.len() {
            let first = aliases[aliases[variable]];
            aliases[variable] = first;
            if first != variable {
                self.network.restrict(first, &self.model.variables[variable].domain)?;
                self.network.variables[first].is_kept |= self.model.variables[variable].is_visible;
                self.replace(variable, vec![(first, 1)], 0);
            }
        }
        for Constraint { scope, truth, .. } in &mut self.pending {
            scope.iter_mut().chain(truth).for_each(|it| *it = aliases[*it]);
        }
        self.aliases = aliases;
        Ok(())
    }

    /// Drops the sums that say nothing more, and merges those that have the same terms.
    fn normalise_sums(&mut self) -> Step {
        let mut first_with: HashMap<_, usize> = HashMap::default();
        for mut constraint in std::mem::take(&mut self.pending) {
            self.rule = Some(constraint.rule);
            constraint.truth.take_if(|it| self.network.domain(*it).value() == Some(1));
            if matches!(constraint.relation, Relation::Linear { .. }) {
                let sum = self.sum_of(&constraint)?;
                if self.settles_sum(&sum)? {
                    continue;
                } else if sum.truth.is_none() {
                    match first_with.entry(sum.terms.clone()) {
                        Entry::Vacant(entry) => _ = entry.insert(self.pending.len()),
                        Entry::Occupied(first) => {
                            if let Relation::Linear { sums, .. } =
                                &mut self.pending[*first.get()].relation
                            {
                                *sums = sums.intersection(&sum.values);
                            }
                            continue;
                        }
                    }
                }
                constraint = sum.into_constraint(constraint.rule);
            }
            self.pending.push(constraint);
        }
        Ok(())
    }

    /// Takes out each variable that is only there to be the total of one sum. Its domain becomes a
    /// condition on that sum, and its cost goes to the terms.
    fn eliminate_totals(&mut self) -> Step {
        let mut users = self.pending_by_variable();
        let mut is_gone = vec![false; self.pending.len()];
        let mut waiting = Vec::from_iter(0..users.len());
        waiting.sort_by_key(|&it| self.network.domain(it).size());
        while let Some(total) = waiting.pop() {
            users[total].retain(|&place| !is_gone[place]);
            let &[place] = &users[total][..] else { continue };
            let (rule, slot) = (self.pending[place].rule, &self.network.variables[total]);
            let is_heavy = self.costs.contains_key(&total)
                || self.network.domain(total).size() > self.tuning.many_values;
            let Relation::Linear { coefficients, sums } = &self.pending[place].relation else {
                continue;
            };
            let (Some(value), None) = (sums.value(), self.pending[place].truth) else { continue };
            if slot.is_kept && (!is_heavy || self.network.domain(total).size() <= 2) {
                continue;
            }
            let mut terms = Vec::from_iter(
                self.pending[place].scope.iter().copied().zip(coefficients.iter().copied()),
            );
            let Some(own) = terms.iter().position(|it| it.0 == total && it.1.abs() == 1) else {
                continue;
            };
            let is_determined = terms.iter().all(|it| self.network.variables[it.0].is_determined);
            if slot.is_kept && !is_determined {
                continue;
            }
            let (is_kept, sign) = (slot.is_kept, terms.remove(own).1);
            for (variable, coefficient) in &mut terms {
                *coefficient *= -sign;
                self.network.variables[*variable].is_kept |= is_kept;
            }
            self.rule = Some(rule);
            let values = self.network.domain(total).preimage(1, (sign * value).into());
            self.substitute_cost(total, &terms, sign * value)?;
            self.replace(total, terms.clone(), sign * value);
            let sum = self.normal_sum(Sum { terms, values, truth: None })?;
            is_gone[place] = self.settles_sum(&sum)?;
            waiting.extend(sum.terms.iter().map(|it| it.0).filter(|_| is_gone[place]));
            (self.pending[place], users[total]) = (sum.into_constraint(rule), Vec::new());
        }
        let mut is_gone = is_gone.into_iter();
        self.pending.retain(|_| is_gone.next() == Some(false));
        Ok(())
    }

    /// Moves a variable's cost to a sum that equals it.
    pub(super) fn substitute_cost(
        &mut self,
        variable: Var,
        terms: &[(Var, i64)],
        constant: i64,
    ) -> Step {
        let Some(cost) = self.costs.remove(&variable) else { return Ok(()) };
        let add = |total: &mut i64, factor: i64| {
            cost.checked_mul(factor).and_then(|it| total.checked_add(it)).map(|it| *total = it)
        };
        add(&mut self.base_cost, constant)
            .and_then(|()| {
                terms.iter().try_for_each(|it| add(self.costs.entry(it.0).or_default(), it.1))
            })
            .ok_or_else(|| self.overflow())
    }

    /// Notes that a variable, which will be in no constraint, is a sum of others.
    pub(super) fn replace(&mut self, variable: Var, terms: Vec<(Var, i64)>, constant: i64) {
        self.network.variables[variable].is_kept = false;
        terms.iter().for_each(|it| self.network.variables[it.0].is_needed = true);
        self.recoveries.push(Recovery::Sum { variable, terms, constant });
    }
}
