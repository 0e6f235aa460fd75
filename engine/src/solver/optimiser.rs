//! Branch and bound on one component, with the other strategies beside it.
//!
//! A search is quickest when its cutoff is close to the optimum from the start. So after a dive
//! for some solutions, it is run with cutoffs that rise from the root's bound, each chosen to make
//! the tree a few times larger. The first pass that finds enough solutions has the best, and each
//! pass that does not has raised the bound.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::cost::{Goal, Measure, Objective, Pricing, Ranking, Selection};
use crate::decomposition::{Branch, Circuit};
use crate::parallel::ParallelSearch;
use crate::portfolio::{MemoStrategy, Portfolio, Sink, Task};
use crate::problem::{Matrix, OptionId, Solution, Subproblem};
use crate::reduction::{Component, Components};
use crate::run::{Budget, Stop};

/// How far the first cutoff is from the root's bound, as a share of the way to the dive's solution.
const FIRST_STRIDE: f64 = 1.0 / 64.0;
/// The dive may be poor and the bound exact. So shorter strides come before that one, each so many times the last.
const SHORT_STRIDES: [f64; 3] = [1.0 / 32_768.0, 1.0 / 1024.0, 1.0 / 32.0];
/// How many times longer than the last each pass should take.
const GROWTH: f64 = 4.0;

/// A subproblem's components, and what each is restricted to. None if there is plainly no solution.
///
/// A transcript must follow the problem as it was written, so a traced run has that as its only component.
pub(super) fn split(
    search: &ParallelSearch,
    subproblem: &Subproblem,
) -> Option<(Components, Subproblem)> {
    if !search.first.is_traced() {
        return Some((Components::of(&search.matrix, subproblem)?, Subproblem::new()));
    }
    let whole = Component {
        matrix: Arc::clone(&search.matrix),
        origins: search.matrix.options().collect(),
    };
    Some((Components { forced: Vec::new(), components: vec![whole] }, subproblem.clone()))
}

pub(super) struct Optimiser<'a> {
    pub(super) search: ParallelSearch,
    subproblem: &'a Subproblem,
    pub(super) portfolio: Portfolio,
    pub(super) objective: Arc<Objective>,
    pub(super) pricing: Pricing,
    /// The least loss that those prices allow.
    bound: i64,
    budget: &'a Budget,
}

impl<'a> Optimiser<'a> {
    /// At least one solution must be wanted.
    pub(super) fn new(
        matrix: &Arc<Matrix>,
        subproblem: &'a Subproblem,
        selection: Selection,
        budget: &'a Budget,
    ) -> Self {
        let mut search = ParallelSearch::new(matrix, budget.settings());
        let objective = Arc::new(Objective::new(matrix, selection.goal));
        let mut pricing = Pricing::new(matrix, Arc::clone(&objective));
        let bound = objective.unscale(search.first.price(subproblem, &mut pricing));
        let mut portfolio = Portfolio::default();
        portfolio.memo = MemoStrategy::measuring(matrix, Measure::Best(selection));
        Self { search, subproblem, portfolio, objective, pricing, bound, budget }
    }

    /// The best so many solutions, with any that are known; and why that is not proved, if it is not.
    /// Without `proves`, the first solutions will do.
    pub(super) fn rank(
        (matrix, subproblem): (&Arc<Matrix>, &'a Subproblem),
        (goal, wanted): (Goal, usize),
        known: Vec<(i64, Solution)>,
        proves: bool,
        budget: &'a Budget,
    ) -> (Ranked, Option<Stop>) {
        let mut this =
            Self::new(matrix, subproblem, Selection { goal, wanted, cutoff: i64::MAX }, budget);
        let ranking = Ranking::new(matrix, &this.objective, wanted, this.bound);
        let needs_dive = known.len() < wanted;
        known.into_iter().for_each(|(_, solution)| _ = ranking.offer(solution));
        let has_all = if needs_dive { this.pass(&ranking, Some(wanted as u64)) } else { Ok(false) };
        let outcome = has_all.and_then(|has_all| match has_all || ranking.is_proved() {
            false if proves => this.prove(&ranking).map(|()| true),
            is_proved => Ok(is_proved),
        });
        let (bound, found) = (ranking.bound(), ranking.take_solutions());
        let best = found.first().map_or(i64::MAX, |&(loss, _)| loss);
        let is_proved = outcome == Ok(true);
        (
            Ranked { found, bound: if is_proved { best } else { best.min(bound) }, is_proved },
            outcome.err(),
        )
    }

    /// Dives for so many solutions, or searches within the ranking's cutoff. True if nothing is left
    /// that could improve the ranking, whatever its cutoff.
    fn pass(&mut self, ranking: &Ranking, dive: Option<u64>) -> Result<bool, Stop> {
        let mut offer = |solution| {
            ranking.offer(solution);
            Some(ControlFlow::Continue(()))
        };
        let matrix = Arc::clone(&self.search.matrix);
        let mut task = Task::new(&matrix, self.subproblem, Sink::visiting(dive, &mut offer));
        (task.pricing, task.ranking) = (Some(&self.pricing), dive.is_none().then_some(ranking));
        self.portfolio.run(&mut self.search, &task, self.budget);
        if let Some(circuit) = self.portfolio.memo.diagram().and_then(|it| it.circuit()) {
            return offer_best(circuit, ranking, self.budget).map(|()| true);
        }
        match task.count(self.budget).stop() {
            None => Ok(dive.is_some()),
            Some(Stop::SolutionLimit) => Ok(false),
            Some(stop) => Err(stop),
        }
    }

    /// Raises the bound of a full ranking until it is proved.
    fn prove(&mut self, ranking: &Ranking) -> Result<(), Stop> {
        let mut stride = (ranking.cutoff() as f64 - ranking.bound() as f64) * FIRST_STRIDE;
        let first = stride;
        let unit = self.objective.unit() as f64;
        let mut short =
            SHORT_STRIDES.into_iter().map(|share| share * first).filter(|&it| it >= unit);
        let mut last_ticks = None;
        while !ranking.is_proved() {
            let (bound, cutoff) = (ranking.bound(), ranking.cutoff());
            let early = short.next();
            stride = early.unwrap_or(stride).max(unit);
            // A pass that stops just short of the end would be done again.
            let is_last = 1.5 * stride > cutoff as f64 - bound as f64;
            ranking.begin_pass(if is_last {
                cutoff
            } else {
                bound.saturating_add(stride as i64 - 1).min(cutoff)
            });
            let before = self.portfolio.search_ticks();
            if self.pass(ranking, None)? {
                break;
            }
            ranking.end_pass();
            if early.is_some() {
                stride = first;
                continue;
            }
            let ticks = (self.portfolio.search_ticks() - before + 1) as f64;
            let growth = last_ticks.replace(ticks).map_or(2.0, |last: f64| ticks / last);
            stride *= (GROWTH.ln() / growth.max(1.01).ln()).clamp(0.5, 3.0);
        }
        Ok(())
    }
}

/// Some solutions of a component, from the best down, each after its loss.
pub(super) struct Ranked {
    pub(super) found: Vec<(i64, Solution)>,
    /// No solution has a lesser loss.
    pub(super) bound: i64,
    pub(super) is_proved: bool,
}

/// Offers a ranking those of a circuit's solutions that improve it.
pub(super) fn offer_best(
    circuit: &Circuit,
    ranking: &Ranking,
    budget: &Budget,
) -> Result<(), Stop> {
    let mut outcome = Ok(());
    circuit.for_each_within(
        |options| ranking.loss(options),
        ranking.cutoff(),
        |_, options: &[OptionId]| {
            ranking.offer(Solution::new(options.iter().copied()));
            outcome = budget.check();
            outcome.ok().map(|()| ranking.cutoff())
        },
    );
    outcome
}

/// The circuit whose solutions have the forced options, and one of the listed solutions of each component.
pub(super) fn product<'a>(
    Components { forced, components }: &Components,
    lists: impl Iterator<Item = impl Iterator<Item = &'a Solution>>,
) -> Circuit {
    let mut circuit = Circuit::default();
    let add = |(list, Component { origins, .. }): (_, &Component)| {
        let whole =
            |it: &Solution| it.options().iter().map(|option| origins[option.index()]).collect();
        circuit.add_list(Iterator::map(list, whole))
    };
    let factors = Vec::from_iter(lists.zip(components).map(add));
    let is_solvable =
        factors.len() == components.len() && factors.iter().all(|&it| circuit.has_solutions(it));
    circuit
        .add(Vec::from_iter(is_solvable.then(|| Branch { options: forced[..].into(), factors })));
    circuit
}
