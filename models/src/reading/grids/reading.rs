//! The grids that a block holds.

use std::ops::Range;

use indexmap::IndexSet;
use quadrille_engine::text::{ReadError, offset};

use super::block::Block;
use super::grid::{Expected, Grid, highest};
use super::prose::{body, is_prose};
use super::whole::WholeRow;
use crate::BoxShape;
use crate::reading::is_bar;
use crate::reading::margins::{Sheet, Window};
use crate::reading::signs::is_caption;

const USUAL_SIDES: [usize; 7] = [36, 25, 16, 12, 9, 6, 4];
const HEADER: &str =
    "this may be a header over a grid that lacks a row; if not, write it on one line";

pub(super) struct Reading<'a> {
    block: &'a Block,
    expected: &'a Expected,
    sheet: Sheet<'a>,
}

impl<'a> Reading<'a> {
    pub(super) fn of(block: &'a Block, expected: &'a Expected) -> Self {
        let cells = |row| block.cells(row, expected).unwrap_or_default();
        let table = Vec::from_iter(block.rows.iter().map(cells));
        let mut inner = table.iter().skip(1).flat_map(|row| row.iter().skip(1));
        let has_digits = inner.any(|it| it.parse().is_ok_and(|it: u32| it > 0));
        let is_cell =
            Box::new(move |text: &str, side| expected.is_cell(text, side, side > 9 || !has_digits));
        Self { block, expected, sheet: Sheet { table, width: block.width, is_cell } }
    }

    /// Whether each row is itself a small grid.
    pub(super) fn is_list(&self) -> bool {
        let (Block { width, breaks, .. }, table) = (self.block, &self.sheet.table);
        match (self.expected.side, self.block.small_side()) {
            (Some(side), _) => side > 2 && width.abs_diff(side * side) <= 2,
            (None, Some(small)) => {
                let large = table.iter().filter(|row| highest(row) > small).count();
                let is_ruled =
                    breaks.iter().any(|&at| at > 1 && at < table.len() && width % at == 0);
                !(table.len() == *width
                    || is_ruled && table.len() < *width
                    || table.len() > 1 && 2 * large > table.len())
            }
            (None, None) => false,
        }
    }

    /// How well the rows are cut: most if they make sound grids, and 0 if they may be prose.
    pub(super) fn merit(&self) -> usize {
        let Block { rows, width, .. } = self.block;
        let misfits = |cells: &[&str], side| self.expected.misfits(cells, side);
        let is_sound = |it: &WholeRow<'_>| {
            it.as_ref().is_ok_and(|it| misfits(&it.cells, it.shape.side()) == 0)
        };
        let grids = if self.is_list() { Vec::new() } else { self.grids() };
        let even = self.sheet.table.iter().filter(|row| row.len() == *width);
        let merit: usize = even.clone().map(|row| 2 - misfits(row, *width).min(1)).sum();
        let is_wide =
            |text: &str| *width > 6 && text.contains(char::is_numeric) && !is_caption(text);
        let fits = |it: &[&str]| {
            misfits(it, *width) == 0 && (highest(it) <= *width || it.concat().len() > it.len())
        };
        let apt = even.filter(|it| fits(&it[usize::from(it[0].len() > 1)..]));
        let cells =
            rows.iter().filter(|row| !is_prose(row) || rows.len() > 3 && is_wide(body(row)));
        let is_grid = (cells.count() > 1 || apt.count() > 2) && 2 * merit > rows.len();
        match !self.is_list() && grids.iter().all(is_sound) {
            true => usize::MAX,
            false => merit * usize::from(self.is_list() || is_grid),
        }
    }

    pub(super) fn grids(&self) -> Vec<WholeRow<'a>> {
        let (sheet, height, width) = (&self.sheet, self.sheet.table.len(), self.block.width);
        if height != width && sheet.table.concat().concat().is_empty() {
            return Vec::new();
        }
        // Where several sides read as well, the first is taken.
        let (least, is_small) = (height.min(width), height.max(width) < 9);
        let is_square = height == width && (is_small || USUAL_SIDES.contains(&width));
        let is_near = |&side: &usize| side >= 9 || is_small && side + 2 >= least || side == least;
        let mut sides = IndexSet::<_>::from_iter(sheet.is_labelled().then(|| width - 1));
        sides.extend(is_square.then_some(width));
        sides.extend(USUAL_SIDES.into_iter().filter(is_near));
        sides.extend(sheet.has_labels(1, 0, width.max(2) - 1).then(|| width - 1));
        sides.insert(width);
        let sides = self.expected.side.map_or(sides, |side| [side].into()).into_iter();
        let readings = sides.flat_map(|side| sheet.readings(side)).filter(|it| self.are_apart(it));
        match sheet.choose(readings.collect()) {
            Ok(windows) if windows.is_empty() => {
                vec![Err(self.fault(0..height, self.expected.side.unwrap_or(width)))]
            }
            Ok(windows) => windows.iter().map(|window| self.grid(window)).collect(),
            Err(message) => vec![Err(self.block.rows[0].blame(message))],
        }
    }

    /// Whether grids that stand side by side have a gap between them that can be seen.
    fn are_apart(&self, reading: &[Window]) -> bool {
        let top = reading[0][0].start;
        let (text, cells) = (self.block.rows[top].text(), &self.sheet.table[top]);
        let gap = |at: usize| (at < cells.len()).then(|| gap_before(text, cells, at).len());
        let mut touching = reading.windows(2).filter(|it| it[0][1].end == it[1][1].start);
        touching.all(|it| {
            it[0][1].len() == self.expected.side.unwrap_or(9)
                && (1..cells.len()).any(|at| gap(at) < gap(it[1][1].start))
        })
    }

    /// Why some rows make no grid.
    fn fault(&self, range: Range<usize>, side: usize) -> ReadError {
        let (rows, table) = (&self.block.rows[range.clone()], &self.sheet.table[range]);
        let uneven = table.iter().position(|row| row.len() != self.block.width);
        let (row, cause) = match uneven.or((self.block.width != side).then_some(0)) {
            Some(row) => (row, format!("row {} has {} cells", row + 1, table[row].len())),
            None => (0, format!("{} rows start here", rows.len())),
        };
        rows[row].blame(format!("{cause}; a {side}x{side} grid has {side} rows of {side} cells"))
    }

    fn grid(&self, window @ [range, _]: &Window) -> WholeRow<'a> {
        let (sheet, side, rows) = (&self.sheet, range.len(), &self.block.rows[range.clone()]);
        if sheet.table[range.clone()].iter().any(|row| row.len() != self.block.width) {
            return Err(self.fault(range.clone(), side));
        }
        let (first, cells) = (&rows[0], sheet.texts(window));
        let bars = period(side, |at| gap_before(first.text(), &cells, at).contains(is_bar));
        let breaks =
            period(side, |at| self.block.breaks.binary_search(&(range.start + at)).is_ok());
        let columns = bars.or(breaks.map(|rows| side / rows));
        let drawn = columns.and_then(|columns| BoxShape::new(side / columns, columns).ok());
        let shape = self.expected.shape.or(drawn).map_or_else(|| BoxShape::for_side(side), Ok);
        let shape = shape.map_err(|error| first.blame(error))?;

        let counts = |row| sheet.has_labels(0, range.start + row, side);
        let repeats = || sheet.faults(std::slice::from_ref(window))[2];
        let is_header = side > 3 && counts(0) && !counts(1) && repeats() > 1;
        let (top, is_free) = (highest(&cells), self.expected.side.is_none() && drawn.is_none());
        let is_large = self.expected.side.is_none() && side > 10 - usize::from(is_free);
        Err(first.blame(match (drawn, self.block.small_side()) {
            (Some(drawn), _) if drawn != shape => {
                format!("the grid is drawn with boxes of {drawn}, not {shape}; drop --box")
            }
            _ if is_header => HEADER.into(),
            _ if side > 3 && range.start > 0 && sheet.has_labels(0, range.start - 1, side - 1) => {
                "the header has no name for the first column; give each row its label".into()
            }
            (_, Some(small)) if is_free && top <= small => {
                let cure = format!("give their --box, or --box {shape} for one grid");
                format!("this may be {side} grids of {small}x{small}; {cure}")
            }
            _ if is_large && (1..=9).contains(&top) && !USUAL_SIDES.contains(&side) => {
                let cure = format!("say --box {shape} if it is one");
                format!("this {side}x{side} grid has only the digits of a 9x9; {cure}")
            }
            _ => return Ok(Grid { shape, rows, cells, plain: "" }),
        }))
    }
}

/// What stands between a cell of a row and the one before it.
fn gap_before<'a>(text: &'a str, cells: &[&str], at: usize) -> &'a str {
    &text[offset(text, cells[at - 1]) + cells[at - 1].len()..offset(text, cells[at])]
}

/// The size of the equal parts, larger than 1, into which a side is cut.
fn period(side: usize, is_cut: impl Fn(usize) -> bool) -> Option<usize> {
    let step = (1..side).find(|&at| is_cut(at)).filter(|&it| it > 1 && side.is_multiple_of(it))?;
    (1..side).all(|at| is_cut(at) == at.is_multiple_of(step)).then_some(step)
}
