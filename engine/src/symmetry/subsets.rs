//! Using up a small group in one branching, even if no item is fixed by it.
//!
//! Every solution has an option of some item, so it meets one of those options' orbits. Take the first
//! orbit that it meets, and the subset of that orbit that it has. Subsets that a symmetry maps to each
//! other have equally many solutions, so one stands for all.
//!
//! For 16 queens and the first row, an orbit is eight squares of the border. Up to symmetry, 36 ways of
//! putting queens on the first such orbit are left.

use foldhash::HashSet;

use super::{Symmetries, Term};
use crate::problem::{Columns, ItemId, OptionId, Subproblem};
use crate::run::Budget;
use crate::search::{Choice, Position};

/// A branching must save this factor.
const LEAST_GAIN: f64 = 1.4;
/// The search would have branched better by itself, so its work grows with this power of the number of
/// terms. Over all items of a packing and of a word search, the powers were 0.2 and 0.5.
const TERMS_POWER: f64 = 0.3;
/// An item is passed over if it has more subsets than this.
const MAX_SUBSETS: usize = 20_000;
/// The ticks to find and keep one subset.
const SUBSET_TICKS: usize = 600;

/// Terms whose counts, each times its weight, add up to the count of the whole problem.
#[derive(Default)]
pub(crate) struct Branching {
    pub(crate) terms: Vec<Term>,
    /// A guess at the terms' nodes, and at those of all that they stand for, in units of the whole tree.
    nodes: f64,
    nodes_for_all: f64,
}

impl Branching {
    /// By what factor symmetry shortens it.
    pub(crate) fn gain(&self) -> f64 {
        if self.terms.is_empty() { f64::INFINITY } else { self.nodes_for_all / self.nodes }
    }

    /// A guess at its share of the plain search's work, if symmetry shortens it by some factor. Terms
    /// that are together larger than that search's tree have hardly narrowed anything.
    fn work(&self, gain: f64) -> f64 {
        (self.terms.len() as f64).powf(TERMS_POWER) * self.nodes.max(1.0).sqrt() / gain
    }
}

/// The best branching that it finds in about `most` ticks, for a group of some order and a search of
/// about `tree` nodes.
pub(crate) fn subset_terms(
    symmetries: &Symmetries,
    order: f64,
    tree: f64,
    most: u64,
    budget: &Budget,
) -> Option<Branching> {
    let (matrix, leaders) = (&symmetries.matrix, symmetries.orbits());
    let mut orbits = vec![Vec::new(); matrix.option_count()];
    matrix.options().for_each(|option| orbits[leaders[option.index()] as usize].push(option));
    let columns = Columns::new(matrix);
    // Large orbits go first, so that the options with more symmetry are left to small terms.
    let orbits_of = |item: ItemId| {
        let mut own = Vec::from_iter(
            columns.of(item).iter().map(|it| &orbits[leaders[it.index()] as usize][..]),
        );
        own.sort_unstable_by_key(|orbit| (!orbit.len(), orbit[0]));
        own.dedup();
        own
    };
    let needed = matrix.primary_items().filter(|&item| matrix.bounds(item).lower > 0);
    let mut candidates = Vec::from_iter(needed.map(orbits_of));
    candidates.sort_by(|one, other| (one.len(), one).cmp(&(other.len(), other)));
    candidates.dedup();

    let position = Position::whole(matrix, budget.settings().method.instructions);
    let tree = tree.clamp(2.0, 1e100);
    let mut walk = Walk {
        symmetries,
        order,
        position,
        tree,
        budget,
        most,
        ticks: 0,
        seen: HashSet::default(),
        bound: f64::INFINITY,
    };
    let mut best = None;
    for orbits in candidates {
        let gainful = walk.branch(&orbits).filter(|it| it.gain() >= LEAST_GAIN);
        if let Some(branching) = gainful.filter(|it| it.work(it.gain()) < walk.bound) {
            walk.bound = branching.work(branching.gain());
            best = Some(branching);
        }
        if walk.ticks > most
            || (orbits.len() as f64).powf(TERMS_POWER) / order > walk.bound
            || !budget.goes_on()
        {
            break;
        }
    }
    budget.add_work(0, walk.ticks);
    best
}

/// A search through the subsets of orbits.
struct Walk<'a> {
    symmetries: &'a Symmetries,
    order: f64,
    position: Position,
    tree: f64,
    budget: &'a Budget,
    most: u64,
    ticks: u64,
    /// The subsets that the current terms stand for.
    seen: HashSet<Vec<OptionId>>,
    /// The work of the best branching so far.
    bound: f64,
}

impl Walk<'_> {
    /// None if it has been given up.
    fn branch(&mut self, orbits: &[&[OptionId]]) -> Option<Branching> {
        let (root, mut branching) = (self.position.save(), Branching::default());
        self.seen.clear();
        let is_whole = orbits.iter().try_for_each(|orbit| self.extend(orbit, &mut branching));
        self.position.restore(root);
        is_whole.map(|()| branching)
    }

    /// Adds the terms that have one or more of some options, and then gives those options up.
    fn extend(&mut self, options: &[OptionId], branching: &mut Branching) -> Option<()> {
        for (place, &option) in options.iter().enumerate() {
            if !self.position.live().is_live(option) {
                continue;
            }
            let mark = self.position.save();
            self.ticks += self.position.include(option);
            self.extend(&options[place + 1..], branching)?;
            self.add_term(branching);
            self.position.restore(mark);
            self.position.exclude(option);
            let is_long = self.seen.len() > MAX_SUBSETS || self.ticks > self.most;
            if is_long || branching.work(self.order) >= self.bound || !self.budget.goes_on() {
                return None;
            }
        }
        Some(())
    }

    /// Adds the current position, unless it is like an earlier one.
    fn add_term(&mut self, branching: &mut Branching) {
        let (known, mut waiting) = (self.seen.len(), vec![self.position.chosen.clone()]);
        while let Some(mut subset) = waiting.pop() {
            subset.sort_unstable();
            if !self.seen.contains(&subset) {
                let images = self.symmetries.generators.iter();
                waiting.extend(images.map(|map| subset.iter().map(|&it| map.image(it)).collect()));
                self.seen.insert(subset);
            }
        }
        let weight = self.seen.len() - known;
        if weight == 0 {
            return;
        }
        let subproblem = self.position.within(Subproblem::new());
        self.ticks += (SUBSET_TICKS * weight + subproblem.len()) as u64;
        if !matches!(self.position.propagate(&mut self.ticks), Choice::DeadEnd(_)) {
            // The logarithm of a tree's size is taken to be in proportion to the live options.
            let live = self.position.live().live_count() as f64;
            let nodes = self.tree.powf(live / self.symmetries.matrix.option_count() as f64 - 1.0);
            branching.nodes += nodes;
            branching.nodes_for_all += nodes * weight as f64;
            branching.terms.push(Term { weight: weight.into(), subproblem });
        }
    }
}
