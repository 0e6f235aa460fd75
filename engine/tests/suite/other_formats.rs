//! Reading matrices and libexact's records, and writing formulas.

use std::fmt::Write;

use proptest::prelude::*;
use quadrille_engine::Solver;
use quadrille_engine::formats::{read_libexact, write_cnf};

use crate::oracle::{self, Solutions};
use crate::problems::{Features, Spec, seeded};

#[test]
fn a_column_is_limited_by_the_uses_that_its_rows_allow() {
    let read = |covers: u32| read_libexact(format!("r 1 {covers}\nc 1 9999\ne 1 1").as_bytes());
    assert_eq!(Solver::new(&read(2).unwrap()).count().to_string(), "1");
    assert!(read(1001).unwrap_err().cause().contains("the limit is 1000"));
}

#[test]
fn bad_records_are_refused_at_their_line() {
    let cases = [
        ("r 1\ne 1 1", 2, "column 1 is not declared"),
        ("c 1\ne 1 1", 2, "row 1 is not declared"),
        ("r 1\nr 1", 2, "declared twice"),
        ("r 1\nc 1\ne 1 1\ne 1 1", 4, "declared twice"),
        ("r 1\nc 1 0", 2, "from 1 to"),
        ("r 1\nc 1\np 1\np 1", 4, "pushed more often"),
        ("r one", 1, "not a whole number"),
        ("a b c", 1, "not a record"),
    ];
    for (text, line, cause) in cases {
        let error = read_libexact(text.as_bytes()).unwrap_err();
        assert!(error.line() == Some(line) && error.cause().contains(cause), "{error}");
    }
}

/// Lists the models of a formula by setting its variables in order, as sets of the first `options`.
fn models(formula: &str, options: usize) -> Solutions {
    fn extend(by_last: &[Vec<Vec<i64>>], values: &mut Vec<bool>, found: &mut Vec<Vec<bool>>) {
        let holds = |&literal: &i64| values[literal.unsigned_abs() as usize - 1] == (literal > 0);
        if !by_last[values.len()].iter().all(|clause| clause.iter().any(holds)) {
            return;
        }
        if values.len() + 1 == by_last.len() {
            return found.push(values.clone());
        }
        for value in [false, true] {
            values.push(value);
            extend(by_last, values, found);
            values.pop();
        }
    }

    let numbers = |line: &str| line.split(' ').flat_map(str::parse).collect::<Vec<i64>>();
    let mut lines = formula.lines().skip_while(|line| line.starts_with('c')).map(numbers);
    let header = lines.next().unwrap();
    let mut by_last = vec![Vec::new(); header[0] as usize + 1];
    for mut clause in lines {
        assert_eq!(clause.pop(), Some(0));
        let last = clause.iter().map(|literal| literal.unsigned_abs()).max().unwrap_or(0);
        by_last[last as usize].push(clause);
    }
    assert_eq!(by_last.iter().map(Vec::len).sum::<usize>(), header[1] as usize);
    let mut found = Vec::new();
    extend(&by_last, &mut Vec::new(), &mut found);
    let chosen = |values: Vec<bool>| (0..options).filter(|&option| values[option]).collect();
    let mut models: Solutions = found.into_iter().map(chosen).collect();
    models.sort();
    models
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_formula_has_one_model_for_each_solution(seed: u64) {
        let (spec, mut formula) = (Spec::tiny(seed, Features::ALL), Vec::new());
        write_cnf(&spec.problem(), &spec.subproblem(), &mut formula).unwrap();
        let formula = String::from_utf8(formula).unwrap();
        prop_assert_eq!(models(&formula, spec.options.len()), oracle::by_subsets(&spec));
    }

    #[test]
    fn records_count_each_vector_of_uses_once(
        rows: [bool; 3],
        columns in prop::collection::vec((1..8_u32, 1..4_u32, prop::bool::weighted(0.2)), 0..6),
    ) {
        let needs = rows.map(|is_high| if is_high { 3 } else { 2 });
        let mut text = String::new();
        (0..3).for_each(|row| writeln!(text, "r {row} {}", needs[row]).unwrap());
        let mut totals = vec![[0; 3]];
        for (column, &(set, most, pushed)) in columns.iter().enumerate() {
            let covers = |row: usize| set >> row & 1;
            writeln!(text, "c {column} {most}").unwrap();
            for row in (0..3).filter(|&row| covers(row) == 1) {
                writeln!(text, "e {row} {column}").unwrap();
            }
            if pushed {
                writeln!(text, "p {column}").unwrap();
            }
            let with = |total: [u32; 3]| {
                (u32::from(pushed)..=most).map(move |uses| [0, 1, 2].map(|row| total[row] + uses * covers(row)))
            };
            totals = totals.into_iter().flat_map(with).collect();
        }
        let expected = totals.iter().filter(|&&total| total == needs).count();
        let count = Solver::new(&read_libexact(text.as_bytes()).unwrap()).count();
        prop_assert_eq!(count.to_string(), expected.to_string());
    }
}

#[test]
fn too_many_items_are_refused_before_any_is_made() {
    let items = quadrille_engine::MAX_ITEMS + 1;
    let error = quadrille_engine::formats::read_dlx("a ".repeat(items).as_bytes()).unwrap_err();
    assert!(error.cause().contains("20000000 items"));
}
