//! Each model's own arguments, and the puzzles that they stand for.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use quadrille_engine::text::ReadError;
use quadrille_engine::{Problem, formats};
use quadrille_models::kings::Kings;
use quadrille_models::product_sum::ProductSum;
use quadrille_models::queens::Queens;
use quadrille_models::raw::{self, Raw};
use quadrille_models::sudoku::Sudoku;
use quadrille_models::{BoxShape, Model};

use super::flags::FileFormat;
use super::values;
use crate::inputs::{Input, Inputs, Instance, Instances};
use crate::status::Failure;
use crate::stdin;

/// The arguments that say which puzzles a verb is for.
pub trait Puzzles: Args {
    type Model: Model + 'static;
    /// The end of the model's help.
    const EXAMPLES: &str;
    /// Whether the model draws heat maps.
    const HAS_BOARD: bool = true;
    /// Whether its puzzles have numbers in cells.
    const HAS_CELLS: bool = false;

    fn instances(self, quiet: bool) -> Result<Instances<Self::Model>, Failure>;
}

#[derive(Debug, Args)]
pub struct RawArgs {
    /// Files with a problem each; `-` or nothing for standard input
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The inputs' format
    #[arg(long, value_enum, default_value_t)]
    from: RawFormat,
    /// The columns of a matrix that are covered at most once, by number from 1 or by name
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    secondary: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum RawFormat {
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
    const HAS_BOARD: bool = false;
    const EXAMPLES: &str = "\
A problem is a line of items, then one option on each line:
  A B 2:3|C | x y     C is covered 2 or 3 times; x and y, after the bar, at most once
  A x:red             options that give x the same colour may share it
  B C x:red y |15     this one costs 15

Examples:
  quadrille count problem.dlx --time-limit 10m
  quadrille solve --all problem.dlx --force 3 --format json";

    fn instances(self, quiet: bool) -> Result<Instances<Raw>, Failure> {
        if !self.secondary.is_empty() && !matches!(self.from, RawFormat::Matrix) {
            return Err(Failure::usage("--secondary names columns, so it needs --from matrix"));
        }
        Ok(Inputs::new(self.inputs, quiet).problems(move |input| match self.from {
            RawFormat::Dlx => read_dlx(input),
            RawFormat::Matrix => {
                let secondary = Vec::from_iter(self.secondary.iter().map(String::as_str));
                raw::read_matrix(input, &secondary)
            }
            RawFormat::Libexact => formats::read_libexact(input),
        }))
    }
}

/// Points to the right model where the input turns out to be Sudokus.
fn read_dlx(input: Input) -> Result<Problem, ReadError> {
    let is_sudoku = |text: &str| text.len() >= 81 && text.parse::<Sudoku>().is_ok();
    let cure = "this looks like a Sudoku; name that model, as in `quadrille sudoku solve FILE`";
    match formats::read_dlx(input) {
        Err(error) if error.excerpt().is_some_and(|(line, _)| is_sudoku(line)) => {
            Err(error.with_cure(cure))
        }
        Ok(problem)
            if problem.option_count() == 0
                && problem.items().any(|it| is_sudoku(problem.name(it))) =>
        {
            Err(ReadError::new("the problem has no options").with_cure(cure))
        }
        outcome => outcome,
    }
}

#[derive(Debug, Args)]
pub struct KingsArgs {
    /// A file of boards, `file#name`, or a board itself [default: what is piped in, or an empty board]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    from: FileFormat,
    /// The rows and columns of a box [default: 3x3, or as the file is drawn]
    #[arg(long = "box", value_name = "RxC", value_parser = values::box_shape)]
    shape: Option<BoxShape>,
    /// The number of placements that share no cell [default: 1, or the file's highest]
    #[arg(long, value_name = "K")]
    layers: Option<u32>,
}

impl Puzzles for KingsArgs {
    type Model = Kings;
    const HAS_CELLS: bool = true;
    const EXAMPLES: &str = "\
A board is written as a Sudoku is: `.` is free, `x` is barred, `2` is a king of layer 2.

Examples:
  quadrille kings count
  quadrille kings solve --box 2x3 --layers 4 --seed 1";

    fn instances(self, quiet: bool) -> Result<Instances<Kings>, Failure> {
        if self.inputs.is_empty() && !stdin::has_input(quiet) {
            return Ok(Instance::only(Kings::empty(self.shape, self.layers)?));
        }
        let inputs = self.from.inputs(self.inputs, quiet);
        Ok(inputs.records(move |input| Kings::read(input, self.shape, self.layers)))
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

    fn instances(self, _: bool) -> Result<Instances<Queens>, Failure> {
        Ok(Instance::only(Queens::new(self.size)?))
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

    fn instances(self, _: bool) -> Result<Instances<ProductSum>, Failure> {
        Ok(Instance::only(ProductSum::new(self.size.0, self.size.1)?))
    }
}
