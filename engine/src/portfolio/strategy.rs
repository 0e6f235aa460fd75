//! What the scheduler asks of strategies and of reductions.

use num_bigint::BigUint;

use super::Task;
use crate::reduction::Component;
use crate::run::{Budget, Cancel};
use crate::symmetry::Term;

/// A method that may settle a task before the lead does.
pub(crate) trait Strategy: Send {
    /// Its claim to time, given the lead's progress. None once it has finished or given up. It
    /// may spend a little on a forecast first.
    fn claim(&mut self, task: &Task<'_>, lead: &LeadProgress, budget: &Budget) -> Option<Claim>;

    /// Takes a step of about a tenth of a millisecond, or a longer one that its claim has announced.
    /// It adds the work of its search to the budget, and reports no solution twice.
    fn advance(&mut self, task: &Task<'_>, budget: &Budget);

    fn proved(&self) -> Proved;
}

/// A strategy's claim to time, in ticks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Claim {
    pub(super) spent: u64,
    /// The next step, if that is a long one, such as building its data.
    pub(super) next: u64,
    /// What it may have had by now.
    pub(super) allowed: f64,
    /// Whether it can use all cores by itself.
    pub(super) is_parallel: bool,
    /// How many times sooner than the lead it expects to finish, if it would gain little from smaller problems.
    pub(super) edge: f64,
    /// The ticks that it should take in all, if it can tell.
    pub(super) forecast: Option<f64>,
}

/// What a strategy has shown so far.
#[derive(Debug, Default)]
pub(crate) struct Proved {
    pub(super) solutions: BigUint,
    pub(super) extent: Extent,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Extent {
    /// There may be more solutions.
    #[default]
    Partial,
    /// There are no more, but the asker lacks them.
    Counted,
    /// There are no more, and the asker has them.
    Listed,
}

/// The strategy that always finishes. It works in *rounds*, and the others are paced by it.
pub(super) trait PrimaryStrategy {
    fn progress(&self) -> LeadProgress;

    /// Works for a round or until `end` is cancelled, and leaves some cores to other strategies. True
    /// if it has finished.
    fn round(&mut self, task: &Task<'_>, budget: &Budget, spared: usize, end: &Cancel) -> bool;
}

/// How the lead is getting on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LeadProgress {
    pub(super) rounds: u64,
    pub(super) ticks: u64,
    /// The nodes of the whole tree, judged by the first rounds.
    pub(super) tree: f64,
    /// The mean for a node so far.
    pub(super) node_ticks: f64,
    /// Whether it has found more than one solution.
    pub(super) has_several: bool,
    /// The ticks until the solution limit, at the rate so far.
    pub(super) to_limit: Option<f64>,
    /// The share of the tree that has been searched, if there is one to go by.
    pub(super) share_done: Option<f64>,
}

/// How all strategies together are getting on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PortfolioProgress {
    pub(super) lead: LeadProgress,
    /// The greatest of their edges.
    pub(super) edge: f64,
    /// Whether the search has found so few solutions that the learner may find all first.
    pub(super) has_few_solutions: bool,
    /// Their ticks so far, and those that the quickest should take in all. These are never fewer.
    pub(super) spent: f64,
    pub(super) expected: f64,
}

/// A way to rewrite a count as smaller ones.
pub(crate) trait Reduction {
    /// The smaller problems, if it is time to look for them and they are worth the lead's work so far.
    fn attempt(
        &mut self,
        task: &Task<'_>,
        outlook: &PortfolioProgress,
        budget: &Budget,
    ) -> Option<Rewrite>;
}

#[derive(Debug)]
pub(crate) enum Rewrite {
    /// The terms' counts, each times its weight, add up.
    Sum(Vec<Term>),
    /// The components' counts multiply.
    Product(Vec<Component>),
}

/// Why the work on a task has ended.
#[derive(Debug)]
pub(crate) enum End {
    /// The task is settled, unless the budget has a reason to stop.
    Over,
    Rewritten(Rewrite),
}
