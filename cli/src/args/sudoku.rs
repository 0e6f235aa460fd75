//! The arguments of the Sudoku model.

use std::path::PathBuf;

use clap::Args;
use quadrille_models::sudoku::{Reader, Rules, Sudoku};
use quadrille_models::{BoxShape, Symbols};

use super::{Puzzles, values};
use crate::inputs::{Inputs, Jobs};
use crate::status::Failure;

#[derive(Debug, Args)]
pub struct SudokuArgs {
    /// A file, `file#name`, or a puzzle itself; `-` or nothing for standard input
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub grid: GridArgs,
}

/// What a grid is like, apart from its givens.
#[derive(Debug, Args)]
pub struct GridArgs {
    /// The rows and columns of a box [default: as drawn, or nearest to square]
    #[arg(long = "box", value_name = "RxC", value_parser = values::box_shape)]
    shape: Option<BoxShape>,
    /// The grid's symbols, in order [default: as written]
    #[arg(long, value_parser = Symbols::new)]
    symbols: Option<Symbols>,
    /// Each main diagonal has each digit once
    #[arg(long, help_heading = "Variants")]
    diagonal: bool,
    /// Each window has each digit once: the squares that stand one cell apart, off the edge
    #[arg(long, help_heading = "Variants")]
    windoku: bool,
    /// Cells that are a knight's move apart differ
    #[arg(long, help_heading = "Variants")]
    anti_knight: bool,
    /// Cells that touch differ, also at a corner
    #[arg(long, help_heading = "Variants")]
    anti_king: bool,
    /// Jigsaw: a grid with a letter in each cell, whose regions replace the boxes
    #[arg(long, value_name = "FILE", help_heading = "Variants")]
    regions: Option<PathBuf>,
    /// Killer: a cage on each line, as in `15 r1c1 r1c2 r2c1`
    #[arg(long, value_name = "FILE", help_heading = "Variants")]
    cages: Option<PathBuf>,
}

impl GridArgs {
    fn rules(&self, quiet: bool) -> Result<Rules, Failure> {
        let switches: [(bool, fn(Rules) -> Rules); 4] = [
            (self.diagonal, Rules::diagonal),
            (self.windoku, Rules::windoku),
            (self.anti_knight, Rules::anti_knight),
            (self.anti_king, Rules::anti_king),
        ];
        let switches = switches.into_iter().filter(|&(is_on, _)| is_on);
        let mut rules = switches.fold(Rules::new(), |rules, (_, add)| add(rules));
        if let Some(path) = &self.regions {
            rules = rules.regions(Inputs::part(path, quiet, Rules::read_regions)?);
        }
        if let Some(path) = &self.cages {
            rules = rules.cages(Inputs::part(path, quiet, Rules::read_cages)?);
        }
        Ok(rules)
    }

    pub fn jobs(&self, inputs: Vec<PathBuf>, quiet: bool) -> Result<Jobs<Sudoku>, Failure> {
        let mut reader = Reader::new().rules(self.rules(quiet)?);
        reader = self.shape.into_iter().fold(reader, Reader::shape);
        reader = self.symbols.clone().into_iter().fold(reader, Reader::symbols);
        Ok(Inputs::new(inputs, quiet).or_grids().records(move |input| reader.read(input)))
    }
}

impl Puzzles for SudokuArgs {
    type Model = Sudoku;
    const EXAMPLES: &str = "\
Examples:
  quadrille sudoku unique puzzles.txt
  quadrille sudoku solve 'puzzles.txt#monday'
  quadrille sudoku count 1............... --diagonal";

    fn jobs(self, quiet: bool) -> Result<Jobs<Sudoku>, Failure> {
        self.grid.jobs(self.inputs, quiet)
    }
}
