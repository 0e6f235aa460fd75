//! The search tree. A node is a refined partition, and each child gives one vertex of its target
//! cell a cell of its own. A leaf has only such cells, so it is an order of the vertices.
//!
//! Two leaves with the same form differ by an automorphism. The canonical leaf is the one with the
//! greatest trace, and among those the greatest form. A subtree is skipped if an automorphism maps it
//! to a finished one, or if its trace is neither the first leaf's nor can become the greatest.
//!
//! Invariant: each generator has been checked against the edges, and fixes the part of the first path
//! that the search is still on. Traces are hashes, which can cost time but never change an answer.

use std::cmp::Ordering;

use num_bigint::BigUint;

use super::partition::Partition;
use super::sparse::{Guess, SparsePermutation};
use super::{Adjacency, Form, Graph, STEP_TICKS};
use crate::union_find::UnionFind;

/// The steps between two questions whether to go on: about a tenth of a millisecond.
const SLICE_STEPS: u64 = 25_000;

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// The automorphism group.
    Group,
    /// A canonical order of the vertices too.
    Form,
}

/// A search and its results. It keeps its buffers from one graph to the next.
#[derive(Debug, Default)]
pub(crate) struct GraphSearch {
    adjacency: Adjacency,
    partition: Partition,
    guess: Guess,
    path: Vec<Level>,
    trace: Vec<u64>,
    /// The first leaf, and the greatest so far if that is another and is wanted.
    leaves: Vec<Leaf>,
    generators: Vec<SparsePermutation>,
    orbits: UnionFind,
    /// The size of each first vertex's orbit, under the automorphisms that fix the earlier ones.
    indices: Vec<u32>,
    /// For each vertex, its level on the path, or a mark of a moment.
    marks: Vec<bool>,
}

/// A node on the path, and the child that the search is in.
#[derive(Debug)]
struct Level {
    saved: usize,
    trace: usize,
    cell: u32,
    vertex: u32,
    /// The other children, the least last. They are listed when the search first comes back.
    untried: Option<Vec<u32>>,
    /// The generators that have had their chance to strike those off.
    generators: usize,
}

#[derive(Debug)]
struct Leaf {
    order: Vec<u32>,
    vertices: Vec<u32>,
    trace: Vec<u64>,
    /// How much of its path, and of its trace, the current ones share.
    same_path: usize,
    same_trace: usize,
}

impl Leaf {
    /// How a trace compares with as much of this leaf's.
    fn rank_of(&self, trace: &[u64]) -> Ordering {
        let differing = trace.get(self.same_trace);
        differing.map_or(Ordering::Equal, |own| Some(own).cmp(&self.trace.get(self.same_trace)))
    }
}

impl GraphSearch {
    /// Searches a graph for as long as `goes_on` allows, which is told the ticks so far. True if it has
    /// finished. If not, the generators may be those of a subgroup, and the form may not be canonical.
    pub(crate) fn run(
        &mut self,
        graph: &Graph,
        wanted: Wanted,
        goes_on: impl Fn(u64) -> bool,
    ) -> bool {
        self.reset(graph);
        let mut next_question = SLICE_STEPS;
        let mut is_alive = self.partition.refine(&self.adjacency, |_| true);
        loop {
            if self.partition.steps >= next_question {
                next_question = self.partition.steps + SLICE_STEPS;
                if !goes_on(self.ticks()) {
                    return false;
                }
            }
            let is_alive_still = is_alive && !self.repeats_a_leaf();
            if is_alive_still && !self.partition.is_discrete() {
                self.descend();
            } else {
                if is_alive_still {
                    self.note_leaf(graph, wanted);
                }
                if !self.backtrack() {
                    return true;
                }
            }
            is_alive = self.enter_child(wanted);
        }
    }

    /// Automorphisms that generate the group.
    pub(crate) fn generators(&self) -> &[SparsePermutation] {
        &self.generators
    }

    /// The order of the group.
    pub(crate) fn group_order(&self) -> BigUint {
        crate::reduction::product(&Vec::from_iter(self.indices.iter().map(|&it| it.into())))
    }

    /// The least vertex of one's orbit.
    pub(crate) fn orbit(&mut self, vertex: usize) -> usize {
        self.orbits.leader(vertex)
    }

    /// The vertices in the order of the [form](Self::form). They are sorted by colour.
    pub(crate) fn order(&self) -> &[u32] {
        self.leaves.last().map_or(&self.partition.order, |leaf| &leaf.order)
    }

    pub(crate) fn form(&self, graph: &Graph) -> Form {
        Form::new(graph, &self.adjacency, self.order())
    }

    pub(crate) fn ticks(&self) -> u64 {
        STEP_TICKS * self.partition.steps
    }

    fn reset(&mut self, graph: &Graph) {
        let vertices = graph.colours.len();
        self.adjacency.fill(graph);
        self.partition.reset(&graph.colours);
        // This stands for making the graph and its form too.
        self.partition.steps += 4 * (vertices + graph.edges.len()) as u64;
        self.guess.reset(vertices);
        self.orbits = UnionFind::new(vertices);
        self.marks.resize(vertices, false);
        self.path.clear();
        self.trace.clear();
        self.leaves.clear();
        self.generators.clear();
        self.indices.clear();
    }

    fn descend(&mut self) {
        let (cell, saved, trace) = (
            self.partition.target(self.path.last().map_or(0, |level| level.cell)),
            self.partition.save(),
            self.trace.len(),
        );
        let members = self.partition.members(cell);
        let vertex = *members.iter().min().expect("a cell has a vertex");
        self.partition.steps += members.len() as u64 / 4;
        self.path.push(Level { saved, trace, cell, vertex, untried: None, generators: 0 });
    }

    /// Refines the last level's child. False if its trace shows it to be of no use.
    fn enter_child(&mut self, wanted: Wanted) -> bool {
        let Self { partition, trace, leaves, .. } = self;
        let mut extend = |hash: u64| {
            for leaf in leaves.iter_mut() {
                let agrees =
                    leaf.same_trace == trace.len() && leaf.trace.get(trace.len()) == Some(&hash);
                leaf.same_trace += usize::from(agrees);
            }
            trace.push(hash);
            let (Some(first), Some(best)) = (leaves.first(), leaves.last()) else { return true };
            first.rank_of(trace).is_eq() || (wanted == Wanted::Form && best.rank_of(trace).is_ge())
        };
        partition.individualise(self.path.last().expect("there is a level").vertex);
        partition.refine(&self.adjacency, &mut extend) && extend(partition.save() as u64)
    }

    /// Looks for an automorphism that takes a leaf's path to the current one. The subtree where the
    /// two part is then like a finished one, and is left.
    fn repeats_a_leaf(&mut self) -> bool {
        let Self { partition, guess, path, .. } = self;
        let mut steps = 0;
        let alike = self.leaves.iter().filter(|leaf| leaf.rank_of(&self.trace).is_eq());
        let found = alike.into_iter().find_map(|leaf| {
            let Level { saved, vertex, .. } = path[leaf.same_path];
            let places = partition.singletons_since(saved);
            let pairs = places.map(|place| [leaf.order[place], partition.order[place]]);
            let found = guess.automorphism(pairs, &self.adjacency, &mut steps)?;
            found
                .contains(&[leaf.vertices[leaf.same_path], vertex])
                .then_some((found, leaf.same_path))
        });
        partition.steps += steps;
        let Some((generator, parting)) = found else { return false };
        generator.iter().for_each(|&[from, to]| self.orbits.join(from as usize, to as usize));
        self.generators.push(generator);
        path.truncate(parting + 1);
        true
    }

    fn note_leaf(&mut self, graph: &Graph, wanted: Wanted) {
        let order = &self.partition.order;
        let is_greatest = |best: &Leaf| {
            let form = |order| Form::new(graph, &self.adjacency, order);
            best.rank_of(&self.trace).then_with(|| form(order).cmp(&form(&best.order))).is_gt()
        };
        if self.leaves.last().is_none_or(|best| wanted == Wanted::Form && is_greatest(best)) {
            self.leaves.truncate(1);
            self.leaves.push(Leaf {
                order: order.clone(),
                vertices: self.path.iter().map(|level| level.vertex).collect(),
                trace: self.trace.clone(),
                same_path: self.path.len(),
                same_trace: self.trace.len(),
            });
        }
        self.partition.steps += self.partition.order.len() as u64;
    }

    /// Goes on to the next child of the deepest level that has one. False if none has.
    fn backtrack(&mut self) -> bool {
        while let Some(&Level { saved, trace, .. }) = self.path.last() {
            let depth = self.path.len() - 1;
            self.partition.restore(saved);
            self.trace.truncate(trace);
            for leaf in &mut self.leaves {
                (leaf.same_path, leaf.same_trace) =
                    (leaf.same_path.min(depth), leaf.same_trace.min(trace));
            }
            if let Some(vertex) = self.next_child(depth) {
                self.path[depth].vertex = vertex;
                return true;
            }
            self.path.pop();
        }
        false
    }

    /// The children are tried in ascending order, so one that an automorphism of the node maps to a
    /// lesser one is like a finished one.
    fn next_child(&mut self, depth: usize) -> Option<u32> {
        let Self { partition, orbits, marks, .. } = self;
        let (above, [level]) = self.path.split_at_mut(depth) else { unreachable!() };
        let members = partition.members(level.cell);
        let mut steps = 0;
        let on_first_path = self.leaves[0].same_path == depth;
        let untried = level.untried.get_or_insert_with(|| {
            let others = members.iter().copied().filter(|&it| it != level.vertex);
            let is_least = |&it: &u32| !on_first_path || orbits.leader(it as usize) == it as usize;
            let mut untried = Vec::from_iter(others.filter(is_least));
            untried.sort_unstable_by(|one, other| other.cmp(one));
            steps += members.len() as u64;
            untried
        });
        let child = if on_first_path {
            let mut left = std::iter::from_fn(|| untried.pop());
            let child = left.find(|&it| orbits.leader(it as usize) == it as usize);
            if child.is_none() {
                let first = self.leaves[0].vertices[depth] as usize;
                let orbit = members.iter().filter(|&&it| orbits.leader(it as usize) == first);
                self.indices.push(orbit.count() as u32);
            }
            child
        } else {
            for generator in &self.generators[level.generators..] {
                steps += (generator.len() + above.len()) as u64;
                let mut mark =
                    |value| generator.iter().for_each(|it| marks[it[0] as usize] = value);
                mark(true);
                let fixes_node = above.iter().all(|level| !marks[level.vertex as usize]);
                generator.iter().for_each(|it| marks[it[0] as usize] = false);
                if fixes_node {
                    generator.iter().for_each(|&[from, to]| marks[from.max(to) as usize] = true);
                    untried.retain(|&it| !marks[it as usize]);
                    generator.iter().for_each(|it| marks[it[0] as usize] = false);
                }
            }
            level.generators = self.generators.len();
            untried.pop()
        };
        partition.steps += steps;
        child
    }
}
