//! Compiling a constraint model to exact cover.
//!
//! Every constraint becomes *tables* and *counts*. A table lists the tuples that some variables may
//! have: it is a primary item, with an option for each tuple that colours those variables' items.
//! A count bounds how many of some assignments hold: it is an item with a multiplicity.
//!
//! Invariant: the solutions of what has been built and of the constraints that are still pending, seen
//! only in the *kept* variables, match the model's solutions one to one. The kept variables are at
//! first the visible ones. A variable that is taken out leaves a [`Recovery`], which gives its value.
//!
//! Nothing here may depend on the order of a hash table, since checkpoints depend on the options' order.

mod automata;
mod bounds;
mod circuit;
mod cliques;
mod connected;
mod dependence;
mod diagram;
mod digits;
mod emit;
mod frontier;
mod functions;
mod joins;
mod linear;
mod network;
mod owners;
mod partial_sums;
mod presolve;
mod solution;
mod table;
mod tuning;

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::domain::Domain;
use super::flat::{Constraint, FlatModel, Terms, Var};
use super::relation::Relation;
use crate::Error;
use dependence::Definition;
use network::Network;
pub(super) use solution::Compiled;
use solution::Recovery;
pub use solution::Tuple;
use table::Table;
pub(super) use tuning::Tuning;

/// The most tuples that the constraints of one model may compile to.
const MAX_TUPLES: usize = 20_000_000;
/// Constraints of up to this estimated size are compiled in the first round.
const FIRST_ROUND: f64 = 256.0;

/// Why compiling ends early.
enum Halt {
    NoSolution,
    /// The constraint in hand would pass [`MAX_TUPLES`].
    TooLarge,
    Refused(String),
}

type Step<T = ()> = Result<T, Halt>;

struct Compiler<'a> {
    model: &'a FlatModel,
    tuning: Tuning,
    network: Network,
    pending: Vec<Constraint>,
    /// The rule that is being compiled.
    rule: Option<usize>,
    /// For each of the model's variables, the one that stands for all that must equal it.
    aliases: Vec<Var>,
    definitions: Vec<Definition>,
    recoveries: Vec<Recovery>,
    /// The objective, as coefficients and a constant.
    costs: BTreeMap<Var, i64>,
    base_cost: i64,
    /// Each says that the first variable less the second is not this number.
    differences: Vec<(Var, Var, i64)>,
    /// For a variable, the sorted scopes in which all must differ.
    distinct: HashMap<Var, Vec<std::rc::Rc<[Var]>>>,
    /// The digits of a variable's distance from its least value, times a factor; and that value.
    digits: HashMap<(Var, i64), (Vec<Var>, i64)>,
    /// The most edges of one sum's diagram.
    edges_for_a_sum: usize,
}

pub(super) fn compile(model: &FlatModel, tuning: Tuning) -> Result<Compiled, Error> {
    let mut compiler = Compiler {
        model,
        tuning,
        network: Network::new(&model.variables, tuning.tuples),
        pending: model.constraints.clone(),
        rule: None,
        aliases: Vec::new(),
        definitions: Vec::new(),
        recoveries: Vec::new(),
        costs: BTreeMap::new(),
        base_cost: 0,
        differences: Vec::new(),
        distinct: HashMap::default(),
        digits: HashMap::default(),
        edges_for_a_sum: 0,
    };
    compiler.run().or_else(|halt| match halt {
        Halt::NoSolution => Ok(Compiled::without_solution()?),
        Halt::Refused(message) => Err(Error::Invalid(message)),
        Halt::TooLarge => Err(Error::Invalid(format!(
            "with {}, the model would compile to more than {MAX_TUPLES} tuples, which is the limit; \
             give its variables smaller domains",
            compiler.name_rule()
        ))),
    })
}

impl Compiler<'_> {
    fn run(&mut self) -> Step<Compiled> {
        self.presolve()?;
        let is_graph = |it: &Constraint| {
            matches!(it.relation, Relation::Circuit { .. } | Relation::Connected(_))
        };
        // A graph's diagram is far smaller if it is built beside the other constraints.
        let graphs = Vec::from_iter(self.pending.extract_if(.., |it| is_graph(it)));
        self.compile_pending()?;
        self.pending = graphs;
        self.simplify_tables()?;
        if !self.pending.is_empty() {
            self.compile_pending()?;
            self.simplify_tables()?;
        }
        self.rule = None;
        self.replace_loose_tables()?;
        self.merge_exclusions();
        self.emit()
    }

    /// Compiles the small constraints first, since they narrow the domains of the large ones.
    fn compile_pending(&mut self) -> Step {
        let mut most = FIRST_ROUND;
        while !self.pending.is_empty() {
            let mut sizes = Vec::new();
            for constraint in &self.pending {
                self.rule = Some(constraint.rule);
                sizes.push(self.estimate(constraint)?);
            }
            self.share_edges(&sizes);
            let least = sizes.iter().copied().fold(f64::MAX, f64::min);
            most = most.max(least);
            for (constraint, size) in std::mem::take(&mut self.pending).into_iter().zip(sizes) {
                match size <= most {
                    true => self.compile_constraint(constraint)?,
                    false => self.pending.push(constraint),
                }
            }
            self.add_differences()?;
            self.network.propagate()?;
            most *= 8.0;
        }
        Ok(())
    }

    /// About how many tuples a constraint takes.
    fn estimate(&self, constraint: &Constraint) -> Step<f64> {
        let sizes = constraint.scope.iter().map(|&it| self.network.domain(it).size() as f64);
        let size = match &constraint.relation {
            Relation::Linear { .. } => self.estimate_sum(constraint)?,
            Relation::Function(operation) => self.estimate_function(*operation, &constraint.scope),
            Relation::Table(_) => 0.0,
            Relation::Predicate(_) => sizes.product(),
            _ => sizes.sum(),
        };
        Ok(size.min(f64::MAX))
    }

    fn compile_constraint(&mut self, constraint: Constraint) -> Step {
        self.rule = Some(constraint.rule);
        let Constraint { relation, scope, .. } = &constraint;
        let truth = constraint.truth.filter(|&it| self.network.domain(it).value() != Some(1));
        let values: Option<Vec<i64>> =
            scope.iter().map(|&it| self.network.domain(it).value()).collect();
        let first_new = self.network.variables.len();
        match relation {
            _ if let Some(values) = values => self.settle(truth, relation.holds(&values)),
            Relation::Linear { .. } => self.compile_sum(&constraint),
            Relation::Function(operation) => self.compile_function(*operation, scope),
            Relation::Predicate(predicate) => self.compile_predicate(predicate, scope, truth),
            Relation::AllDifferent => self.compile_all_different(scope, truth),
            Relation::Table(tuples) => self.compile_table(tuples, scope, truth),
            Relation::Automaton(automaton) => self.compile_automaton(automaton, scope, truth),
            Relation::Circuit { first } => self.compile_circuit(scope, *first, truth),
            Relation::Connected(junctions) => self.compile_connected(scope, junctions, truth),
        }?;
        self.define_since(first_new, scope);
        Ok(())
    }

    /// Takes note of whether a relation holds, once that is certain.
    fn settle(&mut self, truth: Option<Var>, holds: bool) -> Step {
        match truth {
            Some(truth) => self.network.restrict(truth, &Domain::single(holds.into())).map(drop),
            None if holds => Ok(()),
            None => Err(Halt::NoSolution),
        }
    }

    /// Adds a sum to the constraints that are pending, as a part of the rule in hand.
    fn require_sum(&mut self, terms: Terms, sums: Domain, truth: Option<Var>) -> Step {
        self.network.charge(terms.len())?;
        let rule = self.rule.unwrap_or_default();
        self.pending.push(Constraint { truth, ..Constraint::linear(terms, sums, rule) });
        Ok(())
    }

    /// The same, with a new variable for whether it holds.
    fn truth_of_sum(&mut self, terms: Terms, sums: Domain) -> Step<Var> {
        let truth = self.network.variable(Domain::range(0, 1));
        self.require_sum(terms, sums, Some(truth)).map(|()| truth)
    }

    /// For each variable, the places of the pending constraints that have it.
    fn pending_by_variable(&self) -> Vec<Vec<usize>> {
        let mut users = vec![Vec::new(); self.network.variables.len()];
        for (place, constraint) in self.pending.iter().enumerate() {
            constraint.variables().for_each(|variable| users[variable].push(place));
        }
        users
    }

    fn name_rule(&self) -> &str {
        self.rule.map_or("all its variables", |rule| &self.model.rules[rule])
    }

    fn overflow(&self) -> Halt {
        let name = self.rule.map_or("the objective", |_| self.name_rule());
        Halt::Refused(format!(
            "{name} could overflow: the terms of a sum in it may together pass 2 x 10^18 in size, which is the limit"
        ))
    }
}
