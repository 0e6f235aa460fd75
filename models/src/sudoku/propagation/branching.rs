//! What to branch on. Nothing here can change an answer.
//!
//! As in Algorithm X, the search branches on a cell, or on a digit in a house. It takes the one whose
//! candidates together promise the least work. Two things are learned about that as it goes:
//!
//! - A candidate's *survival* is how much of the search space has been left after placing it (the impacts
//!   of Refalo, CP 2004).
//! - A cell's *weight* is how often it has been fixed on the way to a conflict (as in pick/dom, by Audemard,
//!   Lecoutre and Prud'homme, CP 2023).
//!
//! With dom/wdeg in their place, hard thermometers and killers took over five times as long. The
//! constants come from 64 random settings on 38 hard puzzles, where none of them mattered by more than
//! a fifth. Restarts, and branching on the sets of a cage, gained nothing there.

use super::{Board, Conflict, Digits, MAX_CELLS, MAX_SIDE, Network};
use crate::bits::members;

/// Survival is the share of the search space that is left, to this power. It is a mean of so many decisions.
const POWER: f32 = 0.15;
const MEMORY: f32 = 20.0;
/// What any candidate costs, even one that fails at once.
const BASE: f32 = 0.1;
/// The weight that a conflict shares out.
const CONFLICT_WEIGHT: f32 = 3.0;
/// A digit in a house is preferred to a cell by this factor. That halved the time for hard renban lines.
const HOUSE_BONUS: f32 = 1.2;
/// The binary logarithm of each number of candidates.
const BITS: [f32; MAX_SIDE + 1] = [0.0, 0.0, 1.0, 1.585, 2.0, 2.322, 2.585, 2.807, 3.0, 3.17];

/// A number for each digit, padded to fill whole vectors.
type ByDigit = [f32; 12];

#[derive(Clone, Copy)]
pub(super) struct Decision {
    cell: usize,
    digit: usize,
    is_placed: bool,
}

pub(super) struct Heuristic {
    survivals: [ByDigit; MAX_CELLS],
    /// The decisions that each survival rests on.
    tries: [[f32; MAX_SIDE]; MAX_CELLS],
    weights: [f32; MAX_CELLS],
    /// What each candidate of the board in hand costs. Others have 0.
    costs: [ByDigit; MAX_CELLS],
}

impl Decision {
    pub(super) fn apply(self, board: &mut Board) -> Result<(), Conflict> {
        board.narrow(self.cell, if self.is_placed { 1 << self.digit } else { !(1 << self.digit) })
    }

    pub(super) fn opposite(self) -> Self {
        Self { is_placed: !self.is_placed, ..self }
    }
}

impl Heuristic {
    /// A cell starts with a weight for each of its rules.
    pub(super) fn new(network: &Network) -> Self {
        let mut weights = [1.0; MAX_CELLS];
        for ((weight, watchers), links) in
            weights.iter_mut().zip(network.watchers.chunks(network.words)).zip(&network.links)
        {
            *weight = (watchers.iter().map(|it| it.count_ones() as usize).sum::<usize>()
                + links.len()) as f32;
        }
        let zeros = [ByDigit::default(); MAX_CELLS];
        Self { survivals: zeros, tries: [[0.0; MAX_SIDE]; MAX_CELLS], weights, costs: zeros }
    }

    /// Notes what a decision has made of a board.
    pub(super) fn learn(
        &mut self,
        Decision { cell, digit, is_placed }: Decision,
        before: &Board,
        after: &Board,
        is_alive: bool,
    ) {
        let pairs = || before.all_digits().iter().zip(after.all_digits());
        if !is_alive {
            let is_fixed = |(&old, &new): (&Digits, &Digits)| {
                f32::from((old != new) & (new & new.wrapping_sub(1) == 0))
            };
            let share =
                CONFLICT_WEIGHT / (1 + pairs().map(|it| is_fixed(it) as u32).sum::<u32>()) as f32;
            self.weights
                .iter_mut()
                .zip(pairs())
                .for_each(|(weight, it)| *weight += share * is_fixed(it));
        }
        if is_placed {
            let bits = |own: &Digits| BITS[own.count_ones() as usize];
            let lost = || {
                pairs()
                    .filter(|it| it.0 != it.1)
                    .map(|(old, new)| bits(old) - bits(new))
                    .sum::<f32>()
            };
            let survival = if is_alive { (-POWER * lost()).exp2() } else { 0.0 };
            let (mean, tries) = (&mut self.survivals[cell][digit], &mut self.tries[cell][digit]);
            *tries = MEMORY.min(*tries + 1.0);
            *mean += (survival - *mean) / *tries;
        }
    }

    /// The cheapest candidate of the cheapest cell or digit in a house. None if the board is full.
    pub(super) fn choose(&mut self, board: &Board, houses: &[Vec<u8>]) -> Option<Decision> {
        let mut best = (f32::MAX, None, 0);
        for (cell, (&own, costs)) in board.all_digits().iter().zip(&mut self.costs).enumerate() {
            if own & own.wrapping_sub(1) == 0 {
                *costs = ByDigit::default();
                continue;
            }
            let (survivals, scale) = (&self.survivals[cell], 1.0 / self.weights[cell]);
            *costs = std::array::from_fn(|it| {
                if u32::from(own) & 1 << it != 0 { (survivals[it] + BASE) * scale } else { 0.0 }
            });
            let [a, b, c, d] = std::array::from_fn(|it| costs[it] + costs[it + 4] + costs[it + 8]);
            let total = ((a + b) + (c + d)) * HOUSE_BONUS;
            best = if total < best.0 { (total, None, cell) } else { best };
        }
        for house in houses {
            let add = |all: ByDigit, &cell: &u8| {
                std::array::from_fn(|it| all[it] + self.costs[usize::from(cell)][it])
            };
            let totals = house
                .iter()
                .fold(ByDigit::default(), add)
                .map(|it| if it > 0.0 { it } else { f32::MAX });
            if totals.iter().fold(false, |any, &it| any | (it < best.0)) {
                best = (0..MAX_SIDE).fold(best, |best, it| {
                    if totals[it] < best.0 { (totals[it], Some(house), it) } else { best }
                });
            }
        }
        let cheaper = |a: &(usize, usize), b: &(usize, usize)| {
            self.costs[a.0][a.1].total_cmp(&self.costs[b.0][b.1])
        };
        let (cell, digit) = match best {
            (f32::MAX, ..) => None,
            (_, None, cell) => {
                members(board.digits(cell)).map(|it| (cell, it as usize)).min_by(cheaper)
            }
            (_, Some(house), digit) => {
                let places = house.iter().map(|&it| (usize::from(it), digit));
                places.filter(|&(cell, _)| self.costs[cell][digit] > 0.0).min_by(cheaper)
            }
        }?;
        Some(Decision { cell, digit, is_placed: true })
    }
}
