//! Vectors in plain Rust.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::{Chunk, Simd, Vector};

/// The top bit of each lane.
const TOPS: u64 = 0x8000_8000_8000_8000;

/// What every CPU has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Simd for Portable {
    type Vector = Chunk;

    #[inline(always)]
    fn run<R>(self, job: impl FnOnce() -> R) -> R {
        job()
    }

    #[inline(always)]
    fn load(self, chunk: &Chunk) -> Chunk {
        *chunk
    }
}

/// Defines operators by what they do to the word at one place.
macro_rules! operators {
    ($($trait:ty: fn $name:ident($self:ident $(, $other:ident: $type:ty)?)[$at:ident] = $word:expr;)+) => {$(
        impl $trait for Chunk {
            type Output = Self;

            #[inline(always)]
            fn $name($self $(, $other: $type)?) -> Self {
                Self(std::array::from_fn(|$at| $word))
            }
        }
    )+};
}

operators! {
    BitAnd: fn bitand(self, other: Self)[at] = self.0[at] & other.0[at];
    BitOr: fn bitor(self, other: Self)[at] = self.0[at] | other.0[at];
    BitXor: fn bitxor(self, other: Self)[at] = self.0[at] ^ other.0[at];
    Add: fn add(self, other: Self)[at] = self.0[at].wrapping_add(other.0[at]);
    Not: fn not(self)[at] = !self.0[at];
    Shl<u32>: fn shl(self, places: u32)[at] = self.0[at] << places;
    Shr<u32>: fn shr(self, places: u32)[at] = self.0[at] >> places;
}

impl Vector for Chunk {
    #[inline(always)]
    fn store(self) -> Chunk {
        self
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0.into_iter().fold(0, BitOr::bitor) == 0
    }

    #[inline(always)]
    fn tally(self) -> Self {
        Self(self.0.map(|word| word.count_ones().into()))
    }

    #[inline(always)]
    fn total(self) -> u64 {
        self.0.into_iter().sum()
    }

    #[inline(always)]
    fn drop_lowest_in_lanes(self) -> Self {
        // With its top bit set, no lane borrows from the next.
        Self(self.0.map(|word| word & (((word | TOPS) - (TOPS >> 15)) ^ (!word & TOPS))))
    }

    #[inline(always)]
    fn zero_lanes(self) -> u16 {
        let zeros = self.0.map(|word| !(((word & !TOPS) + !TOPS) | word) & TOPS);
        // The product gathers the four top bits.
        let gather = |word: u64| (word.wrapping_mul(0x2000_4000_8001) >> 60) as u16;
        zeros.into_iter().rev().fold(0, |lanes, word| lanes << 4 | gather(word))
    }
}
