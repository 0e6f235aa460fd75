//! Classes and symmetric counts match the orbits of the listed solutions.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use proptest::prelude::*;
use quadrille_engine::{
    Count, Memo, OptionId, Problem, Settings, Solver, Stop, Symmetries, SymmetryError,
};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use crate::agreement::indices;
use crate::oracle;
use crate::problems::{Features, Spec, graphs, parse, seeded};
use crate::symmetric_problems::{Map, closure, moved, symmetric};

fn symmetries(problem: &Problem, generators: &[Map]) -> Result<Symmetries, SymmetryError> {
    Symmetries::new(
        problem,
        generators.iter().map(|images| images.iter().map(|&image| OptionId::new(image as u32))),
    )
}

proptest! {
    #![proptest_config(seeded(1200))]

    #[test]
    fn classes_are_the_orbits_of_the_solutions(seed: u64) {
        let (spec, generators) = symmetric(seed);
        let solutions = oracle::by_backtracking(&spec).filter(|all| all.len() < 1500);
        prop_assume!(solutions.is_some());
        let (solutions, still) = (solutions.unwrap(), Map::from_iter(0..spec.options.len()));
        let mut group = closure(still.clone(), |map| generators.iter().map(|next| map.iter().map(|&option| next[option]).collect()).collect());
        group.retain(|map| [&spec.forced, &spec.forbidden].iter().all(|list| moved(list, map) == moved(list, &still)));
        let class = |solution: &Vec<usize>| group.iter().map(|map| moved(solution, map)).min();
        let classes = Vec::from_iter(solutions.iter().map(class).collect::<BTreeSet<_>>());

        let problem = spec.problem();
        let symmetries = symmetries(&problem, &generators).unwrap();
        let (random, limit) = (Settings::new().random_policy(seed), 1 + seed % 5);
        for settings in [Settings::new(), random.clone().memo(Memo::Off).memory(seed % 500), random.clone(), random.memo(Memo::Off).solution_limit(limit)] {
            let expect = |count: usize| match count as u64 >= settings.limits().solutions.unwrap_or(u64::MAX) {
                true => Count::AtLeast(limit.into(), Stop::SolutionLimit),
                false => Count::Exact(count.into()),
            };
            let mut solver = Solver::with_settings(&problem, settings.clone());
            solver.restrict(&spec.subproblem()).unwrap();
            prop_assert_eq!(solver.count_with(|| Some(symmetries.clone())), expect(solutions.len()));
            prop_assert_eq!(solver.count_classes(&symmetries), Ok(expect(classes.len())));
            let mut listed = Vec::new();
            let count = solver.for_each_class(&symmetries, |solution| {
                listed.push(indices(&solution));
                ControlFlow::Continue(())
            });
            prop_assert_eq!(count, Ok(expect(classes.len())));
            prop_assert!(listed.iter().all(|solution| solutions.contains(solution)));
            prop_assert_eq!(listed.iter().map(class).collect::<BTreeSet<_>>().len(), classes.len().min(settings.limits().solutions.unwrap_or(u64::MAX) as usize));
        }
    }

    #[test]
    fn a_map_that_is_accepted_keeps_the_solutions(seed: u64) {
        let spec = Spec::tiny(seed, Features { clues: false, ..Features::ALL });
        let (problem, solutions, mut map) = (spec.problem(), oracle::by_subsets(&spec), Map::from_iter(0..spec.options.len()));
        map[..spec.options.len().min(2 + seed as usize % 3)].shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        let keeps = solutions.iter().all(|solution| solutions.contains(&moved(solution, &map)));
        prop_assert!(keeps || symmetries(&problem, &[map]).is_err());
    }
}

/// What swapping the first two vertices, and rotating all, do to the edges of [`graphs`].
fn relabellings(vertices: usize) -> [Map; 2] {
    let edges = || (0..vertices).flat_map(|high| (0..high).map(move |low| (low, high)));
    let on_edges = |image: &dyn Fn(usize) -> usize| {
        let place = |(a, b): (usize, usize)| a.max(b) * (a.max(b) - 1) / 2 + a.min(b);
        edges().map(|(low, high)| place((image(low), image(high)))).collect()
    };
    [
        on_edges(&|vertex| if vertex < 2 { 1 - vertex } else { vertex }),
        on_edges(&|vertex| (vertex + 1) % vertices),
    ]
}

/// From the OEIS: A000088, A005638 and A033301.
#[test]
fn unlabelled_graphs_have_the_published_counts() {
    for (vertices, bounds, count) in [(8, "0:9", 12_346_u32), (8, "3", 6), (9, "4", 16)] {
        let problem = graphs(vertices, bounds);
        let symmetries = symmetries(&problem, &relabellings(vertices)).unwrap();
        assert_eq!(
            Solver::new(&problem).count_classes(&symmetries),
            Ok(Count::Exact(count.into()))
        );
    }
}

#[test]
fn symmetries_make_a_count_short() {
    let problem = graphs(40, "1");
    let mut solver =
        Solver::with_settings(&problem, Settings::new().memo(Memo::Off).node_limit(50_000_000));
    let count = solver.count_with(|| symmetries(&problem, &relabellings(40)).ok());
    assert_eq!(count, Count::Exact((1..40_u32).step_by(2).product()));
}

#[test]
fn a_trace_passes_over_derived_problems_and_changes_no_answer() {
    let problem = graphs(4, "1");
    let symmetries = symmetries(&problem, &relabellings(4)).unwrap();
    let traced = Settings::new().trace(|step| assert!(!step.to_string().is_empty()));
    let mut solver = Solver::with_settings(&problem, traced);
    assert_eq!(solver.count_classes(&symmetries).unwrap().to_string(), "1");
    assert_eq!(solver.marginals().unwrap().total().to_string(), "3");
    assert_eq!(solver.estimate(None, 1).unwrap().count.value.to_string(), "3");
    assert_eq!(solver.sample(2, 1, |_| ControlFlow::Continue(())).to_string(), "2");
}

#[test]
fn wrong_symmetries_are_refused() {
    let problem = parse("a b | x\n a x:red\n a x:blue\n b x:red\n b");
    let refusal =
        |images: &[usize]| symmetries(&problem, &[vec![0, 1, 2, 3], images.to_vec()]).unwrap_err();
    for images in [&[0, 1, 2][..], &[0, 1, 2, 2], &[0, 1, 2, 4], &[0, 1, 2, 3, 4]] {
        assert_eq!(refusal(images), SymmetryError::NotAPermutation(2));
    }
    assert_eq!(refusal(&[2, 1, 0, 3]), SymmetryError::BreaksItem(2, "a".into()));
    assert_eq!(refusal(&[1, 0, 2, 3]), SymmetryError::BreaksItem(2, "x".into()));

    let large = graphs(30, "1");
    let many = symmetries(&large, &relabellings(30)).unwrap();
    assert_eq!(Solver::new(&problem).count_classes(&many), Err(SymmetryError::OtherProblem));
}

#[test]
fn a_given_group_may_have_any_size_unless_the_matrix_cannot_tell_it() {
    let problem = graphs(16, "2");
    let count = |generators: &[Map]| {
        Solver::new(&problem).count_classes(&symmetries(&problem, generators)?)
    };
    // The partitions of 16 into cycles of three or more.
    let [swap, turn] = relabellings(16);
    assert_eq!(count(&[swap.clone(), turn.clone()]), Ok(Count::Exact(21_u8.into())));

    // These make the even permutations, which have the same orbits as all.
    let product = |one: &Map, other: &Map| Map::from_iter(one.iter().map(|&it| other[it]));
    let even = [product(&swap, &turn), product(&turn, &swap), product(&turn, &turn)];
    assert!(matches!(count(&even), Err(SymmetryError::TooLarge { .. })));
}
