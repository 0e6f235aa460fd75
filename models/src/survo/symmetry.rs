//! Lines with the same sum and givens can change places. So can all rows with all columns, if those
//! match in pairs.

use super::{Filling, Gap, RowOrColumn, Survo};
use crate::Symmetry;

impl Survo {
    pub(super) fn line_swaps(&self) -> Vec<Symmetry<'_, Filling>> {
        let key = |Gap { line, mut givens, rest, blanks }| {
            givens.sort_unstable();
            ((rest, blanks, givens), line)
        };
        let mut lines: Vec<_> = self.gaps().into_iter().map(key).collect();
        let (rows, columns) = lines.split_at_mut(self.row_sums.len());
        rows.sort();
        columns.sort();
        let alike = rows.windows(2).chain(columns.windows(2)).filter(|pair| pair[0].0 == pair[1].0);
        let mut swaps: Vec<Vec<[RowOrColumn; 2]>> =
            alike.map(|pair| vec![[pair[0].1, pair[1].1]]).collect();
        if rows.iter().map(|row| &row.0).eq(columns.iter().map(|column| &column.0)) {
            swaps.push(rows.iter().zip(&*columns).map(|(row, column)| [row.1, column.1]).collect());
        }
        let symmetry = |pairs: Vec<[RowOrColumn; 2]>| -> Symmetry<'_, Filling> {
            Box::new(move |Filling { line, numbers }| {
                let pair = pairs.iter().find(|pair| pair.contains(line));
                let line = pair.map_or(*line, |pair| pair[usize::from(pair[0] == *line)]);
                Filling { line, numbers: numbers.clone() }
            })
        };
        swaps.into_iter().map(symmetry).collect()
    }
}
