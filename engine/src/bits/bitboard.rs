//! Algorithm X for a small problem with clues, which is solved before a long search would be set up.
//!
//! Each primary item has a lane of 16 bits, with a bit for each of its options that is *struck*. Each
//! option has a row that strikes all options that clash with it in all lanes. So to take an option is
//! one pass of `or` over a node, and to find every forced item is one pass of comparisons. Nothing is
//! undone.
//!
//! Invariant: an option is struck in all its lanes or in none. A taken option is not struck.

use fearless_simd::u16x16;
use fixedbitset::FixedBitSet;

use super::simd::*;
use crate::problem::{Bounds, ColourId, Matrix, OptionId, Solution, Subproblem};

/// The most chunks in all rows: 16 MB.
const MAX_CHUNKS: usize = 1 << 19;
/// The lanes of a vector.
const LANES: usize = 4 * WORDS;
/// The chunks whose lanes have a word of flags.
const GROUP: usize = 64 / LANES;

/// An option's place in the lane of one of its items.
#[derive(Clone, Copy, Debug)]
struct LaneBit {
    lane: u32,
    bit: u32,
}

/// What a bitboard search may do before it gives up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BitboardLimits {
    /// It ends with this many solutions.
    pub(crate) limit: u64,
    /// The most solutions that it may keep, if it is to keep any.
    pub(crate) kept: Option<usize>,
    pub(crate) ticks: u64,
}

/// What a bitboard search has found.
#[derive(Debug, Default)]
pub(crate) struct Found {
    pub(crate) solutions: Vec<Solution>,
    pub(crate) count: u64,
    pub(crate) nodes: u64,
}

#[derive(Debug)]
pub(crate) struct BitboardSearch {
    level: Level,
    /// For each item, its options with their colours.
    uses: Vec<Vec<(OptionId, ColourId)>>,
    /// For each lane, the option of each bit.
    members: Vec<[OptionId; 16]>,
    slots: Vec<LaneBit>,
    /// Where each option's slots start, and where the last one's end.
    starts: Vec<u32>,
    /// Each option's row; empty until it is first taken.
    rows: Vec<Box<[Chunk]>>,
    /// A node is `width` chunks of lanes, and then a flag for each lane whose item is covered.
    width: usize,
    root: Vec<Chunk>,
    node: Vec<Chunk>,
    /// The other branch of each choice so far, and how many options had been taken there.
    saved: Vec<Chunk>,
    depths: Vec<usize>,
    taken: Vec<OptionId>,
    /// How often each lane has been the dead end.
    failures: Vec<u32>,
    /// Room to sort options in.
    sorter: FixedBitSet,
}

impl BitboardSearch {
    /// None if the problem is too large, or has multiplicities.
    pub(crate) fn new(matrix: &Matrix, level: Level) -> Option<Self> {
        let lanes = matrix.primary_items().count();
        let width = lanes.div_ceil(LANES);
        let fits = matrix.option_count() <= (16 * lanes).min(MAX_CHUNKS / width.max(1))
            && matrix.primary_items().all(|item| matrix.bounds(item) == Bounds::ONCE);
        let usable = fits.then(|| matrix.usable_options())?;
        let mut uses = vec![Vec::new(); matrix.item_count()];
        for &option in &usable {
            let entries = matrix.entries(option).iter();
            entries.for_each(|entry| uses[entry.item.index()].push((option, entry.colour)));
        }

        // A spare lane looks like a covered item, and a spare bit like a struck option.
        let mut root = vec![Chunk([0xfffe_fffe_fffe_fffe; WORDS]); width];
        root.resize(width + width.div_ceil(GROUP * WORDS), Chunk([u64::MAX; WORDS]));
        let (mut members, mut slots) = (vec![[OptionId(0); 16]; lanes], Vec::new());
        for (lane, item) in (0..).zip(matrix.primary_items()) {
            let own = Some(&uses[item.index()]).filter(|own| own.len() <= 16)?;
            LaneBit { lane, bit: 0 }.strike(&mut root);
            *flags(&mut root[width..], lane as usize / 64) ^= 1 << (lane % 64);
            for (bit, &(option, _)) in (0..).zip(own) {
                let (word, mask) = LaneBit { lane, bit }.locate(&mut root);
                *word ^= mask;
                members[lane as usize][bit as usize] = option;
                slots.push((option, LaneBit { lane, bit }));
            }
        }
        slots.sort_by_key(|&(option, _)| option);
        let start = |option| slots.partition_point(|(other, _)| other.index() < option) as u32;
        Some(Self {
            level,
            uses,
            members,
            starts: (0..=matrix.option_count()).map(start).collect(),
            slots: slots.into_iter().map(|(_, slot)| slot).collect(),
            rows: vec![Box::default(); matrix.option_count()],
            width,
            root,
            node: Vec::new(),
            saved: Vec::new(),
            depths: Vec::new(),
            taken: Vec::new(),
            failures: vec![0; lanes],
            sorter: FixedBitSet::with_capacity(matrix.option_count()),
        })
    }

    /// Searches a subproblem whose lists have no repeats, unless that takes more than the limits allow.
    pub(crate) fn run(
        &mut self,
        matrix: &Matrix,
        subproblem: &Subproblem,
        limits: BitboardLimits,
    ) -> Option<Found> {
        self.node.clone_from(&self.root);
        self.saved.clear();
        self.depths.clear();
        self.taken.clear();
        self.failures.fill(0);
        for &option in &subproblem.forbidden {
            slots_of(&self.slots, &self.starts, option).for_each(|it| it.strike(&mut self.node));
        }
        dispatch!(self.level, simd => {
            for &option in &subproblem.forced {
                let slot = slots_of(&self.slots, &self.starts, option).next();
                if slot.is_none_or(|slot| self.live(slot.lane as usize) >> slot.bit & 1 == 0) {
                    return Some(Found::default());
                }
                self.take(simd, matrix, option);
            }
            self.search(simd, matrix, limits)
        })
    }

    #[inline(always)]
    fn search(
        &mut self,
        simd: impl Simd,
        matrix: &Matrix,
        limits: BitboardLimits,
    ) -> Option<Found> {
        let (mut found, max_nodes) =
            (Found::default(), limits.ticks / (50 + 3 * self.width as u64));
        let mut depth = self.taken.len();
        while found.nodes <= max_nodes {
            let choice = self.propagate(simd, matrix).then(
                #[inline(always)]
                || self.choose(simd),
            );
            found.nodes += (self.taken.len() - depth) as u64;
            depth = self.taken.len();
            if let Some(Some(option)) = choice {
                let start = self.saved.len();
                self.saved.extend_from_slice(&self.node);
                self.depths.push(depth);
                let slots = slots_of(&self.slots, &self.starts, option);
                slots.for_each(|slot| slot.strike(&mut self.saved[start..]));
                self.take(simd, matrix, option);
                continue;
            }
            if choice.is_some() {
                found.count += 1;
                if let Some(kept) = limits.kept {
                    (found.solutions.len() < kept).then_some(())?;
                    found.solutions.push(self.solution());
                }
            }
            let Some(back) = self.depths.pop().filter(|_| found.count < limits.limit) else {
                return Some(found);
            };
            let start = self.saved.len() - self.node.len();
            self.node.copy_from_slice(&self.saved[start..]);
            self.saved.truncate(start);
            self.taken.truncate(back);
            depth = back;
        }
        None
    }

    #[inline(always)]
    fn solution(&mut self) -> Solution {
        self.sorter.clear();
        self.taken.iter().for_each(|option| self.sorter.insert(option.index()));
        let mut options = Vec::with_capacity(self.taken.len());
        options.extend(self.sorter.ones().map(|index| OptionId(index as u32)));
        Solution::new(options)
    }

    /// Takes forced options until there is none. False at a dead end.
    #[inline(always)]
    fn propagate(&mut self, simd: impl Simd, matrix: &Matrix) -> bool {
        let groups = self.width.div_ceil(GROUP);
        // The groups in a row that have been seen to have nothing forced.
        let (mut group, mut calm) = (0, 0);
        while calm < groups {
            let mut forced = self.open_lanes(simd, group, 1);
            calm = if forced == 0 { calm + 1 } else { 0 };
            while forced != 0 {
                let lane = 64 * group + forced.trailing_zeros() as usize;
                let Some(option) = self.first(lane) else {
                    self.failures[lane] += 1;
                    return false;
                };
                self.take(simd, matrix, option);
                forced &= !*flags(&mut self.node[self.width..], group);
            }
            group = if group + 1 == groups { 0 } else { group + 1 };
        }
        true
    }

    /// The first option of the item that has the fewest, and of those has failed most; or none if all
    /// items are covered.
    #[inline(always)]
    fn choose(&mut self, simd: impl Simd) -> Option<OptionId> {
        let groups = self.width.div_ceil(GROUP);
        if self.node[self.width..].iter().all(|flags| flags.0 == [u64::MAX; WORDS]) {
            return None;
        }
        for most in 2.. {
            let mut best = 0;
            for group in 0..groups {
                for lane in members([self.open_lanes(simd, group, most)]).map(|at| 64 * group + at)
                {
                    best =
                        best.max(u64::from(self.failures[lane]) << 32 | u64::from(!(lane as u32)));
                }
            }
            if best != 0 {
                return self.first(!(best as u32) as usize);
            }
        }
        unreachable!("an open item has at most 16 options")
    }

    /// The items of a group that are not covered, and have at most so many live options.
    #[inline(always)]
    fn open_lanes<S: Simd>(&mut self, simd: S, group: usize, most: u32) -> u64 {
        let (chunks, covered) = self.node.split_at_mut(self.width);
        let mut lanes = 0;
        for (place, chunk) in chunks[GROUP * group..].iter().take(GROUP).enumerate() {
            let mut live: u16x16<S> = (!simd.load(chunk)).bitcast();
            for _ in 0..most {
                live &= live - 1;
            }
            lanes |= live.simd_eq(0).to_bitmask() << (LANES * place);
        }
        lanes & !*flags(covered, group)
    }

    #[inline(always)]
    fn live(&self, lane: usize) -> u16 {
        !(self.node[lane / LANES].0[lane / 4 % WORDS] >> (16 * (lane % 4))) as u16
    }

    #[inline(always)]
    fn first(&self, lane: usize) -> Option<OptionId> {
        self.members[lane].get(self.live(lane).trailing_zeros() as usize).copied()
    }

    #[inline(always)]
    fn take(&mut self, simd: impl Simd, matrix: &Matrix, option: OptionId) {
        if self.rows[option.index()].is_empty() {
            self.make_row(matrix, option);
        }
        for (own, row) in self.node.iter_mut().zip(&self.rows[option.index()]) {
            *own = (simd.load(own) | simd.load(row)).store();
        }
        self.taken.push(option);
    }

    #[cold]
    fn make_row(&mut self, matrix: &Matrix, option: OptionId) {
        let mut row = vec![Chunk::default(); self.root.len()];
        for entry in matrix.entries(option) {
            for &(other, colour) in &self.uses[entry.item.index()] {
                if other != option && (colour == ColourId::NONE || colour != entry.colour) {
                    slots_of(&self.slots, &self.starts, other).for_each(|it| it.strike(&mut row));
                }
            }
        }
        for LaneBit { lane, .. } in slots_of(&self.slots, &self.starts, option) {
            *flags(&mut row[self.width..], lane as usize / 64) |= 1 << (lane % 64);
        }
        self.rows[option.index()] = row.into();
    }
}

impl LaneBit {
    #[inline(always)]
    fn locate(self, node: &mut [Chunk]) -> (&mut u64, u64) {
        let lane = self.lane as usize;
        (&mut node[lane / LANES].0[lane / 4 % WORDS], 1 << (16 * (self.lane % 4) + self.bit))
    }

    #[inline(always)]
    fn strike(self, node: &mut [Chunk]) {
        let (word, mask) = self.locate(node);
        *word |= mask;
    }
}

#[inline(always)]
fn slots_of(slots: &[LaneBit], starts: &[u32], option: OptionId) -> impl Iterator<Item = LaneBit> {
    slots[starts[option.index()] as usize..starts[option.index() + 1] as usize].iter().copied()
}

#[inline(always)]
fn flags(chunks: &mut [Chunk], group: usize) -> &mut u64 {
    &mut chunks[group / WORDS].0[group % WORDS]
}
