//! The search for a counting argument, in steps that a run can take between others.

use super::congruence::Congruence;
use super::relaxation::{Proposal, Relaxation};
use super::system::System;
use super::weights::Weights;
use crate::problem::Matrix;
use crate::reduction::Residual;

const PRIMES: [u8; 4] = [2, 3, 5, 7];
/// The greatest weight is tried as each of these, so that plain weights are found where they do.
const SCALES: [f64; 6] = [1.0, 2.0, 12.0, 1e3, 1e6, 1e9];
/// The ticks for confirming weights, for each entry of the problem.
const ENTRY_TICKS: u64 = 10;

/// The two kinds of argument get equal shares. Each is dropped when it cannot succeed.
#[derive(Debug)]
pub(crate) struct ArgumentSearch {
    system: System,
    relaxation: Option<Relaxation>,
    congruence: Option<Congruence>,
    /// The ticks of each.
    spent: [u64; 2],
    bytes: usize,
}

impl ArgumentSearch {
    /// It may take so many bytes besides those that grow with the problem.
    pub(crate) fn new(matrix: &Matrix, residual: &Residual, bytes: usize) -> Self {
        let (system, congruence) =
            (System::new(matrix, residual), Congruence::new(PRIMES[0], bytes));
        let (relaxation, congruence) = (Some(Relaxation::new(&system)), Some(congruence));
        Self { system, relaxation, congruence, spent: [0; 2], bytes }
    }

    pub(crate) fn ticks(&self) -> u64 {
        self.spent.iter().sum()
    }

    pub(crate) fn is_hopeless(&self) -> bool {
        self.relaxation.is_none() && self.congruence.is_none()
    }

    /// Searches for about so many ticks. The problem must be the one that it was made for.
    pub(crate) fn advance(
        &mut self,
        matrix: &Matrix,
        residual: &Residual,
        ticks: u64,
    ) -> Option<Weights> {
        let until = self.ticks().saturating_add(ticks);
        while self.ticks() < until && !self.is_hopeless() {
            let proposed = self.propose();
            self.spent[0] += ENTRY_TICKS * (proposed.len() * matrix.entry_count()) as u64;
            for (modulus, of_rows) in proposed {
                let mut weights = Weights { modulus, of_items: vec![0; matrix.item_count()] };
                for (row, weight) in self.system.rows.iter().zip(of_rows) {
                    weights.of_items[row.item.index()] = weight;
                }
                let states = residual.states(matrix);
                if weights.refute(matrix, |option| states[option.index()]) {
                    return Some(weights);
                }
            }
        }
        None
    }

    /// Takes a step, and gives any weights of the rows that are worth checking, after their modulus.
    fn propose(&mut self) -> Vec<(Option<u32>, Vec<i32>)> {
        let (system, [linear, modular]) = (&self.system, &mut self.spent);
        match (&mut self.relaxation, &mut self.congruence) {
            (Some(relaxation), congruence) if congruence.is_none() || linear < modular => {
                match relaxation.advance(system, linear) {
                    Proposal::Nothing => {}
                    Proposal::Hopeless => self.relaxation = None,
                    Proposal::Weights(weights) => {
                        let most = weights.iter().fold(0.0, |most, it| it.abs().max(most));
                        let whole = |scale: f64| weights.iter().map(move |it| it / most * scale);
                        let rounded =
                            |scale: f64| whole(scale).map(|it| it.round() as i32).collect();
                        return SCALES.into_iter().map(|scale| (None, rounded(scale))).collect();
                    }
                }
            }
            (_, Some(congruence)) => {
                let (prime, finding) = (congruence.prime, congruence.advance(system, modular));
                if !matches!(finding, Proposal::Nothing) {
                    let next = PRIMES.into_iter().find(|&next| next > prime);
                    self.congruence = next.map(|next| Congruence::new(next, self.bytes));
                }
                if let Proposal::Weights(weights) = finding {
                    return vec![(
                        Some(prime.into()),
                        weights.into_iter().map(i32::from).collect(),
                    )];
                }
            }
            _ => {}
        }
        Vec::new()
    }
}
