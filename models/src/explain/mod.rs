//! Why a puzzle has no solution, where its solutions differ, or which clues it can spare.

mod argument;
mod encoded;
mod explanation;
mod inquiry;
mod projection;
mod sentences;
mod shrink;
mod variety;
mod words;

use std::sync::Arc;
use std::time::Duration;

use quadrille_engine::{Budget, ItemId, Stats, Stop, Verdict};

use crate::search::nested;
use crate::{Error, Model, Runner};
use encoded::{Encoded, EncodedPuzzle};
pub use explanation::Explanation;
use explanation::Subset;
use inquiry::{Fact, Inquiry, Interruption, SeenSolutions};
use shrink::shrink;

/// The nodes of a first try at the verdict. A search that needs more may be one that never ends,
/// where a counting argument is quick.
const FIRST_NODES: u64 = 500_000;
/// The most time for seeking an argument.
const ARGUING: Duration = Duration::from_secs(5);
/// The most items that make a short reason.
const MAX_CLASHING_ITEMS: usize = 24;

impl<M: Model> Runner<M> {
    /// Gives a puzzle's verdict, with reasons in the puzzle's own words. Its clues are its
    /// [givens](Model::cell_clues), its [rules](Model::rules) and the runner's forced and forbidden options.
    ///
    /// The limits hold for all its searches together. Without any, the verdict takes as long as it
    /// must, and the reasons at most ten seconds and ten times as long again.
    pub fn explain(&mut self, puzzle: &M) -> Result<Explanation, Error> {
        self.stats = Stats::default();
        let mut explanation = Explanation::new();
        if let Some(contradiction) = puzzle.contradiction() {
            explanation.verdict = Verdict::None;
            explanation.contradiction = Some(contradiction);
            return Ok(explanation);
        }
        let budget = Budget::new(&self.settings);
        let puzzle: Arc<dyn EncodedPuzzle> = Arc::new(Encoded::new(puzzle.clone())?);
        let mut inquiry = Inquiry::new(&puzzle, &self.restriction, budget)?;
        let outcome = inquiry.run(explanation, self.settings.limits().time.is_some());
        self.stats = inquiry.budget.stats();
        outcome
    }
}

impl Inquiry<'_> {
    fn run(
        &mut self,
        mut explanation: Explanation,
        has_time_limit: bool,
    ) -> Result<Explanation, Error> {
        match self.explain(&mut explanation) {
            Ok(()) => {}
            Err(Interruption::Failed(error)) => return Err(error),
            Err(Interruption::Stopped(stop)) => {
                explanation.is_complete = false;
                explanation.stop = Some(stop).filter(|_| stop != Stop::TimeLimit || has_time_limit);
                if let Verdict::Unknown(reason) = &mut explanation.verdict {
                    *reason = stop;
                }
            }
        }
        Ok(explanation)
    }

    /// Fills in the explanation as it goes, so that what was found outlasts a stop.
    fn explain(&mut self, explanation: &mut Explanation) -> Result<(), Interruption> {
        let clues = self.clues.clone();
        let mut survey = self.survey(&clues, 2, FIRST_NODES)?;
        explanation.has_only_rules =
            clues.iter().all(|it| matches!(it, Fact::Rule(_))) && self.variables.is_some();
        // The items of a compiled model mean nothing to its author.
        if survey.solutions == 0 && !self.puzzle.is_compiled() {
            let patience = self
                .budget
                .settings_left()
                .limits()
                .time
                .map_or(ARGUING, |left| ARGUING.min(left / 2));
            let argument = argument::find(self.problem, &self.subproblem, patience);
            survey.is_complete |= argument.is_some();
            argument.into_iter().for_each(|argument| self.word(argument, explanation));
        }
        if survey.up_to_two().is_none() {
            survey = self.survey(&clues, 2, u64::MAX)?;
        }
        self.ration();
        explanation.verdict = match survey.solutions {
            0 => Verdict::None,
            1 => Verdict::Unique(()),
            _ => Verdict::Multiple((), ()),
        };
        match survey.solutions {
            0 => self.find_clash(explanation),
            1 => self.find_spare_clues(explanation),
            _ => self.describe_variety(survey, explanation),
        }
    }

    /// Finds clues that clash; or if the clues are not at fault and there is no argument, items.
    fn find_clash(&mut self, explanation: &mut Explanation) -> Result<(), Interruption> {
        let (mut clues, nodes) = (self.clues.clone(), self.trial_nodes());
        let outcome =
            shrink(&mut clues, usize::MAX, |clues| Ok(self.survey(clues, 1, nodes)?.is_empty()));
        let is_minimal = matches!(outcome, Ok(true));
        if !clues.is_empty() && (is_minimal || clues.len() < self.clues.len()) {
            explanation.clashing_clues = Some(Subset { members: self.show(&clues), is_minimal });
        }
        explanation.is_complete = outcome?;
        if !clues.is_empty() || explanation.has_reason() || self.puzzle.is_compiled() {
            return Ok(());
        }

        let Some((puzzle, _)) = self.pose(&[]) else { return Ok(()) };
        let problem = puzzle.problem();
        let mut items: Vec<ItemId> = problem.items().collect();
        let outcome = shrink(&mut items, MAX_CLASHING_ITEMS, |items| {
            let rest = projection::projected(problem, items).map_err(Error::from)?;
            Ok(nested::exists(&self.budget, &rest, nodes)?.map(|exists| !exists))
        });
        if items.len() <= MAX_CLASHING_ITEMS {
            let members = items.iter().map(|&item| self.name_item(problem.name(item))).collect();
            explanation.is_complete = matches!(outcome, Ok(true));
            explanation.clashing_items =
                Some(Subset { members, is_minimal: explanation.is_complete });
        }
        outcome.map(drop)
    }

    fn find_spare_clues(&mut self, explanation: &mut Explanation) -> Result<(), Interruption> {
        explanation.has_clues = !self.clues.is_empty();
        let spare = explanation.spare_clues.insert(Vec::new());
        for place in 0..self.clues.len() {
            let mut others = self.clues.clone();
            let dropped = others.remove(place);
            match self.follows(dropped, &others)? {
                Some(true) => spare.extend(self.show(&[dropped])),
                Some(false) => {}
                None => explanation.is_complete = false,
            }
        }
        Ok(())
    }

    /// Whether every solution of some clues keeps one more, unless they are too few to encode.
    fn follows(&mut self, clue: Fact, others: &[Fact]) -> Result<Option<bool>, Interruption> {
        if !self.rules.is_empty()
            && let Some(survey) = self.survey_by_model(others, 2)?
        {
            return Ok(Some(survey.solutions == 1));
        }
        let Some((puzzle, subproblem)) = self.pose(others) else { return Ok(None) };
        if !Arc::ptr_eq(puzzle.problem(), self.problem) || matches!(clue, Fact::Lacks(_)) {
            return Ok(self.survey(others, 2, u64::MAX)?.up_to_two().map(|found| found == 1));
        }
        let mut survey = SeenSolutions::default();
        for witnesses in self.witnesses(clue) {
            let without = (Arc::clone(&puzzle), subproblem.clone().forbid(witnesses));
            self.extend(&mut survey, &without, 1, u64::MAX)?;
        }
        Ok(Some(survey.solutions == 0))
    }
}
