//! Substituting literals that imply each other, such as a digit in a cell and that cell's colour.

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use smallvec::smallvec;

use super::encoding::{AtMost, Clause, Encoding};
use super::literal::Literal;
use crate::union_find::UnionFind;

impl Encoding {
    /// Keeps one variable of each set of equivalent ones, and one copy of each constraint. The lemmas
    /// join the clauses. In their place come the clauses that have lost a repeated literal.
    pub(super) fn simplify(&mut self) {
        let images = self.merge_equivalent();
        let rename = |literals: &mut [Literal]| {
            literals.iter_mut().for_each(|it| *it = images[it.index()]);
            literals.sort_unstable();
        };
        self.options.iter_mut().for_each(|option| *option = images[option.index()]);

        let mut lemmas = Vec::new();
        let mut clauses: IndexSet<Clause, RandomState> = IndexSet::default();
        for mut clause in self.clauses.drain(..).chain(self.lemmas.drain(..)) {
            let length = clause.len();
            rename(&mut clause);
            clause.dedup();
            if !clause.windows(2).any(|pair| pair[0] == !pair[1]) {
                lemmas.extend((clause.len() < length).then(|| clause.clone()));
                clauses.insert(clause);
            }
        }
        let mut constraints: IndexSet<AtMost, RandomState> = IndexSet::default();
        for mut constraint in self.constraints.drain(..) {
            rename(&mut constraint.literals);
            if constraint.most == 1 {
                for twice in constraint.literals.windows(2).filter(|pair| pair[0] == pair[1]) {
                    lemmas.push(smallvec![!twice[0]]);
                    clauses.insert(smallvec![!twice[0]]);
                }
            }
            constraints.insert(constraint);
        }
        (self.clauses, self.constraints) = (Vec::from_iter(clauses), Vec::from_iter(constraints));
        self.lemmas = lemmas;
    }

    /// Drops the meanings of the variables that equal an earlier one, and gives what each literal
    /// becomes.
    fn merge_equivalent(&mut self) -> Vec<Literal> {
        let mut classes = UnionFind::new(2 * self.meanings.len());
        let mut pairs = HashSet::default();
        for clause in self.clauses.iter().chain(&self.lemmas) {
            let [one, other] = clause[..] else { continue };
            let (one, other) = (one.min(other), one.max(other));
            pairs.insert((one, other));
            // A variable that equals its own negation is left for the search to refute.
            let is_absurd = classes.leader(one.index()) == classes.leader(other.index());
            if pairs.contains(&(!one, !other)) && !is_absurd {
                classes.join(one.index(), (!other).index());
                classes.join((!one).index(), other.index());
            }
        }
        let (mut images, mut meanings) = (Vec::<Literal>::new(), Vec::new());
        for (variable, &meaning) in self.meanings.iter().enumerate() {
            let leader = classes.leader(Literal::of(variable).index());
            let image = images.get(leader).copied().unwrap_or_else(|| {
                meanings.push(meaning);
                Literal::of(meanings.len() - 1)
            });
            images.extend([image, !image]);
        }
        self.meanings = meanings;
        images
    }
}
