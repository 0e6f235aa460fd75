//! The memo, parts and marginals give what plain enumeration does.

use std::time::Duration;

use proptest::prelude::*;
use quadrille_engine::{BigUint, Count, Memo, Settings, Solver, Stop, Verdict};

use crate::methods::{memos, trees};
use crate::oracle::{self, Solutions};
use crate::problems::{Features, Spec, coloured_tree, dominoes, graphs, parse, queens, seeded};

fn agrees(spec: &Spec, seed: u64, expected: &Solutions) {
    let mut uses = vec![BigUint::ZERO; spec.options.len()];
    expected.iter().flatten().for_each(|&option| uses[option] += 1_u8);
    for settings in
        memos(seed).into_iter().chain(trees(seed)).chain([Settings::new().memo(Memo::Off)])
    {
        let mut solver = spec.solver(settings.clone());
        assert_eq!(solver.count(), Count::Exact(expected.len().into()), "{solver:?}");
        let nodes = solver.stats().nodes;
        let marginals = solver.marginals().unwrap();
        assert_eq!(
            (marginals.total(), marginals.counts()),
            (&expected.len().into(), &uses[..]),
            "{solver:?}"
        );

        let limit = seed % (2 * expected.len() as u64 + 2);
        let limited = match limit <= expected.len() as u64 {
            true => Count::AtLeast(limit.into(), Stop::SolutionLimit),
            false => Count::Exact(expected.len().into()),
        };
        assert_eq!(
            spec.solver(settings.clone().solution_limit(limit)).count(),
            limited,
            "{solver:?}"
        );
        match spec.solver(settings.node_limit(seed % (nodes + 1))).count() {
            Count::Exact(count) => assert_eq!(count, expected.len().into(), "{solver:?}"),
            Count::AtLeast(count, stop) => {
                assert!(count <= expected.len().into() && stop == Stop::NodeLimit)
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn tiny_problems_match_the_definition(seed: u64) {
        let spec = Spec::tiny(seed, Features::ALL);
        agrees(&spec, seed, &oracle::by_subsets(&spec));
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn small_problems_match_plain_backtracking(seed: u64) {
        let spec = Spec::small(seed);
        let expected = oracle::by_backtracking(&spec).filter(|all| all.len() < 3000);
        prop_assume!(expected.is_some());
        agrees(&spec, seed, &expected.unwrap());
    }

    #[test]
    fn tree_like_problems_match_plain_backtracking(seed: u64) {
        let spec = Spec::tree_like(seed);
        let expected = oracle::by_backtracking(&spec).filter(|all| all.len() < 3000);
        prop_assume!(expected.is_some());
        agrees(&spec, seed, &expected.unwrap());
    }

    #[test]
    fn copies_of_each_item_make_long_keys_and_change_nothing(seed: u64) {
        let mut spec = Spec::small(seed);
        let expected = oracle::by_backtracking(&spec).filter(|all| all.len() < 500);
        prop_assume!(expected.is_some());
        let copies = 5 + seed as usize % 20;
        let copied = |&(item, colour): &(usize, u8)| (0..copies).map(move |copy| (item * copies + copy, colour));
        spec.options = spec.options.iter().map(|option| option.iter().flat_map(copied).collect()).collect();
        spec.bounds = spec.bounds.iter().flat_map(|&bounds| vec![bounds; copies]).collect();
        spec.secondary *= copies;
        agrees(&spec, seed, &expected.unwrap());
    }

    #[test]
    fn problems_in_parts_match_plain_backtracking(seed: u64) {
        let solvable = (seed..).map(|seed| Spec::tiny(seed, Features { clues: false, ..Features::ALL }))
            .filter(|spec| (1..12).contains(&oracle::by_subsets(spec).len()));
        let spec = solvable.take(2).fold(Spec::tiny(!seed, Features::ALL), Spec::beside);
        let expected = oracle::by_backtracking(&spec).filter(|all| all.len() < 3000);
        prop_assume!(expected.is_some());
        agrees(&spec, seed, &expected.unwrap());
    }
}

#[test]
fn steps_of_many_options_match_plain_backtracking() {
    let mut wide = 0;
    for (seed, spec) in (0..60).map(|seed| (seed, Spec::planted(seed, Features::ALL))) {
        let is_wide = spec.options.len() > 30 * spec.bounds.len();
        let Some(all) = is_wide.then(|| oracle::by_backtracking(&spec)).flatten() else { continue };
        let on = Settings::new().memo(Memo::On).threads(1);
        for settings in [on.clone(), on.random_policy(seed)] {
            assert_eq!(spec.solver(settings).count(), Count::Exact(all.len().into()));
        }
        wide += 1;
    }
    assert!(wide >= 5, "{wide}");
}

#[test]
fn an_item_with_many_colours_takes_a_few_nodes_for_each() {
    let line = |colour| format!("a x:{colour}\nb x:{}\nb x:{}\n", colour / 2, 2 * colour);
    let problem = parse(&format!("a b | x\nb\nb x\n{}", String::from_iter((0..9000).map(line))));
    let mut solver = Solver::with_settings(&problem, Settings::new().memo(Memo::On));
    assert_eq!(solver.count(), Count::Exact((9000_u32 + 9000 + 4500).into()));
    assert!(solver.stats().nodes < 20_000);
}

#[test]
fn a_large_tree_is_counted_sampled_and_split_by_option_with_no_flag() {
    let (problem, settings) =
        (coloured_tree(3000), Settings::new().threads(1).node_limit(50_000_000));
    let (mut solver, third) =
        (Solver::with_settings(&problem, settings), BigUint::from(1_u8) << 2999);
    assert_eq!(solver.count(), Count::Exact(&third * 3_u8));
    assert!(solver.marginals().unwrap().counts().iter().all(|count| *count == third));
    let drawn = solver.sample(3, 1, |solution| {
        assert_eq!(problem.check(solution.options()), Ok(()));
        std::ops::ControlFlow::Continue(())
    });
    assert_eq!(drawn, Count::Exact(3_u8.into()));
}

/// From the OEIS: A045846. Only the order by rows is quick, and neither the widths nor the file show that.
#[test]
fn a_board_of_squares_gets_a_good_order() {
    let cells = |top: usize, left: usize, side: usize| {
        String::from_iter(
            (0..side * side).map(|it| format!("{}.{} ", top + it / side, left + it % side)),
        )
    };
    let places = (1..=13).flat_map(|side| {
        (0..(14 - side) * (14 - side)).map(move |it| (it / (14 - side), it % (14 - side), side))
    });
    let options = String::from_iter(places.map(|(top, left, side)| cells(top, left, side) + "\n"));
    let items =
        String::from_iter((0..169).map(|it| it * 50 % 169).map(|it| cells(it / 13, it % 13, 1)));
    let problem = parse(&format!("{items}\n{options}"));
    let settings = Settings::new().threads(1).node_limit(5_000_000);
    assert_eq!(
        Solver::with_settings(&problem, settings).count().to_string(),
        "1451740730942350766748"
    );
}

fn number(digits: &str) -> BigUint {
    digits.parse().unwrap()
}

/// From the OEIS: A004003, A002829, A001147 and A000045.
#[test]
fn counts_far_too_large_to_list_are_exact_by_default() {
    let fibonacci = (0..3000)
        .fold((BigUint::from(1_u8), BigUint::from(1_u8)), |(a, b), _| (b.clone(), a + b))
        .0;
    for (problem, count) in [
        (dominoes(14, 14, &[]), number("112202208776036178000000")),
        (graphs(12, "3"), number("11555272575")),
        (graphs(24, "1"), number("316234143225")),
        (dominoes(2, 3000, &[]), fibonacci),
        (parse(&format!("0:900|a\n{}", "a\n".repeat(900))), BigUint::from(1_u8) << 900),
    ] {
        for threads in [1, 3] {
            assert_eq!(
                Solver::with_settings(&problem, Settings::new().threads(threads)).count(),
                Count::Exact(count.clone())
            );
        }
    }
}

#[test]
fn the_memo_outgrows_the_few_megabytes_that_it_starts_with() {
    let nodes = |settings: Settings| {
        let mut solver = Solver::with_settings(&graphs(26, "1"), settings.memo(Memo::On));
        assert_eq!(solver.count(), Count::Exact(number("7905853580625")));
        solver.stats().nodes
    };
    assert!(nodes(Settings::new()) < nodes(Settings::new().memory(4 << 20)));
}

#[test]
fn marginals_of_a_huge_count_add_up_for_each_item_in_any_memory() {
    let problem = dominoes(14, 14, &[]);
    let marginals = Solver::new(&problem).marginals().unwrap();
    for cell in (0..196).map(|cell| format!("c{cell}")) {
        let own = problem.options().filter(|&option| {
            problem.spell(option).to_string().split(' ').any(|item| item == cell)
        });
        assert_eq!(
            own.map(|option| marginals.of(option)).sum::<BigUint>(),
            number("112202208776036178000000")
        );
    }
    let mut short_of_memory = Solver::with_settings(&problem, Settings::new().memory(1 << 20));
    assert_eq!(short_of_memory.marginals(), Ok(marginals));
}

#[test]
fn a_part_without_solutions_spares_counting_an_endless_one() {
    let text = |problem: &quadrille_engine::Problem| {
        let mut text = Vec::new();
        quadrille_engine::formats::write_dlx(problem, &Default::default(), &mut text).unwrap();
        String::from_utf8(text).unwrap()
    };
    // An odd number of vertices has no perfect matching. This part is the larger, so it comes last.
    let endless = text(&queens(22));
    let odd = text(&graphs(11, "1"));
    let (items, options) = odd.split_once('\n').unwrap();
    let problem = parse(&format!("{items} {endless}{}", options.repeat(10)));
    let settings = Settings::new().time_limit(Duration::from_secs(60));
    let mut solver = Solver::with_settings(&problem, settings);
    assert_eq!(solver.count(), Count::Exact(BigUint::ZERO));
    assert_eq!(solver.sample(1, 1, |_| panic!("there is none")), Count::Exact(BigUint::ZERO));
    assert_eq!(solver.marginals().unwrap().total(), &BigUint::ZERO);
}

#[test]
fn the_memo_ends_a_hopeless_search_for_a_solution() {
    let mutilated = dominoes(14, 14, &[0, 195]);
    let settings = Settings::new().node_limit(200_000_000);
    assert_eq!(Solver::with_settings(&mutilated, settings).verdict(), Verdict::None);
}

#[test]
fn the_memo_heeds_the_limits() {
    let problem = dominoes(60, 60, &[]);
    let on = Settings::new().memo(Memo::On);
    let mut solver = Solver::with_settings(&problem, on.clone().node_limit(5000));
    assert_eq!((solver.count().stop(), solver.stats().nodes), (Some(Stop::NodeLimit), 5000));
    let mut solver = Solver::with_settings(&problem, on.time_limit(Duration::from_millis(100)));
    assert_eq!(solver.count().stop(), Some(Stop::TimeLimit));
    assert_eq!(solver.marginals(), Err(Stop::TimeLimit));
}
