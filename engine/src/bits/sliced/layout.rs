//! A subtree's items and options, in terms of a node's [rows](super::rows).
//!
//! An item that needs exactly one more cover is *plain*: a node branches on it by taking each of its
//! options, which rule each other out. On any other item a node has two branches: take its first
//! option, or drop it. So the options of such items have a flag of their own, which both moves set.

use std::ops::Range;

use super::rows::{PackedCounter, RowMap};
use super::{CostLimit, Subtree};
use crate::bits::simd::*;
use crate::problem::{ColourId, Entry, OptionId};

/// Leaves room to number two moves for each option in 16 bits.
pub(super) const MAX_OPTIONS: usize = (1 << 15) - 1;
/// The digits of the counter that adds up excesses.
const EXCESS_DIGITS: u32 = 20;

/// A move is numbered as its option, or to drop the option, that plus the number of options.
#[derive(Clone, Copy, Debug)]
pub(super) enum SlicedMove {
    Take(OptionId),
    Drop(OptionId),
}

/// How to tell whether an item needs more covers.
#[derive(Clone, Copy, Debug)]
pub(super) enum Need {
    /// It needs one until this flag is set.
    Plain(usize),
    /// It needs some until the counter has got to this number.
    Counted(PackedCounter, u32),
}

/// An item that needs covers at the root.
#[derive(Clone, Debug)]
pub(super) struct Item {
    pub(super) need: Need,
    /// Its options, as places in [`NodeLayout::lists`].
    options: Range<usize>,
}

#[derive(Debug, Default)]
pub(super) struct NodeLayout {
    pub(super) options: Vec<OptionId>,
    pub(super) items: Vec<Item>,
    /// The options without a plain item, which may be live when no item needs more.
    pub(super) extras: Vec<u16>,
    /// By the number of rows that they need: options, each followed by those rows.
    pub(super) requirements: Vec<Vec<u16>>,
    pub(super) root: Vec<u64>,
    pub(super) flag_words: usize,
    /// Whether each option has an item that needs covers, and options can clash only on items that
    /// need all the covers that they have room for. Then a node is solved once nothing is needed.
    pub(super) is_exact: bool,
    /// The items' options in fours, filled up with a number past the last option.
    lists: Vec<u16>,
    moves: usize,
    /// For each word and then each move: the rows that it needs, and what it sets or adds.
    needs: Vec<u64>,
    changes: Vec<u64>,
    /// Each option's own flag, if it has one.
    own_flags: Vec<Option<usize>>,
    rows: RowMap,
    needed: Vec<u16>,
    block_ticks: usize,
}

impl NodeLayout {
    /// False if a node would have too many words.
    pub(super) fn pack(&mut self, subtree: Subtree<'_>) -> bool {
        self.options.clear();
        self.options.extend_from_slice(subtree.options);
        self.rows.assign_flags(subtree);
        self.assign_own_flags(subtree);
        let Some(flag_words) = self.rows.end_word() else { return false };
        self.assign_fields(subtree);
        let excess = subtree.cost_limit.map(|_| self.rows.new_field(1 << EXCESS_DIGITS));
        let Some(words) = self.rows.end_word() else { return false };

        self.flag_words = flag_words;
        self.root.clear();
        self.root.resize(words, 0);
        self.list_items(subtree);
        self.is_exact = excess.is_none()
            && self.rows.are_exact(subtree.counts)
            && self.extras_are_needed(subtree);
        for table in [&mut self.needs, &mut self.changes] {
            table.clear();
            table.resize(words * self.moves, 0);
        }
        self.requirements.iter_mut().for_each(Vec::clear);
        for (number, &option) in subtree.options.iter().enumerate() {
            subtree.matrix.entries(option).iter().for_each(|&entry| self.add_use(number, entry));
            if let Some((counter, cost_limit)) = excess.zip(subtree.cost_limit) {
                self.add_excess(number, counter, cost_limit);
            }
            self.finish_option(number);
        }
        let requirements: usize = self.requirements.iter().map(Vec::len).sum();
        self.block_ticks =
            400 * words + requirements + 3 * self.lists.len() + 20 * self.items.len();
        true
    }

    fn assign_own_flags(&mut self, Subtree { matrix, counts, options, items, .. }: Subtree<'_>) {
        self.own_flags.clear();
        self.extras.clear();
        self.moves = options.len();
        let is_plain = |item| counts.need(item) == 1 && counts.room(item) == 1;
        if items.iter().all(|&item| is_plain(item)) {
            return;
        }
        self.moves *= 2;
        for (number, &option) in options.iter().enumerate() {
            let items = || matrix.entries(option).iter().map(|entry| entry.item);
            let is_extra = !items().any(is_plain);
            let may_be_dropped =
                is_extra || items().any(|item| counts.need(item) > 0 && !is_plain(item));
            self.own_flags.push(may_be_dropped.then(|| self.rows.new_flag()));
            self.extras.extend(is_extra.then_some(number as u16));
        }
    }

    fn extras_are_needed(&self, Subtree { matrix, counts, options, .. }: Subtree<'_>) -> bool {
        let mut extras =
            self.extras.iter().map(|&extra| matrix.entries(options[usize::from(extra)]));
        extras.all(|entries| entries.iter().any(|entry| counts.need(entry.item) > 0))
    }

    fn assign_fields(&mut self, Subtree { counts, items, .. }: Subtree<'_>) {
        for &item in items {
            let (room, uses) = (counts.room(item), self.rows.item(item).uses);
            if room > 1 && (room < uses || counts.need(item) > 0) {
                self.rows.item(item).counter = Some(self.rows.new_field(room.min(uses)));
            }
        }
    }

    /// Starts each counter, and makes an empty list for each item that needs covers.
    fn list_items(&mut self, Subtree { counts, items, .. }: Subtree<'_>) {
        self.items.clear();
        let mut listed = 0;
        for &item in items {
            let rows = self.rows.item(item);
            let mut need = Need::Plain(rows.first_flag as usize);
            if let Some(counter) = rows.counter {
                let start = counter.leaving(counts.room(item).min(rows.uses));
                self.root[counter.row / 64] |= u64::from(start) << (counter.row % 64);
                need = Need::Counted(counter, start + counts.need(item));
            }
            if counts.need(item) > 0 {
                rows.place = Some(self.items.len() as u32);
                self.items.push(Item { need, options: listed..listed });
                listed += rows.uses.next_multiple_of(4) as usize;
            }
        }
        self.lists.clear();
        self.lists.resize(listed, self.options.len() as u16);
    }

    #[inline(always)]
    fn add_use(&mut self, option: usize, entry: Entry) {
        let item = *self.rows.item(entry.item);
        if let Some(place) = item.place {
            let list = &mut self.items[place as usize].options;
            self.lists[list.end] = option as u16;
            list.end += 1;
        }
        if let Some(counter) = item.counter {
            self.add_to(option, counter, 1);
        } else if item.flags > 0 {
            let (flag, from) = (self.rows.flag(entry), item.first_flag as usize);
            self.require(option, flag);
            if item.flags == 1 {
                return self.toggle(option, flag);
            }
            // A use blocks all its item's flags, but for that of its own colour.
            let to = from + item.flags as usize;
            for word in from / 64..to.div_ceil(64) {
                let flags = low_bits(to - 64 * word) & !low_bits(from.saturating_sub(64 * word));
                self.changes[word * self.moves + option] |= flags;
            }
            if entry.colour != ColourId::NONE {
                self.toggle(option, flag);
            }
        }
    }

    /// The top bit is reached just when the slack is passed. Rounding down lets more through.
    fn add_excess(
        &mut self,
        option: usize,
        counter: PackedCounter,
        CostLimit { excesses, slack }: CostLimit<'_>,
    ) {
        let share = (u128::from(excesses[option]) << EXCESS_DIGITS) / (u128::from(slack) + 1);
        self.add_to(option, counter, share.min(1 << EXCESS_DIGITS) as u64);
    }

    fn finish_option(&mut self, option: usize) {
        if let Some(&Some(flag)) = self.own_flags.get(option) {
            self.require(option, flag);
            self.toggle(option, flag);
            self.toggle(self.options.len() + option, flag);
        }
        let count = self.needed.len();
        if self.requirements.len() <= count {
            self.requirements.resize(count + 1, Vec::new());
        }
        self.requirements[count].push(option as u16);
        self.requirements[count].append(&mut self.needed);
    }

    #[inline(always)]
    fn add_to(&mut self, option: usize, counter: PackedCounter, amount: u64) {
        self.require(option, counter.top());
        self.changes[counter.row / 64 * self.moves + option] |= amount << (counter.row % 64);
    }

    #[inline(always)]
    fn require(&mut self, option: usize, row: usize) {
        self.needed.push(row as u16);
        self.needs[row / 64 * self.moves + option] |= 1 << (row % 64);
    }

    #[inline(always)]
    fn toggle(&mut self, number: usize, flag: usize) {
        self.changes[flag / 64 * self.moves + number] ^= 1 << (flag % 64);
    }

    #[inline(always)]
    pub(super) fn options_of(&self, item: &Item) -> &[u16] {
        &self.lists[item.options.clone()]
    }

    #[inline(always)]
    pub(super) fn fours_of(&self, item: &Item) -> &[[u16; 4]] {
        self.lists[item.options.start..item.options.end.next_multiple_of(4)].as_chunks().0
    }

    /// For one word of a node, each move's needs and changes.
    #[inline(always)]
    pub(super) fn effects(&self, word: usize) -> (&[u64], &[u64]) {
        let span = word * self.moves..(word + 1) * self.moves;
        (&self.needs[span.clone()], &self.changes[span])
    }

    pub(super) fn meaning(&self, number: u16) -> SlicedMove {
        match usize::from(number).checked_sub(self.options.len()) {
            None => SlicedMove::Take(self.options[usize::from(number)]),
            Some(option) => SlicedMove::Drop(self.options[option]),
        }
    }

    /// The ticks for a block that makes this many steps.
    #[inline(always)]
    pub(super) fn ticks(&self, steps: usize) -> u64 {
        (self.block_ticks + steps * (8 + 2 * self.root.len())) as u64
    }
}
