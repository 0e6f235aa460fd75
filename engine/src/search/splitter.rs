//! Cutting a count into many small pieces, and dealing them out to shards.
//!
//! A piece's size is its live options times the covers that its items have room for. The largest is
//! cut, at the first item of least degree, until there are enough. The pieces are then dealt back and forth, from the largest down. Nothing here depends on
//! the representation, the threads or a clock. Any change to the result needs a new version.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::position::{Choice, Mark, Position};
use super::{Backend, Handover};
use crate::bits::Cpu;
use crate::ledger::Ledger;
use crate::problem::{ItemId, Matrix, OptionId, Subproblem};

pub(crate) const SPLITTER_VERSION: u32 = 1;

/// The pieces for each shard, for each doubling of the shards: the more there are, the further the
/// slowest is from the mean. And the most in all.
const PIECES: usize = 16;
const MAX_PIECES: usize = 1 << 18;
/// Where most branches are dead ends, cutting ends after so many cuts for each piece that is wanted.
const CUTS_PER_PIECE: usize = 8;

/// A part of one of the roots. Its subproblem lacks what all roots have in common.
pub(crate) struct Cutting {
    pub(crate) root: usize,
    pub(crate) subproblem: Subproblem,
}

struct Splitter {
    position: Position,
    base: Mark,
    /// The pieces in the order of their making, each with the item to cut it at; none once it is cut.
    pieces: Vec<Option<(Cutting, Option<ItemId>)>>,
    /// The size and the place of each piece that is left. One that is not to be cut has 0.
    sizes: BinaryHeap<(u64, Reverse<usize>)>,
}

/// Each shard's pieces. `roots` are subproblems of `base`, whose lists are sorted.
///
/// Gives none if `goes_on` says no meanwhile.
pub(crate) fn deal_shards<'a>(
    matrix: &Arc<Matrix>,
    base: &Subproblem,
    roots: impl Iterator<Item = &'a Subproblem>,
    shards: usize,
    cpu: Cpu,
    mut goes_on: impl FnMut() -> bool,
) -> Option<Vec<Vec<Cutting>>> {
    let mut dealt: Vec<Vec<Cutting>> = (0..shards).map(|_| Vec::new()).collect();
    let Some(mut splitter) = Splitter::new(matrix, base, cpu) else { return Some(dealt) };
    let own = |list: &[OptionId], common: &[OptionId]| {
        list.iter().copied().filter(|option| common.binary_search(option).is_err()).collect()
    };
    for (root, Subproblem { forced, forbidden }) in roots.enumerate() {
        let subproblem = Subproblem {
            forced: own(forced, &base.forced),
            forbidden: own(forbidden, &base.forbidden),
        };
        if splitter.enter(&subproblem) {
            splitter.add(Cutting { root, subproblem });
        }
    }
    let wanted = (PIECES * shards * shards.next_power_of_two().ilog2() as usize).min(MAX_PIECES);
    for _ in 0..CUTS_PER_PIECE * wanted {
        if splitter.sizes.len() >= wanted
            || splitter.sizes.peek().is_none_or(|&(size, _)| size == 0)
        {
            break;
        }
        splitter.cut(wanted, &mut goes_on)?;
    }
    let Splitter { mut pieces, mut sizes, .. } = splitter;
    for (turn, (_, Reverse(place))) in std::iter::from_fn(|| sizes.pop()).enumerate() {
        let seat = turn % (2 * shards);
        dealt[seat.min(2 * shards - 1 - seat)].extend(pieces[place].take().map(|(piece, _)| piece));
    }
    Some(dealt)
}

impl Splitter {
    /// None if forced moves show that there is no solution.
    fn new(matrix: &Arc<Matrix>, base: &Subproblem, cpu: Cpu) -> Option<Self> {
        let (order, ledger) = (matrix.usable_options(), Ledger::new(matrix));
        let on_links =
            !Handover::new(matrix, Backend::Auto).suits_bits(order.len(), ledger.capacity());
        let mut position = Position::new(Arc::clone(matrix), ledger, order, on_links, cpu);
        if !position.enter(base) || matches!(position.propagate(&mut 0), Choice::DeadEnd(_)) {
            return None;
        }
        Some(Self { base: position.save(), position, pieces: Vec::new(), sizes: BinaryHeap::new() })
    }

    fn enter(&mut self, subproblem: &Subproblem) -> bool {
        self.position.restore(self.base);
        self.base = self.position.save();
        self.position.enter(subproblem)
    }

    /// Keeps the piece that the position is in, unless forced moves refute it.
    fn add(&mut self, piece: Cutting) {
        match self.position.propagate(&mut 0) {
            Choice::DeadEnd(_) => {}
            Choice::Branch(item, _) => {
                let (live, room) =
                    (self.position.live().live_count(), self.position.ledger.capacity());
                self.push(piece, room.saturating_mul(live as u64), Some(item));
            }
            Choice::Solved | Choice::Forced(_) => self.push(piece, 0, None),
        }
    }

    fn push(&mut self, piece: Cutting, size: u64, item: Option<ItemId>) {
        self.sizes.push((size, Reverse(self.pieces.len())));
        self.pieces.push(Some((piece, item)));
    }

    /// Replaces the largest piece with its branches.
    fn cut(&mut self, wanted: usize, mut goes_on: impl FnMut() -> bool) -> Option<()> {
        let (_, Reverse(place)) = self.sizes.pop().expect("there is a piece");
        let Some((Cutting { root, subproblem }, Some(item))) = self.pieces[place].take() else {
            unreachable!("a piece with a size has an item");
        };
        self.enter(&subproblem);
        self.position.propagate(&mut 0);
        // An item that takes exactly one more option has a branch for each. Any other takes its
        // first option, or does not.
        let ledger = &self.position.ledger;
        let takes_one = (ledger.need(item), ledger.room(item)) == (1, 1);
        let mut options = Vec::new();
        self.position.live().first_few(item, if takes_one { usize::MAX } else { 1 }, &mut options);
        for &option in &options {
            goes_on().then_some(())?;
            let piece = Cutting { root, subproblem: subproblem.clone().force([option]) };
            if options.len() >= wanted {
                self.push(piece, 0, None);
                continue;
            }
            let mark = self.position.save();
            self.position.include(option);
            self.add(piece);
            self.position.restore(mark);
        }
        if !takes_one {
            self.position.exclude(options[0]);
            self.add(Cutting { root, subproblem: subproblem.forbid(options) });
        }
        Some(())
    }
}
