//! The verbs that only the Survo model has.

mod census;
mod play;

use std::ops::ControlFlow;

use quadrille_engine::Settings;
use quadrille_models::Error;
use quadrille_models::survo::{self, Stage, Survo};

use crate::args::Puzzles;
use crate::args::survo::{OwnVerb, SumArgs};
use crate::batch;
use crate::output::{Emit, Part, Printer, Style};
use crate::status::{Failure, Status};
use crate::verbs::generate;

pub fn run(verb: OwnVerb) -> Result<Status, Failure> {
    match verb {
        OwnVerb::Rate { puzzles, show, mut search } => {
            let seed = search.seed.take().unwrap_or(0);
            search.warn_of_method(&show, "this verb solves by swaps");
            let (style, settings) =
                (search.style(&show).without_picture()?, search.settings(None, &show)?);
            batch::each(puzzles.jobs(style.quiet)?, style, &settings, |puzzle, settings, emit| {
                let outcome = puzzle.rate(seed, settings)?;
                Ok(Part::of_search(outcome, |rating| vec![Part::Rating(rating)])
                    .chain(Part::contradiction(puzzle))
                    .try_for_each(emit))
            })
        }
        OwnVerb::Swap { puzzles, swaps, show, mut search } => {
            let seed = search.seed.take().unwrap_or(0);
            search.warn_of_method(&show, "this verb solves by swaps");
            let style = Style { streams: true, ..search.style(&show).without_picture()? };
            let settings = search.settings(None, &show)?;
            batch::each(puzzles.jobs(style.quiet)?, style, &settings, |puzzle, settings, emit| {
                swap(puzzle, swaps.as_deref(), seed, settings, emit)
            })
        }
        OwnVerb::Partitions { puzzles, sum, show } => {
            let style = Style { streams: true, ..show.style().without_picture()? };
            let set = |line: Option<&str>, numbers: Option<&[u32]>| Part::Set {
                line: line.map(String::from),
                numbers: numbers.map(Vec::from),
            };
            let SumArgs { sum: Some(sum), parts: Some(parts), max: Some(max), except } = sum else {
                return batch::each(
                    puzzles.jobs(style.quiet)?,
                    style,
                    &Settings::new().threads(1),
                    |puzzle, _, emit| {
                        puzzle.for_each_set(|line, numbers| emit(set(Some(line), numbers)))?;
                        Ok(Part::contradiction(puzzle).into_iter().try_for_each(emit))
                    },
                );
            };
            Printer::try_print_one(style, |emit| {
                let mut is_empty = true;
                survo::partitions(sum, parts, max, &except, |numbers| {
                    is_empty = false;
                    emit(set(None, Some(numbers)))
                })?;
                Ok(is_empty
                    .then(|| Part::Note("there is no such set".into()))
                    .into_iter()
                    .try_for_each(emit))
            })
        }
        OwnVerb::Generate { size, recipe, wanted, show, mut search } => {
            let (generator, seed) = (recipe.generator(size)?, search.take_seed(&show));
            search.warn_of_method(&show, "`generate` has its own search");
            let settings = search.settings(None, &show)?;
            generate::print(search.style(&show), |print| {
                generator.generate(wanted, seed, &settings, |puzzle| {
                    print(Part::Puzzle(puzzle.drawing()))
                })
            })
        }
        OwnVerb::Play { size, recipe, seed } => play::run(size, recipe, seed),
        OwnVerb::Census(arguments) => census::run(arguments),
    }
}

fn swap(
    puzzle: &Survo,
    swaps: Option<&[(u32, u32)]>,
    seed: u64,
    settings: &Settings,
    emit: Emit<'_>,
) -> Result<ControlFlow<()>, Error> {
    let parts = |stages: Vec<Stage>| stages.into_iter().map(Part::Stage).collect();
    let parts: Vec<Part> = match swaps {
        Some(swaps) => parts(puzzle.apply_swaps(swaps)?),
        None => Part::of_search(puzzle.find_swaps(seed, settings)?, parts).collect(),
    };
    Ok(Part::contradiction(puzzle).into_iter().chain(parts).try_for_each(emit))
}
