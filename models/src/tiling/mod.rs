//! Tilings of a board by polyominoes, and packings of a solid with polycubes.
//!
//! Each cell is an item, and so is each piece whose copies are limited. An option is a piece in
//! one position. Copies of a piece are alike, so swapping two of them makes no new tiling.

mod assembly;
mod board;
mod piece;
mod placed;
mod read;
mod sets;
mod shape;
mod symmetry;
mod words;

use std::collections::HashSet;
use std::sync::Arc;

use num_integer::Integer;
use quadrille_engine::{Builder, ItemId, Problem, Subproblem};
use smallvec::SmallVec;

use crate::drawing::{Drawing, Square};
use crate::error::refuse;
use crate::{Error, Footprint, Model, Symmetry, Table};
#[doc(hidden)]
pub use assembly::Assembly;
use board::Site;
pub use board::{Board, MAX_CELLS};
pub use piece::Piece;
pub use shape::Point;
use shape::Shape;

/// The most cells in all placements together.
const MAX_PLACEMENT_CELLS: usize = 40_000_000;

/// A board and the pieces that are to fill it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tiling {
    board: Board,
    pieces: Vec<Piece>,
    /// The ways in which each piece may be turned.
    turns: Vec<Vec<Shape>>,
    spare: u32,
    /// The pieces that the board shows in place.
    placed: Vec<Placement>,
}

/// What one option of a tiling does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// It puts a piece on the board.
    Place(Placement),
    /// It leaves a spare cell empty.
    Leave(Point),
}

/// A piece on the board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    piece: usize,
    cells: SmallVec<[Point; 5]>,
}

impl Placement {
    /// The piece's place in the list of pieces.
    pub fn piece(&self) -> usize {
        self.piece
    }

    /// The cells that it covers, in reading order.
    pub fn cells(&self) -> &[Point] {
        &self.cells
    }
}

impl Tiling {
    /// The pieces, in the order in which they were given.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Pieces may be rotated in space, which turns a flat one over but does not mirror a solid one.
    pub fn new(board: Board, pieces: Vec<Piece>) -> Result<Self, Error> {
        let mut names = HashSet::new();
        if let Some(piece) = pieces.iter().find(|piece| !names.insert(&piece.name)) {
            refuse!("two pieces are named `{}`", piece.name);
        }
        let fits = |turn: &Shape| turn.is_flat() || !board.is_flat();
        let turns = pieces
            .iter()
            .map(|piece| piece.shape.turns(false).into_iter().filter(fits).collect())
            .collect();
        Self { board, pieces, turns, spare: 0, placed: Vec::new() }.with_placed()
    }

    /// Keeps flat pieces on a flat board from being turned over.
    pub fn one_sided(self) -> Result<Self, Error> {
        if !self.board.is_flat() || self.pieces.iter().any(|piece| !piece.shape.is_flat()) {
            refuse!("only flat pieces on a flat board can be one-sided; solids are never mirrored");
        }
        let turns = self.pieces.iter().map(|piece| piece.shape.turns(true)).collect();
        Self { turns, ..self }.with_placed()
    }

    /// Lets up to `cells` cells stay empty, wherever they are, besides those that the board marks.
    #[must_use]
    pub fn with_spare_cells(self, cells: u32) -> Self {
        Self { spare: cells.min(MAX_CELLS as u32), ..self }
    }

    /// Every way to put one piece on the board, as its cells.
    fn positions(
        &self,
        piece: usize,
    ) -> impl Iterator<Item = impl ExactSizeIterator<Item = Point> + Clone> {
        self.turns[piece].iter().flat_map(move |turn| {
            let points = turn.points();
            let at = move |first: Point| {
                move |point: &Point| {
                    [0, 1, 2].map(|axis| first[axis].saturating_add(point[axis] - points[0][axis]))
                }
            };
            // What was in the way of the last position is most likely in the way of the next.
            let mut obstacle = None;
            let fits = move |&first: &Point| {
                let is_missing = |&cell: &Point| self.board.place(cell).is_none();
                if obstacle.is_none_or(|it| points.binary_search_by_key(&it, at(first)).is_err()) {
                    obstacle = points.iter().rev().map(at(first)).find(is_missing);
                }
                obstacle.is_none()
            };
            let firsts = self.board.cells().map(|(first, _)| first).filter(fits);
            firsts.map(move |first| points.iter().map(at(first)))
        })
    }

    fn placements(&self, piece: usize) -> impl Iterator<Item = Placement> {
        self.positions(piece).map(move |cells| Placement { piece, cells: cells.collect() })
    }

    fn has_too_many_placements(&self) -> bool {
        let mut cells = 0;
        (0..self.pieces.len()).flat_map(|piece| self.positions(piece)).any(|position| {
            cells += position.len();
            cells > MAX_PLACEMENT_CELLS
        })
    }

    /// The fewest and the most cells that the pieces cover.
    fn areas(&self) -> (u64, u64) {
        let area = |copies: fn(&Piece) -> u32| {
            let areas = self
                .pieces
                .iter()
                .map(|piece| u64::from(copies(piece)) * piece.shape.points().len() as u64);
            areas.fold(0, u64::saturating_add)
        };
        (area(|piece| *piece.copies.start()), area(|piece| *piece.copies.end()))
    }

    fn count_cells(&self, kind: Site) -> u64 {
        self.board.cells().filter(|&(_, site)| site == kind).count() as u64
    }
}

impl Model for Tiling {
    type Move = Move;
    /// The placements, in the reading order of their first cells.
    type Solution = Vec<Placement>;

    fn encode(&self) -> Result<Problem<Move>, Error> {
        if self.has_too_many_placements() {
            refuse!(
                "the pieces' placements would cover more than {MAX_PLACEMENT_CELLS} cells in all, which is the limit"
            );
        }
        let mut builder = Builder::new();
        let mut cells: Vec<Option<ItemId>> = vec![None; self.board.span()];
        let place = |point| self.board.place(point).expect("the point is a cell");
        for (point, site) in self.board.cells() {
            let covers = u32::from(site == Site::Required)..=1;
            cells[place(point)] = Some(builder.primary_within(self.board.name(point), covers)?);
        }
        for (index, piece) in self.pieces.iter().enumerate() {
            let limited = piece.copies != Piece::ANY_NUMBER;
            let name = format!("piece-{}", piece.name);
            let item =
                limited.then(|| builder.primary_within(name, piece.copies.clone())).transpose()?;
            for placement in self.placements(index) {
                let covered = placement.cells.iter().filter_map(|&point| cells[place(point)]);
                builder.option(Move::Place(placement.clone()), item.into_iter().chain(covered))?;
            }
        }
        if self.spare > 0 {
            // Where the pieces fix the number of empty cells, the search may as well know it.
            let unfilled = self.count_cells(Site::Required).saturating_sub(self.areas().1);
            let spare = builder
                .primary_within("spare", unfilled.min(self.spare.into()) as u32..=self.spare)?;
            for (point, _) in self.board.cells().filter(|&(_, site)| site == Site::Required) {
                builder
                    .option(Move::Leave(point), cells[place(point)].into_iter().chain([spare]))?;
            }
        }
        Ok(builder.build())
    }

    fn clues(&self) -> Subproblem {
        self.placed_options()
    }

    fn draw_unsolved(&self) -> Option<Drawing> {
        Some(self.drawing())
    }

    fn contradiction(&self) -> Option<String> {
        let required = self.count_cells(Site::Required);
        let (fewest, most) = (
            required.saturating_sub(self.spare.into()),
            required + self.count_cells(Site::Optional),
        );
        let (least_area, most_area) = self.areas();
        let varying = self.pieces.iter().filter(|piece| piece.copies.start() < piece.copies.end());
        let step = varying
            .fold(0, |step: u64, piece| step.gcd(&(piece.shape.points().len() as u64)))
            .max(1);
        if least_area > most {
            Some(format!("the pieces cover at least {least_area} cells, and the board has {most}"))
        } else if most_area < fewest {
            Some(format!(
                "the pieces cover at most {most_area} cells, and the board needs {fewest} covered"
            ))
        } else if least_area + fewest.saturating_sub(least_area).next_multiple_of(step) > most {
            Some(format!(
                "the pieces cover cells in steps of {step} from {least_area}, and the board has {most}"
            ))
        } else {
            None
        }
    }

    fn symmetries(&self) -> Result<Vec<Symmetry<'_, Move>>, Error> {
        Ok(self.motions())
    }

    fn board(&self) -> Option<Drawing> {
        Some(self.draw(&Vec::new()))
    }

    fn footprint(&self, step: &Move) -> Option<Footprint> {
        let (place, title, points) = match step {
            Move::Leave(point) => (usize::MAX, "empty".into(), std::slice::from_ref(point)),
            Move::Place(Placement { piece, cells }) if self.pieces.len() > 1 => {
                (*piece, format!("piece {}", self.pieces[*piece].name), &cells[..])
            }
            // The only piece covers every cell in every tiling, so its turns are mapped apart.
            Move::Place(Placement { cells, .. }) => {
                let turn = self.turns[0].binary_search(&Shape::new(cells.iter().copied())?).ok()?;
                (
                    turn,
                    format!("piece {} as {}", self.pieces[0].name, self.turns[0][turn]),
                    &cells[..],
                )
            }
        };
        Some(Footprint::new(place, title, points.iter().copied().map(board::square)))
    }

    fn name_move(&self, step: &Move) -> Option<String> {
        Some(self.move_in_words(step))
    }

    fn name_item(&self, name: &str) -> Option<String> {
        Some(words::item_in_words(name))
    }

    fn name_group(&self, names: &[&str]) -> Option<String> {
        self.group_in_words(names)
    }

    fn decode(&self, moves: Vec<Move>) -> Vec<Placement> {
        let placed = |step| if let Move::Place(placement) = step { Some(placement) } else { None };
        let mut placements: Vec<Placement> = moves.into_iter().filter_map(placed).collect();
        placements.sort_by_key(|placement| placement.cells[0]);
        placements
    }

    fn check(&self, placements: &Vec<Placement>) -> Result<(), String> {
        let mut covered = vec![false; self.board.span()];
        let mut copies = vec![0; self.pieces.len()];
        for Placement { piece, cells } in placements {
            let turns = self.turns.get(*piece).ok_or("a piece is not in the set")?;
            if !Shape::new(cells.iter().copied()).is_some_and(|shape| turns.contains(&shape)) {
                return Err(format!("piece `{}` has the wrong shape", self.pieces[*piece].name));
            }
            copies[*piece] += 1;
            for &cell in cells {
                let place = self.board.place(cell).ok_or("a piece is off the board")?;
                if std::mem::replace(&mut covered[place], true) {
                    return Err(format!("two pieces cover {}", self.board.name(cell)));
                }
            }
        }
        if let Some((piece, copies)) =
            self.pieces.iter().zip(copies).find(|(piece, copies)| !piece.copies.contains(copies))
        {
            return Err(format!("piece `{}` is used {copies} times", piece.name));
        }
        let all =
            HashSet::<&Placement>::from_iter(placements.iter().filter(|_| !self.placed.is_empty()));
        if let Some(moved) = self.placed.iter().find(|it| !all.contains(it)) {
            return Err(format!(
                "the piece at {} is not in its place",
                self.board.name(moved.cells[0])
            ));
        }
        let is_bare = |&(point, site): &(Point, Site)| {
            site == Site::Required && self.board.place(point).is_some_and(|place| !covered[place])
        };
        let bare = self.board.cells().filter(is_bare).nth(self.spare as usize);
        bare.map_or(Ok(()), |(point, _)| Err(format!("{} is not covered", self.board.name(point))))
    }

    fn draw(&self, placements: &Vec<Placement>) -> Drawing {
        let mut squares = vec![Square::empty(); self.board.span()];
        let mut copies = vec![0; self.pieces.len()];
        for (index, placement) in placements.iter().enumerate() {
            let piece = &self.pieces[placement.piece];
            copies[placement.piece] += 1;
            // Copies are numbered, or the text would not show where one ends and the next begins.
            let (name, colour): (Arc<str>, usize) = match *piece.copies.end() {
                1 => (piece.name.as_str().into(), placement.piece),
                _ => (
                    format!("{}:{}", piece.name, copies[placement.piece]).into(),
                    if self.pieces.len() == 1 { index } else { placement.piece },
                ),
            };
            for place in placement.cells.iter().filter_map(|&cell| self.board.place(cell)) {
                squares[place] = Square::name(Arc::clone(&name)).coloured(colour).in_piece(index);
            }
        }
        let [layers, rows, columns] = self.board.size;
        let square = |layer, cell| {
            self.board
                .place(board::point(layer, cell))
                .map_or(Square::hole(), |place| squares[place].clone())
        };
        Drawing::layers(
            (0..layers)
                .map(|layer| Table::from_fn(rows, columns, |cell| square(layer, cell)))
                .collect(),
        )
    }
}
