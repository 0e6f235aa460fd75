//! Running a job on a thread of its own, so that Python's stays free for other threads and for signals.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use quadrille_models::ask::numbers;
use quadrille_models::engine::parallel::lock;
use quadrille_models::engine::{self, Cancel, OptionId, Settings, Subproblem};
use quadrille_models::{Model, Runner};

use crate::errors::invalid;
use crate::forms::Whole;

/// The time between two looks for a signal.
const POLL: Duration = Duration::from_millis(20);
/// Waking a thread takes longer than a tiny job does, so its result is awaited without sleep for this long.
const EAGER: Duration = Duration::from_micros(150);
/// As much as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// The keywords of a question, in the order of `_keywords` in `_questions.py`.
#[derive(Debug, FromPyObject)]
pub struct Keywords(usize, Option<f64>, Option<u64>, Option<Py<PyAny>>, Vec<u32>, Vec<u32>);

/// How far a run has got. It prints as the command line's line of progress.
#[pyclass(frozen, module = "quadrille")]
#[derive(Debug)]
pub struct Progress(engine::Progress);

#[pymethods]
impl Progress {
    /// The share that is done, from 0 to 1, if there is one to go by. It is rough.
    #[getter]
    fn share(&self) -> Option<f64> {
        self.0.share
    }

    /// The number of solutions so far.
    #[getter]
    fn solutions(&self) -> Whole {
        Whole(self.0.solutions.clone())
    }

    /// What the rest would take at this pace, if that is known.
    #[getter]
    fn seconds_left(&self) -> Option<f64> {
        self.0.time_left.map(|it| it.as_secs_f64())
    }

    fn __str__(&self) -> String {
        numbers::progress(&self.0, "done")
    }
}

/// What a job needs to make its runner.
#[derive(Debug)]
pub struct Setup(pub Settings, Subproblem);

impl Setup {
    pub fn runner<M: Model>(self) -> Runner<M> {
        Runner::new(self.0).restricted(self.1)
    }

    pub fn limited(self, solutions: u64) -> Self {
        Self(self.0.solution_limit(solutions), self.1)
    }
}

/// A job's thread as Python's sees it. Dropping it cancels the job.
#[derive(Debug)]
pub struct Run<T> {
    results: Mutex<Receiver<T>>,
    token: Cancel,
    latest: Arc<Mutex<Option<engine::Progress>>>,
    listener: Option<Py<PyAny>>,
}

impl<T: Send + 'static> Run<T> {
    pub fn start(
        keywords: Keywords,
        job: impl FnOnce(Setup, Sender<T>) + Send + 'static,
    ) -> PyResult<Self> {
        let Keywords(threads, seconds, seed, listener, forced, forbidden) = keywords;
        let (token, latest) = (Cancel::new(), Arc::new(Mutex::new(None)));
        let mut settings = Settings::new().threads(threads).cancel(&token);
        if let Some(seconds) = seconds.filter(|&it| it != f64::INFINITY) {
            let time = Duration::try_from_secs_f64(seconds);
            settings =
                settings.time_limit(time.map_err(|_| {
                    invalid(format_args!("time_limit cannot be {seconds} seconds"))
                })?);
        }
        settings = seed.into_iter().fold(settings, Settings::seed);
        if listener.is_some() {
            let latest = Arc::clone(&latest);
            settings = settings.progress(move |it| *lock(&latest) = Some(it.clone()));
        }
        let [forced, forbidden] = [forced, forbidden].map(|it| it.into_iter().map(OptionId::new));
        let setup = Setup(settings, Subproblem::new().force(forced).forbid(forbidden));
        let (sender, results) = mpsc::channel();
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || job(setup, sender))?;
        Ok(Self { results: Mutex::new(results), token, latest, listener })
    }

    /// The job's next result. An exception on the way, such as that of Ctrl-C, cancels the job.
    pub fn next(&self, py: Python<'_>) -> PyResult<T> {
        if let Ok(result) = lock(&self.results).try_recv() {
            return Ok(result);
        }
        let mut eager_until = Some(Instant::now() + EAGER);
        loop {
            let wait = || {
                let (results, end) = (lock(&self.results), eager_until.take());
                while end.is_some_and(|end| Instant::now() < end) {
                    match results.try_recv() {
                        Ok(result) => return Ok(result),
                        Err(_) => thread::yield_now(),
                    }
                }
                results.recv_timeout(POLL)
            };
            match py.detach(wait) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => {
                    self.attend(py).inspect_err(|_| self.token.cancel())?
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err(
                        "Quadrille has failed, which is a bug; standard error has the details",
                    ));
                }
            }
        }
    }

    /// Waits for a job that has been cancelled, unless another signal comes.
    pub fn wait_for_end(&self, py: Python<'_>) -> PyResult<()> {
        while py.detach(|| {
            matches!(lock(&self.results).recv_timeout(POLL), Err(RecvTimeoutError::Timeout))
        }) {
            py.check_signals()?;
        }
        Ok(())
    }

    fn attend(&self, py: Python<'_>) -> PyResult<()> {
        py.check_signals()?;
        let report = lock(&self.latest).take();
        let call =
            |(listener, report): (&Py<PyAny>, _)| listener.call1(py, (Progress(report),)).map(drop);
        self.listener.as_ref().zip(report).map_or(Ok(()), call)
    }
}

impl<T> Drop for Run<T> {
    fn drop(&mut self) {
        self.token.cancel();
    }
}
