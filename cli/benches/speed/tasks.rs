//! Whole tasks that have no peer: puzzles, counts, loading, and the cost of threads.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::process::{Run, quadrille};
use crate::{Arguments, Outcome, designs};
use Input::{Design, Exported, Nothing, Sparse};

/// What a task reads on standard input.
#[derive(Clone, Copy)]
enum Input {
    Nothing,
    /// A wide, sparse problem with so many symbols.
    Sparse(usize),
    /// A design on so many points.
    Design(fn(usize) -> String, usize),
    /// What these arguments print.
    Exported(&'static str),
}

/// A name, the arguments, the input, and how the answer starts or how many lines it has.
const TASKS: [(&str, &str, Input, &str); 27] = [
    ("Survo census 4x4", "survo census 4x4 --threads 1", Nothing, "5327\n"),
    ("Survo census 4x5", "survo census 4x5 --threads 1", Nothing, "257773\n"),
    ("Survo census 2x10", "survo census 2x10 --threads 1", Nothing, "843476\n"),
    (
        "open 5x5 Survo",
        "survo unique --threads 1 --row-sums 102,78,46,65,34 --col-sums 109,63,53,29,71",
        Nothing,
        "unique\n",
    ),
    ("product-sum 4x4", "product-sum best --size 4x4 --threads 1", Nothing, "2345\n"),
    ("8 queens, one thread", "queens count --size 8 --threads 1", Nothing, "92\n"),
    ("8 queens, all cores", "queens count --size 8", Nothing, "92\n"),
    ("load 117,649 options", "count --threads 1 --node-limit 0", Sparse(49), ">=0\n"),
    ("load 1,191,016 options", "count --threads 1 --node-limit 0", Sparse(106), ">=0\n"),
    ("Euler's 36 officers", "latin pair 6 --threads 1", Nothing, "none\n"),
    ("product-sum 4x5", "product-sum best --size 4x5 --threads 1", Nothing, "4707\n"),
    (
        "16x16 dominoes, count",
        "tiling count --board 16x16 --pieces domino --reuse --threads 1",
        Nothing,
        "2444888770250892795802079170816\n",
    ),
    // By symmetry, half of the tilings have each domino that fits the corner.
    (
        "16x16 dominoes, marginals",
        "tiling marginals --board 16x16 --pieces domino --reuse --threads 1",
        Nothing,
        "1222444385125446397901039585408\t",
    ),
    (
        "16x16 dominoes, 1,000 samples",
        "tiling sample --board 16x16 --pieces domino --reuse --threads 1 -n 1000 --seed 1",
        Nothing,
        "D:1 ",
    ),
    (
        "kings, seven layers",
        "kings count --layers 7 --threads 1",
        Nothing,
        "4988306754935644815360\n",
    ),
    (
        "empty 6x6 Sudoku",
        "sudoku count --threads 1 ....................................",
        Nothing,
        "28200960\n",
    ),
    (
        "Latin squares of order 6, classes",
        "latin count --size 6 --classes --threads 1",
        Nothing,
        "22\n",
    ),
    (
        "6x10 pentominoes, classes",
        "tiling count --board 6x10 --pieces pentominoes --classes --threads 1",
        Nothing,
        "2339\n",
    ),
    (
        "6x10 pentominoes, as a raw problem",
        "count --threads 1",
        Exported("tiling export --board 6x10 --pieces pentominoes"),
        "9356\n",
    ),
    (
        "bare triples-15, count",
        "count --threads 1",
        Design(designs::triples, 15),
        "60281712691200\n",
    ),
    (
        "bare triples-15, classes",
        "count --classes --threads 1",
        Design(designs::triples, 15),
        "80\n",
    ),
    (
        "bare triples-15, listed classes",
        "solve --all --classes --threads 1",
        Design(designs::triples, 15),
        "80 lines",
    ),
    (
        "bare factors-10, classes",
        "count --classes --threads 1",
        Design(designs::factors, 10),
        "396\n",
    ),
    (
        "bare factors-10, listed classes",
        "solve --all --classes --threads 1",
        Design(designs::factors, 10),
        "396 lines",
    ),
    (
        "bare Latin squares of order 7, classes",
        "count --classes --threads 1",
        Exported("latin export --size 7"),
        "147\n",
    ),
    (
        "bare Latin squares of order 8",
        "count --threads 1",
        Exported("latin export --size 8"),
        "108776032459082956800\n",
    ),
    (
        "bare four layers of kings",
        "count --threads 1",
        Exported("kings export --layers 4"),
        "9631742544322560\n",
    ),
];

/// The tasks take turns, so that a slow spell of the machine falls on all of them.
pub fn table(arguments: &Arguments, scratch: &Path) -> Outcome {
    let mut tasks = Vec::new();
    for (name, words, input, answer) in
        TASKS.into_iter().filter(|task| task.0.contains(&arguments.only))
    {
        let file = scratch.join(format!("task-{}", tasks.len()));
        match input {
            Nothing => fs::write(&file, "")?,
            Sparse(symbols) => fs::write(&file, sparse_problem(symbols)?)?,
            Design(write, points) => fs::write(&file, write(points))?,
            Exported(words) => fs::write(&file, quadrille(words.split(' ')).output()?.stdout)?,
        }
        tasks.push((name, quadrille(words.split(' ')), file, answer, None));
    }
    for _ in 0..arguments.runs {
        for (name, command, file, answer, best) in &mut tasks {
            let run = Run::of(command, file, Duration::MAX, scratch)?;
            let lines = |output: &str| format!("{} lines", output.lines().count());
            let is_right = |output: &str| output.starts_with(*answer) || lines(output) == *answer;
            if !run.output.as_deref().is_some_and(is_right) {
                return Err(
                    format!("{name}: the answer is not {answer:?}, but {:?}", run.output).into()
                );
            }
            Run::improve(best, run);
        }
    }
    println!("\n| task | MB | seconds |\n|---|--:|--:|");
    for (name, .., best) in tasks {
        let run = best.ok_or("there was no run")?;
        println!("| {name} | {:.0} | {:.4} |", run.megabytes, run.seconds);
    }
    Ok(())
}

/// A Latin square whose broken diagonals also have each symbol once: wide and sparse like a large
/// Sudoku, at any size.
fn sparse_problem(symbols: usize) -> Outcome<String> {
    let pairs = || (0..symbols).flat_map(|first| (0..symbols).map(move |second| (first, second)));
    let mut text = String::new();
    for (a, b) in pairs() {
        write!(text, "p{a},{b} r{a},{b} c{a},{b} d{a},{b} ")?;
    }
    for (row, column) in pairs() {
        for symbol in 0..symbols {
            write!(
                text,
                "\np{row},{column} r{row},{symbol} c{column},{symbol} d{},{symbol}",
                (row + column) % symbols
            )?;
        }
    }
    Ok(text)
}
