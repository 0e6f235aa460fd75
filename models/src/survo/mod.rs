//! Survo puzzles: put 1 to mn into an m x n table so that rows and columns have the given sums.
//!
//! An option is a line (a row or a column) with a set of numbers that has the line's length and
//! sum. Each number lies in one row and in one column, and each pair of numbers shares at most one
//! line. So a row and a column share exactly one number, which is their cell's.

mod analysis;
mod bounds;
mod branches;
mod census;
mod game;
mod gaps;
mod generate;
mod hull;
mod kernel;
mod local_search;
mod partitions;
#[doc(hidden)]
pub mod questions;
mod rating;
mod read;
mod sets;
mod steps;
mod swapping;
mod symmetry;
mod words;

use quadrille_engine::{Budget, Builder, ItemId, Problem, Verdict};
use smallvec::SmallVec;

use crate::drawing::{Drawing, Square};
use crate::error::{graded, refuse};
use crate::model::KernelSolutions;
use crate::{Cell, CellClues, Error, Model, Runner, SearchResult, Symmetry, Table};
pub use census::Census;
#[doc(hidden)]
pub use game::{Game, Reply};
use gaps::{Gap, RowOrColumn};
pub use generate::Generator;
use kernel::MAX_BLANKS;
pub use partitions::partitions;
pub use rating::Rating;
use sets::Sets;
pub use swapping::Stage;

/// The most cells in a row or a column.
pub const MAX_SIDE: usize = 40;
/// The most cells in a table.
pub const MAX_CELLS: usize = 400;

/// A Survo puzzle, open or with givens.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Survo {
    givens: Table<u32>,
    row_sums: Vec<u32>,
    column_sums: Vec<u32>,
}

/// A line with the set of numbers in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Filling {
    line: RowOrColumn,
    numbers: SmallVec<[u16; 8]>,
}

impl Filling {
    /// The line, such as `row 2`.
    pub fn line(&self) -> String {
        self.line.to_string()
    }

    /// The numbers.
    pub fn numbers(&self) -> impl ExactSizeIterator<Item = u32> {
        self.numbers.iter().map(|&number| number.into())
    }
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

    /// The given numbers, with 0 in each empty cell.
    pub fn givens(&self) -> &Table<u32> {
        &self.givens
    }

    /// The sums of the rows, from the top.
    pub fn row_sums(&self) -> &[u32] {
        &self.row_sums
    }

    /// The sums of the columns, from the left.
    pub fn column_sums(&self) -> &[u32] {
        &self.column_sums
    }

    /// The puzzle itself, unsolved. Its text and its line both [read](Self::read) back.
    pub fn drawing(&self) -> Drawing {
        let square = |_, &given: &u32| match given {
            0 => Square::empty(),
            given => Square::number(given).given(true),
        };
        let squares = self.givens.map(square);
        let rows = self.row_sums.iter().enumerate();
        let rows = rows.map(|(row, sum)| format!("{} {sum} / ", spaced(squares.row(row))));
        let line = rows.chain([spaced(&self.column_sums)]).collect();
        Drawing::grid(squares)
            .with_sums(self.row_sums.clone(), self.column_sums.clone())
            .with_line(line)
    }

    /// The totals of the row sums, of the column sums and of the numbers.
    fn totals(&self) -> [u64; 3] {
        let total = |sums: &[u32]| sums.iter().map(|&sum| u64::from(sum)).sum();
        [total(&self.row_sums), total(&self.column_sums), total_up_to(self.cells())]
    }

    /// Those in words, unless they agree.
    fn wrong_totals(&self) -> Option<String> {
        let ([rows, columns, numbers], cells) = (self.totals(), self.cells());
        (rows != numbers || columns != numbers).then(|| {
            format!("the row sums total {rows} and the column sums {columns}, but the numbers 1 to {cells} total {numbers}")
        })
    }

    fn cells(&self) -> usize {
        self.givens.values().len()
    }
}

fn total_up_to(last: usize) -> u64 {
    (last * (last + 1) / 2) as u64
}

fn spaced(values: &[impl ToString]) -> String {
    values.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

fn check_size(rows: usize, columns: usize) -> Result<(), Error> {
    if rows.min(columns) == 0 || rows.max(columns) > MAX_SIDE || rows * columns > MAX_CELLS {
        refuse!(
            "a table has 1 to {MAX_SIDE} cells a side and at most {MAX_CELLS} in all, and {rows}x{columns} does not"
        );
    }
    Ok(())
}

impl Model for Survo {
    type Move = Filling;
    type Solution = Table<u32>;

    fn encode(&self) -> Result<Problem<Filling>, Error> {
        let bounded = |refusal| Sets::within(self, &self.bounds().ok_or(refusal)?).within_limits();
        let sets = Sets::all(self).within_limits().or_else(bounded)?;
        let mut builder = Builder::new();
        let mut declare = |names: &mut dyn Iterator<Item = String>| -> Result<Vec<ItemId>, Error> {
            Ok(names.map(|name| builder.primary(name)).collect::<Result<_, _>>()?)
        };
        let lines =
            declare(&mut sets.lines().map(|(gap, _)| gap.line.to_string().replace(' ', "-")))?;
        let in_row = declare(&mut (1..=self.cells()).map(|number| format!("{number}-in-row")))?;
        let in_column =
            declare(&mut (1..=self.cells()).map(|number| format!("{number}-in-column")))?;
        let mut pairs: Table<Option<ItemId>> = Table::from_fn(self.cells(), self.cells(), |_| None);

        for ((gap, partitions), line_item) in sets.lines().zip(lines) {
            let placed = if matches!(gap.line, RowOrColumn::Row(_)) { &in_row } else { &in_column };
            gap.try_for_each(partitions, &mut |chosen| {
                let numbers = gap.filled_with(chosen);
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
        if let Some(totals) = self.wrong_totals() {
            return Some(totals);
        }
        if let Some((first, second)) = self.givens.repeat(self.cells(), 1, |_| 0) {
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

    fn kernel_solutions(
        &self,
        wanted: usize,
        budget: &Budget,
    ) -> Option<KernelSolutions<Table<u32>>> {
        let is_apt = self.contradiction().is_none() && self.free_cells().count() <= MAX_BLANKS;
        is_apt.then(|| self.few(wanted, budget))
    }

    fn symmetries(&self) -> Result<Vec<Symmetry<'_, Filling>>, Error> {
        Ok(self.line_swaps())
    }

    fn draw_unsolved(&self) -> Option<Drawing> {
        Some(self.drawing())
    }

    fn grade(&self, runner: &mut Runner<Self>) -> Result<String, Error> {
        graded(runner.verdict(self)?)?;
        let result;
        (result, runner.stats) = self.rate(0, &runner.settings.after(runner.stats))?;
        let verdict = match result {
            SearchResult::Found(rating) => Verdict::Unique("★".repeat(rating.stars() as usize)),
            SearchResult::None => Verdict::None,
            SearchResult::Unknown(stop) => Verdict::Unknown(stop),
        };
        graded(verdict)
    }

    fn cell_clues(&self) -> Option<CellClues<Self>> {
        Some(CellClues {
            givens: self.givens.clone(),
            with_givens: |own, givens| Self { givens, ..own.clone() },
            numbers: |table| table,
            witness: |Filling { line, numbers }, (cell, number)| {
                let lines = [RowOrColumn::Row(cell.row), RowOrColumn::Column(cell.column)];
                lines
                    .iter()
                    .position(|own| own == line)
                    .filter(|_| numbers.contains(&(number as u16)))
            },
            symbols: None,
        })
    }

    fn name_move(&self, filling: &Filling) -> Option<String> {
        Some(words::move_in_words(filling))
    }

    fn name_item(&self, name: &str) -> Option<String> {
        words::item_in_words(name)
    }

    fn decode(&self, fillings: Vec<Filling>) -> Table<u32> {
        let mut places = vec![Cell { row: 0, column: 0 }; self.cells()];
        for Filling { line, numbers } in fillings {
            for number in numbers {
                let place = &mut places[usize::from(number) - 1];
                match line {
                    RowOrColumn::Row(row) => place.row = row,
                    RowOrColumn::Column(column) => place.column = column,
                }
            }
        }
        Table::filled(self.givens.rows(), self.givens.columns(), places.into_iter().zip(1..))
    }

    fn check(&self, table: &Table<u32>) -> Result<(), String> {
        table.keeps(&self.givens)?;
        table.check_permutation()?;
        let wrong = self.lines(table).find(|(_, sum, numbers)| numbers.iter().sum::<u32>() != *sum);
        wrong.map_or(Ok(()), |(line, ..)| Err(format!("{line} has the wrong sum")))
    }

    fn draw(&self, table: &Table<u32>) -> Drawing {
        Drawing::numbers(table, &self.givens)
            .with_sums(self.row_sums.clone(), self.column_sums.clone())
    }
}
