//! Vectors of four words. Each loop is written once over [`Simd`], and `fearless_simd` compiles it
//! for each instruction set.

pub(super) use fearless_simd::prelude::*;
use fearless_simd::u64x4;
pub(super) use fearless_simd::{Level, dispatch};

/// The number of words in a vector, and of bits.
pub(super) const WORDS: usize = 4;
pub(super) const BITS: usize = 64 * WORDS;

/// A vector in a register.
pub(super) type Vector<S> = u64x4<S>;

/// A vector in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub(super) struct Chunk(pub(super) [u64; WORDS]);

pub(super) trait FromChunk: Simd {
    #[inline(always)]
    fn load(self, chunk: &Chunk) -> Vector<Self> {
        Vector::load_array(self, chunk.0)
    }

    #[inline(always)]
    fn splat(self, word: u64) -> Vector<Self> {
        Vector::splat(self, word)
    }
}

impl<S: Simd> FromChunk for S {}

pub(super) trait ToChunk {
    fn store(self) -> Chunk;
    fn is_zero(&self) -> bool;
}

impl<S: Simd> ToChunk for Vector<S> {
    #[inline(always)]
    fn store(self) -> Chunk {
        Chunk(self.to_array())
    }

    #[inline(always)]
    fn is_zero(&self) -> bool {
        self.simd_eq(0).all_true()
    }
}

/// The places of the set bits in a run of words.
#[inline(always)]
pub(super) fn members(words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = usize> {
    let mut words = words.into_iter();
    let (mut word, mut end) = (0_u64, 0);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while word == 0 {
                word = words.next()?;
                end += 64;
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            Some(end - 64 + bit)
        },
    )
}

/// A word with its lowest `count` bits set, or all if there are fewer.
#[inline(always)]
pub(super) fn low_bits(count: usize) -> u64 {
    if count < 64 { (1 << count) - 1 } else { u64::MAX }
}
