//! Solving as a person would, and rating by the hardest technique that this takes.

mod level;
mod reasons;
mod techniques;

use std::ops::ControlFlow;

use quadrille_engine::{Budget, Settings, Stats, Stop, Verdict};

use super::{Move, Sudoku};
use crate::deduction::Candidates;
use crate::{Error, Model, Runner, Table};
pub use level::Level;
use reasons::Narrator;
pub(super) use techniques::Techniques;

/// One step of a solution path.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SolvingStep {
    /// Its technique.
    pub level: Level,
    /// The guesses that it rests on. A guess counts itself, and taking one back does not.
    pub depth: usize,
    /// The move that it makes.
    pub made: Option<Move>,
    /// The moves that it rules out.
    pub struck: Vec<Move>,
    /// The step and its reason, in words.
    pub text: String,
}

/// Where a solution path ends.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Ending {
    /// At a solution. If there were guesses, there may be others.
    Solved(Table<u32>),
    /// Where nothing that was allowed helps, with what is known there without guesses.
    Stuck(Table<u32>),
    /// At a contradiction, which is given in words.
    Unsolvable(String),
    /// At a limit.
    Stopped(Stop),
}

/// Solves and rates one puzzle after another by human techniques. A step counts as a node.
///
/// ```
/// use quadrille_models::engine::{Settings, Verdict};
/// use quadrille_models::sudoku::{Analyst, Level, Sudoku};
///
/// let puzzle = Sudoku::read("1.....2..3.....4".as_bytes()).next().unwrap()?.puzzle?;
/// assert_eq!(Analyst::new(Settings::new()).rate(&puzzle)?, Verdict::Unique(Level::Singles));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Analyst {
    runner: Runner<Sudoku>,
    budget: Budget,
    techniques: Option<Techniques>,
    up_to: Level,
    depth: usize,
}

impl Analyst {
    /// An analyst with every technique, whose work on each puzzle has the limits of the settings.
    pub fn new(settings: Settings) -> Self {
        let (budget, runner) = (Budget::new(&settings), Runner::new(settings));
        Self { runner, budget, techniques: None, up_to: Level::Guesses, depth: usize::MAX }
    }

    /// Keeps solution paths to the techniques up to a level.
    #[must_use]
    pub fn up_to(self, up_to: Level) -> Self {
        Self { up_to, ..self }
    }

    /// Ends a solution path where it would rest on more than so many guesses.
    #[must_use]
    pub fn depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    /// What the last puzzle took.
    pub fn stats(&self) -> Stats {
        self.budget.stats()
    }

    fn prepare(&mut self, puzzle: &Sudoku) -> Result<(&Techniques, &Budget), Error> {
        let known = self.techniques.take().filter(|it| it.sample.shares_problem_with(puzzle));
        Ok((
            self.techniques.insert(known.map_or_else(|| Techniques::new(puzzle), Ok)?),
            &self.budget,
        ))
    }

    /// The level of a puzzle that has one solution. Equivalent puzzles have the same. With several
    /// solutions, both levels of the verdict are [`Level::Guesses`].
    pub fn rate(&mut self, puzzle: &Sudoku) -> Result<Verdict<Level>, Error> {
        self.budget.restart();
        let verdict = self.runner.verdict(puzzle)?.map(|_| Level::Guesses);
        self.budget.add(self.runner.stats());
        if !matches!(verdict, Verdict::Unique(_)) {
            return Ok(verdict);
        }
        let (techniques, budget) = self.prepare(puzzle)?;
        Ok(techniques
            .level(puzzle, Level::Trials, budget)
            .map_or_else(Verdict::Unknown, Verdict::Unique))
    }

    /// Passes each step of a solution path to `visit`, always the easiest that there is.
    pub fn steps(
        &mut self,
        puzzle: &Sudoku,
        mut visit: impl FnMut(SolvingStep) -> ControlFlow<()>,
    ) -> Result<Ending, Error> {
        self.budget.restart();
        if let Some(cause) = puzzle.contradiction() {
            return Ok(Ending::Unsolvable(cause));
        }
        let (up_to, depth) =
            (self.up_to, if self.up_to == Level::Guesses { self.depth } else { 0 });
        let (techniques, budget) = self.prepare(puzzle)?;
        let ending = techniques
            .path(puzzle, (up_to, depth), budget, &mut visit)
            .unwrap_or_else(Ending::Stopped);
        if let Ending::Solved(grid) = &ending {
            puzzle.check(grid).map_err(Error::WrongSolution)?;
        }
        Ok(ending)
    }
}

impl Techniques {
    /// The level of a puzzle with one solution; or [`Level::Guesses`] if it is above `up_to`.
    pub(super) fn level(
        &self,
        puzzle: &Sudoku,
        up_to: Level,
        budget: &Budget,
    ) -> Result<Level, Stop> {
        let (mut position, mut hardest) = (self.start(puzzle), Level::Singles);
        while !position.is_solved() {
            let Some(deduction) = self.easiest(&position, up_to, false, budget)? else {
                return Ok(Level::Guesses);
            };
            budget.add_nodes(1);
            hardest = hardest.max(deduction.level());
            deduction.apply(&mut position);
        }
        Ok(hardest)
    }

    fn path(
        &self,
        puzzle: &Sudoku,
        (up_to, max_depth): (Level, usize),
        budget: &Budget,
        visit: &mut dyn FnMut(SolvingStep) -> ControlFlow<()>,
    ) -> Result<Ending, Stop> {
        let (narrator, mut position) = (Narrator::new(self, puzzle), self.start(puzzle));
        let grid =
            |at: &Candidates<'_>| puzzle.decode(at.taken.iter().map(|&it| self.step(it)).collect());
        let mut guesses: Vec<(Candidates<'_>, usize)> = Vec::new();
        while !position.is_solved() {
            budget.spend(1)?;
            let (level, (made, struck), text) = if let Some(item) = position.dead_end() {
                let cause = narrator.dead_end(item);
                let Some((before, guess)) = guesses.pop() else {
                    return Ok(Ending::Unsolvable(cause));
                };
                position = before;
                position.strike(guess);
                let text = format!("not {}: after that guess, {cause}", narrator.option(guess));
                (Level::Guesses, (None, vec![guess]), text)
            } else if let Some(deduction) = self.easiest(&position, up_to, true, budget)? {
                let (text, (made, struck)) =
                    (narrator.reason(&deduction, &position), deduction.effect());
                deduction.apply(&mut position);
                (deduction.level(), (made, struck.to_vec()), text)
            } else if let Some((score, guess)) =
                self.guess(&position).filter(|_| guesses.len() < max_depth)
            {
                guesses.push((position.clone(), guess));
                position.take(guess);
                let text = format!(
                    "guess {}: its neighbour score, {score}, is the lowest",
                    narrator.option(guess)
                );
                (Level::Guesses, (Some(guess), Vec::new()), text)
            } else {
                return Ok(Ending::Stuck(grid(
                    guesses.first().map_or(&position, |(before, _)| before),
                )));
            };
            let (made, struck) =
                (made.map(|it| self.step(it)), struck.into_iter().map(|it| self.step(it)));
            let step =
                SolvingStep { level, depth: guesses.len(), made, struck: struck.collect(), text };
            visit(step).continue_value().ok_or(Stop::Cancelled)?;
        }
        Ok(Ending::Solved(grid(&position)))
    }
}
