//! Weights modulo a prime, by Gaussian elimination: parity arguments and their like.
//!
//! It keeps a basis of the weightings under which each option so far weighs 0. An option that some of
//! them give another weight takes one out of the basis, and corrects the others by it. At the end, any
//! that is left refutes the problem unless the items' needs weigh 0 under it too.

use super::relaxation::Proposal;
use super::system::System;

/// The ticks for an option or a row, besides one for every so many weights.
const LINE_TICKS: u64 = 10;
const WEIGHTS_PER_TICK: u64 = 3;

#[derive(Debug)]
pub(super) struct Congruence {
    pub(super) prime: u8,
    /// For each row that has been met, its weight under each weighting. Those past its end are 0.
    rows: Vec<Vec<u8>>,
    /// The number of places for weightings, and the places that have none.
    width: usize,
    free: Vec<usize>,
    /// The options that have been taken in.
    done: usize,
    most_bytes: usize,
}

impl Congruence {
    /// The prime must be below 128.
    pub(super) fn new(prime: u8, most_bytes: usize) -> Self {
        Self { prime, rows: Vec::new(), width: 0, free: Vec::new(), done: 0, most_bytes }
    }

    /// Takes in one more option.
    pub(super) fn advance(&mut self, system: &System, ticks: &mut u64) -> Proposal<u8> {
        let Some(column) = system.column(self.done) else { return self.conclude(system, ticks) };
        self.done += 1;
        let met = column.iter().max().map_or(0, |&last| last as usize + 1);
        for row in system.rows[..met].iter().skip(self.rows.len()) {
            // Only an item with a fixed number of covers can have a weight.
            let own = if row.need == row.room { self.new_weighting() } else { Vec::new() };
            self.rows.push(own);
        }
        if self.rows.len() * self.width > self.most_bytes {
            return Proposal::Hopeless;
        }
        let mut totals = vec![0; self.width];
        column
            .iter()
            .for_each(|&row| add(&mut totals, &self.rows[row as usize], self.prime, ticks));
        if let Some(pivot) = totals.iter().rposition(|&total| total != 0) {
            self.eliminate(&totals[..=pivot], ticks);
        }
        Proposal::Nothing
    }

    /// Adds the weighting that is 1 on a new row alone, and gives that row.
    fn new_weighting(&mut self) -> Vec<u8> {
        let place = self.free.pop().unwrap_or(self.width);
        self.width = self.width.max(place + 1);
        let mut row = vec![0; place + 1];
        row[place] = 1;
        row
    }

    /// Takes out the last weighting that has a total, and brings the totals of the others to 0.
    fn eliminate(&mut self, totals: &[u8], ticks: &mut u64) {
        let (prime, pivot) = (self.prime, totals.len() - 1);
        // For each weight that a row may have at the pivot, the multiple of the totals that cancels it.
        let (mut cancelling, mut multiple) =
            (vec![Vec::new(); prime.into()], vec![0; totals.len()]);
        for _ in 1..prime {
            add(&mut multiple, totals, prime, ticks);
            cancelling[usize::from(prime - multiple[pivot])].clone_from(&multiple);
        }
        *ticks += LINE_TICKS / 2 * self.rows.len() as u64;
        for row in &mut self.rows {
            if let Some(&weight @ 1..) = row.get(pivot) {
                add(row, &cancelling[usize::from(weight)], prime, ticks);
                row.truncate(row.iter().rposition(|&it| it != 0).map_or(0, |last| last + 1));
            }
        }
        self.free.push(pivot);
    }

    fn conclude(&self, system: &System, ticks: &mut u64) -> Proposal<u8> {
        let mut needs = vec![0; self.width];
        for (row, weights) in system.rows.iter().zip(&self.rows) {
            (0..row.need % u32::from(self.prime))
                .for_each(|_| add(&mut needs, weights, self.prime, ticks));
        }
        let weights = |at: usize| self.rows.iter().map(move |it| it.get(at).copied().unwrap_or(0));
        let refuting = (0..self.width).filter(|&at| needs[at] != 0);
        let plainest = refuting.min_by_key(|&at| weights(at).filter(|&it| it != 0).count());
        plainest.map_or(Proposal::Hopeless, |at| Proposal::Weights(weights(at).collect()))
    }
}

fn add(sums: &mut [u8], terms: &[u8], prime: u8, ticks: &mut u64) {
    *ticks += LINE_TICKS + terms.len() as u64 / WEIGHTS_PER_TICK;
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum = (*sum + term).min((*sum + term).wrapping_sub(prime));
    }
}
