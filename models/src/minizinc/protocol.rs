//! Answering as MiniZinc expects of a FlatZinc solver.

use quadrille_engine::{Best, Stop};

use crate::ask::{Answer, AnswerSink, Profile, Question};
use crate::drawing::NamedValue;
use crate::modelling::{Assignment, ConstraintModel};
use crate::{Error, Model, Runner};

/// Lists solutions up to the runner's limit, or gives the best, in the lines of the FlatZinc protocol.
#[derive(Clone, Copy, Debug, Default)]
#[doc(hidden)]
pub struct AnswerMiniZinc {
    /// Whether statistics follow.
    pub statistics: bool,
}

impl Question<ConstraintModel> for AnswerMiniZinc {
    fn answer(
        &self,
        runner: &mut Runner<ConstraintModel>,
        model: &ConstraintModel,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let (found_any, stop): (bool, Option<Stop>) = match model.goal() {
            None => {
                let count =
                    runner.for_each(model, |it| lines(&it).try_for_each(|it| sink.send(it)))?;
                (count.found().bits() > 0, count.stop())
            }
            Some(goal) => {
                let (found, stop) = match runner.best(model, goal, 1)? {
                    Best::Proved(found) => (found, None),
                    Best::Stopped { found, stop, .. } => (found, Some(stop)),
                };
                sink.send_all(found.iter().flat_map(|it| lines(&it.1)));
                (!found.is_empty(), stop)
            }
        };
        let mut end = Vec::from_iter(match (found_any, stop) {
            (true, Some(_)) => None,
            (true, None) => Some("==========".into()),
            (false, Some(_)) => Some("=====UNKNOWN=====".into()),
            (false, None) => Some("=====UNSATISFIABLE=====".into()),
        });
        if self.statistics {
            end.push(format!("%%%mzn-stat: nodes={}", runner.stats().nodes));
            end.push(format!("%%%mzn-stat: solveTime={}", runner.stats().elapsed.as_secs_f64()));
            end.push("%%%mzn-stat-end".into());
        }
        sink.send_all(end.into_iter().map(Answer::Line));
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile { notes_faults: false, ..Profile::PLAIN.listing(false) }
    }
}

fn lines(solution: &Assignment) -> impl Iterator<Item = Answer> + use<> {
    let line = |it: NamedValue| NamedValue { has_usual_indices: false, ..it }.line();
    solution.shown().into_iter().map(line).chain(["----------".into()]).map(Answer::Line)
}
