//! Searches by the engine that are steps of a larger search, and share its budget.

use std::ops::ControlFlow;

use quadrille_engine::{Budget, ItemId, Problem, Settings, Solution, Solver, Stop, Subproblem};

/// The nodes of the first try of a search that restarts.
const FIRST_TRY: u64 = 2000;

/// What is left of a budget, with no more than so many nodes.
pub(crate) fn settings_within(budget: &Budget, nodes: u64) -> Settings {
    let settings = budget.settings_left();
    let nodes = settings.limits().nodes.map_or(nodes, |left| left.min(nodes));
    settings.node_limit(nodes)
}

/// Visits up to `most` solutions, and says why if it does not get to the end.
pub(crate) fn for_each<T>(
    budget: &Budget,
    problem: &Problem<T>,
    most: u64,
    visit: impl FnMut(Solution) -> ControlFlow<()> + Send,
) -> Option<Stop> {
    let settings = budget.settings_left().solution_limit(most);
    run(budget, problem, &Subproblem::new(), None, settings, visit)
}

/// Visits up to `most` solutions, or those that so many nodes find. Says whether they are all.
/// With `visible` items, it is under projection on those.
pub(crate) fn some<T>(
    budget: &Budget,
    problem: &Problem<T>,
    subproblem: &Subproblem,
    visible: Option<&[ItemId]>,
    most: u64,
    nodes: u64,
    visit: impl FnMut(Solution) -> ControlFlow<()> + Send,
) -> Result<bool, Stop> {
    let settings = settings_within(budget, nodes).solution_limit(most);
    match run(budget, problem, subproblem, visible, settings, visit) {
        None => Ok(true),
        Some(Stop::SolutionLimit) => Ok(false),
        Some(Stop::NodeLimit) => budget.spend(0).map(|()| false),
        Some(stop) => Err(stop),
    }
}

/// Asks one of a [series of questions](Solver::solve_assuming), within so many nodes.
pub(crate) fn solve_assuming(
    budget: &Budget,
    solver: &mut Solver,
    clues: &Subproblem,
    nodes: u64,
) -> Result<Option<Solution>, Stop> {
    solver.set_limits(&settings_within(budget, nodes));
    let outcome = solver.solve_assuming(clues);
    budget.add(solver.stats());
    outcome
}

/// Whether there is a solution, if so many nodes can tell.
pub(crate) fn exists(budget: &Budget, problem: &Problem, nodes: u64) -> Result<Option<bool>, Stop> {
    let mut exists = false;
    let is_all = some(budget, problem, &Subproblem::new(), None, 1, nodes, |_| {
        exists = true;
        ControlFlow::Continue(())
    })?;
    Ok((exists || is_all).then_some(exists))
}

pub(crate) fn first<T>(budget: &Budget, problem: &Problem<T>) -> Result<Option<Solution>, Stop> {
    first_with(budget, problem, &Subproblem::new(), budget.settings_left())
}

/// Like [`first`], for a problem with solutions everywhere and yet some large subtrees
/// without any: it starts again, shuffled, after ever more nodes.
pub(crate) fn first_with_restarts<T>(
    budget: &Budget,
    problem: &Problem<T>,
) -> Result<Option<Solution>, Stop> {
    for attempt in 1_u64.. {
        let settings = settings_within(budget, FIRST_TRY * attempt).seed(attempt);
        match first_with(budget, problem, &Subproblem::new(), settings) {
            Err(Stop::NodeLimit) => budget.spend(0)?,
            outcome => return outcome,
        }
    }
    Err(Stop::NodeLimit)
}

/// A solution that depends on a seed. None if there is none, or so many nodes find none.
pub(crate) fn random<T>(
    budget: &Budget,
    problem: &Problem<T>,
    subproblem: &Subproblem,
    seed: u64,
    nodes: Option<u64>,
) -> Result<Option<Solution>, Stop> {
    let settings =
        nodes.map_or_else(|| budget.settings_left(), |it| settings_within(budget, it)).seed(seed);
    let found = first_with(budget, problem, subproblem, settings).unwrap_or(None);
    budget.spend(0).map(|()| found)
}

fn first_with<T>(
    budget: &Budget,
    problem: &Problem<T>,
    subproblem: &Subproblem,
    settings: Settings,
) -> Result<Option<Solution>, Stop> {
    let mut found = None;
    let stop = run(budget, problem, subproblem, None, settings.solution_limit(1), |solution| {
        found = Some(solution);
        ControlFlow::Continue(())
    });
    stop.filter(|_| found.is_none()).map_or(Ok(found), Err)
}

fn run<T>(
    budget: &Budget,
    problem: &Problem<T>,
    subproblem: &Subproblem,
    visible: Option<&[ItemId]>,
    settings: Settings,
    visit: impl FnMut(Solution) -> ControlFlow<()> + Send,
) -> Option<Stop> {
    let mut solver = Solver::with_settings(problem, settings);
    solver.restrict(subproblem).expect("the subproblem is this problem's");
    let (count, stats) = match visible {
        Some(items) => {
            let mut solver = solver.projected(items);
            (solver.for_each(visit), solver.stats())
        }
        None => (solver.for_each(visit), solver.stats()),
    };
    budget.add(stats);
    count.stop()
}
