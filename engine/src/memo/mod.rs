//! The memo, which answers without listing, since it solves each remaining problem only once.
//!
//! It has two ways. The [frontier](crate::frontier) programme goes along a line of items, and is by far
//! the quicker for each state. The [decomposition](crate::decomposition) goes along a tree, which may have
//! far fewer states. They share the time by their forecasts. What the memo does depends on the problem
//! and the memory alone, not on the threads or on its turns.

mod diagram;
mod saving;
mod sharding;

use std::sync::Arc;

use num_bigint::BigUint;

use crate::cost::{Distribution, Measure};
use crate::decomposition::{Circuit, Decomposer, Elimination};
use crate::frontier::{Basis, Findings, Replanner, Resources, Work};
use crate::problem::Matrix;
use crate::run::Budget;
pub(crate) use diagram::Diagram;
pub(crate) use sharding::is_indivisible;

/// A tree is looked for if that takes less than this share of the line's forecast.
const ELIMINATION_SHARE: f64 = 0.02;
/// A pass in portions loses merges. It is taken to be slower by this power of the memory that it lacks.
const SLOWING_POWER: f64 = 1.5;
/// The most ticks that the tree gets for each of the line's.
const MAX_TREE_SHARE: f64 = 16.0;

#[derive(Debug)]
enum Tree {
    Unknown,
    Planned(Elimination),
    /// With its forecast.
    Searching(Box<Decomposer>, f64),
    GivenUp,
}

/// What the quicker of the two ways has left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MemoForecast {
    pub(crate) ticks: f64,
    /// How many times as long it should take for lack of memory.
    pub(crate) slowing: f64,
    pub(crate) basis: Basis,
    /// About how many nodes a search in the line's order would make for each of the line's.
    pub(crate) compression: f64,
}

#[derive(Debug)]
pub(crate) struct Memoiser {
    matrix: Arc<Matrix>,
    resources: Resources,
    pub(crate) line: Replanner,
    tree: Tree,
    /// The ticks of the tree, and those of both.
    on_tree: u64,
    pub(crate) spent: u64,
    /// Present once it has finished.
    pub(crate) diagram: Option<Diagram>,
    /// What the line has found, in a count by cost.
    by_cost: Distribution,
}

impl Memoiser {
    /// For a [component](crate::reduction::Component), or several that are joined.
    pub(crate) fn new(matrix: &Arc<Matrix>, measure: Measure, resources: Resources) -> Self {
        Self {
            matrix: Arc::clone(matrix),
            resources,
            line: Replanner::new(matrix, measure, resources),
            tree: Tree::Unknown,
            on_tree: 0,
            spent: 0,
            diagram: None,
            by_cost: Distribution::default(),
        }
    }

    /// Plans a count for up to so many ticks, and starts on neither way.
    pub(crate) fn planned(
        matrix: &Arc<Matrix>,
        resources: Resources,
        ticks: u64,
        budget: &Budget,
    ) -> Self {
        let mut memo = Self::new(matrix, Measure::Count, resources);
        memo.line.plan_for(ticks);
        while memo.line.is_planning() && memo.line.next_ticks() <= Some(ticks) && budget.goes_on() {
            memo.spent += memo.advance_line(0).ticks;
        }
        if Elimination::making_ticks(matrix) <= ticks {
            memo.spent += memo.advance_tree(0).ticks;
        }
        budget.add_work(0, memo.spent);
        memo
    }

    /// The ticks of the next step if it cannot pause, or else 0. None once it has finished or given up.
    pub(crate) fn next_ticks(&self) -> Option<u64> {
        match &self.tree {
            _ if self.diagram.is_some() => None,
            _ if !self.is_trees_turn() => self.line.next_ticks(),
            Tree::Unknown => Some(Elimination::making_ticks(&self.matrix)),
            _ => Some(0),
        }
    }

    pub(crate) fn forecast(&self) -> MemoForecast {
        let (on_line, on_tree) = (self.line.ticks_left(), self.tree_ticks_left());
        let line = self.line.chosen().map(|(_, it)| (it.basis, it.compression));
        let (basis, compression) = line.unwrap_or((Basis::Guess, 1.0));
        let basis = if on_tree < on_line { Basis::Bound } else { basis };
        let bytes = self.measured_bytes().filter(|_| on_line <= on_tree).unwrap_or(0.0);
        let slowing = (bytes / self.resources.allowance.bytes as f64)
            .powf(SLOWING_POWER)
            .min(compression)
            .max(1.0);
        MemoForecast { ticks: on_line.min(on_tree), slowing, basis, compression }
    }

    /// The nodes and the bytes that the quicker way should take, before either has started.
    pub(crate) fn size(&self) -> Option<(f64, f64)> {
        match &self.tree {
            Tree::Planned(tree) if tree.ticks < self.line.ticks_left() => {
                Some((tree.nodes, tree.bytes()))
            }
            _ => self.line.chosen().map(|(_, forecast)| (forecast.nodes(), forecast.bytes)),
        }
    }

    /// The line's compression, if it is the quicker way and has outgrown the memory.
    pub(crate) fn compression_if_spilled(&self) -> Option<f64> {
        self.line
            .compression_if_spilled()
            .filter(|_| self.line.ticks_left() <= self.tree_ticks_left())
    }

    /// The share of the work that is done, by the forecast.
    pub(crate) fn share_done(&self) -> f64 {
        let done = self.line.ticks_done().max(self.on_tree) as f64;
        done / (done + self.forecast().ticks + 1.0)
    }

    /// The solutions that it has shown there to be: all, once a count has finished.
    pub(crate) fn proved(&self) -> &BigUint {
        match &self.diagram {
            Some(Diagram::Circuit(circuit)) => circuit.count(),
            _ => self.line.proved(),
        }
    }

    /// Takes a step, and adds its work to the budget.
    pub(crate) fn advance(&mut self, budget: &Budget) {
        let most = budget.nodes_left();
        let work =
            if self.is_trees_turn() { self.advance_tree(most) } else { self.advance_line(most) };
        self.spent += work.ticks;
        budget.add_work(work.nodes, work.ticks);
        budget.used_threads(work.threads);
        budget.used_bytes(self.line.bytes() + self.tree_bytes());
    }

    fn advance_line(&mut self, most: u64) -> Work {
        let (work, findings) = self.line.advance(most);
        self.resources.allowance.hold(self.measured_bytes().unwrap_or(0.0) as usize);
        match findings {
            Some(Findings::Counted(plan, by_cost)) => {
                (self.diagram, self.by_cost) = (Some(Diagram::Plan(plan)), by_cost)
            }
            Some(Findings::Best(solutions)) => {
                let mut circuit = Circuit::default();
                circuit.add_list(solutions);
                self.diagram = Some(Diagram::Best(Arc::new(circuit)));
            }
            None => return work,
        }
        self.tree = Tree::GivenUp;
        work
    }

    fn advance_tree(&mut self, most: u64) -> Work {
        let mut work = Work::of_ticks(0);
        self.tree = match std::mem::replace(&mut self.tree, Tree::GivenUp) {
            Tree::Unknown => {
                work.ticks = Elimination::making_ticks(&self.matrix);
                Elimination::new(&self.matrix).map_or(Tree::GivenUp, Tree::Planned)
            }
            Tree::Planned(tree) => {
                let ticks = tree.ticks;
                Tree::Searching(
                    Box::new(Decomposer::new(&self.matrix, tree, self.resources.instructions)),
                    ticks,
                )
            }
            Tree::Searching(mut search, forecast) => {
                let before = search.ticks;
                let circuit = search.advance();
                (work.nodes, work.ticks) = (most.min(1), search.ticks - before);
                self.resources.allowance.hold(search.bytes);
                let fits = search.bytes + self.line.bytes() <= self.resources.allowance.bytes;
                self.diagram = circuit.map(|circuit| Diagram::Circuit(Arc::new(circuit)));
                if fits && self.diagram.is_none() {
                    Tree::Searching(search, forecast)
                } else {
                    Tree::GivenUp
                }
            }
            Tree::GivenUp => Tree::GivenUp,
        };
        self.on_tree += work.ticks;
        work
    }

    fn is_trees_turn(&self) -> bool {
        let (on_line, left) = ((self.spent - self.on_tree) as f64, self.line.ticks_left());
        let share = match &self.tree {
            Tree::GivenUp => return false,
            _ if self.line.next_ticks().is_none() => return true,
            Tree::Unknown => {
                let ticks =
                    self.resources.policy.threshold(Elimination::making_ticks(&self.matrix));
                return on_line >= ticks as f64 && ticks as f64 <= ELIMINATION_SHARE * left;
            }
            _ => (left / self.tree_ticks_left()).min(MAX_TREE_SHARE),
        };
        (self.on_tree as f64) < self.resources.policy.tree_share(share) * on_line
    }

    fn tree_ticks_left(&self) -> f64 {
        match &self.tree {
            Tree::Planned(tree) => tree.ticks,
            Tree::Searching(search, forecast) => {
                (forecast - search.ticks as f64).max(search.ticks as f64)
            }
            Tree::Unknown | Tree::GivenUp => f64::INFINITY,
        }
    }

    /// The line's memory, if its forecast can be trusted on that.
    fn measured_bytes(&self) -> Option<f64> {
        self.line.chosen().filter(|(_, it)| it.basis == Basis::Measured).map(|(_, it)| it.bytes)
    }

    fn tree_bytes(&self) -> usize {
        if let Tree::Searching(search, _) = &self.tree { search.bytes } else { 0 }
    }
}
