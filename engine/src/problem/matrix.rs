//! A problem without the caller's values: all that a search reads.

use std::fmt;

use fixedbitset::FixedBitSet;
use foldhash::{HashMap, fast::RandomState};
use indexmap::IndexSet;

use super::{ColourId, ItemId, OptionId};

/// How often an item may be covered. A secondary item has the bounds 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) lower: u32,
    pub(crate) upper: u32,
}

impl Bounds {
    pub(crate) const ONCE: Self = Self { lower: 1, upper: 1 };
    pub(crate) const AT_MOST_ONCE: Self = Self { lower: 0, upper: 1 };
}

/// An option's use of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Entry {
    pub(crate) item: ItemId,
    pub(crate) colour: ColourId,
}

/// Items and options. Only [`Builder`](super::Builder) and [`Derived`](super::Derived) write one, and
/// they keep it valid: no option names an item twice, only secondary items have colours, and no sum
/// of costs overflows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Matrix {
    pub(super) names: IndexSet<Box<str>, RandomState>,
    pub(super) bounds: Vec<Bounds>,
    pub(super) primary: FixedBitSet,
    pub(super) colour_names: IndexSet<Box<str>, RandomState>,
    /// Colour id `t` is the item and the colour at index `t - 1`.
    pub(super) colour_ids: IndexSet<(ItemId, u32), RandomState>,
    /// The options' entries, one option after another.
    pub(super) entries: Vec<Entry>,
    /// Where each option's entries end.
    pub(super) ends: Vec<u32>,
    /// Costs up to the last option that has one.
    pub(super) costs: Vec<i64>,
    /// The text of the options that were written otherwise than they would be printed.
    pub(super) spellings: HashMap<OptionId, Box<str>>,
    /// The items that may not be covered at all. Their bounds are 0 and 1, and their options are idle.
    pub(super) barred: FixedBitSet,
    /// The options that are never chosen: those without a primary item, or with a barred one.
    pub(super) idle: FixedBitSet,
}

impl Matrix {
    pub(crate) fn item_count(&self) -> usize {
        self.bounds.len()
    }

    pub(crate) fn option_count(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn entry_count(&self) -> usize {
        self.entries.len()
    }

    /// The number of colour ids, [`ColourId::NONE`] among them.
    pub(crate) fn colour_id_count(&self) -> usize {
        self.colour_ids.len() + 1
    }

    pub(crate) fn has_colours(&self) -> bool {
        !self.colour_ids.is_empty()
    }

    /// The number of colours that each item is given.
    pub(crate) fn colour_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.item_count()];
        self.colour_ids.iter().for_each(|(item, _)| counts[item.index()] += 1);
        counts
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = ItemId> + use<> {
        (0..self.item_count() as u32).map(ItemId)
    }

    pub(crate) fn primary_items(&self) -> impl Iterator<Item = ItemId> {
        self.primary.ones().map(|index| ItemId(index as u32))
    }

    pub(crate) fn secondary_items(&self) -> impl Iterator<Item = ItemId> {
        self.items().filter(|&item| !self.is_primary(item))
    }

    pub(crate) fn options(&self) -> impl ExactSizeIterator<Item = OptionId> + use<> {
        (0..self.option_count() as u32).map(OptionId)
    }

    /// The options that are not idle.
    pub(crate) fn usable_options(&self) -> Vec<OptionId> {
        self.options().filter(|&option| !self.is_idle(option)).collect()
    }

    #[inline]
    pub(crate) fn is_primary(&self, item: ItemId) -> bool {
        self.primary.contains(item.index())
    }

    pub(crate) fn is_barred(&self, item: ItemId) -> bool {
        self.barred.contains(item.index())
    }

    pub(crate) fn has_barred_item(&self, option: OptionId) -> bool {
        self.entries(option).iter().any(|entry| self.is_barred(entry.item))
    }

    pub(crate) fn is_idle(&self, option: OptionId) -> bool {
        self.idle.contains(option.index())
    }

    #[inline]
    pub(crate) fn bounds(&self, item: ItemId) -> Bounds {
        self.bounds[item.index()]
    }

    /// Where an option's entries lie among all entries.
    #[inline]
    pub(crate) fn span(&self, option: OptionId) -> std::ops::Range<usize> {
        let start = option.index().checked_sub(1).map_or(0, |before| self.ends[before]);
        start as usize..self.ends[option.index()] as usize
    }

    #[inline]
    pub(crate) fn entries(&self, option: OptionId) -> &[Entry] {
        &self.entries[self.span(option)]
    }

    pub(crate) fn primary_items_of(&self, option: OptionId) -> impl Iterator<Item = ItemId> {
        self.entries(option).iter().map(|entry| entry.item).filter(|&item| self.is_primary(item))
    }

    pub(crate) fn cost(&self, option: OptionId) -> i64 {
        self.costs.get(option.index()).copied().unwrap_or(0)
    }

    pub(crate) fn total_cost(&self, options: &[OptionId]) -> i64 {
        options.iter().map(|&option| self.cost(option)).sum()
    }

    pub(crate) fn has_costs(&self) -> bool {
        self.costs.iter().any(|&cost| cost != 0)
    }

    /// False if the matrix was derived from another.
    pub(crate) fn has_names(&self) -> bool {
        self.names.len() == self.item_count()
    }

    pub(crate) fn name(&self, item: ItemId) -> &str {
        &self.names[item.index()]
    }

    pub(crate) fn find(&self, name: &str) -> Option<ItemId> {
        self.names.get_index_of(name).map(|index| ItemId(index as u32))
    }

    pub(crate) fn colour_name(&self, colour: ColourId) -> Option<&str> {
        let (_, colour) = self.colour_ids[colour.index().checked_sub(1)?];
        Some(&self.colour_names[colour as usize])
    }

    /// An option in the text format.
    pub(crate) fn spell(&self, option: OptionId) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            if let Some(spelling) = self.spellings.get(&option) {
                return f.write_str(spelling);
            }
            for (place, entry) in self.entries(option).iter().enumerate() {
                if place > 0 {
                    f.write_str(" ")?;
                }
                f.write_str(self.name(entry.item))?;
                if let Some(colour) = self.colour_name(entry.colour) {
                    write!(f, ":{colour}")?;
                }
            }
            match self.cost(option) {
                0 => Ok(()),
                cost => write!(f, " |{cost}"),
            }
        })
    }
}
