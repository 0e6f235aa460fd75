//! The best solutions: those of each component, and then the best ways to put them together.

use std::sync::Arc;

use super::Solver;
use super::optimiser::{self, Optimiser, Ranked};
use crate::cost::{Goal, Objective, Ranking};
use crate::problem::Subproblem;
use crate::reduction::Component;
use crate::run::{Best, Budget, Settings, Stop};

impl Solver {
    /// The `wanted` best solutions, or all if there are fewer. Which of equally good ones make up
    /// the number may vary. The solution limit is ignored.
    ///
    /// ```
    /// use quadrille_engine::{Best, Goal, Solver, formats};
    ///
    /// let problem = formats::read_dlx("a b\n a |5\n b |-4\n a b |3\n".as_bytes())?;
    /// let Best::Proved(best) = Solver::new(&problem).best(Goal::Least, 1) else { panic!("stopped") };
    /// assert_eq!(best[0].0, 1);
    /// # Ok::<(), quadrille_engine::text::ReadError>(())
    /// ```
    pub fn best(&mut self, goal: Goal, wanted: usize) -> Best {
        self.run_once(|search, subproblem, budget| {
            let split = optimiser::split(search, subproblem).filter(|_| wanted > 0);
            let Some((split, restriction)) = split else { return Best::Proved(Vec::new()) };
            let (ranked, stop) = rank_each(&split.components, &restriction, (goal, wanted), budget);

            let objective = Arc::new(Objective::new(&search.matrix, goal));
            let ranking = Ranking::new(&search.matrix, &objective, wanted, i64::MIN);
            let circuit =
                optimiser::product(&split, ranked.iter().map(|it| it.found.iter().map(|it| &it.1)));
            // What has been found must not be lost to a limit.
            let unlimited = Budget::new(&Settings::new());
            let own = if stop.is_some() || ranked.len() == 1 { &unlimited } else { &*budget };
            let stop = stop.or(optimiser::offer_best(&circuit, &ranking, own).err());
            let found = ranking
                .take_solutions()
                .into_iter()
                .map(|(loss, it)| (goal.orient(loss), it))
                .collect();
            let Some(stop) = stop else { return Best::Proved(found) };
            let bounds = split.components.iter().enumerate().map(|(place, component)| {
                let (least, most) = loss_range(component, goal);
                ranked.get(place).map_or(least, |own| own.bound.clamp(least, most))
            });
            Best::Stopped {
                found,
                bound: goal.orient(ranking.loss(&split.forced) + bounds.sum::<i64>()),
                stop,
            }
        })
    }
}

/// The best solutions of the first components: of all, unless one has none or the run stops.
pub(super) fn rank_each(
    components: &[Component],
    restriction: &Subproblem,
    (goal, wanted): (Goal, usize),
    budget: &Budget,
) -> (Vec<Ranked>, Option<Stop>) {
    // A component without a solution spares all work on the others, and a stopped run needs one of each.
    let (mut ranked, is_alone) = (Vec::new(), components.len() == 1);
    for Component { matrix, .. } in components {
        let first = (goal, if is_alone { wanted } else { 1 });
        let (own, stop) =
            Optimiser::rank((matrix, restriction), first, Vec::new(), is_alone, budget);
        let is_over = is_alone || stop.is_some() || own.found.is_empty();
        ranked.push(own);
        if is_over {
            return (ranked, stop);
        }
    }
    let mut unproved =
        components.iter().zip(&mut ranked).filter(|(_, own)| wanted > 1 || !own.is_proved);
    let stop = unproved.find_map(|(Component { matrix, .. }, own)| {
        let known = std::mem::take(&mut own.found);
        let (better, stop) =
            Optimiser::rank((matrix, restriction), (goal, wanted), known, true, budget);
        *own = better;
        stop
    });
    (ranked, stop)
}

/// Bounds that need no search. Those of all components add up without an overflow.
fn loss_range(Component { matrix, .. }: &Component, goal: Goal) -> (i64, i64) {
    let losses = matrix.options().map(|option| goal.orient(matrix.cost(option)));
    losses.fold((0, 0), |(least, most), loss| (least + loss.min(0), most + loss.max(0)))
}
