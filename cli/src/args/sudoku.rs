//! The arguments of the Sudoku model, and its own verbs.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use quadrille_models::sudoku::{Generator, Level, Pattern, Reader, Rules, Sudoku};
use quadrille_models::{BoxShape, Symbols, Table};

use super::flags::{FileFormat, OutputFlags, SearchFlags};
use super::{LongRunFlags, Puzzles, Searched, Verb, values};
use crate::inputs::{Inputs, Instances};
use crate::status::Failure;

#[derive(Debug, Subcommand)]
pub enum SudokuVerb {
    #[command(flatten)]
    Common(Verb<SudokuArgs>),
    #[command(flatten)]
    Own(OwnSudokuVerb),
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum OwnSudokuVerb {
    /// Print a state grid: what the givens alone leave open
    State {
        #[command(flatten)]
        shown: Shown,
        /// The kind of grid
        #[arg(long = "grid", value_enum, default_value_t)]
        view: ViewName,
        /// The digit that the grid is about [default: each in turn]
        #[arg(long, value_name = "V")]
        value: Option<String>,
    },
    /// Solve step by step, with a reason for each step
    Steps {
        #[command(flatten)]
        searched: Searched<SudokuArgs>,
        /// Stop where more is needed than singles, locked, subsets, fish, linear or trials
        #[arg(long, value_name = "LEVEL")]
        up_to: Option<Level>,
        /// Stop where more than N guesses would be open at once
        #[arg(long, value_name = "N", conflicts_with = "up_to")]
        depth: Option<usize>,
    },
    /// Print the hardest technique needed: singles, locked, subsets, fish, linear, trials or guesses
    Rate(Searched<SudokuArgs>),
    /// Print new puzzles that have exactly one solution
    Generate(GenerateArgs),
    /// Drop the givens that are not needed, in reading order or as --seed shuffles them
    Minimize {
        #[command(flatten)]
        searched: Searched<SudokuArgs>,
        /// Keep the givens in a symmetry: half-turn, quarter-turn, mirror, flip, diagonal or all
        #[arg(long)]
        symmetry: Option<Pattern>,
    },
    /// Relabel a full grid and sort its rows; equivalent grids may still differ
    Normalize(Shown),
    /// Print the least equivalent puzzle (minlex), where a blank sorts first
    Canon(Shown),
    /// Print a map of one puzzle onto another, or `no`
    Equivalent {
        /// The first puzzle: a file, `file#name`, `-`, or the puzzle itself
        #[arg(value_name = "A")]
        one: PathBuf,
        /// The second
        #[arg(value_name = "B")]
        other: PathBuf,
        #[command(flatten)]
        from: FileFormat,
        #[command(flatten)]
        grid: GridArgs,
        #[command(flatten)]
        show: OutputFlags,
    },
    /// Print the number of maps that keep a puzzle, then the size of its class
    Automorphisms(Shown),
    /// Count all full grids
    Census {
        /// The rows and columns of a box
        #[arg(long = "box", value_name = "RxC", default_value = "3x3", value_parser = values::box_shape)]
        shape: BoxShape,
        /// Count equivalent grids as one
        #[arg(long)]
        classes: bool,
        #[command(flatten)]
        long_run: LongRunFlags,
        #[command(flatten)]
        show: OutputFlags,
        #[command(flatten)]
        search: SearchFlags,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum ViewName {
    /// Each cell's candidates
    #[default]
    Cells,
    /// Where a digit can go
    Number,
    /// For each cell that can take a digit, how many of its peers cannot
    Neighbour,
    /// A digit's equations, in reduced row echelon form
    Linear,
}

#[derive(Debug, Args)]
pub struct Shown {
    #[command(flatten)]
    pub puzzles: SudokuArgs,
    #[command(flatten)]
    pub show: OutputFlags,
    /// Work on this many threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = values::threads)]
    pub threads: Option<usize>,
}

#[derive(Debug, Args)]
pub struct GenerateArgs {
    /// The number of puzzles
    #[arg(short = 'n', value_name = "N", default_value_t = 1, value_parser = values::positive)]
    pub wanted: u64,
    /// The level, as `rate` gives it: singles, locked, subsets, fish, linear, trials or guesses
    #[arg(long, conflicts_with = "full")]
    level: Option<Level>,
    /// Place the givens in a symmetry: half-turn, quarter-turn, mirror, flip, diagonal or all
    #[arg(long, conflicts_with = "full")]
    symmetry: Option<Pattern>,
    /// Give exactly N digits, or from U to V [default: until none can be dropped]
    #[arg(long, value_name = "N|U:V", value_parser = values::range, conflicts_with = "full")]
    givens: Option<RangeInclusive<usize>>,
    /// Give just the cells that this grid marks with `x` or a digit
    #[arg(long, value_name = "FILE", conflicts_with_all = ["full", "givens", "symmetry"])]
    pattern: Option<PathBuf>,
    /// Print full grids in place of puzzles
    #[arg(long)]
    pub full: bool,
    /// Build each grid from random layers of Chinese kings
    #[arg(long)]
    from_kings: bool,
    #[command(flatten)]
    grid: GridArgs,
    #[command(flatten)]
    pub show: OutputFlags,
    #[command(flatten)]
    pub search: SearchFlags,
}

impl GenerateArgs {
    /// Whether it asks for puzzles that are minimal.
    pub fn is_minimal(&self) -> bool {
        !self.full && self.givens.is_none() && self.pattern.is_none()
    }

    pub fn generator(&self, quiet: bool) -> Result<Generator, Failure> {
        let cells = self
            .pattern
            .as_ref()
            .map(|it| Inputs::part(it, quiet, Generator::read_cells))
            .transpose()?;
        let blank = self.grid.reader(quiet)?.blank(cells.as_ref().map(Table::rows))?;
        let mut generator = Generator::new(&blank).pattern(self.symmetry.unwrap_or_default());
        generator = self.level.into_iter().fold(generator, Generator::level);
        generator = self.givens.clone().into_iter().fold(generator, Generator::givens);
        generator = cells.into_iter().fold(generator, Generator::cells);
        generator = if self.full { generator.full() } else { generator };
        Ok(if self.from_kings { generator.by_kings() } else { generator })
    }
}

#[derive(Debug, Args)]
pub struct SudokuArgs {
    /// A file, `file#name`, or a puzzle itself; `-` or nothing for standard input
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    from: FileFormat,
    #[command(flatten)]
    grid: GridArgs,
}

// What a grid is like, apart from its givens.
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
    /// Rule lines for every puzzle, as in `thermo r1c1 r1c2`; a puzzle's own follow its grid
    #[arg(long, value_name = "FILE", help_heading = "Variants")]
    rules: Option<PathBuf>,
}

impl GridArgs {
    fn reader(&self, quiet: bool) -> Result<Reader, Failure> {
        type Switch = (bool, fn(Rules) -> Rules);
        let switches: [Switch; 4] = [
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
        if let Some(path) = &self.rules {
            rules = rules.and(Inputs::part(path, quiet, Rules::read)?);
        }
        let reader = self.shape.into_iter().fold(Reader::new().rules(rules), Reader::shape);
        Ok(self.symbols.clone().into_iter().fold(reader, Reader::symbols))
    }

    pub fn instances(
        &self,
        inputs: Vec<PathBuf>,
        from: FileFormat,
        quiet: bool,
    ) -> Result<Instances<Sudoku>, Failure> {
        let reader = self.reader(quiet)?;
        Ok(from.inputs(inputs, quiet).records(move |input| reader.read(input)))
    }
}

impl Puzzles for SudokuArgs {
    type Model = Sudoku;
    const HAS_CELLS: bool = true;
    const EXAMPLES: &str = "\
Examples:
  quadrille sudoku unique puzzles.txt
  quadrille sudoku solve 'puzzles.txt#monday'
  quadrille sudoku count 1............... --diagonal
  quadrille sudoku generate -n 6 --level subsets --symmetry half-turn > week.txt
  quadrille sudoku draw week.txt --graded --format html > week.html";

    fn instances(self, quiet: bool) -> Result<Instances<Sudoku>, Failure> {
        self.grid.instances(self.inputs, self.from, quiet)
    }
}
