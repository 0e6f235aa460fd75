//! How many solutions have each total cost.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::count::{self, Counting};
use super::{Solver, list};
use crate::cost::{Distribution, DistributionError, Measure};
use crate::problem::Solution;
use crate::reduction::{Component, Components};
use crate::run::{Budget, Stop};

impl Solver {
    /// For each total cost that occurs, the number of solutions that have it. The solution limit is ignored.
    ///
    /// ```
    /// use quadrille_engine::{Solver, formats};
    ///
    /// let problem = formats::read_dlx("a b\n a |1\n b |1\n b |1\n a b |1\n".as_bytes())?;
    /// let counts = Solver::new(&problem).count_by_cost()?;
    /// assert_eq!(Vec::from_iter(counts), [(1, 1_u8.into()), (2, 2_u8.into())]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn count_by_cost(&mut self) -> Result<BTreeMap<i64, BigUint>, DistributionError> {
        self.run_once(|search, subproblem, budget| {
            let split = Components::of(&search.matrix, subproblem);
            let split = split.filter(|it| count::all_have_solutions(&it.components, budget));
            budget.stop().map_or(Ok(()), Err)?;
            let Some(Components { forced, components }) = split else { return Ok(BTreeMap::new()) };
            let mut all = Distribution::single(search.matrix.total_cost(&forced), 1_u8.into());
            let span = budget.reporter().span.clone();
            for (place, component) in components.iter().enumerate() {
                budget.reporter().enter(span.factor(place, components.len()));
                if !all.0.is_empty() {
                    all = all.times(&of_component(component, budget)?, budget)?;
                }
            }
            Ok(all.0)
        })
    }
}

fn of_component(component: &Component, budget: &Budget) -> Result<Distribution, DistributionError> {
    let matrix = &component.matrix;
    if !matrix.has_costs() {
        let count = Counting::new(None, budget).count_whole(matrix);
        return Ok(budget.stop().map_or(Ok(Distribution::single(0, count)), Err)?);
    }
    let mut listed = Distribution::default();
    let mut tally = |solution: Solution| {
        listed.add(matrix.total_cost(solution.options()), 1_u8.into());
        listed.is_too_large().then(|| budget.halt(Stop::Cancelled));
    };
    let (_, memo, _) =
        list::list_or_measure(component, Measure::ByCost, &mut [], budget, &mut tally);
    let listed = listed.checked()?;
    budget.stop().map_or(Ok(()), Err)?;
    memo.into_finished().map_or(Ok(listed), |memo| memo.into_distribution(budget))
}
