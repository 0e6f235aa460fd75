//! Answering with a model's own search, where a puzzle has few solutions.

use quadrille_engine::{Count, Stop, Subproblem};

use crate::{Error, Model, Runner};

/// A count or a listing with this many solutions is left to the engine, which has threads, symmetries
/// and the memo.
const FEW: u64 = 100;

/// What a model's own search has found, and why it stopped, if it did before it had all or enough.
#[derive(Debug)]
pub struct Few<S> {
    pub(crate) solutions: Vec<S>,
    pub(crate) stop: Option<Stop>,
}

impl<S> Few<S> {
    /// The count of a search that was for `wanted` solutions.
    pub(crate) fn count(&self, wanted: u64) -> Count {
        let found = self.solutions.len() as u64;
        match (found == wanted).then_some(Stop::SolutionLimit).or(self.stop) {
            Some(stop) => Count::AtLeast(found.into(), stop),
            None => Count::Exact(found.into()),
        }
    }
}

impl<M: Model> Runner<M> {
    /// Whether nothing is asked for that only the engine can do.
    pub(crate) fn may_bypass_engine(&self) -> bool {
        self.settings.is_default_method() && self.restriction == Subproblem::new()
    }

    /// Up to `wanted` solutions from the model's own search, if it has one for the puzzle.
    pub(crate) fn few(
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
    pub(crate) fn few_or_many(
        &mut self,
        puzzle: &M,
        answer: impl FnOnce(Result<(Vec<M::Solution>, Count), &mut Self>) -> Result<Count, Error>,
    ) -> Result<Count, Error> {
        let limit = self.settings.max_solutions();
        let Some(few) = self.few(puzzle, limit.min(FEW))? else { return answer(Err(self)) };
        if limit <= FEW || (few.solutions.len() as u64) < FEW {
            let count = few.count(limit);
            return answer(Ok((few.solutions, count)));
        }
        self.afterwards(|rest| answer(Err(rest)))
    }

    /// Asks a second question, within what the last has left of the limits.
    pub(crate) fn afterwards<A>(&mut self, ask: impl FnOnce(&mut Self) -> A) -> A {
        let mut rest =
            Self::new(self.settings.after(self.stats)).restricted(self.restriction.clone());
        let answer = ask(&mut rest);
        self.stats.nodes += rest.stats.nodes;
        self.stats.elapsed += rest.stats.elapsed;
        self.stats.threads = self.stats.threads.max(rest.stats.threads);
        answer
    }
}
