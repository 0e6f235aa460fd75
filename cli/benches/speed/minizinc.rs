//! MiniZinc models beside a FlatZinc solver, with flattening left out.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::process::{Run, quadrille};
use crate::{Arguments, Outcome};

const CAP: Duration = Duration::from_secs(12);

/// Each line of an input is `count` or `solve`, and then a model's files and `-D` flags.
pub fn table(peer: &Path, arguments: &Arguments, scratch: &Path) -> Outcome {
    println!("| model | answer | Quadrille | the peer | ratio |\n|---|--:|--:|--:|--:|");
    let ours = quadrille(["minizinc", "register"]).arg(scratch).output()?.stdout;
    let (ours, mut logarithms) = (String::from_utf8(ours)?, Vec::new());
    for list in &arguments.inputs {
        let folder = list.parent().ok_or("a list needs its whole path")?;
        for line in fs::read_to_string(list)?.lines().filter(|it| it.contains(&arguments.only)) {
            let (verb, model) = line.split_once(' ').ok_or("a line needs a verb and a model")?;
            let flatten = |name: &str, solver: &[&str]| -> Outcome<_> {
                let (mut command, file) = (Command::new("minizinc"), scratch.join(name));
                command.args([
                    "--compile",
                    "--no-chain-compression",
                    "--no-output-ozn",
                    "--output-mode",
                    "dzn",
                ]);
                command.args(solver).args(model.split_whitespace()).arg("--fzn").arg(&file);
                Ok(command.current_dir(folder).output()?.status.success().then_some(file))
            };
            let own = flatten("own.fzn", &["--solver", ours.trim()])?
                .ok_or(format!("{line}: MiniZinc fails"))?;
            // Gecode's own library does not suit every model.
            let other = match flatten("other.fzn", &["--solver", "gecode"])? {
                None => flatten("other.fzn", &["--solver", "gecode", "-G", "std"])?,
                found => found,
            };
            let other = other.ok_or(format!("{line}: MiniZinc fails for the peer"))?;

            let mut command = quadrille(["minizinc", verb, "--threads", "1", "--quiet"]);
            let run = Run::best_of(arguments.runs, command.arg(&own), &own, CAP, scratch)?;
            let answer = run.output.as_deref().map(|output| match output.lines().next() {
                Some(line) if line.starts_with("error") => "refused",
                Some("none") => "0",
                _ if verb == "solve" => "1",
                line => line.unwrap_or_default(),
            });
            let mut command = Command::new(peer);
            command.args((verb == "count").then_some("-a")).arg("-s").arg(&other);
            let theirs = Run::best_of(arguments.runs, &mut command, &other, CAP, scratch)?;
            let count = theirs
                .output
                .as_deref()
                .and_then(|it| it.rsplit_once("solutions=")?.1.lines().next());

            let time = |run: &Run| {
                run.output.as_ref().map_or("stopped".into(), |_| format!("{:.3}", run.seconds))
            };
            print!(
                "| {line} | {} | {} | {} |",
                answer.unwrap_or_default(),
                time(&run),
                time(&theirs)
            );
            match answer.filter(|&it| it != "refused").zip(count) {
                Some((own, other)) if own != other => {
                    return Err(format!("{line}: the peer says {other}").into());
                }
                Some(_) => {
                    println!(" {:.2}x |", theirs.seconds / run.seconds);
                    logarithms.push((theirs.seconds / run.seconds).ln());
                }
                None => println!(" |"),
            }
        }
    }
    let mean = logarithms.iter().sum::<f64>() / logarithms.len() as f64;
    println!("| geometric mean of {} | | | | {:.2}x |", logarithms.len(), mean.exp());
    Ok(())
}
