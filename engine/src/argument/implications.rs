//! Forced moves that remember their causes, so that only those which matter are shown.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;

use super::{Argument, Deduction};
use crate::problem::{ColourId, Columns, ItemId, Matrix, OptionId, Subproblem};
use crate::reduction::Residual;
use crate::representation::CoverCounts;

/// What has become of an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fate {
    Live,
    /// It is forbidden, or has no primary item.
    Barred,
    /// It is the move with this number.
    Chosen(usize),
    /// It was ruled out when this item was closed.
    Crowded(ItemId),
}

pub(super) struct Implications<'a> {
    matrix: &'a Matrix,
    columns: Columns,
    counts: CoverCounts,
    fates: Vec<Fate>,
    /// The live options of each item.
    lens: Vec<u32>,
    /// For each item, the moves that covered it until it was closed.
    covers: Vec<Vec<usize>>,
    /// Each move's reason; none for a forced option of the subproblem.
    moves: Vec<(OptionId, Option<Deduction>)>,
    /// The items to look at, first come first served, which keeps chains short.
    queue: VecDeque<ItemId>,
}

impl<'a> Implications<'a> {
    /// Enters a subproblem, unless its options contradict each other.
    pub(super) fn new(matrix: &'a Matrix, subproblem: &Subproblem) -> Result<Self, Argument> {
        let columns = Columns::new(matrix);
        let mut chain = Self {
            matrix,
            counts: CoverCounts::new(matrix),
            fates: vec![Fate::Live; matrix.option_count()],
            lens: matrix.items().map(|item| columns.of(item).len() as u32).collect(),
            covers: vec![Vec::new(); matrix.item_count()],
            moves: Vec::new(),
            queue: matrix.primary_items().collect(),
            columns,
        };
        let idle = matrix.options().filter(|&option| matrix.is_idle(option));
        idle.chain(subproblem.forbidden.iter().copied())
            .for_each(|option| chain.remove(option, Fate::Barred));
        for &option in &subproblem.forced {
            match chain.fates[option.index()] {
                Fate::Live => chain.choose(option, None),
                Fate::Crowded(item) => {
                    let rivals = chain.covers[item.index()].iter().map(|&at| chain.moves[at].0);
                    return Err(Argument::Clash(rivals.chain([option]).collect(), item));
                }
                Fate::Barred | Fate::Chosen(_) => return Err(Argument::Unusable(option)),
            }
        }
        Ok(chain)
    }

    pub(super) fn residual(&self) -> Residual {
        let live = self.matrix.options().filter(|option| self.fates[option.index()] == Fate::Live);
        let chosen = self.moves.iter().map(|&(option, _)| option).collect();
        Residual { chosen, live: live.collect(), counts: self.counts.clone() }
    }

    /// Makes all forced moves, or those up to a dead end. Returns the item at the dead end.
    pub(super) fn run(&mut self) -> Option<ItemId> {
        let is_short = |&item: &ItemId| self.lens[item.index()] < self.counts.need(item);
        if let Some(item) = self.matrix.primary_items().find(is_short) {
            return Some(item);
        }
        while let Some(item) = self.queue.pop_front() {
            for at in 0..self.columns.of(item).len() {
                let (len, need) = (self.lens[item.index()], self.counts.need(item));
                if len < need {
                    return Some(item);
                } else if len > need || need == 0 {
                    break;
                }
                let option = self.columns.of(item)[at];
                if self.fates[option.index()] == Fate::Live {
                    self.choose(option, Some(Deduction { item, option, is_last: need == 1 }));
                }
            }
        }
        None
    }

    /// The forced moves, in order, that left some items as they now are.
    pub(super) fn deductions_for(&self, items: &[ItemId]) -> Vec<Deduction> {
        let mut needed = FixedBitSet::with_capacity(self.moves.len());
        let mut seen = FixedBitSet::with_capacity(self.matrix.item_count());
        let mut closed = seen.clone();
        let mut pending = items.to_vec();
        while let Some(item) = pending.pop() {
            if seen.put(item.index()) {
                continue;
            }
            for option in self.columns.of(item) {
                let causes = match &self.fates[option.index()] {
                    Fate::Chosen(at) => std::slice::from_ref(at),
                    Fate::Crowded(by) if !closed.put(by.index()) => &self.covers[by.index()],
                    _ => &[],
                };
                let new = causes.iter().filter(|&&at| !needed.put(at));
                pending.extend(new.filter_map(|&at| Some(self.moves[at].1?.item)));
            }
        }
        needed.ones().filter_map(|at| self.moves[at].1).collect()
    }

    fn choose(&mut self, option: OptionId, reason: Option<Deduction>) {
        let (at, matrix) = (self.moves.len(), self.matrix);
        self.moves.push((option, reason));
        let open = matrix.entries(option).iter().filter(|entry| self.counts.room(entry.item) > 0);
        open.for_each(|entry| self.covers[entry.item.index()].push(at));
        let closing: Vec<_> =
            matrix.entries(option).iter().filter(|entry| self.counts.cover(entry.item)).collect();
        self.remove(option, Fate::Chosen(at));
        for entry in closing {
            for place in 0..self.columns.of(entry.item).len() {
                let rival = self.columns.of(entry.item)[place];
                if entry.colour == ColourId::NONE || !matrix.entries(rival).contains(entry) {
                    self.remove(rival, Fate::Crowded(entry.item));
                }
            }
        }
    }

    /// Gives an option its fate, if it is live.
    fn remove(&mut self, option: OptionId, fate: Fate) {
        if self.fates[option.index()] != Fate::Live {
            return;
        }
        self.fates[option.index()] = fate;
        for entry in self.matrix.entries(option) {
            let len = &mut self.lens[entry.item.index()];
            *len -= 1;
            match self.counts.need(entry.item) {
                need if *len < need => self.queue.push_front(entry.item),
                need if *len == need && need > 0 && !matches!(fate, Fate::Chosen(_)) => {
                    self.queue.push_back(entry.item);
                }
                _ => {}
            }
        }
    }
}
