//! Verdicts on files of Sudokus and the work of a setter, beside the `sudoku` crate and tdoku.

use std::fs::{self, File};
use std::io::{self, BufRead, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::Duration;

use crate::process::{Run, quadrille};
use crate::{Arguments, Outcome};

/// The puzzles in the long file.
pub const LONG: usize = 1_000_000;
const CANONISED: usize = 50_000;
const GENERATED: usize = 20_000;
const LARGE_LIMIT: &str = "10";

/// Does a task with the `sudoku` crate, as a lean program would.
pub fn peer(task: &str) -> Outcome {
    let (mut input, mut out) = (io::stdin().lock(), BufWriter::new(io::stdout().lock()));
    let mut line = String::new();
    while task == "unique" && input.read_line(&mut line)? > 0 {
        let puzzle = sudoku::Sudoku::from_str_line(line.trim_end()).map_err(|it| it.to_string())?;
        out.write_all(if puzzle.is_uniquely_solvable() { b"unique\n" } else { b"other\n" })?;
        line.clear();
    }
    for _ in 0..if task == "generate" { GENERATED } else { 0 } {
        writeln!(out, "{}", sudoku::Sudoku::generate().to_str_line())?;
    }
    Ok(out.flush()?)
}

fn the_crate(task: &str) -> Outcome<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["--sudoku-crate", task]);
    Ok(command)
}

/// The quickest run of each program. They take turns.
fn best_runs(
    programs: &mut [Command],
    file: &Path,
    runs: u32,
    scratch: &Path,
) -> Outcome<Vec<Run>> {
    let mut best = vec![None; programs.len()];
    for _ in 0..runs {
        for (program, best) in programs.iter_mut().zip(&mut best) {
            Run::improve(best, Run::of(program, file, Duration::MAX, scratch)?);
        }
    }
    Ok(best.into_iter().flatten().collect())
}

/// A file with the lines of another, again and again until there are so many.
fn repeated(file: &Path, lines: usize, scratch: &Path) -> Outcome<PathBuf> {
    let (long, text) = (scratch.join("long"), fs::read_to_string(file)?);
    let mut out = BufWriter::new(File::create(&long)?);
    text.lines().cycle().take(lines).try_for_each(|line| writeln!(out, "{line}"))?;
    out.flush()?;
    Ok(long)
}

/// Whether each puzzle was found unique, in our words or in tdoku's.
fn verdicts(run: &Run) -> impl Iterator<Item = bool> {
    run.output.iter().flat_map(|it| it.lines()).map(|line| line == "unique" || line.contains(":1:"))
}

pub fn tables(arguments: &Arguments, scratch: &Path) -> Outcome {
    let is_classic = |file: &&PathBuf| {
        fs::read_to_string(file).is_ok_and(|text| text.lines().all(|line| line.len() == 81))
    };
    let (classic, large): (Vec<_>, Vec<_>) = arguments.inputs.iter().partition(is_classic);
    threads(&classic[..classic.len().min(2)], arguments.runs, scratch)?;
    println!(
        "\n| set | puzzles a second | `sudoku` crate | tdoku | the engine's rate, of the crate's | portable |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    let mut product = 1.0;
    for file in &classic {
        let own = |more: &str| {
            quadrille("sudoku unique --threads 1".split(' ').chain(more.split_whitespace()))
        };
        let mut programs = vec![own(""), the_crate("unique")?, own("--backend bits"), own("")];
        programs[3].env("QUADRILLE_CPU", "portable");
        programs.extend(arguments.tdoku.as_ref().map(Command::new));
        programs.iter_mut().skip(4).for_each(|tdoku| _ = tdoku.arg("2"));
        let runs = best_runs(&mut programs, file, arguments.runs, scratch)?;
        if runs.iter().any(|run| !verdicts(run).eq(verdicts(&runs[0]))) {
            return Err(format!("{}: the verdicts differ", file.display()).into());
        }
        let rate = |place: usize| verdicts(&runs[0]).count() as f64 / runs[place].seconds;
        let tdoku = runs.get(4).map_or(String::new(), |_| format!("{:.2}x", rate(0) / rate(4)));
        let (name, lead) = (file.file_stem().unwrap_or_default().display(), rate(0) / rate(1));
        println!(
            "| {name} | {:.0} | {lead:.2}x | {tdoku} | {:.2} | {:.0} |",
            rate(0),
            rate(2) / rate(1),
            rate(3)
        );
        product *= lead;
    }
    println!(
        "| **geometric mean** | | **{:.2}x** | | | |",
        product.powf(1.0 / classic.len() as f64)
    );

    analysis(&classic, arguments.runs, scratch)?;
    for file in large {
        let words = ["sudoku", "solve", "--threads", "1", "--quiet", "--time-limit", LARGE_LIMIT];
        let run = Run::of(&mut quadrille(words), file, Duration::MAX, scratch)?;
        let answers = || run.output.iter().flat_map(|it| it.lines());
        let solved = answers().filter(|line| line.len() > 81 && !line.contains('.')).count();
        println!(
            "\n{}: {solved} of {} solved in {LARGE_LIMIT} s each, and {:.1} s in all",
            file.display(),
            answers().count(),
            run.seconds
        );
    }
    Ok(())
}

/// A long file on one thread and on two. Two processes at once show what the second core is worth.
fn threads(files: &[&PathBuf], runs: u32, scratch: &Path) -> Outcome {
    println!(
        "| a million puzzles, from | one thread | two threads | speed-up | its range | two processes |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    let mut megabytes = f64::MAX;
    for file in files {
        let long = repeated(file, LONG, scratch)?;
        let run = |threads: &str| -> Result<Run, String> {
            let folder = tempfile::tempdir().map_err(|it| it.to_string())?;
            let mut command = quadrille(["sudoku", "unique", "--threads", threads]);
            Run::of(&mut command, &long, Duration::MAX, folder.path()).map_err(|it| it.to_string())
        };
        // A child's peak counts what this process held when it started it, so only the first is true.
        megabytes = megabytes.min(run("2")?.megabytes);
        let mut rounds = Vec::new();
        for _ in 0..runs {
            let (one, two) = (run("1")?, run("2")?);
            if !verdicts(&one).eq(verdicts(&two)) || verdicts(&one).count() != LONG {
                return Err("the verdicts on the long file differ".into());
            }
            let (own, other) = thread::scope(|scope| {
                let other = scope.spawn(|| run("1"));
                (run("1"), other.join().expect("a run does not panic"))
            });
            let both = own?.seconds.max(other?.seconds);
            let (one, two) = (one.seconds, two.seconds);
            rounds.push([one, two, one / two, 2.0 * one / both]);
        }
        let [one, two, gain, ceiling] = [0, 1, 2, 3].map(|column| {
            let mut values = Vec::from_iter(rounds.iter().map(|round| round[column]));
            values.sort_by(f64::total_cmp);
            values
        });
        let (name, middle) = (file.file_stem().unwrap_or_default().display(), rounds.len() / 2);
        println!(
            "| {name} | {:.2} | {:.2} | {:.2}x | {:.2} to {:.2} | {:.2}x |",
            one[middle],
            two[middle],
            gain[middle],
            gain[0],
            gain[rounds.len() - 1],
            ceiling[middle]
        );
    }
    println!("\nOn two threads a million puzzles take {megabytes:.0} MB.");
    Ok(())
}

/// Generating, canonical forms and the census, on one thread.
fn analysis(files: &[&PathBuf], runs: u32, scratch: &Path) -> Outcome {
    let own = |words: &str| quadrille(format!("sudoku {words} --threads 1").split(' '));
    let rate = |run: &Run| verdicts(run).count() as f64 / run.seconds;
    let grids = scratch.join("grids");
    fs::write(&grids, own(&format!("generate --full --seed 1 -n {GENERATED}")).output()?.stdout)?;

    let mut programs =
        [own(&format!("generate --seed 1 -n {GENERATED}")), the_crate("generate")?, own("census")];
    let best = best_runs(&mut programs, &grids, runs, scratch)?;
    if best[2].answer() != Some("6670903752021072936960") {
        return Err("the census is wrong".into());
    }
    println!("\n| task | result |\n|---|--:|");
    println!("| minimal puzzles made | {:.0} a second |", rate(&best[0]));
    println!("| the same by the `sudoku` crate | {:.0} a second |", rate(&best[1]));
    println!("| census of 9x9 grids | {:.3} s |", best[2].seconds);
    for file in files.iter().copied().chain([&grids]) {
        let best =
            best_runs(&mut [own("canon")], &repeated(file, CANONISED, scratch)?, runs, scratch)?;
        println!(
            "| `canon` of {} | {:.0} a second |",
            file.file_stem().unwrap_or_default().display(),
            rate(&best[0])
        );
    }
    Ok(())
}
