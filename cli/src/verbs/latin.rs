//! The verbs that only the Latin model has.

use quadrille_models::SearchResult;
use quadrille_models::ask::Answer;
use quadrille_models::latin::{Field, Latin, Pair, questions::FindMate};

use super::ask_each;
use crate::args::latin::OwnLatinVerb;
use crate::output::Printer;
use crate::status::{Failure, Status};

pub fn run(verb: OwnLatinVerb) -> Result<Status, Failure> {
    match verb {
        OwnLatinVerb::Mate { inputs, from, show, search } => {
            let squares = |quiet| Ok(from.inputs(inputs, quiet).records(Latin::read));
            ask_each(FindMate, search.style_and_settings(&show)?, squares)
        }
        OwnLatinVerb::Pair { order, show, mut search } => {
            let (style, settings) = search.style_and_settings(&show)?;
            let (result, stats) = Pair::find(order, &settings)?;
            if matches!(result, SearchResult::Found(_)) && stats.nodes == 0 {
                search.warn_of_method(&show, "a pair of this order needs no search");
            }
            let answers = result.into_answers(order, style.form());
            Printer::print_all(style, answers.into_iter().chain([Answer::Stats(stats)]))
        }
        OwnLatinVerb::Field { order, show } => {
            Printer::print_all(show.style(), Field::new(order)?.answers())
        }
    }
}
