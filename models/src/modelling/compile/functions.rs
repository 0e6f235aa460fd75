//! Arithmetic, elements and predicates: tables of all that their operands can give.

use super::{Compiler, Step, Table};
use crate::modelling::domain::Domain;
use crate::modelling::flat::{Constraint, Terms, Var};
use crate::modelling::relation::{Operation, Predicate, Relation};

impl Compiler<'_> {
    /// Restates as sums the functions that can be, where their tables would be large.
    pub(super) fn linearise_functions(&mut self) -> Step {
        for constraint in std::mem::take(&mut self.pending) {
            let Constraint { relation: Relation::Function(operation), scope, rule, .. } =
                &constraint
            else {
                self.pending.push(constraint);
                continue;
            };
            let is_wide = |it: &Var, most| self.network.domain(*it).size() > most;
            let (result, operands, first_new) =
                (scope[0], &scope[1..], self.network.variables.len());
            let gap = |sign: i64| move |&it: &Var| vec![(result, sign), (it, -sign)];
            self.rule = Some(*rule);
            match (*operation, operands) {
                (Operation::Min | Operation::Max, _)
                    if scope
                        .iter()
                        .filter(|it| is_wide(it, self.tuning.compared_values))
                        .count()
                        > 2 =>
                {
                    let sign = if *operation == Operation::Max { 1 } else { -1 };
                    self.require_least_is_zero(operands.iter().map(gap(sign)).collect())?
                }
                (Operation::Abs, &[operand]) if is_wide(&operand, self.tuning.many_values) => {
                    let gaps = [1, -1].map(|sign| vec![(result, 1), (operand, sign)]);
                    self.require_least_is_zero(gaps.into())?
                }
                (Operation::Element { first }, [index, array @ ..])
                    if array.iter().any(|it| is_wide(it, self.tuning.many_values)) =>
                {
                    for (position, terms) in (first..).zip(array.iter().map(gap(1))) {
                        let is_picked =
                            self.truth_of_sum(vec![(*index, 1)], Domain::single(position))?;
                        let is_equal = self.truth_of_sum(terms, Domain::single(0))?;
                        self.require_sum(
                            vec![(is_equal, 1), (is_picked, -1)],
                            Domain::at_least(0),
                            None,
                        )?;
                    }
                }
                _ => self.pending.push(constraint.clone()),
            }
            self.define_since(first_new, scope);
        }
        Ok(())
    }

    fn require_least_is_zero(&mut self, sums: Vec<Terms>) -> Step {
        let mut positives = Terms::new();
        for terms in sums {
            self.require_sum(terms.clone(), Domain::at_least(0), None)?;
            positives.push((self.truth_of_sum(terms, Domain::at_least(1))?, 1));
        }
        let all_but_one = Domain::range(0, positives.len() as i64 - 1);
        self.require_sum(positives, all_but_one, None)
    }

    pub(super) fn estimate_function(&self, operation: Operation, scope: &[Var]) -> f64 {
        let size = |variable: &Var| self.network.domain(*variable).size() as f64;
        match operation {
            Operation::Product => self.combinations(&self.factors_to_list(scope)[1..]) as f64,
            Operation::Element { .. } => scope[2..].iter().map(size).sum(),
            Operation::Min | Operation::Max => {
                scope.iter().map(|it| size(it) * size(&scope[0])).sum()
            }
            _ => self.combinations(&scope[1..]) as f64,
        }
    }

    pub(super) fn compile_function(&mut self, operation: Operation, scope: &[Var]) -> Step {
        match (operation, scope) {
            (Operation::Element { first }, &[result, index, ref array @ ..]) => {
                self.compile_element(result, index, first, array)
            }
            (Operation::Product, _) if self.factors_to_list(scope) != scope => {
                let exact = |it: &[i64]| it[0].checked_div(it[1]).filter(|q| q * it[1] == it[0]);
                self.tabulate(&self.factors_to_list(scope), exact)
            }
            (Operation::Min | Operation::Max, &[result, mut so_far, ref middle @ .., last]) => {
                for &next in middle {
                    let joint = self.network.variable(Domain::all());
                    self.tabulate(&[joint, so_far, next], |it| operation.apply(it))?;
                    so_far = joint;
                }
                self.tabulate(&[result, so_far, last], |it| operation.apply(it))
            }
            _ => self.tabulate(scope, |operands| operation.apply(operands)),
        }
    }

    pub(super) fn compile_predicate(
        &mut self,
        Predicate(test): &Predicate,
        scope: &[Var],
        truth: Option<Var>,
    ) -> Step {
        let truth = truth.unwrap_or_else(|| self.network.variable(Domain::single(1)));
        self.tabulate(&[&[truth], scope].concat(), |values| Some(test(values).into()))
    }

    /// A product's variables, with the two that have the fewest combinations last. The first of those
    /// is the product itself unless the order is the usual one.
    fn factors_to_list(&self, scope: &[Var]) -> Vec<Var> {
        let &[product, a, b] = scope else { return scope.to_vec() };
        let divides =
            |it: &[Var; 3]| it[1..].iter().any(|&it| !self.network.domain(it).contains(0));
        let others = [[a, product, b], [b, product, a]].into_iter().filter(divides);
        let is_plain = |_: &[Var; 3]| product != a && product != b && a != b;
        let orders = [[product, a, b]].into_iter().chain(others.filter(is_plain));
        orders.min_by_key(|it| self.combinations(&it[1..])).map_or(scope.to_vec(), Vec::from)
    }

    fn combinations(&self, variables: &[Var]) -> usize {
        let sizes = distinct(variables).into_iter().map(|it| self.network.domain(it).size());
        sizes.fold(1, usize::saturating_mul)
    }

    /// Adds the table in which the first variable is a function of the others.
    fn tabulate(&mut self, scope: &[Var], function: impl Fn(&[i64]) -> Option<i64>) -> Step {
        let (inputs, combinations) = (distinct(&scope[1..]), self.combinations(&scope[1..]));
        self.network.check_room(combinations)?;
        let values = Vec::from_iter(
            inputs.iter().map(|&it| Vec::from_iter(self.network.domain(it).values())),
        );
        let places = Vec::from_iter(
            scope[1..].iter().filter_map(|it| inputs.iter().position(|own| own == it)),
        );
        let mut table = Table::new([&inputs[..], &scope[..1]].concat());
        let (mut row, mut operands) = (vec![0; inputs.len() + 1], Vec::new());
        for mut number in 0..combinations {
            for (cell, values) in row.iter_mut().zip(&values).rev() {
                (*cell, number) = (values[number % values.len()], number / values.len());
            }
            operands.clear();
            operands.extend(places.iter().map(|&place| row[place]));
            if let Some(result) =
                function(&operands).filter(|&it| self.network.domain(scope[0]).contains(it))
            {
                row[inputs.len()] = result;
                table.push(&row);
            }
        }
        self.network.add_table(table)
    }

    /// A row has the index and the result, and implies that the element there is the result.
    fn compile_element(&mut self, result: Var, index: Var, first: i64, array: &[Var]) -> Step {
        let mut table = Table::new(vec![index, result]);
        for (position, &element) in
            (first..).zip(array).filter(|it| self.network.domain(index).contains(it.0))
        {
            let shared = self.network.domain(element).intersection(self.network.domain(result));
            self.network.check_room(shared.size().saturating_add(table.rows))?;
            for value in shared.values() {
                table.push(&[position, value]);
                table.implied.push((element, value));
            }
        }
        self.network.add_table(table)
    }
}

/// Some variables without repeats.
fn distinct(variables: &[Var]) -> Vec<Var> {
    Vec::from_iter(std::collections::BTreeSet::from_iter(variables.iter().copied()))
}
