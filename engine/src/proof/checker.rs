//! A checker of proofs by reverse unit propagation (Goldberg and Novikov, DATE 2003). It knows
//! nothing of exact cover.
//!
//! A lemma follows if making all its literals false leads to a conflict by unit propagation. The
//! lemmas of a tree search mostly begin alike, so what was assumed for one is kept for the next, as
//! far as they agree.
//!
//! Invariant: every stored clause follows from the given ones, and every literal on the trail follows
//! from those and the assumptions before it. Watches and deletions only decide what is noticed, so no
//! fault in them could make a false lemma pass.

use std::collections::HashMap;
use std::hash::BuildHasher;

use foldhash::quality::RandomState;

/// Twice a variable's number, plus one if it is negated.
type Code = u32;

/// No variable has the number 0, so this can stand for a literal that is always false.
const FALSE: Code = 0;

fn code(literal: i32) -> Code {
    2 * literal.unsigned_abs() + u32::from(literal < 0)
}

/// A literal of a lemma that is taken to be false.
#[derive(Clone, Copy)]
struct Assumption {
    literal: Code,
    /// The length of the trail before it.
    trail: usize,
    /// Whether earlier ones had already made it false.
    is_implied: bool,
}

#[derive(Default)]
pub(super) struct Checker {
    is_true: Vec<bool>,
    /// The true literals in order. Those from `propagated` on are yet to be followed up.
    trail: Vec<Code>,
    propagated: usize,
    assumptions: Vec<Assumption>,
    has_conflict: bool,
    /// For each literal, the rest of each clause of two or three that has it and is never deleted.
    partners: Vec<Vec<[Code; 2]>>,
    /// The other clauses. Each is on the watch lists of its first two literals.
    clauses: Vec<Box<[Code]>>,
    watches: Vec<Vec<u32>>,
    /// The clauses that may be deleted, by a hash of their literals; and the places that are free.
    deletable: HashMap<u64, u32, RandomState>,
    free: Vec<u32>,
}

impl Checker {
    /// A checker for literals up to this size.
    pub(super) fn new(variables: i32) -> Self {
        let codes = code(-variables) as usize + 2;
        Self {
            is_true: (0..codes).map(|code| code == FALSE as usize ^ 1).collect(),
            partners: vec![Vec::new(); codes],
            watches: vec![Vec::new(); codes],
            ..Self::default()
        }
    }

    /// Adds a clause of the formula, without repeated literals. They all come before any lemma.
    pub(super) fn give(&mut self, clause: &[i32], is_deletable: bool) {
        match *clause {
            [] => self.has_conflict = true,
            [only] => self.make_true(code(only)),
            [a, b] => self.pair_up([code(a), code(b), FALSE]),
            [a, b, c] if !is_deletable => self.pair_up([a, b, c].map(code)),
            _ => {
                let key = is_deletable.then(|| self.key(clause));
                self.store(clause.iter().copied().map(code).collect(), key);
            }
        }
    }

    /// Adds a lemma. False if it does not follow.
    pub(super) fn derive(&mut self, lemma: &[i32]) -> bool {
        let pairs = self.assumptions.iter().zip(lemma);
        self.retract(pairs.take_while(|&(kept, &literal)| kept.literal == code(literal)).count());
        self.propagate();
        for literal in lemma[self.assumptions.len()..].iter().copied().map(code) {
            if self.has_conflict {
                break;
            }
            let (trail, is_implied) = (self.trail.len(), self.is_false(literal));
            self.assumptions.push(Assumption { literal, trail, is_implied });
            self.make_true(literal ^ 1);
            self.propagate();
        }
        let follows = self.has_conflict;
        if follows {
            self.learn(self.key(lemma));
        }
        follows
    }

    /// A variable's value, if the clauses alone imply it. The last lemma must have been the empty one.
    pub(super) fn value(&self, variable: i32) -> Option<bool> {
        [true, false].into_iter().find(|&it| self.is_false(code(variable) ^ u32::from(it)))
    }

    /// Forgets a clause, if it is a long one that may be deleted.
    pub(super) fn delete(&mut self, clause: &[i32]) {
        let Some(place) = self.deletable.remove(&self.key(clause)) else { return };
        for &literal in &std::mem::take(&mut self.clauses[place as usize])[..2] {
            let watches = &mut self.watches[literal as usize];
            let at = watches.iter().rposition(|&watcher| watcher == place);
            watches.swap_remove(at.expect("a clause is on its watch lists"));
        }
        self.free.push(place);
    }

    /// After a conflict, stores the assumptions that led to it as a clause: the lemma, or a part of
    /// it. Without the last of them, the others make that one's literal true.
    fn learn(&mut self, key: u64) {
        let needed = self.assumptions.iter().enumerate().rev().filter(|(_, it)| !it.is_implied);
        let (places, clause): (Vec<usize>, Vec<Code>) =
            needed.map(|(place, it)| (place, it.literal)).unzip();
        let Some(&last) = clause.first() else { return };
        self.retract(places.get(1).map_or(0, |place| place + 1));
        match *clause {
            [_] => {}
            [a, b] => self.pair_up([a, b, FALSE]),
            _ => self.store(clause.into(), Some(key)),
        }
        self.make_true(last);
    }

    fn pair_up(&mut self, [a, b, c]: [Code; 3]) {
        for (literal, others) in [(a, [b, c]), (b, [a, c]), (c, [a, b])] {
            self.partners[literal as usize].extend((literal != FALSE).then_some(others));
        }
    }

    fn store(&mut self, clause: Box<[Code]>, key: Option<u64>) {
        let place = self.free.pop().unwrap_or_else(|| {
            self.clauses.push(Box::default());
            self.clauses.len() as u32 - 1
        });
        self.clauses[place as usize] = clause;
        for &literal in &self.clauses[place as usize][..2] {
            self.watches[literal as usize].push(place);
        }
        self.deletable.extend(key.map(|key| (key, place)));
    }

    /// Keeps only so many assumptions.
    fn retract(&mut self, kept: usize) {
        let Some(&Assumption { trail, .. }) = self.assumptions.get(kept) else { return };
        self.assumptions.truncate(kept);
        self.trail.drain(trail..).for_each(|literal| self.is_true[literal as usize] = false);
        (self.propagated, self.has_conflict) = (trail, false);
    }

    fn propagate(&mut self) {
        while !self.has_conflict && self.propagated < self.trail.len() {
            let falsified = self.trail[self.propagated] ^ 1;
            self.propagated += 1;
            for at in 0..self.partners[falsified as usize].len() {
                let [one, other] = self.partners[falsified as usize][at];
                if self.is_false(other) {
                    self.make_true(one);
                } else if self.is_false(one) {
                    self.make_true(other);
                }
            }
            let mut watches = std::mem::take(&mut self.watches[falsified as usize]);
            watches.retain(|&place| self.has_conflict || !self.move_watch(place, falsified));
            self.watches[falsified as usize] = watches;
        }
    }

    /// Finds a clause another literal to watch. If it has none, its other watched one must be true.
    fn move_watch(&mut self, place: u32, falsified: Code) -> bool {
        let clause = &mut self.clauses[place as usize];
        if clause[0] == falsified {
            clause.swap(0, 1);
        }
        let Some(at) = (2..clause.len()).find(|&at| !self.is_true[clause[at] as usize ^ 1]) else {
            let other = clause[0];
            self.make_true(other);
            return false;
        };
        clause.swap(1, at);
        self.watches[clause[1] as usize].push(place);
        true
    }

    fn make_true(&mut self, literal: Code) {
        if self.is_false(literal) {
            self.has_conflict = true;
        } else if !std::mem::replace(&mut self.is_true[literal as usize], true) {
            self.trail.push(literal);
        }
    }

    fn is_false(&self, literal: Code) -> bool {
        self.is_true[literal as usize ^ 1]
    }

    /// A hash that does not depend on the order of the literals.
    fn key(&self, clause: &[i32]) -> u64 {
        let hashes = clause.iter().map(|literal| self.deletable.hasher().hash_one(literal));
        hashes.fold(0, u64::wrapping_add)
    }
}
