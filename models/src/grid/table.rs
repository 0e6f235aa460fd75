//! Rectangles of values, and the places in them.

use std::fmt;
use std::ops::{Index, IndexMut};

/// A place in a [`Table`], counted from 0. It prints counted from 1, as `r1c2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// From the top.
    pub row: usize,
    /// From the left.
    pub column: usize,
}

impl Cell {
    /// The cell in a row and a column.
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// The cells of a rectangle, in reading order.
    pub fn all(rows: usize, columns: usize) -> impl Iterator<Item = Self> + Clone {
        (0..rows).flat_map(move |row| (0..columns).map(move |column| Self { row, column }))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row as u128 + 1, self.column as u128 + 1)
    }
}

/// A rectangle of values. Indexing panics on a cell, a row or a column outside it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Table<T> {
    rows: usize,
    columns: usize,
    values: Vec<T>,
}

impl<T> Table<T> {
    /// A table with a value computed for each cell, in reading order.
    pub fn from_fn(rows: usize, columns: usize, value: impl FnMut(Cell) -> T) -> Self {
        let mut values = Vec::with_capacity(rows * columns);
        Cell::all(rows, columns).map(value).for_each(|value| values.push(value));
        Self { rows, columns, values }
    }

    /// Like [`Self::from_fn`], and stops at the first error.
    pub fn try_from_fn<E>(
        rows: usize,
        columns: usize,
        value: impl FnMut(Cell) -> Result<T, E>,
    ) -> Result<Self, E> {
        Ok(Self {
            rows,
            columns,
            values: Cell::all(rows, columns).map(value).collect::<Result<_, _>>()?,
        })
    }

    /// A table of whole rows of this length, which is not 0.
    pub(crate) fn from_values(columns: usize, values: Vec<T>) -> Self {
        assert!(values.len().is_multiple_of(columns));
        Self { rows: values.len() / columns, columns, values }
    }

    /// A table of rows, unless they differ in length.
    pub fn from_rows(rows: Vec<Vec<T>>) -> Option<Self> {
        let columns = rows.first().map_or(0, Vec::len);
        let is_rectangle = rows.iter().all(|row| row.len() == columns);
        is_rectangle.then(|| Self {
            rows: rows.len(),
            columns,
            values: rows.into_iter().flatten().collect(),
        })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The values, in reading order.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// A cell's value, unless the cell is outside.
    pub fn get(&self, cell: Cell) -> Option<&T> {
        (cell.row < self.rows && cell.column < self.columns).then(|| &self[cell])
    }

    /// The values of one row.
    pub fn row(&self, row: usize) -> &[T] {
        &self.values[row * self.columns..][..self.columns]
    }

    /// The values of one column.
    pub fn column(&self, column: usize) -> impl Iterator<Item = &T> {
        (0..self.rows).map(move |row| &self[Cell { row, column }])
    }

    /// Each cell with its value, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, &T)> {
        Cell::all(self.rows, self.columns).zip(&self.values)
    }

    /// A table of the same size, with each value replaced.
    pub fn map<U>(&self, mut replace: impl FnMut(Cell, &T) -> U) -> Table<U> {
        Table::from_fn(self.rows, self.columns, |cell| replace(cell, &self[cell]))
    }

    fn offset(&self, Cell { row, column }: Cell) -> usize {
        assert!(row < self.rows && column < self.columns, "the cell is outside the table");
        row * self.columns + column
    }
}

/// A table of numbers from 1, in which 0 is an empty cell.
impl Table<u32> {
    /// An empty table with some numbers put in.
    pub(crate) fn filled(
        rows: usize,
        columns: usize,
        numbers: impl IntoIterator<Item = (Cell, u32)>,
    ) -> Self {
        let mut table = Self { rows, columns, values: vec![0; rows * columns] };
        numbers.into_iter().for_each(|(cell, number)| table[cell] = number);
        table
    }

    /// The cells that are not empty, with their numbers.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = (Cell, u32)> {
        self.iter().map(|(cell, &number)| (cell, number)).filter(|&(_, number)| number != 0)
    }

    /// This table with two numbers in each other's places.
    pub(crate) fn swapped(&self, one: u32, other: u32) -> Self {
        self.map(|_, &own| if own == one || own == other { one + other - own } else { own })
    }

    /// Checks that this table has the size of `givens`, and each of its numbers in place.
    pub(crate) fn keeps(&self, givens: &Self) -> Result<(), String> {
        if (self.rows, self.columns) != (givens.rows, givens.columns) {
            return Err("the grid has the wrong size".into());
        }
        // A pass without jumps is quick, and nearly always enough.
        let pairs = self.values.iter().zip(&givens.values);
        if pairs.fold(0, |any, (own, &given)| any | if given == 0 { 0 } else { own ^ given }) == 0 {
            return Ok(());
        }
        let changed = givens.numbers().find(|&(cell, given)| self[cell] != given);
        changed.map_or(Ok(()), |(cell, _)| Err(format!("the given at {cell} has changed")))
    }

    /// Checks that every cell has a number from `least` to `most`.
    pub(crate) fn within(&self, least: u32, most: usize) -> Result<(), String> {
        let greatest = u32::try_from(most).unwrap_or(u32::MAX);
        // A stray number leaves a sign bit, which a pass without comparisons finds.
        let signs =
            |number: u32| number | number.wrapping_sub(least) | greatest.wrapping_sub(number);
        if self.values.iter().fold(least, |all, &number| all | signs(number)).cast_signed() >= 0 {
            return Ok(());
        }
        let stray = self.iter().find(|&(_, number)| !(least..=greatest).contains(number));
        stray.map_or(Ok(()), |(cell, number)| {
            Err(format!("{cell} holds {number}, which is not from 1 to {most}"))
        })
    }

    /// Checks that the table has each number from 1 to its size once.
    pub(crate) fn check_permutation(&self) -> Result<(), String> {
        self.within(1, self.values.len())?;
        let repeat = self.repeat(self.values.len(), 1, |_| 0);
        repeat.map_or(Ok(()), |(first, second)| {
            Err(format!("{first} and {second} hold the same number"))
        })
    }

    /// The first two cells that have the same number and the same house, where `house` puts each
    /// cell in one of `houses`. No number may exceed `most`.
    pub(crate) fn repeat(
        &self,
        most: usize,
        houses: usize,
        house: impl Fn(Cell) -> usize,
    ) -> Option<(Cell, Cell)> {
        let mut seen = fixedbitset::FixedBitSet::with_capacity(houses * most);
        let key = |(cell, number): (Cell, u32)| house(cell) * most + number as usize - 1;
        let second = self.numbers().find(|&entry| seen.put(key(entry)))?;
        let first = self.numbers().find(|&entry| key(entry) == key(second))?;
        Some((first.0, second.0))
    }
}

impl<T> Index<Cell> for Table<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.values[self.offset(cell)]
    }
}

impl<T> IndexMut<Cell> for Table<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        let offset = self.offset(cell);
        &mut self.values[offset]
    }
}
