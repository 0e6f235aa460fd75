//! What the cells of a Sudoku mean.

mod alphabet;
mod claims;
mod foreign;
mod puzzles;
mod rules;
mod solutions;

use std::io::Read;
use std::sync::Arc;

use quadrille_engine::text::{Line, ReadError};

use super::rules::Rule;
use super::{Rules, Sudoku, Variant, bit};
use crate::reading::grids::{Expected, Grid, Grids};
use crate::reading::signs::{has_letters, is_open, is_zero};
use crate::reading::{Cut, Layout};
use crate::{BoxShape, Cell, Error, Records, Symbols, Table};
use puzzles::Puzzles;
use solutions::SolutionSkipper;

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
        let (shape, side, symbols) = (self.shape, self.side(), self.symbols.clone());
        let mut reading = SudokuReading { reader: self.clone(), symbols: None, variant: None };
        let expected = Expected { shape, side, symbols, ..Expected::default() };
        let grids = Grids::new(expected, move |grid: &Grid<'_>| reading.puzzle(grid));
        let (mut puzzles, mut solutions) =
            (Puzzles::new(self.clone(), grids), SolutionSkipper::default());
        Records::new(input, Layout::Grids, move |source| {
            solutions.next_puzzle(&mut puzzles, source)
        })
        .claiming(claims::CLAIMS)
    }

    /// The grid without givens that has its boxes, symbols and rules. Unless those fix its side, that is
    /// the one given, or else 9.
    #[doc(hidden)]
    pub fn blank(&self, side: Option<usize>) -> Result<Sudoku, Error> {
        let side = side.filter(|_| self.side().is_none());
        self.with_givens(side.map(|it| Table::filled(it, it, [])), None)
    }

    /// The puzzle of rule lines that have no grid.
    fn on_blank(&self, lines: &[Line]) -> Result<Sudoku, ReadError> {
        let side = lines.iter().find_map(|line| Rules(vec![Rule::parse(line).ok()?]).side());
        rules::with_lines(self.blank(side).map_err(|error| lines[0].blame(error))?, lines)
    }

    /// A puzzle under its rules. The boxes are its own if it has any, or else these, or else the usual ones.
    fn with_givens(
        &self,
        givens: Option<Table<u32>>,
        shape: Option<BoxShape>,
    ) -> Result<Sudoku, Error> {
        let side = givens.as_ref().map(Table::rows).or(self.side()).unwrap_or(9);
        let shape = self.shape.or(shape).map_or_else(|| BoxShape::for_side(side), Ok)?;
        let puzzle = givens.map_or(Ok(Sudoku::empty(shape)), |it| Sudoku::new(shape, it))?;
        self.symbols
            .clone()
            .into_iter()
            .try_fold(puzzle.with_rules(self.rules.clone())?, Sudoku::with_symbols)
    }

    /// The side that its boxes, symbols or regions fix.
    fn side(&self) -> Option<usize> {
        let side = self.symbols.as_ref().map(Symbols::count).or(self.rules.side());
        self.shape
            .map(BoxShape::side)
            .or(side.filter(|side| (1..=BoxShape::MAX_SIDE).contains(side)))
    }
}

/// A reader, with what it keeps from one puzzle for the next.
struct SudokuReading {
    reader: Reader,
    symbols: Option<Symbols>,
    variant: Option<(BoxShape, Option<Arc<Variant>>)>,
}

impl SudokuReading {
    #[inline(always)]
    fn puzzle(&mut self, grid: &Grid<'_>) -> Result<Sudoku, ReadError> {
        if self.variant.as_ref().is_none_or(|&(shape, _)| shape != grid.shape) {
            let variant = Variant::new(grid.shape, &self.reader.rules);
            self.variant = Some((grid.shape, variant.map_err(|error| grid.error(error))?));
        }
        let variant = self.variant.as_ref().and_then(|(_, variant)| variant.clone());
        let may_strike = grid.rows.first().is_some_and(|row| row.text().starts_with(':'));
        if grid.plain.is_empty() || self.reader.symbols.is_some() || may_strike {
            return Ok(Sudoku { variant, ..self.classic(grid)? });
        }
        let givens = grid.plain[..81].bytes().map(|cell| u32::from(cell.saturating_sub(b'0')));
        Ok(Sudoku { variant, ..Sudoku::plain(grid.shape, Table::from_values(9, givens.collect())) })
    }

    fn classic(&mut self, grid: &Grid<'_>) -> Result<Sudoku, ReadError> {
        let struck = struck_candidates(grid)?;
        let symbols = self.reader.symbols.clone();
        let symbols = symbols.unwrap_or_else(|| alphabet::of(grid, self.symbols.as_ref()));
        let side = grid.shape.side();
        let zero_is_blank = self.reader.symbols.is_none() && alphabet::has_blank_zeros(grid);
        let may_be_row = grid.rows.len() == 1 && matches!(side, 7 | 8);
        let limit = if may_be_row { ". If this line is a row, the limit is 36x36" } else { "" };
        let sets = grid.interpret(|_, text| {
            let set = (zero_is_blank && is_zero(text)).then_some(u64::MAX);
            set.or_else(|| cell(text, &symbols, side)).ok_or_else(|| {
                let own = symbols.first(side);
                format!("this grid has the symbols {own}; name others with --symbols{limit}")
            })
        })?;
        check_blanks(grid, &sets)?;
        self.symbols = Some(symbols.clone());
        let is_given = |set: u64| set.is_power_of_two();
        let givens = sets.map(|_, &set| if is_given(set) { set.trailing_zeros() + 1 } else { 0 });
        let puzzle = Sudoku::plain(grid.shape, givens);
        let is_allowed = |at, number| {
            (is_given(sets[at]) || sets[at] & bit(number) != 0) && !struck.contains(&(at, number))
        };
        puzzle.with_candidates(is_allowed).with_symbols(symbols).map_err(|error| grid.error(error))
    }
}

/// Refuses a blank among pencil marks that are nearly complete: programs print that for a cell whose
/// candidates are all struck.
fn check_blanks(grid: &Grid<'_>, sets: &Table<u64>) -> Result<(), ReadError> {
    let blanks = sets.values().iter().filter(|&&set| set == u64::MAX).count();
    let marked = sets.values().iter().filter(|set| set.count_ones() > 1).count() - blanks;
    let cure = "among pencil marks, a blank may have no candidates or all; write `none`, or them";
    let check = |cell, _: &str| if sets[cell] == u64::MAX { Err(cure.into()) } else { Ok(()) };
    if blanks > 0 && marked >= 8 * blanks { grid.interpret(check).map(drop) } else { Ok(()) }
}

/// The candidates that a line of HoDoKu's library strikes. Its fields are a technique, some digits, the
/// grid, and then these, each as a digit, a row and a column: `:0000:x:GRID:912 456::`.
fn struck_candidates(grid: &Grid<'_>) -> Result<Vec<(Cell, u32)>, ReadError> {
    let [row] = grid.rows else { return Ok(Vec::new()) };
    let candidate = |word: &str| match *Vec::from_iter(word.bytes().map(|it| it ^ b'0')) {
        [digit @ 1..=9, row @ 1..=9, column @ 1..=9] => {
            Ok((Cell::new(usize::from(row - 1), usize::from(column - 1)), digit.into()))
        }
        _ => Err(grid.error(format_args!("`{word}` is not a digit, a row and a column"))),
    };
    let struck = row.text().strip_prefix(':').and_then(|fields| fields.split(':').nth(3));
    struck.unwrap_or_default().split_whitespace().map(candidate).collect()
}

/// The numbers that a cell's text allows: one, its pencil marks, or for a blank all.
fn cell(text: &str, symbols: &Symbols, side: usize) -> Option<u64> {
    let one = |text: &str| symbols.parse(text).filter(|&number| number as usize <= side).map(bit);
    let add = |set: u64, mark: &str| one(mark).filter(|own| set & own == 0).map(|own| set | own);
    // As in `1..4....9`, where each number has its own place.
    let add_placed = |set: u64, (number, mark)| match one(mark) == Some(bit(number)) {
        true => Some(set | bit(number)),
        false => is_open(mark).then_some(set),
    };
    let marks = Cut::Characters.cells(text).filter(|_| text.len() > 1).unwrap_or_default();
    let placed = (1..).zip(marks.iter().copied()).take(side).try_fold(0, add_placed);
    // In an `.sdx` file, `u` marks what the player has filled in.
    let filled = || text.strip_prefix('u').filter(|_| one("u").is_none()).and_then(one);
    let may_be_placed = marks.len() == side && side >= 4 && !has_letters(text);
    match one(text).or_else(filled) {
        Some(set) => Some(set),
        None if text == "none" => Some(0),
        None if is_open(text) && !may_be_placed => Some(u64::MAX),
        None if let Some(set) = placed.filter(|_| marks.len() == side) => Some(set),
        None if text.contains(['|', ',']) => text.split(['|', ',']).try_fold(0, add),
        None => marks.into_iter().try_fold(0, add).filter(|&set| set > 0 && !symbols.are_decimal()),
    }
}
