//! An order of elimination, by the rule of least degree, and what a search along it should cost.
//!
//! The graph has a vertex for each item. Each option belongs to one of its primary items, which is
//! joined to its other items. Eliminating a vertex joins its neighbours to each other. Those neighbours
//! then part it, with all that was eliminated into it, from the rest of the problem.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;

use crate::problem::{Bounds, Columns, ItemId, Matrix, OptionId};

/// Widths are in eighths of a bit. No search gets through an order that is wider than this.
const EIGHTHS: f64 = 8.0;
const MAX_WIDTH: u64 = 40 * 8;
/// The ticks for counting a component: for itself, and for each of its entries.
const COMPONENT_TICKS: f64 = 2000.0;
const ENTRY_TICKS: f64 = 20.0;

#[derive(Debug)]
pub(crate) struct Elimination {
    /// For each item, its place in the order.
    pub(super) ranks: Vec<u32>,
    /// The options, such that those of each subtree are together.
    pub(super) options: Vec<OptionId>,
    /// The ticks of the search, and the components that it meets, if it meets all that the widths allow.
    pub(crate) ticks: f64,
    pub(crate) nodes: f64,
}

#[derive(Clone, Debug, Default)]
struct Vertex {
    /// They stay as they are once it is eliminated.
    neighbours: HashSet<usize>,
    /// The logarithm of its number of states, and the sum of those of its neighbours.
    width: u64,
    degree: u64,
    /// The options and the entries that belong to it, and later to its subtree.
    options: Vec<OptionId>,
    size: (usize, usize),
}

impl Elimination {
    /// About the ticks that [`Self::new`] takes.
    pub(crate) fn making_ticks(matrix: &Matrix) -> u64 {
        100 * matrix.entry_count() as u64 + 3000 * matrix.item_count() as u64
    }

    /// About what the search would keep.
    pub(crate) fn bytes(&self) -> f64 {
        self.nodes * super::NODE_BYTES as f64
    }

    /// None if the order is too wide. Each option has a primary item.
    pub(crate) fn new(matrix: &Matrix) -> Option<Self> {
        let mut graph = graph_of(matrix);
        let order = eliminate(&mut graph)?;
        let mut ranks = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&vertex, rank)| ranks[vertex] = rank);
        let parents = Vec::from_iter(
            graph.iter().map(|it| it.neighbours.iter().copied().min_by_key(|&it| ranks[it])),
        );

        let (mut ticks, mut nodes) = (0.0, 0.0);
        for &vertex in &order {
            let Vertex { width, degree, size: (options, entries), .. } = graph[vertex];
            let states = if options > 0 { ((degree + width) as f64 / EIGHTHS).exp2() } else { 0.0 };
            (ticks, nodes) =
                (ticks + states * (COMPONENT_TICKS + ENTRY_TICKS * entries as f64), nodes + states);
            if let Some(size) = parents[vertex].map(|parent| &mut graph[parent].size) {
                *size = (size.0 + options, size.1 + entries);
            }
        }

        // For each vertex and last for the roots, where the next subtree below it starts.
        let (mut starts, mut options) =
            (vec![0; order.len() + 1], vec![OptionId(0); matrix.option_count()]);
        for &vertex in order.iter().rev() {
            let (own, above) = (&graph[vertex], parents[vertex].unwrap_or(order.len()));
            options[starts[above]..][..own.options.len()].copy_from_slice(&own.options);
            starts[vertex] = starts[above] + own.options.len();
            starts[above] += own.size.0;
        }
        Some(Self { ranks, options, ticks, nodes })
    }
}

fn graph_of(matrix: &Matrix) -> Vec<Vertex> {
    let (columns, mut graph) = (Columns::new(matrix), vec![Vertex::default(); matrix.item_count()]);
    let claim = |&item: &ItemId| (matrix.bounds(item) != Bounds::ONCE, columns.of(item).len());
    for option in matrix.options() {
        let owner = matrix.primary_items_of(option).min_by_key(claim).expect("it has one").index();
        let (own, entries) = (&mut graph[owner], matrix.entries(option));
        own.options.push(option);
        own.size = (own.size.0 + 1, own.size.1 + entries.len());
        for other in entries.iter().map(|entry| entry.item.index()).filter(|&other| other != owner)
        {
            graph[owner].neighbours.insert(other);
            graph[other].neighbours.insert(owner);
        }
    }
    for ((item, colours), vertex) in matrix.items().zip(matrix.colour_counts()).zip(&mut graph) {
        let (upper, owned) = (matrix.bounds(item).upper as usize, vertex.options.len() as f64);
        let covers = 1 + upper.min(columns.of(item).len()).max(colours as usize);
        let choices = if upper > 1 { owned } else { owned.log2() };
        vertex.width = (EIGHTHS * (covers as f64).log2().max(choices)) as u64;
    }
    for vertex in 0..graph.len() {
        graph[vertex].degree = graph[vertex].neighbours.iter().map(|&it| graph[it].width).sum();
    }
    graph
}

fn eliminate(graph: &mut [Vertex]) -> Option<Vec<usize>> {
    let mut queue: BinaryHeap<_> =
        graph.iter().zip(0..).map(|(it, at)| Reverse((it.degree, at))).collect();
    let (mut order, mut is_gone) = (Vec::new(), vec![false; graph.len()]);
    while let Some(Reverse((degree, vertex))) = queue.pop() {
        if degree != graph[vertex].degree || std::mem::replace(&mut is_gone[vertex], true) {
            continue;
        } else if degree > MAX_WIDTH {
            return None;
        }
        order.push(vertex);
        let neighbours = Vec::from_iter(graph[vertex].neighbours.iter().copied());
        for &one in &neighbours {
            graph[one].neighbours.remove(&vertex);
            graph[one].degree -= graph[vertex].width;
            for &other in neighbours.iter().filter(|&&other| other != one) {
                if graph[one].neighbours.insert(other) {
                    graph[one].degree += graph[other].width;
                }
            }
            queue.push(Reverse((graph[one].degree, one)));
        }
    }
    Some(order)
}
