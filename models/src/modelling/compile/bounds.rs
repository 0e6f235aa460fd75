//! Narrowing domains by their bounds alone, which gives finite ones to variables that had none.

use std::collections::VecDeque;

use super::{Compiler, Halt, Step};
use crate::modelling::domain::{Domain, MAX_MAGNITUDE, narrowed};
use crate::modelling::flat::{Constraint, Var};
use crate::modelling::relation::{Operation, Relation};

/// How often a constraint is looked at for the sake of bounds that were already finite. Two that
/// contradict each other might otherwise trade a step of 1 for ever.
const MAX_VISITS: u32 = 24;
/// A term of a sum that is larger than this in size counts as having no bound.
const MAX_TERM: u128 = 1 << 70;

/// Variables, each with values that it cannot do without.
type Narrowing = Vec<(Var, Domain)>;

impl Compiler<'_> {
    pub(super) fn propagate_bounds(&mut self) -> Step {
        let mut users = self.pending_by_variable();
        let mut waiting = VecDeque::from_iter(0..self.pending.len());
        let (mut is_waiting, mut visits) = (vec![true; waiting.len()], vec![0; waiting.len()]);
        while let Some(place) = waiting.pop_front() {
            (is_waiting[place], visits[place]) = (false, visits[place] + 1);
            for (variable, values) in self.narrowing(&self.pending[place])? {
                let before = self.finite_bounds(variable).map(|it| it.is_some());
                if !self.network.restrict(variable, &values)? {
                    continue;
                }
                let is_news = before != self.finite_bounds(variable).map(|it| it.is_some());
                for &user in &users[variable] {
                    if !is_waiting[user] && (is_news || visits[user] < MAX_VISITS) {
                        is_waiting[user] = true;
                        waiting.push_back(user);
                    }
                }
            }
        }
        self.costs.keys().for_each(|&variable| users[variable].push(0));
        let matters = |it: Var| !users[it].is_empty() || self.network.variables[it].is_kept;
        match (0..users.len()).find(|&it| matters(it) && self.finite_bounds(it).contains(&None)) {
            None => Ok(()),
            Some(variable) => Err(Halt::Refused(format!(
                "{} has no bounds within 10^18, so it could overflow; give each variable a finite domain",
                self.model.describe(variable)
            ))),
        }
    }

    fn finite_bounds(&self, variable: Var) -> [Option<i128>; 2] {
        let (least, most) = self.network.domain(variable).bounds();
        [least, most].map(|it| (it.unsigned_abs() <= MAX_MAGNITUDE as u64).then_some(it.into()))
    }

    fn narrowing(&self, constraint: &Constraint) -> Step<Narrowing> {
        let Constraint { relation, scope, truth, .. } = constraint;
        let each = |values: Domain| scope.iter().map(|&it| (it, values.clone())).collect();
        Ok(match (relation, truth.map_or(Some(1), |it| self.network.domain(it).value())) {
            (Relation::Linear { coefficients, sums }, holds) => {
                let sums = if holds == Some(0) { &sums.complement() } else { sums };
                self.narrow_sum(scope, coefficients, sums, truth.filter(|_| holds.is_none()))?
            }
            (Relation::Function(operation), _) => self.narrow_function(*operation, scope),
            (Relation::Table(tuples), Some(1)) => (scope.iter().enumerate())
                .map(|(place, &it)| (it, Domain::of_values(tuples.iter().map(|row| row[place]))))
                .collect(),
            (Relation::Automaton(automaton), Some(1)) => each(automaton.alphabet()),
            (Relation::Circuit { first }, Some(1)) => {
                each(Domain::range(*first, first.saturating_add(scope.len() as i64 - 1)))
            }
            _ => Vec::new(),
        })
    }

    fn narrow_sum(
        &self,
        scope: &[Var],
        coefficients: &[i64],
        sums: &Domain,
        open_truth: Option<Var>,
    ) -> Step<Narrowing> {
        let term = |(&variable, &coefficient): (&Var, &i64)| {
            let mut ends = self.finite_bounds(variable).map(|end| {
                end.map(|it| it * i128::from(coefficient))
                    .filter(|it| it.unsigned_abs() <= MAX_TERM)
            });
            ends[..if coefficient < 0 { 2 } else { 0 }].reverse();
            (variable, coefficient, ends)
        };
        let terms =
            Vec::from_iter(scope.iter().zip(coefficients).filter(|it| *it.1 != 0).map(term));
        // For each end, the sum of the terms that have one, and the number that have none.
        let totals = [0, 1].map(|end| {
            let known = terms.iter().filter_map(|it| it.2[end]);
            (known.clone().sum::<i128>(), terms.len() - known.count())
        });
        let [least, most] = [(0, i64::MIN), (1, i64::MAX)]
            .map(|(end, none)| if totals[end].1 == 0 { narrowed(totals[end].0) } else { none });
        let (may_hold, must_hold) = (sums.meets(least, most), sums.covers(least, most));
        if let Some(truth) = open_truth {
            return Ok(vec![(truth, Domain::range(must_hold.into(), may_hold.into()))]);
        } else if !may_hold {
            return Err(Halt::NoSolution);
        }
        let (low, high) = sums.intersection(&Domain::range(least, most)).bounds();
        let narrow = |&(variable, coefficient, ends): &(Var, i64, [Option<i128>; 2])| {
            let rest = [0, 1].map(|end| {
                let (total, endless) = totals[end];
                (endless == usize::from(ends[end].is_none()))
                    .then(|| total - ends[end].unwrap_or(0))
            });
            let side = |rest: Option<i128>, sums: Domain| {
                rest.map_or(Domain::all(), |rest| sums.preimage(coefficient, rest))
            };
            let values = match rest {
                [Some(least), Some(most)] if least == most => sums.preimage(coefficient, least),
                _ => side(rest[0], Domain::range(i64::MIN, high))
                    .intersection(&side(rest[1], Domain::range(low, i64::MAX))),
            };
            (variable, values)
        };
        Ok(terms.iter().filter(|_| !must_hold).map(narrow).collect())
    }

    fn narrow_function(&self, operation: Operation, scope: &[Var]) -> Narrowing {
        let bounds = |variable: Var| self.network.domain(variable).bounds();
        let size = |variable: Var| bounds(variable).0.saturating_abs().max(bounds(variable).1);
        let around_zero =
            |size: i64| Domain::range(if size == i64::MAX { i64::MIN } else { -size }, size);
        let (result, operands, mut narrowing) = (scope[0], &scope[1..], Vec::new());
        let ends = |operands: &[Var]| -> [Vec<i64>; 2] {
            let (least, most) = operands.iter().map(|&it| bounds(it)).unzip();
            [least, most]
        };
        let values = match (operation, operands) {
            (Operation::Product, &[a, b]) => {
                for (own, other) in [(a, b), (b, a)] {
                    if [other, result].iter().any(|&it| !self.network.domain(it).contains(0)) {
                        narrowing.push((own, around_zero(size(result))));
                    }
                }
                let ((a0, a1), (b0, b1)) = (bounds(a), bounds(b));
                let corners = [(a0, b0), (a0, b1), (a1, b0), (a1, b1)].map(|(a, b)| {
                    // An end that is no bound must stay one, also when it is multiplied by -1.
                    let wide = |it: i64| i128::from(it) + i128::from(it == i64::MAX);
                    narrowed(wide(a) * wide(b))
                });
                let (least, most) = Domain::of_values(corners).bounds();
                Domain::range(least, most)
            }
            (Operation::Quotient(_) | Operation::Remainder(_), &[a, b]) => {
                narrowing.push((b, Domain::single(0).complement()));
                let is_natural = bounds(a).0 >= 0 && bounds(b).0 >= 0;
                let most = match operation {
                    Operation::Quotient(_) if bounds(a).1 < i64::MAX && is_natural => {
                        size(a) / bounds(b).0.max(1)
                    }
                    Operation::Quotient(_) => size(a),
                    _ => size(b),
                };
                if is_natural { Domain::range(0, most) } else { around_zero(most) }
            }
            (Operation::Power, &[a, b]) => {
                around_zero(size(a).max(1).saturating_pow(bounds(b).1.clamp(0, 64) as u32))
            }
            (Operation::Abs, &[a]) => {
                narrowing.push((a, around_zero(size(result))));
                Domain::range(0, size(a))
            }
            (Operation::Element { first }, &[index, ref array @ ..]) => {
                let last = first.saturating_add(array.len() as i64 - 1);
                narrowing.push((index, Domain::range(first, last)));
                let [least, most] = ends(array);
                let least = Operation::Min.apply(&least).unwrap_or(0);
                Domain::range(least, Operation::Max.apply(&most).unwrap_or(0))
            }
            _ => {
                let side = match operation {
                    Operation::Min => Domain::range(bounds(result).0, i64::MAX),
                    _ => Domain::range(i64::MIN, bounds(result).1),
                };
                narrowing.extend(operands.iter().map(|&it| (it, side.clone())));
                let [least, most] = ends(operands).map(|it| operation.apply(&it));
                least
                    .zip(most)
                    .map_or(Domain::default(), |(least, most)| Domain::range(least, most))
            }
        };
        narrowing.push((result, values));
        narrowing
    }
}
