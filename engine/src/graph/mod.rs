//! Automorphisms and canonical forms of graphs with coloured vertices, by individualisation and
//! refinement (McKay and Piperno, 2014).
//!
//! Such a search can take exponential time, and a count must never wait for it. So this one counts its
//! ticks, and any caller can stop it. No crate offers that.

mod partition;
mod search;
mod sparse;

pub(crate) use search::{GraphSearch, Wanted};
pub(crate) use sparse::SparsePermutation;

/// The ticks for a visit to a vertex or an edge. By the clock it took 3 to 5 nanoseconds.
const STEP_TICKS: u64 = 12;

/// An undirected graph without loops or repeated edges. An isomorphism keeps each colour.
#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    colours: Vec<u64>,
    edges: Vec<[u32; 2]>,
}

impl Graph {
    /// Adds a vertex, joined to earlier ones, and returns its number.
    pub(crate) fn vertex(
        &mut self,
        colour: u64,
        neighbours: impl IntoIterator<Item = usize>,
    ) -> usize {
        let vertex = self.colours.len();
        self.colours.push(colour);
        neighbours.into_iter().for_each(|neighbour| self.join(vertex, neighbour));
        vertex
    }

    pub(crate) fn join(&mut self, one: usize, other: usize) {
        self.edges.push([one as u32, other as u32]);
    }

    pub(crate) fn recolour(&mut self, vertex: usize, colour: u64) {
        self.colours[vertex] = colour;
    }

    pub(crate) fn clear(&mut self) {
        self.colours.clear();
        self.edges.clear();
    }
}

/// The neighbours of each vertex.
#[derive(Debug, Default)]
struct Adjacency {
    starts: Vec<u32>,
    neighbours: Vec<u32>,
}

impl Adjacency {
    fn fill(&mut self, graph: &Graph) {
        let Self { starts, neighbours } = self;
        starts.clear();
        starts.resize(graph.colours.len() + 1, 0);
        graph.edges.as_flattened().iter().for_each(|&end| starts[end as usize] += 1);
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        neighbours.resize(2 * graph.edges.len(), 0);
        for &[one, other] in &graph.edges {
            for (from, to) in [(one, other), (other, one)] {
                starts[from as usize] -= 1;
                neighbours[starts[from as usize] as usize] = to;
            }
        }
    }

    #[inline(always)]
    fn of(&self, vertex: u32) -> &[u32] {
        let vertex = vertex as usize;
        &self.neighbours[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }
}

/// A graph with its vertices in some order, as bytes. Graphs with equal forms are isomorphic.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Form(Box<[u8]>);

impl Form {
    /// Each run of one colour, and for each vertex of the run the places of its earlier neighbours.
    fn new(graph: &Graph, adjacency: &Adjacency, order: &[u32]) -> Self {
        let mut places = vec![0; order.len()];
        (0..).zip(order).for_each(|(place, &vertex)| places[vertex as usize] = place);
        let (mut bytes, mut earlier) = (Vec::with_capacity(2 * graph.edges.len()), Vec::new());
        let mut write = |mut number: u64| {
            while number >= 0x80 {
                bytes.push(number as u8 | 0x80);
                number >>= 7;
            }
            bytes.push(number as u8);
        };
        let colour = |vertex: &u32| graph.colours[*vertex as usize];
        for run in order.chunk_by(|one, next| colour(one) == colour(next)) {
            write(colour(&run[0]));
            write(run.len() as u64);
            for &vertex in run {
                let around = adjacency.of(vertex).iter().map(|&it| places[it as usize]);
                earlier.clear();
                earlier.extend(around.filter(|&place: &u32| place < places[vertex as usize]));
                earlier.sort_unstable();
                write(earlier.len() as u64);
                earlier.iter().for_each(|&place| write(place.into()));
            }
        }
        Self(bytes.into())
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.len()
    }
}
