//! The order in which options are tried and stored.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use crate::problem::{Matrix, OptionId};

/// The most primary items for which options are clustered, which takes quadratic time in them.
const MAX_CLUSTERED_ITEMS: usize = 2048;

/// The options that can be chosen: shuffled by the seed, or without one clustered by item.
pub(super) fn options(matrix: &Matrix, seed: Option<u64>) -> Vec<OptionId> {
    let mut options = matrix.usable_options();
    match seed {
        Some(seed) => options.shuffle(&mut ChaCha8Rng::seed_from_u64(seed)),
        None if options.len() > 128
            && matrix.primary_items().nth(MAX_CLUSTERED_ITEMS).is_none() =>
        {
            options = clustered(matrix, &options);
        }
        None => {}
    }
    options
}

/// Puts each item's options close together, so that its mask has few nonzero words, whatever the
/// order of the input. The next options are always all that are left of the item with the fewest
/// left, which on a board starts in a corner and spreads from there.
fn clustered(matrix: &Matrix, options: &[OptionId]) -> Vec<OptionId> {
    let primaries = |option| matrix.primary_items_of(option);
    let mut place_of = vec![0; matrix.item_count()];
    let mut lists: Vec<Vec<OptionId>> = Vec::new();
    for item in matrix.primary_items() {
        place_of[item.index()] = lists.len();
        lists.push(Vec::new());
    }
    for &option in options {
        primaries(option).for_each(|item| lists[place_of[item.index()]].push(option));
    }

    let mut left: Vec<usize> = lists.iter().map(Vec::len).collect();
    let mut placed = fixedbitset::FixedBitSet::with_capacity(matrix.option_count());
    let mut order = Vec::with_capacity(options.len());
    while let Some(next) =
        (0..left.len()).filter(|&place| left[place] > 0).min_by_key(|&place| left[place])
    {
        for &option in lists[next].iter().filter(|option| !placed.put(option.index())) {
            order.push(option);
            primaries(option).for_each(|item| left[place_of[item.index()]] -= 1);
        }
    }
    order
}
