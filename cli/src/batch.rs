//! Answering a stream of puzzles on all cores, in input order and in bounded memory.
//!
//! A hard puzzle is best split among the threads, and easy ones are best dealt out whole. So
//! puzzles are taken in rounds that grow while they go quickly. In a round each gets one thread
//! and a short trial; one that outlasts it is done again, alone, on all threads.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use quadrille_engine::text::ReadError;
use quadrille_engine::{Settings, Stop};
use quadrille_models::{Error, Model, Runner};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::answer::answer;
use crate::args::{Request, Task};
use crate::inputs::{Job, Jobs, Origin};
use crate::interrupt::{self, settle};
use crate::output::{Emit, Format, Part, Printer, Style};
use crate::status::{Failure, Status};

const TRIAL: Duration = Duration::from_millis(250);
/// How long a round should take. Answers appear at least at the end of each.
const ROUND: Duration = Duration::from_millis(50);
const MAX_ROUND_PER_THREAD: usize = 256;

pub fn run<M: Model + 'static>(request: &Request, mut jobs: Jobs<M>) -> Result<Status, Failure> {
    // Problems that were exported one after another would read back as a single wrong one.
    if matches!(request.task, Task::Export(_)) && request.style.format != Format::Json {
        jobs = only_one(
            jobs,
            "an exported file holds one; pick it with `file#name`, or use --format json",
        )?;
    }
    owe_count(request, 0, &Origin::default());
    if request.endurance.checkpoint.is_some() {
        jobs = only_one(jobs, "a checkpoint holds one; pick it with `file#name`")?;
    }
    if let Some(folder) = &request.certificate {
        jobs = with_certificates(jobs, folder.clone());
    }
    let threads = request.settings.thread_count();
    let mut printer = Printer::new(request.style);
    let mut runner = runner(request, request.settings.clone());
    let mut team: Option<Team<M>> = None;
    let (mut size, mut answered) = (1, 0);
    loop {
        let round = take_round(&mut jobs, size);
        if round.is_empty() {
            return printer.finish();
        }
        let started = Instant::now();
        let mut trials = Vec::new();
        if round.len() > 1 && threads > 1 && !request.task.streams() {
            team = team.or_else(|| Team::new(request, threads));
            trials = team.as_ref().map(|team| team.try_all(request, &round)).unwrap_or_default();
        }
        let mut trials = trials.into_iter();
        for job in &round {
            match trials.next().flatten() {
                Some(parts) => {
                    printer.answer(&job.origin, |emit| parts.into_iter().try_for_each(emit))?
                }
                None => {
                    owe_count(request, answered, &job.origin);
                    printer.answer(&job.origin, |emit| {
                        answer(request, &mut runner, job, &mut |part| settle(part, emit))
                    })?;
                }
            }
            answered += 1;
            if interrupt::status().is_some() {
                return printer.finish();
            }
        }
        printer.flush()?;
        size = match started.elapsed() < ROUND {
            true => (2 * size).min(MAX_ROUND_PER_THREAD * threads),
            false => size.div_ceil(4),
        };
    }
}

/// Answers one puzzle after another, for a verb of a model's own.
pub fn in_turn<M>(
    jobs: Jobs<M>,
    style: Style,
    answer: impl Fn(&M, Emit<'_>) -> Result<ControlFlow<()>, Error>,
) -> Result<Status, Failure> {
    let mut printer = Printer::new(style);
    for Job { origin, puzzle, .. } in jobs {
        printer.answer(&origin, |emit| {
            let flow = puzzle.and_then(|puzzle| answer(&puzzle, emit).map_err(ReadError::new));
            flow.unwrap_or_else(|error| emit(Part::Error(error)))
        })?;
        printer.flush()?;
        if interrupt::status().is_some() {
            break;
        }
    }
    printer.finish()
}

fn runner<M: Model>(request: &Request, settings: Settings) -> Runner<M> {
    Runner::new(settings).restricted(request.restriction.clone())
}

/// Up to `size` jobs, without waiting for input once there is one.
fn take_round<M>(jobs: &mut Jobs<M>, size: usize) -> Vec<Job<M>> {
    let mut round: Vec<Job<M>> = Vec::new();
    while round.len() < size
        && round.last().is_none_or(|last| last.more_ready)
        && let Some(job) = jobs.next()
    {
        round.push(job);
    }
    round
}

fn owe_count(request: &Request, answered: u64, origin: &Origin) {
    if matches!(request.task, Task::Count { .. }) {
        interrupt::owe_count(request.style, &request.endurance, answered, origin);
    }
}

fn only_one<M: 'static>(mut jobs: Jobs<M>, why: &str) -> Result<Jobs<M>, Failure> {
    let first = jobs.next();
    match jobs.next() {
        None => Ok(Box::new(first.into_iter())),
        Some(second) => Err(Failure::usage(format_args!(
            "{}this is a second problem, and {why}",
            second.origin
        ))),
    }
}

/// The only puzzle's certificate is the folder itself; of several, the nth has the folder `n` in it.
fn with_certificates<M: 'static>(mut jobs: Jobs<M>, folder: PathBuf) -> Jobs<M> {
    let first: Vec<Job<M>> = jobs.by_ref().take(2).collect();
    let is_alone = first.len() == 1;
    Box::new(first.into_iter().chain(jobs).zip(1_u64..).map(move |(job, number)| Job {
        certificate: Some(if is_alone { folder.clone() } else { folder.join(number.to_string()) }),
        ..job
    }))
}

/// Threads that each keep a runner for trials.
struct Team<M: Model> {
    pool: ThreadPool,
    runners: Vec<Mutex<Runner<M>>>,
}

impl<M: Model> Team<M> {
    /// None if the system grants no threads.
    fn new(request: &Request, threads: usize) -> Option<Self> {
        let time = request.settings.max_time().map_or(TRIAL, |limit| limit.min(TRIAL));
        let settings = request.settings.clone().threads(1).time_limit(time).progress(|_| ());
        Some(Self {
            pool: ThreadPoolBuilder::new().num_threads(threads).build().ok()?,
            runners: (0..threads).map(|_| Mutex::new(runner(request, settings.clone()))).collect(),
        })
    }

    /// The answer to each job that a trial was enough for.
    fn try_all(&self, request: &Request, round: &[Job<M>]) -> Vec<Option<Vec<Part>>> {
        let trial_is_final = request.settings.max_time().is_some_and(|limit| limit <= TRIAL);
        let try_one = |job| {
            let thread = rayon::current_thread_index().unwrap_or(0);
            let runner = &mut self.runners[thread].lock().unwrap_or_else(PoisonError::into_inner);
            let mut parts = Vec::new();
            let _ = answer(request, runner, job, &mut |part| {
                parts.push(part);
                ControlFlow::Continue(())
            });
            (trial_is_final || parts.iter().all(|part| part.stop() != Some(Stop::TimeLimit)))
                .then_some(parts)
        };
        self.pool.install(|| round.par_iter().map(try_one).collect())
    }
}
