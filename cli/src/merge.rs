//! The verb that adds up shards.

use std::path::PathBuf;

use quadrille_engine::Count;

use crate::output::{Part, Printer, Style};
use crate::status::{Failure, Status};

pub fn run(files: &[PathBuf], style: Style) -> Result<Status, Failure> {
    let style = style.without_picture()?;
    let count = quadrille_engine::merge(files).map_err(Failure::usage)?;
    Printer::print_one(style, |emit| emit(Part::Count(Count::Exact(count))))
}
