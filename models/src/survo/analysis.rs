//! The questions that only a Survo puzzle can be asked, and that need to know of a solution.

use std::ops::ControlFlow;

use quadrille_engine::{Budget, Settings, Stats, Stop, Verdict};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::local_search::HillClimber;
use super::rating::{PATIENCE, RUNS};
use super::{Rating, Stage, Survo};
use crate::{Error, Model, Runner, SearchResult, Table};

/// The mutations for finding a solution near the start, before an exact search takes over.
const NEARBY: u64 = 20_000;

impl Survo {
    /// Estimates the puzzle's difficulty from 1,000 runs of a solver that swaps numbers. The same seed
    /// gives the same rating; [`Generator`](super::Generator) uses 0.
    pub fn rate(
        &self,
        seed: u64,
        settings: &Settings,
    ) -> Result<(SearchResult<Rating>, Stats), Error> {
        let budget = Budget::new(settings);
        let rating = self.some_solution(seed, &budget)?.and_then(|solution| {
            solution.map(|_| Rating::measure(self, RUNS, PATIENCE, seed, &budget)).transpose()
        });
        Ok((SearchResult::of(rating), budget.stats()))
    }

    /// The start of the swap method, and the table after each of a few swaps that solve the puzzle.
    pub fn find_swaps(
        &self,
        seed: u64,
        settings: &Settings,
    ) -> Result<(SearchResult<Vec<Stage>>, Stats), Error> {
        let budget = Budget::new(settings);
        let solution = self.some_solution(seed, &budget)?;
        let stages = solution.map(|solution| solution.map(|solution| self.swaps_to(&solution)));
        Ok((SearchResult::of(stages), budget.stats()))
    }

    /// Passes `visit` the name of each line, such as `row 2`, with each set of numbers that has its
    /// length, its sum and its givens; or with none, if no set has.
    pub fn for_each_set(
        &self,
        mut visit: impl FnMut(&str, Option<&[u32]>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let sets = super::Sets::all(self).within_limits()?;
        let _ = sets.lines().try_for_each(|(gap, partitions)| {
            let mut visit =
                |set: Option<&[u32]>| visit(&gap.line.to_string(), set).continue_value().ok_or(());
            if gap.count(partitions) == 0 {
                return visit(None);
            }
            gap.try_for_each(partitions, &mut |numbers| {
                visit(Some(&super::partitions::widened(&gap.filled_with(numbers))))
            })
        });
        Ok(())
    }

    fn some_solution(
        &self,
        seed: u64,
        budget: &Budget,
    ) -> Result<Result<Option<Table<u32>>, Stop>, Error> {
        if self.contradiction().is_some() {
            return Ok(Ok(None));
        }
        if let Some(stop) = budget.refusal() {
            return Ok(Err(stop));
        }
        let mut climber = HillClimber::new(self, &self.ranked_start());
        match climber.solve(NEARBY, &mut ChaCha8Rng::seed_from_u64(seed), budget) {
            Ok(None) => {}
            outcome => return Ok(outcome.map(|_| Some(climber.table()))),
        }
        let mut runner = Runner::new(budget.settings_left());
        let verdict = runner.verdict(self)?;
        budget.add(runner.stats());
        Ok(match verdict {
            Verdict::None => Ok(None),
            Verdict::Unique(table) | Verdict::Multiple(table, _) => Ok(Some(table)),
            Verdict::Unknown(stop) => Err(stop),
        })
    }
}
