//! Each option's number of solutions: over the rows that take it, the ways to reach the row times
//! the ways to complete its child.

use std::sync::Arc;

use num_bigint::BigUint;

use super::backward::{Query, answer};
use super::layer::{Layer, Portion};
use super::plan::Plan;
use super::row::{self, RowShape};
use super::slots::MAX_WORDS;
use super::transition::Transition;
use super::work::Work;
use crate::parallel;
use crate::run::{Budget, Stop};

#[derive(Debug)]
pub(super) struct MarginalQuery {
    /// For each option.
    pub(super) counts: Vec<BigUint>,
    /// The words of the problem's count. It bounds every number here, since each row is reached.
    limbs: usize,
}

impl MarginalQuery {
    pub(super) fn new(plan: &Plan, total: &BigUint) -> Self {
        let limbs = total.iter_u64_digits().len().max(1);
        Self { counts: vec![BigUint::ZERO; plan.option_count()], limbs }
    }
}

impl Plan {
    /// Each option's number of solutions, where there are so many in all.
    pub(crate) fn marginals(
        self: &Arc<Self>,
        total: &BigUint,
        budget: &Budget,
    ) -> Result<Vec<BigUint>, Stop> {
        Ok(answer(self, MarginalQuery::new(self, total), budget)?.counts)
    }
}

impl Query for MarginalQuery {
    /// The keys that can be completed, each weighed by the ways to do so.
    type Findings = Layer;

    fn at_end(&mut self, layer: &Layer) -> Layer {
        let shape = RowShape { limbs: self.limbs, ..layer.shape };
        match layer.len() {
            0 => self.blank(layer),
            _ => Layer::single(shape, &vec![0; shape.key], 1),
        }
    }

    fn blank(&self, layer: &Layer) -> Layer {
        Layer::empty(RowShape { limbs: self.limbs, ..layer.shape }, layer.buckets.len())
    }

    fn step_back(
        &mut self,
        step: &Transition<'_>,
        (layer, portion): (&Layer, &Portion),
        children: &mut Layer,
        own: &mut Layer,
        threads: usize,
    ) -> Work {
        let outcome =
            std::sync::Mutex::new((Work::default(), vec![0; step.options.len() * self.limbs]));
        let tasks = own.buckets.iter_mut().zip(portion).enumerate();
        let threads =
            parallel::for_each(threads, tasks, Vec::new, |sums, (number, (bucket, rows))| {
                sums.clear();
                sums.resize(step.options.len() * self.limbs, 0);
                let rows = layer.rows(number, rows).chunks_exact(layer.shape.stride());
                let (nodes, mut completed) = (rows.len(), Vec::new());
                own.shape.specialised(
                    #[inline(always)]
                    |shape| {
                        complete(step, shape, rows, children, sums, &mut completed);
                        bucket.merge(shape, &completed);
                    },
                );
                let (work, total) = &mut *outcome.lock().expect("no task panics");
                *work += Work::of(step, own.shape, nodes, 2 * nodes);
                row::add(total, sums);
            });
        let (work, sums) = outcome.into_inner().expect("no task panics");
        for (option, sum) in step.options.iter().zip(sums.chunks(self.limbs)) {
            self.counts[option.index()] += row::number(sum);
        }
        Work { threads, ..work }
    }
}

/// Lists the rows that have completions, with their number, and adds to each option's sum.
#[inline(always)]
fn complete<'a>(
    step: &Transition<'_>,
    shape: RowShape,
    rows: impl Iterator<Item = &'a [u64]>,
    children: &Layer,
    sums: &mut [u64],
    completed: &mut Vec<u64>,
) {
    let mut scratch = [0; MAX_WORDS];
    for (key, ways_in) in rows.map(|row| row.split_at(shape.key)) {
        let start = completed.len();
        completed.extend_from_slice(key);
        completed.resize(start + shape.stride(), 0);
        let ways_out = &mut completed[start + shape.key..][..shape.limbs];
        step.children(
            key,
            &mut scratch,
            #[inline(always)]
            |place, child| {
                let Some(ways) = children.weight(shape, child) else { return };
                row::add(ways_out, ways);
                if let Some(place) = place {
                    add_product(&mut sums[place * shape.limbs..][..shape.limbs], ways_in, ways);
                }
            },
        );
        if ways_out.iter().all(|&limb| limb == 0) {
            completed.truncate(start);
        }
    }
}

/// Adds a product that is known to fit. `other` is as long as the sum.
#[inline(always)]
fn add_product(sum: &mut [u64], one: &[u64], other: &[u64]) {
    for (shift, &factor) in
        one.iter().enumerate().take(sum.len()).filter(|&(_, &factor)| factor != 0)
    {
        let mut carry = 0;
        for (own, &limb) in sum[shift..].iter_mut().zip(other) {
            (*own, carry) = factor.carrying_mul_add(limb, carry, *own);
        }
        assert_eq!(carry, 0);
    }
}
