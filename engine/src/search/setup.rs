//! Making a search, and moving subproblems into it and out of it.

use std::sync::Arc;

use super::switching::Slicing;
use super::{Cube, Phase, Position, Pruner, Restarts, Search, SwitchingHeuristic, bounding, order};
use crate::bits::SlicedSearch;
use crate::cost::{Effort, Pricing};
use crate::problem::{Matrix, Subproblem};
use crate::run::{Counters, Method};

impl Search {
    pub(crate) fn new(matrix: &Arc<Matrix>, method: &Method) -> Self {
        let order = order::options(matrix, method.seed);
        let (heuristic, mut rng) =
            (SwitchingHeuristic::new(matrix, method.backend), method.policy.rng());
        let on_links = rng.flag(!heuristic.suits_bits_at_root(matrix, order.len()));
        let mut position = Position::new(matrix, order, on_links, method.instructions);
        Self {
            root: position.save(),
            position,
            levels: Vec::new(),
            phase: Phase::Backtrack,
            sliced: SlicedSearch::new(method),
            solutions_before_sliced: 0,
            heuristic,
            restarts: Restarts::default(),
            pruner: None,
            tracer: method.tracer.clone().filter(|_| matrix.has_names()),
            log: None,
            rng,
            wide_nodes: 0,
            node_start: 0,
            counters: Counters::default(),
        }
    }

    /// Prepares for a new run, which will not depend on earlier ones. With `listing`, solutions are
    /// kept as well as counted. With `pricing`, some of those past its cutoff are skipped.
    pub(crate) fn reset(&mut self, listing: bool, pricing: Option<&Pricing>) {
        self.counters.reset(listing);
        self.log = None;
        self.pruner = pricing.cloned().map(Pruner::new);
        self.position.use_weights(false);
        self.position.weights.clear();
        // Bit-sliced searches and restarts take an order that no transcript could follow.
        self.heuristic.reset(match (&self.tracer, pricing) {
            (Some(_), _) => Slicing::Never,
            (None, Some(_)) => Slicing::Attempted,
            (None, None) => Slicing::Forecast,
        });
        let is_free = self.tracer.is_none() && pricing.is_none();
        self.schedule_restarts(is_free);
    }

    /// Drops what is left of the last subproblem, and starts on this one.
    pub(crate) fn start(&mut self, subproblem: &Subproblem) {
        self.abandon();
        let current = &mut self.restarts.current;
        current.subproblem.forced.clone_from(&subproblem.forced);
        current.subproblem.forbidden.clone_from(&subproblem.forbidden);
        current.share = 1.0;
        self.phase = self.enter_current();
    }

    /// The same for some cubes, which are searched from the last to the first.
    pub(crate) fn take_up(&mut self, cubes: impl IntoIterator<Item = Cube>) {
        self.abandon();
        self.restarts.agenda.extend(cubes);
    }

    /// Drops what is left of the last subproblem.
    pub(crate) fn abandon(&mut self) {
        self.restarts.agenda.clear();
        self.levels.clear();
        self.phase = Phase::Backtrack;
    }

    /// Finds good prices for a subproblem, and returns the scaled bound that they give.
    pub(crate) fn price(&mut self, subproblem: &Subproblem, pricing: &mut Pricing) -> i64 {
        self.start(subproblem);
        bounding::bound(pricing, &mut self.position, Effort::Root).0
    }

    pub(super) fn next_cube(&mut self) -> Phase {
        self.restarts.current = self.restarts.agenda.pop().expect("the search is not exhausted");
        self.enter_current()
    }

    pub(super) fn enter_current(&mut self) -> Phase {
        self.levels.clear();
        self.pruner.iter_mut().for_each(Pruner::moved);
        self.position.restore(self.root);
        self.root = self.position.save();
        self.node_start = self.counters.ticks;
        if self.position.enter(&self.restarts.current.subproblem) {
            Phase::Choose
        } else {
            Phase::Backtrack
        }
    }
}
