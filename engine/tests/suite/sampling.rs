//! Samples are uniform and repeat, and estimates are unbiased.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use quadrille_engine::{
    BigUint, Count, CountingMethod, Figure, Memo, Problem, Settings, Solver, Stop,
};

use crate::agreement::indices;
use crate::methods::memos;
use crate::oracle;
use crate::problems::{Features, Spec, dominoes, graphs, parse, queens};

pub fn draw(solver: &mut Solver, wanted: u64, seed: u64) -> Vec<Vec<usize>> {
    let mut drawn = Vec::new();
    let count = solver.sample(wanted, seed, |solution| {
        drawn.push(indices(&solution));
        ControlFlow::Continue(())
    });
    assert_eq!(count, Count::Exact(drawn.len().into()));
    drawn
}

/// Pearson's statistic must be within six standard deviations of its mean.
pub fn assert_uniform<T: Ord>(drawn: impl IntoIterator<Item = T>, kinds: usize) {
    let mut tally: BTreeMap<T, f64> = BTreeMap::new();
    drawn.into_iter().for_each(|kind| *tally.entry(kind).or_default() += 1.0);
    assert_eq!(tally.len(), kinds);
    let (mean, freedom) = (tally.values().sum::<f64>() / kinds as f64, kinds as f64 - 1.0);
    let statistic: f64 = tally.values().map(|seen| (seen - mean).powi(2) / mean).sum();
    assert!(
        (statistic - freedom).abs() <= 6.0 * (2.0 * freedom).sqrt(),
        "{statistic} for {kinds} kinds"
    );
}

#[test]
fn samples_of_random_problems_are_uniform_by_every_method() {
    let solvable = (0..).filter_map(|seed| {
        let spec = if seed % 2 == 0 {
            Spec::small(seed)
        } else {
            Spec::tiny(seed, Features::ALL).beside(Spec::tiny(!seed, Features::ALL))
        };
        let solutions =
            oracle::by_backtracking(&spec).filter(|all| (10..150).contains(&all.len()))?;
        Some((seed, spec, solutions))
    });
    let off = Settings::new().memo(Memo::Off);
    for (seed, spec, solutions) in solvable.take(30) {
        for settings in memos(seed).into_iter().chain([off.clone(), off.clone().memory(0)]) {
            let drawn = draw(&mut spec.solver(settings), 60 * solutions.len() as u64, seed);
            assert!(drawn.iter().all(|solution| solutions.binary_search(solution).is_ok()));
            assert_uniform(drawn, solutions.len());
        }
    }
}

#[test]
fn a_few_draws_are_uniform_and_independent_across_seeds() {
    let problem = queens(5);
    for memo in [Memo::On, Memo::Off] {
        let mut solver = Solver::with_settings(&problem, Settings::new().memo(memo));
        assert_uniform((0..4000).map(|seed| draw(&mut solver, 2, seed)), 100);
    }
}

#[test]
fn samples_among_a_huge_count_follow_the_marginals() {
    let problem = dominoes(12, 14, &[]);
    let mut solver = Solver::with_settings(&problem, Settings::new().memory(1 << 20));
    let (marginals, drawn) = (solver.marginals().unwrap(), draw(&mut solver, 4000, 1));
    assert!(marginals.total().bits() > 64);
    for option in problem.options() {
        let chance = f64::from(
            u32::try_from(marginals.of(option) * 1_000_000_u32 / marginals.total()).unwrap(),
        ) / 1e6;
        let seen =
            drawn.iter().filter(|solution| solution.binary_search(&option.index()).is_ok()).count();
        assert!(
            (seen as f64 - 4000.0 * chance).abs() < 5.0 * (4000.0 * chance * (1.0 - chance)).sqrt()
        );
    }
}

#[test]
fn a_seed_gives_the_same_samples_on_any_number_of_threads() {
    // The search wins, the memo wins, it is close, and the memo wins with few solutions.
    for problem in [
        queens(11),
        dominoes(16, 16, &[]),
        graphs(12, "1"),
        dominoes(6, 6, &[]),
        few_in_a_huge_tree(),
    ] {
        let on = |threads, seed| {
            draw(&mut Solver::with_settings(&problem, Settings::new().threads(threads)), 20, seed)
        };
        let alone = on(1, 5);
        assert!(alone.len() == 20 && alone == on(2, 5) && alone == on(5, 5) && alone != on(1, 6));
        assert!(alone.iter().all(|drawn| {
            problem
                .check(&Vec::from_iter(
                    problem.options().filter(|option| drawn.contains(&option.index())),
                ))
                .is_ok()
        }));
    }
}

/// 21 vertices have no perfect matching, so only the three options that take them all can be chosen.
fn few_in_a_huge_tree() -> Problem {
    let all: String = (0..21).map(|vertex| format!("v{vertex} ")).collect();
    let edges = (0..21).flat_map(|high| (0..high).map(move |low| format!("v{low} v{high}\n")));
    parse(&format!("{all}\n{}{all}\n{all}\n{all}", edges.collect::<String>()))
}

#[test]
fn nothing_is_drawn_from_no_solutions_or_a_stopped_count() {
    assert_eq!(draw(&mut Solver::new(&queens(3)), 5, 1), Vec::<Vec<usize>>::new());
    let mut stopped = Solver::with_settings(&queens(16), Settings::new().node_limit(100_000));
    assert_eq!(
        stopped.sample(5, 1, |_| panic!("not uniform")),
        Count::AtLeast(BigUint::ZERO, Stop::NodeLimit)
    );
}

#[test]
fn a_limit_ends_the_draws_of_a_solution_that_is_forced() {
    let problem = quadrille_engine::formats::read_dlx("a\na".as_bytes()).unwrap();
    let settings = Settings::new().time_limit(std::time::Duration::from_millis(20));
    let count = Solver::with_settings(&problem, settings)
        .sample(u64::MAX, 1, |_| ControlFlow::Continue(()));
    assert_eq!(count.stop(), Some(Stop::TimeLimit));
}

fn assert_near(Figure { value, error, .. }: &Figure, truth: &str) {
    let truth: BigUint = truth.parse().unwrap();
    let distance = value.max(&truth) - value.min(&truth);
    assert!(
        distance <= error * 4_u8 && error * 5_u8 < truth && error.bits() > 0,
        "{value} +- {error}, not {truth}"
    );
}

#[test]
fn estimates_are_within_their_errors() {
    let off = Settings::new().memo(Memo::Off);
    for (problem, count) in [
        (queens(16), "14772512"),
        (graphs(12, "3"), "11555272575"),
        (graphs(18, "0:1"), "997313824"),
        (dominoes(10, 10, &[]), "258584046368"),
    ] {
        let estimate = Solver::with_settings(&problem, off.clone()).estimate(Some(600), 1).unwrap();
        assert_near(&estimate.count, count);
        assert!(
            estimate.probes == 600
                && !estimate.is_lopsided
                && estimate.nodes.value > estimate.count.value
        );
    }
    let in_two_parts = dominoes(21, 10, &Vec::from_iter(100..110));
    let estimate = Solver::with_settings(&in_two_parts, off).estimate(Some(600), 1).unwrap();
    assert_near(&estimate.count, "66865709036047973991424");
}

#[test]
fn an_estimate_says_when_it_is_exact_and_when_it_is_lopsided() {
    let exact = Solver::new(&dominoes(10, 10, &[])).estimate(None, 1).unwrap();
    assert_eq!(
        (exact.count.value, exact.count.error, exact.probes),
        (258_584_046_368_u64.into(), BigUint::ZERO, 0)
    );
    let mut solver = Solver::with_settings(&dominoes(60, 60, &[]), Settings::new().memo(Memo::Off));
    assert!(solver.estimate(Some(100), 1).unwrap().is_lopsided);
}

/// The count is Kasteleyn's, and no probe of the search comes near it.
#[test]
fn sampled_runs_of_the_memo_estimate_a_count_and_its_cost() {
    let problem = dominoes(30, 30, &[]);
    let estimate =
        Solver::with_settings(&problem, Settings::new().memory(1 << 30)).estimate(None, 1).unwrap();
    assert_near(&estimate.count, &format!("13184{}", "0".repeat(106)));
    assert!(
        !estimate.is_lopsided && estimate.lacks_memory && estimate.method == CountingMethod::Memo
    );
    // The widest layer has as many states as there are ways to choose 15 of 30.
    assert!((1e9..1e12).contains(&estimate.nodes.value.to_string().parse::<f64>().unwrap()));
}
