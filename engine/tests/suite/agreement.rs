//! Every way of searching finds the same set of solutions as the oracles.

use std::ops::ControlFlow;

use proptest::prelude::*;
use quadrille_engine::{
    Backend, Count, Memo, Problem, Settings, Solution, Solver, Stop, Subproblem, Verdict,
};

use crate::certificates::solved;
use crate::methods::{methods, random_policies};
use crate::oracle::{self, Solutions};
use crate::problems::{Features, Spec, graphs, parse, partitions, queens, seeded};

pub fn indices(solution: &Solution) -> Vec<usize> {
    solution.options().iter().map(|option| option.index()).collect()
}

fn listed(solver: &mut Solver) -> Solutions {
    let mut found = Vec::new();
    let count = solver.for_each(|solution| {
        found.push(indices(&solution));
        ControlFlow::Continue(())
    });
    assert_eq!(count, Count::Exact(found.len().into()));
    found.sort();
    found
}

pub fn agrees(spec: &Spec, settings: Settings, expected: &Solutions) {
    let mut solver = spec.solver(settings);
    assert_eq!(solver.count(), Count::Exact(expected.len().into()), "{solver:?}");
    assert!(&listed(&mut solver) == expected, "{solver:?}");
    assert!(&drawn(solver.solutions()) == expected, "{solver:?}");

    let is_one = |solution: &Solution| expected.contains(&indices(solution));
    match solver.verdict() {
        Verdict::None => assert!(expected.is_empty()),
        Verdict::Unique(only) => assert!(expected.len() == 1 && is_one(&only)),
        Verdict::Multiple(one, other) => assert!(one != other && is_one(&one) && is_one(&other)),
        Verdict::Unknown(stop) => panic!("stopped without a limit: {stop}"),
    }
}

fn drawn(solutions: impl Iterator<Item = Result<Solution, Stop>>) -> Solutions {
    let mut drawn = Vec::from_iter(solutions.map(|solution| indices(&solution.unwrap())));
    drawn.sort();
    drawn
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn tiny_problems_match_the_definition(seed: u64) {
        let spec = Spec::tiny(seed, Features::ALL);
        let expected = oracle::by_subsets(&spec);
        prop_assert_eq!(oracle::by_backtracking(&spec), Some(expected.clone()));
        for settings in methods().into_iter().chain(random_policies(seed)).chain([Settings::new().random_policy(seed)]) { agrees(&spec, settings, &expected); }
    }

    #[test]
    fn check_accepts_exactly_the_solutions(seed: u64, subset: u16) {
        let spec = Spec::tiny(seed, Features { clues: false, ..Features::ALL });
        let (problem, solutions) = (spec.problem(), oracle::by_subsets(&spec));
        let subset: Vec<usize> = (0..spec.options.len()).filter(|option| subset >> option & 1 == 1).collect();
        for chosen in solutions.iter().chain([&subset]) {
            let options: Vec<_> = problem.options().filter(|option| chosen.contains(&option.index())).collect();
            prop_assert_eq!(problem.check(&options).is_ok(), solutions.contains(chosen));
        }
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn small_problems_match_plain_backtracking(seed: u64) {
        let spec = Spec::small(seed);
        let expected = oracle::by_backtracking(&spec).filter(|all| all.len() < 20_000);
        prop_assume!(expected.is_some());
        for settings in random_policies(seed) {
            agrees(&spec, settings, expected.as_ref().unwrap());
        }
    }

    #[test]
    fn a_stream_gives_each_solution_once_on_any_threads(seed: u64) {
        let Some((spec, all)) = solved(seed) else { return Ok(()) };
        let settings = Settings::new().threads(1 + seed as usize % 4).random_policy(seed);
        prop_assert!(drawn(spec.solver(settings.clone()).into_solutions()) == all);

        let limit = 1 + (seed >> 32) % 20;
        let mut some = Vec::from_iter(spec.solver(settings.solution_limit(limit)).into_solutions());
        let stop = some.pop_if(|it| it.is_err());
        prop_assert_eq!(some.len(), all.len().min(limit as usize));
        prop_assert!(some.len() == all.len() || stop == Some(Err(Stop::SolutionLimit)));
    }
}

#[test]
fn a_stream_is_lazy_and_says_why_it_ends() {
    for threads in [1, 3] {
        let settings = Settings::new().threads(threads).node_limit(2_000_000);
        let mut stream = Solver::with_settings(&partitions(14), settings).into_solutions();
        assert!(stream.nth(10).unwrap().is_ok() && stream.stats().nodes < 200_000);
        assert_eq!(stream.by_ref().last(), Some(Err(Stop::NodeLimit)));
        assert_eq!(stream.next(), None);
    }
}

#[test]
fn an_option_that_nothing_needs_is_counted_both_in_and_out() {
    let problem = parse("a b 0:9|spare\na\na\nb\nspare\nspare");
    for seed in 0..50 {
        assert_eq!(
            Solver::with_settings(&problem, Settings::new().memo(Memo::Off).random_policy(seed))
                .count()
                .to_string(),
            "8"
        );
    }
}

/// Compares on the planted problems that `oracle` can finish, and insists that many have solutions.
fn on_planted(features: Features, oracle: impl Fn(&Spec) -> Option<Solutions>) {
    let mut solvable = 0;
    for seed in 0..50 {
        let spec = Spec::planted(seed, features);
        let Some(expected) = oracle(&spec) else { continue };
        solvable += usize::from(!expected.is_empty());
        let threads = Settings::new().threads(2 + seed as usize % 7).memo(Memo::Off);
        for settings in methods().into_iter().chain([
            threads.clone().backend(Backend::Links),
            threads.clone().random_policy(seed),
            threads.memo(Memo::Auto),
        ]) {
            agrees(&spec, settings, &expected);
        }
    }
    assert!(solvable >= 17, "only {solvable} problems had solutions");
}

#[test]
fn planted_problems_match_plain_backtracking() {
    on_planted(Features::ALL, oracle::by_backtracking);
}

#[test]
fn planted_problems_match_the_dlx_crate() {
    on_planted(Features { colours: true, bounds: false, clues: false }, |spec| {
        oracle::by_dlx(spec, 20_000)
    });
}

/// Counts from the OEIS: A000170, A000110, A001147, A002829, A000085 and A136281.
fn published() -> [(Problem, u32); 6] {
    [
        (queens(11), 2680),
        (partitions(10), 115_975),
        (graphs(14, "1"), 135_135),
        (graphs(8, "3"), 19_355),
        (graphs(12, "0:1"), 140_152),
        (graphs(7, "0:2"), 15_796),
    ]
}

#[test]
fn every_method_gives_the_published_counts() {
    for (problem, count) in published() {
        for settings in
            methods().into_iter().chain([Settings::new(), Settings::new().memo(Memo::On)])
        {
            assert_eq!(
                Solver::with_settings(&problem, settings).count(),
                Count::Exact(count.into())
            );
        }
    }
}

#[test]
fn threads_share_the_work_and_list_each_solution_once() {
    for (problem, count) in published() {
        let alone = listed(&mut Solver::with_settings(&problem, Settings::new().threads(1)));
        assert_eq!(alone.len(), count as usize);
        assert!(alone.windows(2).all(|pair| pair[0] != pair[1]));
        for threads in 2..=8 {
            let backend = if threads % 3 == 0 { Backend::Links } else { Backend::Auto };
            let settings = Settings::new().threads(threads).backend(backend).memo(Memo::Off);
            let settings =
                if threads % 4 == 0 { settings.random_policy(threads as u64) } else { settings };
            let mut solver = Solver::with_settings(&problem, settings);
            assert!(listed(&mut solver) == alone, "{threads} threads");
            assert_eq!(solver.stats().threads, threads);
            assert_eq!(solver.count(), Count::Exact(count.into()));
        }
    }
}

#[test]
fn a_reused_solver_is_as_good_as_new() {
    let problem = queens(10);
    for settings in methods() {
        let mut solver = Solver::with_settings(&problem, settings);
        let mut total = quadrille_engine::BigUint::ZERO;
        for option in problem.options().take(10) {
            // Each abandoned iterator leaves the search somewhere in the tree.
            solver.restrict(&Subproblem::new().forbid([option])).unwrap();
            assert!(solver.solutions().nth(100).is_some());
            solver.restrict(&Subproblem::new().force([option, option])).unwrap();
            total += solver.count().exact().unwrap();
        }
        assert_eq!(total, 724_u32.into());
    }
}

#[test]
fn a_seed_shuffles_the_order_and_repeats() {
    let problem = queens(9);
    let order = |seed| -> Vec<_> {
        Solver::with_settings(&problem, Settings::new().seed(seed)).solutions().collect()
    };
    assert_eq!(order(1), order(1));
    assert_ne!(order(1), order(2));
}
