//! Counting arguments with so few different weights that a person can follow them.
//!
//! The simplex method proposes them, since its corners are plainer than what the
//! engine's own search for weights finds. They count only once they have been confirmed in integers.

use microlp::{ComparisonOp, OptimizationDirection, Problem as Program, Variable};
use quadrille_engine::{Budget, ItemId, OptionId, Problem};

use super::{Balance, Reduced, grouped};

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

pub(super) fn find(problem: &Problem, state: &Reduced, budget: &Budget) -> Option<Balance> {
    // Weights under which every option comes to exactly 0 are the plainest: areas and colourings.
    [ComparisonOp::Eq, ComparisonOp::Le].into_iter().find_map(|relation| {
        let weights = propose(problem, state, relation, budget)?;
        let sizes = weights.iter().map(|weight| weight.abs()).filter(|&size| size > TOLERANCE);
        let least = sizes.reduce(f64::min)?;
        (1..=MAX_UNIT).find_map(|unit| {
            let scaled = weights.iter().map(|weight| weight / least * f64::from(unit));
            let whole = scaled.map(|weight| weight.round().clamp(-MAX_WEIGHT, MAX_WEIGHT) as i64);
            confirm(problem, state, &Vec::from_iter(whole))
        })
    })
}

/// The weights, none above 1, whose need exceeds their room by most; if it does at all.
fn propose(
    problem: &Problem,
    Reduced { live, need, room, .. }: &Reduced,
    relation: ComparisonOp,
    budget: &Budget,
) -> Option<Vec<f64>> {
    let mut program = Program::new(OptimizationDirection::Maximize);
    let mut has_colours = vec![false; problem.item_count()];
    let uses = problem.options().flat_map(|option| problem.uses(option));
    uses.for_each(|(item, colour)| has_colours[item.index()] |= colour.is_some());
    // An item with colours has room for any number of options. Others get a variable for each sign.
    let mut variables = |item: ItemId| -> Vec<(Variable, f64)> {
        match (f64::from(need[item.index()]), f64::from(room[item.index()])) {
            (_, room) if room == 0.0 || has_colours[item.index()] => Vec::new(),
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
    let terms: Vec<_> = problem.items().map(&mut variables).collect();
    let items = |option: OptionId| problem.items_of(option).map(ItemId::index);
    let mut entries = 0;
    loop {
        program
            .set_time_limit(budget.settings_left().limits().time.filter(|time| !time.is_zero())?);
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
    problem: &Problem,
    Reduced { live, need, room, .. }: &Reduced,
    weights: &[i64],
) -> Option<Balance> {
    let (mut needed, mut spare) = (0_u64, 0_u64);
    for (item, &weight) in weights.iter().enumerate() {
        let (total, covers) =
            if weight > 0 { (&mut needed, need[item]) } else { (&mut spare, room[item]) };
        *total = total.checked_add(weight.unsigned_abs() * u64::from(covers))?;
    }
    let total =
        |&option: &OptionId| problem.items_of(option).map(|it| weights[it.index()]).sum::<i64>();
    let groups = grouped(problem, weights.iter().copied());
    let holds =
        needed > spare && groups.len() <= MAX_WEIGHTS && live.iter().all(|it| total(it) <= 0);
    holds.then_some(Balance { weights: groups, need: needed, room: spare })
}
