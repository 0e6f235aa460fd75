//! Drawings as SVG, fit to print.

use svg::node::element::path::Data;
use svg::node::element::{Element, Group, Path, Rectangle, Text};
use svg::{Document, Node};
use unicode_width::UnicodeWidthStr;

use super::marks::MarkLayers;
use super::square::Content;
use super::text::{option_lines, value_lines};
use super::{Body, Drawing, GridLayers, Square, printable};
use crate::grid::Symbol;
use crate::{Cell, Table};

/// The side of a square, in pixels; a margin is half of it.
pub(super) const SIDE: usize = 40;
const MARGIN: usize = SIDE / 2;
/// The height of a line of text, and a generous width for one of its characters.
const LINE: usize = 24;
const CHARACTER: usize = 10;
/// The height of a line of small print.
const SMALL_LINE: usize = 15;
/// The width at which a sheet starts a new row.
const PAGE_WIDTH: usize = 1000;
pub(super) const FONTS: &str = "Helvetica, Arial, sans-serif";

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
    let sheet = flow(entries.into_iter().map(captioned), PAGE_WIDTH, SIDE);
    let (width, height) = (sheet.width + 2 * MARGIN, sheet.height + 2 * MARGIN);
    let document = Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", FONTS)
        .add(Rectangle::new().set("width", width).set("height", height).set("fill", "white"))
        .add(sheet.group.set("transform", format!("translate({MARGIN} {MARGIN})")));
    format!("{document}\n")
}

/// A drawing as an element of a web page, which scales to the room that it is given.
pub(super) fn inline_svg(drawing: &Drawing) -> String {
    let (SvgFigure { group, width, height }, mut element) = (figure(drawing), Element::new("svg"));
    element.assign("viewBox", (-2, -2, width + 4, height + 4));
    element.assign("preserveAspectRatio", "xMidYMin");
    element.append(group);
    element.to_string()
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
    let mut white = String::new();
    for (cell, square) in layer.iter().filter(|(_, square)| square.content != Content::Hole) {
        let (x, y) = (cell.column * SIDE, cell.row * SIDE);
        let plain = square.marked.then_some(0xffe9a8).or(square.shaded.then_some(0xd0d0d0));
        match square.paint().map(|it| it.0).or(plain) {
            Some(paint) => {
                let place =
                    Rectangle::new().set("x", x).set("y", y).set("width", SIDE).set("height", SIDE);
                group.append(place.set("fill", format!("#{paint:06x}")).set("stroke", "#999"));
            }
            // One path for all plain squares is several times quicker to write.
            None => white += &format!("M{x},{y}h{SIDE}v{SIDE}h-{SIDE}z"),
        }
        if let Content::Marks(marks, places) = &square.content {
            labels.extend(pencil_marks(cell, marks, *places));
        } else if square.content != Content::Empty {
            let mark = if square.marked { "*" } else { "" };
            let text = label(cell, &format!("{}{mark}", printable(&square.to_string())));
            labels.push(if square.given {
                text.set("font-weight", "bold")
            } else {
                text.set("fill", "#333")
            });
        }
    }
    if !white.is_empty() {
        group.append(Path::new().set("d", white).set("fill", "white").set("stroke", "#999"));
    }
    let marks = grids.decor.as_ref().map(|decor| MarkLayers::of(&decor.marks));
    let (below, above, rings) =
        marks.map_or((None, None, 0), |it| (Some(it.below), Some(it.above), it.rings));
    below.into_iter().flatten().for_each(|marks| group.append(marks));
    labels.into_iter().for_each(|label| group.append(label));
    let pen =
        Path::new().set("stroke", "black").set("stroke-width", 2.5).set("stroke-linecap", "square");
    group.append(pen.set("d", walls(grids, layer)));
    above.into_iter().for_each(|marks| group.append(marks));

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
    if rings > 0 {
        group =
            Group::new().add(group.set("transform", format!("translate({0} {0})", rings * SIDE)));
    }
    let whole =
        SvgFigure { group, width: (columns + 2 * rings) * SIDE, height: (rows + 2 * rings) * SIDE };
    let note = match &grids.decor {
        Some(decor) if grids.legend.is_empty() => decor.notes.join(", "),
        _ => grids.legend.join(" "),
    };
    match note.is_empty() {
        true => whole,
        false => {
            let note = paragraph(&note, whole.width);
            flow([whole, note].into_iter(), 0, 8)
        }
    }
}

/// Small print, in lines of some width.
fn paragraph(text: &str, width: usize) -> SvgFigure {
    let (mut group, lines) = (Group::new().set("font-size", 12), textwrap::wrap(text, width / 6));
    for (place, line) in lines.iter().enumerate() {
        group.append(Text::new(&**line).set("y", place * SMALL_LINE + 12));
    }
    SvgFigure { group, width, height: lines.len() * SMALL_LINE }
}

/// Text in the middle of a square, as large as fits.
fn label(cell: Cell, text: &str) -> Text {
    let size = (SIDE * 4 / 3 / text.width().max(1)).clamp(1, SIDE * 11 / 20);
    Text::new(text)
        .set("x", cell.column * SIDE + SIDE / 2)
        .set("y", cell.row * SIDE + SIDE / 2 + size * 7 / 20)
        .set("font-size", size)
}

/// Small symbols in rows. Up to 16 have places of their own, and more close ranks.
fn pencil_marks(
    cell: Cell,
    marks: &[(usize, Symbol)],
    places: usize,
) -> impl Iterator<Item = Text> {
    let (has_places, room) = (places <= 16, SIDE as f32 - 10.0);
    let across =
        ((if has_places { places } else { marks.len() }).max(4) as f32).sqrt().ceil() as usize;
    let (pitch, tenths) = (room / across as f32, |length: f32| (length * 10.0).round() / 10.0);
    marks.iter().enumerate().map(move |(rank, (place, symbol))| {
        let (place, text) = (if has_places { *place } else { rank }, symbol.to_string());
        let at =
            |line: usize, step: usize| (line * SIDE) as f32 + 5.0 + pitch * (step as f32 + 0.5);
        let size = pitch.min(11.0) * if text.len() > 1 { 0.75 } else { 1.0 };
        let (x, y) =
            (at(cell.column, place % across), at(cell.row, place / across) + size * 0.35 + 1.5);
        let text = Text::new(printable(&text)).set("x", tenths(x)).set("y", tenths(y));
        text.set("font-size", tenths(size)).set("fill", "#333")
    })
}

/// The thick lines: around the board, its boxes and its pieces.
fn walls(grids: &GridLayers, layer: &Table<Square>) -> Data {
    // A square's region, where row and column count from 1 so that 0 is off the board.
    let region = |row: usize, column: usize| {
        let cell = Cell { row: row.checked_sub(1)?, column: column.checked_sub(1)? };
        let square =
            (cell.row < layer.rows() && cell.column < layer.columns()).then(|| &layer[cell])?;
        let region = grids.regions().map(|letters| letters[cell] as usize);
        let house = region.or(grids.ruled_boxes().map(|shape| shape.box_of(cell)));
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
