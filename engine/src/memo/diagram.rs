//! What a finished memo can tell about the solutions.

use std::sync::Arc;

use num_bigint::BigUint;

use super::Memoiser;
use crate::cost::{Distribution, DistributionError};
use crate::decomposition::Circuit;
use crate::frontier::Plan;
use crate::problem::OptionId;
use crate::run::{Budget, Stop};

#[derive(Clone, Debug)]
pub(crate) enum Diagram {
    /// All solutions, as the ways through a plan that is known to be quick.
    Plan(Arc<Plan>),
    /// All solutions.
    Circuit(Arc<Circuit>),
    /// The solutions that were [selected](crate::cost::Selection).
    Best(Arc<Circuit>),
}

impl Diagram {
    /// The options of the solution with each rank. The ranks are below the count.
    pub(crate) fn unrank(
        &self,
        ranks: Vec<BigUint>,
        budget: &Budget,
    ) -> Result<Vec<Vec<OptionId>>, Stop> {
        match self {
            Self::Plan(plan) => plan.unrank(ranks, budget),
            Self::Circuit(circuit) | Self::Best(circuit) => ranks
                .into_iter()
                .map(|rank| budget.check().map(|()| circuit.unrank(rank)))
                .collect(),
        }
    }

    /// The number of solutions that have each of so many options, where there are so many in all.
    pub(crate) fn marginals(
        &self,
        options: usize,
        total: &BigUint,
        budget: &Budget,
    ) -> Result<Vec<BigUint>, Stop> {
        match self {
            Self::Plan(plan) => plan.marginals(total, budget),
            Self::Circuit(circuit) | Self::Best(circuit) => circuit.marginals(options, budget),
        }
    }

    /// A circuit that has the best solutions, if those were sought.
    pub(crate) fn circuit(&self) -> Option<&Circuit> {
        if let Self::Circuit(circuit) | Self::Best(circuit) = self { Some(circuit) } else { None }
    }
}

impl Memoiser {
    /// The answer of a count by cost that has finished.
    pub(crate) fn into_distribution(
        self,
        budget: &Budget,
    ) -> Result<Distribution, DistributionError> {
        match self.diagram.as_ref().and_then(Diagram::circuit) {
            Some(circuit) => circuit.by_cost(&self.matrix, budget),
            None => self.by_cost.checked(),
        }
    }
}
