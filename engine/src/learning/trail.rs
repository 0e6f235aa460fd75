//! The literals that are true, in the order in which they became so, each with its reason.

use super::literal::Literal;
use super::store::ClauseId;

#[derive(Clone, Copy, Debug)]
pub(super) enum Reason {
    Decision,
    /// This literal is false, and one of the two must be true.
    Binary(Literal),
    Clause(ClauseId),
    /// The counter with this number is full.
    Counter(u32),
    /// The first so many literals with a cost leave no room for its negation's.
    Cost(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Assignment {
    /// The number of decisions up to it.
    pub(super) level: u32,
    pub(super) reason: Reason,
}

#[derive(Debug)]
pub(super) struct Trail {
    /// For each literal: 1 if it is true, -1 if it is false, and otherwise 0.
    values: Vec<i8>,
    /// For each variable. It is out of date unless the variable has a value.
    pub(super) assignments: Vec<Assignment>,
    pub(super) literals: Vec<Literal>,
    /// Where each level above the root starts among the literals.
    pub(super) starts: Vec<usize>,
}

impl Trail {
    pub(super) fn new(variables: usize) -> Self {
        Self {
            values: vec![0; 2 * variables],
            assignments: vec![Assignment { level: 0, reason: Reason::Decision }; variables],
            literals: Vec::with_capacity(variables),
            starts: Vec::new(),
        }
    }

    #[inline(always)]
    pub(super) fn is_true(&self, literal: Literal) -> bool {
        self.values[literal.index()] > 0
    }

    #[inline(always)]
    pub(super) fn is_false(&self, literal: Literal) -> bool {
        self.values[literal.index()] < 0
    }

    #[inline(always)]
    pub(super) fn is_open(&self, literal: Literal) -> bool {
        self.values[literal.index()] == 0
    }

    pub(super) fn level(&self) -> u32 {
        self.starts.len() as u32
    }

    #[inline(always)]
    pub(super) fn level_of(&self, literal: Literal) -> u32 {
        self.assignments[literal.variable()].level
    }

    /// Makes an open literal true.
    #[inline(always)]
    pub(super) fn assign(&mut self, literal: Literal, reason: Reason) {
        (self.values[literal.index()], self.values[(!literal).index()]) = (1, -1);
        self.assignments[literal.variable()] = Assignment { level: self.level(), reason };
        self.literals.push(literal);
    }

    /// Starts a level. It is empty if the literal is already true.
    pub(super) fn decide(&mut self, literal: Literal) {
        self.starts.push(self.literals.len());
        if self.is_open(literal) {
            self.assign(literal, Reason::Decision);
        }
    }

    /// The literals of the levels above some level.
    pub(super) fn above(&self, level: u32) -> &[Literal] {
        self.starts.get(level as usize).map_or(&[], |&start| &self.literals[start..])
    }

    /// Undoes those.
    pub(super) fn backtrack(&mut self, level: u32) {
        let Some(&start) = self.starts.get(level as usize) else { return };
        for literal in self.literals.drain(start..) {
            self.values[literal.index() & !1..][..2].fill(0);
        }
        self.starts.truncate(level as usize);
    }
}
