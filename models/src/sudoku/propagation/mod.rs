//! A search by constraint propagation, for variants up to 9x9 whose rules do arithmetic.
//!
//! Exact cover sees a sum only through options for its parts, and is slow to notice what bounds or sets
//! of digits show at once. Here each cell has its candidates as bits, and each rule has a *propagator*
//! that strikes those which it cannot use. The propagators are built from the modelling kit's form of
//! the rules, so nothing here knows one kind of rule from another.
//!
//! Invariant: a propagator never strikes a candidate of a solution, and it fails on a full grid that
//! breaks its rule.

mod board;
mod branching;
mod build;
mod diagram;
mod implied;
mod search;
mod subsets;
mod sum;

use std::sync::Arc;

use board::{Board, Conflict, Digits, Places};
use diagram::Diagram;
use sum::Sum;

use crate::bits::members;

const MAX_SIDE: usize = 9;
const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;
/// A propagator that the others imply must pay its way. Each run costs it one credit, and one that strikes
/// something earns so many. Out of credit, it sits out so many runs. Without this, hard killers took
/// twice as long. Its credit is kept apart for each number of its open cells, up to the last constant.
const EARNINGS: i16 = 5;
const REST: i16 = 30;
const FIRST_CREDIT: i16 = 20;
const MAX_CREDIT: i16 = 300;
const MANY_OPEN: usize = 7;

/// The propagators of some rules. A cell is its place in reading order.
#[derive(Debug)]
pub(super) struct Network {
    side: usize,
    /// For each cell, those that must differ from it.
    peers: Vec<Places>,
    /// For each cell, the rules that it shares with one other.
    links: Vec<Vec<Link>>,
    /// The cheapest come first.
    propagators: Vec<Propagator>,
    /// For each cell in turn, so many words with a bit for each of its propagators.
    watchers: Vec<u64>,
    words: usize,
    /// The candidates that the rules about single cells allow.
    allowed: Vec<Digits>,
    /// The cells of each house.
    houses: Vec<Vec<u8>>,
    /// For each propagator that the others imply, its cells; and for the rest none.
    optional: Vec<Places>,
}

/// Another cell, with the digits that it may have beside each digit of this one.
#[derive(Debug)]
struct Link {
    other: usize,
    supports: [Digits; MAX_SIDE],
}

#[derive(Debug)]
enum Propagator {
    /// Each digit needs a cell.
    House(Vec<u8>),
    /// A house in parts, each with the other cells that see all of it. A digit that is confined to one
    /// part is struck there.
    Parts(Vec<u8>, Vec<(usize, Places)>),
    /// The cells' different digits make one of these sets.
    Sets(Vec<u8>, Vec<Digits>),
    Sum(Sum),
    Diagram(Diagram),
}

/// A board on its way to a fixed point.
struct Propagation {
    network: Arc<Network>,
    board: Board,
    /// A bit for each propagator that must run again.
    pending: Vec<u64>,
    credits: Vec<[i16; MANY_OPEN + 1]>,
    /// The runs of propagators that have not been reported yet.
    nodes: u64,
    cliques: sum::Cliques,
    walk: diagram::Walk,
}

impl Propagator {
    fn cells(&self) -> &[u8] {
        match self {
            Self::House(cells) | Self::Parts(cells, _) | Self::Sets(cells, _) => cells,
            Self::Sum(sum) => sum.cells(),
            Self::Diagram(diagram) => diagram.cells(),
        }
    }
}

impl Propagation {
    fn new(network: &Arc<Network>) -> Self {
        let (pending, credits) = (
            vec![0; network.words],
            vec![[FIRST_CREDIT; MANY_OPEN + 1]; network.propagators.len()],
        );
        let (nodes, cliques, walk) = Default::default();
        Self {
            network: Arc::clone(network),
            board: Board::EMPTY,
            pending,
            credits,
            nodes,
            cliques,
            walk,
        }
    }

    /// Strikes candidates until no rule can strike more. The network is its own.
    fn run(&mut self, network: &Network) -> Result<(), Conflict> {
        self.pending.fill(0);
        self.nodes += 1;
        loop {
            self.follow_changes(network)?;
            let Some(word) = self.pending.iter().position(|&it| it != 0) else { return Ok(()) };
            let place = 64 * word + self.pending[word].trailing_zeros() as usize;
            self.pending[word] &= self.pending[word] - 1;
            let optional = Some(network.optional[place]).filter(|&it| it != 0);
            let open = optional.map(|cells| self.board.count_open(cells).min(MANY_OPEN));
            if let Some(credit) = open.map(|open| &mut self.credits[place][open]) {
                *credit -= 1;
                if (-REST..0).contains(credit) {
                    continue;
                }
                *credit = 0.max(*credit);
            }
            self.nodes += 1;
            let outcome = match &network.propagators[place] {
                Propagator::House(cells) => self.board.place_digits(cells, (1 << network.side) - 1),
                Propagator::Parts(cells, parts) => self.board.lock_digits(cells, parts),
                Propagator::Sets(cells, sets) => self.keep_sets(cells, sets),
                Propagator::Sum(sum) => self.keep_sum(sum),
                Propagator::Diagram(diagram) => self.keep_paths(diagram),
            };
            if let Some(open) = open.filter(|_| outcome.is_err() || self.board.has_changed()) {
                self.credits[place][open] = MAX_CREDIT.min(self.credits[place][open] + EARNINGS);
            }
            outcome?;
        }
    }

    /// Applies the rules about two cells to all that have changed, and wakes their other propagators.
    #[inline(always)]
    fn follow_changes(&mut self, network: &Network) -> Result<(), Conflict> {
        let Network { peers, links, watchers, words, .. } = network;
        while let Some(cell) = self.board.next_change() {
            let own = self.board.digits(cell);
            for (pending, woken) in self.pending.iter_mut().zip(&watchers[cell * words..]) {
                *pending |= woken;
            }
            if own.is_power_of_two() {
                self.board.close(cell);
                self.board.strike(own.trailing_zeros() as usize, peers[cell])?;
            }
            for Link { other, supports } in &links[cell] {
                self.board
                    .narrow(*other, members(own).fold(0, |all, it| all | supports[it as usize]))?;
            }
        }
        Ok(())
    }

    /// Some cells must have each of some digits, so a cell that sees all its places there cannot.
    #[inline(always)]
    fn require(&mut self, cells: &[u8], digits: Digits) -> Result<(), Conflict> {
        for digit in members(digits) {
            let (mut seeing, mut count, mut last) = (Places::MAX, 0, 0);
            for cell in cells.iter().map(|&it| usize::from(it)) {
                if self.board.digits(cell) >> digit & 1 == 1 {
                    (seeing, count, last) = (seeing & self.network.peers[cell], count + 1, cell);
                }
            }
            match count {
                0 => return Err(Conflict),
                1 => self.board.narrow(last, 1 << digit)?,
                _ => self.board.strike(digit as usize, seeing)?,
            }
        }
        Ok(())
    }

    fn keep_sets(&mut self, cells: &[u8], sets: &[Digits]) -> Result<(), Conflict> {
        let (mut open, mut count, mut fixed) = ([0; MAX_SIDE], 0, 0);
        for &cell in cells {
            let own = self.board.digits(cell.into());
            open[count] = cell;
            count += usize::from(!own.is_power_of_two());
            fixed |= if own.is_power_of_two() { own } else { 0 };
        }
        let rests = sets.iter().filter(|&set| set & fixed == fixed).map(|set| set ^ fixed);
        self.keep_among(&open[..count], rests)
    }

    /// The different digits of some cells make one of some sets.
    #[inline(always)]
    fn keep_among(
        &mut self,
        cells: &[u8],
        sets: impl Iterator<Item = Digits>,
    ) -> Result<(), Conflict> {
        let mut own = [0; MAX_SIDE];
        cells.iter().zip(&mut own).for_each(|(&cell, own)| *own = self.board.digits(cell.into()));
        let (mut supports, mut required) = ([0; MAX_SIDE], Digits::MAX);
        for set in sets {
            if subsets::add_supports(&own[..cells.len()], set, &mut supports) {
                required &= set;
            }
        }
        if required == Digits::MAX {
            return Err(Conflict);
        }
        cells
            .iter()
            .zip(supports)
            .try_for_each(|(&cell, own)| self.board.narrow(cell.into(), own))?;
        self.require(cells, required)
    }
}
