//! The symmetries that the engine finds by itself, and all that it does with them.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::ControlFlow;

use proptest::prelude::*;
use quadrille_engine::{
    BigUint, Count, LongRun, Memo, Orbits, Problem, Settings, Solver, Stop, Symmetries,
    SymmetryError,
};

use crate::agreement::indices;
use crate::long_runs::at_random;
use crate::oracle::{self, Solutions};
use crate::problems::{Spec, graphs, parse, queens, seeded};
use crate::sampling::{assert_uniform, draw};
use crate::symmetric_problems::{Map, by_brute_force, closure, moved, scrambled};

/// Under these, a tiny problem is branched on by symmetry, or merged, with all ways of handing over.
fn settings(seed: u64) -> [Settings; 4] {
    let on = |seed| Settings::new().threads(1).memo(Memo::Off).random_policy(seed);
    let mixed = Settings::new().threads(3).random_policy(seed.rotate_left(7));
    [on(seed), on(!seed), on(seed.rotate_left(31)).memory(seed % 20_000), mixed]
}

fn solved(seed: u64) -> Option<(Spec, Solutions)> {
    let spec = scrambled(seed);
    oracle::by_backtracking(&spec).filter(|all| all.len() < 3000).map(|all| (spec, all))
}

fn solver(spec: &Spec, problem: &Problem, settings: Settings) -> Solver {
    let mut solver = Solver::with_settings(problem, settings);
    solver.restrict(&spec.subproblem()).unwrap();
    solver
}

/// For each solution, the least of its class.
fn leaders(solutions: &Solutions, group: &[Map]) -> Vec<usize> {
    let mut leaders = vec![usize::MAX; solutions.len()];
    for (place, solution) in solutions.iter().enumerate() {
        if leaders[place] == usize::MAX {
            group.iter().for_each(|map| {
                leaders[solutions.binary_search(&moved(solution, map)).unwrap()] = place
            });
        }
    }
    leaders
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_group_and_the_classes_are_those_of_brute_force(seed: u64) {
        let Some((spec, solutions)) = solved(seed) else { return Ok(()) };
        let Some(group) = by_brute_force(&spec) else { return Ok(()) };
        let (problem, still) = (spec.problem(), Map::from_iter(0..spec.options.len()));
        let found = solver(&spec, &problem, Settings::new()).automorphisms().unwrap();
        let generators = Vec::from_iter(found.generators().map(|cycles| {
            let mut map = still.clone();
            for cycle in cycles {
                cycle.iter().zip(cycle.iter().cycle().skip(1)).for_each(|(from, to)| map[from.index()] = to.index());
            }
            map
        }));
        prop_assert_eq!(found.order(), &group.len().into());
        let generated = closure(still, |map| generators.iter().map(|next| map.iter().map(|&it| next[it]).collect()).collect());
        prop_assert_eq!(&Vec::from_iter(generated), &group);

        let (leaders, all) = (leaders(&solutions, &group), Symmetries::all(&problem));
        let classes = Vec::from_iter(BTreeSet::from_iter(leaders.clone()));
        let exact = Ok(Count::Exact(classes.len().into()));
        for settings in settings(seed).into_iter().chain([Settings::new()]) {
            let (mut solver, mut listed) = (solver(&spec, &problem, settings), Vec::new());
            prop_assert_eq!(&solver.count_classes(&all), &exact);
            let count = solver.for_each_class(&all, |solution| {
                listed.push(leaders[solutions.binary_search(&indices(&solution)).unwrap()]);
                ControlFlow::Continue(())
            });
            listed.sort_unstable();
            prop_assert_eq!((&count, &listed), (&exact, &classes));
        }
        for settings in settings(seed) {
            let count = solver(&spec, &problem, settings.node_limit(seed % 50)).count_classes(&all);
            prop_assert!(count == exact || count.is_err() || count.is_ok_and(|it| it.stop().is_some() && *it.found() <= classes.len().into()));
        }
    }

    #[test]
    fn counts_and_marginals_are_those_of_plain_enumeration(seed: u64) {
        let Some((spec, solutions)) = solved(seed) else { return Ok(()) };
        let has = |option| BigUint::from(solutions.iter().filter(|it| it.contains(&option)).count());
        let marginals = Vec::from_iter((0..spec.options.len()).map(has));
        for settings in settings(seed) {
            let mut solver = spec.solver(settings.clone());
            prop_assert_eq!(solver.count(), Count::Exact(solutions.len().into()));
            prop_assert_eq!(&solver.marginals().unwrap().counts().to_vec(), &marginals);
            let stopped = spec.solver(settings.node_limit(seed % 60)).count();
            prop_assert!(*stopped.found() <= solutions.len().into());
            prop_assert!(stopped.stop().is_some() || *stopped.found() == solutions.len().into());
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn stops_splits_and_merges_change_no_count(seed: u64) {
        let Some((spec, solutions)) = solved(seed) else { return Ok(()) };
        let twice = spec.clone().beside(Spec { forced: vec![], forbidden: vec![], ..spec.clone() });
        let whole = twice.solver(Settings::new().orbits(Orbits::Off)).count();
        for (spec, count) in [(spec, solutions.len().into()), (twice, whole.found().clone())] {
            let own = |settings, run: &LongRun| spec.solver(settings).count_long(run, || None).unwrap();
            prop_assert_eq!(at_random(seed, 4, own), count);
        }
    }
}

#[test]
fn samples_are_uniform() {
    let solvable = (0..).filter_map(|seed: u64| {
        let seed = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        solved(seed).filter(|(_, all)| (10..100).contains(&all.len())).map(|it| (seed, it))
    });
    for (seed, (spec, solutions)) in solvable.take(40) {
        for settings in settings(seed) {
            let drawn =
                draw(&mut spec.solver(settings.memory(1 << 24)), 40 * solutions.len() as u64, seed);
            assert!(drawn.iter().all(|solution| solutions.binary_search(solution).is_ok()));
            assert_uniform(drawn, solutions.len());
        }
    }
}

/// The Steiner triple systems on some points.
fn triples(points: usize) -> Problem {
    let pairs = |size: usize| (0..size).flat_map(|high| (0..high).map(move |low| (low, high)));
    let mut text = String::from_iter(pairs(points).map(|(a, b)| format!("{a}-{b} ")));
    for c in 0..points {
        pairs(c).for_each(|(a, b)| write!(text, "\n{a}-{b} {a}-{c} {b}-{c}").unwrap());
    }
    parse(&text)
}

#[test]
fn samples_that_are_carried_back_through_merges_are_uniform() {
    let problem = triples(9);
    for seed in 1..12_u64 {
        let policy = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let settings = Settings::new().memo(Memo::Off).random_policy(policy);
        assert_uniform(draw(&mut Solver::with_settings(&problem, settings), 20 * 840, seed), 840);
    }
}

/// From the OEIS: A001201 and A030129, A002829 and A005638, A000170 and A002562.
#[test]
fn known_families_have_the_published_counts_and_classes() {
    let known = [
        (triples(13), "6227020800", "1197504000", "2"),
        (graphs(12, "3"), "479001600", "11555272575", "94"),
        (queens(12), "8", "14200", "1787"),
    ];
    for (problem, order, count, classes) in known {
        let (mut solver, all) = (Solver::new(&problem), Symmetries::all(&problem));
        assert_eq!(solver.automorphisms().unwrap().order().to_string(), order);
        assert_eq!(solver.count().to_string(), count);
        assert_eq!(solver.count_classes(&all).unwrap().to_string(), classes);
        assert_eq!(
            solver.for_each_class(&all, |_| ControlFlow::Continue(())).unwrap().to_string(),
            classes
        );
    }
}

#[test]
fn symmetry_makes_counts_samples_and_marginals_short_unless_it_is_off() {
    let (problem, settings) = (triples(15), Settings::new().node_limit(20_000_000));
    let mut solver = Solver::with_settings(&problem, settings.clone());
    assert_eq!(solver.count().to_string(), "60281712691200");
    // A pair is in one of 13 triples.
    assert_eq!(
        solver.marginals().unwrap().counts(),
        vec![BigUint::from(60_281_712_691_200_u64 / 13); 455]
    );
    assert_eq!(
        solver
            .sample(3, 1, |it| {
                problem.check(it.options()).unwrap();
                ControlFlow::Continue(())
            })
            .to_string(),
        "3"
    );
    assert_eq!(
        Solver::with_settings(&problem, settings.orbits(Orbits::Off)).count().stop(),
        Some(Stop::NodeLimit)
    );
}

#[test]
fn an_unfinished_detection_gives_no_number() {
    let problem = triples(15);
    let mut solver = Solver::with_settings(&problem, Settings::new().node_limit(0));
    let (all, unfinished) = (Symmetries::all(&problem), SymmetryError::Unfinished(Stop::NodeLimit));
    assert_eq!(solver.automorphisms().unwrap_err(), Stop::NodeLimit);
    assert_eq!(solver.count_classes(&all), Err(unfinished.clone()));
    assert_eq!(solver.for_each_class(&all, |_| ControlFlow::Continue(())), Err(unfinished));
}

#[test]
fn a_listing_of_classes_that_fills_the_memory_is_an_error() {
    // Twelve options that are alike make the group large, and the others all differ in cost.
    let items = (0..28).map(|it| format!("{}:1|i{it} ", u8::from(it < 12)));
    let options = (0..28).map(|it| format!("\ni{it} |{}", it.max(11)));
    let problem = parse(&String::from_iter(items.chain(options)));
    let mut solver = Solver::with_settings(&problem, Settings::new().memory(10_000));
    let listed = solver.for_each_class(&Symmetries::all(&problem), |_| ControlFlow::Continue(()));
    assert!(matches!(listed, Err(SymmetryError::OutOfMemory(1000..65_536))), "{listed:?}");
}
