//! A group of any size, which is known as the automorphisms of a graph.

use num_bigint::BigUint;

use super::graphs::item_orbits;
use super::{Automorphisms, Permutation, ProblemGraph, Symmetries, schreier};
use crate::problem::{Matrix, OptionId, Subproblem};
use crate::run::{Budget, Stop};

#[derive(Debug)]
pub(crate) struct LargeGroup {
    pub(crate) graph: ProblemGraph,
    pub(crate) automorphisms: Automorphisms,
}

impl LargeGroup {
    /// All permutations of the options that keep a problem, its costs and a subproblem.
    pub(crate) fn of_problem(
        matrix: &Matrix,
        subproblem: &Subproblem,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let cost = |option: u32| matrix.cost(OptionId(option));
        let group =
            Self::of_graph(ProblemGraph::new(matrix, subproblem, |it| cost(it.0), &[]), budget)?;
        let mut moves = group.automorphisms.generators.iter().flatten();
        assert!(moves.all(|&[from, to]| cost(from) == cost(to)), "a symmetry keeps the costs");
        Ok(group)
    }

    /// The elements that keep a subproblem, in a group that is given by generators. None unless that
    /// group has every symmetry with the same orbits of options and items, which is so for the groups that come up in practice.
    pub(super) fn of_generators(
        given: &Symmetries,
        subproblem: &Subproblem,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let (matrix, orbits) = (&given.matrix, given.orbits());
        let Some(items) = item_orbits(matrix, given.images()) else { return Ok(None) };
        let graph = |subproblem| {
            ProblemGraph::new(matrix, subproblem, |it| orbits[it.index()].into(), &items)
        };
        let everything = Subproblem::new();
        let whole = Self::of_graph(graph(&everything), budget)?;
        let generators = Vec::from_iter(given.images().map(|images| Permutation(images.to_vec())));
        match schreier::has_order(&generators, whole.order(), budget)? {
            true if *subproblem == everything => Ok(Some(whole)),
            true => Self::of_graph(graph(subproblem), budget).map(Some),
            false => Ok(None),
        }
    }

    fn of_graph(graph: ProblemGraph, budget: &Budget) -> Result<Self, Stop> {
        let found = Automorphisms::find(&graph, u64::MAX, budget);
        let automorphisms =
            found.ok_or_else(|| budget.stop().expect("nothing else ends the search"))?;
        Ok(Self { graph, automorphisms })
    }

    pub(crate) fn order(&self) -> &BigUint {
        self.automorphisms.order()
    }
}
