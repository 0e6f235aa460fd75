//! The command line's grammar.

mod flags;
pub mod latin;
pub mod minizinc;
mod puzzles;
mod request;
pub mod sudoku;
pub mod survo;
mod tiling;
mod values;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use quadrille_models::ask::ExportFormat;

use flags::{Certify, ListFlags, OutputFlags, Restriction, SearchFlags};
pub use flags::{FileFormat, LongRunFlags, draw_seed};
use latin::{LatinArgs, LatinVerb};
use minizinc::{MiniZincArgs, MiniZincVerb};
pub use puzzles::Puzzles;
use puzzles::{KingsArgs, ProductSumArgs, QueensArgs, RawArgs};
pub use request::{Certifying, Request};
use sudoku::{SudokuArgs, SudokuVerb};
use survo::{SurvoArgs, SurvoVerb};
use tiling::TilingArgs;

const EXAMPLES: &str = "\
Examples:
  quadrille count problem.dlx                 count an exact-cover problem's solutions
  printf 'a b\\na\\nb\\n' | quadrille solve      solve one from standard input
  quadrille sudoku unique puzzles.txt         prove each puzzle of a file unique
  quadrille queens count --size 12            count the ways to place 12 queens
  quadrille tiling solve --board 6x10 --pieces pentominoes

Exit status: 0 answered, 1 the answer is no, 2 bad usage or input, 3 stopped by a limit.";

/// Count the solutions of exact-cover problems and puzzles, list them, or prove one unique.
///
/// Without a model, the input is an exact-cover problem in Knuth's DLX format: a line of items,
/// then one option on each line.
#[derive(Debug, Parser)]
#[command(name = "quadrille", version, after_help = EXAMPLES, max_term_width = 100)]
#[command(override_usage = "quadrille [MODEL] VERB [INPUT]... [FLAGS]")]
#[command(subcommand_help_heading = "Verbs and models")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

// Deferring builds only the arguments of the verb that is named, which saves milliseconds.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Command {
    #[command(flatten)]
    Raw(Verb<RawArgs>),
    /// Model: Sudoku and its variants, with boxes of any shape, up to 36x36
    #[command(subcommand, after_help = SudokuArgs::EXAMPLES)]
    Sudoku(SudokuVerb),
    /// Model: put 1 to mn into a table whose rows and columns have given sums
    #[command(subcommand, after_help = SurvoArgs::EXAMPLES)]
    Survo(SurvoVerb),
    /// Model: Chinese kings, one in each row, column and box
    #[command(subcommand, after_help = KingsArgs::EXAMPLES)]
    Kings(Verb<KingsArgs>),
    /// Model: n queens, none attacking another
    #[command(subcommand, after_help = QueensArgs::EXAMPLES)]
    Queens(Verb<QueensArgs>),
    /// Model: fill a board with polyominoes, or a solid with polycubes
    #[command(subcommand, after_help = TilingArgs::EXAMPLES)]
    Tiling(Verb<TilingArgs>),
    /// Model: Latin squares and rectangles, orthogonal mates and pairs
    #[command(subcommand, after_help = LatinArgs::EXAMPLES)]
    Latin(LatinVerb),
    /// Model: put 1 to n in a grid so that the products of neighbours have the greatest sum
    #[command(subcommand, after_help = ProductSumArgs::EXAMPLES)]
    ProductSum(Verb<ProductSumArgs>),
    /// Model: variables and constraints of your own, in MiniZinc
    #[command(subcommand, after_help = MiniZincArgs::EXAMPLES)]
    Minizinc(MiniZincVerb),
    /// Add up the finished checkpoints of all shards of a count
    Merge {
        /// The checkpoints, in any order
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        show: OutputFlags,
    },
    /// Print a script that completes this command in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man {
        /// Write it into this folder instead, with a page for each model and verb
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
    },
}

/// The verbs that every model has.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Verb<P: Puzzles> {
    /// Count the solutions
    #[command(after_help = P::EXAMPLES)]
    Count {
        /// Stop at N solutions, and print >=N
        #[arg(long, value_name = "N", value_parser = values::positive)]
        limit: Option<u64>,
        /// Count solutions that a symmetry of the puzzle maps to each other as one
        #[arg(long, conflicts_with = "certificate")]
        classes: bool,
        /// Print each total cost that occurs, a tab, and the number of solutions that have it
        #[arg(long, conflicts_with_all = ["limit", "classes", "certificate", "checkpoint", "shard"])]
        by_cost: bool,
        #[command(flatten)]
        certify: Certify,
        #[command(flatten)]
        long_run: LongRunFlags,
        #[command(flatten)]
        asked: Asked<P>,
    },
    /// Print a solution, or `none`
    #[command(after_help = P::EXAMPLES)]
    Solve {
        #[command(flatten)]
        asked: Asked<P>,
        #[command(flatten)]
        listing: ListFlags,
        /// Print only one of the solutions that symmetries of the puzzle map to each other
        #[arg(long)]
        classes: bool,
    },
    /// Print `unique`, `multiple`, `none` or `unknown`
    #[command(after_help = P::EXAMPLES)]
    Unique {
        #[command(flatten)]
        asked: Asked<P>,
        #[command(flatten)]
        certify: Certify,
    },
    /// Print what occurs in at least one solution, without counting
    #[command(after_help = P::EXAMPLES)]
    Candidates {
        #[command(flatten)]
        asked: Asked<P>,
    },
    /// Say why there is no solution, where solutions differ, or which clues are not needed
    #[command(after_help = P::EXAMPLES)]
    Explain {
        #[command(flatten)]
        asked: Asked<P>,
    },
    /// Print the puzzle itself, unsolved, with its name and rules
    #[command(after_help = P::EXAMPLES)]
    Draw {
        #[command(flatten)]
        puzzles: P,
        /// Add a Sudoku's level, or a Survo puzzle's stars
        #[arg(long)]
        graded: bool,
        #[command(flatten)]
        show: OutputFlags,
        #[command(flatten)]
        search: SearchFlags,
    },
    /// Print the least total cost, then a solution that has it
    ///
    /// With --limit N, the N best solutions; with --all, every solution of the best cost.
    #[command(after_help = P::EXAMPLES)]
    Best {
        #[command(flatten)]
        asked: Asked<P>,
        #[command(flatten)]
        listing: ListFlags,
        /// Seek the greatest cost
        #[arg(long)]
        maximize: bool,
    },
    /// Print random solutions, each drawn uniformly from all
    #[command(after_help = P::EXAMPLES)]
    Sample {
        #[command(flatten)]
        asked: Asked<P>,
        /// The number of draws
        #[arg(short = 'n', value_name = "N", default_value_t = 1, value_parser = values::positive)]
        wanted: u64,
    },
    /// Estimate the count, and the nodes, time and memory that it takes, each with an error
    #[command(after_help = P::EXAMPLES)]
    Estimate {
        #[command(flatten)]
        asked: Asked<P>,
        /// Only make N random probes of the plain search [default: all methods, for two seconds]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..))]
        probes: Option<u64>,
    },
    /// Print each option after the number of solutions that have it
    #[command(after_help = P::EXAMPLES)]
    Marginals {
        #[command(flatten)]
        asked: Asked<P>,
    },
    /// Count the permutations of the options that map the problem to itself
    ///
    /// In the text format, generators follow, each as cycles of option numbers.
    #[command(after_help = P::EXAMPLES)]
    Symmetries {
        #[command(flatten)]
        asked: Asked<P>,
    },
    /// Check a certificate against the input, and print `verified N` or `rejected`
    #[command(after_help = P::EXAMPLES)]
    Verify {
        #[command(flatten)]
        asked: Asked<P>,
        /// The folder that `count` or `unique` wrote
        #[arg(long, value_name = "DIR")]
        certificate: PathBuf,
    },
    /// List likely mistakes in the problem, without searching
    #[command(after_help = P::EXAMPLES)]
    Lint {
        #[command(flatten)]
        puzzles: P,
        #[command(flatten)]
        show: OutputFlags,
    },
    /// Print the problem in the DLX format, or as a formula
    #[command(after_help = P::EXAMPLES)]
    Export {
        #[command(flatten)]
        puzzles: P,
        #[command(flatten)]
        restriction: Restriction,
        #[command(flatten)]
        show: OutputFlags,
        /// The format to write
        #[arg(long, value_enum, default_value_t)]
        to: Target,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Target {
    /// Knuth's format of items and options
    #[default]
    Dlx,
    /// The same, with names and colours short enough for Knuth's programs
    Knuth,
    /// DIMACS CNF, with one model for each solution
    Cnf,
}

impl From<Target> for ExportFormat {
    fn from(target: Target) -> Self {
        match target {
            Target::Dlx => Self::Dlx,
            Target::Knuth => Self::Knuth,
            Target::Cnf => Self::Cnf,
        }
    }
}

// The arguments of every verb that searches.
#[derive(Debug, Args)]
pub struct Asked<P: Args> {
    #[command(flatten)]
    pub puzzles: P,
    #[command(flatten)]
    pub restriction: Restriction,
    #[command(flatten)]
    pub show: OutputFlags,
    #[command(flatten)]
    pub search: SearchFlags,
}

// The same for a model's own verbs, which take no restriction.
#[derive(Debug, Args)]
pub struct Searched<P: Args> {
    #[command(flatten)]
    pub puzzles: P,
    #[command(flatten)]
    pub show: OutputFlags,
    #[command(flatten)]
    pub search: SearchFlags,
}
