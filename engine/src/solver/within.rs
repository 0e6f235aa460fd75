//! Listing the solutions whose cost is within a limit.
//!
//! Several components are listed one by one, each within what the best of the others leave to it, and
//! those lists are then combined. If they would not fit in memory, the components are searched as one.

use std::ops::ControlFlow;
use std::sync::Arc;

use foldhash::HashSet;

use super::list::Visit;
use super::optimiser::{self, Optimiser};
use super::{Solver, best, sample};
use crate::cost::{Goal, Selection};
use crate::decomposition::Circuit;
use crate::memo::Diagram;
use crate::portfolio::{Sink, Task};
use crate::problem::{Matrix, OptionId, Solution, Subproblem};
use crate::reduction::{Component, Components, Residual};
use crate::run::{Budget, Count, Stop};

/// A loss and what it is a loss under.
#[derive(Clone, Copy)]
struct Limit {
    goal: Goal,
    cutoff: i64,
}

impl Solver {
    /// Like [`Self::for_each`], for the solutions whose cost is `cost` or better.
    pub fn for_each_within(
        &mut self,
        goal: Goal,
        cost: i64,
        mut visit: impl FnMut(Solution) -> ControlFlow<()> + Send,
    ) -> Count {
        let (most, limit) =
            (self.settings.limits.solutions, Limit { goal, cutoff: goal.orient(cost) });
        self.run_once(|search, subproblem, budget| {
            let mut visited = 0;
            let mut visit = |solution| {
                visited += 1;
                visit(solution)?;
                if Some(visited) == most {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            let split = optimiser::split(search, subproblem).filter(|_| most != Some(0));
            let stop = split.and_then(|(split, restriction)| {
                let whole = (&search.matrix, subproblem);
                list_split(whole, split, &restriction, limit, budget, &mut visit).err()
            });
            Count::of(visited, most, stop)
        })
    }
}

fn list_split(
    (matrix, subproblem): (&Arc<Matrix>, &Subproblem),
    mut split: Components,
    restriction: &Subproblem,
    limit: Limit,
    budget: &Budget,
    visit: Visit<'_>,
) -> Result<(), Stop> {
    let rest = limit.less(limit.goal.orient(matrix.total_cost(&split.forced)));
    if split.components.len() != 1 {
        if let Some(lists) = list_each(&split.components, rest, budget)? {
            let circuit = optimiser::product(&split, lists.iter().map(|list| list.iter()));
            return list_circuit(&circuit, matrix, limit, budget, visit);
        }
        let joined =
            Residual::of(matrix, subproblem).and_then(|it| Components::joined(matrix, &it));
        split.components = Vec::from_iter(joined);
    }
    let component = &split.components[0];
    list_component(component, restriction, rest, budget, &mut |solution| {
        let own = solution.options().iter().map(|option| component.origins[option.index()]);
        visit(Solution::new(own.chain(split.forced.iter().copied())))
    })
}

/// For each component, the solutions that are in one of all components within a limit. None if they are too many.
fn list_each(
    components: &[Component],
    limit: Limit,
    budget: &Budget,
) -> Result<Option<Vec<Vec<Solution>>>, Stop> {
    let whole = &Subproblem::new();
    let (ranked, stop) = best::rank_each(components, whole, (limit.goal, 1), budget);
    stop.map_or(Ok(()), Err)?;
    let (mut lists, mut room) = (Vec::new(), room_for(components, budget));
    if ranked.iter().any(|it| it.found.is_empty()) {
        return Ok(Some(lists));
    }
    let least: i64 = ranked.iter().map(|it| it.bound).sum();
    for (component, own) in components.iter().zip(ranked) {
        let mut list = Vec::new();
        let outcome =
            list_component(component, whole, limit.less(least - own.bound), budget, &mut |it| {
                list.push(it);
                if list.len() > room { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
        let Some(left) = room.checked_sub(list.len()) else { return Ok(None) };
        outcome?;
        lists.push(list);
        room = left;
    }
    Ok(Some(lists))
}

/// It ends with [`Stop::Cancelled`] if `visit` breaks, and the run may then go on.
fn list_component(
    component: &Component,
    restriction: &Subproblem,
    limit @ Limit { goal, cutoff }: Limit,
    budget: &Budget,
    visit: Visit<'_>,
) -> Result<(), Stop> {
    let (matrix, room) = (&component.matrix, room_for(std::slice::from_ref(component), budget));
    let Optimiser { mut search, mut portfolio, objective, pricing, .. } =
        Optimiser::new(matrix, restriction, Selection { goal, wanted: room, cutoff }, budget);
    objective.set_cutoff(cutoff);
    // Should the memo finish, it must not repeat these.
    let mut seen = HashSet::default();
    let mut visitor = |solution: Solution| {
        (objective.loss(matrix, solution.options()) <= cutoff).then(|| {
            seen.extend((seen.len() < room).then(|| solution.clone()));
            visit(solution)
        })
    };
    let mut task =
        Task::new(matrix, restriction, Sink::visiting(None, &mut visitor).without_halting());
    task.pricing = Some(&pricing);
    portfolio.start(&mut search, &task);
    loop {
        let end = portfolio.cycle(&mut search, &task, budget, &mut []);
        let is_partial =
            |it: &Diagram| matches!(it, Diagram::Best(best) if *best.count() >= room.into());
        match portfolio.memo.diagram() {
            _ if task.sink().is_done() => return Err(Stop::Cancelled),
            Some(diagram) if is_partial(diagram) || task.sink().count() > room as u128 => {
                portfolio.memo.give_up()
            }
            _ if end.is_some() => break,
            _ => {}
        }
    }
    drop(task);
    budget.stop().map_or(Ok(()), Err)?;
    portfolio.memo.diagram().and_then(Diagram::circuit).map_or(Ok(()), |circuit| {
        let mut visit = |it| if seen.contains(&it) { ControlFlow::Continue(()) } else { visit(it) };
        list_circuit(circuit, matrix, limit, budget, &mut visit)
    })
}

fn list_circuit(
    circuit: &Circuit,
    matrix: &Matrix,
    limit: Limit,
    budget: &Budget,
    visit: Visit<'_>,
) -> Result<(), Stop> {
    let mut outcome = Ok(());
    let loss_of = |options: &[OptionId]| limit.goal.orient(matrix.total_cost(options));
    circuit.for_each_within(loss_of, limit.cutoff, |_, options| {
        let flow = visit(Solution::new(options.iter().copied()));
        outcome = flow.continue_value().ok_or(Stop::Cancelled).and_then(|()| budget.check());
        outcome.ok().map(|()| limit.cutoff)
    });
    outcome
}

/// How many solutions of some components may wait in memory.
fn room_for(components: &[Component], budget: &Budget) -> usize {
    sample::room_for(components.iter().map(sample::length).max().unwrap_or(0), budget) as usize / 2
}

impl Limit {
    /// What is left of it after some loss.
    fn less(self, loss: i64) -> Self {
        Self { cutoff: self.cutoff.saturating_sub(loss), ..self }
    }
}
