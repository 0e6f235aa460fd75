//! Sudoku: fill a grid so that each row, column and box has each number once.

mod census;
mod check;
mod draw;
mod echelon;
mod encode;
mod equivalence;
mod generate;
mod kernel;
mod maps;
mod numbers;
mod propagation;
#[doc(hidden)]
pub mod questions;
mod read;
mod reports;
mod rules;
mod state;
mod steps;
mod symmetry;
mod totals;
mod variant;
mod words;

use std::sync::Arc;

use quadrille_engine::{Budget, Count, Job, OptionId, Problem, Subproblem};

use crate::drawing::Drawing;
use crate::error::{graded, refuse};
use crate::grid::{Bands, names};
use crate::model::KernelSolutions;
use crate::symmetry::CellMaps;
use crate::{BoxShape, Cell, CellClues, Error, Footprint, Model, Runner, Symbols, Symmetry, Table};
pub use census::Census;
pub use equivalence::{Automorphisms, Mapping};
pub use generate::{Generator, Pattern};
pub use numbers::Numbers;
use numbers::bit;
pub use read::Reader;
pub use rules::{Cage, Rules};
pub use state::{State, View};
pub use steps::{Analyst, Ending, Level, SolvingStep};
use variant::Variant;

/// A Sudoku with boxes of any shape, perhaps with [further rules](Rules) and pencil marks.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sudoku {
    shape: BoxShape,
    givens: Table<u32>,
    /// For each cell, a bit for each number that it may have, from the lowest.
    candidates: Option<Box<Table<u64>>>,
    /// None for the classic rules.
    variant: Option<Arc<Variant>>,
    symbols: Symbols,
}

/// What choosing an option means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// A number in a cell.
    Place(Cell, u32),
    /// A cage has these numbers. Those with sums are numbered from 0, and renban lines follow them.
    Cage(usize, Numbers),
    /// One of the options that the modelling kit makes of the other rules. The cells' numbers settle these.
    Tuple(usize),
}

impl Sudoku {
    /// A puzzle with these givens; 0 is an empty cell.
    pub fn new(shape: BoxShape, givens: Table<u32>) -> Result<Self, Error> {
        shape.check_grid(&givens, shape.side())?;
        Ok(Self::plain(shape, givens))
    }

    /// A grid without givens.
    pub fn empty(shape: BoxShape) -> Self {
        Self::plain(shape, Table::filled(shape.side(), shape.side(), []))
    }

    fn plain(shape: BoxShape, givens: Table<u32>) -> Self {
        Self { shape, givens, candidates: None, variant: None, symbols: Symbols::default() }
    }

    /// Draws solutions in other symbols.
    pub fn with_symbols(self, symbols: Symbols) -> Result<Self, Error> {
        if symbols.count() < self.side() {
            refuse!("the grid needs {} symbols, not {}", self.side(), symbols.count());
        }
        Ok(Self { symbols, ..self })
    }

    /// Makes it a variant, in place of any that it was.
    pub fn with_rules(self, rules: Rules) -> Result<Self, Error> {
        Ok(Self { variant: Variant::new(self.shape, &rules)?, ..self })
    }

    /// Allows a cell only the numbers that pass a test, as pencil marks do.
    #[must_use]
    pub fn with_candidates(self, is_allowed: impl Fn(Cell, u32) -> bool) -> Self {
        let allowed = |cell| self.numbers().filter(|&it| is_allowed(cell, it)).map(bit).sum();
        let candidates = self.givens.map(|cell, _| allowed(cell));
        let is_narrower = candidates.values().iter().any(|&own| own != self.all_numbers());
        Self { candidates: is_narrower.then(|| Box::new(candidates)), ..self }
    }

    /// The shape of the boxes.
    pub fn shape(&self) -> BoxShape {
        self.shape
    }

    /// The givens; 0 is an empty cell.
    pub fn givens(&self) -> &Table<u32> {
        &self.givens
    }

    /// The numbers that a cell's pencil marks allow: all, if it has none.
    ///
    /// # Panics
    ///
    /// It may, on a cell outside the grid.
    pub fn candidates(&self, cell: Cell) -> Numbers {
        Numbers(self.candidates.as_ref().map_or(self.all_numbers(), |all| all[cell]))
    }

    /// Its rules beyond the classic ones.
    pub fn rules(&self) -> Rules {
        self.variant.as_ref().map(|variant| variant.rules.clone()).unwrap_or_default()
    }

    fn with_givens(&self, givens: Table<u32>) -> Self {
        let Self { shape, candidates, variant, symbols, .. } = self;
        let (candidates, variant) = (candidates.clone(), variant.clone());
        Self { shape: *shape, givens, candidates, variant, symbols: symbols.clone() }
    }

    /// Refuses pencil marks, which a result would lose. `lack` says what a puzzle with them lacks.
    fn refuse_pencil_marks(&self, lack: &str) -> Result<(), Error> {
        match self.candidates {
            Some(_) => refuse!("a puzzle with pencil marks {lack}; write `.` in its open cells"),
            None => Ok(()),
        }
    }

    fn side(&self) -> usize {
        self.shape.side()
    }

    fn numbers(&self) -> impl Iterator<Item = u32> + Clone + use<> {
        1..=self.side() as u32
    }

    fn all_numbers(&self) -> u64 {
        (1 << self.side()) - 1
    }

    /// The numbers in cells that the pencil marks rule out.
    fn struck(&self) -> impl Iterator<Item = (Cell, u32)> {
        let cells = self.candidates.iter().flat_map(|candidates| candidates.iter());
        cells.flat_map(|(cell, own)| {
            self.numbers().filter(move |&it| own & bit(it) == 0).map(move |it| (cell, it))
        })
    }

    /// A cell's place in reading order.
    fn index(&self, cell: Cell) -> usize {
        cell.row * self.side() + cell.column
    }

    fn option(&self, (cell, number): (Cell, u32)) -> OptionId {
        OptionId::new((self.index(cell) * self.side()) as u32 + number - 1)
    }
}

impl Move {
    fn placed(self) -> Option<(Cell, u32)> {
        if let Self::Place(cell, number) = self { Some((cell, number)) } else { None }
    }
}

impl Model for Sudoku {
    type Move = Move;
    type Solution = Table<u32>;

    fn encode(&self) -> Result<Problem<Move>, Error> {
        encode::problem(self)
    }

    fn shares_problem_with(&self, other: &Self) -> bool {
        self.shape == other.shape && self.variant == other.variant
    }

    fn clues(&self) -> Subproblem {
        let (side, mut forced) =
            (self.side() as u32, Vec::with_capacity(self.givens.values().len()));
        for (place, &given) in (0..).zip(self.givens.values()) {
            // Pushing and popping spares a jump that no processor could predict.
            forced.push(OptionId::new((place * side + given).wrapping_sub(1)));
            forced.truncate(forced.len() - usize::from(given == 0));
        }
        Subproblem::new().force(forced).forbid(self.struck().map(|it| self.option(it)))
    }

    fn contradiction(&self) -> Option<String> {
        self.fault(&self.givens).or_else(|| self.hopeless_rule())
    }

    fn kernel_solutions(
        &self,
        wanted: usize,
        budget: &Budget,
    ) -> Option<KernelSolutions<Table<u32>>> {
        match &self.variant {
            None => {
                kernel::Bitboard::of(self).as_ref().map(|board| kernel::few(board, wanted, budget))
            }
            Some(variant) => Some(variant.network()?.few(self, wanted, budget)),
        }
    }

    fn kernel_listed_count(&self, budget: &Budget) -> Option<Count> {
        self.variant.as_ref()?.network()?.count(self, budget)
    }

    fn kernel_count(&self) -> Option<Box<dyn Job>> {
        // Each field is named, so that a new kind of clue cannot be overlooked here.
        let Self { shape, givens, candidates: None, variant: None, symbols: _ } = self else {
            return None;
        };
        givens.numbers().next().is_none().then(|| Bands::job(*shape, 9))?
    }

    fn symmetries(&self) -> Result<Vec<Symmetry<'_, Move>>, Error> {
        self.symmetry_generators()
    }

    fn cell_symmetries(&self) -> Option<Result<CellMaps, Error>> {
        let maps = self.is_compiled().then(|| self.line_graph().symmetries().map(|it| it.0));
        maps.filter(|maps| !maps.as_ref().is_ok_and(Vec::is_empty))
    }

    fn grade(&self, runner: &mut Runner<Self>) -> Result<String, Error> {
        Ok(graded(runner.level(self)?)?.to_string())
    }

    fn mistakes(&self) -> Vec<(String, String)> {
        self.wrong_totals().into_iter().map(|message| ("wrong-total".into(), message)).collect()
    }

    fn is_compiled(&self) -> bool {
        self.variant.as_ref().is_some_and(|variant| variant.has_constraints)
    }

    fn rules(&self) -> Vec<String> {
        let rules = self.rules();
        let is_clue = rules.clues();
        rules.0.iter().filter(|it| is_clue(it)).map(ToString::to_string).collect()
    }

    fn with_rules(&self, kept: &[usize]) -> Self {
        let (all, mut places) = (self.rules(), 0..);
        let is_clue = all.clues();
        let stays =
            |rule: &&_| !is_clue(rule) || places.next().is_some_and(|it| kept.contains(&it));
        let rules = Rules(all.0.iter().filter(stays).cloned().collect());
        let variant = (!rules.0.is_empty()).then(|| Arc::new(Variant::of_sound(self.shape, rules)));
        Self { variant, ..self.clone() }
    }

    fn board(&self) -> Option<Drawing> {
        Some(self.decorated(Drawing::blank(self.side(), self.side())))
    }

    fn footprint(&self, step: &Move) -> Option<Footprint> {
        let placed = step.placed()?;
        Footprint::of_number(&placed, format!("digit {}", self.symbols.of(placed.1)))
    }

    fn draw_unsolved(&self) -> Option<Drawing> {
        Some(self.drawing_with(draw::Printed::AllRules))
    }

    fn cell_clues(&self) -> Option<CellClues<Self>> {
        Some(CellClues {
            givens: self.givens.clone(),
            with_givens: Self::with_givens,
            numbers: |grid| grid,
            witness: |step, placed| (step.placed() == Some(placed)).then_some(0),
            symbols: Some(self.symbols.clone()),
        })
    }

    fn name_move(&self, &step: &Move) -> Option<String> {
        self.move_in_words(step)
    }

    fn name_item(&self, name: &str) -> Option<String> {
        self.item_in_words(name)
    }

    fn name_group(&self, names: &[&str]) -> Option<String> {
        names::group(names)
    }

    fn decode(&self, moves: Vec<Move>) -> Table<u32> {
        Table::filled(self.side(), self.side(), moves.into_iter().filter_map(Move::placed))
    }

    fn check(&self, grid: &Table<u32>) -> Result<(), String> {
        self.check_solution(grid)
    }

    fn draw(&self, grid: &Table<u32>) -> Drawing {
        self.drawn(grid)
    }

    fn line(&self, grid: &Table<u32>) -> String {
        self.symbols.line(grid.values())
    }
}
