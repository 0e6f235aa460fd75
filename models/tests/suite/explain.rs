//! What an explanation says of a grid is what a list of all grids shows.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use proptest::prelude::*;
use quadrille_models::engine::Verdict;
use quadrille_models::latin::Latin;
use quadrille_models::sudoku::Sudoku;
use quadrille_models::survo::Survo;
use quadrille_models::{BoxShape, Model, Runner, Table};
use serde_json::Value;

use crate::ask::{permutations, seeded, solutions, table};

/// A cell's place in reading order, and its number.
type Clue = (usize, u32);

fn sudoku(givens: &[u32]) -> Sudoku {
    Sudoku::new(BoxShape::new(2, 2).unwrap(), table(4, givens)).unwrap()
}

fn latin(givens: &[u32]) -> Latin {
    Latin::new(table(5, givens)).unwrap()
}

static SUDOKUS: LazyLock<Vec<Table<u32>>> = LazyLock::new(|| solutions(&sudoku(&[0; 16])));
static RECTANGLES: LazyLock<Vec<Table<u32>>> = LazyLock::new(|| solutions(&latin(&[0; 15])));

/// `all` has the solutions of the puzzle without its givens.
fn assert_explained(puzzle: &impl Model, givens: &[u32], all: &[Table<u32>], columns: usize) {
    let explanation = Runner::default().explain(puzzle).unwrap();
    let json = serde_json::to_value(&explanation).unwrap();
    let place = |name: &Value| {
        let (row, column) = name.as_str().unwrap()[1..].split_once('c').unwrap();
        (row.parse::<usize>().unwrap() - 1) * columns + column.parse::<usize>().unwrap() - 1
    };
    let clues = |list: &Value| -> Vec<Clue> {
        let clue = |clue: &Value| (place(&clue["cell"]), clue["number"].as_u64().unwrap() as u32);
        list.as_array().into_iter().flatten().map(clue).collect()
    };
    let with = |clues: &[Clue]| -> Vec<&[u32]> {
        let grids = all.iter().map(Table::values);
        grids.filter(|grid| clues.iter().all(|&(at, number)| grid[at] == number)).collect()
    };
    let without =
        |clues: &[Clue], clue: &Clue| Vec::from_iter(clues.iter().copied().filter(|it| it != clue));
    let given: Vec<Clue> = givens.iter().copied().enumerate().filter(|clue| clue.1 != 0).collect();
    let found = with(&given);
    assert!(json["complete"] == true && !explanation.sentences().is_empty());
    match explanation.verdict() {
        Verdict::None => {
            let core = clues(&json["clashing_clues"]["members"]);
            assert!(found.is_empty());
            if puzzle.contradiction().is_none() {
                assert!(with(&core).is_empty() && core.iter().all(|clue| given.contains(clue)));
                assert!(core.iter().all(|clue| !with(&without(&core, clue)).is_empty()));
            }
        }
        Verdict::Unique(()) => {
            let spare =
                given.iter().copied().filter(|clue| with(&without(&given, clue)).len() == 1);
            assert_eq!((found.len(), clues(&json["spare_clues"])), (1, spare.collect()));
        }
        Verdict::Multiple(..) => {
            let differs = |&at: &usize| found.iter().any(|grid| grid[at] != found[0][at]);
            let (open, common): (Vec<_>, Vec<_>) =
                (0..givens.len()).filter(|&at| givens[at] == 0).partition(differs);
            let places = json["differences"]["places"].as_array().unwrap().iter().map(place);
            assert!(places.eq(open) && json["differences"]["all_places"] == true);
            assert!(
                clues(&json["common"]).into_iter().eq(common.iter().map(|&at| (at, found[0][at])))
            );
            let left = |added: &[Clue]| with(&[&given, added].concat()).len();
            let (single, added) =
                (clues(&json["single_clues"]), clues(&json["added_clues"]["members"]));
            let facts: BTreeSet<Clue> =
                found.iter().flat_map(|grid| grid.iter().copied().enumerate()).collect();
            assert!(facts.into_iter().filter(|&fact| left(&[fact]) == 1).eq(single.clone()));
            assert!(!single.is_empty() || left(&added) == 1);
            assert!(added.iter().all(|clue| left(&without(&added, clue)) > 1));
        }
        Verdict::Unknown(stop) => panic!("{stop}"),
    }
}

/// Some of a grid's numbers, one of them perhaps mistyped.
fn givens(grid: &[u32], masks: [u16; 2], typo: Option<(usize, u32)>) -> Vec<u32> {
    let kept = |at: usize| (masks[0] & masks[1]) >> at & 1 == 1;
    let mut givens: Vec<u32> =
        (0..grid.len()).map(|at| if kept(at) { grid[at] } else { 0 }).collect();
    typo.into_iter().for_each(|(at, number)| givens[at % grid.len()] = number);
    givens
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_sudoku(grid in 0..288_usize, masks: [u16; 2], typo in prop::option::of((0..16_usize, 1..5_u32))) {
        let givens = givens(SUDOKUS[grid].values(), masks, typo);
        assert_explained(&sudoku(&givens), &givens, &SUDOKUS, 4);
    }

    #[test]
    fn a_latin_rectangle(grid: usize, masks: [u16; 2], typo in prop::option::of((0..15_usize, 1..6_u32))) {
        let givens = givens(RECTANGLES[grid % RECTANGLES.len()].values(), masks, typo);
        assert_explained(&latin(&givens), &givens, &RECTANGLES, 5);
    }

    #[test]
    fn a_survo(grid in 0..40320_usize, masks: [u16; 2], typo in prop::option::of((0..8_usize, 1..9_u32))) {
        static TABLES: LazyLock<Vec<Vec<u32>>> = LazyLock::new(|| permutations(8));
        let sums = |it: &[u32]| (it.chunks(4).map(|row| row.iter().sum()).collect::<Vec<u32>>(), (0..4).map(|at| it[at] + it[at + 4]).collect::<Vec<u32>>());
        let (own, givens) = (sums(&TABLES[grid]), givens(&TABLES[grid], masks, typo));
        let all: Vec<_> = TABLES.iter().filter(|it| sums(it) == own).map(|it| table(4, it)).collect();
        let puzzle = Survo::open(own.0, own.1).unwrap().with_givens(table(4, &givens)).unwrap();
        assert_explained(&puzzle, &givens, &all, 4);
    }
}

#[test]
fn a_survo_with_too_many_solutions_to_list_has_its_differences_by_cell() {
    let open = Survo::open(vec![34; 4], vec![34; 4]).unwrap();
    let mut givens = [0; 16];
    givens[5] = 1;
    let puzzle = open.with_givens(table(4, &givens)).unwrap();
    let all = solutions(&puzzle);
    assert!(all.len() > 1000);
    assert_explained(&puzzle, &givens, &all, 4);
}
