//! The rules that list digits.

use super::scan;
use crate::Cell;
use crate::drawing::{Mark, Pen, Point};
use crate::sudoku::rules::syntax::{Places, Syntax};
use crate::sudoku::rules::{Kind, Meaning, Rule};

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "quad",
        syntax: Syntax::of(Places::Square),
        legend: "The four cells around a circle of digits have those digits.",
        scopes: |rule, _| vec![square(rule)],
        meaning: Meaning::Constraint {
            state: |scope, digits| {
                let still_missing = |missing: &Vec<u32>, digit| {
                    let mut rest = missing.clone();
                    missing.iter().position(|&it| it == digit).map(|place| rest.remove(place));
                    Some(rest)
                };
                scan(scope, digits, scope.rule.numbers.clone(), still_missing, Vec::is_empty)
            },
            check: |scope, digits| {
                let times = |among: &[u32], digit| among.iter().filter(|&it| it == digit).count();
                scope
                    .rule
                    .numbers
                    .iter()
                    .all(|it| times(digits, it) >= times(&scope.rule.numbers, it))
            },
        },
        draw: |rule, _| {
            let (centre, pen) =
                (Point::amid(&square(rule)), Some(Pen { colour: "black", width: 1 }));
            let lines = rule.numbers.chunks(2).map(spaced).collect();
            vec![Mark::Badge { centre, radius: 11, fill: "white", pen, lines }]
        },
        ..Kind::USUAL
    },
    Kind {
        name: "cell",
        syntax: Syntax::of(Places::Cell),
        legend: "A grey disc is odd, a grey square is even, and small digits are those that a cell may have.",
        meaning: Meaning::Constraint {
            state: |scope, digits| {
                vec![digits[0].is_in(scope.rule.numbers.iter().map(|&it| it.into()))]
            },
            check: |scope, digits| scope.rule.numbers.contains(&digits[0]),
        },
        draw: |rule, layout| {
            let are_all =
                |first| rule.numbers.iter().copied().eq((first..=layout.side() as u32).step_by(2));
            let (cell, fill) = (rule.cells()[0], "#d9d9d9");
            vec![match (are_all(1), are_all(2)) {
                (true, _) => {
                    Mark::Disc { centre: Point::centre(cell), radius: 15, fill, pen: None }
                }
                (_, true) => Mark::Tile(cell, fill),
                _ => Mark::Footnote(cell, spaced(&rule.numbers)),
            }]
        },
        ..Kind::USUAL
    },
];

fn square(rule: &Rule) -> Vec<Cell> {
    let corner = rule.cells()[0];
    Cell::all(2, 2).map(|it| Cell::new(corner.row + it.row, corner.column + it.column)).collect()
}

fn spaced(digits: &[u32]) -> String {
    Vec::from_iter(digits.iter().map(u32::to_string)).join(" ")
}
