//! Classes of solutions, found by listing them all, for a puzzle whose symmetries act on its cells
//! but not on its options.

use std::ops::ControlFlow;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use quadrille_engine::{Budget, Count, Stop};

use crate::error::refuse;
use crate::{Cell, CellClues, Error, Model, Runner, Symmetry, Table};

/// The most solutions in one class.
const MAX_CLASS: usize = 4_000_000;

/// Why a solution is not known to be the least of its class.
enum NotLeast {
    HasLesser,
    TooMany,
    Stopped(Stop),
}

impl<M: Model> Runner<M> {
    /// Visits the least solution of each class, if the puzzle has such [symmetries](Model::cell_symmetries).
    pub(super) fn list_least_solutions(
        &mut self,
        puzzle: &M,
        visit: &mut (dyn FnMut(M::Solution) -> ControlFlow<()> + Send),
    ) -> Option<Result<Count, Error>> {
        let (maps, CellClues { givens, numbers, .. }) =
            (puzzle.cell_symmetries()?, puzzle.cell_clues()?);
        Some(maps.and_then(|maps| {
            if self.restriction != Default::default() {
                refuse!("classes under such rules cannot go with forced or forbidden options; write those as givens");
            }
            let (budget, limit) = (Budget::new(&self.settings), self.settings.limits().solutions);
            let maps = Vec::from_iter(maps.iter().map(|map| tabulated(map, &givens)));
            let (mut classes, mut end) = (0_u64, None);
            let mut all = Self::new(self.settings.clone().solution_limit(u64::MAX));
            let listed = all.for_each(puzzle, |solution| {
                match is_least(numbers(&solution), &maps, &budget) {
                    Ok(()) => classes += 1,
                    Err(NotLeast::HasLesser) => return ControlFlow::Continue(()),
                    Err(doubt) => {
                        end = Some(doubt);
                        return ControlFlow::Break(());
                    }
                }
                visit(solution)?;
                if limit == Some(classes) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            self.stats = all.stats;
            match end {
                Some(NotLeast::TooMany) => refuse!("a class has more than {MAX_CLASS} solutions, which is the limit under such rules"),
                Some(NotLeast::Stopped(stop)) => Ok(Count::of(classes, limit, Some(stop))),
                _ => Ok(Count::of(classes, limit, listed.stop())),
            }
        }))
    }
}

/// Where a map takes each cell, and what it makes of each number.
type Tables = (Vec<usize>, Vec<u8>);

fn tabulated(map: &Symmetry<'_, (Cell, u32)>, grid: &Table<u32>) -> Tables {
    let place = |cell: Cell| cell.row * grid.columns() + cell.column;
    let numbers = (1..=grid.columns() as u32).map(|number| map(&(Cell::new(0, 0), number)).1 as u8);
    (grid.iter().map(|(cell, _)| place(map(&(cell, 1)).0)).collect(), numbers.collect())
}

/// Walks a grid's orbit until it meets a lesser one.
fn is_least(grid: &Table<u32>, maps: &[Tables], budget: &Budget) -> Result<(), NotLeast> {
    let first = Box::from_iter(grid.values().iter().map(|&number| number as u8));
    let (mut orbit, mut next) = (IndexSet::<Box<[u8]>, RandomState>::from_iter([first]), 0);
    while let Some(known) = orbit.get_index(next).cloned() {
        for (places, numbers) in maps {
            let mut image = known.clone();
            places
                .iter()
                .zip(&known)
                .for_each(|(&place, &own)| image[place] = numbers[usize::from(own) - 1]);
            if image < orbit[0] {
                return Err(NotLeast::HasLesser);
            }
            orbit.insert(image);
        }
        next += 1;
        if orbit.len() > MAX_CLASS {
            return Err(NotLeast::TooMany);
        } else if next % 4096 == 0 {
            budget.spend(0).map_err(NotLeast::Stopped)?;
        }
    }
    Ok(())
}
