//! Each grid with the rule lines that follow it, and the puzzles that have no grid of ours.

use std::time::Duration;

use quadrille_engine::text::{Line, ReadError};

use super::foreign::Foreign;
use super::{Reader, rules};
use crate::Record;
use crate::reading::grids::{Context, Grid, Grids};
use crate::reading::{Kind, Source};
use crate::sudoku::Sudoku;
use crate::sudoku::rules::{MAX_RULES, syntax};

/// How long a live input may pause after a grid before that is taken to have no rules. After one such
/// pause the writer is known to wait for its answers, and is not kept waiting again.
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LATE: &str = "this rule came after its grid had been answered without it, so that answer is \
    void; write a grid and its rules without a pause between them";
const APART: &str = "rules after an empty line are a puzzle of their own, on an empty grid";

pub(super) struct Puzzles<F> {
    reader: Reader,
    pub(super) grids: Grids<Sudoku, F>,
    /// A puzzle that has been looked at and put back.
    pub(super) returned: Option<(Record<Sudoku>, Context)>,
    /// None once there has been a rule line, since any grid may then have some.
    pause: Option<Duration>,
    /// Whether the latest grid has been given at a pause, and whether there has been any.
    is_cut_short: bool,
    has_grids: bool,
}

/// Whether a line is for this module, and not for the reader of grids.
pub(super) fn is_claimed(text: &str) -> bool {
    Foreign::of(text).is_some()
        || !text.trim_start().starts_with(['{', '[']) && syntax::is_rule(text)
}

impl<F: FnMut(&Grid<'_>) -> Result<Sudoku, ReadError>> Puzzles<F> {
    pub(super) fn new(reader: Reader, grids: Grids<Sudoku, F>) -> Self {
        Self {
            reader,
            grids,
            returned: None,
            pause: Some(FIRST_PAUSE),
            is_cut_short: false,
            has_grids: false,
        }
    }

    #[inline(always)]
    pub(super) fn next(&mut self, source: &mut Source<'_>) -> Option<(Record<Sudoku>, Context)> {
        if self.returned.is_some() {
            return self.returned.take();
        }
        let Some(mut record) = self.grids.next(source) else {
            return Some((self.without_grid(source)?, Context::default()));
        };
        (self.is_cut_short, self.has_grids) = (false, true);
        // Grids that stand on one line, such as a puzzle and its solution, share the rules after them.
        let (mut context, beside) = (self.grids.given, self.grids.ready.len());
        if self.grids.ready.iter().all(|it| it.0.line == record.line) {
            let lines = self.rule_lines(source);
            context.has_rules = beside == 0 && !lines.is_empty();
            let others = self.grids.ready.iter_mut().take(beside).map(|it| &mut it.0);
            for record in others.chain([&mut record]).filter(|_| !lines.is_empty()) {
                record.puzzle = record.puzzle.clone().and_then(|it| rules::with_lines(it, &lines));
            }
        }
        Some((record, context))
    }

    /// The rule lines before the next gap or puzzle. Any prose among them is passed over.
    #[inline(always)]
    fn rule_lines(&mut self, source: &mut Source<'_>) -> Vec<Line> {
        let (mut lines, known) = (Vec::new(), self.grids.ready.len());
        while self.grids.ready.len() == known && !self.grids.is_after_gap {
            if self.pause.is_some_and(|time| source.pauses(time)) {
                (self.pause, self.is_cut_short) = (Some(Duration::ZERO), true);
                break;
            } else if self.grids.advance(source).is_none() {
                let Some(row) = source.peek(0).filter(|it| Foreign::of(it.text()).is_none()) else {
                    break;
                };
                lines.extend((lines.len() <= MAX_RULES).then(|| Line::clone(row)));
                self.pause = source.skip(1, None);
            }
        }
        lines
    }

    /// The puzzle that starts at a claimed row.
    #[inline(never)]
    fn without_grid(&mut self, source: &mut Source<'_>) -> Option<Record<Sudoku>> {
        let first = Line::clone(source.peek(0)?);
        let is_late = std::mem::take(&mut self.is_cut_short) && !self.grids.is_after_gap;
        let mut record = self.grids.own_record(first.number(), Err(first.blame(LATE)));
        self.grids.is_after_gap = false;
        let Some(format) = Foreign::of(first.text()) else {
            self.pause = None;
            let lines = self.rule_lines(source);
            if !is_late {
                record.puzzle =
                    self.reader.blank_for(&lines).and_then(|it| rules::with_lines(it, &lines));
                if self.has_grids && record.name.is_none() {
                    source.note(record.line, APART);
                }
            }
            return Some(record);
        };
        let mut parts = source.skip(1, vec![first]);
        while !self
            .pause
            .is_some_and(|time| source.pauses(time) && self.pause.replace(Duration::ZERO).is_some())
            && let Some(next) = source.peek(0).filter(|it| it.kind == Kind::Claimed)
            && format.goes_on(&parts[parts.len() - 1], next)
        {
            parts.push(Line::clone(next));
            source.skip(1, ());
        }
        let lines = self.rule_lines(source);
        record.puzzle = format.read(&parts, &self.reader).and_then(|(puzzle, remark)| {
            remark.into_iter().for_each(|remark| source.note_here(record.line, remark));
            rules::with_lines(puzzle, &lines)
        });
        Some(record)
    }
}
