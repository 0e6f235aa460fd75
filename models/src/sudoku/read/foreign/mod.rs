//! The formats of other programs. Each is translated to givens and rule lines.

mod fpuzzles;
mod iss;
mod killer;
mod lz_string;

use std::collections::BTreeMap;
use std::fmt::Write;

use quadrille_engine::text::{Line, ReadError, offset};

use super::{Reader, rules};
use crate::reading::signs::has_pair;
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
    /// A puzzle in one word, and then rules on the same line, as in a sheet.
    RulesBeside,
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
        // Each line of a large batch comes here, so each format is first sought by a mark that it must have.
        let has = |mark| memchr::memchr(mark, text.as_bytes()).is_some();
        let has_entry =
            || has(b'~') || has_pair(text, |it| it == b'.', |it| it.is_ascii_uppercase());
        match () {
            () if text.strip_prefix('[').unwrap_or(text).trim_start().starts_with('{')
                || text.starts_with("\"grid\"") =>
            {
                fpuzzles::is_json(text).then_some(Self::FpuzzlesJson)
            }
            () if has(b'/') && fpuzzles::data_of_link(text).is_some() => Some(Self::FpuzzlesLink),
            () if (has(b'/') || has_entry()) && iss::string_in(text).is_some() => Some(Self::Iss),
            () if has(b':') && killer::string_in(text).is_some() => Some(Self::Killer),
            () if syntax::may_have_cell(text) && rules_beside(text).is_some() => {
                Some(Self::RulesBeside)
            }
            () => jigsaw(text).map(|_| Self::Jigsaw),
        }
    }

    /// Adds a line to the lines of a puzzle, if it goes on with them.
    pub(super) fn take_next(self, parts: &mut Vec<Line>, next: &Line) -> bool {
        let Some(last) = parts.last_mut().filter(|_| self == Self::Iss) else { return false };
        match Self::of(next.text()) {
            Some(Self::Iss) if iss::goes_on(last.text(), next.text()) => parts.push(next.clone()),
            None if iss::is_tail(next.text()) => {
                *last = Line::new(
                    last.number(),
                    &[last.text().trim_end(), next.text().trim()].concat(),
                );
            }
            _ => return false,
        }
        true
    }

    /// Refuses a line that has more of a puzzle beside this format's string.
    fn check_rest(self, line: &Line) -> Result<(), ReadError> {
        let text = line.text();
        let own = match self {
            Self::Iss => iss::string_in(text),
            Self::FpuzzlesLink => fpuzzles::data_of_link(text),
            Self::Killer => killer::string_in(text),
            _ => None,
        };
        let Some(own) = own else { return Ok(()) };
        let (before, after) = (&text[..offset(text, own)], &text[offset(text, own) + own.len()..]);
        let is_puzzle = |word: &str| {
            is_grid(word) && word.contains(['.', '0']) && !word.contains(char::is_alphabetic)
        };
        if [before, after].iter().any(|it| syntax::words(it).any(is_puzzle))
            || Self::of(after).is_some()
        {
            Err(ReadError::new("this line has two puzzles; give each a line of its own")
                .on_line(line.number()))
        } else if self == Self::Iss && iss::has_entry(after) {
            Err(line.error(after, "this goes on after a mark that ends the puzzle's string"))
        } else {
            Ok(())
        }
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
        parts.iter().try_for_each(|part| self.check_rest(part))?;
        let with_grid = |grid: &str, lines: &[Line]| {
            let puzzle =
                reader.read(grid.as_bytes()).only().map_err(|it| line.error(grid, it.cause()))?;
            Ok((rules::with_lines(puzzle, lines)?, None))
        };
        let translation = match self {
            Self::Iss => iss::translate(parts),
            Self::FpuzzlesLink => fpuzzles::translate_link(text).map_err(refuse),
            Self::FpuzzlesJson => fpuzzles::translate(text).map_err(refuse),
            Self::Killer => killer::translate(text).map_err(refuse),
            Self::Jigsaw => {
                let (givens, letters) = jigsaw(text).unwrap_or_default();
                return with_grid(
                    givens,
                    &[Line::new(line.number(), &format!("regions {letters}"))],
                );
            }
            Self::RulesBeside => {
                let (grid, rules) = rules_beside(text).unwrap_or_default();
                return with_grid(grid, &Vec::from_iter(rules.into_iter().map(|it| line.part(it))));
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
    let givens = words.next().filter(|it| 2 * it.len() < text.len())?;
    let regions = words.next()?;
    let repeats = regions.as_bytes().windows(2).filter(|it| it[0] == it[1]).count();
    let is_likely =
        givens.len() == regions.len() && 4 * repeats > regions.len() && words.next().is_none();
    check_regions(&is_likely.then(|| syntax::letters(regions))??).ok().map(|()| (givens, regions))
}

/// Whether a word is as long as some grid.
fn is_grid(word: &str) -> bool {
    word.len() >= 16 && word.len().isqrt().pow(2) == word.len()
}

/// The grid of a line, and the rules after that. Bare names alone are taken for remarks.
fn rules_beside(text: &str) -> Option<(&str, Vec<&str>)> {
    let mut after = syntax::words(text);
    let grid = after.find(|it| is_grid(it))?;
    after.clone().find_map(syntax::cell)?;
    let starts = Vec::from_iter(after.filter(|it| syntax::is_name(it)).map(|it| offset(text, it)));
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let rules = Vec::from_iter(starts.iter().zip(ends).map(|(&start, end)| &text[start..end]));
    let has_cells = |rule: &&str| syntax::is_rule(rule) && syntax::words(rule).nth(2).is_some();
    rules.iter().any(has_cells).then_some((grid, rules))
}

/// The refusal of a rule that we do not have.
fn lacking(names: &[String]) -> String {
    let names = crate::phrases::list(names.iter().cloned(), "or");
    format!("Quadrille has no rule for {names}, so it cannot answer for this puzzle")
}
