//! What each predicate of FlatZinc, and of our own library, is as a constraint.

use std::sync::Arc;

use super::reader::{Reader, Value};
use super::syntax::Term;
use crate::modelling::domain::Domain;
use crate::modelling::flat::{Constraint, Var};
use crate::modelling::relation::{Automaton, Operation, Relation, Rounding};

/// The differences that a comparison allows.
fn differences(comparison: &str) -> Option<Domain> {
    Some(match comparison {
        "eq" => Domain::single(0),
        "ne" | "not" | "xor" => Domain::single(0).complement(),
        "le" => Domain::range(i64::MIN, 0),
        "lt" => Domain::range(i64::MIN, -1),
        _ => return None,
    })
}

fn operation(name: &str) -> Option<Operation> {
    Some(match name {
        "int_times" => Operation::Product,
        "int_div" => Operation::Quotient(Rounding::TowardsZero),
        "int_mod" => Operation::Remainder(Rounding::TowardsZero),
        "int_pow" | "int_pow_fixed" => Operation::Power,
        "int_min" | "array_int_minimum" => Operation::Min,
        "int_max" | "array_int_maximum" => Operation::Max,
        _ => return None,
    })
}

impl<'a> Reader<'a> {
    pub(super) fn constrain(
        &mut self,
        name: &str,
        arguments: &[Term<'a>],
        annotations: &[Term<'a>],
        origin: &str,
    ) -> Result<(), String> {
        let arguments: Vec<Value> =
            arguments.iter().map(|it| self.value(it)).collect::<Result<_, _>>()?;
        if let Some(outcome) = self.read_declared(name, &arguments) {
            return outcome;
        }
        let (plain, arguments, truth) = match (name.strip_suffix("_reif"), name, &arguments[..]) {
            (Some(plain), _, [others @ .., truth]) => (plain, others, Some(truth)),
            (_, "array_bool_and" | "array_bool_or", [others @ .., truth]) if others.len() == 1 => {
                (name, others, Some(truth))
            }
            (_, "bool_and" | "bool_or" | "bool_xor", [others @ .., truth]) if others.len() == 2 => {
                (name, others, Some(truth))
            }
            (_, _, all) => (name, all, None),
        };
        let truth = truth.map(|it| self.variable(it)).transpose()?;
        let found =
            self.relation(plain, arguments).map_err(|cause| format!("in `{name}`, {cause}"))?;
        let Some((relation, scope)) =
            found.filter(|it| truth.is_none() || !matches!(it.0, Relation::Function(_)))
        else {
            return Err(match name.contains("float") {
                true => format!(
                    "`{name}` is about floats, and only integers and Booleans can be counted"
                ),
                false => format!(
                    "Quadrille has no predicate `{name}` with such arguments; flatten with its library, or with `-G std`"
                ),
            });
        };
        let members = scope.iter().filter(|_| matches!(relation, Relation::Connected(_)));
        if members
            .chain(&truth)
            .any(|&it| !matches!(self.model.variables[it].domain.bounds(), (0.., ..=1)))
        {
            return Err(format!("in `{name}`, an integer stands where a Boolean must"));
        }
        let defines = annotations.iter().find_map(|it| match it {
            Term::Call("defines_var", own)
                if let Ok(Value::Variable(it)) = self.value(own.first()?) =>
            {
                Some(it)
            }
            _ => None,
        });
        let rule = self.rule(origin);
        self.model.constraints.push(Constraint { relation, scope, truth, rule, defines });
        Ok(())
    }

    /// None for a predicate that is not known.
    fn relation(
        &mut self,
        name: &str,
        arguments: &[Value],
    ) -> Result<Option<(Relation, Vec<Var>)>, String> {
        let linear = |coefficients, sums| Relation::Linear { coefficients, sums };
        let list = |values: &[&Value]| Value::List(values.iter().copied().cloned().collect());
        let ones = |values: &Value| values.list().map(|it| vec![1; it.len()]);
        let comparison = |kind: &str| {
            let own = name.strip_prefix("int_").or(name.strip_prefix("bool_"));
            differences(own?.strip_prefix(kind)?)
        };
        let (relation, scope) = match (name, arguments) {
            ("bool2int", [a, b]) => (linear(vec![1, -1], Domain::single(0)), list(&[a, b])),
            (_, [a, b]) if let Some(sums) = comparison("") => {
                (linear(vec![1, -1], sums), list(&[a, b]))
            }
            (_, [factors, terms, total]) if let Some(sums) = comparison("lin_") => {
                let (mut factors, mut terms) = (factors.ints()?, terms.list()?.to_vec());
                if factors.len() != terms.len() {
                    return Err("the coefficients and the variables differ in number".into());
                }
                factors.push(-1);
                terms.push(total.clone());
                (linear(factors, sums), Value::List(terms.into()))
            }
            ("int_plus", [a, b, c]) => {
                (linear(vec![1, 1, -1], Domain::single(0)), list(&[a, b, c]))
            }
            ("set_in", [a, set]) => (linear(vec![1], set.set()?), list(&[a])),
            ("bool_or", [a, b]) => (linear(vec![1, 1], Domain::at_least(1)), list(&[a, b])),
            ("bool_and", [a, b]) => (linear(vec![1, 1], Domain::at_least(2)), list(&[a, b])),
            ("array_bool_or", [all]) => (linear(ones(all)?, Domain::at_least(1)), all.clone()),
            ("array_bool_and", [all]) => {
                (linear(ones(all)?, Domain::at_least(all.list()?.len() as i64)), all.clone())
            }
            ("array_bool_xor", [all]) => {
                let parity = [(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)];
                (
                    Relation::Automaton(Arc::new(Automaton::new(0, Domain::single(1), parity))),
                    all.clone(),
                )
            }
            ("bool_clause", [plain, negated]) => {
                let factors = [ones(plain)?, vec![-1; negated.list()?.len()]].concat();
                let sums = Domain::at_least(1 - negated.list()?.len() as i64);
                (
                    linear(factors, sums),
                    Value::List([plain.list()?, negated.list()?].concat().into()),
                )
            }
            ("int_abs", [a, result]) => (Relation::Function(Operation::Abs), list(&[result, a])),
            (_, [a, b, result]) if let Some(operation) = operation(name) => {
                (Relation::Function(operation), list(&[result, a, b]))
            }
            (_, [result, Value::List(all)])
                if let Some(operation @ (Operation::Min | Operation::Max)) = operation(name) =>
            {
                (
                    Relation::Function(operation),
                    Value::List([std::slice::from_ref(result), all].concat().into()),
                )
            }
            (
                "array_int_element"
                | "array_var_int_element"
                | "array_bool_element"
                | "array_var_bool_element",
                [index, array, result],
            ) => {
                let scope = [&[result.clone(), index.clone()], array.list()?].concat();
                (Relation::Function(Operation::Element { first: 1 }), Value::List(scope.into()))
            }
            ("fzn_all_different_int", [all]) => (Relation::AllDifferent, all.clone()),
            ("quadrille_table", [all, tuples]) => {
                (Relation::table(rows(tuples, all.list()?.len())?), all.clone())
            }
            ("quadrille_automaton", [all, start, finals, transitions]) => {
                let transitions = rows(transitions, 3)?.into_iter().map(|it| (it[0], it[1], it[2]));
                let automaton = Automaton::new(start.int()?, finals.set()?, transitions);
                (Relation::Automaton(Arc::new(automaton)), all.clone())
            }
            ("quadrille_circuit", [all, first]) => {
                (Relation::Circuit { first: first.int()? }, all.clone())
            }
            ("quadrille_connected", [all, ends]) if ends.list()?.len() == 2 * all.list()?.len() => {
                let junctions =
                    rows(ends, 2)?.into_iter().map(|it| it.iter().map(|&it| it as usize).collect());
                (Relation::Connected(junctions.collect()), all.clone())
            }
            _ => return Ok(None),
        };
        Ok(Some((relation, self.variables(&scope)?)))
    }
}

fn rows(numbers: &Value, length: usize) -> Result<Vec<Vec<i64>>, String> {
    match numbers.ints()? {
        numbers if length > 0 && numbers.len() % length == 0 => {
            Ok(numbers.chunks(length).map(Vec::from).collect())
        }
        numbers => Err(format!("{} numbers do not make rows of {length}", numbers.len())),
    }
}
