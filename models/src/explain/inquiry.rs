//! Searches of one puzzle under various sets of clues.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use quadrille_engine::{Budget, Limits, OptionId, Problem, Solution, Solver, Stop, Subproblem};

use super::encoded::EncodedPuzzle;
use crate::model::Variables;
use crate::runner::{first_turn, narrowed};
use crate::search::nested;
use crate::{Cell, Error, Table};

/// Without limits, reasons are sought for this long, and for so many times what the verdict took.
const ALLOWANCE: Duration = Duration::from_secs(10);
const VERDICTS: u32 = 10;
/// The nodes of a trial that need not finish, besides twice those of the verdict.
const TRIAL_NODES: u64 = 200_000;
/// With more options than this, a model's own search goes first. With fewer, the engine is quick enough.
const MANY_OPTIONS: usize = 2000;

/// Something that is true of some solutions, and so can be a clue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fact {
    Number(Cell, u32),
    /// Options are numbered as in the puzzle with its own givens.
    Has(OptionId),
    Lacks(OptionId),
    /// The place of one of the puzzle's rules.
    Rule(usize),
    /// The place of one of its variables' values.
    Value(usize),
}

pub(super) enum Interruption {
    Stopped(Stop),
    Failed(Error),
}

impl From<Stop> for Interruption {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<Error> for Interruption {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Some of a puzzle's solutions.
#[derive(Debug, Default)]
pub(super) struct SeenSolutions {
    pub(super) solutions: u64,
    /// Whether they are all.
    pub(super) is_complete: bool,
    /// How many of them each fact is true of: numbers in cells, values of variables, or else options.
    pub(super) counts: BTreeMap<Fact, u64>,
}

impl SeenSolutions {
    /// Counts one more solution, which has these facts.
    fn add(&mut self, facts: impl Iterator<Item = Fact>) {
        facts.for_each(|fact| *self.counts.entry(fact).or_default() += 1);
        self.solutions += 1;
    }

    /// 0, 1, or 2 for more; if the survey shows which.
    pub(super) fn up_to_two(&self) -> Option<u64> {
        (self.is_complete || self.solutions > 1).then_some(self.solutions.min(2))
    }

    /// Whether there is no solution, if the survey shows that.
    pub(super) fn is_empty(&self) -> Option<bool> {
        (self.is_complete || self.solutions > 0).then_some(self.solutions == 0)
    }
}

/// A puzzle, and the clues that its encoding leaves out.
pub(super) type Posed<'a> = (Arc<dyn EncodedPuzzle + 'a>, Subproblem);

pub(super) struct Inquiry<'a> {
    /// The puzzle as it was given.
    pub(super) puzzle: &'a Arc<dyn EncodedPuzzle + 'a>,
    pub(super) clues: Vec<Fact>,
    pub(super) problem: &'a Arc<Problem>,
    pub(super) subproblem: Subproblem,
    pub(super) budget: Budget,
    /// The names of the rules that are clues.
    pub(super) rules: Vec<String>,
    pub(super) variables: Option<Variables>,
    /// For all questions about `problem` that one solution settles.
    solver: Solver,
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(
        puzzle: &'a Arc<dyn EncodedPuzzle + 'a>,
        restriction: &Subproblem,
        budget: Budget,
    ) -> Result<Self, Error> {
        let (problem, subproblem) = (puzzle.problem(), narrowed(puzzle.clues(), restriction));
        subproblem.check(problem)?;
        let mut clues: Vec<Fact> = puzzle.givens().into_iter().flat_map(facts).collect();
        let options = if puzzle.givens().is_some() { restriction } else { &subproblem };
        clues.extend(options.forced().iter().copied().map(Fact::Has));
        clues.extend(options.forbidden().iter().copied().map(Fact::Lacks));
        // Without a rule the options would be others, so forcing one makes the rules a part of the board.
        let rules = if *restriction == Subproblem::new() { puzzle.rules() } else { Vec::new() };
        clues.extend((0..rules.len()).map(Fact::Rule));
        clues.sort_unstable();
        clues.dedup();
        let solver = Solver::with_settings(problem, budget.settings().clone());
        let variables = puzzle.variables();
        Ok(Self { puzzle, clues, problem, subproblem, budget, rules, variables, solver })
    }

    /// Bounds the time from now on, unless the settings do.
    pub(super) fn ration(&mut self) {
        if let Limits { time: None, nodes: None, .. } = self.budget.settings().limits() {
            self.budget.set_time_limit(ALLOWANCE + self.budget.stats().elapsed * (VERDICTS + 1));
        }
    }

    pub(super) fn trial_nodes(&self) -> u64 {
        TRIAL_NODES.saturating_add(self.budget.stats().nodes.saturating_mul(2))
    }

    /// The puzzle with these clues in place of its own. None if that is too large to encode.
    pub(super) fn pose(&self, clues: &[Fact]) -> Option<Posed<'a>> {
        let option =
            |&clue| if let Fact::Has(it) | Fact::Lacks(it) = clue { Some(it) } else { None };
        let options = Vec::from_iter(clues.iter().filter_map(option));
        let other_givens =
            self.puzzle.givens().and_then(|own| Some(givens(own, clues)).filter(|it| it != own));
        let (puzzle, found) = match (other_givens, self.fewer_rules(clues)) {
            (None, None) => (Arc::clone(self.puzzle), options.into_iter().map(Some).collect()),
            (givens, rules) => self.puzzle.with_clues(givens, rules.as_deref(), &options)?,
        };
        let mut subproblem = puzzle.givens().map_or_else(Subproblem::new, |_| puzzle.clues());
        for (clue, found) in clues.iter().filter(|clue| option(clue).is_some()).zip(found) {
            subproblem = match clue {
                Fact::Has(_) => subproblem.force([found?]),
                _ => subproblem.forbid(found),
            };
        }
        for (clue, variables) in clues.iter().zip(self.variables.iter().cycle()) {
            if let Fact::Value(value) = *clue {
                subproblem = subproblem.forbid(variables.options_against(value));
            }
        }
        Some((puzzle, subproblem))
    }

    /// The places of the rules among some clues, unless they are all.
    fn fewer_rules(&self, clues: &[Fact]) -> Option<Vec<usize>> {
        let rule = |&clue| if let Fact::Rule(it) = clue { Some(it) } else { None };
        Some(Vec::from_iter(clues.iter().filter_map(rule))).filter(|it| it.len() < self.rules.len())
    }

    /// Up to `most` solutions under some clues, or those that so many nodes find.
    pub(super) fn survey(
        &mut self,
        clues: &[Fact],
        most: u64,
        nodes: u64,
    ) -> Result<SeenSolutions, Interruption> {
        self.budget.spend(0)?;
        if let Some(survey) = self.survey_by_model(clues, most)? {
            return Ok(survey);
        }
        let mut survey = SeenSolutions::default();
        if let Some(posed) = self.pose(clues) {
            survey.is_complete = self.extend(&mut survey, &posed, most, nodes)?;
        }
        Ok(survey)
    }

    /// Up to `most` solutions from the model's own search, if that is apt and finishes in its first turn.
    pub(super) fn survey_by_model(
        &mut self,
        clues: &[Fact],
        most: u64,
    ) -> Result<Option<SeenSolutions>, Error> {
        let settings = self.budget.settings_left();
        let is_apt = (self.problem.option_count() > MANY_OPTIONS || !self.rules.is_empty())
            && settings.allows_kernel()
            && clues.iter().all(|clue| matches!(clue, Fact::Number(..) | Fact::Rule(_)));
        let Some(own) = self.puzzle.givens().filter(|_| is_apt) else { return Ok(None) };
        let turn = first_turn(&settings);
        let rules = self.fewer_rules(clues);
        let found = self.puzzle.kernel_solutions(
            givens(own, clues),
            rules.as_deref(),
            most as usize,
            &turn,
        )?;
        let Some(few) = found else { return Ok(None) };
        self.budget.add(turn.stats());
        let mut survey = SeenSolutions::default();
        few.solutions.iter().for_each(|numbers| survey.add(facts(numbers)));
        survey.is_complete = survey.solutions < most;
        Ok((few.stop.is_none() || survey.solutions == most).then_some(survey))
    }

    /// Adds solutions to a survey, and says whether they are all that were posed.
    pub(super) fn extend(
        &mut self,
        survey: &mut SeenSolutions,
        (puzzle, subproblem): &Posed<'_>,
        most: u64,
        nodes: u64,
    ) -> Result<bool, Interruption> {
        let (problem, mut fault) = (puzzle.problem(), None);
        let is_in_series = most == 1 && Arc::ptr_eq(problem, self.problem);
        let mut visit = |found: Solution| {
            match puzzle.numbers(&found) {
                Ok(Some(numbers)) => survey.add(facts(&numbers)),
                Ok(None) if let Some(variables) = &self.variables => {
                    survey.add(variables.values_in(&found).map(Fact::Value))
                }
                Ok(None) => survey.add(found.options().iter().copied().map(Fact::Has)),
                Err(error) => fault = Some(error),
            }
            if fault.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let is_all = match is_in_series {
            false => {
                let visible = puzzle.projection().map(|it| it.items);
                nested::some(
                    &self.budget,
                    problem,
                    subproblem,
                    visible.as_deref(),
                    most,
                    nodes,
                    visit,
                )
            }
            true => match nested::solve_assuming(&self.budget, &mut self.solver, subproblem, nodes)
            {
                Ok(found) => Ok(found.map(&mut visit).is_none()),
                Err(Stop::NodeLimit) => self.budget.spend(0).map(|()| false),
                Err(stop) => Err(stop),
            },
        };
        fault.map_or(Ok(()), Err)?;
        Ok(is_all?)
    }
}

/// The numbers among some clues.
fn givens(own: &Table<u32>, clues: &[Fact]) -> Table<u32> {
    let number = |&clue| if let Fact::Number(at, it) = clue { Some((at, it)) } else { None };
    Table::filled(own.rows(), own.columns(), clues.iter().filter_map(number))
}

fn facts(table: &Table<u32>) -> impl Iterator<Item = Fact> {
    table.numbers().map(|(cell, number)| Fact::Number(cell, number))
}
