//! A grid as it was written, and what is known of grids beforehand.

use std::fmt;

use quadrille_engine::text::ReadError;

use crate::reading::signs::{has_letters, is_open, words};
use crate::reading::{Cut, Row, is_gap};
use crate::{BoxShape, Cell, Symbols, Table};

#[derive(Clone, Debug)]
pub(crate) struct Grid<'a> {
    pub(crate) shape: BoxShape,
    /// One that has all cells, or one for each row. A plain line may have none.
    pub(crate) rows: &'a [Row],
    /// The cells, unless they are `plain`.
    pub(super) cells: Vec<&'a str>,
    /// The commonest form, which needs no cutting: 81 digits and dots. Otherwise it is empty.
    pub(crate) plain: &'a str,
}

impl<'a> Grid<'a> {
    /// The cells' texts, in reading order.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.plain.matches(|_| true).chain(self.cells.iter().copied())
    }

    /// Gives each cell a value. `meaning` refuses a text with the cure.
    pub(crate) fn interpret<T>(
        &self,
        mut meaning: impl FnMut(Cell, &str) -> Result<T, String>,
    ) -> Result<Table<T>, ReadError> {
        let mut texts = self.texts();
        Table::try_from_fn(self.shape.side(), self.shape.side(), |cell| {
            let text = texts.next().expect("a grid has all its cells");
            meaning(cell, text).map_err(|cure| {
                let cause = format!("{cell} cannot be `{text}`; {cure}");
                let row = self.rows.get(cell.row).or(self.rows.first());
                row.map_or(ReadError::new(&cause), |row| row.error(text, &cause))
            })
        })
    }

    /// An error about the whole grid.
    pub(crate) fn error(&self, cause: impl fmt::Display) -> ReadError {
        self.rows.first().map_or(ReadError::new(&cause), |row| row.blame(&cause))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Expected {
    pub(crate) shape: Option<BoxShape>,
    pub(crate) side: Option<usize>,
    pub(crate) symbols: Option<Symbols>,
    /// Whether any character may be a cell.
    pub(crate) is_free: bool,
    /// Whether only the separators of CSV part cells.
    pub(crate) is_csv: bool,
}

impl Expected {
    /// The ways to cut a row. Where several make a grid, the first is taken.
    pub(super) fn cuts(&self) -> impl Iterator<Item = Cut> + use<> {
        use Cut::{Characters, Columns, Compartments, JoinedWords, Words};
        let others = [Compartments, Words, JoinedWords, Characters, Columns];
        Cut::CSV.into_iter().chain((!self.is_csv).then_some(others).into_iter().flatten())
    }

    /// Whether a text could be a cell of a grid with this side, which may have letters or not.
    pub(super) fn is_cell(&self, text: &str, side: usize, has_letters: bool) -> bool {
        let letters = if has_letters { side.min(26) as u32 } else { 0 };
        let is_symbol = |c: char| match &self.symbols {
            _ if self.is_free || c.is_ascii_digit() => true,
            Some(symbols) => symbols.number(c).is_some(),
            None => c.is_ascii_alphabetic() && c as u32 & 31 <= letters,
        };
        let is_candidates = || {
            let mut marks = text.strip_prefix('u').unwrap_or(text).chars().filter(|&c| !is_gap(c));
            (side > 9 || marks.clone().is_sorted_by(|one, other| one < other))
                && marks.all(|c| is_symbol(c) && (c != '0' || side > 9))
        };
        // As in `1..4....9`.
        let is_placed = |(mark, own)| mark == own || mark == b'.';
        let has_places = || text.len() == side && text.bytes().zip(b'1'..=b'z').all(is_placed);
        let is_number = || side > 9 && text.parse().is_ok_and(|number: usize| number <= side);
        let are_marks = || is_candidates() || has_places() || text == "none";
        text.parse().is_ok_and(is_symbol)
            || is_open(text)
            || text.len() > 1 && (is_number() || are_marks())
    }

    /// How many of some texts could not be cells. A small grid has digits or letters, not both.
    pub(super) fn misfits(&self, texts: &[&str], side: usize) -> usize {
        let has_letters = side > 9 || !has_digits(texts);
        texts.iter().filter(|text| !self.is_cell(text, side, has_letters)).count()
    }
}

fn has_digits(texts: &[&str]) -> bool {
    texts.iter().any(|text| text.contains(|c| matches!(c, '1'..='9')))
}

/// The highest number or letter among some cells. Letters alone count from A.
pub(super) fn highest(texts: &[&str]) -> usize {
    let symbols = if has_digits(texts) { Symbols::default() } else { Symbols::letters(false) };
    let number = |text: &&str| symbols.parse(text).or(text.parse().ok());
    texts.iter().filter(|it| !is_open(it)).filter_map(number).max().unwrap_or(0) as usize
}

/// A row's cells, without the quotes, stars and decimal points around them.
pub(super) fn cells(cut: Cut, text: &str) -> Option<Vec<&str>> {
    let mut cells = cut.cells(text)?;
    if cut == Cut::Characters {
        let lengths = Vec::from_iter(words(text).map(|word| word.chars().count()));
        // The full stop of a label such as `1.` is no blank.
        if matches!((&lengths[..], &cells[..]), ([2, 1 | 3.., ..], [it, ".", ..]) if *it != ".") {
            cells.remove(1);
        }
        // Prose has words of many lengths, and so has a row of totals.
        let is_even = lengths.windows(2).skip(1).all(|pair| pair[0] == pair[1]);
        let has_empty_fields = text.trim_matches(is_gap).contains(",,");
        return (is_even && !has_empty_fields || !has_letters(text) && !text.contains([',', ';']))
            .then_some(cells);
    }
    for cell in &mut cells {
        let is_slip = matches!((cut, *cell), (Cut::Fields(_), "&" | "!" | "/" | "\\" | "<" | ">"));
        let bare = if is_slip { *cell } else { cell.trim_matches(is_gap) };
        let number = bare.trim_matches('*').trim_end_matches(".0").trim_end_matches('.');
        *cell = if number.parse::<i64>().is_ok() { number } else { bare };
    }
    cells.retain(|cell| !cell.is_empty() || !matches!(cut, Cut::Words | Cut::JoinedWords));
    Some(cells)
}
