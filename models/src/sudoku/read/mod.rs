//! What the cells of a Sudoku mean.

mod alphabet;
mod rules;

use std::io::Read;
use std::str::FromStr;
use std::sync::Arc;

use quadrille_engine::text::ReadError;

use super::{Rules, Sudoku, Variant, bit};
use crate::reading::grids::{Expected, Grid, Grids, has_all_places, is_blank};
use crate::{BoxShape, Records, Symbols, Table};

/// Reads Sudokus in any usual layout, with what is known of them beforehand.
///
/// ```
/// use quadrille_models::sudoku::{Reader, Rules};
///
/// let text = "id,puzzle\n7,1...............\n";
/// let record = Reader::new().rules(Rules::new().diagonal()).read(text.as_bytes()).next().unwrap()?;
/// assert_eq!((record.line, record.puzzle?.shape().side()), (2, 4));
/// # Ok::<(), quadrille_models::engine::text::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Reader {
    shape: Option<BoxShape>,
    symbols: Option<Symbols>,
    rules: Rules,
}

/// Parses a text that has exactly one puzzle.
impl FromStr for Sudoku {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::read(text.as_bytes()).only()
    }
}

impl Sudoku {
    /// Reads classic puzzles, as a [`Reader`] does that is told nothing.
    pub fn read<'a>(input: impl Read + Send + 'a) -> Records<'a, Self> {
        Reader::new().read(input)
    }
}

impl Reader {
    /// A reader of classic puzzles, which takes their size, boxes and symbols from the text.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fixes the boxes. Otherwise they follow the rules drawn in a grid, or are nearest to square.
    pub fn shape(self, shape: BoxShape) -> Self {
        Self { shape: Some(shape), ..self }
    }

    /// Fixes the symbols, and with their number the size.
    pub fn symbols(self, symbols: Symbols) -> Self {
        Self { symbols: Some(symbols), ..self }
    }

    /// Puts every puzzle under some rules.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// The puzzles of an input.
    pub fn read<'a>(&self, input: impl Read + Send + 'a) -> Records<'a, Sudoku> {
        let side = self.symbols.as_ref().map(Symbols::count).or(self.rules.side());
        let side = side.filter(|side| (1..=BoxShape::MAX_SIDE).contains(side));
        let (shape, symbols) = (self.shape, self.symbols.clone());
        let mut grids = Grids::new(Expected { shape, side, symbols, is_free: false });
        let mut reading = Reading { reader: self.clone(), symbols: None, variant: None };
        let plain = BoxShape::new(3, 3).ok().filter(|&plain| {
            self.symbols.is_none()
                && shape.map_or(side.is_none_or(|side| side == 9), |it| it == plain)
        });
        let plain = plain.and_then(|shape| Some((shape, reading.variant(shape).ok()?)));
        Records::new(input, move |source| {
            let quick = plain.as_ref().and_then(|(shape, variant)| {
                grids.next_plain(source, |cells| {
                    let givens = cells.iter().map(|cell| u32::from(cell.saturating_sub(b'0')));
                    let puzzle = Sudoku::plain(*shape, Table::from_values(9, givens.collect()));
                    Sudoku { variant: variant.clone(), ..puzzle }
                })
            });
            quick.or_else(|| Some(grids.next(source)?.and_then(|grid| reading.puzzle(&grid))))
        })
    }
}

/// A reader, with what it keeps from one puzzle for the next.
struct Reading {
    reader: Reader,
    symbols: Option<Symbols>,
    variant: Option<(BoxShape, Option<Arc<Variant>>)>,
}

impl Reading {
    fn variant(&mut self, shape: BoxShape) -> Result<Option<Arc<Variant>>, crate::Error> {
        let known = self.variant.take().filter(|&(own, _)| own == shape);
        let variant =
            known.map_or_else(|| Variant::new(shape, &self.reader.rules), |it| Ok(it.1))?;
        Ok(self.variant.insert((shape, variant)).1.clone())
    }

    fn puzzle(&mut self, grid: &Grid) -> Result<Sudoku, ReadError> {
        let symbols = self.reader.symbols.clone();
        let symbols = symbols.unwrap_or_else(|| alphabet::of(grid, self.symbols.as_ref()));
        let side = grid.shape.side();
        let zero_is_blank = self.reader.symbols.is_none() && alphabet::has_blank_zeros(grid);
        let limit =
            if grid.may_be_row() { ". If this line is a row, the limit is 36x36" } else { "" };
        let sets = grid.interpret(|_, text| {
            let set = match grid.has_all_places || has_all_places(text, side) {
                true => places(text, &symbols).ok_or("each candidate has its own place, in order")?,
                false if zero_is_blank && text == "0" => u64::MAX,
                false => cell(text, &symbols, side).ok_or_else(|| {
                    format!(
                        "a {side}x{side} grid has the symbols {}, and `.` for a blank; name others with --symbols{}",
                        symbols.first(side),
                        limit,
                    )
                })?,
            };
            Ok(set)
        })?;
        self.symbols = Some(symbols.clone());
        let is_given = |set: u64| set.is_power_of_two();
        let givens = sets.map(|_, &set| if is_given(set) { set.trailing_zeros() + 1 } else { 0 });
        let variant = self.variant(grid.shape).map_err(|error| grid.error(error))?;
        let mut puzzle = Sudoku { variant, ..Sudoku::plain(grid.shape, givens) };
        if sets.values().iter().any(|&set| set != u64::MAX && !is_given(set)) {
            puzzle = puzzle
                .with_candidates(|at, number| is_given(sets[at]) || sets[at] & bit(number) != 0);
        }
        puzzle.with_symbols(symbols).map_err(|error| grid.error(error))
    }
}

/// The numbers that a cell's text allows: one, its pencil marks, or for a blank all.
fn cell(text: &str, symbols: &Symbols, side: usize) -> Option<u64> {
    let one = |text: &str| symbols.parse(text).filter(|&number| number as usize <= side).map(bit);
    let text = text.strip_suffix(".0").unwrap_or(text);
    if let Some(set) = one(text) {
        return Some(set);
    }
    if is_blank(text) {
        return Some(u64::MAX);
    }
    // In an `.sdx` file, `u` marks what the player has filled in.
    if let Some(set) = text
        .strip_prefix('u')
        .filter(|_| symbols.number('u').is_none_or(|it| it as usize > side))
        .and_then(one)
    {
        return Some(set);
    }
    let add = |set: u64, mark: &str| one(mark).filter(|own| set & own == 0).map(|own| set | own);
    match text.contains(['|', ',']) {
        true => text.split(['|', ',']).try_fold(0, add),
        false if symbols.are_decimal() => None,
        false => text.matches(|_| true).try_fold(0, add),
    }
}

/// The candidates of a cell that has a character for each number.
fn places(text: &str, symbols: &Symbols) -> Option<u64> {
    (1..).zip(text.matches(|_| true)).try_fold(0, |set, (number, mark)| match symbols.parse(mark) {
        Some(own) if own == number => Some(set | bit(number)),
        _ => is_blank(mark).then_some(set),
    })
}
