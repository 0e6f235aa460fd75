//! Cages, little killers and arrows.

use super::are_distinct;
use super::houses::{diagonal_mark, diagonals};
use crate::Cell;
use crate::drawing::{Mark, Pen, Point};
use crate::modelling::sum;
use crate::sudoku::rules::syntax::{Lead, Places, Syntax};
use crate::sudoku::rules::{Kind, Layout, Meaning, Order, Rule, Sets};

const ARROW_PEN: Pen = Pen { colour: "#8c8c8c", width: 2 };

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "cage",
        syntax: Syntax { lead: Lead::Optional("SUM"), places: Places::List(1) },
        legend: "No digit repeats in a cage, and a number in its corner is their sum.",
        allows_relabelling: true,
        meaning: Meaning::Distinct {
            sets: |scope| scope.rule.numbers.first().map_or(Sets::Any, |&sum| Sets::WithSum(sum)),
            check: |scope, digits| {
                are_distinct(digits)
                    && scope.rule.numbers.iter().all(|&sum| sum == digits.iter().sum::<u32>())
            },
        },
        draw: |rule, layout| {
            let is_it = |line: &Vec<Cell>| {
                line.len() == rule.cells().len() && line.iter().all(|it| rule.cells().contains(it))
            };
            vec![match (rule.numbers.first(), diagonals(layout).iter().position(is_it)) {
                (None, Some(diagonal)) => diagonal_mark(diagonal, layout),
                (sum, _) => {
                    Mark::Cage(rule.cells().into(), sum.map(u32::to_string).unwrap_or_default())
                }
            }]
        },
        ..Kind::USUAL
    },
    Kind {
        name: "sum",
        syntax: Syntax { lead: Lead::Required("SUM"), places: Places::List(1) },
        legend: "A number with a slanting arrow is the sum of its diagonal, and one after Σ that of its outline. Digits may repeat there.",
        meaning: Meaning::Constraint {
            state: |scope, digits| vec![sum(digits.iter().copied()).eq(i64::from(scope.number()))],
            check: |scope, digits| scope.number() == digits.iter().sum::<u32>(),
        },
        draw: |rule, layout| {
            let (cells, sum) = (rule.cells(), rule.numbers[0]);
            vec![match little_killer(rule, layout) {
                Some(step) => {
                    Mark::Outside { first: cells[0], step, text: sum.to_string(), has_arrow: true }
                }
                None => Mark::Cage(cells.into(), format!("Σ{sum}")),
            }]
        },
        ..Kind::USUAL
    },
    Kind {
        name: "arrow",
        syntax: Syntax::of(Places::List(2)),
        legend: "The digit in an arrow's circle is the sum of those on its shaft.",
        order: Order::First,
        meaning: Meaning::Constraint {
            state: |_, digits| vec![sum(digits[1..].iter().copied()).eq(digits[0])],
            check: |_, digits| digits[0] == digits[1..].iter().sum::<u32>(),
        },
        draw: |rule, _| {
            let points = Point::centres(rule.cells());
            let circle =
                Mark::Disc { centre: points[0], radius: 16, fill: "white", pen: Some(ARROW_PEN) };
            vec![Mark::Arrow(points, ARROW_PEN), circle]
        },
        ..Kind::USUAL
    },
];

/// The step along a rule's cells, if they are a whole diagonal from one edge to another.
fn little_killer(rule: &Rule, layout: &Layout<'_>) -> Option<(isize, isize)> {
    let first = rule.cells()[0];
    let is_whole = |&(down, right): &(isize, isize)| {
        layout.moved(first, (-down, -right)).is_none()
            && layout.ray(first, (down, right)) == rule.cells()
    };
    [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter().find(is_whole)
}
