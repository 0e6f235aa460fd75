//! Weighted sums: their normal form, and which encoding each gets.

use num_integer::Integer;

use super::network::Count;
use super::{Compiler, Halt, Step};
use crate::modelling::domain::{Domain, MAX_MAGNITUDE};
use crate::modelling::flat::{Constraint, Terms, Var};
use crate::modelling::relation::Relation;

/// The edges from which a sum's diagram is large.
const LARGE_SUM: usize = 4096;
/// The most differences that a sum of two variables may rule out one by one.
const MAX_DIFFERENCES: usize = 8;
/// A disjunction of up to so many literals is a table if its truth is a variable.
const SHORT_CLAUSE: usize = 3;

/// That a weighted sum is one of some values, or that `truth` says whether it is.
#[derive(Clone, Debug)]
pub(super) struct Sum {
    pub(super) terms: Terms,
    pub(super) values: Domain,
    pub(super) truth: Option<Var>,
}

impl Sum {
    pub(super) fn into_constraint(self, rule: usize) -> Constraint {
        Constraint { truth: self.truth, ..Constraint::linear(self.terms, self.values, rule) }
    }
}

impl Compiler<'_> {
    /// A linear constraint in normal form.
    pub(super) fn sum_of(
        &self,
        Constraint { relation, scope, truth, .. }: &Constraint,
    ) -> Step<Sum> {
        let Relation::Linear { coefficients, sums } = relation else {
            unreachable!("the constraint is linear");
        };
        let terms = scope.iter().copied().zip(coefficients.iter().copied()).collect();
        self.normal_sum(Sum { terms, values: sums.clone(), truth: *truth })
    }

    /// In normal form the variables ascend and are not fixed, the coefficients have no common divisor
    /// and the first is positive, and the values are within the sum's bounds. No partial sum overflows.
    pub(super) fn normal_sum(&self, Sum { mut terms, mut values, mut truth }: Sum) -> Step<Sum> {
        let size = |&(variable, coefficient): &(Var, i64)| {
            let (least, most) = self.network.domain(variable).bounds();
            let size = least.unsigned_abs().max(most.unsigned_abs()).max(1);
            size.saturating_mul(coefficient.unsigned_abs())
        };
        if terms.iter().map(size).fold(0, u64::saturating_add) > 2 * MAX_MAGNITUDE as u64 {
            return Err(self.overflow());
        }
        terms.sort_by_key(|it| it.0);
        let (mut open, mut fixed) = (Terms::new(), 0);
        for alike in terms.chunk_by(|one, next| one.0 == next.0) {
            let (variable, coefficient) = (alike[0].0, alike.iter().map(|it| it.1).sum::<i64>());
            match self.network.domain(variable).value() {
                Some(value) => fixed += coefficient * value,
                None => open.extend((coefficient != 0).then_some((variable, coefficient))),
            }
        }
        if let Some(holds) = truth.and_then(|it| self.network.domain(it).value()) {
            (values, truth) = (if holds == 1 { values } else { values.complement() }, None);
        }
        let divisor = open.iter().fold(0, |gcd, it| it.1.gcd(&gcd)).max(1);
        let divisor = divisor * open.first().map_or(1, |first| first.1.signum());
        open.iter_mut().for_each(|term| term.1 /= divisor);
        let (least, most) = self.bounds_of(&open);
        let values =
            values.preimage(divisor, fixed.into()).intersection(&Domain::range(least, most));
        Ok(Sum { terms: open, values, truth })
    }

    pub(super) fn bounds_of(&self, terms: &[(Var, i64)]) -> (i64, i64) {
        terms.iter().fold((0, 0), |(least, most), &(variable, coefficient)| {
            let (low, high) = self.network.domain(variable).bounds();
            let (one, other) = (coefficient * low, coefficient * high);
            (least + one.min(other), most + one.max(other))
        })
    }

    /// Puts a sum in normal form into the domains, if they can say all of it.
    pub(super) fn settles_sum(&mut self, Sum { terms, values, truth }: &Sum) -> Step<bool> {
        let (least, most) = self.bounds_of(terms);
        match (&terms[..], truth) {
            _ if values.is_empty() || values.covers(least, most) => {
                self.settle(*truth, !values.is_empty())?
            }
            (&[(variable, _)], None) => _ = self.network.restrict(variable, values)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn estimate_sum(&self, constraint: &Constraint) -> Step<f64> {
        let sum = self.sum_of(constraint)?;
        let is_plain = self.as_count(&sum).is_some() || self.as_differences(&sum).is_some();
        Ok(if is_plain && sum.truth.is_none() { 0.0 } else { self.in_best_order(sum).1 })
    }

    /// Divides the edges among the sums that are pending, given each constraint's estimate.
    pub(super) fn share_edges(&mut self, estimates: &[f64]) {
        let large = estimates.iter().filter(|&&size| size > LARGE_SUM as f64).count();
        let share = self.tuning.sum_edges.min(self.network.room() / 4) / large.max(1);
        self.edges_for_a_sum = share.max(LARGE_SUM);
    }

    pub(super) fn compile_sum(&mut self, constraint: &Constraint) -> Step {
        let sum = self.sum_of(constraint)?;
        if self.settles_sum(&sum)? {
            return Ok(());
        }
        match (self.as_count(&sum), sum.truth) {
            (Some(count), None) => return self.network.add_count(count),
            (Some(count), Some(truth)) if sum.terms.len() > SHORT_CLAUSE => {
                if let Some((literals, is_negated)) = self.as_clause(count) {
                    return self.define_clause(&literals, (truth, (!is_negated).into()));
                }
            }
            (None, None) if let Some(differences) = self.as_differences(&sum) => {
                let (one, other) = (sum.terms[0].0, sum.terms[1].0);
                self.differences.extend(differences.values().map(|it| (one, other, it)));
                return Ok(());
            }
            _ => {}
        }
        let (sum, estimate) = self.in_best_order(sum);
        let limit = self.edges_for_a_sum.max(self.estimate_carries(&sum));
        let limit = limit.min(self.network.room()).min(self.tuning.sum_edges);
        // The estimate is a bound, and may be far too high.
        let may_fit = estimate <= (if sum.truth.is_some() { 1 } else { 16 } * limit) as f64;
        let diagram =
            may_fit.then(|| self.distinct_diagram(&sum).or_else(|| self.diagram(&sum, &[], limit)));
        match diagram.flatten() {
            Some(diagram) => self.add_diagram(diagram, sum.truth),
            None => self.add_with_carries(sum),
        }
    }

    /// Adds a sum as a diagram, whatever its size.
    pub(super) fn add_as_diagram(&mut self, sum: Sum) -> Step {
        let sum = self.normal_sum(sum)?;
        if self.settles_sum(&sum)? {
            return Ok(());
        }
        let (sum, _) = self.in_best_order(sum);
        let diagram = self.diagram(&sum, &[], self.network.room()).ok_or(Halt::TooLarge)?;
        self.add_diagram(diagram, sum.truth)
    }

    /// The sum as a count, if each term has two values, all the same distance apart.
    fn as_count(&self, Sum { terms, values, .. }: &Sum) -> Option<Count> {
        let (mut steps, mut literals) = (Vec::new(), Vec::new());
        for &(variable, coefficient) in terms {
            let domain = Some(self.network.domain(variable)).filter(|it| it.size() == 2)?;
            let (low, high) = domain.bounds();
            steps.push(coefficient.abs() * (high - low));
            literals.push((variable, if coefficient > 0 { high } else { low }));
        }
        let step = *steps.first().filter(|first| steps.iter().all(|it| it == *first))?;
        let numbers = values.preimage(step, self.bounds_of(terms).0.into());
        let &[(least, most)] = numbers.ranges() else { return None };
        let count = Count { literals, least: least as usize, most: most as usize };
        // "At most one" is the quickest kind of count. Otherwise, fewer options have a variable's 1 than its 0.
        let negatives = terms.iter().filter(|it| it.1 < 0).count();
        let is_turned =
            count.most > 1 && (terms.len() - count.least <= 1 || 2 * negatives > terms.len());
        Some(if is_turned { self.negated(count) } else { count })
    }

    /// The same count in terms of its variables' other values.
    fn negated(&self, Count { mut literals, least, most }: Count) -> Count {
        for (variable, value) in &mut literals {
            let (low, high) = self.network.domain(*variable).bounds();
            *value = low + high - *value;
        }
        Count { least: literals.len() - most, most: literals.len() - least, literals }
    }

    /// Literals of which a count needs at least one; or, if it is negated, none.
    fn as_clause(&self, count: Count) -> Option<(Vec<(Var, i64)>, bool)> {
        [self.negated(count.clone()), count].into_iter().find_map(|it| match (it.least, it.most) {
            (0, 0) => Some((it.literals, true)),
            (1, most) if most == it.literals.len() => Some((it.literals, false)),
            _ => None,
        })
    }

    /// Requires that one literal holds just when any of some others does.
    fn define_clause(&mut self, literals: &[(Var, i64)], (truth, value): (Var, i64)) -> Step {
        let term = |&(variable, value): &(Var, i64)| {
            let (low, high) = self.network.domain(variable).bounds();
            (variable, if value == high { 1 } else { -1 }, high - low)
        };
        let (own, others) = (term(&(truth, value)), Vec::from_iter(literals.iter().map(term)));
        let scale = others.iter().fold(1, |lcm: i64, it| lcm.lcm(&it.2));
        let any = others.iter().map(|&(variable, sign, step)| (variable, sign * scale / step));
        let mut clauses = vec![Vec::from_iter(any.clone().chain([(truth, -own.1 * scale)]))];
        clauses.extend(any.map(|(it, factor)| vec![(it, -factor), (truth, own.1 * scale)]));
        clauses.into_iter().try_for_each(|terms| {
            let least = self.bounds_of(&terms).0;
            self.require_sum(terms, Domain::at_least(least + 1), None)
        })
    }

    /// The few values that a difference of two variables may not have.
    fn as_differences(&self, Sum { terms, values, .. }: &Sum) -> Option<Domain> {
        let [(one, 1), (other, -1)] = terms[..] else { return None };
        let (least, most) = self.bounds_of(terms);
        let barred = values.complement().intersection(&Domain::range(least, most));
        let is_few = |it: Var| {
            barred.size() <= (self.network.domain(it).size() / 3).clamp(1, MAX_DIFFERENCES)
        };
        (is_few(one) && is_few(other)).then_some(barred)
    }
}
