//! Timing one run of a program.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use wait4::Wait4;

use crate::Outcome;

/// The program under test.
pub fn quadrille<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_quadrille"));
    command.args(arguments);
    command
}

#[derive(Clone, Debug)]
pub struct Run {
    /// On the clock, from the start of the process to its end.
    pub seconds: f64,
    pub megabytes: f64,
    /// Standard output, and then standard error; none if the program was stopped.
    pub output: Option<String>,
}

impl Run {
    /// The best of so many runs, or of fewer once they have had three seconds.
    pub fn best_of(
        runs: u32,
        command: &mut Command,
        input: &Path,
        cap: Duration,
        scratch: &Path,
    ) -> Outcome<Self> {
        let mut best: Option<Self> = None;
        for done in 0..runs {
            if best.as_ref().is_none_or(|run| f64::from(done) * run.seconds < 3.0) {
                Self::improve(&mut best, Self::of(command, input, cap, scratch)?);
            }
        }
        Ok(best.ok_or("there was no run")?)
    }

    /// Runs a program on an input, for at most `patience`.
    pub fn of(
        command: &mut Command,
        input: &Path,
        patience: Duration,
        scratch: &Path,
    ) -> Outcome<Self> {
        let (out, err) = (scratch.join("stdout"), scratch.join("stderr"));
        command.stdin(File::open(input)?).stdout(File::create(&out)?).stderr(File::create(&err)?);
        let started = Instant::now();
        let mut child = command
            .spawn()
            .map_err(|error| format!("{}: {error}", command.get_program().display()))?;
        let (usage, finished) = loop {
            if let Some(usage) = child.try_wait4()? {
                break (usage, true);
            }
            if started.elapsed() > patience {
                child.kill()?;
                break (child.wait4()?, false);
            }
            // Looking this often adds at most half a per cent, and leaves the cores free.
            std::thread::sleep(started.elapsed() / 200);
        };
        let seconds = started.elapsed().as_secs_f64();
        let output =
            String::from_utf8_lossy(&[fs::read(out)?, fs::read(err)?].concat()).into_owned();
        Ok(Self {
            seconds,
            megabytes: usage.rusage.maxrss as f64 / 1e6,
            output: finished.then_some(output),
        })
    }

    /// Keeps the quicker of two runs.
    pub fn improve(best: &mut Option<Self>, run: Self) {
        if best.as_ref().is_none_or(|best| run.seconds < best.seconds) {
            *best = Some(run);
        }
    }

    /// The count or the optimum: a number alone on the first line, or as Knuth's programs word it.
    pub fn answer(&self) -> Option<&str> {
        let output = self.output.as_deref()?;
        let after =
            |phrase| output.split_once(phrase).and_then(|(_, rest)| rest.split_whitespace().next());
        let answer = after("optimum cost is $")
            .or_else(|| after("Altogether "))
            .or_else(|| output.lines().next())?;
        let digits = answer.strip_prefix('-').unwrap_or(answer);
        (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(answer)
    }

    pub fn nodes(&self) -> Option<&str> {
        self.output.as_deref()?.rsplit_once(" nodes")?.0.split_whitespace().last()
    }
}
