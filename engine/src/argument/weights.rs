//! Weights on items that show that there is no solution, and their check in integers.
//!
//! Let an option weigh the total of its items. Then a solution's options weigh as much as the items
//! do, each taken as often as it is covered. The weights refute a problem if that cannot come out.

use crate::problem::{Bounds, ItemId, Matrix, OptionId};

/// A counting argument: the options of a solution would have to weigh what its items do, and cannot.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Weights {
    /// With one, the two sides differ modulo it. Without, the items outweigh the options.
    pub modulus: Option<u32>,
    /// Each item's weight, in their order.
    pub of_items: Vec<i32>,
}

impl Weights {
    /// Whether no solution agrees with `settled`, which may say that an option is chosen or is not.
    ///
    /// No sum can overflow: it has under 2³² terms, each a weight times a number below 2³².
    pub(crate) fn refute(
        &self,
        matrix: &Matrix,
        settled: impl Fn(OptionId) -> Option<bool>,
    ) -> bool {
        let weight = |item: ItemId| i128::from(self.of_items[item.index()]);
        let total = |option| matrix.entries(option).iter().map(|it| weight(it.item)).sum::<i128>();
        let chosen: i128 =
            matrix.options().filter(|&it| settled(it) == Some(true)).map(total).sum();
        let mut open = matrix.options().filter(|&option| settled(option).is_none()).map(total);

        let (colours, mut least) = (matrix.colour_counts(), 0);
        for item in matrix.items().filter(|&item| weight(item) != 0) {
            let Bounds { lower, upper } = matrix.bounds(item);
            // Any number of options may share an item in one colour.
            if colours[item.index()] > 0 || self.modulus.is_some() && lower < upper {
                return false;
            }
            least += weight(item) * i128::from(if weight(item) > 0 { lower } else { upper });
        }
        match self.modulus.map(i128::from) {
            None => least > chosen + open.map(|total| total.max(0)).sum::<i128>(),
            Some(0) => false,
            Some(modulus) => (least - chosen) % modulus != 0 && open.all(|it| it % modulus == 0),
        }
    }
}
