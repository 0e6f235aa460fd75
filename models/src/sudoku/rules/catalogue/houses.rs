//! The rules that only say which cells differ.

use crate::Cell;
use crate::drawing::{Mark, Pen, Point};
use crate::sudoku::rules::syntax::{Places, Syntax};
use crate::sudoku::rules::{HouseKind, Kind, Layout, Meaning, Rule};

const DIAGONAL_PEN: Pen = Pen { colour: "#8fb8de", width: 2 };
const DIFFERING: Kind = Kind { allows_relabelling: true, ..Kind::USUAL };

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "regions",
        syntax: Syntax::of(Places::Letters),
        legend: "Each outlined region has each digit once.",
        meaning: Meaning::Boxes,
        ..DIFFERING
    },
    Kind { name: "no-boxes", legend: "There are no boxes.", meaning: Meaning::Boxes, ..DIFFERING },
    Kind {
        name: "diagonal",
        legend: "Each main diagonal has each digit once.",
        scopes: |_, layout| diagonals(layout).into(),
        meaning: Meaning::House(HouseKind::Diagonal),
        draw: |_, layout| (0..2).map(|it| diagonal_mark(it, layout)).collect(),
        ..DIFFERING
    },
    Kind {
        name: "windoku",
        legend: "Each grey window has each digit once.",
        fits: |Layout { shape, .. }| {
            let is_square = shape.rows() == shape.columns() && shape.side() >= 4;
            is_square.then_some(()).ok_or("needs square boxes")
        },
        scopes: windows,
        meaning: Meaning::House(HouseKind::Window),
        draw: |rule, layout| windows(rule, layout).concat().into_iter().map(Mark::Shade).collect(),
        ..DIFFERING
    },
    Kind {
        name: "disjoint",
        legend: "Cells at the same place in their boxes differ.",
        scopes: |_, layout| {
            let (rows, columns) = (layout.shape.rows(), layout.shape.columns());
            let alike = |place| {
                layout.cells_where(|it| Cell::new(it.row % rows, it.column % columns) == place)
            };
            Cell::all(rows, columns).map(alike).collect()
        },
        meaning: Meaning::House(HouseKind::Position),
        ..DIFFERING
    },
    Kind {
        name: "anti-knight",
        legend: "Cells that are a knight's move apart differ.",
        scopes: |_, layout| layout.pairs(&[(1, -2), (1, 2), (2, -1), (2, 1)]),
        meaning: Meaning::Apart,
        ..DIFFERING
    },
    Kind {
        name: "anti-king",
        legend: "Cells that touch differ, also at a corner.",
        scopes: |_, layout| layout.pairs(&[(1, -1), (1, 1)]),
        meaning: Meaning::Apart,
        ..DIFFERING
    },
];

/// The falling diagonal, and the rising one.
pub(super) fn diagonals(layout: &Layout<'_>) -> [Vec<Cell>; 2] {
    let last = layout.side() - 1;
    [layout.ray(Cell::new(0, 0), (1, 1)), layout.ray(Cell::new(0, last), (1, -1))]
}

/// The line of one of those.
pub(super) fn diagonal_mark(place: usize, layout: &Layout<'_>) -> Mark {
    let (far, left) = (layout.side(), place * layout.side());
    Mark::Line(
        vec![Point::corner(Cell::new(0, left)), Point::corner(Cell::new(far, far - left))],
        DIAGONAL_PEN,
    )
}

fn windows(_: &Rule, layout: &Layout<'_>) -> Vec<Vec<Cell>> {
    let size = layout.shape.rows();
    let stripe = |line: usize| (!line.is_multiple_of(size + 1)).then_some(line / (size + 1));
    let window = |Cell { row, column }| {
        layout.cells_where(|it| (stripe(it.row), stripe(it.column)) == (Some(row), Some(column)))
    };
    Cell::all(size - 1, size - 1).map(window).collect()
}
