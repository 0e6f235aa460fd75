//! The greatest product-sums, by placing the numbers from the largest down.
//!
//! Twice a product is a² + b² - (a - b)². So twice the product-sum, the *score*, is the sum of
//! degree·v² over the cells, less d² for each edge whose ends are filled d steps apart. Spread d²
//! over those steps as 1 + 3 + ... + (2d - 1), and each step pays a *toll* for the edges that are
//! half filled: 2·age - 1 for each. The filled cells all differ in age, so the set of them alone
//! gives a least toll; and a table over all such sets bounds what the remaining steps can score.

use std::collections::BTreeSet;

use quadrille_engine::{Budget, Stop};

use super::ProductSum;
use crate::model::{Maximiser, Offer};
use crate::{Cell, Table};

/// Cells as bits, in reading order.
type Set = u32;

/// The nodes between two looks at the limits.
const BATCH: u64 = 1024;

#[derive(Debug)]
pub(super) struct ProductSumKernel {
    grid: ProductSum,
    neighbours: Vec<Set>,
    /// The grid's rotations and reflections, each as the images of the cells.
    symmetries: Vec<Vec<usize>>,
    /// For each set of filled cells, no less than what the steps from there score, with the toll
    /// for the set itself. A score is within ±4·(1² + ... + 25²), which 16 bits hold.
    ahead: Vec<i16>,
}

impl ProductSumKernel {
    pub(super) fn new(grid: ProductSum) -> Self {
        let mut neighbours = vec![0; grid.rows * grid.columns];
        for (one, other) in grid.edges() {
            let [one, other] = [one, other].map(|cell| cell.row * grid.columns + cell.column);
            neighbours[one] |= 1 << other;
            neighbours[other] |= 1 << one;
        }
        Self { grid, neighbours, symmetries: symmetries(grid), ahead: Vec::new() }
    }

    fn all(&self) -> Set {
        (1 << self.neighbours.len()) - 1
    }

    /// The number that is placed next.
    fn next_number(&self, filled: Set) -> i32 {
        (self.all() & !filled).count_ones() as i32
    }

    fn gain(&self, cell: usize, number: i32) -> i32 {
        self.neighbours[cell].count_ones() as i32 * number * number
    }

    /// The least toll of a set: as if the cells with the most open edges were the youngest.
    fn least_toll(&self, filled: Set) -> i32 {
        let mut with_edges = [0; 5];
        for cell in members(filled) {
            with_edges[(self.neighbours[cell] & !filled).count_ones() as usize] += 1;
        }
        // The k youngest cells pay 1 + 3 + ... = k² for one edge each.
        let at_least = with_edges[1..].iter().rev().scan(0, |cells, &more| {
            *cells += more;
            Some(*cells)
        });
        at_least.map(|cells: i32| cells * cells).sum()
    }

    fn tabulate(&mut self, budget: &Budget) -> Result<(), Stop> {
        if !self.ahead.is_empty() {
            return Ok(());
        }
        let mut ahead = vec![0; self.all() as usize + 1];
        for filled in (0..self.all()).rev() {
            if u64::from(filled) % BATCH == 0 {
                budget.spend(0)?;
            }
            let number = self.next_number(filled);
            let after = |cell: usize| {
                self.gain(cell, number) + i32::from(ahead[(filled | 1 << cell) as usize])
            };
            let best = members(self.all() & !filled).map(after).fold(i32::MIN, i32::max);
            ahead[filled as usize] = (best - self.least_toll(filled)) as i16;
        }
        self.ahead = ahead;
        Ok(())
    }
}

impl Maximiser<Table<u32>> for ProductSumKernel {
    fn ceiling(&self) -> i64 {
        let cells = self.neighbours.len() as i64;
        self.ahead
            .first()
            .map_or(self.grid.edges().count() as i64 * cells * cells, |&score| i64::from(score / 2))
    }

    fn search(
        &mut self,
        floor: i64,
        optima_only: bool,
        budget: &Budget,
        offer: Offer<'_, Table<u32>>,
    ) -> Result<(), Stop> {
        self.tabulate(budget)?;
        let numbers = vec![0; self.neighbours.len()];
        let mut search =
            KernelSearch { kernel: self, budget, offer, floor, optima_only, numbers, nodes: 0 };
        let outcome = search.extend(0, 0, (1 << self.symmetries.len()) - 1);
        // A search that has finished stands, even if it has just passed a limit.
        let _ = search.budget.spend(search.nodes);
        outcome
    }
}

struct KernelSearch<'a, 'o> {
    kernel: &'a ProductSumKernel,
    budget: &'a Budget,
    offer: Offer<'o, Table<u32>>,
    /// The least product-sum that is wanted.
    floor: i64,
    optima_only: bool,
    /// Each filled cell's number.
    numbers: Vec<i32>,
    nodes: u64,
}

impl KernelSearch<'_, '_> {
    /// Goes on from a set of filled cells, with the score of the steps that filled them. Of the
    /// cells that the symmetries `fixing` all those make alike, only the first is tried.
    fn extend(&mut self, filled: Set, score: i32, fixing: Set) -> Result<(), Stop> {
        let kernel = self.kernel;
        self.nodes += 1;
        if self.nodes == BATCH {
            self.budget.spend(std::mem::take(&mut self.nodes))?;
        }
        let number = kernel.next_number(filled);
        if number == 0 {
            return self.offer_images();
        }
        // The first solution comes from a plain dive, so that a stopped search has one to show.
        if self.optima_only && self.floor > i64::MIN && self.gains_by_a_swap(filled, number) {
            return Ok(());
        }

        let toll = |cell: usize| {
            (kernel.neighbours[cell] & !filled).count_ones() as i32
                * (2 * (self.numbers[cell] - number) - 1)
        };
        let score = score - members(filled).map(toll).sum::<i32>();
        let step = |cell: usize| {
            let score = score + kernel.gain(cell, number);
            (score + i32::from(kernel.ahead[(filled | 1 << cell) as usize]), score, cell)
        };
        let is_hopeful = |floor: i64, bound: i32| i64::from(bound / 2) >= floor;
        let is_first = |&cell: &usize| {
            members(fixing).all(|symmetry| kernel.symmetries[symmetry][cell] >= cell)
        };
        let steps = members(kernel.all() & !filled)
            .filter(is_first)
            .map(step)
            .filter(|&(bound, ..)| is_hopeful(self.floor, bound));
        let mut steps: smallvec::SmallVec<[_; super::MAX_CELLS]> = steps.collect();
        steps.sort_unstable_by_key(|&(bound, _, cell)| (-bound, cell));
        for (bound, score, cell) in steps {
            if is_hopeful(self.floor, bound) {
                self.numbers[cell] = number;
                let still =
                    members(fixing).filter(|&symmetry| kernel.symmetries[symmetry][cell] == cell);
                self.extend(filled | 1 << cell, score, still.map(|symmetry| 1 << symmetry).sum())?;
            }
        }
        Ok(())
    }

    /// Whether, however the numbers up to `left` are placed, some cell will have a larger number
    /// than another and a smaller sum of neighbours. Swapping the two would raise the product-sum.
    fn gains_by_a_swap(&self, filled: Set, left: i32) -> bool {
        let neighbours = &self.kernel.neighbours;
        let mut sums = [0; super::MAX_CELLS];
        for cell in members(filled) {
            members(neighbours[cell]).for_each(|neighbour| sums[neighbour] += self.numbers[cell]);
        }
        let triangle = |count: i32| count * (count + 1) / 2;
        let gains = |high: usize, low: usize| {
            // The two cells' edge, and the empty neighbours that they share, are the same for both.
            let open = |own: usize, other: usize| {
                (neighbours[own] & !neighbours[other] & !filled & !(1 << other)).count_ones() as i32
            };
            let (mut most, mut least) = (sums[high], sums[low]);
            if neighbours[high] >> low & 1 == 1 {
                most -= if filled >> low & 1 == 1 { self.numbers[low] } else { 0 };
                least -= self.numbers[high];
            }
            most + triangle(left) - triangle(left - open(high, low))
                < least + triangle(open(low, high))
        };
        members(filled).any(|high| {
            let is_lower =
                |&low: &usize| filled >> low & 1 == 0 || self.numbers[low] < self.numbers[high];
            // Empty neighbours add at most 1 + 2 + 3 + 4 to the least sum of the low cell.
            (0..neighbours.len())
                .filter(|&low| sums[low] + 10 > sums[high])
                .filter(is_lower)
                .any(|low| gains(high, low))
        })
    }

    fn offer_images(&mut self) -> Result<(), Stop> {
        let grid = self.kernel.grid;
        for images in &self.kernel.symmetries {
            let number =
                |cell: Cell| self.numbers[images[cell.row * grid.columns + cell.column]] as u32;
            let table = Table::from_fn(grid.rows, grid.columns, number);
            let sum = grid.product_sum(&table);
            if sum >= self.floor {
                self.floor = (self.offer)(sum, table)?;
            }
        }
        Ok(())
    }
}

fn symmetries(ProductSum { rows, columns }: ProductSum) -> Vec<Vec<usize>> {
    let images = |moves: usize| {
        let image = |Cell { row, column }| {
            let row = if moves & 1 == 0 { row } else { rows - 1 - row };
            let column = if moves & 2 == 0 { column } else { columns - 1 - column };
            if moves & 4 == 0 { row * columns + column } else { column * columns + row }
        };
        Cell::all(rows, columns).map(image).collect()
    };
    let distinct: BTreeSet<Vec<usize>> =
        (0..if rows == columns { 8 } else { 4 }).map(images).collect();
    distinct.into_iter().collect()
}

fn members(set: Set) -> impl Iterator<Item = usize> {
    crate::bits::members(set).map(|place| place as usize)
}
