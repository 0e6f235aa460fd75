//! The best solutions, found from the last step to the first.
//!
//! On the way forward a key's weight is the least loss of any way to reach it. So on the way back, each
//! end of a solution is known with the least loss of any solution that ends so. If n solutions are
//! wanted, the n best ends are enough at every step.

use fixedbitset::FixedBitSet;
use foldhash::HashMap;

use super::backward::Query;
use super::layer::{Layer, Portion};
use super::row::{NO_LOSS, RowShape, Weight};
use super::slots::MAX_WORDS;
use super::transition::Transition;
use super::work::Work;
use crate::cost::Selection;
use crate::problem::OptionId;

/// The bits of the filter for each key that is in it, and the ticks for asking it about a row.
const FILTER_BITS: usize = 64;
const FILTER_TICKS: u64 = 10;
/// The ticks for keeping an end.
const END_TICKS: u64 = 300;

/// The options of an end: its first, and the place of the others among the links.
type Link = (Option<OptionId>, Option<usize>);

/// An end's loss, and the place of its options among the links.
type Rest = (i64, Option<usize>);

/// The choices from some step to the last.
#[derive(Debug)]
struct End {
    /// Its own loss, and the least of any solution that has it.
    loss: i64,
    total: i64,
    link: Link,
}

/// The best ends from the keys of one layer.
#[derive(Debug)]
pub(super) struct Ends {
    found: Vec<(Box<[u64]>, End)>,
    /// The greatest total that could still be among the best.
    cutoff: i64,
    /// Once all are found: for each key its ends, from the best down.
    by_key: HashMap<Box<[u64]>, Vec<Rest>>,
    /// Has the hash of what each of those keys must share with its parents.
    filter: FixedBitSet,
}

#[derive(Debug)]
pub(super) struct Cheapest {
    selection: Selection,
    links: Vec<Link>,
}

impl Ends {
    fn offer(&mut self, key: &[u64], end: End, wanted: usize) {
        self.found.push((key.into(), end));
        if self.found.len() / 2 >= wanted {
            self.keep_best(wanted);
        }
    }

    fn keep_best(&mut self, wanted: usize) {
        self.found.sort_by_key(|(_, end)| end.total);
        self.found.truncate(wanted);
        if let Some((_, worst)) = self.found.get(wanted - 1) {
            self.cutoff = worst.total - 1;
        }
    }
}

impl Cheapest {
    /// At least one solution must be wanted.
    pub(super) fn new(selection: Selection) -> Self {
        Self { selection, links: Vec::new() }
    }

    /// The options of each of the best solutions, given the ends from the first layer.
    pub(super) fn solutions(&self, ends: &mut Ends) -> Vec<Vec<OptionId>> {
        ends.keep_best(self.selection.wanted);
        let options = |(_, end): &(_, End)| {
            let links = std::iter::successors(Some(end.link), |link| Some(self.links[link.1?]));
            links.filter_map(|link| link.0).collect()
        };
        ends.found.iter().map(options).collect()
    }

    /// Prepares the ends of a layer for being looked up.
    fn index(&mut self, ends: &mut Ends, hash: impl Fn(&[u64]) -> usize) {
        ends.keep_best(self.selection.wanted);
        ends.filter =
            FixedBitSet::with_capacity((FILTER_BITS * ends.found.len()).next_power_of_two());
        for (key, End { loss, link, .. }) in std::mem::take(&mut ends.found) {
            self.links.extend(link.0.map(|_| link));
            let place = if link.0.is_some() { Some(self.links.len() - 1) } else { link.1 };
            ends.filter.insert(hash(&key) & (ends.filter.len() - 1));
            ends.by_key.entry(key).or_default().push((loss, place));
        }
    }
}

fn loss_of(weight: u64) -> i64 {
    weight.wrapping_sub(NO_LOSS) as i64
}

/// A hash of some bits of a key.
#[inline(always)]
fn masked_hash(shape: RowShape, key: &[u64], mask: &[u64]) -> usize {
    (shape.hash_words(key.iter().zip(mask).map(|(word, mask)| word & mask)) >> 16) as usize
}

impl Query for Cheapest {
    type Findings = Ends;

    const WEIGHT: Weight = Weight::Loss;

    fn at_end(&mut self, layer: &Layer) -> Ends {
        let mut ends = self.blank(layer);
        for (key, weight) in layer.all_rows().map(|row| row.split_at(layer.shape.key)) {
            let end = End { loss: 0, total: loss_of(weight[0]), link: (None, None) };
            ends.found.extend((end.total <= ends.cutoff).then(|| (key.into(), end)));
        }
        ends
    }

    fn blank(&self, _: &Layer) -> Ends {
        let (found, by_key, filter) = Default::default();
        Ends { found, cutoff: self.selection.cutoff, by_key, filter }
    }

    fn step_back(
        &mut self,
        step: &Transition<'_>,
        (layer, portion): (&Layer, &Portion),
        children: &mut Ends,
        own: &mut Ends,
        _: usize,
    ) -> Work {
        let (shape, untouched) = (layer.shape, step.untouched());
        let hash = |key: &[u64]| masked_hash(shape, key, &untouched);
        if children.filter.is_empty() {
            self.index(children, hash);
        }
        let (mut scratch, mut parents, mut ticks) = ([0; MAX_WORDS], 0, 0);
        for (key, weight) in layer.rows_of(portion).map(|row| row.split_at(shape.key)) {
            ticks += FILTER_TICKS;
            if !children.filter.contains(hash(key) & (children.filter.len() - 1)) {
                continue;
            }
            parents += 1;
            step.children(key, &mut scratch, |place, child| {
                for &(loss, rest) in children.by_key.get(child).into_iter().flatten() {
                    let loss = loss + step.loss(place);
                    let total = loss + loss_of(weight[0]);
                    if total > own.cutoff {
                        break;
                    }
                    let link = (place.map(|place| step.options[place]), rest);
                    own.offer(key, End { loss, total, link }, self.selection.wanted);
                    ticks += END_TICKS;
                }
            });
        }
        let work = Work::of(step, shape, parents, parents);
        Work { ticks: work.ticks + ticks, ..work }
    }
}
