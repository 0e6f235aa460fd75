//! The kernel, the bitboard search and dancing links give the same solutions.

use std::ops::ControlFlow;

use proptest::prelude::*;
use quadrille_models::engine::{Backend, Count, Instructions, Settings, Stop, Verdict};
use quadrille_models::sudoku::Sudoku;
use quadrille_models::{BoxShape, Model, Runner, Table};
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::read;
use crate::ask::seeded;

/// Some givens of a random grid, perhaps with one that is wrong or with pencil marks.
pub fn random_puzzle(seed: u64) -> Sudoku {
    let (rng, shape) = (&mut ChaCha8Rng::seed_from_u64(seed), BoxShape::new(3, 3).unwrap());
    let verdict = Runner::new(Settings::new().seed(seed)).verdict(&Sudoku::empty(shape));
    let Ok(Verdict::Multiple(grid, _)) = verdict else { panic!("there are grids") };
    let mut ranks: Vec<u32> = (0..81).collect();
    ranks.shuffle(rng);
    let (givens, is_wrong) = (rng.random_range(26..42), seed.is_multiple_of(4));
    let givens = grid.map(|cell, &number| match ranks[9 * cell.row + cell.column] {
        0 if is_wrong => number % 9 + 1,
        rank if rank < givens => number,
        _ => 0,
    });
    let struck = grid.map(|_, _| if seed.is_multiple_of(3) { rng.random_range(0..200) } else { 0 });
    Sudoku::new(shape, givens).unwrap().with_candidates(|cell, number| struck[cell] != number)
}

fn listed(runner: &mut Runner<Sudoku>, puzzle: &Sudoku) -> Vec<Table<u32>> {
    let mut all = Vec::new();
    let count = runner.for_each(puzzle, |grid| {
        all.push(grid);
        ControlFlow::Continue(())
    });
    assert_eq!(count.unwrap(), Count::Exact(all.len().into()));
    all.sort();
    all
}

fn runners() -> [Runner<Sudoku>; 5] {
    let (one, bits) =
        (Settings::new().threads(1), Settings::new().threads(1).backend(Backend::Bits));
    let portable = |settings: &Settings| settings.clone().instructions(Instructions::Portable);
    [one.clone().backend(Backend::Links), portable(&one), portable(&bits), one, bits]
        .map(Runner::new)
}

proptest! {
    #![proptest_config(seeded(1))]

    #[test]
    fn every_method_agrees_on_puzzles_with_no_solution_one_and_many(first: u32) {
        let ([mut links, mut others @ ..], mut kinds) = (runners(), [0; 3]);
        for puzzle in (0..400).map(|seed| random_puzzle(u64::from(first) + seed)) {
            let all = listed(&mut links, &puzzle);
            kinds[all.len().min(2)] += 1;
            for runner in &mut others {
                prop_assert_eq!(&listed(runner, &puzzle), &all);
                prop_assert_eq!(runner.count(&puzzle).unwrap(), Count::Exact(all.len().into()));
                let shown = match runner.verdict(&puzzle).unwrap() {
                    Verdict::Unique(only) => vec![only],
                    Verdict::Multiple(one, other) if one != other => vec![one, other],
                    verdict => { prop_assert_eq!(verdict, Verdict::None); vec![] }
                };
                prop_assert!(shown.len() == all.len().min(2) && shown.iter().all(|it| all.contains(it)));
            }
        }
        prop_assert!(kinds.iter().all(|&puzzles| puzzles >= 15), "{:?}", kinds);
    }
}

#[test]
fn a_limit_is_never_taken_for_the_end() {
    let puzzle = read(&format!("123456789{}", ".".repeat(72)));
    for backend in [Backend::Auto, Backend::Bits] {
        let settings = Settings::new().backend(backend);
        let count = Runner::new(settings.clone().solution_limit(7)).count(&puzzle).unwrap();
        assert_eq!(count, Count::AtLeast(7_u8.into(), Stop::SolutionLimit));
        let verdict = Runner::new(settings.node_limit(0)).verdict(&puzzle).unwrap();
        assert_eq!(verdict, Verdict::Unknown(Stop::NodeLimit));
    }
}

#[test]
fn any_two_givens_that_clash_are_refuted_at_once() {
    let mut runner = Runner::new(Settings::new().node_limit(1000));
    for (one, other) in (0..81).flat_map(|one| (0..one).map(move |other| (one, other))) {
        let cells = (0..81).map(|cell| if cell == one || cell == other { '1' } else { '.' });
        let puzzle = read(&String::from_iter(cells));
        let is_refuted = runner.verdict(&puzzle).unwrap() == Verdict::None;
        assert_eq!(is_refuted, quadrille_models::Model::contradiction(&puzzle).is_some());
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_classic_grid_passes_its_check_only_if_each_house_has_each_digit(seed: u64) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut grid = Vec::from_iter((0..81).map(|cell| (cell / 9 * 3 + cell / 27 + cell) % 9 + 1));
        let (one, other, line) = (rng.random_range(0..9), rng.random_range(0..9), rng.random_range(0..3));
        // Each change keeps some kinds of house, and may break the others.
        match seed % 5 {
            0 => (0..9).for_each(|column| grid.swap(9 * one + column, 9 * other + column)),
            1 => (0..9).for_each(|row| grid.swap(9 * row + one, 9 * row + other)),
            2 => grid.swap(9 * one + line, 9 * one + other % 3),
            3 => grid.swap(9 * line + one, 9 * (other % 3) + one),
            _ => grid[9 * one + other] = rng.random_range(0..=10),
        }
        let houses: [fn(usize) -> usize; 3] = [|it| it / 9, |it| it % 9, |it| it / 27 * 3 + it % 9 / 3];
        let has = |house: fn(usize) -> usize, place: usize| {
            (0..81).any(|cell| house(cell) == place / 9 && grid[cell] as usize == place % 9 + 1)
        };
        let expected = houses.iter().all(|&house| (0..81).all(|place| has(house, place)));
        let empty = Sudoku::empty(BoxShape::new(3, 3).unwrap());
        prop_assert_eq!(empty.check(&crate::ask::table(9, &grid)).is_ok(), expected);
    }
}
