//! A row of a grid in one vector, with a lane for each column.

use fearless_simd::{mask8x16, prelude::*, u8x16};

pub(super) type RowVector<S> = u8x16<S>;

/// Each lane's own number.
pub(super) const IN_ORDER: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// A value for each lane. Unlike `array::map`, this folds to a constant in a large function.
#[inline(always)]
fn tabulate<S: Simd>(simd: S, value: impl Fn(usize) -> usize) -> RowVector<S> {
    let mut values = [0; 16];
    for (lane, own) in values.iter_mut().enumerate() {
        *own = value(lane) as u8;
    }
    RowVector::load_array(simd, values)
}

/// Looks each lane up in a table.
#[inline(always)]
pub(super) fn look_up<S: Simd>(table: &[u8; 16], places: RowVector<S>) -> RowVector<S> {
    RowVector::load_array(places.simd, *table).swizzle_dyn_within_blocks(places)
}

/// The high halves of the lanes as one number, which compares as the row does.
#[inline(always)]
pub(super) fn key<S: Simd>(entries: RowVector<S>) -> u128 {
    u128::from_be_bytes((entries & 0xf0).to_array())
}

/// Sorts the first few lanes of all stacks at once, by exchanging even and odd neighbours in turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct SortingNetwork<S: Simd> {
    /// For either turn, each lane's neighbour or itself, and whether it gets the greater value.
    turns: [(RowVector<S>, mask8x16<S>); 2],
    width: usize,
}

impl<S: Simd> SortingNetwork<S> {
    /// For stacks of a width, and the number of lanes to be sorted in each.
    #[inline(always)]
    pub(super) fn new(simd: S, width: usize, sorted: &[u8; 16]) -> Self {
        let (own, zero) = (RowVector::load_array(simd, IN_ORDER), RowVector::splat(simd, 0));
        let stacks = tabulate(simd, |lane| lane / width);
        let places = tabulate(simd, |lane| lane % width);
        let counts = look_up(sorted, stacks);
        let mut turns = [(own, own.simd_eq(own)); 2];
        for (parity, turn) in (0..).zip(&mut turns) {
            let leads = ((places + parity) & 1).simd_eq(zero);
            let is_left = leads & (places + 1).simd_lt(counts);
            let is_right = !leads & places.simd_gt(zero) & places.simd_lt(counts);
            *turn = (is_left.select(own + 1, is_right.select(own - 1, own)), is_right);
        }
        Self { turns, width }
    }

    #[inline(always)]
    pub(super) fn sort(&self, mut entries: RowVector<S>) -> RowVector<S> {
        for turn in 0..self.width {
            let (neighbours, is_right) = self.turns[turn % 2];
            let others = entries.swizzle_dyn_within_blocks(neighbours);
            entries = is_right.select(entries.max(others), entries.min(others));
        }
        entries
    }
}

/// Puts the first `count` stacks in the order of their keys, and equal ones in that of their columns.
#[inline(always)]
pub(super) fn sort_stacks<S: Simd>(
    entries: RowVector<S>,
    (height, width): (usize, usize),
    count: usize,
) -> RowVector<S> {
    let (whole, bits) = (key(entries), 8 * width);
    // The low half of a key's last byte is free for the stack's number.
    let mut stacks = [0_u64; 16];
    for (place, stack) in stacks[..height].iter_mut().enumerate() {
        *stack = (whole << (bits * place) >> (128 - bits)) as u64 | place as u64;
    }
    for end in 1..height {
        for at in (0..end).rev() {
            let (one, other) = (stacks[at], stacks[at + 1]);
            if end < count {
                (stacks[at], stacks[at + 1]) = (one.min(other), one.max(other));
            }
        }
    }
    let (mut sources, ones) = (0_u128, (u64::MAX / 255) >> (64 - bits));
    for (place, stack) in stacks[..height].iter().enumerate() {
        sources |= u128::from(ones * (stack % 16) * width as u64) << (bits * place);
    }
    let simd = entries.simd;
    let places = tabulate(simd, |lane| if lane < height * width { lane % width } else { lane });
    entries.swizzle_dyn_within_blocks(RowVector::load_array(simd, sources.to_le_bytes()) + places)
}
