//! A count by the memo, which keeps no layer longer than it must.

use std::sync::Arc;

use num_bigint::BigUint;

use super::expansion::{Expander, NextLayer, Resources};
use super::layer::{Layer, Portion};
use super::plan::Plan;
use super::work::Work;

/// The rows of a layer that have yet to take a step.
#[derive(Debug)]
struct Pending {
    step: usize,
    layer: Layer,
    todo: Portion,
    /// About how many partial solutions a row stands for.
    compression: f64,
}

/// Invariant: the count is `total`, plus each waiting row's weight times its number of completions.
#[derive(Debug)]
pub(crate) struct ForwardPass {
    pub(crate) plan: Arc<Plan>,
    /// The solutions of the portions that have reached the end.
    pub(crate) total: BigUint,
    expander: Expander,
    stack: Vec<Pending>,
    /// The bytes of the stack, without its top.
    held: usize,
    /// The layer that the top's children go into.
    next: Option<NextLayer>,
}

impl ForwardPass {
    pub(crate) fn new(plan: Arc<Plan>, resources: Resources) -> Self {
        let layer = Layer::single(plan.first_key(), 1, resources.policy.hash_mask());
        let stack = vec![Pending { step: 0, todo: layer.whole(), layer, compression: 1.0 }];
        Self {
            plan,
            total: BigUint::ZERO,
            expander: Expander::new(resources),
            stack,
            held: 0,
            next: None,
        }
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.stack.is_empty()
    }

    /// About how many nodes a search in the same order would make for each that is made here.
    pub(crate) fn compression(&self) -> f64 {
        self.stack.last().map_or(1.0, |top| top.compression)
    }

    /// The share of the steps that every row has taken.
    pub(crate) fn share_done(&self) -> f64 {
        self.stack.first().map_or(1.0, |first| first.step as f64 / self.plan.len().max(1) as f64)
    }

    /// Whether a layer has outgrown the memory.
    pub(crate) fn has_spilled(&self) -> bool {
        self.stack.len() > 1
    }

    /// Does one batch, of at most so many nodes.
    pub(crate) fn advance(&mut self, most: u64) -> Work {
        let Some(mut top) = self.stack.pop() else { return Work::default() };
        let mut next = self.next.take().unwrap_or_else(|| {
            let (rows, room) = (top.layer.len(), self.expander.room(self.held + top.layer.bytes()));
            self.expander.begin(&self.plan, top.step, &mut top.layer, rows, room)
        });
        let work = self.expander.expand(
            &self.plan.step(top.step),
            &top.layer,
            &mut top.todo,
            &mut next,
            most,
        );

        top.layer.drop_before(&mut top.todo, false);
        self.expander.resources.allowance.hold(self.held + top.layer.bytes() + next.layer.bytes());
        next.room = self.expander.room(self.held + top.layer.bytes());

        let is_spent = top.todo.iter().all(|rows| rows.is_empty());
        if !is_spent && !next.is_full() {
            self.next = Some(next);
            self.stack.push(top);
            return work;
        }
        let NextLayer { layer: mut next, children, .. } = next;
        let transition = self.plan.step(top.step);
        self.expander.resources.policy.audit(|| next.check_invariants(&transition));
        let (step, compression) =
            (top.step + 1, top.compression * children as f64 / next.len() as f64);
        if !is_spent {
            top.layer.drop_before(&mut top.todo, true);
            self.held += top.layer.bytes();
            self.stack.push(top);
        }
        if step < self.plan.len() && next.len() > 0 {
            next.seal();
            self.stack.push(Pending { step, todo: next.whole(), layer: next, compression });
        } else {
            self.total += next.total();
            self.held -= self.stack.last().map_or(0, |top| top.layer.bytes());
        }
        work
    }
}
