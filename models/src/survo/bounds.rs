//! The least and the greatest number that each cell can have, by weighted sums.
//!
//! Give each line a weight, and each cell the total of its two lines' weights. The weighted total of
//! the sums is then that of the numbers, which is least when the numbers fall as the weights rise. At
//! extreme sums there is little to spare above that, and a number that alone would add more in some
//! cell is ruled out there. Floating point only proposes the weights: all that follows from them is
//! worked out in integers, and holds for any weights.
//!
//! A puzzle that is too large without these bounds is encoded with them. Its checkpoints and
//! certificates then depend on them, so they may change only with the versions of those formats.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::Survo;
use super::hull::Remainder;
use crate::{Cell, Model};

/// The most empty cells that are given bounds. So many take about a tenth of a second.
const MAX_BOUNDED: usize = 100;
/// The greatest weight, once they are whole.
const SCALE: f64 = 1e12;

pub(super) type CellBounds = RangeInclusive<u16>;

impl Survo {
    /// The bounds of each empty cell. If there is no solution, they may be empty. There are none for
    /// a puzzle that is too large, or has a plain contradiction.
    pub(super) fn bounds(&self) -> Option<Vec<(Cell, CellBounds)>> {
        let (cells, numbers) = (Vec::from_iter(self.free_cells()), self.free_numbers());
        (cells.len() <= MAX_BOUNDED && self.contradiction().is_none()).then_some(())?;
        let lines = |cell: &Cell| [cell.row, self.row_sums.len() + cell.column];
        let lacks = self.errors(&self.givens).map(|error| -error).collect();
        let rest = Remainder { cells: cells.iter().map(lines).collect(), numbers, lacks };
        let open = cells.into_iter().map(|cell| (cell, 1..=self.cells() as u16)).collect();
        let mut probing = BoundsProbing { rest, open, settled: Vec::new() };
        probing.run();
        Some([probing.settled, probing.open].concat())
    }
}

struct BoundsProbing {
    rest: Remainder,
    /// The remainder's cells, in its order; and those that have only one number.
    open: Vec<(Cell, CellBounds)>,
    settled: Vec<(Cell, CellBounds)>,
}

impl BoundsProbing {
    /// Tries the numbers at both ends of each cell's bounds, until none of those is ruled out.
    fn run(&mut self) {
        let (mut cell, mut unchanged) = (0, 0);
        while unchanged < self.open.len() {
            cell %= self.open.len();
            for is_greatest in [false, true] {
                while let [_, _, ..] = self.candidates(cell)
                    && self.rule_out_end(cell, is_greatest)
                {}
            }
            match *self.candidates(cell) {
                [] => return self.open[cell].1 = RangeInclusive::new(1, 0),
                [only] => {
                    self.rest =
                        self.rest.with(cell, self.rest.numbers.partition_point(|&it| it < only));
                    self.settled.push((self.open.remove(cell).0, only..=only));
                    unchanged = 0;
                }
                [least, .., greatest] => {
                    self.open[cell].1 = least..=greatest;
                    (cell, unchanged) = (cell + 1, unchanged + 1);
                }
            }
        }
    }

    /// The numbers that are left within a cell's bounds.
    fn candidates(&self, cell: usize) -> &[u16] {
        let (numbers, bounds) = (&self.rest.numbers, &self.open[cell].1);
        let from = &numbers[numbers.partition_point(|it| it < bounds.start())..];
        &from[..from.partition_point(|it| it <= bounds.end())]
    }

    /// Whether there are weights that rule out a cell's least number, or its greatest.
    fn rule_out_end(&mut self, cell: usize, is_greatest: bool) -> bool {
        let candidates = self.candidates(cell);
        let number = candidates[if is_greatest { candidates.len() - 1 } else { 0 }];
        let place = self.rest.numbers.partition_point(|&it| it < number);
        let Some(weights) = self.rest.with(cell, place).separating_weights() else { return false };
        let most = weights.iter().fold(0.0, |most, weight| weight.abs().max(most));
        self.narrow(&Vec::from_iter(weights.iter().map(|it| (it / most * SCALE) as i64)));
        !self.open[cell].1.contains(&number)
    }

    /// Narrows all bounds by one set of weights.
    fn narrow(&mut self, weights: &[i64]) {
        let Remainder { cells, numbers, lacks } = &self.rest;
        let weight = |&[row, column]: &[usize; 2]| i128::from(weights[row] + weights[column]);
        let mut order = Vec::from_iter(cells.iter().map(weight).zip(0_usize..));
        order.sort_unstable_by_key(|&it| Reverse(it));
        let wanted =
            weights.iter().zip(lacks).map(|(&it, &lack)| i128::from(it) * i128::from(lack));
        let least = order.iter().zip(numbers).map(|((own, _), &number)| own * i128::from(number));
        let spare = wanted.sum::<i128>() - least.sum::<i128>();
        for (own, &(weight, cell)) in order.iter().enumerate() {
            // When a cell takes a number from further along, each cell up to there moves by one.
            let reach = |places: &mut dyn Iterator<Item = usize>| {
                let (mut last, mut added) = (own, 0);
                for place in places {
                    let step = i128::from(numbers[place]) - i128::from(numbers[last]);
                    added += (weight - order[place].0) * step;
                    if added > spare {
                        break;
                    }
                    last = place;
                }
                numbers[last]
            };
            let bounds: &mut CellBounds = &mut self.open[cell].1;
            let start = reach(&mut (0..own).rev()).max(*bounds.start());
            let end = if spare < 0 { 0 } else { reach(&mut (own + 1..order.len())) };
            *bounds = start..=end.min(*bounds.end());
        }
    }
}
