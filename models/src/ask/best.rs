//! The cheapest solutions, or the dearest.

use quadrille_engine::{Best, Goal};

use super::{Answer, AnswerSink, Profile, Question};
use crate::{Error, Model, Optima, Runner};

/// Lists the best solutions, each with its cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct FindBest {
    /// Without one, it is the [puzzle's own](Model::goal), or else the least cost.
    pub goal: Option<Goal>,
    /// The best so many, or without a number all that are as good as the best.
    pub wanted: Option<usize>,
}

impl FindBest {
    /// The goal that holds for a puzzle.
    pub fn goal_for(&self, puzzle: &impl Model) -> Goal {
        self.goal.or(puzzle.goal()).unwrap_or(Goal::Least)
    }
}

impl<M: Model> Question<M> for FindBest {
    fn answer(
        &self,
        runner: &mut Runner<M>,
        puzzle: &M,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let goal = self.goal_for(puzzle);
        let ranked = |cost, solution, unproved| Answer::Ranked {
            cost,
            unproved,
            drawing: puzzle.draw(&solution),
        };
        let best = match self.wanted {
            Some(wanted) => runner.best(puzzle, goal, wanted)?,
            None => match runner
                .for_each_best(puzzle, goal, |cost, it| sink.send(ranked(cost, it, None)))?
            {
                Optima::Listed(count) => {
                    sink.send_all(Answer::end_of_solutions(&count));
                    return Ok(());
                }
                Optima::Unproved { found, bound, stop } => {
                    Best::Stopped { found: Vec::from_iter(found), bound, stop }
                }
            },
        };
        let (found, end) = match best {
            Best::Proved(found) => (found, None),
            Best::Stopped { found, bound, stop } => (found, Some((bound, stop))),
        };
        let nothing =
            end.map_or(Answer::NoSolution, |(_, stop)| Answer::Stopped { stop, found_any: false });
        sink.send_all(found.is_empty().then_some(nothing));
        sink.send_all(found.into_iter().map(|(cost, it)| ranked(cost, it, end.map(|_| goal))));
        sink.send_all(end.map(|(bound, stop)| Answer::Bound { bound, stop }));
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile::DRAWN.listing(self.wanted == Some(1))
    }
}
