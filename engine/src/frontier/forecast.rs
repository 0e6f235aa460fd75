//! What a plan will cost, from a run that keeps only a sample of each layer.
//!
//! A sample misses most merges, so its layers grow too fast, up to the bound that the frontier's
//! width sets. The forecast thus errs on the high side, and is exact if no layer was thinned.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::index;

use super::expansion::{Expander, Resources};
use super::layer::Layer;
use super::plan::Plan;
use super::row::RowShape;
use super::work::Work;
use crate::run::{Allowance, Policy};

#[derive(Clone, Copy, Debug)]
pub(super) struct PlanForecast {
    pub(super) ticks: f64,
    /// How many times longer it would take without merging, as far as a sample has shown.
    pub(super) compression: f64,
}

impl PlanForecast {
    /// A bound from the widths alone.
    pub(super) fn by_widths(plan: &Plan) -> Self {
        let shape = RowShape { key: plan.words, limbs: 1, hash_mask: !0 };
        let (mut rows, mut ticks) = (1.0, 0.0);
        for (number, width) in plan.widths.iter().enumerate() {
            let step = plan.step(number);
            ticks += rows * Work::of(&step, shape, 1, step.options.len().div_ceil(2)).ticks as f64;
            rows = (rows * (step.options.len() + 1) as f64).min(width.exp2());
        }
        Self { ticks, compression: 1.0 }
    }

    /// A forecast from samples of so many rows, and the ticks that it took.
    pub(super) fn by_sample(plan: &Plan, sample: usize, resources: Resources) -> (Self, u64) {
        let mut expander = Expander::new(Resources {
            allowance: Allowance::UNLIMITED,
            policy: Policy::default(),
            ..resources
        });
        let rng = &mut ChaCha8Rng::seed_from_u64(0);
        let mut layer = Layer::single(plan.first_key(), 1, !0);
        let (mut rows, mut paths, mut ticks, mut unmerged, mut spent) = (1.0, 1.0, 0.0, 0.0, 0);
        for (number, width) in plan.widths.iter().enumerate() {
            let (step, mut todo, mut work) = (plan.step(number), layer.whole(), Work::default());
            let mut next = expander.begin(plan, number, &mut layer, 0, usize::MAX);
            // The rows are in random order, so the first of them are a fair sample too.
            while !todo[0].is_empty() && next.layer.len() < 16 * sample {
                work += expander.expand(&step, &layer, &mut todo, &mut next, u64::MAX);
            }
            let next = next.layer;
            let each = |total: u64| total as f64 / work.nodes as f64;
            spent += work.ticks;
            ticks += rows * each(work.ticks);
            unmerged += paths * each(work.ticks);
            rows = (rows * each(next.len() as u64)).min(width.exp2());
            paths *= each(work.children);
            if next.len() == 0 {
                break;
            }
            layer.buckets[0].rows.clear();
            for row in index::sample(rng, next.len(), sample.min(next.len())) {
                layer.buckets[0]
                    .rows
                    .extend(next.rows(0, &(row..row + 1))[..plan.words].iter().chain([&1]));
            }
        }
        // Both sums may be infinite, and `max` passes over the quotient of those.
        (Self { ticks, compression: (unmerged / ticks).max(1.0) }, spent)
    }
}
