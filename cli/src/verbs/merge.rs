//! The verb that adds up shards.

use std::path::PathBuf;

use quadrille_engine::Count;
use quadrille_models::ask::Answer;

use crate::output::{Printer, Style, messages};
use crate::status::{Failure, Status};

pub fn run(files: &[PathBuf], style: Style) -> Result<Status, Failure> {
    let style = style.without_picture()?;
    match quadrille_engine::merge_checkpoints(files) {
        Ok(count) => Printer::print_all(style, [Answer::Count(Count::Exact(count))]),
        Err(error) => {
            messages::say_in_full("error", error);
            Ok(Status::Bad)
        }
    }
}
