//! Dancing links (Knuth, 2000): each item's live options in a doubly linked ring.
//!
//! Memory is linear in the problem and a step costs what it changes, so this holds any problem.
//!
//! Invariant: an entry is in its item's ring exactly when its option is live. Hiding an option
//! unlinks its entries but leaves their own links alone, so unhiding the options in the reverse
//! order puts every ring back as it was.

mod tournament;

use crate::problem::{ColourId, ItemId, Matrix, OptionId};
use crate::representation::CoverCounts;
use crate::representation::{DomWdeg, Priority};
use crate::representation::{Representation, UnitQueue};
use tournament::Tournament;

/// Ticks for hiding an entry and later unhiding it.
const ENTRY_TICKS: u64 = 12;

/// An entry of the matrix, or the head of an item's ring.
#[derive(Clone, Copy, Debug)]
struct Node {
    up: u32,
    down: u32,
    option: OptionId,
    colour: ColourId,
}

#[derive(Debug)]
pub(crate) struct Links {
    /// The matrix's entries at their own indices, then a head for each item.
    nodes: Vec<Node>,
    first_head: usize,
    lens: Vec<u32>,
    /// The live options, then the hidden ones from the last hidden to the first.
    options: Vec<OptionId>,
    live: usize,
    /// Where each option is in `options`.
    places: Vec<u32>,
    /// Where each option is in the search order.
    ranks: Vec<u32>,
    priorities: Tournament,
}

impl Links {
    /// Links the options of `order`; each ring follows that order.
    pub(crate) fn new(matrix: &Matrix, order: &[OptionId]) -> Self {
        let first_head = matrix.entry_count();
        let alone =
            |node| Node { up: node, down: node, option: OptionId(0), colour: ColourId::NONE };
        let mut nodes: Vec<Node> =
            (0..(first_head + matrix.item_count()) as u32).map(alone).collect();
        let mut lens = vec![0; matrix.item_count()];
        let mut places = vec![u32::MAX; matrix.option_count()];
        for (place, &option) in order.iter().enumerate() {
            places[option.index()] = place as u32;
            for (node, entry) in matrix.span(option).zip(matrix.entries(option)) {
                let head = first_head + entry.item.index();
                let last = std::mem::replace(&mut nodes[head].up, node as u32);
                nodes[last as usize].down = node as u32;
                nodes[node] = Node { up: last, down: head as u32, option, colour: entry.colour };
                lens[entry.item.index()] += 1;
            }
        }
        Self {
            nodes,
            first_head,
            lens,
            options: order.to_vec(),
            live: order.len(),
            ranks: places.clone(),
            places,
            priorities: Tournament::new(
                matrix.primary_items().last().map_or(0, |item| item.index() + 1),
            ),
        }
    }

    /// Notes that any item's weight may have changed.
    pub(crate) fn reweigh(&mut self) {
        self.priorities.touch_all();
    }

    /// The live options of an item.
    fn ring(&self, item: ItemId) -> impl Iterator<Item = OptionId> {
        let head = self.first_head + item.index();
        let below =
            move |&node: &usize| Some(self.nodes[node].down as usize).filter(|&node| node != head);
        std::iter::successors(below(&head), below).map(|node| self.nodes[node].option)
    }

    /// Takes a live option out of all its rings, and returns how many those are.
    #[inline]
    fn hide(
        &mut self,
        option: OptionId,
        matrix: &Matrix,
        counts: &CoverCounts,
        units: &mut UnitQueue,
    ) -> u64 {
        self.live -= 1;
        let (place, last) = (self.places[option.index()], self.options[self.live]);
        self.options.swap(place as usize, self.live);
        self.places.swap(option.index(), last.index());

        let entries = matrix.entries(option);
        for (node, entry) in matrix.span(option).zip(entries) {
            let Node { up, down, .. } = self.nodes[node];
            self.nodes[up as usize].down = down;
            self.nodes[down as usize].up = up;
            self.priorities.touch(entry.item.index());
            let len = &mut self.lens[entry.item.index()];
            *len -= 1;
            match counts.need(entry.item) {
                need if *len > need || need == 0 => {}
                need if *len == need => units.push_back(entry.item),
                _ => units.push_front(entry.item),
            }
        }
        entries.len() as u64
    }

    /// Brings back the option that was hidden last.
    #[inline]
    fn unhide(&mut self, matrix: &Matrix) {
        let option = self.options[self.live];
        self.live += 1;
        for (node, entry) in matrix.span(option).zip(matrix.entries(option)) {
            let Node { up, down, .. } = self.nodes[node];
            self.nodes[up as usize].down = node as u32;
            self.nodes[down as usize].up = node as u32;
            self.priorities.touch(entry.item.index());
            self.lens[entry.item.index()] += 1;
        }
    }
}

impl Representation for Links {
    fn live_count(&self) -> usize {
        self.live
    }

    fn is_live(&self, option: OptionId) -> bool {
        (self.places[option.index()] as usize) < self.live
    }

    fn len(&self, item: ItemId) -> u32 {
        self.lens[item.index()]
    }

    fn first(&self, item: ItemId) -> Option<OptionId> {
        self.ring(item).next()
    }

    fn first_few(&self, item: ItemId, most: usize, options: &mut Vec<OptionId>) {
        options.extend(self.ring(item).take(most));
    }

    fn list(&self, matrix: &Matrix, options: &mut Vec<OptionId>, items: &mut Vec<ItemId>) {
        options.clear();
        options.extend_from_slice(&self.options[..self.live]);
        options.sort_unstable_by_key(|option| self.ranks[option.index()]);
        items.clear();
        for &option in options.iter() {
            // An item is listed by the first entry of its ring, and so only once.
            let heads_ring =
                |&(node, _): &(usize, _)| self.nodes[node].up as usize >= self.first_head;
            let firsts = matrix.span(option).zip(matrix.entries(option)).filter(heads_ring);
            items.extend(
                firsts.map(|(_, entry)| entry.item).filter(|&item| matrix.is_primary(item)),
            );
        }
        items.sort_unstable();
    }

    fn pick(
        &mut self,
        counts: &CoverCounts,
        weights: &DomWdeg,
        _: &mut UnitQueue,
    ) -> (Priority, u64) {
        let mut ticks = 0;
        let least = self.priorities.least(|index| {
            let item = ItemId(index as u32);
            ticks += 4;
            weights.priority(item, counts.degree(item, self.lens[index]))
        });
        (least, ticks)
    }

    fn include(
        &mut self,
        option: OptionId,
        matrix: &Matrix,
        counts: &mut CoverCounts,
        units: &mut UnitQueue,
    ) -> u64 {
        // The cover counts all come first, so that hiding sees what each item still needs.
        let closing: smallvec::SmallVec<[_; 16]> =
            matrix.entries(option).iter().filter(|entry| counts.cover(entry.item)).collect();
        let mut hidden = self.hide(option, matrix, counts, units);
        for entry in closing {
            let head = self.first_head + entry.item.index();
            let mut node = self.nodes[head].down as usize;
            while node != head {
                let Node { down, option: other, colour, .. } = self.nodes[node];
                if entry.colour == ColourId::NONE || colour != entry.colour {
                    hidden += self.hide(other, matrix, counts, units);
                }
                node = down as usize;
            }
        }
        hidden * ENTRY_TICKS
    }

    fn exclude(
        &mut self,
        option: OptionId,
        matrix: &Matrix,
        counts: &CoverCounts,
        units: &mut UnitQueue,
    ) {
        self.hide(option, matrix, counts, units);
    }

    fn save(&mut self) -> usize {
        self.live
    }

    fn restore(&mut self, mark: usize, matrix: &Matrix) {
        while self.live < mark {
            self.unhide(matrix);
        }
    }
}
