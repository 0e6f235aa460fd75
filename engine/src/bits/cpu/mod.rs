//! Vectors of four words on each instruction set, and the choice among those.
//!
//! The loops are written once, over [`Simd`]. [`Portable`] is the safe twin of the other sets: it
//! defines what each operation computes.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
mod portable;

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr};

use portable::Portable;

/// The instructions that a search may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Instructions {
    /// The best that the CPU has.
    #[default]
    Best,
    /// Only what every CPU of the target has.
    Portable,
}

/// The number of words in a vector, and of bits.
pub(super) const WORDS: usize = 4;
pub(super) const BITS: usize = 64 * WORDS;
/// The number of lanes of 16 bits in a vector.
pub(super) const LANES: usize = 4 * WORDS;

/// A vector in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub(super) struct Chunk(pub(super) [u64; WORDS]);

/// The most vectors that one [`Vector::tally`] may take in.
pub(super) const MAX_TALLIED: usize = 31;

/// A vector in a register. Its operators work word by word, and `+` wraps.
pub(super) trait Vector:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Add<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    fn store(self) -> Chunk;
    fn is_zero(self) -> bool;
    /// The number of set bits, in a form that can be added up and that only [`Self::total`] reads.
    fn tally(self) -> Self;
    fn total(self) -> u64;
    /// Clears the lowest set bit of each lane.
    fn drop_lowest_in_lanes(self) -> Self;
    /// A bit for each lane that is zero.
    fn zero_lanes(self) -> u16;
}

/// An instruction set. A value is proof that the CPU has it, and the only source of its vectors.
pub(super) trait Simd: Copy {
    type Vector: Vector;

    /// Runs `job`, which must be inlined to benefit, compiled for these instructions.
    fn run<R>(self, job: impl FnOnce() -> R) -> R;

    fn load(self, chunk: &Chunk) -> Self::Vector;

    #[inline(always)]
    fn splat(self, word: u64) -> Self::Vector {
        self.load(&Chunk([word; WORDS]))
    }
}

/// The instruction set in use.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cpu {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Cpu {
    pub(crate) fn detect(allowed: Instructions) -> Self {
        match allowed {
            #[cfg(target_arch = "x86_64")]
            Instructions::Best if let Some(avx2) = avx2::Avx2::detect() => Self::Avx2(avx2),
            _ => Self::Portable(Portable),
        }
    }
}

/// Evaluates an expression over [`Simd`], which is compiled once for each instruction set.
macro_rules! dispatch {
    ($cpu:expr, |$simd:ident| $body:expr) => {
        match $cpu {
            $crate::bits::Cpu::Portable($simd) => dispatch!(@run $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::bits::Cpu::Avx2($simd) => dispatch!(@run $simd, $body),
        }
    };
    (@run $simd:ident, $body:expr) => {
        $crate::bits::cpu::Simd::run($simd, #[inline(always)] || $body)
    };
}
pub(super) use dispatch;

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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn chunk() -> impl Strategy<Value = Chunk> {
        let word = prop_oneof![3 => Just(0), 1 => Just(u64::MAX), 2 => any::<u64>()];
        proptest::array::uniform4(word).prop_map(Chunk)
    }

    fn every_operation<S: Simd>(
        simd: S,
        a: &Chunk,
        b: &Chunk,
        shift: u32,
    ) -> ([Chunk; 8], bool, u64, u16) {
        let (a, b) = (simd.load(a), simd.load(b));
        let tally = (1..MAX_TALLIED).fold(b.tally(), |tally, _| tally + a.tally());
        let results = [
            a & b,
            a | b,
            a ^ b,
            !a,
            a + b,
            a << shift,
            a >> shift,
            (a << shift).drop_lowest_in_lanes(),
        ];
        (results.map(Vector::store), a.is_zero(), tally.total(), (a >> shift).zero_lanes())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn every_operation_matches_the_portable_twin(a in chunk(), b in chunk(), shift in 0..64_u32) {
            let expected = every_operation(Portable, &a, &b, shift);
            let bits = |chunk: Chunk| members(chunk.0).count();
            prop_assert_eq!(expected.2 as usize, bits(b) + (MAX_TALLIED - 1) * bits(a));
            let cpu = Cpu::detect(Instructions::Best);
            prop_assert_eq!(dispatch!(cpu, |simd| every_operation(simd, &a, &b, shift)), expected);
        }
    }
}
