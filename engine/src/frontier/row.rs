//! A *row* is a key and then its weight, in words from the least significant.

use num_bigint::BigUint;

/// What a weight is, and so what becomes of two weights when their rows merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Weight {
    /// The number of ways to reach the key. It is the only kind that may be longer than a word.
    Ways,
    /// The least loss of those ways, counted from [`NO_LOSS`].
    Loss,
    /// An estimate of their number, as a float.
    Real,
    /// A bit for each of several runs that has reached the key.
    Runs,
}

/// The number of those runs.
pub(super) const RUNS: usize = 4;
/// No sum of losses is as far from 0 as this, so none wraps around.
pub(super) const NO_LOSS: u64 = 1 << 63;

/// The form of a row.
#[derive(Clone, Copy, Debug)]
pub(super) struct RowShape {
    pub(super) key: usize,
    pub(super) limbs: usize,
    pub(super) weight: Weight,
    /// The bits of a hash that are used: all, unless a test asks for collisions.
    pub(super) hash_mask: u64,
}

impl RowShape {
    #[inline(always)]
    pub(super) fn stride(self) -> usize {
        self.key + self.limbs
    }

    #[inline(always)]
    pub(super) fn hash(self, row: &[u64]) -> u64 {
        self.hash_words(row[..self.key].iter().copied())
    }

    #[inline(always)]
    pub(super) fn hash_words(self, words: impl Iterator<Item = u64>) -> u64 {
        let mix = |hash: u64, word: u64| {
            let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
            product as u64 ^ (product >> 64) as u64
        };
        words.fold(0x243f_6a88_85a3_08d3, mix).wrapping_mul(0xd134_2543_de82_ef95) & self.hash_mask
    }

    /// Which of so many buckets a key belongs to.
    #[inline(always)]
    pub(super) fn bucket(self, row: &[u64], buckets: usize) -> usize {
        (((self.hash(row) >> 48) * buckets as u64) >> 16) as usize
    }

    /// Merges a weight into one of the same key.
    #[inline(always)]
    pub(super) fn merge(self, own: &mut [u64], other: &[u64]) {
        match self.weight {
            Weight::Ways => add(own, other),
            Weight::Loss => own[0] = own[0].min(other[0]),
            Weight::Real => own[0] = (f64::from_bits(own[0]) + f64::from_bits(other[0])).to_bits(),
            Weight::Runs => own[0] |= other[0],
        }
    }

    /// Runs `job`, which must be inlined to benefit, with the lengths as constants if they are short.
    #[inline(always)]
    pub(super) fn specialised<R>(self, job: impl FnOnce(Self) -> R) -> R {
        let ways = Self { weight: Weight::Ways, ..self };
        match (self.key, self.limbs) {
            (1, 1) => job(Self { key: 1, limbs: 1, ..self }),
            (1, 2) => job(Self { key: 1, limbs: 2, ..ways }),
            (1, 3) => job(Self { key: 1, limbs: 3, ..ways }),
            (1, 4) => job(Self { key: 1, limbs: 4, ..ways }),
            (2, 1) => job(Self { key: 2, limbs: 1, ..self }),
            (2, 2) => job(Self { key: 2, limbs: 2, ..ways }),
            (2, 3) => job(Self { key: 2, limbs: 3, ..ways }),
            (3, 1) => job(Self { key: 3, limbs: 1, ..self }),
            _ => job(self),
        }
    }
}

/// Adds a weight to one of the same length.
#[inline(always)]
pub(super) fn add(sum: &mut [u64], weight: &[u64]) {
    let mut carry = false;
    for (own, &limb) in sum.iter_mut().zip(weight) {
        (*own, carry) = own.carrying_add(limb, carry);
    }
    assert!(!carry, "the weights were made long enough");
}

pub(super) fn number(weight: &[u64]) -> BigUint {
    BigUint::new(weight.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}
