//! Whole-process runs of Quadrille and its peers, in turn, on the same files.
//!
//! `cargo bench -- --help` lists the arguments, and docs/performance.md has the results.

mod baseline;
mod certificates;
mod compare;
mod designs;
mod estimates;
mod growth;
mod instances;
mod kit;
mod long_runs;
mod minizinc;
mod process;
mod reading;
mod regression;
mod sudoku;
mod survo;
mod tasks;
mod variants;
mod verdicts;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Times Quadrille beside the `dlx` crate and other peers, and checks that their answers agree.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo bench --")]
struct Arguments {
    /// DLX files, or folders of them, by absolute path. Without any, the benchmark makes its own
    /// instances from the models, and also times some whole tasks
    inputs: Vec<PathBuf>,
    /// A program that reads a problem on standard input and reports as Knuth's programs do
    #[arg(long = "peer", value_name = "PATH")]
    peers: Vec<PathBuf>,
    /// Further runs of Quadrille to set beside the plain one
    #[arg(long, value_enum, value_delimiter = ',')]
    also: Vec<Variant>,
    /// Count with the default settings, as users do, in place of the search alone
    #[arg(long)]
    memo: bool,
    /// Time certificates in place of counts, and this checker of DRAT proofs beside `verify`
    #[arg(long, value_name = "PATH")]
    checker: Option<PathBuf>,
    /// Time checkpoints and progress, and weigh shards, in place of counts
    #[arg(long, conflicts_with_all = ["inputs", "checker"])]
    long_runs: bool,
    /// Time Sudokus in place of counts: the files given have one on each line
    #[arg(long, requires = "inputs", conflicts_with_all = ["checker", "long_runs"])]
    sudoku: bool,
    /// A program that counts each Sudoku's solutions up to its argument, as tdoku's example does
    #[arg(long, value_name = "PATH", requires = "sudoku")]
    tdoku: Option<PathBuf>,
    /// Time Sudoku variants: the files given have a `#name` before each
    #[arg(long, requires = "inputs", conflicts_with = "sudoku")]
    variants: bool,
    /// A program that runs Interactive Sudoku Solver on a file, and prints the verdict and its own seconds
    #[arg(long, value_name = "PATH", requires = "variants")]
    iss: Option<PathBuf>,
    /// An earlier build of Quadrille, to set beside this one in place of the `dlx` crate
    #[arg(long, value_name = "PATH")]
    earlier: Option<PathBuf>,
    /// Time the reading of a million Sudokus in several formats
    #[arg(long, requires_all = ["inputs", "earlier"], conflicts_with = "sudoku")]
    reading: bool,
    /// Time any commands beside the earlier build: the files given have the arguments of one on each line
    #[arg(long, requires_all = ["inputs", "earlier"], conflicts_with_all = ["sudoku", "reading"])]
    commands: bool,
    /// Time verdicts, beside this program. Given a file, it prints the answer and its own seconds
    #[arg(long, value_name = "PATH", requires = "inputs", conflicts_with_all = ["sudoku", "reading"])]
    verdicts: Option<PathBuf>,
    /// What is timed beside that program, such as `count` or `best`
    #[arg(long, default_value = "unique", requires = "verdicts")]
    verb: String,
    /// Time MiniZinc models beside this FlatZinc solver, which is Gecode's. Each line of the files given is
    /// `count` or `solve`, and a model's arguments
    #[arg(long, value_name = "PATH", requires = "inputs", conflicts_with_all = ["sudoku", "reading", "verdicts"])]
    minizinc: Option<PathBuf>,
    /// Time the modelling kit: its queens, and its compiler at two sizes
    #[arg(long, conflicts_with = "inputs")]
    kit: bool,
    /// Set estimates beside the counts that they are of, in place of timing counts
    #[arg(long, conflicts_with = "inputs")]
    estimates: bool,
    /// Time some jobs at one size and at ten times that
    #[arg(long, conflicts_with = "inputs")]
    growth: bool,
    /// Do one task with the `sudoku` crate: how the benchmark runs that peer
    #[arg(long, hide = true)]
    sudoku_crate: Option<String>,
    /// Only the instances and tasks whose name has this text
    #[arg(long, default_value = "")]
    only: String,
    /// The quickest of this many runs counts. A program gets no more once it has had 3 seconds
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Stop the `dlx` crate at this many times Quadrille's time, and cap its ratio there in the mean
    #[arg(long, default_value_t = 100.0)]
    cap: f64,
    /// The same for the other peers
    #[arg(long, default_value_t = 100.0)]
    peer_cap: f64,
    /// Count one file with the `dlx` crate: how the benchmark runs its baseline
    #[arg(long, hide = true)]
    baseline: Option<PathBuf>,
    /// Passed by Cargo
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Variant {
    /// The file with its names and order scrambled
    Scrambled,
    /// Two threads
    TwoThreads,
    /// No optional instructions
    Portable,
    /// The search alone, to set beside --memo
    MemoOff,
    /// The memo alone, to set beside --memo
    MemoOn,
    /// The default settings without the memo, to set beside --memo
    NoMemo,
    /// The default settings, to set beside the search alone
    Default,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match (&arguments.baseline, &arguments.sudoku_crate) {
        (Some(file), _) => baseline::count(file),
        (_, Some(task)) => sudoku::peer(task),
        _ => run(&arguments),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(arguments: &Arguments) -> Outcome {
    let scratch = tempfile::tempdir()?;
    if arguments.sudoku {
        return sudoku::tables(arguments, scratch.path());
    }
    if arguments.variants {
        return variants::tables(arguments, scratch.path());
    }
    if let Some(earlier) = arguments.earlier.as_ref().filter(|_| arguments.reading) {
        return reading::table(earlier, arguments, scratch.path());
    }
    if let Some(earlier) = arguments.earlier.as_ref().filter(|_| arguments.commands) {
        return regression::tables(earlier, arguments, scratch.path());
    }
    if let Some(peer) = &arguments.verdicts {
        return verdicts::table(peer, arguments, scratch.path());
    }
    if let Some(peer) = &arguments.minizinc {
        return minizinc::table(peer, arguments, scratch.path());
    }
    if arguments.kit {
        return kit::tables(arguments);
    }
    if arguments.estimates {
        return estimates::table(arguments, scratch.path());
    }
    if arguments.growth {
        return growth::table(arguments, scratch.path());
    }
    if arguments.long_runs {
        return long_runs::tables(arguments, scratch.path());
    }
    if let Some(checker) = &arguments.checker {
        return certificates::table(checker, arguments, scratch.path());
    }
    if !arguments.inputs.is_empty() {
        return compare::table(&instances::found_in(&arguments.inputs)?, arguments, scratch.path());
    }
    compare::table(&instances::from_models(scratch.path())?, arguments, scratch.path())?;
    tasks::table(arguments, scratch.path())?;
    survo::table(arguments, scratch.path())
}
