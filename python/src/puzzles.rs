//! The built-in models' puzzles, from Python's arguments.

use std::path::PathBuf;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use quadrille_models::kings::Kings;
use quadrille_models::latin::Latin;
use quadrille_models::minizinc::FlattenError;
use quadrille_models::product_sum::ProductSum;
use quadrille_models::queens::Queens;
use quadrille_models::sudoku::{Reader, Sudoku};
use quadrille_models::survo::Survo;
use quadrille_models::tiling::{Assembly, Board, Piece};
use quadrille_models::{BoxShape, Table};

use crate::errors::invalid;
use crate::forms::Forms;
use crate::questions::Puzzle;

fn made(puzzle: Result<impl Forms, impl std::fmt::Display>) -> PyResult<Puzzle> {
    puzzle.map(Puzzle::new).map_err(invalid)
}

fn boxes(shape: Option<(usize, usize)>) -> PyResult<Option<BoxShape>> {
    shape.map(|(rows, columns)| BoxShape::new(rows, columns).map_err(invalid)).transpose()
}

fn table(rows: Vec<Vec<u32>>) -> PyResult<Table<u32>> {
    Table::from_rows(rows).ok_or_else(|| invalid("the rows differ in length"))
}

/// A puzzle as a file would have it, or as rows of numbers.
#[derive(Debug, FromPyObject)]
pub enum Grid {
    Text(String),
    Rows(Vec<Vec<u32>>),
}

/// Gives the reader's notes too.
#[pyfunction]
pub fn sudoku(
    grid: Grid,
    shape: Option<(usize, usize)>,
) -> PyResult<(Puzzle, Vec<(usize, String)>)> {
    match (grid, boxes(shape)?) {
        (Grid::Text(text), shape) => {
            let mut records =
                shape.into_iter().fold(Reader::new(), Reader::shape).read(text.as_bytes());
            Ok((made(records.take_only())?, records.take_notes()))
        }
        (Grid::Rows(rows), shape) => {
            let shape =
                shape.map_or_else(|| BoxShape::for_side(rows.len()).map_err(invalid), Ok)?;
            Ok((made(Sudoku::new(shape, table(rows)?))?, Vec::new()))
        }
    }
}

#[pyfunction]
pub fn survo(rows: Vec<u32>, columns: Vec<u32>, givens: Option<Vec<Vec<u32>>>) -> PyResult<Puzzle> {
    let givens = givens.map(table).transpose()?;
    made(
        Survo::open(rows, columns)
            .and_then(|open| givens.into_iter().try_fold(open, Survo::with_givens)),
    )
}

#[pyfunction]
pub fn kings(
    shape: Option<(usize, usize)>,
    layers: Option<u32>,
    board: Option<&str>,
) -> PyResult<Puzzle> {
    match board {
        Some(board) => made(Kings::read(board.as_bytes(), boxes(shape)?, layers).only()),
        None => made(Kings::empty(boxes(shape)?, layers)),
    }
}

#[pyfunction]
pub fn latin(grid: Option<Grid>, order: usize) -> PyResult<Puzzle> {
    match grid {
        Some(Grid::Text(text)) => made(text.parse::<Latin>()),
        Some(Grid::Rows(rows)) => made(Latin::new(table(rows)?)),
        None => made(Latin::empty(order, order)),
    }
}

#[pyfunction]
pub fn queens(size: usize) -> PyResult<Puzzle> {
    made(Queens::new(size))
}

#[pyfunction]
pub fn product_sum(rows: usize, columns: usize) -> PyResult<Puzzle> {
    made(ProductSum::new(rows, columns))
}

/// A board's drawing, or its size.
#[derive(Debug, FromPyObject)]
pub enum Outline {
    Drawing(String),
    Size(Vec<usize>),
}

/// Gives any warning too.
#[pyfunction]
pub fn tiling(
    board: Outline,
    pieces: &str,
    reuse: bool,
    one_sided: bool,
    spare: u32,
) -> PyResult<(Puzzle, Option<String>)> {
    let board = match board {
        Outline::Drawing(text) => {
            Board::read(text.as_bytes()).map_err(|it| invalid(format_args!("the board: {it}")))?
        }
        Outline::Size(size) => Board::new(&size).map_err(invalid)?,
    };
    let sets = || Vec::from_iter(Piece::set_names()).join(", ");
    let pieces =
        Piece::set(pieces).map_or_else(|| Piece::read(pieces.as_bytes()), Ok).map_err(|it| {
            invalid(format_args!("the pieces are neither one of {}, nor drawings: {it}", sets()))
        })?;
    let (tiling, warning) =
        Assembly { reuse, one_sided, spare }.tiling(board, pieces).map_err(invalid)?;
    Ok((Puzzle::new(tiling), warning))
}

/// Gives what MiniZinc has said too.
#[pyfunction]
pub fn minizinc(
    py: Python<'_>,
    files: Vec<PathBuf>,
    data: Vec<String>,
) -> PyResult<(Puzzle, String)> {
    py.detach(|| match quadrille_models::minizinc::read(&files, &data) {
        Ok(flattened) => Ok((Puzzle::new(flattened.model), flattened.remarks)),
        Err(error @ (FlattenError::NoMiniZinc | FlattenError::Io(_))) => {
            Err(PyOSError::new_err(error.to_string()))
        }
        Err(error) => Err(invalid(error)),
    })
}
