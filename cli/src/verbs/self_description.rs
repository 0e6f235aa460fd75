//! Shell completions and man pages, from the definitions of the arguments.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::Cli;
use crate::status::{Failure, Status};

pub fn completions(shell: Shell) -> Result<Status, Failure> {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grammar(), "quadrille", &mut script);
    print(&script)
}

/// Prints the main page, or writes one for each model and verb into a folder.
pub fn man(folder: Option<&Path>) -> Result<Status, Failure> {
    let Some(folder) = folder else {
        let mut page = Vec::new();
        clap_mangen::Man::new(grammar()).render(&mut page)?;
        return print(&page);
    };
    let written =
        fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(grammar(), folder));
    written.map(|()| Status::Answered).map_err(|error| {
        Failure::usage(format_args!("{}: cannot write the pages: {error}", folder.display()))
    })
}

/// All arguments, the deferred ones too, without a `help` verb at each level.
fn grammar() -> clap::Command {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    command
}

fn print(text: &[u8]) -> Result<Status, Failure> {
    let mut out = io::stdout();
    out.write_all(text).and_then(|()| out.flush())?;
    Ok(Status::Answered)
}
