//! The verbs that only the Survo model has.

use quadrille_models::survo::Census;

use crate::args::survo::OwnVerb;
use crate::output::{Part, Printer, Style};
use crate::status::{Failure, Status};

pub fn run(verb: OwnVerb) -> Result<Status, Failure> {
    match verb {
        OwnVerb::Census { size, list, endurance, show, mut search } => {
            let census = Census::new(size.0, size.1)?.seed(search.seed.take().unwrap_or(0));
            let (style, settings) =
                (Style { stats: search.stats, ..show.style() }, search.settings(None, &show)?);
            let run = endurance.long_run().unwrap_or_default();
            let (total, stats) = if list {
                census.list(&run, &settings, |all| {
                    all.iter().for_each(|it| println!("{}", it.drawing().line()));
                    std::ops::ControlFlow::Continue(())
                })?
            } else {
                census.count(&run, &settings)?
            };
            Printer::print_one(style, |emit| {
                [Part::Subtotal(total), Part::Stats(stats)].into_iter().try_for_each(emit)
            })
        }
    }
}
