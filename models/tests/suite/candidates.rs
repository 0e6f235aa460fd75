//! Candidates against all the solutions.

use std::collections::BTreeSet;

use proptest::prelude::*;
use quadrille_engine::{OptionId, Settings, Subproblem};
use quadrille_models::kings::Kings;
use quadrille_models::latin::Latin;
use quadrille_models::queens::Queens;
use quadrille_models::sudoku::Sudoku;
use quadrille_models::survo::Survo;
use quadrille_models::{BoxShape, Candidates, Error, Model, Runner, Table};

use crate::ask::{permutations, seeded, solutions, table};

fn assert_cells<M: Model<Solution = Table<u32>>>(puzzle: &M) {
    let grids = solutions(puzzle);
    let expected = grids.first().map(|first| {
        first.map(|cell, _| {
            let numbers = grids.iter().map(|it| it[cell]).filter(|&it| it > 0);
            Vec::from_iter(BTreeSet::from_iter(numbers))
        })
    });
    let found = Runner::default().candidates(puzzle).unwrap().map(|it| match it {
        Candidates::Cells(cells, forced) => {
            assert_eq!(
                forced,
                grids[0].map(|cell, &own| if grids.iter().all(|it| it[cell] == own) {
                    own
                } else {
                    0
                })
            );
            cells
        }
        _ => panic!("these are not cells"),
    });
    assert_eq!(found, expected);
}

/// Sixteen cells, of which a few have a number up to `most`.
fn givens(most: u32) -> impl Strategy<Value = Table<u32>> {
    prop::collection::vec(prop_oneof![4 => Just(0), 1 => 1..=most], 16).prop_map(|it| table(4, &it))
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_grids_candidates_are_the_numbers_of_its_solutions(givens in givens(4)) {
        assert_cells(&Sudoku::new(BoxShape::new(2, 2).unwrap(), givens.clone()).unwrap());
        assert_cells(&Latin::new(givens).unwrap());
    }

    #[test]
    fn so_are_those_of_kings_which_leave_cells_empty(givens in givens(2)) {
        let board = Kings::new(BoxShape::new(2, 2).unwrap(), 2).unwrap();
        assert_cells(&board.with_clues(givens, &[]).unwrap());
    }

    #[test]
    fn so_are_those_of_a_survo(numbers in prop::sample::select(permutations(6))) {
        let rows = numbers.chunks(3).map(|it| it.iter().sum()).collect();
        let columns = (0..3).map(|it| numbers[it] + numbers[it + 3]).collect();
        assert_cells(&Survo::open(rows, columns).unwrap());
    }

    #[test]
    fn other_candidates_are_the_options_with_a_marginal(size in 2..8_usize, forbidden in 0..4_u32) {
        let puzzle = Queens::new(size).unwrap();
        let mut runner =
            Runner::default().restricted(Subproblem::new().forbid([OptionId::new(forbidden)]));
        let marginals = runner.marginals(&puzzle).unwrap().marginals;
        let options = (0..(size * size) as u32).map(OptionId::new);
        let expected = Vec::from_iter(options.filter(|&it| marginals.of(it).bits() > 0));
        match runner.candidates(&puzzle).unwrap() {
            Some(Candidates::Options(_, options)) => prop_assert_eq!(options, expected),
            other => prop_assert!(other.is_none() && expected.is_empty()),
        }
    }
}

#[test]
fn a_stopped_run_gives_no_candidates() {
    let mut runner = Runner::new(Settings::new().node_limit(20));
    assert!(matches!(runner.candidates(&Queens::new(30).unwrap()), Err(Error::Stopped(_))));
}
