//! The arguments of the Survo model, and its own verbs.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use quadrille_models::survo::Survo;

use super::flags::{Search, Show};
use super::{Endurance, Puzzles, Verb, values};
use crate::inputs::{Inputs, Job, Jobs};
use crate::status::Failure;

#[derive(Debug, Subcommand)]
pub enum SurvoVerb {
    #[command(flatten)]
    Common(Verb<SurvoArgs>),
    #[command(flatten)]
    Own(OwnVerb),
}

#[derive(Debug, Subcommand)]
pub enum OwnVerb {
    /// Count the open puzzles of a size that have exactly one solution
    ///
    /// Puzzles that differ only in the order of their lines, or by transposing, count as one.
    Census {
        /// The rows and columns
        #[arg(value_name = "MxN", value_parser = values::rectangle)]
        size: (usize, usize),
        /// Print the puzzles in place of their number
        #[arg(long)]
        list: bool,
        #[command(flatten)]
        endurance: Endurance,
        #[command(flatten)]
        show: Show,
        #[command(flatten)]
        search: Search,
    },
}

#[derive(Debug, Args)]
pub struct SurvoArgs {
    /// A file of tables, or `file#name`; `-` or nothing for standard input
    #[arg(value_name = "INPUT", conflicts_with_all = ["row_sums", "col_sums"])]
    inputs: Vec<PathBuf>,
    /// The row sums of an open puzzle
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = values::sum, requires = "col_sums")]
    row_sums: Vec<u32>,
    /// Its column sums
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = values::sum, requires = "row_sums")]
    col_sums: Vec<u32>,
}

impl Puzzles for SurvoArgs {
    type Model = Survo;
    const HAS_BOARD: bool = false;
    const EXAMPLES: &str = "\
A table has each row's cells and then its sum, and last the column sums:
  . . 3   9
  . 6 .  12
  9 7 5

Examples:
  quadrille survo solve table.txt
  quadrille survo unique --row-sums 24,15,39 --col-sums 21,10,18,29";

    fn jobs(self, quiet: bool) -> Result<Jobs<Survo>, Failure> {
        Ok(match self.row_sums.is_empty() {
            true => Inputs::new(self.inputs, quiet).records(Survo::read),
            false => Job::only(Survo::open(self.row_sums, self.col_sums)?),
        })
    }
}
