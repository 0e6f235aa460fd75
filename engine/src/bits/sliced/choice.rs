//! Choosing the moves of every node in a block.

use super::layout::{Need, NodeLayout};
use super::number::SlicedNumbers;
use crate::bits::simd::*;
use crate::bits::transpose::{Column, first_nodes, transpose};

/// The nodes of a block that do not just get a child for each of their moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct NodeKinds {
    pub(super) solved: Chunk,
    /// Those that must make several moves together.
    pub(super) forced: Chunk,
    /// Those whose only child is known to be a solution.
    pub(super) nearly_solved: Chunk,
}

/// Moves, each with the nodes that make it. No node gets the same move twice.
#[derive(Debug, Default)]
pub(super) struct MoveSets {
    moves: Vec<u16>,
    nodes: Vec<Chunk>,
    len: usize,
}

impl MoveSets {
    /// Keeps the move sets that have nodes, without a jump for each.
    #[inline(always)]
    fn extend<S: Simd>(&mut self, count: usize, mut order: impl FnMut(usize) -> (u16, Vector<S>)) {
        self.reserve(count);
        let (moves, sets, mut kept) =
            (&mut self.moves[self.len..][..count], &mut self.nodes[self.len..][..count], 0);
        for place in 0..count {
            let (number, nodes) = order(place);
            (moves[kept], sets[kept]) = (number, nodes.store());
            kept += usize::from(!nodes.is_zero());
        }
        self.len += kept;
    }

    /// Gives the latest move sets again, with their move numbers raised by `offset`.
    #[inline(always)]
    fn repeat_from(&mut self, first: usize, offset: u16) {
        let count = self.len - first;
        self.reserve(count);
        for place in first..self.len {
            (self.moves[place + count], self.nodes[place + count]) =
                (self.moves[place] + offset, self.nodes[place]);
        }
        self.len += count;
    }

    #[inline(always)]
    fn reserve(&mut self, count: usize) {
        if self.nodes.len() < self.len + count {
            self.nodes.resize(self.len + count, Chunk::default());
            self.moves.resize(self.len + count, 0);
        }
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (u16, &Chunk)> {
        self.moves[..self.len].iter().copied().zip(&self.nodes)
    }
}

/// An item that some node of the block still needs.
#[derive(Clone, Copy, Debug)]
struct OpenItem {
    /// The nodes where it has no more branches than any candidate before it.
    leads: Chunk,
    /// The nodes where it needs all its options.
    forces: Chunk,
    place: usize,
}

#[derive(Debug, Default)]
pub(super) struct Chooser {
    /// For each row, the nodes where it is blocked; for each option, those where it is live.
    rows: Vec<Chunk>,
    live: Vec<Chunk>,
    /// For each option, the nodes that take it if it is live. Zero between blocks.
    wanted: Vec<Chunk>,
    candidates: Vec<OpenItem>,
    move_sets: MoveSets,
}

impl Chooser {
    pub(super) fn fit(&mut self, layout: &NodeLayout) {
        let grow = |chunks: &mut Vec<Chunk>, len: usize| {
            chunks.resize(chunks.len().max(len), Chunk::default())
        };
        grow(&mut self.rows, 64 * layout.root.len());
        grow(&mut self.live, layout.options.len() + 1);
        self.live[layout.options.len()] = Chunk::default();
        grow(&mut self.wanted, layout.options.len() + 1);
        self.wanted[..layout.options.len()].fill(Chunk::default());
    }

    pub(super) fn move_sets(&self) -> &MoveSets {
        &self.move_sets
    }

    /// Works out the move sets for the first `nodes` of a block.
    #[inline(always)]
    pub(super) fn choose<S: Simd>(
        &mut self,
        simd: S,
        layout: &NodeLayout,
        block: &[Column],
        nodes: usize,
    ) -> NodeKinds {
        for (column, rows) in block.iter().zip(self.rows.as_chunks_mut().0) {
            transpose(simd, column, rows);
        }
        self.find_live(simd, layout);
        let present = simd.load(&first_nodes(nodes));
        let (dead, forced, has_choice) = self.rank_items(simd, layout, present);

        self.move_sets.len = 0;
        let mut undecided = present & !dead & !forced;
        while let Some(OpenItem { leads, forces, place }) = self.candidates.pop() {
            let (branching, forcing) = (simd.load(&leads) & undecided, simd.load(&forces) & forced);
            undecided &= !branching;
            let item = &layout.items[place];
            match item.need {
                Need::Plain(_) => self.want(simd, layout.fours_of(item), branching | forcing),
                Need::Counted(..) => {
                    self.want(simd, layout.fours_of(item), forcing);
                    self.take_or_drop_first(simd, layout, layout.options_of(item), branching);
                }
            }
        }
        let solved = self.take_or_drop_first(simd, layout, &layout.extras, undecided);
        let (several, leaving_some) = self.take_wanted(simd, layout);
        // With no choice left, each item gets just what it needs. Other rows might still clash.
        let mut nearly_solved = forced & !has_choice;
        if !layout.is_exact {
            nearly_solved = nearly_solved & !several & !leaving_some;
        }
        NodeKinds {
            solved: solved.store(),
            forced: (forced & several).store(),
            nearly_solved: nearly_solved.store(),
        }
    }

    #[inline(always)]
    fn find_live(&mut self, simd: impl Simd, layout: &NodeLayout) {
        for (count, records) in layout.requirements.iter().enumerate() {
            // A constant count lets the compiler unroll the loop.
            match count {
                2 => self.find_live_needing(simd, 2, records),
                3 => self.find_live_needing(simd, 3, records),
                4 => self.find_live_needing(simd, 4, records),
                5 => self.find_live_needing(simd, 5, records),
                6 => self.find_live_needing(simd, 6, records),
                _ => self.find_live_needing(simd, count, records),
            }
        }
    }

    #[inline(always)]
    fn find_live_needing(&mut self, simd: impl Simd, count: usize, records: &[u16]) {
        let (rows, live) = (self.rows.as_slice(), self.live.as_mut_slice());
        for record in records.chunks_exact(1 + count) {
            let mut blocked = simd.splat(0);
            for &row in &record[1..] {
                blocked |= simd.load(&rows[usize::from(row)]);
            }
            live[usize::from(record[0])] = (!blocked).store();
        }
    }

    /// Lists the candidates, last item first, and returns the nodes where their least
    /// [`degree`](crate::representation::degree) is 0, where it is 1, and where the greatest is more.
    #[inline(always)]
    fn rank_items<S: Simd>(
        &mut self,
        simd: S,
        layout: &NodeLayout,
        present: Vector<S>,
    ) -> (Vector<S>, Vector<S>, Vector<S>) {
        let (mut least, mut has_choice) = (SlicedNumbers::greatest(simd), simd.splat(0));
        for (place, item) in layout.items.iter().enumerate().rev() {
            let (further_need, satisfied) = match item.need {
                Need::Plain(flag) => (None, simd.load(&self.rows[flag])),
                Need::Counted(counter, goal) => {
                    let (further_need, satisfied) = SlicedNumbers::short_of(
                        simd,
                        goal - 1,
                        &self.rows[counter.row..=counter.top()],
                    );
                    (Some(further_need), satisfied)
                }
            };
            let needy = present & !satisfied;
            if needy.is_zero() {
                continue;
            }
            let (mut degree, overflow) =
                SlicedNumbers::count(simd, &self.live, layout.fours_of(item));
            if let Some(further_need) = further_need {
                degree = degree.less(simd, further_need);
            }
            degree = degree.saturate(overflow);
            let (leads, forces) = (least.lower_to(degree, needy), degree.zero_and_one().1 & needy);
            has_choice |= needy & !forces;
            self.candidates.push(OpenItem { leads: leads.store(), forces: forces.store(), place });
        }
        let (dead, forced) = least.zero_and_one();
        (dead, forced, has_choice)
    }

    #[inline(always)]
    fn want<S: Simd>(&mut self, simd: S, options: &[[u16; 4]], nodes: Vector<S>) {
        if nodes.is_zero() {
            return;
        }
        let wanted = self.wanted.as_mut_slice();
        for four in options {
            for &option in four {
                let wanted = &mut wanted[usize::from(option)];
                *wanted = (simd.load(wanted) | nodes).store();
            }
        }
    }

    /// Lets each node take the live options that it wants. Returns the nodes that take several,
    /// and those that leave some.
    #[inline(always)]
    fn take_wanted<S: Simd>(&mut self, simd: S, layout: &NodeLayout) -> (Vector<S>, Vector<S>) {
        let count = layout.options.len();
        let (live, wanted) = (&self.live[..count], &mut self.wanted[..count]);
        let [mut some, mut several, mut leaving_some] = [simd.splat(0); 3];
        self.move_sets.extend(
            count,
            #[inline(always)]
            |option| {
                let (live, wanted) =
                    (simd.load(&live[option]), simd.load(&std::mem::take(&mut wanted[option])));
                let takers = live & wanted;
                (some, several, leaving_some) =
                    (some | takers, several | some & takers, leaving_some | live & !wanted);
                (option as u16, takers)
            },
        );
        (several, leaving_some)
    }

    /// Gives these nodes two branches on the first live option. Returns those that have none.
    #[inline(always)]
    fn take_or_drop_first<S: Simd>(
        &mut self,
        simd: S,
        layout: &NodeLayout,
        options: &[u16],
        mut nodes: Vector<S>,
    ) -> Vector<S> {
        if nodes.is_zero() {
            return nodes;
        }
        let first = self.move_sets.len;
        self.move_sets.extend(
            options.len(),
            #[inline(always)]
            |place| {
                let takers = simd.load(&self.live[usize::from(options[place])]) & nodes;
                nodes &= !takers;
                (options[place], takers)
            },
        );
        self.move_sets.repeat_from(first, layout.options.len() as u16);
        nodes
    }
}
