//! Blocks: the rows that follow each other and have about as many cells, with the rules among them.

use super::grid::{Expected, cells};
use super::prose::{body, has_one_blank, only_blank};
use crate::reading::signs::{count_up, has_letters, is_caption, is_open};
use crate::reading::{Cut, Kind, MAX_BLOCK_ROWS, Row, Source, is_bar};

/// The most cells in a row, with a sheet's empty columns. One more would be a whole 7x7 grid.
const WIDEST: usize = 48;
/// The rows that decide a block's width, and the most lines that they are sought in.
const SAMPLE: usize = 7;
const SAMPLE_LINES: usize = 32;

#[derive(Debug)]
pub(super) struct Block {
    pub(super) cut: Cut,
    pub(super) width: usize,
    pub(super) rows: Vec<Row>,
    /// The numbers of rows after which a rule or an empty line came.
    pub(super) breaks: Vec<usize>,
    /// The rows of the source that it takes.
    pub(super) length: usize,
    /// The blanks of the first rows that have givens, and whether those rows all have bars.
    blanks: Vec<String>,
    has_bars: bool,
}

impl Block {
    /// The block at the start of a source, if its rows are cut in some way.
    pub(super) fn gather(source: &mut Source<'_>, cut: Cut, expected: &Expected) -> Option<Self> {
        let mut block = Self::sample(source, cut, expected)?;
        let mut is_empty = |place| source.peek(place).is_some_and(|it| it.text().is_empty());
        // A text that has passed through mail or a web page may have an empty line after each line.
        let step = 1 + usize::from(is_empty(1) && is_empty(3));
        // Sixteen cells may be a whole grid, and a list of those may have no end.
        let most = if block.small_side().is_some() { 32 * block.width } else { MAX_BLOCK_ROWS };
        for place in (0..most * step).step_by(step) {
            let is_gap = |row: &Row| row.kind == Kind::Empty;
            let is_in_step = place == 0 || step == 1 || source.peek(place - 1).is_some_and(is_gap);
            if !is_in_step || !source.peek(place).is_some_and(|row| block.take(row, expected)) {
                break;
            }
            block.length = place + 1;
        }
        // A first row that is underlined, or lacks the bars of the next, is a header if it can be one.
        let has_bars = |at: usize| block.rows.get(at).is_some_and(|it| body(it).contains(is_bar));
        let is_set_off =
            block.breaks.contains(&1) && !block.breaks.contains(&2) || has_bars(1) && !has_bars(0);
        let first = block.cells(block.rows.first()?, expected)?;
        if is_set_off && block.rows.len() > 1 && (counts(&first) || first.concat().is_empty()) {
            block.rows.remove(0);
            block.breaks.iter_mut().for_each(|at| *at = at.saturating_sub(1));
        }
        Some(block)
    }

    /// A block without rows, which has the commonest width and the look of the first few.
    fn sample(source: &mut Source<'_>, cut: Cut, expected: &Expected) -> Option<Self> {
        let (rows, breaks, blanks) = Default::default();
        let mut block = Self { cut, width: 0, rows, breaks, length: 0, blanks, has_bars: true };
        let mut sample = Vec::new();
        for place in 0..SAMPLE_LINES {
            let Some(row) = source.peek(place).filter(|_| sample.len() < SAMPLE) else { break };
            let is_drawn = only_blank(body(row)).is_some() || row.kind == Kind::Rule;
            match block.cells(row, expected) {
                Some(cells) if matches!(row.kind, Kind::Text | Kind::Empty) => {
                    let is_blank = |it: &&&str| is_open(it) && !it.eq_ignore_ascii_case("x");
                    let blanks = cells.iter().filter(|it| !is_drawn && is_blank(it));
                    block.blanks.extend(blanks.map(|it| it.chars().take(1).collect::<String>()));
                    block.has_bars &= is_drawn || body(row).contains(is_bar);
                    sample.push((row.clone(), cells.len()));
                }
                _ if is_drawn && place > 0 && !has_letters(row.text()) => {}
                _ => break,
            }
        }
        block.has_bars &= !block.blanks.is_empty();
        sample.retain(|(row, _)| !block.is_frame(row));
        let votes = |width: &usize| sample.iter().filter(|(_, own)| own == width).count();
        block.width = sample.iter().rev().map(|&(_, width)| width).max_by_key(votes)?;
        (block.width >= expected.side.unwrap_or(4).min(4)).then_some(block)
    }

    /// A row's cells, if it could be a row but for some slips, or is the labels of columns.
    pub(super) fn cells<'a>(&self, row: &'a Row, expected: &Expected) -> Option<Vec<&'a str>> {
        let is_free = expected.is_free && row.text().trim().chars().all(char::is_lowercase);
        let text = if is_free { row.text() } else { body(row) };
        let cells = (text.len() <= 100 * WIDEST).then(|| cells(self.cut, text))?;
        let cells = cells.filter(|cells| (1..=WIDEST).contains(&cells.len()))?;
        let misfits = expected.misfits(&cells, expected.side.unwrap_or(0).max(cells.len()));
        let is_marked = || has_one_blank(text) && cells.iter().all(|it| it.chars().count() < 2);
        (4 * misfits <= cells.len() || counts(&cells) || is_marked()).then_some(cells)
    }

    /// Whether a line of one kind of blank is unlike the rows, and so a part of their frame.
    fn is_frame(&self, row: &Row) -> bool {
        let Some(blank) = only_blank(body(row)).filter(|_| !row.is_list) else { return false };
        let is_usual = self.blanks.is_empty() && blank != "-" || blank.eq_ignore_ascii_case("x");
        let is_own = is_usual || self.blanks.iter().any(|own| own == blank);
        !is_own || self.has_bars && !body(row).contains(is_bar)
    }

    /// The side of the grid that has about as many cells as a row.
    pub(super) fn small_side(&self) -> Option<usize> {
        let slips = usize::from(self.rows.len() < 3);
        (4..=6).find(|small: &usize| self.width.abs_diff(small * small) <= slips)
    }

    /// Takes the next row of the source, unless the block ends before it.
    fn take(&mut self, row: &Row, expected: &Expected) -> bool {
        let (count, text, width) = (self.rows.len(), body(row), self.width);
        let excess = self.cells(row, expected).map_or(usize::MAX, |it| it.len().abs_diff(width));
        let (is_blank, is_after_break) =
            (only_blank(text).is_some(), self.breaks.last() == Some(&count));
        let is_row = match row.kind {
            Kind::Text | Kind::Empty if is_blank => excess == 0 && !self.is_frame(row),
            // A heading or a number may come between two grids.
            Kind::Text if is_caption(text) && !row.is_list => {
                excess <= usize::from(count % width > 0)
                    && (row.text().starts_with(text) || row.text().contains(':'))
            }
            Kind::Text => excess <= if has_letters(row.text()) { 2 } else { width / 2 },
            _ => false,
        };
        let goes_on = match row.kind {
            _ if is_row => !(is_after_break && self.is_whole(expected)),
            Kind::Empty => !is_after_break && count > 1 && !self.breaks.contains(&(count - 1)),
            Kind::Text if !is_blank || has_letters(row.text()) => false,
            Kind::Text if self.length == 0 && only_blank(text) == Some("") => false,
            _ => matches!(row.kind, Kind::Rule | Kind::Text) && (count <= 1 || !is_after_break),
        };
        self.rows.extend((goes_on && is_row).then(|| row.clone()));
        self.breaks.extend((goes_on && !is_row).then_some(count));
        goes_on
    }

    /// Whether the last break is the end of a grid: another band like the last would not fit.
    fn is_whole(&self, expected: &Expected) -> bool {
        let (count, width) = (self.rows.len(), self.width);
        let first = self.rows.first().and_then(|row| self.cells(row, expected));
        let band = count - self.breaks.iter().rfind(|&&at| at < count).unwrap_or(&0);
        let lacks =
            (width + usize::from(first.is_some_and(|it| counts(&it)))).saturating_sub(count);
        band > 1 && (2 * lacks <= band || 2 * band > width + 2 || (count, width) == (9, 11))
    }
}

/// Whether cells count up, perhaps after a corner.
fn counts(cells: &[&str]) -> bool {
    cells.len() > 3 && (0..2).any(|at| count_up(cells[at..].iter().copied()))
}
