//! Arithmetic on a number for each node of a block, as a circuit would do it.

use crate::bits::simd::*;

/// A count that does not fit is taken for the greatest that does, which only costs a worse choice.
pub(super) const DIGITS: usize = 6;

/// Binary digits, least first: a node's number is its bit of each.
#[derive(Clone, Copy)]
pub(super) struct SlicedNumbers<S: Simd>([Vector<S>; DIGITS]);

/// The sum and the carry of three bits.
#[inline(always)]
fn add<S: Simd>(a: Vector<S>, b: Vector<S>, c: Vector<S>) -> (Vector<S>, Vector<S>) {
    let odd = a ^ b;
    (odd ^ c, a & b | odd & c)
}

/// The difference and the borrow of `a - b - borrow`.
#[inline(always)]
fn subtract<S: Simd>(a: Vector<S>, b: Vector<S>, borrow: Vector<S>) -> (Vector<S>, Vector<S>) {
    let odd = a ^ b;
    (odd ^ borrow, !a & b | !odd & borrow)
}

impl<S: Simd> SlicedNumbers<S> {
    #[inline(always)]
    pub(super) fn greatest(simd: S) -> Self {
        Self([simd.splat(u64::MAX); DIGITS])
    }

    /// How many of the listed sets each node is in, and the nodes where that overflows.
    #[inline(always)]
    pub(super) fn count(simd: S, sets: &[Chunk], list: &[[u16; 4]]) -> (Self, Vector<S>) {
        let (mut digits, mut overflow) = ([simd.splat(0); DIGITS], simd.splat(0));
        for four in list {
            let [a, b, c, d] = four.map(|place| &sets[usize::from(place)]);

            let (ones, first_two) = add(simd.load(a), simd.load(b), digits[0]);
            let (ones, second_two) = add(simd.load(c), simd.load(d), ones);
            let (twos, mut carry) = add(first_two, second_two, digits[1]);
            (digits[0], digits[1]) = (ones, twos);
            for digit in &mut digits[2..] {
                (*digit, carry) = (*digit ^ carry, *digit & carry);
            }
            overflow |= carry;
        }
        (Self(digits), overflow)
    }

    /// The low digits of `constant - digits`, and the nodes where that is negative. The constant
    /// has no more digits than the other.
    #[inline(always)]
    pub(super) fn short_of(simd: S, constant: u32, digits: &[Chunk]) -> (Self, Vector<S>) {
        let (mut difference, mut borrow) = ([simd.splat(0); DIGITS], simd.splat(0));
        for (place, digit) in digits.iter().enumerate() {
            let own = simd.splat(u64::from(constant >> place & 1).wrapping_neg());
            let (digit, next) = subtract(own, simd.load(digit), borrow);
            if let Some(kept) = difference.get_mut(place) {
                *kept = digit;
            }
            borrow = next;
        }
        (Self(difference), borrow)
    }

    /// The difference, or zero where it would be negative.
    #[inline(always)]
    pub(super) fn less(mut self, simd: S, other: Self) -> Self {
        let mut borrow = simd.splat(0);
        for (digit, other) in self.0.iter_mut().zip(other.0) {
            (*digit, borrow) = subtract(*digit, other, borrow);
        }
        for digit in &mut self.0 {
            *digit &= !borrow;
        }
        self
    }

    /// Makes the number of these nodes the greatest.
    #[inline(always)]
    pub(super) fn saturate(mut self, nodes: Vector<S>) -> Self {
        for digit in &mut self.0 {
            *digit |= nodes;
        }
        self
    }

    /// Takes the other number where it is no greater, among some nodes, and returns where it did.
    #[inline(always)]
    pub(super) fn lower_to(&mut self, other: Self, among: Vector<S>) -> Vector<S> {
        let mut lowered = among;
        for (&own, other) in self.0.iter().zip(other.0) {
            // The highest digit that differs decides.
            lowered = lowered ^ ((own ^ other) & (lowered ^ own));
        }
        lowered &= among;
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own = *own ^ ((*own ^ other) & lowered);
        }
        lowered
    }

    /// The nodes whose number is 0, and those whose number is 1.
    #[inline(always)]
    pub(super) fn zero_and_one(self) -> (Vector<S>, Vector<S>) {
        let mut more = self.0[1];
        for &digit in &self.0[2..] {
            more |= digit;
        }
        (!more & !self.0[0], !more & self.0[0])
    }
}
