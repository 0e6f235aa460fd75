//! What follows from a board, and where to branch when nothing does.
//!
//! A *triad* is a row or a column of a box. In a band, a number lies in three row triads, one in each
//! row and each box; so a triad keeps a number only if two others can complete it. That is the rule of
//! locked candidates, and it carries each single in a box along its row and its column. So singles
//! need only be sought in boxes.

use fearless_simd::{prelude::*, u16x16};

use super::{ALL, Bitboard, for_each_cell};

type BandVector<S> = u16x16<S>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Inferred {
    Dead,
    Solved,
    Open,
}

/// A board in registers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Vectors<S: Simd>([BandVector<S>; 9]);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub(super) fn load(simd: S, board: &Bitboard) -> Self {
        let mut vectors = [BandVector::splat(simd, 0); 9];
        for (vector, &lanes) in vectors.iter_mut().zip(&board.0) {
            *vector = BandVector::load_array(simd, lanes);
        }
        Self(vectors)
    }

    #[inline(always)]
    pub(super) fn store(self) -> Bitboard {
        let mut board = Bitboard([[0; 16]; 9]);
        for (lanes, vector) in board.0.iter_mut().zip(self.0) {
            *lanes = vector.to_array();
        }
        board
    }

    /// The numbers of a solved board, in reading order.
    #[inline(always)]
    pub(super) fn numbers(mut self) -> [u32; 81] {
        for vector in &mut self.0 {
            *vector = (*vector - 1).count_ones() + 1;
        }
        let (board, mut numbers) = (self.store(), [0; 81]);
        for_each_cell(|cell, vector, lane| numbers[cell] = board.0[vector][lane].into());
        numbers
    }

    /// Fills the lanes that repeat others.
    #[inline(always)]
    pub(super) fn with_repeats(mut self) -> Self {
        for vector in &mut self.0 {
            *vector = vector.swizzle_dyn(const { shift(0, 0) });
        }
        self
    }

    /// Applies singles and locked candidates until nothing changes.
    #[inline(always)]
    pub(super) fn propagate(&mut self) -> Inferred {
        let zero = BandVector::splat(self.0[0].simd, 0);
        let mut before = zero;
        loop {
            let (mut taken, mut singles, mut is_single) = (zero, zero, self.0);
            for (is_single, &cell) in is_single.iter_mut().zip(&self.0) {
                *is_single = is_zero(without_lowest(cell));
                taken |= cell & *is_single;
                singles += cell & *is_single;
            }
            for (cell, is_single) in self.0.iter_mut().zip(is_single) {
                *cell &= is_single | !taken;
            }
            let [a, b, c, d, e, f, g, h, i] = self.0;
            let rows = completable([a | b | c, d | e | f, g | h | i], Along::Band);
            let columns = completable([a | d | g, b | e | h, c | f | i], Along::Stack);
            let hidden = !(in_several(rows) | in_several(columns));

            let (mut sum, mut union, mut least) = (zero, zero, !zero);
            for (place, cell) in self.0.iter_mut().enumerate() {
                *cell &= rows[place / 3] & columns[place % 3];
                *cell &= hidden | is_zero(*cell & hidden);
                (sum, union, least) = (sum + *cell, union | *cell, least.min(*cell));
            }
            // The singles of a box add up to their union unless two are the same.
            if (least.simd_eq(0) | union.simd_ne(ALL) | singles.simd_ne(taken)).any_true() {
                return Inferred::Dead;
            }
            // Candidates only go, so equal sums mean an equal board.
            if sum.simd_eq(before).all_true() {
                return if sum.simd_eq(ALL).all_true() { Inferred::Solved } else { Inferred::Open };
            }
            before = sum;
        }
    }

    /// The vector and the lanes of a cell with two candidates whose peers are most open, counting
    /// those with two candidates half again; or without such a cell, of any open one.
    #[inline(always)]
    pub(super) fn best_cell(self) -> (usize, BandVector<S>) {
        let simd = self.0[0].simd;
        let (mut is_open, mut is_pair, mut weights) = (self.0, self.0, self.0);
        for (place, &cell) in self.0.iter().enumerate() {
            is_open[place] = !is_zero(without_lowest(cell));
            is_pair[place] = is_open[place] & is_zero(without_lowest(without_lowest(cell)));
            weights[place] = (is_open[place] & 2) + (is_pair[place] & 1);
        }
        let [a, b, c, d, e, f, g, h, i] = weights;
        let (mut rows, mut columns) =
            ([a + b + c, d + e + f, g + h + i], [a + d + g, b + e + h, c + f + i]);
        let boxes = rows[0] + rows[1] + rows[2];
        for (triads, along) in [(&mut rows, Along::Band), (&mut columns, Along::Stack)] {
            for triad in triads {
                let [next, last] = along.others(*triad);
                *triad = next + last;
            }
        }
        let lanes = BandVector::load_array(simd, [0, 1, 2, 0, 4, 5, 6, 4, 8, 9, 10, 8, 0, 1, 2, 0]);
        let mut best = BandVector::splat(simd, 0);
        for place in 0..9 {
            let score = (boxes + rows[place / 3] + columns[place % 3]) & is_pair[place]
                | is_open[place] & 1;
            best = best.max(score << 8 | lanes | (place as u16) << 4);
        }
        let best = best.reduce_max();
        (usize::from(best >> 4 & 15), is_zero(lanes ^ (best & 15)))
    }
}

#[derive(Clone, Copy)]
enum Along {
    Band,
    Stack,
}

impl Along {
    /// For each box, the values of the next box and of the one after it.
    #[inline(always)]
    fn others<S: Simd>(self, values: BandVector<S>) -> [BandVector<S>; 2] {
        match self {
            Self::Band => [
                values.swizzle_dyn_within_blocks(const { shift_in_halves(1) }),
                values.swizzle_dyn_within_blocks(const { shift_in_halves(2) }),
            ],
            Self::Stack => [
                values.swizzle_dyn(const { shift(1, 0) }),
                values.swizzle_dyn(const { shift(2, 0) }),
            ],
        }
    }
}

/// The bytes that give each box the lane of the box so many bands and stacks further on.
const fn shift(bands: usize, stacks: usize) -> [u8; 32] {
    let (mut bytes, mut at) = ([0; 32], 0);
    while at < 32 {
        bytes[at] = ((at / 8 + bands) % 3 * 8 + (at / 2 % 4 + stacks) % 3 * 2 + at % 2) as u8;
        at += 1;
    }
    bytes
}

/// The same for stacks alone, which needs no byte to change its half of the vector.
const fn shift_in_halves(stacks: usize) -> [u8; 32] {
    let (mut bytes, mut at) = (shift(0, stacks), 16);
    while at < 32 {
        bytes[at] = bytes[at - 16];
        at += 1;
    }
    bytes
}

/// Each box's three triads, with only the numbers that the other two boxes can complete.
#[inline(always)]
fn completable<S: Simd>([a, b, c]: [BandVector<S>; 3], along: Along) -> [BandVector<S>; 3] {
    let ([a1, a2], [b1, b2], [c1, c2]) = (along.others(a), along.others(b), along.others(c));
    [a & (b1 & c2 | b2 & c1), b & (a1 & c2 | a2 & c1), c & (a1 & b2 | a2 & b1)]
}

#[inline(always)]
fn in_several<S: Simd>([a, b, c]: [BandVector<S>; 3]) -> BandVector<S> {
    a & b | c & (a | b)
}

#[inline(always)]
fn without_lowest<S: Simd>(sets: BandVector<S>) -> BandVector<S> {
    sets & (sets - 1)
}

/// All ones in each lane that is zero.
#[inline(always)]
fn is_zero<S: Simd>(sets: BandVector<S>) -> BandVector<S> {
    sets.simd_eq(0).to_vector().bitcast()
}
