//! Variables and expressions. An integer expression is always a weighted sum, and a Boolean one
//! always says that such a sum is in some set.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::domain::Domain;
use super::flat::Var;
use super::relation::{Operation, Relation};

/// How deeply operations other than sums, `&` and `|` may be nested.
const MAX_DEPTH: u32 = 400;

/// An integer variable of a [`ConstraintModel`](super::ConstraintModel).
#[derive(Clone, Copy, Debug)]
pub struct IntVar(pub(super) Handle);

/// A Boolean variable. In arithmetic it is 0 or 1.
#[derive(Clone, Copy, Debug)]
pub struct BoolVar(pub(super) Handle);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Handle {
    pub(super) variable: Var,
    /// No other variable of any model has it.
    pub(super) serial: u64,
}

/// An integer that depends on variables.
///
/// A fault such as an overflow is reported when the expression is added to a model.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct IntExpr {
    pub(super) terms: Vec<(Atom, i64)>,
    pub(super) constant: i64,
    /// The number of terms when equal atoms were last merged.
    merged: usize,
    depth: u32,
    pub(super) fault: Option<Fault>,
}

/// A condition on variables. In arithmetic it is 1 if it holds, and 0 if not.
#[derive(Clone, Debug)]
#[must_use]
pub struct BoolExpr {
    pub(super) sum: IntExpr,
    pub(super) values: Domain,
    pub(super) form: Form,
}

/// What is known of a condition's sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// It is 0 or 1.
    Bit,
    /// It is not negative.
    Count,
    Any,
}

#[derive(Clone, Debug)]
pub(super) enum Atom {
    Variable(Handle),
    Node(Arc<Node>),
}

/// A subexpression that gets a variable of its own.
#[derive(Debug)]
pub(super) enum Node {
    Result(Operation, Vec<IntExpr>),
    Holds(Relation, Vec<IntExpr>),
    IsIn(IntExpr, Domain),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Fault {
    #[error("a number in it overflows 64 bits")]
    Overflow,
    #[error("it is nested more than {MAX_DEPTH} deep, which is the limit")]
    TooDeep,
    #[error("{0}")]
    Misuse(&'static str),
}

impl IntExpr {
    pub(super) fn number(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }

    pub(super) fn faulty(fault: Fault) -> Self {
        Self { fault: Some(fault), ..Self::default() }
    }

    pub(super) fn of_atom(atom: Atom) -> Self {
        Self { terms: vec![(atom, 1)], ..Self::default() }
    }

    pub(super) fn of_node(node: Node) -> Self {
        let operands = match &node {
            Node::Result(_, operands) | Node::Holds(_, operands) => operands,
            Node::IsIn(sum, _) => std::slice::from_ref(sum),
        };
        let depth = 1 + operands.iter().map(|it| it.depth).max().unwrap_or(0);
        match operands.iter().find_map(|it| it.fault) {
            Some(fault) => Self::faulty(fault),
            None if depth > MAX_DEPTH => Self::faulty(Fault::TooDeep),
            None => Self { depth, ..Self::of_atom(Atom::Node(Arc::new(node))) },
        }
    }

    /// The value, if it has no variables.
    pub(super) fn as_number(&self) -> Option<i64> {
        (self.terms.is_empty() && self.fault.is_none()).then_some(self.constant)
    }

    pub(super) fn plus(mut self, other: Self) -> Self {
        self.terms.extend(other.terms);
        (self.depth, self.fault) = (self.depth.max(other.depth), self.fault.or(other.fault));
        // Without merging, doubling a sum again and again would double its length too.
        let is_merged = self.terms.len() < 2 * self.merged + 64 || self.merge().is_some();
        match self.constant.checked_add(other.constant).filter(|_| is_merged) {
            Some(constant) => Self { constant, ..self },
            None => Self::faulty(Fault::Overflow),
        }
    }

    pub(super) fn times(mut self, factor: i64) -> Self {
        let scale = |it: &mut i64| it.checked_mul(factor).map(|product| *it = product);
        let fits = self
            .terms
            .iter_mut()
            .map(|it| &mut it.1)
            .chain([&mut self.constant])
            .try_for_each(scale);
        fits.map_or(Self::faulty(Fault::Overflow), |()| self)
    }

    /// None at an overflow.
    fn merge(&mut self) -> Option<()> {
        let mut merged: IndexMap<Atom, i64, RandomState> = IndexMap::default();
        for (atom, coefficient) in self.terms.drain(..) {
            let total = merged.entry(atom).or_default();
            *total = total.checked_add(coefficient)?;
        }
        self.merged = merged.len();
        self.terms.extend(merged);
        Some(())
    }
}

impl BoolExpr {
    pub(super) fn new(sum: IntExpr, values: Domain) -> Self {
        Self { sum, values, form: Form::Any }
    }

    /// That an expression which is 0 or 1 is 1.
    pub(super) fn of_bit(sum: IntExpr) -> Self {
        Self { sum, values: Domain::range(1, i64::MAX), form: Form::Bit }
    }

    pub(super) fn negated(self) -> Self {
        Self { values: self.values.complement(), ..self }
    }

    pub(super) fn or(self, other: Self) -> Self {
        let count = |it: Self| match it.form == Form::Count && !it.values.contains(0) {
            true => it.sum,
            false => it.into(),
        };
        Self { form: Form::Count, ..Self::of_bit(count(self).plus(count(other))) }
    }
}

impl From<BoolExpr> for IntExpr {
    fn from(BoolExpr { sum, values, form }: BoolExpr) -> Self {
        match form {
            _ if let Some(number) = sum.as_number() => Self::number(values.contains(number).into()),
            Form::Bit if values.contains(1) => sum,
            Form::Bit => Self::number(1).plus(sum.times(-1)),
            Form::Count | Form::Any => Self::of_node(Node::IsIn(sum, values)),
        }
    }
}

/// Two nodes are the same only if they are one object.
impl PartialEq for Atom {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Variable(one), Self::Variable(other)) => one == other,
            (Self::Node(one), Self::Node(other)) => Arc::ptr_eq(one, other),
            _ => false,
        }
    }
}

impl Eq for Atom {}

impl Hash for Atom {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Variable(handle) => handle.hash(state),
            Self::Node(node) => Arc::as_ptr(node).hash(state),
        }
    }
}
