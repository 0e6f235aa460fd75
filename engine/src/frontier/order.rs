//! Orders of the primary items that keep the *frontier* narrow: the items that have options both
//! before and after the current step.
//!
//! An order grows from one item, always taking an item near those taken. Scores are kept up to date
//! as options are dealt to their first item, so an order costs the squares of the options' lengths.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use crate::problem::{Columns, ItemId, Matrix, OptionId};

/// Which of the items near the frontier comes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OrderRule {
    /// The one that widens the frontier least, and of those the one that has waited longest.
    Narrowest,
    /// The same, but of those the one with the fewest options left.
    NarrowestThenFewest,
    /// The same, but of those the one that has waited least.
    NarrowestThenLatest,
    /// The one with the fewest options left.
    Fewest,
    /// The one with the least share of its options left. With large pieces, that goes row by row.
    LeastShare,
}

impl OrderRule {
    fn needs_widths(self) -> bool {
        !matches!(self, Self::Fewest | Self::LeastShare)
    }
}

/// An item's claim to come next: the least wins.
type Score = (bool, i64, i64, i64);

#[derive(Clone, Debug, Default)]
struct ItemState {
    /// What the item adds to the frontier's width, in eighths of a bit.
    width: i64,
    /// Its options that have not been dealt, among some that have; and how many have not.
    options: SmallVec<[OptionId; 4]>,
    left: u32,
    /// How many it had at first.
    all: u32,
    is_touched: bool,
    has_colours: bool,
    /// The primary items that all its options left have. Taking one of them retires this item.
    owners: SmallVec<[ItemId; 2]>,
    /// How much wider taking it would make the frontier.
    growth: i64,
    /// When its score first changed.
    near_since: Option<i64>,
    /// The last visit that saw it, and the last turn in which its score changed.
    visit: u32,
    changed_in: u32,
}

struct Growth<'a> {
    matrix: &'a Matrix,
    rule: OrderRule,
    items: Vec<ItemState>,
    is_dealt: Vec<bool>,
    /// The items whose scores this turn has changed.
    changed: Vec<ItemId>,
    visits: u32,
    turn: u32,
    clock: i64,
}

/// An order by a rule, from `start` or else from the rule's favourite. It leaves out the items whose
/// options all belong to earlier ones.
pub(super) fn grow(
    matrix: &Matrix,
    columns: &Columns,
    rule: OrderRule,
    mut start: Option<ItemId>,
) -> Vec<ItemId> {
    let mut growth = Growth::new(matrix, columns, rule);
    let mut queue: BinaryHeap<_> =
        matrix.primary_items().map(|item| Reverse((growth.score(item), item))).collect();
    let mut order = Vec::new();
    loop {
        let is_current = |&(score, item): &(Score, ItemId)| {
            growth.items[item.index()].left > 0 && score == growth.score(item)
        };
        let mut favourites = std::iter::from_fn(|| queue.pop().map(|Reverse(claim)| claim));
        let Some(item) = start.take().or_else(|| Some(favourites.find(is_current)?.1)) else {
            return order;
        };
        order.push(item);
        growth.take(item, columns);
        queue.extend(growth.changed.iter().map(|&item| Reverse((growth.score(item), item))));
    }
}

/// The ticks that a rule takes.
pub(super) fn ticks(matrix: &Matrix, rule: OrderRule) -> u64 {
    let length = |option| matrix.entries(option).len() as u64;
    let pairs = || matrix.options().map(|option| length(option).pow(2)).sum::<u64>();
    let scoring = if rule.needs_widths() { pairs().saturating_mul(10) } else { 0 };
    scoring.saturating_add(20 * matrix.entry_count() as u64 + 1000 * matrix.item_count() as u64)
}

impl<'a> Growth<'a> {
    fn new(matrix: &'a Matrix, columns: &Columns, rule: OrderRule) -> Self {
        let colours = matrix.colour_counts();
        let state = |item: ItemId| {
            let options = columns.of(item);
            let states = 1 + matrix.bounds(item).upper.min(options.len() as u32);
            let width = (8.0 * f64::from(states.max(1 + colours[item.index()])).log2()) as i64;
            ItemState {
                width,
                options: options.into(),
                left: options.len() as u32,
                all: options.len() as u32,
                has_colours: colours[item.index()] > 0,
                ..ItemState::default()
            }
        };
        let mut growth = Self {
            matrix,
            rule,
            items: matrix.items().map(state).collect(),
            is_dealt: vec![false; matrix.option_count()],
            changed: Vec::new(),
            visits: 0,
            turn: 0,
            clock: 0,
        };
        for item in matrix.items() {
            growth.widen_neighbours(item, columns, 1);
            growth.find_owners(item);
        }
        growth
    }

    fn score(&self, item: ItemId) -> Score {
        let ItemState { growth, left, all, near_since, .. } = self.items[item.index()];
        let (is_far, since, left) =
            (near_since.is_none(), near_since.unwrap_or(0), i64::from(left));
        match self.rule {
            OrderRule::Narrowest => (is_far, growth, since, left),
            OrderRule::NarrowestThenFewest => (is_far, growth, left, since),
            OrderRule::NarrowestThenLatest => (is_far, growth, -since, left),
            OrderRule::Fewest => (is_far, left, since, 0),
            OrderRule::LeastShare => (is_far, (left << 20) / i64::from(all.max(1)), left, since),
        }
    }

    /// Deals an item all its options that are left.
    fn take(&mut self, item: ItemId, columns: &Columns) {
        self.turn += 1;
        self.changed.clear();
        let matrix = self.matrix;
        let mut thinned = Vec::new();
        for &option in columns.of(item) {
            if !std::mem::replace(&mut self.is_dealt[option.index()], true) {
                for entry in matrix.entries(option) {
                    self.items[entry.item.index()].left -= 1;
                    thinned.extend(self.note_change(entry.item).then_some(entry.item));
                }
            }
        }
        for item in thinned {
            if !std::mem::replace(&mut self.items[item.index()].is_touched, true) {
                self.widen_neighbours(item, columns, -1);
                self.approach_by_colour(item, columns);
            }
            self.find_owners(item);
        }
        self.changed.retain(|&item| matrix.is_primary(item) && self.items[item.index()].left > 0);
    }

    /// True the first time in a turn.
    fn note_change(&mut self, item: ItemId) -> bool {
        let state = &mut self.items[item.index()];
        let is_first = std::mem::replace(&mut state.changed_in, self.turn) != self.turn;
        if is_first {
            self.clock += 1;
            state.near_since.get_or_insert(self.clock);
            self.changed.push(item);
        }
        is_first
    }

    /// Adds an item's width, times `sign`, to the growth of each item that shares an option with it.
    fn widen_neighbours(&mut self, item: ItemId, columns: &Columns, sign: i64) {
        if !self.rule.needs_widths() {
            return;
        }
        self.visits += 1;
        let (matrix, width) = (self.matrix, sign * self.items[item.index()].width);
        for entry in columns.of(item).iter().flat_map(|&option| matrix.entries(option)) {
            let neighbour = &mut self.items[entry.item.index()];
            if std::mem::replace(&mut neighbour.visit, self.visits) != self.visits {
                neighbour.growth += width;
                self.note_change(entry.item);
            }
        }
    }

    /// Brings near the items whose options colour one. Tables share no options, only such items.
    fn approach_by_colour(&mut self, item: ItemId, columns: &Columns) {
        let matrix = self.matrix;
        if !self.rule.needs_widths() && self.items[item.index()].has_colours {
            let tables =
                columns.of(item).iter().filter_map(|&it| matrix.primary_items_of(it).next());
            tables.for_each(|table| _ = self.note_change(table));
        }
    }

    /// Credits an item's width to the items that would retire it.
    fn find_owners(&mut self, item: ItemId) {
        if !self.rule.needs_widths() {
            return;
        }
        let (matrix, state) = (self.matrix, &mut self.items[item.index()]);
        let mut common: Option<SmallVec<[ItemId; 8]>> = None;
        let mut place = 0;
        while common.as_ref().is_none_or(|common| !common.is_empty())
            && let Some(&option) = state.options.get(place)
        {
            if self.is_dealt[option.index()] {
                state.options.swap_remove(place);
                continue;
            }
            let items = || matrix.entries(option).iter().map(|entry| entry.item);
            let is_news = |item: &ItemId| matrix.is_primary(*item) && !state.owners.contains(item);
            common
                .get_or_insert_with(|| items().filter(is_news).collect())
                .retain(|owner| items().any(|item| item == *owner));
            place += 1;
        }
        let (owners, width) = (common.unwrap_or_default(), state.width);
        state.owners.extend_from_slice(&owners);
        for owner in owners {
            self.items[owner.index()].growth -= width;
            self.note_change(owner);
        }
    }
}
