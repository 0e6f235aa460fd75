//! The marks of a Sudoku variant in a picture.

use svg::Node;
use svg::node::element::path::Data;
use svg::node::element::{Group, Path, Rectangle, Text};

use super::picture::SIDE;
use crate::{Cell, Table};

/// How far inside its cells a cage's outline runs.
const INSET: f32 = 3.5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Decor {
    /// They take the place of the boxes.
    pub(crate) regions: Option<Table<char>>,
    pub(crate) shaded: Vec<Cell>,
    pub(crate) has_diagonals: bool,
    /// Each sum with its cells, in order.
    pub(crate) cages: Vec<(u32, Vec<Cell>)>,
    /// The rules that have no mark.
    pub(crate) notes: Vec<&'static str>,
}

impl Decor {
    /// What lies between the squares of a grid with this side and their contents.
    pub(super) fn marks(&self, side: usize) -> Group {
        let (mut group, far) = (Group::new(), side * SIDE);
        for cell in &self.shaded {
            let place = Rectangle::new().set("x", cell.column * SIDE).set("y", cell.row * SIDE);
            group.append(place.set("width", SIDE).set("height", SIDE).set("opacity", 0.13));
        }
        if self.has_diagonals {
            let lines =
                Data::new().move_to((0, 0)).line_to((far, far)).move_to((far, 0)).line_to((0, far));
            group.append(
                Path::new().set("d", lines).set("stroke", "#8fb8de").set("stroke-width", 1.5),
            );
        }
        for (_, cells) in &self.cages {
            let pen = Path::new().set("stroke", "#333").set("stroke-dasharray", "3 2");
            group.append(pen.set("d", outline(cells)));
        }
        for (sum, cells) in &self.cages {
            let (x, y) = (cells[0].column * SIDE + 2, cells[0].row * SIDE + 2);
            let width = 1 + 5 * sum.to_string().len();
            let patch =
                Rectangle::new().set("x", x).set("y", y).set("width", width).set("height", 9);
            group.append(patch.set("fill", "white"));
            let text = Text::new(sum.to_string()).set("x", x).set("y", y + 8);
            group.append(text.set("font-size", 9).set("text-anchor", "start"));
        }
        group
    }
}

fn outline(cells: &[Cell]) -> Data {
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
                    false => half - INSET,
                    true if has(row + along_down + down, column + along_right + right) => {
                        half + INSET
                    }
                    true => half,
                };
                let place = |line: isize, out: isize, along: isize| {
                    (2 * line + 1) as f32 * half
                        + out as f32 * (half - INSET)
                        + along as f32 * reach
                };
                (place(column, right, along_right), place(row, down, along_down))
            };
            lines = lines.move_to(end(-1)).line_to(end(1));
        }
    }
    lines
}
