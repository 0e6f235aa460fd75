use std::ops::ControlFlow;

use quadrille_models::engine::{Backend, LongRun, Settings, Verdict};
use quadrille_models::sudoku::{Census, Generator, Level, Pattern, Rules, Sudoku};
use quadrille_models::{BoxShape, Cell, Model, Runner};

pub fn blank(rows: usize, columns: usize) -> Sudoku {
    Sudoku::empty(BoxShape::new(rows, columns).unwrap())
}

fn try_made(
    generator: &Generator,
    wanted: u64,
    seed: u64,
    threads: usize,
) -> Result<Vec<Sudoku>, String> {
    let mut puzzles = Vec::new();
    let end = generator.generate(wanted, seed, &Settings::new().threads(threads), |puzzle| {
        puzzles.push(puzzle);
        ControlFlow::Continue(())
    });
    end.map(|_| puzzles).map_err(|error| error.to_string())
}

pub fn made(generator: &Generator, wanted: u64, seed: u64) -> Vec<Sudoku> {
    try_made(generator, wanted, seed, 2).unwrap()
}

/// Asserts by dancing links that a puzzle is unique, and is not without a given and its partner.
fn assert_minimal(puzzle: &Sudoku, rules: &Rules, partner: impl Fn(Cell) -> Cell) {
    let mut runner = Runner::new(Settings::new().backend(Backend::Links));
    assert!(matches!(runner.verdict(puzzle).unwrap(), Verdict::Unique(_)));
    for (gone, _) in puzzle.givens().iter().filter(|&(_, &given)| given != 0) {
        assert_ne!(puzzle.givens()[partner(gone)], 0);
        let fewer = puzzle
            .givens()
            .map(|cell, &given| if cell == gone || cell == partner(gone) { 0 } else { given });
        let fewer = Sudoku::new(puzzle.shape(), fewer).unwrap().with_rules(rules.clone()).unwrap();
        assert!(matches!(runner.verdict(&fewer).unwrap(), Verdict::Multiple(..)));
    }
}

#[test]
fn new_puzzles_are_unique_and_minimal_and_the_same_on_any_threads() {
    let classic = Rules::new();
    for (rows, columns, rules) in
        [(3, 3, &classic), (2, 2, &classic), (2, 4, &classic), (3, 3, &Rules::new().diagonal())]
    {
        let (generator, last) = (
            Generator::new(&blank(rows, columns).with_rules(rules.clone()).unwrap()),
            rows * columns - 1,
        );
        let puzzles = made(&generator, 5, 7);
        assert_eq!(try_made(&generator, 5, 7, 1).unwrap(), puzzles);
        puzzles.iter().for_each(|puzzle| assert_minimal(puzzle, rules, |cell| cell));
        for puzzle in made(&generator.pattern(Pattern::HalfTurn), 5, 7) {
            assert_minimal(&puzzle, rules, |cell| Cell {
                row: last - cell.row,
                column: last - cell.column,
            });
        }
    }
}

#[test]
fn full_grids_keep_the_rules_and_minimise() {
    for (grid, seed) in [(blank(3, 3), None), (blank(2, 3), Some(1))] {
        let full = Generator::new(&grid).full();
        for puzzle in made(&full, 3, 1).into_iter().chain(made(&full.by_kings(), 3, 1)) {
            assert_eq!(grid.check(puzzle.givens()), Ok(()));
            let (Verdict::Unique(minimal), _) = puzzle.minimize(seed, &Settings::new()).unwrap()
            else {
                panic!()
            };
            assert_eq!(minimal.check(puzzle.givens()), Ok(()));
            assert_minimal(&minimal, &Rules::new(), |cell| cell);
        }
    }
}

#[test]
fn an_impossible_request_ends() {
    let refusal = |generator: Generator, wanted| try_made(&generator, wanted, 1, 2).unwrap_err();
    assert!(refusal(Generator::new(&blank(2, 2)).level(Level::Fish), 1).contains("only 0 of 1"));
    assert!(refusal(Generator::new(&blank(2, 2)).full(), 300).contains("only 288 of 300"));
    let no_grid = blank(2, 2).with_rules(Rules::new().anti_king()).unwrap();
    assert!(refusal(Generator::new(&no_grid), 1).contains("grid keeps these rules"));
}

/// OEIS A107739, A109741, A002860 and A040082; Felgenhauer and Jarvis.
#[test]
fn the_census_gives_the_published_counts() {
    let count =
        |census: Census| census.count(&LongRun::new(), &Settings::new()).unwrap().0.to_string();
    let census = |rows, columns| Census::new(BoxShape::new(rows, columns).unwrap());
    for (rows, columns, grids, classes) in [
        (2, 2, "288", "2"),
        (2, 3, "28200960", "49"),
        (3, 2, "28200960", "49"),
        (1, 5, "161280", "2"),
        (1, 1, "1", "1"),
    ] {
        let census = census(rows, columns).unwrap();
        assert_eq!([count(census), count(census.classes())], [grids, classes]);
    }
    assert_eq!(count(census(3, 3).unwrap()), "6670903752021072936960");
    assert!(census(2, 4).is_err());
}
