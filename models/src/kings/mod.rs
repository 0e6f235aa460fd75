//! Chinese kings: one in each row, column and box, like the places of one digit in a Sudoku.
//!
//! Layers are numbered placements that share no cell. With as many layers as rows they are a grid.

mod houses;
mod read;

use quadrille_engine::{Builder, Job, OptionId, Problem, Subproblem};

use crate::drawing::{Drawing, Square};
use crate::error::refuse;
use crate::grid::{Bands, names};
use crate::symmetry::Motion;
use crate::{BoxShape, Cell, CellClues, Error, Footprint, Model, Symbols, Symmetry, Table};
use houses::Houses;

/// A board, perhaps with some kings given and some cells barred.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kings {
    shape: BoxShape,
    layers: u32,
    givens: Table<u32>,
    barred: Table<bool>,
}

impl Kings {
    /// An empty board for this many layers.
    pub fn new(shape: BoxShape, layers: u32) -> Result<Self, Error> {
        let side = shape.side();
        if !(1..=side).contains(&(layers as usize)) {
            refuse!("boxes of {shape} have room for 1 to {side} layers, not {layers}");
        }
        let givens = Table::filled(side, side, []);
        Ok(Self { shape, layers, barred: givens.map(|_, _| false), givens })
    }

    /// The same with defaults, which are the boxes of a classic Sudoku and one layer.
    #[doc(hidden)]
    pub fn empty(shape: Option<BoxShape>, layers: Option<u32>) -> Result<Self, Error> {
        Self::new(shape.unwrap_or(BoxShape::CLASSIC), layers.unwrap_or(1))
    }

    /// Gives kings, as a layer's number or 0 in each cell, and bars cells from all layers.
    pub fn with_clues(self, givens: Table<u32>, barred: &[Cell]) -> Result<Self, Error> {
        self.shape.check_grid(&givens, self.layers as usize)?;
        if let Some(cell) =
            barred.iter().find(|cell| cell.row.max(cell.column) >= self.shape.side())
        {
            refuse!("{cell} is off the board");
        }
        Ok(Self { barred: givens.map(|cell, _| barred.contains(&cell)), givens, ..self })
    }

    /// The shape of the boxes.
    pub fn shape(&self) -> BoxShape {
        self.shape
    }

    /// The number of layers.
    pub fn layers(&self) -> u32 {
        self.layers
    }

    /// Each cell's given layer, or 0.
    pub fn givens(&self) -> &Table<u32> {
        &self.givens
    }

    /// Whether each cell is barred.
    pub fn barred(&self) -> &Table<bool> {
        &self.barred
    }

    /// Every move, in the order of the options.
    fn moves(&self) -> impl Iterator<Item = (Cell, u32)> {
        let free = self.shape.cells().filter(|&cell| !self.barred[cell]);
        free.flat_map(|cell| (1..=self.layers).map(move |layer| (cell, layer)))
    }
}

impl Model for Kings {
    /// A king of a layer on a cell.
    type Move = (Cell, u32);
    /// Each cell's layer, or 0.
    type Solution = Table<u32>;

    fn encode(&self) -> Result<Problem<(Cell, u32)>, Error> {
        let (mut builder, side) = (Builder::new(), self.shape.side());
        let houses = Houses::declare(&mut builder, self.shape, self.layers as usize)?;
        // With all layers no cell stays empty, and saying so lets the search see more.
        let full = self.layers as usize == side;
        let cells = Table::try_from_fn(side, side, |cell| match (full, self.barred[cell]) {
            (true, _) => builder.primary(cell.to_string()).map(Some),
            (false, false) => builder.secondary(cell.to_string()).map(Some),
            (false, true) => Ok(None),
        })?;
        for (cell, layer) in self.moves() {
            builder.option((cell, layer), houses.of(cell, layer).into_iter().chain(cells[cell]))?;
        }
        Ok(builder.build())
    }

    fn shares_problem_with(&self, other: &Self) -> bool {
        (self.shape, self.layers, &self.barred) == (other.shape, other.layers, &other.barred)
    }

    fn clues(&self) -> Subproblem {
        let given =
            (0..).zip(self.moves()).filter(|&(_, (cell, layer))| self.givens[cell] == layer);
        Subproblem::new().force(given.map(|(index, _)| OptionId::new(index)))
    }

    fn contradiction(&self) -> Option<String> {
        let on_bar = self.givens.numbers().find(|&(cell, _)| self.barred[cell]);
        on_bar
            .map(|(cell, _)| format!("the king at {cell} is on a barred cell"))
            .or_else(|| self.shape.clash(&self.givens))
    }

    fn kernel_count(&self) -> Option<Box<dyn Job>> {
        let is_empty =
            self.givens.numbers().next().is_none() && !self.barred.values().contains(&true);
        is_empty.then(|| Bands::job(self.shape, self.layers))?
    }

    fn symmetries(&self) -> Result<Vec<Symmetry<'_, (Cell, u32)>>, Error> {
        let (shape, clue) = (self.shape, |cell| (self.givens[cell], self.barred[cell]));
        let motions = Motion::of_rectangle((shape.side(), shape.side()), move |image| {
            shape.is_kept_by(image) && shape.cells().all(|cell| clue(image(cell)) == clue(cell))
        });
        Ok(motions
            .map(|image| Box::new(move |&(cell, layer): &_| (image(cell), layer)) as _)
            .collect())
    }

    fn board(&self) -> Option<Drawing> {
        Some(self.draw(&self.givens.map(|_, _| 0)))
    }

    fn footprint(&self, king: &(Cell, u32)) -> Option<Footprint> {
        Footprint::of_number(king, format!("layer {}", king.1))
    }

    fn draw_unsolved(&self) -> Option<Drawing> {
        Some(self.draw(&self.givens).with_signs_in_line())
    }

    fn cell_clues(&self) -> Option<CellClues<Self>> {
        Some(CellClues::new(self.givens.clone(), |own, givens| Self { givens, ..own.clone() }))
    }

    fn name_move(&self, (cell, layer): &(Cell, u32)) -> Option<String> {
        Some(format!("{cell}={layer}"))
    }

    fn name_item(&self, name: &str) -> Option<String> {
        names::item(name, |layer| format!("king {layer}"))
    }

    fn name_group(&self, names: &[&str]) -> Option<String> {
        names::group(names)
    }

    fn decode(&self, moves: Vec<(Cell, u32)>) -> Table<u32> {
        Table::filled(self.shape.side(), self.shape.side(), moves)
    }

    fn check(&self, board: &Table<u32>) -> Result<(), String> {
        board.keeps(&self.givens)?;
        board.within(0, self.layers as usize)?;
        if board.numbers().count() != self.layers as usize * self.shape.side() {
            return Err("a layer lacks a king".into());
        }
        Self { givens: board.clone(), ..self.clone() }.contradiction().map_or(Ok(()), Err)
    }

    fn draw(&self, board: &Table<u32>) -> Drawing {
        let symbols = Symbols::default();
        let square = |cell, &layer: &u32| match layer {
            0 if self.barred[cell] => Square::empty().shaded(true).signed('x'),
            0 => Square::empty(),
            _ => Square::in_symbols(layer, &symbols)
                .given(self.givens[cell] != 0)
                .coloured(layer as usize - 1),
        };
        Drawing::grid(board.map(square)).in_boxes(self.shape)
    }
}
