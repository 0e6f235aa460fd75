//! The verb that counts or lists the unique open puzzles of a size.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use quadrille_models::survo::{Census, Survo};

use crate::args::survo::CensusArgs;
use crate::interrupt;
use crate::output::{self, Format, Part, Printer};
use crate::status::{Failure, Status};

pub fn run(
    CensusArgs { size, list, endurance, show, mut search }: CensusArgs,
) -> Result<Status, Failure> {
    let census = Census::new(size.0, size.1)?.seed(search.seed.take().unwrap_or(0));
    let (style, settings) = (search.style(&show), search.settings(None, &show)?);
    if settings.is_default_method() {
        search.warn_of_method(&show, "a census has its own search, unless --backend is given");
    }
    let (run, has_checkpoint) =
        (endurance.long_run().unwrap_or_default(), endurance.checkpoint.is_some());
    if !list {
        return crate::verbs::census::print(style, &endurance, |run| census.count(run, &settings));
    }
    if has_checkpoint && style.format == Format::Svg {
        return Err(Failure::usage(
            "a picture is written at the end, so it cannot go with --checkpoint",
        ));
    }
    interrupt::owe_save(has_checkpoint);
    Printer::try_print_one(style, |emit| {
        let shared = Mutex::new(&mut *emit);
        let (total, stats) = census.list(&run, &settings, |puzzles| {
            let drawings = puzzles.iter().map(Survo::drawing).collect();
            shared.lock().unwrap_or_else(PoisonError::into_inner)(Part::Puzzles(drawings))?;
            if has_checkpoint && !puzzles.is_empty() {
                output::sync();
            }
            ControlFlow::Continue(())
        })?;
        let note =
            has_checkpoint.then(|| Part::Note(format!("listed by this and earlier runs: {total}")));
        let ending =
            Part::end_of_list(&total.count).chain(note).chain(total.unsaved.map(Part::error));
        Ok(ending.chain([Part::Stats(stats)]).try_for_each(emit))
    })
}
