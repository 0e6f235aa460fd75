//! What is to be solved: items, options, colours, multiplicities and costs.

mod builder;
mod check;
mod derived;
mod ids;
mod matrix;
mod subproblem;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub(crate) use builder::Limit;
pub use builder::{
    BuildError, Builder, MAX_ENTRIES, MAX_ITEMS, MAX_MULTIPLICITY, MAX_OPTIONS, Use,
};
pub use check::NotASolution;
pub(crate) use derived::{Columns, Derived};
pub(crate) use ids::ColourId;
pub use ids::{ItemId, OptionId};
pub(crate) use matrix::{Bounds, Entry, Matrix};
pub use subproblem::{NoSuchOption, Solution, Subproblem};

/// An exact-cover problem whose options each carry a value of type `T`.
///
/// It comes from a [`Builder`] or from one of the [`formats`](crate::formats), is always valid,
/// and never changes. Methods that take ids panic, as a slice does, on an id out of range.
#[derive(Clone, Debug)]
pub struct Problem<T = ()> {
    matrix: Arc<Matrix>,
    values: Vec<T>,
}

impl<T> Problem<T> {
    /// The number of items, primary and secondary.
    pub fn item_count(&self) -> usize {
        self.matrix.item_count()
    }

    /// The number of options.
    pub fn option_count(&self) -> usize {
        self.matrix.option_count()
    }

    /// Every item, in the order of declaration.
    pub fn items(&self) -> impl Iterator<Item = ItemId> + use<T> {
        self.matrix.items()
    }

    /// The name that an item was declared with.
    pub fn name(&self, item: ItemId) -> &str {
        self.matrix.name(item)
    }

    /// Whether an item must be covered.
    pub fn is_primary(&self, item: ItemId) -> bool {
        assert!(item.index() < self.item_count(), "the item is another problem's");
        self.matrix.is_primary(item)
    }

    /// How often a solution covers an item. A secondary one has 0 to 1, where one colour is one cover.
    pub fn bounds(&self, item: ItemId) -> RangeInclusive<u32> {
        let Bounds { lower, upper } = self.matrix.bounds(item);
        lower..=if self.matrix.is_barred(item) { 0 } else { upper }
    }

    /// The items that an option names, each with any colour that it gives it.
    pub fn uses(&self, option: OptionId) -> impl ExactSizeIterator<Item = (ItemId, Option<&str>)> {
        self.matrix.entries(option).iter().map(|it| (it.item, self.matrix.colour_name(it.colour)))
    }

    /// What an option adds to the total cost.
    pub fn cost_of(&self, option: OptionId) -> i64 {
        self.matrix.cost(option)
    }

    /// The items that an option names.
    pub fn items_of(&self, option: OptionId) -> impl ExactSizeIterator<Item = ItemId> {
        self.matrix.entries(option).iter().map(|entry| entry.item)
    }

    /// Every option, in the order of addition.
    pub fn options(&self) -> impl ExactSizeIterator<Item = OptionId> + use<T> {
        self.matrix.options()
    }

    /// The options that have no primary item. No solution has one of them.
    pub fn idle_options(&self) -> impl Iterator<Item = OptionId> {
        let idle = self.matrix.idle.ones().map(|index| OptionId(index as u32));
        idle.filter(|&option| !self.matrix.has_barred_item(option))
    }

    /// The value that an option was added with.
    pub fn value(&self, option: OptionId) -> &T {
        &self.values[option.index()]
    }

    /// A solution in the caller's terms: the values of its options.
    pub fn values(&self, solution: &Solution) -> impl ExactSizeIterator<Item = &T> {
        solution.options().iter().map(|&option| self.value(option))
    }

    /// The total cost of a solution.
    pub fn cost(&self, solution: &Solution) -> i64 {
        let is_own =
            solution.options().last().is_none_or(|last| last.index() < self.option_count());
        assert!(is_own, "the solution is another problem's");
        solution.options().iter().map(|&option| self.matrix.cost(option)).sum()
    }

    /// An option as the text format writes it, such as `B C x:red |15`.
    pub fn spell(&self, option: OptionId) -> impl fmt::Display {
        self.matrix.spell(option)
    }

    /// The same items and options, with a new value for each option.
    pub fn with_values<U>(&self, value: impl FnMut(OptionId) -> U) -> Problem<U> {
        Problem { matrix: Arc::clone(&self.matrix), values: self.options().map(value).collect() }
    }

    pub(crate) fn matrix(&self) -> &Arc<Matrix> {
        &self.matrix
    }
}
