//! Large neighbourhood search as a strategy, while the best solutions are sought.

use crate::portfolio::strategy::{Claim, Extent, LeadProgress, Proved, Strategy};
use crate::portfolio::{Task, tuning};
use crate::run::Budget;
use crate::search::NeighbourhoodSearch;

#[derive(Default)]
pub(crate) struct ImprovingStrategy {
    /// None until the search has run long enough to pay for it.
    search: Option<Box<NeighbourhoodSearch>>,
    spent: u64,
    /// What it had spent when it last improved the ranking.
    spent_in_use: u64,
    extent: Extent,
}

impl Strategy for ImprovingStrategy {
    fn claim(&mut self, task: &Task<'_>, lead: &LeadProgress, budget: &Budget) -> Option<Claim> {
        let is_wanted = task.ranking.is_some() && !budget.settings().names_a_strategy();
        (is_wanted && self.extent == Extent::Partial).then(|| Claim {
            spent: self.spent,
            next: if self.search.is_none() { tuning::IMPROVER.of(task, budget) } else { 0 },
            allowed: lead.improver_ticks(self.spent_in_use, budget),
            ..Claim::default()
        })
    }

    fn advance(&mut self, task: &Task<'_>, budget: &Budget) {
        let (ranking, pricing) = task.ranking.zip(task.pricing).expect("it has claimed time");
        let search = self.search.get_or_insert_with(|| {
            self.spent += tuning::IMPROVER.of(task, budget);
            Box::new(NeighbourhoodSearch::new(&task.matrix, pricing, &budget.settings().method))
        });
        let effect = search.advance(ranking, budget.nodes_left());
        budget.add_work(effect.nodes, effect.ticks);
        self.spent += effect.ticks;
        if effect.has_improved {
            self.spent_in_use = self.spent;
            self.extent = if ranking.is_proved() { Extent::Listed } else { Extent::Partial };
        }
    }

    fn proved(&self) -> Proved {
        Proved { extent: self.extent, ..Proved::default() }
    }
}
