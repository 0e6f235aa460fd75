//! The census of tables with three rows or more: a scan over all points, two tiles at a time.
//!
//! Each point is shown to break an inequality, or is reached by two tables of a flood, or is searched.

use std::sync::{Arc, Mutex};

use quadrille_engine::Stop;
use quadrille_engine::parallel::lock;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use super::flood::{CellsOfNumbers, Flood, NUMBERS, OUTSIDE};
use super::inequalities::{Inequality, Shortlist, facets};
use super::placing::Placing;
use super::sums::Side;
use super::tiles::{MAX_LINES, Steps, Tile, Tiles, mirror, unpack};
use super::{CensusMethod, Point, Spend, open_puzzle};
use crate::Table;
use crate::survo::kernel::Kernel;
use crate::survo::sets::Sets;

#[derive(Debug)]
pub(super) struct Scan {
    side: Side,
    rows: Tiles,
    /// None for a square, whose columns have the rows' tiles.
    columns: Option<Tiles>,
    /// They take seconds to find, so the first piece does that within the limits.
    inequalities: Mutex<Option<Arc<[Inequality]>>>,
    seed: u64,
    /// Buffers that no thread is using.
    spare: Mutex<Vec<Flood>>,
}

/// The points of two tiles.
struct TilePair {
    rows: Tile,
    columns: Tile,
    is_mirrored: bool,
    /// Whether the table is square and the tiles are the same, up to the mirror.
    is_diagonal: bool,
}

impl TilePair {
    /// Visits a point, unless another stands for it: its mirror image, its transpose, or both.
    fn visit(&self, row: usize, column: usize, visit: impl FnOnce(Point<'_>)) {
        let (rows, columns) = (&self.rows.lists[row], &self.columns.lists[column]);
        let (mirrored_rows, mirrored_columns) =
            (mirror(self.rows.side, rows), mirror(self.columns.side, columns));
        let are_own_mirrors = [*rows == mirrored_rows, *columns == mirrored_columns];
        let unmirrored = if self.is_mirrored { &mirrored_columns } else { columns };
        if (self.is_mirrored && are_own_mirrors != [false; 2])
            || (self.is_diagonal && rows > unmirrored)
        {
            return;
        }
        let has_twin =
            are_own_mirrors != [true; 2] && !(self.is_diagonal && *columns == mirrored_rows);
        let (rows, columns) = (&unpack(self.rows.side, rows), &unpack(self.columns.side, columns));
        visit(Point { rows, columns, has_twin });
    }
}

impl Scan {
    pub(super) fn new(side: Side, tile: usize, seed: u64) -> Self {
        let columns = (side != side.across()).then(|| Tiles::new(side.across(), tile));
        Self {
            side,
            rows: Tiles::new(side, tile),
            columns,
            inequalities: Mutex::default(),
            seed,
            spare: Mutex::default(),
        }
    }

    fn inequalities(&self, spend: Spend<'_>) -> Result<Arc<[Inequality]>, Stop> {
        let mut known = lock(&self.inequalities);
        if let Some(known) = &*known {
            return Ok(Arc::clone(known));
        }
        let mut found = facets(self.side, spend)?;
        found.shuffle(&mut ChaCha8Rng::seed_from_u64(self.seed));
        Ok(Arc::clone(known.insert(found.into())))
    }

    fn block(&self, piece: usize) -> TilePair {
        let (pair, is_mirrored) = (piece / 2, piece % 2 == 1);
        let (row, column) = match &self.columns {
            Some(columns) => (pair / columns.len(), pair % columns.len()),
            None => {
                let column = ((8 * pair + 1).isqrt() - 1) / 2;
                (pair - column * (column + 1) / 2, column)
            }
        };
        TilePair {
            rows: self.rows.get(row, false),
            columns: self.columns.as_ref().unwrap_or(&self.rows).get(column, is_mirrored),
            is_mirrored,
            is_diagonal: self.columns.is_none() && row == column,
        }
    }

    fn scan(
        &self,
        block: &TilePair,
        flood: &mut Flood,
        spend: Spend<'_>,
        visit: &mut dyn FnMut(Point<'_>),
    ) -> Result<(), Stop> {
        let TilePair { rows, columns, .. } = block;
        let shortlist = Shortlist::new(&self.inequalities(spend)?, rows, columns);
        let (mut placing, mut last_broken) = (Placing::new(self.side), None::<&Inequality>);
        flood.reset(rows, columns);
        for (row, row_list) in rows.lists.iter().enumerate() {
            for earlier in more_even(flood.row_steps[row], rows.side).filter(|&it| it < row) {
                flood.inherit(row, earlier);
            }
            let mut start = 0;
            while let Some(column) = flood.next_open(row, start) {
                start = column + 1;
                let (column_list, steps) = (&columns.lists[column], flood.column_steps[column]);
                let marks = flood.row(row);
                if more_even(steps, columns.side).any(|other| marks[other] == OUTSIDE)
                    || last_broken.is_some_and(|it| it.is_broken(row_list, column_list))
                {
                    marks[column] = OUTSIDE;
                    continue;
                }
                let sums = (&row_list[..rows.side.lines], &column_list[..columns.side.lines]);
                let (found, nodes) = match shortlist.tightest(sums.0, sums.1) {
                    Ok(bundle) => placing.search(sums.0, sums.1, &bundle),
                    Err(broken) => {
                        (last_broken, marks[column]) = (Some(broken), OUTSIDE);
                        continue;
                    }
                };
                spend(nodes)?;
                let solutions = found.map_or_else(|| by_lines(sums.0, sums.1, spend), Ok)?;
                if solutions.len() == 1 {
                    block.visit(row, column, &mut *visit);
                }
                flood.pour((row, column), &solutions, spend)?;
            }
        }
        Ok(())
    }
}

/// All solutions of a point, or the first two, from the model's kernel.
fn by_lines(rows: &[u8], columns: &[u8], spend: Spend<'_>) -> Result<Vec<CellsOfNumbers>, Stop> {
    let puzzle = open_puzzle(rows.iter().copied(), columns.iter().copied());
    let mut found = Vec::new();
    Kernel::new(&puzzle, &Sets::all(&puzzle)).search(2, &mut found, &mut |nodes| spend(nodes))?;
    let placement = |table: &Table<u32>| {
        let mut placement = [0; NUMBERS];
        for (cell, number) in table.numbers() {
            placement[number as usize - 1] = (MAX_LINES * cell.row + cell.column) as u8;
        }
        placement
    };
    Ok(found.iter().map(placement).collect())
}

/// The lists that move 1 from a greater sum to a lesser. If one breaks an inequality, so does this.
fn more_even(steps: Steps, side: Side) -> impl Iterator<Item = usize> {
    let pairs = (1..side.lines).flat_map(|less| (0..less).rev().map(move |more| (more, less)));
    pairs.map(move |(more, less)| steps[MAX_LINES * more + less].into())
}

impl CensusMethod for Scan {
    fn pieces(&self) -> usize {
        let rows = self.rows.len();
        self.columns.as_ref().map_or(rows * (rows + 1), |columns| 2 * rows * columns.len())
    }

    fn all(&self, piece: usize, visit: &mut dyn FnMut(Point<'_>)) {
        let block = self.block(piece);
        for row in 0..block.rows.lists.len() {
            (0..block.columns.lists.len()).for_each(|column| block.visit(row, column, &mut *visit));
        }
    }

    fn unique(
        &self,
        piece: usize,
        spend: Spend<'_>,
        visit: &mut dyn FnMut(Point<'_>),
    ) -> Result<(), Stop> {
        let spare = || lock(&self.spare);
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        let mut flood = spare().pop().unwrap_or_else(|| Flood::new(|| rng.next_u32()));
        let outcome = self.scan(&self.block(piece), &mut flood, spend, visit);
        spare().push(flood);
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No square with a published value has more than one tile of the usual size.
    #[test]
    fn small_tiles_give_the_published_values() {
        for (lines, length, tile, published) in
            [(3, 3, 1, 38), (3, 3, 7, 38), (3, 4, 9, 583), (4, 4, 150, 5327)]
        {
            let (scan, mut count) = (Scan::new(Side { lines, length }, tile, 0), 0);
            for piece in 0..scan.pieces() {
                scan.unique(piece, &|_| Ok(()), &mut |it| count += 1 + u32::from(it.has_twin))
                    .unwrap();
            }
            assert!(scan.pieces() > 10 && count == published, "{lines}x{length}: {count}");
        }
    }
}
