//! A tiling from the choices that the command line and Python both offer.

use super::{Board, Piece, Tiling};
use crate::Error;

/// How a tiling's pieces may be used.
#[derive(Clone, Copy, Debug)]
pub struct Assembly {
    /// Whether each may be used any number of times.
    pub reuse: bool,
    /// See [`Tiling::one_sided`].
    pub one_sided: bool,
    /// See [`Tiling::with_spare_cells`].
    pub spare: u32,
}

impl Assembly {
    /// The tiling, with a warning if a piece looks like a slip.
    pub fn tiling(
        self,
        board: Board,
        pieces: Vec<Piece>,
    ) -> Result<(Tiling, Option<String>), Error> {
        let warning = pieces.iter().find(|piece| !piece.is_connected()).map(|piece| {
            format!("piece `{}` is not connected; an empty line parts two pieces", piece.name())
        });
        let counted =
            |it: Piece| if self.reuse { it.with_copies(Piece::ANY_NUMBER) } else { Ok(it) };
        let pieces = pieces.into_iter().map(counted).collect::<Result<_, _>>()?;
        let tiling = Tiling::new(board, pieces)?.with_spare_cells(self.spare);
        Ok((if self.one_sided { tiling.one_sided()? } else { tiling }, warning))
    }
}
