//! Permutations of the numbers from 0, of which the first stand for the options.

use std::ops::Index;

use crate::problem::{OptionId, Subproblem};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Permutation(pub(super) Vec<u32>);

impl Permutation {
    pub(super) fn identity(len: usize) -> Self {
        Self((0..len as u32).collect())
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn image(&self, option: OptionId) -> OptionId {
        OptionId(self[option.0])
    }

    /// This one first, and then the other.
    pub(super) fn then(&self, other: &Self) -> Self {
        Self(self.0.iter().map(|&point| other[point]).collect())
    }

    pub(super) fn inverse(&self) -> Self {
        let mut inverse = vec![0; self.len()];
        (0..).zip(&self.0).for_each(|(point, &image)| inverse[image as usize] = point);
        Self(inverse)
    }

    pub(super) fn first_moved(&self) -> Option<u32> {
        (0..self.len() as u32).find(|&point| self[point] != point)
    }

    pub(super) fn commutes_with(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(&own, &others)| other[own] == self[others])
    }

    /// Whether it maps each of a subproblem's lists, which are sorted, onto itself.
    pub(super) fn keeps(&self, subproblem: &Subproblem) -> bool {
        let keeps = |list: &[OptionId]| {
            list.iter().all(|&option| list.binary_search(&self.image(option)).is_ok())
        };
        keeps(&subproblem.forced) && keeps(&subproblem.forbidden)
    }
}

impl Index<u32> for Permutation {
    type Output = u32;

    #[inline(always)]
    fn index(&self, point: u32) -> &u32 {
        &self.0[point as usize]
    }
}
