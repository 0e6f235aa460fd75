//! How many maps keep the classic rules.

use quadrille_engine::BigUint;

use crate::BoxShape;

pub(super) fn factorial(number: usize) -> BigUint {
    (1..=number).product()
}

/// The orders of so many bands of lines.
pub(super) fn line_orders(size: usize, bands: usize) -> BigUint {
    factorial(size).pow(bands as u32) * factorial(bands)
}

/// The number of maps that move cells and keep the rules.
pub(super) fn cell_maps(shape: BoxShape) -> BigUint {
    let (rows, columns) = (shape.rows(), shape.columns());
    line_orders(rows, columns) * line_orders(columns, rows) * (1 + usize::from(rows == columns))
}
