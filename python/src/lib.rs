//! The native part of the Python package. It converts values, and keeps a search off Python's thread.
//!
//! The package's own files, in `quadrille/`, are its public face. `_native.pyi` there types this module.

mod errors;
mod expressions;
mod forms;
mod problems;
mod puzzles;
mod questions;
mod runs;
mod solutions;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        errors::Stopped,
        expressions::{Constraints, Term, apply},
        problems::{Coloured, build_problem, parse_problem},
        puzzles::{kings, latin, minizinc, product_sum, queens, sudoku, survo, tiling},
        questions::Puzzle,
        runs::Progress,
        solutions::{Drawn, Listing},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
