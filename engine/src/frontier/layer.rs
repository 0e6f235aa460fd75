//! Keys with their weights. A large layer is cut by hash into buckets, so that each fits the
//! processor's cache and a thread can have one to itself.

use std::ops::Range;

use num_bigint::BigUint;

use super::bucket::Bucket;
use super::row::{RowShape, number};
use super::transition::Transition;

/// For each bucket of a layer, some of its rows by number.
pub(super) type Portion = Vec<Range<usize>>;

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub(super) shape: RowShape,
    pub(super) buckets: Vec<Bucket>,
    /// The sum of the weights is known to fit in a weight with so many bits to spare.
    pub(super) spare_bits: i32,
}

impl Layer {
    /// The layer in which one key has the weight 1.
    pub(super) fn single(key: &[u64], limbs: usize, hash_mask: u64) -> Self {
        let mut layer = Self::empty(RowShape { key: key.len(), limbs, hash_mask }, 1);
        let mut row = [key, &[1]].concat();
        row.resize(layer.shape.stride(), 0);
        layer.buckets[0].merge(layer.shape, &row);
        layer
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

    /// A key's weight, if the layer has it and is not sealed. `shape` is the layer's.
    #[inline(always)]
    pub(super) fn weight(&self, shape: RowShape, key: &[u64]) -> Option<&[u64]> {
        self.buckets[shape.bucket(key, self.buckets.len())].weight(shape, key)
    }

    /// The sum of the weights.
    pub(super) fn total(&self) -> BigUint {
        let rows = self.buckets.iter().flat_map(|bucket| bucket.rows.chunks(self.shape.stride()));
        rows.map(|row| number(&row[self.shape.key..])).sum()
    }

    /// Checks a layer that a transition has just made, and that is not sealed. Each key is where a
    /// lookup finds it, so it is there once. It has been reached, and has only bits that are still read.
    pub(super) fn check_invariants(&self, Transition { keep, fresh, .. }: &Transition<'_>) {
        for row in self.buckets.iter().flat_map(|bucket| bucket.rows.chunks(self.shape.stride())) {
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
        if self.spare_bits < needed {
            let tops = self.buckets.iter().flat_map(|bucket| bucket.rows.chunks_exact(stride));
            let top = tops.fold(0, |top, row| top | row[stride - 1]);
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
