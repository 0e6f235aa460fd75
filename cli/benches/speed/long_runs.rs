//! What checkpoints and progress cost, and how even shards are.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use quadrille_engine::{LongRun, Problem, Settings, Shard, Solver, formats};

use crate::process::quadrille;
use crate::{Arguments, Outcome};

/// For each of the problems.
const SHARDS: [u32; 3] = [64, 64, 8];
/// Far more often than the default, so that a run of seconds has saves to pay for.
const INTERVAL: Duration = Duration::from_secs(1);

const PROBLEMS: [(&str, &str); 3] = [
    ("16 queens", "queens export --size 16"),
    ("6x10 pentominoes", "tiling export --board 6x10 --pieces pentominoes"),
    ("22x22 dominoes", "tiling export --board 22x22 --pieces domino --reuse"),
];

/// These go through the library, which alone can count with no progress reports at all.
pub fn tables(arguments: &Arguments, scratch: &Path) -> Outcome {
    let mut problems = Vec::new();
    for (name, words) in PROBLEMS {
        let text = quadrille(words.split(' ')).output()?.stdout;
        problems.push((name, formats::read_dlx(&text[..])?));
    }
    let wanted = |(name, _): &&(&str, Problem)| name.contains(&arguments.only);
    println!(
        "| instance | threads | plain | with both | median cost | its range |\n|---|--:|--:|--:|--:|--:|"
    );
    for (name, problem) in problems.iter().filter(wanted) {
        for threads in [1, 2] {
            println!(
                "| {name} | {threads} | {} |",
                overhead(problem, threads, arguments.runs, scratch)?
            );
        }
    }
    println!(
        "\n| instance | shards | seconds unsplit | in shards | slowest over mean, in nodes |\n|---|--:|--:|--:|--:|"
    );
    for ((name, problem), shards) in problems.iter().zip(SHARDS).filter(|it| wanted(&it.0)) {
        println!("| {name} | {shards} | {} |", balance(problem, shards)?);
    }
    Ok(())
}

/// Plain runs and those with a checkpoint and progress take turns, each going first in turn.
fn overhead(problem: &Problem, threads: usize, runs: u32, scratch: &Path) -> Outcome<String> {
    let (file, shown) = (scratch.join("checkpoint"), Arc::new(AtomicU64::new(0)));
    let plain = Settings::new().threads(threads);
    let watched = plain.clone().progress(move |it| shown.store(it.stats.nodes, Ordering::Relaxed));
    let run = LongRun::new().checkpoint(&file).every(INTERVAL);
    let (mut best, mut costs) = ([f64::INFINITY; 2], Vec::new());
    for round in 0..runs as usize {
        let (mut seconds, mut counts) = ([0.0; 2], Vec::new());
        for kind in [round % 2, 1 - round % 2] {
            let started = Instant::now();
            counts.push(match kind {
                0 => Solver::with_settings(problem, plain.clone()).count(),
                _ => {
                    Solver::with_settings(problem, watched.clone()).count_long(&run, || None)?.count
                }
            });
            seconds[kind] = started.elapsed().as_secs_f64();
            best[kind] = best[kind].min(seconds[kind]);
        }
        fs::remove_file(&file)?;
        if counts[0] != counts[1] {
            return Err(format!("the counts differ: {counts:?}").into());
        }
        costs.push(100.0 * (seconds[1] / seconds[0] - 1.0));
    }
    costs.sort_by(f64::total_cmp);
    let (least, median, most) = (costs[0], costs[costs.len() / 2], costs[costs.len() - 1]);
    Ok(format!("{:.3} | {:.3} | {median:+.1}% | {least:+.1}% to {most:+.1}%", best[0], best[1]))
}

fn balance(problem: &Problem, shards: u32) -> Outcome<String> {
    let mut solver = Solver::with_settings(problem, Settings::new().threads(1));
    let (mut left, whole) = (solver.count().found().clone(), solver.stats().elapsed.as_secs_f64());
    let (mut nodes, mut seconds) = (Vec::new(), 0.0);
    for number in 1..=shards {
        let part =
            solver.count_long(&LongRun::new().shard(Shard::new(number, shards)?), || None)?;
        left -= part.count.found();
        nodes.push(solver.stats().nodes);
        seconds += solver.stats().elapsed.as_secs_f64();
    }
    if left.bits() > 0 {
        return Err(format!("the shards lack {left} solutions").into());
    }
    let (all, most) = (nodes.iter().sum::<u64>(), nodes.iter().copied().fold(0, u64::max));
    Ok(format!("{whole:.2} | {seconds:.2} | {:.2}x", most as f64 * f64::from(shards) / all as f64))
}
