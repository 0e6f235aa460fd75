//! Likely mistakes in a problem, found without searching.

use std::fmt;

use foldhash::HashMap;
use quadrille_engine::Problem;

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

/// A problem's likely mistakes: those about items, then those about options, each in their order.
pub fn lint(problem: &Problem) -> Vec<Finding> {
    let findings = about_items(problem).chain(about_options(problem));
    findings.map(|(mistake, message)| Finding { mistake, message }).collect()
}

fn about_items(problem: &Problem) -> impl Iterator<Item = (Mistake, String)> {
    // Each item's uses, and their colour if they all give it the same.
    let mut uses = vec![(0, None); problem.item_count()];
    for (item, colour) in problem.options().flat_map(|option| problem.uses(option)) {
        let (count, common) = uses[item.index()];
        uses[item.index()] = (count + 1, colour.filter(|_| count == 0 || common == colour));
    }
    problem.items().zip(uses).filter_map(|(item, (count, colour))| {
        let (name, need) = (problem.name(item), *problem.bounds(item).start());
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
            let colour = colour?;
            (
                Mistake::NeedlessColour,
                format!("item `{name}` only ever has the colour `{colour}`, so it never clashes"),
            )
        })
    })
}

fn about_options(problem: &Problem) -> impl Iterator<Item = (Mistake, String)> {
    let mut first_with = HashMap::default();
    problem.options().filter_map(move |option| {
        let text = problem.spell(option);
        if !problem.items_of(option).any(|item| problem.is_primary(item)) {
            return Some((
                Mistake::NoPrimaryItem,
                format!("option {option} (`{text}`) has no primary item, so it is never chosen"),
            ));
        }
        let mut entries: Box<[_]> = problem.uses(option).collect();
        entries.sort_unstable();
        let first = *first_with.entry(entries).or_insert(option);
        let but = if problem.cost_of(first) == problem.cost_of(option) {
            ""
        } else {
            " but for its cost"
        };
        (first != option).then(|| {
            (
                Mistake::EqualOptions,
                format!("option {option} (`{text}`) equals option {first}{but}"),
            )
        })
    })
}
