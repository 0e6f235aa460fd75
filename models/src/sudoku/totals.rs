//! Finding a mistyped cage without a search: some houses have a known total.

use std::collections::BTreeSet;

use super::Sudoku;
use super::numbers::can_total;
use super::rules::HouseKind;
use super::variant::House;
use crate::Cell;

/// The most choices of cages that are tried for one area, where cages overlap.
const MAX_TRIES: usize = 2000;

type Area = BTreeSet<Cell>;

impl Sudoku {
    /// A sentence for each area whose cages cannot have the total that it needs. Of the runs of rows
    /// or of columns, only the shortest are named.
    pub(super) fn wrong_totals(&self) -> Vec<String> {
        if self.groups().is_empty() {
            return Vec::new();
        }
        let (side, houses, mut found) = (self.side(), self.houses(), Vec::new());
        for house in &houses {
            found.extend(
                self.wrong_total(&house.cells.iter().copied().collect(), &house.to_string()),
            );
        }
        for (kind, name) in [(HouseKind::Row, "rows"), (HouseKind::Column, "columns")] {
            let lines = Vec::from_iter(houses.iter().filter(|it| it.kind == kind));
            let in_run = |run: &[&House]| {
                let name = format!("{name} {} to {}", run[0].number, run[run.len() - 1].number);
                self.wrong_total(
                    &run.iter().flat_map(|it| it.cells.iter().copied()).collect(),
                    &name,
                )
            };
            let shortest = (1..side)
                .find_map(|length| Some((length, lines.windows(length).find_map(in_run)?)));
            found.extend(shortest.filter(|it| it.0 > 1).map(|it| it.1));
        }
        found.extend(self.wrong_total(&self.shape.cells().collect(), "the grid"));
        found
    }

    /// An area is some houses that do not overlap.
    fn wrong_total(&self, area: &Area, name: &str) -> Option<String> {
        let (side, cages) =
            (self.side(), self.groups().iter().filter_map(|it| Some((&it.cells[..], it.sum()?))));
        let inside =
            Vec::from_iter(cages.filter(|(cells, _)| cells.iter().all(|it| area.contains(it))));
        let needed = (area.len() * (side + 1) / 2) as u64;
        // In one house, the cells that no cage covers can still have only so much.
        let is_house = area.len() == side;
        let mut open = vec![(area.clone(), 0, 0)];
        for _ in 0..MAX_TRIES {
            let (mut rest, total, bare) = open.pop()?;
            let Some(&first) = rest.first() else {
                let left = needed.checked_sub(total).and_then(|it| u32::try_from(it).ok());
                match bare {
                    _ if left.is_some_and(|left| can_total(bare, left, side as u32)) => continue,
                    0 => {
                        return Some(format!(
                            "the cages that cover {name} total {total}, but the digits there total {needed}"
                        ));
                    }
                    _ => {
                        return Some(format!(
                            "the cages within {name} total {total}, and its other cells cannot bring that to {needed}"
                        ));
                    }
                }
            };
            let before = open.len();
            for (cells, sum) in inside
                .iter()
                .filter(|it| it.0[0] == first && it.0.iter().all(|it| rest.contains(it)))
            {
                open.push((
                    &rest - &cells.iter().copied().collect(),
                    total + u64::from(*sum),
                    bare,
                ));
            }
            if is_house && open.len() == before {
                rest.pop_first();
                open.push((rest, total, bare + 1));
            }
        }
        None
    }
}
