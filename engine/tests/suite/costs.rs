//! The best solutions are those that an oracle's list has, with colours, bounds and any signs.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use proptest::prelude::*;
use quadrille_engine::{
    Best, BigUint, Count, DistributionError, Goal, Memo, Settings, Solution, Solver, Stop, formats,
};

use crate::agreement::indices;
use crate::methods::{learners, memos, methods, random_policies, trees};
use crate::oracle::{self, Solutions};
use crate::problems::{Features, Spec, coloured_tree, parse, seeded};

type Ranked = Vec<(i64, Vec<usize>)>;

/// The cost of each solution, best first.
fn ranked(spec: &Spec, solutions: &Solutions, goal: Goal) -> Ranked {
    let cost = |solution: &[usize]| solution.iter().map(|&option| spec.costs[option]).sum::<i64>();
    let mut ranked: Vec<_> = solutions.iter().map(|one| (cost(one), one.clone())).collect();
    ranked.sort_by_key(|&(cost, _)| if goal == Goal::Least { cost } else { -cost });
    ranked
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
    settings.into_iter().for_each(|settings| answers(spec.solver(settings), &questions));
}

/// Every way in which a best solution may be found without the search, or beside it.
fn other_strategies(seed: u64) -> impl Iterator<Item = Settings> {
    memos(seed).into_iter().chain(trees(seed)).chain(learners(seed))
}

fn answers(mut solver: Solver, questions: &[(Goal, usize, Ranked)]) {
    let mut by_cost = BTreeMap::<i64, BigUint>::new();
    questions[0].2.iter().for_each(|(cost, _)| *by_cost.entry(*cost).or_default() += 1_u8);
    assert_eq!(solver.count_by_cost(), Ok(by_cost), "{solver:?}");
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
    #![proptest_config(seeded(400))]

    #[test]
    fn tiny_optima_of_the_memo_and_the_learner_match_the_definition(seed: u64) {
        let spec = Spec::tiny(seed, Features::ALL).with_costs(seed);
        agrees(&spec, other_strategies(seed), &oracle::by_subsets(&spec));
    }
}

/// A problem that is deep, or hangs together as a tree, or falls into parts; and its solutions, if they are few.
fn structured(seed: u64) -> Option<(Spec, Solutions)> {
    let spec = match seed % 4 {
        0 => Spec::small(seed),
        1 => Spec::tables(seed),
        2 => Spec::tree_like(seed),
        _ => {
            let parts =
                (seed..).map(|seed| Spec::tiny(seed, Features { clues: false, ..Features::ALL }));
            let solvable = parts.filter(|part| (2..9).contains(&oracle::by_subsets(part).len()));
            solvable.take(3).reduce(Spec::beside).unwrap()
        }
    };
    let solutions = oracle::by_backtracking(&spec).filter(|all| all.len() < 1500)?;
    Some((spec.with_costs(seed), solutions))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn structured_optima_match_plain_backtracking(seed: u64) {
        let Some((spec, solutions)) = structured(seed) else { return Ok(()) };
        let cramped = Settings::new().threads(1).memory(0);
        agrees(&spec, other_strategies(seed).chain(random_policies(seed)).chain([cramped]), &solutions);
    }

    #[test]
    fn a_run_that_is_stopped_at_random_claims_only_what_is_true(seed: u64) {
        let Some((spec, solutions)) = structured(seed) else { return Ok(()) };
        let ranked = ranked(&spec, &solutions, Goal::Least);
        for settings in other_strategies(seed).chain(random_policies(seed)) {
            let mut solver = spec.solver(settings.clone());
            let (_, nodes) = (solver.best(Goal::Least, 3), solver.stats().nodes);
            solver.set_limits(&settings.node_limit(seed / 4 % (nodes + 1)));
            match solver.best(Goal::Least, 3) {
                Best::Proved(found) => assert!(found.iter().map(|it| it.0).eq(ranked.iter().take(3).map(|it| it.0))),
                Best::Stopped { found, bound, .. } => {
                    assert!(ranked.first().is_none_or(|best| bound <= best.0), "{solver:?}");
                    assert_genuine(&found, &ranked);
                }
            }
            match solver.count_by_cost() {
                Ok(counts) => assert_eq!(counts.into_values().sum::<BigUint>(), ranked.len().into()),
                Err(error) => assert_eq!(error, DistributionError::Stopped(Stop::NodeLimit)),
            }
        }
    }
}

#[test]
fn a_large_tree_has_its_optima_and_its_costs_with_no_flag() {
    let mut solver =
        Solver::with_settings(&coloured_tree(150), Settings::new().node_limit(100_000_000));
    let counts = solver.count_by_cost().unwrap();
    assert_eq!(counts.values().sum::<BigUint>(), BigUint::from(3_u8) << 149);
    assert!(counts.iter().all(|(cost, count)| counts[&(300 - cost)] == *count));
    let Best::Proved(best) = solver.best(Goal::Least, 1) else { panic!("stopped") };
    let optima = solver.for_each_within(Goal::Least, best[0].0, |_| ControlFlow::Continue(()));
    assert_eq!(counts.first_key_value(), Some((&best[0].0, optima.exact().unwrap())));
}

#[test]
fn many_parts_are_optimised_apart() {
    let part = |at| format!("a{at} b{at} |2\nb{at} c{at} |2\na{at} |5\nb{at} |6\nc{at} |7\n");
    let items = String::from_iter((0..500).map(|at| format!("a{at} b{at} c{at} ")));
    let problem = parse(&format!("{items}\n{}", String::from_iter((0..500).map(part))));
    let mut solver =
        Solver::with_settings(&problem, Settings::new().memo(Memo::Off).node_limit(100_000));
    let Best::Proved(best) = solver.best(Goal::Least, 3) else { panic!("stopped") };
    assert_eq!(Vec::from_iter(best.iter().map(|it| it.0)), [3500, 3502, 3502]);
    assert_eq!(
        solver.for_each_within(Goal::Least, 3502, |_| ControlFlow::Continue(())).to_string(),
        "501"
    );
}

#[test]
fn too_many_different_costs_are_an_error() {
    let options =
        String::from_iter((0..40).map(|bit| format!("i{bit}\ni{bit} |{}\n", 1_u64 << bit)));
    let items = String::from_iter((0..40).map(|bit| format!("i{bit} ")));
    let counts = Solver::new(&parse(&format!("{items}\n{options}"))).count_by_cost();
    assert_eq!(counts, Err(DistributionError::TooManyCosts));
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
            match spec.solver(Settings::new().node_limit(nodes)).best(goal, 1) {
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
    let extreme = parse(&format!("0:2|a\na |{0}\na |-{0}\na\n", i64::MAX));
    for settings in other_strategies(1).chain([Settings::new()]) {
        let mut solver = Solver::with_settings(&extreme, settings);
        let Best::Proved(found) = solver.best(Goal::Least, 3) else { panic!("stopped") };
        assert_eq!(Vec::from_iter(found.iter().map(|it| it.0)), [-i64::MAX, -i64::MAX, 0]);
        assert_eq!(
            Vec::from_iter(solver.count_by_cost().unwrap().into_keys()),
            [-i64::MAX, 0, i64::MAX]
        );
    }
    let text = format!("a b\na |{0}\nb |{0}\n", 3 * quarter);
    let error = formats::read_dlx(text.as_bytes()).unwrap_err();
    assert!(error.to_string().contains("overflow"), "{error}");
}
