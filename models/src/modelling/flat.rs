//! A model as it was stated: variables, and constraints on them without nested expressions.
//!
//! The kit and FlatZinc both come to this form. [`Constraint::holds`] defines what each constraint
//! means, and owes nothing to the compiler.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use quadrille_engine::Goal;

use super::domain::Domain;
use super::output::Output;
use super::relation::Relation;

/// A variable's place in its model.
pub(crate) type Var = usize;

/// Variables with their coefficients.
pub(crate) type Terms = Vec<(Var, i64)>;

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) domain: Domain,
    /// One that stands for a subexpression has none.
    pub(crate) name: Option<Arc<str>>,
    /// Where one without a name comes from, such as `queens.mzn:4`.
    pub(crate) place: Option<Arc<str>>,
    /// Whether solutions that differ in it are different.
    pub(crate) is_visible: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Constraint {
    pub(crate) relation: Relation,
    pub(crate) scope: Vec<Var>,
    /// A variable that is 1 if the relation holds and 0 if not. Without one, it must hold.
    pub(crate) truth: Option<Var>,
    /// The place of its name in [`FlatModel::rules`].
    pub(crate) rule: usize,
    /// The variable of the subexpression that it defines, if it is there only for that.
    pub(crate) defines: Option<Var>,
}

impl Constraint {
    pub(crate) fn new(relation: Relation, scope: Vec<Var>, rule: usize) -> Self {
        Self { relation, scope, truth: None, rule, defines: None }
    }

    /// That a weighted sum is one of some values.
    pub(crate) fn linear(terms: Terms, sums: Domain, rule: usize) -> Self {
        let (scope, coefficients) = terms.into_iter().unzip();
        Self::new(Relation::Linear { coefficients, sums }, scope, rule)
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = Var> {
        self.scope.iter().copied().chain(self.truth)
    }

    fn holds(&self, values: &[i64], arguments: &mut Vec<i64>) -> bool {
        arguments.clear();
        arguments.extend(self.scope.iter().map(|&variable| values[variable]));
        i64::from(self.relation.holds(arguments)) == self.truth.map_or(1, |truth| values[truth])
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FlatModel {
    pub(crate) variables: Vec<Variable>,
    pub(crate) constraints: Vec<Constraint>,
    /// What the user calls each constraint that they stated. One of those may make several here.
    pub(crate) rules: Vec<String>,
    pub(crate) objective: Option<(Goal, Var)>,
    /// How a solution is shown.
    pub(crate) outputs: Vec<Output>,
    constants: HashMap<i64, Var>,
}

impl FlatModel {
    /// Adds a hidden variable.
    pub(crate) fn variable(&mut self, domain: Domain, name: Option<Arc<str>>) -> Var {
        self.variables.push(Variable { domain, name, place: None, is_visible: false });
        self.variables.len() - 1
    }

    /// The variable that stands for a number.
    pub(crate) fn constant(&mut self, value: i64) -> Var {
        let known = self.constants.get(&value).copied();
        let variable = known.unwrap_or_else(|| self.variable(Domain::single(value), None));
        *self.constants.entry(value).or_insert(variable)
    }

    /// Makes some variables visible, under their names.
    pub(crate) fn show(&mut self, output: Output) {
        for (variable, name, _) in output.scalars() {
            let variable = &mut self.variables[variable];
            if !std::mem::replace(&mut variable.is_visible, true) {
                variable.name = Some(name.into());
            }
        }
        self.outputs.push(output);
    }

    /// A variable in words: its name, or else the constraint that it is a part of.
    pub(crate) fn describe(&self, variable: Var) -> String {
        match self.variables.get(variable) {
            Some(Variable { name: Some(name), .. }) => return format!("`{name}`"),
            Some(Variable { place: Some(place), .. }) => return format!("a variable at {place}"),
            _ => {}
        }
        let user = self.constraints.iter().find(|it| it.variables().any(|it| it == variable));
        user.map_or("a variable without a name".into(), |it| {
            format!("a part of {}", self.rules[it.rule])
        })
    }

    /// Checks a value for each variable. `Err` names what is broken.
    pub(crate) fn check(&self, values: &[i64]) -> Result<(), String> {
        let is_stray = |(variable, &value): (&Variable, _)| !variable.domain.contains(value);
        if let Some(stray) = self.variables.iter().zip(values).position(is_stray) {
            return Err(format!("{} is outside its domain", self.describe(stray)));
        }
        let mut arguments = Vec::new();
        let broken = self.constraints.iter().find(|it| !it.holds(values, &mut arguments));
        broken.map_or(Ok(()), |it| Err(format!("{} does not hold", self.rules[it.rule])))
    }

    /// The rules that do more than define a subexpression, in order.
    pub(crate) fn binding_rules(&self) -> Vec<usize> {
        let binding = self.constraints.iter().filter(|it| !self.is_definition(it));
        let mut rules = Vec::from_iter(binding.map(|it| it.rule));
        rules.sort_unstable();
        rules.dedup();
        rules
    }

    /// The model with only some of those, and the subexpressions that are then still used.
    pub(crate) fn with_rules(&self, kept: &HashSet<usize>) -> Self {
        let mut definitions = vec![Vec::new(); self.variables.len()];
        let mut waiting = Vec::from_iter(self.objective.map(|it| it.1));
        let mut is_kept = vec![false; self.constraints.len()];
        for (place, constraint) in self.constraints.iter().enumerate() {
            match constraint.defines.filter(|_| self.is_definition(constraint)) {
                Some(variable) => definitions[variable].push(place),
                None if kept.contains(&constraint.rule) => {
                    is_kept[place] = true;
                    waiting.extend(constraint.variables());
                }
                None => {}
            }
        }
        while let Some(variable) = waiting.pop() {
            for place in std::mem::take(&mut definitions[variable]) {
                is_kept[place] = true;
                waiting.extend(self.constraints[place].variables());
            }
        }
        let (mut model, mut is_kept) = (self.clone(), is_kept.into_iter());
        model.constraints.retain(|_| is_kept.next() == Some(true));
        model
    }

    fn is_definition(&self, constraint: &Constraint) -> bool {
        constraint.defines.is_some_and(|variable| !self.variables[variable].is_visible)
    }
}
