//! Verdicts and candidates of Sudoku variants, beside a peer's verdicts; and the setter's other waits.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::process::{Run, quadrille};
use crate::{Arguments, Outcome};

const CAP: Duration = Duration::from_secs(30);

pub fn tables(arguments: &Arguments, scratch: &Path) -> Outcome {
    let file = scratch.join("puzzle");
    let ours = |words: &str| {
        Run::best_of(arguments.runs, &mut quadrille(words.split(' ')), &file, CAP, scratch)
    };
    let (mut ratios, mut waits, mut totals, mut worst) =
        (Vec::new(), Vec::new(), [0.0; 2], [0.0_f64; 2]);
    println!(
        "| puzzle | verdict | seconds | MB | peer | ratio | candidates |\n|---|---|--:|--:|--:|--:|--:|"
    );
    for input in &arguments.inputs {
        for puzzle in format!("\n{}", fs::read_to_string(input)?).split("\n#").skip(1) {
            let Some((name, text)) =
                puzzle.split_once('\n').filter(|it| it.0.contains(&arguments.only))
            else {
                continue;
            };
            fs::write(&file, text)?;
            let (verdict, candidates) = (
                ours("sudoku unique --threads 1 --quiet")?,
                ours("sudoku candidates --threads 1")?,
            );
            let word = verdict.output.as_deref().map_or("unknown", str::trim);
            let peer = arguments
                .iss
                .as_ref()
                .map(|it| peer_seconds(it, &file, word, arguments.runs, scratch));
            let peer = peer.transpose()?.unwrap_or(f64::NAN);
            let (seconds, megabytes) = (verdict.seconds, verdict.megabytes);
            println!(
                "| {name} | {word} | {seconds:.4} | {megabytes:.0} | {peer:.3} | {:.1} | {:.3} |",
                peer / seconds,
                candidates.seconds
            );
            ratios.push((peer / seconds).ln());
            waits.push(candidates.seconds / seconds);
            (totals, worst) = (
                [totals[0] + seconds, totals[1] + peer],
                [worst[0].max(seconds), worst[1].max(megabytes)],
            );
        }
    }
    waits.sort_by(f64::total_cmp);
    let (mean, median) = (
        (ratios.iter().sum::<f64>() / ratios.len() as f64).exp(),
        waits.get(waits.len() / 2).ok_or("there is no `#name`")?,
    );
    println!(
        "\n{mean:.1} times the peer in the geometric mean; {:.1} s against {:.1} s in all",
        totals[0], totals[1]
    );
    println!(
        "at most {:.2} s and {:.0} MB; candidates take {median:.1} times the verdict in the median",
        worst[0], worst[1]
    );

    println!("\n| task | seconds |\n|---|--:|");
    let generated = |flags: &str| {
        Ok::<_, std::io::Error>(
            quadrille(format!("sudoku generate --seed 1 {flags}").split(' ')).output()?.stdout,
        )
    };
    let puzzles = generated("-n 20")?;
    for givens in [0, 5, 10, 13, 16, 19, 22, 81] {
        let mut slowest = 0.0_f64;
        for puzzle in puzzles.split_inclusive(|&it| it == b'\n') {
            let mut kept = 0..givens;
            let mut keep = |&cell: &u8| {
                if cell.is_ascii_digit() && kept.next().is_none() { b'.' } else { cell }
            };
            // Each step of 31 cells leads to a new one, so the givens that are kept lie all over the grid.
            let mut scattered = puzzle.to_vec();
            (0..81)
                .map(|step| step * 31 % 81)
                .for_each(|cell| scattered[cell] = keep(&puzzle[cell]));
            fs::write(&file, scattered)?;
            slowest = slowest.max(ours("sudoku candidates --threads 1")?.seconds);
        }
        println!(
            "| candidates, the slowest of 20 classic grids with up to {givens} givens | {slowest:.4} |"
        );
    }
    fs::write(&file, generated("-n 1000")?)?;
    println!(
        "| 1,000 puzzles as HTML | {:.3} |",
        ours("sudoku draw --format html --threads 1")?.seconds
    );
    Ok(())
}

/// The time that the peer reports in its quickest run. Its verdict must be ours, unless either has none.
fn peer_seconds(
    peer: &Path,
    file: &Path,
    verdict: &str,
    runs: u32,
    scratch: &Path,
) -> Outcome<f64> {
    let run = Run::best_of(runs, Command::new(peer).arg(file), file, CAP, scratch)?;
    let Some(output) = run.output else { return Ok(CAP.as_secs_f64()) };
    match *Vec::from_iter(output.split_whitespace()) {
        [word, seconds, ..] if word == verdict || verdict == "unknown" => Ok(seconds.parse()?),
        _ => Err(format!("Quadrille says {verdict}, and the peer {output}").into()),
    }
}
