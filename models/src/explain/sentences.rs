//! An explanation as prose.

use quadrille_engine::Verdict;

use super::explanation::{
    Clash, Clue, Differences, Explanation, ForcedMove, ItemGroup, NamedBalance, NamedWeighting,
    Subset,
};
use crate::phrases::short_list as list;

/// The bytes after which a list is cut short: one of clues or places, and one of a group's items.
const LONG_LIST: usize = 700;
const SHORT_LIST: usize = 60;
/// The most forced moves that are shown.
const MAX_STEPS: usize = 30;

impl Explanation {
    /// The reasons in words, which may change between releases. Long lists are cut short.
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = match self.verdict {
            Verdict::None => self.about_none(),
            Verdict::Unique(()) => self.about_spare_clues().into_iter().collect(),
            Verdict::Multiple(..) => self.about_variety(),
            Verdict::Unknown(_) => return Vec::new(),
        };
        if !self.is_complete {
            sentences
                .push("the search for reasons was cut short, so there may be more to say".into());
        }
        let sentence = |clause: String| {
            // A cell's name keeps its small letter.
            let is_word = clause.chars().take(2).all(|it| it.is_ascii_lowercase() || it == ' ');
            let (first, rest) = clause.split_at(usize::from(is_word).min(clause.len()));
            format!("{}{rest}.", first.to_ascii_uppercase())
        };
        sentences.into_iter().map(sentence).collect()
    }

    fn about_none(&self) -> Vec<String> {
        let mut clauses: Vec<String> = self.contradiction.iter().cloned().collect();
        clauses.extend(self.clash.iter().map(|Clash { options, item }| {
            format!("there is no room in {item} for {}", list(options, LONG_LIST))
        }));
        let skipped = self.steps.len().saturating_sub(MAX_STEPS);
        clauses.extend((skipped > 0).then(|| format!("first come {skipped} more forced moves")));
        clauses.extend(self.steps[skipped..].iter().map(|ForcedMove { item, option, is_last }| {
            match is_last {
                true => format!("only {option} is left for {item}"),
                false => format!("all that is left for {item} is needed, such as {option}"),
            }
        }));
        let then = if self.steps.is_empty() { "" } else { "then " };
        clauses
            .extend(self.dead_end.iter().map(|item| format!("{then}{} cannot be covered", item)));
        if let Some(NamedBalance { groups, need, room }) = &self.balance {
            let side = |sign: i64| {
                let groups = groups.iter().filter(|group| group.weight.signum() == sign);
                groups.map(name_group).collect::<Vec<_>>().join(" and ")
            };
            clauses.push(format!("{then}{need} covers are needed on {}", side(1)));
            clauses.push(format!("there is room for only {room} on {}", side(-1)));
            clauses
                .push("yet no option has more covers of the first kind than of the second".into());
        }
        clauses.extend(self.weighting.iter().flat_map(|weighting| weighting.clauses(then)));
        clauses.extend(self.clashing_clues.iter().map(|Subset { members, is_minimal }| {
            if self.has_only_rules {
                let end = if *is_minimal && members.len() > 1 {
                    "; without any one of those, there is one"
                } else {
                    ""
                };
                return format!("there is no solution even to just {}{end}", list_clues(members));
            }
            let end = if *is_minimal { ", and no smaller part of that does" } else { "" };
            format!("giving just {} leaves no solution{end}", list_clues(members))
        }));
        clauses.extend(self.clashing_items.iter().map(|Subset { members, is_minimal }| {
            let end = if *is_minimal { "; without any one of those, some choice does" } else { "" };
            format!("no choice of options satisfies even {}{end}", list(members, usize::MAX))
        }));
        if !self.has_reason() {
            clauses.push("the search ruled out every case, and no short reason was found".into());
        }
        clauses
    }

    fn about_spare_clues(&self) -> Option<String> {
        let clue = if self.has_only_rules { "constraint" } else { "clue" };
        Some(match self.spare_clues.as_deref()? {
            [] if !self.has_clues => format!("there are no {clue}s to drop"),
            [] => self.is_complete.then(|| format!("every {clue} is needed"))?,
            [only] if self.has_only_rules => format!("there is no need for {}", only.text),
            [only] => format!("the clue {} is not needed", only.text),
            spare => {
                format!(
                    "any one of these {} {clue}s can be dropped: {}",
                    spare.len(),
                    list_clues(spare)
                )
            }
        })
    }

    fn about_variety(&self) -> Vec<String> {
        let mut clauses = Vec::new();
        if let Some(Differences { solutions, counts_all, places, lists_all, are_cells }) =
            &self.differences
        {
            let at_least = |is_exact: &bool| if *is_exact { "" } else { "at least " };
            let (places, word) = (list(places, LONG_LIST), if *are_cells { "at" } else { "in" });
            clauses.push(format!("there are {}{solutions} solutions", at_least(counts_all)));
            clauses.push(format!("they differ {}{word} {places}", at_least(lists_all)));
        }
        let common = self.common.iter().filter(|common| !common.is_empty());
        clauses.extend(common.map(|common| format!("they all have {}", list_clues(common))));
        clauses.extend(self.single_clues.iter().map(|clues| match &clues[..] {
            [only] => format!("adding {} leaves one solution", only.text),
            _ => format!("any one of these clues leaves one solution: {}", list_clues(clues)),
        }));
        clauses.extend(self.added_clues.iter().map(|Subset { members, .. }| {
            let texts = Vec::from_iter(members.iter().map(|clue| &clue.text));
            format!("adding {} leaves one solution", list(&texts, usize::MAX))
        }));
        clauses
    }
}

impl NamedWeighting {
    fn clauses(&self, then: &str) -> [String; 2] {
        let Self { groups, need, modulus } = self;
        let places = || groups.iter().map(name_group).collect::<Vec<_>>().join(" and ");
        match modulus {
            Some(2) => [
                format!("{then}every option has an even number of covers on {}", places()),
                format!("yet {need} covers are needed there, which is odd"),
            ],
            Some(modulus) => [
                format!("{then}every option has a multiple of {modulus} covers on {}", places()),
                format!("yet {need} covers are needed there, which is not 0 modulo {modulus}"),
            ],
            None => [
                format!("{then}not even fractions of options can give each item what it needs"),
                format!(
                    "that takes {} different weights to show, which the JSON lists",
                    groups.len()
                ),
            ],
        }
    }
}

fn name_group(ItemGroup { weight, kind, items }: &ItemGroup) -> String {
    let times = match weight.abs() {
        1 => String::new(),
        times => format!(", counting each {times} times"),
    };
    match &items[..] {
        [only] => format!("{only}{times}"),
        _ => {
            let kind = kind.as_deref().unwrap_or("items");
            format!("the {} {kind} ({}){times}", items.len(), list(items, SHORT_LIST))
        }
    }
}

fn list_clues(clues: &[Clue]) -> String {
    list(&Vec::from_iter(clues.iter().map(|clue| &clue.text)), LONG_LIST)
}
