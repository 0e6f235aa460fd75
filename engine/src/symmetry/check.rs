//! Whether a permutation of the options is a symmetry, and what it then does to the items.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::{Permutation, SymmetryError};
use crate::problem::{ColourId, ItemId, Matrix};
use crate::representation::{CoverCounts, binding_items};

/// All that an item asks of the options, without its name or the names of its colours.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct ItemRule {
    bounds: (u32, u32),
    /// Its options, in sorted sets that count as one cover each: those that agree on a colour.
    covers: Vec<smallvec::SmallVec<[u32; 2]>>,
}

impl ItemRule {
    fn sorted(mut self) -> Self {
        self.covers.iter_mut().for_each(|cover| cover.sort_unstable());
        self.covers.sort_unstable();
        self
    }
}

/// The distinct rules that rule something out, each with the first item that has it.
pub(super) struct ItemRules<'a> {
    matrix: &'a Matrix,
    rules: IndexMap<ItemRule, ItemId, RandomState>,
}

impl<'a> ItemRules<'a> {
    pub(super) fn new(matrix: &'a Matrix) -> Self {
        let options = matrix.usable_options();
        let rule = |item| ItemRule {
            bounds: (matrix.bounds(item).lower, matrix.bounds(item).upper),
            covers: Vec::new(),
        };
        let mut by_item: Vec<ItemRule> = matrix.items().map(rule).collect();
        let mut places = vec![None; matrix.colour_id_count()];
        for &option in &options {
            for entry in matrix.entries(option) {
                let covers = &mut by_item[entry.item.index()].covers;
                let place = match entry.colour {
                    ColourId::NONE => covers.len(),
                    colour => *places[colour.index()].get_or_insert(covers.len()),
                };
                covers.resize_with(covers.len().max(place + 1), Default::default);
                covers[place].push(option.0);
            }
        }
        let binds = binding_items(matrix, &CoverCounts::new(matrix), &options);
        let mut rules = IndexMap::default();
        for (item, rule) in matrix.items().zip(by_item).filter(|(item, _)| binds[item.index()]) {
            rules.entry(rule.sorted()).or_insert(item);
        }
        Self { matrix, rules }
    }

    pub(super) fn items(&self) -> Vec<ItemId> {
        self.rules.values().copied().collect()
    }

    /// Checks the options' images under the generator of some number, and adds the items'.
    pub(super) fn extend(
        &self,
        mut images: Vec<u32>,
        number: usize,
    ) -> Result<Permutation, SymmetryError> {
        let (matrix, options) = (self.matrix, self.matrix.option_count());
        let mut seen = fixedbitset::FixedBitSet::with_capacity(options);
        let is_new = |(option, &image): (_, &u32)| {
            (image as usize) < options
                && !seen.put(image as usize)
                && matrix.is_idle(option) == matrix.is_idle(crate::OptionId(image))
        };
        if images.len() != options || !matrix.options().zip(&images).all(is_new) {
            return Err(SymmetryError::NotAPermutation(number));
        }
        images.extend(options as u32..(options + matrix.item_count()) as u32);
        for (rule, item) in &self.rules {
            let mut image = rule.clone();
            image.covers.iter_mut().flatten().for_each(|option| *option = images[*option as usize]);
            let broken = || SymmetryError::BreaksItem(number, matrix.name(*item).into());
            images[options + item.index()] =
                options as u32 + self.rules.get(&image.sorted()).ok_or_else(broken)?.0;
        }
        Ok(Permutation(images))
    }
}
