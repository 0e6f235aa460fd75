//! The operators, comparisons and conversions of variables and expressions.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Rem, Sub};

use super::domain::Domain;
use super::expression::{Atom, BoolExpr, BoolVar, Fault, IntExpr, IntVar, Node};
use super::relation::{Operation, Rounding};

fn apply<const N: usize>(operation: Operation, operands: [IntExpr; N]) -> IntExpr {
    IntExpr::of_node(Node::Result(operation, operands.into()))
}

fn product(one: IntExpr, other: IntExpr) -> IntExpr {
    match (one.as_number(), other.as_number()) {
        (Some(factor), _) => other.times(factor),
        (_, Some(factor)) => one.times(factor),
        _ => apply(Operation::Product, [one, other]),
    }
}

fn divide(operation: Operation, dividend: IntExpr, divisor: IntExpr) -> IntExpr {
    match divisor.as_number() {
        Some(0) => IntExpr::faulty(Fault::Misuse("it divides by 0")),
        _ => apply(operation, [dividend, divisor]),
    }
}

/// Implements an operator for each type that is an integer expression, and for a number before one.
macro_rules! arithmetic {
    ($trait:ident, $method:ident, $make:expr) => {
        arithmetic!($trait, $method, $make, IntVar, IntExpr, BoolVar, BoolExpr);
    };
    ($trait:ident, $method:ident, $make:expr, $($type:ty),+) => {$(
        impl<T: Into<IntExpr>> $trait<T> for $type {
            type Output = IntExpr;

            fn $method(self, other: T) -> IntExpr {
                let make: fn(IntExpr, IntExpr) -> IntExpr = $make;
                make(self.into(), other.into())
            }
        }

        impl $trait<$type> for i64 {
            type Output = IntExpr;

            fn $method(self, other: $type) -> IntExpr {
                IntExpr::from(self).$method(other)
            }
        }
    )+};
}

arithmetic!(Add, add, IntExpr::plus);
arithmetic!(Sub, sub, |one, other| one.plus(other.times(-1)));
arithmetic!(Mul, mul, product);
arithmetic!(Div, div, |a, b| divide(Operation::Quotient(Rounding::TowardsZero), a, b));
arithmetic!(Rem, rem, |a, b| divide(Operation::Remainder(Rounding::TowardsZero), a, b));

macro_rules! comparisons {
    ($($name:ident: $words:literal, $differences:expr;)+) => {$(
        #[doc = concat!("That it is ", $words, " another.")]
        pub fn $name(self, other: impl Into<IntExpr>) -> BoolExpr {
            BoolExpr::new(self - other, $differences)
        }
    )+};
}

macro_rules! integers {
    ($($type:ty),+) => {$(
        impl $type {
            comparisons! {
                eq: "equal to", Domain::single(0);
                ne: "different from", Domain::single(0).complement();
                lt: "less than", Domain::range(i64::MIN, -1);
                le: "at most", Domain::range(i64::MIN, 0);
                gt: "greater than", Domain::range(1, i64::MAX);
                ge: "at least", Domain::range(0, i64::MAX);
            }

            /// That it is one of some values.
            pub fn is_in(self, values: impl IntoIterator<Item = i64>) -> BoolExpr {
                BoolExpr::new(self.into(), Domain::of_values(values))
            }

            /// That it lies between two numbers, which are included.
            pub fn is_within(self, range: std::ops::RangeInclusive<i64>) -> BoolExpr {
                BoolExpr::new(self.into(), Domain::range(*range.start(), *range.end()))
            }

            /// Its absolute value.
            pub fn abs(self) -> IntExpr {
                apply(Operation::Abs, [self.into()])
            }

            /// Its power. A negative exponent gives 1 divided by the power, rounded towards zero.
            pub fn pow(self, exponent: impl Into<IntExpr>) -> IntExpr {
                apply(Operation::Power, [self.into(), exponent.into()])
            }

            /// The quotient rounded down, where `/` rounds it towards zero.
            pub fn div_floor(self, divisor: impl Into<IntExpr>) -> IntExpr {
                divide(Operation::Quotient(Rounding::Down), self.into(), divisor.into())
            }

            /// The remainder of [`Self::div_floor`], which has the divisor's sign.
            pub fn mod_floor(self, divisor: impl Into<IntExpr>) -> IntExpr {
                divide(Operation::Remainder(Rounding::Down), self.into(), divisor.into())
            }
        }

        impl Neg for $type {
            type Output = IntExpr;

            fn neg(self) -> IntExpr {
                IntExpr::from(self).times(-1)
            }
        }
    )+};
}

integers!(IntVar, IntExpr);

macro_rules! booleans {
    ($($type:ty),+) => {$(
        impl $type {
            /// That another holds if this does.
            pub fn implies(self, other: impl Into<BoolExpr>) -> BoolExpr {
                !self | other
            }

            /// That both hold, or neither.
            pub fn iff(self, other: impl Into<BoolExpr>) -> BoolExpr {
                IntExpr::from(self).eq(other.into())
            }
        }

        impl Not for $type {
            type Output = BoolExpr;

            fn not(self) -> BoolExpr {
                BoolExpr::from(self).negated()
            }
        }

        impl<T: Into<BoolExpr>> BitOr<T> for $type {
            type Output = BoolExpr;

            fn bitor(self, other: T) -> BoolExpr {
                BoolExpr::from(self).or(other.into())
            }
        }

        impl<T: Into<BoolExpr>> BitAnd<T> for $type {
            type Output = BoolExpr;

            fn bitand(self, other: T) -> BoolExpr {
                !(!self).or(!other.into())
            }
        }

        impl<T: Into<BoolExpr>> BitXor<T> for $type {
            type Output = BoolExpr;

            fn bitxor(self, other: T) -> BoolExpr {
                !self.iff(other)
            }
        }
    )+};
}

booleans!(BoolVar, BoolExpr);

/// Implements a conversion, also from a reference.
macro_rules! conversions {
    ($($($from:ty),+ => $to:ty: $convert:expr;)+) => {$($(
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                let convert: fn($from) -> Self = $convert;
                convert(value)
            }
        }

        impl From<&$from> for $to {
            fn from(value: &$from) -> Self {
                value.to_owned().into()
            }
        }
    )+)+};
}

conversions! {
    i64 => IntExpr: IntExpr::number;
    i32, u32 => IntExpr: |number| IntExpr::number(number.into());
    usize => IntExpr: |it| it.try_into().map_or(IntExpr::faulty(Fault::Overflow), IntExpr::number);
    IntVar, BoolVar => IntExpr: |variable| IntExpr::of_atom(Atom::Variable(variable.0));
    BoolVar => BoolExpr: |variable| BoolExpr::of_bit(variable.into());
    bool => BoolExpr: |holds| BoolExpr::of_bit(IntExpr::number(holds.into()));
}

impl From<&IntExpr> for IntExpr {
    fn from(expression: &IntExpr) -> Self {
        expression.clone()
    }
}

impl From<&BoolExpr> for IntExpr {
    fn from(condition: &BoolExpr) -> Self {
        condition.clone().into()
    }
}

impl From<&BoolExpr> for BoolExpr {
    fn from(condition: &BoolExpr) -> Self {
        condition.clone()
    }
}
