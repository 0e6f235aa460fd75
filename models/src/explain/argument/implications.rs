//! Forced moves that remember their causes, so that only those which matter are shown.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use quadrille_engine::{ItemId, OptionId, Problem, Subproblem};

use super::{Argument, Implication, Reduced};

/// What has become of an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum OptionState {
    Live,
    /// It is forbidden, or has no primary item.
    Barred,
    /// It is the move with this number.
    Chosen(usize),
    /// It was ruled out when this item was closed.
    Crowded(ItemId),
}

pub(super) struct Implications<'a> {
    problem: &'a Problem,
    subproblem: &'a Subproblem,
    /// For each item: its options, and how many more covers it must have and may have.
    columns: Vec<Vec<OptionId>>,
    need: Vec<u32>,
    room: Vec<u32>,
    states: Vec<OptionState>,
    /// The live options of each item.
    lens: Vec<u32>,
    /// For each item, the moves that covered it until it was closed.
    covers: Vec<Vec<usize>>,
    /// Each move's reason; none for a forced option of the subproblem.
    moves: Vec<(OptionId, Option<Implication>)>,
    /// The items to look at, first come first served, which keeps chains short.
    queue: VecDeque<ItemId>,
}

impl<'a> Implications<'a> {
    /// Enters a subproblem, unless its options contradict each other.
    pub(super) fn new(problem: &'a Problem, subproblem: &'a Subproblem) -> Result<Self, Argument> {
        let mut columns = vec![Vec::new(); problem.item_count()];
        for option in problem.options() {
            problem.items_of(option).for_each(|item| columns[item.index()].push(option));
        }
        let mut chain = Self {
            problem,
            subproblem,
            need: problem.items().map(|item| *problem.bounds(item).start()).collect(),
            room: problem.items().map(|item| *problem.bounds(item).end()).collect(),
            states: vec![OptionState::Live; problem.option_count()],
            lens: columns.iter().map(|options| options.len() as u32).collect(),
            covers: vec![Vec::new(); problem.item_count()],
            moves: Vec::new(),
            queue: problem.items().filter(|&item| problem.is_primary(item)).collect(),
            columns,
        };
        let barred = problem.items().filter(|item| chain.room[item.index()] == 0);
        let mut unusable =
            Vec::from_iter(barred.flat_map(|it| &chain.columns[it.index()]).copied());
        unusable.extend(problem.idle_options());
        for options in [sorted(&unusable), sorted(subproblem.forbidden())] {
            options.into_iter().for_each(|option| chain.remove(option, OptionState::Barred));
        }
        for option in sorted(subproblem.forced()) {
            match chain.states[option.index()] {
                OptionState::Live => chain.choose(option, None),
                OptionState::Crowded(item) => {
                    let earlier = chain.covers[item.index()].iter().map(|&at| chain.moves[at].0);
                    return Err(Argument::Clash(earlier.chain([option]).collect(), item));
                }
                OptionState::Barred | OptionState::Chosen(_) => {
                    return Err(Argument::Unusable(option));
                }
            }
        }
        Ok(chain)
    }

    pub(super) fn reduced(&self) -> Reduced {
        let live = self
            .problem
            .options()
            .filter(|option| self.states[option.index()] == OptionState::Live);
        let subproblem =
            self.subproblem.clone().force(self.moves.iter().map(|&(option, _)| option));
        Reduced {
            subproblem,
            live: live.collect(),
            need: self.need.clone(),
            room: self.room.clone(),
        }
    }

    /// Makes all forced moves, or those up to a dead end. Returns the item at the dead end.
    pub(super) fn run(&mut self) -> Option<ItemId> {
        let is_short = |&item: &ItemId| self.lens[item.index()] < self.need[item.index()];
        if let Some(item) = self.problem.items().find(is_short) {
            return Some(item);
        }
        while let Some(item) = self.queue.pop_front() {
            for at in 0..self.columns[item.index()].len() {
                let (len, need) = (self.lens[item.index()], self.need[item.index()]);
                if len < need {
                    return Some(item);
                } else if len > need || need == 0 {
                    break;
                }
                let option = self.columns[item.index()][at];
                if self.states[option.index()] == OptionState::Live {
                    self.choose(option, Some(Implication { item, option, is_last: need == 1 }));
                }
            }
        }
        None
    }

    /// The forced moves, in order, that left some items as they now are.
    pub(super) fn deductions_for(&self, items: &[ItemId]) -> Vec<Implication> {
        let mut needed = FixedBitSet::with_capacity(self.moves.len());
        let mut seen = FixedBitSet::with_capacity(self.problem.item_count());
        let mut closed = seen.clone();
        let mut pending = items.to_vec();
        while let Some(item) = pending.pop() {
            if seen.put(item.index()) {
                continue;
            }
            for option in &self.columns[item.index()] {
                let causes = match &self.states[option.index()] {
                    OptionState::Chosen(at) => std::slice::from_ref(at),
                    OptionState::Crowded(by) if !closed.put(by.index()) => &self.covers[by.index()],
                    _ => &[],
                };
                let new = causes.iter().filter(|&&at| !needed.put(at));
                pending.extend(new.filter_map(|&at| Some(self.moves[at].1?.item)));
            }
        }
        needed.ones().filter_map(|at| self.moves[at].1).collect()
    }

    fn choose(&mut self, option: OptionId, reason: Option<Implication>) {
        let (at, problem) = (self.moves.len(), self.problem);
        self.moves.push((option, reason));
        let mut closing = Vec::new();
        for used @ (item, _) in problem.uses(option) {
            let item = item.index();
            if self.room[item] > 0 {
                self.covers[item].push(at);
                (self.need[item], self.room[item]) =
                    (self.need[item].saturating_sub(1), self.room[item] - 1);
                closing.extend((self.room[item] == 0).then_some(used));
            }
        }
        self.remove(option, OptionState::Chosen(at));
        for used @ (item, colour) in closing {
            for place in 0..self.columns[item.index()].len() {
                let other = self.columns[item.index()][place];
                if colour.is_none() || problem.uses(other).all(|own| own != used) {
                    self.remove(other, OptionState::Crowded(item));
                }
            }
        }
    }

    /// Gives an option its state, if it is live.
    fn remove(&mut self, option: OptionId, state: OptionState) {
        if self.states[option.index()] != OptionState::Live {
            return;
        }
        self.states[option.index()] = state;
        for item in self.problem.items_of(option) {
            let len = &mut self.lens[item.index()];
            *len -= 1;
            match self.need[item.index()] {
                need if *len < need => self.queue.push_front(item),
                need if *len == need && need > 0 && !matches!(state, OptionState::Chosen(_)) => {
                    self.queue.push_back(item);
                }
                _ => {}
            }
        }
    }
}

fn sorted(options: &[OptionId]) -> Vec<OptionId> {
    let mut options = options.to_vec();
    options.sort_unstable();
    options.dedup();
    options
}
