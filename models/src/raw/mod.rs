//! An exact-cover problem as a puzzle in its own right.

mod matrix;

use std::sync::Arc;

use quadrille_engine::{OptionId, Problem};

use crate::drawing::Drawing;
use crate::{Error, Model};
pub use matrix::read_matrix;

/// The model whose translation changes nothing. Its solutions are lists of options.
#[derive(Clone, Debug)]
pub struct Raw(Arc<Problem>);

impl Raw {
    /// Wraps a problem.
    pub fn new(problem: Problem) -> Self {
        Self(Arc::new(problem))
    }

    /// The problem.
    pub fn problem(&self) -> &Problem {
        &self.0
    }
}

impl Model for Raw {
    type Move = OptionId;
    type Solution = Vec<OptionId>;

    fn encode(&self) -> Result<Problem<OptionId>, Error> {
        Ok(self.0.with_values(|option| option))
    }

    fn decode(&self, moves: Vec<OptionId>) -> Vec<OptionId> {
        moves
    }

    fn check(&self, options: &Vec<OptionId>) -> Result<(), String> {
        self.0.check(options).map_err(|fault| fault.to_string())
    }

    fn draw(&self, options: &Vec<OptionId>) -> Drawing {
        Drawing::options(
            options.iter().map(|&option| (option, self.0.spell(option).to_string())).collect(),
        )
    }

    fn uses_all_symmetries(&self) -> bool {
        true
    }

    fn shares_problem_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
