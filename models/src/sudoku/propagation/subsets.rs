//! The sets of digits that some cells can have, if they must all differ.

use std::sync::LazyLock;

use super::{Digits, MAX_SIDE};
use crate::bits::members;

/// The greatest sum of different digits.
pub(super) const MAX_SUM: usize = 45;
const ALL: Digits = (1 << MAX_SIDE) - 1;

/// A bit for each of the sets of one size, of which there are at most 126.
pub(super) type Family = u128;

/// The sets of one size.
pub(super) struct Subsets {
    /// Each set with its sum. The sums ascend.
    pub(super) sets: Vec<(Digits, u8)>,
    /// For some digits, the sets that have any of them.
    meeting: Vec<Family>,
    /// For a sum, the sets that have a lesser one.
    pub(super) below: [Family; MAX_SUM + 2],
}

/// By their size.
pub(super) static SUBSETS: LazyLock<[Subsets; MAX_SIDE + 1]> =
    LazyLock::new(|| std::array::from_fn(Subsets::of_size));

impl Subsets {
    fn of_size(size: usize) -> Self {
        let all = (0..=ALL).filter(|set| set.count_ones() as usize == size);
        let mut sets =
            Vec::from_iter(all.map(|set| (set, members(set).map(|it| it as u8 + 1).sum::<u8>())));
        sets.sort_by_key(|it| it.1);
        let family = |has: &dyn Fn(Digits, u8) -> bool| {
            (0..)
                .zip(&sets)
                .filter(|(_, it)| has(it.0, it.1))
                .fold(0, |all: Family, (place, _)| all | 1 << place)
        };
        let mut meeting = vec![0];
        for digit in 0..MAX_SIDE {
            let having = family(&|set, _| set >> digit & 1 == 1);
            meeting.extend_from_within(..);
            meeting[1 << digit..].iter_mut().for_each(|it| *it |= having);
        }
        let below = std::array::from_fn(|bound| family(&|_, sum| usize::from(sum) < bound));
        Self { sets, meeting, below }
    }

    /// The sets that have a candidate of each cell, and no digit that is no cell's.
    #[inline(always)]
    pub(super) fn fitting(&self, cells: &[Digits]) -> Family {
        let any = cells.iter().fold(0, |any, own| any | own);
        cells.iter().fold(!self.meeting[usize::from(ALL ^ any)], |all, &own| {
            all & self.meeting[usize::from(own)]
        })
    }

    /// The sums that some sets have, as bits.
    #[inline(always)]
    pub(super) fn sums(&self, mut family: Family) -> u64 {
        let mut sums = 0;
        while family != 0 {
            let sum = self.sets[family.trailing_zeros() as usize].1;
            sums |= 1 << sum;
            family &= !self.below[usize::from(sum) + 1];
        }
        sums
    }
}

/// Adds the digits that each cell can have when together they have a set. False if they cannot.
#[inline(always)]
pub(super) fn add_supports(
    cells: &[Digits],
    set: Digits,
    supports: &mut [Digits; MAX_SIDE],
) -> bool {
    let (mut once, mut twice, mut fixed) = (0, 0, 0);
    for own in cells.iter().map(|own| own & set) {
        if own == 0 || own & (own - 1) == 0 && fixed & own != 0 {
            return false;
        }
        (once, twice) = (once | own, twice | once & own);
        fixed |= if own & (own - 1) == 0 { own } else { 0 };
    }
    if once != set {
        return false;
    }
    let mut left = [0; MAX_SIDE];
    for (own, left) in cells.iter().map(|own| own & set).zip(&mut left) {
        let hidden = own & !twice;
        *left = if own & (own - 1) == 0 {
            own
        } else if hidden != 0 {
            hidden
        } else {
            own & !fixed
        };
        if *left == 0 || hidden & hidden.wrapping_sub(1) != 0 {
            return false;
        }
    }
    supports.iter_mut().zip(left).for_each(|(all, own)| *all |= own);
    true
}
