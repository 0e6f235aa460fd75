//! Which item to branch on: the one of least degree, or by the dom/wdeg rule (Boussemart, Hemery,
//! Lecoutre and Sais, ECAI 2004), which is called the weighted rule here.

use super::{Degree, SETTLED};
use crate::problem::ItemId;

/// An item's priority to be branched on, in one number: the least wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Priority(u64);

impl Priority {
    pub(crate) const NONE: Self = Self(u64::MAX);

    pub(crate) fn item(self) -> Option<ItemId> {
        (self.0 >> 32 != u64::from(SETTLED)).then_some(ItemId(self.0 as u32))
    }
}

/// When an item has this many failures, those of all items are halved. On Knuth's snakes in three
/// orders, that took 13 to 15 s in place of 15 to over 25.
const MOST_FAILURES: f32 = 30.0;
const LARGEST_UNIT: f32 = 1e30;

/// How often each item has lately been the dead end.
///
/// The plain rule branches on the item of least degree. The weighted one divides each degree by
/// one more than the item's failures, which draws the search to the part of the problem that is hard.
#[derive(Clone, Debug, Default)]
pub(crate) struct DomWdeg {
    /// Each item's failures; empty until the weighted rule is first used.
    failures: Vec<f32>,
    /// What one failure counts for. Doubling it halves all earlier ones.
    unit: f32,
    in_use: bool,
    /// Unless it is empty, what the plain rule adds to each item's degree.
    pub(crate) handicaps: Vec<u32>,
}

impl DomWdeg {
    /// Switches between the rules, for a problem with this many items.
    pub(crate) fn set_in_use(&mut self, in_use: bool, items: usize) {
        if in_use && self.failures.is_empty() {
            (self.failures, self.unit) = (vec![0.0; items], 1.0);
        }
        self.in_use = in_use;
    }

    pub(crate) fn is_in_use(&self) -> bool {
        self.in_use
    }

    /// Forgets all failures.
    pub(crate) fn clear(&mut self) {
        self.failures.clear();
    }

    pub(crate) fn fail(&mut self, item: ItemId) {
        let Some(failures) = self.failures.get_mut(item.index()) else { return };
        *failures += self.unit;
        if *failures > MOST_FAILURES * self.unit {
            self.unit *= 2.0;
        }
        if self.unit > LARGEST_UNIT {
            self.failures.iter_mut().for_each(|failures| *failures /= self.unit);
            self.unit = 1.0;
        }
    }

    /// Under the weighted rule, puts the items that have failed most first.
    pub(crate) fn sort(&self, items: &mut [ItemId]) {
        items.sort_unstable_by_key(|&item| self.priority(item, 2));
    }

    /// Dead ends and forced items come first under either rule, and ties go to the first item.
    #[inline(always)]
    pub(crate) fn priority(&self, item: ItemId, degree: Degree) -> Priority {
        let rank = match self.failures.get(item.index()) {
            // Positive floats are in the order of their bits.
            Some(failures) if self.in_use && (2..SETTLED).contains(&degree) => {
                (degree as f32 / (1.0 + failures / self.unit)).to_bits()
            }
            _ if self.handicaps.is_empty() || !(2..SETTLED).contains(&degree) => degree,
            _ => degree.saturating_add(self.handicaps[item.index()]).min(SETTLED - 1),
        };
        Priority(u64::from(rank) << 32 | u64::from(item.0))
    }
}
