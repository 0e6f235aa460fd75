//! Finding square grids in any text, whatever their cells mean.
//!
//! The text is taken in [pieces](piece). A piece has [whole grids](whole), or starts a [run] of
//! rows, or is prose. Anything else is an error: what looks like cells is never passed over.

mod body;
mod cutting;
mod grid;
mod look;
mod margins;
mod piece;
mod pieces;
mod run;
mod signs;
mod whole;

use std::collections::VecDeque;
use std::sync::Arc;

use quadrille_engine::text::{Line, ReadError};

use super::{Record, Source};
use crate::{BoxShape, Symbols};
pub(crate) use grid::Grid;
use piece::{Piece, Role};
use pieces::Pieces;
use run::Run;
use signs::is_rounded;
pub(crate) use signs::{has_all_places, is_blank};
use whole::{LONGEST_ROW, LONGEST_RULE};

/// What is known of the grids beforehand.
#[derive(Clone, Debug, Default)]
pub(crate) struct Expected {
    pub(crate) shape: Option<BoxShape>,
    pub(crate) side: Option<usize>,
    pub(crate) symbols: Option<Symbols>,
    /// Whether any character may be a cell.
    pub(crate) is_free: bool,
}

/// Reads one grid after another.
#[derive(Debug, Default)]
pub(crate) struct Grids {
    expected: Expected,
    pieces: Pieces,
    ready: VecDeque<Record<Grid>>,
    name: Option<String>,
    /// Whether the latest words announce a solution.
    is_announced: bool,
    /// Whether the latest section is the puzzle, once there has been such a section.
    in_puzzle: Option<bool>,
    previous: Previous,
    /// A full grid that was announced as a solution, and may be that of the next puzzle.
    held: Option<Record<Grid>>,
    /// The last line that was one of a list of small grids.
    listed: Option<usize>,
    /// Whether a number has stood alone before a puzzle.
    is_numbered: bool,
    /// The last line that was passed over but may hide a row, and how many such came in a row.
    hidden_rows: (usize, usize),
}

/// The last puzzle, which a full grid after it may be the solution of.
#[derive(Debug, Default)]
enum Previous {
    #[default]
    Nothing,
    Plain(Line),
    Grid(Grid),
}

impl Grids {
    pub(crate) fn new(expected: Expected) -> Self {
        let side = expected.shape.map(BoxShape::side).or(expected.side);
        Self { expected: Expected { side, ..expected }, ..Self::default() }
    }

    /// A quick way past [`Self::next`] for the commonest line: `read` gets the 81 digits and dots that
    /// it starts with, if they are its only puzzle.
    #[inline]
    pub(crate) fn next_plain<M>(
        &mut self,
        source: &mut Source<'_>,
        read: impl FnOnce(&[u8; 81]) -> M,
    ) -> Option<Record<M>> {
        let is_idle = self.ready.is_empty() && self.held.is_none() && self.pieces.is_empty();
        if !is_idle || self.is_announced || self.in_puzzle == Some(false) {
            return None;
        }
        let line = source.next_if(whole::is_plain)?;
        let (puzzle, number) = (Ok(read(line.text().as_bytes().first_chunk()?)), line.number());
        self.previous = Previous::Plain(line);
        Some(Record { name: self.name.take(), line: number, puzzle })
    }

    pub(crate) fn next(&mut self, source: &mut Source<'_>) -> Option<Record<Grid>> {
        while self.ready.is_empty() {
            let Some(piece) = self.pieces.peek(source, 0) else { return self.held.take() };
            let used = match &piece.role {
                Role::Section(name) => {
                    let is_puzzle = name.eq_ignore_ascii_case("puzzle");
                    self.in_puzzle = (is_puzzle || self.in_puzzle.is_some()).then_some(is_puzzle);
                    self.is_announced = piece.announces_solution();
                    1
                }
                _ if self.in_puzzle == Some(false) => 1,
                Role::Comment(name) => {
                    self.name = name.clone();
                    self.is_announced = piece.announces_solution();
                    1
                }
                Role::Empty | Role::Rule => 1,
                Role::Text => self.read(&piece, source),
            };
            self.pieces.skip(used);
        }
        self.ready.pop_front()
    }

    /// Reads what starts at a piece, and says how many pieces that has used.
    fn read(&mut self, piece: &Arc<Piece>, source: &mut Source<'_>) -> usize {
        let number = piece.line.number();
        if let Some(side) = self.oversize(piece, source) {
            let error = piece
                .blame(format_args!(
                    "an empty {side}x{side} grid starts here, and the limit is {0}x{0}",
                    BoxShape::MAX_SIDE
                ))
                .with_cure("if each line is a puzzle, say so with --box");
            self.accept(Err(error), number, false);
            return side;
        }
        let is_as_asked = whole::is_as_asked(piece, &self.expected);
        let is_listed = is_as_asked || self.listed == Some(number - 1);
        if piece.may_be_frame() && !is_listed && self.is_frame(piece, source) {
            return 1;
        }
        let words = whole::words(piece, &self.expected);
        if !words.is_empty() {
            let is_announced = words.len() == 1 && piece.announces_solution();
            words.into_iter().for_each(|grid| self.accept(grid, number, is_announced));
            return 1;
        }
        let in_list = is_listed && whole::may_be_small(piece, &self.expected);
        let run = (!in_list).then(|| Run::best(&mut self.pieces, source, 0, &self.expected));
        match run.flatten() {
            Some(run) if !run.is_list => {
                let (length, is_announced) = (run.length, self.is_announced);
                for (line, grid) in run.grids(&self.expected) {
                    self.accept(grid, line, is_announced);
                }
                return length;
            }
            run => self.listed = (in_list || run.is_some()).then_some(number),
        }
        match whole::spaced(piece, &self.expected) {
            Some(grid) => {
                let is_announced = piece.is_list && self.is_announced || piece.announces_solution();
                self.accept(grid, number, is_announced);
            }
            None => self.pass_over(piece, source),
        }
        1
    }

    /// The side of an empty grid past the limit, whose rows would pass for puzzles or for decoration.
    fn oversize(&mut self, piece: &Piece, source: &mut Source<'_>) -> Option<usize> {
        let side = (self.expected.side.is_none() && piece.may_be_frame()).then(|| piece.marks())?;
        let is_row =
            |place| self.pieces.peek(source, place).is_some_and(|it| it.text == piece.text);
        ((LONGEST_ROW + 1..=LONGEST_RULE).contains(&side) && (1..side).all(is_row)).then_some(side)
    }

    /// Notes prose, and refuses it where its neighbours show that it is not.
    fn pass_over(&mut self, piece: &Piece, source: &mut Source<'_>) {
        let (line, text) = (piece.line.number(), piece.text.trim());
        if piece.has_letters() {
            self.is_announced = piece.announces_solution();
        }
        if piece.may_hide_row() {
            let (last, count) = self.hidden_rows;
            self.hidden_rows = (line, if last + 1 == line { count % 9 + 1 } else { 1 });
        }
        let is_number = text.len() >= 3 && text.bytes().all(|byte| byte.is_ascii_digit());
        let follows_line = match &self.previous {
            Previous::Plain(last) => last.number() + 1 == line,
            Previous::Grid(last) => !last.is_in_rows(),
            Previous::Nothing => self.pieces.peek(source, 1).is_none(),
        };
        let error = if self.hidden_rows == (line, 9) {
            piece
                .blame("the nine lines up to here look like a grid, but its cells cannot be told")
                .with_cure("write only the cells in each row, with `.` for a blank")
        } else if let Some(word) = text.split(signs::is_gap).find(|word| is_rounded(word)) {
            piece
                .error(piece.span(word), "a spreadsheet has rounded this puzzle as a number")
                .with_cure("import the column as text, and save it again")
        } else if is_number && follows_line && !self.is_numbered {
            piece
                .blame(format_args!("the puzzle has {} cells", text.len()))
                .with_cure("if this is no puzzle, start the line with `#`")
        } else {
            self.is_numbered |= text.bytes().all(|byte| byte.is_ascii_digit());
            return;
        };
        self.accept(Err(error), line, false);
    }

    /// Whether a line of one kind of blank starts the next grid's frame, or is a rule after the last.
    fn is_frame(&mut self, piece: &Piece, source: &mut Source<'_>) -> bool {
        let is_ruled = self.pieces.peek(source, 1).is_some_and(|next| {
            next.role == Role::Rule || next.may_be_frame() && next.text.contains("--")
        });
        let divides = |last: &Grid| {
            let side = last.shape.side();
            last.is_in_rows()
                && (side + 2..81).contains(&piece.marks())
                && piece.marks() != side * side
        };
        match Run::best(&mut self.pieces, source, 1 + usize::from(is_ruled), &self.expected) {
            Some(run) => !run.is_list && !run.admits(piece),
            None => matches!(&self.previous, Previous::Grid(last) if divides(last)),
        }
    }

    /// Keeps a grid, unless it restates the last, or is its solution: so announced, or in rows as that
    /// was. One that is announced is also dropped if an unfinished puzzle comes next.
    fn accept(&mut self, grid: Result<Grid, ReadError>, line: usize, is_announced: bool) {
        let name = self.name.take();
        let may_solve = (std::mem::take(&mut self.is_announced) && name.is_none()) || is_announced;
        let previous = match std::mem::take(&mut self.previous) {
            Previous::Plain(line) if may_solve => whole::plain(line),
            Previous::Grid(grid) => Some(grid),
            _ => None,
        };
        self.ready.extend(self.held.take().filter(|_| grid.as_ref().is_ok_and(Grid::is_full)));
        if let Ok(grid) = &grid {
            let follows =
                |puzzle: &Grid| puzzle.is_in_rows() && grid.is_in_rows() && name.is_none();
            let is_solution = |it: &Grid| (may_solve || follows(it)) && grid.solves(it);
            if previous.is_some_and(|it| is_solution(&it) || grid.restates(&it)) {
                return;
            }
            self.previous = Previous::Grid(grid.clone());
        }
        let is_held = is_announced && name.is_none() && grid.as_ref().is_ok_and(Grid::is_full);
        let record = Record { name, line, puzzle: grid };
        if is_held { self.held = Some(record) } else { self.ready.push_back(record) }
    }
}
