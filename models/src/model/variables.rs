//! What a model with variables says about its problem.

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
    pub(crate) value: String,
    /// A solution has one of these if the variable has this value, and none if not. Without a
    /// list, every solution has the value.
    pub(crate) options: Option<Vec<OptionId>>,
}

impl Variables {
    /// A value in words, such as `x[2] = 5`.
    pub(crate) fn text(&self, value: &VariableValue) -> String {
        format!("{} = {}", self.names[value.variable], value.value)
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
        let others =
            (0..).zip(&self.values).filter(move |it| it.0 != value && it.1.variable == variable);
        others.flat_map(|(_, other)| other.options.iter().flatten().copied())
    }
}
