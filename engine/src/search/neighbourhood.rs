//! Large neighbourhood search (Shaw, CP 1998): keep most of a good solution, and search the rest again.
//!
//! The options that are set free grow from one of them. Each time, an option that could take the place
//! of a free one is picked, and those that stand in its way are set free too. The prices guide both
//! choices. A solution that is only as good is taken as well, so that the search wanders on.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use smallvec::SmallVec;

use super::Search;
use crate::cost::{Pricing, Ranking};
use crate::problem::{ColourId, Columns, Entry, Matrix, OptionId, Solution, Subproblem};
use crate::run::Method;

/// The ticks for searching one neighbourhood, after it has been set up.
const TRY_TICKS: u64 = 1_500_000;
/// The first neighbourhood has so many options. It grows by this factor after one that was searched to its
/// end, and shrinks by its square after any other.
const FIRST_SIZE: f64 = 8.0;
const GROWTH: f64 = 1.1;
/// Each choice is the best of so many random ones.
const SAMPLED_OPTIONS: usize = 4;
/// The ticks for picking or keeping an option, and for each entry of the problem when a neighbourhood is set up.
const PICK_TICKS: u64 = 400;
const ENTRY_TICKS: u64 = 12;

pub(crate) struct NeighbourhoodSearch {
    search: Search,
    matrix: Arc<Matrix>,
    columns: Columns,
    pricing: Pricing,
    /// For each option, at the root.
    reduced: Vec<i64>,
    rng: ChaCha8Rng,
    /// It is as good as the best, and comes after its loss.
    current: Option<(i64, Solution)>,
    size: f64,
}

/// What a step has done.
pub(crate) struct Effect {
    pub(crate) nodes: u64,
    pub(crate) ticks: u64,
    pub(crate) has_improved: bool,
}

impl NeighbourhoodSearch {
    pub(crate) fn new(matrix: &Arc<Matrix>, pricing: &Pricing, method: &Method) -> Self {
        Self {
            search: Search::new(matrix, method),
            matrix: Arc::clone(matrix),
            columns: Columns::new(matrix),
            pricing: pricing.apart(),
            reduced: matrix.options().map(|option| pricing.reduced(matrix, option)).collect(),
            rng: ChaCha8Rng::seed_from_u64(method.seed.unwrap_or(0)),
            current: None,
            size: FIRST_SIZE,
        }
    }

    /// Searches for a short while, or for so many nodes, and offers what it finds.
    pub(crate) fn advance(&mut self, ranking: &Ranking, nodes: u64) -> Effect {
        let mut effect = Effect { nodes: 0, ticks: 0, has_improved: false };
        if self.search.is_exhausted() {
            effect.ticks = self.begin(ranking);
        }
        self.search.counters.allow(nodes, 1);
        let is_over = self.search.advance();
        let [nodes, ticks, _] = self.search.counters.take_new();
        for solution in self.search.counters.found.drain(..) {
            let loss = self.pricing.objective().loss(&self.matrix, solution.options());
            if self.current.as_ref().is_none_or(|current| loss <= current.0) {
                self.pricing.objective().set_cutoff(loss - 1);
                self.current = Some((loss, solution.clone()));
            }
            effect.has_improved |= ranking.offer(solution);
        }
        if is_over {
            self.size = (self.size * GROWTH).min(self.matrix.option_count() as f64);
        } else if self.search.counters.ticks > TRY_TICKS {
            self.size = (self.size / GROWTH.powi(2)).max(2.0);
            self.search.abandon();
        }
        Effect { nodes, ticks: effect.ticks + ticks, ..effect }
    }

    /// Starts on a new neighbourhood, and gives the ticks that this took.
    fn begin(&mut self, ranking: &Ranking) -> u64 {
        let known = [self.current.take(), ranking.best()].into_iter().flatten();
        let (loss, solution) = known.min_by_key(|it| it.0).expect("the dive has found a solution");
        let (free, picks) = self.choose_free(solution.options());
        let mut is_free = FixedBitSet::with_capacity(self.matrix.option_count());
        is_free.extend(free.iter().map(|option| option.index()));
        let kept = solution.options().iter().copied().filter(|it| !is_free.contains(it.index()));
        self.pricing.objective().set_cutoff(loss);
        self.search.reset(true, Some(&self.pricing));
        // Without its first free option, the solution cannot be found again.
        self.search.start(&Subproblem::new().force(kept).forbid(free.first().copied()));
        let options = solution.options().len() as u64;
        self.current = Some((loss, solution));
        PICK_TICKS * (picks + options) + ENTRY_TICKS * self.matrix.entry_count() as u64
    }

    /// The options to set free, and the picks that it took to find them.
    fn choose_free(&mut self, solution: &[OptionId]) -> (Vec<OptionId>, u64) {
        let (matrix, rng, reduced) =
            (&*self.matrix, &mut self.rng, |it: &OptionId| self.reduced[it.index()]);
        // For each item, the options that cover it and are still kept, with their colours.
        let mut holders = vec![SmallVec::<[(OptionId, ColourId); 2]>::new(); matrix.item_count()];
        for &option in solution {
            matrix
                .entries(option)
                .iter()
                .for_each(|it| holders[it.item.index()].push((option, it.colour)));
        }
        let (mut free, mut picks) = (Vec::<OptionId>::new(), 0);
        let wanted = (self.size as usize).min(solution.len());
        while free.len() < wanted && picks < 8 * wanted {
            picks += 1;
            let mut leaving = Vec::new();
            match free.choose(rng).and_then(|&option| matrix.entries(option).choose(rng)) {
                Some(entry) if picks % wanted != 0 => {
                    let competing = self.columns.of(entry.item).sample(rng, SAMPLED_OPTIONS);
                    let rival = competing
                        .filter(|it| solution.binary_search(it).is_err())
                        .min_by_key(|it| reduced(it));
                    for &Entry { item, colour } in rival.map_or(&[][..], |&it| matrix.entries(it)) {
                        let own = &holders[item.index()];
                        if !matrix.is_primary(item) {
                            leaving.extend(
                                own.iter()
                                    .filter(|it| it.1 != colour || colour == ColourId::NONE)
                                    .map(|it| it.0),
                            );
                        } else if own.len() == matrix.bounds(item).upper as usize {
                            leaving.extend(
                                own.sample(rng, SAMPLED_OPTIONS).map(|it| it.0).max_by_key(reduced),
                            );
                        }
                    }
                }
                _ => leaving
                    .extend(solution.sample(rng, SAMPLED_OPTIONS).copied().max_by_key(reduced)),
            }
            for option in leaving {
                let is_kept =
                    holders[matrix.entries(option)[0].item.index()].iter().any(|it| it.0 == option);
                matrix
                    .entries(option)
                    .iter()
                    .for_each(|it| holders[it.item.index()].retain(|own| own.0 != option));
                free.extend(is_kept.then_some(option));
            }
        }
        (free, picks as u64)
    }
}
