//! ArgumentSearch arguments with so few different weights that a person can follow them.
//!
//! The simplex method proposes them, since its corners are plainer than what the
//! [relaxation](super::relaxation) finds. They count only once they have been confirmed in integers.

use std::collections::BTreeMap;
use std::time::Duration;

use microlp::{ComparisonOp, OptimizationDirection, Problem as Program, Variable};

use super::Balance;
use crate::problem::{ItemId, Matrix, OptionId};
use crate::reduction::Residual;

/// With more different weights than this, apart from 0, a count explains nothing.
const MAX_WEIGHTS: usize = 6;
/// The greatest that the least weight is tried as, and the greatest size of any.
const MAX_UNIT: u32 = 24;
const MAX_WEIGHT: f64 = 10_000.0;
const TOLERANCE: f64 = 1e-6;
/// The options that join the program in a round, for each item. Most never need to.
const OPTIONS_PER_ITEM: usize = 4;
/// The most entries of a program.
const MAX_PROGRAM_ENTRIES: usize = 2_000_000;

pub(super) fn find(
    matrix: &Matrix,
    state: &Residual,
    time: impl Fn() -> Duration,
) -> Option<Balance> {
    // Weights under which every option comes to exactly 0 are the plainest: areas and colourings.
    [ComparisonOp::Eq, ComparisonOp::Le].into_iter().find_map(|relation| {
        let weights = propose(matrix, state, relation, &time)?;
        let sizes = weights.iter().map(|weight| weight.abs()).filter(|&size| size > TOLERANCE);
        let least = sizes.reduce(f64::min)?;
        (1..=MAX_UNIT).find_map(|unit| {
            let scaled = weights.iter().map(|weight| weight / least * f64::from(unit));
            let whole = scaled.map(|weight| weight.round().clamp(-MAX_WEIGHT, MAX_WEIGHT) as i64);
            confirm(matrix, state, &Vec::from_iter(whole))
        })
    })
}

/// The weights, none above 1, whose need exceeds their room by most; if it does at all.
fn propose(
    matrix: &Matrix,
    Residual { live, counts, .. }: &Residual,
    relation: ComparisonOp,
    time: impl Fn() -> Duration,
) -> Option<Vec<f64>> {
    let mut program = Program::new(OptimizationDirection::Maximize);
    let colours = matrix.colour_counts();
    // An item with colours has room for any number of options. Others get a variable for each sign.
    let mut variables = |item: ItemId| -> Vec<(Variable, f64)> {
        match (f64::from(counts.need(item)), f64::from(counts.room(item))) {
            (_, room) if room == 0.0 || colours[item.index()] > 0 => Vec::new(),
            (need, room) if need == room => {
                vec![(program.add_var(need, (-MAX_WEIGHT, 1.0)), 1.0)]
            }
            (need, room) => [(need, 1.0, 1.0), (-room, MAX_WEIGHT, -1.0)]
                .into_iter()
                .filter(|&(gain, ..)| gain != 0.0)
                .map(|(gain, most, sign)| (program.add_var(gain, (0.0, most)), sign))
                .collect(),
        }
    };
    let terms: Vec<_> = matrix.items().map(&mut variables).collect();
    let items = |option: OptionId| matrix.entries(option).iter().map(|entry| entry.item.index());
    let mut entries = 0;
    loop {
        program.set_time_limit(Some(time()).filter(|time| !time.is_zero())?);
        let solution = program.solve().ok()?.into_solution().ok()?;
        if solution.objective() < TOLERANCE {
            return None;
        }
        let weight = |terms: &Vec<(Variable, f64)>| {
            terms.iter().map(|&(variable, sign)| sign * solution.var_value(variable)).sum()
        };
        let weights: Vec<f64> = terms.iter().map(weight).collect();
        let is_broken = |&option: &OptionId| {
            let total: f64 = items(option).map(|item| weights[item]).sum();
            total > TOLERANCE || (matches!(relation, ComparisonOp::Eq) && total < -TOLERANCE)
        };
        let broken: Vec<OptionId> = live.iter().copied().filter(is_broken).collect();
        if broken.is_empty() {
            return Some(weights);
        }
        for &option in broken.iter().step_by(broken.len().div_ceil(OPTIONS_PER_ITEM * terms.len()))
        {
            let row: Vec<_> = items(option).flat_map(|item| &terms[item]).copied().collect();
            entries += row.len();
            program.add_constraint(row, relation, 0.0);
        }
        if entries > MAX_PROGRAM_ENTRIES {
            return None;
        }
    }
}

fn confirm(
    matrix: &Matrix,
    Residual { live, counts, .. }: &Residual,
    weights: &[i64],
) -> Option<Balance> {
    let mut groups: BTreeMap<i64, Vec<ItemId>> = BTreeMap::new();
    let (mut need, mut room) = (0_u64, 0_u64);
    for (item, &weight) in matrix.items().zip(weights).filter(|&(_, &weight)| weight != 0) {
        let (total, covers) = match weight > 0 {
            true => (&mut need, counts.need(item)),
            false => (&mut room, counts.room(item)),
        };
        *total = total.checked_add(weight.unsigned_abs() * u64::from(covers))?;
        groups.entry(weight).or_default().push(item);
    }
    let total = |&option: &OptionId| -> i64 {
        matrix.entries(option).iter().map(|entry| weights[entry.item.index()]).sum()
    };
    let holds = need > room && groups.len() <= MAX_WEIGHTS && live.iter().all(|it| total(it) <= 0);
    holds.then(|| Balance { weights: groups.into_iter().rev().collect(), need, room })
}
