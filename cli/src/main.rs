//! The `quadrille` command: arguments, files, the terminal and the exit status.

mod answer;
mod args;
mod batch;
mod census;
mod common;
mod generate;
mod inputs;
mod interrupt;
mod latin;
mod merge;
mod output;
mod status;
mod sudoku;
mod survo;

use clap::Parser;

use args::latin::LatinVerb;
use args::sudoku::SudokuVerb;
use args::survo::SurvoVerb;
use args::{Cli, Command, Puzzles, Verb};
use status::{Failure, Status};

fn main() {
    let outcome = match Cli::try_parse() {
        Ok(cli) => dispatch(cli.command),
        Err(usage) => usage.print().map_err(Failure::from).map(|()| match usage.use_stderr() {
            true => Status::Bad,
            false => Status::Answered,
        }),
    };
    output::progress::hide();
    let status = outcome.unwrap_or_else(Failure::report);
    output::exit(interrupt::status().map_or(status, |signal| signal.max(status)))
}

fn dispatch(command: Command) -> Result<Status, Failure> {
    interrupt::watch();
    match command {
        Command::Raw(verb) => run(verb),
        Command::Merge { files, show } => merge::run(&files, show.style()),
        Command::Sudoku(SudokuVerb::Common(verb)) => run(verb),
        Command::Sudoku(SudokuVerb::Own(verb)) => sudoku::run(verb),
        Command::Survo(SurvoVerb::Common(verb)) => run(verb),
        Command::Survo(SurvoVerb::Own(verb)) => survo::run(verb),
        Command::Kings(verb) => run(verb),
        Command::Queens(verb) => run(verb),
        Command::Tiling(verb) => run(verb),
        Command::Latin(LatinVerb::Common(verb)) => run(verb),
        Command::Latin(LatinVerb::Own(verb)) => latin::run(verb),
        Command::ProductSum(verb) => run(verb),
    }
}

/// Carries out one of the verbs that every model has.
fn run<P: Puzzles>(verb: Verb<P>) -> Result<Status, Failure> {
    let (puzzles, request) = verb.request()?;
    puzzles.jobs(request.style.quiet).and_then(|jobs| common::run(&request, jobs))
}
