//! Cells that add up to a total, where some count negatively.
//!
//! The cells are parted into *cliques*, in each of which all differ. A clique's possible sums come from
//! the sets of digits that it can still have. Those are combined as bit sets, and each clique then keeps
//! the sets whose sum the others can complete.

use std::ops::Range;

use super::subsets::{Family, SUBSETS};
use super::{Conflict, Digits, MAX_SIDE, Places, Propagation};
use crate::bits::members;

/// A clique with more sets than this is left as it is. Neither 4 nor 30 made a difference.
const MAX_SETS: u32 = 12;
/// Added to the range of a sum for its strain, so that a short one does not seem tight.
const PADDING: f64 = 10.0;

#[derive(Debug)]
pub(super) struct Sum {
    cells: Vec<u8>,
    /// Each clique's part of the cells, and whether it counts negatively.
    cliques: Vec<(Range<usize>, bool)>,
    total: i32,
}

/// Room for the cliques that have open cells.
#[derive(Default)]
pub(super) struct Cliques(Vec<Open>);

#[derive(Clone, Copy)]
struct Open {
    cells: [u8; MAX_SIDE],
    count: usize,
    sets: Family,
    /// A bit for each amount by which its part of the total can exceed the least, and that least.
    excesses: u64,
    least: i32,
    /// The same for the cliques before it together.
    before: u128,
}

impl Sum {
    /// A term is a cell, and whether it counts negatively. A cell may be in several.
    pub(super) fn new(mut terms: Vec<(u8, bool)>, total: i64, peers: &[Places]) -> Self {
        let (mut cells, mut cliques) = (Vec::new(), Vec::new());
        let grown = |terms: &[(u8, bool)], &(first, sign): &(u8, bool)| {
            let (mut clique, mut seeing) = (vec![first], peers[usize::from(first)]);
            for &(cell, _) in terms.iter().filter(|it| it.1 == sign) {
                if seeing >> cell & 1 == 1 && clique.len() < MAX_SIDE {
                    seeing &= peers[usize::from(cell)];
                    clique.push(cell);
                }
            }
            (clique, sign)
        };
        while let Some((clique, sign)) =
            terms.iter().map(|it| grown(&terms, it)).max_by_key(|it| it.0.len())
        {
            let mut taken = clique.clone();
            terms.retain(|it| {
                it.1 != sign || taken.extract_if(.., |cell| *cell == it.0).next().is_none()
            });
            cliques.push((cells.len()..cells.len() + clique.len(), sign));
            cells.extend(clique);
        }
        // No sum comes near these bounds.
        Self { cells, cliques, total: total.clamp(-1 << 24, 1 << 24) as i32 }
    }

    pub(super) fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// Where the total lies between the least and the greatest that the cliques allow, from -1 to 1. No
    /// cell may count negatively.
    pub(super) fn strain(&self, side: usize) -> f64 {
        let range: usize = self
            .cliques
            .iter()
            .map(|(cells, _)| cells.len() * (side.saturating_sub(cells.len())))
            .sum();
        (2.0 * f64::from(self.total) - (self.cells.len() * (side + 1)) as f64)
            / (range as f64 + PADDING)
    }
}

impl Propagation {
    pub(super) fn keep_sum(&mut self, sum: &Sum) -> Result<(), Conflict> {
        let mut open = std::mem::take(&mut self.cliques.0);
        open.clear();
        let outcome =
            self.gather(sum, &mut open).and_then(|slack| self.narrow_cliques(&mut open, slack));
        self.cliques.0 = open;
        outcome
    }

    /// Lists the open cliques, and gives the amount by which they must together exceed their least.
    #[inline(always)]
    fn gather(&self, sum: &Sum, open: &mut Vec<Open>) -> Result<u32, Conflict> {
        let (mut slack, subsets) = (sum.total, &*SUBSETS);
        for &(ref part, is_negative) in &sum.cliques {
            let (mut cells, mut digits, mut count, mut fixed) =
                ([0; MAX_SIDE], [0; MAX_SIDE], 0, 0);
            for &cell in &sum.cells[part.clone()] {
                let own: Digits = self.board.digits(cell.into());
                (cells[count], digits[count]) = (cell, own);
                count += usize::from(own & (own - 1) != 0);
                fixed += if own & (own - 1) == 0 { own.trailing_zeros() as i32 + 1 } else { 0 };
            }
            slack += if is_negative { fixed } else { -fixed };
            let (sets, sums) = match count {
                0 => continue,
                1 => (0, u64::from(digits[0]) << 1),
                _ => {
                    let sets = subsets[count].fitting(&digits[..count]);
                    (sets, subsets[count].sums(sets))
                }
            };
            if sums == 0 {
                return Err(Conflict);
            }
            let (excesses, least) = match is_negative {
                false => (sums >> sums.trailing_zeros(), sums.trailing_zeros() as i32),
                true => ((sums << sums.leading_zeros()).reverse_bits(), -(sums.ilog2() as i32)),
            };
            slack -= least;
            open.push(Open { cells, count, sets, excesses, least, before: 0 });
        }
        u32::try_from(slack).map_err(|_| Conflict)
    }

    #[inline(always)]
    fn narrow_cliques(&mut self, open: &mut [Open], slack: u32) -> Result<(), Conflict> {
        let spans = || open.iter().map(|it| it.excesses.ilog2());
        let room = spans().sum::<u32>().checked_sub(slack).ok_or(Conflict)?;
        let is_loose = open.len() > 3 && slack.min(room) >= spans().fold(0, u32::max);
        if is_loose || slack >= u128::BITS {
            return Ok(());
        }
        let mut reached = 1_u128;
        for clique in open.iter_mut() {
            clique.before = reached;
            reached = members(clique.excesses).fold(0, |all, it| all | clique.before << it);
        }
        if reached >> slack & 1 == 0 {
            return Err(Conflict);
        }
        let (mut wanted, subsets) = (1_u128 << slack, &*SUBSETS);
        for clique in open.iter().rev() {
            let (mut sums, mut earlier) = (0_u64, 0);
            for excess in members(clique.excesses) {
                let rests = wanted >> excess & clique.before;
                earlier |= rests;
                sums |= u64::from(rests != 0) << (clique.least + excess as i32).unsigned_abs();
            }
            wanted = earlier;
            if clique.count == 1 {
                self.board.narrow(clique.cells[0].into(), (sums >> 1) as Digits)?;
                continue;
            }
            let own = &subsets[clique.count];
            let apt = members(sums)
                .fold(0, |all, sum| all | own.below[sum as usize] ^ own.below[sum as usize + 1]);
            let sets = clique.sets & apt;
            if sets.count_ones() <= MAX_SETS {
                self.keep_among(
                    &clique.cells[..clique.count],
                    members(sets).map(|it| own.sets[it as usize].0),
                )?;
            }
        }
        Ok(())
    }
}
