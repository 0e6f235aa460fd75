//! Printing the count of a census.

use quadrille_engine::{LongRun, Stats, Subtotal};
use quadrille_models::Error;
use quadrille_models::ask::Answer;

use crate::args::LongRunFlags;
use crate::interrupt;
use crate::origin::Origin;
use crate::output::{Printer, Style};
use crate::status::{Failure, Status};

pub fn print(
    style: Style,
    flags: &LongRunFlags,
    count: impl FnOnce(&LongRun) -> Result<(Subtotal, Stats), Error>,
) -> Result<Status, Failure> {
    interrupt::expect_count(style.without_picture()?, flags, 0, &Origin::default());
    Printer::print_one(style, |sink| {
        let run = flags.long_run().unwrap_or_default();
        let (total, stats) = count(&run)?;
        let answers = Answer::of_long_run(total, &run).chain([Answer::Stats(stats)]);
        interrupt::settling(sink, |sink| sink.send_all(answers));
        Ok(())
    })
}
