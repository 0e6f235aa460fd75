//! The modelling kit: state a puzzle as variables and constraints, and ask it any question.
//!
//! A [`ConstraintModel`] is a [`Model`](crate::Model). It compiles to exact cover with one solution
//! for each assignment of its variables, so counts and samples are exact.
//!
//! ```
//! use quadrille_models::Runner;
//! use quadrille_models::modelling::{ConstraintModel, all_different};
//!
//! let mut model = ConstraintModel::new();
//! let queens = model.ints("queen", 8, 1..=8)?;
//! for slope in [-1, 0, 1] {
//!     model.add(all_different(queens.iter().zip(0..).map(|(&it, row)| it + slope * row)))?;
//! }
//! assert_eq!(Runner::default().count(&model)?.to_string(), "92");
//! # Ok::<(), quadrille_models::Error>(())
//! ```

mod compile;
pub(crate) mod domain;
mod embedding;
mod expression;
pub(crate) mod flat;
mod flatten;
mod globals;
mod operators;
pub(crate) mod output;
mod puzzle;
pub(crate) mod relation;
mod shape;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::panic::Location;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};
use quadrille_engine::Goal;

use crate::Error;
use crate::error::refuse;
use compile::Compiled;
pub use compile::Tuple;
use domain::{Domain, MAX_MAGNITUDE};
use expression::{Atom, Fault, Handle};
pub use expression::{BoolExpr, BoolVar, IntExpr, IntVar};
use flat::{FlatModel, Var};
use flatten::Flattener;
pub use globals::*;
use output::{Axis, Element, Labels, Output};
pub use puzzle::Assignment;
pub use shape::Shape;

/// The most variables that a model may declare.
const MAX_VARIABLES: usize = 5_000_000;

/// Variables, and constraints on them. A clone is cheap.
///
/// A method that fails leaves the model's solutions as they were.
#[derive(Clone, Debug, Default)]
pub struct ConstraintModel(Arc<Contents>);

#[derive(Clone, Debug, Default)]
struct Contents {
    flat: FlatModel,
    atoms: HashMap<Atom, Var>,
    names: HashSet<String>,
    stated: usize,
    compiled: OnceLock<Result<Arc<Compiled>, Error>>,
}

impl ConstraintModel {
    /// A model without variables, which has one solution.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn of_flat(flat: FlatModel) -> Self {
        Self(Arc::new(Contents { flat, ..Contents::default() }))
    }

    /// Declares an integer variable.
    pub fn int(&mut self, name: &str, values: RangeInclusive<i64>) -> Result<IntVar, Error> {
        self.ints(name, (), values)
    }

    /// Declares a list of them, or with a pair as the shape a list of rows.
    pub fn ints<S: Shape>(
        &mut self,
        name: &str,
        shape: S,
        values: RangeInclusive<i64>,
    ) -> Result<S::Array<IntVar>, Error> {
        let handles = self.declare(name, &shape.lengths(), values, Labels::Numbers)?;
        Ok(shape.arrange(handles.into_iter().map(IntVar).collect()))
    }

    /// Declares a Boolean variable.
    pub fn bool(&mut self, name: &str) -> Result<BoolVar, Error> {
        self.bools(name, ())
    }

    /// Declares a list of them, or with a pair as the shape a list of rows.
    pub fn bools<S: Shape>(&mut self, name: &str, shape: S) -> Result<S::Array<BoolVar>, Error> {
        let handles = self.declare(name, &shape.lengths(), 0..=1, Labels::Booleans)?;
        Ok(shape.arrange(handles.into_iter().map(BoolVar).collect()))
    }

    /// A variable's name, such as `x[2,0]`, unless it is another model's.
    pub fn name(&self, variable: impl Into<IntVar>) -> Option<&str> {
        let place = self.0.atoms.get(&Atom::Variable(variable.into().0))?;
        self.0.flat.variables[*place].name.as_deref()
    }

    /// Hides variables: some values for them must exist, but solutions that differ only there are one.
    pub fn hide(
        &mut self,
        variables: impl IntoIterator<Item = impl Into<IntExpr>>,
    ) -> Result<(), Error> {
        let place = |expression: IntExpr| match (&expression.terms[..], expression.constant) {
            ([(atom @ Atom::Variable(_), 1)], 0) => self.0.atoms.get(atom).copied(),
            _ => None,
        };
        let places = variables.into_iter().map(Into::into).map(place);
        let Some(places) = places.collect::<Option<Vec<_>>>() else {
            refuse!("only a model's own variables can be hidden");
        };
        let variables = &mut self.contents().flat.variables;
        places.into_iter().for_each(|place| variables[place].is_visible = false);
        Ok(())
    }

    /// Adds a constraint. Messages call it by its number and its line in the source.
    #[track_caller]
    pub fn add(&mut self, condition: impl Into<BoolExpr>) -> Result<(), Error> {
        let caller = Location::caller();
        self.add_at(caller.file(), caller.line(), condition)
    }

    /// The same for a constraint that was written at some other place.
    #[doc(hidden)]
    pub fn add_at(
        &mut self,
        file: &str,
        line: u32,
        condition: impl Into<BoolExpr>,
    ) -> Result<(), Error> {
        let file = file.rsplit(['/', '\\']).next().unwrap_or(file);
        self.add_named(format!("constraint {} ({file}:{line})", self.0.stated + 1), condition)
    }

    /// Adds a constraint with a name for explanations and errors, such as `the sum of row 3`.
    pub fn add_named(
        &mut self,
        name: impl Into<String>,
        condition: impl Into<BoolExpr>,
    ) -> Result<(), Error> {
        self.state(name.into(), |flattener| flattener.require(&condition.into()))?;
        self.contents().stated += 1;
        Ok(())
    }

    /// Makes an expression the cost of a solution, and the least cost the best.
    pub fn minimize(&mut self, cost: impl Into<IntExpr>) -> Result<(), Error> {
        self.set_objective(Goal::Least, &cost.into())
    }

    /// The same with the greatest as the best.
    pub fn maximize(&mut self, cost: impl Into<IntExpr>) -> Result<(), Error> {
        self.set_objective(Goal::Greatest, &cost.into())
    }

    fn set_objective(&mut self, goal: Goal, cost: &IntExpr) -> Result<(), Error> {
        if self.0.flat.objective.is_some() {
            refuse!("the model already has an objective");
        }
        let variable = self.state("the objective".into(), |flattener| flattener.variable(cost))?;
        self.contents().flat.objective = Some((goal, variable));
        Ok(())
    }

    fn state<T>(
        &mut self,
        name: String,
        flatten: impl FnOnce(&mut Flattener<'_>) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        let Contents { flat: model, atoms, .. } = self.contents();
        let (variables, constraints) = (model.variables.len(), model.constraints.len());
        match flatten(&mut Flattener { rule: model.rules.len(), model, atoms }) {
            Ok(result) => {
                model.rules.push(name);
                Ok(result)
            }
            Err(fault) => {
                model.constraints.truncate(constraints);
                atoms.retain(|_, variable| *variable < variables);
                refuse!("{name} is refused: {fault}")
            }
        }
    }

    fn declare(
        &mut self,
        name: &str,
        lengths: &[usize],
        values: RangeInclusive<i64>,
        labels: Labels,
    ) -> Result<Vec<Handle>, Error> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let (least, most) = values.into_inner();
        let size = lengths.iter().fold(1, |size, &length| length.saturating_mul(size));
        let room = MAX_VARIABLES.saturating_sub(self.0.flat.variables.len());
        if name.is_empty() || name.contains(char::is_control) {
            refuse!("{name:?} cannot be a variable's name: that is some text on one line");
        } else if self.0.names.contains(name) {
            refuse!("`{name}` is declared twice");
        } else if least > most {
            refuse!("`{name}` has no values: {least} is more than {most}");
        } else if least < -MAX_MAGNITUDE || most > MAX_MAGNITUDE {
            refuse!("`{name}` has values past 10^18 in size, which is the limit");
        } else if size > room || lengths.iter().any(|&length| length > MAX_VARIABLES) {
            refuse!("with `{name}` the model has more than {MAX_VARIABLES} variables, the limit");
        }
        let Contents { flat, atoms, names, .. } = self.contents();
        let declare = |_| flat.variable(Domain::range(least, most), None);
        let variables = Vec::from_iter((0..size).map(declare));
        let axis = |&length| Axis { first: 0, length, labels: Labels::Numbers };
        flat.show(Output {
            name: name.into(),
            axes: lengths.iter().map(axis).collect(),
            usual_first: 0,
            elements: variables.iter().copied().map(Element::Value).collect(),
            labels,
        });
        names.insert(name.into());
        let handle = |variable| {
            let handle = Handle { variable, serial: SERIAL.fetch_add(1, Relaxed) };
            atoms.insert(Atom::Variable(handle), variable);
            handle
        };
        Ok(variables.into_iter().map(handle).collect())
    }

    /// The contents, for a change.
    fn contents(&mut self) -> &mut Contents {
        let contents = Arc::make_mut(&mut self.0);
        contents.compiled.take();
        contents
    }
}
