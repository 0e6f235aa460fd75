mod analysis;
mod equivalence;
mod foreign;
mod generating;
mod kernel;
mod layouts;
mod reading;
mod records;
mod rule_lines;
mod rule_mixtures;
mod rule_oracle;
mod setting;
mod variants;

use std::sync::LazyLock;

use proptest::prelude::*;
use quadrille_models::engine::Verdict;
use quadrille_models::sudoku::Sudoku;
use quadrille_models::{BoxShape, Model, Runner, Table};

use crate::ask::{count, only, seeded, solutions, table};

fn read(text: &str) -> Sudoku {
    only(Sudoku::read(text.as_bytes()))
}

fn small(givens: &[u32]) -> Sudoku {
    Sudoku::new(BoxShape::new(2, 2).unwrap(), table(4, givens)).unwrap()
}

/// A full grid of any shape, by the usual shifts.
fn pattern(shape: BoxShape) -> Table<u32> {
    let (rows, columns, side) = (shape.rows(), shape.columns(), shape.side());
    Table::from_fn(side, side, |cell| {
        ((cell.row % rows * columns + cell.row / rows + cell.column) % side + 1) as u32
    })
}

static GRIDS: LazyLock<Vec<Table<u32>>> = LazyLock::new(|| solutions(&small(&[0; 16])));

#[test]
fn counts_are_those_of_oeis_a107739_and_a291187() {
    assert_eq!(GRIDS.len(), 288);
    assert_eq!(720 * count(&read(&format!("123456{}", ".".repeat(30)))), 28_200_960);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_batch_counts_the_grids_that_keep_each_puzzles_givens(
        batch in prop::collection::vec(prop::array::uniform16(prop_oneof![5 => Just(0), 1 => 1..5_u32]), 10),
    ) {
        let mut runner = Runner::default();
        for givens in batch {
            let keeps = |grid: &&Table<u32>| {
                givens.iter().zip(grid.values()).all(|(given, value)| [0, *value].contains(given))
            };
            let puzzle = small(&givens);
            let expected = GRIDS.iter().filter(keeps).count();
            prop_assert_eq!(runner.count(&puzzle).unwrap().to_string(), expected.to_string());
            prop_assert_eq!(GRIDS.iter().filter(|grid| puzzle.check(grid).is_ok()).count(), expected);
        }
    }
}

#[test]
fn a_classic_grid_must_be_full_and_keep_each_given() {
    let shape = BoxShape::new(3, 3).unwrap();
    let grid = pattern(shape);
    let renamed = grid.map(|_, &number| number % 9 + 1);
    for (place, _) in grid.iter() {
        let givens = grid.map(|cell, &number| if cell == place { number } else { 0 });
        let puzzle = Sudoku::new(shape, givens).unwrap();
        assert_eq!(puzzle.check(&grid), Ok(()));
        assert_eq!(puzzle.check(&renamed), Err(format!("the given at {place} has changed")));
        for stray in [0, 10, u32::MAX] {
            let spoilt = grid.map(|cell, &number| if cell == place { stray } else { number });
            assert!(setting::blank(3, 3).check(&spoilt).unwrap_err().contains("not from 1 to 9"));
        }
    }
}

#[test]
fn every_box_shape_is_solved_up_to_the_largest() {
    for (rows, columns) in [(2, 3), (3, 2), (3, 4), (4, 4), (5, 5), (5, 7), (6, 6)] {
        let grid = pattern(BoxShape::new(rows, columns).unwrap());
        let givens =
            grid.map(|cell, &number| if cell.row == 1 || cell.column == 2 { 0 } else { number });
        let puzzle = Sudoku::new(BoxShape::new(rows, columns).unwrap(), givens).unwrap();
        assert_eq!(Runner::default().verdict(&puzzle).unwrap(), Verdict::Unique(grid));
    }
}
