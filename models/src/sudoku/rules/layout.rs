//! The grid that some rules fall on, and whether they fit it.

use std::collections::BTreeSet;

use super::syntax::Places;
use super::{Meaning, Place, Rule, Rules};
use crate::{BoxShape, Cell, Table};

pub(in crate::sudoku) struct Layout<'a> {
    pub(in crate::sudoku) shape: BoxShape,
    pub(in crate::sudoku) has_boxes: bool,
    /// The regions that replace the boxes.
    pub(in crate::sudoku) letters: Option<&'a Table<char>>,
    rules: &'a Rules,
}

impl<'a> Layout<'a> {
    pub(in crate::sudoku) fn new(shape: BoxShape, rules: &'a Rules) -> Self {
        let has_boxes = !rules.0.iter().any(|it| matches!(it.kind.meaning, Meaning::Boxes));
        Self { shape, has_boxes, letters: rules.letters().next(), rules }
    }

    pub(in crate::sudoku) fn side(&self) -> usize {
        self.shape.side()
    }

    /// The number of a cell's box or region, if the grid has those.
    pub(super) fn region_of(&self, cell: Cell) -> Option<usize> {
        let region = self.letters.map(|letters| letters[cell] as usize);
        region.or_else(|| self.has_boxes.then(|| self.shape.box_of(cell)))
    }

    pub(in crate::sudoku) fn cells_where(&self, has: impl Fn(Cell) -> bool) -> Vec<Cell> {
        self.shape.cells().filter(|&cell| has(cell)).collect()
    }

    /// Each two cells that are one of some steps apart, in reading order. The steps go down or right.
    pub(super) fn pairs(&self, steps: &[(isize, isize)]) -> Vec<Vec<Cell>> {
        let pairs = self.shape.cells().flat_map(|cell| {
            steps.iter().filter_map(move |&step| Some(vec![cell, self.moved(cell, step)?]))
        });
        pairs.collect()
    }

    /// The cell that is so many rows and columns further, if the grid has it.
    pub(in crate::sudoku) fn moved(
        &self,
        cell: Cell,
        (down, right): (isize, isize),
    ) -> Option<Cell> {
        let add = |line: usize, step| line.checked_add_signed(step).filter(|&it| it < self.side());
        Some(Cell { row: add(cell.row, down)?, column: add(cell.column, right)? })
    }

    /// The cells from one to the edge, in steps.
    pub(in crate::sudoku) fn ray(&self, first: Cell, step: (isize, isize)) -> Vec<Cell> {
        std::iter::successors(Some(first), |&cell| self.moved(cell, step)).collect()
    }

    /// A rule's scopes, without those that other rules exempt.
    pub(in crate::sudoku) fn scopes(&self, rule: &Rule) -> Vec<Vec<Cell>> {
        let mut scopes = (rule.kind.scopes)(rule, self);
        if !rule.kind.exceptions.is_empty() {
            let marks =
                self.rules.0.iter().filter(|it| rule.kind.exceptions.contains(&it.kind.name));
            let exempt = BTreeSet::from_iter(marks.map(|it| BTreeSet::from_iter(it.cells())));
            scopes.retain(|cells| !exempt.contains(&BTreeSet::from_iter(cells)));
        }
        scopes
    }

    /// Checks that a rule can apply to this grid. `Err` is the rest of a sentence about the rule.
    pub(in crate::sudoku) fn check(&self, rule: &Rule) -> Result<(), String> {
        let (side, places) = (self.side(), rule.kind.syntax.places);
        let outside =
            |what: String| Err(format!("has {what}, which is outside a {side}x{side} grid"));
        if let Some(cell) = rule.cells().iter().find(|cell| cell.row.max(cell.column) >= side) {
            return outside(cell.to_string());
        }
        places.check(rule.cells())?;
        let is_foreign = |digit: &&u32| !(1..=side).contains(&(**digit as usize));
        match (places, &rule.place, rule.cells()) {
            (_, &Place::Row(row), _) if row >= side => outside(format!("row {}", row + 1)),
            (_, &Place::Column(column), _) if column >= side => {
                outside(format!("column {}", column + 1))
            }
            (_, Place::Letters(letters), _) => self.check_letters(letters),
            (Places::Cell | Places::Square, ..)
                if let Some(digit) = rule.numbers.iter().find(is_foreign) =>
            {
                Err(format!(
                    "has {digit}, and the digits are 1 to {side}; put spaces between digits"
                ))
            }
            (Places::Square, _, &[corner]) if self.moved(corner, (1, 1)).is_none() => {
                Err(format!("has {corner}, which is the top left of no 2x2 square"))
            }
            (Places::Ends, _, &[from, to]) => {
                let apart = [from.row.abs_diff(to.row), from.column.abs_diff(to.column)];
                let are_ends = apart == [0, side - 1] || apart == [side - 1, 0];
                are_ends.then_some(()).ok_or(format!(
                    "has {from} and {to}, which are not the two ends of a row or a column"
                ))
            }
            _ => (rule.kind.fits)(self).map_err(String::from),
        }
    }

    fn check_letters(&self, letters: &Table<char>) -> Result<(), String> {
        let (rows, columns, side) = (letters.rows(), letters.columns(), self.side());
        if (rows, columns) != (side, side) {
            Err(format!("is for a {rows}x{columns} grid, and this is {side}x{side}"))
        } else if self.letters != Some(letters) {
            Err("differs from the puzzle's other regions; write further regions as cages without a sum".into())
        } else {
            check_regions(letters).map_err(|fault| format!("is faulty: {fault}"))
        }
    }
}

/// Checks that each region has as many cells as a row.
pub(in crate::sudoku) fn check_regions(letters: &Table<char>) -> Result<(), String> {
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
