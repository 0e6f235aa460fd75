//! Orbital branching (Ostrowski, Linderoth, Rossi and Smriglio, 2011), for counting: branches that
//! are alike by symmetry are counted once.
//!
//! Take an item that needs exactly one more option. If a symmetry keeps the item and maps one of its
//! options to another, both have the same number of solutions. So one option of each orbit stands for
//! all, and the symmetries that fix it are used again below it. Any subgroup gives the right count,
//! so random elements of a stabiliser will do for its generators.

use std::collections::{BTreeMap, VecDeque};

use foldhash::HashMap;
use num_bigint::BigUint;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::schreier::{Orbit, random_elements};
use super::{Permutation, Symmetries};
use crate::problem::{Columns, ItemId, OptionId, Subproblem};
use crate::reduction::Residual;
use crate::run::Budget;
use crate::union_find::UnionFind;

/// An item is branched on if it has at least so many options for each orbit.
const LEAST_GAIN: f64 = 1.4;
/// Branching ends at so many terms, or ticks.
const MAX_TERMS: usize = 512;
const MAX_TICKS: u64 = 1_000_000_000;
/// The most orbits of an item that are branched on further.
const MAX_FOLLOWED: usize = 16;
/// The ticks for a branching, for each entry and generator.
const ENTRY_TICKS: u64 = 100;

/// A subproblem that stands for so many with as many solutions each.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub(crate) weight: BigUint,
    pub(crate) subproblem: Subproblem,
}

/// Subproblems whose counts, each times its weight, add up to that of `subproblem`. It branches
/// at least once, and then for up to so many ticks.
pub(crate) fn orbit_terms(
    symmetries: &Symmetries,
    subproblem: &Subproblem,
    most: u64,
    budget: &Budget,
) -> Vec<Term> {
    let mut branching = OrbitalBranching::new(symmetries, subproblem);
    while branching.ticks <= most
        && budget.goes_on()
        && let Some(ticks) = branching.advance()
    {
        budget.add_work(0, ticks);
    }
    branching.into_terms()
}

/// Gives each of some counts the mean of those in its orbit. Those of a sum's terms, added up with their
/// weights, become the true ones so. The orbits' numbers are small.
pub(crate) fn orbit_means(counts: &mut [BigUint], orbits: &[usize]) {
    let mut sums = vec![(BigUint::ZERO, 0_usize); orbits.iter().max().map_or(0, |last| last + 1)];
    for (count, &orbit) in counts.iter().zip(orbits) {
        sums[orbit].0 += count;
        sums[orbit].1 += 1;
    }
    counts.iter_mut().zip(orbits).for_each(|(count, &it)| *count = &sums[it].0 / sums[it].1);
}

/// Invariant: the terms, waiting or not, share no solution; every solution is the image of one of
/// theirs; and their counts times their weights add up to the whole.
struct OrbitalBranching<'a> {
    symmetries: &'a Symmetries,
    columns: Columns,
    rng: ChaCha8Rng,
    /// Each with some symmetries that keep it.
    waiting: VecDeque<(Term, Vec<Permutation>)>,
    terms: Vec<Term>,
    ticks: u64,
}

impl<'a> OrbitalBranching<'a> {
    /// The subproblem's lists are sorted.
    fn new(symmetries: &'a Symmetries, subproblem: &Subproblem) -> Self {
        let keeping = symmetries.generators.iter().filter(|generator| generator.keeps(subproblem));
        let whole = Term { weight: 1_u8.into(), subproblem: subproblem.clone() };
        Self {
            symmetries,
            columns: Columns::new(&symmetries.matrix),
            rng: ChaCha8Rng::seed_from_u64(0),
            waiting: [(whole, keeping.cloned().collect())].into(),
            terms: Vec::new(),
            ticks: 0,
        }
    }

    /// Branches once and gives the ticks, unless there has been enough.
    fn advance(&mut self) -> Option<u64> {
        let is_enough =
            self.terms.len() + self.waiting.len() >= MAX_TERMS || self.ticks >= MAX_TICKS;
        let (term, generators) = if is_enough { None } else { self.waiting.pop_front() }?;
        let matrix = &self.symmetries.matrix;
        let ticks = ENTRY_TICKS * (matrix.entry_count() * (generators.len() + 1)) as u64;
        self.ticks += ticks;
        if let Some(residual) = Residual::of(matrix, &term.subproblem) {
            match self.best_orbits(&residual, &generators) {
                Some(orbits) => self.branch(&term, &generators, &orbits),
                None => self.terms.push(term),
            }
        }
        Some(ticks)
    }

    fn into_terms(mut self) -> Vec<Term> {
        self.terms.extend(self.waiting.into_iter().map(|(term, _)| term));
        self.terms
    }

    /// The live options, in orbits, of the item that has the most for each orbit.
    fn best_orbits(
        &self,
        residual: &Residual,
        generators: &[Permutation],
    ) -> Option<Vec<Vec<OptionId>>> {
        let (counts, first_item) = (&residual.counts, self.symmetries.matrix.option_count() as u32);
        let items = self
            .symmetries
            .items
            .iter()
            .filter(|&&item| counts.need(item) == 1 && counts.room(item) == 1);
        let live = |item| {
            self.columns
                .of(item)
                .iter()
                .filter(|option| residual.live.binary_search(option).is_ok())
        };
        let uses: Vec<(ItemId, OptionId)> =
            items.flat_map(|&item| live(item).map(move |&option| (item, option))).collect();
        let places: HashMap<_, _> = uses.iter().copied().zip(0..).collect();
        let mut alike = UnionFind::new(uses.len());
        for generator in generators {
            for (place, &(item, option)) in uses.iter().enumerate() {
                let item = ItemId(generator[first_item + item.0] - first_item);
                alike.join(place, places[&(item, generator.image(option))]);
            }
        }
        let orbits = uses.chunk_by(|one, other| one.0 == other.0).map(|own| {
            let mut orbits: BTreeMap<usize, Vec<OptionId>> = BTreeMap::new();
            own.iter().for_each(|used| {
                orbits.entry(alike.leader(places[used])).or_default().push(used.1)
            });
            (own.len() as f64 / orbits.len() as f64, Vec::from_iter(orbits.into_values()))
        });
        let gainful = orbits.filter(|(gain, _)| *gain >= LEAST_GAIN);
        let best = gainful
            .min_by(|one, other| other.0.total_cmp(&one.0).then(one.1.len().cmp(&other.1.len())));
        best.map(|(_, orbits)| orbits)
    }

    /// Orbits of one size that are not followed make one term, which leaves the search free to
    /// branch elsewhere first.
    fn branch(&mut self, term: &Term, generators: &[Permutation], orbits: &[Vec<OptionId>]) {
        let samples = if orbits.len() <= MAX_FOLLOWED {
            random_elements(generators, &mut self.rng)
        } else {
            Vec::new()
        };
        let mut by_size: BTreeMap<usize, Vec<OptionId>> = BTreeMap::new();
        for orbit in orbits {
            let fixing = fixing(orbit[0], &samples, generators);
            if fixing.is_empty() {
                by_size.entry(orbit.len()).or_default().push(orbit[0]);
            } else {
                let subproblem = term.subproblem.clone().force([orbit[0]]);
                self.waiting
                    .push_back((Term { weight: &term.weight * orbit.len(), subproblem }, fixing));
            }
        }
        for (size, mut kept) in by_size {
            kept.sort_unstable();
            let others =
                orbits.iter().flatten().filter(|option| kept.binary_search(option).is_err());
            let subproblem = term.subproblem.clone().forbid(others.copied());
            self.terms.push(Term { weight: &term.weight * size, subproblem });
        }
    }
}

/// Elements that fix an option, one from each of some random ones.
fn fixing(
    option: OptionId,
    samples: &[Permutation],
    generators: &[Permutation],
) -> Vec<Permutation> {
    let orbit = (!samples.is_empty()).then(|| Orbit::new(option.0, generators.to_vec()));
    let mut fixing = Vec::new();
    for element in samples.iter().filter_map(|sample| orbit.as_ref()?.fixing(sample.clone()).ok()) {
        if element.first_moved().is_some() && !fixing.contains(&element) {
            fixing.push(element);
        }
    }
    fixing
}
