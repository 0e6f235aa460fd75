//! Answering with a model's own search, where a puzzle has few solutions.

use quadrille_engine::{Count, Subproblem};

use crate::model::Few;
use crate::{Error, Model, Runner};

/// A count or a listing with this many solutions is left to the engine, which has threads, symmetries
/// and the memo.
const FEW: u64 = 100;

/// How a count or a listing is to be answered.
pub(super) enum Extent<'a, M: Model> {
    /// With these solutions, and their count.
    Few(Vec<M::Solution>, Count),
    /// By the engine.
    Many(&'a mut Runner<M>),
}

impl<M: Model> Runner<M> {
    /// Whether nothing is asked for that only the engine can do.
    pub(super) fn may_bypass_engine(&self) -> bool {
        self.settings.allows_kernel() && self.restriction == Subproblem::new()
    }

    /// Up to `wanted` solutions from the model's own search, if it has one for the puzzle.
    pub(super) fn few(
        &mut self,
        puzzle: &M,
        wanted: u64,
    ) -> Result<Option<Few<M::Solution>>, Error> {
        if !self.may_bypass_engine() {
            return Ok(None);
        }
        self.campaign.restart();
        let Some(few) = puzzle.few_solutions(wanted as usize, &mut self.campaign) else {
            return Ok(None);
        };
        self.stats = self.campaign.stats();
        few.solutions.iter().try_for_each(|it| puzzle.check(it)).map_err(Error::WrongSolution)?;
        Ok(Some(few))
    }

    /// Answers a count or a listing from the model's own search if the solutions, or the limit on
    /// them, are few. Otherwise the engine gets what is left of the limits.
    pub(super) fn few_or_many(
        &mut self,
        puzzle: &M,
        answer: impl FnOnce(Extent<'_, M>) -> Result<Count, Error>,
    ) -> Result<Count, Error> {
        let limit = self.settings.max_solutions();
        let Some(few) = self.few(puzzle, limit.min(FEW))? else {
            return answer(Extent::Many(self));
        };
        if limit <= FEW || (few.solutions.len() as u64) < FEW {
            let count = Count::of(few.solutions.len() as u64, limit, few.stop);
            return answer(Extent::Few(few.solutions, count));
        }
        self.afterwards(|rest| answer(Extent::Many(rest)))
    }

    /// Asks a second question, within what the last has left of the limits.
    pub(super) fn afterwards<A>(&mut self, ask: impl FnOnce(&mut Self) -> A) -> A {
        let mut rest =
            Self::new(self.settings.after(self.stats)).restricted(self.restriction.clone());
        let answer = ask(&mut rest);
        self.stats.nodes += rest.stats.nodes;
        self.stats.elapsed += rest.stats.elapsed;
        self.stats.threads = self.stats.threads.max(rest.stats.threads);
        answer
    }
}
