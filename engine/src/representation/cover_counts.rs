//! How often each item has been covered, and what follows for branching on it.

use crate::problem::{Bounds, ColourId, Entry, ItemId, Matrix, OptionId};

/// The number of ways to go on from an item: the branches of a node that chooses it.
pub(crate) type Degree = u32;

/// The degree of an item that needs no more options and has none left: there is nothing to choose.
pub(crate) const SETTLED: Degree = u32::MAX;

/// The degree of a primary item that has `len` live options and must take `need` more.
///
/// A branch takes one of the options and gives up those before it, so the last `need - 1` cannot
/// start one. An item that needs nothing has one more branch, which gives up all.
#[inline(always)]
pub(crate) fn degree(len: u32, need: u32) -> Degree {
    if len | need == 0 { SETTLED } else { (len + 1).saturating_sub(need) }
}

#[derive(Clone, Copy, Debug)]
struct ItemCovers {
    bounds: Bounds,
    covers: u32,
    primary: bool,
}

/// The covers of every item by the options chosen so far. All representations read this one copy.
#[derive(Clone, Debug)]
pub(crate) struct CoverCounts {
    items: Vec<ItemCovers>,
    capacity: u64,
}

impl CoverCounts {
    pub(crate) fn new(matrix: &Matrix) -> Self {
        let own = |item| ItemCovers {
            bounds: matrix.bounds(item),
            covers: 0,
            primary: matrix.is_primary(item),
        };
        Self {
            items: matrix.items().map(own).collect(),
            capacity: matrix.primary_items().map(|item| u64::from(matrix.bounds(item).upper)).sum(),
        }
    }

    /// Records a cover. True if it is the one that closes the item to further options (or, for a
    /// secondary item, to further colours).
    #[inline(always)]
    pub(crate) fn cover(&mut self, item: ItemId) -> bool {
        let own = &mut self.items[item.index()];
        own.covers += 1;
        self.capacity -= u64::from(own.primary);
        own.covers == own.bounds.upper
    }

    #[inline(always)]
    pub(crate) fn uncover(&mut self, item: ItemId) {
        let own = &mut self.items[item.index()];
        own.covers -= 1;
        self.capacity += u64::from(own.primary);
    }

    /// How many more covers an item must have.
    #[inline(always)]
    pub(crate) fn need(&self, item: ItemId) -> u32 {
        let own = &self.items[item.index()];
        own.bounds.lower.saturating_sub(own.covers)
    }

    /// How many more covers an item may have.
    #[inline(always)]
    pub(crate) fn room(&self, item: ItemId) -> u32 {
        let own = &self.items[item.index()];
        own.bounds.upper.saturating_sub(own.covers)
    }

    /// The room of all primary items together. It bounds the open items and the depth still to go.
    pub(crate) fn capacity(&self) -> u64 {
        self.capacity
    }

    /// The degree of any item that has `len` live options.
    #[inline(always)]
    pub(crate) fn degree(&self, item: ItemId, len: u32) -> Degree {
        if self.items[item.index()].primary { degree(len, self.need(item)) } else { SETTLED }
    }
}

/// What some live options make of an item.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ItemUses {
    pub(crate) count: u32,
    /// Whether some choice of them would break the item's rule.
    pub(crate) binds: bool,
    last: Option<ColourId>,
}

impl ItemUses {
    #[inline]
    pub(crate) fn add(
        &mut self,
        &Entry { item, colour }: &Entry,
        matrix: &Matrix,
        counts: &CoverCounts,
    ) {
        self.count += 1;
        let last = self.last.replace(colour);
        self.binds |= match matrix.is_primary(item) {
            true => counts.need(item) > 0 || self.count > counts.room(item),
            false => last.is_some_and(|last| colour == ColourId::NONE || colour != last),
        };
    }
}

/// For each item, whether some choice of live options would break its rule.
pub(crate) fn binding_items(matrix: &Matrix, counts: &CoverCounts, live: &[OptionId]) -> Vec<bool> {
    let mut items = vec![ItemUses::default(); matrix.item_count()];
    let entries = live.iter().flat_map(|&option| matrix.entries(option));
    entries.for_each(|entry| items[entry.item.index()].add(entry, matrix, counts));
    items.into_iter().map(|uses| uses.binds).collect()
}
