//! From nested expressions to flat constraints, with a hidden variable for each subexpression.

use foldhash::HashMap;

use super::domain::Domain;
use super::expression::{Atom, BoolExpr, Fault, Handle, IntExpr, Node};
use super::flat::{Constraint, FlatModel, Terms, Var};
use super::relation::Relation;

/// Adds the parts of one rule to a model.
pub(super) struct Flattener<'a> {
    pub(super) model: &'a mut FlatModel,
    /// The variable of each atom that the model knows.
    pub(super) atoms: &'a mut HashMap<Atom, Var>,
    pub(super) rule: usize,
}

impl Flattener<'_> {
    pub(super) fn require(&mut self, condition: &BoolExpr) -> Result<(), Fault> {
        let constraint = self.is_in(&condition.sum, &condition.values)?;
        self.model.constraints.push(constraint);
        Ok(())
    }

    /// A variable that equals an expression.
    pub(super) fn variable(&mut self, expression: &IntExpr) -> Result<Var, Fault> {
        let mut terms = self.terms(expression)?;
        Ok(match (&terms[..], expression.constant) {
            ([], constant) => self.model.constant(constant),
            (&[(variable, 1)], 0) => variable,
            (_, constant) => {
                let total = self.model.variable(Domain::all(), None);
                terms.push((total, -1));
                let sums = Domain::single(0).preimage(1, constant.into());
                self.define(total, Constraint::linear(terms, sums, self.rule))
            }
        })
    }

    pub(super) fn declared(&self, handle: Handle) -> Result<Var, Fault> {
        let known = self.atoms.get(&Atom::Variable(handle)).copied();
        known.ok_or(Fault::Misuse("it has a variable of another model"))
    }

    fn is_in(&mut self, sum: &IntExpr, values: &Domain) -> Result<Constraint, Fault> {
        let sums = values.preimage(1, sum.constant.into());
        Ok(Constraint::linear(self.terms(sum)?, sums, self.rule))
    }

    fn terms(&mut self, expression: &IntExpr) -> Result<Terms, Fault> {
        expression.fault.map_or(Ok(()), Err)?;
        expression.terms.iter().map(|(atom, factor)| Ok((self.atom(atom)?, *factor))).collect()
    }

    fn variables(&mut self, expressions: &[IntExpr]) -> Result<Vec<Var>, Fault> {
        expressions.iter().map(|it| self.variable(it)).collect()
    }

    fn atom(&mut self, atom: &Atom) -> Result<Var, Fault> {
        let node = match atom {
            Atom::Variable(handle) => return self.declared(*handle),
            Atom::Node(_) if let Some(&known) = self.atoms.get(atom) => return Ok(known),
            Atom::Node(node) => node,
        };
        let (mut constraint, is_truth) = match &**node {
            Node::IsIn(sum, values) => (self.is_in(sum, values)?, true),
            Node::Holds(relation, operands) => {
                (Constraint::new(relation.clone(), self.variables(operands)?, self.rule), true)
            }
            Node::Result(operation, operands) => {
                let relation = Relation::Function(*operation);
                (Constraint::new(relation, self.variables(operands)?, self.rule), false)
            }
        };
        let domain = if is_truth { Domain::range(0, 1) } else { Domain::all() };
        let variable = self.model.variable(domain, None);
        match is_truth {
            true => constraint.truth = Some(variable),
            false => constraint.scope.insert(0, variable),
        }
        self.atoms.insert(atom.clone(), variable);
        Ok(self.define(variable, constraint))
    }

    fn define(&mut self, variable: Var, constraint: Constraint) -> Var {
        self.model.constraints.push(Constraint { defines: Some(variable), ..constraint });
        variable
    }
}
