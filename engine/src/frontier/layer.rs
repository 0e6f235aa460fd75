//! Keys with their weights. A large layer is cut by hash into buckets, so that each fits the
//! processor's cache and a thread can have one to itself.

use std::ops::Range;

use num_bigint::BigUint;

use super::bucket::Bucket;
use super::plan::Plan;
use super::row::{NO_LOSS, RUNS, RowShape, Weight, number};
use super::transition::Transition;

/// For each bucket of a layer, some of its rows by number.
pub(super) type Portion = Vec<Range<usize>>;

/// The share of so many rows that are not in a portion.
pub(super) fn share_done(todo: &Portion, rows: usize) -> f64 {
    1.0 - todo.iter().map(Range::len).sum::<usize>() as f64 / rows.max(1) as f64
}

#[derive(Clone, Debug)]
pub(super) struct Layer {
    pub(super) shape: RowShape,
    pub(super) buckets: Vec<Bucket>,
    /// The sum of the weights is known to fit in a weight with so many bits to spare.
    pub(super) spare_bits: i32,
}

impl Layer {
    /// The layer in which one key has some weight.
    pub(super) fn single(shape: RowShape, key: &[u64], weight: u64) -> Self {
        let (mut layer, mut row) = (Self::empty(shape, 1), [key, &[weight]].concat());
        row.resize(shape.stride(), 0);
        layer.buckets[0].merge(shape, &row);
        layer
    }

    /// The layer before a plan's first step.
    pub(super) fn first(plan: &Plan, weight: Weight, hash_mask: u64) -> Self {
        let start = match weight {
            Weight::Ways => 1,
            Weight::Loss => NO_LOSS,
            Weight::Real => 1_f64.to_bits(),
            Weight::Runs => (1 << RUNS) - 1,
        };
        let shape = RowShape { key: plan.words, limbs: 1, weight, hash_mask };
        Self::single(shape, plan.first_key(), start)
    }

    pub(super) fn empty(shape: RowShape, buckets: usize) -> Self {
        Self { shape, buckets: vec![Bucket::default(); buckets], spare_bits: i32::MIN }
    }

    /// An empty layer for about so many rows in each bucket.
    pub(super) fn with_room(shape: RowShape, buckets: usize, room: usize, spare_bits: i32) -> Self {
        let buckets = (0..buckets).map(|_| Bucket::with_room(shape, room + room / 8)).collect();
        Self { shape, buckets, spare_bits }
    }

    pub(super) fn len(&self) -> usize {
        self.buckets.iter().map(|bucket| bucket.rows.len()).sum::<usize>() / self.shape.stride()
    }

    pub(super) fn bytes(&self) -> usize {
        self.buckets.iter().map(Bucket::bytes).sum()
    }

    pub(super) fn whole(&self) -> Portion {
        self.buckets.iter().map(|bucket| 0..bucket.rows.len() / self.shape.stride()).collect()
    }

    /// Some rows of one bucket, as words.
    pub(super) fn rows(&self, bucket: usize, numbers: &Range<usize>) -> &[u64] {
        let stride = self.shape.stride();
        &self.buckets[bucket].rows[numbers.start * stride..numbers.end * stride]
    }

    pub(super) fn all_rows(&self) -> impl Iterator<Item = &[u64]> + Clone {
        self.buckets.iter().flat_map(|bucket| bucket.rows.chunks_exact(self.shape.stride()))
    }

    /// The rows of a portion.
    pub(super) fn rows_of(&self, portion: &Portion) -> impl Iterator<Item = &[u64]> {
        let buckets = portion.iter().enumerate().map(|(bucket, rows)| self.rows(bucket, rows));
        buckets.flat_map(|rows| rows.chunks_exact(self.shape.stride()))
    }

    /// A key's weight, if the layer has it and is not sealed. `shape` is the layer's.
    #[inline(always)]
    pub(super) fn weight(&self, shape: RowShape, key: &[u64]) -> Option<&[u64]> {
        self.buckets[shape.bucket(key, self.buckets.len())].weight(shape, key)
    }

    /// Adds rows of any buckets.
    pub(super) fn merge(&mut self, rows: &[u64]) {
        for row in rows.chunks_exact(self.shape.stride()) {
            let bucket = self.shape.bucket(row, self.buckets.len());
            self.buckets[bucket].merge(self.shape, row);
        }
    }

    /// The sum of the weights.
    pub(super) fn total(&self) -> BigUint {
        self.all_rows().map(|row| number(&row[self.shape.key..])).sum()
    }

    /// Checks a layer that a transition has just made, and that is not sealed. Each key is where a
    /// lookup finds it, so it is there once. It has been reached, and has only bits that are still read.
    pub(super) fn check_invariants(&self, Transition { keep, fresh, .. }: &Transition<'_>) {
        for row in self.all_rows() {
            let (key, weight) = row.split_at(self.shape.key);
            let found = self.weight(self.shape, key);
            assert!(found.is_some_and(|it| std::ptr::eq(it, weight)), "a key is lost or repeated");
            assert!(weight.iter().any(|&limb| limb != 0), "a key has no weight");
            let is_read = |word: usize| key[word] & !(keep[word] | fresh[word]) == 0;
            assert!((0..key.len()).all(is_read), "a key has a bit of a finished item");
        }
    }

    /// Frees the index. The rows can then only be read in turn.
    pub(super) fn seal(&mut self) {
        self.buckets.iter_mut().for_each(Bucket::seal);
    }

    /// Drops the rows before a portion of a sealed layer: all, or only where a bucket has no others.
    pub(super) fn drop_before(&mut self, portion: &mut Portion, all: bool) {
        for (bucket, kept) in self.buckets.iter_mut().zip(portion) {
            if kept.start > 0 && (all || kept.start == kept.end) {
                bucket.rows = bucket.rows[kept.start * self.shape.stride()..].to_vec();
                *kept = 0..kept.len();
            }
        }
    }

    /// Makes the weights long enough to hold their sum times `factor`, and gives the bits that are
    /// then still spare. The factor and the number of rows are below 2³¹, so one more word is
    /// enough.
    pub(super) fn make_room_for_sums(&mut self, factor: usize) -> i32 {
        let (stride, needed) = (self.shape.stride(), factor.next_power_of_two().ilog2() as i32);
        if self.shape.weight != Weight::Ways {
            return self.spare_bits;
        } else if self.spare_bits < needed {
            let top = self.all_rows().fold(0, |top, row| top | row[stride - 1]);
            let bound = (u128::from(top) + 1) * self.len() as u128;
            self.spare_bits = 64 - bound.next_power_of_two().ilog2() as i32;
        }
        if self.spare_bits < needed {
            self.spare_bits += 64;
            self.shape.limbs += 1;
            for bucket in &mut self.buckets {
                let mut wider = Vec::with_capacity(bucket.rows.len() / stride * (stride + 1));
                bucket
                    .rows
                    .chunks_exact(stride)
                    .for_each(|row| wider.extend(row.iter().chain([&0])));
                bucket.rows = wider;
            }
        }
        self.spare_bits - needed
    }
}
