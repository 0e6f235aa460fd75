//! Branch and bound above the kernel. Where a short try of the kernel does not finish, one cell is given
//! each number within its bounds in turn, which narrows the bounds of all the others.

use std::sync::{Mutex, PoisonError};

use quadrille_engine::parallel::lock;
use quadrille_engine::{BigUint, Budget, Job, LongRun, Stop};

use super::Survo;
use super::kernel::{Kernel, Spend};
use super::sets::Sets;
use crate::model::KernelSolutions;
use crate::{Cell, Model, Table};

/// With more sets than the first, bounding the cells saves more than it costs. With more than the
/// second, which no 6x6 has, building them costs more than branching. The tests have small tables.
const MANY_SETS: u64 = if cfg!(test) { 0 } else { 5000 };
const TOO_MANY_SETS: u64 = if cfg!(test) { 12 } else { 500_000 };
/// The looks at the limits in a try of the kernel, each after about a tenth of a millisecond.
const LOOKS: u32 = 100;
/// The nodes that bounding is counted as, for each pair of empty cells.
const PAIR_NODES: u64 = 100;

enum Bounding {
    Solved(Vec<Table<u32>>),
    /// A cell, and the numbers that it may have.
    Open(Cell, Vec<u16>),
}

impl Survo {
    /// Up to `wanted` solutions. The puzzle must suit the kernel. Its first branches get a thread each.
    pub(super) fn few(&self, wanted: usize, budget: &Budget) -> KernelSolutions<Table<u32>> {
        let (cell, numbers) = match self.node(wanted, &mut |nodes| budget.spend(nodes)) {
            Ok(Bounding::Open(cell, numbers)) => (cell, numbers),
            Ok(Bounding::Solved(solutions)) => return KernelSolutions::new(solutions, None),
            Err(stop) => return KernelSolutions::new(Vec::new(), Some(stop)),
        };
        let job = Branches { puzzle: self, cell, numbers, wanted, found: Mutex::default() };
        let settings = budget.settings_left().solution_limit(wanted as u64);
        let (total, stats) = LongRun::new().count(&job, &settings).expect("it has no checkpoint");
        budget.add(stats);
        let mut solutions = job.found.into_inner().unwrap_or_else(PoisonError::into_inner);
        solutions.truncate(wanted);
        KernelSolutions::new(solutions, total.count.stop())
    }

    fn node(&self, wanted: usize, spend: Spend<'_>) -> Result<Bounding, Stop> {
        spend(0)?;
        let all = Sets::all(self);
        let Some(bounds) = (all.count() > MANY_SETS).then(|| self.bounds()).flatten() else {
            let mut found = Vec::new();
            Kernel::new(self, &all).search(wanted, &mut found, spend)?;
            return Ok(Bounding::Solved(found));
        };
        spend(PAIR_NODES * bounds.len().pow(2) as u64)?;
        if bounds.iter().any(|(_, bounds)| bounds.is_empty()) {
            return Ok(Bounding::Solved(Vec::new()));
        }
        let (sets, numbers) = (Sets::within(self, &bounds), self.free_numbers());
        let open = bounds.into_iter().filter(|(_, bounds)| bounds.len() > 1);
        let narrowest = open.min_by_key(|(_, bounds)| bounds.len());
        let looks = if narrowest.is_some() { LOOKS } else { u32::MAX };
        if sets.count() <= TOO_MANY_SETS
            && let Some(found) = Kernel::new(self, &sets).briefly(wanted, looks, spend)?
        {
            return Ok(Bounding::Solved(found));
        }
        let (cell, bounds) = narrowest.expect("without a choice, a line has one set at most");
        let mut numbers = Vec::from_iter(numbers.into_iter().filter(|it| bounds.contains(it)));
        // Most solutions lie near the middle.
        numbers.sort_by_key(|&number| (2 * number).abs_diff(bounds.start() + bounds.end()));
        Ok(Bounding::Open(cell, numbers))
    }

    /// Adds the solutions that have a number in a cell to `found`, until it has so many.
    fn branch(
        &self,
        (cell, number): (Cell, u16),
        wanted: usize,
        found: &mut Vec<Table<u32>>,
        spend: Spend<'_>,
    ) -> Result<(), Stop> {
        let mut puzzle = self.clone();
        puzzle.givens[cell] = number.into();
        if found.len() < wanted && puzzle.contradiction().is_none() {
            match puzzle.node(wanted - found.len(), spend)? {
                Bounding::Solved(solutions) => found.extend(solutions),
                Bounding::Open(cell, numbers) => {
                    for number in numbers {
                        puzzle.branch((cell, number), wanted, found, spend)?;
                    }
                }
            }
        }
        Ok(())
    }
}

impl Kernel {
    /// Up to `wanted` solutions, unless those take more than so many looks at the limits.
    pub(super) fn briefly(
        self,
        wanted: usize,
        looks: u32,
        spend: Spend<'_>,
    ) -> Result<Option<Vec<Table<u32>>>, Stop> {
        let (mut found, mut looks) = (Vec::new(), 0..looks);
        let outcome = self.search(wanted, &mut found, &mut |nodes| {
            spend(nodes).and(looks.next().map(drop).ok_or(Stop::NodeLimit))
        });
        outcome.map(|()| Some(found)).or_else(|_| spend(0).map(|()| None))
    }
}

struct Branches<'a> {
    puzzle: &'a Survo,
    cell: Cell,
    numbers: Vec<u16>,
    wanted: usize,
    found: Mutex<Vec<Table<u32>>>,
}

impl Job for Branches<'_> {
    fn name(&self) -> String {
        "the solutions of a Survo puzzle".into()
    }

    fn pieces(&self) -> u64 {
        self.numbers.len() as u64
    }

    fn count(&self, piece: u64, spend: &dyn Fn(u64) -> Result<(), Stop>) -> Result<BigUint, Stop> {
        let (given, mut found) = ((self.cell, self.numbers[piece as usize]), Vec::new());
        let outcome = self.puzzle.branch(given, self.wanted, &mut found, &mut |nodes| spend(nodes));
        let count = found.len().into();
        lock(&self.found).extend(found);
        outcome.map(|()| count)
    }
}

#[cfg(test)]
mod tests {
    use quadrille_engine::Settings;
    use rand::SeedableRng;
    use rand::rngs::ChaCha8Rng;
    use rand::seq::SliceRandom;

    use super::*;

    #[test]
    fn branch_and_bound_finds_what_the_kernel_finds_in_all_sets() {
        let rng = &mut ChaCha8Rng::seed_from_u64(1);
        for (place, (rows, columns)) in
            [(2, 5), (3, 3), (3, 4), (4, 3)].repeat(50).into_iter().enumerate()
        {
            let mut numbers = Vec::from_iter(1..=(rows * columns) as u32);
            numbers.shuffle(rng);
            let table = Table::from_values(columns, numbers);
            let mut row_sums = Vec::from_iter((0..rows).map(|row| table.row(row).iter().sum()));
            // Sums that have been shifted may have no solution.
            row_sums[0] += place as u32 % 3;
            row_sums[1] -= place as u32 % 3;
            let column_sums = (0..columns).map(|column| table.column(column).sum()).collect();
            let givens =
                table.map(|_, &number| if number as usize == place % 30 { number } else { 0 });
            let puzzle = Survo::open(row_sums, column_sums).unwrap().with_givens(givens).unwrap();
            let mut all = Vec::new();
            Kernel::new(&puzzle, &Sets::all(&puzzle))
                .search(usize::MAX, &mut all, &mut |_| Ok(()))
                .unwrap();
            let mut found = puzzle.few(100_000, &Budget::new(&Settings::new())).solutions;
            all.sort();
            found.sort();
            assert_eq!(found, all, "{puzzle:?}");
        }
    }
}
