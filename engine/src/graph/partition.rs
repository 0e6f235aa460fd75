//! An ordered partition of a graph's vertices into cells, which can be refined and restored.
//!
//! Invariant: where the cells lie, and the trace of their refinement, do not depend on the vertices'
//! numbers. Only the order within a cell does.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Adjacency;

/// A cell is named by the place where it starts.
#[derive(Debug, Default)]
pub(super) struct Partition {
    /// The vertices, cell by cell.
    pub(super) order: Vec<u32>,
    vertices: Vec<Vertex>,
    cells: Vec<Cell>,
    first_cells: usize,
    /// The cells that have been split off the end of another.
    trail: Vec<u32>,
    /// The cells by whose neighbours the others are still to be split, each after its length.
    splitters: BinaryHeap<Reverse<[u32; 2]>>,
    touched_vertices: Vec<u32>,
    touched_cells: Vec<u32>,
    pub(super) steps: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Vertex {
    place: u32,
    cell: u32,
    /// Its neighbours in the current splitter.
    count: u32,
    is_alone: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    len: u32,
    /// So many vertices at its end have a neighbour in the current splitter.
    touched: u32,
    is_splitter: bool,
}

impl Partition {
    /// Makes a cell of each colour, in ascending order.
    pub(super) fn reset(&mut self, colours: &[u64]) {
        self.order.clear();
        self.order.extend(0..colours.len() as u32);
        self.order.sort_by_key(|&vertex| colours[vertex as usize]);
        self.vertices.resize(colours.len(), Vertex::default());
        self.cells.clear();
        self.cells.resize(colours.len(), Cell::default());
        self.trail.clear();
        self.splitters.clear();
        let mut cell = 0;
        for run in
            self.order.chunk_by(|&one, &next| colours[one as usize] == colours[next as usize])
        {
            for (place, &vertex) in (cell..).zip(run) {
                self.vertices[vertex as usize] =
                    Vertex { place, cell, count: 0, is_alone: run.len() == 1 };
            }
            self.cells[cell as usize] =
                Cell { len: run.len() as u32, touched: 0, is_splitter: true };
            self.splitters.push(Reverse([run.len() as u32, cell]));
            cell += run.len() as u32;
        }
        (self.first_cells, self.steps) = (self.splitters.len(), 0);
    }

    pub(super) fn is_discrete(&self) -> bool {
        self.first_cells + self.trail.len() == self.order.len()
    }

    pub(super) fn members(&self, cell: u32) -> &[u32] {
        &self.order[cell as usize..][..self.cells[cell as usize].len as usize]
    }

    /// The cell whose vertices are to be individualised next: the first with several. It starts at a
    /// given cell or after it. The smallest, the largest and the most joined cell each took up to five
    /// times as long on classifications, and gained nothing on counts.
    pub(super) fn target(&mut self, from: u32) -> u32 {
        let alone = self.cells[from as usize..].iter().take_while(|cell| cell.len == 1).count();
        self.steps += alone as u64 / 2;
        from + alone as u32
    }

    /// A mark for [`Self::restore`].
    pub(super) fn save(&self) -> usize {
        self.trail.len()
    }

    /// Joins the cells that have been split since a mark.
    pub(super) fn restore(&mut self, mark: usize) {
        for cell in self.trail.drain(mark..).rev() {
            let before = &mut self.vertices[self.order[cell as usize - 1] as usize];
            let (whole, len) = (before.cell, self.cells[cell as usize].len);
            before.is_alone = false;
            for &vertex in &self.order[cell as usize..][..len as usize] {
                let vertex = &mut self.vertices[vertex as usize];
                (vertex.cell, vertex.is_alone) = (whole, false);
            }
            self.cells[whole as usize].len += len;
            self.steps += u64::from(len);
        }
    }

    /// The places of the vertices that have become cells of their own since a mark. Some come twice.
    pub(super) fn singletons_since(&self, mark: usize) -> impl Iterator<Item = usize> {
        let places = self.trail[mark..].iter().flat_map(|&cell| [cell as usize - 1, cell as usize]);
        places.filter(|&place| self.vertices[self.order[place] as usize].is_alone)
    }

    /// Gives a vertex a cell of its own.
    pub(super) fn individualise(&mut self, vertex: u32) {
        self.vertices[vertex as usize].count = 1;
        self.touch(vertex);
        self.split_touched();
    }

    /// Splits cells until all vertices of a cell have equally many neighbours in each cell. After each
    /// splitter `goes_on` gets a hash of what happened. False if that has ended the refinement.
    pub(super) fn refine(
        &mut self,
        adjacency: &Adjacency,
        mut goes_on: impl FnMut(u64) -> bool,
    ) -> bool {
        let mut is_wanted = true;
        while let Some(Reverse([_, splitter])) = self.splitters.pop() {
            self.cells[splitter as usize].is_splitter = false;
            if is_wanted && !self.is_discrete() {
                self.count_neighbours(splitter, adjacency);
                is_wanted = self.touched_cells.is_empty() || goes_on(self.split_touched());
            }
        }
        is_wanted
    }

    fn count_neighbours(&mut self, splitter: u32, adjacency: &Adjacency) {
        let mut touched = std::mem::take(&mut self.touched_vertices);
        let len = self.cells[splitter as usize].len as usize;
        for &member in &self.order[splitter as usize..][..len] {
            let neighbours = adjacency.of(member);
            self.steps += 1 + neighbours.len() as u64;
            for &neighbour in neighbours {
                let vertex = &mut self.vertices[neighbour as usize];
                if !vertex.is_alone {
                    if vertex.count == 0 {
                        touched.push(neighbour);
                    }
                    vertex.count += 1;
                }
            }
        }
        self.steps += 2 * touched.len() as u64;
        touched.drain(..).for_each(|vertex| self.touch(vertex));
        self.touched_vertices = touched;
    }

    /// Moves a vertex to the touched ones at the end of its cell.
    #[inline(always)]
    fn touch(&mut self, vertex: u32) {
        let Vertex { place, cell: start, .. } = self.vertices[vertex as usize];
        let cell = &mut self.cells[start as usize];
        if cell.touched == 0 {
            self.touched_cells.push(start);
        }
        cell.touched += 1;
        let new_place = start + cell.len - cell.touched;
        let other = std::mem::replace(&mut self.order[new_place as usize], vertex);
        self.order[place as usize] = other;
        self.vertices[other as usize].place = place;
        self.vertices[vertex as usize].place = new_place;
    }

    fn split_touched(&mut self) -> u64 {
        let (mut cells, mut hash) = (std::mem::take(&mut self.touched_cells), 0);
        cells.sort_unstable();
        cells.drain(..).for_each(|cell| self.split(cell as usize, &mut hash));
        self.touched_cells = cells;
        hash
    }

    /// Splits a cell by its vertices' counts, in ascending order, and clears those.
    fn split(&mut self, cell: usize, hash: &mut u64) {
        let Self { order, vertices, cells, .. } = self;
        let Cell { len, touched, is_splitter } = cells[cell];
        let (first_touched, mut end) = (cell + (len - touched) as usize, cell + len as usize);
        let (count, mark) = (|vertex: &u32| vertices[*vertex as usize].count, self.trail.len());
        if !order[first_touched..end].is_sorted_by_key(count) {
            order[first_touched..end].sort_unstable_by_key(count);
            self.steps += 2 * u64::from(touched);
        }
        // From the last part down, so that `restore` joins each to the first.
        while end > first_touched {
            let (count, mut start) = (vertices[order[end - 1] as usize].count, end - 1);
            while start > first_touched && vertices[order[start - 1] as usize].count == count {
                start -= 1;
            }
            for place in start..end {
                vertices[order[place] as usize] = Vertex {
                    place: place as u32,
                    cell: start as u32,
                    count: 0,
                    is_alone: end - start == 1,
                };
            }
            *hash = (hash.rotate_left(23) ^ (start as u64) << 32 ^ u64::from(count))
                .wrapping_mul(0x9e37_79b9_7f4a_7c15);
            if start == cell {
                break;
            }
            cells[start] = Cell { len: (end - start) as u32, ..Cell::default() };
            self.trail.push(start as u32);
            end = start;
        }
        cells[cell] = Cell { len: (end - cell) as u32, touched: 0, is_splitter };
        vertices[order[cell] as usize].is_alone = end - cell == 1;
        self.steps += 4 * (1 + self.trail.len() - mark) as u64;

        // If the whole cell has split the others, its largest part adds nothing (Hopcroft, 1971).
        let parts = self.trail[mark..].iter().copied().chain([cell as u32]);
        let largest = parts.clone().max_by_key(|&part| cells[part as usize].len);
        let left_out = if is_splitter { Some(cell as u32) } else { largest };
        for part in parts.filter(|&part| Some(part) != left_out) {
            cells[part as usize].is_splitter = true;
            self.splitters.push(Reverse([cells[part as usize].len, part]));
        }
    }
}
