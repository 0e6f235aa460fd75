//! Dropping the keys that leave an item without an option, long before that item's step.

use foldhash::HashSet;

use super::Resources;
use super::layer::Layer;
use super::plan::Plan;
use crate::bits::{DeadKeyFilter, KeyBlock};

/// The ticks for looking at a later option, and those that each row of a layer may spend on that.
const OPTION_TICKS: usize = 40;
const ROW_TICKS: usize = 10;
/// The ticks that dropping a key is taken to save: its children's too.
const SAVED_TICKS: u64 = 400;

/// A filter for the layer before a step, if a trial shows that it pays; and the ticks of all that.
pub(super) fn filter_for(
    plan: &Plan,
    step: usize,
    layer: &Layer,
    Resources { instructions, policy, .. }: Resources,
) -> (Option<DeadKeyFilter>, u64) {
    if (layer.len() as u64) < policy.threshold(DeadKeyFilter::BLOCK as u64) {
        return (None, 0);
    }
    let most =
        (layer.len() * ROW_TICKS).checked_div(policy.threshold(OPTION_TICKS as u64) as usize);
    let (wanted, options) = later_options(plan, step, most.unwrap_or(usize::MAX));
    let distinct: HashSet<&[u64]> = options.chunks(plan.words).collect();
    let filter = DeadKeyFilter::new(instructions.level(), &wanted, distinct.into_iter());

    let (stride, rows) = (layer.shape.stride(), &layer.buckets[0].rows);
    let spread =
        rows.chunks(stride).step_by((rows.len() / stride).div_ceil(DeadKeyFilter::BLOCK).max(1));
    let trial: Vec<u64> = spread.flatten().copied().collect();
    let dead =
        trial.len() / stride - filter.survivors(&trial, stride, &mut KeyBlock::default()).count();
    let ticks = (options.len() * OPTION_TICKS) as u64 + 2 * filter.ticks();
    ((dead as u64 * SAVED_TICKS >= policy.threshold(filter.ticks() + 1)).then_some(filter), ticks)
}

/// The bits of a key before a step that fall due within about so many options, and those options'
/// needs, less the bits that have gone to other items by then.
fn later_options(plan: &Plan, first: usize, most: usize) -> (Vec<u64>, Vec<u64>) {
    let (mut wanted, mut options) = (vec![0; plan.words], Vec::new());
    let mut same =
        first.checked_sub(1).map_or(wanted.clone(), |before| plan.step(before).keep.to_vec());
    for step in (first..plan.len()).map(|step| plan.step(step)) {
        if same.iter().all(|&word| word == 0) || options.len() + step.needs.len() > most {
            break;
        }
        options.extend(step.needs.iter().zip(same.iter().cycle()).map(|(need, same)| need & same));
        for (word, same) in same.iter_mut().enumerate() {
            wanted[word] |= step.due[word] & *same;
            *same &= step.keep[word];
        }
    }
    (wanted, options)
}
