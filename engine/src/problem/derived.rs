//! Problems that the engine derives from another, and the index that deriving them needs.

use super::{Bounds, ColourId, Entry, ItemId, Matrix, OptionId};

/// A matrix under construction. It has no names, so it can be counted but never shown.
#[derive(Debug, Default)]
pub(crate) struct Derived(Matrix);

impl Derived {
    pub(crate) fn primary(&mut self, bounds: Bounds) -> ItemId {
        let item = self.secondary();
        self.0.bounds[item.index()] = bounds;
        self.0.primary.grow_and_insert(item.index());
        item
    }

    pub(crate) fn secondary(&mut self) -> ItemId {
        self.0.bounds.push(Bounds::AT_MOST_ONCE);
        ItemId(self.0.bounds.len() as u32 - 1)
    }

    /// Adds an option, which must have a primary item and no item twice. The colour ids may be another
    /// matrix's: they only tell an item's colours apart.
    pub(crate) fn option(&mut self, uses: impl IntoIterator<Item = (ItemId, ColourId)>) {
        let matrix = &mut self.0;
        for (item, mut colour) in uses {
            if colour != ColourId::NONE {
                colour = ColourId(matrix.colour_ids.insert_full((item, colour.0)).0 as u32 + 1);
            }
            matrix.entries.push(Entry { item, colour });
        }
        matrix.ends.push(matrix.entries.len() as u32);
    }

    /// Gives the last option the cost of an option of the other matrix, each of which stands for one at most.
    pub(crate) fn cost(&mut self, cost: i64) {
        if cost != 0 {
            self.0.costs.resize(self.0.ends.len() - 1, 0);
            self.0.costs.push(cost);
        }
    }

    pub(crate) fn build(self) -> Matrix {
        self.0
    }
}

/// The options of each item, in ascending order.
#[derive(Debug)]
pub(crate) struct Columns {
    starts: Vec<u32>,
    options: Vec<OptionId>,
}

impl Columns {
    pub(crate) fn new(matrix: &Matrix) -> Self {
        let mut starts = vec![0; matrix.item_count() + 1];
        matrix.entries.iter().for_each(|entry| starts[entry.item.index()] += 1);
        (1..starts.len()).for_each(|item| starts[item] += starts[item - 1]);
        let mut options = vec![OptionId(0); matrix.entry_count()];
        for option in (0..matrix.option_count() as u32).rev().map(OptionId) {
            for entry in matrix.entries(option) {
                starts[entry.item.index()] -= 1;
                options[starts[entry.item.index()] as usize] = option;
            }
        }
        Self { starts, options }
    }

    pub(crate) fn of(&self, item: ItemId) -> &[OptionId] {
        &self.options[self.starts[item.index()] as usize..self.starts[item.index() + 1] as usize]
    }
}
