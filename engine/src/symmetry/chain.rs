//! A permutation group as a chain of stabilisers, by the method of Schreier and Sims.
//!
//! Each link has a base point, and a *mover* for each point that the base point can go to while the
//! earlier ones stay. Every element is one product of a mover from each link, the last link's first.
//! So the elements can be numbered, and each is known by where it takes the base points.

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use smallvec::SmallVec;

use super::{Permutation, SymmetryError};
use crate::run::Budget;

/// The most points that a chain's movers may have in all.
const MAX_POINTS: usize = 50_000_000;

type Points = SmallVec<[u32; 24]>;

#[derive(Debug)]
pub(super) struct Stabiliser {
    base: u32,
    generators: Vec<Permutation>,
    /// The first is the identity.
    pub(super) movers: Vec<Permutation>,
    inverses: Vec<Permutation>,
    /// By point, the place of the mover that takes the base point there.
    places: HashMap<u32, usize>,
}

#[derive(Debug)]
pub(super) struct StabiliserChain {
    pub(super) links: Vec<Stabiliser>,
    limit: usize,
}

impl StabiliserChain {
    /// The trivial group, which may grow to `limit` elements.
    pub(super) fn new(limit: usize) -> Self {
        Self { links: Vec::new(), limit }
    }

    pub(super) fn order(&self) -> usize {
        self.links.iter().map(|link| link.movers.len()).product()
    }

    /// The generators that were needed.
    pub(super) fn generators(&self) -> &[Permutation] {
        self.links.first().map_or(&[], |link| &link.generators)
    }

    /// Adds a generator.
    pub(super) fn add(&mut self, element: Permutation) -> Result<(), SymmetryError> {
        self.add_from(0, element)
    }

    /// Adds an element that fixes the base points before a link.
    fn add_from(&mut self, depth: usize, element: Permutation) -> Result<(), SymmetryError> {
        let sift = |rest: Permutation, link: &Stabiliser| {
            Some(rest.then(&link.inverses[*link.places.get(&rest[link.base])?]))
        };
        let rest = self.links[depth..].iter().try_fold(element.clone(), sift);
        let Some(base) =
            element.first_moved().filter(|_| rest.is_none_or(|rest| rest.first_moved().is_some()))
        else {
            return Ok(());
        };
        if depth == self.links.len() {
            let (generators, movers, inverses) = Default::default();
            self.links.push(Stabiliser {
                base,
                generators,
                movers,
                inverses,
                places: HashMap::default(),
            });
            self.add_mover(depth, Permutation::identity(element.len()))?;
        }
        let link = &mut self.links[depth];
        let mut untried: Vec<_> =
            (0..link.movers.len()).map(|mover| (mover, link.generators.len())).collect();
        link.generators.push(element);
        while let Some((mover, generator)) = untried.pop() {
            let link = &self.links[depth];
            let product = link.movers[mover].then(&link.generators[generator]);
            match link.places.get(&product[link.base]) {
                Some(&place) => self.add_from(depth + 1, product.then(&link.inverses[place]))?,
                None => {
                    untried.extend(
                        (0..link.generators.len()).map(|generator| (link.movers.len(), generator)),
                    );
                    self.add_mover(depth, product)?;
                }
            }
        }
        Ok(())
    }

    fn add_mover(&mut self, depth: usize, mover: Permutation) -> Result<(), SymmetryError> {
        let (link, len) = (&mut self.links[depth], mover.len());
        link.places.insert(mover[link.base], link.movers.len());
        link.inverses.push(mover.inverse());
        link.movers.push(mover);
        if self.order() > self.limit {
            let what = "of one kind, such as the orders of the rows";
            return Err(SymmetryError::TooLarge { what, limit: self.limit });
        }
        if self.links.iter().map(|link| link.movers.len() * len).sum::<usize>() > MAX_POINTS {
            return Err(SymmetryError::TooLarge {
                what: "stored images of options",
                limit: MAX_POINTS,
            });
        }
        Ok(())
    }

    /// The size of each conjugacy class, and the number of one element. The identity is first.
    pub(super) fn conjugacy_classes(&self, budget: &Budget) -> Vec<(usize, usize)> {
        let before = |generator: &Permutation| {
            let inverse = generator.inverse();
            self.links.iter().map(|link| inverse[link.base]).collect::<Points>()
        };
        let conjugators: Vec<_> =
            self.generators().iter().map(|generator| (generator, before(generator))).collect();
        let (mut seen, mut classes) = (FixedBitSet::with_capacity(self.order()), Vec::new());
        let mut visited = 0_usize;
        for first in 0..self.order() {
            let mut waiting = Vec::from_iter((!seen.put(first)).then_some(first));
            let mut size = 0;
            while let Some(number) = waiting.pop() {
                (size, visited) = (size + 1, visited + 1);
                if visited.is_multiple_of(256) && !budget.goes_on() {
                    return classes;
                }
                let movers = self.movers(number);
                for (generator, points) in &conjugators {
                    let image = |&point: &u32| {
                        generator[movers.iter().rfold(point, |point, mover| mover[point])]
                    };
                    let conjugate = self.number(points.iter().map(image).collect());
                    waiting.extend((!seen.put(conjugate)).then_some(conjugate));
                }
            }
            classes.extend((size > 0).then_some((size, first)));
        }
        classes
    }

    /// The movers of the element that has some number, link by link.
    pub(super) fn movers(&self, mut number: usize) -> SmallVec<[&Permutation; 24]> {
        let mut movers = SmallVec::new();
        for link in &self.links {
            movers.push(&link.movers[number % link.movers.len()]);
            number /= link.movers.len();
        }
        movers
    }

    /// The number of the element that takes the base points to `images`.
    fn number(&self, mut images: Points) -> usize {
        let (mut number, mut unit) = (0, 1);
        for (depth, link) in self.links.iter().enumerate() {
            let place = link.places[&images[depth]];
            images[depth..].iter_mut().for_each(|image| *image = link.inverses[place][*image]);
            (number, unit) = (number + unit * place, unit * link.movers.len());
        }
        number
    }
}
