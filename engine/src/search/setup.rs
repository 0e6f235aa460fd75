//! Making a search, and moving subproblems into it and out of it.

use std::sync::Arc;

use super::handover::Sweeps;
use super::{
    Backend, Handover, Origin, Position, Pruner, Restarts, Search, State, Tracer, Whims, order,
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
        self.restarts.current.forced.clone_from(&subproblem.forced);
        self.restarts.current.forbidden.clone_from(&subproblem.forbidden);
        self.state = self.enter_current();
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

    /// Gives up a large part of what is left, for another search to do.
    pub(crate) fn give_away(&mut self) -> Option<Subproblem> {
        let from_levels = |search: &mut Self| {
            search.take_oldest_branches().or_else(|| search.restarts.agenda.pop())
        };
        let piece = match self.state {
            // The lookahead is about to narrow the agenda.
            State::Lookahead => None,
            State::Choose | State::Backtrack => from_levels(self),
            State::Sweep(origin) => from_levels(self).or_else(|| self.take_from_sweep(origin)),
        };
        self.restarts.has_shared |= piece.is_some();
        piece
    }

    fn take_from_sweep(&mut self, origin: Origin) -> Option<Subproblem> {
        let part = if self.sweep.waiting() > 1 { self.sweep.give_away()? } else { return None };
        self.levels.iter_mut().for_each(|level| level.origin.is_whole = false);
        self.state = State::Sweep(Origin { is_whole: false, ..origin });
        Some(self.position.within(part))
    }

    /// Takes the untried branches of the level nearest the root that has any.
    pub(super) fn take_oldest_branches(&mut self) -> Option<Subproblem> {
        let depth = self.levels.iter().position(|level| level.trial.is_some())?;
        self.levels[..=depth].iter_mut().for_each(|level| level.origin.is_whole = false);
        let (option, mark) = self.levels[depth].trial.take()?;
        Some(self.position.subproblem_at(mark).forbid([option]))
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
        if self.position.enter(&self.restarts.current) { State::Choose } else { State::Backtrack }
    }
}
