//! The clause that rules out one solution, and no other.
//!
//! It says that one of the solution's options is missing. With bounds, a solution may lie within a
//! larger one; so the clause also allows for each option that the bounds have room for.

use std::sync::Arc;

use super::formula::{Dimacs, variable};
use crate::problem::{ItemId, Matrix, OptionId};

pub(super) struct Blocking {
    matrix: Arc<Matrix>,
    /// The options whose primary items all have a range of covers. No other can join a solution.
    loose: Vec<OptionId>,
    /// Zero between calls.
    covers: Vec<u32>,
    clause: Vec<Dimacs>,
}

impl Blocking {
    pub(super) fn new(matrix: &Arc<Matrix>) -> Self {
        let has_range = |item| matrix.bounds(item).lower < matrix.bounds(item).upper;
        let mut loose = matrix.usable_options();
        loose.retain(|&option| matrix.primary_items_of(option).all(has_range));
        Self {
            matrix: Arc::clone(matrix),
            loose,
            covers: vec![0; matrix.item_count()],
            clause: Vec::new(),
        }
    }

    /// The clause for a solution, whose options are in ascending order.
    pub(super) fn of(&mut self, solution: &[OptionId]) -> &[Dimacs] {
        let Self { matrix, loose, covers, clause } = self;
        clause.clear();
        clause.extend(solution.iter().map(|&option| -variable(option)));
        if !loose.is_empty() {
            let covered = || solution.iter().flat_map(|&option| matrix.primary_items_of(option));
            covered().for_each(|item| covers[item.index()] += 1);
            let has_room = |item: ItemId| covers[item.index()] < matrix.bounds(item).upper;
            let may_join = |&option: &OptionId| {
                matrix.primary_items_of(option).all(has_room)
                    && solution.binary_search(&option).is_err()
            };
            clause.extend(loose.iter().copied().filter(may_join).map(variable));
            covered().for_each(|item| covers[item.index()] = 0);
        }
        if clause.is_empty() {
            // No option can be chosen, so this says the same; some checkers cannot take an empty clause.
            clause.extend(matrix.options().take(1).map(variable));
        }
        clause
    }
}
