//! The group that defines the classes of a subproblem's solutions.

use std::sync::Arc;

use num_bigint::BigUint;

use super::{Group, LargeGroup, Symmetries, SymmetryError};
use crate::problem::{Matrix, Subproblem};
use crate::run::Budget;

/// With more generators than this, a group that has been detected is not worth trying as a small one.
const MAX_GENERATORS: usize = 64;

pub(crate) enum ActingGroup {
    /// It can be walked through, factor by factor.
    Small(Symmetries, Group),
    Large(LargeGroup),
}

impl ActingGroup {
    /// The symmetries that keep a subproblem. They are a small group if `fits` accepts that. None if the
    /// run stops first, unless it was still to find all symmetries, which is an error.
    pub(crate) fn new(
        symmetries: &Symmetries,
        (matrix, subproblem): (&Arc<Matrix>, &Subproblem),
        fits: impl Fn(&Group) -> Result<(), SymmetryError>,
        budget: &Budget,
    ) -> Result<Option<Self>, SymmetryError> {
        if !Arc::ptr_eq(&symmetries.matrix, matrix) {
            return Err(SymmetryError::OtherProblem);
        }
        let small = |symmetries: &Symmetries| {
            let symmetries = symmetries.narrowed(subproblem, budget)?;
            let group = Group::new(&symmetries)?;
            fits(&group).map(|()| Self::Small(symmetries, group))
        };
        let prefers_large = budget.settings().method.policy.large_group(u64::MAX) == 1;
        let group = if symmetries.are_all {
            let large = LargeGroup::of_problem(matrix, subproblem, budget)
                .map_err(SymmetryError::Unfinished)?;
            let found = &large.automorphisms;
            let may_be_small = found.generators.len() <= MAX_GENERATORS && !prefers_large;
            let own = may_be_small.then(|| small(&found.checked(matrix, MAX_GENERATORS)));
            own.and_then(Result::ok).unwrap_or(Self::Large(large))
        } else {
            match small(symmetries) {
                Ok(own) if !prefers_large => own,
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
