//! The n queens problem: n queens on an n x n board, none attacking another.

use quadrille_engine::{Builder, Problem};

use crate::drawing::{Drawing, Square};
use crate::error::refuse;
use crate::symmetry::Motion;
use crate::{Cell, Error, Footprint, Model, Symmetry, Table};

/// The longest side of a board.
pub const MAX_SIDE: usize = 1000;

/// A board for as many queens as it has rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Queens {
    size: usize,
}

impl Queens {
    /// A board of `size` rows and columns.
    pub fn new(size: usize) -> Result<Self, Error> {
        if !(1..=MAX_SIDE).contains(&size) {
            refuse!("a board has 1 to {MAX_SIDE} rows, not {size}");
        }
        Ok(Self { size })
    }

    /// The number of queens, rows and columns.
    pub fn size(&self) -> usize {
        self.size
    }
}

impl Model for Queens {
    /// A queen's square.
    type Move = Cell;
    /// The queens' squares, from the top row down.
    type Solution = Vec<Cell>;

    fn encode(&self) -> Result<Problem<Cell>, Error> {
        let (mut builder, size) = (Builder::new(), self.size);
        // Ties go to the first item, and the middle lines make the smallest tree.
        let mut lines: Vec<usize> = (1..=size).collect();
        lines.sort_by_key(|line| (2 * line).abs_diff(size + 1));
        for line in lines {
            builder.primary(format!("r{line}"))?;
            builder.primary(format!("c{line}"))?;
        }
        for diagonal in 1..2 * size {
            builder.secondary(format!("a{diagonal}"))?;
            builder.secondary(format!("b{diagonal}"))?;
        }
        for cell in Cell::all(size, size) {
            let (row, column) = (cell.row + 1, cell.column + 1);
            let (rising, falling) = (row + column - 1, row + size - column);
            builder.option_by_names(
                cell,
                [
                    format!("r{row}"),
                    format!("c{column}"),
                    format!("a{rising}"),
                    format!("b{falling}"),
                ],
            )?;
        }
        Ok(builder.build())
    }

    fn symmetries(&self) -> Result<Vec<Symmetry<'_, Cell>>, Error> {
        let motions = Motion::of_rectangle((self.size, self.size), |_| true);
        Ok(motions.map(|image| Box::new(move |&cell: &Cell| image(cell)) as _).collect())
    }

    fn board(&self) -> Option<Drawing> {
        Some(Drawing::blank(self.size, self.size))
    }

    fn footprint(&self, &cell: &Cell) -> Option<Footprint> {
        Some(Footprint::new(0, "queen", [(0, cell)]))
    }

    fn name_move(&self, cell: &Cell) -> Option<String> {
        Some(format!("a queen at {cell}"))
    }

    fn name_item(&self, name: &str) -> Option<String> {
        let kinds =
            [("r", "row"), ("c", "column"), ("a", "rising diagonal"), ("b", "falling diagonal")];
        kinds
            .iter()
            .find_map(|(letter, kind)| Some(format!("{kind} {}", name.strip_prefix(letter)?)))
    }

    fn decode(&self, queens: Vec<Cell>) -> Vec<Cell> {
        queens
    }

    fn check(&self, queens: &Vec<Cell>) -> Result<(), String> {
        if !queens.iter().map(|queen| queen.row).eq(0..self.size)
            || queens.iter().any(|queen| queen.column >= self.size)
        {
            return Err("the rows do not have a queen each".into());
        }
        for (row, queen) in queens.iter().enumerate() {
            let attacks =
                |other: &&Cell| [0, row - other.row].contains(&queen.column.abs_diff(other.column));
            if let Some(other) = queens[..row].iter().find(attacks) {
                return Err(format!("{other} attacks {queen}"));
            }
        }
        Ok(())
    }

    fn draw(&self, queens: &Vec<Cell>) -> Drawing {
        let square = |cell: Cell| {
            let square = if queens.get(cell.row) == Some(&cell) {
                Square::symbol('Q')
            } else {
                Square::empty()
            };
            square.shaded((cell.row + cell.column) % 2 == 1)
        };
        let columns: Vec<String> =
            queens.iter().map(|queen| (queen.column + 1).to_string()).collect();
        Drawing::grid(Table::from_fn(self.size, self.size, square)).with_line(columns.join(" "))
    }
}
