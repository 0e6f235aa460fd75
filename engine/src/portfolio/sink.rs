//! Where strategies report their solutions and their proof lines.
//!
//! Two strategies may find the same solution, and the asker must get it once. So the sink remembers
//! all solutions of the other strategies, and the lead's for as long as it takes any from those.
//!
//! Invariant: a solution that is not passed on is a repeat, or the sink is done, or the strategy that
//! found it is told so.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use foldhash::HashSet;

use super::tuning::FEW_SOLUTIONS;
use crate::problem::Solution;
use crate::proof::Writer;
use crate::run::{Budget, Stop};

/// The most solutions that wait in a thread to be handed over, and in a queue to be taken.
const MAX_WAITING: u128 = 256;
const MAX_QUEUED: u128 = 8192;

/// Receives the solutions of a run, one at a time. It returns `None` for one that does not count.
type Visitor<'a> = &'a mut (dyn FnMut(Solution) -> Option<ControlFlow<()>> + Send + 'a);

#[derive(Default)]
pub(crate) struct Sink<'a> {
    /// A listing has a visitor or a queue, and a count has neither.
    visitor: Option<Visitor<'a>>,
    queue: Option<VecDeque<Solution>>,
    pub(crate) proof: Option<&'a mut Writer>,
    limit: Option<u64>,
    is_closed: bool,
    /// Whether the run goes on after a visitor has broken.
    spares_run: bool,
    /// The solutions that count. A thread adds less than 2⁶⁴ at a pause, so 128 bits are enough.
    count: u128,
    /// The different solutions, whether or not they count.
    distinct: u64,
    by_lead: u128,
    by_others: u64,
    /// How many more the lead may find before the others are refused, if not the usual number.
    margin: Option<u64>,
    seen: HashSet<Solution>,
}

impl<'a> Sink<'a> {
    pub(crate) fn counting(limit: Option<u64>) -> Self {
        Self { limit, ..Self::default() }
    }

    pub(crate) fn visiting(limit: Option<u64>, visitor: Visitor<'a>) -> Self {
        Self { limit, visitor: Some(visitor), ..Self::default() }
    }

    /// The scheduler returns while solutions wait in this one, so that they can be [taken](Self::pop).
    pub(crate) fn queueing(limit: Option<u64>) -> Self {
        Self { limit, queue: Some(VecDeque::new()), ..Self::default() }
    }

    /// Leaves the listing to the lead as soon as it has found so many more solutions than the others.
    pub(crate) fn with_margin(self, solutions: u64) -> Self {
        Self { margin: Some(solutions), ..self }
    }

    /// A visitor that breaks ends only this task.
    pub(crate) fn without_halting(self) -> Self {
        Self { spares_run: true, ..self }
    }

    pub(crate) fn pop(&mut self) -> Option<Solution> {
        self.queue.as_mut()?.pop_front()
    }

    pub(crate) fn count(&self) -> u128 {
        self.count
    }

    pub(super) fn distinct(&self) -> u64 {
        self.distinct
    }

    pub(super) fn limit(&self) -> Option<u64> {
        self.limit
    }

    /// The solutions that the lead has found.
    pub(super) fn by_lead(&self) -> u128 {
        self.by_lead
    }

    pub(super) fn has_any(&self) -> bool {
        self.by_lead > 0 || self.by_others > 0
    }

    pub(super) fn is_listing(&self) -> bool {
        self.visitor.is_some() || self.queue.is_some()
    }

    /// Whether it takes no more solutions.
    pub(crate) fn is_done(&self) -> bool {
        self.is_closed || self.room() == 0
    }

    /// Whether the lead has left the other strategies so far behind that theirs are refused.
    pub(super) fn is_outrun(&self) -> bool {
        self.by_lead > u128::from(self.margin.unwrap_or(FEW_SOLUTIONS) + self.by_others)
    }

    pub(super) fn has_queued(&self) -> bool {
        self.queue.as_ref().is_some_and(|queue| !queue.is_empty())
    }

    /// Whether enough solutions wait to end a round for. The first comes at once, and later ones in
    /// growing batches.
    pub(super) fn has_batch(&self) -> bool {
        let queued = self.queue.as_ref().map_or(0, VecDeque::len) as u128;
        queued >= (self.count / 2).clamp(1, MAX_QUEUED)
    }

    /// The solutions that a thread may find before it must pause, in such batches too.
    pub(super) fn wanted_at_once(&self) -> u64 {
        let batch =
            if self.is_listing() { self.count.clamp(1, MAX_WAITING) as u64 } else { u64::MAX };
        batch.min(self.room())
    }

    pub(super) fn close(&mut self) {
        self.is_closed = true;
    }

    /// Counts solutions of the lead's that are not listed.
    pub(super) fn add(&mut self, solutions: u128) {
        self.by_lead += solutions;
        self.count = self.limit.map_or(self.by_lead, |limit| self.by_lead.min(limit.into()));
    }

    pub(super) fn report_from_lead(&mut self, solution: Solution, budget: &Budget) {
        self.by_lead += 1;
        let is_new = match self.is_outrun() {
            false => self.seen.insert(solution.clone()),
            true => self.by_others == 0 || !self.seen.contains(&solution),
        };
        if !self.is_done() {
            self.write(budget, |proof| proof.reach(&solution, is_new));
            is_new.then(|| self.pass_on(solution, budget));
        }
    }

    /// False if the solution is refused. The strategy can then never claim to have listed all.
    pub(super) fn report(&mut self, solution: Solution, budget: &Budget) -> bool {
        if self.is_done() || self.is_outrun() {
            return false;
        }
        self.by_others += 1;
        if self.is_listing() && self.seen.insert(solution.clone()) {
            self.write(budget, |proof| proof.list(&solution));
            self.pass_on(solution, budget);
        }
        true
    }

    /// Adds to the proof, if one is wanted. A failure ends the run, and the writer keeps its cause.
    pub(super) fn write(&mut self, budget: &Budget, write: impl FnOnce(&mut Writer)) {
        if let Some(proof) = &mut self.proof {
            write(proof);
            proof.has_failed().then(|| budget.halt(Stop::Cancelled));
        }
    }

    fn pass_on(&mut self, solution: Solution, budget: &Budget) {
        self.distinct += 1;
        let flow = match (&mut self.visitor, &mut self.queue) {
            (Some(visit), _) => visit(solution),
            (None, Some(queue)) => {
                queue.push_back(solution);
                Some(ControlFlow::Continue(()))
            }
            (None, None) => None,
        };
        self.count += u128::from(flow.is_some());
        if flow.is_some_and(|flow| flow.is_break()) {
            self.close();
            (!self.spares_run).then(|| budget.halt(Stop::Cancelled));
        }
    }

    fn room(&self) -> u64 {
        self.limit.map_or(u64::MAX, |limit| limit - self.count as u64)
    }
}
