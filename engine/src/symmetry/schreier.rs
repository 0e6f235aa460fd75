//! Random elements of a group, and the lower bound on its order that they give (Seress, Permutation
//! Group Algorithms, 2003, sections 2.2 and 4.3).

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use num_bigint::BigUint;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::Permutation;
use crate::run::{Budget, Stop};

/// The fewest elements in a pool.
const POOL: usize = 8;
/// If the bound is short of the order, each element raises it with a chance of a half or more.
const PATIENCE: usize = 64;

/// Nearly uniform elements of the group of some generators, by product replacement.
pub(super) fn random_elements(
    generators: &[Permutation],
    rng: &mut ChaCha8Rng,
) -> Vec<Permutation> {
    let size = generators.len().max(POOL);
    let mut pool: Vec<Permutation> = generators.iter().cycle().take(size).cloned().collect();
    (0..8 * size).for_each(|_| _ = replace_one(&mut pool, rng));
    pool
}

/// Makes another such element in a pool of them.
pub(super) fn replace_one<'a>(
    pool: &'a mut [Permutation],
    rng: &mut ChaCha8Rng,
) -> &'a Permutation {
    let (one, size) = (rng.random_range(0..pool.len()), pool.len());
    pool[one] = pool[one].then(&pool[(one + rng.random_range(1..size)) % size]);
    &pool[one]
}

/// A point's orbit under some generators, with the way back from each member: a Schreier vector.
pub(super) struct Orbit {
    /// Each member, and the place of the generator that first reached it.
    members: IndexMap<u32, usize, RandomState>,
    generators: Vec<Permutation>,
    inverses: Vec<Permutation>,
}

impl Orbit {
    pub(super) fn new(point: u32, generators: Vec<Permutation>) -> Self {
        let mut members: IndexMap<_, _, _> = [(point, 0)].into_iter().collect();
        let mut next = 0;
        while let Some((&member, _)) = members.get_index(next) {
            for (place, generator) in generators.iter().enumerate() {
                members.entry(generator[member]).or_insert(place);
            }
            next += 1;
        }
        let inverses = generators.iter().map(Permutation::inverse).collect();
        Self { members, generators, inverses }
    }

    fn point(&self) -> u32 {
        *self.members.get_index(0).expect("it has its point").0
    }

    /// An element, followed by what takes the point back from where it has moved it. `Err` with the
    /// element if that is outside the orbit.
    pub(super) fn fixing(&self, mut element: Permutation) -> Result<Permutation, Permutation> {
        while element[self.point()] != self.point() {
            let Some(&place) = self.members.get(&element[self.point()]) else {
                return Err(element);
            };
            element = element.then(&self.inverses[place]);
        }
        Ok(element)
    }
}

/// Whether the group of some generators is shown to have at least so many elements.
///
/// Invariant: each orbit's generators fix the points of the earlier ones. So the order is at least the
/// product of their sizes.
pub(super) fn has_order(
    generators: &[Permutation],
    order: &BigUint,
    budget: &Budget,
) -> Result<bool, Stop> {
    if generators.is_empty() {
        return Ok(order.bits() == 1);
    }
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let (mut pool, mut orbits, mut misses) =
        (random_elements(generators, rng), Vec::<Orbit>::new(), 0);
    while orbits.iter().map(|orbit| orbit.members.len()).product::<BigUint>() < *order {
        budget.check()?;
        let mut element = Ok(replace_one(&mut pool, rng).clone());
        let mut depth = 0;
        while let (Ok(rest), Some(orbit)) = (&element, orbits.get(depth)) {
            element = orbit.fixing(rest.clone());
            depth += usize::from(element.is_ok());
        }
        let (Ok(rest) | Err(rest)) = element;
        misses = if rest.first_moved().is_some() { 0 } else { misses + 1 };
        match (rest.first_moved(), orbits.get_mut(depth)) {
            (None, _) if misses == PATIENCE => return Ok(false),
            (None, _) => {}
            (Some(point), None) => orbits.push(Orbit::new(point, vec![rest])),
            (Some(_), Some(orbit)) => {
                let generators = std::mem::take(&mut orbit.generators).into_iter().chain([rest]);
                *orbit = Orbit::new(orbit.point(), generators.collect());
            }
        }
    }
    Ok(true)
}
