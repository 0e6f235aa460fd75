//! Short reasons why a problem has no solution, which a person can check without a search.

mod congruence;
mod counting;
mod implications;
mod plain;
mod relaxation;
mod system;
mod weights;

use std::collections::BTreeMap;
use std::time::Duration;

use crate::problem::{ItemId, Matrix, NoSuchOption, OptionId, Problem, Subproblem};
use crate::reduction::Residual;
use crate::run::Clock;
pub(crate) use counting::ArgumentSearch;
use implications::Implications;
pub(crate) use weights::Weights;

/// With more forced moves than this, a count is the shorter reason.
const SHORT_CHAIN: usize = 12;
/// The most that goes into seeking a [`Weighting`]: about a second.
const WEIGHING_TICKS: u64 = 3_000_000_000;
const WEIGHING_BYTES: usize = 64 << 20;

/// Why there is no solution. Each kind takes the subproblem's forced and forbidden options as given.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// A forced option is also forbidden, or has no primary item.
    Unusable(OptionId),
    /// These forced options cannot all have this item.
    Clash(Vec<OptionId>, ItemId),
    /// After some forced moves, this item has fewer options left than it needs.
    DeadEnd(Vec<Deduction>, ItemId),
    /// After some forced moves, a count does not come out.
    Imbalance(Vec<Deduction>, Balance),
    /// The same for a count modulo a prime, or one that takes many different weights.
    Weighted(Vec<Deduction>, Weighting),
}

/// An item needs every option that it has left, and this is one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deduction {
    /// The item.
    pub item: ItemId,
    /// The option.
    pub option: OptionId,
    /// Whether the item has no other.
    pub is_last: bool,
}

/// Weights on items, such that no option that is left has a positive total. Yet the items of
/// positive weight need more than those of negative weight have room for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Balance {
    /// Each weight with its items, from the greatest down. Other items weigh nothing.
    pub weights: Vec<(i64, Vec<ItemId>)>,
    /// The weight of the covers that the positive items still need.
    pub need: u64,
    /// The weight of the covers that the negative items may still have, as a positive number.
    pub room: u64,
}

/// Weights on items, under which the options that are left cannot weigh what the items need.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Weighting {
    /// Each weight with its items, from the greatest down. Other items weigh nothing.
    pub weights: Vec<(i64, Vec<ItemId>)>,
    /// With a modulus, each option weighs a multiple of it, and `need` is none. Without, `need` is
    /// more than all the options of positive weight have together.
    pub modulus: Option<u32>,
    /// The least weight of the covers that the items may still have.
    pub need: i128,
}

impl Weighting {
    /// Seeks one for at most so many ticks, while `has_time`.
    fn find(matrix: &Matrix, rest: &Residual, has_time: impl Fn() -> bool) -> Option<Self> {
        let mut counting = ArgumentSearch::new(matrix, rest, WEIGHING_BYTES);
        let weights = loop {
            (has_time() && !counting.is_hopeless() && counting.ticks() < WEIGHING_TICKS)
                .then_some(())?;
            if let Some(weights) = counting.advance(matrix, rest, WEIGHING_TICKS / 1000) {
                break weights;
            }
        };
        let (mut groups, mut need) = (BTreeMap::<i64, Vec<ItemId>>::new(), 0);
        for (item, weight) in matrix.items().zip(weights.of_items).filter(|it| it.1 != 0) {
            let covers = if weight > 0 { rest.counts.need(item) } else { rest.counts.room(item) };
            need += i128::from(weight) * i128::from(covers);
            groups.entry(weight.into()).or_default().push(item);
        }
        Some(Self { weights: groups.into_iter().rev().collect(), modulus: weights.modulus, need })
    }
}

impl<T> Problem<T> {
    /// Seeks a short reason why a subproblem has no solution, for at most about `patience`. A problem
    /// may have neither a solution nor such a reason.
    ///
    /// ```
    /// use quadrille_engine::{Argument, Subproblem, formats};
    ///
    /// let problem = formats::read_dlx("a b c x y\n a x\n a y\n b x\n b y\n c x\n c y".as_bytes())?;
    /// let argument = problem.argue(&Subproblem::new(), std::time::Duration::MAX)?;
    /// let Some(Argument::Imbalance(_, balance)) = argument else { panic!("no count") };
    /// assert_eq!((balance.need, balance.room), (3, 2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(hidden)]
    pub fn argue(
        &self,
        subproblem: &Subproblem,
        patience: Duration,
    ) -> Result<Option<Argument>, NoSuchOption> {
        let (matrix, sorted) = (self.matrix(), subproblem.sorted(self.matrix())?);
        let mut chain = match Implications::new(matrix, &sorted) {
            Ok(chain) => chain,
            Err(clash) => return Ok(Some(clash)),
        };
        let (given, started) = (chain.residual(), Clock::start());
        let dead_end = chain.run().map(|item| (chain.deductions_for(&[item]), item));
        let weigh = |rest| plain::find(matrix, rest, || patience.saturating_sub(started.elapsed()));
        let is_short = dead_end.as_ref().is_some_and(|(steps, _)| steps.len() <= SHORT_CHAIN);
        if !is_short && let Some(balance) = weigh(&given) {
            return Ok(Some(Argument::Imbalance(Vec::new(), balance)));
        }
        if let Some((steps, item)) = dead_end {
            return Ok(Some(Argument::DeadEnd(steps, item)));
        }
        let forced = chain.residual();
        let steps = |weights: &[(i64, Vec<ItemId>)]| {
            chain.deductions_for(&Vec::from_iter(weights.iter().flat_map(|it| &it.1).copied()))
        };
        let moved = (forced.live != given.live).then_some(&forced);
        if let Some(balance) = moved.and_then(weigh) {
            return Ok(Some(Argument::Imbalance(steps(&balance.weights), balance)));
        }
        // A plain count may have used up the patience, and these are often quicker to find.
        let started = Clock::start();
        let find = |rest| Weighting::find(matrix, rest, || started.elapsed() < patience / 2);
        let at_once = find(&given).map(|it| Argument::Weighted(Vec::new(), it));
        Ok(at_once.or_else(|| find(moved?).map(|it| Argument::Weighted(steps(&it.weights), it))))
    }
}
