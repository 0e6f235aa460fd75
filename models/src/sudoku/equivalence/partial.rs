//! A way to map a grid, as far as it has been chosen.

use fearless_simd::prelude::*;

use super::lanes::{IN_ORDER, RowVector, look_up};

/// The longest side.
pub(super) const MAX_SIDE: usize = 12;
/// The label of a number that has none yet.
pub(super) const NEW: u8 = 15;

/// A grid by rows, and its transpose. The rows are padded so that no index of four bits is outside.
pub(super) type Orientations = [[[u8; 16]; MAX_SIDE]; 2];

#[derive(Clone, Copy, Debug)]
pub(super) struct PartialMap {
    /// 1 if the grid is transposed first.
    pub(super) orientation: u8,
    /// A bit for each row that has its place.
    pub(super) used: u16,
    /// The row that goes to each place, in four bits from the lowest.
    rows: u64,
    /// The column that goes to each place.
    pub(super) columns: [u8; 16],
    pub(super) labels: [u8; 16],
}

impl PartialMap {
    pub(super) fn new(orientation: u8) -> Self {
        let labels = std::array::from_fn(|number| if number == 0 { 0 } else { NEW });
        Self { orientation, used: 0, rows: 0, columns: IN_ORDER, labels }
    }

    /// This map with a row at the next depth, and its columns in some order.
    #[inline(always)]
    pub(super) fn extended(&self, depth: usize, row: u8, columns: [u8; 16]) -> Self {
        let (rows, used) = (self.rows | u64::from(row) << (4 * depth), self.used | 1 << row);
        Self { orientation: self.orientation, used, rows, columns, labels: self.labels }
    }

    #[inline(always)]
    pub(super) fn row(&self, depth: usize) -> u8 {
        (self.rows >> (4 * depth)) as u8 & 15
    }

    pub(super) fn rows(&self) -> [u8; MAX_SIDE] {
        std::array::from_fn(|depth| self.row(depth))
    }

    /// A row of the grid, with its columns in this map's order.
    #[inline(always)]
    pub(super) fn numbers<S: Simd>(
        &self,
        simd: S,
        orientations: &Orientations,
        row: u8,
    ) -> RowVector<S> {
        let numbers = &orientations[usize::from(self.orientation & 1)][usize::from(row)];
        look_up(numbers, RowVector::load_array(simd, self.columns))
    }

    /// Labels the number at some place of the row at some depth.
    #[inline(always)]
    pub(super) fn give_label<S: Simd>(
        &mut self,
        simd: S,
        orientations: &Orientations,
        depth: usize,
        place: u8,
        label: u8,
    ) {
        let numbers = self.numbers(simd, orientations, self.row(depth));
        let number = numbers.swizzle_dyn_within_blocks(RowVector::splat(simd, place));
        let is_own = number.simd_eq(RowVector::load_array(simd, IN_ORDER));
        let labels = RowVector::load_array(simd, self.labels);
        self.labels = is_own.select(RowVector::splat(simd, label), labels).to_array();
    }
}
