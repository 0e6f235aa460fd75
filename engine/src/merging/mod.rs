//! Merging isomorphic partial solutions, breadth first.
//!
//! The memo merges partial solutions that leave the same problem. Here they are merged if what they
//! leave is merely isomorphic. That costs a canonical form for each, but there are far fewer *kinds*:
//! the 10²⁰ Latin squares of order 8 never need more than a few thousand at once.
//!
//! Invariant: the count is the sum, over the kinds that wait, of each one's weight times the count of
//! its representative. A kind is expanded only when all larger ones have been, so its weight is final.

mod history;
mod labeller;
mod remainder;
mod scheduler;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use num_bigint::BigUint;

use crate::graph::Form;
use crate::parallel::map_in_order;
use crate::problem::{ItemId, Matrix, OptionId, Subproblem};
use crate::run::Budget;
use crate::symmetry::{ProblemGraph, Term};
pub(crate) use history::{Counts, Draw, History};
use labeller::{Labelled, Labeller};
pub(crate) use scheduler::{MergeScheduler, Stage};

/// A batch of expansions takes about so many ticks at most, and this share of those so far.
const BATCH_TICKS: u64 = 300_000_000;
const BATCH_SHARE: u64 = 16;
/// A batch with fewer ticks than this stays on one thread.
const THREAD_TICKS: u64 = 3_000_000;
/// What a kind takes besides its form and its options, with its share of the snapshots.
const KIND_BYTES: usize = 400;
/// With more kinds than this, a checkpoint might not hold them.
const MAX_OPTIONS_HELD: usize = 40_000_000;

/// What the partial solutions are of, and when two are alike.
#[derive(Clone, Debug)]
pub(crate) struct MergeContext {
    pub(crate) matrix: Arc<Matrix>,
    pub(crate) base: Subproblem,
    /// If present, only an automorphism of this graph makes two alike. So their solutions are not only
    /// equally many, but in the same classes. Every class then keeps a solution, but the weights need
    /// not add up to the count.
    pub(crate) group: Option<ProblemGraph>,
    /// A form may take so many ticks. One that is cut short may miss a merge, and nothing worse.
    pub(crate) form_ticks: u64,
    pub(crate) rule: Rule,
}

/// Which item to branch on. Without symmetry both rules take the one with the fewest options.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Rule {
    /// The one with the fewest options. It tends to finish a row of a Latin square, or a layer of kings.
    #[default]
    FewestOptions,
    /// The one whose options have the fewest images, which breaks the least symmetry. It tends to
    /// finish a band of all layers.
    FewestImages,
}

/// The room that the open items have left, and the live options. Each branch lowers it.
type Size = (u64, usize);

/// A representative, by the branches that lead to it from the base.
type Node = Arc<Subproblem>;

#[derive(Debug)]
struct Kind {
    weight: BigUint,
    node: Node,
    branches: Box<[Branch]>,
}

#[derive(Clone, Debug)]
enum Branch {
    /// Takes an option, and stands for so many of an item's that are alike.
    Take { option: OptionId, item: ItemId, times: u32 },
    /// Gives up options.
    Leave { options: Box<[OptionId]>, item: ItemId },
    /// Changes nothing. It brings a new term to its kind.
    Stay,
}

impl Branch {
    fn times(&self) -> u32 {
        if let Self::Take { times, .. } = *self { times } else { 1 }
    }

    fn item(&self) -> Option<ItemId> {
        match *self {
            Self::Take { item, .. } | Self::Leave { item, .. } => Some(item),
            Self::Stay => None,
        }
    }

    fn after(&self, node: &Subproblem) -> Subproblem {
        match self {
            Self::Take { option, .. } => node.clone().force([*option]),
            Self::Leave { options, .. } => node.clone().forbid(options.iter().copied()),
            Self::Stay => node.clone(),
        }
    }
}

pub(crate) struct Merging {
    context: MergeContext,
    /// The terms that have no form yet.
    unformed: Vec<Kind>,
    waiting: BTreeMap<Size, IndexMap<Form, Kind, RandomState>>,
    history: Option<Vec<history::Expansion>>,
    /// The room of the first kind.
    first_room: u64,
    kinds: usize,
    bytes: usize,
    options_held: usize,
    /// The ticks of the last batch, for each of its kinds.
    kind_ticks: u64,
    spent: u64,
}

impl Merging {
    fn new(context: MergeContext, terms: &[Term], keeps_history: bool) -> Self {
        let kind = |Term { weight, subproblem }| Kind {
            weight,
            node: Arc::new(subproblem.without(&context.base)),
            branches: [Branch::Stay].into(),
        };
        let unformed = Vec::from_iter(terms.iter().cloned().map(kind));
        Self {
            kinds: unformed.len(),
            unformed,
            context,
            waiting: BTreeMap::new(),
            history: keeps_history.then(Vec::new),
            first_room: 0,
            bytes: 0,
            options_held: 0,
            kind_ticks: u64::MAX,
            spent: 0,
        }
    }

    /// The sum as it stands.
    pub(crate) fn terms(&self) -> Vec<Term> {
        self.all().map(|kind| self.term(&kind.weight, &kind.node)).collect()
    }

    /// How much of the way down it has come.
    pub(crate) fn share_done(&self) -> f64 {
        1.0 - self.room().map_or(1.0, |room| room as f64 / self.first_room.max(1) as f64)
    }

    /// The room of the largest kind, once all terms have their forms. It is 0 at the end.
    fn room(&self) -> Option<u64> {
        let largest = self.waiting.last_key_value().map_or(0, |((room, _), _)| *room);
        self.unformed.is_empty().then_some(largest)
    }

    fn fits(&self, bytes: usize) -> bool {
        self.bytes <= bytes && self.options_held <= MAX_OPTIONS_HELD
    }

    fn all(&self) -> impl Iterator<Item = &Kind> {
        self.waiting.values().flat_map(IndexMap::values).chain(&self.unformed)
    }

    fn term(&self, weight: &BigUint, node: &Subproblem) -> Term {
        Term { weight: weight.clone(), subproblem: self.context.base.narrowed(node) }
    }

    /// Expands a batch of the largest kinds. The outcome does not depend on the threads, and nor do the
    /// ticks that it gives.
    fn advance(&mut self, budget: &Budget) -> u64 {
        let wanted = (self.spent / BATCH_SHARE).min(BATCH_TICKS) / self.kind_ticks;
        let batch = self.take(wanted.max(1) as usize);
        let steps = batch.iter().flat_map(|it| it.branches.iter().map(move |branch| (it, branch)));
        let steps = Vec::from_iter(steps);
        let ticks = self.kind_ticks.saturating_mul(batch.len() as u64);
        let is_long = ticks >= budget.settings().method.policy.threshold(THREAD_TICKS);
        let threads = if is_long && self.spent > 0 { budget.settings().cores() } else { 1 };
        let mut children = Vec::with_capacity(steps.len());
        budget.used_threads(map_in_order(
            threads.min(steps.len()),
            steps.chunks(1 + steps.len() / (16 * threads)),
            || Labeller::new(&self.context, budget),
            |labeller, steps| {
                let steps = steps.iter().take_while(|_| budget.goes_on());
                Vec::from_iter(steps.map(|(kind, branch)| labeller.child(&kind.node, branch)))
            },
            |labelled| {
                children.extend(labelled);
                ControlFlow::Continue(())
            },
        ));
        let ticks: u64 = children.iter().map(|(_, ticks)| ticks).sum();
        budget.add_work(children.len() as u64, ticks);
        if budget.stop().is_some() {
            self.unformed.extend(batch);
            return ticks;
        }
        (self.spent, self.kind_ticks) = (self.spent + ticks, (ticks / batch.len() as u64).max(1));

        let mut children = children.into_iter().map(|(child, _)| child);
        for parent in batch {
            let own = parent.branches.iter().zip(&mut children);
            let own = own.filter_map(|(branch, child)| {
                Some((branch.clone(), self.add(&parent, branch, child?)))
            });
            let children = own.collect();
            self.kinds -= 1;
            if let Some(history) = &mut self.history {
                self.bytes += KIND_BYTES + 4 * parent.node.len();
                history.push(history::Expansion {
                    weight: parent.weight,
                    node: parent.node,
                    children,
                });
            }
        }
        ticks
    }

    /// Takes out up to so many kinds of the largest size.
    fn take(&mut self, most: usize) -> Vec<Kind> {
        if !self.unformed.is_empty() {
            return self.unformed.split_off(self.unformed.len().saturating_sub(most));
        }
        let mut largest = self.waiting.last_entry().expect("a kind is left");
        let from = largest.get().len().saturating_sub(most);
        let taken = largest.get_mut().drain(from..).map(|(form, kind)| {
            self.bytes -= bytes(&form, &kind.node);
            self.options_held -= kind.node.len();
            kind
        });
        let taken = taken.collect();
        if from == 0 {
            largest.remove();
        }
        taken
    }

    /// Adds a child's weight to its kind, and gives that kind's representative.
    fn add(&mut self, parent: &Kind, branch: &Branch, child: Labelled) -> Node {
        let Labelled { size, form, branches } = child;
        self.first_room = self.first_room.max(size.0);
        let kind = self.waiting.entry(size).or_default().entry(form).or_insert_with_key(|form| {
            let node = Arc::new(branch.after(&parent.node));
            self.kinds += 1;
            self.bytes += bytes(form, &node);
            self.options_held += node.len();
            Kind { weight: BigUint::ZERO, node, branches }
        });
        kind.weight += &parent.weight * branch.times();
        Arc::clone(&kind.node)
    }
}

fn bytes(form: &Form, node: &Subproblem) -> usize {
    KIND_BYTES + form.bytes() + 4 * node.len()
}
