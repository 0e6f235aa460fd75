//! Printing what a generator makes.

use std::ops::ControlFlow;

use quadrille_engine::{Count, Stats};
use quadrille_models::Error;
use quadrille_models::ask::Answer;

use crate::origin::Origin;
use crate::output::{OutputFormat, Printer, Style};
use crate::status::{Failure, Status};

type Print<'a> = &'a mut (dyn FnMut(Answer) -> ControlFlow<()> + Send);

/// Prints each puzzle under its number, and then how the run ended.
pub fn print(
    style: Style,
    generate: impl FnOnce(Print<'_>) -> Result<(Count, Stats), Error>,
) -> Result<Status, Failure> {
    let (mut printer, mut outcome, mut number) = (Printer::new(style), Ok(()), 0_u64);
    let end = generate(&mut |puzzle| {
        number += 1;
        let name = (style.format != OutputFormat::Line).then(|| number.to_string());
        outcome =
            printer.answer(&Origin { name, ..Origin::default() }, |sink| sink.send_all([puzzle]));
        if number == 1 && outcome.is_ok() {
            outcome = printer.flush();
        }
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    outcome?;
    printer.answer(&Origin::default(), |sink| match end {
        Ok((count, stats)) => {
            sink.send_all(Answer::end_of_puzzles(&count).into_iter().chain([Answer::Stats(stats)]))
        }
        Err(error) => sink.send_all([Answer::error(error)]),
    })?;
    printer.finish()
}
