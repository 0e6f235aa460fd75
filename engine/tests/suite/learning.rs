//! The learner alone, and beside the search, against the oracles.

use proptest::prelude::*;
use quadrille_engine::{
    Best, Count, Goal, Learning, LongRun, Memo, OptionId, Settings, Shard, Solver, Stop,
    Subproblem, Verdict,
};
use rand::rngs::ChaCha8Rng;
use rand::seq::index;
use rand::{RngExt, SeedableRng};

use crate::agreement::{agrees, indices};
use crate::certificates::solved;
use crate::methods::learners;
use crate::problems::{colouring, queens, seeded};

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_learner_finds_the_oracles_solutions(seed: u64) {
        let Some((spec, all)) = solved(seed).filter(|(spec, all)| all.len() < 500 && spec.options.len() < 400) else { return Ok(()) };
        // These bits of a random policy let the learner take turns with the search, or have a thread.
        let beside = [1, 3].map(|threads| Settings::new().threads(threads).random_policy(seed | 3 << 8));
        for settings in learners(seed).into_iter().chain(beside) {
            agrees(&spec, settings, &all);
        }
    }

    #[test]
    fn one_learner_answers_under_any_assumptions(seed: u64) {
        let Some((spec, all)) = solved(seed).filter(|(spec, _)| (4..400).contains(&spec.options.len())) else { return Ok(()) };
        for settings in learners(seed).into_iter().chain([Settings::new().random_policy(seed | 3 << 8)]) {
            let (rng, mut solver) = (&mut ChaCha8Rng::seed_from_u64(seed), spec.solver(settings));
            for _ in 0..12 {
                let clues = index::sample(rng, spec.options.len(), 4).into_vec();
                let (forced, forbidden) = (&clues[..rng.random_range(0..3)], &clues[rng.random_range(1..5)..]);
                let keeps = |solution: &Vec<usize>| {
                    forced.iter().all(|it| solution.contains(it)) && !forbidden.iter().any(|it| solution.contains(it))
                };
                let ids = |options: &[usize]| Vec::from_iter(options.iter().map(|&it| OptionId::new(it as u32)));
                match solver.solve_assuming(&Subproblem::new().force(ids(forced)).forbid(ids(forbidden))).unwrap() {
                    Some(found) => prop_assert!(all.contains(&indices(&found)) && keeps(&indices(&found))),
                    None => prop_assert!(!all.iter().any(keeps)),
                }
            }
            prop_assert_eq!(solver.count(), Count::Exact(all.len().into()));
        }
    }
}

#[test]
fn every_question_is_settled_where_the_search_alone_is_lost() {
    let (problem, settings) = (colouring(300), Settings::new().memo(Memo::Off).threads(1));
    let solver =
        |settings: Settings| Solver::with_settings(&problem, settings.node_limit(3_000_000));
    let alone = solver(settings.clone().learning(Learning::Off)).verdict();
    assert_eq!(alone, Verdict::Unknown(Stop::NodeLimit));
    assert_eq!(solver(settings.clone()).verdict(), Verdict::None);
    assert_eq!(solver(settings.clone()).count().to_string(), "0");
    assert_eq!(solver(settings.clone()).into_solutions().next(), None);
    assert_eq!(solver(settings.clone()).marginals().unwrap().total().to_string(), "0");
    assert_eq!(solver(settings.clone()).best(Goal::Least, 1), Best::Proved(Vec::new()));
    assert_eq!(
        Solver::with_settings(&problem, settings.clone().threads(2)).verdict(),
        Verdict::None
    );
    for number in 1..=2 {
        let run = LongRun::new().shard(Shard::new(number, 2).unwrap());
        let part = Solver::with_settings(&problem, settings.clone()).count_long(&run, || None);
        assert_eq!(part.unwrap().count.to_string(), "0");
    }
}

#[test]
fn a_run_on_one_thread_repeats_whatever_came_before() {
    let mut solver = Solver::with_settings(&colouring(200), Settings::new().threads(1));
    let runs = [(); 2].map(|()| (solver.verdict(), solver.stats().nodes));
    assert_eq!(runs[0], runs[1]);
}

#[test]
fn the_learner_heeds_limits() {
    let (problem, on) = (colouring(2000), Settings::new().learning(Learning::On));
    let mut solver = Solver::with_settings(&problem, on.clone().node_limit(5000));
    assert_eq!((solver.verdict(), solver.stats().nodes), (Verdict::Unknown(Stop::NodeLimit), 5000));
    for settings in [on, Settings::new().threads(2)] {
        let settings = settings.time_limit(std::time::Duration::from_millis(200));
        let count = Solver::with_settings(&problem, settings).count();
        assert_eq!(count, Count::AtLeast(0_u8.into(), Stop::TimeLimit));
    }
}

#[test]
fn the_search_takes_over_when_the_learners_solutions_fill_its_memory() {
    for bytes in [1, 400_000, 1_000_000] {
        let settings = Settings::new().threads(1).learning(Learning::On).memory(bytes);
        let (mut solver, mut seen) = (Solver::with_settings(&queens(10), settings), Vec::new());
        let listed = solver.for_each(|solution| {
            seen.push(solution);
            std::ops::ControlFlow::Continue(())
        });
        seen.sort();
        seen.dedup();
        assert_eq!((seen.len(), &listed), (724, &solver.count()));
        assert_eq!(listed.to_string(), "724");
    }
}
