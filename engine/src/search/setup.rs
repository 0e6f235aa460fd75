//! Making a search, and moving subproblems into it and out of it.

use std::sync::Arc;

use super::handover::Sweeps;
use super::{
    Backend, Handover, Piece, Position, Pruner, Restarts, Search, State, Tracer, Whims, order,
    pruning,
};
use crate::bits::{Cpu, Instructions, Sweep};
use crate::cost::{Effort, Pricing};
use crate::ledger::Ledger;
use crate::meter::Meter;
use crate::problem::{Matrix, Subproblem};

/// The settings that shape a search without limiting it.
#[derive(Clone, Default)]
pub(crate) struct Method {
    pub(crate) backend: Backend,
    pub(crate) instructions: Instructions,
    pub(crate) seed: Option<u64>,
    pub(crate) tracer: Option<Tracer>,
    pub(crate) whims: Option<u64>,
}

impl Search {
    pub(crate) fn new(matrix: &Arc<Matrix>, method: &Method) -> Self {
        let order = order::options(matrix, method.seed);
        let cpu = Cpu::detect(method.instructions);
        let (handover, ledger) = (Handover::new(matrix, method.backend), Ledger::new(matrix));
        let mut whims = method.whims.map(Whims::new);
        let on_links = whims
            .as_mut()
            .map_or(!handover.suits_bits(order.len(), ledger.capacity()), Whims::coin);
        let mut position = Position::new(Arc::clone(matrix), ledger, order, on_links, cpu);
        Self {
            root: position.save(),
            position,
            levels: Vec::new(),
            state: State::Backtrack,
            sweep: Sweep::new(cpu),
            solutions_before_sweep: 0,
            handover,
            restarts: Restarts::default(),
            pruner: None,
            tracer: method.tracer.clone().filter(|_| matrix.has_names()),
            journal: None,
            whims,
            wide_nodes: 0,
            node_start: 0,
            meter: Meter::default(),
        }
    }

    /// Prepares for a new run, which will not depend on earlier ones. With `listing`, solutions are
    /// kept as well as counted. With `pricing`, some of those past its cutoff are skipped.
    pub(crate) fn reset(&mut self, listing: bool, pricing: Option<&Pricing>) {
        self.meter.reset(listing);
        self.journal = None;
        self.pruner = pricing.cloned().map(Pruner::new);
        self.position.use_weights(false);
        self.position.weights.clear();
        // Sweeps and restarts take an order that no transcript could follow.
        self.handover.reset(match (&self.tracer, pricing) {
            (Some(_), _) => Sweeps::Never,
            (None, Some(_)) => Sweeps::Attempted,
            (None, None) => Sweeps::Forecast,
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
        self.state = self.enter_current();
    }

    /// The same for some pieces, which are searched from the last to the first.
    pub(crate) fn take_up(&mut self, pieces: impl IntoIterator<Item = Piece>) {
        self.abandon();
        self.restarts.agenda.extend(pieces);
    }

    /// Drops what is left of the last subproblem.
    pub(crate) fn abandon(&mut self) {
        self.restarts.agenda.clear();
        self.levels.clear();
        self.state = State::Backtrack;
    }

    /// Finds good prices for a subproblem, and returns the scaled bound that they give.
    pub(crate) fn price(&mut self, subproblem: &Subproblem, pricing: &mut Pricing) -> i64 {
        self.start(subproblem);
        pruning::bound(pricing, &mut self.position, Effort::Root).0
    }

    pub(super) fn next_piece(&mut self) -> State {
        self.restarts.current = self.restarts.agenda.pop().expect("the search is not exhausted");
        self.enter_current()
    }

    pub(super) fn enter_current(&mut self) -> State {
        self.levels.clear();
        self.pruner.iter_mut().for_each(Pruner::moved);
        self.position.restore(self.root);
        self.root = self.position.save();
        self.node_start = self.meter.ticks;
        if self.position.enter(&self.restarts.current.subproblem) {
            State::Choose
        } else {
            State::Backtrack
        }
    }
}
