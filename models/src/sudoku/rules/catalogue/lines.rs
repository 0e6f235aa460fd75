//! The rules that are drawn as lines through cells.

use super::are_distinct;
use crate::Cell;
use crate::drawing::{Mark, Pen, Point};
use crate::modelling::{predicate, sum};
use crate::sudoku::rules::syntax::{Lead, Places, Syntax};
use crate::sudoku::rules::{Kind, Layout, Meaning, Order, Rule, Scope, Sets};

const GREY: &str = "#cfcfcf";
/// A stretch of a region sum line is set equal to so many of the next. One would be enough to state
/// the rule, and more let a search see sooner what the sum can be.
const COMPARED: usize = 3;

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "thermo",
        syntax: Syntax::of(Places::Path),
        legend: "Digits rise along a thermometer from its bulb.",
        scopes: neighbours,
        order: Order::Fixed,
        meaning: Meaning::Constraint {
            state: |_, digits| vec![digits[0].lt(digits[1])],
            check: |_, digits| digits[0] < digits[1],
        },
        draw: |rule, _| {
            let centre = Point::centre(rule.cells()[0]);
            vec![line(rule, GREY, 11), Mark::Disc { centre, radius: 15, fill: GREY, pen: None }]
        },
        ..Kind::USUAL
    },
    Kind {
        name: "whisper",
        syntax: Syntax { lead: Lead::Required("DIFFERENCE"), places: Places::Path },
        legend: "Neighbours on a green line differ by at least the number at its start.",
        scopes: neighbours,
        meaning: Meaning::Constraint {
            state: |scope, digits| {
                let near = i64::from(scope.number()) - 1;
                vec![!(digits[0] - digits[1]).is_within(-near..=near)]
            },
            check: |scope, digits| digits[0].abs_diff(digits[1]) >= scope.number(),
        },
        draw: |rule, _| {
            vec![
                line(rule, "#9be29b", 9),
                Mark::Footnote(rule.cells()[0], rule.numbers[0].to_string()),
            ]
        },
        ..Kind::USUAL
    },
    Kind {
        name: "renban",
        syntax: Syntax::of(Places::List(1)),
        legend: "A purple line has consecutive digits, in any order.",
        meaning: Meaning::Distinct {
            sets: |scope| {
                let (length, side) = (scope.cells.len(), scope.layout.side());
                Sets::Listed(
                    (length..=side).map(|top| (1 << top) - (1 << (top - length))).collect(),
                )
            },
            check: |_, digits| {
                let are_near =
                    |&one: &u32| digits.iter().all(|it| it.abs_diff(one) < digits.len() as u32);
                are_distinct(digits) && digits.iter().all(are_near)
            },
        },
        draw: |rule, _| vec![line(rule, "#e2b3f5", 9)],
        ..Kind::USUAL
    },
    Kind {
        name: "palindrome",
        syntax: Syntax::of(Places::Path),
        legend: "A grey line without a bulb reads the same both ways.",
        scopes: |rule, _| {
            let opposite = rule.cells().iter().zip(rule.cells().iter().rev());
            opposite
                .take(rule.cells().len() / 2)
                .filter(|it| it.0 != it.1)
                .map(|it| vec![*it.0, *it.1])
                .collect()
        },
        allows_relabelling: true,
        meaning: Meaning::Constraint {
            state: |_, digits| vec![digits[0].eq(digits[1])],
            check: |_, digits| digits[0] == digits[1],
        },
        draw: |rule, _| vec![line(rule, GREY, 9)],
        ..Kind::USUAL
    },
    Kind {
        name: "between",
        syntax: Syntax::of(Places::List(3)),
        legend: "The digits on a line between two circles lie strictly between those in the circles.",
        scopes: |rule, _| match *rule.cells() {
            [first, ref inner @ .., last] => {
                inner.iter().map(|&it| vec![first, it, last]).collect()
            }
            _ => Vec::new(),
        },
        order: Order::Reversible,
        meaning: Meaning::Constraint {
            state: |_, digits| {
                vec![predicate(digits.iter().copied(), |it| (it[1] - it[0]) * (it[2] - it[1]) > 0)]
            },
            check: |_, digits| {
                digits[0].min(digits[2]) < digits[1] && digits[1] < digits[0].max(digits[2])
            },
        },
        draw: |rule, _| {
            let (points, pen) = (Point::centres(rule.cells()), Pen { colour: "#a6a6a6", width: 2 });
            let circle =
                |centre| Mark::Disc { centre, radius: 16, fill: "#f2f2f2", pen: Some(pen) };
            vec![line(rule, pen.colour, 3), circle(points[0]), circle(points[points.len() - 1])]
        },
        ..Kind::USUAL
    },
    Kind {
        name: "region-sum",
        syntax: Syntax::of(Places::List(2)),
        legend: "Each stretch of a blue line within one box or region has the same sum.",
        fits: |layout| layout.region_of(Cell::new(0, 0)).map(drop).ok_or("needs boxes or regions"),
        order: Order::Reversible,
        meaning: Meaning::Constraint {
            state: |scope, digits| {
                let sums =
                    Vec::from_iter(stretches(scope, digits).map(|it| sum(it.iter().copied())));
                let later = |place: usize| sums.iter().skip(place + 1).take(COMPARED);
                sums.iter()
                    .enumerate()
                    .flat_map(|(place, own)| later(place).map(|it| own.clone().eq(it)))
                    .collect()
            },
            check: |scope, digits| {
                let mut sums = stretches(scope, digits).map(|it| it.iter().sum::<u32>());
                sums.next().is_none_or(|first| sums.all(|it| it == first))
            },
        },
        draw: |rule, _| vec![line(rule, "#9fd4f7", 9)],
        ..Kind::USUAL
    },
];

/// Each cell of a line with the next.
fn neighbours(rule: &Rule, _: &Layout<'_>) -> Vec<Vec<Cell>> {
    rule.cells().windows(2).map(Vec::from).collect()
}

/// What stands on each stretch of a line that stays in one box or region.
fn stretches<'a, T>(scope: Scope<'a>, mut values: &'a [T]) -> impl Iterator<Item = &'a [T]> {
    let region = move |cell: &Cell| scope.layout.region_of(*cell);
    let stretches = scope.cells.chunk_by(move |one, next| region(one) == region(next));
    stretches.filter_map(move |cells| values.split_off(..cells.len()))
}

fn line(rule: &Rule, colour: &'static str, width: u32) -> Mark {
    Mark::Line(Point::centres(rule.cells()), Pen { colour, width })
}
