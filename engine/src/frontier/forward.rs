//! A count by the memo, which keeps no layer longer than it must.

use std::sync::Arc;

use num_bigint::BigUint;

use super::expansion::{Expander, NextLayer, Resources};
use super::layer::{Layer, Portion, share_done};
use super::plan::Plan;
use super::row::{Weight, number};
use super::work::Work;
use crate::cost::{Distribution, Measure};

/// The rows of a layer that have yet to take a step.
#[derive(Debug)]
pub(super) struct Pending {
    pub(super) step: usize,
    pub(super) layer: Layer,
    pub(super) todo: Portion,
    /// How many rows the layer had at first.
    pub(super) rows: usize,
    /// About how many partial solutions a row stands for.
    pub(super) compression: f64,
}

impl Pending {
    pub(super) fn new(step: usize, layer: Layer, compression: f64) -> Self {
        Self { step, todo: layer.whole(), rows: layer.len(), layer, compression }
    }
}

/// Invariant: the count is `total`, plus each waiting row's weight times its number of completions.
#[derive(Debug)]
pub(super) struct ForwardPass {
    pub(super) plan: Arc<Plan>,
    /// The solutions of the portions that have reached the end; and the same by cost, if that is wanted.
    pub(super) total: BigUint,
    pub(super) by_cost: Distribution,
    pub(super) expander: Expander,
    pub(super) stack: Vec<Pending>,
    /// The bytes of the stack, without its top.
    pub(super) held: usize,
    /// The layer that the top's children go into.
    pub(super) next: Option<NextLayer>,
}

impl ForwardPass {
    pub(super) fn new(plan: Arc<Plan>, resources: Resources) -> Self {
        let layer = Layer::first(&plan, Weight::Ways, resources.policy.hash_mask());
        Self {
            plan,
            total: BigUint::ZERO,
            by_cost: Distribution::default(),
            expander: Expander::new(resources),
            stack: vec![Pending::new(0, layer, 1.0)],
            held: 0,
            next: None,
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.stack.is_empty() || self.by_cost.is_too_large()
    }

    /// The current step, and the share of it that is done.
    pub(super) fn place(&self) -> Option<(usize, f64)> {
        self.stack.last().map(|top| (top.step, share_done(&top.todo, top.rows)))
    }

    /// If a layer has outgrown the memory, about how many nodes a search in the same order would make
    /// for each that is made here.
    pub(super) fn compression_if_spilled(&self) -> Option<f64> {
        self.stack.get(1..)?.last().map(|top| top.compression)
    }

    pub(super) fn bytes(&self) -> usize {
        let layers = self.stack.last().map(|top| &top.layer).into_iter();
        self.held
            + layers.chain(self.next.as_ref().map(|it| &it.layer)).map(Layer::bytes).sum::<usize>()
    }

    /// Does one batch, of at most so many nodes.
    pub(super) fn advance(&mut self, most: u64) -> Work {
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
            self.stack.push(Pending::new(step, next, compression));
        } else {
            self.total += next.total();
            for row in next.all_rows().filter(|_| self.plan.measure == Measure::ByCost) {
                let (key, ways) = row.split_at(self.plan.words);
                self.by_cost.add(key[key.len() - 1] as i64, number(ways));
            }
            self.held -= self.stack.last().map_or(0, |top| top.layer.bytes());
        }
        work
    }
}
