//! The questions that every model can be asked, written once.

mod candidates;
mod counting;
mod evidence;
mod kernel;
mod naming;
mod optimum;
mod orbits;
mod projection;
mod usage;

use std::any::Any;
use std::fmt;
use std::ops::ControlFlow;

use quadrille_engine::{
    BigUint, Budget, Builder, Count, Problem, Settings, Solution, Solver, Stats, Stop, Subproblem,
    Verdict,
};

use crate::model::KernelSolutions;
use crate::{Error, Model};
pub use candidates::Candidates;
use kernel::Answerer;
pub(crate) use kernel::first_turn;
pub use naming::NamedOptions;
pub use optimum::Optima;
use projection::one_to_one;
pub use usage::Usage;

/// Answers questions about one puzzle after another.
///
/// Puzzles that [share a problem](Model::shares_problem_with) share its solver too. Every solution
/// that a runner gives has passed [`Model::check`].
pub struct Runner<M: Model> {
    pub(crate) settings: Settings,
    pub(crate) restriction: Subproblem,
    loaded: Option<Loaded<M>>,
    /// For the first turn of a model's own search. Copying the settings for each puzzle would slow a
    /// batch down.
    budget: Budget,
    pub(crate) stats: Stats,
    /// Whether the stats of that search must have its time.
    is_timed: bool,
    /// What a model's own questions keep from one puzzle for the next.
    pub(crate) kept: Option<Box<dyn Any + Send>>,
}

/// What [`Runner::into_solutions`] gives.
pub type Stream<S> = Box<dyn Iterator<Item = Result<S, Error>> + Send>;

/// A problem and its solver, with the puzzle that it was encoded from.
struct Loaded<M: Model> {
    puzzle: M,
    problem: Problem<M::Move>,
    solver: Solver,
}

impl<M: Model> Default for Runner<M> {
    fn default() -> Self {
        Self::new(Settings::new())
    }
}

impl<M: Model> Runner<M> {
    /// A runner whose searches have these settings.
    pub fn new(settings: Settings) -> Self {
        let (budget, stats) = (first_turn(&settings), Stats::default());
        let (restriction, loaded, kept) = (Subproblem::new(), None, None);
        Self { settings, restriction, loaded, budget, stats, is_timed: true, kept }
    }

    /// Says whether the time in [`Self::stats`] is wanted. A look at the clock is 3% of an easy Sudoku.
    #[must_use]
    #[doc(hidden)]
    pub fn timed(self, is_wanted: bool) -> Self {
        Self { is_timed: is_wanted || self.settings.limits().time.is_some(), ..self }
    }

    /// Forces and forbids options in every puzzle, on top of its clues.
    #[must_use]
    pub fn restricted(self, restriction: Subproblem) -> Self {
        Self { restriction, ..self }
    }

    /// Passes each solution to `visit` as it is found, until `visit` breaks, and counts them.
    pub fn for_each(
        &mut self,
        puzzle: &M,
        mut visit: impl FnMut(M::Solution) -> ControlFlow<()> + Send,
    ) -> Result<Count, Error> {
        let limit = self.settings.limits().solutions;
        let projected = self.search_projected(puzzle, |solver, problem| {
            translating(puzzle, problem, &mut visit, |visit| Ok(solver.for_each(visit)))
        });
        if let Some(count) = projected {
            return count;
        }
        self.few_or_many(puzzle, |answerer| match answerer {
            Answerer::Kernel(solutions, count) => {
                let last = solutions.into_iter().position(|solution| visit(solution).is_break());
                Ok(last.map_or(count, |last| Count::of(last + 1, limit, Some(Stop::Cancelled))))
            }
            Answerer::Engine(runner) => {
                runner.search(puzzle, Count::Exact(BigUint::ZERO), |solver, problem| {
                    translating(puzzle, problem, visit, |visit| Ok(solver.for_each(visit)))
                })
            }
        })
    }

    /// The solutions as an iterator that owns all that it needs, and finds them as they are asked
    /// for. If the search stops early, the last item is [`Error::Stopped`].
    ///
    /// A model's own search, which is for up to 100 solutions, is made in this call.
    pub fn into_solutions(mut self, puzzle: M) -> Result<Stream<M::Solution>, Error>
    where
        M: 'static,
    {
        if let Some((solver, problem)) = self.projected(&puzzle).transpose()? {
            let solutions = solver.into_solutions();
            return Ok(Box::new(solutions.map(move |it| translate(&puzzle, &problem, &it?))));
        }
        self.few_or_many(&puzzle.clone(), |answerer| match answerer {
            Answerer::Kernel(solutions, count) => {
                let stop = count.stop().map(|stop| Err(stop.into()));
                Ok(Box::new(solutions.into_iter().map(Ok).chain(stop)) as Stream<_>)
            }
            Answerer::Engine(runner) => {
                let (problem, subproblem) = runner.encode(&puzzle)?;
                let mut solver = Solver::with_settings(&problem, runner.settings.clone());
                solver.restrict(&subproblem)?;
                Ok(Box::new(
                    solver.into_solutions().map(move |it| translate(&puzzle, &problem, &it?)),
                ))
            }
        })
    }

    /// Whether a puzzle has no solution, exactly one, or more.
    pub fn verdict(&mut self, puzzle: &M) -> Result<Verdict<M::Solution>, Error> {
        if let Some(KernelSolutions { solutions, stop, .. }) = self.few(puzzle, 2)? {
            return Ok(Verdict::of(solutions, stop));
        }
        let translated = |verdict: Verdict, problem: &Problem<M::Move>| {
            verdict.try_map(|solution| translate(puzzle, problem, &solution))
        };
        self.search_projected(puzzle, |solver, problem| translated(solver.verdict(), problem))
            .unwrap_or_else(|| {
                self.search(puzzle, Verdict::None, |it, problem| translated(it.verdict(), problem))
            })
    }

    /// A puzzle as the engine sees it. One with a [contradiction](Model::contradiction) is a single
    /// item without options.
    pub fn encode(&self, puzzle: &M) -> Result<(Problem<M::Move>, Subproblem), Error> {
        if self.is_refuted(puzzle)? {
            let mut builder = Builder::new();
            builder.primary("contradiction")?;
            return Ok((builder.build(), Subproblem::new()));
        }
        let (problem, subproblem) = (one_to_one(puzzle)?, self.subproblem(puzzle));
        subproblem.check(&problem)?;
        Ok((problem, subproblem))
    }

    /// What the last search took.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    fn subproblem(&self, puzzle: &M) -> Subproblem {
        narrowed(puzzle.clues(), &self.restriction)
    }

    /// Whether a puzzle has a contradiction. A restriction that does not fit it is an error even then.
    fn is_refuted(&self, puzzle: &M) -> Result<bool, Error> {
        let is_refuted = puzzle.contradiction().is_some();
        if is_refuted
            && self.restriction != Subproblem::new()
            && let Ok(problem) = puzzle.encode()
        {
            self.restriction.check(&problem)?;
        }
        Ok(is_refuted)
    }

    /// Asks a question of the puzzle's solver, or gives `unsolvable` for a contradiction.
    fn search<A>(
        &mut self,
        puzzle: &M,
        unsolvable: A,
        ask: impl FnOnce(&mut Solver, &Problem<M::Move>) -> Result<A, Error>,
    ) -> Result<A, Error> {
        let Some(loaded) = self.load(puzzle)? else { return Ok(unsolvable) };
        let answer = ask(&mut loaded.solver, &loaded.problem);
        self.stats = loaded.solver.stats();
        answer
    }

    /// The solver that is set to a puzzle, unless that has a contradiction.
    #[inline(never)]
    fn load(&mut self, puzzle: &M) -> Result<Option<&mut Loaded<M>>, Error> {
        self.stats = Stats::default();
        if self.is_refuted(puzzle)? {
            return Ok(None);
        }
        let subproblem = self.subproblem(puzzle);
        self.loaded.take_if(|loaded| !puzzle.shares_problem_with(&loaded.puzzle));
        let loaded = match &mut self.loaded {
            Some(loaded) => loaded,
            empty => {
                let problem = one_to_one(puzzle)?;
                let solver = Solver::with_settings(&problem, self.settings.clone());
                empty.insert(Loaded { puzzle: puzzle.clone(), problem, solver })
            }
        };
        loaded.solver.restrict(&subproblem)?;
        Ok(Some(loaded))
    }

    /// Asks a question that leaves a file or lists options, so that even a contradiction needs a solver.
    fn search_for_record<A>(
        &mut self,
        puzzle: &M,
        ask: impl FnOnce(&mut Solver, &Problem<M::Move>) -> Result<A, Error>,
    ) -> Result<A, Error> {
        self.search_once(self.recorded_problem(puzzle)?, ask)
    }

    /// Runs a search of a problem that is not kept for the next puzzle.
    fn search_once<A>(
        &mut self,
        (problem, subproblem): (Problem<M::Move>, Subproblem),
        ask: impl FnOnce(&mut Solver, &Problem<M::Move>) -> Result<A, Error>,
    ) -> Result<A, Error> {
        let mut solver = Solver::with_settings(&problem, self.settings.clone());
        solver.restrict(&subproblem)?;
        let answer = ask(&mut solver, &problem);
        self.stats = solver.stats();
        answer
    }

    /// What a certificate or a checkpoint is about. A contradiction may have no short proof, so it is
    /// taken as given; the puzzle's encoding, if it has one, still ties the file to the puzzle.
    #[inline(never)]
    fn recorded_problem(&self, puzzle: &M) -> Result<(Problem<M::Move>, Subproblem), Error> {
        match puzzle.contradiction().and_then(|_| puzzle.encode().ok()) {
            Some(problem) if problem.option_count() > 0 => {
                self.restriction.check(&problem)?;
                let subproblem = denied(puzzle.clues(), &problem);
                Ok((problem, subproblem))
            }
            _ => self.encode(puzzle),
        }
    }
}

pub(crate) fn narrowed(clues: Subproblem, restriction: &Subproblem) -> Subproblem {
    let (forced, forbidden) = (restriction.forced(), restriction.forbidden());
    clues.force(forced.iter().copied()).forbid(forbidden.iter().copied())
}

/// The engine may not see a contradiction, but it sees an option both forced and forbidden.
fn denied<T>(clues: Subproblem, problem: &Problem<T>) -> Subproblem {
    clues.force(problem.options().take(1)).forbid(problem.options().take(1))
}

/// Decodes and checks a solution.
pub(crate) fn translate<M: Model>(
    puzzle: &M,
    problem: &Problem<M::Move>,
    found: &Solution,
) -> Result<M::Solution, Error> {
    let solution = puzzle.decode(problem.values(found).cloned().collect());
    puzzle.check(&solution).map_err(Error::WrongSolution)?;
    Ok(solution)
}

/// Runs a listing of the problem's solutions, and visits each as the puzzle's. It stops with an error
/// at one that the puzzle's rules reject.
fn translating<M: Model>(
    puzzle: &M,
    problem: &Problem<M::Move>,
    mut visit: impl FnMut(M::Solution) -> ControlFlow<()> + Send,
    list: impl FnOnce(&mut (dyn FnMut(Solution) -> ControlFlow<()> + Send)) -> Result<Count, Error>,
) -> Result<Count, Error> {
    let mut fault = None;
    let count = list(&mut |found| match translate(puzzle, problem, &found) {
        Ok(solution) => visit(solution),
        Err(error) => {
            fault = Some(error);
            ControlFlow::Break(())
        }
    });
    fault.map_or(count, Err)
}

impl<M: Model> fmt::Debug for Runner<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner").field("settings", &self.settings).finish_non_exhaustive()
    }
}
