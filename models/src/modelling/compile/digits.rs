//! Large numbers, a digit at a time: variables with many values, and sums with large coefficients.

use foldhash::HashMap;

use super::linear::Sum;
use super::{Compiler, Step, Table};
use crate::modelling::domain::Domain;
use crate::modelling::flat::{Terms, Var};
use crate::modelling::relation::Relation;

const BASE: i64 = 4;
const FEW_VALUES: usize = 64;

/// The place values that a number needs.
fn places(most: i64) -> impl Iterator<Item = i64> + Clone {
    let all = std::iter::successors(Some(1), |place: &i64| place.checked_mul(BASE));
    all.take_while(move |&place| place <= most)
}

impl Compiler<'_> {
    /// Replaces each variable that has many values, and is only in sums, by its digits.
    pub(super) fn split_into_digits(&mut self) -> Step {
        let mut may_split = Vec::from_iter(self.network.variables.iter().map(|it| it.is_kept));
        self.costs.keys().for_each(|&it| may_split[it] = true);
        for is_sum in [true, false] {
            let own = self
                .pending
                .iter()
                .filter(|it| matches!(it.relation, Relation::Linear { .. }) == is_sum);
            own.flat_map(|it| &it.scope).for_each(|&it| may_split[it] = is_sum);
        }
        let size = |variable: Var| self.network.domain(variable).size();
        let mut is_split = Vec::from_iter(
            (0..may_split.len()).map(|it| may_split[it] && size(it) > self.tuning.many_values),
        );
        // Beside digits, a variable with even a few hundred values would be most of a diagram.
        let with_digits = Vec::from_iter(
            self.pending.iter().filter(|it| it.scope.iter().any(|&it| is_split[it])),
        );
        for &variable in with_digits.into_iter().flat_map(|it| &it.scope) {
            is_split[variable] |= may_split[variable] && size(variable) > FEW_VALUES;
        }
        let mut splits: HashMap<Var, (Terms, i64)> = HashMap::default();
        let mut ranges = Vec::new();
        for variable in (0..is_split.len()).filter(|&it| is_split[it]) {
            let (domain, first) =
                (self.network.domain(variable).clone(), self.network.variables.len());
            let (least, most) = domain.bounds();
            let digit = |place: i64| {
                (
                    self.network.variable(Domain::range(0, ((most - least) / place).min(BASE - 1))),
                    place,
                )
            };
            let digits = Vec::from_iter(places(most - least).map(digit));
            let is_kept = self.network.variables[variable].is_kept;
            self.network.variables[first..].iter_mut().for_each(|it| it.is_kept = is_kept);
            self.define_since(first, &[variable]);
            self.substitute_cost(variable, &digits, least)?;
            self.replace(variable, digits.clone(), least);
            ranges.push((digits.clone(), domain.preimage(1, least.into())));
            splits.insert(variable, (digits, least));
        }
        for place in 0..self.pending.len() {
            if self.pending[place].scope.iter().any(|it| splits.contains_key(it)) {
                self.rule = Some(self.pending[place].rule);
                let (sum, mut terms, mut fixed) =
                    (self.sum_of(&self.pending[place])?, Terms::new(), 0);
                for (variable, factor) in sum.terms {
                    let whole = (vec![(variable, 1)], 0);
                    let (digits, least) = splits.get(&variable).unwrap_or(&whole);
                    terms.extend(digits.iter().map(|&(digit, place)| (digit, place * factor)));
                    fixed += least * factor;
                }
                let values = sum.values.preimage(1, fixed.into());
                self.pending[place] =
                    Sum { terms, values, ..sum }.into_constraint(self.pending[place].rule);
            }
        }
        ranges
            .into_iter()
            .try_for_each(|(terms, values)| self.add_as_diagram(Sum { terms, values, truth: None }))
    }

    /// About how many edges a sum takes with carries.
    pub(super) fn estimate_carries(&self, Sum { terms, .. }: &Sum) -> usize {
        let digits = |term: &(Var, i64)| {
            let (least, most) = self.bounds_of(&[*term]);
            places(most - least).count()
        };
        let total: usize = terms.iter().map(digits).sum();
        total.saturating_mul((terms.len() + 2) * (BASE * BASE) as usize)
    }

    /// Adds a sum as it is done on paper: column by column, with a carry from each to the next.
    pub(super) fn add_with_carries(&mut self, Sum { terms, values, truth }: Sum) -> Step {
        let (mut columns, mut fixed) = (Vec::<Terms>::new(), 0);
        for (variable, coefficient) in terms {
            let (digits, least) = self.digits_of(variable, coefficient.abs())?;
            columns.resize(columns.len().max(digits.len()), Terms::new());
            columns
                .iter_mut()
                .zip(digits)
                .for_each(|(it, digit)| it.push((digit, coefficient.signum())));
            fixed += coefficient * least;
        }
        let (mut result, mut carry, mut place) = (Terms::new(), None, 1_i64);
        for column in &mut columns {
            column.extend(carry.map(|it| (it, 1)));
            let (least, most) = self.bounds_of(column);
            let digit = self.network.variable(Domain::range(0, BASE - 1));
            let next =
                self.network.variable(Domain::range(least.div_euclid(BASE), most.div_euclid(BASE)));
            column.extend([(digit, -1), (next, -BASE)]);
            result.push((digit, place));
            (carry, place) = (Some(next), place.checked_mul(BASE).ok_or_else(|| self.overflow())?);
        }
        result.extend(carry.map(|it| (it, place)));
        self.add_as_diagram(Sum {
            terms: result,
            values: values.preimage(1, fixed.into()),
            truth,
        })?;
        let mut equations =
            columns.into_iter().map(|terms| Sum { terms, values: Domain::single(0), truth: None });
        equations.try_for_each(|it| self.add_as_diagram(it))
    }

    /// The digits of a factor times a variable's distance from some value, from the last; and that value.
    fn digits_of(&mut self, variable: Var, factor: i64) -> Step<(Vec<Var>, i64)> {
        if let Some(known) = self.digits.get(&(variable, factor)) {
            return Ok(known.clone());
        }
        let (domain, first) = (self.network.domain(variable).clone(), self.network.variables.len());
        self.network.check_room(domain.size())?;
        let ((least, most), mut table) = (domain.bounds(), Table::new(vec![variable]));
        domain.values().for_each(|value| table.push(&[value]));
        for place in places(factor * (most - least)) {
            table.scope.push(self.network.variable(Domain::range(0, BASE - 1)));
            table
                .columns
                .push(domain.values().map(|it| factor * (it - least) / place % BASE).collect());
        }
        self.define_since(first, &[variable]);
        let digits = (table.scope[1..].to_vec(), least);
        self.network.add_table(table)?;
        self.digits.insert((variable, factor), digits.clone());
        Ok(digits)
    }
}
