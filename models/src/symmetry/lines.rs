//! The ways to permute a grid's rows, columns and numbers that leave its givens as they are.

use super::Symmetry;
use super::graph::Graph;
use crate::{Cell, Error, Table};

/// Which permutations the rules of a grid allow. It has as many numbers as columns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lines {
    /// The rows, and the columns, that move together as a band.
    pub(crate) bands: [usize; 2],
    /// Whether rows may become columns.
    pub(crate) transposes: bool,
}

/// They are the automorphisms of a graph that joins each given to its row, column and number.
pub(crate) fn line_symmetries<'a>(
    givens: &Table<u32>,
    rules: Lines,
) -> Result<Vec<Symmetry<'a, (Cell, u32)>>, Error> {
    let (rows, columns, mut graph) = (givens.rows(), givens.columns(), Graph::default());
    let [first_column, first_number] = [rows, rows + columns];
    for line in 0..first_number + columns {
        graph.vertex(u64::from(line >= first_number), []);
    }
    for (axis, lines) in [0..rows, first_column..first_number].into_iter().enumerate() {
        let size = rules.bands[axis];
        let bands: Vec<usize> =
            lines.step_by(size).map(|first| graph.vertex(2, first..first + size)).collect();
        graph.vertex(if rules.transposes { 3 } else { 3 + axis as u64 }, bands);
    }
    let ends = move |(cell, number): (Cell, u32)| {
        [cell.row, first_column + cell.column, first_number + number as usize - 1]
    };
    for given in givens.numbers() {
        graph.vertex(5, ends(given));
    }
    let symmetry = |images: Vec<usize>| -> Symmetry<'a, (Cell, u32)> {
        Box::new(move |&placed| {
            let [one, other, number] = ends(placed).map(|end| images[end]);
            let cell = Cell { row: one.min(other), column: one.max(other) - first_column };
            (cell, (number - first_number + 1) as u32)
        })
    };
    Ok(graph.automorphisms()?.into_iter().map(symmetry).collect())
}
