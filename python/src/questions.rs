//! The questions, written once for all models.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use quadrille_models::ask::{self, Answer, AnswerSink, ExportFormat, Form};
use quadrille_models::drawing::Drawing;
use quadrille_models::engine::{Best, BigUint, Count, Goal, LongRun, Stop, Verdict};
use quadrille_models::{Candidates, Error, Stream};

use crate::errors::{Failure, invalid};
use crate::forms::{Forms, Found, Key, Whole};
use crate::runs::{Keywords, Run, Setup};
use crate::solutions::{Content, Drawn, Listing};

/// Solutions after their costs.
type Ranked = Vec<(i64, Found)>;
type Outcome<T> = Result<T, Failure>;
/// Things, and the names of the variables that they leave out.
type Partial<T> = (Vec<T>, Vec<String>);

/// How solutions are counted: by classes or not, and with a checkpoint or a certificate.
#[derive(Debug, FromPyObject)]
pub struct Counting(bool, Option<PathBuf>, Option<PathBuf>);

/// A puzzle whose model is hidden.
trait Askable: Send + Sync {
    fn count(&self, setup: Setup, how: Counting) -> Outcome<BigUint>;
    fn count_by_cost(&self, setup: Setup) -> Outcome<Vec<(i64, Whole)>>;
    fn solutions(&self, setup: Setup) -> Result<Stream<Found>, Error>;
    /// Up to a limit; or with `classes`, one of each class; or with a seed, random draws.
    fn some(
        &self,
        setup: Setup,
        limit: Option<u64>,
        classes: bool,
        seed: Option<u64>,
    ) -> Outcome<Vec<Found>>;
    fn verdict(&self, setup: Setup, certificate: Option<PathBuf>) -> Outcome<Vec<Found>>;
    fn best(&self, setup: Setup, goal: Option<Goal>, wanted: usize) -> Outcome<Best<Found>>;
    fn marginals(&self, setup: Setup) -> Outcome<Partial<(Key, Whole)>>;
    fn candidates(&self, setup: Setup) -> Outcome<Partial<Key>>;
    /// The objects that the command line's JSON would have.
    fn report(&self, setup: Setup, question: Reported) -> Outcome<Vec<String>>;
    fn draw(&self) -> Option<Drawing>;
}

/// The questions whose answers are plain data.
#[derive(Debug)]
enum Reported {
    Estimate(u64),
    Explain,
    Export(ExportFormat),
    Lint,
    Symmetries,
    Verify(PathBuf),
}

fn finished(count: Count) -> Outcome<BigUint> {
    match count {
        Count::Exact(count) | Count::AtLeast(count, Stop::SolutionLimit) => Ok(count),
        Count::AtLeast(found, stop) => Err(Failure::Stopped(stop, found)),
    }
}

impl<M: Forms> Askable for Arc<M> {
    fn count(
        &self,
        setup: Setup,
        Counting(classes, checkpoint, certificate): Counting,
    ) -> Outcome<BigUint> {
        let long_run = checkpoint.map(|file| LongRun::new().checkpoint(file));
        let question = ask::CountSolutions { classes, certificate, long_run };
        match answers(&**self, setup, &question)?
            .into_iter()
            .find(|it| !matches!(it, Answer::Note(_)))
        {
            Some(Answer::Count(count)) => finished(count),
            Some(Answer::Subtotal(total)) => {
                total.unsaved.map_or(finished(total.count), |it| Err(Failure::Unsaved(it)))
            }
            other => Err(Failure::Stopped(
                other.and_then(|it| it.stop()).unwrap_or(Stop::Cancelled),
                BigUint::ZERO,
            )),
        }
    }

    fn count_by_cost(&self, setup: Setup) -> Outcome<Vec<(i64, Whole)>> {
        let counts = setup.runner().count_by_cost(&**self)?;
        Ok(counts.into_iter().map(|(cost, count)| (cost, Whole(count))).collect())
    }

    fn solutions(&self, setup: Setup) -> Result<Stream<Found>, Error> {
        let (puzzle, solutions) =
            (Arc::clone(self), setup.runner().into_solutions(M::clone(self))?);
        Ok(Box::new(solutions.map(move |it| Ok(M::found(&puzzle, it?)))))
    }

    fn some(
        &self,
        setup: Setup,
        limit: Option<u64>,
        classes: bool,
        seed: Option<u64>,
    ) -> Outcome<Vec<Found>> {
        let mut found = Vec::new();
        let keep = |solution| {
            found.push(M::found(self, solution));
            ControlFlow::Continue(())
        };
        let limited = |setup| limit.into_iter().fold(setup, Setup::limited).runner();
        let count = match limit.zip(seed) {
            Some((draws, seed)) => setup.runner().sample(&**self, draws, seed, keep),
            None if classes => limited(setup).for_each_class(&**self, keep),
            None => limited(setup).for_each(&**self, keep),
        };
        // Draws may repeat, so they show only that there is a solution.
        let known = |count: BigUint| if seed.is_some() { count.min(1_u8.into()) } else { count };
        match finished(count?) {
            Err(Failure::Stopped(stop, count)) => Err(Failure::Stopped(stop, known(count))),
            outcome => outcome.map(|_| found),
        }
    }

    fn verdict(&self, setup: Setup, certificate: Option<PathBuf>) -> Outcome<Vec<Found>> {
        let verdict = match certificate {
            Some(folder) => setup.runner().certified_verdict(&**self, folder)?,
            None => setup.runner().verdict(&**self)?,
        };
        match verdict.map(|solution| M::found(self, solution)) {
            Verdict::None => Ok(Vec::new()),
            Verdict::Unique(only) => Ok(vec![only]),
            Verdict::Multiple(one, other) => Ok(vec![one, other]),
            Verdict::Unknown(stop) => Err(Error::Stopped(stop).into()),
        }
    }

    fn best(&self, setup: Setup, goal: Option<Goal>, wanted: usize) -> Outcome<Best<Found>> {
        let goal = ask::FindBest { goal, wanted: Some(wanted) }.goal_for(&**self);
        let convert = |found: Vec<_>| {
            found.into_iter().map(|(cost, it)| (cost, M::found(self, it))).collect()
        };
        Ok(match setup.runner().best(&**self, goal, wanted)? {
            Best::Proved(found) => Best::Proved(convert(found)),
            Best::Stopped { found, bound, stop } => {
                Best::Stopped { found: convert(found), bound, stop }
            }
        })
    }

    fn marginals(&self, setup: Setup) -> Outcome<Partial<(Key, Whole)>> {
        let usage = setup.runner().marginals(&**self)?;
        let of_option = |it| {
            Some((self.key(it, usage.problem.value(it))?, Whole(usage.marginals.of(it).clone())))
        };
        let counts = match usage.values {
            Some(values) => values
                .into_iter()
                .map(|(it, count)| (Key::Value(it.variable, it.number), Whole(count)))
                .collect(),
            None => usage.problem.options().filter_map(of_option).collect(),
        };
        Ok((counts, usage.omitted))
    }

    fn candidates(&self, setup: Setup) -> Outcome<Partial<Key>> {
        Ok(match setup.runner().candidates(&**self)? {
            None => Default::default(),
            Some(Candidates::Cells(table, _)) => {
                let keys = table
                    .iter()
                    .flat_map(|(cell, own)| own.iter().map(move |&it| Key::number(&(cell, it))));
                (keys.collect(), Vec::new())
            }
            Some(Candidates::Values(values, omitted)) => {
                (values.into_iter().map(|it| Key::Value(it.variable, it.number)).collect(), omitted)
            }
            Some(Candidates::Options(problem, options)) => (
                options.into_iter().filter_map(|it| self.key(it, problem.value(it))).collect(),
                Vec::new(),
            ),
        })
    }

    fn report(&self, setup: Setup, question: Reported) -> Outcome<Vec<String>> {
        let question: &dyn ask::Question<M> = match question {
            Reported::Estimate(seed) => &ask::EstimateCount { probes: None, seed },
            Reported::Explain => &ask::Explain,
            Reported::Export(format) => &ask::Export(format),
            Reported::Lint => &ask::Lint,
            Reported::Symmetries => &ask::FindSymmetries,
            Reported::Verify(certificate) => &ask::Verify { certificate },
        };
        let json = |answer: Answer| match answer.stop() {
            Some(stop) => Err(Error::Stopped(stop).into()),
            None => {
                serde_json::to_string(&answer).map_err(|it| Error::Invalid(it.to_string()).into())
            }
        };
        answers(&**self, setup, question)?.into_iter().map(json).collect()
    }

    fn draw(&self) -> Option<Drawing> {
        self.draw_unsolved()
    }
}

fn answers<M: Forms>(
    puzzle: &M,
    setup: Setup,
    question: &dyn ask::Question<M>,
) -> Outcome<Vec<Answer>> {
    let mut answers = Vec::new();
    let mut keep = |answer| {
        answers.push(answer);
        ControlFlow::Continue(())
    };
    setup.runner().ask(puzzle, question, &mut AnswerSink::new(Form::Data, &mut keep))?;
    Ok(answers)
}

/// A puzzle of any model.
#[pyclass(frozen)]
pub struct Puzzle(Arc<dyn Askable>);

impl Puzzle {
    pub fn new(puzzle: impl Forms) -> Self {
        Self(Arc::new(Arc::new(puzzle)))
    }

    fn start<T: Send + 'static>(
        &self,
        keywords: Keywords,
        ask: impl FnOnce(&dyn Askable, Setup) -> Outcome<T> + Send + 'static,
    ) -> PyResult<Run<Outcome<T>>> {
        let puzzle = Arc::clone(&self.0);
        Run::start(keywords, move |setup, results| _ = results.send(ask(&*puzzle, setup)))
    }

    fn ask<T: Send + 'static>(
        &self,
        py: Python<'_>,
        keywords: Keywords,
        ask: impl FnOnce(&dyn Askable, Setup) -> Outcome<T> + Send + 'static,
    ) -> PyResult<T> {
        Ok(self.start(keywords, ask)?.next(py)??)
    }
}

#[pymethods]
impl Puzzle {
    fn count(&self, py: Python<'_>, keywords: Keywords, how: Counting) -> PyResult<Whole> {
        let has_files = how.1.is_some() || how.2.is_some();
        let run = self.start(keywords, |puzzle, setup| puzzle.count(setup, how))?;
        match run.next(py) {
            Ok(count) => Ok(Whole(count?)),
            // The checkpoint must be saved, and its lock let go, before Python goes on.
            Err(interruption) if has_files => run.wait_for_end(py).and(Err(interruption)),
            Err(interruption) => Err(interruption),
        }
    }

    fn count_by_cost(&self, py: Python<'_>, keywords: Keywords) -> PyResult<Vec<(i64, Whole)>> {
        self.ask(py, keywords, |puzzle, setup| puzzle.count_by_cost(setup))
    }

    fn solutions(&self, keywords: Keywords) -> PyResult<Listing> {
        let puzzle = Arc::clone(&self.0);
        Listing::new(keywords, move |setup| puzzle.solutions(setup))
    }

    fn some(
        &self,
        py: Python<'_>,
        keywords: Keywords,
        limit: Option<u64>,
        classes: bool,
        seed: Option<u64>,
    ) -> PyResult<Vec<Found>> {
        self.ask(py, keywords, move |puzzle, setup| puzzle.some(setup, limit, classes, seed))
    }

    fn verdict(
        &self,
        py: Python<'_>,
        keywords: Keywords,
        certificate: Option<PathBuf>,
    ) -> PyResult<Vec<Found>> {
        self.ask(py, keywords, |puzzle, setup| puzzle.verdict(setup, certificate))
    }

    /// The best solutions after their costs; and if the run was stopped, its exception.
    fn best(
        &self,
        py: Python<'_>,
        keywords: Keywords,
        maximize: bool,
        wanted: usize,
    ) -> PyResult<(Ranked, Option<PyErr>)> {
        let goal = maximize.then_some(Goal::Greatest);
        Ok(match self.ask(py, keywords, move |puzzle, setup| puzzle.best(setup, goal, wanted))? {
            Best::Proved(found) => (found, None),
            Best::Stopped { found, bound, stop } => {
                let error = PyErr::from(Failure::Stopped(stop, found.len().into()));
                error.value(py).setattr("bound", bound)?;
                (found, Some(error))
            }
        })
    }

    fn marginals(&self, py: Python<'_>, keywords: Keywords) -> PyResult<Partial<(Key, Whole)>> {
        self.ask(py, keywords, |puzzle, setup| puzzle.marginals(setup))
    }

    fn candidates(&self, py: Python<'_>, keywords: Keywords) -> PyResult<Partial<Key>> {
        self.ask(py, keywords, |puzzle, setup| puzzle.candidates(setup))
    }

    fn report(
        &self,
        py: Python<'_>,
        keywords: Keywords,
        verb: &str,
        argument: &Bound<'_, PyAny>,
    ) -> PyResult<Vec<String>> {
        let question = match verb {
            "estimate" => Reported::Estimate(argument.extract()?),
            "explain" => Reported::Explain,
            "lint" => Reported::Lint,
            "symmetries" => Reported::Symmetries,
            "verify" => Reported::Verify(argument.extract()?),
            _ => Reported::Export(match &*argument.extract::<String>()? {
                "dlx" => ExportFormat::Dlx,
                "knuth" => ExportFormat::Knuth,
                "cnf" => ExportFormat::Cnf,
                other => {
                    return Err(invalid(format_args!(
                        "the formats are dlx, knuth and cnf, not {other:?}"
                    )));
                }
            }),
        };
        self.ask(py, keywords, |puzzle, setup| puzzle.report(setup, question))
    }

    fn draw(&self) -> Option<Drawn> {
        self.0.draw().map(|drawing| Drawn::new(Content::Picture, move || drawing.clone()))
    }
}

impl std::fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Puzzle")
    }
}
