//! The arguments of the Latin model, and its own verbs.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use quadrille_engine::text::ReadError;
use quadrille_models::latin::Latin;

use super::flags::{FileFormat, OutputFlags, SearchFlags};
use super::{Puzzles, Verb, values};
use crate::inputs::{Instance, Instances};
use crate::status::Failure;

#[derive(Debug, Subcommand)]
pub enum LatinVerb {
    #[command(flatten)]
    Common(Verb<LatinArgs>),
    #[command(flatten)]
    Own(OwnLatinVerb),
}

#[derive(Debug, Subcommand)]
pub enum OwnLatinVerb {
    /// Print an orthogonal mate of each square, or `none`
    Mate {
        /// A file of full squares, or `file#name`; `-` or nothing for standard input
        #[arg(value_name = "INPUT")]
        inputs: Vec<PathBuf>,
        #[command(flatten)]
        from: FileFormat,
        #[command(flatten)]
        show: OutputFlags,
        #[command(flatten)]
        search: SearchFlags,
    },
    /// Print two orthogonal squares of order N, or `none`
    Pair {
        /// The order
        #[arg(value_name = "N")]
        order: usize,
        #[command(flatten)]
        show: OutputFlags,
        #[command(flatten)]
        search: SearchFlags,
    },
    /// Print the tables of the field GF(Q), and its Q - 1 orthogonal squares
    Field {
        /// A power of a prime
        #[arg(value_name = "Q")]
        order: usize,
        #[command(flatten)]
        show: OutputFlags,
    },
}

#[derive(Debug, Args)]
pub struct LatinArgs {
    /// A file of partly filled tables, `file#name`, or a table on one line; `-` or nothing for standard input
    #[arg(value_name = "INPUT", conflicts_with = "size")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    from: FileFormat,
    /// An empty square of order N, or an empty rectangle of R rows
    #[arg(long, value_name = "N|RxN", value_parser = values::rectangle)]
    size: Option<(usize, usize)>,
    /// Give the first row as 1 to N
    #[arg(long)]
    first_row_fixed: bool,
}

impl Puzzles for LatinArgs {
    type Model = Latin;
    const HAS_CELLS: bool = true;
    const EXAMPLES: &str = "\
Examples:
  quadrille latin count --size 5
  quadrille latin count --size 2x8 --first-row-fixed
  echo '1 2 3 / 2 3 1 / 3 1 2' | quadrille latin mate
  quadrille latin pair 10";

    fn instances(self, quiet: bool) -> Result<Instances<Latin>, Failure> {
        let instances = match self.size {
            Some((rows, columns)) => Instance::only(Latin::empty(rows, columns)?),
            None => self.from.inputs(self.inputs, quiet).records(Latin::read),
        };
        let fix = |latin: Latin| latin.first_row_fixed().map_err(ReadError::new);
        Ok(match self.first_row_fixed {
            true => Box::new(instances.map(move |instance| Instance {
                puzzle: instance.puzzle.and_then(fix),
                ..instance
            })),
            false => instances,
        })
    }
}
