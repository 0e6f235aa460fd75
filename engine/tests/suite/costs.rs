//! The best solutions are those that an oracle's list has, with colours, bounds and any signs.

use std::ops::ControlFlow;

use proptest::prelude::*;
use quadrille_engine::{Best, Count, Goal, Settings, Solution, Solver, Stop, formats};

use crate::agreement::indices;
use crate::methods::{methods, random_policies};
use crate::oracle::{self, Solutions};
use crate::problems::{Features, Spec, parse, seeded};

type Ranked = Vec<(i64, Vec<usize>)>;

/// The cost of each solution, best first.
fn ranked(spec: &Spec, solutions: &Solutions, goal: Goal) -> Ranked {
    let cost = |solution: &[usize]| solution.iter().map(|&option| spec.costs[option]).sum::<i64>();
    let mut ranked: Vec<_> = solutions.iter().map(|one| (cost(one), one.clone())).collect();
    ranked.sort_by_key(|&(cost, _)| if goal == Goal::Least { cost } else { -cost });
    ranked
}

fn solver(spec: &Spec, settings: Settings) -> Solver {
    let mut solver = Solver::with_settings(&spec.problem(), settings);
    solver.restrict(&spec.subproblem()).unwrap();
    solver
}

fn assert_genuine(found: &[(i64, Solution)], ranked: &[(i64, Vec<usize>)]) {
    for (place, (cost, solution)) in found.iter().enumerate() {
        assert!(ranked.contains(&(*cost, indices(solution))));
        assert!(found[..place].iter().all(|(_, earlier)| earlier != solution));
    }
}

fn agrees(spec: &Spec, settings: impl IntoIterator<Item = Settings>, solutions: &Solutions) {
    let questions = [(Goal::Least, 1), (Goal::Greatest, 1), (Goal::Least, 7)]
        .map(|(goal, wanted)| (goal, wanted, ranked(spec, solutions, goal)));
    settings.into_iter().for_each(|settings| answers(solver(spec, settings), &questions));
}

fn answers(mut solver: Solver, questions: &[(Goal, usize, Ranked)]) {
    for &(goal, wanted, ref ranked) in questions {
        let Best::Proved(found) = solver.best(goal, wanted) else { panic!("stopped") };
        assert_genuine(&found, ranked);
        let costs = ranked.iter().take(wanted).map(|&(cost, _)| cost);
        assert!(found.iter().map(|&(cost, _)| cost).eq(costs), "{goal:?} {wanted} {solver:?}");

        let Some(&(last, _)) = found.last() else { continue };
        let end = ranked.iter().rposition(|&(cost, _)| cost == last).unwrap();
        let mut expected: Solutions = ranked[..=end].iter().map(|(_, one)| one.clone()).collect();
        let mut within = Vec::new();
        let count = solver.for_each_within(goal, last, |solution| {
            within.push(indices(&solution));
            ControlFlow::Continue(())
        });
        expected.sort();
        within.sort();
        assert!(within == expected, "{goal:?} within {last} {solver:?}");
        assert_eq!(count, Count::Exact(expected.len().into()));
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn tiny_optima_match_the_definition(seed: u64) {
        let spec = Spec::tiny(seed, Features::ALL).with_costs(seed);
        let solutions = oracle::by_subsets(&spec);
        agrees(&spec, methods().into_iter().chain(random_policies(seed)), &solutions);
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn small_optima_match_plain_backtracking(seed: u64) {
        let spec = Spec::small(seed).with_costs(seed);
        let solutions = oracle::by_backtracking(&spec).filter(|all| all.len() < 20_000);
        prop_assume!(solutions.is_some());
        agrees(&spec, random_policies(seed), solutions.as_ref().unwrap());
    }
}

/// The planted problems, with costs, that have solutions which the oracle can list.
fn planted() -> Vec<(u64, Spec, Solutions)> {
    let solved = |seed| {
        let spec = Spec::planted(seed, Features::ALL).with_costs(seed);
        let solutions = oracle::by_backtracking(&spec).filter(|found| !found.is_empty())?;
        Some((seed, spec, solutions))
    };
    let planted: Vec<_> = (100..150).filter_map(solved).collect();
    assert!(planted.len() >= 17, "only {} problems had solutions", planted.len());
    planted
}

#[test]
fn planted_optima_match_plain_backtracking() {
    for (seed, spec, solutions) in planted() {
        let threads = Settings::new().threads(2 + seed as usize % 7);
        agrees(
            &spec,
            methods().into_iter().chain([threads.clone().random_policy(seed), threads]),
            &solutions,
        );
    }
}

#[test]
fn a_stopped_search_brackets_the_optimum() {
    let mut stopped_with_a_solution = 0;
    for (seed, spec, solutions) in planted() {
        let goal = if seed % 2 == 0 { Goal::Least } else { Goal::Greatest };
        let ranked = ranked(&spec, &solutions, goal);
        let optimum = ranked[0].0;
        for nodes in [0, 3, 10, 30, 100, 300] {
            match solver(&spec, Settings::new().node_limit(nodes)).best(goal, 1) {
                Best::Proved(found) => assert_eq!(found[0].0, optimum),
                Best::Stopped { found, bound, stop } => {
                    assert_eq!(stop, Stop::NodeLimit);
                    assert!(if goal == Goal::Least { bound <= optimum } else { bound >= optimum });
                    assert_genuine(&found, &ranked);
                    stopped_with_a_solution += found.len();
                }
            }
        }
    }
    assert!(stopped_with_a_solution >= 20);
}

#[test]
fn costs_near_the_limit_are_exact_and_past_it_refused() {
    let quarter = i64::MAX / 4;
    let problem = parse(&format!("a b\na |{quarter}\na |{}\nb |-{quarter}\n", quarter - 1));
    for (goal, cost) in [(Goal::Least, -1), (Goal::Greatest, 0)] {
        let Best::Proved(found) = Solver::new(&problem).best(goal, 1) else { panic!("stopped") };
        assert_eq!(found[0].0, cost);
    }
    let text = format!("a b\na |{0}\nb |{0}\n", 3 * quarter);
    let error = formats::read_dlx(text.as_bytes()).unwrap_err();
    assert!(error.to_string().contains("overflow"), "{error}");
}
