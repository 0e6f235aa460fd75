//! Listing one solution for each way to choose the *visible* options (Gebser, Kaufmann and Schaub, CPAIOR 2009).
//!
//! The enumerator walks a binary tree whose nodes ask whether a visible option is chosen. The path to a
//! node is the learner's assumptions, and the learner says whether it can be completed. A solution
//! extends the path to a leaf at once. No solution is blocked by a clause, so the memory does not grow
//! with their number.

use super::cost::CostLimit;
use super::literal::Literal;
use super::{Learner, Parameters, Solving};
use crate::cost::Goal;
use crate::problem::{Matrix, OptionId, Solution};
use crate::reduction::Residual;
use crate::run::{Budget, SLICE_TICKS, Stop};

#[derive(Debug)]
pub(crate) struct Enumerator {
    learner: Learner,
    visible: Vec<Literal>,
    /// Each with whether its negation has been searched. None once the walk is over.
    path: Option<Vec<(Literal, bool)>>,
}

impl Enumerator {
    /// No solution's visible options may be a proper subset of another's.
    pub(crate) fn new(
        matrix: &Matrix,
        residual: &Residual,
        is_visible: impl Fn(OptionId) -> bool,
        budget: &Budget,
    ) -> Self {
        let settings = budget.settings();
        let parameters = Parameters::new(&settings.method, settings.bytes() / 2);
        let learner = Learner::new(matrix, residual, parameters, None);
        let visible = learner.options.iter().filter(|it| is_visible(it.0)).map(|it| it.1).collect();
        Self { learner, visible, path: Some(Vec::new()) }
    }

    /// Keeps only the solutions whose cost is `cost` or better. It must come before the first.
    pub(crate) fn limit_cost(&mut self, matrix: &Matrix, goal: Goal, cost: i64) {
        let Learner { propagator, options, chosen, is_refuted, .. } = &mut self.learner;
        let variables = propagator.trail.assignments.len();
        let losses = options.iter().map(|&(it, literal)| (literal, goal.orient(matrix.cost(it))));
        let fixed = goal.orient(matrix.total_cost(chosen)).into();
        let sum = || CostLimit::new(variables, fixed, losses);
        *is_refuted |= !propagator.limit_cost(goal.orient(cost).into(), sum);
    }

    pub(crate) fn next(&mut self, budget: &Budget) -> Result<Option<Solution>, Stop> {
        while self.path.is_some() {
            budget.check()?;
            let (nodes, ticks) = (self.learner.nodes(), self.learner.ticks());
            let (slice, most) =
                (budget.settings().method.policy.slice(SLICE_TICKS), budget.nodes_left());
            let outcome = self.learner.advance(slice, most);
            budget.add_work(most.min(self.learner.nodes() - nodes), self.learner.ticks() - ticks);
            match outcome {
                Solving::Paused => {}
                Solving::Exhausted => self.go_to_next_branch(),
                Solving::Solved(solution) => {
                    self.extend_to_leaf();
                    self.go_to_next_branch();
                    return Ok(Some(solution));
                }
            }
        }
        Ok(None)
    }

    /// Adds those visible options of the learner's solution that the path does not imply.
    fn extend_to_leaf(&mut self) {
        let (Some(path), learner) = (&mut self.path, &mut self.learner) else { return };
        let is_taken = |&&literal: &&Literal| learner.propagator.trail.is_true(literal);
        let taken = Vec::from_iter(self.visible.iter().filter(is_taken).copied());
        learner.backtrack(path.len() as u32);
        for literal in taken {
            if learner.propagator.trail.is_open(literal) {
                path.push((literal, false));
                learner.propagator.trail.decide(literal);
                let is_sound = learner.propagator.propagate().is_ok();
                assert!(is_sound, "a part of a solution leads to a conflict");
            }
        }
    }

    fn go_to_next_branch(&mut self) {
        let Some(path) = &mut self.path else { return };
        let open = path.iter().rposition(|&(_, is_second)| !is_second);
        let Some(level) = open.filter(|_| !self.learner.is_refuted) else {
            return self.path = None;
        };
        path.truncate(level + 1);
        path[level] = (!path[level].0, true);
        self.learner.backtrack(level as u32);
        self.learner.assumptions = Some(path.iter().map(|it| it.0).collect());
    }
}
