//! Jobs whose time should follow their size.

use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::process::{Run, quadrille};
use crate::{Arguments, Outcome};

/// A name, a verb, the problem of some size, and the smaller size.
type Job = (&'static str, &'static str, fn(usize) -> Outcome<String>, usize);

const JOBS: [Job; 6] = [
    ("one item with n colours", "count", colours, 10_000),
    ("two items with n options", "count", two_items, 100_000),
    ("a path of n items", "count", path, 10_000),
    ("a path of n items", "sample --seed 1", path, 10_000),
    ("half of n options", "best", half, 10_000),
    ("pentominoes on a square of n cells", "solve", board, 2500),
];

pub fn table(arguments: &Arguments, scratch: &Path) -> Outcome {
    println!("| job | verb | n | seconds | MB | at 10n | MB |\n|---|---|--:|--:|--:|--:|--:|");
    let file = scratch.join("problem");
    for (name, verb, problem, size) in
        JOBS.into_iter().filter(|job| job.0.contains(&arguments.only))
    {
        print!("| {name} | `{verb}` | {size} |");
        for size in [size, 10 * size] {
            fs::write(&file, problem(size)?)?;
            let (mut command, mut best) =
                (quadrille(verb.split(' ').chain(["--threads", "1"])), None);
            for _ in 0..arguments.runs {
                Run::improve(
                    &mut best,
                    Run::of(&mut command, &file, Duration::from_secs(60), scratch)?,
                );
            }
            let is_answered =
                |run: &Run| run.output.as_ref().is_some_and(|it| !it.contains("error"));
            let run =
                best.filter(is_answered).ok_or_else(|| format!("{name}: no answer at {size}"))?;
            print!(" {:.2} | {:.0} |", run.seconds, run.megabytes);
        }
        println!();
    }
    Ok(())
}

fn lines(first: String, size: usize, line: impl Fn(usize) -> String) -> Outcome<String> {
    Ok([first].into_iter().chain((0..size).map(line)).map(|line| line + "\n").collect())
}

fn colours(size: usize) -> Outcome<String> {
    lines("a b | x".into(), size, |colour| format!("a x:{colour}\nb x:{colour}"))
}

fn two_items(size: usize) -> Outcome<String> {
    lines("a b".into(), size / 2, |_| "a\nb".into())
}

fn path(size: usize) -> Outcome<String> {
    let line = |item| if item == 0 { "0".into() } else { format!("{item}\n{} {item}", item - 1) };
    lines((0..size).map(|item| format!("{item} ")).collect(), size, line)
}

fn half(size: usize) -> Outcome<String> {
    lines(format!("{}|a", size / 2), size, |option| format!("a |{}", option * option % 999_983))
}

fn board(cells: usize) -> Outcome<String> {
    let side = cells.isqrt().next_multiple_of(5);
    let export = format!("tiling export --board {side}x{side} --pieces pentominoes --reuse");
    Ok(String::from_utf8(quadrille(export.split(' ')).output()?.stdout)?)
}
