//! Printing what a generator makes.

use std::ops::ControlFlow;

use quadrille_engine::{Count, Stats};
use quadrille_models::Error;

use crate::origin::Origin;
use crate::output::{Format, Part, Printer, Style};
use crate::status::{Failure, Status};

type Print<'a> = &'a mut dyn FnMut(Part) -> ControlFlow<()>;

/// Prints each puzzle under its number, and then how the run ended.
pub fn print(
    style: Style,
    generate: impl FnOnce(Print<'_>) -> Result<(Count, Stats), Error>,
) -> Result<Status, Failure> {
    let (mut printer, mut outcome, mut number) = (Printer::new(style), Ok(()), 0_u64);
    let end = generate(&mut |puzzle| {
        number += 1;
        let name = (style.format != Format::Line).then(|| number.to_string());
        outcome = printer.answer(&Origin { name, ..Origin::default() }, |emit| emit(puzzle));
        if number == 1 && outcome.is_ok() {
            outcome = printer.flush();
        }
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    outcome?;
    printer.answer(&Origin::default(), |emit| match end {
        Ok((count, stats)) => {
            Part::end_of_list(&count).chain([Part::Stats(stats)]).try_for_each(emit)
        }
        Err(error) => emit(Part::error(error)),
    })?;
    printer.finish()
}
