//! Questions under projection, against the oracles' solutions with their hidden options left out.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use proptest::prelude::*;
use quadrille_engine::{Best, Count, Goal, Settings, Solution, Solver, Stop, Verdict};

use crate::agreement::indices;
use crate::certificates::solved;
use crate::problems::{queens, seeded};

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn solutions_that_cover_the_visible_items_alike_are_one(seed: u64, mask: u64) {
        let Some((spec, all)) = solved(seed).filter(|(spec, all)| all.len() < 500 && spec.options.len() < 400) else { return Ok(()) };
        let spec = spec.with_costs(seed);
        let is_visible = |item: usize| spec.bounds.get(item) == Some(&(1, 1)) && mask >> (item % 64) & 1 == 1;
        let shows = |option: &usize| spec.options[*option].iter().any(|it| is_visible(it.0));
        let seen = |options: &[usize]| Vec::from_iter(options.iter().copied().filter(shows));
        let mut costs = BTreeMap::new();
        for solution in &all {
            let cost: i64 = solution.iter().map(|&it| spec.costs[it]).sum();
            costs.entry(seen(solution)).and_modify(|it: &mut i64| *it = cost.min(*it)).or_insert(cost);
        }
        let items = Vec::from_iter(spec.problem().items().filter(|it| is_visible(it.index())));
        let solver = || spec.solver(Settings::new().random_policy(seed)).projected(&items);
        let sorted = |found: Vec<Solution>| {
            assert!(found.iter().all(|it| all.contains(&indices(it))));
            let mut found = Vec::from_iter(found.iter().map(|it| seen(&indices(it))));
            found.sort();
            found
        };

        prop_assert_eq!(solver().count(), Count::Exact(costs.len().into()));
        prop_assert!(sorted(solver().into_solutions().map(Result::unwrap).collect()).iter().eq(costs.keys()));
        let found = match solver().verdict() {
            Verdict::Multiple(one, other) => 1 + usize::from(seen(&indices(&one)) != seen(&indices(&other))),
            verdict => usize::from(verdict != Verdict::None),
        };
        prop_assert_eq!(found, costs.len().min(2));

        let mut ranked = Vec::from_iter(costs.values().copied());
        ranked.sort_unstable();
        ranked.truncate(4);
        let Best::Proved(best) = solver().best(Goal::Least, 4) else { panic!("it stopped") };
        prop_assert!(best.iter().map(|it| &it.0).eq(&ranked));
        prop_assert!(sorted(best.into_iter().map(|it| it.1).collect()).is_sorted_by(|one, next| one < next));
        let (limit, mut within) = (ranked.last().copied().unwrap_or(0), Vec::new());
        let _ = solver().for_each_within(Goal::Least, limit, |it| {
            within.push(it);
            ControlFlow::Continue(())
        });
        prop_assert!(sorted(within).iter().eq(costs.iter().filter(|it| *it.1 <= limit).map(|it| it.0)));
    }
}

#[test]
fn a_projected_run_that_is_stopped_says_so() {
    let problem = queens(12);
    let items = Vec::from_iter(problem.items().take(6));
    let solver = |settings: Settings| Solver::with_settings(&problem, settings).projected(&items);
    let whole = solver(Settings::new()).count();
    let part = solver(Settings::new().node_limit(20_000)).count();
    assert!(part.stop() == Some(Stop::NodeLimit) && part.found() < whole.exact().unwrap());
    assert_eq!(solver(Settings::new().solution_limit(5)).count().to_string(), ">=5");
    let last = solver(Settings::new().node_limit(20_000)).into_solutions().last();
    assert_eq!(last, Some(Err(Stop::NodeLimit)));
}
