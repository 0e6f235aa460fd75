//! Verdicts on hard puzzles, or other answers, beside a solver of another kind.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::process::{Run, quadrille};
use crate::{Arguments, Outcome};

const CAP: Duration = Duration::from_secs(90);
/// The peer's times leave out its start and its reading, so they are given these seconds for ours.
const START: f64 = 0.01;

/// A `.survo` file is a Survo puzzle, and any other a raw problem.
pub fn table(peer: &Path, arguments: &Arguments, scratch: &Path) -> Outcome {
    println!("| input | answer | MB | Quadrille | the peer | ratio |");
    println!("|---|---|--:|--:|--:|--:|");
    let mut logarithms = Vec::new();
    for file in &arguments.inputs {
        let name = file.file_stem().unwrap_or_default().display();
        let model = file.extension().filter(|&it| it == "survo").map(|_| "survo");
        let mut command = quadrille(model.into_iter().chain([&*arguments.verb, "--threads", "1"]));
        let Run { seconds, megabytes, output } =
            Run::best_of(arguments.runs, &mut command, file, CAP, scratch)?;
        let verdict = output.as_deref().and_then(|it| it.lines().next()).unwrap_or("stopped");
        print!("| {name} | {verdict} | {megabytes:.0} | {seconds:.3} |");

        let patience = CAP.min(Duration::from_secs_f64(15.0 + arguments.peer_cap * seconds));
        let theirs = Run::of(Command::new(peer).arg(file), file, patience, scratch)?.output;
        match *Vec::from_iter(theirs.iter().flat_map(|it| it.split_whitespace()).take(2)) {
            [word, time] if word == verdict || output.is_none() => {
                let ratio = (time.parse::<f64>()? + START) / seconds;
                println!(" {time} | {ratio:.2}x |");
                logarithms.push(ratio.ln());
            }
            [] if theirs.is_none() => println!(" over {:.0} | |", patience.as_secs_f64()),
            _ => return Err(format!("{name}: the peer says {theirs:?}").into()),
        }
    }
    let mean = logarithms.iter().sum::<f64>() / logarithms.len() as f64;
    println!("| geometric mean | | | | | {:.2}x |", mean.exp());
    Ok(())
}
