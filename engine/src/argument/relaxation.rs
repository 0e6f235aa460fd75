//! Weights from the linear relaxation, in which an option may be chosen in part.
//!
//! It seeks the fractions that miss the items' bounds by least, in the sum of squares. If even those
//! miss, then what each item lacks is a weight that shows it, by Farkas' lemma. The method is FISTA
//! (Beck and Teboulle, 2009), with restarts (O'Donoghue and Candès, 2015). Unlike the simplex method,
//! it takes one pass over the problem for each step, and so can be given a fixed share of a run.

use super::system::System;

/// The ticks of a step, for each entry of the system.
const ENTRY_TICKS: u64 = 5;
/// A miss of one cover, spread over all entries, has a square of 1 divided by their number. With less
/// than this share of that, the bounds are taken as met.
const TOLERANCE: f64 = 1e-3;

/// What a step has shown.
pub(super) enum Proposal<T> {
    Nothing,
    /// A weight for each row.
    Weights(Vec<T>),
    /// There are no such weights, or none that can be found.
    Hopeless,
}

#[derive(Debug)]
pub(super) struct Relaxation {
    /// Each option's fraction, and the same pushed on by its momentum.
    fractions: Vec<(f64, f64)>,
    /// The covers of each row by the latter.
    covers: Vec<f64>,
    weights: Vec<f64>,
    /// The steps since the last restart.
    steps: f64,
}

impl Relaxation {
    pub(super) fn new(system: &System) -> Self {
        let (fractions, zeros) =
            (vec![(0.0, 0.0); system.columns().len()], vec![0.0; system.rows.len()]);
        Self { fractions, covers: zeros.clone(), weights: zeros, steps: 0.0 }
    }

    pub(super) fn advance(&mut self, system: &System, ticks: &mut u64) -> Proposal<f64> {
        *ticks += ENTRY_TICKS * system.size() as u64;
        let (mut miss, mut excess) = (0.0, 0.0);
        for ((row, covers), weight) in
            system.rows.iter().zip(&mut self.covers).zip(&mut self.weights)
        {
            let (need, room) = (f64::from(row.need), f64::from(row.room));
            let lack = covers.clamp(need, room) - std::mem::take(covers);
            *weight = lack / f64::from(row.length);
            miss += *weight * lack;
            excess += *weight * if lack > 0.0 { need } else { room };
        }
        let (momentum, mut ascent) = (self.steps / (self.steps + 3.0), 0.0);
        for (column, (fraction, ahead)) in system.columns().zip(&mut self.fractions) {
            let total: f64 = column.iter().map(|&row| self.weights[row as usize]).sum();
            let next = (*ahead + total / column.len() as f64).clamp(0.0, 1.0);
            excess -= total.max(0.0);
            ascent += (*ahead - next) * (next - *fraction);
            (*fraction, *ahead) = (next, next + momentum * (next - *fraction));
            column.iter().for_each(|&row| self.covers[row as usize] += *ahead);
        }
        self.steps = if ascent > 0.0 { 0.0 } else { self.steps + 1.0 };
        if miss * (system.size() as f64) < TOLERANCE {
            Proposal::Hopeless
        } else if excess > miss / 8.0 {
            Proposal::Weights(self.weights.clone())
        } else {
            Proposal::Nothing
        }
    }
}
