//! Automorphisms that are guessed from a part of them, and stored by the vertices that they move
//! (Darga, Sakallah and Markov, 2008). Their cost grows with those vertices, and not with the graph.

use super::Adjacency;

/// Each vertex that moves, with its image.
pub(crate) type SparsePermutation = Box<[[u32; 2]]>;

#[derive(Debug, Default)]
pub(super) struct Guess {
    /// Both are the identity between two guesses.
    images: Vec<u32>,
    sources: Vec<u32>,
    moved: Vec<u32>,
    /// For each vertex, the last that it was seen to be a neighbour of.
    seen_from: Vec<u32>,
}

impl Guess {
    pub(super) fn reset(&mut self, vertices: usize) {
        for identity in [&mut self.images, &mut self.sources] {
            identity.extend(identity.len() as u32..vertices as u32);
        }
        self.seen_from.clear();
        self.seen_from.resize(vertices, u32::MAX);
    }

    /// Completes a one-to-one map of some vertices by closing its chains to cycles, and gives the
    /// result if that keeps the edges. It adds its work to `steps`.
    pub(super) fn automorphism(
        &mut self,
        pairs: impl Iterator<Item = [u32; 2]>,
        adjacency: &Adjacency,
        steps: &mut u64,
    ) -> Option<SparsePermutation> {
        let Self { images, sources, moved, seen_from } = self;
        for [from, to] in pairs {
            *steps += 1;
            if images[from as usize] != to {
                (images[from as usize], sources[to as usize]) = (to, from);
                moved.push(from);
            }
        }
        for place in 0..moved.len() {
            let start = moved[place];
            if sources[start as usize] == start {
                let mut end = start;
                while images[end as usize] != end {
                    end = images[end as usize];
                }
                (images[end as usize], sources[start as usize]) = (start, end);
                moved.push(end);
            }
        }
        let keeps_edges = moved.iter().all(|&vertex| {
            let image = images[vertex as usize];
            let (own, theirs) = (adjacency.of(vertex), adjacency.of(image));
            *steps += (1 + own.len()) as u64;
            theirs.iter().for_each(|&neighbour| seen_from[neighbour as usize] = image);
            own.len() == theirs.len()
                && own.iter().all(|&it| seen_from[images[it as usize] as usize] == image)
        });
        let found =
            keeps_edges.then(|| moved.iter().map(|&it| [it, images[it as usize]]).collect());
        for vertex in moved.drain(..) {
            (images[vertex as usize], sources[vertex as usize]) = (vertex, vertex);
        }
        found
    }
}
