//! The items for the rows, columns and boxes.

use quadrille_engine::{Builder, ItemId};

use crate::{BoxShape, Cell, Error};

/// The primary items that say: each row, column and box has each number once.
#[derive(Debug)]
pub(super) struct Houses {
    shape: BoxShape,
    items: Vec<ItemId>,
}

impl Houses {
    /// Declares the items for the numbers 1 to `numbers`, with names such as `r1#5`.
    pub(super) fn declare<T>(
        builder: &mut Builder<T>,
        shape: BoxShape,
        numbers: usize,
    ) -> Result<Self, Error> {
        let mut items = Vec::new();
        for number in 1..=numbers {
            for kind in ['r', 'c', 'b'] {
                for house in 1..=shape.side() {
                    items.push(builder.primary(format!("{kind}{house}#{number}"))?);
                }
            }
        }
        Ok(Self { shape, items })
    }

    /// The three items that a number in a cell covers.
    pub(super) fn of(&self, cell: Cell, number: u32) -> [ItemId; 3] {
        let side = self.shape.side();
        let items = &self.items[(number as usize - 1) * 3 * side..];
        [items[cell.row], items[side + cell.column], items[2 * side + self.shape.box_of(cell)]]
    }
}
