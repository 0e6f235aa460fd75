//! The verb that adds up shards.

use std::path::PathBuf;

use quadrille_engine::Count;

use crate::output::{Part, Printer, Style, messages};
use crate::status::{Failure, Status};

pub fn run(files: &[PathBuf], style: Style) -> Result<Status, Failure> {
    let style = style.without_picture()?;
    match quadrille_engine::merge_checkpoints(files) {
        Ok(count) => Printer::print_one(style, |emit| emit(Part::Count(Count::Exact(count)))),
        Err(error) => {
            messages::say_in_full("error", error);
            Ok(Status::Bad)
        }
    }
}
