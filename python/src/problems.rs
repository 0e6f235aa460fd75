//! Exact-cover problems whose labels, items and colours are Python's values.

use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyList, PyString};
use quadrille_models::drawing::Drawing;
use quadrille_models::engine::{
    BuildError, Builder, ItemId, MAX_MULTIPLICITY, OptionId, Problem, Use, formats,
};
use quadrille_models::raw::Raw;
use quadrille_models::{Error, Model};

use crate::errors::invalid;
use crate::questions::Puzzle;

/// The options between two looks for a signal.
const BATCH: usize = 4096;
/// The most characters of a value that go into the name of its item or colour.
const MAX_NAME: usize = 40;

/// A use of a secondary item that other options may share, if they give it an equal colour.
#[pyclass(frozen, get_all, name = "coloured", module = "quadrille")]
#[derive(Debug)]
pub struct Coloured {
    item: Py<PyAny>,
    colour: Py<PyAny>,
}

#[pymethods]
impl Coloured {
    #[new]
    fn new(item: Py<PyAny>, colour: Py<PyAny>) -> Self {
        Self { item, colour }
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("coloured({}, {})", self.item.bind(py).repr()?, self.colour.bind(py).repr()?))
    }
}

/// A raw problem whose explanations call options by their labels.
#[derive(Clone, Debug)]
pub struct Labelled(Raw, Option<Arc<Py<PyList>>>);

impl Model for Labelled {
    type Move = OptionId;
    type Solution = Vec<OptionId>;

    fn encode(&self) -> Result<Problem<OptionId>, Error> {
        self.0.encode()
    }

    fn decode(&self, moves: Vec<OptionId>) -> Vec<OptionId> {
        moves
    }

    fn check(&self, options: &Vec<OptionId>) -> Result<(), String> {
        self.0.check(options)
    }

    fn draw(&self, options: &Vec<OptionId>) -> Drawing {
        self.0.draw(options)
    }

    fn uses_all_symmetries(&self) -> bool {
        true
    }

    fn name_move(&self, option: &OptionId) -> Option<String> {
        let labels = self.1.as_ref()?;
        Python::try_attach(|py| {
            Some(labels.bind(py).get_item(option.index()).ok()?.repr().ok()?.to_string())
        })?
    }
}

/// Numbers Python's values in the order in which they come, and gives each a word of its own.
struct Words<'py> {
    numbers: Bound<'py, PyDict>,
    taken: std::collections::HashSet<String>,
    words: Vec<String>,
}

impl<'py> Words<'py> {
    fn new(py: Python<'py>) -> Self {
        Self { numbers: PyDict::new(py), taken: Default::default(), words: Vec::new() }
    }

    /// A value's number, and whether it is new.
    fn number(&mut self, value: &Bound<'py, PyAny>) -> PyResult<(usize, bool)> {
        if let Some(number) = self.numbers.get_item(value)? {
            return Ok((number.extract()?, false));
        }
        let is_plain = |it: &char| !it.is_whitespace() && !it.is_control() && !":|".contains(*it);
        let mut word: String =
            value.str()?.to_string_lossy().chars().filter(is_plain).take(MAX_NAME).collect();
        while word.is_empty() || !self.taken.insert(word.clone()) {
            word += &format!("~{}", self.words.len());
        }
        self.numbers.set_item(value, self.words.len())?;
        self.words.push(word);
        Ok((self.words.len() - 1, true))
    }
}

/// An item, and how often it is covered if it is primary. An upper bound may be missing.
type Declaration<'py> = (Bound<'py, PyAny>, Option<(u32, Option<u32>)>);

/// Builds a problem, and gives the places of the options that have no primary item. Items that are
/// not `declared` are covered once.
#[pyfunction]
pub fn build_problem<'py>(
    labels: Bound<'py, PyList>,
    options: Bound<'py, PyList>,
    declared: Vec<Declaration<'py>>,
    costs: Vec<i64>,
) -> PyResult<(Puzzle, Vec<usize>)> {
    let py = labels.py();
    let (mut builder, mut items, mut colours, mut ids) =
        (Builder::new(), Words::new(py), Words::new(py), Vec::new());
    for (item, bounds) in declared {
        let (number, _) = items.number(&item)?;
        let id = match bounds {
            Some((least, most)) => builder
                .primary_within(&items.words[number], least..=most.unwrap_or(MAX_MULTIPLICITY)),
            None => builder.secondary(&items.words[number]),
        };
        ids.push(id.map_err(invalid)?);
    }
    let mut uses: Vec<(ItemId, Option<usize>)> = Vec::new();
    for (place, option) in options.iter().enumerate() {
        let mut add = || -> PyResult<()> {
            if option.is_instance_of::<PyString>()
                || option.is_instance_of::<PyBytes>()
                || option.is_instance_of::<PyByteArray>()
                || option.is_instance_of::<PyDict>()
            {
                return Err(PyTypeError::new_err(format!(
                    "it must be a list of items, not {}",
                    option.repr()?
                )));
            }
            for used in option.try_iter()? {
                let used = used?;
                let (item, colour) = match used.cast::<Coloured>().map(Bound::get) {
                    Ok(Coloured { item, colour }) => {
                        (item.bind(py), Some(colours.number(colour.bind(py))?.0))
                    }
                    Err(_) => (&used, None),
                };
                let (number, is_new) = items.number(item)?;
                if is_new {
                    ids.push(builder.primary(&items.words[number]).map_err(invalid)?);
                }
                uses.push((ids[number], colour));
            }
            let resolve = |(item, colour): (ItemId, Option<usize>)| {
                colour.map_or(Use::from(item), |it| item.coloured(&colours.words[it]))
            };
            match builder.option_with_cost(
                (),
                uses.drain(..).map(resolve),
                costs.get(place).copied().unwrap_or(0),
            ) {
                Err(error @ BuildError::ColouredPrimary(_)) => {
                    Err(invalid(format_args!("{error}; list it in `secondary`")))
                }
                outcome => outcome.map(drop).map_err(invalid),
            }
        };
        add().map_err(|error| in_option(error, &labels, place))?;
        if place % BATCH == 0 {
            py.check_signals()?;
        }
    }
    let problem = builder.build();
    let idle = problem.idle_options().map(OptionId::index).collect();
    Ok((Puzzle::new(Labelled(Raw::new(problem), Some(Arc::new(labels.unbind())))), idle))
}

/// Adds an option's label to an error about it.
fn in_option(error: PyErr, labels: &Bound<'_, PyList>, place: usize) -> PyErr {
    let py = labels.py();
    let message = |label| format!("option {label}: {}", error.value(py));
    match labels.get_item(place).and_then(|it| it.repr()) {
        Ok(label) if error.is_instance_of::<PyTypeError>(py) => {
            PyTypeError::new_err(message(label))
        }
        Ok(label) if error.is_instance_of::<pyo3::exceptions::PyValueError>(py) => {
            invalid(message(label))
        }
        _ => error,
    }
}

/// Reads the DLX format, and gives the number of options and the places of those without a primary item too.
#[pyfunction]
pub fn parse_problem(py: Python<'_>, text: &[u8]) -> PyResult<(Puzzle, usize, Vec<usize>)> {
    let problem = py.detach(|| formats::read_dlx(text)).map_err(invalid)?;
    let (options, idle) =
        (problem.option_count(), problem.idle_options().map(OptionId::index).collect());
    Ok((Puzzle::new(Labelled(Raw::new(problem), None)), options, idle))
}
