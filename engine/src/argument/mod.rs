//! Short reasons why a problem has no solution, which a person can check without a search.

mod chain;
mod weighting;

use std::time::Duration;

use crate::problem::{ItemId, NoSuchOption, OptionId, Problem, Subproblem};
use chain::Chain;

/// With more forced moves than this, a count is the shorter reason.
const SHORT_CHAIN: usize = 12;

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
        let mut chain = match Chain::new(matrix, &sorted) {
            Ok(chain) => chain,
            Err(clash) => return Ok(Some(clash)),
        };
        let (given, started) = (chain.state(), std::time::Instant::now());
        let dead_end = chain.run().map(|item| (chain.deductions_for(&[item]), item));
        let weigh =
            |state| weighting::find(matrix, state, || patience.saturating_sub(started.elapsed()));
        let is_short = dead_end.as_ref().is_some_and(|(steps, _)| steps.len() <= SHORT_CHAIN);
        if !is_short && let Some(balance) = weigh(&given) {
            return Ok(Some(Argument::Imbalance(Vec::new(), balance)));
        }
        if let Some((steps, item)) = dead_end {
            return Ok(Some(Argument::DeadEnd(steps, item)));
        }
        let forced = chain.state();
        let balance = (forced.live != given.live).then(|| weigh(&forced)).flatten();
        Ok(balance.map(|balance| {
            let weighed = balance.weights.iter().flat_map(|(_, items)| items).copied();
            Argument::Imbalance(chain.deductions_for(&Vec::from_iter(weighed)), balance)
        }))
    }
}
