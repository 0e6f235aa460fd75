//! The modelling kit: what its encoding costs a search, and how compiling grows.

use std::time::Instant;

use quadrille_models::engine::{Orbits, Settings};
use quadrille_models::modelling::{self as kit, ConstraintModel};
use quadrille_models::queens::Queens;
use quadrille_models::raw::Raw;
use quadrille_models::{Error, Model, Runner};

use crate::{Arguments, Outcome};

/// A name, the model of some size, and two sizes whose problems differ about tenfold.
type Growing = (&'static str, fn(usize) -> Result<ConstraintModel, Error>, [usize; 2]);

const GROWING: [Growing; 5] = [
    ("n queens", queens, [200, 632]),
    ("an automaton on n letters", word, [10_000, 100_000]),
    ("a knapsack of n things", knapsack, [70, 221]),
    ("n clauses", clauses, [20_000, 200_000]),
    ("a chain of n products", products, [1000, 10_000]),
];

pub fn tables(arguments: &Arguments) -> Outcome {
    let best = |job: &dyn Fn() -> Result<String, Error>| {
        (0..arguments.runs).try_fold((f64::INFINITY, String::new()), |(best, _), _| {
            let started = Instant::now();
            job().map(|answer| (best.min(started.elapsed().as_secs_f64()), answer))
        })
    };
    println!(
        "| queens | orbits | the kit, with compiling | the model's export | ratio |\n|--:|---|--:|--:|--:|"
    );
    for (size, orbits) in [(14, Orbits::Off), (15, Orbits::Auto), (16, Orbits::Auto)] {
        let settings = || Settings::new().threads(1).orbits(orbits);
        let export = Raw::new(Queens::new(size)?.encode()?.with_values(drop));
        let own = best(&|| Ok(Runner::new(settings()).count(&queens(size)?)?.to_string()))?;
        let other = best(&|| Ok(Runner::new(settings()).count(&export)?.to_string()))?;
        if own.1 != other.1 {
            return Err(format!("{size} queens: {} and {}", own.1, other.1).into());
        }
        println!(
            "| {size} | {orbits:?} | {:.3} | {:.3} | {:.2}x |",
            own.0,
            other.0,
            own.0 / other.0
        );
    }
    println!("\n| compiling | options | seconds | options | seconds |\n|---|--:|--:|--:|--:|");
    for (name, model, sizes) in GROWING {
        print!("| {name} |");
        for size in sizes {
            let (seconds, options) =
                best(&|| Ok(model(size)?.encode()?.option_count().to_string()))?;
            print!(" {options} | {seconds:.3} |");
        }
        println!();
    }
    Ok(())
}

fn queens(size: usize) -> Result<ConstraintModel, Error> {
    let mut model = ConstraintModel::new();
    let columns = model.ints("column", size, 1..=size as i64)?;
    for slope in [0, 1, -1] {
        model
            .add(kit::all_different(columns.iter().zip(0..).map(|(&it, row)| it + slope * row)))?;
    }
    Ok(model)
}

fn word(length: usize) -> Result<ConstraintModel, Error> {
    let mut model = ConstraintModel::new();
    let letters = model.ints("letter", length, 0..=2)?;
    let transitions = (0..15).map(|it| (it / 3, it % 3, (it / 3 + it % 3) % 5));
    model.add(kit::automaton(letters, 0, [0], transitions)).map(|()| model)
}

fn knapsack(things: usize) -> Result<ConstraintModel, Error> {
    let mut model = ConstraintModel::new();
    let weights = model
        .bools("taken", things)?
        .into_iter()
        .zip(0..)
        .map(|(it, place)| it * (place * 37 % 41 + 1));
    model.add(kit::sum(weights).le(10 * things)).map(|()| model)
}

fn clauses(number: usize) -> Result<ConstraintModel, Error> {
    let mut model = ConstraintModel::new();
    let bits = model.bools("bit", number + 9)?;
    bits.windows(10).try_for_each(|near| model.add(near[0] | !near[3] | near[9])).map(|()| model)
}

fn products(number: usize) -> Result<ConstraintModel, Error> {
    let mut model = ConstraintModel::new();
    let values = model.ints("value", number + 2, 1..=6)?;
    values
        .windows(3)
        .try_for_each(|near| model.add((near[0] * near[1] % 7).ne(near[2])))
        .map(|()| model)
}
