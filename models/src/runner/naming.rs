//! Options by their own words, in place of their numbers.

use std::collections::BTreeSet;

use quadrille_engine::{OptionId, Problem, Subproblem};

use crate::error::refuse;
use crate::{Error, Model, Runner, phrases};

/// Options to force and to forbid. Each is its number from 1, its items in any order such as
/// `sunday van:north`, or its model's name for it such as `r1c2=5`. A text may have several between commas.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct NamedOptions {
    /// Those that every solution must have.
    pub forced: Vec<String>,
    /// Those that none may have.
    pub forbidden: Vec<String>,
}

impl<M: Model> Runner<M> {
    /// Forces and forbids options of a puzzle, in place of any earlier ones.
    #[doc(hidden)]
    pub fn restrict_by_name(&mut self, puzzle: &M, names: &NamedOptions) -> Result<(), Error> {
        let mut problem = None;
        let mut find_all = |texts: &[String]| {
            let mut options = Vec::new();
            for text in texts {
                let numbers = text.split(',').map(number).collect::<Option<Vec<_>>>();
                options.extend(match (numbers, &mut problem) {
                    (Some(numbers), _) => numbers,
                    (None, Some(problem)) => find_each(puzzle, problem, text)?,
                    (None, empty) => find_each(puzzle, empty.insert(puzzle.encode()?), text)?,
                });
            }
            Ok::<_, Error>(options)
        };
        self.restriction =
            Subproblem::new().force(find_all(&names.forced)?).forbid(find_all(&names.forbidden)?);
        Ok(())
    }
}

fn number(text: &str) -> Option<OptionId> {
    Some(OptionId::new(text.trim().parse::<u32>().ok()?.checked_sub(1)?))
}

/// A name may itself have commas, so the whole text is tried first.
fn find_each<M: Model>(
    puzzle: &M,
    problem: &Problem<M::Move>,
    text: &str,
) -> Result<Vec<OptionId>, Error> {
    let whole = find(puzzle, problem, text).map(|option| vec![option]);
    let parts =
        || text.split(',').map(|part| number(part).map_or_else(|| find(puzzle, problem, part), Ok));
    whole.or_else(|error| if text.contains(',') { parts().collect() } else { Err(error) })
}

fn find<M: Model>(puzzle: &M, problem: &Problem<M::Move>, text: &str) -> Result<OptionId, Error> {
    let words = BTreeSet::from_iter(text.split_whitespace());
    let has_cost = words.iter().any(|word| word.starts_with('|'));
    let squeezed = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
    let (name, mut equal, mut greater) = (squeezed(text), Vec::new(), None);
    for option in problem.options() {
        let spelt = problem.spell(option).to_string();
        let own = BTreeSet::from_iter(
            spelt.split_whitespace().filter(|it| has_cost || !it.starts_with('|')),
        );
        if own == words
            || puzzle.name_move(problem.value(option)).is_some_and(|it| squeezed(&it) == name)
        {
            equal.push(option);
        } else if greater.is_none() && own.is_superset(&words) {
            greater = Some(format!("; name all its items, as in `{spelt}`"));
        }
    }
    match equal[..] {
        [only] => Ok(only),
        [] => refuse!("no option is `{text}`{}", greater.unwrap_or("; `export` lists them".into())),
        _ => {
            let numbers =
                phrases::short_list(&Vec::from_iter(equal.iter().map(OptionId::to_string)), 40);
            refuse!("`{text}` could be each of the options {numbers}; give its number")
        }
    }
}
