//! Gaussian elimination in exact fractions.

use num_rational::Ratio;
use num_traits::{CheckedDiv, CheckedMul, CheckedSub, Zero};

/// The rows of the reduced row echelon form that are not zero. None if a number would overflow.
pub(super) fn reduced(rows: Vec<Vec<i64>>) -> Option<Vec<Vec<Ratio<i64>>>> {
    let mut rows: Vec<Vec<Ratio<i64>>> =
        rows.into_iter().map(|row| row.into_iter().map(Ratio::from).collect()).collect();
    let mut rank = 0;
    for column in 0..rows.first().map_or(0, Vec::len) {
        let Some(place) = (rank..rows.len()).find(|&row| !rows[row][column].is_zero()) else {
            continue;
        };
        let pivot = rows.remove(place);
        let pivot: Vec<Ratio<i64>> =
            pivot.iter().map(|it| it.checked_div(&pivot[column])).collect::<Option<_>>()?;
        for row in rows.iter_mut().filter(|row| !row[column].is_zero()) {
            let factor = row[column];
            for (own, other) in row.iter_mut().zip(&pivot).filter(|(_, other)| !other.is_zero()) {
                *own = own.checked_sub(&other.checked_mul(&factor)?)?;
            }
        }
        rows.insert(rank, pivot);
        rank += 1;
    }
    rows.truncate(rank);
    Some(rows)
}
