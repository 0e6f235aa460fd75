//! Puzzles with extreme sums, whose cells are bounded before their sets are listed.

use proptest::prelude::*;
use quadrille_models::engine::{Backend, Settings, Stop, Verdict};
use quadrille_models::survo::Survo;
use quadrille_models::{Model, Runner, Table};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::margins;
use crate::ask::{seeded, solutions, table};

/// A table whose numbers rise with the weights of their lines, but for some noise.
fn sorted(rows: usize, columns: usize, noise: u32, seed: u64) -> Table<u32> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let lines = Vec::from_iter((0..rows + columns).map(|_| rng.random_range(0..1_000_000_u32)));
    let mut weight =
        |it| lines[it / columns] + lines[rows + it % columns] + rng.random_range(0..=noise);
    let weights = Vec::from_iter((0..rows * columns).map(|cell| (weight(cell), cell)));
    let rank = |own| weights.iter().filter(|&other| other <= own).count() as u32;
    table(columns, &Vec::from_iter(weights.iter().map(rank)))
}

fn open(table: &Table<u32>) -> Survo {
    let (rows, columns) = margins(table);
    Survo::open(rows, columns).unwrap()
}

#[test]
fn a_sorted_table_is_the_only_one_with_its_sums() {
    for (seed, (rows, columns)) in (0..).zip([(6, 6), (5, 8), (7, 7), (8, 8), (10, 10)]) {
        let table = sorted(rows, columns, 0, seed);
        assert_eq!(Runner::default().verdict(&open(&table)), Ok(Verdict::Unique(table)));
    }
}

#[test]
fn a_long_search_is_shared_among_threads_and_heeds_the_limits() {
    let (puzzle, settings) = (open(&sorted(8, 8, 150_000, 1)), Settings::new().threads(3));
    let mut runner = Runner::new(settings.clone());
    assert!(matches!(runner.verdict(&puzzle), Ok(Verdict::Multiple(..))));
    assert_eq!(runner.stats().threads, 3);
    let verdict = Runner::new(settings.node_limit(1_000_000)).verdict(&puzzle);
    assert_eq!(verdict, Ok(Verdict::Unknown(Stop::NodeLimit)));
}

#[test]
fn explanations_are_those_of_the_engine_and_reach_larger_tables() {
    let mut verdicts = Vec::new();
    for seed in 0..6 {
        let table = sorted(5, 5, 20_000 * seed as u32, seed);
        let givens = table.map(|_, &it| if it == 13 { it } else { 0 });
        let puzzle = open(&table).with_givens(givens).unwrap();
        let [own, engine] = [Backend::Auto, Backend::Bits].map(|backend| {
            Runner::new(Settings::new().backend(backend).node_limit(u64::MAX))
                .explain(&puzzle)
                .unwrap()
        });
        assert!(own.is_complete() && puzzle.encode().unwrap().option_count() > 2000);
        assert_eq!(own, engine);
        verdicts.push(own.verdict().clone());
    }
    assert!(
        verdicts.contains(&Verdict::Unique(())) && verdicts.contains(&Verdict::Multiple((), ()))
    );
    let large =
        Runner::new(Settings::new().node_limit(10_000_000)).explain(&open(&sorted(6, 6, 0, 0)));
    assert_eq!(large.unwrap().verdict(), &Verdict::Unique(()));
}

/// Checkpoints and certificates depend on these options.
#[test]
fn a_large_puzzle_is_encoded_within_its_bounds() {
    let puzzle = open(&sorted(8, 8, 15_000, 3));
    let (problem, settings) = (puzzle.encode().unwrap(), Settings::new().backend(Backend::Links));
    assert_eq!(problem.option_count(), 140);
    assert_eq!(Runner::new(settings).count(&puzzle), Runner::default().count(&puzzle));
}

proptest! {
    #![proptest_config(seeded(25))]

    /// The engine has all sets of a 5x5 table, and the kernel only those within the bounds.
    #[test]
    fn bounds_lose_no_solution(seed: u64, noise in 0..150_000_u32, given in 0..50_u32) {
        let table = sorted(5, 5, noise, seed);
        let puzzle = open(&table).with_givens(table.map(|_, &it| if it == given { it } else { 0 })).unwrap();
        let (mut engine, mut all) = (Runner::new(Settings::new().backend(Backend::Bits).threads(1)), Vec::new());
        let _ = engine.for_each(&puzzle, |solution| {
            all.push(solution);
            std::ops::ControlFlow::Continue(())
        });
        let mut found = solutions(&puzzle);
        all.sort();
        found.sort();
        prop_assert!(found == all && all.contains(&table));
    }
}
