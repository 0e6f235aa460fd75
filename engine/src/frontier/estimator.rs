//! An unbiased estimate of a count, from a run that keeps a weighted sample of each layer.
//!
//! A row is kept with some chance, and its weight is divided by that chance (Fearnhead and Clifford, JRSS B
//! 2003). Rows still merge, so the estimate is far steadier than one from as many separate paths. The chance
//! follows the square root of the weight, since a row that few ways reach may have the most ways to go on.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::FromPrimitive;
use rand::{Rng, RngExt};

use super::expansion::Resources;
use super::plan::Plan;
use super::row::Weight;
use super::sampled::SampledRun;
use crate::run::{Budget, Stop};

/// The ticks for weighing a row, and for keeping it or not.
const THINNING_TICKS: u64 = 25;

impl Plan {
    /// One estimate of the count, from samples of so many rows.
    pub(crate) fn estimate(
        self: &Arc<Self>,
        size: usize,
        rng: &mut impl Rng,
        budget: &Budget,
    ) -> Result<BigUint, Stop> {
        let mut run = SampledRun::new(self, Weight::Real, Resources::of(budget.settings()));
        // The weights add up to 1, and this is the binary logarithm of what they stand for.
        let mut scale = 0.0;
        while !run.is_over() {
            budget.check()?;
            let (next, work) = run.take_step(usize::MAX);
            budget.add_work(work.nodes, work.ticks + THINNING_TICKS * next.len() as u64);
            let weights =
                Vec::from_iter(next.all_rows().map(|row| f64::from_bits(row[self.words])));
            let claims = Vec::from_iter(weights.iter().map(|it| it.sqrt()));
            let (total, least) = (weights.iter().sum::<f64>(), threshold(&claims, size));
            scale += total.log2();
            // One random start and even strides spread the sample evenly.
            let mut credit = rng.random::<f64>() * least;
            for ((row, weight), claim) in next.all_rows().zip(weights).zip(claims) {
                credit += claim.min(least);
                if credit >= least && weight > 0.0 {
                    credit -= least;
                    run.keep(row, (weight * (least / claim).max(1.0) / total).to_bits());
                }
            }
        }
        let shift = (scale - 60.0).floor().max(0.0);
        let digits = (scale - shift).exp2() + rng.random::<f64>();
        let found = BigUint::from_f64(digits).filter(|_| run.layer.len() > 0);
        Ok(found.map_or(BigUint::ZERO, |digits| digits << shift as u64))
    }
}

/// The claim from which a row is sure to be kept, if about so many are to be.
fn threshold(claims: &[f64], size: usize) -> f64 {
    if claims.len() <= size {
        return 0.0;
    }
    let (mut least, mut sure) = (claims.iter().sum::<f64>() / size as f64, 0);
    loop {
        let light = claims.iter().filter(|&&claim| claim < least);
        let (count, sum) = light.fold((0, 0.0), |(count, sum), claim| (count + 1, sum + claim));
        let heavy = claims.len() - count;
        if heavy <= sure + size / 16 || heavy >= size {
            return least;
        }
        (least, sure) = (sum / (size - heavy) as f64, heavy);
    }
}
