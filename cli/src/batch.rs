//! Answering a stream of puzzles on all cores, in input order and in bounded memory.
//!
//! A hard puzzle is best split among the threads, and easy ones are best dealt out whole. So each
//! thread reads a chunk of puzzles, and gives each a short trial. Chunks are printed in order, and a
//! puzzle that outlasted its trial is then done again on all threads.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use quadrille_engine::{Settings, Stop, parallel};
use quadrille_models::ask::{Answer, AnswerSink, Length};
use quadrille_models::{Model, Runner};

use crate::args::Request;
use crate::inputs::{Instance, Instances};
use crate::interrupt;
use crate::origin::Origin;
use crate::output::Printer;
use crate::status::{Failure, Status};

const TRIAL: Duration = Duration::from_millis(250);
/// How long a chunk should take, and the most puzzles in one.
const CHUNK: Duration = Duration::from_millis(2);
const MAX_CHUNK: usize = 256;

/// Puzzles after their trials, with the parts of all their answers.
struct Chunk<M> {
    trials: Vec<Tried<M>>,
    answers: Vec<Answer>,
}

enum Tried<M> {
    /// With the number of the chunk's parts that are its own.
    Answered {
        origin: Origin,
        more_ready: bool,
        parts: usize,
    },
    Unfinished(Box<Instance<M>>),
}

/// The printer, and the runner that has all threads.
struct Batch<'a, M: Model> {
    request: &'a Request<M>,
    printer: Printer,
    runner: Runner<M>,
    answered: u64,
    failure: Option<Failure>,
}

/// Asks each puzzle a request's question, and prints the answers.
pub fn run<M: Model>(request: &Request<M>, mut instances: Instances<M>) -> Result<Status, Failure> {
    let printer = Printer::new(request.style);
    let runner = Runner::new(request.settings.clone()).timed(request.style.stats);
    let mut batch = Batch { request, printer, runner, answered: 0, failure: None };
    // An answer of any length could outgrow the memory within a trial.
    let is_shared =
        request.settings.thread_count() > 1 && request.profile.length != Length::Unbounded;
    while let Some(instance) = instances.next()
        && batch.answer_in_full(&instance).is_continue()
    {
        if is_shared && instance.more_ready {
            batch.share(instances);
            break;
        }
    }
    batch.failure.map_or_else(|| batch.printer.finish(), Err)
}

impl<M: Model> Batch<'_, M> {
    fn answer_in_full(&mut self, instance: &Instance<M>) -> ControlFlow<()> {
        let Self { request, printer, runner, answered, .. } = self;
        request.expect_answer(*answered, &instance.origin);
        let outcome = printer.answer(&instance.origin, |sink| match request.count {
            Some(_) => interrupt::settling(sink, |sink| request.ask(runner, instance, sink)),
            None => request.ask(runner, instance, sink),
        });
        self.note(outcome, instance.more_ready)
    }

    /// Answers the rest on all threads.
    fn share(&mut self, mut instances: Instances<M>) {
        let (request, size) = (self.request, AtomicUsize::new(1));
        // A chunk does not wait for input once it has a puzzle.
        let chunks = std::iter::from_fn(|| {
            let mut chunk = vec![instances.next()?];
            chunk.reserve(size.load(Relaxed));
            while chunk.len() < size.load(Relaxed) && chunk[chunk.len() - 1].more_ready {
                let Some(instance) = instances.next() else { break };
                chunk.push(instance);
            }
            Some(chunk)
        });
        let time = request.settings.limits().time.map_or(TRIAL, |limit| limit.min(TRIAL));
        let settings: Settings =
            request.settings.clone().threads(1).time_limit(time).progress(|_| ());
        let try_round = |runner: &mut Runner<M>, chunk: Vec<Instance<M>>| {
            let (started, length) = (Instant::now(), chunk.len());
            let chunk = try_all(request, runner, chunk, started);
            let is_quick = started.elapsed() < CHUNK;
            size.store(
                if is_quick { (2 * length).min(MAX_CHUNK) } else { length.div_ceil(2) },
                Relaxed,
            );
            chunk
        };
        let (threads, runner) = (request.settings.thread_count(), || Runner::new(settings.clone()));
        parallel::map_in_order(threads, chunks, runner, try_round, |chunk| self.print(chunk));
    }

    fn print(&mut self, Chunk { trials, answers }: Chunk<M>) -> ControlFlow<()> {
        let mut rest = answers.into_iter();
        trials.iter().try_for_each(|trial| match trial {
            Tried::Unfinished(instance) => self.answer_in_full(instance),
            Tried::Answered { origin, more_ready, parts } => {
                let outcome =
                    self.printer.answer(origin, |sink| sink.send_all(rest.by_ref().take(*parts)));
                self.note(outcome, *more_ready)
            }
        })
    }

    /// Notes that a puzzle's answer has been printed, and says whether the batch goes on.
    fn note(&mut self, outcome: Result<(), Failure>, more_ready: bool) -> ControlFlow<()> {
        self.answered += 1;
        let may_wait = more_ready && self.answered > 1;
        self.failure =
            outcome.and_then(|()| if may_wait { Ok(()) } else { self.printer.flush() }).err();
        match self.failure.is_some() || interrupt::status().is_some() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

/// Gives each puzzle its trial. Puzzles are freed here, since another thread would be slow at it.
fn try_all<M: Model>(
    request: &Request<M>,
    runner: &mut Runner<M>,
    instances: Vec<Instance<M>>,
    started: Instant,
) -> Chunk<M> {
    let trial_is_final = request.settings.limits().time.is_some_and(|limit| limit <= TRIAL);
    let (mut answers, mut is_hard) = (Vec::with_capacity(instances.len()), false);
    let try_one = |instance: Instance<M>| {
        if is_hard {
            return Tried::Unfinished(Box::new(instance));
        }
        let before = answers.len();
        let mut keep = |answer| {
            answers.push(answer);
            ControlFlow::Continue(())
        };
        request.ask(runner, &instance, &mut AnswerSink::new(request.style.form(), &mut keep));
        let own = &answers[before..];
        if trial_is_final || own.iter().all(|answer| answer.stop() != Some(Stop::TimeLimit)) {
            let Instance { origin, more_ready, .. } = instance;
            return Tried::Answered { origin, more_ready, parts: own.len() };
        }
        answers.truncate(before);
        // The rest of a chunk that has turned out hard is likely to be hard too.
        is_hard = started.elapsed() > 4 * TRIAL;
        Tried::Unfinished(Box::new(instance))
    };
    Chunk { trials: instances.into_iter().map(try_one).collect(), answers }
}
