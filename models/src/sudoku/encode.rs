//! A Sudoku as exact cover.
//!
//! The primary items are the cells, and then each number in each house. Two cells that must differ
//! share a secondary item for each number. A cage has an item for each number, which one of its cells
//! covers, or else the cage's own option: that picks a set with the right sum, and covers the rest.

use quadrille_engine::{Builder, ItemId, Problem};

use super::numbers::can_total;
use super::{Cage, Move, Numbers, Sudoku, bit};
use crate::error::refuse;
use crate::{Error, Table};

/// The most sets of numbers for all cages together.
const MAX_SETS: usize = 1_000_000;

pub(super) fn problem(puzzle: &Sudoku) -> Result<Problem<Move>, Error> {
    let (mut builder, side, houses) = (Builder::new(), puzzle.side(), puzzle.houses());
    let cells = Table::try_from_fn(side, side, |cell| builder.primary(cell.to_string()))?;
    let mut items: Table<Vec<Vec<ItemId>>> = cells.map(|_, &cell| vec![vec![cell]; side]);
    for (place, number) in puzzle.numbers().enumerate() {
        for house in &houses {
            let item = builder.primary(format!("{}#{number}", house.prefix()))?;
            house.cells.iter().for_each(|&cell| items[cell][place].push(item));
        }
    }
    let mut cages = Vec::new();
    for (name, cage) in (1..).zip(puzzle.cages()) {
        let (own, mut numbers) = (builder.primary(format!("k{name}"))?, Vec::new());
        for (place, number) in puzzle.numbers().enumerate() {
            numbers.push(builder.primary(format!("k{name}#{number}"))?);
            cage.cells.iter().for_each(|&cell| items[cell][place].push(numbers[place]));
        }
        cages.push((own, numbers));
    }
    for &[one, other] in puzzle.pairs() {
        for (place, number) in puzzle.numbers().enumerate() {
            let item = builder.secondary(format!("{one}&{other}#{number}"))?;
            [one, other].into_iter().for_each(|cell| items[cell][place].push(item));
        }
    }

    for (cell, lists) in items.iter() {
        for (number, items) in (1..).zip(lists) {
            builder.option(Move::Place(cell, number), items.iter().copied())?;
        }
    }
    let mut room = MAX_SETS;
    for (place, (cage, (own, numbers))) in puzzle.cages().iter().zip(cages).enumerate() {
        let Some(sets) = cage.sets(side as u32, room) else {
            refuse!("the cages have more than {MAX_SETS} sets of numbers, which is the limit");
        };
        room -= sets.len();
        for set in sets {
            let absent = (1..).zip(&numbers).filter(|&(number, _)| set & bit(number) == 0);
            builder.option(
                Move::Cage(place, Numbers(set)),
                [own].into_iter().chain(absent.map(|(_, &it)| it)),
            )?;
        }
    }
    Ok(builder.build())
}

impl Cage {
    /// The sets of numbers that fit it, unless there are more than `most`.
    fn sets(&self, greatest: u32, most: usize) -> Option<Vec<u64>> {
        let mut sets = Vec::new();
        let mut open = vec![(0, self.cells.len() as u32, self.sum, greatest)];
        while let Some((set, count, sum, greatest)) = open.pop() {
            match count {
                _ if !can_total(count, sum, greatest) => {}
                0 if sets.len() == most => return None,
                0 => sets.push(set),
                _ => {
                    open.push((set, count, sum, greatest - 1));
                    let rest = sum.checked_sub(greatest);
                    open.extend(
                        rest.map(|rest| (set | bit(greatest), count - 1, rest, greatest - 1)),
                    );
                }
            }
        }
        Some(sets)
    }
}
