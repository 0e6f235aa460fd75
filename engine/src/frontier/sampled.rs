//! A run through the steps that keeps only some rows of each layer.

use std::sync::Arc;

use super::expansion::{Expander, Resources};
use super::layer::Layer;
use super::plan::Plan;
use super::row::Weight;
use super::work::Work;
use crate::run::{Allowance, Policy};

#[derive(Debug)]
pub(super) struct SampledRun {
    pub(super) plan: Arc<Plan>,
    /// The next step, and the rows that are to take it. They are in one bucket.
    pub(super) step: usize,
    pub(super) layer: Layer,
    expander: Expander,
}

impl SampledRun {
    pub(super) fn new(plan: &Arc<Plan>, weight: Weight, resources: Resources) -> Self {
        let (allowance, policy) = (Allowance::UNLIMITED, Policy::default());
        Self {
            plan: Arc::clone(plan),
            step: 0,
            layer: Layer::first(plan, weight, !0),
            expander: Expander::new(Resources { allowance, policy, ..resources }),
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.step == self.plan.len() || self.layer.len() == 0
    }

    /// Takes a step with the first rows, until they have about `most` children. Gives those, and leaves
    /// the run without any row.
    pub(super) fn take_step(&mut self, most: usize) -> (Layer, Work) {
        let (step, mut todo) = (self.plan.step(self.step), self.layer.whole());
        let mut next = self.expander.begin(&self.plan, self.step, &mut self.layer, 0, usize::MAX);
        let mut work = Work::default();
        while !todo[0].is_empty() && next.layer.len() < most {
            work += self.expander.expand(&step, &self.layer, &mut todo, &mut next, u64::MAX);
        }
        self.layer.buckets[0].rows.clear();
        self.step += 1;
        (next.layer, work)
    }

    /// Gives the run a row's key, with a new weight.
    pub(super) fn keep(&mut self, row: &[u64], weight: u64) {
        self.layer.buckets[0].rows.extend(row[..self.plan.words].iter().chain([&weight]));
    }
}
