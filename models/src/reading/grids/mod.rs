//! Finding square grids among the rows of an input, whatever their cells mean.
//!
//! A row has [whole] grids, or starts a [block] whose [reading] has some, or is [prose]. Anything else
//! is an error: what looks like cells is never passed over in silence.

mod block;
mod grid;
mod prose;
mod reading;
mod whole;

use std::collections::VecDeque;

use quadrille_engine::text::ReadError;

use super::signs::{announces_solution, has_letters, has_long_word, is_remark, name};
use super::{Format, Kind, Record, Row, Source};
use crate::BoxShape;
use block::Block;
pub(crate) use grid::{Expected, Grid};
use prose::{SEPARATORS, has_one_blank, is_scrap, key, only_blank};
use reading::Reading;
use whole::WholeRow;

/// How the sections start that a saved game has after `[Puzzle]`.
const OTHER_SECTIONS: [&str; 5] = ["[state", "[solution", "[colo", "[pencil", "[note"];

/// What stands around a grid.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Context {
    /// The number of its [record](Row::record), unless it is alone in that; and whether that is of
    /// JSON or XML, or a list.
    pub(crate) record: Option<usize>,
    pub(crate) is_value: bool,
    pub(crate) is_listed: bool,
    pub(crate) is_in_rows: bool,
    /// Whether the latest words that speak of solutions or of puzzles speak of solutions.
    pub(crate) is_announced: bool,
    /// Whether rule lines follow it.
    pub(crate) has_rules: bool,
}

/// Reads one grid after another, and gives each to `interpret`.
pub(crate) struct Grids<M, F> {
    expected: Expected,
    interpret: F,
    pub(crate) ready: VecDeque<(Record<M>, Context)>,
    /// What stands around the rows that are being read.
    pub(crate) context: Context,
    /// The latest line whose words have spoken of solutions or of puzzles, and the line in hand.
    pub(crate) announced_at: usize,
    line: usize,
    /// Whether an empty line or a name has come since the latest grid.
    pub(crate) is_after_gap: bool,
    seen: Seen,
}

/// What the rows so far say about those to come.
#[derive(Debug, Default)]
struct Seen {
    name: Option<String>,
    /// The line and the side of the last puzzle, if it stood in one row; and its key in JSON or XML.
    last: Option<(usize, usize)>,
    key: String,
    /// Whether puzzles are numbered: by a line before each, or by a field before their cells.
    is_numbered: bool,
    has_ids: bool,
    /// Once there has been a section `[Puzzle]`, whether the next grid is that of another.
    is_aside: Option<bool>,
}

impl<M, F: FnMut(&Grid<'_>) -> Result<M, ReadError>> Grids<M, F> {
    pub(crate) fn new(mut expected: Expected, interpret: F) -> Self {
        expected.side = expected.shape.map(BoxShape::side).or(expected.side);
        let (ready, context, seen) = Default::default();
        Self {
            expected,
            interpret,
            ready,
            context,
            announced_at: 0,
            line: 0,
            is_after_gap: false,
            seen,
        }
    }

    /// None at the end, and at a row that the model has claimed.
    #[inline(always)]
    pub(crate) fn next(&mut self, source: &mut Source<'_>) -> Option<Record<M>> {
        self.look_ahead(source);
        Some(self.ready.pop_front()?.0)
    }

    /// Reads until a grid is ready. False if the end or a claimed row comes first.
    #[inline(always)]
    pub(crate) fn look_ahead(&mut self, source: &mut Source<'_>) -> bool {
        while self.ready.is_empty() && self.advance(source).is_some() {}
        !self.ready.is_empty()
    }

    /// Reads a little further, unless the input has ended or the next row is claimed.
    #[inline(always)]
    pub(crate) fn advance(&mut self, source: &mut Source<'_>) -> Option<()> {
        // Large batches have only names and plain lines. Those are read without making rows of them.
        let plain = self
            .seen
            .is_aside
            .is_none()
            .then(|| source.line_if(|line, text| self.read_plain(line, text)));
        plain.flatten().or_else(|| self.read_row(source))
    }

    #[inline(never)]
    fn read_row(&mut self, source: &mut Source<'_>) -> Option<()> {
        let row = source.peek(0)?.clone();
        self.expected.is_csv = source.format == Some(Format::Csv);
        self.line = row.number();
        let (text, mut used, earlier) = (row.text().trim(), 1, self.ready.len());
        self.is_after_gap |= matches!(row.kind, Kind::Empty | Kind::Break)
            || row.kind == Kind::Text && text.chars().all(|it| SEPARATORS.contains(&it));
        match &row.kind {
            Kind::Text => used = self.read(&row, source),
            Kind::Empty if text != row.text() => used = self.read_block(source).unwrap_or(1),
            Kind::Comment if self.read_comment(text) => {}
            Kind::Comment => source.note(row.number(), "a grid in a comment is passed over"),
            Kind::Fault(error) => self.accept(&row, Err(error.clone())),
            Kind::Empty | Kind::Break | Kind::Rule => {}
            Kind::Claimed | Kind::Field => return None,
        }
        source.skip(used, ());
        while self.ready.len() > earlier
            && let Some((record, _)) = self.ready.pop_back_if(|_| self.seen.is_aside == Some(true))
        {
            source.note(record.line, "a grid outside the section [Puzzle] is passed over");
            self.seen.is_aside = Some(record.puzzle.is_err());
        }
        Some(())
    }

    /// A record for a puzzle that the model has read from claimed rows.
    pub(crate) fn own_record(&mut self, line: usize, puzzle: Result<M, ReadError>) -> Record<M> {
        (self.context, self.seen.last) = Default::default();
        Record { name: self.seen.name.take(), line, puzzle }
    }

    /// False if it looks like a grid or a row.
    fn read_comment(&mut self, text: &str) -> bool {
        self.seen.name = name(text);
        self.is_after_gap |= self.seen.name.is_some();
        (self.context.is_announced, self.announced_at) =
            (announces_solution(text) == Some(true), self.line);
        !(text.len() > 81 && has_long_word(text) || !has_letters(text) && has_one_blank(&text[1..]))
    }

    /// Reads a comment, or a puzzle. A faulty one is left to be read as a row, which has a place.
    #[inline(always)]
    fn read_plain(&mut self, line: usize, text: &str) -> Option<()> {
        if is_remark(text) {
            self.line = line;
            return self.read_comment(text).then_some(());
        }
        let puzzle = Ok((self.interpret)(&whole::plain(&[], text, &self.expected)?).ok()?);
        self.context = Context { is_announced: self.context.is_announced, ..Context::default() };
        (self.seen.last, self.is_after_gap) = (Some((line, 9)), false);
        self.ready.push_back((Record { name: self.seen.name.take(), line, puzzle }, self.context));
        Some(())
    }

    /// Reads what starts at a row, and says how many rows that has used.
    fn read(&mut self, row: &Row, source: &mut Source<'_>) -> usize {
        let text = row.text().trim();
        let (words, listed) = (whole::words(row, &self.expected), self.listed_side(row));
        if !words.is_empty() {
            text.split(' ').filter(|word| word.len() < 40).for_each(|word| self.listen(word));
            words.into_iter().for_each(|grid| self.accept(row, grid));
            return 1;
        } else if let Some((lists, used)) = whole::candidate_lists(source) {
            let cells = lists.iter().map(|list| list.text()).collect();
            self.accept(row, whole::grid(row, cells, &self.expected));
            return used;
        }
        let mut cells = whole::best_cells(row, &self.expected);
        let (length, is_dotted) = (cells.len(), only_blank(text).is_some());
        let is_whole = |side| side > 1 && length == side * side && grid::highest(&cells) <= side;
        if !self.expected.side.or(listed).is_some_and(is_whole) {
            if let Some(used) = self.read_block(source) {
                return used;
            }
            let is_like = |place| source.peek(place).is_some_and(|it| it.text() == row.text());
            if is_dotted && matches!(length, 39..=80 | 82..=300) && (1..length).all(is_like) {
                self.refuse(row, &format!("this grid is {length}x{length}; the limit is 36x36"));
                return length;
            } else if is_dotted && length < 79 && self.context.is_in_rows {
                return 1;
            }
        }
        // A field before the cells is a number if a header, its length or the next one says so.
        let id = |row: &Row| row.text().split_once(SEPARATORS)?.0.trim().parse::<u32>().ok();
        if let Some(own) = id(row).filter(|_| matches!(length, 81 | 82)) {
            self.seen.has_ids |= cells[0].len() > 1 && cells[1..].iter().all(|cell| cell.len() < 2)
                || length == 82 && source.peek(1).and_then(id) == own.checked_add(1);
            cells.drain(..usize::from(self.seen.has_ids));
        }
        self.listen(text);
        match whole::spaced(row, cells, &self.expected) {
            Some(grid) => self.accept(row, grid),
            None => self.pass_over(row),
        }
        1
    }

    /// Notes prose, and refuses it where its neighbours show that it is not.
    fn pass_over(&mut self, row: &Row) {
        let (text, follows) = (row.text().trim(), self.listed_side(row).is_some());
        let is_missing = match row.key {
            Some(_) => ["puzzle", &self.seen.key].contains(&key(text)),
            None => follows && text.split(SEPARATORS).any(is_scrap),
        };
        let is_number = text.parse::<u32>().is_ok();
        let is_stray = is_number && text.len() > 2 && !self.seen.is_numbered;
        let is_rounded =
            |it: &str| it.contains("E+") && it.parse::<f64>().is_ok_and(|it| it > 1e60);
        if text.to_uppercase().split(SEPARATORS).any(is_rounded) {
            self.refuse(row, "a spreadsheet has rounded this puzzle; import it as text");
        } else if is_missing && !row.text().ends_with(':') || is_stray && follows {
            self.refuse(row, "this is in the place of a puzzle, but has too few cells");
        } else if text.eq_ignore_ascii_case("[puzzle]") {
            self.seen.is_aside = Some(false);
        } else if OTHER_SECTIONS.iter().any(|it| text.to_lowercase().starts_with(it)) {
            self.seen.is_aside = self.seen.is_aside.map(|_| true);
        } else {
            self.seen.is_numbered |= is_number;
            self.seen.has_ids |= text.starts_with("id") && text.split(SEPARATORS).count() == 82;
        }
    }

    /// Reads the block at the start of a source, cut in the first way that makes sound grids of it, or
    /// else in the best. None if there is no block, or its rows are whole grids.
    fn read_block(&mut self, source: &mut Source<'_>) -> Option<usize> {
        let (expected, mut best) = (self.expected.clone(), (0, None));
        for block in expected.cuts().filter_map(|cut| Block::gather(source, cut, &expected)) {
            let merit = Reading::of(&block, &expected).merit();
            best = if merit > best.0 { (merit, Some(block)) } else { best };
            if merit == usize::MAX {
                break;
            }
        }
        let block = best.1?;
        let grids = Some(Reading::of(&block, &expected)).filter(|it| !it.is_list())?.grids();
        grids.into_iter().for_each(|grid| self.accept(&block.rows[0], grid));
        (self.context.is_in_rows, self.seen.last) = (true, None);
        // A block may end in an empty line, which it has taken for one between its bands.
        self.is_after_gap = source.peek(block.length - 1).is_some_and(|row| row.text().is_empty());
        Some(block.length)
    }

    /// The side of the puzzle that stands on the line before a row.
    fn listed_side(&self, row: &Row) -> Option<usize> {
        self.seen.last.filter(|it| it.0 + 1 >= row.number()).map(|it| it.1)
    }

    fn listen(&mut self, text: &str) {
        if let Some(is_announced) = announces_solution(text) {
            (self.context.is_announced, self.announced_at) = (is_announced, self.line);
        }
    }

    fn refuse(&mut self, row: &Row, cause: &str) {
        self.accept(row, Err(row.blame(cause)));
    }

    fn accept(&mut self, row: &Row, grid: WholeRow<'_>) {
        let rows = grid.as_ref().map_or(std::slice::from_ref(row), |grid| grid.rows);
        let (row, side) = (&rows[0], grid.as_ref().map(|grid| grid.shape.side()).ok());
        let side = side.or(self.seen.last.map(|it| it.1)).unwrap_or(9);
        self.seen.last = (rows.len() == 1).then_some((row.number(), side));
        key(row.key.map_or("", |_| row.text())).clone_into(&mut self.seen.key);
        self.is_after_gap = false;
        let context = &mut self.context;
        (context.record, context.is_in_rows) = (Some(row.record), rows.len() > 1);
        context.is_value = row.key.is_some();
        context.is_listed = row.is_list && !context.is_value;
        context.is_announced |= row.key == Some(true);
        let (name, puzzle) = (self.seen.name.take(), grid.and_then(|grid| (self.interpret)(&grid)));
        self.ready.push_back((Record { name, line: row.number(), puzzle }, *context));
    }
}
