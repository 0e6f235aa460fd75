//! The questions that one can ask of a problem, a file each. All are answered by the
//! [portfolio](crate::portfolio).

mod assuming;
mod best;
mod bitboard;
mod by_cost;
mod certify;
mod classes;
mod classification;
mod count;
mod estimate;
mod list;
mod long;
mod marginals;
mod optimiser;
mod projection;
mod sample;
mod solutions;
mod sum;
mod terms;
mod within;

use std::fmt;

use crate::bits::BitboardSearch;
use crate::learning::Learner;
use crate::parallel::ParallelSearch;
use crate::problem::{NoSuchOption, Problem, Subproblem};
use crate::run::{Budget, Settings, Stats};
pub use estimate::{CountingMethod, Estimate, Figure};
pub use marginals::Marginals;
pub use projection::ProjectedSolver;
pub use solutions::Solutions;

/// Answers questions about one problem, or about one subproblem of it after another.
///
/// It keeps its buffers between runs, so a batch of puzzles that share a matrix pays for it once.
///
/// ```
/// use quadrille_engine::{OptionId, Solver, Subproblem, formats};
///
/// let problem = formats::read_dlx("a b\n a\n b\n a b\n".as_bytes())?;
/// let mut solver = Solver::new(&problem);
/// assert_eq!(solver.count().to_string(), "2");
/// solver.restrict(&Subproblem::new().forbid([OptionId::new(0)]))?;
/// assert_eq!(solver.count().to_string(), "1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    settings: Settings,
    subproblem: Subproblem,
    search: ParallelSearch,
    /// Made when it is first wanted, if the problem suits one.
    bitboard: Option<Option<BitboardSearch>>,
    /// What [`Self::solve_assuming`] has learned about the subproblem.
    learner: Option<Box<Learner>>,
    stats: Stats,
}

impl Solver {
    /// A solver with the default settings.
    pub fn new<T>(problem: &Problem<T>) -> Self {
        Self::with_settings(problem, Settings::new())
    }

    /// A solver with the given settings.
    pub fn with_settings<T>(problem: &Problem<T>, settings: Settings) -> Self {
        let search = ParallelSearch::new(problem.matrix(), &settings);
        Self {
            settings,
            subproblem: Subproblem::new(),
            search,
            bitboard: None,
            learner: None,
            stats: Stats::default(),
        }
    }

    /// Makes later runs search this subproblem, in place of any earlier one.
    ///
    /// # Errors
    ///
    /// If it names an option that the problem lacks. The earlier subproblem then stays.
    pub fn restrict(&mut self, subproblem: &Subproblem) -> Result<(), NoSuchOption> {
        self.learner = None;
        self.subproblem.adopt(subproblem, &self.search.matrix)
    }

    /// Gives later runs the limits of solutions, nodes and time that some settings have.
    pub fn set_limits(&mut self, settings: &Settings) {
        self.settings.limits = settings.limits;
    }

    /// What the last run took.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// Answers one question under the limits of time and nodes, and records what that took.
    fn run_once<A>(
        &mut self,
        ask: impl FnOnce(&mut ParallelSearch, &Subproblem, &mut Budget) -> A,
    ) -> A {
        let mut budget = Budget::new(&self.settings);
        let answer = ask(&mut self.search, &self.subproblem, &mut budget);
        self.stats = budget.stats();
        answer
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("settings", &self.settings)
            .field("subproblem", &self.subproblem)
            .finish_non_exhaustive()
    }
}
