//! Puzzles that differ only by relabelling, by the order of bands, stacks and the lines in them, and
//! with square boxes by transposing.

mod lanes;
mod minlex;
mod opening;
mod partial;

use std::cell::RefCell;

use quadrille_engine::{BigUint, Instructions};

use super::Sudoku;
use super::maps::{cell_maps, factorial, line_orders};
use crate::error::refuse;
use crate::{Error, Table};
use minlex::{MAX_MAPS, MinlexSearch};
use partial::{MAX_SIDE, NEW, Orientations, PartialMap};

/// The most orders of the rows, or of the columns, of a grid that has a canonical form.
const MAX_ORDERS: u64 = 100_000;

thread_local! {
    /// Its buffers serve one puzzle after another.
    static SEARCH: RefCell<MinlexSearch> = RefCell::default();
}

/// A map of one puzzle onto another. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mapping {
    /// Whether the first is transposed before the rest is done.
    pub transposes: bool,
    /// For each row of the second, the row of the first that it comes from.
    pub rows: Vec<usize>,
    /// The same for the columns.
    pub columns: Vec<usize>,
    /// What each number of the first becomes, starting with 1.
    pub numbers: Vec<u32>,
}

/// The maps that keep a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Automorphisms {
    /// How many they are, with the one that changes nothing.
    pub count: BigUint,
    /// How many different puzzles all maps make of it.
    pub class_size: BigUint,
}

impl Sudoku {
    /// A full grid, relabelled so that its first row is in order, with the rows of each band and then the
    /// bands sorted by their first cells. Equivalent grids may still differ.
    pub fn normalized(&self) -> Result<Self, Error> {
        self.classic_and_sound()?;
        if let Some((cell, _)) = self.givens.iter().find(|&(_, &given)| given == 0) {
            refuse!(
                "only a full grid can be normalised, and {cell} is empty; `canon` takes any puzzle"
            );
        }
        let mut labels = vec![0; self.side() + 1];
        (1..).zip(self.givens.row(0)).for_each(|(label, &number)| labels[number as usize] = label);
        let row = |row: &[u32]| Vec::from_iter(row.iter().map(|&number| labels[number as usize]));
        let rows: Vec<Vec<u32>> = self.givens.values().chunks(self.side()).map(row).collect();
        let mut bands: Vec<Vec<Vec<u32>>> = rows.chunks(self.shape.rows()).map(Vec::from).collect();
        bands.iter_mut().for_each(|band| band.sort());
        bands.sort();
        Ok(self.with_givens(Table::from_values(self.side(), bands.concat().concat())))
    }

    /// The equivalent puzzle whose cells make the least string, where a blank sorts first. It
    /// keeps its symbols, so compare two by their [givens](Self::givens).
    pub fn canonical(&self) -> Result<Self, Error> {
        let (side, orientations) = (self.side(), self.orientations()?);
        let values = self.with_maps(&orientations, |search| {
            // Copying whole padded rows over each other is quicker than copying parts of them.
            let mut values = vec![0; side * side + 16];
            for (place, row) in search.least[..side].iter().enumerate() {
                let padded = values[place * side..][..16].iter_mut();
                padded.zip(row).for_each(|(value, &label)| *value = label.into());
            }
            values.truncate(side * side);
            values
        })?;
        Ok(self.with_givens(Table::from_values(side, values)))
    }

    /// A map of this puzzle onto another, if they are equivalent.
    pub fn mapping_to(&self, other: &Self) -> Result<Option<Mapping>, Error> {
        if self.shape != other.shape || self.canonical()?.givens != other.canonical()?.givens {
            return Ok(None);
        }
        let map = |puzzle: &Self| {
            puzzle.with_maps(&puzzle.orientations()?, |search| {
                let (mut map, mut unused) = (search.maps[0], search.labels + 1..);
                let new = map.labels[1..=self.side()].iter_mut().filter(|label| **label == NEW);
                new.zip(&mut unused).for_each(|(label, next)| *label = next);
                map
            })
        };
        let (from, to): (PartialMap, PartialMap) = (map(self)?, map(other)?);
        let matched = |from: &[u8], to: &[u8]| -> Vec<usize> {
            let place = |line| {
                to.iter().position(|&it| usize::from(it) == line).expect("it is a permutation")
            };
            (0..self.side()).map(|line| from[place(line)].into()).collect()
        };
        let mut lines = [matched(&from.rows(), &to.rows()), matched(&from.columns, &to.columns)];
        lines.rotate_left(to.orientation.into());
        let [rows, columns] = lines;
        let number = |label: &u8| {
            to.labels[1..].iter().position(|it| it == label).expect("each has a label") as u32 + 1
        };
        let numbers = from.labels[1..=self.side()].iter().map(number).collect();
        Ok(Some(Mapping { transposes: from.orientation != to.orientation, rows, columns, numbers }))
    }

    /// The maps that keep the puzzle, among those that keep its rules.
    pub fn automorphisms(&self) -> Result<Automorphisms, Error> {
        let (shape, side) = (self.shape, self.side());
        let by_frames = self.orientations().and_then(|orientations| {
            self.with_maps(&orientations, |search| {
                let ties = search.tied[..shape.rows()].iter().map(|&tied| tied.into());
                let free = ties.chain([search.tied_stacks, side - usize::from(search.labels)]);
                free.map(factorial).product::<BigUint>() * search.maps.len()
            })
        });
        let count =
            by_frames.or_else(|_| self.line_graph().symmetries().map(|(_, order)| order))?;
        let all = match self.variant {
            None => cell_maps(shape) * factorial(side),
            Some(_) => {
                Self { variant: self.variant.clone(), ..Self::empty(shape) }
                    .line_graph()
                    .symmetries()?
                    .1
            }
        };
        Ok(Automorphisms { class_size: all / &count, count })
    }

    fn classic_and_sound(&self) -> Result<(), Error> {
        if self.variant.is_some() {
            refuse!(
                "moving rows and columns breaks the rules of a variant, so this takes classic puzzles only"
            );
        }
        self.refuse_pencil_marks("has no such form")?;
        self.shape
            .clash(&self.givens)
            .map_or(Ok(()), |clash| refuse!("this is not a Sudoku: {clash}"))
    }

    fn orientations(&self) -> Result<Orientations, Error> {
        self.classic_and_sound()?;
        let (side, rows, columns) = (self.side(), self.shape.rows(), self.shape.columns());
        let is_small = |size, count| line_orders(size, count) <= MAX_ORDERS.into();
        if (rows, columns) != (3, 3)
            && !(side <= MAX_SIDE && is_small(rows, columns) && is_small(columns, rows))
        {
            refuse!(
                "boxes of {} are too large for a canonical form: the limits are 3x4, 2x5 and 1x8",
                self.shape
            );
        }
        let givens = self.givens.values();
        // A constant side unrolls the loops.
        Ok(if side == 9 { faces_of(givens, 9) } else { faces_of(givens, side) })
    }

    fn with_maps<T>(
        &self,
        orientations: &Orientations,
        read: impl FnOnce(&MinlexSearch) -> T,
    ) -> Result<T, Error> {
        SEARCH.with_borrow_mut(|search| {
            if !search.run(
                Instructions::Best.level(),
                self.shape,
                orientations,
                !self.givens.values().contains(&0),
            ) {
                refuse!(
                    "the puzzle has more than {MAX_MAPS} equally good starts, which is the limit"
                );
            }
            Ok(read(search))
        })
    }
}

#[inline(always)]
fn faces_of(givens: &[u32], side: usize) -> Orientations {
    let (mut orientations, givens) = ([[[0; 16]; MAX_SIDE]; 2], &givens[..side * side]);
    for row in 0..side {
        for column in 0..side {
            let given = givens[row * side + column] as u8;
            (orientations[0][row][column], orientations[1][column][row]) = (given, given);
        }
    }
    orientations
}
