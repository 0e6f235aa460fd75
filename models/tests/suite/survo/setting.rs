//! Ratings, swaps, partitions, new puzzles and the game.

use std::ops::ControlFlow;
use std::time::Duration;

use proptest::prelude::*;
use quadrille_models::engine::{Backend, Settings, Verdict};
use quadrille_models::survo::{Game, Generator, Rating, Stage, Survo, partitions};
use quadrille_models::{Cell, Error, Model, Runner, SearchResult};

use super::puzzles;
use crate::ask::{count, only, seeded};

fn puzzle(text: &str) -> Survo {
    only(Survo::read(text.as_bytes()))
}

fn found<T>(outcome: Result<(SearchResult<T>, impl Sized), Error>) -> T {
    let Ok((SearchResult::Found(found), _)) = outcome else { panic!("nothing was found") };
    found
}

fn rating(puzzle: &Survo) -> Rating {
    found(puzzle.rate(0, &Settings::new()))
}

fn generated(generator: Generator, wanted: u64, threads: usize) -> Result<Vec<Survo>, Error> {
    let mut puzzles = Vec::new();
    let _ = generator.generate(wanted, 1, &Settings::new().threads(threads), |puzzle| {
        puzzles.push(puzzle);
        ControlFlow::Continue(())
    })?;
    Ok(puzzles)
}

const HARD: &str = ". . . . 51 / . . . . 36 / . . . . 32 / . . . . 17 / 51 42 26 17";

#[test]
fn ratings_are_near_the_published_ones() {
    for (text, published, stars) in [
        (". . 3 9 / . 6 . 12 / 9 7 5", 0.0, 1),
        (". . . . 24 / . . . . 15 / . . . . 39 / 21 10 18 29", 150.0, 2),
        (HARD, 2050.0, 5),
    ] {
        let rating = rating(&puzzle(text));
        assert!((rating.mean() - published).abs() < 1.0 + published / 4.0, "{rating}");
        assert_eq!((rating.stars(), rating.runs), (stars, 1000));
    }
    let hopeless = puzzle(". . . 6 / . . . 15 / . . . 24 / 6 15 24");
    assert_eq!(hopeless.rate(0, &Settings::new()).unwrap().0, SearchResult::None);
}

#[test]
fn the_published_swaps_lower_the_error_step_by_step() {
    let stages = puzzle(HARD).apply_swaps(&[(7, 9), (10, 12), (10, 11), (15, 16), (1, 2)]).unwrap();
    assert_eq!(stages[0].drawing().line(), "16 15 10 8 / 14 12 9 4 / 13 11 6 3 / 7 5 2 1");
    assert!(stages.iter().map(Stage::error).eq([12, 8, 6, 4, 2, 0]));
    let own = found(puzzle(HARD).find_swaps(0, &Settings::new()));
    assert!(own.iter().map(Stage::error).eq([12, 8, 6, 4, 2, 0]));
}

#[test]
fn new_puzzles_are_unique_and_as_asked_on_any_threads() {
    let mut engine = Runner::new(Settings::new().backend(Backend::Links));
    let sized = |rows, columns| Generator::new(rows, columns).unwrap();
    for (size, givens, stars) in [
        ((4, 4), Some(0), None),
        ((3, 5), Some(2), None),
        ((9, 8), None, None),
        ((3, 4), None, Some(1)),
        ((3, 4), Some(0), Some(3)),
    ] {
        let generator =
            givens.into_iter().try_fold(sized(size.0, size.1), Generator::givens).unwrap();
        let generator = stars.into_iter().try_fold(generator, Generator::stars).unwrap();
        let puzzles = generated(generator, 3, 1).unwrap();
        assert!(puzzles.len() == 3 && puzzles == generated(generator, 3, 3).unwrap());
        for puzzle in puzzles {
            assert!(matches!(engine.verdict(&puzzle), Ok(Verdict::Unique(_))));
            let given = puzzle.givens().values().iter().filter(|&&it| it != 0).count();
            assert!(
                givens.is_none_or(|it| it == given)
                    && stars.is_none_or(|it| it == rating(&puzzle).stars())
            );
        }
    }
    let open = sized(2, 2).givens(0).unwrap();
    assert!(generated(open, 9, 2).unwrap_err().to_string().contains("only 8 of 9"));
}

#[test]
fn a_new_puzzle_needs_every_given() {
    for puzzle in generated(Generator::new(4, 4).unwrap(), 5, 1).unwrap() {
        for (cell, _) in puzzle.givens().iter().filter(|(_, given)| **given != 0) {
            let fewer = puzzle.givens().map(|own, &given| if own == cell { 0 } else { given });
            assert!(count(&puzzle.clone().with_givens(fewer).unwrap()) > 1);
        }
    }
}

#[test]
fn a_game_keeps_right_numbers_and_charges_for_wrong_ones() {
    let mut game = Game::new(puzzle(". . 3 / . . 7 / 4 6"), &Settings::new()).unwrap();
    let mut guess =
        |row, column, number| game.guess(Cell { row, column }, number).map(|it| it.to_string());
    assert_eq!(guess(0, 0, 4).unwrap(), "too high, by 3 to 6");
    assert_eq!(guess(1, 1, 3).unwrap(), "too low, by 1 or 2");
    assert_eq!(guess(0, 0, 1).unwrap(), "right");
    assert!(
        [guess(0, 0, 2), guess(0, 1, 1), guess(2, 0, 2), guess(0, 1, 5)].iter().all(Result::is_err)
    );
    assert!([guess(0, 1, 2), guess(1, 0, 3), guess(1, 1, 4)].iter().all(Result::is_ok));
    assert!(game.is_won() && game.score(Duration::from_secs(25)) == 40 - 10 - 2);
    assert!(Game::new(puzzle(". . 5 / . . 5 / 3 7"), &Settings::new()).is_err());
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn found_swaps_solve_the_puzzle_when_they_are_applied(puzzle in puzzles(1..=6)) {
        let stages = found(puzzle.find_swaps(0, &Settings::new()));
        let swaps: Vec<_> = stages.iter().filter_map(|stage| stage.swap).collect();
        prop_assert_eq!(puzzle.check(&stages[stages.len() - 1].table), Ok(()));
        prop_assert_eq!(puzzle.apply_swaps(&swaps).unwrap(), stages);
    }

    #[test]
    fn partitions_are_the_subsets_with_the_sum(sum in 0..40_u32, parts in 1..6_u32, max in 0..13_u32, except in prop::collection::vec(0..14_u32, 0..4)) {
        let subsets = (0..1_u32 << max).map(|bits| (1..=max).filter(|it| bits >> (it - 1) & 1 == 1).collect::<Vec<_>>());
        let fits = |set: &Vec<u32>| set.len() == parts as usize && set.iter().sum::<u32>() == sum && !set.iter().any(|it| except.contains(it));
        let (mut expected, mut sets) = (subsets.filter(fits).collect::<Vec<_>>(), Vec::new());
        expected.sort();
        partitions(sum, parts, max, &except, |set| {
            sets.push(set.to_vec());
            ControlFlow::Continue(())
        }).unwrap();
        prop_assert_eq!(sets, expected);
    }
}
