//! What is left of a subproblem after its forced moves, in parts that share no item.
//!
//! A solution is the forced options with one solution of each part, so the parts' counts multiply.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::ledger::binding_items;
use crate::partition::Partition;
use crate::problem::{Bounds, Derived, ItemId, Matrix, OptionId, Subproblem, Tint};
use crate::search::Remainder;

/// The ticks for splitting a problem, for each of its entries.
pub(crate) const ENTRY_TICKS: u64 = 80;

#[derive(Debug)]
pub(crate) struct Parts {
    /// The options of every solution.
    pub(crate) forced: Vec<OptionId>,
    /// From the smallest up.
    pub(crate) parts: Vec<Part>,
}

/// A problem of its own. Each of its items has an option.
#[derive(Debug)]
pub(crate) struct Part {
    pub(crate) matrix: Arc<Matrix>,
    /// What each of its options is in the whole problem.
    pub(crate) origins: Vec<OptionId>,
}

impl Parts {
    /// None if the forced moves lead to a dead end.
    pub(crate) fn of(matrix: &Arc<Matrix>, subproblem: &Subproblem) -> Option<Self> {
        Self::new(matrix, subproblem, true)
    }

    /// The same in at most one part.
    pub(crate) fn joined(matrix: &Arc<Matrix>, subproblem: &Subproblem) -> Option<Self> {
        Self::new(matrix, subproblem, false)
    }

    fn new(matrix: &Arc<Matrix>, subproblem: &Subproblem, apart: bool) -> Option<Self> {
        let Remainder { chosen, ledger, live } = Remainder::of(matrix, subproblem)?;
        let binds = binding_items(matrix, &ledger, &live);
        let bound =
            |option| matrix.entries(option).iter().filter(|entry| binds[entry.item.index()]);

        let mut linked = Partition::new(live.len());
        let mut first_user = vec![None; matrix.item_count()];
        for (place, &option) in live.iter().enumerate() {
            linked.join(place, if apart { place } else { 0 });
            for entry in bound(option) {
                linked.join(place, *first_user[entry.item.index()].get_or_insert(place));
            }
        }
        let mut part_of = vec![usize::MAX; live.len()];
        let mut drafts: Vec<(Derived, Vec<OptionId>)> = Vec::new();
        for place in 0..live.len() {
            let leader = linked.leader(place);
            if leader == place {
                part_of[place] = drafts.len();
                drafts.push(Default::default());
            }
            part_of[place] = part_of[leader];
        }

        let mut renamed = vec![ItemId(0); matrix.item_count()];
        for item in matrix.items() {
            let Some(place) = first_user[item.index()] else { continue };
            let draft = &mut drafts[part_of[place]].0;
            renamed[item.index()] = match matrix.is_primary(item) {
                true => {
                    draft.primary(Bounds { lower: ledger.need(item), upper: ledger.room(item) })
                }
                false => draft.secondary(),
            };
        }
        for (&option, &part) in live.iter().zip(&part_of) {
            let (draft, origins) = &mut drafts[part];
            let is_free = !bound(option).any(|entry| matrix.is_primary(entry.item));
            let own_item = is_free.then(|| (draft.primary(Bounds::AT_MOST_ONCE), Tint::NONE));
            let uses = bound(option).map(|entry| (renamed[entry.item.index()], entry.tint));
            draft.option(uses.chain(own_item));
            origins.push(option);
        }
        let part =
            |(draft, origins): (Derived, _)| Part { matrix: Arc::new(draft.build()), origins };
        let mut parts: Vec<Part> = drafts.into_iter().map(part).collect();
        parts.sort_by_key(|part| part.origins.len());
        Some(Self { forced: chosen, parts })
    }
}

/// Multiplies numbers of like size first, which keeps a million factors quick.
pub(crate) fn product(factors: &[BigUint]) -> BigUint {
    match factors.split_at(factors.len() / 2) {
        ([], rest) => rest.iter().product(),
        (left, right) => product(left) * product(right),
    }
}
