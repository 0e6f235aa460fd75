//! Passing over the grids that are no puzzles of their own: solutions, and the states of saved games.

use std::collections::VecDeque;

use quadrille_engine::text::ReadError;

use super::puzzles::Puzzles;
use crate::Record;
use crate::reading::Source;
use crate::reading::grids::{Context, Grid};
use crate::sudoku::Sudoku;

/// The most puzzles before a solution that is announced, as at the end of a booklet.
const REMEMBERED: usize = 1000;
const JIGSAW: &str = "the second grid of this record looks like a jigsaw's regions; \
    write it as a rule line, after the word `regions`";
const FAR: &str = "this may be the solution of one of the puzzles before it, but the limit for those is \
    1000; put each solution beside its puzzle, or leave the solutions out";
const MISPLACED: &str = "rule lines follow this solution, so its puzzle has been read without them; \
    put them directly after the puzzle";

#[derive(Debug, Default)]
pub(super) struct SolutionSkipper {
    /// The givens of the latest puzzles, with 0 for a blank. An error has none.
    recent: VecDeque<Vec<u32>>,
    last: Context,
    /// The puzzles since the last grid that was passed over, and those of them that have blanks.
    unsolved: usize,
    with_blanks: usize,
}

impl SolutionSkipper {
    pub(super) fn next_puzzle(
        &mut self,
        puzzles: &mut Puzzles<impl FnMut(&Grid<'_>) -> Result<Sudoku, ReadError>>,
        source: &mut Source<'_>,
    ) -> Option<Record<Sudoku>> {
        loop {
            let (mut record, context) = puzzles.next(source)?;
            // A longer list than a booklet's has its solutions, if any, beside their puzzles.
            let most = if self.unsolved > REMEMBERED { 1 } else { REMEMBERED };
            let mut own = Vec::new();
            while self.recent.len() > most {
                own = self.recent.pop_front().unwrap_or_default();
            }
            givens(&record).clone_into(&mut own);
            let is_full = !own.is_empty() && own.iter().all(|&given| given > 0);
            let is_mask = || own.iter().max() == Some(&1) && own.windows(2).any(|it| it == [1, 1]);
            let solves = |other: &[u32]| is_full && other.contains(&0) && extends(&own, other);
            let is_state =
                |other| !context.is_listed && (is_full || is_mask() || extends(&own, other));
            let is_beside = |it: Context| it.record.is_some() && it.record == context.record;
            let belongs_to = |other, around: Context| match is_beside(around) {
                true => solves(other) || is_state(other),
                false => context.is_announced && solves(other),
            };
            let follows = context.is_in_rows && self.last.is_in_rows && record.name.is_none();
            let is_its = |last| belongs_to(last, self.last) || follows && solves(last);
            let mut is_passed = self.recent.back().is_some_and(|it| is_its(it))
                || is_full && context.is_announced && self.recent.iter().any(|it| solves(it));
            if is_full && !is_passed && (context.is_announced || context.is_value) {
                puzzles.returned = puzzles.next(source);
            }
            // A grid that has only been read to see that no rule line follows does not count.
            let is_near =
                |it: &&(Record<Sudoku>, Context)| is_beside(it.1) || it.0.line == record.line;
            let next = puzzles.returned.as_ref().or(puzzles.grids.ready.front().filter(is_near));
            if let Some((next, around)) = next.filter(|_| !is_passed) {
                let other = givens(next);
                let is_puzzle = other.is_empty() || other.contains(&0);
                is_passed = is_full && is_puzzle && belongs_to(other, *around);
                let repeats = other.windows(2).filter(|it| it[0] == it[1] && it[0] > 0).count();
                if !is_full && is_beside(*around) && 3 * repeats > other.len() {
                    record.puzzle = Err(ReadError::new(JIGSAW));
                }
            }
            if is_passed && context.has_rules {
                (is_passed, record.puzzle) = (false, Err(ReadError::new(MISPLACED)));
            } else if !is_passed && is_full && context.is_announced && self.with_blanks > REMEMBERED
            {
                record.puzzle = Err(ReadError::new(FAR));
            }
            if !is_passed {
                // What has been read ahead was read before this grid could end the announcement.
                let grids = &mut puzzles.grids;
                if !is_full && context.is_announced && grids.announced_at <= record.line {
                    grids.context.is_announced = false;
                    let later = grids
                        .ready
                        .iter_mut()
                        .filter(|it| it.0.line > record.line && !it.1.is_value);
                    later.for_each(|it| it.1.is_announced = false);
                }
                self.recent.push_back(own);
                (self.last, self.unsolved) = (context, self.unsolved + 1);
                self.with_blanks += usize::from(!is_full);
                return Some(record);
            }
            (self.unsolved, self.with_blanks) = (0, 0);
            source.note(record.line, "a puzzle's solution, or its state in a game, is passed over");
        }
    }
}

fn givens(record: &Record<Sudoku>) -> &[u32] {
    record.puzzle.as_ref().map_or(&[], |puzzle| puzzle.givens.values())
}

/// Whether a grid has all that another gives.
fn extends(grid: &[u32], other: &[u32]) -> bool {
    let keeps = |(&own, &given): (&u32, &u32)| given == 0 || given == own;
    !grid.is_empty() && grid.len() == other.len() && grid.iter().zip(other).all(keeps)
}
