//! Survo puzzles: put 1 to mn into an m x n table so that rows and columns have the given sums.
//!
//! An option is a line (a row or a column) with a set of numbers that has the line's length and
//! sum. Each number lies in one row and in one column, and each pair of numbers shares at most one
//! line. So a row and a column share exactly one number, which is their cell's.

mod partitions;
mod read;
mod symmetry;
mod words;

use quadrille_engine::{Builder, ItemId, Problem};
use smallvec::SmallVec;

use crate::drawing::Drawing;
use crate::model::refuse;
use crate::{Cell, CellClues, Error, Model, Symmetry, Table};
use partitions::Partitions;

/// The most cells in a row or a column.
pub const MAX_SIDE: usize = 40;
/// The most cells in a table.
pub const MAX_CELLS: usize = 400;
/// The most options in a puzzle's encoding.
pub const MAX_OPTIONS: u64 = 2_000_000;
/// The most uses of items in it, which binds sooner where lines are long.
const MAX_ENTRIES: u64 = 50_000_000;

/// A Survo puzzle, open or with givens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Survo {
    givens: Table<u32>,
    row_sums: Vec<u32>,
    column_sums: Vec<u32>,
}

/// A row or a column, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Line {
    Row(usize),
    Column(usize),
}

/// A line with the set of numbers in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Filling {
    line: Line,
    numbers: SmallVec<[u16; 8]>,
}

/// What a line has and lacks.
struct Gap {
    line: Line,
    givens: SmallVec<[u16; 8]>,
    blanks: usize,
    /// What the blanks must add up to; none if the givens are already too much.
    rest: Option<usize>,
}

impl Survo {
    /// A puzzle without givens.
    pub fn open(row_sums: Vec<u32>, column_sums: Vec<u32>) -> Result<Self, Error> {
        check_size(row_sums.len(), column_sums.len())?;
        Ok(Self {
            givens: Table::filled(row_sums.len(), column_sums.len(), []),
            row_sums,
            column_sums,
        })
    }

    /// Gives numbers; 0 is an empty cell.
    pub fn with_givens(self, givens: Table<u32>) -> Result<Self, Error> {
        if (givens.rows(), givens.columns()) != (self.row_sums.len(), self.column_sums.len()) {
            refuse!("the givens need a row for each row sum and a column for each column sum");
        }
        givens.within(0, self.cells()).map_err(Error::Invalid)?;
        Ok(Self { givens, ..self })
    }

    fn cells(&self) -> usize {
        self.givens.values().len()
    }

    /// Each line, with its sum and its numbers in `table`.
    fn lines(&self, table: &Table<u32>) -> impl Iterator<Item = (Line, u32, Vec<u32>)> {
        let rows = self.row_sums.iter().enumerate();
        let columns = self.column_sums.iter().enumerate();
        rows.map(|(row, &sum)| (Line::Row(row), sum, table.row(row).to_vec())).chain(columns.map(
            |(column, &sum)| (Line::Column(column), sum, table.column(column).copied().collect()),
        ))
    }

    fn gaps(&self) -> Vec<Gap> {
        let gap = |(line, sum, numbers): (Line, u32, Vec<u32>)| {
            let givens: SmallVec<_> = numbers
                .iter()
                .filter(|&&number| number != 0)
                .map(|&number| number as u16)
                .collect();
            let rest = sum.checked_sub(numbers.iter().sum()).map(|rest| rest as usize);
            Gap { line, blanks: numbers.len() - givens.len(), givens, rest }
        };
        self.lines(&self.givens).map(gap).collect()
    }

    /// The numbers that are not given, in ascending order.
    fn free_numbers(&self) -> Vec<u16> {
        (1..=self.cells() as u16)
            .filter(|&number| !self.givens.values().contains(&number.into()))
            .collect()
    }
}

fn check_size(rows: usize, columns: usize) -> Result<(), Error> {
    if rows.min(columns) == 0 || rows.max(columns) > MAX_SIDE || rows * columns > MAX_CELLS {
        refuse!(
            "a table has 1 to {MAX_SIDE} cells a side and at most {MAX_CELLS} in all, and {rows}x{columns} does not"
        );
    }
    Ok(())
}

/// Refuses an encoding that would be too large, before any of it is built.
fn check_options(gaps: &[Gap], partitions: &Partitions) -> Result<(), Error> {
    let (mut options, mut entries) = (0_u64, 0_u64);
    for gap in gaps {
        let sets = gap.rest.map_or(0, |rest| partitions.count(gap.blanks, rest));
        let length = (gap.blanks + gap.givens.len()) as u64;
        options = options.saturating_add(sets);
        entries = entries.saturating_add(sets.saturating_mul(1 + length * (length + 1) / 2));
    }
    if options > MAX_OPTIONS || entries > MAX_ENTRIES {
        let at_least = if options == u64::MAX { "over " } else { "" };
        refuse!(
            "the lines can be filled in {at_least}{options} ways, and the limit is {MAX_OPTIONS} options \
             ({MAX_ENTRIES} uses of items); give more numbers"
        );
    }
    Ok(())
}

impl std::fmt::Display for Line {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Row(row) => write!(f, "row {}", row + 1),
            Self::Column(column) => write!(f, "column {}", column + 1),
        }
    }
}

impl Model for Survo {
    type Move = Filling;
    type Solution = Table<u32>;

    fn encode(&self) -> Result<Problem<Filling>, Error> {
        let gaps = self.gaps();
        let partitions = Partitions::new(
            self.free_numbers(),
            gaps.iter().map(|gap| gap.blanks).fold(0, usize::max),
        );
        check_options(&gaps, &partitions)?;

        let mut builder = Builder::new();
        let mut declare = |names: &mut dyn Iterator<Item = String>| -> Result<Vec<ItemId>, Error> {
            Ok(names.map(|name| builder.primary(name)).collect::<Result<_, _>>()?)
        };
        let lines = declare(&mut gaps.iter().map(|gap| gap.line.to_string().replace(' ', "-")))?;
        let in_row = declare(&mut (1..=self.cells()).map(|number| format!("{number}-in-row")))?;
        let in_column =
            declare(&mut (1..=self.cells()).map(|number| format!("{number}-in-column")))?;
        let mut pairs: Table<Option<ItemId>> = Table::from_fn(self.cells(), self.cells(), |_| None);

        for (gap, line_item) in gaps.iter().zip(lines) {
            let Some(rest) = gap.rest else { continue };
            let placed = if matches!(gap.line, Line::Row(_)) { &in_row } else { &in_column };
            partitions.try_for_each(gap.blanks, rest, &mut |chosen| {
                let mut numbers = gap.givens.clone();
                numbers.extend_from_slice(chosen);
                numbers.sort_unstable();
                let mut items: SmallVec<[ItemId; 32]> = SmallVec::from_slice(&[line_item]);
                items.extend(numbers.iter().map(|&number| placed[usize::from(number) - 1]));
                for (place, &high) in numbers.iter().enumerate() {
                    for &low in &numbers[..place] {
                        items.push(
                            match &mut pairs
                                [Cell { row: usize::from(high) - 1, column: usize::from(low) - 1 }]
                            {
                                Some(pair) => *pair,
                                new => *new.insert(builder.secondary(format!("{low}&{high}"))?),
                            },
                        );
                    }
                }
                builder.option(Filling { line: gap.line, numbers }, items).map(drop)
            })?;
        }
        Ok(builder.build())
    }

    fn contradiction(&self) -> Option<String> {
        let total = |sums: &[u32]| sums.iter().map(|&sum| u64::from(sum)).sum::<u64>();
        let (rows, columns, cells) =
            (total(&self.row_sums), total(&self.column_sums), self.cells());
        let numbers = (cells * (cells + 1) / 2) as u64;
        if rows != numbers || columns != numbers {
            return Some(format!(
                "the row sums total {rows} and the column sums {columns}, but the numbers 1 to {cells} total {numbers}"
            ));
        }
        if let Some((first, second)) = self.givens.repeat(cells, 1, |_| 0) {
            return Some(format!("{first} and {second} both hold {}", self.givens[first]));
        }
        let free = self.free_numbers();
        let sum =
            |numbers: &[u16]| numbers.iter().map(|&number| usize::from(number)).sum::<usize>();
        let in_reach = |gap: &Gap| {
            let reach = sum(&free[..gap.blanks])..=sum(&free[free.len() - gap.blanks..]);
            gap.rest.is_some_and(|rest| reach.contains(&rest))
        };
        let gap = self.gaps().into_iter().find(|gap| !in_reach(gap))?;
        Some(format!("the sum of {} is out of reach of the numbers that are left", gap.line))
    }

    fn symmetries(&self) -> Result<Vec<Symmetry<'_, Filling>>, Error> {
        Ok(self.line_swaps())
    }

    fn cell_clues(&self) -> Option<CellClues<Self>> {
        Some(CellClues {
            givens: self.givens.clone(),
            with_givens: |own, givens| Self { givens, ..own.clone() },
            numbers: |table| table,
            witness: |Filling { line, numbers }, (cell, number)| {
                let lines = [Line::Row(cell.row), Line::Column(cell.column)];
                lines
                    .iter()
                    .position(|own| own == line)
                    .filter(|_| numbers.contains(&(number as u16)))
            },
            symbols: None,
        })
    }

    fn name_move(&self, filling: &Filling) -> Option<String> {
        Some(words::of_filling(filling))
    }

    fn name_items(&self, names: &[&str]) -> Option<String> {
        if let [name] = names { words::of_item(name) } else { None }
    }

    fn decode(&self, fillings: Vec<Filling>) -> Table<u32> {
        let mut places = vec![Cell { row: 0, column: 0 }; self.cells()];
        for Filling { line, numbers } in fillings {
            for number in numbers {
                let place = &mut places[usize::from(number) - 1];
                match line {
                    Line::Row(row) => place.row = row,
                    Line::Column(column) => place.column = column,
                }
            }
        }
        Table::filled(self.givens.rows(), self.givens.columns(), places.into_iter().zip(1..))
    }

    fn check(&self, table: &Table<u32>) -> Result<(), String> {
        table.keeps(&self.givens)?;
        table.is_permutation()?;
        let wrong = self.lines(table).find(|(_, sum, numbers)| numbers.iter().sum::<u32>() != *sum);
        wrong.map_or(Ok(()), |(line, ..)| Err(format!("{line} has the wrong sum")))
    }

    fn draw(&self, table: &Table<u32>) -> Drawing {
        Drawing::numbers(table, &self.givens)
            .with_sums(self.row_sums.clone(), self.column_sums.clone())
    }
}
