//! Searches of one puzzle under various sets of clues.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::Duration;

use quadrille_engine::{
    Budget, Limits, OptionId, Problem, Settings, Solution, Solver, Stop, Subproblem,
};

use crate::runner::{first_turn, narrowed, translate};
use crate::search::nested;
use crate::{Cell, CellClues, Error, Model, Table};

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
pub(super) struct Survey {
    pub(super) solutions: u64,
    /// Whether they are all.
    pub(super) is_complete: bool,
    /// How many of them each fact is true of: numbers where the puzzle has cells, or else options.
    pub(super) counts: BTreeMap<Fact, u64>,
}

impl Survey {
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

/// A puzzle with some clues, and its encoding.
pub(super) type Posed<'a, M> = (Cow<'a, M>, Rc<Problem<<M as Model>::Move>>, Subproblem);

pub(super) struct Inquiry<'a, M: Model> {
    pub(super) puzzle: &'a M,
    pub(super) grid: Option<CellClues<M>>,
    /// The puzzle as it was given.
    pub(super) clues: Vec<Fact>,
    pub(super) problem: Rc<Problem<M::Move>>,
    pub(super) subproblem: Subproblem,
    pub(super) budget: Budget,
    /// For all questions about `problem` that one solution settles.
    solver: Solver,
}

impl<'a, M: Model> Inquiry<'a, M> {
    pub(super) fn new(
        puzzle: &'a M,
        restriction: &Subproblem,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let (budget, problem) = (Budget::new(settings), Rc::new(puzzle.encode()?));
        let subproblem = narrowed(puzzle.clues(), restriction);
        subproblem.check(&problem)?;
        let grid = puzzle.cell_clues();
        let mut clues: Vec<Fact> = grid.iter().flat_map(|grid| facts(&grid.givens)).collect();
        let options = if grid.is_some() { restriction } else { &subproblem };
        clues.extend(options.forced().iter().copied().map(Fact::Has));
        clues.extend(options.forbidden().iter().copied().map(Fact::Lacks));
        clues.sort_unstable();
        clues.dedup();
        let solver = Solver::with_settings(&problem, settings.clone());
        Ok(Self { puzzle, grid, clues, problem, subproblem, budget, solver })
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
    pub(super) fn pose(&self, clues: &[Fact]) -> Option<Posed<'a, M>> {
        let (mut puzzle, mut problem) = (Cow::Borrowed(self.puzzle), Rc::clone(&self.problem));
        let mut subproblem = Subproblem::new();
        if let Some(grid) = &self.grid {
            let givens = givens(grid, clues);
            if givens != grid.givens {
                puzzle = Cow::Owned((grid.with_givens)(self.puzzle, givens));
                if !puzzle.shares_problem_with(self.puzzle) {
                    problem = Rc::new(puzzle.encode().ok()?);
                }
            }
            subproblem = puzzle.clues();
        }
        // Other givens may number the options otherwise, so they are found again by their moves.
        let mut by_move: Option<HashMap<_, _>> = None;
        let mut find = |option: OptionId| match Rc::ptr_eq(&problem, &self.problem) {
            true => Some(option),
            false => {
                let moves = || problem.options().map(|it| (problem.value(it), it)).collect();
                by_move.get_or_insert_with(moves).get(self.problem.value(option)).copied()
            }
        };
        for &clue in clues {
            subproblem = match clue {
                Fact::Number(..) => subproblem,
                Fact::Has(option) => subproblem.force([find(option)?]),
                Fact::Lacks(option) => subproblem.forbid(find(option)),
            };
        }
        Some((puzzle, Rc::clone(&problem), subproblem))
    }

    /// Up to `most` solutions under some clues, or those that so many nodes find.
    pub(super) fn survey(
        &mut self,
        clues: &[Fact],
        most: u64,
        nodes: u64,
    ) -> Result<Survey, Interruption> {
        self.budget.spend(0)?;
        if let Some(survey) = self.survey_by_model(clues, most)? {
            return Ok(survey);
        }
        let mut survey = Survey::default();
        if let Some(posed) = self.pose(clues) {
            survey.is_complete = self.extend(&mut survey, &posed, most, nodes)?;
        }
        Ok(survey)
    }

    /// Up to `most` solutions from the model's own search, if that is apt and finishes in its first turn.
    fn survey_by_model(&mut self, clues: &[Fact], most: u64) -> Result<Option<Survey>, Error> {
        let settings = self.budget.settings_left();
        let is_apt = self.problem.option_count() > MANY_OPTIONS
            && settings.allows_kernel()
            && clues.iter().all(|clue| matches!(clue, Fact::Number(..)));
        let Some(grid) = self.grid.as_ref().filter(|_| is_apt) else { return Ok(None) };
        let (puzzle, turn) =
            ((grid.with_givens)(self.puzzle, givens(grid, clues)), first_turn(&settings));
        let Some(few) = puzzle.kernel_solutions(most as usize, &turn) else { return Ok(None) };
        self.budget.add(turn.stats());
        let mut survey = Survey::default();
        for solution in &few.solutions {
            puzzle.check(solution).map_err(Error::WrongSolution)?;
            survey.add(facts((grid.numbers)(solution)));
        }
        survey.is_complete = survey.solutions < most;
        Ok((few.stop.is_none() || survey.solutions == most).then_some(survey))
    }

    /// Adds solutions to a survey, and says whether they are all that were posed.
    pub(super) fn extend(
        &mut self,
        survey: &mut Survey,
        (puzzle, problem, subproblem): &Posed<'_, M>,
        most: u64,
        nodes: u64,
    ) -> Result<bool, Interruption> {
        let is_in_series = most == 1 && Rc::ptr_eq(problem, &self.problem);
        let (puzzle, problem, grid, mut fault) = (&**puzzle, &**problem, &self.grid, None);
        let mut visit = |found: Solution| {
            match (translate(puzzle, problem, &found), grid) {
                (Ok(solution), Some(grid)) => survey.add(facts((grid.numbers)(&solution))),
                (Ok(_), None) => survey.add(found.options().iter().copied().map(Fact::Has)),
                (Err(error), _) => fault = Some(error),
            }
            if fault.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let is_all = match is_in_series {
            false => nested::some(&self.budget, problem, subproblem, most, nodes, visit),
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
fn givens<M: Model>(grid: &CellClues<M>, clues: &[Fact]) -> Table<u32> {
    let number = |&clue| if let Fact::Number(at, it) = clue { Some((at, it)) } else { None };
    Table::filled(grid.givens.rows(), grid.givens.columns(), clues.iter().filter_map(number))
}

fn facts(table: &Table<u32>) -> impl Iterator<Item = Fact> {
    table.numbers().map(|(cell, number)| Fact::Number(cell, number))
}
