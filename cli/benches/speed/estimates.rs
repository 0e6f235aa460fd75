//! Estimates, beside the counts that they are of.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use crate::process::{Run, quadrille};
use crate::{Arguments, Outcome, designs};

/// The arguments that export a problem. Most take too long for an estimate to count them.
const EXPORTED: [&str; 14] = [
    "queens export --size 17",
    "latin export --size 8",
    "kings export --layers 4",
    "sudoku export .......1.4.........2...........5.4.7..8...3....1......3..4......5.1........8.....",
    "survo export --row-sums 42,42,42,42,42 --col-sums 44,53,54,59",
    "tiling export --board 22x22 --pieces domino --reuse",
    "tiling export --board 5x5x6 --pieces domino --reuse",
    "tiling export --board 14x1000 --pieces domino --reuse",
    "tiling export --board 12x18 --pieces trominoes --reuse",
    "tiling export --board 10x12 --pieces tetrominoes --reuse",
    "tiling export --board 8x10 --pieces pentominoes --reuse",
    "tiling export --board 3x4x5 --pieces pentominoes",
    "tiling export --board 7x9 --pieces pentominoes --spare 3",
    "tiling export --board 3x4x6 --pieces trominoes --reuse",
];

/// A name, the problem of some size, and that size.
type Made = (&'static str, fn(usize) -> String, usize);

const MADE: [Made; 6] = [
    ("squares of any size on a board", designs::squares, 16),
    ("dominating sets of a grid", designs::dominating_sets, 14),
    ("3-colourings of a grid", designs::grid_colourings, 17),
    ("Langford pairs", designs::langford, 15),
    ("4-regular graphs", designs::regular_graphs, 18),
    ("set partitions", designs::partitions, 17),
];

pub fn table(arguments: &Arguments, scratch: &Path) -> Outcome {
    println!(
        "| problem | seconds | method | count | estimate over it | errors off | time | estimate over it | MB | estimate over it |"
    );
    println!("|---|--:|---|--:|--:|--:|--:|--:|--:|--:|");
    let mut problems = Vec::from(
        MADE.map(|(name, make, size)| (format!("{name}, {size}"), make(size).into_bytes())),
    );
    for words in EXPORTED {
        problems.push((words.replace(" export", ""), quadrille(words.split(' ')).output()?.stdout));
    }
    let (file, mut totals) = (scratch.join("problem"), [0; 4]);
    for (name, text) in problems.iter().filter(|(name, _)| name.contains(&arguments.only)) {
        fs::write(&file, text)?;
        let run = |words: &str| -> Outcome<(Run, Value)> {
            let mut command = quadrille(words.split(' ').chain([
                "--threads",
                "1",
                "--format",
                "json",
                "--quiet",
            ]));
            let run = Run::of(&mut command, &file, Duration::from_secs(60), scratch)?;
            let line = run.output.as_deref().and_then(|it| it.lines().next());
            let answer = serde_json::from_str(line.unwrap_or("null"))?;
            Ok((run, answer))
        };
        let ((guess, answer), (count, counted)) = (run("estimate --seed 1")?, run("count")?);
        let (estimate, truth) = (&answer["estimate"], logarithm(&counted["count"]));
        let over = |figure: &str, part: &str, truth: f64| {
            10_f64.powf(logarithm(&estimate[figure][part]) - truth)
        };
        let ratio = over("count", "value", truth);
        let off = (ratio - 1.0).abs() / over("count", "error", truth);
        let time = over("seconds", "value", count.seconds.log10());
        let memory = over("megabytes", "value", count.megabytes.log10());
        println!(
            "| {name} | {:.1} | {} | 10^{truth:.1} | {ratio:.2} | {off:.1} | {:.1} | {time:.2} | {:.0} | {memory:.2} |",
            guess.seconds,
            estimate["method"].as_str().unwrap_or_default(),
            count.seconds,
            count.megabytes
        );
        let is_near =
            (ratio - 1.0).abs() < 1e-9 || (off <= 3.0 && (1.0 / 3.0..=3.0).contains(&ratio));
        let holds = [true, guess.seconds < 3.0, is_near, (0.1..=10.0).contains(&time)];
        totals.iter_mut().zip(holds).for_each(|(total, holds)| *total += u32::from(holds));
    }
    let [all, quick, counts, times] = totals;
    println!(
        "\nOf {all}: {quick} took under 3 s; {counts} had the count within 3x and 3 errors; {times} the time within 10x."
    );
    Ok(())
}

/// The decimal logarithm of a number in a string, which may be too large for a float. NaN if there is none.
fn logarithm(number: &Value) -> f64 {
    let text = number.as_str().unwrap_or_default();
    let (digits, power) = text.split_once('e').unwrap_or((text, "0"));
    let (first, rest) = digits.split_at(digits.len().min(15));
    let [first, power] = [first, power].map(|it| it.parse().unwrap_or(f64::NAN));
    first.log10() + rest.len() as f64 + power
}
