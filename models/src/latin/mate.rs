//! Orthogonal mates, by Parker's two exact covers.
//!
//! A transversal has one cell in each row and column, and each symbol once. A square has a mate
//! exactly when transversals partition it: the mate numbers them.

use std::ops::ControlFlow;

use quadrille_engine::{Budget, Builder, ItemId, Problem, Settings, Solution, Stats, Stop};

use super::{Latin, Pair};
use crate::error::refuse;
use crate::search::nested;
use crate::{Cell, Error, Model, SearchResult, Table};

/// The most transversals that are kept.
const MAX_TRANSVERSALS: u64 = 2_000_000;

impl Latin {
    /// An orthogonal mate of a full square, with 1 to n as its first row, and what the search took.
    ///
    /// A square with the symbols 0 to n - 1 is full too, since its empty cells can only be n.
    pub fn mate(&self, settings: &Settings) -> Result<(SearchResult<Table<u32>>, Stats), Error> {
        let order = self.order();
        if self.givens.rows() != order {
            refuse!("only a square has a mate, and this is {}x{order}", self.givens.rows());
        }
        if let Some(clash) = self.contradiction() {
            refuse!("this is not a Latin square: {clash}");
        }
        let square = self.givens.map(|_, &symbol| if symbol == 0 { order as u32 } else { symbol });
        let has_last = self.givens.values().contains(&(order as u32));
        if let Some((cell, _)) = self.givens.iter().find(|&(_, &symbol)| symbol == 0)
            && (has_last || self.check(&square).is_err())
        {
            refuse!("{cell} is empty, and only a full square has a mate; `solve` completes it");
        }
        let budget = Budget::new(settings);
        let mate = find(&square.map(|_, symbol| symbol - 1), &budget)?;
        let mate = mate.map(|pair| pair.map(|pair| pair.second().map(|_, symbol| symbol + 1)));
        Ok((SearchResult::of(mate), budget.stats()))
    }
}

/// Pairs a square on the symbols 0 to n - 1 with a mate, if it has one.
pub(super) fn find(
    square: &Table<u32>,
    budget: &Budget,
) -> Result<Result<Option<Pair>, Stop>, Error> {
    let order = square.rows();
    let transversals = transversal_problem(square)?;
    let mut partitions = Builder::new();
    let cells = Table::try_from_fn(order, order, |cell| partitions.primary(cell.to_string()))?;
    let mut fault = None;
    let stop =
        nested::for_each(budget, &transversals, MAX_TRANSVERSALS, |transversal: Solution| {
            // The options are in reading order, so this is the column in each row.
            let columns: Box<[u8]> =
                transversals.values(&transversal).map(|cell| cell.column as u8).collect();
            fault = partitions
                .option(columns, transversals.values(&transversal).map(|&cell| cells[cell]))
                .err();
            if fault.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    match (fault, stop) {
        (Some(fault), _) => return Err(fault.into()),
        (_, Some(Stop::SolutionLimit)) => {
            refuse!("the square has over {MAX_TRANSVERSALS} transversals, which is the limit")
        }
        (_, Some(stop)) => return Ok(Err(stop)),
        (None, None) => {}
    }

    let partitions = partitions.build();
    let partition = match nested::first(budget, &partitions) {
        Ok(Some(partition)) => partition,
        other => return Ok(other.map(|_| None)),
    };
    let mut mate = Table::filled(order, order, []);
    for columns in partitions.values(&partition) {
        for (row, &column) in columns.iter().enumerate() {
            mate[Cell { row, column: column.into() }] = columns[0].into();
        }
    }
    Ok(Ok(Some(Pair::checked(square.clone(), mate)?)))
}

fn transversal_problem(square: &Table<u32>) -> Result<Problem<Cell>, Error> {
    let mut builder = Builder::new();
    let name = |Cell { row, column }| format!("{}{column}", ['r', 'c', 's'][row]);
    let items: Table<ItemId> =
        Table::try_from_fn(3, square.rows(), |place| builder.primary(name(place)))?;
    for (cell, &symbol) in square.iter() {
        builder.option(
            cell,
            [items.row(0)[cell.row], items.row(1)[cell.column], items.row(2)[symbol as usize]],
        )?;
    }
    Ok(builder.build())
}
