//! What is wanted of one subproblem.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use super::{Observer, Sink};
use crate::cost::{Pricing, Ranking};
use crate::problem::{Matrix, Subproblem};
use crate::proof::formula::Definitions;
use crate::reduction::{Component, Residual};
use crate::run::{Budget, Count};

pub(crate) struct Task<'a> {
    pub(super) matrix: Arc<Matrix>,
    pub(super) subproblem: Subproblem,
    sink: Mutex<Sink<'a>>,
    /// Present while the best solutions are sought. Those past its cutoff may be left out.
    pub(crate) pricing: Option<&'a Pricing>,
    /// Present in a pass of branch and bound. The other strategies offer their solutions to it.
    pub(crate) ranking: Option<&'a Ranking>,
    /// Present while a proof is written: the variables that it may speak of.
    pub(crate) definitions: Option<&'a Definitions>,
    pub(crate) observer: Option<&'a dyn Observer>,
    residual: OnceLock<Option<Residual>>,
    /// Set once a reduction has found that the subproblem is one component.
    pub(super) component: OnceLock<Component>,
}

impl<'a> Task<'a> {
    /// The sink decides whether the solutions are listed or only counted.
    pub(crate) fn new(matrix: &Arc<Matrix>, subproblem: &Subproblem, sink: Sink<'a>) -> Self {
        Self {
            matrix: Arc::clone(matrix),
            subproblem: subproblem.clone(),
            sink: Mutex::new(sink),
            pricing: None,
            ranking: None,
            definitions: None,
            observer: None,
            residual: OnceLock::new(),
            component: OnceLock::new(),
        }
    }

    pub(crate) fn sink(&self) -> MutexGuard<'_, Sink<'a>> {
        self.sink.lock().unwrap_or_else(|poisoned| {
            // The visitor has panicked, and is not called again.
            let mut sink = poisoned.into_inner();
            sink.close();
            sink
        })
    }

    /// The count of a listing that is over.
    pub(crate) fn count(&self, budget: &Budget) -> Count {
        let sink = self.sink();
        Count::of(sink.count(), sink.limit(), budget.stop())
    }

    /// The subproblem after its forced moves, unless those lead to a dead end.
    pub(super) fn residual(&self) -> Option<&Residual> {
        self.residual.get_or_init(|| Residual::of(&self.matrix, &self.subproblem)).as_ref()
    }

    /// The scaled loss past which no solution is wanted, in this pass or a later one.
    pub(super) fn last_cutoff(&self) -> Option<i64> {
        let objective = self.pricing?.objective();
        self.ranking.map(|it| objective.scale(it.cutoff())).or(objective.cutoff())
    }

    /// Whether only the solutions within a cutoff are wanted.
    pub(super) fn has_cutoff(&self) -> bool {
        self.pricing.is_some_and(Pricing::has_cutoff)
    }
}
