//! Each grid with the rule lines that follow it, and the puzzles that have no grid of ours.

use std::time::Duration;

use quadrille_engine::text::{Line, ReadError};

use super::foreign::Foreign;
use super::{Reader, rules};
use crate::Record;
use crate::reading::grids::{Context, Grid, Grids};
use crate::reading::{Kind, Row, Source};
use crate::sudoku::Sudoku;
use crate::sudoku::rules::{MAX_RULES, syntax};

/// How long a live input may pause after a grid before that is taken to have no rules. After one such
/// pause the writer is known to wait for its answers, and is not kept waiting again.
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LATE: &str = "this rule came after its grid had been answered without it, so that answer is \
    void; write a grid and its rules without a pause between them";
const APART: &str = "rules after an empty line are a puzzle of their own, on an empty grid";
const ABOVE: &str =
    "these rules stand above a grid; write them after it, or part them from it by an empty line";
const HEADING: &str = "a rule's name above a grid is taken as a heading, and not as a rule";
const NO_OWNER: &str = "these rules are in an object that does not have exactly one puzzle";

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
    /// The latest JSON object that has had a grid, and the rules in its fields.
    object: (Option<usize>, Vec<Line>),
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
            object: Default::default(),
        }
    }

    #[inline(always)]
    pub(super) fn next(&mut self, source: &mut Source<'_>) -> Option<(Record<Sudoku>, Context)> {
        if self.returned.is_some() {
            return self.returned.take();
        }
        while !self.grids.look_ahead(source) {
            source.peek(0)?;
            if let Some(record) = self.without_grid(source) {
                return Some((record, Context::default()));
            }
        }
        (self.is_cut_short, self.has_grids) = (false, true);
        let (first, context) = &self.grids.ready[0];
        let (line, beside) = (first.line, self.grids.ready.len());
        if context.is_value {
            let fields = self.fields_of(context.record, source);
            self.add_rules(1, &fields);
        }
        // Grids that stand on one line, such as a puzzle and its solution, share the rules after them.
        if beside == 1 || self.grids.ready.iter().all(|it| it.0.line == line) {
            let lines = self.rule_lines(source);
            if !lines.is_empty() {
                self.grids.ready[0].1.has_rules = beside == 1;
                self.add_rules(beside, &lines);
            }
        }
        self.grids.ready.pop_front()
    }

    /// Puts so many of the grids that are ready under some rules.
    #[inline(never)]
    fn add_rules(&mut self, grids: usize, lines: &[Line]) {
        for (record, _) in self.grids.ready.iter_mut().take(grids).filter(|_| !lines.is_empty()) {
            record.puzzle = record.puzzle.clone().and_then(|it| rules::with_lines(it, lines));
        }
    }

    /// The rules in the fields of a JSON object. They hold for each of its grids.
    #[inline(never)]
    fn fields_of(&mut self, record: Option<usize>, source: &mut Source<'_>) -> Vec<Line> {
        if self.object.0 != record {
            self.object = (record, record.map(|it| source.fields_of(it)).unwrap_or_default());
        }
        self.object.1.clone()
    }

    /// The rule lines before the next gap or puzzle. Any prose among them is passed over.
    #[inline(always)]
    fn rule_lines(&mut self, source: &mut Source<'_>) -> Vec<Line> {
        let (mut lines, known) = (Vec::<Line>::new(), self.grids.ready.len());
        while self.grids.ready.len() == known && !self.grids.is_after_gap {
            if self.pause.is_some_and(|time| source.pauses(time)) {
                (self.pause, self.is_cut_short) = (Some(Duration::ZERO), true);
                break;
            } else if let Some(last) = lines.last_mut()
                && let Some(rest) = source.peek(0).filter(|it| syntax::has_only_cells(it.text()))
            {
                *last = Line::new(last.number(), &format!("{} {}", last.text(), rest.text()));
                source.skip(1, ());
            } else if self.grids.advance(source).is_none() {
                let is_rule =
                    |it: &&Row| it.kind == Kind::Claimed && Foreign::of(it.text()).is_none();
                let Some(row) = source.peek(0).filter(is_rule) else { break };
                lines.extend((lines.len() <= MAX_RULES).then(|| Line::clone(row)));
                self.pause = source.skip(1, None);
            }
        }
        lines
    }

    /// The puzzle that starts at a claimed row. None if that row is only a heading.
    #[inline(never)]
    fn without_grid(&mut self, source: &mut Source<'_>) -> Option<Record<Sudoku>> {
        let first = source.peek(0)?.clone();
        let is_late = std::mem::take(&mut self.is_cut_short) && !self.grids.is_after_gap;
        let mut record = self.grids.own_record(first.number(), Err(first.blame(LATE)));
        self.grids.is_after_gap = false;
        if first.kind == Kind::Field {
            let lines = source.fields_of(first.record);
            record.puzzle = if self.has_grids {
                Err(first.blame(NO_OWNER))
            } else {
                self.reader.on_blank(&lines)
            };
        } else if let Some(format) = Foreign::of(first.text()) {
            let puzzle = self.foreign(format, source);
            let fields = self.fields_of(first.key.and(Some(first.record)), source);
            record.puzzle = puzzle.and_then(|it| rules::with_lines(it, &fields));
        } else {
            self.pause = None;
            let lines = self.rule_lines(source);
            if is_late {
                return Some(record);
            } else if matches!(&lines[..], [only] if syntax::may_be_heading(only.text()))
                && (!self.grids.ready.is_empty()
                    || record.name.is_none() && self.grids.look_ahead(source))
            {
                let next = &mut self.grids.ready[0].0;
                next.name = next.name.take().or(record.name);
                source.note(record.line, HEADING);
                return None;
            } else if self.grids.ready.pop_front().is_some() {
                return Some(Record { puzzle: Err(first.blame(ABOVE)), ..record });
            } else if self.has_grids && record.name.is_none() {
                source.note(record.line, APART);
            }
            record.puzzle = self.reader.on_blank(&lines);
        }
        Some(record)
    }

    /// The puzzle of another program at the start of a source, with any rule lines after it.
    fn foreign(&mut self, format: Foreign, source: &mut Source<'_>) -> Result<Sudoku, ReadError> {
        let mut parts = Vec::from_iter(source.next().map(|row| Line::clone(&row)));
        while !self
            .pause
            .is_some_and(|time| source.pauses(time) && self.pause.replace(Duration::ZERO).is_some())
            && let Some(next) = source.peek(0)
            && format.take_next(&mut parts, next)
        {
            source.skip(1, ());
        }
        let lines = self.rule_lines(source);
        let (puzzle, remark) = format.read(&parts, &self.reader)?;
        remark.into_iter().for_each(|remark| source.note_here(parts[0].number(), remark));
        rules::with_lines(puzzle, &lines)
    }
}
