//! A Sudoku as exact cover.
//!
//! The primary items are the cells, and then each number in each house. Two cells that must differ
//! share a secondary item for each number. A cage has an item for each number, which one of its cells
//! covers, or else the cage's own option: that picks a set with the right sum, and covers the rest.
//! The modelling kit compiles all other rules, and its items and options come last.

use quadrille_engine::{Builder, ItemId, Problem, Use};

use super::numbers::can_total;
use super::rules::Sets;
use super::variant::Group;
use super::{Move, Numbers, Sudoku, bit};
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
    let mut groups = Vec::new();
    for (name, group) in (1..).zip(puzzle.groups()) {
        let own = (group.sets != Sets::Any).then(|| builder.primary(format!("k{name}")));
        let (own, mut numbers) = (own.transpose()?, Vec::new());
        for (place, number) in puzzle.numbers().enumerate() {
            let name = format!("k{name}#{number}");
            numbers.push(if own.is_some() {
                builder.primary(name)
            } else {
                builder.secondary(name)
            }?);
            group.cells.iter().for_each(|&cell| items[cell][place].push(numbers[place]));
        }
        groups.push((own, numbers));
    }
    for &[one, other] in puzzle.pairs() {
        for (place, number) in puzzle.numbers().enumerate() {
            let item = builder.secondary(format!("{one}&{other}#{number}"))?;
            [one, other].into_iter().for_each(|cell| items[cell][place].push(item));
        }
    }
    let variant = puzzle.variant.as_ref().filter(|it| it.has_constraints);
    let kit = variant.map(|it| it.constraints()?.embed(&mut builder)).transpose()?;

    for (cell, lists) in items.iter() {
        for (number, items) in (1..).zip(lists) {
            let further =
                kit.iter().flat_map(|it| it.uses_of_value(puzzle.index(cell), number.into()));
            builder.option(
                Move::Place(cell, number),
                items.iter().copied().map(Use::from).chain(further),
            )?;
        }
    }
    let mut room = MAX_SETS;
    for (place, (group, (own, numbers))) in puzzle.groups().iter().zip(groups).enumerate() {
        let Some(sets) = group.listed_sets(side as u32, room) else {
            refuse!("the cages have more than {MAX_SETS} sets of numbers, which is the limit");
        };
        room -= sets.len();
        for set in sets {
            let absent = (1..).zip(&numbers).filter(|&(number, _)| set & bit(number) == 0);
            builder.option(
                Move::Cage(place, Numbers(set)),
                own.into_iter().chain(absent.map(|(_, &it)| it)),
            )?;
        }
    }
    for (place, uses) in kit.iter().flat_map(|it| it.other_options()).enumerate() {
        builder.option(Move::Tuple(place), uses)?;
    }
    Ok(builder.build())
}

impl Group {
    /// The sets of numbers that need an option, unless there are more than `most`.
    fn listed_sets(&self, greatest: u32, most: usize) -> Option<Vec<u64>> {
        let sum = match &self.sets {
            Sets::WithSum(sum) => *sum,
            Sets::Listed(sets) => return (sets.len() <= most).then(|| sets.clone()),
            Sets::Any => return Some(Vec::new()),
        };
        let mut sets = Vec::new();
        let mut open = vec![(0, self.cells.len() as u32, sum, greatest)];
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
