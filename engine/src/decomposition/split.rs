//! The components of what is left of a component, each with its key.
//!
//! A component is fixed by its live options, and by what its items with multiplicities still need and
//! allow. A key has the options as runs of numbers, and then those items that have been covered. Both
//! lists are short, since the numbers follow the tree and only its borders have been touched.

use std::cmp::Reverse;
use std::ops::Range;

use super::Elimination;
use crate::problem::{Matrix, OptionId};
use crate::representation::ItemUses;
use crate::search::Position;
use crate::union_find::UnionFind;

/// The ticks for an option of the component that is split, and for an entry of a live one.
const OPTION_TICKS: u64 = 40;
const ENTRY_TICKS: u64 = 20;

#[derive(Debug)]
pub(super) struct Part {
    /// Where its options are among the splitter's.
    pub(super) places: Range<usize>,
    pub(super) key: Box<[u64]>,
    /// The option to branch on. The whole problem has none.
    pub(super) option: Option<OptionId>,
}

/// What a split has learned about an item.
#[derive(Clone, Copy, Debug, Default)]
struct Seen {
    uses: ItemUses,
    /// The first live option that has it, and the last part whose key has it, by their places.
    first: Option<usize>,
    part: Option<usize>,
}

#[derive(Debug)]
pub(super) struct Splitter {
    pub(super) elimination: Elimination,
    /// The options, by their numbers in the elimination. A component's are together, within its parent's.
    numbers: Vec<u32>,
    items: Vec<Seen>,
}

impl Splitter {
    pub(super) fn new(matrix: &Matrix, elimination: Elimination) -> Self {
        let numbers = (0..matrix.option_count() as u32).collect();
        Self { elimination, numbers, items: vec![Seen::default(); matrix.item_count()] }
    }

    /// The components of the live options in some places, from the largest down.
    pub(super) fn split(
        &mut self,
        position: &Position,
        places: Range<usize>,
        ticks: &mut u64,
    ) -> Vec<Part> {
        let (matrix, Self { elimination, numbers, items }) = (&*position.matrix, self);
        let option = |number: u32| elimination.options[number as usize];
        let own = &mut numbers[places.clone()];
        own.sort();
        let (live, dead): (Vec<u32>, Vec<u32>) =
            own.iter().partition(|&&it| position.live().is_live(option(it)));
        let entries = || live.iter().flat_map(|&number| matrix.entries(option(number)));
        entries().for_each(|it| items[it.item.index()].uses.add(it, matrix, &position.counts));

        let mut linked = UnionFind::new(live.len());
        for (place, &number) in live.iter().enumerate() {
            for entry in matrix.entries(option(number)) {
                let item = &mut items[entry.item.index()];
                if item.uses.binds {
                    linked.join(place, *item.first.get_or_insert(place));
                }
            }
        }
        let mut grouped =
            Vec::from_iter(live.iter().enumerate().map(|(at, &it)| (linked.leader(at), it)));
        grouped.sort_by_key(|&(leader, _)| leader);
        own.iter_mut()
            .zip(grouped.iter().map(|it| it.1).chain(dead))
            .for_each(|(own, number)| *own = number);

        let (mut parts, mut start) = (Vec::new(), places.start);
        for group in grouped.chunk_by(|one, next| one.0 == next.0) {
            parts.push(describe(position, elimination, items, numbers, start..start + group.len()));
            start += group.len();
        }
        *ticks += OPTION_TICKS * places.len() as u64;
        for entry in entries() {
            items[entry.item.index()] = Seen::default();
            *ticks += ENTRY_TICKS;
        }
        parts.sort_by_key(|part| Reverse(part.places.len()));
        parts
    }
}

/// The component whose options are in some places, in rising order.
fn describe(
    Position { matrix, counts, .. }: &Position,
    elimination: &Elimination,
    items: &mut [Seen],
    numbers: &[u32],
    places: Range<usize>,
) -> Part {
    let (numbers, pair) =
        (&numbers[places.clone()], |high: u32, low: u32| u64::from(high) << 32 | u64::from(low));
    let runs =
        numbers.chunk_by(|one, next| one + 1 == *next).map(|run| pair(run[0], run.len() as u32));
    let (mut key, mut choice) = (Vec::from_iter(runs.chain([u64::MAX])), (None, None));
    for option in numbers.iter().map(|&number| elimination.options[number as usize]) {
        for item in matrix.entries(option).iter().map(|entry| entry.item) {
            let (seen, room) = (&mut items[item.index()], counts.room(item));
            let rank = seen.uses.binds.then_some(elimination.ranks[item.index()]);
            if rank > choice.0 || choice.1.is_none() {
                choice = (rank, Some(option));
            }
            let is_covered = room < matrix.bounds(item).upper && matrix.is_primary(item);
            if is_covered && seen.part.replace(places.start) != Some(places.start) {
                let room = if seen.uses.binds { room.min(seen.uses.count) } else { u32::MAX };
                key.extend([item.0.into(), pair(counts.need(item), room)]);
            }
        }
    }
    Part { places, key: key.into(), option: choice.1 }
}
