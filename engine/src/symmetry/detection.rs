//! Finding a problem's symmetries from its matrix alone.

use std::sync::Arc;

use num_bigint::BigUint;

use super::{Permutation, ProblemGraph, Symmetries};
use crate::graph::{GraphSearch, SparsePermutation, Wanted};
use crate::problem::{Matrix, OptionId, Subproblem};
use crate::run::Budget;
use crate::union_find::UnionFind;

/// All permutations of the options that map a problem to itself: see
/// [`Solver::automorphisms`](crate::Solver::automorphisms).
#[derive(Clone, Debug)]
pub struct Automorphisms {
    order: BigUint,
    /// Each is sorted, and moves only options.
    pub(crate) generators: Vec<SparsePermutation>,
    /// What it took to find them.
    pub(crate) ticks: u64,
}

impl Automorphisms {
    /// None if the search takes more than so many ticks, or the run stops.
    pub(crate) fn find(graph: &ProblemGraph, ticks: u64, budget: &Budget) -> Option<Self> {
        let mut search = GraphSearch::default();
        let is_whole = search.run(&graph.graph, Wanted::Group, |it| it < ticks && budget.goes_on());
        budget.add_work(0, search.ticks());
        let on_options = |generator: &SparsePermutation| {
            let is_option = |[from, _]: &[u32; 2]| (*from as usize) < graph.option_count();
            let mut pairs: SparsePermutation =
                generator.iter().copied().filter(is_option).collect();
            pairs.sort_unstable();
            pairs
        };
        let generators = search.generators().iter().map(on_options);
        is_whole.then(|| Self {
            order: search.group_order(),
            generators: generators.collect(),
            ticks: search.ticks(),
        })
    }

    /// The same for a problem whose costs do not matter.
    pub(crate) fn of_counts(matrix: &Matrix, ticks: u64, budget: &Budget) -> Option<Self> {
        Self::find(&ProblemGraph::new(matrix, &Subproblem::new(), |_| 0, &[]), ticks, budget)
    }

    /// How many there are, with the identity.
    pub fn order(&self) -> &BigUint {
        &self.order
    }

    /// Some from which all others follow, each as its cycles. A cycle starts with its least option, and
    /// an option that stays is in none.
    pub fn generators(&self) -> impl ExactSizeIterator<Item = Vec<Vec<OptionId>>> {
        self.generators.iter().map(|pairs| {
            let (mut seen, mut cycles) = (vec![false; pairs.len()], Vec::new());
            for mut place in 0..pairs.len() {
                let mut cycle = Vec::new();
                while !std::mem::replace(&mut seen[place], true) {
                    let [from, to] = pairs[place];
                    cycle.push(OptionId(from));
                    place = pairs.partition_point(|pair| pair[0] < to);
                }
                cycles.extend((!cycle.is_empty()).then_some(cycle));
            }
            cycles
        })
    }

    /// For each of so many options, the first of its orbit.
    pub(crate) fn orbits(&self, options: usize) -> Vec<u32> {
        let mut orbits = UnionFind::new(options);
        self.generators
            .iter()
            .flatten()
            .for_each(|&[from, to]| orbits.join(from as usize, to as usize));
        (0..options).map(|option| orbits.leader(option) as u32).collect()
    }

    /// Up to so many of the generators, checked once more against the problem itself.
    pub(crate) fn checked(&self, matrix: &Arc<Matrix>, most: usize) -> Symmetries {
        let images = self.generators.iter().rev().take(most).map(|pairs| {
            Permutation::of_pairs(matrix.option_count(), pairs).0.into_iter().map(OptionId)
        });
        Symmetries::of_matrix(matrix, images).expect("an automorphism of the graph is a symmetry")
    }
}
