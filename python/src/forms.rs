//! Each model's solutions and options in the forms that Python gets.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt, PyTuple};
use quadrille_models::drawing::Drawing;
use quadrille_models::engine::{BigUint, OptionId};
use quadrille_models::kings::Kings;
use quadrille_models::latin::Latin;
use quadrille_models::modelling::{Assignment, ConstraintModel};
use quadrille_models::product_sum::ProductSum;
use quadrille_models::queens::Queens;
use quadrille_models::sudoku::{self, Sudoku};
use quadrille_models::survo::Survo;
use quadrille_models::tiling::{self, Point, Tiling};
use quadrille_models::{Cell, Model, Table};

use crate::problems::Labelled;
use crate::solutions::{Content, Drawn};

/// A number of any size, which becomes an `int`.
#[derive(Debug)]
pub struct Whole(pub BigUint);

impl<'py> IntoPyObject<'py> for Whole {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match u64::try_from(&self.0) {
            Ok(small) => Ok(small.into_pyobject(py)?.into_any()),
            Err(_) => py
                .get_type::<PyInt>()
                .call_method1("from_bytes", (PyBytes::new(py, &self.0.to_bytes_le()), "little")),
        }
    }
}

/// A solution: the places of its options, or else one that can be drawn.
#[derive(Debug, IntoPyObject)]
pub enum Found {
    Options(Vec<usize>),
    Drawn(Drawn),
}

/// What marginals and candidates speak of. Rows and columns count from 0.
#[derive(Debug, IntoPyObject)]
pub enum Key {
    Option(usize),
    Cell(usize, usize),
    Number(usize, usize, u32),
    Value(String, i64),
    Placement(String, Cells),
    Words(String),
}

/// Points, which become a tuple of tuples so that they can be hashed.
#[derive(Debug)]
pub struct Cells(Vec<Point>);

impl<'py> IntoPyObject<'py> for Cells {
    type Target = PyTuple;
    type Output = Bound<'py, PyTuple>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        PyTuple::new(py, self.0.into_iter().map(<(i32, i32, i32)>::from))
    }
}

impl Key {
    pub fn number(&(Cell { row, column }, number): &(Cell, u32)) -> Self {
        Self::Number(row, column, number)
    }
}

/// A model that Python can ask.
pub trait Forms: Model + 'static {
    fn found(puzzle: &Arc<Self>, solution: Self::Solution) -> Found;

    /// None for an option that is only a part of the encoding.
    fn key(&self, _option: OptionId, step: &Self::Move) -> Option<Key> {
        self.name_move(step).map(Key::Words)
    }
}

fn drawn(content: Content, draw: impl Fn() -> Drawing + Send + Sync + 'static) -> Found {
    Found::Drawn(Drawn::new(content, draw))
}

fn table<M: Model<Solution = Table<u32>> + 'static>(puzzle: &Arc<M>, numbers: Table<u32>) -> Found {
    let rows = (0..numbers.rows()).map(|row| numbers.row(row).to_vec()).collect();
    let puzzle = Arc::clone(puzzle);
    drawn(Content::Rows(rows), move || puzzle.draw(&numbers))
}

fn picture<M: Model<Solution: Sync> + 'static>(puzzle: &Arc<M>, solution: M::Solution) -> Found {
    let puzzle = Arc::clone(puzzle);
    drawn(Content::Picture, move || puzzle.draw(&solution))
}

macro_rules! forms {
    ($($model:ty: $found:ident $(, |$puzzle:pat_param, $step:pat_param| $key:expr)?;)+) => {$(
        impl Forms for $model {
            fn found(puzzle: &Arc<Self>, solution: Self::Solution) -> Found {
                $found(puzzle, solution)
            }

            $(fn key(&self, _: OptionId, step: &Self::Move) -> Option<Key> {
                let ($puzzle, $step) = (self, step);
                $key
            })?
        }
    )+};
}

forms! {
    Sudoku: table, |_, step| match *step {
        sudoku::Move::Place(cell, number) => Some(Key::number(&(cell, number))),
        _ => None,
    };
    Kings: table, |_, step| Some(Key::number(step));
    Latin: table, |_, step| Some(Key::number(step));
    Survo: table;
    ProductSum: table;
    Queens: picture, |_, cell| Some(Key::Cell(cell.row, cell.column));
    Tiling: picture, |tiling, step| match step {
        tiling::Move::Place(it) => Some(Key::Placement(tiling.pieces()[it.piece()].name().into(), Cells(it.cells().into()))),
        _ => None,
    };
}

impl Forms for ConstraintModel {
    fn found(model: &Arc<Self>, solution: Assignment) -> Found {
        let (model, own) = (Arc::clone(model), solution.clone());
        drawn(Content::Values(solution), move || model.draw(&own))
    }
}

impl Forms for Labelled {
    fn found(_: &Arc<Self>, options: Vec<OptionId>) -> Found {
        Found::Options(options.into_iter().map(OptionId::index).collect())
    }

    fn key(&self, option: OptionId, _: &OptionId) -> Option<Key> {
        Some(Key::Option(option.index()))
    }
}
