//! The modelling kit's expressions and models.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyBool;
use quadrille_models::modelling::{
    self as kit, BoolExpr, BoolVar, ConstraintModel, IntExpr, IntVar,
};

use crate::errors::invalid;
use crate::questions::Puzzle;

/// An expression of the kit.
#[pyclass(frozen)]
#[derive(Debug)]
pub struct Term(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Int(IntExpr),
    Bool(BoolExpr),
    IntVar(IntVar),
    BoolVar(BoolVar),
}

impl Term {
    pub fn variable(&self) -> Option<IntVar> {
        match self.0 {
            Kind::IntVar(variable) => Some(variable),
            Kind::BoolVar(variable) => Some(variable.into()),
            Kind::Int(_) | Kind::Bool(_) => None,
        }
    }
}

impl Kind {
    /// A term, a `bool` or an `int`.
    fn of(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(match (value.cast::<Term>(), value.cast::<PyBool>()) {
            (Ok(term), _) => term.get().0.clone(),
            (_, Ok(truth)) => Self::Bool(truth.is_true().into()),
            _ => Self::Int(value.extract::<i64>()?.into()),
        })
    }

    fn int(self) -> IntExpr {
        match self {
            Self::Int(own) => own,
            Self::Bool(own) => own.into(),
            Self::IntVar(own) => own.into(),
            Self::BoolVar(own) => own.into(),
        }
    }

    fn condition(self) -> PyResult<BoolExpr> {
        match self {
            Self::Bool(own) => Ok(own),
            Self::BoolVar(own) => Ok(own.into()),
            Self::Int(_) | Self::IntVar(_) => Err(PyTypeError::new_err(
                "an integer stands where a condition must; beside & and |, put each comparison in brackets",
            )),
        }
    }
}

/// An operation on some operands. `data` is whatever else it needs, such as a table's tuples.
#[pyfunction]
#[pyo3(signature = (operation, operands, data = None))]
pub fn apply(
    operation: &str,
    operands: Vec<Bound<'_, PyAny>>,
    data: Option<Bound<'_, PyAny>>,
) -> PyResult<Term> {
    let operands: Vec<Kind> = operands.iter().map(Kind::of).collect::<PyResult<_>>()?;
    let data = || data.as_ref().ok_or_else(|| invalid(format_args!("`{operation}` needs data")));
    if matches!(operation, "not" | "all" | "any" | "xor" | "connected" | "connected_edges") {
        let parts: Vec<BoolExpr> =
            operands.into_iter().map(Kind::condition).collect::<PyResult<_>>()?;
        let pairs = || data()?.extract::<Vec<(usize, usize)>>();
        return Ok(Term(Kind::Bool(match operation {
            "not" => !kit::any(parts),
            "all" => kit::all(parts),
            "any" => kit::any(parts),
            "xor" => kit::sum(parts).eq(1),
            "connected" => kit::connected(parts, pairs()?),
            _ => {
                kit::connected_edges(parts.into_iter().zip(pairs()?).map(|(it, (a, b))| (it, a, b)))
            }
        })));
    }
    let mut values = operands.into_iter().map(Kind::int);
    let mut next = || values.next().unwrap_or_default();
    Ok(Term(match operation {
        "-" => Kind::Int(next() - next()),
        "*" => Kind::Int(next() * next()),
        "//" => Kind::Int(next().div_floor(next())),
        "%" => Kind::Int(next().mod_floor(next())),
        "**" => Kind::Int(next().pow(next())),
        "abs" => Kind::Int(next().abs()),
        "==" => Kind::Bool(next().eq(next())),
        "!=" => Kind::Bool(next().ne(next())),
        "<" => Kind::Bool(next().lt(next())),
        "<=" => Kind::Bool(next().le(next())),
        "is_in" => Kind::Bool(next().is_in(data()?.extract::<Vec<i64>>()?)),
        "element" => {
            let index = next();
            Kind::Int(kit::element(values, index))
        }
        "sum" => Kind::Int(kit::sum(values)),
        "min" => Kind::Int(kit::min(values)),
        "max" => Kind::Int(kit::max(values)),
        "all_different" => Kind::Bool(kit::all_different(values)),
        "circuit" => Kind::Bool(kit::circuit(values)),
        "table" => Kind::Bool(kit::table(values, data()?.extract::<Vec<Vec<i64>>>()?)),
        "automaton" => {
            let (finals, transitions): (Vec<i64>, Vec<(i64, i64, i64)>) = data()?.extract()?;
            Kind::Bool(kit::automaton(values, 0, finals, transitions))
        }
        "lex_le" => {
            let first = Vec::from_iter(values.by_ref().take(data()?.extract()?));
            Kind::Bool(kit::lex_le(first, values))
        }
        _ => return Err(invalid(format_args!("there is no operation `{operation}`"))),
    }))
}

/// A constraint model that is being written.
#[pyclass]
#[derive(Debug, Default)]
pub struct Constraints(ConstraintModel);

#[pymethods]
impl Constraints {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Without bounds the variables are Boolean. Each comes with its name.
    fn declare(
        &mut self,
        name: &str,
        shape: Vec<usize>,
        bounds: Option<(i64, i64)>,
        hidden: bool,
    ) -> PyResult<Vec<(Term, String)>> {
        let kinds: Vec<Kind> = match bounds {
            Some((least, most)) => self
                .0
                .ints(name, &shape[..], least..=most)
                .map(|it| it.into_iter().map(Kind::IntVar).collect()),
            None => {
                self.0.bools(name, &shape[..]).map(|it| it.into_iter().map(Kind::BoolVar).collect())
            }
        }
        .map_err(invalid)?;
        self.0.hide(kinds.iter().filter(|_| hidden).cloned().map(Kind::int)).map_err(invalid)?;
        let named = |term: Term| {
            let name = term.variable().and_then(|it| self.0.name(it)).unwrap_or_default().into();
            (term, name)
        };
        Ok(kinds.into_iter().map(Term).map(named).collect())
    }

    fn add(
        &mut self,
        condition: &Bound<'_, PyAny>,
        name: Option<String>,
        file: &str,
        line: u32,
    ) -> PyResult<()> {
        let condition = Kind::of(condition)?.condition()?;
        match name {
            Some(name) => self.0.add_named(name, condition),
            None => self.0.add_at(file, line, condition),
        }
        .map_err(invalid)
    }

    fn optimise(&mut self, cost: &Bound<'_, PyAny>, maximize: bool) -> PyResult<()> {
        let cost = Kind::of(cost)?.int();
        if maximize { self.0.maximize(cost) } else { self.0.minimize(cost) }.map_err(invalid)
    }

    /// The model as it is now.
    fn puzzle(&self) -> Puzzle {
        Puzzle::new(self.0.clone())
    }
}
