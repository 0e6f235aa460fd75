//! Sets of the numbers in a grid.

use crate::bits::members;

/// A set of numbers from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numbers(pub(super) u64);

impl Numbers {
    /// Whether it has a number.
    pub fn contains(self, number: u32) -> bool {
        self.iter().any(|own| own == number)
    }

    /// Its numbers, from the least.
    pub fn iter(self) -> impl Iterator<Item = u32> {
        members(self.0).map(|place| place + 1)
    }
}

/// A number's bit in a set of numbers; none for 0.
#[inline(always)]
pub(super) fn bit(number: u32) -> u64 {
    1 << number >> 1
}

/// Whether so many different numbers up to the greatest can have a sum.
pub(super) fn can_total(count: u32, sum: u32, greatest: u32) -> bool {
    count <= greatest && {
        let least = count * (count + 1) / 2;
        (least..=least + count * (greatest - count)).contains(&sum)
    }
}
