//! Answering a stream of puzzles on all cores, in input order and in bounded memory.
//!
//! A hard puzzle is best split among the threads, and easy ones are best dealt out whole. So each
//! thread reads a round of puzzles, and gives each a short trial. Whoever finishes the round that is
//! due prints it, and does again, on all threads, any puzzle that outlasted its trial.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use quadrille_engine::{Settings, Stop};
use quadrille_models::Error;

use crate::inputs::{Job, Jobs};
use crate::interrupt::{self, settle};
use crate::origin::Origin;
use crate::output::{Emit, Part, Printer, Style};
use crate::status::{Failure, Status};

const TRIAL: Duration = Duration::from_millis(250);
/// How long a round should take, and the most puzzles in one.
const ROUND: Duration = Duration::from_millis(2);
const MAX_ROUND: usize = 256;
/// The rounds for each thread that may be read and not yet printed.
const AHEAD: u64 = 8;
/// How long a thread stays awake for its turn to read.
const VIGIL: Duration = Duration::from_micros(300);

pub type Answered = Result<ControlFlow<()>, Error>;
type Answer<'a, M, W> = &'a (dyn Fn(&mut W, (&Job<M>, &M), Emit<'_>) -> Answered + Sync);

/// How to answer puzzles of type `M`, on threads that each keep a `W`.
pub struct Batch<'a, M, W> {
    pub style: Style,
    pub settings: &'a Settings,
    /// Whether an answer may outgrow the memory within a trial. Puzzles then take turns.
    pub is_vast: bool,
    pub worker: &'a (dyn Fn(Settings) -> W + Sync),
    pub answer: Answer<'a, M, W>,
    /// Is told of each puzzle that may take long, after the number of those before it.
    pub owe: &'a (dyn Fn(u64, &Origin) + Sync),
}

/// Answers each puzzle, for a verb of a model's own.
pub fn each<M: Send>(
    jobs: Jobs<M>,
    style: Style,
    settings: &Settings,
    answer: impl Fn(&M, &Settings, Emit<'_>) -> Answered + Sync,
) -> Result<Status, Failure> {
    let answer = |settings: &mut Settings, (_, puzzle): (&Job<M>, &M), emit: Emit<'_>| {
        answer(puzzle, settings, emit)
    };
    let (worker, owe) = (&|settings| settings, &|_, _: &Origin| ());
    Batch { style, settings, is_vast: false, worker, answer: &answer, owe }.run(jobs)
}

/// Jobs after their trials, with the parts of all their answers.
struct Round<M> {
    trials: Vec<Trial<M>>,
    parts: Vec<Part>,
}

enum Trial<M> {
    /// With the number of the round's parts that are its own.
    Answered {
        origin: Origin,
        more_ready: bool,
        parts: usize,
    },
    Unfinished(Box<Job<M>>),
}

/// The printer, and the worker that has all threads.
struct Desk<W> {
    printer: Printer,
    worker: W,
    answered: u64,
    failure: Option<Failure>,
}

/// Invariant: the desk is missing while a thread prints, and it then prints every round that is due.
struct Queue<M, W> {
    desk: Option<Desk<W>>,
    finished: BTreeMap<u64, Round<M>>,
    due: u64,
    is_over: bool,
}

struct Shared<M, W> {
    /// The jobs, and the number of their next round.
    intake: Mutex<(Jobs<M>, u64)>,
    queue: Mutex<Queue<M, W>>,
    /// Signals that a round has been printed.
    room: Condvar,
}

impl<M: Send, W: Send> Batch<'_, M, W> {
    pub fn run(&self, mut jobs: Jobs<M>) -> Result<Status, Failure> {
        let (printer, worker) = (Printer::new(self.style), (self.worker)(self.settings.clone()));
        let mut desk = Desk { printer, worker, answered: 0, failure: None };
        let is_shared = self.settings.thread_count() > 1 && !self.is_vast;
        while let Some(job) = jobs.next() {
            if self.answer_in_full(&mut desk, &job).is_break() {
                break;
            }
            if is_shared && job.more_ready {
                desk = self.share(jobs, desk);
                break;
            }
        }
        desk.failure.map_or_else(|| desk.printer.finish(), Err)
    }

    fn answer(&self, worker: &mut W, job: &Job<M>, emit: Emit<'_>) -> ControlFlow<()> {
        match &job.puzzle {
            Ok(puzzle) => (self.answer)(worker, (job, puzzle), emit)
                .unwrap_or_else(|it| emit(Part::error(it))),
            Err(error) => emit(Part::Error(error.clone())),
        }
    }

    fn answer_in_full(&self, desk: &mut Desk<W>, job: &Job<M>) -> ControlFlow<()> {
        (self.owe)(desk.answered, &job.origin);
        let outcome = desk.printer.answer(&job.origin, |emit| {
            self.answer(&mut desk.worker, job, &mut |part| settle(part, emit))
        });
        desk.note(outcome, job.more_ready)
    }

    /// Answers the rest on all threads that the system grants.
    fn share(&self, jobs: Jobs<M>, desk: Desk<W>) -> Desk<W> {
        let queue = Queue { desk: Some(desk), finished: BTreeMap::new(), due: 0, is_over: false };
        let shared = Shared {
            intake: Mutex::new((jobs, 0)),
            queue: Mutex::new(queue),
            room: Condvar::new(),
        };
        thread::scope(|scope| {
            for _ in 1..self.settings.thread_count() {
                let _ = thread::Builder::new().spawn_scoped(scope, || self.work(&shared));
            }
            self.work(&shared);
        });
        lock(&shared.queue).desk.take().expect("no thread is printing")
    }

    fn work(&self, shared: &Shared<M, W>) {
        // No other thread must wait for ever for one that has panicked.
        scopeguard::defer_on_unwind! {
            lock(&shared.queue).is_over = true;
            shared.room.notify_all();
        }
        let time = self.settings.max_time().map_or(TRIAL, |limit| limit.min(TRIAL));
        let mut worker =
            (self.worker)(self.settings.clone().threads(1).time_limit(time).progress(|_| ()));
        let (mut size, mut jobs) = (1, Vec::new());
        while let Some(number) = self.take(shared, size, &mut jobs) {
            let started = Instant::now();
            let round = self.try_all(&mut worker, &mut jobs, started);
            size = if started.elapsed() < ROUND {
                (2 * size).min(MAX_ROUND)
            } else {
                size.div_ceil(2)
            };

            let mut queue = lock(&shared.queue);
            queue.finished.insert(number, round);
            let Some(mut desk) = queue.desk.take() else { continue };
            while let Some(round) = queue.take_due() {
                drop(queue);
                let flow = self.print(&mut desk, round);
                queue = lock(&shared.queue);
                (queue.due, queue.is_over) = (queue.due + 1, queue.is_over || flow.is_break());
                shared.room.notify_all();
            }
            queue.desk = Some(desk);
        }
    }

    /// Takes up to `size` jobs, without waiting for input once there is one, and numbers their round.
    fn take(&self, shared: &Shared<M, W>, size: usize, taken: &mut Vec<Job<M>>) -> Option<u64> {
        let (jobs, number) = &mut *lock_eagerly(&shared.intake);
        let ahead = AHEAD * self.settings.thread_count() as u64;
        let is_full = |queue: &mut Queue<M, W>| *number >= queue.due + ahead && !queue.is_over;
        let queue = shared.room.wait_while(lock(&shared.queue), is_full);
        queue.is_ok_and(|queue| !queue.is_over).then_some(())?;
        while taken.len() < size
            && taken.last().is_none_or(|last| last.more_ready)
            && let Some(job) = jobs.next()
        {
            taken.push(job);
        }
        taken.first()?;
        *number += 1;
        Some(*number - 1)
    }

    /// Gives each job its trial. Puzzles are freed here, since another thread would be slow at it.
    fn try_all(&self, worker: &mut W, jobs: &mut Vec<Job<M>>, started: Instant) -> Round<M> {
        let trial_is_final = self.settings.max_time().is_some_and(|limit| limit <= TRIAL);
        let (mut parts, mut is_hard) = (Vec::with_capacity(jobs.len()), false);
        let try_one = |job: Job<M>| {
            if is_hard {
                return Trial::Unfinished(Box::new(job));
            }
            let before = parts.len();
            let _ = self.answer(worker, &job, &mut |part| {
                parts.push(part);
                ControlFlow::Continue(())
            });
            let own = &parts[before..];
            if trial_is_final || own.iter().all(|part| part.stop() != Some(Stop::TimeLimit)) {
                let Job { origin, more_ready, .. } = job;
                return Trial::Answered { origin, more_ready, parts: own.len() };
            }
            parts.truncate(before);
            // The rest of a round that has turned out hard is likely to be hard too.
            is_hard = started.elapsed() > 4 * TRIAL;
            Trial::Unfinished(Box::new(job))
        };
        Round { trials: jobs.drain(..).map(try_one).collect(), parts }
    }

    fn print(&self, desk: &mut Desk<W>, Round { trials, parts }: Round<M>) -> ControlFlow<()> {
        let mut rest = parts.into_iter();
        trials.iter().try_for_each(|trial| match trial {
            Trial::Unfinished(job) => self.answer_in_full(desk, job),
            Trial::Answered { origin, more_ready, parts } => {
                let print = |emit: Emit<'_>| rest.by_ref().take(*parts).try_for_each(emit);
                let outcome = desk.printer.answer(origin, print);
                desk.note(outcome, *more_ready)
            }
        })
    }
}

impl<W> Desk<W> {
    /// Notes that a job's answer has been printed, and says whether the batch goes on.
    fn note(&mut self, outcome: Result<(), Failure>, more_ready: bool) -> ControlFlow<()> {
        self.answered += 1;
        self.failure =
            outcome
                .and_then(|()| {
                    if more_ready && self.answered > 1 { Ok(()) } else { self.printer.flush() }
                })
                .err();
        match self.failure.is_some() || interrupt::status().is_some() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

impl<M, W> Queue<M, W> {
    fn take_due(&mut self) -> Option<Round<M>> {
        self.finished.remove(&self.due).filter(|_| !self.is_over)
    }
}

/// Takes a lock that is seldom held for as long as sleeping and waking would take.
fn lock_eagerly<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    let started = Instant::now();
    while started.elapsed() < VIGIL {
        match mutex.try_lock() {
            Ok(guard) => return guard,
            Err(_) => thread::yield_now(),
        }
    }
    lock(mutex)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
