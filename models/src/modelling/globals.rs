//! Expressions and constraints over whole lists. Each constraint is a [`BoolExpr`], so its truth can
//! be a part of another.

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::domain::Domain;
use super::expression::{BoolExpr, Fault, IntExpr, Node};
use super::relation::{Automaton, Operation, Predicate, Relation};

fn list(values: impl IntoIterator<Item = impl Into<IntExpr>>) -> Vec<IntExpr> {
    values.into_iter().map(Into::into).collect()
}

fn holds(relation: Relation, values: Vec<IntExpr>) -> BoolExpr {
    BoolExpr::of_bit(IntExpr::of_node(Node::Holds(relation, values)))
}

fn misused(cause: &'static str) -> IntExpr {
    IntExpr::faulty(Fault::Misuse(cause))
}

fn extreme(operation: Operation, values: Vec<IntExpr>) -> IntExpr {
    match values.is_empty() {
        true => misused("it takes the least or the greatest of no values"),
        false => IntExpr::of_node(Node::Result(operation, values)),
    }
}

/// The sum. Of conditions, it is the number that hold.
pub fn sum(values: impl IntoIterator<Item = impl Into<IntExpr>>) -> IntExpr {
    values.into_iter().map(Into::into).fold(IntExpr::default(), IntExpr::plus)
}

/// How many of some values equal another.
pub fn count(
    values: impl IntoIterator<Item = impl Into<IntExpr>>,
    value: impl Into<IntExpr>,
) -> IntExpr {
    let value = value.into();
    sum(values.into_iter().map(|it| it.into().eq(&value)))
}

/// The least of some values.
pub fn min(values: impl IntoIterator<Item = impl Into<IntExpr>>) -> IntExpr {
    extreme(Operation::Min, list(values))
}

/// The greatest of some values.
pub fn max(values: impl IntoIterator<Item = impl Into<IntExpr>>) -> IntExpr {
    extreme(Operation::Max, list(values))
}

/// The value at some index, from 0. In every solution the index is within the list.
pub fn element(
    values: impl IntoIterator<Item = impl Into<IntExpr>>,
    index: impl Into<IntExpr>,
) -> IntExpr {
    match [vec![index.into()], list(values)].concat() {
        operands if operands.len() == 1 => misused("it takes an element of no values"),
        operands => IntExpr::of_node(Node::Result(Operation::Element { first: 0 }, operands)),
    }
}

/// That at least one of some conditions holds.
pub fn any(conditions: impl IntoIterator<Item = impl Into<BoolExpr>>) -> BoolExpr {
    conditions.into_iter().fold(false.into(), |any, next| any | next)
}

/// That all of some conditions hold.
pub fn all(conditions: impl IntoIterator<Item = impl Into<BoolExpr>>) -> BoolExpr {
    !any(conditions.into_iter().map(|it| !it.into()))
}

/// That no two values are equal.
pub fn all_different(values: impl IntoIterator<Item = impl Into<IntExpr>>) -> BoolExpr {
    holds(Relation::AllDifferent, list(values))
}

/// That the values are one of some tuples.
pub fn table(
    values: impl IntoIterator<Item = impl Into<IntExpr>>,
    tuples: impl IntoIterator<Item = impl AsRef<[i64]>>,
) -> BoolExpr {
    let (values, tuples) = (list(values), tuples.into_iter().map(|it| it.as_ref().to_vec()));
    match Vec::from_iter(tuples) {
        tuples if tuples.iter().all(|it| it.len() == values.len()) => {
            holds(Relation::table(tuples), values)
        }
        _ => BoolExpr::of_bit(misused("a tuple of its table has the wrong length")),
    }
}

/// That the values pass a test. It is tried on all their combinations, so they must be few.
pub fn predicate(
    values: impl IntoIterator<Item = impl Into<IntExpr>>,
    test: impl Fn(&[i64]) -> bool + Send + Sync + 'static,
) -> BoolExpr {
    holds(Relation::Predicate(Predicate(Arc::new(test))), list(values))
}

/// That reading the values in order can lead from the state `start` to one of `finals`.
///
/// A transition is a state, the value that it reads, and the next state. There may be several for
/// one state and value; a word that is accepted in several ways is still one solution.
pub fn automaton(
    values: impl IntoIterator<Item = impl Into<IntExpr>>,
    start: i64,
    finals: impl IntoIterator<Item = i64>,
    transitions: impl IntoIterator<Item = (i64, i64, i64)>,
) -> BoolExpr {
    let automaton = Automaton::new(start, Domain::of_values(finals), transitions);
    holds(Relation::Automaton(Arc::new(automaton)), list(values))
}

/// That one list does not come after another in a dictionary.
pub fn lex_le(
    one: impl IntoIterator<Item = impl Into<IntExpr>>,
    other: impl IntoIterator<Item = impl Into<IntExpr>>,
) -> BoolExpr {
    let (one, other, [equal, less]) = (list(one), list(other), [0, 1]);
    let signs = one.iter().zip(&other).map(|(a, b)| a.clone().gt(b) - a.clone().lt(b));
    let finals = [less].into_iter().chain((one.len() <= other.len()).then_some(equal));
    let ever_less = (-1..=1).map(|sign| (less, sign, less));
    automaton(signs, equal, finals, ever_less.chain([(equal, 0, equal), (equal, -1, less)]))
}

/// That the successors of the vertices 0, 1, ... make one cycle through them all. None is its own.
pub fn circuit(successors: impl IntoIterator<Item = impl Into<IntExpr>>) -> BoolExpr {
    holds(Relation::Circuit { first: 0 }, list(successors))
}

/// That the chosen vertices of a graph are connected. The vertices are numbered from 0, and the
/// empty set is connected.
pub fn connected(
    chosen: impl IntoIterator<Item = impl Into<BoolExpr>>,
    edges: impl IntoIterator<Item = (usize, usize)>,
) -> BoolExpr {
    let chosen = list(chosen.into_iter().map(Into::into));
    let mut junctions = vec![Vec::new(); chosen.len()];
    for (edge, (one, other)) in edges.into_iter().enumerate() {
        if one.max(other) >= chosen.len() {
            return BoolExpr::of_bit(misused("an edge of its graph has an end that is no vertex"));
        }
        [one, other].into_iter().for_each(|end| junctions[end].push(edge));
    }
    holds(Relation::Connected(junctions.into()), chosen)
}

/// That the chosen edges of a graph are connected. Each comes with its two ends, which may be any
/// values that tell vertices apart. The empty set is connected.
pub fn connected_edges<V: Ord + std::hash::Hash>(
    edges: impl IntoIterator<Item = (impl Into<BoolExpr>, V, V)>,
) -> BoolExpr {
    let (chosen, ends): (Vec<BoolExpr>, Vec<_>) =
        edges.into_iter().map(|(chosen, one, other)| (chosen.into(), [one, other])).unzip();
    let mut vertices: IndexSet<&V, RandomState> = ends.iter().flatten().collect();
    vertices.sort_unstable();
    let numbers = |ends: &[V; 2]| ends.iter().filter_map(|it| vertices.get_index_of(it)).collect();
    holds(Relation::Connected(ends.iter().map(numbers).collect()), list(chosen))
}
