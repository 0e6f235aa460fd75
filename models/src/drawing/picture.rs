//! Drawings as SVG, fit to print.

use svg::node::element::path::Data;
use svg::node::element::{Group, Path, Rectangle, Text};
use svg::{Document, Node};
use unicode_width::UnicodeWidthStr;

use super::square::Content;
use super::text::{option_lines, value_lines};
use super::{Body, Drawing, GridLayers, Square, printable};
use crate::{Cell, Table};

/// The side of a square, in pixels; a margin is half of it.
pub(super) const SIDE: usize = 40;
const MARGIN: usize = SIDE / 2;
/// The height of a line of text, and a generous width for one of its characters.
const LINE: usize = 24;
const CHARACTER: usize = 10;
/// The width at which a sheet starts a new row.
const PAGE_WIDTH: usize = 1000;

/// A part of a picture, with its corner at the origin.
struct SvgFigure {
    group: Group,
    width: usize,
    height: usize,
}

/// One SVG document with each drawing under its caption. Either may be missing.
pub fn svg_sheet<'a>(entries: impl IntoIterator<Item = (&'a str, Option<&'a Drawing>)>) -> String {
    let captioned = |(caption, drawing): (&str, Option<&Drawing>)| {
        let caption =
            (!caption.is_empty()).then(|| lines_of_text(&[printable(caption).into_owned()]));
        flow(caption.into_iter().chain(drawing.map(figure)), 0, 0)
    };
    let SvgFigure { group, width, height } =
        flow(entries.into_iter().map(captioned), PAGE_WIDTH, SIDE);
    let (width, height) = (width + 2 * MARGIN, height + 2 * MARGIN);
    let document = Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", "Helvetica, Arial, sans-serif")
        .add(Rectangle::new().set("width", width).set("height", height).set("fill", "white"))
        .add(group.set("transform", format!("translate({MARGIN} {MARGIN})")));
    format!("{document}\n")
}

/// Lays figures out from left to right, in rows that are at most `page_width` wide if they can be.
fn flow(figures: impl Iterator<Item = SvgFigure>, page_width: usize, gap: usize) -> SvgFigure {
    let mut whole = SvgFigure { group: Group::new(), width: 0, height: 0 };
    let (mut x, mut y) = (0, 0);
    for figure in figures {
        if x > 0 && x + figure.width > page_width {
            (x, y) = (0, whole.height + gap);
        }
        whole.group.append(figure.group.set("transform", format!("translate({x} {y})")));
        whole.width = whole.width.max(x + figure.width);
        whole.height = whole.height.max(y + figure.height);
        x += figure.width + gap;
    }
    whole
}

fn figure(drawing: &Drawing) -> SvgFigure {
    match &drawing.body {
        Body::Options(options) => lines_of_text(&option_lines(options)),
        Body::Values(values) => lines_of_text(&value_lines(values)),
        Body::Grids(grids) => {
            flow(grids.layers.iter().map(|layer| grid(grids, layer)), PAGE_WIDTH, MARGIN)
        }
    }
}

fn lines_of_text(lines: &[String]) -> SvgFigure {
    let mut group = Group::new().set("font-family", "monospace").set("font-size", 16);
    for (place, line) in lines.iter().enumerate() {
        group.append(Text::new(line).set("y", place * LINE + 16));
    }
    let width = lines.iter().map(|line| line.width() * CHARACTER).fold(0, usize::max);
    SvgFigure { group, width, height: lines.len() * LINE }
}

fn grid(grids: &GridLayers, layer: &Table<Square>) -> SvgFigure {
    let (mut group, mut labels) = (Group::new().set("text-anchor", "middle"), Vec::new());
    for (cell, square) in layer.iter().filter(|(_, square)| square.content != Content::Hole) {
        let fill = match square.paint() {
            Some((paint, _)) => &format!("#{paint:06x}"),
            None if square.marked => "#ffe9a8",
            None if square.shaded => "#d0d0d0",
            None => "white",
        };
        let place = Rectangle::new().set("x", cell.column * SIDE).set("y", cell.row * SIDE);
        group.append(
            place.set("width", SIDE).set("height", SIDE).set("fill", fill).set("stroke", "#999"),
        );
        if square.content != Content::Empty {
            let mark = if square.marked { "*" } else { "" };
            let text = label(cell, &format!("{}{mark}", printable(&square.to_string())));
            labels.push(if square.given {
                text.set("font-weight", "bold")
            } else {
                text.set("fill", "#333")
            });
        }
    }
    grids.decor.iter().for_each(|decor| group.append(decor.marks(layer.rows())));
    labels.into_iter().for_each(|label| group.append(label));
    let pen =
        Path::new().set("stroke", "black").set("stroke-width", 2.5).set("stroke-linecap", "square");
    group.append(pen.set("d", walls(grids, layer)));

    let (mut rows, mut columns) = (layer.rows(), layer.columns());
    if let Some((row_sums, column_sums)) = &grids.sums {
        let beside =
            row_sums.iter().enumerate().map(|(row, sum)| (Cell { row, column: columns }, sum));
        let below =
            column_sums.iter().enumerate().map(|(column, sum)| (Cell { row: rows, column }, sum));
        for (cell, sum) in beside.chain(below) {
            group.append(label(cell, &sum.to_string()).set("font-weight", "bold"));
        }
        (rows, columns) = (rows + 1, columns + 1);
    }
    let notes = grids.decor.iter().filter(|it| !it.notes.is_empty()).map(|it| it.notes.join(", "));
    let whole = SvgFigure { group, width: columns * SIDE, height: rows * SIDE };
    match notes.map(|note| lines_of_text(&[note])).next() {
        Some(note) => flow([whole, note].into_iter(), 0, 4),
        None => whole,
    }
}

/// Text in the middle of a square, as large as fits.
fn label(cell: Cell, text: &str) -> Text {
    let size = (SIDE * 4 / 3 / text.width().max(1)).clamp(1, SIDE * 11 / 20);
    Text::new(text)
        .set("x", cell.column * SIDE + SIDE / 2)
        .set("y", cell.row * SIDE + SIDE / 2 + size * 7 / 20)
        .set("font-size", size)
}

/// The thick lines: around the board, its boxes and its pieces.
fn walls(grids: &GridLayers, layer: &Table<Square>) -> Data {
    // A square's region, where row and column count from 1 so that 0 is off the board.
    let region = |row: usize, column: usize| {
        let cell = Cell { row: row.checked_sub(1)?, column: column.checked_sub(1)? };
        let square =
            (cell.row < layer.rows() && cell.column < layer.columns()).then(|| &layer[cell])?;
        let region = grids.regions().map(|letters| letters[cell] as usize);
        let house = region.or(grids.boxes.map(|shape| shape.box_of(cell)));
        (square.content != Content::Hole).then_some((square.piece, house))
    };
    let mut walls = Data::new();
    for Cell { row, column } in Cell::all(layer.rows() + 1, layer.columns() + 1) {
        let (corner, here) = ((column * SIDE, row * SIDE), region(row + 1, column + 1));
        if region(row, column + 1) != here {
            walls = walls.move_to(corner).horizontal_line_by(SIDE);
        }
        if region(row + 1, column) != here {
            walls = walls.move_to(corner).vertical_line_by(SIDE);
        }
    }
    walls
}
