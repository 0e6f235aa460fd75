//! The marks between two cells, and the rules about cells that have none.

use crate::Cell;
use crate::drawing::{Mark, Pen, Point};
use crate::modelling::{BoolExpr, IntVar, predicate};
use crate::sudoku::rules::syntax::{Places, Syntax};
use crate::sudoku::rules::{Kind, Layout, Meaning, Order, Rule};

const DOT: Kind = Kind { syntax: Syntax::of(Places::Neighbours), ..Kind::USUAL };
/// A rule for each two cells that share a side.
const NEGATIVE: Kind = Kind { scopes: neighbours, ..Kind::USUAL };
const DOTS: &[&str] = &["white", "black"];
const NOT_CONSECUTIVE: Meaning = Meaning::Constraint {
    state: |_, digits| vec![!consecutive(digits)],
    check: |_, digits| digits[0].abs_diff(digits[1]) != 1,
};

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "white",
        legend: "Digits beside a white dot differ by 1.",
        meaning: Meaning::Constraint {
            state: |_, digits| vec![consecutive(digits)],
            check: |_, digits| digits[0].abs_diff(digits[1]) == 1,
        },
        draw: |rule, _| dot(rule, "white"),
        ..DOT
    },
    Kind {
        name: "black",
        legend: "Of the digits beside a black dot, one is twice the other.",
        meaning: Meaning::Constraint {
            state: |_, digits| vec![predicate(digits.iter().copied(), is_double)],
            check: |_, digits| has_ratio_two(digits),
        },
        draw: |rule, _| dot(rule, "black"),
        ..DOT
    },
    Kind {
        name: "x",
        legend: "Digits beside an X total 10.",
        meaning: Meaning::Constraint {
            state: |_, digits| vec![(digits[0] + digits[1]).eq(10)],
            check: |_, digits| digits[0] + digits[1] == 10,
        },
        draw: |rule, _| letter(rule, "X"),
        ..DOT
    },
    Kind {
        name: "v",
        legend: "Digits beside a V total 5.",
        meaning: Meaning::Constraint {
            state: |_, digits| vec![(digits[0] + digits[1]).eq(5)],
            check: |_, digits| digits[0] + digits[1] == 5,
        },
        draw: |rule, _| letter(rule, "V"),
        ..DOT
    },
    Kind {
        name: "greater",
        legend: "A sign between two cells points to the lesser digit.",
        order: Order::Fixed,
        meaning: Meaning::Constraint {
            state: |_, digits| vec![digits[0].gt(digits[1])],
            check: |_, digits| digits[0] > digits[1],
        },
        draw: |rule, _| vec![Mark::Chevron(rule.cells()[0], rule.cells()[1])],
        ..DOT
    },
    Kind {
        name: "non-consecutive",
        legend: "Cells that share a side do not differ by 1.",
        meaning: NOT_CONSECUTIVE,
        ..NEGATIVE
    },
    Kind {
        name: "strict-white",
        legend: "Cells that share a side without a dot do not differ by 1.",
        exceptions: DOTS,
        meaning: NOT_CONSECUTIVE,
        ..NEGATIVE
    },
    Kind {
        name: "strict-black",
        legend: "Of cells that share a side without a dot, neither is twice the other.",
        exceptions: DOTS,
        meaning: Meaning::Constraint {
            state: |_, digits| vec![predicate(digits.iter().copied(), |it| !is_double(it))],
            check: |_, digits| !has_ratio_two(digits),
        },
        ..NEGATIVE
    },
    Kind {
        name: "strict-dots",
        legend: "All possible dots are given.",
        exceptions: DOTS,
        meaning: Meaning::Constraint {
            state: |_, digits| {
                vec![!consecutive(digits), predicate(digits.iter().copied(), |it| !is_double(it))]
            },
            check: |_, digits| digits[0].abs_diff(digits[1]) != 1 && !has_ratio_two(digits),
        },
        ..NEGATIVE
    },
    Kind {
        name: "strict-xv",
        legend: "Cells that share a side without an X or a V total neither 10 nor 5.",
        exceptions: &["x", "v"],
        meaning: Meaning::Constraint {
            state: |_, digits| vec![!(digits[0] + digits[1]).is_in([5, 10])],
            check: |_, digits| !matches!(digits[0] + digits[1], 5 | 10),
        },
        ..NEGATIVE
    },
];

fn neighbours(_: &Rule, layout: &Layout<'_>) -> Vec<Vec<Cell>> {
    layout.pairs(&[(0, 1), (1, 0)])
}

fn consecutive(digits: &[IntVar]) -> BoolExpr {
    (digits[0] - digits[1]).is_in([-1, 1])
}

fn is_double(values: &[i64]) -> bool {
    values[0] == 2 * values[1] || values[1] == 2 * values[0]
}

/// The same for the checks.
fn has_ratio_two(digits: &[u32]) -> bool {
    digits[0].abs_diff(digits[1]) == digits[0].min(digits[1])
}

fn dot(rule: &Rule, fill: &'static str) -> Vec<Mark> {
    let (centre, pen) = (Point::amid(rule.cells()), Some(Pen { colour: "black", width: 1 }));
    vec![Mark::Badge { centre, radius: 5, fill, pen, lines: Vec::new() }]
}

fn letter(rule: &Rule, letter: &str) -> Vec<Mark> {
    let centre = Point::amid(rule.cells());
    vec![Mark::Badge { centre, radius: 6, fill: "white", pen: None, lines: vec![letter.into()] }]
}
