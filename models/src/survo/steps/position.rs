//! What a person has worked out about a table, and the plain steps from there.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::survo::Survo;
use crate::survo::gaps::RowOrColumn;
use crate::survo::partitions::widened;
use crate::survo::sets::Sets;
use crate::{Cell, Error, Table, phrases};

/// The most sets that a step writes out.
const SHOWN_SETS: usize = 4;
/// The most sets of a line that are checked for each number of each of its cells.
const CHECKED_SETS: usize = 50;

#[derive(Clone)]
pub(super) struct Position {
    /// The numbers that have been placed, and the candidates of the other cells.
    pub(super) table: Table<u32>,
    pub(super) candidates: Table<BTreeSet<u32>>,
    lines: Vec<Line>,
}

#[derive(Clone)]
struct Line {
    name: Arc<str>,
    /// Its empty cells, and what they must add up to.
    cells: Vec<Cell>,
    lack: i64,
    /// The sets of numbers that those cells may still have, and whether they have been checked since the last change.
    sets: Vec<Arc<[u32]>>,
    is_checked: bool,
}

pub(super) struct Step {
    pub(super) level: &'static str,
    pub(super) text: String,
    pub(super) made: Option<(Cell, u32)>,
    pub(super) struck: Vec<(Cell, u32)>,
}

/// A cell as Survo puzzles name it, such as `B3`.
pub(super) fn name(cell: Cell) -> String {
    format!("{}{}", letters(cell.column), cell.row + 1)
}

/// A column's letters, as in a spreadsheet.
fn letters(column: usize) -> String {
    let first = (column / 26).checked_sub(1);
    first.into_iter().chain([column % 26]).map(|it| char::from(b'A' + it as u8)).collect()
}

impl Position {
    /// The puzzle must have no contradiction.
    pub(super) fn new(puzzle: &Survo) -> Result<Self, Error> {
        let (all, mut lines) = (Sets::all(puzzle).within_limits()?, Vec::new());
        for (gap, partitions) in all.lines() {
            let is_on = |cell: &Cell| {
                [RowOrColumn::Row(cell.row), RowOrColumn::Column(cell.column)].contains(&gap.line)
            };
            let (cells, mut sets) = (puzzle.free_cells().filter(is_on).collect(), Vec::new());
            gap.try_for_each(partitions, &mut |chosen| {
                let mut set = widened(chosen);
                set.sort_unstable();
                sets.push(Arc::from(set));
                Ok::<_, Error>(())
            })?;
            sets.sort_unstable();
            let name = match gap.line {
                RowOrColumn::Column(column) => format!("column {}", letters(column)),
                row => row.to_string(),
            };
            lines.push(Line {
                name: name.into(),
                cells,
                lack: gap.rest.unwrap_or(0) as i64,
                sets,
                is_checked: false,
            });
        }
        let free = BTreeSet::from_iter(widened(&puzzle.free_numbers()));
        let candidates =
            puzzle.givens.map(|_, &given| if given == 0 { free.clone() } else { BTreeSet::new() });
        Ok(Self { table: puzzle.givens.clone(), candidates, lines })
    }

    /// The easiest step, if any is left. `Err` is a contradiction, in words.
    pub(super) fn plain_step(&mut self) -> Result<Option<Step>, String> {
        for line in self.lines.iter_mut().filter(|it| !it.is_checked) {
            let cells = Vec::from_iter(line.cells.iter().map(|&cell| &self.candidates[cell]));
            line.sets.retain(|set| can_be_matched(set, &cells));
            line.is_checked = true;
            if line.sets.is_empty() {
                return Err(format!(
                    "{} lacks {}, and no set is left for that",
                    line.name, line.lack
                ));
            }
        }
        let mut lines = Vec::from_iter(self.lines.iter().filter(|it| !it.cells.is_empty()));
        lines.sort_by_key(|it| (it.cells.len() > 1, it.sets.len(), it.cells.len()));
        let placing = |cell, number, reason: String| {
            let text = format!("{} = {number}: {reason}", name(cell));
            Ok(Some(Step {
                level: "singles",
                text,
                made: Some((cell, number)),
                struck: Vec::new(),
            }))
        };
        if let Some(line) = lines.first().filter(|it| it.cells.len() == 1) {
            return placing(
                line.cells[0],
                line.sets[0][0],
                format!("that is what {} lacks", line.name),
            );
        }
        let mut places = vec![Vec::new(); self.table.values().len() + 1];
        for (cell, own) in self.candidates.iter() {
            own.iter().for_each(|&number| places[number as usize].push(cell));
            if let (1, Some(&number)) = (own.len(), own.first()) {
                return placing(cell, number, "no other number is left for that cell".into());
            }
        }
        for (number, cells) in
            (1..).zip(&places[1..]).filter(|it| !self.table.values().contains(&it.0))
        {
            match cells[..] {
                [] => return Err(format!("no cell is left for {number}")),
                [cell] => {
                    return placing(cell, number, format!("no other cell is left for {number}"));
                }
                _ => {}
            }
        }
        let by_cell = || lines.iter().find_map(|line| self.cell_step(line));
        Ok(lines.iter().find_map(|line| self.line_step(line)).or_else(by_cell))
    }

    /// A line's cells lose the numbers that none of its sets has. All other cells lose those that each has.
    fn line_step(&self, Line { name, cells, lack, sets, .. }: &Line) -> Option<Step> {
        let mut times = vec![0; self.table.values().len() + 1];
        sets.iter().flat_map(|set| set.iter()).for_each(|&number| times[number as usize] += 1);
        let all =
            self.candidates.iter().flat_map(|(cell, own)| own.iter().map(move |&it| (cell, it)));
        let is_wrong = |&(cell, number): &(Cell, u32)| {
            times[number as usize] == if cells.contains(&cell) { 0 } else { sets.len() }
        };
        let struck = Some(Vec::from_iter(all.filter(is_wrong))).filter(|it| !it.is_empty())?;
        let numbers = |is_own: bool, last| {
            let numbers = BTreeSet::from_iter(
                struck.iter().filter(|it| cells.contains(&it.0) == is_own).map(|it| it.1),
            );
            (!numbers.is_empty()).then(|| phrases::list(numbers.iter().map(u32::to_string), last))
        };
        let sum = |set: &Arc<[u32]>| Vec::from_iter(set.iter().map(u32::to_string)).join(" + ");
        let mut text = match &sets[..] {
            [only] => format!("{name} lacks {lack}, and only {} is left", sum(only)),
            few if few.len() <= SHOWN_SETS => {
                format!("{name} lacks {lack}, as {}", phrases::list(few.iter().map(sum), "or"))
            }
            many => format!("{name} lacks {lack}, and {} sets are left for that", many.len()),
        };
        if sets.len() > 1 {
            text.extend(numbers(true, "or").map(|it| format!("; none has {it}")));
            text.extend(
                numbers(false, "and").map(|it| format!("; each has {it}, so no other cell does")),
            );
        }
        Some(Step { level: "sets", text, made: None, struck })
    }

    /// A cell loses the numbers with which its line's other cells cannot complete any set.
    fn cell_step(&self, line: &Line) -> Option<Step> {
        line.cells.iter().filter(|_| line.sets.len() <= CHECKED_SETS).find_map(|&cell| {
            let others = Vec::from_iter(
                line.cells.iter().filter(|&&it| it != cell).map(|&it| &self.candidates[it]),
            );
            let completes = |set: &[u32], number| {
                set.contains(&number)
                    && can_be_matched(
                        &Vec::from_iter(set.iter().copied().filter(|&it| it != number)),
                        &others,
                    )
            };
            let wrong = self.candidates[cell]
                .iter()
                .filter(|&&it| !line.sets.iter().any(|set| completes(set, it)));
            let struck =
                Some(Vec::from_iter(wrong.map(|&it| (cell, it)))).filter(|it| !it.is_empty())?;
            let numbers = phrases::list(struck.iter().map(|it| it.1.to_string()), "or");
            let text = format!(
                "{} is not {numbers}: the other cells of {} could not make up the rest of {}",
                name(cell),
                line.name,
                line.lack
            );
            Some(Step { level: "sets", text, made: None, struck })
        })
    }

    pub(super) fn apply(&mut self, step: &Step) {
        step.struck.iter().for_each(|&(cell, number)| self.strike(cell, number));
        step.made.into_iter().for_each(|(cell, number)| self.place(cell, number));
    }

    fn strike(&mut self, cell: Cell, number: u32) {
        if self.candidates[cell].remove(&number) {
            [cell.row, self.table.rows() + cell.column]
                .into_iter()
                .for_each(|it| self.lines[it].is_checked = false);
        }
    }

    pub(super) fn place(&mut self, cell: Cell, number: u32) {
        Cell::all(self.table.rows(), self.table.columns())
            .for_each(|other| self.strike(other, number));
        (self.table[cell], self.candidates[cell]) = (number, BTreeSet::new());
        for line in [cell.row, self.table.rows() + cell.column] {
            let Line { cells, lack, sets, .. } = &mut self.lines[line];
            cells.retain(|&it| it != cell);
            *lack -= i64::from(number);
            let with = sets.iter().filter(|set| set.contains(&number));
            *sets =
                with.map(|set| set.iter().copied().filter(|&it| it != number).collect()).collect();
        }
    }

    /// How much a pass over its sets costs.
    pub(super) fn size(&self) -> u64 {
        self.lines.iter().map(|line| line.sets.len() as u64).sum()
    }
}

/// Whether each number of a set can have a cell of its own, by augmenting paths.
fn can_be_matched(set: &[u32], cells: &[&BTreeSet<u32>]) -> bool {
    fn seat(number: u32, cells: &[&BTreeSet<u32>], seated: &mut [u32], tried: &mut u64) -> bool {
        let free = (0..cells.len()).find(|&it| seated[it] == 0 && cells[it].contains(&number));
        let found = free.or_else(|| {
            (0..cells.len()).find(|&it| {
                let is_new = *tried >> it & 1 == 0 && cells[it].contains(&number);
                *tried |= u64::from(is_new) << it;
                is_new && seat(seated[it], cells, seated, tried)
            })
        });
        found.map(|cell| seated[cell] = number).is_some()
    }
    let mut seated = [0; crate::survo::MAX_SIDE];
    set.iter().all(|&number| seat(number, cells, &mut seated, &mut 0))
}
