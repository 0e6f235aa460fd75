//! A subproblem with its forced moves made.

use std::sync::Arc;

use crate::problem::{Matrix, OptionId, Subproblem};
use crate::representation::CoverCounts;
use crate::run::Instructions;
use crate::search::{Choice, Position};

/// No item is a dead end or forces an option. That does not depend on the order of the moves, so a
/// symmetry of the subproblem is one of its residual.
#[derive(Debug)]
pub(crate) struct Residual {
    pub(crate) chosen: Vec<OptionId>,
    pub(crate) counts: CoverCounts,
    /// In ascending order.
    pub(crate) live: Vec<OptionId>,
}

impl Residual {
    /// None at a dead end.
    pub(crate) fn of(matrix: &Arc<Matrix>, subproblem: &Subproblem) -> Option<Self> {
        Self::new(matrix, subproblem, true)
    }

    /// The same without the forced moves.
    pub(crate) fn unpropagated(matrix: &Arc<Matrix>, subproblem: &Subproblem) -> Option<Self> {
        Self::new(matrix, subproblem, false)
    }

    fn new(matrix: &Arc<Matrix>, subproblem: &Subproblem, propagates: bool) -> Option<Self> {
        let mut live = matrix.usable_options();
        let mut position = Position::new(matrix, live.clone(), true, Instructions::Portable);
        if !position.enter(subproblem)
            || (propagates && matches!(position.propagate(&mut 0), Choice::DeadEnd(_)))
        {
            return None;
        }
        live.retain(|&option| position.live().is_live(option));
        Some(Self { chosen: position.chosen, counts: position.counts, live })
    }

    /// For each option whether it is chosen, unless that is open.
    pub(crate) fn states(&self, matrix: &Matrix) -> Vec<Option<bool>> {
        let mut states = vec![Some(false); matrix.option_count()];
        self.chosen.iter().for_each(|option| states[option.index()] = Some(true));
        self.live.iter().for_each(|option| states[option.index()] = None);
        states
    }
}
