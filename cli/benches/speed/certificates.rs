//! Writing and checking certificates, beside the plain search on links and another checker.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::process::{Run, quadrille};
use crate::{Arguments, Outcome};

const SURVO: &str = "--row-sums 51,36,32,17 --col-sums 51,42,26,17";
const EXPORTED: [(&str, &str); 3] = [
    ("12 queens", "queens export --size 12"),
    ("3x20 pentominoes", "tiling export --board 3x20 --pieces pentominoes"),
    ("6x6 dominoes", "tiling export --board 6x6 --pieces domino --reuse"),
];

/// A `.dlx` file among the inputs is a raw problem. Any other has Sudokus, one on each line, and
/// its row is that of the slowest to write and verify.
pub fn table(checker: &Path, arguments: &Arguments, scratch: &Path) -> Outcome {
    println!("| instance | links | writing | ratio | `verify` | the checker | ratio |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let time = |model: &str, words: Vec<&str>| time(model, &words, checker, arguments, scratch);
    print_row("open 4x4 Survo", time("survo", SURVO.split(' ').collect())?);
    for (name, words) in EXPORTED.into_iter().filter(|it| it.0.contains(&arguments.only)) {
        let file = scratch.join("exported");
        std::fs::write(&file, quadrille(words.split(' ')).output()?.stdout)?;
        print_row(name, time("", vec![&file.to_string_lossy()])?);
    }
    for input in &arguments.inputs {
        let mut slowest = [0.0; 4];
        if input.extension().is_some_and(|extension| extension == "dlx") {
            slowest = time("", vec![&input.to_string_lossy()])?;
        } else {
            for line in std::fs::read_to_string(input)?.lines().filter(|line| line.len() == 81) {
                let own = time("sudoku", vec![line])?;
                slowest = if own[1] + own[2] > slowest[1] + slowest[2] { own } else { slowest };
            }
        }
        print_row(&input.file_stem().unwrap_or_default().to_string_lossy(), slowest);
    }
    Ok(())
}

fn print_row(name: &str, [links, writing, verify, peer]: [f64; 4]) {
    let (cost, lead) = (writing / links, peer / verify);
    println!(
        "| {name} | {links:.4} | {writing:.4} | {cost:.2}x | {verify:.4} | {peer:.4} | {lead:.1}x |"
    );
}

/// The seconds on links, with a certificate, for `verify` and for the checker.
fn time(
    model: &str,
    words: &[&str],
    checker: &Path,
    arguments: &Arguments,
    scratch: &Path,
) -> Outcome<[f64; 4]> {
    let (folder, nothing) = (scratch.join("certificate"), scratch.join("nothing"));
    std::fs::write(&nothing, "")?;
    let own = |verb: &str| {
        let mut command = quadrille(model.split_whitespace().chain([verb]));
        command.args(words);
        command
    };
    let [mut links, mut writing, mut verify] = ["count", "count", "verify"].map(own);
    links.args(["--backend", "links", "--memo", "off", "--orbits", "off", "--threads", "1"]);
    writing.arg("--certificate").arg(&folder);
    verify.arg("--certificate").arg(&folder);
    let mut peer = Command::new(checker);
    peer.arg(folder.join("formula.cnf")).arg(folder.join("proof.drat"));

    let mut programs = [(links, ""), (writing, ""), (verify, "verified "), (peer, "s VERIFIED")];
    let mut best = [f64::INFINITY; 4];
    for _ in 0..arguments.runs {
        for ((command, expected), best) in programs.iter_mut().zip(&mut best) {
            let run = Run::of(command, &nothing, Duration::MAX, scratch)?;
            if !run.output.as_deref().is_some_and(|output| output.contains(*expected)) {
                return Err(format!("{command:?} printed {:?}", run.output).into());
            }
            *best = best.min(run.seconds);
        }
    }
    Ok(best)
}
