//! Typed indices.

use std::fmt;

/// An item of one problem, as its [`Builder`](crate::Builder) returned it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(pub(crate) u32);

impl ItemId {
    /// The item's place in the order of declaration, from 0.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An option of one problem. It prints as its number, which counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OptionId(pub(crate) u32);

impl OptionId {
    /// The option that was added after `index` others.
    pub fn new(index: u32) -> Self {
        Self(index)
    }

    /// The option's place in the order of addition, from 0.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for OptionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", u64::from(self.0) + 1)
    }
}

/// One secondary item in one colour. Two uses of an item agree when they have the same colour id,
/// other than [`ColourId::NONE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ColourId(pub(crate) u32);

impl ColourId {
    /// The colour id of every uncoloured use.
    pub(crate) const NONE: Self = Self(0);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}
