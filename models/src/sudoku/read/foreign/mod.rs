//! The formats of other programs. Each is translated to givens and rule lines.

mod fpuzzles;
mod iss;
mod killer;
mod lz_string;

use std::collections::BTreeMap;
use std::fmt::Write;

use quadrille_engine::text::{Line, ReadError};

use super::{Reader, rules};
use crate::sudoku::Sudoku;
use crate::sudoku::rules::{MAX_RULES, check_regions, syntax};
use crate::{BoxShape, Cell, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Foreign {
    /// A string of Interactive Sudoku Solver, or a link to one.
    Iss,
    FpuzzlesLink,
    FpuzzlesJson,
    Killer,
    /// A puzzle and then its regions, each in one word.
    Jigsaw,
}

/// A puzzle in our terms. Its reader refuses one with a sentence, whose cure follows a semicolon.
struct Translation {
    givens: Table<u32>,
    shape: BoxShape,
    rules: Vec<String>,
    remark: Option<String>,
}

impl Foreign {
    /// The format that a line is in, if it is in any.
    pub(super) fn of(text: &str) -> Option<Self> {
        let text = text.trim_start();
        // Each line of a large batch comes here, and those of digits can be nothing else.
        let has_marks = text.len() < 40 || text.bytes().any(|it| it > b'9' && it != b';');
        match () {
            () if text.strip_prefix('[').unwrap_or(text).trim_start().starts_with('{') => {
                fpuzzles::is_json(text).then_some(Self::FpuzzlesJson)
            }
            () if has_marks && fpuzzles::data_of_link(text).is_some() => Some(Self::FpuzzlesLink),
            () if has_marks && iss::string_in(text).is_some() => Some(Self::Iss),
            () if has_marks && killer::string_in(text).is_some() => Some(Self::Killer),
            () => jigsaw(text).map(|_| Self::Jigsaw),
        }
    }

    /// Whether a line goes on with the puzzle of the one before it.
    pub(super) fn goes_on(self, last: &Line, next: &Line) -> bool {
        self == Self::Iss
            && Self::of(next.text()) == Some(self)
            && iss::goes_on(last.text(), next.text())
    }

    /// The puzzle of some lines, and any remark on how it has been read.
    pub(super) fn read(
        self,
        parts: &[Line],
        reader: &Reader,
    ) -> Result<(Sudoku, Option<String>), ReadError> {
        let (line, text) = (&parts[0], parts[0].text());
        // The text is no help in a message, since it is long and may be packed.
        let refuse = |cause: String| ReadError::new(cause).on_line(line.number());
        let translation = match self {
            Self::Iss => iss::translate(parts),
            Self::FpuzzlesLink => fpuzzles::translate_link(text).map_err(refuse),
            Self::FpuzzlesJson => fpuzzles::translate(text).map_err(refuse),
            Self::Killer => killer::translate(text).map_err(refuse),
            Self::Jigsaw => {
                let (givens, letters) = jigsaw(text).unwrap_or_default();
                let puzzle = reader
                    .read(givens.as_bytes())
                    .only()
                    .map_err(|it| line.error(givens, it.cause()))?;
                let regions = Line::new(line.number(), &format!("regions {letters}"));
                return Ok((rules::with_lines(puzzle, &[regions])?, None));
            }
        };
        let Translation { givens, shape, rules, remark } = translation?;
        if let Some(own) = reader.shape.filter(|it| it.side() != shape.side()) {
            return Err(refuse(format!(
                "this grid is {0}x{0}, which boxes of {own} do not fit",
                shape.side()
            )));
        }
        let puzzle =
            reader.with_givens(Some(givens), Some(shape)).map_err(|it| refuse(it.to_string()))?;
        let lines = Vec::from_iter(rules.iter().map(|rule| Line::new(line.number(), rule)));
        Ok((rules::with_lines(puzzle, &lines)?, remark))
    }
}

impl Translation {
    fn new(side: usize) -> Result<Self, String> {
        let shape = BoxShape::for_side(side)
            .or_else(|_| BoxShape::new(1, side))
            .map_err(|it| it.to_string())?;
        Ok(Self { givens: Table::filled(side, side, []), shape, rules: Vec::new(), remark: None })
    }

    fn side(&self) -> usize {
        self.shape.side()
    }

    /// Adds a rule line, from its start and its cells.
    fn add(&mut self, start: impl ToString, cells: &[Cell]) {
        let mut line = start.to_string();
        cells.iter().for_each(|cell| _ = write!(line, " {cell}"));
        self.rules.extend((self.rules.len() <= MAX_RULES).then_some(line));
    }

    /// Adds a rule line that ends in digits.
    fn add_digits(&mut self, name: &str, cell: Cell, digits: impl IntoIterator<Item = u32>) {
        let digits = String::from_iter(digits.into_iter().map(|digit| format!(" {digit}")));
        self.add(format!("{name} {cell}{digits}"), &[]);
    }

    /// Sets a given. A cell that has another already then has no digit at all.
    fn give(&mut self, cell: Cell, digit: u32) -> Result<(), String> {
        let side = self.side();
        match self.givens.get(cell) {
            None => return Err(format!("{cell} is outside a {side}x{side} grid")),
            _ if !(1..=side).contains(&(digit as usize)) => {
                return Err(format!("{cell} has {digit}, and the digits are 1 to {side}"));
            }
            Some(0) => self.givens[cell] = digit,
            Some(_) => self.add_digits("cell", cell, [digit]),
        }
        Ok(())
    }

    /// The cells from one to the edge of the grid, in steps.
    fn ray(&self, first: Cell, step: (isize, isize)) -> Vec<Cell> {
        crate::sudoku::rules::Layout::new(self.shape, &Default::default()).ray(first, step)
    }

    /// Adds regions, which are the cells with one number, beside the boxes or in their place.
    fn add_regions(&mut self, numbers: &Table<Option<usize>>, has_boxes: bool) {
        let mut regions = BTreeMap::<usize, Vec<Cell>>::new();
        numbers.iter().for_each(|(cell, own)| {
            own.iter().for_each(|&it| regions.entry(it).or_default().push(cell))
        });
        let is_whole =
            regions.len() == self.side() && regions.values().all(|it| it.len() == self.side());
        if is_whole && !has_boxes && !self.rules.iter().any(|it| it.starts_with("regions")) {
            let letter =
                |own: &Option<usize>| char::from_digit(regions.range(..(*own)?).count() as u32, 36);
            return self.add(
                format!(
                    "regions {}",
                    String::from_iter(numbers.values().iter().filter_map(letter))
                ),
                &[],
            );
        }
        regions.values().for_each(|cells| self.add("cage", cells));
    }

    fn add_diagonal(&mut self, is_rising: bool) {
        let (column, right) = if is_rising { (self.side() - 1, -1) } else { (0, 1) };
        self.add("cage", &self.ray(Cell::new(0, column), (1, right)));
    }
}

/// The two words of a line that is a puzzle and its regions. A solution has no digit beside itself.
fn jigsaw(text: &str) -> Option<(&str, &str)> {
    let mut words = syntax::words(text).filter(|word| word.len() >= 16);
    let (givens, regions) = (words.next()?, words.next()?);
    let repeats = regions.as_bytes().windows(2).filter(|it| it[0] == it[1]).count();
    let is_likely =
        givens.len() == regions.len() && 4 * repeats > regions.len() && words.next().is_none();
    check_regions(&is_likely.then(|| syntax::letters(regions))??).ok().map(|()| (givens, regions))
}

/// The refusal of a rule that we do not have.
fn lacking(names: &[String]) -> String {
    let names = crate::phrases::list(names.iter().cloned(), "or");
    format!("Quadrille has no rule for {names}, so it cannot answer for this puzzle")
}
