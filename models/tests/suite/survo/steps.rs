//! Worked solutions, against all solutions.

use std::ops::ControlFlow;

use quadrille_models::ask::{AnswerSink, Form};
use quadrille_models::survo::Survo;
use quadrille_models::survo::questions::ShowSteps;
use quadrille_models::{Model, Runner};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use serde_json::Value;

use super::margins;
use crate::ask::{solutions, table};

fn steps(puzzle: &Survo) -> Vec<Value> {
    let mut parts = Vec::new();
    let mut keep = |answer| {
        parts.push(serde_json::to_value(answer).unwrap());
        ControlFlow::Continue(())
    };
    Runner::default().ask(puzzle, &ShowSteps, &mut AnswerSink::new(Form::Data, &mut keep)).unwrap();
    parts.retain(|part| part.get("note").is_none());
    parts
}

#[test]
fn no_step_strikes_a_number_of_any_solution() {
    let mut levels = std::collections::BTreeSet::new();
    for (seed, (rows, columns)) in
        (0..150).zip([(2, 3), (3, 3), (3, 4), (2, 5), (3, 4)].into_iter().cycle())
    {
        let mut numbers = Vec::from_iter(1..=(rows * columns) as u32);
        numbers.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        let planted = table(columns, &numbers);
        let (mut row_sums, column_sums) = margins(&planted);
        row_sums[..2].rotate_left(usize::from(seed % 7 == 0));
        let givens =
            planted.map(|_, &number| if u64::from(number) % 6 < seed % 3 { number } else { 0 });
        let puzzle = Survo::open(row_sums, column_sums).unwrap().with_givens(givens).unwrap();
        let (tables, mut parts) = (solutions(&puzzle), steps(&puzzle));
        let having = |step: &Value| {
            tables
                .iter()
                .filter(|table| {
                    table.iter().any(|(cell, number)| *step == format!("{cell}={number}"))
                })
                .count()
        };
        let end = parts.pop().unwrap();
        for step in &parts {
            assert!(step["struck"].as_array().unwrap().iter().all(|it| having(it) == 0), "{step}");
            assert!(step["made"].is_null() || having(&step["made"]) == tables.len(), "{step}");
            levels.insert(step["level"].as_str().unwrap().to_owned());
        }
        match &tables[..] {
            [] => assert!(end["solution"].is_null()),
            [only] => {
                assert!(end["ending"] == "solved" && end["solution"]["line"] == puzzle.line(only))
            }
            _ => assert_eq!(end["ending"], "stuck"),
        }
    }
    assert_eq!(Vec::from_iter(levels), ["search", "sets", "singles", "trials"]);
}
