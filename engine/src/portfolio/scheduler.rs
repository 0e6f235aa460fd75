//! Dividing a run's time among its strategies. Nothing here can change an answer.
//!
//! A *cycle* has three stages. First each reduction may rewrite the task. Then the strategies take
//! turns, until each has had the ticks that it claims. Last the lead works for a round. With several
//! cores, a strategy that would leave the others idle in its turn works during that round instead.

use std::thread;

use super::strategy::{
    Claim, End, Extent, LeadProgress, PortfolioProgress, PrimaryStrategy, Reduction, Strategy,
};
use super::{Task, tuning};
use crate::run::{Budget, Cancel};

pub(super) struct Scheduler<'a, 't> {
    pub(super) task: &'a Task<'t>,
    pub(super) budget: &'a Budget,
    pub(super) strategies: Vec<&'a mut dyn Strategy>,
}

impl Scheduler<'_, '_> {
    /// None if there is more to do.
    pub(super) fn cycle(
        mut self,
        lead: &mut dyn PrimaryStrategy,
        reductions: &mut [&mut dyn Reduction],
    ) -> Option<End> {
        let (task, budget, progress) = (self.task, self.budget, &lead.progress());
        let outlook = self.outlook(progress);
        let rewrite = reductions.iter_mut().find_map(|it| it.attempt(task, &outlook, budget));
        if let Some(rewrite) = rewrite {
            return Some(End::Rewritten(rewrite));
        }
        while !self.is_settled() && !task.sink().has_queued() {
            let Some(place) = self.next_in_turn(progress).filter(|_| budget.goes_on()) else {
                let is_over = self.round(lead) || self.is_settled() || budget.stop().is_some();
                return is_over.then_some(End::Over);
            };
            self.strategies[place].advance(task, budget);
        }
        self.is_settled().then_some(End::Over)
    }

    fn outlook(&mut self, lead: &LeadProgress) -> PortfolioProgress {
        let (mut spent, mut expected) =
            (lead.ticks as f64, lead.expected_ticks() * lead.share_left());
        let mut edge = 1.0;
        for (_, claim) in self.claims(lead) {
            spent += claim.spent as f64;
            expected = expected.min(claim.forecast.unwrap_or(f64::INFINITY));
            edge = claim.edge.max(edge);
        }
        let has_few_solutions = !self.task.sink().is_outrun();
        PortfolioProgress {
            lead: *lead,
            edge,
            has_few_solutions,
            spent,
            expected: expected.max(spent),
        }
    }

    /// Each claim, after its strategy's place.
    fn claims(&mut self, lead: &LeadProgress) -> impl Iterator<Item = (usize, Claim)> {
        let strategies = self.strategies.iter_mut().enumerate();
        strategies.filter_map(|(place, it)| Some((place, it.claim(self.task, lead, self.budget)?)))
    }

    fn is_settled(&self) -> bool {
        self.task.sink().is_done() || self.strategies.iter().any(|it| settles(*it, self.task))
    }

    /// Of the strategies whose turn it is, the one that is furthest behind its claim.
    fn next_in_turn(&mut self, lead: &LeadProgress) -> Option<usize> {
        let cores = self.budget.settings().cores();
        let used = |claim: &Claim| claim.spent as f64 / claim.allowed.max(1.0);
        let due = self.claims(lead).filter(|(_, it)| it.is_due() && it.takes_turns(lead, cores));
        due.min_by(|(_, one), (_, other)| used(one).total_cmp(&used(other))).map(|(place, _)| place)
    }

    /// Runs a round of the lead, with a thread beside it for each strategy that takes no turns. Those
    /// with the largest shares get a core for the whole round. The others stop at their claims.
    fn round(&mut self, lead: &mut dyn PrimaryStrategy) -> bool {
        let (task, budget, progress) = (self.task, self.budget, &lead.progress());
        let (cores, end) = (budget.settings().cores(), &Cancel::new());
        let mut beside = Vec::from_iter(self.strategies.iter_mut().filter_map(|strategy| {
            let claim = strategy.claim(task, progress, budget)?;
            (!claim.takes_turns(progress, cores)).then_some((strategy, claim))
        }));
        beside.sort_by(|(_, one), (_, other)| other.allowed.total_cmp(&one.allowed));
        thread::scope(|scope| {
            scopeguard::defer!(end.cancel());
            let mut spared = 0;
            for (strategy, claim) in beside {
                let has_core = spared + 1 < cores && claim.is_worth_a_core(progress, cores);
                let work = move || {
                    scopeguard::defer_on_unwind!(end.cancel());
                    let goes_on = |claim: Claim| (has_core || claim.is_due()) && budget.goes_on();
                    while !end.is_cancelled()
                        && strategy.claim(task, progress, budget).is_some_and(goes_on)
                    {
                        strategy.advance(task, budget);
                        if task.sink().is_done() || settles(*strategy, task) {
                            end.cancel();
                        }
                    }
                };
                if (has_core || claim.is_due())
                    && thread::Builder::new().spawn_scoped(scope, work).is_ok()
                {
                    spared += usize::from(has_core);
                    budget.used_threads(2);
                }
            }
            lead.round(task, budget, spared, end)
        })
    }
}

/// Whether what a strategy has proved is all that a task wants.
fn settles(strategy: &dyn Strategy, task: &Task<'_>) -> bool {
    let (proved, sink) = (strategy.proved(), task.sink());
    match proved.extent {
        Extent::Listed => true,
        Extent::Counted => !sink.is_listing() || proved.solutions == sink.distinct().into(),
        Extent::Partial => {
            !sink.is_listing() && sink.limit().is_some_and(|it| proved.solutions >= it.into())
        }
    }
}

impl Claim {
    fn is_due(&self) -> bool {
        self.spent.saturating_add(self.next) as f64 <= self.allowed
    }

    fn is_worth_a_core(&self, lead: &LeadProgress, cores: usize) -> bool {
        let share = self.allowed / lead.ticks.max(1) as f64;
        share * cores as f64 >= tuning::CORE_SHARE && self.next as f64 <= self.allowed
    }

    /// A claim without bounds leaves nothing to the lead, so that is a turn too.
    fn takes_turns(&self, lead: &LeadProgress, cores: usize) -> bool {
        cores == 1
            || self.allowed.is_infinite()
            || (self.is_parallel && self.is_worth_a_core(lead, cores))
    }
}
