//! A puzzle with several solutions: where they differ, and clues that would leave one.

use std::collections::BTreeMap;
use std::sync::Arc;

use quadrille_engine::OptionId;

use super::explanation::{Differences, Explanation, Subset};
use super::inquiry::{Fact, Inquiry, Interruption, SeenSolutions};
use super::shrink::shrink;

/// A survey has up to so many solutions, and fewer where they would hold more facts than this.
const MAX_SOLUTIONS: u64 = 1000;
const MAX_FACTS: u64 = 100_000;

impl SeenSolutions {
    fn common(&self) -> impl Iterator<Item = Fact> {
        self.counts.iter().filter(|&(_, &count)| count == self.solutions).map(|(&fact, _)| fact)
    }

    fn varying(&self) -> impl Iterator<Item = (Fact, u64)> {
        let counts = self.counts.iter().map(|(&fact, &count)| (fact, count));
        counts.filter(|&(_, count)| count < self.solutions)
    }
}

impl Inquiry<'_> {
    /// `two` has two solutions.
    pub(super) fn describe_variety(
        &mut self,
        two: SeenSolutions,
        explanation: &mut Explanation,
    ) -> Result<(), Interruption> {
        explanation.differences = Some(self.differences(&two, false));
        if two.varying().next().is_none() {
            explanation.differences = None;
            return Ok(());
        }
        let most = (MAX_FACTS / two.counts.len() as u64).clamp(3, MAX_SOLUTIONS);
        let mut survey = self.survey(&self.clues.clone(), most, self.trial_nodes())?;
        if survey.solutions < 2 {
            survey = two;
        }
        let outcome = if survey.is_complete { Ok(()) } else { self.test_common(&mut survey) };
        explanation.differences = Some(self.differences(&survey, outcome.is_ok()));
        outcome?;
        let common = survey.common().filter(|fact| self.clues.binary_search(fact).is_err());
        explanation.common = Some(self.show(&Vec::from_iter(common)));

        let single = survey.varying().filter(|&(_, count)| count == 1 && survey.is_complete);
        let single: Vec<Fact> = single.map(|(fact, _)| fact).collect();
        if single.is_empty() {
            return self.add_clues(survey, most, explanation);
        }
        explanation.single_clues = Some(self.show(&single));
        Ok(())
    }

    /// With `common_is_exact`, what the survey's solutions all have is true of every solution.
    fn differences(&self, survey: &SeenSolutions, common_is_exact: bool) -> Differences {
        let mut places: Vec<String> = (survey.varying())
            .map(|(fact, _)| match fact {
                Fact::Number(cell, _) => cell.to_string(),
                fact => {
                    let clue = self.show(&[fact]).remove(0);
                    clue.variable.unwrap_or(clue.text)
                }
            })
            .collect();
        places.dedup();
        let cells = self.puzzle.givens().map(|givens| givens.values().len());
        let variables = self.variables.as_ref().map(|it| it.names.len() + it.omitted.len());
        let is_whole = self.variables.as_ref().is_none_or(|it| it.omitted.is_empty());
        let is_all_told =
            common_is_exact && cells.or(variables) == Some(places.len() + survey.common().count());
        Differences {
            solutions: survey.solutions.to_string(),
            counts_all: survey.is_complete,
            places,
            lists_all: (survey.is_complete && is_whole) || is_all_told,
            are_cells: cells.is_some(),
        }
    }

    /// Adds a solution without it for each fact that is common to the survey but not to all.
    fn test_common(&mut self, survey: &mut SeenSolutions) -> Result<(), Interruption> {
        let common = survey.common().filter(|fact| self.clues.binary_search(fact).is_err());
        for fact in Vec::from_iter(common) {
            for witnesses in self.witnesses(fact) {
                if survey.counts[&fact] == survey.solutions {
                    let without = self.subproblem.clone().forbid(witnesses);
                    self.extend(survey, &(Arc::clone(self.puzzle), without), 1, u64::MAX)?;
                }
            }
        }
        Ok(())
    }

    /// Sets of options, such that a fact is false where one set is unused.
    pub(super) fn witnesses(&self, fact: Fact) -> Vec<Vec<OptionId>> {
        let mut sets: BTreeMap<usize, Vec<OptionId>> = BTreeMap::new();
        match fact {
            Fact::Number(cell, number) => {
                for option in self.problem.options() {
                    if let Some(set) = self.puzzle.witness(option, (cell, number)) {
                        sets.entry(set).or_default().push(option);
                    }
                }
            }
            Fact::Has(option) => return vec![vec![option]],
            Fact::Value(value) => {
                return self
                    .variables
                    .iter()
                    .filter_map(|it| it.values[value].options.clone())
                    .collect();
            }
            Fact::Lacks(_) | Fact::Rule(_) => {}
        }
        sets.into_values().collect()
    }

    /// Adds the rarest fact as a clue until one solution is left, and then drops the needless ones.
    fn add_clues(
        &mut self,
        mut survey: SeenSolutions,
        most: u64,
        explanation: &mut Explanation,
    ) -> Result<(), Interruption> {
        let (given, mut added) = (self.clues.clone(), Vec::new());
        while let Some((rarest, _)) = survey.varying().min_by_key(|&(_, count)| count) {
            added.push(rarest);
            survey = self.survey(&[&given[..], &added].concat(), most, u64::MAX)?;
        }
        if survey.solutions > 1 {
            // They differ only in variables that no option stands for.
            return Ok(());
        }
        let outcome = shrink(&mut added, usize::MAX, |added| {
            let survey = self.survey(&[&given, added].concat(), 2, u64::MAX)?;
            Ok(survey.up_to_two().map(|solutions| solutions == 1))
        });
        added.sort_unstable();
        let is_minimal = matches!(outcome, Ok(true));
        explanation.added_clues = Some(Subset { members: self.show(&added), is_minimal });
        outcome.map(drop)
    }
}
