//! Dropping the keys that leave an item without an option, long before that item's step.

use foldhash::HashSet;

use super::layer::Layer;
use super::plan::Plan;
use crate::bits::{Block, Cpu, Screen};

/// The ticks for looking at a later option, and those that each row of a layer may spend on that.
const OPTION_TICKS: usize = 40;
const ROW_TICKS: usize = 10;
/// The ticks that dropping a key is taken to save: its children's too.
const SAVED_TICKS: u64 = 400;

/// A screen for the layer before a step, if a trial shows that it pays; and the ticks of all that.
pub(super) fn screen_for(
    plan: &Plan,
    step: usize,
    layer: &Layer,
    cpu: Cpu,
    always: bool,
) -> (Option<Screen>, u64) {
    if layer.len() < Screen::BLOCK && !always {
        return (None, 0);
    }
    let most = if always { usize::MAX } else { layer.len() * ROW_TICKS / OPTION_TICKS };
    let (wanted, options) = later_options(plan, step, most);
    let distinct: HashSet<&[u64]> = options.chunks(plan.words).collect();
    let screen = Screen::new(cpu, &wanted, distinct.into_iter());

    let (stride, rows) = (layer.shape.stride(), &layer.buckets[0].rows);
    let spread = rows.chunks(stride).step_by((rows.len() / stride).div_ceil(Screen::BLOCK).max(1));
    let trial: Vec<u64> = spread.flatten().copied().collect();
    let dead =
        trial.len() / stride - screen.survivors(&trial, stride, &mut Block::default()).count();
    let ticks = (options.len() * OPTION_TICKS) as u64 + 2 * screen.ticks();
    ((always || dead as u64 * SAVED_TICKS > screen.ticks()).then_some(screen), ticks)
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
