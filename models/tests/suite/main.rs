//! The models' tests, through their public interface.

mod ask;
mod candidates;
mod classes;
mod examples;
mod explain;
mod flatzinc;
mod kings;
mod latin;
mod lint;
mod marginals;
mod matrix;
mod modelling;
mod product_sum;
mod queens;
mod questions;
mod sudoku;
mod survo;
mod tiling;
