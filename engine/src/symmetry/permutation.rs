//! Permutations of the numbers from 0, of which the first stand for the options.

use std::ops::Index;

use fixedbitset::FixedBitSet;

use crate::problem::{OptionId, Subproblem};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Permutation(pub(super) Vec<u32>);

impl Permutation {
    pub(super) fn identity(len: usize) -> Self {
        Self((0..len as u32).collect())
    }

    /// The one that moves the first points of some pairs to their second. Pairs from `len` on are left out.
    pub(super) fn of_pairs(len: usize, pairs: &[[u32; 2]]) -> Self {
        let mut own = Self::identity(len);
        pairs
            .iter()
            .filter(|it| (it[0] as usize) < len)
            .for_each(|&[from, to]| own.0[from as usize] = to);
        own
    }

    /// Each length of a cycle, rising, and how many have it.
    pub(super) fn cycle_type(&self) -> Vec<[u32; 2]> {
        let (mut seen, mut lengths) = (FixedBitSet::with_capacity(self.len()), Vec::new());
        for start in 0..self.len() as u32 {
            let cycle = std::iter::successors(Some(start), |&point| Some(self[point]));
            lengths.push(cycle.take_while(|&point| !seen.put(point as usize)).count() as u32);
        }
        lengths.retain(|&length| length > 0);
        lengths.sort_unstable();
        lengths.chunk_by(u32::eq).map(|same| [same[0], same.len() as u32]).collect()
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
