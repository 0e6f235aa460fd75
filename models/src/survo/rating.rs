//! How hard a puzzle is for a solver that only swaps numbers.

use std::fmt;

use quadrille_engine::{Budget, Stop};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::Survo;
use super::local_search::HillClimber;

pub(super) const RUNS: u64 = 1000;
/// The most mutations for one to four stars.
const STARS: [u64; 4] = [30, 150, 600, 1500];
/// The mutations for each run, on average, after which a rating makes do with the runs that it has.
pub(super) const PATIENCE: u64 = 3000;

/// An estimate of Mustonen's MD: the mean number of mutations that a randomised solver needs.
///
/// It prints as that number, or as `>=N` if no run found a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rating {
    /// The mutations of all runs, with any that did not finish.
    pub mutations: u64,
    /// The runs that found a solution: 1,000, or fewer for a puzzle of five stars.
    pub runs: u64,
}

impl Rating {
    /// The mean number of mutations. If no run finished, it is likely to be far more than this.
    pub fn mean(self) -> f64 {
        self.mutations as f64 / self.runs.max(1) as f64
    }

    /// From 1 to 5.
    pub fn stars(self) -> u32 {
        1 + STARS.iter().filter(|&&most| self.mutations > most * self.runs).count() as u32
    }

    /// Makes so many runs, unless they need more than `patience` mutations each.
    pub(super) fn measure(
        puzzle: &Survo,
        runs: u64,
        patience: u64,
        seed: u64,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (mut climber, rng) = (
            HillClimber::new(puzzle, &puzzle.ranked_start()),
            &mut ChaCha8Rng::seed_from_u64(seed),
        );
        let (mut rating, most) = (Self { mutations: 0, runs: 0 }, runs * patience);
        while rating.runs < runs {
            climber.shuffle(rng);
            let Some(mutations) = climber.solve(most - rating.mutations, rng, budget)? else {
                return Ok(Self { mutations: most, ..rating });
            };
            rating = Self { mutations: rating.mutations + mutations, runs: rating.runs + 1 };
        }
        Ok(rating)
    }

    /// The means between which a puzzle has so many stars.
    pub(super) fn bounds(stars: u32) -> (u64, Option<u64>) {
        let (below, above) = STARS.split_at(stars as usize - 1);
        (below.last().copied().unwrap_or(0), above.first().copied())
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mean() {
            mean if self.runs == 0 => write!(f, ">={mean:.0}"),
            mean @ ..9.95 => write!(f, "{mean:.1}"),
            mean => write!(f, "{mean:.0}"),
        }
    }
}
