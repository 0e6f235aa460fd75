//! The group that defines the classes of a subproblem's solutions.

use std::sync::Arc;

use num_bigint::BigUint;

use super::{Group, LargeGroup, Symmetries, SymmetryError};
use crate::problem::{Matrix, Subproblem};
use crate::run::Budget;

/// From this order on, a canonical form tells a solution's class sooner than a walk through the group.
const LARGE_ORDER: u64 = 2000;

pub(crate) enum ActingGroup {
    /// It can be walked through, factor by factor.
    Small(Symmetries, Group),
    Large(LargeGroup),
}

impl ActingGroup {
    /// The symmetries that keep a subproblem, for a listing or a count. None if the run stops first,
    /// unless it was still to find all symmetries, which is an error.
    pub(crate) fn new(
        symmetries: &Symmetries,
        (matrix, subproblem): (&Arc<Matrix>, &Subproblem),
        is_listed: bool,
        budget: &Budget,
    ) -> Result<Option<Self>, SymmetryError> {
        if !Arc::ptr_eq(&symmetries.matrix, matrix) {
            return Err(SymmetryError::OtherProblem);
        }
        let small = |symmetries: &Symmetries| {
            let symmetries = symmetries.narrowed(subproblem, budget)?;
            let group = Group::new(&symmetries)?;
            if is_listed {
                group.check_walkable()?
            } else {
                drop(group.conjugacy_classes(budget)?)
            }
            Ok(Self::Small(symmetries, group))
        };
        // A checkpoint of a count has the divisor that a given group has as a small one.
        let least = if is_listed || symmetries.are_all { LARGE_ORDER } else { u64::MAX };
        let least = budget.settings().method.policy.large_group(least);
        let is_small = |order: &BigUint| least == u64::MAX || *order < least.into();
        let group = if symmetries.are_all {
            let large = LargeGroup::of_problem(matrix, subproblem, budget)
                .map_err(SymmetryError::Unfinished)?;
            let own = is_small(large.order())
                .then(|| small(&large.automorphisms.checked(matrix, usize::MAX)));
            own.and_then(Result::ok).unwrap_or(Self::Large(large))
        } else {
            match small(symmetries) {
                Ok(own) if is_small(&own.order()) => own,
                own => match LargeGroup::of_generators(symmetries, subproblem, budget) {
                    Ok(large) => large.map(Self::Large).map_or(own, Ok)?,
                    Err(_) => return Ok(None),
                },
            }
        };
        Ok(budget.stop().is_none().then_some(group))
    }

    /// Its generators, if it is small.
    pub(crate) fn given(&self) -> Option<Symmetries> {
        if let Self::Small(symmetries, _) = self { Some(symmetries.clone()) } else { None }
    }

    /// For each option the first of its orbit, and numbers that tell the generators from any others.
    pub(crate) fn description(&self) -> (Vec<u32>, Vec<&[u32]>) {
        match self {
            Self::Small(symmetries, _) => (symmetries.orbits(), symmetries.images().collect()),
            Self::Large(LargeGroup { graph, automorphisms }) => (
                automorphisms.orbits(graph.option_count()),
                automorphisms.generators.iter().map(|pairs| pairs.as_flattened()).collect(),
            ),
        }
    }

    /// What Burnside's lemma divides by.
    pub(crate) fn order(&self) -> BigUint {
        match self {
            Self::Small(_, group) => group.order(),
            Self::Large(group) => group.order().clone(),
        }
    }
}
