//! The definition of a solution, written without regard to any search.

use foldhash::HashMap;

use super::{ColourId, ItemId, OptionId, Problem};

/// Why a set of options is not a solution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NotASolution(String);

impl<T> Problem<T> {
    /// Checks that some options solve the problem.
    pub fn check(&self, options: &[OptionId]) -> Result<(), NotASolution> {
        let matrix = &self.matrix;
        let mut sorted = options.to_vec();
        sorted.sort_unstable();
        let mut covers: HashMap<ItemId, (u32, ColourId)> = HashMap::default();
        for (place, &option) in sorted.iter().enumerate() {
            let repeated = place > 0 && sorted[place - 1] == option;
            if repeated || option.index() >= matrix.option_count() || matrix.is_idle(option) {
                return Err(NotASolution(format!(
                    "option {option} cannot be chosen, or not again"
                )));
            }
            for entry in matrix.entries(option) {
                let (count, colour) = covers.entry(entry.item).or_insert((0, entry.colour));
                *count += 1;
                let shared = entry.colour != ColourId::NONE && entry.colour == *colour;
                if *count > matrix.bounds(entry.item).upper && !shared {
                    let name = matrix.name(entry.item);
                    return Err(NotASolution(format!(
                        "option {option} covers `{name}` once too often"
                    )));
                }
            }
        }
        let is_short = |item: &ItemId| {
            covers.get(item).map_or(0, |cover| cover.0) < matrix.bounds(*item).lower
        };
        match matrix.primary_items().find(is_short) {
            Some(item) => {
                Err(NotASolution(format!("`{}` is covered too seldom", matrix.name(item))))
            }
            None => Ok(()),
        }
    }
}
