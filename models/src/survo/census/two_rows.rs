//! The census of tables with two rows.
//!
//! It walks the increasing lists of column sums as a tree. A node keeps, for each set of numbers that
//! its columns can use, the gaps between the two rows' sums that are reached once and those reached
//! more often. Where no gap is reached just once, no puzzle below is unique.

use foldhash::HashMap;
use quadrille_engine::Stop;

use super::sums::{Side, Sums};
use super::{CensusMethod, Point, Spend};
use crate::bits::members;

pub(super) const MAX_COLUMNS: usize = 14;
/// The sets of numbers that are handled between two looks at the limits.
const BATCH: u64 = 1 << 14;

#[derive(Debug)]
pub(super) struct TwoRows {
    columns: Side,
    /// The first few column sums of each piece.
    starts: Vec<Sums>,
}

/// Bit k stands for a gap of 2k, or of 2k + 1 if the numbers so far have an odd total. Negative gaps
/// are left out: each is reached as often as its opposite.
#[derive(Clone, Copy, Debug, Default)]
struct Gaps {
    once_or_more: u128,
    twice_or_more: u128,
}

/// The gaps for each set of unused numbers, in which bit v stands for v.
type PartialRows = HashMap<u32, Gaps>;

impl Gaps {
    fn just_once(self) -> u128 {
        self.once_or_more & !self.twice_or_more
    }

    fn add(&mut self, other: Self) {
        self.twice_or_more |= other.twice_or_more | self.once_or_more & other.once_or_more;
        self.once_or_more |= other.once_or_more;
    }

    fn map(self, change: impl Fn(u128) -> u128) -> Self {
        Self { once_or_more: change(self.once_or_more), twice_or_more: change(self.twice_or_more) }
    }

    /// After one more column, whose numbers differ by so much and stand either way up.
    fn widened(self, difference: u32, parity: u32) -> Self {
        let up = (difference + parity) / 2;
        let from_negative = |bits: u128| {
            let opposites = (bits as u16 & !(1 - parity as u16)).reverse_bits();
            u128::from(u32::from(opposites) >> (15 + parity - up))
        };
        let mut gaps = self.map(|bits| bits << up | from_negative(bits));
        gaps.add(self.map(|bits| bits >> (difference - up)));
        gaps
    }
}

impl TwoRows {
    pub(super) fn new(columns: usize) -> Self {
        let (columns, mut starts) = (Side { lines: columns, length: 2 }, Vec::new());
        let depth = columns.lines.saturating_sub(6).clamp(1, 6);
        columns.extend(&mut Sums::new(), depth, &mut |start| starts.push(start.into()));
        Self { columns, starts }
    }

    /// No column sum may be further above the mean than the first is below it: the mirror images of
    /// the puzzles that break this rule keep it.
    fn ceiling(&self, first: u16) -> u16 {
        self.columns.mirror_sum(first)
    }

    fn visit<R>(&self, columns: &[u16], gap: u32, visit: impl FnOnce(Point<'_>) -> R) -> R {
        let (total, parity) = (total(columns), total(columns) % 2);
        let lesser = (total - parity) / 2 - gap;
        let has_twin = columns[columns.len() - 1] < self.ceiling(columns[0]);
        visit(Point { rows: &[lesser as u16, (total - lesser) as u16], columns, has_twin })
    }
}

impl CensusMethod for TwoRows {
    fn pieces(&self) -> usize {
        self.starts.len()
    }

    fn all(&self, piece: usize, visit: &mut dyn FnMut(Point<'_>)) {
        let (mut start, count) = (self.starts[piece].clone(), self.columns.lines);
        self.columns.extend(&mut start, count, &mut |columns| {
            if columns[count - 1] <= self.ceiling(columns[0]) {
                (0..=(count * count / 2) as u32)
                    .for_each(|gap| self.visit(columns, gap, &mut *visit));
            }
        });
    }

    fn unique(
        &self,
        piece: usize,
        spend: Spend<'_>,
        visit: &mut dyn FnMut(Point<'_>),
    ) -> Result<(), Stop> {
        let mut nodes = vec![PartialRows::default(); self.columns.lines + 1];
        nodes[0]
            .insert((2 << self.columns.cells()) - 2, Gaps { once_or_more: 1, twice_or_more: 0 });
        let start = &self.starts[piece];
        let mut walk = Walk { census: self, start, sums: Sums::new(), work: 0, spend, visit };
        walk.descend(&mut nodes)?;
        spend(walk.work)
    }
}

struct Walk<'a> {
    census: &'a TwoRows,
    start: &'a [u16],
    sums: Sums,
    work: u64,
    spend: Spend<'a>,
    visit: &'a mut dyn FnMut(Point<'_>),
}

impl Walk<'_> {
    /// Walks the tree below the first node. The others are buffers for the deeper levels.
    fn descend(&mut self, nodes: &mut [PartialRows]) -> Result<(), Stop> {
        let (node, deeper) = nodes.split_first_mut().expect("each level has a node");
        if deeper.is_empty() {
            for gap in members(node[&0].just_once()) {
                self.census.visit(&self.sums, gap, &mut *self.visit);
            }
            return Ok(());
        }
        let given = self.start.get(self.sums.len()).map(|&sum| sum.into()..=sum.into());
        for sum in given.unwrap_or_else(|| self.census.columns.next_sums(&self.sums)) {
            let parity = total(&self.sums) % 2;
            self.sums.push(sum as u16);
            let ceiling = self.census.ceiling(self.sums[0]).into();
            add_column(node, sum as u32, parity, ceiling, &mut deeper[0]);
            self.work += node.len() as u64;
            if self.work >= BATCH {
                (self.spend)(std::mem::take(&mut self.work))?;
            }
            if deeper[0].values().any(|gaps| gaps.just_once() != 0) {
                self.descend(deeper)?;
            }
            self.sums.pop();
        }
        Ok(())
    }
}

fn total(sums: &[u16]) -> u32 {
    sums.iter().map(|&sum| u32::from(sum)).sum()
}

fn add_column(node: &PartialRows, sum: u32, parity: u32, ceiling: u32, next: &mut PartialRows) {
    next.clear();
    for (&unused, gaps) in node.iter().filter(|_| sum <= ceiling) {
        let partners = u64::from(unused).reverse_bits() >> (63 - sum);
        let lows = unused & partners as u32 & ((1 << sum.div_ceil(2)) - 1);
        for low in members(lows) {
            let rest = unused ^ 1 << low ^ 1 << (sum - low);
            if can_pair(rest, sum + 1, ceiling) {
                next.entry(rest).or_default().add(gaps.widened(sum - 2 * low, parity));
            }
        }
    }
}

/// Whether some numbers can make pairs with sums from `least` to `most`. If any pairs do, those do
/// that put the least number with the greatest, and so on inwards.
fn can_pair(mut numbers: u32, least: u32, most: u32) -> bool {
    while numbers != 0 {
        let (low, high) = (numbers.trailing_zeros(), numbers.ilog2());
        if !(least..=most).contains(&(low + high)) {
            return false;
        }
        numbers ^= 1 << low ^ 1 << high;
    }
    true
}
