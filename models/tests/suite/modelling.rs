//! The kit at sizes that brute force cannot check, its refusals, and its words.

use quadrille_models::ask::{AnswerSink, CountMarginals, Form, Lint, Question};
use quadrille_models::engine::{Best, Goal, Settings};
use quadrille_models::modelling::*;
use quadrille_models::{Error, Model, Runner};
use serde_json::{Value, json};

fn counted(model: &ConstraintModel) -> String {
    Runner::default().count(model).unwrap().to_string()
}

fn refusal(model: &ConstraintModel) -> String {
    Runner::default().count(model).unwrap_err().to_string()
}

fn explained(model: &ConstraintModel) -> String {
    Runner::default().explain(model).unwrap().sentences().join(" ")
}

fn asked(model: &ConstraintModel, question: &dyn Question<ConstraintModel>) -> Vec<Value> {
    let mut answers = Vec::new();
    let mut keep = |answer| {
        answers.push(json!(answer));
        std::ops::ControlFlow::Continue(())
    };
    Runner::default().ask(model, question, &mut AnswerSink::new(Form::Data, &mut keep)).unwrap();
    answers
}

#[test]
fn long_chains_are_counted_without_listing() -> Result<(), Error> {
    let mut words = ConstraintModel::new();
    let letters = words.ints("letter", 90, 0..=1)?;
    words.add(automaton(letters, 0, [0, 1], [(0, 0, 0), (0, 1, 1), (1, 0, 0)]))?;
    // The 92nd Fibonacci number.
    assert_eq!(counted(&words), "7540113804746346429");

    let (mut knapsack, weights) = (ConstraintModel::new(), (1..=50).map(|it| it * it % 97 + 3));
    let taken = knapsack.bools("taken", 50)?;
    knapsack
        .add(sum(taken.iter().zip(weights.clone()).map(|(&it, weight)| it * weight)).le(1000))?;
    let mut ways = [0_u64; 1001];
    ways[0] = 1;
    weights.for_each(|weight| {
        (weight..=1000).rev().for_each(|total| ways[total] += ways[total - weight])
    });
    let count = Runner::new(Settings::new().node_limit(10_000_000)).count(&knapsack)?;
    assert_eq!(count.to_string(), ways.iter().sum::<u64>().to_string());
    Ok(())
}

#[test]
fn large_domains_are_split_into_digits() -> Result<(), Error> {
    let mut model = ConstraintModel::new();
    let (x, y) = (model.int("x", -5..=10_i64.pow(15))?, model.int("y", 0..=10_i64.pow(15))?);
    model.add((x + y).eq(10_i64.pow(12)) & x.lt(y))?;
    assert_eq!(counted(&model), "500000000005");
    Ok(())
}

#[test]
fn cycles_of_a_grid_are_counted_as_circuits_and_as_connected_edges() -> Result<(), Error> {
    let is_step = |a: usize, b: usize| (a / 6).abs_diff(b / 6) + (a % 6).abs_diff(b % 6) == 1;
    let mut tours = ConstraintModel::new();
    let next = tours.ints("next", 36, 0..=35)?;
    for (a, next) in next.iter().enumerate() {
        tours.add(next.is_in((0..36).filter(|&b| is_step(a, b as usize))))?;
    }
    tours.add(circuit(&next))?;
    // Twice the 1,072 of OEIS A003763.
    assert_eq!(counted(&tours), "2144");

    let mut loops = ConstraintModel::new();
    let pairs = Vec::from_iter(
        (0..36).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|it| is_step(it.0, it.1)),
    );
    let edges = Vec::from_iter(
        loops.bools("edge", 60)?.into_iter().zip(pairs).map(|(it, (a, b))| (it, a, b)),
    );
    for point in 0..36 {
        loops.add(
            sum(edges.iter().filter(|it| it.1 == point || it.2 == point).map(|it| it.0))
                .is_in([0, 2]),
        )?;
    }
    loops.add(connected_edges(edges))?;
    // The 1,222,363 of OEIS A140517, and the empty set.
    assert_eq!(counted(&loops), "1222364");
    Ok(())
}

#[test]
fn a_faulty_call_is_refused_by_name_and_changes_nothing() -> Result<(), Error> {
    let (mut model, stranger) = (ConstraintModel::new(), ConstraintModel::new().int("x", 0..=1)?);
    let x = model.int("x", 0..=3)?;
    let deep = (0..=400).fold(x + 0, |inner, _| (inner - 1).abs());
    for (condition, cause) in [
        ((6 / x).lt(stranger), "another model"),
        ((x * i64::MAX * 2).eq(0), "overflows"),
        ((x / 0).eq(1), "divides by 0"),
        (deep.eq(0), "nested"),
        (table([x], [[1, 2]]), "wrong length"),
        (connected([x.eq(1)], [(0, 1)]), "no vertex"),
        (max([x; 0]).eq(0), "no values"),
    ] {
        let error = model.add_named("mine", condition).unwrap_err().to_string();
        assert!(error.starts_with("mine is refused") && error.contains(cause), "{error}");
    }
    assert!(model.int("x", 0..=1).is_err() && model.int("y", 0..=i64::MAX).is_err());
    assert!(model.ints("y", (3000, 3000), 0..=1).is_err() && model.hide([x + 1]).is_err());
    assert_eq!(counted(&model), "4");
    Ok(())
}

#[test]
fn what_is_too_large_is_refused_by_name() -> Result<(), Error> {
    let mut model = ConstraintModel::new();
    let x = model.ints("x", 12, 0..=1_000_000_000)?;
    let (mut wide, mut overflowing) = (model.clone(), model.clone());
    wide.add(predicate(&x, |_| true))?;
    assert!(
        refusal(&wide).contains("constraint 1 (modelling.rs:") && refusal(&wide).contains("limit")
    );
    overflowing.add_named("the cube", (x[0] * x[1] * x[2]).ne(x[3]))?;
    assert!(
        refusal(&overflowing).contains("the cube") && refusal(&overflowing).contains("overflow")
    );
    Ok(())
}

#[test]
fn a_long_sum_or_disjunction_needs_no_deep_stack() -> Result<(), Error> {
    let mut model = ConstraintModel::new();
    let bits = model.bools("bit", 20_000)?;
    model.add(bits.iter().fold(IntExpr::from(0), |total, &it| total + it).le(1))?;
    model.add(bits.iter().fold(BoolExpr::from(false), |any, &it| any | it))?;
    let doubled = (0..50).fold(bits[0] + 0, |total, _| total.clone() + total);
    model.add(doubled.eq(0))?;
    assert_eq!(counted(&model), "19999");
    Ok(())
}

#[test]
fn answers_speak_of_variables_and_constraints() -> Result<(), Error> {
    let mut model = ConstraintModel::new();
    let (x, p) = (model.ints("x", (1, 2), 1..=3)?.concat(), model.bool("p")?);
    model.add_named("the order", x[0].lt(x[1]))?;
    let unused = json!({"kind": "unconstrained-variable", "message": "no constraint ties `p` to another variable"});
    assert_eq!(asked(&model, &Lint), [json!({"findings": [unused]})]);
    model.add_named("the switch", p.iff(x[1].eq(3)) & p)?;
    assert_eq!(
        explained(&model),
        "There are 2 solutions. They differ in x[0,0]. They all have x[0,1] = 3 and p = true. \
         Any one of these clues leaves one solution: x[0,0] = 1 and x[0,0] = 2."
    );
    let marginals = &asked(&model, &CountMarginals)[0]["marginals"];
    assert_eq!(marginals[3], json!({"count": "2", "variable": "p", "value": "true"}));

    model.add_named("the total", sum(&x).eq(5))?;
    assert_eq!(explained(&model), "There is no need for the order.");
    let mut highest = model.clone();
    highest.maximize(x[0] * x[1])?;
    let Best::Proved(best) = Runner::default().best(&highest, Goal::Greatest, 1)? else { panic!() };
    let line = "x = [| 2, 3 |]; p = true;";
    assert_eq!(
        (best[0].0, json!(highest.draw(&best[0].1))),
        (6, json!({"line": line, "values": {"x": [[2, 3]], "p": true}}))
    );

    model.add_named("the odd one", (x[0] % 2).eq(1))?;
    assert!(explained(&model).contains("just the switch, the total and the odd one;"));
    assert!(Runner::default().count_classes(&highest).is_err());
    Ok(())
}

#[test]
fn a_question_that_cannot_project_names_the_hidden_variable() -> Result<(), Error> {
    let mut model = ConstraintModel::new();
    let (shown, spare) = (model.ints("shown", 3, 1..=6)?, model.ints("spare", 3, 1..=6)?);
    model.add(all_different([&shown[..], &spare].concat()))?;
    model.hide(&spare)?;
    assert_eq!(counted(&model), "120");
    assert!(explained(&model).starts_with("There are 120 solutions."));
    assert_eq!(Runner::default().into_solutions(model.clone())?.count(), 120);
    let (mut runner, folder) = (Runner::default(), tempfile::tempdir().unwrap());
    for error in [
        runner.sample(&model, 1, 0, |_| panic!()).unwrap_err(),
        runner.certified_count(&model, &folder).unwrap_err(),
        runner.count_long(&model, &Default::default()).unwrap_err(),
        runner.count_by_cost(&model).unwrap_err(),
        runner.estimate(&model, None, 0).unwrap_err(),
        runner.encode(&model).unwrap_err(),
    ] {
        assert!(error.to_string().starts_with("`spare[0]` is hidden"), "{error}");
    }
    Ok(())
}
