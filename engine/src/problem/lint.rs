//! Likely mistakes in a problem, found without searching.

use std::fmt;

use foldhash::HashMap;

use crate::problem::{ColourId, Entry, Matrix, OptionId, Problem};

/// A kind of likely mistake. It prints as a key, such as `equal-options`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mistake {
    /// Two options have the same items and colours, so solutions come in copies.
    EqualOptions,
    /// No option names an item.
    UnusedItem,
    /// An option has no primary item, so it is never chosen.
    NoPrimaryItem,
    /// An item needs more covers than it has options.
    UnmetBounds,
    /// All uses of an item give it one colour, so it rules nothing out.
    NeedlessColour,
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::EqualOptions => "equal-options",
            Self::UnusedItem => "unused-item",
            Self::NoPrimaryItem => "no-primary-item",
            Self::UnmetBounds => "unmet-bounds",
            Self::NeedlessColour => "needless-colour",
        })
    }
}

/// One likely mistake. It prints as a sentence that names the items and options.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    mistake: Mistake,
    message: String,
}

impl Finding {
    /// What kind of mistake it is.
    pub fn mistake(&self) -> Mistake {
        self.mistake
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl<T> Problem<T> {
    /// The likely mistakes: those about items, then those about options, each in their order.
    pub fn lint(&self) -> Vec<Finding> {
        let findings = about_items(self.matrix()).chain(about_options(self.matrix()));
        findings.map(|(mistake, message)| Finding { mistake, message }).collect()
    }
}

/// How an item is used.
#[derive(Clone, Copy, Default)]
struct ItemUsage {
    count: u32,
    /// The colour id of them all, or none if they differ.
    colour: Option<ColourId>,
}

fn about_items(matrix: &Matrix) -> impl Iterator<Item = (Mistake, String)> {
    let mut uses = vec![ItemUsage::default(); matrix.item_count()];
    for entry in matrix.options().flat_map(|option| matrix.entries(option)) {
        let uses = &mut uses[entry.item.index()];
        uses.colour =
            (uses.count == 0 || uses.colour == Some(entry.colour)).then_some(entry.colour);
        uses.count += 1;
    }
    matrix.items().zip(uses).filter_map(|(item, ItemUsage { count, colour })| {
        let (name, need) = (matrix.name(item), matrix.bounds(item).lower);
        Some(if count == 0 {
            let outcome = if need > 0 { ", so there is no solution" } else { "" };
            (Mistake::UnusedItem, format!("item `{name}` is in no option{outcome}"))
        } else if count < need {
            (
                Mistake::UnmetBounds,
                format!(
                    "item `{name}` must be covered {need} times, but its options number {count}"
                ),
            )
        } else {
            let colour = matrix.colour_name(colour?)?;
            (
                Mistake::NeedlessColour,
                format!("item `{name}` only ever has the colour `{colour}`, so it never clashes"),
            )
        })
    })
}

fn about_options(matrix: &Matrix) -> impl Iterator<Item = (Mistake, String)> {
    let mut first_with: HashMap<Box<[Entry]>, OptionId> = HashMap::default();
    matrix.options().filter_map(move |option| {
        let text = matrix.spell(option);
        if matrix.primary_items_of(option).next().is_none() {
            return Some((
                Mistake::NoPrimaryItem,
                format!("option {option} (`{text}`) has no primary item, so it is never chosen"),
            ));
        }
        let mut entries: Box<[Entry]> = matrix.entries(option).into();
        entries.sort_unstable();
        let first = *first_with.entry(entries).or_insert(option);
        let but = if matrix.cost(first) == matrix.cost(option) { "" } else { " but for its cost" };
        (first != option).then(|| {
            (
                Mistake::EqualOptions,
                format!("option {option} (`{text}`) equals option {first}{but}"),
            )
        })
    })
}
