//! Where in a key each item's state lies, and from which step to which.
//!
//! An item that is covered at most once has a bit, which is set when it is covered. One with colours
//! has a bit for each colour, which is set when that colour can no longer be used. An item with a
//! greater bound has a counter, which starts so that its top bit is set when the item is full. So an
//! option always fits where none of its bits is set. An item that only needs one cover, and cannot get too many,
//! has a bit that rules nothing out. Bits are used again after their last step.

use smallvec::SmallVec;

use crate::problem::{Bounds, ColourId, Entry, ItemId, Matrix, OptionId};

/// The most words in a key. One of them is left for a total cost.
pub(super) const MAX_WORDS: usize = 129;

/// A run of bits within one word.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    pub(super) word: usize,
    pub(super) mask: u64,
    /// The last step that reads it.
    pub(super) last: usize,
}

impl Slot {
    /// A counter's 1.
    pub(super) fn unit(self) -> u64 {
        self.mask & self.mask.wrapping_neg()
    }

    /// The bit that rules an option out.
    pub(super) fn top(self) -> u64 {
        1 << self.mask.ilog2()
    }
}

/// An item's part in the steps.
#[derive(Clone, Debug, Default)]
pub(super) struct Lifetime {
    /// The number of steps that may cover it, and the last of them.
    pub(super) steps: u32,
    pub(super) last: usize,
    /// Its slots, as indices of [`Slots::slots`].
    pub(super) slots: SmallVec<[u32; 2]>,
}

#[derive(Debug)]
pub(super) struct Slots {
    pub(super) words: usize,
    /// One for each item's plain uses, and then one for each colour id.
    pub(super) slots: Vec<Slot>,
    pub(super) lifetimes: Vec<Lifetime>,
}

impl Slots {
    /// None if a key would be too long.
    pub(super) fn assign(matrix: &Matrix, steps: &[&[OptionId]]) -> Option<Self> {
        let mut this = Self {
            words: 1,
            slots: vec![Slot::default(); matrix.item_count() + matrix.colour_id_count()],
            lifetimes: vec![Lifetime::default(); matrix.item_count()],
        };
        let entries = |step: usize| steps[step].iter().flat_map(|&option| matrix.entries(option));
        let (mut born, mut is_listed) = (Vec::new(), vec![false; this.slots.len()]);
        for step in 0..steps.len() {
            for entry in entries(step) {
                let slot = this.index(entry);
                this.slots[slot].last = step;
                let lifetime = &mut this.lifetimes[entry.item.index()];
                born.extend((lifetime.steps == 0).then_some((step, entry.item)));
                lifetime.steps += u32::from(lifetime.steps == 0 || lifetime.last != step);
                lifetime.last = step;
                lifetime.slots.extend((!is_listed[slot]).then_some(slot as u32));
                is_listed[slot] = true;
            }
        }

        let mut taken = [0; MAX_WORDS - 1];
        let mut born = born.into_iter().peekable();
        for step in 0..steps.len() {
            while let Some((_, item)) = born.next_if(|&(first, _)| first == step) {
                let most =
                    if this.is_unbounded(matrix, item) { 1 } else { this.capacity(matrix, item) };
                let bits = 1 + most.next_power_of_two().ilog2();
                for &slot in &this.lifetimes[item.index()].slots {
                    let slot = &mut this.slots[slot as usize];
                    (slot.word, slot.mask) = first_fit(&taken, bits)?;
                    taken[slot.word] |= slot.mask;
                    this.words = this.words.max(slot.word + 1);
                }
            }
            for slot in entries(step).map(|entry| this.of(entry)).filter(|slot| slot.last == step) {
                taken[slot.word] &= !slot.mask;
            }
        }
        Some(this)
    }

    /// The slot that says whether a use is possible.
    pub(super) fn of(&self, entry: &Entry) -> Slot {
        self.slots[self.index(entry)]
    }

    /// The most covers that an item can get.
    pub(super) fn capacity(&self, matrix: &Matrix, item: ItemId) -> u32 {
        matrix.bounds(item).upper.min(self.lifetimes[item.index()].steps)
    }

    /// Whether an item with a multiplicity needs only one cover, and takes all that it can get.
    pub(super) fn is_unbounded(&self, matrix: &Matrix, item: ItemId) -> bool {
        let Bounds { lower, upper } = matrix.bounds(item);
        lower == 1 && upper > 1 && upper >= self.lifetimes[item.index()].steps
    }

    fn index(&self, entry: &Entry) -> usize {
        match entry.colour {
            ColourId::NONE => entry.item.index(),
            colour => self.lifetimes.len() + colour.index(),
        }
    }
}

/// The first run of so many free bits: its word and its mask.
fn first_fit(taken: &[u64], bits: u32) -> Option<(usize, u64)> {
    taken.iter().enumerate().find_map(|(word, &taken)| {
        let starts = (0..bits).fold(!0, |starts, shift| starts & !taken >> shift);
        (starts != 0).then(|| (word, ((1 << bits) - 1) << starts.trailing_zeros()))
    })
}
