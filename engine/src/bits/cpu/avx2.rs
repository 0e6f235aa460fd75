//! Vectors in AVX2. This is the project's only `unsafe` code.
//!
//! It is unsafe in two ways: it uses instructions that the CPU might lack, and it views 32 bytes of
//! words as a vector. Invariant: a [`Register`] is only made from an [`Avx2`] or from another
//! register, and an [`Avx2`] only where the CPU has the instructions.

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::{Chunk, Simd, Vector};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

#[derive(Clone, Copy, Debug)]
pub(in crate::bits) struct Register(__m256i);

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Self(()))
    }
}

impl Simd for Avx2 {
    type Vector = Register;

    #[inline(always)]
    fn run<R>(self, job: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<R>(job: impl FnOnce() -> R) -> R {
            job()
        }
        // SAFETY: `self` exists, so `detect` found each of these features.
        unsafe { enabled(job) }
    }

    #[inline(always)]
    fn load(self, chunk: &Chunk) -> Register {
        // SAFETY: both types are 32 bytes of plain integers.
        Register(unsafe { transmute::<Chunk, __m256i>(*chunk) })
    }
}

macro_rules! operators {
    ($($trait:ty: fn $name:ident($self:ident $(, $other:ident: $type:ty)?) = $body:expr;)+) => {$(
        impl $trait for Register {
            type Output = Self;

            #[inline(always)]
            fn $name($self $(, $other: $type)?) -> Self {
                // SAFETY: a register exists, so the CPU has AVX2. No memory is touched.
                Self(unsafe { $body })
            }
        }
    )+};
}

operators! {
    BitAnd: fn bitand(self, other: Self) = _mm256_and_si256(self.0, other.0);
    BitOr: fn bitor(self, other: Self) = _mm256_or_si256(self.0, other.0);
    BitXor: fn bitxor(self, other: Self) = _mm256_xor_si256(self.0, other.0);
    Add: fn add(self, other: Self) = _mm256_add_epi64(self.0, other.0);
    Not: fn not(self) = _mm256_xor_si256(self.0, _mm256_set1_epi64x(-1));
    Shl<u32>: fn shl(self, places: u32) = _mm256_sll_epi64(self.0, _mm_cvtsi32_si128(places as i32));
    Shr<u32>: fn shr(self, places: u32) = _mm256_srl_epi64(self.0, _mm_cvtsi32_si128(places as i32));
}

impl Vector for Register {
    #[inline(always)]
    fn store(self) -> Chunk {
        // SAFETY: both types are 32 bytes of plain integers.
        unsafe { transmute::<__m256i, Chunk>(self.0) }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: a register exists, so the CPU has AVX2. No memory is touched.
        unsafe { _mm256_testz_si256(self.0, self.0) != 0 }
    }

    /// A count for each byte, from a table of the bits in each nibble.
    #[inline(always)]
    fn tally(self) -> Self {
        // SAFETY: a register exists, so the CPU has AVX2. No memory is touched.
        unsafe {
            let table = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
            let (table, nibble) = (_mm256_broadcastsi128_si256(table), Self(_mm256_set1_epi8(15)));
            Self(_mm256_shuffle_epi8(table, (self & nibble).0))
                + Self(_mm256_shuffle_epi8(table, (self >> 4 & nibble).0))
        }
    }

    #[inline(always)]
    fn total(self) -> u64 {
        // SAFETY: a register exists, so the CPU has AVX2. No memory is touched.
        Self(unsafe { _mm256_sad_epu8(self.0, _mm256_setzero_si256()) }).store().0.into_iter().sum()
    }

    #[inline(always)]
    fn drop_lowest_in_lanes(self) -> Self {
        // SAFETY: a register exists, so the CPU has AVX2. No memory is touched.
        self & Self(unsafe { _mm256_sub_epi16(self.0, _mm256_set1_epi16(1)) })
    }

    #[inline(always)]
    fn zero_lanes(self) -> u16 {
        // SAFETY: a register exists, so the CPU has AVX2. No memory is touched.
        unsafe {
            let zeros = _mm256_cmpeq_epi16(self.0, _mm256_setzero_si256());
            let (low, high) = (_mm256_castsi256_si128(zeros), _mm256_extracti128_si256::<1>(zeros));
            _mm_movemask_epi8(_mm_packs_epi16(low, high)) as u16
        }
    }
}
