//! A constraint model as a puzzle: its problem, its solutions and its words.

use std::fmt;
use std::ops::Index;
use std::sync::Arc;

use quadrille_engine::{Goal, Problem};

use super::compile::{self, Compiled, Tuning, Tuple};
use super::expression::{Atom, Handle};
use super::flat::FlatModel;
use super::{BoolVar, ConstraintModel, IntVar};
use crate::drawing::{Drawing, NamedValue};
use crate::error::refuse;
use crate::model::{Projection, VariableValue, Variables};
use crate::{Error, Model, Symmetry};

/// A value for each variable of a model: `solution[x]`. It prints as `name = value;` for each.
///
/// A hidden variable has one of the values that complete the solution.
#[derive(Clone)]
pub struct Assignment {
    model: ConstraintModel,
    values: Vec<i64>,
}

impl Assignment {
    /// A variable's value, unless it is another model's. A Boolean one has 0 or 1.
    pub fn get(&self, variable: impl Into<IntVar>) -> Option<i64> {
        self.value(variable.into().0).copied()
    }

    fn value(&self, handle: Handle) -> Option<&i64> {
        self.model.0.atoms.get(&Atom::Variable(handle)).map(|&variable| &self.values[variable])
    }

    pub(crate) fn shown(&self) -> Vec<NamedValue> {
        let FlatModel { variables, outputs, .. } = &self.model.0.flat;
        let value = |it: usize| variables[it].is_visible.then(|| self.values[it]);
        outputs.iter().filter_map(|output| output.show(value)).collect()
    }
}

impl From<BoolVar> for IntVar {
    fn from(variable: BoolVar) -> Self {
        Self(variable.0)
    }
}

impl Index<IntVar> for Assignment {
    type Output = i64;

    fn index(&self, variable: IntVar) -> &i64 {
        self.value(variable.0).expect("the variable is another model's")
    }
}

impl Index<BoolVar> for Assignment {
    type Output = bool;

    fn index(&self, variable: BoolVar) -> &bool {
        if self[IntVar::from(variable)] == 1 { &true } else { &false }
    }
}

impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.model.line(self))
    }
}

impl fmt::Debug for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Assignment({self})")
    }
}

impl ConstraintModel {
    fn compiled(&self) -> Result<&Compiled, Error> {
        let compiled = self
            .0
            .compiled
            .get_or_init(|| compile::compile(&self.0.flat, Tuning::DEFAULT).map(Arc::new));
        compiled.as_deref().map_err(Error::clone)
    }
}

impl Model for ConstraintModel {
    type Move = Tuple;
    type Solution = Assignment;

    fn encode(&self) -> Result<Problem<Tuple>, Error> {
        Ok(self.compiled()?.problem.clone())
    }

    fn decode(&self, tuples: Vec<Tuple>) -> Assignment {
        let compiled = self.compiled().expect("the tuples are from this model's encoding");
        Assignment { model: self.clone(), values: compiled.decode(&tuples) }
    }

    fn check(&self, solution: &Assignment) -> Result<(), String> {
        self.0.flat.check(&solution.values)
    }

    fn draw(&self, solution: &Assignment) -> Drawing {
        Drawing::values(solution.shown())
    }

    fn shares_problem_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn contradiction(&self) -> Option<String> {
        let empty = self.0.flat.variables.iter().position(|it| it.domain.is_empty())?;
        Some(format!("{} has no values", self.0.flat.describe(empty)))
    }

    fn goal(&self) -> Option<Goal> {
        self.0.flat.objective.map(|(goal, _)| goal)
    }

    fn symmetries(&self) -> Result<Vec<Symmetry<'_, Tuple>>, Error> {
        refuse!(
            "a constraint model does not say which of its solutions are alike, so it has no classes"
        )
    }

    fn name_move(&self, &tuple: &Tuple) -> Option<String> {
        let variables = &self.0.flat.variables;
        let named = self.compiled().ok()?.assignments(tuple).filter_map(|(variable, value)| {
            let variable = variables.get(variable).filter(|it| it.is_visible)?;
            Some(format!("{} = {value}", variable.name.as_ref()?))
        });
        Some(Vec::from_iter(named).join(", ")).filter(|it| !it.is_empty())
    }

    fn rules(&self) -> Vec<String> {
        let flat = &self.0.flat;
        flat.binding_rules().into_iter().map(|rule| flat.rules[rule].clone()).collect()
    }

    fn with_rules(&self, kept: &[usize]) -> Self {
        let rules = self.0.flat.binding_rules();
        Self::of_flat(self.0.flat.with_rules(&kept.iter().map(|&it| rules[it]).collect()))
    }

    fn is_compiled(&self) -> bool {
        true
    }

    fn projection(&self) -> Option<Projection> {
        let (items, variable) = self.compiled().ok()?.projection.clone()?;
        Some(Projection { items, hidden: self.0.flat.describe(variable) })
    }

    fn variables(&self) -> Option<Variables> {
        let (flat, compiled, mut variables) =
            (&self.0.flat, self.compiled().ok()?, Variables::default());
        let mut is_used = vec![false; flat.variables.len()];
        let used = flat.constraints.iter().flat_map(|it| it.variables());
        used.chain(flat.objective.map(|it| it.1)).for_each(|variable| is_used[variable] = true);
        for (variable, name, labels) in flat.outputs.iter().flat_map(|it| it.scalars()) {
            let declared = &flat.variables[variable];
            if !is_used[variable] && declared.domain.value().is_none() {
                variables.unconstrained.push(name.clone());
            }
            match compiled.options_by_value(variable) {
                _ if !declared.is_visible => {}
                None => variables.omitted.push(name),
                Some(values) => {
                    let place = variables.names.len();
                    variables.values.extend(values.into_iter().map(|(value, options)| {
                        VariableValue {
                            variable: place,
                            number: value,
                            value: labels.text(value),
                            options,
                        }
                    }));
                    variables.names.push(name);
                }
            }
        }
        Some(variables)
    }
}
