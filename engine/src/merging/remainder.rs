//! What a partial solution leaves, with its labelling and its automorphisms.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::labeller::Labeller;
use super::{Branch, Node};
use crate::graph::SparsePermutation;
use crate::problem::{ItemId, Matrix, OptionId};
use crate::run::Stop;

pub(super) struct Remainder {
    pub(super) chosen: Vec<OptionId>,
    /// In ascending order. The other fields name these by their places.
    live: Vec<OptionId>,
    /// The order of the form.
    order: Vec<u32>,
    orbits: Vec<usize>,
    /// Each is sorted.
    generators: Vec<SparsePermutation>,
}

/// The options of an item that are in one option's orbit.
pub(super) struct Siblings<'a> {
    remainder: &'a Remainder,
    siblings: Vec<usize>,
    /// For each member of the orbit, a generator and an earlier member that it maps there.
    ways: IndexMap<usize, Option<(&'a SparsePermutation, usize)>, RandomState>,
}

fn image(generator: &SparsePermutation, place: usize) -> usize {
    let found = generator.binary_search_by_key(&place, |[from, _]| *from as usize);
    found.map_or(place, |found| generator[found][1] as usize)
}

impl Remainder {
    /// That of a node's child, which is no dead end. It is labelled just as when it was merged.
    pub(super) fn new(
        labeller: &mut Labeller<'_>,
        node: &Node,
        branch: &Branch,
    ) -> Result<Self, Stop> {
        assert!(labeller.enter(node, branch, &mut 0), "a kind is no dead end");
        labeller.label();
        labeller.budget.add_work(1, labeller.search.ticks());
        labeller.budget.check()?;
        let live = labeller.position.options.clone();
        let mut generators = labeller.search.generators().to_vec();
        generators.iter_mut().for_each(|generator| generator.sort_unstable());
        Ok(Self {
            chosen: labeller.position.chosen.clone(),
            order: labeller.search.order()[..live.len()].to_vec(),
            orbits: labeller.orbits(),
            generators,
            live,
        })
    }

    pub(super) fn place(&self, option: OptionId) -> Option<usize> {
        self.live.binary_search(&option).ok()
    }

    /// The live options in the order of the form.
    pub(super) fn ordered(&self) -> impl Iterator<Item = OptionId> {
        self.order.iter().map(|&place| self.live[place as usize])
    }

    /// Their orbits.
    pub(super) fn ordered_orbits(&self) -> Vec<usize> {
        self.order.iter().map(|&place| self.orbits[place as usize]).collect()
    }

    /// Their values, out of those of all the problem's options.
    pub(super) fn in_order<T: Clone>(&self, values: &[T]) -> Vec<T> {
        self.ordered().map(|option| values[option.index()].clone()).collect()
    }

    /// What each live option is in a remainder with the same form.
    pub(super) fn images_in(&self, other: &Self) -> Vec<OptionId> {
        let mut images = self.live.clone();
        self.order
            .iter()
            .zip(other.ordered())
            .for_each(|(&own, image)| images[own as usize] = image);
        images
    }

    pub(super) fn siblings(&self, option: OptionId, item: ItemId, matrix: &Matrix) -> Siblings<'_> {
        let mut ways: IndexMap<_, _, _> =
            self.place(option).map(|it| (it, None)).into_iter().collect();
        let mut next = 0;
        while let Some((&member, _)) = ways.get_index(next) {
            for generator in &self.generators {
                ways.entry(image(generator, member)).or_insert(Some((generator, member)));
            }
            next += 1;
        }
        let has_item =
            |&place: &usize| matrix.primary_items_of(self.live[place]).any(|it| it == item);
        Siblings {
            remainder: self,
            siblings: ways.keys().copied().filter(has_item).collect(),
            ways,
        }
    }
}

impl Siblings<'_> {
    /// Moves some options by an automorphism that takes the first sibling to the one with some number.
    pub(super) fn turn(&self, sibling: usize, options: &mut [OptionId]) {
        let way =
            std::iter::successors(self.ways[&self.siblings[sibling]], |(_, it)| self.ways[it]);
        let way = Vec::from_iter(way);
        for option in options {
            if let Some(place) = self.remainder.place(*option) {
                let place =
                    way.iter().rfold(place, |place, (generator, _)| image(generator, place));
                *option = self.remainder.live[place];
            }
        }
    }
}
