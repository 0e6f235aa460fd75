//! Latin squares and rectangles: each row has each symbol once, and no column repeats one.

mod field;
mod mate;
mod pair;
#[doc(hidden)]
pub mod questions;
mod read;

use quadrille_engine::{Builder, Problem};

use crate::drawing::{Drawing, Square};
use crate::error::refuse;
use crate::grid::names;
use crate::symmetry::{LineGraph, LineRules};
use crate::{Cell, CellClues, Error, Footprint, Model, Symbols, Symmetry, Table};
pub use field::{Field, MAX_FIELD_ORDER};
pub use pair::Pair;

/// The most columns, which is also the number of symbols.
pub const MAX_ORDER: usize = 100;

/// A Latin rectangle to be completed, with the symbols 1 to n for n columns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Latin {
    givens: Table<u32>,
    /// How its input wrote those, and its solutions are drawn.
    symbols: Symbols,
}

impl Latin {
    /// A rectangle with these givens; 0 is an empty cell.
    pub fn new(givens: Table<u32>) -> Result<Self, Error> {
        check_size(givens.rows(), givens.columns())?;
        givens.within(0, givens.columns()).map_err(Error::Invalid)?;
        Ok(Self { givens, symbols: Symbols::decimal(1) })
    }

    /// A rectangle without givens.
    pub fn empty(rows: usize, columns: usize) -> Result<Self, Error> {
        check_size(rows, columns)?;
        Self::new(Table::filled(rows, columns, []))
    }

    /// Gives the first row as 1 to n. No given may differ from that.
    pub fn first_row_fixed(mut self) -> Result<Self, Error> {
        for (cell, symbol) in Cell::all(1, self.order()).zip(1..) {
            if ![0, symbol].contains(&std::mem::replace(&mut self.givens[cell], symbol)) {
                refuse!(
                    "the first row cannot be fixed, because {cell} is given and is not {symbol}"
                );
            }
        }
        Ok(self)
    }

    /// The givens; 0 is an empty cell.
    pub fn givens(&self) -> &Table<u32> {
        &self.givens
    }

    fn order(&self) -> usize {
        self.givens.columns()
    }
}

fn check_size(rows: usize, columns: usize) -> Result<(), Error> {
    if !(1..=columns).contains(&rows) || columns > MAX_ORDER {
        refuse!(
            "a Latin rectangle has 1 to {MAX_ORDER} columns and no more rows than columns, and {rows}x{columns} does not"
        );
    }
    Ok(())
}

/// Names two cells that hold the same symbol in a row or a column.
fn clash(table: &Table<u32>, symbols: &Symbols) -> Option<String> {
    let order = table.columns();
    let in_row = table.repeat(order, order, |cell| cell.row);
    let (first, second) = in_row.or_else(|| table.repeat(order, order, |cell| cell.column))?;
    Some(format!("{first} and {second} both hold {}", symbols.of(table[first])))
}

impl Model for Latin {
    /// A symbol in a cell.
    type Move = (Cell, u32);
    type Solution = Table<u32>;

    fn encode(&self) -> Result<Problem<(Cell, u32)>, Error> {
        let (mut builder, rows, order) = (Builder::new(), self.givens.rows(), self.order());
        let cells = Table::try_from_fn(rows, order, |cell| builder.primary(cell.to_string()))?;
        // In these two tables a column stands for a symbol.
        let name =
            |kind: char, Cell { row, column }: Cell| format!("{kind}{}#{}", row + 1, column + 1);
        let in_row = Table::try_from_fn(rows, order, |place| builder.primary(name('r', place)))?;
        let in_column = Table::try_from_fn(order, order, |place| match rows == order {
            true => builder.primary(name('c', place)),
            false => builder.secondary(name('c', place)),
        })?;
        for (cell, &given) in self.givens.iter() {
            for (place, symbol) in
                (1..=order as u32).enumerate().filter(|&(_, symbol)| given == 0 || given == symbol)
            {
                builder.option(
                    (cell, symbol),
                    [cells[cell], in_row.row(cell.row)[place], in_column.row(cell.column)[place]],
                )?;
            }
        }
        Ok(builder.build())
    }

    fn contradiction(&self) -> Option<String> {
        clash(&self.givens, &self.symbols)
    }

    fn symmetries(&self) -> Result<Vec<Symmetry<'_, (Cell, u32)>>, Error> {
        Ok(LineGraph::new(&self.givens, LineRules { bands: [1, 1], transposes: false })
            .symmetries()?
            .0)
    }

    fn board(&self) -> Option<Drawing> {
        Some(Drawing::blank(self.givens.rows(), self.order()))
    }

    fn footprint(&self, placed: &(Cell, u32)) -> Option<Footprint> {
        Footprint::of_number(placed, format!("symbol {}", self.symbols.of(placed.1)))
    }

    fn draw_unsolved(&self) -> Option<Drawing> {
        Some(self.draw(&self.givens))
    }

    fn cell_clues(&self) -> Option<CellClues<Self>> {
        Some(CellClues::new(self.givens.clone(), |own, givens| Self {
            givens,
            symbols: own.symbols.clone(),
        }))
    }

    fn name_move(&self, (cell, symbol): &(Cell, u32)) -> Option<String> {
        Some(format!("{cell}={}", self.symbols.of(*symbol)))
    }

    fn name_item(&self, name: &str) -> Option<String> {
        names::item(name, |symbol| format!("symbol {}", self.symbols.of(symbol)))
    }

    fn name_group(&self, names: &[&str]) -> Option<String> {
        names::group(names)
    }

    fn decode(&self, moves: Vec<(Cell, u32)>) -> Table<u32> {
        Table::filled(self.givens.rows(), self.order(), moves)
    }

    fn check(&self, table: &Table<u32>) -> Result<(), String> {
        table.keeps(&self.givens)?;
        table.within(1, self.order())?;
        clash(table, &self.symbols).map_or(Ok(()), Err)
    }

    fn draw(&self, table: &Table<u32>) -> Drawing {
        let square = |cell, &number: &u32| {
            Square::in_symbols(number, &self.symbols).given(self.givens[cell] != 0)
        };
        Drawing::grid(table.map(square))
    }
}
