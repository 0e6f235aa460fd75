//! Algorithm X (Knuth, "Dancing links", 2000): pick the item with the fewest options, try each of
//! them, undo.
//!
//! The recursion is a stack of [`Level`]s, so a search has no limit of depth, can pause at any node,
//! and can give its untried branches away. [`Search::advance`] is the whole algorithm. The other
//! modules here only make it faster.
//!
//! Invariant: each solution that has not been reported lies in exactly one place. That is below the
//! current node, in an untried branch of a level, or in a cube on the agenda of the restarts.

mod bounding;
mod cubes;
mod estimator;
mod neighbourhood;
mod order;
mod position;
mod proof_log;
mod restarts;
mod setup;
mod sweep;
mod switching;

use crate::bits::SlicedSearch;
use crate::problem::{ItemId, OptionId};
use crate::representation::{Degree, SETTLED};
use crate::run::{Counters, Event, PolicyRng, Step, Tracer};
use bounding::{Bounded, Pruner};
pub(crate) use cubes::{Cube, OpenCubes};
pub(crate) use estimator::Estimator;
pub(crate) use neighbourhood::NeighbourhoodSearch;
pub(crate) use position::{Choice, Position, Savepoint};
pub(crate) use proof_log::Logged;
use restarts::Restarts;
pub(crate) use sweep::Sweep;
use switching::SubtreeSize;
pub(crate) use switching::SwitchingHeuristic;

/// The ticks that a node takes in this module, besides those in its representation.
const NODE_TICKS: u64 = 150;

/// A node that branches on an item. Each branch takes one of the item's live options, which is
/// then given up for the later branches; so no solution is found twice, whatever the multiplicities.
#[derive(Clone, Copy, Debug)]
struct Level {
    item: ItemId,
    /// The option being tried and the way back from it, if another branch may follow.
    trial: Option<(OptionId, Savepoint)>,
    /// The branches that were left, with this one.
    left: Degree,
    root: SubtreeRoot,
}

/// How things stood at the root of a subtree.
#[derive(Clone, Copy, Debug)]
struct SubtreeRoot {
    degree: Degree,
    live: usize,
    size: SubtreeSize,
    /// False once a part has been given away: the rest would mislead the forecasts.
    is_whole: bool,
}

#[derive(Clone, Copy, Debug)]
enum Phase {
    /// At a new node.
    Choose,
    /// Below a node whose subtree is being bit-sliced.
    Sliced(SubtreeRoot),
    /// At the end of a subtree.
    Backtrack,
    /// At the root, during a restart.
    Probing,
}

/// One thread's search of one subproblem after another.
pub(crate) struct Search {
    position: Position,
    root: Savepoint,
    levels: Vec<Level>,
    phase: Phase,
    sliced: SlicedSearch,
    /// The counters' solutions when the bit-sliced search began.
    solutions_before_sliced: u64,
    heuristic: SwitchingHeuristic,
    restarts: Restarts,
    /// Present while the best solutions are sought.
    pruner: Option<Pruner>,
    tracer: Option<Tracer>,
    /// Present while a proof is written.
    log: Option<Vec<Logged>>,
    rng: PolicyRng,
    wide_nodes: u64,
    /// The counters' ticks when the current node was begun.
    node_start: u64,
    pub(crate) counters: Counters,
}

impl Search {
    /// Searches until the counters call a pause, or returns true at the end of the subproblem.
    pub(crate) fn advance(&mut self) -> bool {
        while !self.is_exhausted() {
            if self.counters.pause_is_due() {
                return false;
            }
            self.phase = match self.phase {
                Phase::Choose => match self.position.choose(&mut self.counters.ticks) {
                    Choice::Solved => self.solved(),
                    Choice::DeadEnd(item) => self.dead_end(item),
                    Choice::Forced(item) => self.force(item),
                    Choice::Branch(item, degree) => self.branch(item, degree),
                },
                Phase::Backtrack => self.backtrack(),
                Phase::Sliced(root) => self.sliced(root),
                Phase::Probing => self.probe(),
            };
        }
        true
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        matches!(self.phase, Phase::Backtrack)
            && self.levels.is_empty()
            && self.restarts.agenda.is_empty()
    }

    fn solved(&mut self) -> Phase {
        self.counters.solution(self.position.chosen.iter().copied());
        self.record(Logged::Solution);
        self.leaf(Event::Solution)
    }

    fn dead_end(&mut self, item: ItemId) -> Phase {
        self.position.weights.fail(item);
        self.leaf(Event::DeadEnd(item))
    }

    fn force(&mut self, item: ItemId) -> Phase {
        let option = self.position.forced_option(item);
        self.trace(Event::Forced(item, option));
        self.descend(Some(option))
    }

    fn branch(&mut self, item: ItemId, degree: Degree) -> Phase {
        match self
            .pruner
            .as_mut()
            .map(|pruner| pruner.inspect(&mut self.position, &mut self.counters.ticks))
        {
            Some(Bounded::Hopeless) => return self.leaf(Event::Pruned),
            Some(Bounded::Narrowed) => return Phase::Choose,
            Some(Bounded::Open) | None => {}
        }
        let live = self.position.live().live_count();
        let root = SubtreeRoot { degree, live, size: self.size(), is_whole: true };
        if let Some(phase) = self.switch(root) {
            return phase;
        }
        self.trace(Event::Branch(item, degree));
        self.try_branch(item, degree, SubtreeRoot { size: self.size(), ..root })
    }

    /// Opens a level, and takes the first of the branches that its item has left.
    fn try_branch(&mut self, item: ItemId, degree: Degree, root: SubtreeRoot) -> Phase {
        let option = match &mut self.pruner {
            Some(pruner) => pruner.cheapest(&self.position, item, &mut self.counters.ticks),
            None => self.position.live().first(item),
        };
        let trial = option.filter(|_| degree > 1).map(|option| (option, self.position.save()));
        self.levels.push(Level { item, trial, left: degree, root });
        trial.inspect(|&(option, _)| self.record(Logged::Try(option)));
        self.trace(option.map_or(Event::NoMore(item), Event::Try));
        self.descend(option)
    }

    fn descend(&mut self, option: Option<OptionId>) -> Phase {
        self.node_start = self.counters.ticks;
        self.counters.nodes += 1;
        self.wide_nodes += 1;
        self.counters.ticks +=
            NODE_TICKS + option.map_or(0, |option| self.position.include(option));
        Phase::Choose
    }

    fn backtrack(&mut self) -> Phase {
        if self.restart_is_due() {
            return self.restart(Vec::new());
        }
        let Some(level @ Level { item, trial, root, .. }) = self.levels.pop() else {
            return self.next_cube();
        };
        let Some((option, mark)) = trial else { return self.finish(root) };
        self.position.restore(mark);
        self.position.exclude(option);
        self.record(Logged::GiveUp);
        if let Some(pruner) = &mut self.pruner {
            // Without its cheapest option the node has a higher bound, so it counts as new.
            pruner.moved();
            self.levels.push(Level { trial: None, ..level });
            return Phase::Choose;
        }
        match self.position.degree(item) {
            SETTLED => self.try_branch(item, 1, root),
            degree => self.try_branch(item, degree, root),
        }
    }

    fn finish(&mut self, root: SubtreeRoot) -> Phase {
        if root.is_whole {
            self.heuristic.record(root.live, self.size().since(root.size));
        }
        Phase::Backtrack
    }

    fn size(&self) -> SubtreeSize {
        SubtreeSize {
            nodes: self.counters.nodes,
            wide_nodes: self.wide_nodes,
            ticks: self.counters.ticks,
        }
    }

    fn leaf(&self, event: Event) -> Phase {
        self.trace(event);
        Phase::Backtrack
    }

    pub(crate) fn is_traced(&self) -> bool {
        self.tracer.is_some()
    }

    fn trace(&self, event: Event) {
        if let Some(tracer) = &self.tracer {
            tracer(&Step { matrix: &self.position.matrix, depth: self.levels.len(), event });
        }
    }
}
