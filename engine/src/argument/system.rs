//! What is left of a problem, as linear constraints on its live options.

use crate::problem::{ItemId, Matrix};
use crate::reduction::Residual;

/// An item that has no colours and is still open, with the covers that it needs and has room for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Constraint {
    pub(super) item: ItemId,
    pub(super) need: u32,
    pub(super) room: u32,
    pub(super) length: u32,
}

#[derive(Debug)]
pub(super) struct System {
    pub(super) rows: Vec<Constraint>,
    /// The rows of each live option, one option after another, and where each option's start.
    entries: Vec<u32>,
    starts: Vec<u32>,
}

impl System {
    pub(super) fn new(matrix: &Matrix, Residual { counts, live, .. }: &Residual) -> Self {
        let (colours, mut places) = (matrix.colour_counts(), vec![None; matrix.item_count()]);
        let (mut rows, mut entries, mut starts) = (Vec::new(), Vec::new(), vec![0]);
        for &option in live {
            let items = matrix.entries(option).iter().map(|entry| entry.item);
            for item in items.filter(|item| colours[item.index()] == 0) {
                let &mut row = places[item.index()].get_or_insert_with(|| {
                    let (need, room) = (counts.need(item), counts.room(item));
                    rows.push(Constraint { item, need, room, length: 0 });
                    rows.len() as u32 - 1
                });
                rows[row as usize].length += 1;
                entries.push(row);
            }
            starts.push(entries.len() as u32);
        }
        Self { rows, entries, starts }
    }

    pub(super) fn size(&self) -> usize {
        self.entries.len() + self.rows.len() + self.starts.len()
    }

    /// The rows of each live option. Rows are numbered in the order in which they first come.
    pub(super) fn columns(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.starts.windows(2).map(|ends| &self.entries[ends[0] as usize..ends[1] as usize])
    }

    pub(super) fn column(&self, place: usize) -> Option<&[u32]> {
        let ends = self.starts.get(place..place + 2)?;
        Some(&self.entries[ends[0] as usize..ends[1] as usize])
    }
}
