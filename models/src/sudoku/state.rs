//! The state grids: what the givens alone leave open, laid out to be pasted into a post.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::echelon::reduced;
use super::{Sudoku, bit};
use crate::bits::members;
use crate::error::refuse;
use crate::{BoxShape, Cell, Error, Table};

/// One of the state grids. All but the first are about one number, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum View {
    /// Each cell's given, or all numbers that no peer holds.
    Cells,
    /// `.` where the number is impossible, itself at its only place in a row, and otherwise `?`.
    Number(u32),
    /// For an empty cell that can take the number, how many of its peers cannot. For any other cell,
    /// one more than its peers.
    Neighbour(u32),
    /// That each house has the number once, as equations in reduced row echelon form.
    Linear(u32),
}

/// A state grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    entries: Table<String>,
    /// The boxes to rule, if it has any.
    shape: Option<BoxShape>,
}

impl Sudoku {
    /// The number that a symbol stands for in this puzzle.
    pub fn number(&self, symbol: &str) -> Option<u32> {
        self.symbols.parse(symbol).filter(|&number| number as usize <= self.side())
    }

    /// The symbol of each number, from 1.
    pub fn symbol_names(&self) -> Vec<String> {
        self.numbers().map(|number| self.symbols.of(number).to_string()).collect()
    }

    /// A state grid. A cell's peers are all that its rules keep it from equalling.
    pub fn state(&self, view: View) -> Result<State, Error> {
        self.refuse_constraints("a state grid shows only which cells must differ")?;
        let peers = self.peers();
        let sets = self.givens.map(|cell, &given| {
            let marks = self.candidates.as_ref().map_or(self.all_numbers(), |marks| marks[cell]);
            let free = peers[cell].iter().fold(marks, |free, &peer| free & !bit(self.givens[peer]));
            if given == 0 { free } else { bit(given) }
        });
        let fits = |cell: Cell, number| sets[cell] & bit(number) != 0;
        let entries = match view {
            View::Number(number) | View::Neighbour(number) | View::Linear(number)
                if !(1..=self.side()).contains(&(number as usize)) =>
            {
                refuse!("the grid has the numbers 1 to {}, and not {number}", self.side())
            }
            View::Cells => sets.map(|_, &set| {
                let symbols: Vec<String> =
                    members(set).map(|it| self.symbols.of(it + 1).to_string()).collect();
                if symbols.is_empty() { "none".into() } else { symbols.join("|") }
            }),
            View::Number(number) => sets.map(|cell, _| {
                let places =
                    sets.row(cell.row).iter().filter(|&set| set & bit(number) != 0).count();
                match (fits(cell, number), places) {
                    (false, _) => ".".into(),
                    (true, 1) => self.symbols.of(number).to_string(),
                    (true, _) => "?".into(),
                }
            }),
            View::Neighbour(number) => {
                peers.map(|cell, peers| match self.givens[cell] == 0 && fits(cell, number) {
                    true => peers.iter().filter(|&&peer| !fits(peer, number)).count().to_string(),
                    false => (peers.len() + 1).to_string(),
                })
            }
            View::Linear(number) => {
                let cells: Vec<Cell> =
                    self.shape.cells().filter(|&cell| fits(cell, number)).collect();
                let equations = Table::from_values(1, self.equations(&cells, number)?);
                return Ok(State { entries: equations, shape: None });
            }
        };
        let has_boxes = self.variant.as_ref().is_none_or(|it| it.layout().has_boxes);
        Ok(State { entries, shape: has_boxes.then_some(self.shape) })
    }

    fn equations(&self, cells: &[Cell], number: u32) -> Result<Vec<String>, Error> {
        let row = |house: &[Cell]| {
            cells.iter().map(|it| i64::from(house.contains(it))).chain([1]).collect()
        };
        let Some(rows) = reduced(self.houses().iter().map(|house| row(&house.cells)).collect())
        else {
            refuse!(
                "the coefficients of the linear system need more than 64 bits, which is the limit"
            );
        };
        let equation = |row: &Vec<num_rational::Ratio<i64>>| {
            let (total, coefficients) = row.split_last().expect("a row has a right side");
            let mut text = String::new();
            for (cell, own) in cells.iter().zip(coefficients).filter(|(_, own)| *own.numer() != 0) {
                text += if *own.numer() < 0 {
                    "-"
                } else if text.is_empty() {
                    ""
                } else {
                    "+"
                };
                let _ = match (own.numer().unsigned_abs(), own.denom()) {
                    (1, 1) => Ok(()),
                    (whole, 1) => write!(text, "{whole}"),
                    (above, below) => write!(text, "({above}/{below})"),
                };
                let _ = write!(
                    text,
                    "d[{},{},{}]",
                    cell.row + 1,
                    cell.column + 1,
                    self.symbols.of(number)
                );
            }
            format!("{} = {total}", if text.is_empty() { "0" } else { &text })
        };
        Ok(rows.iter().map(equation).collect())
    }
}

impl State {
    /// The cells' entries; or for the linear system, an equation in each row.
    pub fn entries(&self) -> &Table<String> {
        &self.entries
    }

    /// The entries between spaces, and the rows between ` / `.
    pub fn line(&self) -> String {
        let rows: Vec<String> =
            (0..self.entries.rows()).map(|row| self.entries.row(row).join(" ")).collect();
        rows.join(" / ")
    }

    /// The entries in columns, with rules between the boxes. Each line has its ending.
    pub fn text(&self) -> String {
        let (rows, columns) = (self.entries.rows(), self.entries.columns());
        let (band, stack) =
            self.shape.map_or((rows, columns), |shape| (shape.rows(), shape.columns()));
        let widest = |column| self.entries.column(column).map(|it| it.width()).fold(0, usize::max);
        let widths: Vec<usize> =
            (0..columns).map(|it| if columns > 1 { widest(it) } else { 0 }).collect();
        let line = |entries: Vec<String>, gap: &str, bar: &str| {
            entries.chunks(stack).map(|part| part.join(gap)).collect::<Vec<_>>().join(bar) + "\n"
        };
        let mut text = String::new();
        for row in 0..rows {
            if row > 0 && row % band == 0 {
                text += &line(widths.iter().map(|&width| "-".repeat(width)).collect(), "-", "-+-");
            }
            let padded = |(entry, width): (&String, &usize)| {
                " ".repeat(width.saturating_sub(entry.width())) + entry
            };
            text +=
                &line(self.entries.row(row).iter().zip(&widths).map(padded).collect(), " ", " | ");
        }
        text
    }
}
