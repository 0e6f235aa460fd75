//! A search for the solutions of a point that nearly breaks some inequalities.
//!
//! It places the greatest or the least of the numbers that are left. The greatest costs an inequality
//! no slack in the heaviest free cell; in another, each heavier cell gets a number that is less by 1
//! and loses the difference in weight. With little slack, few cells can afford that.

use std::array::from_fn;

use fearless_simd::{dispatch, i16x16, prelude::*};
use quadrille_engine::Instructions;

use super::flood::{CellsOfNumbers, NUMBERS};
use super::inequalities::{Bundle, Lanes};
use super::sums::Side;
use super::tiles::MAX_LINES;
use crate::bits::members;

const CELLS: usize = MAX_LINES * MAX_LINES;
/// The nodes of each try. One that starts badly may take very long, even among many solutions.
const TRIES: [u64; 8] = [400, 300, 300, 600, 600, 1500, 1500, 8000];

/// What each free cell would cost with the least number, and with the greatest.
type EndCosts = [[Lanes; 2]; CELLS];

/// A table that is partly filled.
#[derive(Clone, Copy)]
struct PartialTable<S: Simd> {
    free: u64,
    /// The least and the greatest number that is left.
    ends: [i16; 2],
    /// For each row and then each column: its free cells, and what they must add up to.
    blanks: i16x16<S>,
    rests: i16x16<S>,
    /// For each inequality.
    slack: i16x16<S>,
}

#[derive(Debug)]
pub(super) struct Placing {
    side: Side,
    /// For each set of lines, the cells that are in any of them and those that are in all.
    meetings: Vec<(u64, u64)>,
    /// For each cell, 1 in the lanes of its row and its column; and its weights.
    lines: [Lanes; CELLS],
    weights: [Lanes; CELLS],
    /// A buffer for each depth.
    levels: Vec<EndCosts>,
    placement: CellsOfNumbers,
    solutions: Vec<CellsOfNumbers>,
    nodes: u64,
    /// Where this try ends, and what makes it differ from the others.
    limit: u64,
    salt: u32,
}

impl Placing {
    pub(super) fn new(side: Side) -> Self {
        let is_in = |cell: usize, line: usize| {
            line == cell / MAX_LINES || line == side.lines + cell % MAX_LINES
        };
        let inside =
            || (0..side.lines).flat_map(|row| (0..side.length).map(move |it| MAX_LINES * row + it));
        let mut meetings = vec![(0, !0)];
        for line in 0..side.lines + side.length {
            let own: u64 = inside().filter(|&cell| is_in(cell, line)).map(|cell| 1 << cell).sum();
            meetings.extend(meetings.clone().into_iter().map(|(any, all)| (any | own, all & own)));
        }
        Self {
            side,
            meetings,
            lines: from_fn(|cell| from_fn(|line| is_in(cell, line).into())),
            weights: [[0; 16]; CELLS],
            levels: vec![[[[0; 16]; 2]; CELLS]; side.cells() + 1],
            placement: [0; NUMBERS],
            solutions: Vec::new(),
            nodes: 0,
            limit: 0,
            salt: 0,
        }
    }

    /// All solutions or the first two, unless it gives up; and the nodes that it took.
    pub(super) fn search(
        &mut self,
        rows: &[u8],
        columns: &[u8],
        bundle: &Bundle,
    ) -> (Option<Vec<CellsOfNumbers>>, u64) {
        dispatch!(Instructions::Best.level(), simd => self.search_in(simd, rows, columns, bundle))
    }

    #[inline(always)]
    fn search_in<S: Simd>(
        &mut self,
        simd: S,
        rows: &[u8],
        columns: &[u8],
        bundle: &Bundle,
    ) -> (Option<Vec<CellsOfNumbers>>, u64) {
        let (free, mut rests) = (self.meetings[self.meetings.len() - 1].0, [0; 16]);
        rests
            .iter_mut()
            .zip(rows.iter().chain(columns))
            .for_each(|(rest, &sum)| *rest = sum.into());
        let (zero, mut levels) = (i16x16::splat(simd, 0), std::mem::take(&mut self.levels));
        let (rests, slack) = (load(simd, rests), load(simd, bundle.bound));
        let mut root =
            PartialTable { free, ends: [1, self.side.cells() as i16], blanks: zero, rests, slack };
        for cell in cells(free) {
            root.blanks += load(simd, self.lines[cell]);
            let lines = [cell / MAX_LINES, rows.len() + cell % MAX_LINES];
            let weights =
                load(simd, bundle.weights[lines[0]]) + load(simd, bundle.weights[lines[1]]);
            self.weights[cell] = weights.to_array();
        }
        for cell in cells(free) {
            let (mut low, mut high) = (zero, zero);
            for other in cells(free) {
                let shares = self.shares(simd, cell, other);
                (low, high) = (low + shares[0], high + shares[1]);
            }
            levels[0][cell] = [low.to_array(), high.to_array()];
        }
        let open = self.open_cells(&root);
        self.nodes = 0;
        let is_settled = (0..).zip(TRIES).any(|(round, nodes): (u32, u64)| {
            (self.limit, self.salt) = (self.nodes + nodes, round.wrapping_mul(0x9e37_79b9));
            self.place(&root, open, &mut levels);
            self.nodes < self.limit || self.solutions.len() == 2
        });
        self.levels = levels;
        (is_settled.then_some(std::mem::take(&mut self.solutions)), self.nodes)
    }

    /// Searches below a node, in which the ends may go to some cells.
    fn place<S: Simd>(&mut self, node: &PartialTable<S>, open: [u64; 2], levels: &mut [EndCosts]) {
        node.slack.simd.vectorize(
            #[inline(always)]
            || self.place_vectorised(node, open, levels),
        );
    }

    #[inline(always)]
    fn place_vectorised<S: Simd>(
        &mut self,
        node: &PartialTable<S>,
        open: [u64; 2],
        levels: &mut [EndCosts],
    ) {
        let (costs, deeper) = levels.split_first_mut().expect("each number has a level");
        let (simd, mut choices) = (node.slack.simd, [0_u64; 2]);
        for end in 0..2 {
            for cell in cells(open[end]) {
                let fits = load(simd, costs[cell][end]).simd_gt(node.slack).all_false();
                choices[end] |= u64::from(fits) << cell;
            }
        }
        let end = usize::from(choices[1].count_ones() < choices[0].count_ones());
        let (number, mut ends, mut untried) = (node.ends[end], node.ends, choices[end]);
        ends[end] += [1, -1][end];
        while untried != 0 && self.nodes < self.limit && self.solutions.len() < 2 {
            let cell = self.neediest(node, untried, end);
            untried ^= 1 << cell;
            self.nodes += 1;
            self.placement[number as usize - 1] = cell as u8;
            let child = PartialTable {
                free: node.free ^ 1 << cell,
                ends,
                blanks: node.blanks - load(simd, self.lines[cell]),
                rests: node.rests - load(simd, self.lines[cell]) * number,
                slack: node.slack - load(simd, costs[cell][end]),
            };
            if child.free == 0 {
                if child.rests.simd_eq(0).all_true() && !self.solutions.contains(&self.placement) {
                    self.solutions.push(self.placement);
                }
            } else if let open @ [(1..), (1..)] = self.open_cells(&child) {
                for other in cells(child.free) {
                    let ([low, high], shares) = (costs[other], self.shares(simd, other, cell));
                    deeper[0][other] = [
                        (load(simd, low) - shares[0]).to_array(),
                        (load(simd, high) - shares[1]).to_array(),
                    ];
                }
                self.place(&child, open, deeper);
            }
        }
    }

    /// What another free cell adds to a cell's costs.
    #[inline(always)]
    fn shares<S: Simd>(&self, simd: S, cell: usize, other: usize) -> [i16x16<S>; 2] {
        let (own, other) = (load(simd, self.weights[cell]), load(simd, self.weights[other]));
        [own - own.min(other), other - own.min(other)]
    }

    /// The cells in which the least and the greatest number leave every line's sum within reach.
    #[inline(always)]
    fn open_cells<S: Simd>(
        &self,
        &PartialTable { free, ends: [low, high], blanks, rests, .. }: &PartialTable<S>,
    ) -> [u64; 2] {
        let spread = (blanks * (blanks - 1)) >> 1;
        let (above_least, below_most) =
            (rests - blanks * low - spread, blanks * high - spread - rests);
        // To lack an end, a line moves each of the numbers nearest to it by 1. To hold it, the line
        // gives up one of those nearest to the other end.
        let jump = i16x16::splat(blanks.simd, high - low + 1) - blanks;
        let holding =
            [above_least.simd_lt(blanks).to_bitmask(), below_most.simd_lt(blanks).to_bitmask()];
        let lacking =
            [below_most.simd_lt(jump).to_bitmask(), above_least.simd_lt(jump).to_bitmask()];
        let lines = |set: u64| self.meetings[set as usize & (self.meetings.len() - 1)];
        from_fn(|end| free & lines(holding[end]).1 & !lines(lacking[end]).0)
    }

    /// The cell whose lines most need low numbers, or high ones. Trying it first keeps the sums that
    /// are left even, which soon leads to a solution where there are many.
    #[inline(always)]
    fn neediest<S: Simd>(&self, node: &PartialTable<S>, choices: u64, end: usize) -> usize {
        if choices.is_power_of_two() {
            return choices.trailing_zeros() as usize;
        }
        let (blanks, rests) = (node.blanks.to_array(), node.rests.to_array());
        let mean = |line: usize| {
            i32::from(rests[line])
                * [0, 840, 420, 280, 210, 168, 140, 120, 105][blanks[line] as usize]
        };
        let need = |cell: usize| {
            let noise =
                (self.salt.wrapping_mul((self.nodes as u32) << 6 | cell as u32) >> 20) as i32;
            let mean = mean(cell / MAX_LINES) + mean(self.side.lines + cell % MAX_LINES) + noise;
            [mean, -mean][end] * CELLS as i32 + cell as i32
        };
        cells(choices).map(need).fold(i32::MAX, i32::min) as usize % CELLS
    }
}

#[inline(always)]
fn cells(set: u64) -> impl Iterator<Item = usize> {
    members(set).map(|cell| cell as usize % CELLS)
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: Lanes) -> i16x16<S> {
    i16x16::load_array(simd, lanes)
}
