//! Any commands, on this build and on an earlier one.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::process::{Run, quadrille};
use crate::{Arguments, Outcome};

/// The seconds after which a command gets no further runs.
const ENOUGH: f64 = 4.0;

/// Prints a table for each input, which has the arguments of a command on each line.
pub fn tables(earlier: &Path, arguments: &Arguments, scratch: &Path) -> Outcome {
    let nothing = scratch.join("nothing");
    fs::write(&nothing, "")?;
    for list in &arguments.inputs {
        println!("\n| command | seconds | the earlier build | ratio |\n|---|--:|--:|--:|");
        let mut logarithms = Vec::new();
        for line in fs::read_to_string(list)?.lines().filter(|it| it.contains(&arguments.only)) {
            let mut builds = [quadrille([]), Command::new(earlier)];
            builds.iter_mut().for_each(|build| _ = build.args(line.split_whitespace()));
            let (mut best, mut spent) = ([None, None], 0.0);
            for _ in 0..arguments.runs {
                if spent > ENOUGH {
                    break;
                }
                for (build, best) in builds.iter_mut().zip(&mut best) {
                    let run = Run::of(build, &nothing, Duration::MAX, scratch)?;
                    spent += run.seconds / 2.0;
                    Run::improve(best, run);
                }
            }
            let [Some(own), Some(other)] = best else { return Err("there was no run".into()) };
            let first_line = |run: &Run| Some(run.output.as_ref()?.lines().next()?.to_owned());
            if first_line(&own) != first_line(&other) {
                return Err(format!("{line}: the two builds gave different answers").into());
            }
            let ratio = other.seconds / own.seconds;
            println!("| {line} | {:.4} | {:.4} | {ratio:.2}x |", own.seconds, other.seconds);
            logarithms.push(ratio.ln());
        }
        let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
        println!("| geometric mean | | | {mean:.3}x |");
    }
    Ok(())
}
