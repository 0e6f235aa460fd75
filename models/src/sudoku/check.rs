//! The rules, applied to a grid that is full or partly filled.

use super::numbers::can_total;
use super::rules::Meaning;
use super::variant::{Group, Variant};
use super::{Move, Sudoku, bit};
use crate::{BoxShape, Cell, Table, phrases};

impl Sudoku {
    /// Checks that a grid is full, has the givens and keeps the rules.
    pub(super) fn check_solution(&self, grid: &Table<u32>) -> Result<(), String> {
        // Batches have the classic rules, and loops of a fixed length are quickest.
        let is_classic = self.shape == BoxShape::CLASSIC
            && self.variant.is_none()
            && self.candidates.is_none()
            && grid.rows() == 9;
        if let Some((own, givens)) = grid.values().as_array().zip(self.givens.values().as_array())
            && is_classic
            && has_givens(own, givens)
            && has_each_digit(own)
        {
            return Ok(());
        }
        grid.keeps(&self.givens)?;
        grid.within(1, self.side())?;
        self.fault(grid).map_or(Ok(()), Err)
    }

    /// Names a rule that the numbers of a grid break. None of them may be above the side.
    pub(super) fn fault(&self, grid: &Table<u32>) -> Option<String> {
        let unmarked = self.candidates.as_ref().and_then(|candidates| {
            grid.numbers().find(|&(cell, number)| candidates[cell] & bit(number) == 0)
        });
        if let Some((cell, number)) = unmarked {
            return Some(format!("{} is not a candidate of {cell}", self.symbols.of(number)));
        }
        let Some(variant) = &self.variant else { return self.shape.clash(grid) };
        for house in &variant.houses {
            if let Some((first, second)) = repeat(grid, &house.cells) {
                return Some(format!("{first} and {second} hold the same symbol in {house}"));
            }
        }
        if let Some([one, other]) = variant.pairs.iter().find(|pair| repeat(grid, *pair).is_some())
        {
            let piece = if one.row.abs_diff(other.row) == one.column.abs_diff(other.column) {
                "king"
            } else {
                "knight"
            };
            return Some(format!("{one} and {other} hold the same symbol a {piece}'s move apart"));
        }
        let in_group = |group: &Group| {
            let name = &group.name;
            if let Some((first, second)) = repeat(grid, &group.cells) {
                return Some(format!("{first} and {second} hold the same symbol in {name}"));
            }
            let (sum, total) =
                (group.sum()?, group.cells.iter().map(|&cell| grid[cell]).sum::<u32>());
            let is_full = group.cells.iter().all(|&cell| grid[cell] != 0);
            (if is_full { total != sum } else { total >= sum })
                .then(|| format!("{name} needs the sum {sum}, and its numbers total {total}"))
        };
        variant.groups.iter().find_map(in_group).or_else(|| self.broken_rule(variant, grid))
    }

    /// Applies each rule's own check to those of its scopes that are full.
    fn broken_rule(&self, variant: &Variant, grid: &Table<u32>) -> Option<String> {
        let (layout, mut digits) = (variant.layout(), Vec::new());
        let broken = variant.scopes(&layout).find(|&scope| {
            digits.clear();
            digits.extend(scope.cells.iter().map(|&cell| grid[cell]));
            match scope.rule.kind.meaning {
                Meaning::Distinct { check, .. } | Meaning::Constraint { check, .. } => {
                    !digits.contains(&0) && !check(scope, &digits)
                }
                Meaning::Boxes | Meaning::House(_) | Meaning::Apart => false,
            }
        })?;
        let placed =
            broken.cells.iter().map(|&cell| self.move_in_words(Move::Place(cell, grid[cell])));
        Some(format!(
            "{} is broken by {}",
            broken.rule.subject(),
            phrases::list(placed.flatten(), "and")
        ))
    }

    /// Names a cell or a cage that nothing could satisfy.
    pub(super) fn hopeless_rule(&self) -> Option<String> {
        let bare = self.candidates.as_ref().and_then(|all| all.iter().find(|&(_, &own)| own == 0));
        let hopeless = |group: &Group| {
            let (cells, name) = (group.cells.len(), &group.name);
            match group.sum() {
                Some(sum) => (!can_total(cells as u32, sum, self.side() as u32))
                    .then(|| format!("no {cells} different numbers have the sum {sum} of {name}")),
                None => (cells > self.side())
                    .then(|| format!("{name} has more cells than there are digits")),
            }
        };
        bare.map(|(cell, _)| format!("{cell} has no candidate"))
            .or_else(|| self.groups().iter().find_map(hopeless))
    }
}

/// Whether a grid has only the digits 1 to 9, and has the givens.
fn has_givens(numbers: &[u32; 81], givens: &[u32; 81]) -> bool {
    let is_right =
        |(&own, &given): (&u32, &u32)| (own.wrapping_sub(1) < 9) & ((given == 0) | (given == own));
    numbers.iter().zip(givens).fold(true, |all, it| all & is_right(it))
}

/// Whether each row, column and box of a grid with the digits 1 to 9 has them all.
///
/// Nine powers of two total 2 + 4 + ... + 512 only if they are those. As floats, they are made by a shift
/// that is the same for all cells, which every vector unit has.
fn has_each_digit(numbers: &[u32; 81]) -> bool {
    const TOTAL: f32 = 1022.0;
    let sum = |powers: &[f32]| powers[0] + powers[1] + powers[2];
    let (mut powers, mut columns, mut is_sound) = ([0.0; 81], [0.0; 9], true);
    for (power, &number) in powers.iter_mut().zip(numbers) {
        *power = f32::from_bits((number + 127) << 23);
    }
    for band in powers.as_chunks::<27>().0 {
        let mut in_band = [0.0; 9];
        for column in 0..9 {
            in_band[column] = band[column] + band[9 + column] + band[18 + column];
            columns[column] += in_band[column];
        }
        for place in 0..3 {
            let (row, in_box) = (&band[9 * place..], sum(&in_band[3 * place..]));
            is_sound &= (in_box == TOTAL) & (sum(row) + sum(&row[3..]) + sum(&row[6..]) == TOTAL);
        }
    }
    columns.iter().fold(is_sound, |all, &total| all & (total == TOTAL))
}

/// The first two of some cells that have the same number.
fn repeat(grid: &Table<u32>, cells: &[Cell]) -> Option<(Cell, Cell)> {
    let mut seen = 0;
    let &second = cells.iter().find(|&&cell| {
        let (own, before) = (bit(grid[cell]), seen);
        seen |= own;
        before & own != 0
    })?;
    Some((*cells.iter().find(|&&cell| grid[cell] == grid[second])?, second))
}
