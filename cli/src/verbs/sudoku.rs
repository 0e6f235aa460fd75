//! The verbs that only the Sudoku model has.

use std::path::PathBuf;

use quadrille_engine::Settings;
use quadrille_models::ask::Question;
use quadrille_models::sudoku::questions::{
    CountAutomorphisms, FindMapping, Minimize, RateByTechnique, ShowState, ShowSteps, Transform,
};
use quadrille_models::sudoku::{Census, Sudoku, View};

use super::{ask_each, census, generate};
use crate::args::Searched;
use crate::args::sudoku::{GenerateArgs, GridArgs, OwnSudokuVerb, Shown, SudokuArgs, ViewName};
use crate::args::{FileFormat, Puzzles};
use crate::inputs::Instance;
use crate::interrupt;
use crate::output::{Style, messages, progress};
use crate::status::{Failure, Status};

pub fn run(verb: OwnSudokuVerb) -> Result<Status, Failure> {
    match verb {
        OwnSudokuVerb::State { shown, view, value } => {
            let question = match view {
                ViewName::Cells if value.is_some() => {
                    return Err(Failure::usage("--value needs --grid number, neighbour or linear"));
                }
                ViewName::Cells => ShowState::Cells,
                ViewName::Number => ShowState::Digits(View::Number, value),
                ViewName::Neighbour => ShowState::Digits(View::Neighbour, value),
                ViewName::Linear => ShowState::Digits(View::Linear, value),
            };
            shown.ask(question)
        }
        OwnSudokuVerb::Steps { mut searched, up_to, depth } => {
            searched.search.warn_of_method(&searched.show, "`steps` does not search");
            searched.ask(ShowSteps { up_to, depth })
        }
        OwnSudokuVerb::Rate(searched) => searched.ask(RateByTechnique),
        OwnSudokuVerb::Generate(arguments) => generate(arguments),
        OwnSudokuVerb::Minimize { mut searched, symmetry } => {
            let seed = searched.search.seed.take();
            searched.ask(Minimize { seed, pattern: symmetry.unwrap_or_default() })
        }
        OwnSudokuVerb::Normalize(shown) => shown.ask(Transform(Sudoku::normalized)),
        OwnSudokuVerb::Canon(shown) => shown.ask(Transform(Sudoku::canonical)),
        OwnSudokuVerb::Equivalent { one, other, from, grid, show } => {
            let style = show.style().without_picture()?;
            let (one, other) =
                (only((&grid, from), one, style)?, only((&grid, from), other, style)?);
            ask_each(FindMapping(other), (style, Settings::new()), |_| Ok(Instance::only(one)))
        }
        OwnSudokuVerb::Automorphisms(shown) => shown.ask(CountAutomorphisms),
        OwnSudokuVerb::Census { shape, classes, long_run, show, mut search } => {
            let all = Census::new(shape)?;
            let census = if classes { all.classes() } else { all };
            if !census.searches() {
                search.warn_of_method(&show, "these grids are counted without a search");
            }
            let (style, settings) = search.style_and_settings(&show)?;
            census::print(style, &long_run, |run| census.count(run, &settings))
        }
    }
}

impl Shown {
    fn ask(self, question: impl Question<Sudoku> + 'static) -> Result<Status, Failure> {
        let (style, threads) = (self.show.style(), self.threads.unwrap_or(0));
        let settings = Settings::new().threads(threads).cancel(&interrupt::TOKEN);
        if !style.quiet {
            progress::show();
        }
        ask_each(question, (style, settings), |quiet| self.puzzles.instances(quiet))
    }
}

impl Searched<SudokuArgs> {
    fn ask(self, question: impl Question<Sudoku> + 'static) -> Result<Status, Failure> {
        ask_each(question, self.search.style_and_settings(&self.show)?, |quiet| {
            self.puzzles.instances(quiet)
        })
    }
}

/// The one puzzle of an input.
fn only(
    (grid, from): (&GridArgs, FileFormat),
    input: PathBuf,
    style: Style,
) -> Result<Sudoku, Failure> {
    let mut instances = grid.instances(vec![input], from, style.quiet)?;
    let instance = instances.next().ok_or_else(|| Failure::usage("there is no puzzle"))?;
    let puzzle = instance.puzzle.map_err(|error| Failure::Input(instance.origin, error))?;
    match instances.next().map(|instance| instance.origin) {
        Some(origin) => Err(Failure::usage(format_args!(
            "{origin}this is a second puzzle; pick one with `file#name`, or sort what `canon` prints"
        ))),
        None => Ok(puzzle),
    }
}

fn generate(mut arguments: GenerateArgs) -> Result<Status, Failure> {
    let style = arguments.search.style(&arguments.show);
    let generator = arguments.generator(style.quiet)?;
    let falls_short = arguments.is_minimal() && !generator.is_minimal();
    let GenerateArgs { wanted, show, search, .. } = &mut arguments;
    let seed = search.take_seed(show);
    if falls_short && !style.quiet {
        messages::say("note", "puzzles of this size are proved unique, but not minimal");
    }
    let settings = search.settings(None, show)?;
    generate::print(style, |print| {
        generator.generate(*wanted, seed, &settings, |puzzle| print(puzzle.as_answer(style.form())))
    })
}
