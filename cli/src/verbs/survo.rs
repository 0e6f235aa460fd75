//! The verbs that only the Survo model has.

use quadrille_engine::Settings;
use quadrille_models::ask::Answer;
use quadrille_models::survo::questions::{ListSets, NumberSet, RateBySwaps, ShowSteps, ShowSwaps};
use quadrille_models::survo::{self, Census};

use super::{ask_each, census, generate, play};
use crate::args::survo::{CensusArgs, OwnSurvoVerb, SumArgs};
use crate::args::{Puzzles, Searched};
use crate::interrupt;
use crate::output::{Printer, Style};
use crate::status::{Failure, Status};

pub fn run(verb: OwnSurvoVerb) -> Result<Status, Failure> {
    match verb {
        OwnSurvoVerb::Rate(Searched { puzzles, show, mut search }) => {
            let seed = search.seed.take().unwrap_or(0);
            search.warn_of_method(&show, "this verb solves by swaps");
            ask_each(RateBySwaps { seed }, search.style_and_settings(&show)?, |quiet| {
                puzzles.instances(quiet)
            })
        }
        OwnSurvoVerb::Steps(Searched { puzzles, show, mut search }) => {
            search.warn_of_method(&show, "`steps` reasons as a person would");
            ask_each(ShowSteps, search.style_and_settings(&show)?, |quiet| puzzles.instances(quiet))
        }
        OwnSurvoVerb::Swap { puzzles, swaps, show, mut search } => {
            let seed = search.seed.take().unwrap_or(0);
            search.warn_of_method(&show, "this verb solves by swaps");
            ask_each(ShowSwaps { swaps, seed }, search.style_and_settings(&show)?, |quiet| {
                puzzles.instances(quiet)
            })
        }
        OwnSurvoVerb::Partitions { puzzles, sum, show } => {
            let SumArgs { sum: Some(sum), parts: Some(parts), max: Some(max), except } = sum else {
                return ask_each(ListSets, (show.style(), Settings::new()), |quiet| {
                    puzzles.instances(quiet)
                });
            };
            Printer::print_one(Style { streams: true, ..show.style().without_picture()? }, |sink| {
                let mut is_empty = true;
                survo::partitions(sum, parts, max, &except, |numbers| {
                    is_empty = false;
                    sink.send(Answer::report(NumberSet {
                        line: None,
                        numbers: Some(numbers.into()),
                    }))
                })?;
                sink.send_all(is_empty.then(|| Answer::Note("there is no such set".into())));
                Ok(())
            })
        }
        OwnSurvoVerb::Generate { size, recipe, wanted, show, mut search } => {
            let (generator, seed) = (recipe.generator(size)?, search.take_seed(&show));
            search.warn_of_method(&show, "`generate` has its own search");
            let (style, settings) = search.style_and_settings(&show)?;
            generate::print(style, |print| {
                generator
                    .generate(wanted, seed, &settings, |it| print(Answer::Puzzle(it.drawing())))
            })
        }
        OwnSurvoVerb::Play { size, recipe, seed } => play::run(size, recipe, seed),
        OwnSurvoVerb::Census(arguments) => count_or_list(arguments),
    }
}

fn count_or_list(
    CensusArgs { size, list, long_run, show, mut search }: CensusArgs,
) -> Result<Status, Failure> {
    let census = Census::new(size.0, size.1)?.seed(search.seed.take().unwrap_or(0));
    let (style, settings) = search.style_and_settings(&show)?;
    if settings.is_default_method() {
        search.warn_of_method(&show, "a census has its own search, unless --backend is given");
    }
    if !list {
        return census::print(style, &long_run, |run| census.count(run, &settings));
    }
    interrupt::expect_save(long_run.checkpoint.is_some());
    Printer::print_one(Style { streams: true, ..style }, |sink| {
        let run = long_run.long_run().unwrap_or_default();
        let (total, stats) = census.list(&run, &settings, |puzzle| {
            // The checkpoint is saved before its puzzles are printed, so a signal need not wait.
            interrupt::expect_save(false);
            sink.send(Answer::Puzzle(puzzle.drawing()))
        })?;
        sink.send_all(
            Answer::end_of_puzzles(&total.count)
                .into_iter()
                .chain(Answer::resumption(&total, &run)),
        );
        sink.send_all(total.unsaved.map(Answer::error).into_iter().chain([Answer::Stats(stats)]));
        Ok(())
    })
}
