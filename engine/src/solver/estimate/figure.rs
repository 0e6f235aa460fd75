//! Estimated numbers, and their errors.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{FromPrimitive, ToPrimitive};

use crate::reduction;

/// The effective sample size, (sum of x)² / (sum of x²), that a mean of probes needs. Where there are few,
/// three quarters of their number will do, down to the second figure.
const ENOUGH: u64 = 20;
const FEWEST: u64 = 6;

/// An estimated number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Figure {
    /// The estimate, rounded up.
    pub value: BigUint,
    /// Its standard error, rounded up.
    pub error: BigUint,
}

impl Figure {
    pub(super) fn exact(value: impl Into<BigUint>) -> Self {
        Self { value: value.into(), error: BigUint::ZERO }
    }

    /// A forecast, whose error is some share of it.
    pub(super) fn rough(value: f64, share: f64) -> Self {
        let whole =
            |number: f64| BigUint::from_f64(number.min(f64::MAX).ceil()).unwrap_or_default();
        Self { value: whole(value), error: whole(share * value) }
    }

    pub(super) fn to_f64(&self) -> f64 {
        self.value.to_f64().unwrap_or(f64::INFINITY)
    }

    /// The error as a share of the value.
    pub(super) fn share(&self) -> f64 {
        ratio(&self.error, &self.value)
    }

    /// The sum of independent figures.
    pub(super) fn sum<'a>(figures: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let error = root(&figures.clone().map(|it| it.error.pow(2)).sum());
        Self { value: figures.map(|it| &it.value).sum(), error }
    }

    /// Their product.
    pub(super) fn product<'a>(figures: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let product = |factor: fn(&Self) -> BigUint| {
            reduction::product(&Vec::from_iter(figures.clone().map(factor)))
        };
        let value = product(|it| it.value.clone());
        Self {
            error: root(&(product(|it| it.value.pow(2) + it.error.pow(2)) - value.pow(2))),
            value,
        }
    }
}

/// The number of some random results, their sum, and that of their squares.
#[derive(Debug, Default)]
pub(super) struct Moments {
    pub(super) results: u64,
    sum: BigUint,
    squares: BigUint,
}

impl Moments {
    pub(super) fn add(&mut self, result: BigUint) {
        self.results += 1;
        self.squares += result.pow(2);
        self.sum += result;
    }

    /// Their mean. There must be at least two.
    pub(super) fn figure(&self) -> Figure {
        let n = BigUint::from(self.results);
        let variance =
            (&n * &self.squares - self.sum.pow(2)).div_ceil(&(n.pow(2) * (self.results - 1)));
        Figure { value: self.sum.div_ceil(&n), error: root(&variance) }
    }

    /// Whether a few make up most of the sum.
    pub(super) fn is_lopsided(&self) -> bool {
        self.sum.pow(2) <= &self.squares * (self.results - self.results / 4).clamp(FEWEST, ENOUGH)
    }
}

/// A quotient of numbers of any size. It is infinite if the second is 0.
fn ratio(one: &BigUint, other: &BigUint) -> f64 {
    let shift = other.bits().saturating_sub(64);
    let [one, other] = [one, other].map(|it| (it >> shift).to_f64().unwrap_or(f64::INFINITY));
    if other == 0.0 { f64::INFINITY } else { one / other }
}

/// The square root, rounded up.
fn root(square: &BigUint) -> BigUint {
    let root = square.sqrt();
    &root + u8::from(root.pow(2) < *square)
}
