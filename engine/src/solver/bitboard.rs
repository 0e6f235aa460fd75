//! A first try on bitboards, which settles a small problem with clues before a portfolio would be set
//! up. Batches of puzzles spend nearly all their time here.

use super::Solver;
use super::list::Visit;
use crate::bits::{BitboardLimits, BitboardSearch, Found};
use crate::run::{Backend, Clock, Count, Stats, Stop};

/// What the try may waste: a few milliseconds.
const TICKS: u64 = 10_000_000;
/// The most solutions that it holds back until it has finished.
const KEPT: usize = 100;

impl Solver {
    pub(super) fn count_on_bitboards(&mut self) -> Option<Count> {
        let limit = self.settings.limits.solutions;
        Some(Count::of(self.try_bitboards(limit, None)?.count, limit, None))
    }

    /// Visits solutions only if it can give the whole answer.
    pub(super) fn list_on_bitboards(
        &mut self,
        limit: Option<u64>,
        visit: Visit<'_>,
    ) -> Option<Count> {
        let Found { solutions, count, .. } = self.try_bitboards(limit, Some(KEPT))?;
        Some(match solutions.into_iter().position(|solution| visit(solution).is_break()) {
            Some(last) => Count::of(last + 1, limit, Some(Stop::Cancelled)),
            None => Count::of(count, limit, None),
        })
    }

    fn try_bitboards(&mut self, limit: Option<u64>, kept: Option<usize>) -> Option<Found> {
        let (settings, matrix) = (&self.settings, &self.search.matrix);
        let (method, limit) = (&settings.method, limit.unwrap_or(u64::MAX));
        let is_free = method.backend != Backend::Links
            && !settings.names_a_strategy()
            && method.seed.is_none()
            && method.tracer.is_none()
            && settings.limits.nodes.is_none();
        // A problem without clues is asked about once, and is seldom short.
        let has_clues = !self.subproblem.forced.is_empty() || !self.subproblem.forbidden.is_empty();
        if !is_free || !has_clues || limit == 0 || settings.reached(Stats::default()).is_some() {
            return None;
        }
        let (clock, ticks) = (Clock::start(), method.policy.slice(TICKS));
        let new = || BitboardSearch::new(matrix, method.instructions.level());
        let search = self.bitboard.get_or_insert_with(new).as_mut()?;
        let found = search.run(matrix, &self.subproblem, BitboardLimits { limit, kept, ticks })?;
        self.stats = Stats { nodes: found.nodes, threads: 1, elapsed: clock.elapsed() };
        Some(found)
    }
}
