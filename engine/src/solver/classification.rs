//! Classification under a group of any size, as Kaski and Östergård do it (Classification Algorithms
//! for Codes and Designs, 2006). Partial solutions are merged up to symmetry, until the *seeds* that are
//! left are quick to complete. Of their solutions, one is kept for each canonical form.
//!
//! A class has as many solutions as the group has elements, over those that fix one of them. These sizes
//! must add up to the count, where that is known. It checks the result, and shows when the last class has been found.

use std::ops::ControlFlow;
use std::sync::Arc;

use foldhash::HashSet;
use num_bigint::BigUint;

use super::count::Counting;
use crate::graph::{Form, GraphSearch, Wanted};
use crate::merging::{MergeContext, MergeScheduler, Stage};
use crate::parallel::{ParallelSearch, map_in_order};
use crate::portfolio::{Portfolio, Sink, Task};
use crate::problem::{Matrix, Solution, Subproblem};
use crate::reduction::Residual;
use crate::run::{Budget, Span};
use crate::symmetry::{LargeGroup, SymmetryError, Term};

/// What a class takes in memory besides its form.
const CLASS_BYTES: usize = 64;
/// The solutions for each thread that get their forms at once.
const BATCH: usize = 16;
/// A partial solution's form is cut short after so many times the ticks that the group took.
const FORM_GROWTH: u64 = 1000;
/// The count of all solutions is not needed, so it gets only so many times the ticks that the seeds took.
const COUNT_SHARE: u64 = 2;

/// Is called now and then, with a solution of each new class and the size of that class.
type Visit<'a> = &'a mut (dyn FnMut(Option<(Solution, &BigUint)>) -> ControlFlow<()> + Send);

struct Classifier<'a> {
    matrix: &'a Arc<Matrix>,
    group: &'a LargeGroup,
    visit: Visit<'a>,
    forms: HashSet<Form>,
    bytes_left: Option<usize>,
    /// The solutions in the classes so far, and in all if that is known.
    classified: BigUint,
    total: Option<BigUint>,
    /// The ticks that the current seed has spent on the forms of known classes.
    wasted: u64,
    has_broken: bool,
}

/// The memory for the forms of classes. Without it there is no answer, so a megabyte is always allowed.
pub(super) fn bytes_for_classes(budget: &Budget) -> usize {
    (budget.settings().bytes() / 2).max(1 << 20)
}

/// Visits the classes, until the visitor breaks or the run stops. True if the visitor broke.
pub(super) fn classify(
    (matrix, subproblem): (&Arc<Matrix>, &Subproblem),
    group: &LargeGroup,
    total: Option<BigUint>,
    visit: Visit<'_>,
    budget: &Budget,
) -> Result<bool, SymmetryError> {
    let mut classifier = Classifier {
        matrix,
        group,
        visit,
        forms: HashSet::default(),
        bytes_left: Some(bytes_for_classes(budget)),
        classified: BigUint::ZERO,
        total,
        wasted: 0,
        has_broken: false,
    };
    classifier.classify(subproblem, 0, &Span::default(), budget);
    classifier.end(budget)
}

impl Classifier<'_> {
    /// Makes seeds and completes them. Trials can miss a seed that still has much symmetry. So one that
    /// wastes some ticks on known classes is given up, and is made into seeds in its turn.
    fn classify(&mut self, base: &Subproblem, waste: u64, span: &Span, budget: &Budget) {
        let Some(merger) = self.merge(base, budget) else { return };
        if waste == 0 && self.total.is_none() {
            let count = |own: &Budget| {
                let search = &mut ParallelSearch::new(self.matrix, own.settings());
                Counting::new(None, own).count(search, base, None)
            };
            self.total = budget.trial(merger.spent.saturating_mul(COUNT_SHARE), 1, count).1;
        }
        if merger.stage == Stage::Failed {
            self.complete(base, u64::MAX, budget);
            return;
        }
        let waste =
            budget.settings().method.policy.slice(merger.spent).max(waste.saturating_mul(2));
        let mut seeds = merger.finish().0;
        // The classes with most symmetry are the rarest, and they grow from the seeds with most.
        seeds.sort_by(|one, other| one.weight.cmp(&other.weight));
        for (place, Term { subproblem: seed, .. }) in seeds.iter().enumerate() {
            if !self.goes_on(budget) {
                break;
            }
            let span = span.factor(place, seeds.len());
            budget.reporter().enter(span.clone());
            if !self.complete(seed, waste, budget) {
                self.classify(seed, waste, &span, budget);
            }
        }
    }

    /// Merges partial solutions for as long as that pays. Its trials find classes too.
    fn merge(&mut self, base: &Subproblem, budget: &Budget) -> Option<MergeScheduler> {
        Residual::of(self.matrix, base)?;
        let policy = budget.settings().method.policy;
        let context = MergeContext {
            matrix: Arc::clone(self.matrix),
            base: base.clone(),
            group: Some(self.group.graph.clone()),
            form_ticks: policy.form_ticks(FORM_GROWTH * self.group.automorphisms.ticks),
            rule: Default::default(),
        };
        let whole = [Term { weight: 1_u8.into(), subproblem: base.clone() }];
        let mut merger = MergeScheduler::new(context, &whole, false, budget);
        while merger.stage == Stage::Merging && self.goes_on(budget) {
            let mut trial = |seed: &Subproblem, ticks| {
                let (ticks, done) =
                    budget.trial(ticks, 1, |own| self.complete(seed, u64::MAX, own));
                (ticks, done.is_some())
            };
            merger.advance(&mut trial, budget);
        }
        (merger.stage != Stage::Merging).then_some(merger)
    }

    fn goes_on(&mut self, budget: &Budget) -> bool {
        self.has_broken = self.has_broken || (!self.is_over() && (self.visit)(None).is_break());
        !self.is_over() && budget.goes_on()
    }

    fn is_over(&self) -> bool {
        self.has_broken
            || self.bytes_left.is_none()
            || self.total.as_ref() == Some(&self.classified)
    }

    fn end(self, budget: &Budget) -> Result<bool, SymmetryError> {
        self.bytes_left.ok_or(SymmetryError::OutOfMemory(self.forms.len()))?;
        let is_short = self.total.is_some_and(|total| total != self.classified);
        let is_cut = self.has_broken || budget.stop().is_some();
        assert!(is_cut || !is_short, "the classes have all the solutions");
        Ok(self.has_broken)
    }

    /// Classifies the solutions of a seed. False if it gives up, after so many ticks on known classes.
    fn complete(&mut self, seed: &Subproblem, waste: u64, budget: &Budget) -> bool {
        self.wasted = 0;
        let (matrix, cores, mut waiting) = (self.matrix, budget.settings().cores(), Vec::new());
        let mut visitor = |solution| {
            waiting.push(solution);
            if waiting.len() > BATCH * (cores - 1) {
                self.keep_new(&std::mem::take(&mut waiting), budget);
            }
            (self.is_over() || self.wasted > waste).then_some(ControlFlow::Continue(()))
        };
        // Only the solution after which all is over counts, so that one ends the search.
        let task = Task::new(matrix, seed, Sink::visiting(Some(1), &mut visitor));
        Portfolio::default().run(
            &mut ParallelSearch::new(matrix, budget.settings()),
            &task,
            budget,
        );
        drop(task);
        self.keep_new(&waiting, budget);
        self.wasted <= waste
    }

    fn keep_new(&mut self, solutions: &[Solution], budget: &Budget) {
        let (matrix, group) = (self.matrix, self.group);
        budget.used_threads(map_in_order(
            budget.settings().cores().min(solutions.len()),
            solutions.iter().take_while(|_| budget.goes_on()),
            || (group.graph.clone(), GraphSearch::default()),
            |(graph, search), solution| {
                graph.mark(matrix, solution.options(), &[]);
                let is_whole = search.run(&graph.graph, Wanted::Form, |_| budget.goes_on());
                budget.add_work(0, search.ticks());
                is_whole.then(|| {
                    (solution, search.form(&graph.graph), search.group_order(), search.ticks())
                })
            },
            |class| {
                let Some((solution, form, fixing, ticks)) = class.filter(|_| !self.is_over())
                else {
                    return ControlFlow::Break(());
                };
                if self.forms.contains(&form) {
                    self.wasted += ticks;
                } else {
                    let size = group.order() / fixing;
                    self.has_broken = (self.visit)(Some((solution.clone(), &size))).is_break();
                    self.classified += size;
                    self.bytes_left =
                        self.bytes_left.and_then(|it| it.checked_sub(CLASS_BYTES + form.bytes()));
                    self.forms.insert(form);
                }
                ControlFlow::Continue(())
            },
        ));
    }
}
