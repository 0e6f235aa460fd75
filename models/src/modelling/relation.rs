//! The kinds of constraint, and what each means.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use num_integer::Integer;

use super::domain::Domain;

/// A condition on a list of values.
#[derive(Clone, Debug)]
pub(crate) enum Relation {
    /// Their weighted sum is one of `sums`. Comparisons, clauses and counts are all of this kind.
    Linear {
        coefficients: Vec<i64>,
        sums: Domain,
    },
    /// The first is the result of an operation on the others.
    Function(Operation),
    AllDifferent,
    /// They are one of some tuples, which ascend without repeats.
    Table(Arc<[Vec<i64>]>),
    Predicate(Predicate),
    Automaton(Arc<Automaton>),
    /// They are successors, counted from `first`, that make one cycle through two or more vertices.
    Circuit {
        first: i64,
    },
    /// Each is 0 or 1, and has a list of junctions. The ones are connected through shared junctions.
    Connected(Arc<[Vec<usize>]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Product,
    Quotient(Rounding),
    Remainder(Rounding),
    /// A negative exponent gives 1 divided by the power, rounded towards zero.
    Power,
    Abs,
    Min,
    Max,
    /// The first operand picks one of the others, counting from `first`.
    Element {
        first: i64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    TowardsZero,
    Down,
}

type Test = dyn Fn(&[i64]) -> bool + Send + Sync;

#[derive(Clone)]
pub(crate) struct Predicate(pub(crate) Arc<Test>);

/// A finite automaton, which need not be deterministic.
#[derive(Debug)]
pub(crate) struct Automaton {
    pub(crate) start: i64,
    pub(crate) finals: Domain,
    /// For each state, the values that it reads with the states that follow, in ascending order.
    transitions: HashMap<i64, Vec<(i64, i64)>>,
}

impl Relation {
    pub(crate) fn table(tuples: impl IntoIterator<Item = Vec<i64>>) -> Self {
        Self::Table(BTreeSet::from_iter(tuples).into_iter().collect())
    }

    pub(crate) fn holds(&self, values: &[i64]) -> bool {
        match self {
            Self::Linear { coefficients, sums } => {
                let terms = coefficients.iter().zip(values).map(|(&c, &x)| c as i128 * x as i128);
                sums.contains(super::domain::narrowed(terms.fold(0, i128::saturating_add)))
            }
            Self::Function(operation) => operation.apply(&values[1..]) == Some(values[0]),
            Self::AllDifferent => {
                let mut sorted = values.to_vec();
                sorted.sort_unstable();
                sorted.is_sorted_by(|one, next| one < next)
            }
            Self::Table(tuples) => tuples.binary_search_by(|tuple| tuple[..].cmp(values)).is_ok(),
            Self::Predicate(Predicate(test)) => test(values),
            Self::Automaton(automaton) => automaton.accepts(values),
            Self::Circuit { first } => is_circuit(values, *first),
            Self::Connected(junctions) => is_connected(values, junctions),
        }
    }
}

impl Operation {
    /// None where it is undefined or does not fit in 64 bits.
    pub(crate) fn apply(self, operands: &[i64]) -> Option<i64> {
        match (self, operands) {
            (Self::Product, &[a, b]) => a.checked_mul(b),
            (Self::Quotient(rounding), &[a, b]) => Some(rounding.divide(a, b)?.0),
            (Self::Remainder(rounding), &[a, b]) => Some(rounding.divide(a, b)?.1),
            (Self::Power, &[a @ -1..=1, b]) if a != 0 => Some(if b % 2 == 0 { 1 } else { a }),
            (Self::Power, &[a, ..0]) => (a != 0).then_some(0),
            (Self::Power, &[a, b]) => a.checked_pow(b.min(64) as u32),
            (Self::Abs, &[a]) => a.checked_abs(),
            (Self::Min, _) => operands.iter().copied().min(),
            (Self::Max, _) => operands.iter().copied().max(),
            (Self::Element { first }, [index, array @ ..]) => {
                array.get(usize::try_from(index.checked_sub(first)?).ok()?).copied()
            }
            _ => None,
        }
    }
}

impl Rounding {
    fn divide(self, a: i64, b: i64) -> Option<(i64, i64)> {
        a.checked_div(b)
            .map(|_| if self == Self::Down { a.div_mod_floor(&b) } else { a.div_rem(&b) })
    }
}

impl Automaton {
    /// A transition is a state, the value that it reads, and the next state.
    pub(crate) fn new(
        start: i64,
        finals: Domain,
        transitions: impl IntoIterator<Item = (i64, i64, i64)>,
    ) -> Self {
        let mut by_state: HashMap<i64, Vec<_>> = HashMap::default();
        for (state, value, next) in BTreeSet::from_iter(transitions) {
            by_state.entry(state).or_default().push((value, next));
        }
        Self { start, finals, transitions: by_state }
    }

    /// Each value that some of these states read, with a state that follows. They ascend.
    pub(crate) fn moves(&self, states: &[i64]) -> Vec<(i64, i64)> {
        let own = states.iter().filter_map(|state| self.transitions.get(state));
        let mut moves = Vec::from_iter(own.flatten().copied());
        moves.sort_unstable();
        moves.dedup();
        moves
    }

    /// The values that it ever reads.
    pub(crate) fn alphabet(&self) -> Domain {
        Domain::of_values(self.transitions.values().flatten().map(|it| it.0))
    }

    /// The states that reading a value can lead to from some others. They ascend.
    pub(crate) fn after(&self, states: &[i64], value: i64) -> Vec<i64> {
        self.moves(states).iter().filter(|it| it.0 == value).map(|it| it.1).collect()
    }

    fn accepts(&self, word: &[i64]) -> bool {
        let read = |states: Vec<i64>, &value: &i64| self.after(&states, value);
        word.iter().fold(vec![self.start], read).iter().any(|&it| self.finals.contains(it))
    }
}

fn is_circuit(successors: &[i64], first: i64) -> bool {
    let next = |&at: &usize| {
        let next = usize::try_from(successors.get(at)?.checked_sub(first)?).ok();
        next.filter(|&next| next != at)
    };
    let mut walk = std::iter::successors(next(&0), next).take(successors.len());
    successors.is_empty() || walk.position(|at| at == 0) == Some(successors.len() - 1)
}

fn is_connected(values: &[i64], junctions: &[Vec<usize>]) -> bool {
    let chosen = Vec::from_iter((0..values.len()).filter(|&member| values[member] == 1));
    let mut members: HashMap<usize, Vec<usize>> = HashMap::default();
    for &member in &chosen {
        junctions[member].iter().for_each(|&it| members.entry(it).or_default().push(member));
    }
    let (mut waiting, mut reached) = (Vec::from_iter(chosen.first().copied()), HashSet::default());
    while let Some(member) = waiting.pop() {
        if reached.insert(member) {
            waiting.extend(junctions[member].iter().filter_map(|it| members.remove(it)).flatten());
        }
    }
    reached.len() == chosen.len()
}

impl fmt::Debug for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Predicate")
    }
}
