//! What is minimised, in the units that bounds are computed in.

use std::sync::atomic::{AtomicI64, Ordering};

use num_integer::Integer;

use crate::problem::{Matrix, OptionId};

/// Which total cost is best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// The least.
    Least,
    /// The greatest.
    Greatest,
}

impl Goal {
    /// Turns a cost into a *loss*, of which less is better, or a loss back into a cost.
    pub(crate) fn orient(self, cost: i64) -> i64 {
        match self {
            Self::Least => cost,
            Self::Greatest => cost.saturating_neg(),
        }
    }
}

/// The bits by which a price may exceed the largest scaled loss.
const PRICE_HEADROOM: u32 = 6;

/// The losses of the options, and the greatest total that is still wanted.
///
/// Bounds are computed in exact integers on *scaled* losses: divided by their common divisor, and
/// multiplied by a power of two that leaves room for fractions of a unit but none for overflow.
/// Scaling rounds down, so a bound on the scaled losses holds for the true ones.
#[derive(Debug)]
pub(crate) struct Objective {
    goal: Goal,
    unit: i64,
    shift: i32,
    scaled: Vec<i64>,
    price_limit: i64,
    /// Scaled, or `i64::MAX` for none. All threads of a run read it.
    cutoff: AtomicI64,
}

impl Objective {
    pub(crate) fn new(matrix: &Matrix, goal: Goal) -> Self {
        let losses = || matrix.options().map(|option| goal.orient(matrix.cost(option)));
        let unit = losses().fold(0, |unit: i64, loss| unit.gcd(&loss)).max(1);
        let largest = losses().map(|loss| (loss / unit).abs()).fold(1, i64::max);
        // A bound adds up at most two prices for each entry and one loss for each option.
        let terms = 2 * matrix.entry_count() + matrix.option_count() + 1;
        let price_bits = (60 - terms.ilog2()).min(52);
        let shift = (price_bits - PRICE_HEADROOM) as i32 - 1 - largest.ilog2() as i32;
        let mut objective = Self {
            goal,
            unit,
            shift,
            scaled: Vec::new(),
            price_limit: 1 << price_bits,
            cutoff: AtomicI64::new(i64::MAX),
        };
        objective.scaled = losses().map(|loss| objective.scale(loss)).collect();
        objective
    }

    pub(crate) fn loss(&self, matrix: &Matrix, options: &[OptionId]) -> i64 {
        self.goal.orient(matrix.total_cost(options))
    }

    /// The same objective with a cutoff of its own.
    pub(super) fn apart(&self) -> Self {
        Self { scaled: self.scaled.clone(), cutoff: AtomicI64::new(i64::MAX), ..*self }
    }

    /// The least difference between two totals.
    pub(crate) fn unit(&self) -> i64 {
        self.unit
    }

    /// Lets searches drop whatever has a greater loss than this.
    pub(crate) fn set_cutoff(&self, loss: i64) {
        self.cutoff.store(self.scale(loss), Ordering::Relaxed);
    }

    /// The least loss that a scaled bound allows.
    pub(crate) fn unscale(&self, bound: i64) -> i64 {
        let units = -shift_left(-i128::from(bound), -self.shift);
        units.saturating_mul(self.unit.into()).clamp((-i64::MAX).into(), i64::MAX.into()) as i64
    }

    #[inline]
    pub(super) fn scaled(&self, option: OptionId) -> i64 {
        self.scaled[option.index()]
    }

    pub(crate) fn cutoff(&self) -> Option<i64> {
        Some(self.cutoff.load(Ordering::Relaxed)).filter(|&cutoff| cutoff != i64::MAX)
    }

    /// The least difference between two totals, scaled.
    pub(super) fn scaled_unit(&self) -> f64 {
        2_f64.powi(self.shift.max(0))
    }

    /// The greatest size of a price, which keeps every sum within 63 bits.
    pub(super) fn price_limit(&self) -> i64 {
        self.price_limit
    }

    /// Saturates at a size that no bound reaches.
    pub(crate) fn scale(&self, loss: i64) -> i64 {
        shift_left(loss.div_euclid(self.unit).into(), self.shift).clamp(-1 << 62, 1 << 62) as i64
    }
}

/// Multiplies by a power of two, rounding down.
fn shift_left(number: i128, shift: i32) -> i128 {
    if shift >= 0 { number << shift } else { number >> -shift }
}
