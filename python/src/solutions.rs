//! A solution that can be drawn, and a lazy list of solutions.

use std::fmt;
use std::sync::mpsc::{self, Sender};

use pyo3::prelude::*;
use quadrille_models::drawing::{Drawing, svg_sheet};
use quadrille_models::engine::Stop;
use quadrille_models::modelling::Assignment;
use quadrille_models::{Error, Stream};

use crate::errors::{Failure, invalid};
use crate::expressions::Term;
use crate::forms::Found;
use crate::runs::{Keywords, Run, Setup};

/// The most solutions that are found before they are asked for.
const MAX_AHEAD: u64 = 1024;

/// What a solution holds besides its picture.
#[derive(Debug)]
pub enum Content {
    Rows(Vec<Vec<u32>>),
    Values(Assignment),
    Picture,
}

/// A solution or a puzzle, which is laid out only if that is asked for.
#[pyclass(frozen)]
pub struct Drawn {
    content: Content,
    draw: Box<dyn Fn() -> Drawing + Send + Sync>,
}

impl Drawn {
    pub fn new(content: Content, draw: impl Fn() -> Drawing + Send + Sync + 'static) -> Self {
        Self { content, draw: Box::new(draw) }
    }
}

#[pymethods]
impl Drawn {
    fn line(&self) -> String {
        (self.draw)().line()
    }

    fn text(&self) -> String {
        (self.draw)().text(false)
    }

    fn svg(&self) -> String {
        svg_sheet([("", Some(&(self.draw)()))])
    }

    fn json(&self) -> PyResult<String> {
        serde_json::to_string(&(self.draw)()).map_err(invalid)
    }

    fn numbers(&self) -> Option<Vec<Vec<u32>>> {
        if let Content::Rows(rows) = &self.content { Some(rows.clone()) } else { None }
    }

    /// None unless the term is a variable that the model had when it was solved.
    fn value(&self, term: &Term) -> Option<i64> {
        if let Content::Values(solution) = &self.content {
            solution.get(term.variable()?)
        } else {
            None
        }
    }
}

impl fmt::Debug for Drawn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.content.fmt(f)
    }
}

/// An iterator whose search finds only as many solutions ahead as have been taken.
#[pyclass]
#[derive(Debug)]
pub struct Listing {
    /// None after the last solution.
    run: Option<Run<Option<Result<Found, Error>>>>,
    requests: Sender<u64>,
    requested: u64,
    taken: u64,
    /// Why it has ended early, which it says again whenever it is asked.
    stop: Option<Stop>,
}

impl Listing {
    pub fn new(
        keywords: Keywords,
        list: impl FnOnce(Setup) -> Result<Stream<Found>, Error> + Send + 'static,
    ) -> PyResult<Self> {
        let (requests, wanted) = mpsc::channel();
        let run = Run::start(keywords, move |setup, results| {
            let mut requests = wanted.into_iter().flat_map(|many| 0..many).peekable();
            if requests.peek().is_some() {
                let mut solutions =
                    list(setup).unwrap_or_else(|error| Box::new([Err(error)].into_iter()));
                let _ = requests.try_for_each(|_| results.send(solutions.next()));
            }
        })?;
        Ok(Self { run: Some(run), requests, requested: 0, taken: 0, stop: None })
    }
}

#[pymethods]
impl Listing {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Found>> {
        let stopped = |stop, taken: u64| Failure::Stopped(stop, taken.into()).into();
        let Some(run) = self.run.take() else {
            return self.stop.map_or(Ok(None), |stop| Err(stopped(stop, self.taken)));
        };
        let ahead = (self.taken / 2).clamp(1, MAX_AHEAD);
        if self.requested < self.taken + ahead && self.requests.send(ahead).is_ok() {
            self.requested += ahead;
        }
        self.stop = Some(Stop::Cancelled);
        match run.next(py)? {
            Some(Ok(found)) => {
                (self.run, self.taken) = (Some(run), self.taken + 1);
                Ok(Some(found))
            }
            Some(Err(Error::Stopped(stop))) => Err(stopped(*self.stop.insert(stop), self.taken)),
            Some(Err(error)) => Err(Failure::from(error).into()),
            None => {
                self.stop = None;
                Ok(None)
            }
        }
    }
}
