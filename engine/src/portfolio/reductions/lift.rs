//! The way back from the terms that symmetry has left to all solutions, for samples and marginals.

use num_bigint::BigUint;
use rand::Rng;

use crate::merging::{Counts, Draw, History};
use crate::run::{Budget, Stop};
use crate::symmetry::{Group, Term, orbit_means};

pub(crate) enum Lift {
    /// Each solution is an image of one of the terms', under a group with these orbits. The terms'
    /// weights make them as frequent in each class as all solutions are.
    Orbits(Group, Vec<usize>),
    Merges(History),
}

impl Lift {
    /// Turns uniform draws from the terms into uniform draws from all solutions.
    pub(crate) fn draws(
        &self,
        draws: &mut [Draw],
        rng: &mut impl Rng,
        budget: &Budget,
    ) -> Result<(), Stop> {
        match self {
            Self::Merges(history) => history.lift(draws, budget)?,
            Self::Orbits(group, _) => {
                draws.iter_mut().for_each(|draw| group.move_at_random(&mut draw.options, rng));
            }
        }
        Ok(())
    }

    /// The marginals of a problem with so many options, from those of the term at each place.
    pub(crate) fn marginals(
        &self,
        terms: &[Term],
        options: usize,
        of_term: &mut dyn FnMut(usize) -> Result<Counts, Stop>,
        budget: &Budget,
    ) -> Result<Counts, Stop> {
        let orbits = match self {
            Self::Merges(history) => return history.marginals(of_term, budget),
            Self::Orbits(_, orbits) => orbits,
        };
        let (mut total, mut counts) = (BigUint::ZERO, vec![BigUint::ZERO; options]);
        for (place, Term { weight, .. }) in terms.iter().enumerate() {
            let (own_total, own) = of_term(place)?;
            total += own_total * weight;
            counts.iter_mut().zip(own).for_each(|(count, own)| *count += own * weight);
        }
        orbit_means(&mut counts, orbits);
        Ok((total, counts))
    }
}
