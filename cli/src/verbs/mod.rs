//! Carrying out each verb.

mod census;
mod every_model;
mod generate;
mod latin;
mod merge;
mod minizinc;
mod play;
mod self_description;
mod sudoku;
mod survo;

use quadrille_engine::Settings;
use quadrille_models::Model;
use quadrille_models::ask::Question;

use crate::args::latin::LatinVerb;
use crate::args::minizinc::MiniZincVerb;
use crate::args::sudoku::SudokuVerb;
use crate::args::survo::SurvoVerb;
use crate::args::{Command, Request};
use crate::batch;
use crate::inputs::Instances;
use crate::output::Style;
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
        Command::Minizinc(MiniZincVerb::Common(verb)) => every_model::run(*verb),
        Command::Minizinc(MiniZincVerb::Own(verb)) => minizinc::run(verb),
    }
}

/// Asks each puzzle a question that is its model's own.
fn ask_each<M: Model>(
    question: impl Question<M> + 'static,
    (style, settings): (Style, Settings),
    instances: impl FnOnce(bool) -> Result<Instances<M>, Failure>,
) -> Result<Status, Failure> {
    batch::run(&Request::new(Box::new(question), style, settings)?, instances(style.quiet)?)
}
