//! The pieces that a board shows in place.

use std::collections::{BTreeMap, HashSet};

use quadrille_engine::{OptionId, Settings, Subproblem, Verdict};

use super::board::{self, Site};
use super::{Board, Piece, Placement, Point, Tiling};
use crate::drawing::{Drawing, Square};
use crate::error::refuse;
use crate::{Cell, Error, Model, Runner};

/// The most nodes for telling apart the copies of a piece that touch.
const NODES: u64 = 5_000_000;

impl Tiling {
    /// Finds the placements that the board's letters show. Each letter's cells are a small tiling of their own.
    pub(super) fn with_placed(self) -> Result<Self, Error> {
        let (mut areas, mut placed) = (BTreeMap::<char, Vec<Point>>::new(), Vec::new());
        self.board
            .letters
            .iter()
            .for_each(|&(point, letter)| areas.entry(letter).or_default().push(point));
        for (letter, cells) in areas {
            let place = self.board.name(cells[0]);
            let Some(piece) = self.pieces.iter().position(|it| it.name.chars().eq([letter])) else {
                refuse!(
                    "the board has `{letter}` at {place}, and no piece has that name; draw a cell as `#`, and start a comment with `//`"
                );
            };
            let board = Board { letters: Vec::new(), ..self.board.clone() }
                .retain(|it| cells.binary_search(&it).is_ok());
            let pieces = vec![self.pieces[piece].clone().with_copies(Piece::ANY_NUMBER)?];
            let own = Self {
                board,
                pieces,
                turns: vec![self.turns[piece].clone()],
                spare: 0,
                placed: Vec::new(),
            };
            match Runner::new(Settings::new().threads(1).node_limit(NODES)).verdict(&own)? {
                Verdict::Unique(found) => {
                    placed.extend(found.into_iter().map(|it| Placement { piece, ..it }))
                }
                Verdict::None => refuse!(
                    "the cells with `{letter}`, from {place} on, do not have the shape of that piece"
                ),
                _ => refuse!(
                    "the cells with `{letter}`, from {place} on, do not show how its copies lie; give some of those other names"
                ),
            }
        }
        Ok(Self { placed, ..self })
    }

    pub(super) fn placed_options(&self) -> Subproblem {
        let placed = HashSet::<&Placement>::from_iter(&self.placed);
        let all = (0..self.pieces.len()).flat_map(|piece| self.placements(piece));
        let numbered = (0..).zip(all).take_while(|_| !placed.is_empty());
        Subproblem::new()
            .force(numbered.filter(|it| placed.contains(&it.1)).map(|it| OptionId::new(it.0)))
    }

    /// The board with the pieces in place. Its text reads back.
    pub(super) fn drawing(&self) -> Drawing {
        let letters = BTreeMap::from_iter(self.board.letters.iter().copied());
        let mut layers = 0;
        let signed = |cell: Cell, own: &Square| {
            layers += usize::from(cell == Cell::new(0, 0));
            let point = board::point(layers - 1, cell);
            own.clone().signed(letters.get(&point).copied().unwrap_or(
                match self.board.site(point) {
                    Site::Required => '#',
                    Site::Optional => '?',
                    Site::Hole => '.',
                },
            ))
        };
        self.draw(&self.placed).with_squares(signed).with_signs_in_line()
    }
}
