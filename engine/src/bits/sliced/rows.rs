//! Which bits of a node stand for which item.
//!
//! A node is some words of *flags*, which moves set, and then some words of *counters*, which moves
//! add to. An item that can be covered once has a flag. A secondary item has a flag for each colour
//! and one for its uncoloured uses. An item that can be covered more often has a counter, which starts
//! just so high that the last cover carries into its top bit. What cannot clash has no row at all.

use super::Subtree;
use crate::problem::{ColourId, Entry, ItemId};
use crate::representation::CoverCounts;

/// The most words in a node.
const MAX_WORDS: usize = 64;

/// A number within one word: `digits` bits from `row` on, and then the top bit.
#[derive(Clone, Copy, Debug)]
pub(super) struct PackedCounter {
    pub(super) row: usize,
    pub(super) digits: usize,
}

impl PackedCounter {
    pub(super) fn top(self) -> usize {
        self.row + self.digits
    }

    /// The number that is `room` short of the top bit.
    pub(super) fn leaving(self, room: u32) -> u32 {
        (1 << self.digits) - room
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ItemRows {
    /// The live options that have the item, and how many of them give it a colour.
    pub(super) uses: u32,
    coloured: u32,
    /// Its flags, of which that for uncoloured uses is the last.
    pub(super) first_flag: u32,
    pub(super) flags: u32,
    pub(super) counter: Option<PackedCounter>,
    /// Its place among the items that need covers.
    pub(super) place: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct ColourRow {
    uses: u32,
    /// Its place among its item's flags.
    offset: u32,
}

#[derive(Debug, Default)]
pub(super) struct RowMap {
    /// By the numbers of the whole problem. All but those in the two lists below are blank.
    items: Vec<ItemRows>,
    colour_ids: Vec<ColourRow>,
    used_items: Vec<ItemId>,
    used_colours: Vec<Entry>,
    /// The first row that has not been given out.
    next: usize,
}

impl RowMap {
    /// Forgets the last subtree, and gives out the flags of this one's items.
    pub(super) fn assign_flags(&mut self, subtree: Subtree<'_>) {
        self.count_uses(subtree);
        for entry in &self.used_colours {
            let (item, colour) =
                (&mut self.items[entry.item.index()], &mut self.colour_ids[entry.colour.index()]);
            if colour.uses < item.uses {
                colour.offset = item.flags;
                item.flags += 1;
            }
        }
        self.next = 0;
        for &id in &self.used_items {
            let item = &mut self.items[id.index()];
            let matters = item.uses > 1 || subtree.counts.need(id) > 0;
            item.flags +=
                u32::from(matters && item.coloured < item.uses && subtree.counts.room(id) == 1);
            item.first_flag = self.next as u32;
            self.next += item.flags as usize;
        }
    }

    fn count_uses(&mut self, Subtree { matrix, options, .. }: Subtree<'_>) {
        self.items.resize(matrix.item_count(), ItemRows::default());
        self.colour_ids.resize(matrix.colour_id_count(), ColourRow::default());
        self.used_items.drain(..).for_each(|item| self.items[item.index()] = ItemRows::default());
        self.used_colours
            .drain(..)
            .for_each(|entry| self.colour_ids[entry.colour.index()].uses = 0);
        for &option in options {
            for &entry in matrix.entries(option) {
                let item = &mut self.items[entry.item.index()];
                if item.uses == 0 {
                    self.used_items.push(entry.item);
                }
                item.uses += 1;
                if entry.colour != ColourId::NONE {
                    let colour = &mut self.colour_ids[entry.colour.index()];
                    if colour.uses == 0 {
                        self.used_colours.push(entry);
                    }
                    (colour.uses, item.coloured) = (colour.uses + 1, item.coloured + 1);
                }
            }
        }
    }

    /// Whether only the items that need all their room have rows.
    pub(super) fn are_exact(&self, counts: &CoverCounts) -> bool {
        self.used_items.iter().all(|&id| {
            let item = &self.items[id.index()];
            (item.flags == 0 && item.counter.is_none())
                || (counts.need(id) > 0 && counts.need(id) == counts.room(id))
        })
    }

    pub(super) fn new_flag(&mut self) -> usize {
        self.next += 1;
        self.next - 1
    }

    /// Ends a word, and returns the number of words so far unless they are too many.
    pub(super) fn end_word(&mut self) -> Option<usize> {
        self.next = self.next.next_multiple_of(64);
        Some(self.next / 64).filter(|&words| words <= MAX_WORDS)
    }

    /// A counter that can count up to `room`.
    pub(super) fn new_field(&mut self, room: u32) -> PackedCounter {
        let digits = room.next_power_of_two().ilog2() as usize;
        if self.next % 64 + digits >= 64 {
            self.end_word();
        }
        self.next += digits + 1;
        PackedCounter { row: self.next - digits - 1, digits }
    }

    #[inline(always)]
    pub(super) fn item(&mut self, item: ItemId) -> &mut ItemRows {
        &mut self.items[item.index()]
    }

    /// The flag that a use needs, if its item has flags.
    #[inline(always)]
    pub(super) fn flag(&self, entry: Entry) -> usize {
        let item = &self.items[entry.item.index()];
        let offset = match entry.colour {
            ColourId::NONE => item.flags - 1,
            colour => self.colour_ids[colour.index()].offset,
        };
        (item.first_flag + offset) as usize
    }
}
