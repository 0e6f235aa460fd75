use std::collections::BTreeSet;
use std::ops::ControlFlow;

use quadrille_models::engine::{Settings, Verdict};
use quadrille_models::sudoku::{
    Analyst, Cage, Ending, Generator, Level, Move, Rules, SolvingStep, Sudoku, View,
};
use quadrille_models::{BoxShape, Cell, Table};

use super::equivalence::scrambled;
use super::kernel::random_puzzle;
use super::read;
use super::setting::{blank, made};
use crate::ask::solutions;

const POSITION: &str =
    ".8....61.1...9.2..2....5..49......7....326....4......16..8....3..3.1...5.17....9.";

fn path(analyst: &mut Analyst, puzzle: &Sudoku) -> (Vec<SolvingStep>, Ending) {
    let mut steps = Vec::new();
    let ending = analyst.steps(puzzle, |step| {
        steps.push(step);
        ControlFlow::Continue(())
    });
    (steps, ending.unwrap())
}

fn has(grid: &Table<u32>, puzzle_cages: &[Vec<Cell>], step: Move) -> bool {
    match step {
        Move::Place(cell, number) => grid[cell] == number,
        Move::Cage(cage, set) => puzzle_cages[cage].iter().all(|&cell| set.contains(grid[cell])),
        _ => unreachable!(),
    }
}

/// Checks each step against every solution that the guesses so far allow, and gives the levels used.
fn follow(analyst: &mut Analyst, puzzle: &Sudoku, cages: &[Vec<Cell>]) -> Vec<Level> {
    let (all, (steps, ending)) = (solutions(puzzle), path(analyst, puzzle));
    let mut guesses: Vec<Move> = Vec::new();
    for step in &steps {
        guesses.truncate(step.depth);
        guesses.extend(step.made.filter(|_| step.level == Level::Guesses));
        assert_eq!(guesses.len(), step.depth);
        for grid in all.iter().filter(|grid| guesses.iter().all(|&guess| has(grid, cages, guess))) {
            assert!(step.made.is_none_or(|made| has(grid, cages, made)), "{step:?}");
            assert!(!step.struck.iter().any(|&struck| has(grid, cages, struck)), "{step:?}");
        }
        assert!(step.made.is_some() || !step.struck.is_empty());
    }
    match ending {
        Ending::Solved(grid) => assert!(all.contains(&grid)),
        ending => assert!(matches!(ending, Ending::Unsolvable(_)) && all.is_empty(), "{ending:?}"),
    }
    steps.iter().map(|step| step.level).collect()
}

#[test]
fn no_step_strikes_a_digit_of_a_true_solution() {
    let (mut analyst, mut levels) = (Analyst::new(Settings::new()), BTreeSet::new());
    let hard = made(&Generator::new(&blank(3, 3)).level(Level::Trials), 30, 1);
    for puzzle in (0..60).map(random_puzzle).chain(hard) {
        levels.extend(follow(&mut analyst, &puzzle, &[]));
    }
    assert_eq!(levels.len(), 7, "{levels:?}");

    let cells: Vec<Cell> = Cell::all(6, 6).collect();
    let (cages, grid) = (
        Vec::from_iter(cells.chunks(2).map(Vec::from)),
        super::pattern(BoxShape::new(2, 3).unwrap()),
    );
    let killer =
        Rules::new().cages(cages.iter().map(|it| Cage::new(grid[it[0]] + grid[it[1]], it.clone())));
    let variants = [
        (blank(2, 3), killer),
        (blank(2, 3), Rules::new().anti_knight()),
        (blank(3, 3), Rules::new().windoku().diagonal()),
    ];
    for (grid, rules) in variants {
        let grid = grid.with_rules(rules.clone()).unwrap();
        made(&Generator::new(&grid), 4, 2)
            .iter()
            .for_each(|it| drop(follow(&mut analyst, it, &cages)));
    }
}

#[test]
fn a_level_is_the_least_that_solves_and_the_same_for_equivalent_puzzles() {
    let levels =
        [Level::Singles, Level::Locked, Level::Subsets, Level::Fish, Level::Linear, Level::Trials];
    let mut analyst = Analyst::new(Settings::new());
    for (place, &level) in levels.iter().enumerate() {
        for puzzle in made(&Generator::new(&blank(3, 3)).level(level), 2, 3) {
            for seed in 0..8 {
                assert_eq!(
                    analyst.rate(&scrambled(&puzzle, seed)).unwrap(),
                    Verdict::Unique(level)
                );
            }
            let ending = |level| path(&mut Analyst::new(Settings::new()).up_to(level), &puzzle).1;
            assert!(matches!(ending(level), Ending::Solved(_)));
            assert!(place == 0 || matches!(ending(levels[place - 1]), Ending::Stuck(_)));
        }
    }
    assert!(matches!(analyst.rate(&blank(2, 2)).unwrap(), Verdict::Multiple(..)));
}

#[test]
fn the_depth_bounds_the_open_guesses() {
    let (steps, ending) = path(&mut Analyst::new(Settings::new()).depth(2), &blank(2, 3));
    assert_eq!(steps.iter().map(|step| step.depth).max(), Some(2));
    assert_eq!(ending, Ending::Stuck(blank(2, 3).givens().clone()));
}

#[test]
fn state_grids_show_what_the_givens_leave_open() {
    let first_row =
        |view| read(POSITION).state(view).unwrap().text().lines().next().unwrap().to_owned();
    assert_eq!(
        first_row(View::Cells),
        "3|4|5|7       8     4|5|9 |     2|4|7   3|4|7 2|3|4|7 |       6         1   7|9"
    );
    assert_eq!(first_row(View::Number(5)), "? . ? | . . . | . . .");
    assert_eq!(first_row(View::Neighbour(5)), "14 21 13 | 21 21 21 | 21 21 21");
    assert!(read(POSITION).state(View::Number(10)).is_err());
    let pasted = read(&read(POSITION).state(View::Cells).unwrap().text());
    assert_eq!(solutions(&pasted), solutions(&read(POSITION)));
}

#[test]
fn every_solution_keeps_the_linear_equations() {
    for (puzzle, number) in (1..40).map(|seed| (random_puzzle(seed), seed as u32 % 9 + 1)) {
        let state = puzzle.state(View::Linear(number)).unwrap();
        let fraction = |text: &str| match text.trim_matches(['(', ')']).split_once('/') {
            Some((above, below)) => above.parse::<f64>().unwrap() / below.parse::<f64>().unwrap(),
            None => text.parse().unwrap_or(1.0),
        };
        for (equation, grid) in state
            .entries()
            .values()
            .iter()
            .flat_map(|it| solutions(&puzzle).into_iter().take(2).map(move |grid| (it, grid)))
        {
            let (left, right) = equation.split_once(" = ").unwrap();
            let term = |term: &str| {
                let (factor, place) = term.split_once("d[").unwrap();
                let [row, column] = [0, 2].map(|at| usize::from(place.as_bytes()[at] - b'1'));
                let sign = if factor.starts_with('-') { -1.0 } else { 1.0 };
                sign * fraction(factor.trim_start_matches(['+', '-']))
                    * f64::from(grid[Cell { row, column }] == number)
            };
            assert!(
                (left.split_terminator(']').map(term).sum::<f64>() - fraction(right)).abs() < 1e-9,
                "{equation}"
            );
        }
    }
}
