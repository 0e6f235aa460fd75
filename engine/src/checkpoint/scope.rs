//! How a checkpointer observes a count: it writes down what each search has left.

use std::sync::Mutex;

use num_bigint::BigUint;

use super::record::{StoredCube, StoredSearch};
use super::{Big, Checkpointer, Choices};
use crate::parallel::{ParallelSearch, lock};
use crate::portfolio::{Observer, SavedSearch};
use crate::problem::OptionId;
use crate::run::{Budget, Stop};
use crate::search::{Cube, OpenCubes};

/// The record's current term, or one component of it.
pub(crate) struct Scope<'a, 'c> {
    checkpointer: &'a Mutex<&'c mut Checkpointer>,
    /// For a component, what its options are in the whole problem.
    origins: Option<Vec<OptionId>>,
}

impl<'a, 'c> Scope<'a, 'c> {
    pub(crate) fn whole(checkpointer: &'a Mutex<&'c mut Checkpointer>) -> Self {
        Self { checkpointer, origins: None }
    }

    fn origin(&self, option: OptionId) -> OptionId {
        self.origins.as_ref().map_or(option, |origins| origins[option.index()])
    }

    /// Components are disjoint or nested, however they are found. So the first option and the size
    /// fix one.
    fn key(&self) -> String {
        let component = self.origins.as_ref().and_then(|it| Some((it.first()?, it.len())));
        component.map_or("all".into(), |(first, options)| format!("{first}+{options}"))
    }
}

impl Observer for Scope<'_, '_> {
    fn saved(&self) -> Option<SavedSearch> {
        let record = &lock(self.checkpointer).record;
        let StoredSearch { found, pieces } = record.searches.get(&self.key())?;
        let own = |option| match &self.origins {
            Some(origins) => origins.binary_search(&option).ok().map(|at| OptionId(at as u32)),
            None => Some(option),
        };
        let cube = |StoredCube { share, options }: &StoredCube| {
            Some(Cube { subproblem: options.subproblem(own)?, share: f64::from(*share) })
        };
        Some(SavedSearch {
            found: u128::try_from(&found.0).ok().filter(|&found| found < u128::MAX / 2)?,
            cubes: pieces.iter().map(cube).collect::<Option<_>>()?,
            tree: record.tree,
        })
    }

    fn is_due(&self) -> bool {
        lock(self.checkpointer).is_due()
    }

    fn observe(&self, search: &ParallelSearch, found: u128, tree: f64, budget: &Budget) {
        let mut checkpointer = lock(self.checkpointer);
        checkpointer.record.tree = tree.min(f64::MAX);
        // A component's solutions prove nothing while another may have none.
        let proved = if self.origins.is_none() { found } else { 0 };
        if checkpointer.has_reached_limit(proved) {
            budget.halt(Stop::SolutionLimit);
        }
        if budget.stop().is_none() && !checkpointer.is_due() {
            return;
        }
        checkpointer.prove(proved.into());
        // If too much is left to write down, the last note holds.
        if let Some(OpenCubes { cubes, recounted, .. }) = search.open_cubes() {
            let store = |Cube { subproblem, share }| StoredCube {
                share: share as f32,
                options: Choices::new(&subproblem, |option| self.origin(option)),
            };
            let pieces = cubes.into_iter().map(store).collect();
            let search = StoredSearch { found: Big((found - recounted).into()), pieces };
            checkpointer.record.searches.insert(self.key(), search);
        }
        if budget.stop().is_none() {
            checkpointer.save_if_due();
        }
    }

    fn component(
        &self,
        origins: &[OptionId],
        budget: &Budget,
        count: &dyn Fn(&dyn Observer) -> BigUint,
    ) -> BigUint {
        let origins = Some(origins.iter().map(|&option| self.origin(option)).collect());
        let scope = Self { checkpointer: self.checkpointer, origins };
        let saved = lock(self.checkpointer).record.searches.get(&scope.key()).cloned();
        let found =
            saved.filter(|it| it.pieces.is_empty()).map_or_else(|| count(&scope), |it| it.found.0);
        if budget.stop().is_none() {
            let search = StoredSearch { found: Big(found.clone()), pieces: Vec::new() };
            lock(self.checkpointer).record.searches.insert(scope.key(), search);
        }
        found
    }
}
