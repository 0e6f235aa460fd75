//! The arguments of the Survo model, and its own verbs.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use quadrille_models::survo::{Generator, Survo};

use super::flags::{FileFormat, OutputFlags, SearchFlags};
use super::{LongRunFlags, Puzzles, Searched, Verb, values};
use crate::inputs::{Instance, Instances};
use crate::status::Failure;

#[derive(Debug, Subcommand)]
pub enum SurvoVerb {
    #[command(flatten)]
    Common(Verb<SurvoArgs>),
    #[command(flatten)]
    Own(OwnSurvoVerb),
}

#[derive(Debug, Subcommand)]
pub enum OwnSurvoVerb {
    /// Estimate the difficulty MD, and print it with its stars
    ///
    /// MD is the mean number of random mutations that a solver needs if it only swaps numbers.
    #[command(after_help = SurvoArgs::EXAMPLES)]
    Rate(Searched<SurvoArgs>),
    /// Solve step by step, from the sets of numbers that fit each line
    #[command(after_help = SurvoArgs::EXAMPLES)]
    Steps(Searched<SurvoArgs>),
    /// Solve by the swap method, and show the errors after each swap
    #[command(after_help = SurvoArgs::EXAMPLES)]
    Swap {
        #[command(flatten)]
        puzzles: SurvoArgs,
        /// Make these swaps, in place of finding some; with none, show only the start
        #[arg(long, value_name = "A:B,...", value_parser = values::swaps, conflicts_with_all = ["seed", "stats", "node_limit", "time_limit"])]
        swaps: Option<std::vec::Vec<(u32, u32)>>,
        #[command(flatten)]
        show: OutputFlags,
        #[command(flatten)]
        search: SearchFlags,
    },
    /// Print the sets of different numbers that have a sum, or that fit each line of a puzzle
    #[command(after_help = SurvoArgs::EXAMPLES)]
    Partitions {
        #[command(flatten)]
        puzzles: SurvoArgs,
        #[command(flatten)]
        sum: SumArgs,
        #[command(flatten)]
        show: OutputFlags,
    },
    /// Print new puzzles that have exactly one solution
    #[command(after_help = SurvoArgs::EXAMPLES)]
    Generate {
        /// The rows and columns
        #[arg(value_name = "MxN", value_parser = values::rectangle)]
        size: (usize, usize),
        #[command(flatten)]
        recipe: Recipe,
        /// The number of puzzles
        #[arg(short = 'n', value_name = "N", default_value_t = 1, value_parser = values::positive)]
        wanted: u64,
        #[command(flatten)]
        show: OutputFlags,
        #[command(flatten)]
        search: SearchFlags,
    },
    /// Play the quick game: guess the numbers of a new puzzle, against the clock
    ///
    /// A table of up to 25 cells is open, unless --givens or --stars says otherwise.
    Play {
        /// The rows and columns
        #[arg(value_name = "MxN", default_value = "5x5", value_parser = values::rectangle)]
        size: (usize, usize),
        #[command(flatten)]
        recipe: Recipe,
        /// Play the puzzle that this seed gives
        #[arg(long, value_name = "S")]
        seed: Option<u64>,
    },
    /// Count the open puzzles of a size that have exactly one solution
    ///
    /// Puzzles that differ only in the order of their lines, or by transposing, count as one.
    Census(CensusArgs),
}

#[derive(Debug, Args)]
#[group(requires_all = ["sum", "parts", "max"], conflicts_with_all = ["inputs", "row_sums", "col_sums"])]
pub struct SumArgs {
    /// The total of each set
    #[arg(long, value_name = "S")]
    pub sum: Option<u32>,
    /// The size of each set
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    pub parts: Option<u32>,
    /// The greatest number
    #[arg(long, value_name = "N")]
    pub max: Option<u32>,
    /// Numbers to leave out
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = values::sum)]
    pub except: Vec<u32>,
}

#[derive(Debug, Args)]
pub struct Recipe {
    /// Give exactly N numbers [default: as few as are needed]
    #[arg(long, value_name = "N")]
    pub givens: Option<usize>,
    /// Give no numbers
    #[arg(long, conflicts_with = "givens")]
    open: bool,
    /// The difficulty, from 1 to 5, as `rate` gives it
    #[arg(long, value_name = "N")]
    pub stars: Option<u32>,
}

impl Recipe {
    pub fn generator(&self, (rows, columns): (usize, usize)) -> Result<Generator, Failure> {
        let givens = self.givens.or(self.open.then_some(0));
        let generator =
            givens.into_iter().try_fold(Generator::new(rows, columns)?, Generator::givens)?;
        Ok(self.stars.into_iter().try_fold(generator, Generator::stars)?)
    }
}

#[derive(Debug, Args)]
pub struct CensusArgs {
    /// The rows and columns
    #[arg(value_name = "MxN", value_parser = values::rectangle)]
    pub size: (usize, usize),
    /// Print the puzzles in place of their number
    #[arg(long)]
    pub list: bool,
    #[command(flatten)]
    pub long_run: LongRunFlags,
    #[command(flatten)]
    pub show: OutputFlags,
    #[command(flatten)]
    pub search: SearchFlags,
}

#[derive(Debug, Args)]
pub struct SurvoArgs {
    /// A file of tables, `file#name`, or a table on one line; `-` or nothing for standard input
    #[arg(value_name = "INPUT", conflicts_with_all = ["row_sums", "col_sums"])]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    from: FileFormat,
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
    const HAS_CELLS: bool = true;
    const EXAMPLES: &str = "\
A table has each row's cells and then its sum, and last the column sums:
  . . 3   9
  . 6 .  12
  9 7 5

Examples:
  quadrille survo solve table.txt
  quadrille survo unique --row-sums 24,15,39 --col-sums 21,10,18,29
  quadrille survo partitions --sum 19 --parts 2 --max 12 --except 3,6,8
  quadrille survo generate 4x4 -n 12 --stars 3 --format svg > sheet.svg";

    fn instances(self, quiet: bool) -> Result<Instances<Survo>, Failure> {
        Ok(match self.row_sums.is_empty() {
            true => self.from.inputs(self.inputs, quiet).records(Survo::read),
            false => Instance::only(Survo::open(self.row_sums, self.col_sums)?),
        })
    }
}
