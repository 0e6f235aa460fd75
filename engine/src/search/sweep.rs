//! A search that crosses a problem from one end to the other.
//!
//! On a large board the rule of least degree runs along the edges, and cuts off regions that cannot be
//! filled. It finds that out thousands of choices later, and never gets back to the one at fault. If an item's
//! distance from one end is added to its degree, what is filled stays in one piece, and a mistake shows soon.
//! Where the search still gets no further, it gives up its last choices unsearched. So it may miss solutions.

use std::sync::Arc;

use super::{Phase, Search};
use crate::problem::{Columns, ItemId, Matrix, Subproblem};
use crate::run::{Backend, Method};

/// A problem whose ends are nearer than this has no room for a sweep.
const LEAST_DISTANCE: u32 = 8;
/// So many steps of distance count for as much as the usual degree. From 1 to 30, boards were filled alike.
const STEPS_PER_DEGREE: usize = 4;
/// An item with so many times the usual number of options, such as a piece, joins nothing.
const HUB: usize = 8;

/// The levels that are first given up, and the nodes to wait for each. Both double while that does not help.
const FIRST_JUMP: usize = 8;
const PATIENCE: u64 = 16;

pub(crate) struct Sweep {
    pub(crate) search: Search,
    /// The most levels so far, the nodes at the last progress or jump, and the next jump.
    deepest: usize,
    since: u64,
    jump: usize,
}

impl Sweep {
    /// A sweep that lists. None if the problem has no two ends.
    pub(crate) fn new(
        matrix: &Arc<Matrix>,
        subproblem: &Subproblem,
        method: &Method,
    ) -> Option<Self> {
        let columns = Columns::new(matrix);
        let mut lengths =
            Vec::from_iter(matrix.primary_items().map(|it| (columns.of(it).len(), it)));
        lengths.sort_unstable();
        let (usual, corner) = (lengths.get(lengths.len() / 2)?.0, lengths.first()?.1);
        let distances = distances(matrix, &columns, corner, HUB * usual);
        let least = method.policy.threshold(LEAST_DISTANCE.into()) as u32;
        distances.iter().any(|&it| it >= least).then(|| {
            let mut search =
                Search::new(matrix, &Method { backend: Backend::Links, ..method.clone() });
            search.reset(true, None);
            search.schedule_restarts(false);
            let step = (usual / STEPS_PER_DEGREE + 1) as u32;
            search.position.weights.handicaps =
                distances.iter().map(|it| it.saturating_mul(step)).collect();
            search.start(subproblem);
            Self { search, deepest: 0, since: 0, jump: FIRST_JUMP }
        })
    }

    /// Like [`Search::advance`].
    pub(crate) fn advance(&mut self) -> bool {
        let is_over = self.search.advance();
        let (depth, nodes) = (self.search.levels.len(), self.search.counters.nodes);
        if depth > self.deepest {
            (self.deepest, self.since, self.jump) = (depth, nodes, FIRST_JUMP);
        } else if nodes - self.since > PATIENCE * self.jump as u64 {
            self.search.levels.truncate(self.deepest.saturating_sub(self.jump).max(1));
            (self.search.phase, self.since, self.jump) = (Phase::Backtrack, nodes, 2 * self.jump);
        }
        is_over
    }
}

/// For each item, the fewest options that lead to it from the start; 0 if none do. No way goes through an item
/// with more than so many.
fn distances(matrix: &Matrix, columns: &Columns, start: ItemId, most: usize) -> Vec<u32> {
    let (mut distances, mut is_used) =
        (vec![None; matrix.item_count()], vec![false; matrix.option_count()]);
    let mut queue = std::collections::VecDeque::from([(start, 0)]);
    distances[start.index()] = Some(0);
    while let Some((item, distance)) = queue.pop_front() {
        let fresh =
            columns.of(item).iter().filter(|it| !std::mem::replace(&mut is_used[it.index()], true));
        for next in fresh.flat_map(|&option| matrix.entries(option)).map(|entry| entry.item) {
            if distances[next.index()].is_none() {
                let is_hub = columns.of(next).len() > most;
                distances[next.index()] = Some(if is_hub { 0 } else { distance + 1 });
                queue.extend((!is_hub).then_some((next, distance + 1)));
            }
        }
    }
    distances.into_iter().map(Option::unwrap_or_default).collect()
}
