//! The automorphisms of a graph with coloured vertices.
//!
//! Colours are refined by those of the neighbours until nothing changes; then one vertex is singled
//! out, and so on until all differ. Each other vertex that could have been singled out at some level
//! may give an automorphism. A refined colour is a hash, which can cost time but not an answer, since
//! each automorphism is checked against the edges.
//!
//! The engine has a search of this kind too, but it finds other generators. Which cubes a shard gets
//! depends on these very ones, so stored shards of Sudokus and Latin squares need this search.

use std::cell::Cell;
use std::collections::HashMap;

use fixedbitset::FixedBitSet;
use quadrille_engine::BigUint;

use crate::Error;
use crate::error::refuse;

/// The most visits to vertices and edges: a few seconds' worth.
const MAX_WORK: usize = 200_000_000;

type Colours = Vec<u64>;

#[derive(Debug, Default)]
pub(super) struct Graph {
    colours: Colours,
    neighbours: Vec<Vec<usize>>,
    work: Cell<usize>,
}

/// The colours on the first path, with the vertex that is singled out next unless all differ.
struct Refinement {
    colours: Colours,
    vertex: Option<usize>,
}

impl Graph {
    /// Adds a vertex, joined to earlier ones, and returns its number.
    pub(super) fn vertex(
        &mut self,
        colour: u64,
        neighbours: impl IntoIterator<Item = usize>,
    ) -> usize {
        let (vertex, neighbours) = (self.colours.len(), Vec::from_iter(neighbours));
        neighbours.iter().for_each(|&neighbour| self.neighbours[neighbour].push(vertex));
        self.neighbours.push(neighbours);
        self.colours.push(colour);
        vertex
    }

    /// Generators of the group, as each vertex's image, and its order. They move as few vertices as
    /// come easily.
    pub(super) fn automorphisms(&self) -> Result<(Vec<Vec<usize>>, BigUint), Error> {
        let mut path = vec![Refinement::new(self.refined(self.colours.clone())?)];
        while let Some(Refinement { colours, vertex: Some(vertex) }) = path.last() {
            path.push(Refinement::new(self.singled(colours, *vertex)?));
        }
        let (mut generators, mut order): (Vec<Vec<usize>>, BigUint) = (Vec::new(), 1_u8.into());
        for (depth, Refinement { colours, vertex }) in path.iter().enumerate().rev() {
            let Some(vertex) = *vertex else { continue };
            let mut tried = FixedBitSet::with_capacity(colours.len());
            let mut orbit = tried.clone();
            close(&mut tried, vertex, &generators);
            for other in (0..colours.len()).filter(|&other| colours[other] == colours[vertex]) {
                if !tried.contains(other) {
                    generators
                        .extend(self.matching(&path[depth + 1..], &self.singled(colours, other)?)?);
                    close(&mut tried, other, &generators);
                }
            }
            close(&mut orbit, vertex, &generators);
            order *= orbit.count_ones(..);
        }
        Ok((generators, order))
    }

    /// An automorphism that takes the colours at the start of a path to other colours.
    fn matching(&self, path: &[Refinement], others: &Colours) -> Result<Option<Vec<usize>>, Error> {
        let Refinement { colours, vertex } = &path[0];
        let digest =
            |colours: &Colours| colours.iter().fold(0_u64, |sum, &colour| sum.wrapping_add(colour));
        if digest(colours) != digest(others) {
            return Ok(None);
        }
        let Some(vertex) = *vertex else {
            let places: HashMap<u64, usize> = others.iter().copied().zip(0..).collect();
            let images: Option<Vec<usize>> =
                colours.iter().map(|colour| places.get(colour).copied()).collect();
            return Ok(images.filter(|images| self.is_automorphism(images)));
        };
        let itself_first =
            std::iter::once(vertex).chain((0..others.len()).filter(|&other| other != vertex));
        for other in itself_first.filter(|&other| others[other] == colours[vertex]) {
            if let found @ Some(_) = self.matching(&path[1..], &self.singled(others, other)?)? {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn is_automorphism(&self, images: &[usize]) -> bool {
        images.iter().enumerate().all(|(vertex, &image)| {
            let is_joined =
                |&neighbour: &usize| self.neighbours[image].contains(&images[neighbour]);
            self.colours[vertex] == self.colours[image]
                && self.neighbours[vertex].iter().all(is_joined)
        })
    }

    fn singled(&self, colours: &Colours, vertex: usize) -> Result<Colours, Error> {
        let mut colours = colours.clone();
        colours[vertex] = mix(!colours[vertex]);
        self.refined(colours)
    }

    fn refined(&self, mut colours: Colours) -> Result<Colours, Error> {
        let mut kinds = 0;
        loop {
            let refine = |(vertex, neighbours): (usize, &Vec<usize>)| {
                self.work.update(|work| work + 8 + neighbours.len());
                let around = neighbours.iter().map(|&neighbour| mix(colours[neighbour]));
                mix(around.fold(colours[vertex], u64::wrapping_add))
            };
            colours = self.neighbours.iter().enumerate().map(refine).collect();
            if self.work.get() > MAX_WORK {
                refuse!(
                    "finding the puzzle's symmetries takes more than {MAX_WORK} steps, which is the limit"
                );
            }
            let mut sorted = colours.clone();
            sorted.sort_unstable();
            sorted.dedup();
            if std::mem::replace(&mut kinds, sorted.len()) >= sorted.len() {
                return Ok(colours);
            }
        }
    }
}

impl Refinement {
    fn new(colours: Colours) -> Self {
        let mut sizes: HashMap<u64, usize> = HashMap::new();
        colours.iter().for_each(|&colour| *sizes.entry(colour).or_default() += 1);
        // In a dense grid the largest class is of clues, each of which tells three lines apart at once.
        let largest = sizes.values().copied().max().filter(|&size| size > 1);
        Self { vertex: colours.iter().position(|colour| Some(sizes[colour]) == largest), colours }
    }
}

/// Adds one to some vertices, and then all that the generators can take any of them to.
fn close(vertices: &mut FixedBitSet, added: usize, generators: &[Vec<usize>]) {
    vertices.insert(added);
    let mut waiting: Vec<usize> = vertices.ones().collect();
    while let Some(vertex) = waiting.pop() {
        let images = generators.iter().map(|generator| generator[vertex]);
        waiting.extend(images.filter(|&image| !vertices.put(image)));
    }
}

/// One to one, and each bit of the result depends on all.
fn mix(colour: u64) -> u64 {
    let stir = |value: u64, _| (value ^ value >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (0..3).fold(colour.wrapping_add(1), stir)
}
