//! Every kind of rule. To add one, give it an entry in one of these lists, and a row in the manual.

mod cells;
mod dots;
mod houses;
mod lines;
mod outside;
mod sums;

use std::hash::Hash;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::{Kind, Scope};
use crate::modelling::{BoolExpr, IntVar, automaton};

pub(super) static ALL: [&[Kind]; 6] =
    [houses::KINDS, sums::KINDS, lines::KINDS, dots::KINDS, cells::KINDS, outside::KINDS];

/// That reading a scope's digits in order leads from one state to one that is accepted. `step` gives
/// the state after a digit, unless that digit is wrong there.
fn scan<S: Clone + Eq + Hash>(
    scope: Scope<'_>,
    digits: &[IntVar],
    start: S,
    step: impl Fn(&S, u32) -> Option<S>,
    is_accepted: impl Fn(&S) -> bool,
) -> Vec<BoolExpr> {
    let (mut states, mut transitions) =
        (IndexSet::<S, RandomState>::from_iter([start]), Vec::new());
    let mut from = 0;
    while let Some(state) = states.get_index(from).cloned() {
        for (digit, next) in (1..=scope.side()).filter_map(|it| Some((it, step(&state, it)?))) {
            transitions.push((from as i64, digit.into(), states.insert_full(next).0 as i64));
        }
        from += 1;
    }
    let finals = (0..).zip(&states).filter(|it| is_accepted(it.1)).map(|it| it.0);
    vec![automaton(digits.iter().copied(), 0, finals, transitions)]
}

fn are_distinct(digits: &[u32]) -> bool {
    (0..digits.len()).all(|place| !digits[..place].contains(&digits[place]))
}
