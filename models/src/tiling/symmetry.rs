//! The motions that map the board, the set of pieces and the pieces in place to themselves.

use std::collections::HashSet;

use super::shape::{Point, Shape};
use super::{Move, Placement, Tiling};
use crate::symmetry::{Motion, Symmetry};

impl Tiling {
    pub(super) fn motions(&self) -> Vec<Symmetry<'_, Move>> {
        let corner = |pick: fn(i32, i32) -> i32| {
            let points = self.board.cells().map(|(point, _)| point);
            points.reduce(|a, b| [0, 1, 2].map(|axis| pick(a[axis], b[axis]))).unwrap_or_default()
        };
        let (near, far) = (corner(i32::min), corner(i32::max));
        let keeps_board = |motion: Motion| {
            (motion.is_flat() || !self.board.is_flat())
                && self
                    .board
                    .cells()
                    .all(|(point, site)| self.board.site(motion.within(near, far, point)) == site)
        };
        let symmetry = |motion: Motion| -> Option<Symmetry<'_, Move>> {
            let (pieces, image) =
                (self.piece_images(motion)?, move |&point: &Point| motion.within(near, far, point));
            Some(Box::new(move |step| match step {
                Move::Leave(point) => Move::Leave(image(point)),
                Move::Place(Placement { piece, cells }) => {
                    let mut cells: smallvec::SmallVec<_> = cells.iter().map(image).collect();
                    cells.sort_unstable();
                    Move::Place(Placement { piece: pieces[*piece], cells })
                }
            }))
        };
        let placed = HashSet::<Move>::from_iter(self.placed.iter().cloned().map(Move::Place));
        let keeps_placed =
            |map: Symmetry<'_, Move>| placed.iter().all(|it| placed.contains(&map(it)));
        let motions = Motion::generators(|motion| {
            keeps_board(motion) && symmetry(motion).is_some_and(keeps_placed)
        });
        motions.into_iter().filter_map(symmetry).collect()
    }

    /// What each piece becomes: itself, or in a reflection perhaps another. Pieces that are alike
    /// keep their order.
    fn piece_images(&self, motion: Motion) -> Option<Vec<usize>> {
        let mut is_taken = vec![false; self.pieces.len()];
        let image = |(piece, turns): (usize, &Vec<Shape>)| {
            let Some(turn) = turns.first() else { return Some(piece) };
            let moved = Shape::new(
                turn.points().iter().map(|&point| motion.within([0; 3], [0; 3], point)),
            )?;
            let is_image = |&other: &usize| {
                !is_taken[other]
                    && self.pieces[other].copies == self.pieces[piece].copies
                    && self.turns[other].contains(&moved)
            };
            (0..self.pieces.len()).find(is_image).inspect(|&image| is_taken[image] = true)
        };
        self.turns.iter().enumerate().map(image).collect()
    }
}
