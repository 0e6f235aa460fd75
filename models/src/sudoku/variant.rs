//! The rules as they fall on a grid of some shape: its houses, and the other cells that must differ.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::{Cage, Rules, Sudoku};
use crate::error::refuse;
use crate::{BoxShape, Cell, Error, Table};

/// Cells that have each number once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct House {
    pub(super) kind: HouseKind,
    /// Among those of its kind, from 1.
    pub(super) number: usize,
    pub(super) cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum HouseKind {
    Row,
    Column,
    Box,
    Region(char),
    Diagonal,
    Window,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub(super) rules: Rules,
    /// All of them: rows, columns, boxes or regions, and then the others.
    pub(super) houses: Vec<House>,
    /// The cells that must differ although they share no house.
    pub(super) pairs: Vec<[Cell; 2]>,
}

impl Variant {
    /// None for the classic rules.
    pub(super) fn new(shape: BoxShape, rules: &Rules) -> Result<Option<Arc<Self>>, Error> {
        if *rules == Rules::new() {
            return Ok(None);
        }
        let side = shape.side();
        if rules.windoku && (shape.rows() != shape.columns() || side < 4) {
            refuse!("windoku needs square boxes, and these are {shape}");
        }
        if let Some(letters) = &rules.regions {
            if (letters.rows(), letters.columns()) != (side, side) {
                let (rows, columns) = (letters.rows(), letters.columns());
                refuse!(
                    "the regions are those of a {rows}x{columns} grid, and this is {side}x{side}"
                );
            }
            check_regions(letters).map_err(Error::Invalid)?;
        }
        for (number, cage) in (1..).zip(&rules.cages) {
            cage.fits(side).map_err(|fault| Error::Invalid(format!("cage {number} {fault}")))?;
        }
        let houses = houses(shape, rules);
        let is_pair = |[one, other]: &[Cell; 2]| {
            let apart = (one.row.abs_diff(other.row), one.column.abs_diff(other.column));
            let is_near = (rules.anti_king && apart == (1, 1))
                || (rules.anti_knight && apart.0 * apart.1 == 2);
            is_near && !houses.iter().any(|it| it.cells.contains(one) && it.cells.contains(other))
        };
        let later =
            |one| shape.cells().filter(move |&other| one < other).map(move |other| [one, other]);
        let pairs = shape.cells().flat_map(later).filter(is_pair).collect();
        Ok(Some(Arc::new(Self { rules: rules.clone(), houses, pairs })))
    }
}

/// Checks that each region has as many cells as a row.
pub(super) fn check_regions(letters: &Table<char>) -> Result<(), String> {
    let size = |letter| letters.values().iter().filter(|&&other| other == letter).count();
    let wrong = letters.iter().find(|&(_, &letter)| size(letter) != letters.rows());
    wrong.map_or(Ok(()), |(cell, &letter)| {
        Err(format!(
            "region `{letter}`, at {cell}, has {} cells and needs {}",
            size(letter),
            letters.rows()
        ))
    })
}

impl Cage {
    /// `Err` is the rest of a sentence about the cage.
    pub(super) fn fits(&self, side: usize) -> Result<(), String> {
        if let Some(cell) = self.cells.iter().find(|cell| cell.row.max(cell.column) >= side) {
            return Err(format!("has {cell}, which is outside a {side}x{side} grid"));
        }
        match self.cells.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(format!("has {} twice", pair[0])),
            None if self.cells.is_empty() => Err("has no cell".into()),
            None => Ok(()),
        }
    }
}

fn houses(shape: BoxShape, rules: &Rules) -> Vec<House> {
    let (side, mut houses) = (shape.side(), Vec::new());
    let mut add = |kind, place: usize, has: &dyn Fn(Cell) -> bool| {
        let cells = shape.cells().filter(|&cell| has(cell)).collect();
        houses.push(House { kind, number: place + 1, cells });
    };
    (0..side).for_each(|row| add(HouseKind::Row, row, &|cell| cell.row == row));
    (0..side).for_each(|column| add(HouseKind::Column, column, &|cell| cell.column == column));
    if let Some(letters) = &rules.regions {
        let mut sorted = letters.values().to_vec();
        sorted.sort_unstable();
        for (place, &letter) in sorted.iter().step_by(side).enumerate() {
            add(HouseKind::Region(letter), place, &|cell| letters[cell] == letter);
        }
    } else {
        (0..side).for_each(|place| add(HouseKind::Box, place, &|cell| shape.box_of(cell) == place));
    }
    if rules.diagonal {
        add(HouseKind::Diagonal, 0, &|cell| cell.row == cell.column);
        add(HouseKind::Diagonal, 1, &|cell| cell.row + cell.column == side - 1);
    }
    let across = if rules.windoku { shape.rows() - 1 } else { 0 };
    let stripe = |line: usize| (!line.is_multiple_of(across + 2)).then_some(line / (across + 2));
    for (place, window) in Cell::all(across, across).enumerate() {
        let own = (Some(window.row), Some(window.column));
        add(HouseKind::Window, place, &|cell| (stripe(cell.row), stripe(cell.column)) == own);
    }
    houses
}

impl Sudoku {
    pub(super) fn houses(&self) -> Vec<House> {
        let classic = || houses(self.shape, &Rules::new());
        self.variant.as_ref().map_or_else(classic, |variant| variant.houses.clone())
    }

    pub(super) fn pairs(&self) -> &[[Cell; 2]] {
        self.variant.as_ref().map_or(&[], |variant| &variant.pairs)
    }

    /// For each cell, the others that may not have its number.
    pub(super) fn peers(&self) -> Table<Vec<Cell>> {
        let (houses, mut peers) = (self.houses(), self.givens.map(|_, _| BTreeSet::<Cell>::new()));
        let groups = houses
            .iter()
            .map(|house| &house.cells[..])
            .chain(self.pairs().iter().map(|it| &it[..]));
        let cages = self.cages().iter().map(|cage| &cage.cells[..]);
        for cells in groups.chain(cages).collect::<BTreeSet<&[Cell]>>() {
            cells
                .iter()
                .for_each(|&cell| peers[cell].extend(cells.iter().filter(|&&it| it != cell)));
        }
        peers.map(|_, own| own.iter().copied().collect())
    }

    pub(super) fn cages(&self) -> &[Cage] {
        self.variant.as_ref().map_or(&[], |variant| &variant.rules.cages)
    }
}

impl House {
    /// How the names of its items start, as in `r1#5`.
    pub(super) fn prefix(&self) -> String {
        let letter = match self.kind {
            HouseKind::Row => 'r',
            HouseKind::Column => 'c',
            HouseKind::Box => 'b',
            HouseKind::Region(_) => 'j',
            HouseKind::Diagonal => 'd',
            HouseKind::Window => 'w',
        };
        format!("{letter}{}", self.number)
    }
}

impl fmt::Display for House {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.kind, self.number) {
            (HouseKind::Row, number) => write!(f, "row {number}"),
            (HouseKind::Column, number) => write!(f, "column {number}"),
            (HouseKind::Box, number) => write!(f, "box {number}"),
            (HouseKind::Region(letter), _) => write!(f, "region {letter}"),
            (HouseKind::Diagonal, 1) => f.write_str("the falling diagonal"),
            (HouseKind::Diagonal, _) => f.write_str("the rising diagonal"),
            (HouseKind::Window, number) => write!(f, "window {number}"),
        }
    }
}
