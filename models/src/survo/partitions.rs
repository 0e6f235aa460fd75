//! Restricted partitions: the sets of distinct numbers that have a given size and sum.

use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;

use super::bounds::CellBounds;
use super::{MAX_CELLS, MAX_SIDE};
use crate::Error;
use crate::error::refuse;

/// Passes `visit` each set of `parts` different numbers from 1 to `max`, none of them in `except`,
/// that adds up to `sum`. Each set ascends, and the sets come in order.
///
/// ```
/// let mut sets = Vec::new();
/// quadrille_models::survo::partitions(19, 2, 12, &[3, 6, 8], |set| {
///     sets.push(set.to_vec());
///     std::ops::ControlFlow::Continue(())
/// })?;
/// assert_eq!(sets, [[7, 12], [9, 10]]);
/// # Ok::<(), quadrille_models::Error>(())
/// ```
pub fn partitions(
    sum: u32,
    parts: u32,
    max: u32,
    except: &[u32],
    mut visit: impl FnMut(&[u32]) -> ControlFlow<()>,
) -> Result<(), Error> {
    let max = max.min(sum);
    if parts > max || u64::from(sum) > u64::from(parts) * u64::from(max) {
        return Ok(());
    }
    if max as usize > MAX_CELLS || parts as usize > MAX_SIDE {
        refuse!("the limit is {MAX_SIDE} parts, of numbers up to {MAX_CELLS}");
    }
    let numbers = (1..=max as u16).filter(|&number| !except.contains(&number.into())).collect();
    let (parts, sum) = (parts as usize, sum as usize);
    let _ = Partitions::new(numbers, parts)
        .try_for_each(parts, sum, &mut |set| visit(&widened(set)).continue_value().ok_or(()));
    Ok(())
}

pub(super) fn widened(set: &[u16]) -> Vec<u32> {
    set.iter().map(|&number| number.into()).collect()
}

/// Counts and lists the subsets of some numbers, by size and sum.
#[derive(Debug)]
pub(super) struct Partitions {
    /// Descending.
    numbers: Vec<u16>,
    /// The number of sums that are tabulated, from 0.
    sums: usize,
    /// By size, then sum. A count that would overflow stays at `u64::MAX`.
    counts: Vec<u64>,
    /// For each number of leading numbers, which counts were not zero with only those. It lets a
    /// listing take no step that leads nowhere.
    possible: Vec<FixedBitSet>,
    /// The bounds of a subset's greatest number, of its next greatest, and so on.
    bounds: Vec<CellBounds>,
}

impl Partitions {
    /// For subsets of up to `size` of some ascending numbers.
    pub(super) fn new(numbers: Vec<u16>, size: usize) -> Self {
        Self::within(numbers, vec![0..=u16::MAX; size])
    }

    /// For the subsets whose numbers, from the greatest down, keep some bounds.
    pub(super) fn within(mut numbers: Vec<u16>, bounds: Vec<CellBounds>) -> Self {
        let size = bounds.len();
        numbers.reverse();
        let sums = 1 + numbers.iter().take(size).map(|&number| usize::from(number)).sum::<usize>();
        let mut counts = vec![0_u64; (size + 1) * sums];
        let mut reached = FixedBitSet::with_capacity(counts.len());
        counts[0] = 1;
        reached.insert(0);
        let mut possible = vec![reached.clone()];
        for number in numbers.iter().map(|&number| usize::from(number)) {
            for size in (1..=size).rev().filter(|size| bounds[size - 1].contains(&(number as u16)))
            {
                for sum in size * number..sums.min(size * usize::from(numbers[0]) + 1) {
                    let without = counts[(size - 1) * sums + sum - number];
                    if without > 0 {
                        counts[size * sums + sum] =
                            counts[size * sums + sum].saturating_add(without);
                        reached.insert(size * sums + sum);
                    }
                }
            }
            possible.push(reached.clone());
        }
        Self { numbers, sums, counts, possible, bounds }
    }

    pub(super) fn count(&self, size: usize, sum: usize) -> u64 {
        if sum < self.sums { self.counts[size * self.sums + sum] } else { 0 }
    }

    /// Visits the subsets in order, each with its numbers ascending.
    pub(super) fn try_for_each<E>(
        &self,
        size: usize,
        sum: usize,
        visit: &mut impl FnMut(&[u16]) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.count(size, sum) == 0 {
            return Ok(());
        }
        self.extend(&mut Vec::new(), self.numbers.len(), size, sum, visit)
    }

    /// Adds `size` of the first `leading` numbers to `chosen`, in every way that makes `sum`.
    fn extend<E>(
        &self,
        chosen: &mut Vec<u16>,
        leading: usize,
        size: usize,
        sum: usize,
        visit: &mut impl FnMut(&[u16]) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(fewer) = size.checked_sub(1) else { return visit(chosen) };
        let least = self.numbers[..leading].iter().enumerate().rev();
        for (place, &number) in least.take_while(|&(_, &number)| size * usize::from(number) <= sum)
        {
            let rest = sum - usize::from(number);
            let fits = self.bounds[fewer].contains(&number);
            if fits && self.possible[place].contains(fewer * self.sums + rest) {
                chosen.push(number);
                self.extend(chosen, place, fewer, rest, visit)?;
                chosen.pop();
            }
        }
        Ok(())
    }
}
