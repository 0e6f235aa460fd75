//! When to move the live options into a narrower representation.
//!
//! Packing costs time in proportion to the live options, and pays only if enough nodes follow.
//! How many will follow is forecast from the subtrees of about that size that the search has
//! finished. Nothing here can change an answer.

use super::attempts::Attempts;
use super::forecast::{ByClass, Mean};
use crate::bits::{DenseSets, SlicedSearch};
use crate::problem::Matrix;
use crate::representation::CoverCounts;
use crate::run::Backend;

/// The most bits that dense sets may take, if every mask has its full width.
const MAX_DENSE_BITS: f32 = (256_u32 << 20) as f32 * 8.0;
/// The ticks for packing one entry into dense sets.
const DENSE_ENTRY_TICKS: f32 = 16.0;
/// The ticks for a bit-sliced search's block, and the further ones for each entry and each primary entry.
const BLOCK_TICKS: f32 = 1000.0;
const BLOCK_ENTRY_TICKS: f32 = 1.0;
const BLOCK_PRIMARY_TICKS: f32 = 3.0;
/// Packing a bit-sliced search, and the half-empty blocks at its start and end, cost as much as so
/// many blocks.
const OVERHEAD_BLOCKS: f32 = 15.0;
/// With more nodes than this under each branch, the branches are bit-sliced apart, with fewer options.
const MAX_BRANCH_NODES: f32 = 16_000.0;
/// A bit-sliced search has outgrown its forecast at this many times that.
const OVERGROWTH: f32 = 64.0;

/// Where the search should go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::search) enum Switch {
    Stay,
    Repack,
    Slice,
    /// Slice, but give up after this many ticks.
    Attempt(u64),
}

/// When a run uses the bit-sliced search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::search) enum Slicing {
    Never,
    Forecast,
    Attempted,
}

/// The facts about a branching node that the decision rests on.
#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct NodeFacts {
    pub(in crate::search) live: usize,
    /// See [`CoverCounts::capacity`](crate::representation::CoverCounts::capacity).
    pub(in crate::search) capacity: u64,
    pub(in crate::search) degree: u32,
    /// None on links.
    pub(in crate::search) dense_size: Option<usize>,
    /// What it cost to reach and scan the node.
    pub(in crate::search) ticks: u64,
    /// The share of its usual size that a bit-sliced search may have.
    pub(in crate::search) slice_share: f32,
}

/// The size of a subtree.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::search) struct SubtreeSize {
    pub(in crate::search) nodes: u64,
    /// The nodes outside bit-sliced searches.
    pub(in crate::search) wide_nodes: u64,
    pub(in crate::search) ticks: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Forecast {
    nodes: Mean,
    wide_nodes: Mean,
    /// The nodes at which not to try a bit-sliced search, after one that did not fit.
    pause: u32,
}

#[derive(Debug)]
pub(crate) struct SwitchingHeuristic {
    backend: Backend,
    pub(in crate::search) slicing: Slicing,
    entries_per_option: f32,
    block_option_ticks: f32,
    /// The items and colour ids of the whole problem.
    rows: f32,
    forecasts: ByClass<Forecast>,
    attempts: Attempts,
}

impl SwitchingHeuristic {
    pub(crate) fn new(matrix: &Matrix, backend: Backend) -> Self {
        let per_option = |entries: usize| entries as f32 / matrix.option_count().max(1) as f32;
        let entries = matrix.options().flat_map(|option| matrix.entries(option));
        let primaries = per_option(entries.filter(|entry| matrix.is_primary(entry.item)).count());
        let entries_per_option = per_option(matrix.entry_count());
        Self {
            backend,
            slicing: Slicing::Forecast,
            entries_per_option,
            block_option_ticks: BLOCK_ENTRY_TICKS * entries_per_option
                + BLOCK_PRIMARY_TICKS * primaries,
            rows: (matrix.item_count() + matrix.colour_id_count()) as f32,
            forecasts: ByClass::default(),
            attempts: Attempts::default(),
        }
    }

    /// Forgets all forecasts, so that a run does not depend on the runs before it.
    pub(in crate::search) fn reset(&mut self, slicing: Slicing) {
        (self.slicing, self.forecasts, self.attempts) =
            (slicing, ByClass::default(), Attempts::default());
    }

    /// Whether a search with so many options should start on dense sets.
    pub(crate) fn suits_bits_at_root(&self, matrix: &Matrix, options: usize) -> bool {
        self.suits_bits(options, CoverCounts::new(matrix).capacity())
    }

    /// Whether dense sets would beat links, and fit in memory.
    fn suits_bits(&self, live: usize, capacity: u64) -> bool {
        let (live, per_option) = (live as f32, self.entries_per_option);
        let open = (capacity as f32).min(live * per_option);
        // The live mask is saved once a level, which takes as much room as one more row.
        let rows = self.rows.min(2.0 * live * per_option) + open.min(live);
        match self.backend {
            Backend::Links => false,
            Backend::Bits => rows * live <= MAX_DENSE_BITS,
            // With n options of k items each on p open items, a node on dense sets scans p·n bits and
            // a node on links updates k³·n/p entries, so bits win up to p = c·k^1.5 for any n.
            Backend::Auto => {
                let dense =
                    open <= 100.0 * per_option.powf(1.5) && open * live <= MAX_DENSE_BITS / 16.0;
                let lean = rows <= 1024.0 * per_option && rows * live <= MAX_DENSE_BITS;
                (dense && lean) || rows * live <= 1e6
            }
        }
    }

    pub(in crate::search) fn decide(&mut self, node: NodeFacts) -> Switch {
        if self.backend == Backend::Links {
            return Switch::Stay;
        }
        self.slice_for(node).unwrap_or_else(|| {
            if self.repacking_pays(node) { Switch::Repack } else { Switch::Stay }
        })
    }

    fn slice_for(&mut self, node: NodeFacts) -> Option<Switch> {
        let forecast = &mut self.forecasts[node.live];
        if forecast.pause > 0 || node.live > SlicedSearch::MAX_OPTIONS {
            forecast.pause = forecast.pause.saturating_sub(1);
            return None;
        }
        let block = BLOCK_TICKS + node.live as f32 * self.block_option_ticks;
        match self.slicing {
            _ if node.slice_share == 0.0 => None,
            Slicing::Never => None,
            Slicing::Attempted => {
                self.attempts.limit(node.live, OVERHEAD_BLOCKS * block).map(Switch::Attempt)
            }
            Slicing::Forecast => {
                // The nodes below this one are narrower, and cost about half as much.
                let nodes = forecast.nodes.value();
                let pays = (OVERHEAD_BLOCKS + nodes / SlicedSearch::BLOCK as f32) * block
                    < nodes * node.ticks as f32 / 2.0;
                let most = node.slice_share * MAX_BRANCH_NODES * node.degree as f32;
                (pays && nodes <= most).then_some(Switch::Slice)
            }
        }
    }

    fn repacking_pays(&self, node: NodeFacts) -> bool {
        let forecast = self.forecasts[node.live];
        let packing = node.live as f32 * self.entries_per_option * DENSE_ENTRY_TICKS;
        let saving = node.ticks as f32 / 2.0;
        match node.dense_size {
            Some(size) => {
                let saving = saving * (1.0 - (DenseSets::NARROWEST as f32 / size as f32).sqrt());
                3 * node.live <= size && forecast.wide_nodes.value() * saving > packing
            }
            None => {
                let pays = forecast.nodes.value() * saving > packing;
                (pays || self.backend == Backend::Bits) && self.suits_bits(node.live, node.capacity)
            }
        }
    }

    /// Whether a bit-sliced search from a root of this degree has far more nodes than any is meant to.
    pub(in crate::search) fn is_overgrown(&self, nodes: u64, degree: u32) -> bool {
        nodes as f32 > OVERGROWTH * MAX_BRANCH_NODES * degree as f32
    }

    /// Learns from a finished subtree whose root had `live` options.
    pub(in crate::search) fn record(&mut self, live: usize, size: SubtreeSize) {
        let forecast = &mut self.forecasts[live];
        forecast.nodes.add(size.nodes as f32);
        forecast.wide_nodes.add(size.wide_nodes as f32);
        if self.slicing == Slicing::Attempted {
            self.attempts.branched(live, size.ticks);
        }
    }

    pub(in crate::search) fn attempted(&mut self, live: usize, size: SubtreeSize, finished: bool) {
        self.attempts.sliced(live, size.ticks, finished);
    }

    /// Learns that a subtree did not fit into a bit-sliced search.
    pub(in crate::search) fn refuse(&mut self, live: usize) {
        self.forecasts[live].pause = 64;
    }
}

impl SubtreeSize {
    pub(in crate::search) fn since(self, before: Self) -> Self {
        Self {
            nodes: self.nodes - before.nodes,
            wide_nodes: self.wide_nodes - before.wide_nodes,
            ticks: self.ticks - before.ticks,
        }
    }
}
