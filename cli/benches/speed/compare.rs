//! The table that sets Quadrille beside its peers.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use clap::ValueEnum;

use crate::instances::Text;
use crate::process::{Run, quadrille};
use crate::{Arguments, Outcome, Variant};

/// The seconds after which a program gets no further run on an instance.
const ENOUGH: f64 = 3.0;
/// The seconds that every peer gets, whatever its cap.
const LEAST_PATIENCE: f64 = 1.0;

/// A column of the table.
#[derive(Clone, Copy)]
enum Column<'a> {
    Baseline,
    Earlier(&'a Path),
    Peer(&'a Path),
    Own(Variant),
}

/// A program that is ready to run on one instance.
struct Program {
    command: Command,
    input: PathBuf,
    cap: f64,
    spent: f64,
    best: Option<Run>,
}

impl Column<'_> {
    fn name(self) -> String {
        match self {
            Self::Baseline => "dlx crate".into(),
            Self::Earlier(_) => "the earlier build".into(),
            Self::Peer(path) => path.file_name().unwrap_or_default().display().to_string(),
            Self::Own(variant) => {
                variant.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
            }
        }
    }

    /// None where the column cannot do the job.
    fn enter(
        self,
        file: &Path,
        text: &str,
        arguments: &Arguments,
        scratch: &Path,
    ) -> Outcome<Option<Program>> {
        let threads = if matches!(self, Self::Own(Variant::TwoThreads)) { "2" } else { "1" };
        let memo = match self {
            Self::Own(Variant::MemoOff) => false,
            Self::Own(Variant::Default | Variant::MemoOn | Variant::NoMemo) => true,
            _ => arguments.memo,
        };
        let mut program = Program::own(file, text, threads, memo)?;
        match self {
            Self::Baseline if Text::split(text)?.has_costs() => return Ok(None),
            Self::Baseline => {
                (program.command, program.cap) =
                    (Command::new(std::env::current_exe()?), arguments.cap);
                program.command.arg("--baseline").arg(file);
            }
            Self::Earlier(path) => {
                let own = std::mem::replace(&mut program.command, Command::new(path));
                program.command.args(own.get_args());
            }
            Self::Peer(path) => {
                (program.command, program.cap) = (Command::new(path), arguments.peer_cap)
            }
            Self::Own(Variant::Scrambled) => {
                program.input = scratch.join("scrambled");
                fs::write(&program.input, Text::split(text)?.scrambled())?;
            }
            Self::Own(Variant::Portable) => {
                program.command.env("QUADRILLE_CPU", self.name());
            }
            Self::Own(Variant::MemoOff) => program.cap = arguments.cap,
            Self::Own(variant @ (Variant::MemoOn | Variant::NoMemo)) => {
                program
                    .command
                    .args(["--memo", if variant == Variant::MemoOn { "on" } else { "off" }]);
                program.cap = arguments.peer_cap;
            }
            Self::Own(Variant::TwoThreads | Variant::Default) => {}
        }
        Ok(Some(program))
    }
}

impl Program {
    fn own(file: &Path, text: &str, threads: &str, memo: bool) -> Outcome<Self> {
        let verb = if Text::split(text)?.has_costs() { "best" } else { "count" };
        let mut command = quadrille([verb, "--threads", threads, "--stats"]);
        command.args(if memo { &[][..] } else { &["--memo", "off", "--orbits", "off"] });
        Ok(Self { command, input: file.into(), cap: f64::INFINITY, spent: 0.0, best: None })
    }

    fn run(&mut self, own_seconds: f64, scratch: &Path) -> Outcome {
        if self.spent < ENOUGH {
            let patience =
                Duration::try_from_secs_f64((self.cap * own_seconds).max(LEAST_PATIENCE))
                    .unwrap_or(Duration::MAX);
            let run = Run::of(&mut self.command, &self.input, patience, scratch)?;
            self.spent += if run.output.is_some() { run.seconds } else { ENOUGH };
            Run::improve(&mut self.best, run);
        }
        Ok(())
    }
}

/// Prints a Markdown table. It fails at the end if any two answers differed.
pub fn table(files: &[PathBuf], arguments: &Arguments, scratch: &Path) -> Outcome {
    let peers = arguments.peers.iter().map(|path| Column::Peer(path));
    let columns: Vec<Column<'_>> =
        [arguments.earlier.as_deref().map_or(Column::Baseline, Column::Earlier)]
            .into_iter()
            .chain(peers)
            .chain(arguments.also.iter().copied().map(Column::Own))
            .collect();
    let names: Vec<String> = columns.iter().map(|column| column.name()).collect();
    println!("| instance | answer | nodes | MB | seconds | {} |", names.join(" | "));
    println!("|---|{}", "--:|".repeat(4 + columns.len()));

    let mut ratios: Vec<Vec<f64>> = vec![Vec::new(); columns.len()];
    let mut agreed = true;
    for file in files {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        if !name.contains(&arguments.only) {
            continue;
        }
        let text = fs::read_to_string(file)?;
        let mut own = Program::own(file, &text, "1", arguments.memo)?;
        let mut programs = columns
            .iter()
            .map(|column| column.enter(file, &text, arguments, scratch))
            .collect::<Outcome<Vec<_>>>()?;
        for _ in 0..arguments.runs {
            own.run(f64::INFINITY, scratch)?;
            let seconds = own.best.as_ref().map_or(0.0, |run| run.seconds);
            programs.iter_mut().flatten().try_for_each(|program| program.run(seconds, scratch))?;
        }

        let own = own.best.ok_or("there was no run")?;
        let answer = own
            .answer()
            .ok_or_else(|| format!("{name}: {}", own.output.as_deref().unwrap_or_default()))?;
        print!(
            "| {name} | {answer} | {} | {:.0} | {:.3} |",
            own.nodes().unwrap_or("?"),
            own.megabytes,
            own.seconds
        );
        for (program, ratios) in programs.into_iter().zip(&mut ratios) {
            let Some(Program { best: Some(run), cap, .. }) = program else {
                print!(" |");
                continue;
            };
            let ratio = run.seconds / own.seconds;
            match (run.answer(), &run.output) {
                (Some(theirs), _) if theirs == answer => {
                    print!(" {:.3} ({ratio:.2}x) |", run.seconds)
                }
                (_, Some(output)) if output.contains("overflowed") => {
                    print!(" {:.3} ({ratio:.2}x), overflows |", run.seconds)
                }
                (None, None) => print!(" stopped (>={ratio:.2}x) |"),
                (theirs, _) => {
                    agreed &= theirs.is_none();
                    print!(
                        " {} |",
                        theirs.map_or("no answer".into(), |theirs| format!("DIFFERS: {theirs}"))
                    );
                    continue;
                }
            }
            ratios.push(ratio.min(cap));
        }
        println!();
    }

    let mean = |ratios: &Vec<f64>| match ratios.len() {
        0 => String::new(),
        count => format!(
            "{:.2}x",
            (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / count as f64).exp()
        ),
    };
    println!(
        "| geometric mean | | | | | {} |",
        ratios.iter().map(mean).collect::<Vec<_>>().join(" | ")
    );
    if agreed { Ok(()) } else { Err("two programs gave different answers".into()) }
}
