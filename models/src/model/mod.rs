//! What a kind of puzzle must say about itself.

mod clues;
mod footprint;
mod kernel;
mod variables;

use std::hash::Hash;

use quadrille_engine::{Budget, Count, Goal, Job, Problem, Subproblem};

use crate::drawing::Drawing;
use crate::error::refuse;
use crate::symmetry::CellMaps;
use crate::{Error, Runner, Symmetry};
pub use clues::CellClues;
pub use footprint::Footprint;
pub(crate) use kernel::{KernelSolutions, Maximiser, Offer, Optimiser};
pub use variables::Binding;
pub(crate) use variables::{Projection, VariableValue, Variables};

/// A puzzle that translates to exact cover. A value of the type is one puzzle.
///
/// The solutions of the encoded problem, under the clues, must match the puzzle's one to one.
///
/// A method may panic on a move or a name that is not from this puzzle's [`encode`](Self::encode), or
/// on a solution that fails its [`check`](Self::check). The manual's tutorial writes a whole model.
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

    /// The puzzle as it stands, with its clues and without a solution.
    fn draw_unsolved(&self) -> Option<Drawing> {
        self.board()
    }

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

    /// Whether its classes are those under all symmetries of its problem, which the engine finds, in
    /// place of [`Self::symmetries`].
    fn uses_all_symmetries(&self) -> bool {
        false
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

    /// The item with some name in words, such as `digit 5 in row 1`.
    fn name_item(&self, _name: &str) -> Option<String> {
        None
    }

    /// What several items are, such as `cells`, if they are of one kind.
    fn name_group(&self, _names: &[&str]) -> Option<String> {
        None
    }

    /// The names of the rules that this puzzle adds to its kind. An explanation says which of them
    /// clash, and which are not needed.
    fn rules(&self) -> Vec<String> {
        Vec::new()
    }

    /// The same puzzle with only some of its [rules](Self::rules), which are given by their places.
    #[must_use]
    fn with_rules(&self, _kept: &[usize]) -> Self {
        self.clone()
    }

    /// Present if the problem may have several solutions for one of the puzzle.
    #[doc(hidden)]
    fn projection(&self) -> Option<Projection> {
        None
    }

    /// How hard it is, in a word or in stars.
    #[doc(hidden)]
    fn grade(&self, _runner: &mut Runner<Self>) -> Result<String, Error> {
        refuse!("only Sudokus and Survo puzzles have grades")
    }

    /// The likely mistakes that its own rules show, each as its kind and a message.
    #[doc(hidden)]
    fn mistakes(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// Whether some of its items and options come from the modelling kit, and so mean nothing to its author.
    #[doc(hidden)]
    fn is_compiled(&self) -> bool {
        false
    }

    /// Generators of its symmetries as maps of [numbers in cells](Self::cell_clues), if they do not map
    /// its options to each other. Its classes are then found by listing.
    #[doc(hidden)]
    fn cell_symmetries(&self) -> Option<Result<CellMaps, Error>> {
        None
    }

    /// Present if the puzzle is stated in variables.
    #[doc(hidden)]
    fn variables(&self) -> Option<Variables> {
        None
    }

    /// The model's own search for its best solutions. It is not public: nothing outside this crate
    /// can name what it returns.
    #[doc(hidden)]
    fn optimiser(&self) -> Option<Optimiser<Self::Solution>> {
        None
    }

    /// The model's own way to count all solutions, if it has one for this puzzle.
    #[doc(hidden)]
    fn kernel_count(&self) -> Option<Box<dyn Job>> {
        None
    }

    /// The count from a search of the model's own that visits each solution, unless they are too many.
    #[doc(hidden)]
    fn kernel_listed_count(&self, _budget: &Budget) -> Option<Count> {
        None
    }

    /// Up to `wanted` solutions, from a search of the model's own. Not public either.
    #[doc(hidden)]
    fn kernel_solutions(
        &self,
        _wanted: usize,
        _budget: &Budget,
    ) -> Option<KernelSolutions<Self::Solution>> {
        None
    }
}
