//! Short reasons why a problem has no solution, which a person can check without a search.

mod balance;
mod implications;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::time::Duration;

use quadrille_engine::{Budget, ItemId, OptionId, Problem, Settings, Subproblem};

use implications::Implications;

/// With more forced moves than this, a count is the shorter reason.
const SHORT_CHAIN: usize = 12;

/// Why there is no solution. Each kind takes the subproblem's forced and forbidden options as given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Argument {
    /// A forced option is also forbidden, or has no primary item.
    Unusable(OptionId),
    /// These forced options cannot all have this item.
    Clash(Vec<OptionId>, ItemId),
    /// After some forced moves, this item has fewer options left than it needs.
    DeadEnd(Vec<Implication>, ItemId),
    /// After some forced moves, a count does not come out.
    Imbalance(Vec<Implication>, Balance),
    /// The same for a count modulo a prime, or one that takes many different weights.
    Weighted(Vec<Implication>, Weighting),
}

/// An item needs every option that it has left, and this is one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Implication {
    /// The item.
    pub(super) item: ItemId,
    /// The option.
    pub(super) option: OptionId,
    /// Whether the item has no other.
    pub(super) is_last: bool,
}

/// Weights on items, such that no option that is left has a positive total. Yet the items of
/// positive weight need more than those of negative weight have room for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Balance {
    /// Each weight with its items, from the greatest down. Other items weigh nothing.
    pub(super) weights: Vec<(i64, Vec<ItemId>)>,
    /// The weight of the covers that the positive items still need.
    pub(super) need: u64,
    /// The weight of the covers that the negative items may still have, as a positive number.
    pub(super) room: u64,
}

/// Weights on items, under which the options that are left cannot weigh what the items need.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Weighting {
    /// Each weight with its items, from the greatest down. Other items weigh nothing.
    pub(super) weights: Vec<(i64, Vec<ItemId>)>,
    /// With a modulus, each option weighs a multiple of it, and `need` is none. Without, `need` is
    /// more than all the options of positive weight have together.
    pub(super) modulus: Option<u32>,
    /// The least weight of the covers that the items may still have.
    pub(super) need: i128,
}

/// A subproblem after some of its forced moves, or none.
#[derive(Debug)]
struct Reduced {
    /// With those moves among its forced options.
    subproblem: Subproblem,
    live: Vec<OptionId>,
    /// For each item, how many more covers it must have and may have.
    need: Vec<u32>,
    room: Vec<u32>,
}

/// Each weight with its items, from the greatest down. Those that weigh nothing are left out.
fn grouped(problem: &Problem, weights: impl IntoIterator<Item = i64>) -> Vec<(i64, Vec<ItemId>)> {
    let mut groups = BTreeMap::<i64, Vec<ItemId>>::new();
    let weighed = problem.items().zip(weights).filter(|&(_, weight)| weight != 0);
    weighed.for_each(|(item, weight)| groups.entry(weight).or_default().push(item));
    groups.into_iter().rev().collect()
}

fn find_weighting(problem: &Problem, rest: &Reduced, budget: &Budget) -> Option<Weighting> {
    let found = problem.refuting_weights(&rest.subproblem, budget).ok()??;
    let covers = |(item, &weight): (usize, &i32)| {
        i128::from(weight) * i128::from(if weight > 0 { rest.need[item] } else { rest.room[item] })
    };
    let need = found.of_items.iter().enumerate().map(covers).sum();
    let weights = grouped(problem, found.of_items.iter().copied().map(i64::from));
    Some(Weighting { weights, modulus: found.modulus, need })
}

/// Seeks a short reason why a subproblem has no solution, for at most about `patience`. A problem
/// may have neither a solution nor such a reason.
pub(super) fn find(
    problem: &Problem,
    subproblem: &Subproblem,
    patience: Duration,
) -> Option<Argument> {
    let mut chain = match Implications::new(problem, subproblem) {
        Ok(chain) => chain,
        Err(clash) => return Some(clash),
    };
    let (given, budget) = (chain.reduced(), Budget::new(&Settings::new().time_limit(patience)));
    let dead_end = chain.run().map(|item| (chain.deductions_for(&[item]), item));
    let weigh = |rest| balance::find(problem, rest, &budget);
    let is_short = dead_end.as_ref().is_some_and(|(steps, _)| steps.len() <= SHORT_CHAIN);
    if !is_short && let Some(balance) = weigh(&given) {
        return Some(Argument::Imbalance(Vec::new(), balance));
    }
    if let Some((steps, item)) = dead_end {
        return Some(Argument::DeadEnd(steps, item));
    }
    let forced = chain.reduced();
    let steps = |weights: &[(i64, Vec<ItemId>)]| {
        chain.deductions_for(&Vec::from_iter(weights.iter().flat_map(|it| &it.1).copied()))
    };
    let moved = (forced.live != given.live).then_some(&forced);
    if let Some(balance) = moved.and_then(weigh) {
        return Some(Argument::Imbalance(steps(&balance.weights), balance));
    }
    // A plain count may have used up the patience, and these are often quicker to find.
    let budget = Budget::new(&Settings::new().time_limit(patience / 2));
    let find = |rest| find_weighting(problem, rest, &budget);
    let at_once = find(&given).map(|it| Argument::Weighted(Vec::new(), it));
    at_once.or_else(|| find(moved?).map(|it| Argument::Weighted(steps(&it.weights), it)))
}
