//! Answering with a model's own search, where a puzzle has few solutions.

use std::ops::ControlFlow;

use quadrille_engine::{
    BigUint, Budget, Count, LongRun, Settings, Stats, Stop, Subproblem, Subtotal,
};

use crate::model::KernelSolutions;
use crate::search::nested;
use crate::{Error, Model, Runner};

/// A count or a listing with this many solutions is left to the engine, which has threads, symmetries
/// and the memo.
const FEW: u64 = 100;
/// The nodes of the first turn of a model's own search, which are some seconds', and how many times
/// more each later one has. The engine's nodes are dearer, so it gets one for every so many.
const FIRST_TURN: u64 = 100_000_000;
const GROWTH: u64 = 8;
const ENGINE_SHARE: u64 = 200;
/// The nodes that it gets in an estimate.
const TRIAL: u64 = FIRST_TURN / 20;

pub(crate) fn first_turn(settings: &Settings) -> Budget {
    let nodes = settings.limits().nodes.map_or(FIRST_TURN, |limit| limit.min(FIRST_TURN));
    Budget::new(&settings.clone().node_limit(nodes))
}

/// How a count or a listing is to be answered.
pub(super) enum Answerer<'a, M: Model> {
    /// With these solutions, and their count.
    Kernel(Vec<M::Solution>, Count),
    /// By the engine.
    Engine(&'a mut Runner<M>),
}

impl<M: Model> Runner<M> {
    /// Whether nothing is asked for that only the engine can do.
    pub(super) fn may_bypass_engine(&self) -> bool {
        self.settings.allows_kernel() && self.restriction == Subproblem::new()
    }

    /// Up to `wanted` solutions from the model's own search, if it has one for the puzzle.
    pub(crate) fn few(
        &mut self,
        puzzle: &M,
        wanted: u64,
    ) -> Result<Option<KernelSolutions<M::Solution>>, Error> {
        if !self.may_bypass_engine() {
            return Ok(None);
        }
        self.budget.restart();
        let Some(few) = puzzle.kernel_solutions(wanted as usize, &self.budget) else {
            return Ok(None);
        };
        self.stats = if self.is_timed { self.budget.stats() } else { self.budget.untimed_stats() };
        let few = match few.stop {
            Some(Stop::NodeLimit)
                if self.settings.limits().nodes.is_none_or(|it| self.stats.nodes < it) =>
            {
                self.in_turns(puzzle, wanted, few)
            }
            _ => few,
        };
        few.solutions.iter().try_for_each(|it| puzzle.check(it)).map_err(Error::WrongSolution)?;
        Ok(Some(few))
    }

    /// Goes on after the first turn of a model's own search: the engine and that search get ever
    /// more nodes, since either may be the only one that can finish. The engine starts afresh each time.
    #[cold]
    fn in_turns(
        &mut self,
        puzzle: &M,
        wanted: u64,
        mut few: KernelSolutions<M::Solution>,
    ) -> KernelSolutions<M::Solution> {
        let (whole, problem) = (Budget::new(&self.settings.after(self.stats)), puzzle.encode());
        let mut nodes = self.stats.nodes.min(FIRST_TURN);
        let few = loop {
            if let Ok(problem) = &problem {
                let mut solutions = Vec::new();
                let outcome = nested::some(
                    &whole,
                    problem,
                    &puzzle.clues(),
                    None,
                    wanted,
                    nodes / ENGINE_SHARE,
                    |found| {
                        solutions.push(puzzle.decode(problem.values(&found).cloned().collect()));
                        ControlFlow::Continue(())
                    },
                );
                if outcome != Ok(false) || solutions.len() as u64 == wanted {
                    break KernelSolutions::new(solutions, outcome.err());
                }
            }
            nodes = nodes.saturating_mul(GROWTH);
            let turn = Budget::new(&nested::settings_within(&whole, nodes));
            few = match few.resume {
                Some(resume) => resume(&turn),
                None => {
                    puzzle.kernel_solutions(wanted as usize, &turn).expect("it had a first turn")
                }
            };
            whole.add(turn.stats());
            if few.stop != Some(Stop::NodeLimit) || whole.spend(0).is_err() {
                break few;
            }
        };
        self.add_stats(whole.stats());
        few
    }

    /// Counts by the model's own method, if it has one for the puzzle.
    pub(super) fn count_by_kernel(
        &mut self,
        puzzle: &M,
        run: &LongRun,
    ) -> Option<Result<Subtotal, Error>> {
        self.budget.restart();
        let job = (self.restriction == Subproblem::new()).then(|| puzzle.kernel_count())??;
        self.stats = self.budget.stats();
        let outcome = run.count(&*job, &self.settings.after(self.stats));
        Some(outcome.map_err(Error::from).map(|(total, stats)| {
            self.add_stats(stats);
            total
        }))
    }

    /// Counts by the model's own listing. If it has none or gives up, `Err` has the nodes that it took.
    pub(super) fn count_by_listing(&mut self, puzzle: &M) -> Result<Count, u64> {
        let budget = Budget::new(&self.settings);
        let count = self.may_bypass_engine().then(|| puzzle.kernel_listed_count(&budget)).flatten();
        self.stats = budget.stats();
        count.ok_or(self.stats.nodes)
    }

    /// The count, if a model's own methods find it in a moment.
    pub(super) fn try_kernels(&mut self, puzzle: &M) -> Result<Option<BigUint>, Error> {
        if !self.may_bypass_engine() {
            return Ok(None);
        }
        let nodes = self.settings.limits().nodes.map_or(TRIAL, |limit| limit.min(TRIAL));
        let mut brief = Self::new(self.settings.clone().node_limit(nodes));
        let few = brief
            .few(puzzle, FEW)?
            .filter(|it| it.stop.is_none() && (it.solutions.len() as u64) < FEW);
        self.stats = brief.stats;
        Ok(match few {
            Some(few) => Some(few.solutions.len().into()),
            None => self
                .count_by_kernel(puzzle, &LongRun::new())
                .transpose()?
                .and_then(|it| it.count.exact().cloned()),
        })
    }

    fn add_stats(&mut self, more: Stats) {
        self.stats.nodes += more.nodes;
        self.stats.elapsed += more.elapsed;
        self.stats.threads = self.stats.threads.max(more.threads);
    }

    /// Answers a count or a listing from the model's own search if the solutions, or the limit on
    /// them, are few. Otherwise the engine gets what is left of the limits.
    pub(super) fn few_or_many<A>(
        &mut self,
        puzzle: &M,
        answer: impl FnOnce(Answerer<'_, M>) -> Result<A, Error>,
    ) -> Result<A, Error> {
        let limit = self.settings.limits().solutions;
        let Some(few) = self.few(puzzle, limit.map_or(FEW, |limit| limit.min(FEW)))? else {
            return answer(Answerer::Engine(self));
        };
        if limit.is_some_and(|limit| limit <= FEW) || (few.solutions.len() as u64) < FEW {
            let count = Count::of(few.solutions.len(), limit, few.stop);
            return answer(Answerer::Kernel(few.solutions, count));
        }
        self.afterwards(|rest| answer(Answerer::Engine(rest)))
    }

    /// Asks a second question, within what the last has left of the limits.
    pub(super) fn afterwards<A>(&mut self, ask: impl FnOnce(&mut Self) -> A) -> A {
        let mut rest =
            Self::new(self.settings.after(self.stats)).restricted(self.restriction.clone());
        let answer = ask(&mut rest);
        self.add_stats(rest.stats);
        answer
    }
}

#[cfg(test)]
mod tests {
    use quadrille_engine::{Problem, Verdict};

    use super::*;
    use crate::drawing::Drawing;
    use crate::queens::Queens;

    /// Queens, with a search of their own that never finds anything.
    #[derive(Clone)]
    struct Lost(Queens);

    impl Model for Lost {
        type Move = <Queens as Model>::Move;
        type Solution = <Queens as Model>::Solution;

        fn encode(&self) -> Result<Problem<Self::Move>, Error> {
            self.0.encode()
        }

        fn decode(&self, moves: Vec<Self::Move>) -> Self::Solution {
            self.0.decode(moves)
        }

        fn check(&self, solution: &Self::Solution) -> Result<(), String> {
            self.0.check(solution)
        }

        fn draw(&self, solution: &Self::Solution) -> Drawing {
            self.0.draw(solution)
        }

        fn kernel_solutions(
            &self,
            _: usize,
            budget: &Budget,
        ) -> Option<KernelSolutions<Self::Solution>> {
            let stop = std::iter::repeat(1_000_000).find_map(|nodes| budget.spend(nodes).err());
            Some(KernelSolutions::new(Vec::new(), stop))
        }
    }

    #[test]
    fn the_engine_answers_where_a_models_own_search_is_lost() {
        let count = |size| Runner::default().count(&Lost(Queens::new(size).unwrap())).unwrap();
        assert_eq!([3, 6, 9].map(|size| count(size).to_string()), ["0", "4", "352"]);
        let mut limited = Runner::new(Settings::new().node_limit(FIRST_TURN / 2));
        let verdict = limited.verdict(&Lost(Queens::new(6).unwrap()));
        assert!(matches!(verdict, Ok(Verdict::Unknown(Stop::NodeLimit))));
    }
}
