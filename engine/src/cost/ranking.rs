//! The best solutions so far, which all strategies and threads share.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use super::Objective;
use crate::parallel::lock;
use crate::problem::{Matrix, OptionId, Solution};

/// It keeps the objective's cutoff as low as the current pass and the solutions so far allow.
#[derive(Debug)]
pub(crate) struct Ranking {
    matrix: Arc<Matrix>,
    objective: Arc<Objective>,
    wanted: usize,
    state: Mutex<State>,
}

/// Invariant: every solution with a loss below `bound` is kept, or too poor for that.
#[derive(Debug)]
struct State {
    kept: BTreeSet<(i64, Solution)>,
    bound: i64,
    /// The greatest loss that the current pass looks for.
    ceiling: Option<i64>,
}

impl Ranking {
    /// No solution has a loss below `bound`. At least one must be wanted.
    pub(crate) fn new(
        matrix: &Arc<Matrix>,
        objective: &Arc<Objective>,
        wanted: usize,
        bound: i64,
    ) -> Self {
        let state = Mutex::new(State { kept: BTreeSet::new(), bound, ceiling: None });
        Self { matrix: Arc::clone(matrix), objective: Arc::clone(objective), wanted, state }
    }

    pub(crate) fn loss(&self, options: &[OptionId]) -> i64 {
        self.objective.loss(&self.matrix, options)
    }

    /// True if the solution is now among the best.
    pub(crate) fn offer(&self, solution: Solution) -> bool {
        let (loss, mut state) = (self.loss(solution.options()), lock(&self.state));
        let is_kept = loss <= self.cutoff_of(&state) && state.kept.insert((loss, solution));
        if state.kept.len() > self.wanted {
            state.kept.pop_last();
        }
        self.lower_cutoff(&state);
        is_kept
    }

    /// The greatest loss that would improve the ranking.
    pub(crate) fn cutoff(&self) -> i64 {
        self.cutoff_of(&lock(&self.state))
    }

    pub(crate) fn bound(&self) -> i64 {
        lock(&self.state).bound
    }

    /// Whether no solution can improve it.
    pub(crate) fn is_proved(&self) -> bool {
        let state = lock(&self.state);
        state.bound > self.cutoff_of(&state)
    }

    pub(crate) fn best(&self) -> Option<(i64, Solution)> {
        lock(&self.state).kept.first().cloned()
    }

    /// Lets the search skip whatever has a greater loss than this.
    pub(crate) fn begin_pass(&self, ceiling: i64) {
        let mut state = lock(&self.state);
        state.ceiling = Some(ceiling);
        self.lower_cutoff(&state);
    }

    /// Notes that the pass has offered all that it looked for.
    pub(crate) fn end_pass(&self) {
        let mut state = lock(&self.state);
        state.bound = state.ceiling.map_or(state.bound, |ceiling| ceiling + 1);
    }

    /// From the best down, each after its loss.
    pub(crate) fn take_solutions(&self) -> Vec<(i64, Solution)> {
        std::mem::take(&mut lock(&self.state).kept).into_iter().collect()
    }

    fn cutoff_of(&self, state: &State) -> i64 {
        let worst = state.kept.last().filter(|_| state.kept.len() == self.wanted);
        worst.map_or(i64::MAX, |(loss, _)| loss - 1)
    }

    fn lower_cutoff(&self, state: &State) {
        state
            .ceiling
            .into_iter()
            .for_each(|it| self.objective.set_cutoff(it.min(self.cutoff_of(state))));
    }
}
