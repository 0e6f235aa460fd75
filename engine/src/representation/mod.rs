//! What Algorithm X asks of a data structure that holds the live options.

mod cover_counts;
mod dom_wdeg;

use std::collections::VecDeque;

use crate::problem::{ItemId, Matrix, OptionId};
pub(crate) use cover_counts::{CoverCounts, Degree, ItemUses, SETTLED, binding_items, degree};
pub(crate) use dom_wdeg::{DomWdeg, Priority};

/// Items that may have one branch or none. Looking at them first spares a scan of all items.
pub(crate) type UnitQueue = VecDeque<ItemId>;

/// The options that can still be chosen, by item.
pub(crate) trait Representation {
    /// The number of live options.
    fn live_count(&self) -> usize;

    fn is_live(&self, option: OptionId) -> bool;

    /// The number of live options that have an open primary item.
    fn len(&self, item: ItemId) -> u32;

    /// The first live option of an open primary item.
    fn first(&self, item: ItemId) -> Option<OptionId>;

    /// Appends the first live options of an open primary item, up to `most`.
    fn first_few(&self, item: ItemId, most: usize, options: &mut Vec<OptionId>);

    /// Replaces the lists with the live options, in search order, and with the open primary items,
    /// by number. Items without live options may be left out.
    fn list(&self, matrix: &Matrix, options: &mut Vec<OptionId>, items: &mut Vec<ItemId>);

    /// The least priority of a primary item, and the ticks.
    fn pick(
        &mut self,
        counts: &CoverCounts,
        weights: &DomWdeg,
        units: &mut UnitQueue,
    ) -> (Priority, u64);

    /// Enters a live option in the cover counts, and removes it and all that it rules out. Gives ticks.
    fn include(
        &mut self,
        option: OptionId,
        matrix: &Matrix,
        counts: &mut CoverCounts,
        units: &mut UnitQueue,
    ) -> u64;

    /// Removes a live option.
    fn exclude(
        &mut self,
        option: OptionId,
        matrix: &Matrix,
        counts: &CoverCounts,
        units: &mut UnitQueue,
    );

    /// Remembers the live options, and returns a mark for [`Self::restore`].
    fn save(&mut self) -> usize;

    /// Goes back to a mark, which spends it and all later ones.
    fn restore(&mut self, mark: usize, matrix: &Matrix);
}
