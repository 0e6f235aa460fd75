mod census;
mod extremes;
mod reading;
mod setting;
mod steps;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use proptest::prelude::*;
use proptest::sample::Index;
use quadrille_models::engine::{Backend, Settings, Verdict};
use quadrille_models::survo::Survo;
use quadrille_models::{Model, Runner, Table};

use crate::ask::{count, permutations, seeded, solutions, table};

type Margins = (Vec<u32>, Vec<u32>);

fn margins(table: &Table<u32>) -> Margins {
    let rows = (0..table.rows()).map(|row| table.row(row).iter().sum());
    (rows.collect(), (0..table.columns()).map(|column| table.column(column).sum()).collect())
}

/// Every table of a size, by its margins.
fn all_tables(rows: usize, columns: usize) -> BTreeMap<Margins, Vec<Table<u32>>> {
    let mut tables = BTreeMap::<_, Vec<_>>::new();
    for values in permutations((rows * columns) as u32) {
        let table = table(columns, &values);
        tables.entry(margins(&table)).or_default().push(table);
    }
    tables
}

#[test]
fn solutions_are_the_tables_with_those_margins_and_givens() {
    for (rows, columns) in [(1, 4), (3, 1), (2, 3), (4, 2), (3, 3)] {
        let all = all_tables(rows, columns);
        let step = 1 + all.len() / 300;
        for (place, ((row_sums, column_sums), tables)) in all.into_iter().step_by(step).enumerate()
        {
            let open = Survo::open(row_sums, column_sums).unwrap();
            let found = solutions(&open);
            assert!(found.len() == tables.len() && tables.iter().all(|one| found.contains(one)));

            let given = tables[0].values()[place % (rows * columns)];
            let givens = tables[0].map(|_, &number| if number == given { given } else { 0 });
            let keeps = |one: &&Table<u32>| one.values()[place % (rows * columns)] == given;
            let puzzle = open.with_givens(givens).unwrap();
            assert_eq!(count(&puzzle) as usize, tables.iter().filter(keeps).count());
        }
    }
}

#[test]
fn the_check_alone_picks_the_tables_with_the_margins() {
    let (sums, puzzle) = ((vec![9, 12], vec![5, 7, 9]), Survo::open(vec![9, 12], vec![5, 7, 9]));
    for (margins, tables) in all_tables(2, 3) {
        assert_eq!(puzzle.as_ref().unwrap().check(&tables[0]).is_ok(), margins == sums);
    }
}

#[test]
fn hopeless_puzzles_are_seen_at_once() {
    let unequal = Survo::open(vec![3, 7], vec![4, 7]).unwrap();
    assert!(unequal.contradiction().is_some() && count(&unequal) == 0);
    let huge = Survo::open(vec![505; 10], vec![505; 10]).unwrap();
    assert!(Runner::default().verdict(&huge).unwrap_err().to_string().contains("limit"));
}

/// The puzzles that random tables give, with so many cells a side and at most 14 blanks.
fn puzzles(sides: RangeInclusive<usize>) -> impl Strategy<Value = Survo> {
    (sides.clone(), sides).prop_flat_map(|(rows, columns)| {
        let numbers = || Just((1..=(rows * columns) as u32).collect::<Vec<_>>()).prop_shuffle();
        (numbers(), numbers(), 0..=14_u32).prop_map(move |(values, ranks, blanks)| {
            let (table, ranks) = (table(columns, &values), table(columns, &ranks));
            let givens = table.map(|cell, &number| if ranks[cell] > blanks { number } else { 0 });
            let (rows, columns) = margins(&table);
            Survo::open(rows, columns).unwrap().with_givens(givens).unwrap()
        })
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_kernel_agrees_with_the_engine(puzzle in puzzles(1..=9), [one, other] in any::<[Index; 2]>(), shift in 0..3_u32) {
        let mut rows = puzzle.row_sums().to_vec();
        *one.get_mut(&mut rows) += shift;
        *other.get_mut(&mut rows) = other.get(&rows).saturating_sub(shift);
        let open = Survo::open(rows, puzzle.column_sums().to_vec()).unwrap();
        let puzzle = open.with_givens(puzzle.givens().clone()).unwrap();
        let expected = Runner::new(Settings::new().backend(Backend::Links)).count(&puzzle).unwrap();
        let found = BTreeSet::from_iter(solutions(&puzzle)).len();
        prop_assert_eq!(expected.exact(), Some(&found.into()));
        let verdict = Runner::default().verdict(&puzzle).unwrap();
        prop_assert!(matches!((found, verdict), (0, Verdict::None) | (1, Verdict::Unique(_)) | (2.., Verdict::Multiple(..))));
        let limited = Runner::new(Settings::new().solution_limit(3)).count(&puzzle).unwrap();
        prop_assert_eq!(limited.to_string(), if found < 3 { found.to_string() } else { ">=3".into() });
    }
}
