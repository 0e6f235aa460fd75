//! How many of a puzzle's solutions have each option, and that as heat maps.

use std::collections::BTreeMap;

use quadrille_engine::{BigUint, Marginals, OptionId, Problem, Solver};

use crate::drawing::Drawing;
use crate::model::{VariableValue, Variables};
use crate::{Binding, Cell, Error, Footprint, Model, Runner};

/// A puzzle's marginals.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Usage<Move = ()> {
    /// The problem whose options are counted, each with its move.
    pub problem: Problem<Move>,
    /// The counts.
    pub marginals: Marginals,
    /// Heat maps after their titles; none if the model has no [board](Model::board).
    pub maps: Vec<(String, Drawing)>,
    /// For a model with variables: each value that occurs, with its number of solutions.
    pub values: Option<Vec<(Binding, BigUint)>>,
    /// The variables that those leave out, since no option stands for their values.
    pub omitted: Vec<String>,
}

impl<M: Model> Runner<M> {
    /// Counts the solutions that have each option. It fails with [`Error::Stopped`] at a limit.
    pub fn marginals(&mut self, puzzle: &M) -> Result<Usage<M::Move>, Error> {
        let ask = |solver: &mut Solver, problem: &Problem<M::Move>| {
            let marginals = solver.marginals()?;
            let footprint = |option| puzzle.footprint(problem.value(option));
            let maps =
                puzzle.board().map_or(Vec::new(), |it| heat_maps(&it, &footprint, &marginals));
            let variables = puzzle.variables();
            let values = variables.as_ref().map(|it| value_counts(it, &marginals));
            let omitted = variables.map_or(Vec::new(), |it| it.omitted);
            Ok(Usage { problem: problem.clone(), marginals, maps, values, omitted })
        };
        let usage = self.search(puzzle, None, |solver, problem| ask(solver, problem).map(Some))?;
        usage.map_or_else(|| self.search_for_record(puzzle, ask), Ok)
    }
}

fn value_counts(variables: &Variables, marginals: &Marginals) -> Vec<(Binding, BigUint)> {
    let count = |value: &VariableValue| match &value.options {
        Some(options) => options.iter().map(|&option| marginals.of(option)).sum(),
        None => marginals.total().clone(),
    };
    let counts = variables.values.iter().map(|it| (variables.binding(it), count(it)));
    counts.filter(|it| it.1 != BigUint::ZERO).collect()
}

fn heat_maps(
    board: &Drawing,
    footprint: &dyn Fn(OptionId) -> Option<Footprint>,
    marginals: &Marginals,
) -> Vec<(String, Drawing)> {
    let mut maps: BTreeMap<_, BTreeMap<(usize, Cell), BigUint>> = BTreeMap::new();
    let options = (0..marginals.counts().len() as u32).map(OptionId::new);
    for (option, Footprint { map, squares }) in options.filter_map(|it| Some((it, footprint(it)?)))
    {
        let counts = maps.entry(map).or_default();
        squares
            .into_iter()
            .for_each(|square| *counts.entry(square).or_default() += marginals.of(option));
    }
    let map = |((_, title), counts)| (title, board.heated(&counts, marginals.total()));
    maps.into_iter().map(map).collect()
}
