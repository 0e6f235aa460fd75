//! What a model with variables says about its problem.

use std::fmt;

use quadrille_engine::{ItemId, OptionId, Solution};

/// That some solutions of a puzzle's problem may be the same solution of the puzzle.
#[derive(Clone, Debug)]
pub struct Projection {
    /// Those that cover these items alike are the same.
    pub(crate) items: Vec<ItemId>,
    /// A hidden variable that is the cause, in words.
    pub(crate) hidden: String,
}

/// A puzzle's variables, in terms of its options. With these, answers speak of values.
#[derive(Clone, Debug, Default)]
pub struct Variables {
    pub(crate) names: Vec<String>,
    /// The values that are not plainly impossible, variable by variable.
    pub(crate) values: Vec<VariableValue>,
    /// Variables that no option stands for, since they are worked out afterwards.
    pub(crate) omitted: Vec<String>,
    /// Variables that are in no constraint.
    pub(crate) unconstrained: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct VariableValue {
    pub(crate) variable: usize,
    pub(crate) number: i64,
    pub(crate) value: String,
    /// A solution has one of these if the variable has this value, and none if not. Without a
    /// list, every solution has the value.
    pub(crate) options: Option<Vec<OptionId>>,
}

/// That a variable has a value. It prints as `x[2] = 5`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// The variable's name.
    pub variable: String,
    /// The value. A Boolean one is 0 or 1.
    pub number: i64,
    /// The value as the model writes it, such as `true`.
    pub text: String,
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.variable, self.text)
    }
}

impl Variables {
    pub(crate) fn binding(&self, value: &VariableValue) -> Binding {
        let variable = self.names[value.variable].clone();
        Binding { variable, number: value.number, text: value.value.clone() }
    }

    /// The places of the values that a solution has.
    pub(crate) fn values_in(&self, solution: &Solution) -> impl Iterator<Item = usize> {
        let is_chosen = |option: &OptionId| solution.options().binary_search(option).is_ok();
        let has = move |it: &usize| {
            self.values[*it].options.as_ref().is_none_or(|it| it.iter().any(is_chosen))
        };
        (0..self.values.len()).filter(has)
    }

    /// The options that give the variable of some value another.
    pub(crate) fn options_against(&self, value: usize) -> impl Iterator<Item = OptionId> {
        let variable = self.values[value].variable;
        let first = self.values.partition_point(|it| it.variable < variable);
        let own =
            (first..).zip(&self.values[first..]).take_while(move |it| it.1.variable == variable);
        let others = own.filter(move |it| it.0 != value);
        others.flat_map(|(_, other)| other.options.iter().flatten().copied())
    }
}
