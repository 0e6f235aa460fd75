//! The marks of a Sudoku variant as SVG.

use std::collections::BTreeMap;

use svg::Node;
use svg::node::element::path::Data;
use svg::node::element::{Circle, Group, Path, Rectangle, Text};

use super::decor::{Mark, Pen, Point};
use super::picture::SIDE;
use crate::Cell;

/// How far inside its cells a cage's outline runs, and how much further if they are in another cage.
const INSET: f32 = 3.5;
const NESTING: f32 = 2.5;
const THIN_BLACK: Pen = Pen { colour: "black", width: 1 };

type Vector = (f32, f32);

/// Marks that have been drawn.
#[derive(Default)]
pub(super) struct MarkLayers {
    /// Under the digits, from the lowest: areas, lines, discs, and cages.
    pub(super) below: [Group; 4],
    /// Over the digits and the grid's lines.
    pub(super) above: Group,
    /// The rings of squares around the grid that outside clues take.
    pub(super) rings: usize,
    /// The clues so far in each square around the grid, the depths of the cages so far in each
    /// cell, and the width of the texts so far in its corner.
    clues: BTreeMap<(isize, isize), usize>,
    depths: BTreeMap<Cell, u8>,
    corners: BTreeMap<Cell, usize>,
}

impl MarkLayers {
    pub(super) fn of(marks: &[Mark]) -> Self {
        let mut layers = Self::default();
        marks.iter().for_each(|mark| layers.add(mark));
        layers
    }

    fn add(&mut self, mark: &Mark) {
        let [areas, lines, discs, _] = &mut self.below;
        match *mark {
            Mark::Shade(cell) => areas.append(square(cell, 0).set("opacity", 0.13)),
            Mark::Tile(cell, fill) => areas.append(square(cell, 6).set("fill", fill)),
            Mark::Line(ref points, pen) => {
                lines.append(stroke(points.iter().copied().map(vector), pen))
            }
            Mark::Arrow(ref points, pen) => {
                lines.append(stroke(points.iter().copied().map(vector), pen));
                let [.., from, to] = points[..] else { return };
                lines.append(head(vector(to), direction(from, to), 7.0, pen));
            }
            Mark::Disc { centre, radius, fill, pen } => {
                discs.append(circle(centre, radius, fill, pen))
            }
            Mark::Badge { centre, radius, fill, pen, ref lines } => {
                self.above.append(circle(centre, radius, fill, pen));
                let longest = lines.iter().map(String::len).fold(1, usize::max);
                let size = if lines.len() == 1 && longest == 1 {
                    13.0
                } else {
                    9.0_f32.min(32.0 / longest as f32)
                };
                for (place, line) in lines.iter().enumerate() {
                    let down = (place as f32 - (lines.len() - 1) as f32 / 2.0) * size * 0.9;
                    self.above.append(text(along(vector(centre), (0.0, 1.0), down), size, line));
                }
            }
            Mark::Chevron(from, to) => {
                let (centre, way) =
                    (Point::amid(&[from, to]), direction(Point::centre(from), Point::centre(to)));
                self.above.append(circle(centre, 6, "white", None));
                self.above.append(head(
                    along(vector(centre), way, 3.0),
                    way,
                    6.0,
                    Pen { width: 2, ..THIN_BLACK },
                ));
            }
            Mark::Cage(ref cells, ref label) => self.add_cage(cells, label),
            Mark::Footnote(cell, ref note) => {
                let size = 9.0_f32.min(70.0 / note.len() as f32);
                self.above.append(text(
                    along(vector(Point::centre(cell)), (0.0, 1.0), 14.0),
                    size,
                    note,
                ));
            }
            Mark::Outside { first, step, ref text, has_arrow } => {
                self.add_outside(first, step, text, has_arrow)
            }
        }
    }

    fn add_cage(&mut self, cells: &[Cell], label: &str) {
        let taken =
            cells.iter().filter_map(|cell| self.depths.get(cell)).fold(0, |all, own| all | own);
        let depth = taken.trailing_ones().min(3);
        cells.iter().for_each(|&cell| *self.depths.entry(cell).or_default() |= 1 << depth);
        let pen = Path::new().set("stroke", "#333").set("stroke-dasharray", "3 2");
        self.below[3].append(pen.set("d", outline(cells, INSET + NESTING * depth as f32)));
        let Some(&first) = cells.iter().min().filter(|_| !label.is_empty()) else { return };
        let (used, width) = (self.corners.entry(first).or_default(), 1 + 5 * label.chars().count());
        let Point(left, top) = Point::corner(first);
        let (x, y) = (left + 2 + std::mem::replace(used, *used + width + 3), top + 2);
        let patch = Rectangle::new().set("x", x).set("y", y).set("width", width).set("height", 9);
        self.above.append(patch.set("fill", "white"));
        let label = Text::new(label).set("x", x).set("y", y + 8);
        self.above.append(label.set("font-size", 9).set("text-anchor", "start"));
    }

    /// A clue goes one step further out for each that is already in its place.
    fn add_outside(
        &mut self,
        first: Cell,
        (down, right): (isize, isize),
        clue: &str,
        has_arrow: bool,
    ) {
        let place = |ring: usize| {
            (
                first.row as isize - down * ring as isize,
                first.column as isize - right * ring as isize,
            )
        };
        let ring = self.clues.entry(place(1)).or_default();
        *ring += 1;
        self.rings = self.rings.max(*ring);
        let way = (right as f32, down as f32);
        let centre = along(vector(Point::centre(first)), way, -((*ring * SIDE) as f32));
        self.above.append(text(along(centre, way, if has_arrow { -3.0 } else { 3.0 }), 16.0, clue));
        if has_arrow {
            let (tip, length) = (along(centre, way, 16.0), way.0.hypot(way.1));
            self.above.append(stroke([along(centre, way, 8.0), tip], THIN_BLACK));
            self.above.append(head(tip, (way.0 / length, way.1 / length), 3.5, THIN_BLACK));
        }
    }
}

fn vector(Point(x, y): Point) -> Vector {
    (x as f32, y as f32)
}

fn along(from: Vector, way: Vector, distance: f32) -> Vector {
    let rounded = |length: f32| (length * 10.0).round() / 10.0;
    (rounded(from.0 + way.0 * distance), rounded(from.1 + way.1 * distance))
}

/// The step of length 1 from one point towards another.
fn direction(from: Point, to: Point) -> Vector {
    let (right, down) = (to.0 as f32 - from.0 as f32, to.1 as f32 - from.1 as f32);
    (right / right.hypot(down), down / right.hypot(down))
}

fn stroke(points: impl IntoIterator<Item = Vector>, Pen { colour, width }: Pen) -> Path {
    let mut points = points.into_iter();
    let start = points.next().unwrap_or_default();
    // The first step has no length, so that a line of one cell still shows.
    let data = points.fold(Data::new().move_to(start).line_to(start), Data::line_to);
    let path = Path::new()
        .set("d", data)
        .set("fill", "none")
        .set("stroke", colour)
        .set("stroke-width", width);
    path.set("stroke-linecap", "round").set("stroke-linejoin", "round")
}

fn head(tip: Vector, way: Vector, size: f32, pen: Pen) -> Path {
    let barb = |side: f32| along(along(tip, way, -size), (way.1, -way.0), side * size * 0.7);
    stroke([barb(1.0), tip, barb(-1.0)], pen)
}

fn circle(Point(x, y): Point, radius: u32, fill: &str, pen: Option<Pen>) -> Circle {
    let circle = Circle::new().set("cx", x).set("cy", y).set("r", radius).set("fill", fill);
    pen.into_iter()
        .fold(circle, |circle, pen| circle.set("stroke", pen.colour).set("stroke-width", pen.width))
}

fn square(cell: Cell, inset: usize) -> Rectangle {
    let (Point(x, y), side) = (Point::corner(cell), SIDE - 2 * inset);
    Rectangle::new().set("x", x + inset).set("y", y + inset).set("width", side).set("height", side)
}

fn text(centre: Vector, size: f32, text: &str) -> Text {
    let (x, y) = along(centre, (0.0, 1.0), size * 0.35);
    Text::new(text).set("x", x).set("y", y).set("font-size", size)
}

fn outline(cells: &[Cell], inset: f32) -> Data {
    let has = |row: isize, column: isize| {
        cells.iter().any(|cell| (cell.row as isize, cell.column as isize) == (row, column))
    };
    let mut lines = Data::new();
    for cell in cells {
        let (row, column, half) = (cell.row as isize, cell.column as isize, SIDE as f32 / 2.0);
        for (down, right) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
            if has(row + down, column + right) {
                continue;
            }
            let end = |way: isize| {
                let (along_down, along_right) = (way * right, way * down);
                // The line stops at a corner, runs on into the next cell, or turns round it.
                let reach = match has(row + along_down, column + along_right) {
                    false => half - inset,
                    true if has(row + along_down + down, column + along_right + right) => {
                        half + inset
                    }
                    true => half,
                };
                let place = |line: isize, out: isize, along: isize| {
                    (2 * line + 1) as f32 * half
                        + out as f32 * (half - inset)
                        + along as f32 * reach
                };
                (place(column, right, along_right), place(row, down, along_down))
            };
            lines = lines.move_to(end(-1)).line_to(end(1));
        }
    }
    lines
}
