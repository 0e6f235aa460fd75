//! The number of solutions for each total cost.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::run::{Budget, Stop};

/// The most different total costs in a count by cost.
const MAX_COSTS: usize = 4_000_000;
/// The products between two looks at the limits.
const PRODUCTS_AT_ONCE: usize = 1 << 12;

/// Why there is no count by cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DistributionError {
    /// A limit stopped it.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// It would be longer than 4,000,000 costs.
    #[error(
        "the solutions have more than {MAX_COSTS} different total costs; round the costs to a coarser unit"
    )]
    TooManyCosts,
}

/// No number in it is 0. Once it is too large, it takes no more.
#[derive(Clone, Debug, Default)]
pub(crate) struct Distribution(pub(crate) BTreeMap<i64, BigUint>);

impl Distribution {
    pub(crate) fn single(cost: i64, solutions: BigUint) -> Self {
        Self(BTreeMap::from_iter((solutions.bits() > 0).then_some((cost, solutions))))
    }

    pub(crate) fn add(&mut self, cost: i64, solutions: BigUint) {
        if !self.is_too_large() {
            *self.0.entry(cost).or_default() += solutions;
        }
    }

    pub(crate) fn is_too_large(&self) -> bool {
        self.0.len() > MAX_COSTS
    }

    pub(crate) fn checked(self) -> Result<Self, DistributionError> {
        if self.is_too_large() { Err(DistributionError::TooManyCosts) } else { Ok(self) }
    }

    /// That of the solutions of two subproblems that share none.
    pub(crate) fn plus(self, other: Self) -> Result<Self, DistributionError> {
        let (mut larger, smaller) =
            if self.0.len() > other.0.len() { (self, other) } else { (other, self) };
        smaller.0.into_iter().for_each(|(cost, solutions)| larger.add(cost, solutions));
        larger.checked()
    }

    /// That of the solutions of two components together.
    pub(crate) fn times(&self, other: &Self, budget: &Budget) -> Result<Self, DistributionError> {
        let mut product = Self::default();
        let pairs = self.0.iter().flat_map(|own| other.0.iter().map(move |other| (own, other)));
        for (done, (own, other)) in pairs.enumerate() {
            if done % PRODUCTS_AT_ONCE == 0 {
                budget.check()?;
                product = product.checked()?;
            }
            product.add(own.0 + other.0, own.1 * other.1);
        }
        product.checked()
    }
}
