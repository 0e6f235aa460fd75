//! A search for the solutions of a point that nearly breaks some inequalities.
//!
//! It places the greatest or the least of the numbers that are left. The greatest costs an inequality
//! no slack in the heaviest free cell; in another, each heavier cell gets a number that is less by 1
//! and loses the difference in weight. With little slack, few cells can afford that.

use std::array::from_fn;

use super::flood::{NUMBERS, Placement};
use super::inequalities::{Bundle, LANES, Lanes};
use super::sums::Side;
use super::tiles::MAX_LINES;
use crate::bits::members;

const CELLS: usize = MAX_LINES * MAX_LINES;
/// A few points would take far more, and the search by whole lines does better on those.
const MAX_NODES: u64 = 5000;

#[derive(Clone, Copy, Debug, Default)]
struct Line {
    cells: u64,
    free: i32,
    /// What its free cells must add up to.
    rest: i32,
    /// That over the free cells, in parts of 840.
    mean: i32,
}

impl Line {
    #[inline(always)]
    fn new(cells: u64, free: i32, rest: i32) -> Self {
        let share = [0, 840, 420, 280, 210, 168, 140, 120, 105][free as usize];
        Self { cells, free, rest, mean: rest * share }
    }
}

/// What each free cell would cost with the least number, and with the greatest.
type Costs = [[Lanes; 2]; CELLS];

#[derive(Debug)]
pub(super) struct Placing {
    rows: Side,
    /// The rows, and then the columns.
    lines: Vec<Line>,
    weights: [Lanes; CELLS],
    placement: Placement,
    solutions: Vec<Placement>,
    nodes: u64,
    /// A buffer for each depth.
    levels: Vec<Costs>,
}

impl Placing {
    pub(super) fn new(rows: Side) -> Self {
        let (weights, placement) = ([[0; LANES]; CELLS], [0; NUMBERS]);
        let (lines, levels) = (Vec::new(), vec![[[[0; LANES]; 2]; CELLS]; rows.cells() + 1]);
        Self { rows, lines, weights, placement, solutions: Vec::new(), nodes: 0, levels }
    }

    /// All solutions or the first two, unless it gives up; and the nodes that it took.
    pub(super) fn search(
        &mut self,
        rows: &[u8],
        columns: &[u8],
        bundle: &Bundle,
    ) -> (Option<Vec<Placement>>, u64) {
        let first_row = (1 << columns.len()) - 1;
        let first_column = (0..rows.len()).fold(0, |cells, row| cells | 1 << (MAX_LINES * row));
        let line = |cells: u64, sum: u8| Line::new(cells, cells.count_ones() as i32, sum.into());
        self.lines.clear();
        self.lines.extend((0..rows.len()).map(|i| line(first_row << (MAX_LINES * i), rows[i])));
        self.lines.extend((0..columns.len()).map(|j| line(first_column << j, columns[j])));
        let free = first_row * first_column;
        for cell in cells(free) {
            let (row, column) =
                (&bundle.weights[cell / MAX_LINES], &bundle.weights[rows.len() + cell % MAX_LINES]);
            self.weights[cell] = from_fn(|lane| row[lane] + column[lane]);
        }
        let mut levels = std::mem::take(&mut self.levels);
        for cell in cells(free) {
            levels[0][cell] = cells(free).fold([[0; LANES]; 2], |costs, other| {
                let shares = self.shares(cell, other);
                from_fn(|end| from_fn(|lane| costs[end][lane] + shares[end][lane]))
            });
        }
        let ends = [1, self.rows.cells() as i32];
        let open = self.open_cells(free, ends);
        self.place(free, ends, open, bundle.bound, &mut levels);
        self.levels = levels;
        let (solutions, nodes) =
            (std::mem::take(&mut self.solutions), std::mem::take(&mut self.nodes));
        ((solutions.len() == 2 || nodes < MAX_NODES).then_some(solutions), nodes)
    }

    /// What another free cell adds to a cell's costs.
    #[inline(always)]
    fn shares(&self, cell: usize, other: usize) -> [Lanes; 2] {
        let (own, other) = (&self.weights[cell], &self.weights[other]);
        let excess = |a: &Lanes, b: &Lanes| {
            from_fn(|lane| (a[lane] as u16).saturating_sub(b[lane] as u16) as i16)
        };
        [excess(own, other), excess(other, own)]
    }

    /// The cells in which the least and the greatest number leave every line's sum within reach.
    #[inline(always)]
    fn open_cells(&self, free: u64, [low, high]: [i32; 2]) -> [u64; 2] {
        let mut open = [free; 2];
        for &Line { cells, free, rest, .. } in &self.lines {
            let spread = free * (free - 1) / 2;
            let (above_least, below_most) =
                (rest - free * low - spread, free * high - spread - rest);
            // To hold an end, a line gives up its best number at the other; to lack it, it moves each by 1.
            let jump = high - low + 1 - free;
            for (open, (own, other)) in
                open.iter_mut().zip([(above_least, below_most), (below_most, above_least)])
            {
                *open &= !(cells & (i64::from(other - jump) >> 63) as u64
                    | !cells & (i64::from(own - free) >> 63) as u64);
            }
        }
        open
    }

    fn place(
        &mut self,
        free: u64,
        ends: [i32; 2],
        open: [u64; 2],
        slack: Lanes,
        levels: &mut [Costs],
    ) {
        let (costs, deeper) = levels.split_first_mut().expect("each number has a level");
        let affordable = |end: usize| {
            let fits = |cell: usize| {
                (0..LANES).fold(true, |fits, lane| fits & (costs[cell][end][lane] <= slack[lane]))
            };
            cells(open[end]).fold(0, |chosen, cell| chosen | u64::from(fits(cell)) << cell)
        };
        let choices = [affordable(0), affordable(1)];
        let end = usize::from(choices[1].count_ones() < choices[0].count_ones());
        let (number, mut next_ends) = (ends[end], ends);
        next_ends[end] += [1, -1][end];
        let mut untried = choices[end];
        while untried != 0 {
            let cell = self.neediest(untried, end);
            untried ^= 1 << cell;
            if self.nodes == MAX_NODES || self.solutions.len() == 2 {
                return;
            }
            self.nodes += 1;
            self.placement[number as usize - 1] = cell as u8;
            let rest = free ^ 1 << cell;
            self.fill(cell, number, 1);
            if rest == 0 {
                if self.lines.iter().all(|line| line.rest == 0) {
                    self.solutions.push(self.placement);
                }
            } else if let open @ [(1..), (1..)] = self.open_cells(rest, next_ends) {
                for other in cells(rest) {
                    let ([low, high], shares) = (&mut deeper[0][other], self.shares(other, cell));
                    for lane in 0..LANES {
                        low[lane] = costs[other][0][lane] - shares[0][lane];
                        high[lane] = costs[other][1][lane] - shares[1][lane];
                    }
                }
                self.place(
                    rest,
                    next_ends,
                    open,
                    from_fn(|lane| slack[lane] - costs[cell][end][lane]),
                    deeper,
                );
            }
            self.fill(cell, number, -1);
        }
    }

    /// The cell whose lines most need low numbers, or high ones. Trying it first keeps the sums that
    /// are left even, which soon leads to a solution where there are many.
    #[inline(always)]
    fn neediest(&self, choices: u64, end: usize) -> usize {
        let need = |cell: usize| {
            let mean = self.lines[cell / MAX_LINES].mean
                + self.lines[self.rows.lines + cell % MAX_LINES].mean;
            ([mean, -mean][end] << 6) + cell as i32
        };
        cells(choices).map(need).fold(i32::MAX, i32::min) as usize % CELLS
    }

    #[inline(always)]
    fn fill(&mut self, cell: usize, number: i32, sign: i32) {
        for line in [cell / MAX_LINES, self.rows.lines + cell % MAX_LINES] {
            let Line { cells, free, rest, .. } = self.lines[line];
            self.lines[line] = Line::new(cells, free - sign, rest - sign * number);
        }
    }
}

#[inline(always)]
fn cells(set: u64) -> impl Iterator<Item = usize> {
    members(set).map(|cell| cell as usize % CELLS)
}
