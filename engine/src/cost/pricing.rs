//! Lower bounds by Lagrangian relaxation (Held and Karp, 1971).
//!
//! Give each item a price, and call an option's loss less the prices of its items its *reduced
//! loss*. A solution's loss is then the sum of its reduced losses plus each item's price times its
//! covers. So it is at least the sum of all negative reduced losses, plus each price times the
//! fewest covers that the item allows (the most, if the price is negative). That holds for any
//! prices; subgradient steps look for those that make it high. Coloured uses have no price.

use std::sync::Arc;

use super::Objective;
use crate::problem::{Bounds, ColourId, ItemId, Matrix, OptionId};
use crate::representation::CoverCounts;

const NO_ROW: u32 = u32::MAX;

/// The steps at a node. They overshoot their aim at first, and slow down after each that fails.
const NODE_STEPS: u64 = 9;
const FIRST_PACE: f64 = 1.5;
const SLOWING: f64 = 0.8;
/// The share of the last direction that a step keeps, to damp the zigzag between two faces.
const MOMENTUM: f32 = 0.3;

/// How hard to try for a bound.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Effort {
    /// From scratch, and until the bound stops rising.
    Root,
    /// A few steps from the last prices, aimed at passing this cutoff.
    Node(i64),
}

/// An item that live options name.
#[derive(Clone, Copy, Debug)]
struct PricedItem {
    item: ItemId,
    need: i64,
    room: i64,
}

/// One thread's prices, and its space for improving them.
#[derive(Clone, Debug)]
pub(crate) struct Pricing {
    objective: Arc<Objective>,
    prices: Vec<i64>,
    row_of: Vec<u32>,
    // The node that is being priced, numbered densely.
    rows: Vec<PricedItem>,
    losses: Vec<i64>,
    entries: Vec<u32>,
    ends: Vec<u32>,
    trial: Vec<i64>,
    /// For each row, the covers by options of negative reduced loss; then how far that is off.
    covers: Vec<i32>,
    direction: Vec<f32>,
}

impl Pricing {
    pub(crate) fn new(matrix: &Matrix, objective: Arc<Objective>) -> Self {
        Self {
            objective,
            prices: vec![0; matrix.item_count()],
            row_of: vec![NO_ROW; matrix.item_count()],
            rows: Vec::new(),
            losses: Vec::new(),
            entries: Vec::new(),
            ends: Vec::new(),
            trial: Vec::new(),
            covers: Vec::new(),
            direction: Vec::new(),
        }
    }

    /// The same prices under a cutoff of their own.
    pub(crate) fn apart(&self) -> Self {
        Self { objective: Arc::new(self.objective.apart()), ..self.clone() }
    }

    /// A solution's scaled loss as a constant plus a term for each of its options. Only the items that
    /// allow one number of covers keep their prices, which makes it exact.
    pub(crate) fn as_sum(&self, matrix: &Matrix) -> (i128, Vec<i64>) {
        let mut exact = self.clone();
        let mut constant = 0;
        for (item, price) in matrix.items().zip(&mut exact.prices) {
            let Bounds { lower, upper } = matrix.bounds(item);
            *price = if lower == upper { *price } else { 0 };
            constant += i128::from(*price) * i128::from(lower);
        }
        (constant, matrix.options().map(|option| exact.reduced(matrix, option)).collect())
    }

    pub(crate) fn has_cutoff(&self) -> bool {
        self.objective.cutoff().is_some()
    }

    pub(crate) fn objective(&self) -> &Objective {
        &self.objective
    }

    /// An option's scaled loss, less the prices of its items.
    #[inline]
    pub(crate) fn reduced(&self, matrix: &Matrix, option: OptionId) -> i64 {
        let priced = matrix.entries(option).iter().filter(|entry| entry.colour == ColourId::NONE);
        self.objective.scaled(option)
            - priced.map(|entry| self.prices[entry.item.index()]).sum::<i64>()
    }

    /// A scaled bound on the loss of every solution that has `chosen` and otherwise only `live`
    /// options, and the ticks that it took. The prices are left at those that give the bound.
    pub(crate) fn bound(
        &mut self,
        matrix: &Matrix,
        counts: &CoverCounts,
        chosen: &[OptionId],
        live: &[OptionId],
        effort: Effort,
    ) -> (i64, u64) {
        let spent: i64 = chosen.iter().map(|&option| self.objective.scaled(option)).sum();
        self.load(matrix, counts, live);
        let (bound, steps) = match effort {
            Effort::Root => self.ascend_from_scratch(),
            Effort::Node(cutoff) => self.ascend_past(cutoff - spent),
        };
        (spent + bound, chosen.len() as u64 + (4 + 3 * steps) * self.entries.len() as u64)
    }

    fn load(&mut self, matrix: &Matrix, counts: &CoverCounts, live: &[OptionId]) {
        for row in self.rows.drain(..) {
            self.row_of[row.item.index()] = NO_ROW;
        }
        self.losses.clear();
        self.entries.clear();
        self.ends.clear();
        for &option in live {
            for entry in
                matrix.entries(option).iter().filter(|entry| entry.colour == ColourId::NONE)
            {
                let row = &mut self.row_of[entry.item.index()];
                if *row == NO_ROW {
                    *row = self.rows.len() as u32;
                    self.rows.push(PricedItem { item: entry.item, need: 0, room: 0 });
                }
                self.rows[*row as usize].room += 1;
                self.entries.push(*row);
            }
            self.losses.push(self.objective.scaled(option));
            self.ends.push(self.entries.len() as u32);
        }
        // No item gets more covers than it has options, which also keeps the sums small.
        for row in &mut self.rows {
            row.room = row.room.min(counts.room(row.item).into());
            row.need = row.room.min(counts.need(row.item).into());
        }
        self.trial.clear();
        self.trial.extend(self.rows.iter().map(|row| self.prices[row.item.index()]));
        self.direction.clear();
        self.direction.resize(self.rows.len(), 0.0);
        self.covers.resize(self.rows.len(), 0);
    }

    /// Steps towards a target a little above the best bound, and lowers it when it proves too high.
    fn ascend_from_scratch(&mut self) -> (i64, u64) {
        self.share_losses();
        let steps = (50_000_000 / (1 + self.entries.len())).clamp(2, 1500) as u64;
        let spread = self
            .losses
            .iter()
            .max()
            .zip(self.losses.iter().min())
            .map_or(0, |(most, least)| most - least);
        let (mut best, mut reach, mut stalled) = (i64::MIN, spread as f64 + 1.0, 0);
        for step in 1..=steps {
            let bound = self.evaluate();
            if bound > best {
                (best, reach, stalled) = (self.keep(bound), reach * 1.1, 0);
            } else if stalled == 5 {
                (reach, stalled) = (reach / 2.0, 0);
            } else {
                stalled += 1;
            }
            if reach < spread as f64 * 1e-9 || !self.step((best as f64 - bound as f64) + reach) {
                return (best, step);
            }
        }
        (best, steps)
    }

    /// Takes a few steps towards a bound above `cutoff`.
    fn ascend_past(&mut self, cutoff: i64) -> (i64, u64) {
        let (mut best, mut pace) = (i64::MIN, FIRST_PACE);
        for step in 1..=NODE_STEPS {
            let bound = self.evaluate();
            if bound > best {
                best = self.keep(bound);
            } else {
                pace *= SLOWING;
            }
            let aim = cutoff as f64 - bound as f64 + self.objective.scaled_unit();
            if best > cutoff || !self.step(pace * aim) {
                return (best, step);
            }
        }
        (best, NODE_STEPS)
    }

    /// Starts each needed item at the least share of a loss that any of its options gives it.
    fn share_losses(&mut self) {
        self.trial.fill(i64::MAX);
        for (&loss, entries) in self.losses.iter().zip(split(&self.entries, &self.ends)) {
            let needed =
                || entries.iter().map(|&row| row as usize).filter(|&row| self.rows[row].need > 0);
            let share = loss.div_euclid(needed().count().max(1) as i64);
            needed().for_each(|row| self.trial[row] = self.trial[row].min(share));
        }
        self.trial.iter_mut().filter(|price| **price == i64::MAX).for_each(|price| *price = 0);
    }

    /// The bound at the trial prices. It leaves the subgradient in `covers`.
    fn evaluate(&mut self) -> i64 {
        self.covers.fill(0);
        let mut bound = 0;
        for (&loss, entries) in self.losses.iter().zip(split(&self.entries, &self.ends)) {
            let reduced = loss - entries.iter().map(|&row| self.trial[row as usize]).sum::<i64>();
            if reduced < 0 {
                bound += reduced;
                entries.iter().for_each(|&row| self.covers[row as usize] += 1);
            }
        }
        for ((row, &price), covers) in self.rows.iter().zip(&self.trial).zip(&mut self.covers) {
            let wanted = match price {
                1.. => row.need,
                0 => i64::from(*covers).clamp(row.need, row.room),
                _ => row.room,
            };
            bound += price * wanted;
            *covers = wanted as i32 - *covers;
        }
        bound
    }

    fn keep(&mut self, bound: i64) -> i64 {
        for (row, &price) in self.rows.iter().zip(&self.trial) {
            self.prices[row.item.index()] = price;
        }
        bound
    }

    /// Moves the trial prices far enough to raise the bound by `rise`, were it linear. False if no
    /// prices can raise it.
    fn step(&mut self, rise: f64) -> bool {
        let mut norm = 0.0;
        for (direction, &slope) in self.direction.iter_mut().zip(&self.covers) {
            *direction = slope as f32 + MOMENTUM * *direction;
            norm += *direction * *direction;
        }
        if norm == 0.0 || self.covers.iter().all(|&slope| slope == 0) {
            return false;
        }
        let (length, limit) = (rise / f64::from(norm), self.objective.price_limit());
        for ((price, &direction), row) in self.trial.iter_mut().zip(&self.direction).zip(&self.rows)
        {
            let moved =
                price.saturating_add((length * f64::from(direction)) as i64).clamp(-limit, limit);
            // The bound has a kink at zero for an item with slack, and the best price is often there.
            let crosses = row.need < row.room && moved.signum() * price.signum() < 0;
            *price = if crosses || (row.need == 0 && moved > 0) { 0 } else { moved };
        }
        true
    }
}

/// The runs of `entries` that `ends` marks off.
fn split<'a>(entries: &'a [u32], ends: &'a [u32]) -> impl Iterator<Item = &'a [u32]> {
    let mut start = 0;
    ends.iter().map(move |&end| &entries[std::mem::replace(&mut start, end as usize)..end as usize])
}
