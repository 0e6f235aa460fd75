//! A run through the steps and back, for the questions that need more than a count.
//!
//! The way back needs each layer again. When they take too much memory, every other one is dropped,
//! to be made again from the one before it.

use std::sync::Arc;

use super::expansion::{Expander, NextLayer, Resources};
use super::layer::{Layer, Portion, share_done};
use super::plan::Plan;
use super::row::Weight;
use super::transition::Transition;
use super::work::Work;
use crate::run::{Budget, Stop};

/// What is done on the way back.
pub(super) trait Query {
    /// What is known about the rows of one layer.
    type Findings;

    const WEIGHT: Weight = Weight::Ways;

    /// The findings about rows that have taken every step, or about an empty layer.
    fn at_end(&mut self, layer: &Layer) -> Self::Findings;

    /// Findings about none of a layer's rows.
    fn blank(&self, layer: &Layer) -> Self::Findings;

    /// Adds the findings about some rows to `own`, given those about their children.
    fn step_back(
        &mut self,
        step: &Transition<'_>,
        rows: (&Layer, &Portion),
        children: &mut Self::Findings,
        own: &mut Self::Findings,
        threads: usize,
    ) -> Work;
}

/// The rows of one bucket that are taken back at a time.
const BATCH_ROWS: usize = 1 << 12;
/// Of n layers, about √n are enough to make each of the others only once more. So many times that are
/// kept, or any number in so many bytes.
const KEPT_LAYERS: usize = 8;
const SMALL_BYTES: usize = 32 << 20;

/// The layer before one step. Its rows before `taken` are done with, those of `taken` have made the
/// next layer, and those of `todo` wait.
#[derive(Debug)]
struct StoredLayer<F> {
    /// None while it is dropped.
    layer: Option<Layer>,
    taken: Portion,
    todo: Portion,
    findings: Option<F>,
}

impl<F> StoredLayer<F> {
    fn new(layer: Layer) -> Self {
        let todo = layer.whole();
        Self { taken: vec![0..0; todo.len()], todo, layer: Some(layer), findings: None }
    }

    fn bytes(&self) -> usize {
        self.layer.as_ref().map_or(0, Layer::bytes)
    }

    fn is_spent(&self) -> bool {
        self.todo.iter().all(|rows| rows.is_empty())
    }
}

/// Takes a query through a plan and back, within the limits of the run.
pub(super) fn answer<Q: Query>(plan: &Arc<Plan>, query: Q, budget: &Budget) -> Result<Q, Stop> {
    let mut pass = BackwardPass::new(Arc::clone(plan), Resources::of(budget.settings()), query);
    while !pass.is_finished() {
        budget.check()?;
        let work = pass.advance();
        budget.add_work(work.nodes, work.ticks);
        budget.used_threads(work.threads);
    }
    Ok(pass.query)
}

#[derive(Debug)]
pub(super) struct BackwardPass<Q: Query> {
    query: Q,
    plan: Arc<Plan>,
    expander: Expander,
    /// One for each step so far.
    levels: Vec<StoredLayer<Q::Findings>>,
    /// The bytes of their layers, and how many those must be before more are dropped.
    held: usize,
    drop_at: usize,
    /// The bytes of the largest layer so far.
    largest: usize,
    /// The layer that is being made.
    next: Option<NextLayer>,
    /// On the way back, the findings about the layer after so many steps.
    known: Option<(usize, Q::Findings)>,
    /// While layers are made again, the rows that waited at the level where that began.
    resumed: Option<Portion>,
}

impl<Q: Query> BackwardPass<Q> {
    pub(super) fn new(plan: Arc<Plan>, mut resources: Resources, query: Q) -> Self {
        resources.allowance.measure();
        let first = StoredLayer::new(Layer::first(&plan, Q::WEIGHT, resources.policy.hash_mask()));
        let (expander, held) = (Expander::new(resources), first.bytes());
        Self {
            query,
            plan,
            expander,
            levels: vec![first],
            held,
            drop_at: 0,
            largest: 0,
            next: None,
            known: None,
            resumed: None,
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.levels.is_empty()
    }

    /// On the way forward, the current step and the share of it that is done.
    pub(super) fn place(&self) -> Option<(usize, f64)> {
        let top = self.levels.last().filter(|_| self.known.is_none())?;
        Some((self.levels.len() - 1, share_done(&top.todo, top.layer.as_ref()?.len())))
    }

    pub(super) fn bytes(&self) -> usize {
        self.held
    }

    /// The query, and its findings about the first layer once it has finished.
    pub(super) fn findings(&mut self) -> Option<(&mut Q, &mut Q::Findings)> {
        Some((&mut self.query, &mut self.known.as_mut().filter(|it| it.0 == 0)?.1))
    }

    /// Does one batch.
    pub(super) fn advance(&mut self) -> Work {
        match self.known.take_if(|(steps, _)| *steps == self.levels.len()) {
            Some((_, findings)) => self.back(findings),
            None => self.forward(),
        }
    }

    fn forward(&mut self) -> Work {
        let (steps, is_again) = (self.levels.len(), self.known.is_some());
        // The findings about a layer take about twice its room.
        let room = if is_again { usize::MAX } else { self.expander.room(self.held) / 2 };
        let (step, level) = (self.plan.step(steps - 1), &mut self.levels[steps - 1]);
        let layer = level.layer.as_mut().expect("the top is never dropped on the way forward");
        self.held -= layer.bytes();
        let rows = level.todo.iter().map(|rows| rows.len()).sum();
        let mut next = self
            .next
            .take()
            .unwrap_or_else(|| self.expander.begin(&self.plan, steps - 1, layer, rows, room));
        self.held += layer.bytes();
        let work = self.expander.expand(&step, layer, &mut level.todo, &mut next, u64::MAX);
        level.taken.iter_mut().zip(&level.todo).for_each(|(taken, todo)| taken.end = todo.start);
        if !level.is_spent() && (is_again || !next.is_full()) {
            self.next = Some(next);
            return work;
        }

        level.todo = self.resumed.take().unwrap_or_else(|| level.todo.clone());
        let mut next = next.layer;
        if steps == self.plan.len() || next.len() == 0 {
            self.known = Some((steps, self.query.at_end(&next)));
        } else {
            next.seal();
            self.held += next.bytes();
            self.largest = self.largest.max(next.bytes());
            self.levels.push(StoredLayer::new(next));
            self.thin_out();
        }
        work
    }

    fn back(&mut self, mut children: Q::Findings) -> Work {
        let steps = self.levels.len();
        let level = &mut self.levels[steps - 1];
        let Some(layer) = &level.layer else {
            self.known = Some((steps, children));
            self.go_again();
            return Work::default();
        };
        if level.taken.iter().all(|rows| rows.is_empty()) {
            // The layer has just been made again, so all its rows had been taken.
            level.taken = std::mem::replace(&mut level.todo, vec![0..0; level.taken.len()]);
        }
        let batch: Portion = level
            .taken
            .iter()
            .map(|rows| rows.start..rows.end.min(rows.start + BATCH_ROWS))
            .collect();
        level.taken.iter_mut().zip(&batch).for_each(|(taken, batch)| taken.start = batch.end);
        let own = level.findings.get_or_insert_with(|| self.query.blank(layer));
        let threads = self.expander.threads(batch.iter().map(|rows| rows.len()).sum());
        let step = self.plan.step(steps - 1);
        let work = self.query.step_back(&step, (layer, &batch), &mut children, own, threads);

        if level.taken.iter().any(|rows| !rows.is_empty()) {
            self.known = Some((steps, children));
        } else if level.is_spent() {
            self.held -= level.bytes();
            self.drop_at = self.drop_at.min(self.held);
            self.known = self.levels.pop().and_then(|level| Some((steps - 1, level.findings?)));
        }
        work
    }

    /// Goes back to the last layer that was kept, to make the dropped ones after it again.
    fn go_again(&mut self) {
        while self.levels.pop_if(|level| level.layer.is_none()).is_some() {}
        let level = self.levels.last_mut().expect("the first layer is never dropped");
        self.resumed = Some(std::mem::replace(&mut level.todo, level.taken.clone()));
    }

    /// Drops every other layer that was taken in one portion, if memory is short.
    fn thin_out(&mut self) {
        let top = self.levels.len() - 1;
        let ample = (KEPT_LAYERS * top.isqrt() * self.largest).max(SMALL_BYTES);
        if self.held <= self.drop_at.max(ample.min(self.expander.resources.allowance.bytes / 2)) {
            return;
        }
        let is_idle = |level: &&mut StoredLayer<_>| {
            level.layer.is_some() && level.is_spent() && level.findings.is_none()
        };
        for level in self.levels[1..top].iter_mut().rev().filter(is_idle).step_by(2) {
            self.held -= level.bytes();
            level.layer = None;
        }
        self.drop_at = self.held + self.held / 16;
    }
}
