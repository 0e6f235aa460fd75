//! Graeco-Latin squares of every order that has one.
//!
//! Odd orders have a formula, powers of two have a field, and products of orders with pairs have
//! pairs (MacNeish). That leaves twice an odd number: Euler's conjecture, which holds for 2 and 6
//! alone. Those are searched in full; the others come from differences, by exact cover.

use std::ops::ControlFlow;

use quadrille_engine::{Budget, Builder, Problem, Settings, Stats, Stop};

use super::mate;
use super::{Field, Latin, check_size, clash};
use crate::SearchResult;
use crate::drawing::{Drawing, Square};
use crate::search::nested;
use crate::{Cell, Error, Model, Table};

/// Two orthogonal Latin squares on the symbols 0 to n - 1: each pair of symbols is in one cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pair([Table<u32>; 2]);

type PairResult = Result<Result<Option<Pair>, Stop>, Error>;

impl Pair {
    /// A pair of this order or a proof that there is none, and what the search took.
    pub fn find(order: usize, settings: &Settings) -> Result<(SearchResult<Self>, Stats), Error> {
        check_size(order, order)?;
        let budget = Budget::new(settings);
        let outcome = match order {
            _ if order % 4 != 2 => Ok(Some(constructed(order)?)),
            ..10 => among_reduced_squares(order, &budget)?,
            _ => from_differences(order, &budget)?,
        };
        Ok((SearchResult::of(outcome), budget.stats()))
    }

    /// The first square, S. Its symbols count from 0, unlike a [`Latin`]'s.
    pub fn first(&self) -> &Table<u32> {
        &self.0[0]
    }

    /// The second square, T.
    pub fn second(&self) -> &Table<u32> {
        &self.0[1]
    }

    /// The single square S + n·T, which has each number below n² once.
    pub fn combined(&self) -> Table<u32> {
        self.first().map(|cell, symbol| symbol + self.first().rows() as u32 * self.second()[cell])
    }

    /// S, T and the single square, with a colour for each symbol of S, of T and of T.
    pub fn draw(&self) -> [Drawing; 3] {
        let draw = |numbers: &Table<u32>, colours: &Table<u32>| {
            Drawing::grid(
                numbers
                    .map(|cell, &number| Square::number(number).coloured(colours[cell] as usize)),
            )
        };
        [
            draw(self.first(), self.first()),
            draw(self.second(), self.second()),
            draw(&self.combined(), self.second()),
        ]
    }

    /// Checks the definition, whatever the squares came from.
    pub(super) fn checked(first: Table<u32>, second: Table<u32>) -> Result<Self, Error> {
        let (order, pair) = (first.rows(), Self([first, second]));
        let from_one = |table: &Table<u32>| table.map(|_, symbol| symbol + 1);
        for square in pair.0.iter().map(from_one) {
            square
                .within(1, order)
                .and_then(|()| clash(&square, &crate::Symbols::decimal(1)).map_or(Ok(()), Err))
                .map_err(Error::WrongSolution)?;
        }
        match from_one(&pair.combined()).repeat(order * order, 1, |_| 0) {
            Some((one, other)) => {
                Err(Error::WrongSolution(format!("{one} and {other} hold the same pair")))
            }
            None => Ok(pair),
        }
    }
}

/// The product of a pair for the odd part of the order and one for the power of two, if any.
fn constructed(order: usize) -> Result<Pair, Error> {
    let odd = order >> order.trailing_zeros();
    let even = order / odd;
    let evens: Vec<Table<u32>> = match even {
        1 => vec![Table::filled(1, 1, []); 2],
        _ => Field::new(even)?.squares().take(2).collect(),
    };
    let [first, second] = [0, 1].map(|which| {
        Table::from_fn(order, order, |Cell { row, column }| {
            let linear = ((which + 1) * (row / even) + column / even) % odd;
            (linear * even) as u32 + evens[which][Cell { row: row % even, column: column % even }]
        })
    });
    Pair::checked(first, second)
}

/// Tries each square whose first row and column are in order. Permuting rows and columns puts any
/// square in that form, and a mate goes along with it.
fn among_reduced_squares(order: usize, budget: &Budget) -> PairResult {
    let edge =
        |Cell { row, column }| if row.min(column) == 0 { (row + column + 1) as u32 } else { 0 };
    let reduced = Latin::new(Table::from_fn(order, order, edge))?;
    let (problem, mut squares) = (reduced.encode()?, Vec::new());
    let stop = nested::for_each(budget, &problem, u64::MAX, |solution| {
        squares.push(reduced.decode(problem.values(&solution).copied().collect()));
        ControlFlow::Continue(())
    });
    if let Some(stop) = stop {
        return Ok(Err(stop));
    }
    let mut outcomes =
        squares.iter().map(|square| mate::find(&square.map(|_, symbol| symbol - 1), budget));
    outcomes.find(|outcome| !matches!(outcome, Ok(Ok(None)))).unwrap_or(Ok(Ok(None)))
}

/// A row, a column and their two symbols; `None` stands for a symbol outside the cyclic group.
type Run = [Option<usize>; 4];

/// A pair is a set of runs in which any two places show each two symbols once. Take the symbols
/// to be the integers modulo m, and u others that make a small pair among themselves. A few base
/// runs, rotated and shifted in every way, supply the rest if their differences cover the group.
fn from_differences(order: usize, budget: &Budget) -> PairResult {
    // Counting differences gives order = 3u + 4f + 1, with f base runs that lie within the group.
    let outside = (3..order)
        .step_by(4)
        .take_while(|outside| 3 * outside < order)
        .last()
        .expect("the order is 10 or more");
    let modulus = order - outside;
    let problem = difference_problem(modulus, outside)?;
    let base = match nested::first_with_restarts(budget, &problem) {
        Ok(Some(base)) => base,
        Ok(None) => return Err(Error::WrongSolution(format!("order {order} has no base runs"))),
        Err(stop) => return Ok(Err(stop)),
    };

    let mut squares = [(); 2].map(|()| Table::filled(order, order, []));
    let mut enter = |[row, column, first, second]: [usize; 4]| {
        squares[0][Cell { row, column }] = first as u32;
        squares[1][Cell { row, column }] = second as u32;
    };
    let mut extras = modulus..order;
    for mut run in problem.values(&base).copied().chain([[Some(0); 4]]) {
        let extra = run.contains(&None).then(|| extras.next()).flatten();
        for _ in 0..4 {
            run.rotate_left(1);
            (0..modulus).for_each(|shift| {
                enter(run.map(|symbol| {
                    symbol.map(|symbol| (symbol + shift) % modulus).or(extra).unwrap_or(0)
                }))
            });
        }
    }
    let small = constructed(outside)?;
    for (cell, &first) in small.first().iter() {
        enter(
            [cell.row, cell.column, first as usize, small.second()[cell] as usize]
                .map(|symbol| modulus + symbol),
        );
    }
    let [first, second] = squares;
    Pair::checked(first, second).map(|pair| Ok(Some(pair)))
}

/// Each difference but 0 occurs once between neighbouring places of a base run, and once, up to
/// sign, between opposite ones. Exactly `outside` runs have a symbol from outside the group.
fn difference_problem(modulus: usize, outside: usize) -> Result<Problem<Run>, Error> {
    let mut builder = Builder::new();
    let within = (modulus - 1 - 2 * outside) as u32 / 4;
    let short = builder.primary_within("short", outside as u32..=outside as u32)?;
    let full = (within > 0).then(|| builder.primary_within("full", within..=within)).transpose()?;
    let near = (1..modulus)
        .map(|step| builder.primary(format!("near{step}")))
        .collect::<Result<Vec<_>, _>>()?;
    let far = (1..=modulus / 2)
        .map(|step| builder.primary(format!("far{step}")))
        .collect::<Result<Vec<_>, _>>()?;

    let lasts = || (0..modulus).filter(|_| within > 0).map(Some).chain([None]);
    let runs = Cell::all(modulus, modulus).flat_map(|cell| {
        lasts().map(move |last| [Some(0), Some(cell.row), Some(cell.column), last])
    });
    for run in runs {
        let step = |from: usize, apart: usize| {
            Some((run[(from + apart) % 4]? + modulus - run[from]?) % modulus)
        };
        let nears = (0..4)
            .filter_map(|from| step(from, 1))
            .map(|step| step.checked_sub(1).map(|place| near[place]));
        let fars = (0..2)
            .filter_map(|from| step(from, 2))
            .map(|step| step.min(modulus - step).checked_sub(1).map(|place| far[place]));
        let kind = if run[3].is_some() { full } else { Some(short) };
        let Some(items) = nears.chain(fars).chain([kind]).collect::<Option<Vec<_>>>() else {
            continue;
        };
        if (1..items.len()).all(|place| !items[..place].contains(&items[place])) {
            builder.option(run, items)?;
        }
    }
    Ok(builder.build())
}
