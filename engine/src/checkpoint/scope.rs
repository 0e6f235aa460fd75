//! How a checkpointer observes a count: it writes down what each search has left.

use std::sync::Mutex;

use num_bigint::BigUint;

use super::record::{StoredCube, StoredSearch};
use super::{Big, Block, Blocks, Checkpointer, Choices, StoredTerm};
use crate::parallel::{ParallelSearch, lock};
use crate::portfolio::{Observer, SavedSearch, Sum};
use crate::problem::{Matrix, OptionId, Subproblem};
use crate::run::{Budget, Stop};
use crate::search::{Cube, OpenCubes};
use crate::symmetry::Term;

/// The record's sum, a term of that, a component of the term, a term of the component's sum, and so on.
#[derive(Clone)]
pub(crate) struct Scope<'a, 'c> {
    checkpointer: &'a Mutex<&'c mut Checkpointer>,
    /// Within a component, what its options are in the whole problem.
    origins: Option<Vec<OptionId>>,
    /// What the names of all work on the innermost term start with, and this scope's name. The record's
    /// sum has none.
    prefix: String,
    key: String,
}

const WHOLE_TERM: &str = "all";

impl<'a, 'c> Scope<'a, 'c> {
    pub(crate) fn whole(checkpointer: &'a Mutex<&'c mut Checkpointer>) -> Self {
        Self { checkpointer, origins: None, prefix: String::new(), key: String::new() }
    }

    fn origin(&self, option: OptionId) -> OptionId {
        self.origins.as_ref().map_or(option, |origins| origins[option.index()])
    }

    fn subproblem(&self, choices: &Choices) -> Option<Subproblem> {
        choices.subproblem(|option| match &self.origins {
            Some(origins) => origins.binary_search(&option).ok().map(|at| OptionId(at as u32)),
            None => Some(option),
        })
    }

    fn terms(&self, stored: &[StoredTerm]) -> Option<Vec<Term>> {
        let term = |StoredTerm { weight, options }: &StoredTerm| {
            Some(Term { weight: weight.0.clone(), subproblem: self.subproblem(options)? })
        };
        stored.iter().map(term).collect()
    }

    fn stored(&self, terms: &[Term]) -> impl Iterator<Item = StoredTerm> {
        terms.iter().map(|term| StoredTerm::new(term, |option| self.origin(option)))
    }

    /// What the names of all work on the last term of this scope's sum start with.
    fn term_prefix(&self) -> String {
        if self.key.is_empty() { String::new() } else { format!("{}/", self.key) }
    }
}

impl Observer for Scope<'_, '_> {
    fn saved(&self) -> Option<SavedSearch> {
        let record = &lock(self.checkpointer).record;
        let StoredSearch { found, pieces } = record.searches.get(&self.key)?;
        let cube = |StoredCube { share, options }: &StoredCube| {
            Some(Cube { subproblem: self.subproblem(options)?, share: f64::from(*share) })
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
            checkpointer.record.searches.insert(self.key.clone(), search);
        }
        if budget.stop().is_none() {
            checkpointer.save_if_due();
        }
    }

    fn saved_memo(&self, matrix: &Matrix) -> Option<Blocks> {
        lock(self.checkpointer).take_memo(matrix)
    }

    fn is_memo_due(&self) -> bool {
        lock(self.checkpointer).memo.next_save.is_due()
    }

    fn observe_memo(&self, matrix: &Matrix, blocks: &mut dyn Iterator<Item = Block<'_>>) {
        lock(self.checkpointer).save_memo(matrix, blocks);
    }

    fn saved_kinds(&self) -> Option<Vec<Term>> {
        self.terms(lock(self.checkpointer).record.kinds.get(&self.key)?)
    }

    fn observe_kinds(&self, kinds: &[Term], budget: &Budget) {
        let mut checkpointer = lock(self.checkpointer);
        checkpointer.record.kinds.insert(self.key.clone(), self.stored(kinds).collect());
        if budget.stop().is_none() {
            checkpointer.save_if_due();
        }
    }

    fn saved_sum(&self) -> Option<Sum> {
        let record = &lock(self.checkpointer).record;
        let (total, finished, terms) = match self.key.is_empty() {
            true => (&record.sum, record.finished, &record.terms),
            false => record.sums.get(&self.key).map(|it| (&it.sum, it.finished, &it.terms))?,
        };
        Some(Sum { total: total.0.clone(), finished, terms: self.terms(terms)? })
    }

    fn observe_sum(&self, sum: &Sum, kept: usize, budget: &Budget) {
        let mut checkpointer = lock(self.checkpointer);
        let record = &mut checkpointer.record;
        let mut own = record.sums.remove(&self.key).unwrap_or_default();
        record.forget(&self.key, &self.term_prefix());
        let (total, finished, terms) = match self.key.is_empty() {
            true => (&mut record.sum, &mut record.finished, &mut record.terms),
            false => (&mut own.sum, &mut own.finished, &mut own.terms),
        };
        (*total, *finished) = (Big(sum.total.clone()), sum.finished);
        terms.splice(kept.., self.stored(&sum.terms[kept..]));
        if !self.key.is_empty() {
            record.sums.insert(self.key.clone(), own);
        } else if !sum.terms.is_empty() && checkpointer.has_reached_limit(0) {
            budget.halt(Stop::SolutionLimit);
        }
        if budget.stop().is_none() {
            checkpointer.save_if_due();
        }
    }

    fn term(&self) -> Box<dyn Observer + '_> {
        let prefix = self.term_prefix();
        Box::new(Self { key: format!("{prefix}{WHOLE_TERM}"), prefix, ..self.clone() })
    }

    fn component(
        &self,
        origins: &[OptionId],
        budget: &Budget,
        count: &dyn Fn(&dyn Observer) -> BigUint,
    ) -> BigUint {
        let origins = Vec::from_iter(origins.iter().map(|&option| self.origin(option)));
        // A term's components are disjoint or nested, however they are found. So the first option and
        // the size fix one.
        let (prefix, checkpointer) = (self.prefix.clone(), self.checkpointer);
        let key = format!("{prefix}{}+{}", origins[0], origins.len());
        let scope = Self { checkpointer, origins: Some(origins), prefix, key };
        let saved = lock(checkpointer).record.searches.get(&scope.key).cloned();
        let found =
            saved.filter(|it| it.pieces.is_empty()).map_or_else(|| count(&scope), |it| it.found.0);
        if budget.stop().is_none() {
            let record = &mut lock(checkpointer).record;
            record.forget(&scope.key, &scope.term_prefix());
            record
                .searches
                .insert(scope.key, StoredSearch { found: Big(found.clone()), pieces: Vec::new() });
        }
        found
    }
}
