//! Items with many colours, as several with few.
//!
//! A key has a bit for each colour of an item. So where those are many, the item is written as the digits
//! of their numbers. Two options agree on the colour just if they agree on each digit.

use std::sync::Arc;

use crate::problem::{ColourId, Derived, Entry, Matrix};
use crate::run::Policy;

const MOST_COLOURS: u64 = 64;
const DIGIT_BITS: u32 = 2;

/// A matrix with the same options, solutions and primary items.
pub(super) fn with_few_colours(matrix: &Arc<Matrix>, policy: Policy) -> Arc<Matrix> {
    let (colours, most) = (matrix.colour_counts(), policy.most_colours(MOST_COLOURS));
    if colours.iter().all(|&count| u64::from(count) <= most) {
        return Arc::clone(matrix);
    }
    let mut derived = Derived::default();
    for item in matrix.items() {
        _ = if matrix.is_primary(item) {
            derived.primary(matrix.bounds(item))
        } else {
            derived.secondary()
        };
    }
    let digits = Vec::from_iter(colours.iter().map(|&count| {
        let digits = if u64::from(count) > most { count.ilog2() / DIGIT_BITS + 1 } else { 0 };
        Vec::from_iter((0..digits).map(|_| derived.secondary()))
    }));
    // Each colour's number among those of its item.
    let (mut numbers, mut next) =
        (vec![None; matrix.colour_id_count()], vec![0; matrix.item_count()]);
    let mut uses = Vec::new();
    for option in matrix.options() {
        for &Entry { item, colour } in matrix.entries(option) {
            let number = (colour != ColourId::NONE).then(|| {
                *numbers[colour.index()].get_or_insert_with(|| {
                    next[item.index()] += 1;
                    next[item.index()] - 1
                })
            });
            let digit = |place: u32| {
                number.map_or(0, |it: u32| 1 + (it >> (DIGIT_BITS * place)) % (1 << DIGIT_BITS))
            };
            uses.extend(
                digits[item.index()]
                    .iter()
                    .zip(0..)
                    .map(|(&own, place)| (own, ColourId(digit(place)))),
            );
            uses.extend(digits[item.index()].is_empty().then_some((item, colour)));
        }
        derived.option(uses.drain(..));
        derived.cost(matrix.cost(option));
    }
    Arc::new(derived.build())
}
