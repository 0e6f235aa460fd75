//! Any other rule, as a decision diagram with a layer for each of its cells.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::{Conflict, Digits, MAX_SIDE, Propagation};

/// The most nodes of a diagram.
const MAX_NODES: usize = 1024;

/// Each edge is on a path from node 0 to the last node.
#[derive(Debug)]
pub(super) struct Diagram {
    cells: Vec<u8>,
    /// Where each node's edges start, and where the last ones end.
    starts: Vec<u16>,
    /// Each is the node that it leads to, and its digits.
    edges: Vec<(u16, Digits)>,
}

/// Room for a walk through a diagram.
pub(super) struct Walk {
    /// The nodes that have been reached, layer by layer.
    nodes: Vec<u16>,
    /// For each node that has been reached, the digits that all paths to it have. Others have [`UNREACHED`].
    common: Box<[Digits; MAX_NODES]>,
    leads_on: Box<[bool; MAX_NODES]>,
}

const UNREACHED: Digits = Digits::MAX;

impl Default for Walk {
    fn default() -> Self {
        Self {
            nodes: vec![0; MAX_NODES + 1],
            common: Box::new([UNREACHED; MAX_NODES]),
            leads_on: Box::new([false; MAX_NODES]),
        }
    }
}

impl Diagram {
    /// `step` gives the state after a digit at some place, unless that is wrong. Whatever gets through
    /// the last place is accepted. None if the diagram is too large.
    pub(super) fn new<S: Ord>(
        cells: Vec<u8>,
        side: usize,
        start: S,
        step: impl Fn(usize, &S, i64) -> Option<S>,
    ) -> Option<Self> {
        let (mut states, mut moves) = (BTreeMap::from([(start, 0)]), Vec::new());
        for place in 0..cells.len() {
            let (mut next, mut own) = (BTreeMap::new(), vec![[None; MAX_SIDE]; states.len()]);
            for (state, &from) in &states {
                for (digit, to) in (1..=side as i64).zip(&mut own[from]) {
                    let count = next.len();
                    *to =
                        step(place, state, digit).map(|state| *next.entry(state).or_insert(count));
                }
            }
            moves.push(own);
            states = next;
        }
        // From the end, states that accept the same are merged. Their numbers are turned round afterwards.
        let (mut names, mut layers, mut nodes) = (vec![Some(0); states.len()], Vec::new(), 1);
        for own in moves.into_iter().rev() {
            let mut merged = BTreeMap::new();
            let mut name = |targets: [Option<usize>; MAX_SIDE]| {
                let (targets, count) = (targets.map(|to| names[to?]), nodes + merged.len());
                targets.iter().any(Option::is_some).then(|| *merged.entry(targets).or_insert(count))
            };
            names = own.into_iter().map(&mut name).collect();
            nodes += merged.len();
            let mut edges = BTreeMap::<_, Digits>::new();
            for (targets, from) in merged {
                for (digit, to) in (0..).zip(targets).filter_map(|(digit, to)| Some((digit, to?))) {
                    *edges.entry((from, to)).or_default() |= 1 << digit;
                }
            }
            layers.push(edges);
        }
        let nodes = Some(nodes.max(2)).filter(|&it| it <= MAX_NODES)?;
        let all = layers
            .into_iter()
            .flatten()
            .map(|((from, to), digits)| (nodes - 1 - from, (nodes - 1 - to) as u16, digits));
        let mut all = Vec::from_iter(all);
        all.sort_unstable();
        let starts = (0..=nodes).map(|node| all.partition_point(|it| it.0 < node) as u16).collect();
        Some(Self { cells, starts, edges: all.into_iter().map(|it| (it.1, it.2)).collect() })
    }

    #[inline(always)]
    fn edges(&self, node: usize) -> &[(u16, Digits)] {
        &self.edges[self.starts[node].into()..self.starts[node + 1].into()]
    }

    pub(super) fn cells(&self) -> &[u8] {
        &self.cells
    }
}

impl Propagation {
    /// Keeps the candidates that are on a path, and requires the digits that are on all.
    pub(super) fn keep_paths(&mut self, diagram: &Diagram) -> Result<(), Conflict> {
        let (Walk { nodes, common, leads_on }, last) = (&mut self.walk, diagram.starts.len() - 2);
        let (mut ends, mut count) = (SmallVec::<[usize; 16]>::from_iter([0, 1]), 1);
        (nodes[0], common[0]) = (0, 0);
        for (layer, &cell) in diagram.cells.iter().enumerate() {
            let own = self.board.digits(cell.into());
            for place in ends[layer]..ends[layer + 1] {
                let from = usize::from(nodes[place]) % MAX_NODES;
                for &(to, digits) in diagram.edges(from) {
                    let (digits, known) = (digits & own, common[usize::from(to) % MAX_NODES]);
                    let certain = if digits & digits.wrapping_sub(1) == 0 { digits } else { 0 };
                    nodes[count] = to;
                    count += usize::from((digits != 0) & (known == UNREACHED));
                    common[usize::from(to) % MAX_NODES] =
                        if digits != 0 { known & (common[from] | certain) } else { known };
                }
            }
            ends.push(count);
        }
        let (required, mut outcome) = (common[last], Ok(()));
        leads_on[last] = true;
        for (layer, &cell) in diagram.cells.iter().enumerate().rev() {
            let (own, mut kept) = (self.board.digits(cell.into()), 0);
            for from in
                nodes[ends[layer]..ends[layer + 1]].iter().map(|&it| usize::from(it) % MAX_NODES)
            {
                let used = |&(to, digits): &(u16, Digits)| {
                    if leads_on[usize::from(to) % MAX_NODES] { digits } else { 0 }
                };
                let digits = diagram.edges(from).iter().fold(0, |all, edge| all | used(edge)) & own;
                (leads_on[from], common[from], kept) = (digits != 0, UNREACHED, kept | digits);
            }
            outcome = outcome.and(self.board.narrow(cell.into(), kept));
        }
        common[last] = UNREACHED;
        outcome.and_then(|()| self.require(&diagram.cells, required))
    }
}
