//! Grids as drawings, with the marks of their variant.

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::rules::Meaning;
use super::variant::Variant;
use super::{Model, Sudoku};
use crate::drawing::{Decor, Drawing, Square};
use crate::{Cell, Table};

/// The rules that follow a puzzle that is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Printed {
    AllRules,
    /// Those that were read as lines. Under flags alone, a verb that makes puzzles prints a line for each.
    RuleLines,
}

impl Sudoku {
    /// The puzzle itself, unsolved. Its text and its line both end in the rule lines that it was read with.
    pub fn drawing(&self) -> Drawing {
        self.drawing_with(Printed::RuleLines)
    }

    pub(super) fn drawing_with(&self, printed: Printed) -> Drawing {
        let rules = || self.variant.iter().flat_map(|variant| &variant.rules.0);
        let legend = IndexSet::<_, RandomState>::from_iter(rules().map(|rule| rule.kind.legend));
        let marked = |cell, own: &Square| match self.marks(cell) {
            Some(marks) => Square::marks(&marks, self.side() as u32, &self.symbols),
            None => own.clone(),
        };
        let drawing =
            self.drawn(&self.givens).with_squares(marked).with_line(self.puzzle_line(printed));
        drawing.with_rules(self.rule_lines(printed).collect(), legend.into_iter().collect())
    }

    /// The pencil marks of a cell, if the puzzle has any and the cell has no given that they allow.
    fn marks(&self, cell: Cell) -> Option<Vec<u32>> {
        let (own, given) =
            (self.candidates.as_ref().map(|_| self.candidates(cell))?, self.givens[cell]);
        (!own.contains(given)).then(|| own.iter().filter(|_| given == 0).collect())
    }

    /// The givens on one line, and then the rule lines. Any pencil marks become such lines too.
    pub(super) fn puzzle_line(&self, printed: Printed) -> String {
        let mut text = self.line(&self.givens);
        for cell in self
            .candidates
            .iter()
            .flat_map(|it| it.iter())
            .filter(|it| *it.1 != self.all_numbers())
            .map(|it| it.0)
        {
            text +=
                &match String::from_iter(self.candidates(cell).iter().map(|it| format!(" {it}"))) {
                    digits if digits.is_empty() => format!("\ncell {cell} 1\ncell {cell} 2"),
                    digits => format!("\ncell {cell}{digits}"),
                };
        }
        self.rule_lines(printed).fold(text, |text, rule| text + "\n" + &rule)
    }

    fn rule_lines(&self, printed: Printed) -> impl Iterator<Item = String> {
        let rules = self.variant.iter().flat_map(|variant| &variant.rules.0);
        rules
            .filter(move |rule| rule.is_line || printed == Printed::AllRules)
            .map(ToString::to_string)
    }

    pub(super) fn drawn(&self, grid: &Table<u32>) -> Drawing {
        let square = |cell, &number: &u32| {
            Square::in_symbols(number, &self.symbols).given(self.givens[cell] != 0)
        };
        self.decorated(Drawing::grid(grid.map(square))).with_line(self.line(grid))
    }

    pub(super) fn decorated(&self, drawing: Drawing) -> Drawing {
        let decor =
            self.variant.iter().map(|it| Arc::clone(it.decor.get_or_init(|| it.draw().into())));
        decor.fold(drawing.in_boxes(self.shape), Drawing::with_decor)
    }
}

impl Variant {
    fn draw(&self) -> Decor {
        let (layout, mut marks, mut notes) = (self.layout(), Vec::new(), Vec::new());
        for rule in &self.rules.0 {
            let own = (rule.kind.draw)(rule, &layout);
            let is_unseen = own.is_empty() && !matches!(rule.kind.meaning, Meaning::Boxes);
            notes.extend((is_unseen && !notes.contains(&rule.kind.name)).then_some(rule.kind.name));
            marks.extend(own);
        }
        Decor { has_boxes: layout.has_boxes, regions: layout.letters.cloned(), marks, notes }
    }
}
