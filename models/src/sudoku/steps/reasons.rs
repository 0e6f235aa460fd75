//! Deductions in plain words.

use super::techniques::{Deduction, Techniques};
use crate::deduction::{Candidates, Combination, Confinement, Single, Trial};
use crate::phrases::list;
use crate::sudoku::{Move, Sudoku};

pub(super) struct Narrator<'a> {
    techniques: &'a Techniques,
    puzzle: &'a Sudoku,
    /// Each item's name in the problem.
    names: Vec<&'a str>,
}

impl<'a> Narrator<'a> {
    pub(super) fn new(techniques: &'a Techniques, puzzle: &'a Sudoku) -> Self {
        let names = techniques.problem.items().map(|item| techniques.problem.name(item)).collect();
        Self { techniques, puzzle, names }
    }

    pub(super) fn option(&self, option: usize) -> String {
        self.puzzle.move_in_words(self.techniques.step(option)).unwrap_or_default()
    }

    fn item(&self, item: usize) -> String {
        self.puzzle.item_in_words(self.names[item]).unwrap_or_default()
    }

    /// The digit and the house of an item that has them, or else nothing and the item.
    fn parts(&self, item: usize) -> (String, String) {
        let (digit, place) = self.puzzle.item_in_parts(self.names[item]).unwrap_or_default();
        (digit.unwrap_or_default(), place)
    }

    fn options(&self, options: impl IntoIterator<Item = usize>, last: &str) -> String {
        list(options.into_iter().map(|option| self.option(option)), last)
    }

    pub(super) fn dead_end(&self, item: usize) -> String {
        match self.parts(item) {
            (digit, cell) if digit.is_empty() => format!("{cell} has no candidate left"),
            (digit, house) => format!("{digit} has no place left in {house}"),
        }
    }

    pub(super) fn reason(&self, deduction: &Deduction, position: &Candidates<'_>) -> String {
        let struck = deduction.effect().1;
        let them = if struck.len() > 1 { "them" } else { "it" };
        let cause = match deduction {
            Deduction::Single(single) => return self.single(*single),
            Deduction::Lock(item, _) => {
                let options = self.options(position.options(*item), "or");
                format!("{} needs {options}, and each of those rules {them} out", self.item(*item))
            }
            Deduction::Subset(found) => self.subset(found),
            Deduction::Fish(found) => self.fish(found),
            Deduction::Linear(found) => self.linear(found),
            Deduction::Trial(found) => self.trial(found),
        };
        format!("not {}: {cause}", self.options(struck.iter().copied(), "or"))
    }

    fn single(&self, Single { item, option }: Single) -> String {
        let cause = match (self.parts(item), self.techniques.step(option)) {
            ((digit, _), Move::Place(..)) if digit.is_empty() => {
                "the cell has no other candidate".into()
            }
            ((digit, house), Move::Place(..)) => format!("{digit} has no other place in {house}"),
            ((digit, _), _) if digit.is_empty() => {
                "no other digits that are left have its sum".into()
            }
            ((digit, _), _) => {
                format!("{digit} has no place in it, and only this set lacks {digit}")
            }
        };
        format!("{}: {cause}", self.option(option))
    }

    fn subset(&self, Confinement { bases, targets, .. }: &Confinement) -> String {
        let is_naked = self.parts(bases[0]).0.is_empty();
        let (cells, digits) = if is_naked { (bases, targets) } else { (targets, bases) };
        let house = self.parts(digits[0]).1;
        let cells = list(cells.iter().map(|&item| self.parts(item).1), "and");
        let digits = list(digits.iter().map(|&item| self.parts(item).0), "and");
        match is_naked {
            true => format!("{cells} can hold only {digits}, which uses those up in {house}"),
            false => format!("in {house}, {digits} fit only in {cells}, which fills those cells"),
        }
    }

    fn fish(&self, Confinement { bases, targets, .. }: &Confinement) -> String {
        let houses = |items: &[usize]| list(items.iter().map(|&item| self.parts(item).1), "and");
        let name = ["an X-wing", "a swordfish", "a jellyfish"][bases.len() - 2];
        let digit = self.parts(bases[0]).0;
        format!(
            "in {}, {digit} fits only in {}, which uses it up there ({name})",
            houses(bases),
            houses(targets)
        )
    }

    fn linear(&self, Combination { weights, terms, total, .. }: &Combination) -> String {
        let times = |(name, weight): (String, i64)| match weight.abs() {
            1 => name,
            weight => format!("{weight} x {name}"),
        };
        let side = |sign: i64| {
            let own = weights.iter().filter(move |(_, weight)| weight.signum() == sign);
            own.map(|&(item, weight)| times((self.parts(item).1, weight)))
        };
        let houses = [side(1).collect::<Vec<_>>().join(" + ")].into_iter().chain(side(-1));
        let cell = |option| self.techniques.step(option).placed().map(|(cell, _)| cell.to_string());
        let cells: Vec<String> =
            terms.iter().filter_map(|&(it, own)| Some(times((cell(it)?, own)))).collect();
        format!(
            "each house has one {digit}, so {} has {total}; and that is just the {digit}s in {}",
            houses.collect::<Vec<_>>().join(" - "),
            if cells.is_empty() { "no cell".into() } else { cells.join(" + ") },
            digit = self.parts(weights[0].0).0,
        )
    }

    fn trial(&self, Trial { chain, dead_end, .. }: &Trial) -> String {
        let forced = self.options(chain.iter().map(|single| single.option), "and");
        let forced =
            if chain.is_empty() { String::new() } else { format!("it forces {forced}, and ") };
        format!("{forced}then {}", self.dead_end(*dead_end))
    }
}
