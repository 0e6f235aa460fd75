//! Items, options and clues in the puzzle's own words.

use quadrille_engine::{ItemId, OptionId};

use super::argument::{Argument, Implication};
use super::explanation::{
    Clash, Clue, Explanation, ForcedMove, ItemGroup, NamedBalance, NamedWeighting,
};
use super::inquiry::{Fact, Inquiry};

impl Inquiry<'_> {
    pub(super) fn name_item(&self, name: &str) -> String {
        self.puzzle.name_item(name).unwrap_or_else(|| format!("`{name}`"))
    }

    fn name_option(&self, option: OptionId) -> String {
        let own = self.puzzle.name_move(option);
        own.unwrap_or_else(|| self.number_option(option))
    }

    /// An option with its number, which is what forces or forbids it.
    fn number_option(&self, option: OptionId) -> String {
        let own = self.puzzle.name_move(option);
        let text = own.unwrap_or_else(|| format!("`{}`", self.problem.spell(option)));
        format!("option {option} ({text})")
    }

    pub(super) fn show(&self, facts: &[Fact]) -> Vec<Clue> {
        let show = |&fact: &Fact| match fact {
            Fact::Number(cell, number) => Clue {
                text: self.puzzle.name_given((cell, number)),
                cell: Some(cell.to_string()),
                number: Some(number),
                ..Clue::default()
            },
            Fact::Has(option) => Clue {
                text: self.number_option(option),
                force: Some(option.index() + 1),
                ..Clue::default()
            },
            Fact::Lacks(option) => Clue {
                text: format!("not {}", self.number_option(option)),
                forbid: Some(option.index() + 1),
                ..Clue::default()
            },
            Fact::Rule(rule) => {
                Clue { text: self.rules[rule].clone(), rule: Some(rule + 1), ..Clue::default() }
            }
            Fact::Value(place) => self.variables.as_ref().map_or_else(Clue::default, |variables| {
                let binding = variables.binding(&variables.values[place]);
                Clue {
                    text: binding.to_string(),
                    variable: Some(binding.variable),
                    value: Some(binding.text),
                    ..Clue::default()
                }
            }),
        };
        facts.iter().map(show).collect()
    }

    pub(super) fn word(&self, argument: Argument, explanation: &mut Explanation) {
        let name = |item: ItemId| self.name_item(self.problem.name(item));
        let group = |(weight, items): (i64, Vec<ItemId>)| {
            let names = Vec::from_iter(items.iter().map(|&item| self.problem.name(item)));
            let kind = self.puzzle.name_group(&names).filter(|_| names.len() > 1);
            let items = match kind {
                Some(_) => names.into_iter().map(String::from).collect(),
                None => items.into_iter().map(name).collect(),
            };
            ItemGroup { weight, kind, items }
        };
        let mut deductions = Vec::new();
        match argument {
            Argument::Unusable(option) => {
                let option = self.number_option(option);
                explanation.contradiction =
                    Some(format!("{option} is forced, but is forbidden or has no primary item"));
            }
            Argument::Clash(options, item) => {
                let options = options.into_iter().map(|option| self.name_option(option)).collect();
                explanation.clash = Some(Clash { options, item: name(item) });
            }
            Argument::DeadEnd(steps, item) => {
                (deductions, explanation.dead_end) = (steps, Some(name(item)));
            }
            Argument::Imbalance(steps, balance) => {
                let (need, room) = (balance.need.to_string(), balance.room.to_string());
                let groups = balance.weights.into_iter().map(group).collect();
                (deductions, explanation.balance) =
                    (steps, Some(NamedBalance { groups, need, room }));
            }
            Argument::Weighted(steps, own) => {
                let (groups, need) =
                    (own.weights.into_iter().map(group).collect(), own.need.to_string());
                let weighting = NamedWeighting { groups, need, modulus: own.modulus };
                (deductions, explanation.weighting) = (steps, Some(weighting));
            }
        }
        // An encoding may have a given as an item's only option, which is no deduction.
        let givens: std::collections::HashSet<String> =
            self.show(&self.clues).into_iter().map(|clue| clue.text).collect();
        let step = |Implication { item, option, is_last }| ForcedMove {
            item: name(item),
            option: self.name_option(option),
            is_last,
        };
        let steps = deductions.into_iter().map(step);
        explanation.steps = steps.filter(|step| !givens.contains(&step.option)).collect();
    }
}
