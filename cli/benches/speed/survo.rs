//! Verdicts on many open Survo puzzles, each in a process of its own.

use std::fs;
use std::path::Path;
use std::time::Duration;

use quadrille_models::survo::Survo;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::process::{Run, quadrille};
use crate::{Arguments, Outcome};

const CAP: Duration = Duration::from_secs(10);

type Source = fn(usize, usize) -> Outcome<Vec<String>>;

const SETS: [(&str, Source, usize, usize); 7] = [
    ("generated", generated, 5, 101),
    ("generated", generated, 6, 21),
    ("the sums of random tables", random, 6, 101),
    ("the sums of tables in the order of random weights", extreme, 6, 21),
    ("the same", extreme, 8, 21),
    ("the same with 6 swaps of neighbouring numbers", disturbed, 6, 21),
    ("the same", disturbed, 8, 21),
];

pub fn table(arguments: &Arguments, scratch: &Path) -> Outcome {
    if !"open Survo puzzles".contains(&arguments.only) {
        return Ok(());
    }
    println!(
        "\n| open Survo puzzles | size | unique | multiple | over {CAP:?} | median | slowest | MB |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    for (name, source, side, count) in SETS {
        let (file, mut runs) = (scratch.join("survo"), Vec::new());
        for puzzle in source(side, count)? {
            fs::write(&file, puzzle)?;
            runs.push(Run::of(
                &mut quadrille("survo unique --threads 1".split(' ')),
                &file,
                CAP,
                scratch,
            )?);
        }
        runs.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        let [unique, multiple, stopped] = [Some("unique\n"), Some("multiple\n"), None]
            .map(|answer| runs.iter().filter(|run| run.output.as_deref() == answer).count());
        let (median, slowest) = (runs[count / 2].seconds, runs[count - 1].seconds);
        let megabytes = runs.iter().map(|run| run.megabytes).fold(0.0, f64::max);
        println!(
            "| {name} | {side}x{side} | {unique} | {multiple} | {stopped} | {median:.4} | {slowest:.3} | {megabytes:.0} |"
        );
    }
    Ok(())
}

fn generated(side: usize, count: usize) -> Outcome<Vec<String>> {
    let printed = quadrille(format!("survo generate {side} --open -n {count} --seed 1").split(' '))
        .output()?;
    Ok(String::from_utf8(printed.stdout)?.lines().map(String::from).collect())
}

fn random(side: usize, count: usize) -> Outcome<Vec<String>> {
    puzzles(side, count, |rng| {
        let mut cells: Vec<usize> = (0..side * side).collect();
        cells.shuffle(rng);
        cells
    })
}

/// These are unique.
fn extreme(side: usize, count: usize) -> Outcome<Vec<String>> {
    puzzles(side, count, |rng| by_weights(side, rng))
}

/// These have few solutions, and bounds say less about them.
fn disturbed(side: usize, count: usize) -> Outcome<Vec<String>> {
    puzzles(side, count, |rng| {
        let mut cells = by_weights(side, rng);
        for place in [(); 6].map(|()| rng.random_range(1..side * side)) {
            cells.swap(place - 1, place);
        }
        cells
    })
}

fn by_weights(side: usize, rng: &mut ChaCha8Rng) -> Vec<usize> {
    let weights: Vec<u64> = (0..2 * side).map(|_| rand::Rng::next_u32(rng).into()).collect();
    let mut cells: Vec<usize> = (0..side * side).collect();
    cells.sort_by_key(|cell| weights[cell / side] + weights[side + cell % side]);
    cells
}

/// The puzzles of tables whose cells get their numbers in some order.
fn puzzles(
    side: usize,
    count: usize,
    order: impl Fn(&mut ChaCha8Rng) -> Vec<usize>,
) -> Outcome<Vec<String>> {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let puzzle = |_| {
        let (mut rows, mut columns) = (vec![0; side], vec![0; side]);
        for (cell, number) in order(rng).into_iter().zip(1..) {
            rows[cell / side] += number;
            columns[cell % side] += number;
        }
        Ok(Survo::open(rows, columns)?.drawing().line())
    };
    (0..count).map(puzzle).collect()
}
