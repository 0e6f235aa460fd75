//! Solutions on demand. Between two requests no thread runs: the portfolio is simply not advanced.

use std::borrow::BorrowMut;
use std::fmt;
use std::iter::FusedIterator;

use super::Solver;
use crate::portfolio::{Portfolio, Sink, Task};
use crate::problem::Solution;
use crate::run::{Budget, Settings, Stats, Stop};

/// The iterator that [`Solver::solutions`] and [`Solver::into_solutions`] return.
///
/// If the search stops early, the last item is an `Err` with the reason.
#[must_use]
pub struct Solutions<'a> {
    solver: Box<dyn BorrowMut<Solver> + Send + 'a>,
    portfolio: Portfolio,
    task: Task<'static>,
    budget: Budget,
    is_over: bool,
    has_said_why: bool,
}

impl Solver {
    /// The solutions, found on the calling thread as they are asked for.
    pub fn solutions(&mut self) -> Solutions<'_> {
        Solutions::new(&self.settings.clone().threads(1), self)
    }

    /// The same as an iterator that owns the solver, and uses all its threads. It finds solutions in
    /// growing batches. The time limit runs from this call.
    ///
    /// ```
    /// use quadrille_engine::{Solver, formats};
    ///
    /// let solutions = Solver::new(&formats::read_dlx("a b\n a\n b\n a b\n".as_bytes())?).into_solutions();
    /// assert_eq!(std::thread::spawn(|| solutions.count()).join().unwrap(), 2);
    /// # Ok::<(), quadrille_engine::text::ReadError>(())
    /// ```
    pub fn into_solutions(self) -> Solutions<'static> {
        Solutions::new(&self.settings.clone(), self)
    }
}

impl<'a> Solutions<'a> {
    fn new(settings: &Settings, mut solver: impl BorrowMut<Solver> + Send + 'a) -> Self {
        let Solver { search, subproblem, stats, .. } = solver.borrow_mut();
        let task = Task::new(&search.matrix, subproblem, Sink::queueing(settings.limits.solutions));
        let (mut portfolio, budget) = (Portfolio::default(), Budget::new(settings));
        portfolio.start(search, &task);
        *stats = Stats::default();
        Self {
            solver: Box::new(solver),
            portfolio,
            task,
            budget,
            is_over: false,
            has_said_why: false,
        }
    }

    /// What the search has taken so far.
    pub fn stats(&self) -> Stats {
        (*self.solver).borrow().stats
    }
}

impl Iterator for Solutions<'_> {
    type Item = Result<Solution, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let waiting = self.task.sink().pop();
            if waiting.is_some() {
                return waiting.map(Ok);
            } else if self.is_over {
                let is_news = !std::mem::replace(&mut self.has_said_why, true);
                return self.task.count(&self.budget).stop().filter(|_| is_news).map(Err);
            }
            let Solver { search, stats, .. } = (*self.solver).borrow_mut();
            self.is_over =
                self.portfolio.cycle(search, &self.task, &self.budget, &mut []).is_some();
            *stats = self.budget.stats();
        }
    }
}

impl FusedIterator for Solutions<'_> {}

impl fmt::Debug for Solutions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
