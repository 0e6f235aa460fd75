//! Puzzles to order, and mistyped cages.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use quadrille_models::engine::{Settings, Verdict};
use quadrille_models::sudoku::{Generator, Level, Pattern, Sudoku};
use quadrille_models::{Error, Model, Table};

use super::read;
use super::setting::blank;
use crate::ask::{count, solutions};

fn made(recipe: Generator, wanted: u64) -> Result<Vec<Sudoku>, Error> {
    let mut puzzles = Vec::new();
    let _ = recipe.generate(wanted, 1, &Settings::new(), |puzzle| {
        puzzles.push(puzzle);
        ControlFlow::Continue(())
    })?;
    assert!(puzzles.iter().all(|puzzle| count(puzzle) == 1));
    Ok(puzzles)
}

fn given(puzzle: &Sudoku) -> Vec<bool> {
    puzzle.givens().values().iter().map(|&it| it > 0).collect()
}

#[test]
fn a_puzzle_has_the_givens_that_were_asked_for() {
    let thermo = read("....................................\nthermo r1c1 r2c2 r3c3");
    for (like, numbers, pattern) in [
        (blank(3, 3), 36..=36, Pattern::None),
        (blank(3, 3), 21..=21, Pattern::None),
        (blank(3, 3), 29..=29, Pattern::HalfTurn),
        (blank(3, 3), 30..=35, Pattern::QuarterTurn),
        (blank(2, 3), 8..=8, Pattern::None),
        (thermo, 12..=12, Pattern::HalfTurn),
    ] {
        for cells in made(Generator::new(&like).givens(numbers.clone()).pattern(pattern), 2)
            .unwrap()
            .iter()
            .map(given)
        {
            assert!(numbers.contains(&cells.iter().filter(|&&it| it).count()));
            assert!(pattern == Pattern::None || cells.iter().eq(cells.iter().rev()));
        }
    }
}

#[test]
fn a_puzzle_has_its_givens_in_the_marked_cells() {
    let model = &made(Generator::new(&blank(3, 3)).pattern(Pattern::HalfTurn), 1).unwrap()[0];
    let drawn = given(model)
        .chunks(9)
        .map(|row| row.iter().map(|&it| if it { '#' } else { '.' }).collect::<String>() + "\n")
        .collect::<String>();
    for text in [model.drawing().text(false), drawn.replace('#', "x"), drawn] {
        let cells = Generator::read_cells(text.as_bytes()).unwrap();
        assert_eq!(
            given(&made(Generator::new(&blank(3, 3)).cells(cells), 1).unwrap()[0]),
            given(model)
        );
    }
    let long = model.drawing().text(false) + &"\n".repeat(1 << 20);
    assert!(Generator::read_cells(long.as_bytes()).unwrap_err().to_string().contains("1 MB"));
}

#[test]
fn an_impossible_request_is_refused() {
    let classic = || Generator::new(&blank(3, 3));
    for (recipe, cause) in [
        (classic().givens(16..=16), "17 givens or more"),
        (classic().givens(82..=90), "cannot have"),
        (classic().givens(30..=31).pattern(Pattern::QuarterTurn), "this symmetry"),
        (classic().cells(Table::from_fn(4, 4, |_| true)), "the pattern is 4x4"),
        (classic().givens(70..=70).level(Level::Fish), "only 0 of 1"),
        (Generator::new(&read("palindrome r1c1 r1c2")), "no 9x9 grid"),
        (Generator::new(&read("thermo r1c1 r1c2")).level(Level::Singles), "`thermo r1c1 r1c2`"),
    ] {
        let error = made(recipe, 1).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn different_requests_with_one_seed_have_different_solutions() {
    let classic = || Generator::new(&blank(3, 3));
    let recipes = [
        classic(),
        classic().full(),
        classic().givens(40..=40),
        classic().givens(41..=41),
        classic().level(Level::Singles),
    ];
    let grids = recipes.map(|recipe| solutions(&made(recipe, 1).unwrap()[0]));
    assert_eq!(BTreeSet::from(grids).len(), 5);
}

#[test]
fn minimising_keeps_a_symmetry_or_says_what_breaks_it() {
    let minimal = |puzzle: &Sudoku| {
        puzzle.minimize_in(Pattern::HalfTurn, None, &Settings::new()).map(|it| it.0)
    };
    let full = &made(Generator::new(&blank(3, 3)).full(), 1).unwrap()[0];
    let Ok(Verdict::Unique(puzzle)) = minimal(full) else { panic!() };
    let cells = given(&puzzle);
    assert!(
        count(&puzzle) == 1
            && cells.iter().eq(cells.iter().rev())
            && cells.iter().filter(|&&it| it).count() < 40
    );
    assert!(
        minimal(&read("1.....2..3....4."))
            .is_err_and(|it| it.to_string().contains("breaks the symmetry"))
    );
}

#[test]
fn cages_that_cover_houses_must_have_their_total() {
    let mistakes = |cages: &str| {
        Vec::from_iter(
            read(&format!("................\n{cages}")).mistakes().into_iter().map(|it| it.1),
        )
    };
    let columns = |sums: [u32; 4]| {
        String::from_iter(
            (1..)
                .zip(sums)
                .map(|(it, sum)| format!("cage {sum} r1c{it} r2c{it}\ncage 5 r3c{it} r4c{it}\n")),
        )
    };
    assert_eq!(mistakes(&columns([5; 4])), [""; 0]);
    let found = mistakes(&columns([6, 5, 5, 5])).join("\n");
    for part in [
        "column 1 total 11",
        "box 1 total 11",
        "rows 1 to 2 total 21",
        "the grid total 41, but the digits there total 40",
    ] {
        assert!(found.contains(part), "{found}");
    }
    assert!(!found.contains("column 2") && !found.contains("rows 1 to 3"), "{found}");
    assert!(
        mistakes("cage 3 r1c1 r1c2\ncage 1 r1c4")[0]
            .contains("row 1 total 4, and its other cells cannot")
    );
}
