//! Carrying out each verb.

mod answer;
mod census;
mod every_model;
mod generate;
mod latin;
mod merge;
mod self_description;
mod sudoku;
mod survo;

use crate::args::Command;
use crate::args::latin::LatinVerb;
use crate::args::sudoku::SudokuVerb;
use crate::args::survo::SurvoVerb;
use crate::status::{Failure, Status};

pub fn run(command: Command) -> Result<Status, Failure> {
    match command {
        Command::Raw(verb) => every_model::run(verb),
        Command::Merge { files, show } => merge::run(&files, show.style()),
        Command::Completions { shell } => self_description::completions(shell),
        Command::Man { folder } => self_description::man(folder.as_deref()),
        Command::Sudoku(SudokuVerb::Common(verb)) => every_model::run(verb),
        Command::Sudoku(SudokuVerb::Own(verb)) => sudoku::run(verb),
        Command::Survo(SurvoVerb::Common(verb)) => every_model::run(verb),
        Command::Survo(SurvoVerb::Own(verb)) => survo::run(verb),
        Command::Kings(verb) => every_model::run(verb),
        Command::Queens(verb) => every_model::run(verb),
        Command::Tiling(verb) => every_model::run(verb),
        Command::Latin(LatinVerb::Common(verb)) => every_model::run(verb),
        Command::Latin(LatinVerb::Own(verb)) => latin::run(verb),
        Command::ProductSum(verb) => every_model::run(verb),
    }
}
