//! The `quadrille` command: arguments, files, the terminal and the exit status.

mod args;
mod batch;
mod inputs;
mod interrupt;
mod origin;
mod output;
mod status;
mod stdin;
mod verbs;

use clap::Parser;

use args::Cli;
use status::{Failure, Status};

fn main() {
    let outcome = match Cli::try_parse() {
        Ok(cli) => {
            interrupt::watch();
            verbs::run(cli.command)
        }
        Err(usage) => output::messages::usage(&usage).map_err(Failure::from).map(|()| match usage
            .use_stderr()
        {
            true => Status::Bad,
            false => Status::Answered,
        }),
    };
    output::progress::hide();
    let status = outcome.unwrap_or_else(output::messages::failure);
    output::exit(interrupt::status().map_or(status, |signal| signal.max(status)))
}
