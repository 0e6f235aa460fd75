//! The permutations of lines and numbers that keep a puzzle, with its rules.

use std::collections::HashMap;

use super::variant::HouseKind;
use super::{Cage, Move, Sudoku};
use crate::symmetry::{LineGraph, LineRules};
use crate::{Cell, Error, Symmetry};

/// The colours of houses and of pairs. Those of cages follow.
const HOUSE: u64 = 0;
const PAIR: u64 = 1;

impl Sudoku {
    pub(super) fn line_graph(&self) -> LineGraph {
        let has_regions = self.variant.as_ref().is_some_and(|it| it.rules.regions.is_some());
        let bands =
            if has_regions { [self.side(); 2] } else { [self.shape.rows(), self.shape.columns()] };
        let mut graph =
            LineGraph::new(&self.givens, LineRules { bands, transposes: bands[0] == bands[1] });
        self.struck().for_each(|struck| graph.forbid(struck));
        for house in self.variant.iter().flat_map(|variant| &variant.houses) {
            if !matches!(house.kind, HouseKind::Row | HouseKind::Column | HouseKind::Box) {
                graph.group(HOUSE, &house.cells);
            }
        }
        self.pairs().iter().for_each(|pair| graph.group(PAIR, pair));
        self.cages()
            .iter()
            .for_each(|cage| graph.group(PAIR + 1 + u64::from(cage.sum), &cage.cells));
        if !self.cages().is_empty() {
            graph.fix_numbers();
        }
        graph
    }

    pub(super) fn symmetry_generators(&self) -> Result<Vec<Symmetry<'_, Move>>, Error> {
        let on_moves = |map: Symmetry<'static, (Cell, u32)>| -> Symmetry<'_, Move> {
            let mut places: HashMap<Cage, Vec<usize>> = HashMap::new();
            for (place, cage) in self.cages().iter().enumerate().rev() {
                places.entry(cage.clone()).or_default().push(place);
            }
            let image = |cage: &Cage| {
                let image = Cage::new(cage.sum, cage.cells.iter().map(|&it| map(&(it, 1)).0));
                places.get_mut(&image).and_then(Vec::pop).expect("cages map to cages")
            };
            let cages: Vec<usize> = self.cages().iter().map(image).collect();
            Box::new(move |&step| match step {
                Move::Place(cell, number) => {
                    let (cell, number) = map(&(cell, number));
                    Move::Place(cell, number)
                }
                Move::Cage(cage, set) => Move::Cage(cages[cage], set),
            })
        };
        Ok(self.line_graph().symmetries()?.0.into_iter().map(on_moves).collect())
    }
}
