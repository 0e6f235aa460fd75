//! The conjugacy classes of a group that is too large to walk through.
//!
//! A permutation is drawn into the group's graph as arrows. Two are conjugate if those graphs are
//! isomorphic, and the automorphisms of such a graph are the centraliser, which gives the size of the
//! class. So the search ends exactly when the sizes add up to the group's order. It goes from each class
//! to a random element of its centraliser, which visits small classes as often as large ones (Jerrum, 1993).

use foldhash::HashSet;
use num_bigint::BigUint;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::schreier::{random_elements, replace_one};
use super::{LargeGroup, Permutation};
use crate::graph::{Form, Graph, GraphSearch, Wanted};
use crate::run::Budget;

/// The colours of an arrow's two halves, which no vertex of a problem has.
const TAIL: u64 = u64::MAX - 1;
const HEAD: u64 = u64::MAX;
/// The ticks for each point of an element that is made and has its cycles measured.
const POINT_TICKS: u64 = 40;

pub(crate) struct ConjugacySearch<'a> {
    group: &'a LargeGroup,
    /// The size of each class, and an element. The identity is first.
    pub(crate) classes: Vec<(BigUint, Permutation)>,
    /// For each class, random elements of that one's centraliser.
    centralisers: Vec<Vec<Permutation>>,
    forms: HashSet<Form>,
    cycle_types: HashSet<Vec<[u32; 2]>>,
    /// The elements that are in no known class.
    missing: BigUint,
    /// The steps so far, and since a class was found.
    steps: usize,
    in_vain: usize,
    rng: ChaCha8Rng,
    bytes: usize,
}

impl<'a> ConjugacySearch<'a> {
    pub(crate) fn new(group: &'a LargeGroup) -> Self {
        Self {
            group,
            classes: Vec::new(),
            centralisers: Vec::new(),
            forms: HashSet::default(),
            cycle_types: HashSet::default(),
            missing: group.order().clone(),
            steps: 0,
            in_vain: 0,
            rng: ChaCha8Rng::seed_from_u64(0),
            bytes: 0,
        }
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.missing == BigUint::ZERO
    }

    /// Whether there is more to find, within so many bytes.
    pub(crate) fn goes_on(&self, bytes: usize, budget: &Budget) -> bool {
        !self.is_finished() && self.bytes <= bytes && budget.goes_on()
    }

    /// Takes a step, and gives its ticks.
    pub(crate) fn advance(&mut self, budget: &Budget) -> u64 {
        let ticks = POINT_TICKS * self.group.graph.option_count() as u64 + self.try_element(budget);
        budget.add_work(1, ticks);
        ticks
    }

    /// Tries one more element. A form takes far longer than a cycle type, so an element of a known
    /// type gets one only when new types have become rare.
    fn try_element(&mut self, budget: &Budget) -> u64 {
        let (options, known) = (self.group.graph.option_count(), self.classes.len());
        let element = match known {
            0 => Permutation::identity(options),
            _ => replace_one(&mut self.centralisers[self.steps % known], &mut self.rng).clone(),
        };
        (self.steps, self.in_vain) = (self.steps + 1, self.in_vain + 1);
        if !self.cycle_types.insert(element.cycle_type()) && self.in_vain < 16 * known {
            return 0;
        }
        let (graph, mut search) = (self.graph_of(&element), GraphSearch::default());
        let is_whole = search.run(&graph, Wanted::Form, |_| budget.goes_on());
        let form = search.form(&graph);
        let form_bytes = form.bytes();
        if !is_whole || !self.forms.insert(form) {
            return search.ticks();
        }
        let generators = search.generators().iter().map(|it| Permutation::of_pairs(options, it));
        let generators = Vec::from_iter(generators.chain([element.clone()]));
        let (size, pool) = (
            self.group.order() / search.group_order(),
            random_elements(&generators, &mut self.rng),
        );
        let ticks = search.ticks() + POINT_TICKS * (options * pool.len()) as u64;
        self.bytes += form_bytes + 4 * options * (pool.len() + 1);
        self.missing -= &size;
        self.in_vain = 0;
        self.classes.push((size, element));
        self.centralisers.push(pool);
        ticks
    }

    fn graph_of(&self, element: &Permutation) -> Graph {
        let mut graph = self.group.graph.graph.clone();
        for (from, &to) in element.0.iter().enumerate().filter(|(from, to)| *from != **to as usize)
        {
            let tail = graph.vertex(TAIL, [from]);
            graph.vertex(HEAD, [tail, to as usize]);
        }
        graph
    }
}
