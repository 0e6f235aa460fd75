//! The clues that stand outside the grid, at the end of a row or a column.

use super::scan;
use crate::Cell;
use crate::drawing::Mark;
use crate::sudoku::rules::syntax::{Lead, Places, Syntax};
use crate::sudoku::rules::{Kind, Meaning, Order, Place, Rule};

/// How far the reading of a sandwich has come.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sandwich {
    Before,
    /// With the sum so far, and a bit for each of its digits if the grid is small enough for that.
    Inside(u32, u64),
    After,
}

const OUTSIDE: Kind = Kind {
    scopes: |rule, layout| {
        let (first, step) = start(rule);
        vec![layout.ray(first, step)]
    },
    ..Kind::USUAL
};

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "sandwich",
        syntax: Syntax { lead: Lead::Required("SUM"), places: Places::Line },
        legend: "A number outside is the sum of the digits between the least and the greatest in its line.",
        fits: |layout| (layout.side() > 1).then_some(()).ok_or("needs two digits"),
        order: Order::Reversible,
        meaning: Meaning::Constraint {
            state: |scope, digits| {
                let (side, wanted) = (scope.side(), scope.number());
                let step = |&state: &Sandwich, digit| match (state, digit == 1 || digit == side) {
                    (Sandwich::Before, true) => Some(Sandwich::Inside(0, 0)),
                    (Sandwich::Inside(sum, _), true) => (sum == wanted).then_some(Sandwich::After),
                    (Sandwich::Inside(sum, used), false) => {
                        let fits =
                            sum + digit <= wanted.min(side * side / 2) && used >> digit & 1 == 0;
                        fits.then_some(Sandwich::Inside(
                            sum + digit,
                            used | u64::from(side <= 9) << digit,
                        ))
                    }
                    (_, is_crust) => (!is_crust).then_some(state),
                };
                scan(scope, digits, Sandwich::Before, step, |&it| it == Sandwich::After)
            },
            check: |scope, digits| {
                let filling = digits.split(|&it| it == 1 || it == scope.side()).nth(1);
                filling.is_some_and(|it| scope.number() == it.iter().sum::<u32>())
            },
        },
        draw: |rule, _| clue(rule, false),
        ..OUTSIDE
    },
    Kind {
        name: "skyscraper",
        syntax: Syntax { lead: Lead::Required("COUNT"), places: Places::Ends },
        legend: "A number that points along a row or a column counts the digits there that are greater than all before them.",
        order: Order::Fixed,
        meaning: Meaning::Constraint {
            state: |scope, digits| {
                let step = |&(top, seen): &(u32, u32), digit: u32| {
                    let seen = seen + u32::from(digit > top);
                    (digit != top && seen <= scope.number()).then_some((top.max(digit), seen))
                };
                scan(scope, digits, (0, 0), step, |&it| it == (scope.side(), scope.number()))
            },
            check: |scope, digits| {
                let is_seen = |&place: &usize| digits[..place].iter().all(|&it| it < digits[place]);
                (0..digits.len()).filter(is_seen).count() == scope.number() as usize
            },
        },
        draw: |rule, _| clue(rule, true),
        ..OUTSIDE
    },
];

/// The cell beside a clue, and the step from there along its line.
fn start(rule: &Rule) -> (Cell, (isize, isize)) {
    match rule.place {
        Place::Row(row) => (Cell::new(row, 0), (0, 1)),
        Place::Column(column) => (Cell::new(0, column), (1, 0)),
        _ => {
            let (from, to) = (rule.cells()[0], rule.cells()[1]);
            (from, (to.row.cmp(&from.row) as isize, to.column.cmp(&from.column) as isize))
        }
    }
}

fn clue(rule: &Rule, has_arrow: bool) -> Vec<Mark> {
    let (first, step) = start(rule);
    vec![Mark::Outside { first, step, text: rule.numbers[0].to_string(), has_arrow }]
}
