//! Keeping the learned clauses few, so that propagation stays quick and memory stays bounded.

use super::Learner;
use super::store::{ClauseId, ClauseQuality};

/// Clauses up to the first glue are kept, and those up to the second while they are in use (Oh, SAT
/// 2015). Of the others, one in so many is kept. A glue of 6 and one in 2 took 9% longer.
const CORE_GLUE: u16 = 2;
const USEFUL_GLUE: u16 = 4;
const ONE_IN: usize = 4;
/// The words that a clause takes besides its literals, with its watches.
const CLAUSE_WORDS: usize = 8;
/// The ticks for each word of the store, and for each variable.
const WORD_TICKS: u64 = 10;

impl Learner {
    /// Forgets the less useful learned clauses, and all that the root's literals make needless. It
    /// must be at the root, with nothing left to propagate.
    pub(super) fn delete_clauses(&mut self) {
        // The proof must not lose a unit with the clause that gave it.
        for &unit in &self.propagator.trail.literals[self.logged_units..] {
            self.log.add(&[unit]);
        }
        self.logged_units = self.propagator.trail.literals.len();
        let (doomed, old) = (self.least_useful(), self.propagator.store.take());
        let (trail, mut open) = (&self.propagator.trail, Vec::new());
        for clause in old.clauses() {
            let (literals, merit) = (old.literals(clause), old.merit(clause));
            open.clear();
            open.extend(literals.iter().filter(|&&literal| trail.is_open(literal)));
            let is_whole = open.len() == literals.len();
            let is_satisfied = !is_whole && literals.iter().any(|&it| trail.is_true(it));
            let is_kept = !is_satisfied && doomed.binary_search(&clause).is_err();
            if is_kept {
                let idle = merit.idle.saturating_add(1);
                self.propagator.store.add(&open, ClauseQuality { idle, ..merit });
            }
            if merit.is_learned() && !(is_kept && is_whole) {
                if is_kept {
                    self.log.add(&open);
                }
                self.log.delete(literals);
            }
        }
        self.propagator.ticks += WORD_TICKS * (old.size() + trail.assignments.len()) as u64;
        self.full_at = self.propagator.store.size() + self.parameters.capacity / 2;
    }

    /// The clauses to forget, in order. The others take at most half of the capacity.
    fn least_useful(&self) -> Vec<ClauseId> {
        let store = &self.propagator.store;
        let is_doubtful = |&clause: &ClauseId| {
            let ClauseQuality { glue, idle } = store.merit(clause);
            glue > USEFUL_GLUE || glue > CORE_GLUE && idle > 1
        };
        let mut learned =
            Vec::from_iter(store.clauses().filter(|&it| store.merit(it).is_learned()));
        learned.sort_by_cached_key(|&clause| {
            let (ClauseQuality { glue, idle }, length) =
                (store.merit(clause), store.literals(clause).len());
            (is_doubtful(&clause), idle > 0, glue, length, std::cmp::Reverse(clause))
        });
        let sure = learned.partition_point(|clause| !is_doubtful(clause));
        let mut room = self.parameters.capacity / 2;
        let fits = |&&clause: &&ClauseId| {
            room = room.saturating_sub(store.literals(clause).len() + CLAUSE_WORDS);
            room > 0
        };
        let kept =
            learned[..sure + (learned.len() - sure) / ONE_IN].iter().take_while(fits).count();
        learned[kept..].sort_unstable();
        learned.split_off(kept)
    }
}
