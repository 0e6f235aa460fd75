//! Unit propagation on clauses and on cardinality constraints.
//!
//! "At most one" is never made into clauses: a true literal makes the others of its group false, and
//! is itself their reason. Any other constraint is a counter, which keeps the literals that it has
//! counted as the reason for what follows when it is full.

use std::ops::Range;

use super::cost::CostLimit;
use super::encoding::{AtMost, Encoding};
use super::literal::Literal;
use super::store::{ClauseQuality, ClauseStore};
use super::trail::{Reason, Trail};

/// The ticks for making a literal true and undoing that, and for looking at one that it implies.
const LITERAL_TICKS: u64 = 60;
const LOOK_TICKS: u64 = 4;

/// Literals that are all false, although one of them must be true.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conflict {
    /// The one that should have been made true, and the reason that has the others.
    pub(super) literal: Literal,
    pub(super) reason: Reason,
}

/// Lists of values, one for each literal.
#[derive(Debug)]
struct Lists<T> {
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T: Clone> Lists<T> {
    fn new(literals: usize, mut pairs: Vec<(Literal, T)>) -> Self {
        pairs.sort_by_key(|pair| pair.0);
        let mut starts = vec![0; literals + 1];
        pairs.iter().for_each(|(literal, _)| starts[literal.index() + 1] += 1);
        (0..literals).for_each(|at| starts[at + 1] += starts[at]);
        Self { starts, values: pairs.into_iter().map(|pair| pair.1).collect() }
    }

    #[inline(always)]
    fn of(&self, literal: Literal) -> &[T] {
        let ends = &self.starts[literal.index()..][..2];
        &self.values[ends[0] as usize..ends[1] as usize]
    }
}

#[derive(Debug)]
struct Counter {
    constraint: AtMost,
    /// The negations of those of its literals that are true and have been propagated, in order.
    counted: Vec<Literal>,
}

#[derive(Debug)]
pub(super) struct Propagator {
    pub(super) trail: Trail,
    pub(super) store: ClauseStore,
    /// What each literal implies alone, as stretches of `implied`. Its own negation is passed over.
    implications: Lists<Range<u32>>,
    implied: Vec<Literal>,
    counters: Vec<Counter>,
    counted_by: Lists<u32>,
    cost: Option<CostLimit>,
    /// How much of the trail the implications and the counters have seen, and how much the clauses.
    constrained: usize,
    watched: usize,
    pub(super) ticks: u64,
    /// The variables that have been made true, as the search counts the options that it has chosen.
    pub(super) nodes: u64,
}

impl Propagator {
    /// The clauses of fewer than two literals are left to the caller.
    pub(super) fn new(Encoding { meanings, clauses, constraints, .. }: &Encoding) -> Self {
        let (mut store, literals) = (ClauseStore::new(meanings.len()), 2 * meanings.len());
        let mut binaries = Vec::new();
        for clause in clauses {
            match clause[..] {
                [] | [_] => {}
                [one, other] => binaries.extend([(!one, other), (!other, one)]),
                _ => _ = store.add(clause, ClauseQuality::IRREDUNDANT),
            }
        }
        let Lists { starts, values: mut implied } = Lists::new(literals, binaries);
        let stretches = (0..).map(Literal).zip(starts.windows(2).map(|ends| ends[0]..ends[1]));
        let mut implications = Vec::from_iter(stretches.filter(|it| !it.1.is_empty()));
        let (mut counters, mut counted_by) = (Vec::new(), Vec::new());
        for constraint @ AtMost { most, literals } in constraints {
            if *most == 1 {
                let group = implied.len() as u32..(implied.len() + literals.len()) as u32;
                implied.extend(literals.iter().map(|&literal| !literal));
                implications.extend(literals.iter().map(|&literal| (literal, group.clone())));
            } else {
                counted_by.extend(literals.iter().map(|&it| (it, counters.len() as u32)));
                counters.push(Counter { constraint: constraint.clone(), counted: Vec::new() });
            }
        }
        Self {
            trail: Trail::new(meanings.len()),
            store,
            implications: Lists::new(literals, implications),
            implied,
            counters,
            counted_by: Lists::new(literals, counted_by),
            cost: None,
            constrained: 0,
            watched: 0,
            ticks: 0,
            nodes: 0,
        }
    }

    /// Makes true all that follows, up to the first conflict. Clauses come last, since the other
    /// constraints are cheaper and give shorter reasons.
    pub(super) fn propagate(&mut self) -> Result<(), Conflict> {
        loop {
            while let Some(&literal) = self.trail.literals.get(self.constrained) {
                self.constrained += 1;
                self.ticks += LITERAL_TICKS;
                self.nodes += u64::from(!literal.is_negated());
                let spent = self.cost.as_mut().map(|it| it.spend(literal, &mut self.trail));
                if !self.counters.is_empty() {
                    self.count(literal)?;
                }
                spent.unwrap_or(Ok(()))?;
                self.imply(literal)?;
            }
            let Some(&literal) = self.trail.literals.get(self.watched) else { return Ok(()) };
            self.watched += 1;
            if let Some(clause) = self.store.propagate(!literal, &mut self.trail, &mut self.ticks) {
                let literal = self.store.literals(clause)[0];
                return Err(Conflict { literal, reason: Reason::Clause(clause) });
            }
        }
    }

    #[inline(always)]
    fn imply(&mut self, cause: Literal) -> Result<(), Conflict> {
        let reason = Reason::Binary(!cause);
        for stretch in self.implications.of(cause) {
            self.ticks += LOOK_TICKS * stretch.len() as u64;
            for &literal in &self.implied[stretch.start as usize..stretch.end as usize] {
                if self.trail.is_open(literal) {
                    self.trail.assign(literal, reason);
                } else if self.trail.is_false(literal) && literal != !cause {
                    return Err(Conflict { literal, reason });
                }
            }
        }
        Ok(())
    }

    /// Every counter of the literal counts it, even after a conflict, so that it can be undone.
    fn count(&mut self, literal: Literal) -> Result<(), Conflict> {
        let mut outcome = Ok(());
        for &number in self.counted_by.of(literal) {
            let Counter { constraint, counted } = &mut self.counters[number as usize];
            let reason = Reason::Counter(number);
            counted.push(!literal);
            self.ticks += 5 * LOOK_TICKS;
            if counted.len() > constraint.most {
                outcome = outcome.and(Err(Conflict { literal: !literal, reason }));
            } else if counted.len() == constraint.most {
                self.ticks += LOOK_TICKS * constraint.literals.len() as u64;
                for &other in &constraint.literals {
                    if self.trail.is_open(other) {
                        self.trail.assign(!other, reason);
                    }
                }
            }
        }
        outcome
    }

    /// Lowers the limit on the cost, at the root. The first call makes the sum. False at a conflict.
    pub(super) fn limit_cost(&mut self, limit: i128, sum: impl FnOnce() -> CostLimit) -> bool {
        let cost = self.cost.get_or_insert_with(|| {
            let (mut cost, seen) = (sum(), self.trail.literals[..self.constrained].to_vec());
            seen.into_iter().for_each(|literal| _ = cost.spend(literal, &mut self.trail));
            cost
        });
        cost.lower(limit, &mut self.trail)
    }

    /// The literals whose being false has made another true.
    #[inline(always)]
    pub(super) fn antecedents<'a>(&'a self, reason: &'a Reason) -> &'a [Literal] {
        match reason {
            Reason::Decision => &[],
            Reason::Binary(other) => std::slice::from_ref(other),
            Reason::Clause(clause) => &self.store.literals(*clause)[1..],
            Reason::Counter(number) => {
                let Counter { constraint, counted } = &self.counters[*number as usize];
                &counted[..constraint.most]
            }
            Reason::Cost(spent) => {
                self.cost.as_ref().map_or(&[], |it| &it.spent[..*spent as usize])
            }
        }
    }

    /// Undoes the levels above some level.
    pub(super) fn backtrack(&mut self, level: u32) {
        let kept = self.trail.literals.len() - self.trail.above(level).len();
        let undone = self.trail.literals.get(kept..self.constrained).unwrap_or_default();
        self.cost.iter_mut().for_each(|cost| cost.refund(undone));
        if !self.counters.is_empty() {
            for &literal in undone {
                for &number in self.counted_by.of(literal) {
                    self.counters[number as usize].counted.pop();
                }
            }
        }
        self.trail.backtrack(level);
        (self.constrained, self.watched) = (self.constrained.min(kept), self.watched.min(kept));
    }
}
