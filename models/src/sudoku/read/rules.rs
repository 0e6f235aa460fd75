//! Rule lines, and the files of regions and of cages.

use std::io::Read;
use std::str::FromStr;

use quadrille_engine::text::{Line, Lines, ReadError};

use crate::reading::Layout;
use crate::reading::grids::{Expected, Grid, Grids};
use crate::sudoku::rules::syntax::{self, Places};
use crate::sudoku::rules::{self, MAX_RULES, Rule, check_regions};
use crate::sudoku::{Cage, Rules, Sudoku};
use crate::{BoxShape, Cell, Records, Table};

/// A puzzle with further rules. An error names the line that is at fault.
pub(super) fn with_lines(puzzle: Sudoku, lines: &[Line]) -> Result<Sudoku, ReadError> {
    let Some(last) = lines.last() else { return Ok(puzzle) };
    let own = Rules(lines.iter().map(Rule::parse).collect::<Result<_, _>>()?);
    let all = puzzle.rules().and(own.clone());
    let layout = rules::Layout::new(puzzle.shape, &all);
    for (rule, line) in own.0.iter().zip(lines) {
        layout
            .check(rule)
            .map_err(|fault| line.blame(format_args!("{} {fault}", rule.subject())))?;
    }
    puzzle.with_rules(all).map_err(|error| last.blame(error))
}

/// Parses rule lines.
impl FromStr for Rules {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::read(text.as_bytes())
    }
}

/// What each line of an input holds, but for comments and empty lines.
fn each_line<T>(
    input: impl Read,
    read: fn(&Line) -> Result<T, ReadError>,
    what: &str,
) -> Result<Vec<T>, ReadError> {
    let mut all = Vec::new();
    for line in Lines::new(input) {
        let line = line?;
        let text = line.text().split('#').next().and_then(|it| it.split("//").next());
        if let Some(text) = text.filter(|it| syntax::words(it).next().is_some()) {
            all.push(read(&line.part(text))?);
        }
        if all.len() > MAX_RULES {
            return Err(line.blame(format!("the limit is {MAX_RULES} {what}s")));
        }
    }
    if all.is_empty() { Err(ReadError::new(format_args!("there is no {what}"))) } else { Ok(all) }
}

impl Rules {
    /// Reads a letter or a digit for each cell, laid out as a Sudoku may be, for [`Self::regions`].
    pub fn read_regions(input: impl Read + Send) -> Result<Table<char>, ReadError> {
        let letter = |text: &str| text.parse().ok().filter(|it: &char| it.is_alphanumeric());
        let regions = move |grid: &Grid<'_>| {
            let letters =
                grid.interpret(|_, text| letter(text).ok_or("write one letter a cell".into()))?;
            check_regions(&letters).map(|()| letters).map_err(|cause| grid.error(cause))
        };
        let mut grids = Grids::new(Expected { is_free: true, ..Expected::default() }, regions);
        Records::new(input, Layout::Grids, move |source| grids.next(source)).only()
    }

    /// Reads a cage from each line, as in `15 r1c1 r1c2 r2c1`, for [`Self::cages`].
    pub fn read_cages(input: impl Read) -> Result<Vec<Cage>, ReadError> {
        let is_empty = |error: &ReadError| error.line().is_none() && !error.is_io();
        each_line(input, cage, "cage")
            .map_err(|it| if is_empty(&it) { it.with_cure(CURE) } else { it })
    }

    /// Reads a rule from each line, as in `thermo r1c1 r1c2`.
    pub fn read(input: impl Read) -> Result<Self, ReadError> {
        each_line(input, Rule::parse, "rule").map(Self)
    }
}

const CURE: &str = "write a sum and its cells on each line, as in `15 r1c1 r1c2 r2c1`";

fn cage(line: &Line) -> Result<Cage, ReadError> {
    let mut words = syntax::words(line.text());
    let first = words.next().unwrap_or_default();
    let refuse = |word, what| line.error(word, format_args!("`{word}` is not {what}; {CURE}"));
    let sum = first.parse().map_err(|_| refuse(first, "a sum"))?;
    let cells = words.map(|word| syntax::cell(word).ok_or_else(|| refuse(word, "a cell")));
    let cage = Cage::new(sum, cells.collect::<Result<Vec<Cell>, _>>()?);
    let outside = cage.cells().iter().find(|it| it.row.max(it.column) >= BoxShape::MAX_SIDE);
    let fits =
        outside.map_or(Ok(()), |cell| Err(format!("has {cell}, which is outside a 36x36 grid")));
    fits.and(Places::List(1).check(cage.cells()))
        .map_err(|fault| line.blame(format_args!("the cage {fault}")))?;
    Ok(cage)
}
