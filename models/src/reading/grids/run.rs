//! Grids that have a piece for each row.
//!
//! A run is the rows that follow each other, with the rules and empty lines among them. It is read
//! only if it is a whole number of grids, so that a missing row cannot shift the rows after it.

use std::sync::Arc;

use quadrille_engine::text::ReadError;

use super::cutting::{Row, Way};
use super::look::Look;
use super::margins::{self, Window, is_empty, is_heading, is_unusual, may_be_header};
use super::piece::{Piece, Role};
use super::pieces::Pieces;
use super::signs::is_blank;
use super::whole::LONGEST_ROW;
use super::{Expected, Grid};
use crate::reading::Source;
use crate::{BoxShape, Symbols};

/// The most grids in one run.
const MAX_GRIDS: usize = 32;

#[derive(Debug)]
pub(super) struct Run {
    way: Way,
    side: usize,
    look: Look,
    rows: Vec<Row>,
    /// The numbers of rows after which a rule or an empty line came.
    breaks: Vec<usize>,
    /// The pieces that it takes.
    pub(super) length: usize,
    /// Whether each row is itself a small grid.
    pub(super) is_list: bool,
}

impl Run {
    /// The run after `skipped` pieces, cut in the way that suits it best.
    pub(super) fn best(
        pieces: &mut Pieces,
        source: &mut Source<'_>,
        skipped: usize,
        expected: &Expected,
    ) -> Option<Self> {
        let mut best: Option<Self> = None;
        // A text that has passed through mail or a web page may have an empty line after each line.
        for (gap, way) in [0, 1].into_iter().flat_map(|gap| Way::ALL.map(|way| (gap, way))) {
            let mut peek = |place: usize| {
                let at = skipped + place * (gap + 1);
                if gap > 0 && place > 0 && pieces.peek(source, at - 1)?.role != Role::Empty {
                    return None;
                }
                pieces.peek(source, at)
            };
            let Some(mut run) = Self::gather(way, &mut peek, expected) else { continue };
            run.length += gap * (run.length - 1);
            if run.is_perfect(expected) {
                return Some(run);
            }
            best = best.filter(|best| best.even_rows() >= run.even_rows()).or(Some(run));
        }
        best.filter(|run| {
            run.is_list || (run.rows.len() > 2 && 2 * run.even_rows() > run.rows.len())
        })
    }

    fn gather(
        way: Way,
        peek: &mut impl FnMut(usize) -> Option<Arc<Piece>>,
        expected: &Expected,
    ) -> Option<Self> {
        let cut = |piece: &Arc<Piece>| {
            let row = Row::cut(piece, way).filter(|row| row.width() <= LONGEST_ROW)?;
            let side = expected.side.unwrap_or(row.width()).max(row.width());
            (row.is_likely(expected, side) || is_heading(&row)).then_some(row)
        };
        cut(peek(0).as_ref().filter(|piece| piece.role == Role::Text)?)?;
        let (side, look) = Look::of(&mut *peek, cut)?;
        (side >= expected.side.unwrap_or(4).min(4)).then_some(())?;

        let (rows, breaks) = (Vec::new(), Vec::new());
        let mut run = Self { way, side, look, rows, breaks, length: 0, is_list: false };
        while run.rows.len() < MAX_GRIDS * side
            && let Some(piece) = peek(run.length)
            && run.take(&piece, cut)
        {
            run.length += 1;
        }
        run.is_list = run.is_list_of_grids(expected);
        run.drop_margins(expected);
        (!run.rows.is_empty()).then_some(run)
    }

    /// Takes the next piece, unless the run ends before it.
    fn take(&mut self, piece: &Arc<Piece>, cut: impl Fn(&Arc<Piece>) -> Option<Row>) -> bool {
        let (count, side) = (self.rows.len(), self.side);
        let band = self.breaks.iter().copied().find(|&band| band > 0).unwrap_or(count);
        let is_doubled = self.breaks.last() == Some(&count);
        let is_labelled = band > 1 && (side - 1).is_multiple_of(band) && count < side - 1;
        let goes_on = match piece.role {
            Role::Empty => {
                (band > 1 || self.breaks.len() + 1 >= count)
                    && !count.is_multiple_of(side)
                    && (side.is_multiple_of(band) || is_labelled)
                    && count.is_multiple_of(band)
                    && !is_doubled
            }
            Role::Text if !piece.may_be_frame() || self.admits(piece) => {
                // A heading or a number may come between two grids.
                let slack = usize::from(!count.is_multiple_of(side));
                let fits = |row: &Row| !piece.is_prose() || row.width().abs_diff(side) <= slack;
                let row = cut(piece).filter(fits).filter(|_| !self.has_ended());
                return row.map(|row| self.rows.push(row)).is_some();
            }
            Role::Text | Role::Rule => count > 0 && (!is_doubled || count == 1),
            Role::Comment(_) | Role::Section(_) => false,
        };
        self.breaks.extend(goes_on.then_some(count));
        goes_on
    }

    /// Whether the last break is too late for one between two bands, or is the bottom of a frame.
    fn has_ended(&self) -> bool {
        let count = self.rows.len();
        let is_late = self.breaks == [count] && 2 * count > self.side + 2;
        let is_closed = self.breaks.last() == Some(&count)
            && count == self.side
            && self.breaks[0] > 1
            && self.breaks.iter().all(|at| at.is_multiple_of(self.breaks[0]));
        is_late || is_closed
    }

    /// Whether a line of blanks is a row, and not a part of the frame.
    pub(super) fn admits(&self, piece: &Piece) -> bool {
        let Some(cells) = self.way.cut(piece.body()).filter(|cells| !cells.is_empty()) else {
            return false;
        };
        cells.len().abs_diff(self.side) <= 1 && self.look.admits(piece, cells[0])
    }

    /// Sixteen cells are a row of a large grid, or a whole small one.
    fn is_list_of_grids(&self, expected: &Expected) -> bool {
        if let Some(side) = expected.side {
            return side > 1 && 2 * self.side >= side * side + side && self.side > side + 2;
        }
        let (count, large) = (self.rows.len(), self.rows_with_large_symbols());
        let is_ruled = self.breaks.first().is_some_and(|&band| band > 1 && band < count);
        self.small_side().is_some()
            && !(count == self.side || is_ruled || (count > 1 && 2 * large > count))
    }

    /// The side of the grid that has about as many cells as a row.
    fn small_side(&self) -> Option<usize> {
        (4..=6).find(|small| {
            self.side == small * small
                || (self.side.abs_diff(small * small) == 1 && self.rows.len() < 3)
        })
    }

    fn rows_with_large_symbols(&self) -> usize {
        let (small, symbols) = (self.small_side().unwrap_or(0) as u32, Symbols::default());
        let is_large = |text: &str| {
            !is_blank(text)
                && text.parse().ok().and_then(|c| symbols.number(c)).is_none_or(|it| it > small)
        };
        self.rows.iter().filter(|row| row.texts().any(is_large)).count()
    }

    /// Drops the labels of rows and columns, and the empty rows between the grids of a sheet.
    fn drop_margins(&mut self, expected: &Expected) {
        let (count, width) = (self.rows.len(), self.side);
        let in_sheet =
            || margins::within_sheet(&self.rows, width).filter(|_| expected.side != Some(width));
        if let Some(Window { rows, columns }) =
            margins::within_labels(&self.rows, width).or_else(in_sheet)
        {
            self.rows.truncate(rows.end);
            self.drop_first_rows(rows.start);
            for row in &mut self.rows {
                let end = row.width().saturating_sub(width - columns.end);
                row.cells = row.cells.get(columns.start..end).unwrap_or_default().to_vec();
            }
            return self.side = columns.len();
        }
        let top = usize::from(self.rows.first().is_some_and(may_be_header));
        let mut gaps = self.rows.iter().skip(width).step_by(width + 1);
        let has_header =
            top == 1 && (self.rows[0].piece.has_letters() || self.breaks.first() == Some(&1));
        let is_sheet =
            !has_header && count > width && (count + 1) % (width + 1) <= 1 && gaps.all(is_empty);
        if is_sheet {
            let mut places = 1..;
            self.rows.retain(|_| places.next().is_some_and(|place| place % (width + 1) != 0));
        } else if top == 1 && count > 1 && self.is_set_off(count > width && count % width == 1) {
            self.drop_first_rows(1);
        }
    }

    /// Whether the first row differs from the second in more than its cells. A slight difference is
    /// enough if the grids are whole without it.
    fn is_set_off(&self, is_spare: bool) -> bool {
        let (first, second) = (&self.rows[0], &self.rows[1]);
        let indent = |row: &Row| row.cells.first().map(|cell| cell.start);
        let differs = self.breaks.first() == Some(&1)
            || first.bars() != second.bars()
            || first.piece.has_letters() != second.piece.has_letters()
            || first.width() != self.side
            || indent(first) != indent(second)
            || self.way == Way::Fields;
        let is_over_frame =
            is_heading(first) && first.bars().is_empty() && !second.bars().is_empty();
        let is_underlined = (is_heading(first) || is_empty(first))
            && self.breaks.first() == Some(&1)
            && !self.breaks.contains(&2);
        is_over_frame || is_underlined || (is_spare && differs)
    }

    fn drop_first_rows(&mut self, rows: usize) {
        self.rows.drain(..rows);
        self.breaks.iter_mut().for_each(|place| *place = place.saturating_sub(rows));
    }

    fn even_rows(&self) -> usize {
        self.rows.iter().filter(|row| row.width() == self.side).count()
    }

    fn is_perfect(&self, expected: &Expected) -> bool {
        self.even_rows() == self.rows.len()
            && (self.is_list || self.rows.len().is_multiple_of(self.side))
            && self.rows.iter().all(|row| row.misfits(expected, self.side) == 0)
    }

    /// The grids, each after its first line.
    pub(super) fn grids(self, expected: &Expected) -> Vec<(usize, Result<Grid, ReadError>)> {
        let is_even = self.rows.len().is_multiple_of(self.side);
        let parts = self.rows.chunks(if is_even { self.side } else { self.rows.len() });
        parts.map(|rows| (rows[0].piece.line.number(), self.grid(rows, expected))).collect()
    }

    fn grid(&self, rows: &[Row], expected: &Expected) -> Result<Grid, ReadError> {
        let (first, count, side) = (&rows[0].piece, rows.len(), expected.side.unwrap_or(self.side));
        if let Some((number, row)) = (1..).zip(rows).find(|(_, row)| row.width() != side) {
            return Err(row
                .piece
                .blame(format_args!("row {number} has {} cells", row.width()))
                .with_cure(format_args!("each row of a {side}x{side} grid has {side}")));
        }
        if count != side {
            let cure = format!("a grid with {side} cells in a row has {side} rows");
            return Err(match count < side {
                true => {
                    rows[count - 1].piece.blame(format_args!("the grid ends after row {count}"))
                }
                false => first.blame(format_args!("{count} rows start here")),
            }
            .with_cure(cure));
        }
        if expected.side.is_none() {
            self.check_size(rows)?;
        }
        Ok(Grid {
            shape: self.shape(&rows[0], expected)?,
            has_all_places: false,
            rows: rows.to_vec(),
        })
    }

    /// Refuses a large grid that has only the symbols of a smaller one, and may well be something else.
    fn check_size(&self, rows: &[Row]) -> Result<(), ReadError> {
        let (first, side) = (&rows[0].piece, self.side);
        let shape = |side| BoxShape::for_side(side).map(|it| it.to_string()).unwrap_or_default();
        let is_open = self.breaks.iter().all(|&at| at % side == 0);
        if let Some(small) =
            self.small_side().filter(|_| is_open && self.rows_with_large_symbols() == 0)
        {
            return Err(first
                .blame(format_args!(
                    "these lines are one {side}x{side} grid, or {side} grids of {small}x{small}"
                ))
                .with_cure(format_args!(
                    "say which, with --box {} or --box {}",
                    shape(side),
                    shape(small)
                )));
        }
        let givens = || rows.iter().flat_map(Row::texts).filter(|text| !is_blank(text));
        let has_only_digits = givens().all(|text| matches!(text.as_bytes(), [b'1'..=b'9']));
        let is_ruled = side == 10 && period(&rows[0].bars(), side).is_some();
        if is_unusual(side) && !is_ruled && has_only_digits && givens().count() > side {
            return Err(first
                .blame(format_args!(
                    "these lines make a {side}x{side} grid, but have only the digits of a 9x9"
                ))
                .with_cure(format_args!(
                    "write each 9x9 grid by itself, with one word for each cell; or say --box {}",
                    shape(side)
                )));
        }
        Ok(())
    }

    /// The boxes that were asked for, or drawn, or are usual.
    fn shape(&self, row: &Row, expected: &Expected) -> Result<BoxShape, ReadError> {
        let side = self.side;
        let mut breaks: Vec<usize> =
            self.breaks.iter().copied().filter(|at| (1..side).contains(at)).collect();
        breaks.dedup();
        let columns =
            period(&row.bars(), side).or_else(|| period(&breaks, side).map(|rows| side / rows));
        let drawn = columns.and_then(|columns| BoxShape::new(side / columns, columns).ok());
        match (expected.shape, drawn) {
            (Some(asked), Some(drawn)) if asked != drawn => Err(row
                .piece
                .blame(format_args!("the grid is drawn with boxes of {drawn}, not {asked}"))
                .with_cure("drop --box, or the rules")),
            (Some(shape), _) | (_, Some(shape)) => Ok(shape),
            (None, None) => BoxShape::for_side(side).map_err(|error| row.piece.blame(error)),
        }
    }
}

/// The size of the equal parts, larger than 1, that some cuts make of a side.
fn period(cuts: &[usize], side: usize) -> Option<usize> {
    let &step = cuts.first()?;
    (step > 1 && side.is_multiple_of(step) && cuts.iter().copied().eq((step..side).step_by(step)))
        .then_some(step)
}
