//! The ways to permute a grid's rows, columns and numbers that leave its clues as they are.

use std::collections::HashMap;

use quadrille_engine::BigUint;

use super::Symmetry;
use super::graph::Graph;
use crate::{Cell, Error, Table};

/// The colours of vertices. Each kind of group has its own, after these.
const LINE: u64 = 0;
const NUMBER: u64 = 1;
const BAND: u64 = 2;
const AXES: [u64; 2] = [3, 4];
const GIVEN: u64 = 5;
const FORBIDDEN: u64 = 6;
const CELL: u64 = 7;
const PIN: u64 = 8;
const GROUP: u64 = 9;

/// Maps of numbers in cells.
pub(crate) type CellMaps = Vec<Symmetry<'static, (Cell, u32)>>;

/// Which permutations the rules of a grid allow. It has as many numbers as columns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineRules {
    /// The rows, and the columns, that move together as a band.
    pub(crate) bands: [usize; 2],
    /// Whether rows may become columns.
    pub(crate) transposes: bool,
}

/// A graph whose automorphisms they are. Its first vertices are the rows, columns and numbers, and
/// each clue is joined to its own.
#[derive(Debug)]
pub(crate) struct LineGraph {
    graph: Graph,
    first_column: usize,
    first_number: usize,
    cells: HashMap<Cell, usize>,
    groups: Vec<(u64, Vec<Cell>)>,
}

impl LineGraph {
    pub(crate) fn new(givens: &Table<u32>, rules: LineRules) -> Self {
        let (rows, columns, mut graph) = (givens.rows(), givens.columns(), Graph::default());
        let [first_column, first_number] = [rows, rows + columns];
        for line in 0..first_number + columns {
            graph.vertex(if line < first_number { LINE } else { NUMBER }, []);
        }
        for (axis, lines) in [0..rows, first_column..first_number].into_iter().enumerate() {
            let size = rules.bands[axis];
            let bands: Vec<usize> =
                lines.step_by(size).map(|first| graph.vertex(BAND, first..first + size)).collect();
            graph.vertex(AXES[if rules.transposes { 0 } else { axis }], bands);
        }
        for given in givens.numbers() {
            graph.vertex(GIVEN, ends([first_column, first_number], given));
        }
        Self { graph, first_column, first_number, cells: HashMap::new(), groups: Vec::new() }
    }

    /// Notes that a cell may not have a number.
    pub(crate) fn forbid(&mut self, struck: (Cell, u32)) {
        self.graph.vertex(FORBIDDEN, ends([self.first_column, self.first_number], struck));
    }

    /// Notes cells that must map to a group of the same kind. One that is noted again gets the next
    /// of a range of colours, so that no automorphism merely swaps the two.
    pub(crate) fn group(&mut self, kind: u64, cells: &[Cell]) {
        let group = (kind, cells.to_vec());
        let copies = self.groups.iter().filter(|&other| *other == group).count() as u64;
        self.groups.push(group);
        let vertices: Vec<usize> = cells.iter().map(|&cell| self.cell(cell)).collect();
        self.graph.vertex(GROUP + kind + (copies << 40), vertices);
    }

    /// Notes cells that must map to others of the same kind, each to one of its own rank.
    pub(crate) fn ranking(&mut self, kind: u64, cells: impl IntoIterator<Item = (usize, Cell)>) {
        let mut ranked = |(rank, cell)| {
            let cell = self.cell(cell);
            self.graph.vertex(CELL + ((rank as u64 + 1) << 40), [cell])
        };
        let vertices: Vec<usize> = cells.into_iter().map(&mut ranked).collect();
        self.graph.vertex(GROUP + kind, vertices);
    }

    fn cell(&mut self, cell: Cell) -> usize {
        let lines = [cell.row, self.first_column + cell.column];
        *self.cells.entry(cell).or_insert_with(|| self.graph.vertex(CELL, lines))
    }

    /// Keeps each number as it is.
    pub(crate) fn fix_numbers(&mut self) {
        for number in 0..self.first_number - self.first_column {
            self.graph.vertex(PIN + ((number as u64) << 40), [self.first_number + number]);
        }
    }

    /// Generators of the group, and its order.
    pub(crate) fn symmetries(&self) -> Result<(CellMaps, BigUint), Error> {
        let Self { first_column, first_number, .. } = *self;
        let symmetry = |images: Vec<usize>| -> Symmetry<'static, (Cell, u32)> {
            Box::new(move |&placed| {
                let [one, other, number] =
                    ends([first_column, first_number], placed).map(|end| images[end]);
                let cell = Cell { row: one.min(other), column: one.max(other) - first_column };
                (cell, (number - first_number + 1) as u32)
            })
        };
        let (generators, order) = self.graph.automorphisms()?;
        Ok((generators.into_iter().map(symmetry).collect(), order))
    }
}

fn ends([first_column, first_number]: [usize; 2], (cell, number): (Cell, u32)) -> [usize; 3] {
    [cell.row, first_column + cell.column, first_number + number as usize - 1]
}
