//! A limit on the total cost, as a constraint that a weighted sum of literals stays within.
//!
//! A true literal spends its weight. Each literal that weighs more than what is left must be false, and
//! its reason is all that have been spent before.

use std::cmp::Reverse;

use super::literal::Literal;
use super::propagation::Conflict;
use super::trail::{Reason, Trail};

#[derive(Debug)]
pub(super) struct CostLimit {
    /// For each literal. Of a variable's two, one at most is not 0.
    weights: Vec<u64>,
    /// The literals that have a weight, from the heaviest down; and how many of them are known to have a value.
    heaviest: Vec<Literal>,
    scanned: usize,
    /// The negations of those that have been spent, in order; and `scanned` as it was before each.
    pub(super) spent: Vec<Literal>,
    history: Vec<usize>,
    /// The least sum that they allow, and the greatest that is wanted.
    sum: i128,
    limit: i128,
}

impl CostLimit {
    /// For the sum of a constant, and of the term of each true literal. There is no limit at first.
    pub(super) fn new(
        variables: usize,
        mut constant: i128,
        terms: impl Iterator<Item = (Literal, i64)>,
    ) -> Self {
        let mut signed = vec![0; 2 * variables];
        terms.for_each(|(literal, term)| signed[literal.index()] += term);
        let mut weights = Vec::with_capacity(signed.len());
        for pair in signed.chunks(2) {
            let least = pair[0].min(pair[1]);
            constant += i128::from(least);
            weights.extend(pair.iter().map(|term| term.abs_diff(least)));
        }
        let literals = (0..weights.len() as u32).map(Literal);
        let mut heaviest = Vec::from_iter(literals.filter(|it| weights[it.index()] > 0));
        heaviest.sort_by_key(|it| Reverse(weights[it.index()]));
        let (spent, history) = Default::default();
        Self { weights, heaviest, scanned: 0, spent, history, sum: constant, limit: i128::MAX / 2 }
    }

    /// Lowers the limit, at the root. False if that is a conflict.
    pub(super) fn lower(&mut self, limit: i128, trail: &mut Trail) -> bool {
        self.limit = self.limit.min(limit);
        self.sum <= self.limit && {
            self.rule_out(trail);
            true
        }
    }

    /// Takes note of a literal that has become true.
    #[inline]
    pub(super) fn spend(&mut self, literal: Literal, trail: &mut Trail) -> Result<(), Conflict> {
        if self.weights[literal.index()] > 0 {
            let reason = Reason::Cost(self.spent.len() as u32);
            self.sum += i128::from(self.weights[literal.index()]);
            self.spent.push(!literal);
            self.history.push(self.scanned);
            if self.sum > self.limit {
                return Err(Conflict { literal: !literal, reason });
            }
            self.rule_out(trail);
        }
        Ok(())
    }

    /// Undoes that for the last literals.
    pub(super) fn refund(&mut self, literals: &[Literal]) {
        for weight in literals.iter().map(|it| self.weights[it.index()]).filter(|&it| it > 0) {
            self.sum -= i128::from(weight);
            self.spent.pop();
            self.scanned = self.history.pop().expect("it has been spent");
        }
    }

    fn rule_out(&mut self, trail: &mut Trail) {
        while let Some(&literal) = self.heaviest.get(self.scanned)
            && self.sum + i128::from(self.weights[literal.index()]) > self.limit
        {
            self.scanned += 1;
            if trail.is_open(literal) {
                trail.assign(!literal, Reason::Cost(self.spent.len() as u32));
            }
        }
    }
}
