//! Cutting a count into many small cubes, and dealing them out to shards.
//!
//! A cube's size is its live options times the covers that its items have room for. The largest is
//! cut, at the first item of least degree, until there are enough. The cubes are then dealt back and
//! forth, from the largest down. Nothing here depends on the representation, the threads or a clock.
//! Any change to the result needs a new version.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use crate::problem::{ItemId, Matrix, Subproblem};
use crate::run::{Backend, Budget};
use crate::search::{Choice, Position, Savepoint, SwitchingHeuristic};

pub(crate) const SPLITTER_VERSION: u32 = 1;
/// What a record has in its place if the first shard has the whole count, and the others nothing.
pub(crate) const UNDIVIDED_VERSION: u32 = 2;

/// The cubes for each shard, for each doubling of the shards: the more there are, the further the
/// slowest is from the mean. And the most in all.
const CUBES: usize = 16;
const MAX_CUBES: usize = 1 << 18;
/// Where most branches are dead ends, cutting ends after so many cuts for each cube that is wanted.
const CUTS_PER_CUBE: usize = 8;

/// A part of one of the roots. Its subproblem lacks what all roots have in common.
pub(crate) struct RootedCube {
    pub(crate) root: usize,
    pub(crate) subproblem: Subproblem,
}

struct Splitter {
    position: Position,
    base: Savepoint,
    /// The cubes in the order of their making, each with the item to cut it at; none once it is cut.
    cubes: Vec<Option<(RootedCube, Option<ItemId>)>>,
    /// The size and the place of each cube that is left. One that is not to be cut has 0.
    sizes: BinaryHeap<(u64, Reverse<usize>)>,
}

/// Each shard's cubes. `roots` are subproblems of `base`, whose lists are sorted.
///
/// Gives none if the run stops meanwhile.
pub(crate) fn deal_shards<'a>(
    matrix: &Arc<Matrix>,
    base: &Subproblem,
    roots: impl Iterator<Item = &'a Subproblem>,
    shards: usize,
    budget: &Budget,
) -> Option<Vec<Vec<RootedCube>>> {
    let mut dealt: Vec<Vec<RootedCube>> = (0..shards).map(|_| Vec::new()).collect();
    let Some(mut splitter) = Splitter::new(matrix, base, budget) else { return Some(dealt) };
    for (root, subproblem) in roots.enumerate() {
        let subproblem = subproblem.clone().without(base);
        if splitter.enter(&subproblem) {
            splitter.add(RootedCube { root, subproblem });
        }
    }
    let wanted = (CUBES * shards * shards.next_power_of_two().ilog2() as usize).min(MAX_CUBES);
    for _ in 0..CUTS_PER_CUBE * wanted {
        if splitter.sizes.len() >= wanted
            || splitter.sizes.peek().is_none_or(|&(size, _)| size == 0)
        {
            break;
        }
        splitter.cut(wanted, budget)?;
    }
    let Splitter { mut cubes, mut sizes, .. } = splitter;
    for (turn, (_, Reverse(place))) in std::iter::from_fn(|| sizes.pop()).enumerate() {
        let seat = turn % (2 * shards);
        dealt[seat.min(2 * shards - 1 - seat)].extend(cubes[place].take().map(|(cube, _)| cube));
    }
    Some(dealt)
}

impl Splitter {
    /// None if forced moves show that there is no solution.
    fn new(matrix: &Arc<Matrix>, base: &Subproblem, budget: &Budget) -> Option<Self> {
        let (order, instructions) =
            (matrix.usable_options(), budget.settings().method.instructions);
        let on_links =
            !SwitchingHeuristic::new(matrix, Backend::Auto).suits_bits_at_root(matrix, order.len());
        let mut position = Position::new(matrix, order, on_links, instructions);
        if !position.enter(base) || matches!(position.propagate(&mut 0), Choice::DeadEnd(_)) {
            return None;
        }
        Some(Self { base: position.save(), position, cubes: Vec::new(), sizes: BinaryHeap::new() })
    }

    fn enter(&mut self, subproblem: &Subproblem) -> bool {
        self.position.restore(self.base);
        self.base = self.position.save();
        self.position.enter(subproblem)
    }

    /// Keeps the cube that the position is in, unless forced moves refute it.
    fn add(&mut self, cube: RootedCube) {
        match self.position.propagate(&mut 0) {
            Choice::DeadEnd(_) => {}
            Choice::Branch(item, _) => {
                let (live, room) =
                    (self.position.live().live_count(), self.position.counts.capacity());
                self.push(cube, room.saturating_mul(live as u64), Some(item));
            }
            Choice::Solved | Choice::Forced(_) => self.push(cube, 0, None),
        }
    }

    fn push(&mut self, cube: RootedCube, size: u64, item: Option<ItemId>) {
        self.sizes.push((size, Reverse(self.cubes.len())));
        self.cubes.push(Some((cube, item)));
    }

    /// Replaces the largest cube with its branches.
    fn cut(&mut self, wanted: usize, budget: &Budget) -> Option<()> {
        let (_, Reverse(place)) = self.sizes.pop().expect("there is a cube");
        let Some((RootedCube { root, subproblem }, Some(item))) = self.cubes[place].take() else {
            unreachable!("a cube with a size has an item");
        };
        self.enter(&subproblem);
        self.position.propagate(&mut 0);
        // An item that takes exactly one more option has a branch for each. Any other takes its
        // first option, or does not.
        let counts = &self.position.counts;
        let takes_one = (counts.need(item), counts.room(item)) == (1, 1);
        let mut options = Vec::new();
        self.position.live().first_few(item, if takes_one { usize::MAX } else { 1 }, &mut options);
        for &option in &options {
            budget.goes_on().then_some(())?;
            let cube = RootedCube { root, subproblem: subproblem.clone().force([option]) };
            if options.len() >= wanted {
                self.push(cube, 0, None);
                continue;
            }
            let mark = self.position.save();
            self.position.include(option);
            self.add(cube);
            self.position.restore(mark);
        }
        if !takes_one {
            self.position.exclude(options[0]);
            self.add(RootedCube { root, subproblem: subproblem.forbid(options) });
        }
        Some(())
    }
}
