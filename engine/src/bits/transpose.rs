//! From nodes, each a word of rows, to rows, each a vector of nodes.

use super::simd::*;

/// One word of each node in a block.
pub(super) type Column = [u64; BITS];

/// The node that a bit of a vector's word stands for.
#[inline(always)]
pub(super) fn node_at(word: usize, bit: usize) -> usize {
    WORDS * bit + word
}

#[inline(always)]
pub(super) fn nodes_in(set: Chunk) -> impl Iterator<Item = usize> {
    members(set.0).map(|place| node_at(place / 64, place % 64))
}

/// The set of the first `count` nodes.
#[inline(always)]
pub(super) fn first_nodes(count: usize) -> Chunk {
    Chunk(std::array::from_fn(|word| low_bits((count + WORDS - 1 - word) / WORDS)))
}

/// Transposes four matrices of 64 by 64 bits side by side: as 8 by 8 bytes, then each byte's bits.
#[inline(always)]
pub(super) fn transpose<S: Simd>(simd: S, column: &Column, rows: &mut [Chunk; 64]) {
    let (nodes, _) = column.as_chunks::<WORDS>();
    let mut eight = [simd.splat(0); 8];
    for first in 0..8 {
        for (place, vector) in eight.iter_mut().enumerate() {
            *vector = simd.load(&Chunk(nodes[first + 8 * place]));
        }
        transpose_eight(simd, &mut eight, 8);
        for (place, vector) in eight.iter().enumerate() {
            rows[first + 8 * place] = vector.store();
        }
    }
    for rows in rows.as_chunks_mut::<8>().0 {
        for (vector, row) in eight.iter_mut().zip(&*rows) {
            *vector = simd.load(row);
        }
        transpose_eight(simd, &mut eight, 1);
        for (vector, row) in eight.iter().zip(rows) {
            *row = vector.store();
        }
    }
}

/// Transposes 8 by 8 cells of `width` bits, by swapping the corners of ever smaller squares.
#[inline(always)]
fn transpose_eight<S: Simd>(simd: S, vectors: &mut [Vector<S>; 8], width: u32) {
    for (side, upper_rows) in [(4, [0, 1, 2, 3]), (2, [0, 1, 4, 5]), (1, [0, 2, 4, 6])] {
        let shift = side as u32 * width;
        let low_halves = simd.splat(u64::MAX / ((1 << shift) + 1));
        for row in upper_rows {
            let difference = ((vectors[row] >> shift) ^ vectors[row + side]) & low_halves;
            vectors[row] ^= difference << shift;
            vectors[row + side] ^= difference;
        }
    }
}
