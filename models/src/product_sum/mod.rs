//! The product-sum puzzle: put 1 to n in a grid so that the products of neighbours have the
//! greatest sum. It is Enigma 184 of the New Scientist.
//!
//! Cells, numbers and edges are primary items. Each cell is also a secondary item, coloured by its
//! number; an edge's option colours both its ends, and costs their product.

mod kernel;

use quadrille_engine::{Builder, Goal, Problem};

use crate::drawing::Drawing;
use crate::error::refuse;
use crate::model::Optimiser;
use crate::symmetry::Motion;
use crate::{Cell, Error, Footprint, Model, Symmetry, Table};

/// The most cells in a grid.
pub const MAX_CELLS: usize = 25;

/// An empty grid. Every arrangement of its numbers is a solution, and costs its product-sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProductSum {
    rows: usize,
    columns: usize,
}

impl ProductSum {
    /// A grid of `rows` by `columns`.
    pub fn new(rows: usize, columns: usize) -> Result<Self, Error> {
        if !(1..=MAX_CELLS).contains(&rows.saturating_mul(columns)) {
            refuse!("a grid has 1 to {MAX_CELLS} cells, and {rows}x{columns} does not");
        }
        Ok(Self { rows, columns })
    }

    /// Its rows and columns.
    pub fn size(&self) -> (usize, usize) {
        (self.rows, self.columns)
    }

    fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        Cell::all(self.rows, self.columns)
    }

    fn edges(&self) -> impl Iterator<Item = (Cell, Cell)> + use<> {
        let Self { rows, columns } = *self;
        let after = |Cell { row, column }| {
            [Cell { row, column: column + 1 }, Cell { row: row + 1, column }]
        };
        let edges = self.cells().flat_map(move |cell| after(cell).map(|next| (cell, next)));
        edges.filter(move |(_, next)| next.row < rows && next.column < columns)
    }

    fn product_sum(&self, grid: &Table<u32>) -> i64 {
        self.edges().map(|(one, other)| i64::from(grid[one] * grid[other])).sum()
    }
}

impl Model for ProductSum {
    /// The numbers at the ends of an edge, in reading order; or twice the same, for a cell.
    type Move = [(Cell, u32); 2];
    type Solution = Table<u32>;

    fn encode(&self) -> Result<Problem<Self::Move>, Error> {
        let mut builder = Builder::new();
        let names: Vec<String> =
            (1..=self.rows * self.columns).map(|number| number.to_string()).collect();
        let filled =
            Table::try_from_fn(self.rows, self.columns, |cell| builder.primary(cell.to_string()))?;
        let placed = names
            .iter()
            .map(|name| builder.primary(format!("#{name}")))
            .collect::<Result<Vec<_>, _>>()?;
        let edges = self
            .edges()
            .map(|(one, other)| builder.primary(format!("{one}-{other}")))
            .collect::<Result<Vec<_>, _>>()?;
        let holds = Table::try_from_fn(self.rows, self.columns, |cell| {
            builder.secondary(format!("in-{cell}"))
        })?;

        let numbers = || (1_u32..).zip(&names);
        for cell in self.cells() {
            for ((number, name), &placed) in numbers().zip(&placed) {
                builder.option(
                    [(cell, number); 2],
                    [filled[cell].into(), placed.into(), holds[cell].coloured(name)],
                )?;
            }
        }
        for ((one, other), edge) in self.edges().zip(edges) {
            for (a, a_name) in numbers() {
                for (b, b_name) in numbers().filter(|&(b, _)| b != a) {
                    let uses =
                        [edge.into(), holds[one].coloured(a_name), holds[other].coloured(b_name)];
                    builder.option_with_cost([(one, a), (other, b)], uses, (a * b).into())?;
                }
            }
        }
        Ok(builder.build())
    }

    fn goal(&self) -> Option<Goal> {
        Some(Goal::Greatest)
    }

    fn optimiser(&self) -> Option<Optimiser<Table<u32>>> {
        Some(Optimiser(Box::new(kernel::ProductSumKernel::new(*self))))
    }

    fn symmetries(&self) -> Result<Vec<Symmetry<'_, Self::Move>>, Error> {
        let motions = Motion::of_rectangle((self.rows, self.columns), |_| true).map(|image| {
            Box::new(move |ends: &Self::Move| {
                let [one, other] = ends.map(|(cell, number)| (image(cell), number));
                [one.min(other), one.max(other)]
            }) as _
        });
        Ok(motions.collect())
    }

    fn board(&self) -> Option<Drawing> {
        Some(Drawing::blank(self.rows, self.columns))
    }

    fn footprint(&self, [one, other]: &Self::Move) -> Option<Footprint> {
        Footprint::of_number(one, format!("number {}", one.1)).filter(|_| one == other)
    }

    fn name_move(&self, [(one, a), (other, b)]: &Self::Move) -> Option<String> {
        Some(if one == other {
            format!("{one}={a}")
        } else {
            format!("{one}={a} beside {other}={b}")
        })
    }

    fn decode(&self, moves: Vec<Self::Move>) -> Table<u32> {
        Table::filled(self.rows, self.columns, moves.into_iter().flatten())
    }

    fn check(&self, grid: &Table<u32>) -> Result<(), String> {
        grid.keeps(&Table::filled(self.rows, self.columns, []))?;
        grid.check_permutation()
    }

    fn draw(&self, grid: &Table<u32>) -> Drawing {
        Drawing::numbers(grid, &grid.map(|_, _| 0))
    }
}
