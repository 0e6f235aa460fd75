//! Symmetry as a reduction.
//!
//! Once a count is long, its symmetries are sought. A small group is used up by a few branchings on
//! orbits. Under a large one, partial solutions are merged for as long as that pays. The strategies go
//! on meanwhile, so they still answer where they are quicker.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Lift;
use crate::merging::{MergeContext, MergeScheduler, Merging, Stage};
use crate::portfolio::strategy::{PortfolioProgress, Reduction, Rewrite};
use crate::portfolio::{Sink, Task, tuning};
use crate::problem::{Matrix, Subproblem};
use crate::reduction::{Component, Components};
use crate::run::{Budget, Orbits};
use crate::symmetry::{Automorphisms, Group, Symmetries, Term, orbit_terms, subset_terms};

/// With more entries than this, symmetries would keep a count from its limits for too long.
const MAX_ENTRIES: usize = 1 << 19;
/// Branching on orbits makes do with the subgroup of so many generators.
const MAX_GENERATORS: usize = 32;

/// Gives a problem's symmetries, if it has any.
pub(crate) type SymmetrySource<'a> = Box<dyn FnOnce() -> Option<Symmetries> + 'a>;

/// Counts a subproblem, to see how long that takes.
pub(crate) type Counter = fn(&Arc<Matrix>, &Subproblem, &Budget);

enum State {
    /// The symmetries are to be sought, with at least so many ticks.
    Detecting(u64),
    /// Terms, and the factor that they save.
    Branched(Vec<Term>, f64),
    Merging(Box<MergeScheduler>),
    Over,
}

pub(crate) struct BySymmetry<'a> {
    state: State,
    /// It is asked if they are not found at the first try.
    source: Option<SymmetrySource<'a>>,
    counter: Counter,
    /// False for a term that trials have found to be past the point where merging pays. With the terms,
    /// it says the same of those.
    pub(crate) may_merge: bool,
    wants_lift: bool,
    /// Present with the terms, if it was wanted.
    pub(crate) lift: Option<Lift>,
}

impl<'a> BySymmetry<'a> {
    pub(crate) fn new(
        counter: Counter,
        may_merge: bool,
        source: Option<SymmetrySource<'a>>,
    ) -> Self {
        Self {
            state: State::Detecting(0),
            source,
            counter,
            may_merge,
            wants_lift: false,
            lift: None,
        }
    }

    /// For a question that needs the solutions, and not only their number. Its task is a whole component.
    pub(crate) fn with_lift(counter: Counter, may_merge: bool) -> Self {
        Self { wants_lift: true, ..Self::new(counter, may_merge, None) }
    }

    /// Whether it has done all that it can.
    pub(crate) fn is_idle(&self, task: &Task<'_>, budget: &Budget) -> bool {
        match &self.state {
            State::Detecting(_) => !is_allowed(task, budget),
            State::Merging(merger) => merger.stage != Stage::Merging,
            State::Branched(..) | State::Over => true,
        }
    }

    fn detect(
        &mut self,
        task: &Task<'_>,
        outlook: &PortfolioProgress,
        budget: &Budget,
    ) -> Option<State> {
        let policy = budget.settings().method.policy;
        let (ticks, branching_ticks) =
            (outlook.detection_ticks(policy), outlook.merging_ticks(policy) as u64);
        let joined = || match self.wants_lift {
            true => Some(Component {
                matrix: Arc::clone(&task.matrix),
                origins: task.matrix.options().collect(),
            }),
            false => Components::joined(&task.matrix, task.residual()?),
        };
        let Component { matrix, origins } = task.component.get().cloned().or_else(joined)?;
        let Some(found) = Automorphisms::of_counts(&matrix, ticks, budget) else {
            return Some(match self.source.take().and_then(|it| usable(it, &task.matrix)) {
                Some(given) => {
                    let (terms, gain) =
                        by_orbits(&given, &task.subproblem, branching_ticks, budget);
                    State::Branched(terms, gain)
                }
                None => State::Detecting(tuning::DETECTION_GROWTH * ticks),
            });
        };
        if let Some(context) = context(&found, task, budget).filter(|_| self.may_merge) {
            let whole = || vec![Term { weight: 1_u8.into(), subproblem: task.subproblem.clone() }];
            let terms = task.observer.and_then(|it| it.saved_kinds()).unwrap_or_else(whole);
            let merger = MergeScheduler::new(context, &terms, self.wants_lift, budget);
            return Some(State::Merging(Box::new(merger)));
        }
        let symmetries =
            (found.order().bits() > 1).then(|| found.checked(&matrix, MAX_GENERATORS))?;
        if self.wants_lift {
            let orbits = symmetries.orbits().into_iter().map(|it| it as usize).collect();
            self.lift = Some(Lift::Orbits(Group::new(&symmetries).ok()?, orbits));
        }
        let whole = |Term { weight, subproblem }| {
            let own = subproblem.mapped(|option| origins[option.index()]);
            Term { weight, subproblem: task.subproblem.narrowed(&own) }
        };
        let order = found.order().to_f64().unwrap_or(f64::INFINITY);
        let (terms, gain) = if order < tuning::LARGE_GROUP as f64 {
            let branching = subset_terms(&symmetries, order, outlook.lead.tree, ticks, budget)?;
            let gain = branching.gain();
            (branching.terms, gain)
        } else {
            by_orbits(&symmetries, &Subproblem::new(), branching_ticks, budget)
        };
        Some(State::Branched(terms.into_iter().map(whole).collect(), gain))
    }
}

impl Reduction for BySymmetry<'_> {
    fn attempt(
        &mut self,
        task: &Task<'_>,
        outlook: &PortfolioProgress,
        budget: &Budget,
    ) -> Option<Rewrite> {
        let method = &budget.settings().method;
        if let State::Detecting(least) = self.state {
            let ticks = outlook.detection_ticks(method.policy);
            // A sample would otherwise wait for the whole count, and then do it again.
            let is_too_late =
                self.wants_lift && outlook.leaves_no_time_for(tuning::DETECTION.of(task, budget));
            if !is_allowed(task, budget) || is_too_late {
                self.state = State::Over;
            } else if outlook.lead.ticks >= tuning::ORBITS.of(task, budget)
                && ticks >= least.max(tuning::DETECTION.of(task, budget))
            {
                self.state = self.detect(task, outlook, budget).unwrap_or(State::Over);
            }
        }
        let pays = match &mut self.state {
            State::Detecting(_) | State::Over => false,
            State::Branched(terms, gain) => {
                let least = tuning::BRANCHED_TERM.of(task, budget) as f64 * terms.len() as f64;
                outlook.expected >= least && outlook.is_beaten_by(*gain)
            }
            State::Merging(merger) => merge(merger, self.counter, task, outlook, budget),
        };
        if !pays || budget.stop().is_some() {
            return None;
        }
        match std::mem::replace(&mut self.state, State::Over) {
            State::Branched(terms, _) => Some(Rewrite::Sum(terms)),
            State::Merging(merger) => {
                self.may_merge = merger.stage != Stage::Ready;
                let (terms, history) = merger.finish();
                self.lift = history.map(Lift::Merges);
                Some(Rewrite::Sum(terms))
            }
            State::Detecting(_) | State::Over => None,
        }
    }
}

/// Fewer terms with the same sum, if merging finds them in a share of the time that these would take.
/// The run so far has counted one such term, and they are all within `base`.
pub(crate) fn merge_terms(
    matrix: &Arc<Matrix>,
    base: &Subproblem,
    terms: &[Term],
    counter: Counter,
    budget: &Budget,
) -> Option<Vec<Term>> {
    let (task, policy) =
        (&Task::new(matrix, base, Sink::counting(None)), budget.settings().method.policy);
    let expected = budget.ticks() as f64 * terms.len() as f64;
    let outlook = PortfolioProgress {
        lead: Default::default(),
        edge: f64::INFINITY,
        has_few_solutions: false,
        spent: expected,
        expected,
    };
    let ticks = outlook.detection_ticks(policy);
    let is_due = is_allowed(task, budget) && ticks >= tuning::DETECTION.of(task, budget);
    let component =
        (is_due && terms.len() > 1).then(|| Components::joined(matrix, task.residual()?))??;
    let context =
        context(&Automorphisms::of_counts(&component.matrix, ticks, budget)?, task, budget)?;
    let mut merger = MergeScheduler::new(context, terms, false, budget);
    merge(&mut merger, counter, task, &outlook, budget).then(|| merger.finish().0)
}

/// The terms of orbital branching, and their mean weight.
fn by_orbits(
    symmetries: &Symmetries,
    subproblem: &Subproblem,
    ticks: u64,
    budget: &Budget,
) -> (Vec<Term>, f64) {
    let terms = orbit_terms(symmetries, subproblem, ticks, budget);
    let weight: BigUint = terms.iter().map(|it| &it.weight).sum();
    let mean = weight.to_f64().unwrap_or(f64::INFINITY) / terms.len().max(1) as f64;
    (terms, mean)
}

fn is_allowed(task: &Task<'_>, budget: &Budget) -> bool {
    let settings = budget.settings();
    settings.method.orbits != Orbits::Off
        && !settings.names_a_strategy()
        && task.matrix.entry_count() <= MAX_ENTRIES
}

/// What is to be merged, if a task's group is large.
fn context(group: &Automorphisms, task: &Task<'_>, budget: &Budget) -> Option<MergeContext> {
    let policy = budget.settings().method.policy;
    (*group.order() >= policy.large_group(tuning::LARGE_GROUP).into()).then(|| MergeContext {
        matrix: Arc::clone(&task.matrix),
        base: task.subproblem.clone(),
        group: None,
        rule: Default::default(),
        form_ticks: policy.form_ticks(tuning::FORM_GROWTH * group.ticks),
    })
}

/// Gives the merging its share of the time. True if its terms are to be counted.
fn merge(
    merger: &mut MergeScheduler,
    counter: Counter,
    task: &Task<'_>,
    outlook: &PortfolioProgress,
    budget: &Budget,
) -> bool {
    let allowed = outlook.merging_ticks(budget.settings().method.policy);
    let mut trial = |subproblem: &Subproblem, ticks| {
        let (ticks, done) = budget.trial(ticks, 1, |own| counter(&task.matrix, subproblem, own));
        (ticks + tuning::TERM.ticks(task), done.is_some())
    };
    let goes_on = |it: &MergeScheduler| {
        it.stage == Stage::Merging && (it.spent as f64) < allowed && budget.goes_on()
    };
    let mut is_due = goes_on(merger);
    while is_due {
        merger.advance(&mut trial, budget);
        is_due = goes_on(merger);
        let leader = merger.leader();
        budget.reporter().kinds =
            leader.filter(|_| allowed > outlook.spent).map(Merging::share_done);
        if let Some((observer, leader)) =
            task.observer.filter(|it| !is_due || it.is_due()).zip(leader)
        {
            observer.observe_kinds(&leader.terms(), budget);
        }
    }
    match merger.stage {
        Stage::Merging | Stage::Failed => false,
        Stage::Ready => budget.stop().is_none(),
        Stage::Exhausted(gain) => outlook.is_beaten_by(gain),
    }
}

/// A problem's symmetries, if it has any and is small enough for them.
pub(crate) fn usable(source: SymmetrySource<'_>, matrix: &Arc<Matrix>) -> Option<Symmetries> {
    let symmetries = (matrix.entry_count() <= MAX_ENTRIES).then(source)?;
    symmetries.filter(|own| own.are_any_of(matrix))
}
