//! The group of some symmetries, as a product of factors that commute with each other.
//!
//! Factors may share elements, so the product may list each symmetry several times, but all equally
//! often. That changes neither a mean over the group nor the images of a solution.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use rand::{Rng, RngExt};

use super::chain::{Stabiliser, StabiliserChain};
use super::{Permutation, Symmetries, SymmetryError};
use crate::problem::{OptionId, Subproblem};
use crate::run::Budget;
use crate::union_find::UnionFind;

/// The most elements in a factor, whose conjugacy classes are found by visiting each.
const MAX_FACTOR: usize = 500_000;
/// The most conjugacy classes in the product, each of which needs a count.
const MAX_CLASSES: usize = 1_000_000;
/// The most elements in a group that is walked through.
const MAX_WALKED: usize = 5_000_000;

#[derive(Debug)]
pub(crate) struct Group {
    factors: Vec<StabiliserChain>,
    /// The number of points that it permutes.
    len: usize,
}

impl Group {
    pub(crate) fn new(
        Symmetries { generators, matrix, .. }: &Symmetries,
    ) -> Result<Self, SymmetryError> {
        let mut linked = UnionFind::new(generators.len());
        for (place, generator) in generators.iter().enumerate() {
            for (other, earlier) in generators[..place].iter().enumerate() {
                if linked.leader(place) != linked.leader(other) && !generator.commutes_with(earlier)
                {
                    linked.join(place, other);
                }
            }
        }
        let mut factors: Vec<StabiliserChain> =
            generators.iter().map(|_| StabiliserChain::new(MAX_FACTOR)).collect();
        for (place, generator) in generators.iter().enumerate() {
            factors[linked.leader(place)].add(generator.clone())?;
        }
        factors.retain(|factor| factor.order() > 1);
        let group = Self { factors, len: matrix.option_count() + matrix.item_count() };
        Ok(group.merged(generators).unwrap_or(group))
    }

    /// The same group as one factor, if it is small and the product would repeat its elements.
    fn merged(&self, generators: &[Permutation]) -> Option<Self> {
        let mut chain =
            StabiliserChain::new((self.order() / 2_u8).try_into().unwrap_or(usize::MAX).min(1000));
        generators.iter().try_for_each(|generator| chain.add(generator.clone())).ok()?;
        (chain.order() > 1).then(|| Self { factors: vec![chain], len: self.len })
    }

    /// The number of elements in the product.
    pub(crate) fn order(&self) -> BigUint {
        self.factors.iter().map(StabiliserChain::order).product()
    }

    /// One element of each conjugacy class, after the size of the class. The identity is first.
    pub(crate) fn conjugacy_classes(
        &self,
        budget: &Budget,
    ) -> Result<impl Iterator<Item = (BigUint, Permutation)> + use<'_>, SymmetryError> {
        let classes: Vec<_> =
            self.factors.iter().map(|factor| factor.conjugacy_classes(budget)).collect();
        let count = classes.iter().map(Vec::len).fold(1, usize::saturating_mul);
        if count > MAX_CLASSES {
            return Err(SymmetryError::TooLarge { what: "conjugacy classes", limit: MAX_CLASSES });
        }
        Ok((0..count).map(move |mut number| {
            let (mut size, mut element) = (BigUint::from(1_u8), Permutation::identity(self.len));
            for (factor, classes) in self.factors.iter().zip(&classes) {
                let (own_size, own) = classes[number % classes.len()];
                element = factor.movers(own).iter().rfold(element, |all, mover| all.then(mover));
                (size, number) = (size * own_size, number / classes.len());
            }
            (size, element)
        }))
    }

    /// Moves some options by an element that is drawn uniformly.
    pub(crate) fn move_at_random(&self, options: &mut [OptionId], rng: &mut impl Rng) {
        for link in self.factors.iter().flat_map(|factor| factor.links.iter().rev()) {
            let mover = &link.movers[rng.random_range(0..link.movers.len())];
            options.iter_mut().for_each(|option| *option = mover.image(*option));
        }
    }

    /// Checks that the group is small enough to walk through.
    pub(crate) fn check_walkable(&self) -> Result<(), SymmetryError> {
        let what = "in all, when classes are listed or options are forced or forbidden";
        let error = SymmetryError::TooLarge { what, limit: MAX_WALKED };
        if self.order() <= MAX_WALKED.into() { Ok(()) } else { Err(error) }
    }

    /// Visits the images of some options under each element, with the movers that make it up.
    pub(super) fn walk<B>(
        &self,
        options: &[OptionId],
        mut visit: impl FnMut(&[OptionId], &[&Permutation]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let links: Vec<&Stabiliser> =
            self.factors.iter().flat_map(|factor| factor.links.iter().rev()).collect();
        let mut movers: Vec<&Permutation> = links.iter().map(|link| &link.movers[0]).collect();
        let (mut places, mut images) =
            (vec![0; links.len()], vec![options.to_vec(); links.len() + 1]);
        loop {
            visit(&images[links.len()], &movers)?;
            let has_more = |&depth: &usize| places[depth] + 1 < links[depth].movers.len();
            let Some(turned) = (0..links.len()).rfind(has_more) else {
                return ControlFlow::Continue(());
            };
            for depth in turned..links.len() {
                places[depth] = if depth == turned { places[depth] + 1 } else { 0 };
                movers[depth] = &links[depth].movers[places[depth]];
                let (before, after) = images.split_at_mut(depth + 1);
                after[0]
                    .iter_mut()
                    .zip(&before[depth])
                    .for_each(|(image, &option)| *image = movers[depth].image(option));
            }
        }
    }

    /// Generators of the subgroup that keeps a subproblem, whose lists are sorted.
    pub(super) fn keeping(
        &self,
        subproblem: &Subproblem,
        budget: &Budget,
    ) -> Result<Vec<Permutation>, SymmetryError> {
        let Subproblem { forced, forbidden } = subproblem;
        let (mut kept, mut visited) = (StabiliserChain::new(MAX_WALKED), 0_usize);
        let within = |images: &[OptionId], list: &[OptionId]| {
            images.iter().all(|image| list.binary_search(image).is_ok())
        };
        let walked = self.walk(&[&forced[..], forbidden].concat(), |images, movers| {
            let (first, second) = images.split_at(forced.len());
            let is_kept = within(first, forced) && within(second, forbidden);
            visited += 1;
            if (is_kept || visited.is_multiple_of(256)) && !budget.goes_on() {
                return ControlFlow::Break(None);
            }
            if !is_kept {
                return ControlFlow::Continue(());
            }
            let element = movers
                .iter()
                .fold(Permutation::identity(self.len), |element, mover| element.then(mover));
            kept.add(element)
                .map_or_else(|error| ControlFlow::Break(Some(error)), ControlFlow::Continue)
        });
        walked.break_value().flatten().map_or_else(|| Ok(kept.generators().to_vec()), Err)
    }
}
