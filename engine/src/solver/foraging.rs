//! Giving a forager its turns beside a search that needs only one solution, or two.

use std::sync::Arc;

use super::budget::Budget;
use crate::problem::{Matrix, Solution, Subproblem};
use crate::search::Forager;

/// The search's ticks before the forager joins, and the further ones for each entry of the problem.
const FIRST_TICKS: u64 = 10_000_000;
const FIRST_TICKS_PER_ENTRY: u64 = 100;
/// The search's ticks on one thread for each of the forager's, if one solution is wanted. A second
/// is mostly wanted to show that there is none, which the forager cannot.
const RATIO_FOR_ONE: u64 = 2;
const RATIO_FOR_TWO: u64 = 8;
/// The ticks between two looks at the limits.
const SLICE_TICKS: u64 = 300_000;

pub(super) struct Foraging<'a> {
    subproblem: &'a Subproblem,
    ratio: Option<u64>,
    forager: Option<Forager>,
}

impl<'a> Foraging<'a> {
    pub(super) fn new(subproblem: &'a Subproblem, budget: &Budget) -> Self {
        let ratio = match budget.solutions_left() {
            1 => Some(RATIO_FOR_ONE),
            2 => Some(RATIO_FOR_TWO),
            _ => None,
        };
        Self { subproblem, ratio, forager: None }
    }

    /// Takes the turn that is due after the search's ticks. Gives all the solutions that are still
    /// wanted, none of them `known`, or nothing: the search might find any one of them again.
    pub(super) fn turn(
        &mut self,
        matrix: &Arc<Matrix>,
        searched: u64,
        known: Option<&Solution>,
        budget: &mut Budget,
    ) -> Option<Vec<Solution>> {
        let (method, entries) = (&budget.settings.method, matrix.entry_count() as u64);
        let due = match method.whims {
            Some(whim) => searched.saturating_mul(whim % 20),
            None => {
                let earned = searched.checked_sub(FIRST_TICKS + FIRST_TICKS_PER_ENTRY * entries)?;
                earned / (self.ratio? * budget.settings.cores() as u64)
            }
        };
        if self.ratio.is_some() && self.forager.is_none() {
            self.forager = Forager::new(matrix, self.subproblem, method);
            self.ratio.take_if(|_| self.forager.is_none());
        }
        let (forager, mut found) = (self.forager.as_mut()?, Vec::new());
        let mut look = forager.ticks;
        // Once it has one of two, the other is likely to be near.
        while forager.ticks < due.saturating_mul(1 + found.len() as u64) {
            if forager.ticks >= look || budget.nodes_left() == 0 {
                budget.check().ok()?;
                look = forager.ticks + SLICE_TICKS;
            }
            let (nodes, solution) = forager.advance();
            budget.add_work(nodes.min(budget.nodes_left()), 0);
            let new = solution.filter(|it| known != Some(it) && !found.contains(it));
            found.extend(new);
            if found.len() as u64 == budget.solutions_left() {
                return Some(found);
            }
        }
        None
    }
}
