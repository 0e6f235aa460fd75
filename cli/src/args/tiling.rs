//! The arguments of the tiling model.

use std::path::{Path, PathBuf};

use clap::Args;
use quadrille_engine::text::ReadError;
use quadrille_models::tiling::{Assembly, Board, Piece, Tiling};

use super::{Puzzles, values};
use crate::inputs::{Input, Inputs, Instance, Instances};
use crate::output::messages;
use crate::status::Failure;

#[derive(Debug, Args)]
pub struct TilingArgs {
    /// A rectangle such as 6x10, a box such as 3x4x5, or a file with a drawing
    #[arg(long)]
    board: PathBuf,
    /// pentominoes, tetrominoes, trominoes, domino, soma, or a file with drawings
    #[arg(long)]
    pieces: PathBuf,
    /// Use each piece any number of times, or not at all
    #[arg(long)]
    reuse: bool,
    /// Do not turn flat pieces over
    #[arg(long)]
    one_sided: bool,
    /// Let up to N cells stay empty
    #[arg(long, value_name = "N", default_value_t = 0)]
    spare: u32,
}

impl Puzzles for TilingArgs {
    type Model = Tiling;
    const EXAMPLES: &str = "\
In a drawing `#` is a cell and `.` a gap; `?` is a cell of the board that may stay empty, and a
line with `/` starts the next layer. A line such as `L:`, `L: 2`, `L: 0:1` or `L: any` comes before
a piece, with its name and its number of copies.

Examples:
  quadrille tiling solve --board 6x10 --pieces pentominoes
  quadrille tiling count --board 8x8 --pieces domino --reuse
  quadrille tiling solve --board board.txt --pieces pieces.txt --format svg > tiling.svg";

    fn instances(self, quiet: bool) -> Result<Instances<Tiling>, Failure> {
        let board = match self.board.to_str().and_then(values::dimensions) {
            Some(size) => unshadowed(Board::new(&size)?, &self.board, "a size", Board::read)?,
            None => Inputs::part(&self.board, quiet, Board::read)?,
        };
        let pieces = match self.pieces.to_str().and_then(Piece::set) {
            Some(set) => unshadowed(set, &self.pieces, "a set of pieces", Piece::read)?,
            None if self.pieces.exists() || self.pieces.as_os_str() == "-" => {
                Inputs::part(&self.pieces, quiet, Piece::read)?
            }
            None => {
                let (name, sets) =
                    (self.pieces.display(), Piece::set_names().collect::<Vec<_>>().join(", "));
                return Err(Failure::usage(format_args!(
                    "`{name}` is neither a file nor one of the sets: {sets}"
                )));
            }
        };
        let Self { reuse, one_sided, spare, .. } = self;
        let (tiling, warning) = Assembly { reuse, one_sided, spare }.tiling(board, pieces)?;
        warning.into_iter().filter(|_| !quiet).for_each(|it| messages::say("warning", it));
        Ok(Instance::only(tiling))
    }
}

/// What an argument stands for by itself, unless it also names a file that says something else.
fn unshadowed<T: PartialEq>(
    own: T,
    argument: &Path,
    kind: &str,
    read: fn(Input) -> Result<T, ReadError>,
) -> Result<T, Failure> {
    let name = argument.display();
    // An empty file is most likely the one that the shell has made for the output.
    let is_file = argument.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    match is_file.then(|| Inputs::part(argument, true, read).ok()) {
        Some(drawn) if drawn.as_ref() != Some(&own) => Err(Failure::usage(format_args!(
            "`{name}` is both {kind} and a file; write `./{name}` for the file, or rename it"
        ))),
        _ => Ok(own),
    }
}
