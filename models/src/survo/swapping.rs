//! The swap method: start from a good guess, and swap numbers until no sum has an error.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt::Write;

use super::Survo;
use crate::drawing::Drawing;
use crate::error::refuse;
use crate::{Cell, Error, Table};

/// The cells of all tables that the search for a good order of swaps may weigh.
const MAX_CELLS_WEIGHED: usize = 200_000;

/// The start of the swap method, or the table after a swap.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stage {
    /// The numbers that have just changed places.
    pub swap: Option<(u32, u32)>,
    /// The table.
    pub table: Table<u32>,
    /// What each row has over its sum.
    pub row_errors: Vec<i64>,
    /// The same for each column.
    pub column_errors: Vec<i64>,
}

impl Survo {
    /// The free numbers ranked as their cells' row sums times column sums are. On a tie, the earlier
    /// cell gets the larger.
    pub(super) fn ranked_start(&self) -> Table<u32> {
        let product = |cell: &Cell| {
            u64::from(self.row_sums[cell.row]) * u64::from(self.column_sums[cell.column])
        };
        let mut cells: Vec<Cell> = self.free_cells().collect();
        cells.sort_by_key(|cell| Reverse(product(cell)));
        let mut table = self.givens.clone();
        for (cell, &number) in cells.into_iter().zip(self.free_numbers().iter().rev()) {
            table[cell] = number.into();
        }
        table
    }

    /// The start of the swap method, and the table after each of some swaps. Givens cannot move.
    pub fn apply_swaps(&self, swaps: &[(u32, u32)]) -> Result<Vec<Stage>, Error> {
        let mut stages = vec![self.stage(None, self.ranked_start())];
        for &(one, other) in swaps {
            let table = &stages[stages.len() - 1].table;
            for number in [one, other] {
                if !table.values().contains(&number) {
                    refuse!(
                        "{number} cannot be swapped: the table has the numbers 1 to {}",
                        self.cells()
                    );
                }
                if let Some((cell, _)) = self.givens.numbers().find(|&(_, given)| given == number) {
                    refuse!("{number} cannot be swapped: it is given, at {cell}");
                }
            }
            stages.push(self.swapped(table, (one, other)));
        }
        Ok(stages)
    }

    /// The fewest swaps from the start to a solution: each puts a number in its place. If a short search
    /// finds an order in which each lowers the error, they come in that.
    pub(super) fn swaps_to(&self, solution: &Table<u32>) -> Vec<Stage> {
        let mut stages = vec![self.stage(None, self.ranked_start())];
        self.descend(&mut stages, solution, &mut (MAX_CELLS_WEIGHED / self.cells()));
        while let Some(next) =
            self.next_stages(&stages[stages.len() - 1], solution).into_iter().next()
        {
            stages.push(next);
        }
        stages
    }

    /// Adds stages that lower the error to 0, if it finds those before it has weighed so many.
    fn descend(
        &self,
        stages: &mut Vec<Stage>,
        solution: &Table<u32>,
        allowance: &mut usize,
    ) -> bool {
        let last = &stages[stages.len() - 1];
        let (error, choices) = (last.error(), self.next_stages(last, solution));
        *allowance = allowance.saturating_sub(choices.len());
        for next in choices.into_iter().filter(|next| next.error() < error) {
            stages.push(next);
            if *allowance > 0 && self.descend(stages, solution, allowance) {
                return true;
            }
            stages.pop();
        }
        error == 0
    }

    /// The swaps that put a number in its place, those that leave the least error first.
    fn next_stages(&self, stage: &Stage, solution: &Table<u32>) -> Vec<Stage> {
        let pairs = stage.table.values().iter().zip(solution.values());
        let wrong = pairs.filter(|(now, wanted)| now != wanted && stage.error() > 0);
        let swaps: BTreeSet<_> =
            wrong.map(|(&now, &wanted)| (now.min(wanted), now.max(wanted))).collect();
        let mut stages: Vec<Stage> =
            swaps.into_iter().map(|it| self.swapped(&stage.table, it)).collect();
        stages.sort_by_cached_key(Stage::error);
        stages
    }

    fn swapped(&self, table: &Table<u32>, (one, other): (u32, u32)) -> Stage {
        self.stage(Some((one, other)), table.swapped(one, other))
    }

    fn stage(&self, swap: Option<(u32, u32)>, table: Table<u32>) -> Stage {
        let mut row_errors: Vec<i64> = self.errors(&table).collect();
        let column_errors = row_errors.split_off(table.rows());
        Stage { swap, table, row_errors, column_errors }
    }
}

impl Stage {
    /// The total size of the errors. It is 0 for a solution.
    pub fn error(&self) -> u64 {
        self.row_errors.iter().chain(&self.column_errors).map(|error| error.unsigned_abs()).sum()
    }

    /// The table alone.
    pub fn drawing(&self) -> Drawing {
        Drawing::numbers(&self.table, &self.table.map(|_, _| 0))
    }

    /// The table, with what each line has, what it should have, and the error.
    pub fn text(&self) -> String {
        let margin = |numbers: &mut dyn Iterator<Item = &u32>, error: i64| {
            let sum: i64 = numbers.map(|&number| i64::from(number)).sum();
            let signed = if error == 0 { "0".into() } else { format!("{error:+}") };
            [sum.to_string(), (sum - error).to_string(), signed]
        };
        let (table, names) = (&self.table, ["sum", "wanted", "error"]);
        let rows =
            (0..).zip(&self.row_errors).map(|(row, &it)| margin(&mut table.row(row).iter(), it));
        let columns = (0..)
            .zip(&self.column_errors)
            .map(|(column, &it)| margin(&mut table.column(column), it));
        let columns: Vec<[String; 3]> = columns.collect();
        let width = columns.iter().flatten().map(String::len).fold(3, usize::max);
        let line = |cells: Vec<String>| {
            cells.iter().map(|cell| format!("{cell:>width$} ")).collect::<String>()
        };
        let beside = |[sum, wanted, error]: [&str; 3]| format!("{sum:>4} {wanted:>6} {error:>5}");

        let span = table.columns() * (width + 1);
        let mut text = format!("{:span$}  {}\n", "", beside(names));
        for (row, margin) in rows.enumerate() {
            let cells = line(table.row(row).iter().map(u32::to_string).collect());
            let _ = writeln!(text, "{cells}| {}", beside(margin.each_ref().map(String::as_str)));
        }
        let _ = writeln!(text, "{}+", "-".repeat(span));
        for (place, name) in names.into_iter().enumerate() {
            let _ = writeln!(
                text,
                "{}  {name}",
                line(columns.iter().map(|it| it[place].clone()).collect())
            );
        }
        text
    }
}
