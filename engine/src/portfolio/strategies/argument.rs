//! The search for a counting argument as a strategy, until any solution is found.

use super::prover_bytes;
use crate::argument::{ArgumentSearch, Weights};
use crate::portfolio::strategy::{Claim, Extent, LeadProgress, Proved, Strategy};
use crate::portfolio::{Task, tuning};
use crate::run::{Budget, SLICE_TICKS};

#[derive(Default)]
pub(crate) struct ArgumentStrategy {
    /// None until the search has run long enough to pay for it.
    search: Option<ArgumentSearch>,
    has_ended: bool,
    /// What shows that there is no solution. If this is taken away, the others go on without it.
    pub(crate) weights: Option<Weights>,
}

impl Strategy for ArgumentStrategy {
    fn claim(&mut self, task: &Task<'_>, lead: &LeadProgress, budget: &Budget) -> Option<Claim> {
        self.has_ended |= task.sink().has_any() || task.has_cutoff();
        if self.has_ended {
            self.search = None;
            return None;
        }
        let ticks = Some(lead.prover_ticks(task, budget)).filter(|ticks| ticks.is_finite())?;
        let [early, late] = tuning::ARGUING_SHARES.map(|share| share * ticks);
        // It joins when the learner does.
        (ticks >= tuning::LEARNER.ticks(task) as f64 || self.search.is_some()).then(|| Claim {
            spent: self.search.as_ref().map_or(0, ArgumentSearch::ticks),
            allowed: early.min(tuning::ARGUING_TICKS + late),
            ..Claim::default()
        })
    }

    fn advance(&mut self, task: &Task<'_>, budget: &Budget) {
        let Some(residual) = task.residual() else { return self.has_ended = true };
        let Some(search) = &mut self.search else {
            let new = |bytes| ArgumentSearch::new(&task.matrix, residual, bytes);
            self.search = prover_bytes(task, budget).map(new);
            return self.has_ended = self.search.is_none();
        };
        let (before, slice) = (search.ticks(), budget.settings().method.policy.slice(SLICE_TICKS));
        self.weights = search.advance(&task.matrix, residual, slice);
        budget.add_work(0, search.ticks() - before);
        self.has_ended = search.is_hopeless() || self.weights.is_some();
    }

    fn proved(&self) -> Proved {
        let extent = if self.weights.is_some() { Extent::Listed } else { Extent::Partial };
        Proved { extent, ..Proved::default() }
    }
}
