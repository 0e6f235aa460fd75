//! What a kind of puzzle must say about itself.

use std::hash::Hash;

use quadrille_engine::{
    BuildError, CertificateError, CheckpointError, Goal, NoSuchOption, Problem, Stop, Subproblem,
    SymmetryError,
};

use crate::campaign::Campaign;
use crate::drawing::Drawing;
use crate::shortcut::Few;
use crate::{CellClues, Footprint, Symmetry};

/// A puzzle that translates to exact cover. A value of the type is one puzzle.
///
/// The solutions of the encoded problem, under the clues, must match the puzzle's one to one.
pub trait Model: Clone + Send + Sync {
    /// What choosing one option means, such as a digit in a cell.
    type Move: Clone + Eq + Hash + Send + Sync;
    /// A solution in the puzzle's own terms.
    type Solution: Send;

    /// The puzzle as items and options.
    fn encode(&self) -> Result<Problem<Self::Move>, Error>;

    /// The solution that some moves make. They come in the order of their options.
    fn decode(&self, moves: Vec<Self::Move>) -> Self::Solution;

    /// Checks a solution by the puzzle's rules, not through its encoding. `Err` names a broken rule.
    fn check(&self, solution: &Self::Solution) -> Result<(), String>;

    /// A solution, ready to be shown in any format.
    fn draw(&self, solution: &Self::Solution) -> Drawing;

    /// A solution's [one-line form](Drawing::line). A model may have a quicker way to it.
    fn line(&self, solution: &Self::Solution) -> String {
        self.draw(solution).line()
    }

    /// Whether `other` encodes to the same problem, so that a batch can build it once.
    fn shares_problem_with(&self, _other: &Self) -> bool {
        false
    }

    /// The clues that [`Self::encode`] leaves out.
    fn clues(&self) -> Subproblem {
        Subproblem::new()
    }

    /// Why there is plainly no solution, if that shows without a search.
    fn contradiction(&self) -> Option<String> {
        None
    }

    /// The direction in which the puzzle's costs are better, if it fixes one.
    fn goal(&self) -> Option<Goal> {
        None
    }

    /// Generators of the symmetries that keep the puzzle, with its clues. They define its classes,
    /// and shorten its counts. With any, no two options may have the same move.
    fn symmetries(&self) -> Result<Vec<Symmetry<'_, Self::Move>>, Error> {
        Ok(Vec::new())
    }

    /// The grid that heat maps are drawn on, if there is one. Only its shape matters.
    fn board(&self) -> Option<Drawing> {
        None
    }

    /// Where a move counts in the heat maps. No solution has two moves on one square of a map.
    fn footprint(&self, _step: &Self::Move) -> Option<Footprint> {
        None
    }

    /// The givens, if the puzzle's clues are numbers in cells. Explanations add and drop those in
    /// place of options. With any, no two options may have the same move.
    fn cell_clues(&self) -> Option<CellClues<Self>> {
        None
    }

    /// A move in words for an explanation, such as `a queen at r2c4`.
    fn name_move(&self, _step: &Self::Move) -> Option<String> {
        None
    }

    /// The item with some name in words, such as `digit 5 in row 1`; or what several items are, such
    /// as `cells`.
    fn name_items(&self, _names: &[&str]) -> Option<String> {
        None
    }

    /// Not part of the public interface: nothing outside this crate can name what it returns.
    #[doc(hidden)]
    fn shortcut(&self) -> Option<Shortcut<Self::Solution>> {
        None
    }

    /// Up to `wanted` solutions, from a search of the model's own. Not public either.
    #[doc(hidden)]
    fn few_solutions(
        &self,
        _wanted: usize,
        _campaign: &mut Campaign,
    ) -> Option<Few<Self::Solution>> {
        None
    }
}

/// A model's own search for its greatest costs. The engine's answer defines what it must give.
#[derive(Debug)]
pub struct Shortcut<S>(pub(crate) Box<dyn Maximiser<S>>);

/// Takes a solution after its cost, and returns the least cost that is wanted from then on.
pub(crate) type Offer<'a, S> = &'a mut dyn FnMut(i64, S) -> Result<i64, Stop>;

pub(crate) trait Maximiser<S>: std::fmt::Debug {
    /// No solution costs more.
    fn ceiling(&self) -> i64;

    /// Offers each solution that costs at least what is wanted, which is `floor` at first.
    /// With `optima_only`, it may skip those that do not have the greatest cost.
    fn search(
        &mut self,
        floor: i64,
        optima_only: bool,
        campaign: &mut Campaign,
        offer: Offer<'_, S>,
    ) -> Result<(), Stop>;
}

/// Why a question about a puzzle got no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The puzzle is malformed, or past a limit of size.
    #[error("{0}")]
    Invalid(String),
    /// The encoding is not a valid problem.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// A forced or forbidden option does not exist.
    #[error(transparent)]
    NoSuchOption(#[from] NoSuchOption),
    /// The puzzle's symmetries are wrong, or too many.
    #[error(transparent)]
    Symmetry(#[from] SymmetryError),
    /// A certificate could not be written or read.
    #[error(transparent)]
    Certificate(#[from] CertificateError),
    /// A checkpoint was refused, or could not be made.
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
    /// The search found something that the puzzle's own rules reject: a bug in the model.
    #[error("the model is at fault: its encoding allows a solution in which {0}")]
    WrongSolution(String),
}

/// Returns an [`Error::Invalid`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::Error::Invalid(format!($($message)+)))
    };
}
pub(crate) use refuse;
