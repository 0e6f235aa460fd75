//! Sudoku: fill a grid so that each row, column and box has each number once.

mod read;

use quadrille_engine::{Builder, OptionId, Problem, Subproblem};

use crate::boxes::Houses;
use crate::drawing::{Drawing, Square};
use crate::model::refuse;
use crate::names;
use crate::symmetry::{Lines, line_symmetries};
use crate::{BoxShape, Cell, CellClues, Error, Footprint, Model, Symbols, Symmetry, Table};

/// A Sudoku with boxes of any shape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sudoku {
    shape: BoxShape,
    givens: Table<u32>,
    symbols: Symbols,
}

impl Sudoku {
    /// A puzzle with these givens; 0 is an empty cell.
    pub fn new(shape: BoxShape, givens: Table<u32>) -> Result<Self, Error> {
        shape.fits(&givens, shape.side())?;
        Ok(Self { shape, givens, symbols: Symbols::default() })
    }

    /// Draws solutions in other symbols.
    pub fn with_symbols(self, symbols: Symbols) -> Result<Self, Error> {
        if symbols.len() < self.shape.side() {
            refuse!("the grid needs {} symbols, not {}", self.shape.side(), symbols.len());
        }
        Ok(Self { symbols, ..self })
    }

    /// The shape of the boxes.
    pub fn shape(&self) -> BoxShape {
        self.shape
    }

    /// The givens; 0 is an empty cell.
    pub fn givens(&self) -> &Table<u32> {
        &self.givens
    }
}

impl Model for Sudoku {
    /// A number in a cell.
    type Move = (Cell, u32);
    type Solution = Table<u32>;

    fn encode(&self) -> Result<Problem<(Cell, u32)>, Error> {
        let (mut builder, side) = (Builder::new(), self.shape.side());
        let cells = Table::try_from_fn(side, side, |cell| builder.primary(cell.to_string()))?;
        let houses = Houses::declare(&mut builder, self.shape, side)?;
        for (cell, &filled) in cells.iter() {
            for number in 1..=side as u32 {
                let [row, column, in_box] = houses.of(cell, number);
                builder.option((cell, number), [filled, row, column, in_box])?;
            }
        }
        Ok(builder.build())
    }

    fn shares_problem_with(&self, other: &Self) -> bool {
        self.shape == other.shape
    }

    fn clues(&self) -> Subproblem {
        let side = self.shape.side();
        let option = |(cell, number): (Cell, u32)| {
            ((cell.row * side + cell.column) * side) as u32 + number - 1
        };
        Subproblem::new().force(self.givens.numbers().map(option).map(OptionId::new))
    }

    fn contradiction(&self) -> Option<String> {
        self.shape.clash(&self.givens)
    }

    fn symmetries(&self) -> Result<Vec<Symmetry<'_, (Cell, u32)>>, Error> {
        let bands = [self.shape.rows(), self.shape.columns()];
        line_symmetries(&self.givens, Lines { bands, transposes: bands[0] == bands[1] })
    }

    fn board(&self) -> Option<Drawing> {
        Some(self.shape.blank())
    }

    fn footprint(&self, placed: &(Cell, u32)) -> Option<Footprint> {
        Footprint::of_number(placed, format!("digit {}", self.symbols.of(placed.1)))
    }

    fn cell_clues(&self) -> Option<CellClues<Self>> {
        let clues = CellClues::new(self.givens.clone(), |own: &Self, givens| Self {
            givens,
            ..own.clone()
        });
        Some(CellClues { symbols: Some(self.symbols.clone()), ..clues })
    }

    fn name_move(&self, &(cell, number): &(Cell, u32)) -> Option<String> {
        Some(format!("{cell}={}", self.symbols.of(number)))
    }

    fn name_items(&self, names: &[&str]) -> Option<String> {
        names::of_grid(names, |number| format!("digit {}", self.symbols.of(number)))
    }

    fn decode(&self, moves: Vec<(Cell, u32)>) -> Table<u32> {
        Table::filled(self.shape.side(), self.shape.side(), moves)
    }

    fn check(&self, grid: &Table<u32>) -> Result<(), String> {
        grid.keeps(&self.givens)?;
        grid.within(1, self.shape.side())?;
        self.shape.clash(grid).map_or(Ok(()), Err)
    }

    fn draw(&self, grid: &Table<u32>) -> Drawing {
        let square = |cell, &number: &u32| {
            Square::symbol(self.symbols.of(number)).given(self.givens[cell] != 0)
        };
        Drawing::grid(grid.map(square)).in_boxes(self.shape)
    }
}
