//! The candidates of all cells, both by cell and by digit.

use super::{MAX_CELLS, MAX_SIDE};
use crate::bits::members;

/// A bit for each digit, from the lowest.
pub(super) type Digits = u16;
/// A bit for each cell.
pub(super) type Places = u128;

/// No solution is left.
#[derive(Debug)]
pub(super) struct Conflict;

#[derive(Clone, Copy, Debug)]
pub(super) struct Board {
    digits: [Digits; MAX_CELLS],
    places: [Places; MAX_SIDE],
    /// The cells that have lost a candidate since they were last looked at.
    changed: Places,
    /// The cells that are not yet known to have one candidate.
    open: Places,
}

impl Board {
    /// It has no cells.
    pub(super) const EMPTY: Self =
        Self { digits: [0; MAX_CELLS], places: [0; MAX_SIDE], changed: 0, open: Places::MAX };

    /// All its cells count as changed. None if one has no candidate.
    pub(super) fn new(candidates: impl Iterator<Item = Digits>) -> Option<Self> {
        let mut board = Self::EMPTY;
        for (cell, own) in candidates.enumerate() {
            board.digits[cell] = Some(own).filter(|&it| it != 0)?;
            board.changed |= 1 << cell;
            members(own).for_each(|digit| board.places[digit as usize] |= 1 << cell);
        }
        Some(board)
    }

    #[inline(always)]
    pub(super) fn digits(&self, cell: usize) -> Digits {
        self.digits[cell]
    }

    #[inline(always)]
    pub(super) fn close(&mut self, cell: usize) {
        self.open &= !(1 << cell);
    }

    #[inline(always)]
    pub(super) fn count_open(&self, cells: Places) -> usize {
        (self.open & cells).count_ones() as usize
    }

    pub(super) fn has_changed(&self) -> bool {
        self.changed != 0
    }

    pub(super) fn all_digits(&self) -> &[Digits] {
        &self.digits
    }

    #[inline(always)]
    pub(super) fn next_change(&mut self) -> Option<usize> {
        let cell = (self.changed != 0).then(|| self.changed.trailing_zeros() as usize)?;
        self.changed &= self.changed - 1;
        Some(cell)
    }

    /// Leaves a cell only the candidates that are among some digits.
    #[inline(always)]
    pub(super) fn narrow(&mut self, cell: usize, kept: Digits) -> Result<(), Conflict> {
        let own = self.digits[cell];
        if own & !kept == 0 {
            return Ok(());
        } else if own & kept == 0 {
            return Err(Conflict);
        }
        self.digits[cell] = own & kept;
        self.changed |= 1 << cell;
        members(own & !kept).for_each(|digit| self.places[digit as usize] ^= 1 << cell);
        Ok(())
    }

    /// Strikes a digit, counted from 0, in some cells.
    #[inline(always)]
    pub(super) fn strike(&mut self, digit: usize, cells: Places) -> Result<(), Conflict> {
        let struck = self.places[digit] & cells;
        self.places[digit] ^= struck;
        self.changed |= struck;
        let mut is_dead = false;
        for (first, half) in [(0, struck as u64), (64, (struck >> 64) as u64)] {
            for cell in members(half) {
                let own = &mut self.digits[first + cell as usize];
                *own ^= 1 << digit;
                is_dead |= *own == 0;
            }
        }
        if is_dead { Err(Conflict) } else { Ok(()) }
    }

    /// See [`Propagator::Parts`](super::Propagator::Parts).
    #[inline(always)]
    pub(super) fn lock_digits(
        &mut self,
        mut house: &[u8],
        parts: &[(usize, Places)],
    ) -> Result<(), Conflict> {
        let (mut unions, mut once, mut twice) = ([0; MAX_SIDE], 0, 0);
        for (&(length, _), union) in parts.iter().zip(&mut unions) {
            for own in house[..length].iter().map(|&cell| self.digits[usize::from(cell)]) {
                *union |= if own & (own - 1) == 0 { 0 } else { own };
            }
            (house, once, twice) = (&house[length..], once | *union, twice | once & *union);
        }
        for (&(_, seeing), union) in parts.iter().zip(unions) {
            members(union & !twice).try_for_each(|digit| self.strike(digit as usize, seeing))?;
        }
        Ok(())
    }

    /// A house must have all of some digits, so each that has one place left goes there.
    #[inline(always)]
    pub(super) fn place_digits(&mut self, house: &[u8], all: Digits) -> Result<(), Conflict> {
        let (mut once, mut twice, mut fixed) = (0, 0, 0);
        for own in house.iter().map(|&cell| self.digits[usize::from(cell)]) {
            (once, twice) = (once | own, twice | once & own);
            fixed |= if own & (own - 1) == 0 { own } else { 0 };
        }
        let hidden = once & !twice & !fixed;
        if once != all {
            return Err(Conflict);
        }
        for cell in
            house.iter().take(if hidden == 0 { 0 } else { MAX_SIDE }).map(|&it| usize::from(it))
        {
            match self.digits[cell] & hidden {
                0 => {}
                own if own.is_power_of_two() => self.narrow(cell, own)?,
                _ => return Err(Conflict),
            }
        }
        Ok(())
    }
}
