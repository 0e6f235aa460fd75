//! Each model's own arguments, and the puzzles that they stand for.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use quadrille_engine::formats;
use quadrille_models::kings::Kings;
use quadrille_models::product_sum::ProductSum;
use quadrille_models::queens::Queens;
use quadrille_models::raw::Raw;
use quadrille_models::{BoxShape, Model};

use super::values;
use crate::inputs::{Inputs, Job, Jobs};
use crate::status::Failure;

/// The arguments that say which puzzles a verb is for.
pub trait Puzzles: Args {
    type Model: Model + 'static;
    /// The end of the model's help.
    const EXAMPLES: &str;
    /// Whether the model knows its symmetries, and whether it draws heat maps.
    const HAS_SYMMETRIES: bool = true;
    const HAS_BOARD: bool = true;

    fn jobs(self, quiet: bool) -> Result<Jobs<Self::Model>, Failure>;
}

#[derive(Debug, Args)]
pub struct RawArgs {
    /// Files with a problem each; `-` or nothing for standard input
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The inputs' format
    #[arg(long, value_enum, default_value_t)]
    from: Source,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum Source {
    /// Knuth's format of items and options
    #[default]
    Dlx,
    /// Zeros and ones: a row an option, a column an item
    Matrix,
    /// libexact's records: a row an item, a column an option
    Libexact,
}

impl Puzzles for RawArgs {
    type Model = Raw;
    const HAS_SYMMETRIES: bool = false;
    const HAS_BOARD: bool = false;
    const EXAMPLES: &str = "\
A problem is a line of items, then one option on each line:
  A B 2:3|C | x y     C is covered 2 or 3 times; x and y, after the bar, at most once
  A x:red             options that give x the same colour may share it
  B C x:red y |15     this one costs 15

Examples:
  quadrille count problem.dlx --time-limit 10m
  quadrille solve --all problem.dlx --force 3 --format json";

    fn jobs(self, quiet: bool) -> Result<Jobs<Raw>, Failure> {
        Ok(Inputs::new(self.inputs, quiet).problems(match self.from {
            Source::Dlx => formats::read_dlx,
            Source::Matrix => formats::read_matrix,
            Source::Libexact => formats::read_libexact,
        }))
    }
}

#[derive(Debug, Args)]
pub struct KingsArgs {
    /// A file of boards, `file#name`, or `-` for standard input [default: an empty board]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The rows and columns of a box [default: 3x3, or as the file is drawn]
    #[arg(long = "box", value_name = "RxC", value_parser = values::box_shape)]
    shape: Option<BoxShape>,
    /// The number of placements that share no cell [default: 1, or the file's highest]
    #[arg(long, value_name = "K")]
    layers: Option<u32>,
}

impl Puzzles for KingsArgs {
    type Model = Kings;
    const EXAMPLES: &str = "\
A board is written as a Sudoku is: `.` is free, `x` is barred, `2` is a king of layer 2.

Examples:
  quadrille kings count
  quadrille kings solve --box 2x3 --layers 4 --seed 1";

    fn jobs(self, quiet: bool) -> Result<Jobs<Kings>, Failure> {
        if self.inputs.is_empty() {
            let shape = self.shape.map_or_else(|| BoxShape::new(3, 3), Ok)?;
            return Ok(Job::only(Kings::new(shape, self.layers.unwrap_or(1))?));
        }
        Ok(Inputs::new(self.inputs, quiet)
            .records(move |input| Kings::read(input, self.shape, self.layers)))
    }
}

#[derive(Debug, Args)]
pub struct QueensArgs {
    /// The number of queens, rows and columns
    #[arg(long, value_name = "N")]
    size: usize,
}

impl Puzzles for QueensArgs {
    type Model = Queens;
    const EXAMPLES: &str = "\
Examples:
  quadrille queens count --size 12
  quadrille queens solve --size 8 --format svg > queens.svg";

    fn jobs(self, _: bool) -> Result<Jobs<Queens>, Failure> {
        Ok(Job::only(Queens::new(self.size)?))
    }
}

#[derive(Debug, Args)]
pub struct ProductSumArgs {
    /// The rows and columns of the grid
    #[arg(long, value_name = "RxC", value_parser = values::rectangle)]
    size: (usize, usize),
}

impl Puzzles for ProductSumArgs {
    type Model = ProductSum;
    const EXAMPLES: &str = "\
Every arrangement is a solution; `best` finds the greatest sum.

Examples:
  quadrille product-sum best --size 4x4
  quadrille product-sum best --size 3x3 --all";

    fn jobs(self, _: bool) -> Result<Jobs<ProductSum>, Failure> {
        Ok(Job::only(ProductSum::new(self.size.0, self.size.1)?))
    }
}
