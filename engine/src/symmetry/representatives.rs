//! Choosing one solution of each class, from a search of some terms that sees each solution once.
//!
//! The first of a class is chosen, and the others are noted so as to skip them. When the notes have
//! filled their memory, a class that is new from then on is chosen at its least member.

use std::ops::ControlFlow;

use foldhash::HashSet;

use super::{Group, Term};
use crate::problem::{OptionId, Solution};

/// The most bytes for notes, and those that a note takes besides its options.
const MAX_BYTES: usize = 64 << 20;
const NOTE_BYTES: usize = 64;

pub(crate) struct Representatives<'a> {
    group: &'a Group,
    /// Each term's forced and forbidden options.
    terms: Vec<[HashSet<OptionId>; 2]>,
    /// The options that every term forces, by index, and their number.
    common: (fixedbitset::FixedBitSet, usize),
    skipped: HashSet<Solution>,
    /// The bytes left for notes; none for good once they have run out.
    room: Option<usize>,
}

impl<'a> Representatives<'a> {
    pub(crate) fn new(group: &'a Group, terms: &[Term], bytes: usize) -> Self {
        let sets = |Term { subproblem, .. }: &Term| {
            [&subproblem.forced, &subproblem.forbidden].map(|list| list.iter().copied().collect())
        };
        let terms: Vec<[HashSet<OptionId>; 2]> = terms.iter().map(sets).collect();
        let forced = terms.iter().take(1).flat_map(|[forced, _]| forced);
        let common =
            forced.filter(|option| terms.iter().all(|[forced, _]| forced.contains(option)));
        let common: fixedbitset::FixedBitSet = common.map(|option| option.index()).collect();
        let common = (common.clone(), common.count_ones(..));
        Self { group, terms, common, skipped: HashSet::default(), room: Some(bytes.min(MAX_BYTES)) }
    }

    pub(crate) fn is_chosen(&mut self, solution: &Solution) -> bool {
        let bytes = NOTE_BYTES + 4 * solution.options().len();
        if self.skipped.remove(solution) {
            self.room = self.room.map(|room| room + bytes);
            return false;
        }
        let mut others = HashSet::default();
        let found_less = self.group.walk(solution.options(), |image, _| {
            match self.is_searched(image).then(|| Solution::new(image.iter().copied())) {
                Some(image) if self.room.is_none() && image < *solution => {
                    return ControlFlow::Break(());
                }
                Some(image) if self.room.is_some() && image != *solution => others.insert(image),
                _ => false,
            };
            ControlFlow::Continue(())
        });
        self.room = self.room.and_then(|room| room.checked_sub(bytes * others.len()));
        self.skipped.extend(others);
        found_less.is_continue()
    }

    /// Whether a solution is in one of the terms.
    fn is_searched(&self, options: &[OptionId]) -> bool {
        let among =
            |set: &HashSet<OptionId>| options.iter().filter(|option| set.contains(option)).count();
        options.iter().filter(|option| self.common.0.contains(option.index())).count()
            == self.common.1
            && self
                .terms
                .iter()
                .any(|[forced, forbidden]| among(forced) == forced.len() && among(forbidden) == 0)
    }
}
