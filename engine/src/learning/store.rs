//! The clauses that are watched, in one array.
//!
//! Invariant: a clause is on the watch lists of its first two literals. If it is the reason for a
//! literal, that one is its first.

use super::literal::Literal;
use super::trail::{Reason, Trail};

/// Where a clause's literals start. The words of its header come before them.
pub(super) type ClauseId = u32;

/// How far before the literals each word of the header is.
const LENGTH: usize = 1;
/// Where the last search for a literal to watch ended (Gent, JAIR 2013).
const CURSOR: usize = 2;
const MERIT: usize = 3;
const HEADER: usize = 3;

/// The ticks for looking at a watch, and the further ones for looking at its clause.
const WATCH_TICKS: u64 = 12;
const CLAUSE_TICKS: u64 = 100;

/// How useful a clause has been.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ClauseQuality {
    /// The fewest levels that its literals have spanned, or 0 if it must be kept.
    pub(super) glue: u16,
    /// The rounds of deletion since it last took part in a conflict.
    pub(super) idle: u16,
}

impl ClauseQuality {
    pub(super) const IRREDUNDANT: Self = Self::new(0);

    pub(super) const fn new(glue: u16) -> Self {
        Self { glue, idle: 0 }
    }

    pub(super) fn is_learned(self) -> bool {
        self.glue > 0
    }
}

#[derive(Clone, Copy, Debug)]
struct Watch {
    /// Another literal of the clause. While that is true, the clause need not be looked at.
    blocker: Literal,
    clause: ClauseId,
}

#[derive(Debug)]
pub(super) struct ClauseStore {
    /// The words of a header are kept as literals too.
    words: Vec<Literal>,
    watches: Vec<Vec<Watch>>,
}

impl ClauseStore {
    pub(super) fn new(variables: usize) -> Self {
        Self { words: Vec::new(), watches: vec![Vec::new(); 2 * variables] }
    }

    /// The size of the clauses, in words of four bytes.
    pub(super) fn size(&self) -> usize {
        self.words.len()
    }

    /// Adds a clause of two literals or more.
    pub(super) fn add(&mut self, literals: &[Literal], merit: ClauseQuality) -> ClauseId {
        self.words.extend([0, 2, literals.len() as u32].map(Literal));
        let clause = self.words.len() as ClauseId;
        self.words.extend_from_slice(literals);
        self.set_merit(clause, merit);
        for (own, other) in [(0, 1), (1, 0)] {
            self.watches[literals[own].index()].push(Watch { blocker: literals[other], clause });
        }
        clause
    }

    #[inline(always)]
    pub(super) fn literals(&self, clause: ClauseId) -> &[Literal] {
        &self.words[clause as usize..][..self.words[clause as usize - LENGTH].index()]
    }

    pub(super) fn merit(&self, clause: ClauseId) -> ClauseQuality {
        let word = self.words[clause as usize - MERIT].0;
        ClauseQuality { glue: word as u16, idle: (word >> 16) as u16 }
    }

    pub(super) fn set_merit(
        &mut self,
        clause: ClauseId,
        ClauseQuality { glue, idle }: ClauseQuality,
    ) {
        self.words[clause as usize - MERIT] = Literal(u32::from(glue) | u32::from(idle) << 16);
    }

    /// All clauses, from the oldest.
    pub(super) fn clauses(&self) -> impl Iterator<Item = ClauseId> {
        let at = |start: usize| (start < self.size()).then_some((start + HEADER) as ClauseId);
        std::iter::successors(at(0), move |&it| at(it as usize + self.literals(it).len()))
    }

    /// Checks the watches, and that propagation has left no clause false or with one open literal.
    pub(super) fn check_invariants(&self, trail: &Trail) {
        for (clause, literals) in self.clauses().map(|it| (it, self.literals(it))) {
            let watches =
                |it: &Literal| self.watches[it.index()].iter().any(|it| it.clause == clause);
            assert!(literals[..2].iter().all(watches), "a clause has lost a watch");
            let open = literals.iter().filter(|&&it| trail.is_open(it)).count();
            assert!(
                open > 1 || literals.iter().any(|&it| trail.is_true(it)),
                "a clause was missed"
            );
        }
    }

    /// Empties the store, and gives its clauses as one that has no watches.
    pub(super) fn take(&mut self) -> Self {
        for watches in &mut self.watches {
            watches.shrink_to(2 * watches.len());
            watches.clear();
        }
        Self { words: std::mem::take(&mut self.words), watches: Vec::new() }
    }

    /// Visits the clauses that watch a literal which has become false. Gives one that is all false.
    #[inline(always)]
    pub(super) fn propagate(
        &mut self,
        falsified: Literal,
        trail: &mut Trail,
        ticks: &mut u64,
    ) -> Option<ClauseId> {
        if self.watches[falsified.index()].is_empty() {
            return None;
        }
        let mut watches = std::mem::take(&mut self.watches[falsified.index()]);
        let (mut kept, mut next, mut conflict, mut visits) = (0, 0, None, 0);
        while let Some(&watch @ Watch { blocker, clause }) = watches.get(next) {
            watches[kept] = watch;
            (kept, next) = (kept + 1, next + 1);
            if trail.is_true(blocker) {
                continue;
            }
            visits += 1;
            let (header, rest) = self.words[clause as usize - CURSOR..].split_at_mut(CURSOR);
            let literals = &mut rest[..header[CURSOR - LENGTH].index()];
            let other = Literal(literals[0].0 ^ literals[1].0 ^ falsified.0);
            watches[kept - 1].blocker = other;
            if trail.is_true(other) {
                continue;
            }
            let (cursor, is_free) = (header[0].index(), |it: &Literal| !trail.is_false(*it));
            let later = literals[cursor..].iter().position(is_free).map(|at| cursor + at);
            let free = later.or_else(|| Some(2 + literals[2..cursor].iter().position(is_free)?));
            if let Some(at) = free {
                header[0] = Literal(at as u32);
                if trail.is_true(literals[at]) {
                    watches[kept - 1].blocker = literals[at];
                } else {
                    (literals[0], literals[1], literals[at]) = (other, literals[at], falsified);
                    self.watches[literals[1].index()].push(Watch { blocker: other, clause });
                    kept -= 1;
                }
            } else if trail.is_false(other) {
                conflict = Some(clause);
                break;
            } else {
                (literals[0], literals[1]) = (other, falsified);
                trail.assign(other, Reason::Clause(clause));
            }
        }
        watches.drain(kept..next);
        self.watches[falsified.index()] = watches;
        *ticks += WATCH_TICKS * next as u64 + CLAUSE_TICKS * visits;
        conflict
    }
}
