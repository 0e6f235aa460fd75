//! Where a search stands: the options taken and given up, and those still live.
//!
//! Invariant: the innermost dense sets (or the links, without any) hold exactly the live options.
//! Outer sets and the links stay as they were when the search left them.

use std::sync::Arc;

use fearless_simd::Level;
use rand::{Rng, RngExt};

use crate::bits::DenseSets;
use crate::links::Links;
use crate::problem::{ItemId, Matrix, OptionId, Subproblem};
use crate::representation::{CoverCounts, Degree, DomWdeg, Representation, UnitQueue};
use crate::run::Instructions;

/// What the live items call for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Choice {
    Solved,
    /// This item cannot get the covers that it needs.
    DeadEnd(ItemId),
    /// This item needs every option that it has.
    Forced(ItemId),
    /// No item has fewer branches than this one, which has two or more.
    Branch(ItemId, Degree),
}

/// A position to come back to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Savepoint {
    chosen: usize,
    excluded: usize,
    dense: usize,
    saved: usize,
}

/// The representations, from the outermost to the innermost.
#[derive(Debug)]
struct Representations {
    links: Option<Links>,
    /// The first `depth` are in use; the rest wait to be packed again.
    dense: Vec<DenseSets>,
    depth: usize,
}

impl Representations {
    #[inline]
    fn inner(&self) -> &dyn Representation {
        match (&self.links, self.depth) {
            (Some(links), 0) => links,
            _ => &self.dense[self.depth - 1],
        }
    }

    #[inline]
    fn inner_mut(&mut self) -> &mut dyn Representation {
        match (&mut self.links, self.depth) {
            (Some(links), 0) => links,
            _ => &mut self.dense[self.depth - 1],
        }
    }
}

#[derive(Debug)]
pub(crate) struct Position {
    pub(crate) matrix: Arc<Matrix>,
    pub(crate) counts: CoverCounts,
    pub(crate) chosen: Vec<OptionId>,
    pub(crate) weights: DomWdeg,
    excluded: Vec<OptionId>,
    units: UnitQueue,
    held: Representations,
    level: Level,
    /// The live options and the open items, as of the last call of [`Self::list`].
    pub(crate) options: Vec<OptionId>,
    pub(crate) items: Vec<ItemId>,
}

impl Position {
    /// The root, with the options of `order` live, on links or on bits.
    pub(crate) fn new(
        matrix: &Arc<Matrix>,
        order: Vec<OptionId>,
        on_links: bool,
        instructions: Instructions,
    ) -> Self {
        let links = on_links.then(|| Links::new(matrix, &order));
        let mut position = Self {
            counts: CoverCounts::new(matrix),
            chosen: Vec::new(),
            weights: DomWdeg::default(),
            excluded: Vec::new(),
            units: UnitQueue::new(),
            held: Representations { links, dense: Vec::new(), depth: 0 },
            level: instructions.level(),
            options: order,
            items: matrix.primary_items().collect(),
            matrix: Arc::clone(matrix),
        };
        if !on_links {
            position.pack_listed();
        }
        position
    }

    /// The root with all options live, for work that never goes far from it. Up to some millions of
    /// pairs of an item and an option, bit masks are quicker there than links.
    pub(crate) fn whole(matrix: &Arc<Matrix>, instructions: Instructions) -> Self {
        let on_links = matrix.item_count().saturating_mul(matrix.option_count()) > 1 << 22;
        Self::new(matrix, matrix.usable_options(), on_links, instructions)
    }

    pub(crate) fn live(&self) -> &dyn Representation {
        self.held.inner()
    }

    /// The number of options that the innermost sets were packed with; none on links.
    pub(crate) fn dense_size(&self) -> Option<usize> {
        self.held.dense[..self.held.depth].last().map(DenseSets::size)
    }

    pub(crate) fn degree(&self, item: ItemId) -> Degree {
        self.counts.degree(item, self.live().len(item))
    }

    /// Finds the item with the fewest branches, and adds the cost to `ticks`.
    pub(crate) fn choose(&mut self, ticks: &mut u64) -> Choice {
        while let Some(item) = self.units.pop_front() {
            // A forced item that needs several options stays in the queue until it has them all.
            match self.counts.need(item) {
                0 => {}
                need => match self.degree(item) {
                    0 => return Choice::DeadEnd(item),
                    1 if need > 1 => {
                        self.units.push_front(item);
                        return Choice::Forced(item);
                    }
                    1 => return Choice::Forced(item),
                    _ => {}
                },
            }
        }
        let (priority, spent) =
            self.held.inner_mut().pick(&self.counts, &self.weights, &mut self.units);
        *ticks += spent;
        match priority.item().map(|item| (item, self.degree(item))) {
            None => Choice::Solved,
            Some((item, 0)) => Choice::DeadEnd(item),
            Some((item, 1)) => Choice::Forced(item),
            Some((item, degree)) => Choice::Branch(item, degree),
        }
    }

    /// Takes forced options until there is none, and returns what is then called for.
    pub(crate) fn propagate(&mut self, ticks: &mut u64) -> Choice {
        loop {
            match self.choose(ticks) {
                Choice::Forced(item) => {
                    *ticks += super::NODE_TICKS + self.include(self.forced_option(item))
                }
                choice => return choice,
            }
        }
    }

    pub(crate) fn forced_option(&self, item: ItemId) -> OptionId {
        self.live().first(item).expect("a forced item has an option")
    }

    /// Switches between the weighted rule of branching and the plain one.
    pub(crate) fn use_weights(&mut self, in_use: bool) {
        if in_use != self.weights.is_in_use() {
            self.weights.set_in_use(in_use, self.matrix.item_count());
            self.held.links.iter_mut().for_each(Links::reweigh);
        }
    }

    /// Takes a live option, and returns the cost in ticks.
    pub(crate) fn include(&mut self, option: OptionId) -> u64 {
        self.chosen.push(option);
        self.held.inner_mut().include(option, &self.matrix, &mut self.counts, &mut self.units)
    }

    /// Gives up a live option.
    pub(crate) fn exclude(&mut self, option: OptionId) {
        self.excluded.push(option);
        self.held.inner_mut().exclude(option, &self.matrix, &self.counts, &mut self.units);
    }

    /// Gives up the options before a random one of an item's branches, and gives that one's option.
    pub(crate) fn random_branch(
        &mut self,
        item: ItemId,
        degree: Degree,
        rng: &mut impl Rng,
    ) -> Option<OptionId> {
        let (branch, mut options) = (rng.random_range(0..degree) as usize, Vec::new());
        self.live().first_few(item, branch + 1, &mut options);
        options[..branch].iter().for_each(|&option| self.exclude(option));
        options.get(branch).copied()
    }

    /// Goes into a subproblem. False if its options contradict each other.
    pub(crate) fn enter(&mut self, subproblem: &Subproblem) -> bool {
        for &option in &subproblem.forbidden {
            if self.live().is_live(option) {
                self.exclude(option);
            }
        }
        subproblem.forced.iter().all(|&option| {
            let live = self.live().is_live(option);
            if live {
                self.include(option);
            }
            live
        })
    }

    pub(crate) fn save(&mut self) -> Savepoint {
        Savepoint {
            chosen: self.chosen.len(),
            excluded: self.excluded.len(),
            dense: self.held.depth,
            saved: self.held.inner_mut().save(),
        }
    }

    /// Goes back to a mark, which spends it and all later ones.
    pub(crate) fn restore(&mut self, mark: Savepoint) {
        for option in self.chosen.drain(mark.chosen..) {
            for entry in self.matrix.entries(option) {
                self.counts.uncover(entry.item);
            }
        }
        self.excluded.truncate(mark.excluded);
        self.units.clear();
        self.held.depth = mark.dense;
        self.held.inner_mut().restore(mark.saved, &self.matrix);
    }

    /// The subproblem that the search was in at a mark.
    pub(crate) fn subproblem_at(&self, mark: Savepoint) -> Subproblem {
        Subproblem {
            forced: self.chosen[..mark.chosen].to_vec(),
            forbidden: self.excluded[..mark.excluded].to_vec(),
        }
    }

    /// Every option that has been given up.
    pub(crate) fn excluded(&self) -> &[OptionId] {
        &self.excluded
    }

    /// Narrows a subproblem of this position to a subproblem of the whole problem.
    pub(crate) fn within(&self, part: Subproblem) -> Subproblem {
        part.force(self.chosen.iter().copied()).forbid(self.excluded.iter().copied())
    }

    /// Fills `options` and `items`. An item without options may be left out, so the list is only
    /// the whole truth at a [`Choice::Branch`], where each such item is settled.
    pub(crate) fn list(&mut self) {
        self.held.inner().list(&self.matrix, &mut self.options, &mut self.items);
    }

    /// Goes on in new dense sets that hold what was last listed.
    pub(crate) fn pack_listed(&mut self) {
        let held = &mut self.held;
        if held.depth == held.dense.len() {
            held.dense.push(DenseSets::new(&self.matrix, self.level));
        }
        held.dense[held.depth].pack(&self.matrix, &self.options, &self.items);
        held.depth += 1;
        self.units.clear();
    }
}
