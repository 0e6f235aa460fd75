//! What is left of a subproblem after its forced moves, in components that share no item.
//!
//! A solution is the forced options with one solution of each component, so the components' counts
//! multiply.

use std::sync::Arc;

use num_bigint::BigUint;

use super::Residual;
use crate::problem::{Bounds, ColourId, Derived, ItemId, Matrix, OptionId, Subproblem};
use crate::representation::binding_items;
use crate::union_find::UnionFind;

#[derive(Debug)]
pub(crate) struct Components {
    /// The options of every solution.
    pub(crate) forced: Vec<OptionId>,
    pub(crate) components: Vec<Component>,
}

/// A problem of its own. Each of its items has an option.
#[derive(Clone, Debug)]
pub(crate) struct Component {
    pub(crate) matrix: Arc<Matrix>,
    /// What each of its options is in the whole problem.
    pub(crate) origins: Vec<OptionId>,
}

impl Components {
    /// None if the forced moves lead to a dead end.
    pub(crate) fn of(matrix: &Arc<Matrix>, subproblem: &Subproblem) -> Option<Self> {
        let residual = Residual::of(matrix, subproblem)?;
        Some(Self { components: Self::split(matrix, &residual), forced: residual.chosen })
    }

    /// From the smallest up.
    pub(crate) fn split(matrix: &Matrix, residual: &Residual) -> Vec<Component> {
        Self::derive(matrix, residual, true)
    }

    /// All of them as one problem, if there are any.
    pub(crate) fn joined(matrix: &Matrix, residual: &Residual) -> Option<Component> {
        Self::derive(matrix, residual, false).pop()
    }

    fn derive(
        matrix: &Matrix,
        Residual { counts, live, .. }: &Residual,
        apart: bool,
    ) -> Vec<Component> {
        let binds = binding_items(matrix, counts, live);
        let bound =
            |option| matrix.entries(option).iter().filter(|entry| binds[entry.item.index()]);

        let mut linked = UnionFind::new(live.len());
        let mut first_user = vec![None; matrix.item_count()];
        for (place, &option) in live.iter().enumerate() {
            linked.join(place, if apart { place } else { 0 });
            for entry in bound(option) {
                linked.join(place, *first_user[entry.item.index()].get_or_insert(place));
            }
        }
        let mut component_of = vec![usize::MAX; live.len()];
        let mut drafts: Vec<(Derived, Vec<OptionId>)> = Vec::new();
        for place in 0..live.len() {
            let leader = linked.leader(place);
            if leader == place {
                component_of[place] = drafts.len();
                drafts.push(Default::default());
            }
            component_of[place] = component_of[leader];
        }

        let mut renamed = vec![ItemId(0); matrix.item_count()];
        for item in matrix.items() {
            let Some(place) = first_user[item.index()] else { continue };
            let draft = &mut drafts[component_of[place]].0;
            renamed[item.index()] = match matrix.is_primary(item) {
                true => {
                    draft.primary(Bounds { lower: counts.need(item), upper: counts.room(item) })
                }
                false => draft.secondary(),
            };
        }
        for (&option, &component) in live.iter().zip(&component_of) {
            let (draft, origins) = &mut drafts[component];
            let is_free = !bound(option).any(|entry| matrix.is_primary(entry.item));
            let own_item = is_free.then(|| (draft.primary(Bounds::AT_MOST_ONCE), ColourId::NONE));
            let uses = bound(option).map(|entry| (renamed[entry.item.index()], entry.colour));
            draft.option(uses.chain(own_item));
            draft.cost(matrix.cost(option));
            origins.push(option);
        }
        let component =
            |(draft, origins): (Derived, _)| Component { matrix: Arc::new(draft.build()), origins };
        let mut components: Vec<Component> = drafts.into_iter().map(component).collect();
        components.sort_by_key(|component| component.origins.len());
        components
    }
}

/// Multiplies numbers of like size first, which keeps a million factors quick.
pub(crate) fn product(factors: &[BigUint]) -> BigUint {
    match factors.split_at(factors.len() / 2) {
        ([], rest) => rest.iter().product(),
        (left, right) => product(left) * product(right),
    }
}
