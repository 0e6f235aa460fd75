//! The models' tests, through their public interface.

mod ask;
mod classes;
mod explain;
mod kings;
mod latin;
mod lint;
mod marginals;
mod matrix;
mod product_sum;
mod queens;
mod questions;
mod sudoku;
mod survo;
mod tiling;
