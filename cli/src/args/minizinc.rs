//! The arguments of the model `minizinc`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use quadrille_models::minizinc::{self, FlattenError};
use quadrille_models::modelling::ConstraintModel;

use super::{Puzzles, Verb, values};
use crate::inputs::{Instance, Instances};
use crate::origin::Origin;
use crate::output::messages;
use crate::status::Failure;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum MiniZincVerb {
    #[command(flatten)]
    Common(Box<Verb<MiniZincArgs>>),
    #[command(flatten)]
    Own(OwnVerb),
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum OwnVerb {
    /// Write a solver configuration, so that MiniZinc and its IDE can call Quadrille
    Register {
        /// A folder that MiniZinc searches: ~/.minizinc/solvers, or one in MZN_SOLVER_PATH
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Answer by the FlatZinc protocol; MiniZinc runs this after `register`
    Flatzinc(ProtocolFlags),
}

#[derive(Debug, Args)]
pub struct ProtocolFlags {
    /// The FlatZinc file
    #[arg(value_name = "FILE")]
    pub file: PathBuf,
    /// Print every solution. With an objective, only the best is printed
    #[arg(short = 'a')]
    pub all: bool,
    /// Print up to N solutions; 0 for all
    #[arg(short = 'n', value_name = "N")]
    pub solutions: Option<u64>,
    /// Search on this many threads
    #[arg(short = 'p', value_name = "N", default_value_t = 1, value_parser = values::threads)]
    pub threads: usize,
    /// Shuffle the search
    #[arg(short = 'r', value_name = "SEED", allow_negative_numbers = true)]
    pub seed: Option<i128>,
    /// Stop after so many milliseconds; 0 for no limit
    #[arg(short = 't', value_name = "MS", default_value_t = 0)]
    pub milliseconds: u64,
    /// Print statistics
    #[arg(short = 's')]
    pub statistics: bool,
    /// Ignore the model's search annotations, as Quadrille always does
    #[arg(short = 'f')]
    free: bool,
}

#[derive(Debug, Args)]
pub struct MiniZincArgs {
    /// A model (.mzn) with any data (.dzn, .json), or a flattened one (.fzn)
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// More data, such as 'n=8'
    #[arg(short = 'D', value_name = "DATA")]
    definitions: Vec<String>,
}

impl Puzzles for MiniZincArgs {
    type Model = ConstraintModel;
    const HAS_BOARD: bool = false;
    const EXAMPLES: &str = "\
A solution is a value for each variable that the model declares at its top level.
A .mzn file needs the program `minizinc`.

Examples:
  quadrille minizinc count queens.mzn -D n=12
  quadrille minizinc unique kakuro.mzn monday.dzn
  quadrille minizinc register ~/.minizinc/solvers";

    fn instances(self, quiet: bool) -> Result<Instances<ConstraintModel>, Failure> {
        let flattened =
            minizinc::read(&self.files, &self.definitions).map_err(|error| match error {
                FlattenError::FlatZinc(file, error) => {
                    Failure::Input(Origin::of_file(&file.to_string_lossy()), error)
                }
                FlattenError::MiniZinc(said) => Failure::Program("MiniZinc", said),
                error => Failure::usage(error),
            })?;
        if !quiet && !flattened.remarks.is_empty() {
            messages::pass_on("warning", "MiniZinc", &flattened.remarks);
        }
        Ok(Instance::only(flattened.model))
    }
}
