//! The rules of variants, as a user states them.
//!
//! Each [kind of rule](kind) is one entry in [`catalogue`], with its syntax, its constraint, its own
//! check of a solution and its drawing. Nothing outside that folder knows one kind from another, except
//! the readers of other programs' formats, which write [rule lines](syntax).

mod catalogue;
mod kind;
mod layout;
pub(super) mod syntax;

use std::collections::BTreeSet;
use std::fmt;

use crate::{Cell, Table};
pub(super) use kind::{HouseKind, Kind, Meaning, Order, Scope, Sets};
pub(super) use layout::{Layout, check_regions};

/// The most rules of one puzzle.
pub(super) const MAX_RULES: usize = 10_000;

/// Rules on top of the classic ones, in any combination. The default has none.
///
/// They parse from the rule lines that the manual describes, and print as those.
///
/// ```
/// use quadrille_models::sudoku::{Rules, Sudoku};
/// use quadrille_models::{BoxShape, Runner};
///
/// let grid = Sudoku::empty(BoxShape::new(2, 2)?);
/// let diagonal = grid.clone().with_rules(Rules::new().diagonal())?;
/// assert_eq!(Runner::default().count(&diagonal)?.to_string(), "48");
/// let thermo = grid.with_rules("thermo r1c1 r1c2 r1c3 r1c4".parse()?)?;
/// assert_eq!(Runner::default().count(&thermo)?.to_string(), "12");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Rules(pub(super) Vec<Rule>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Rule {
    pub(super) kind: &'static Kind,
    /// Its sum or the like, or its digits.
    pub(super) numbers: Vec<u32>,
    pub(super) place: Place,
    /// Whether it came from a rule line. It is then printed with its puzzle, as it was read.
    pub(super) is_line: bool,
}

/// Where a rule applies.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// With none, it is the whole grid.
    Cells(Vec<Cell>),
    Row(usize),
    Column(usize),
    Letters(Table<char>),
}

/// Cells with different numbers that have a sum. A symbol counts as its place among the symbols, from 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cage {
    sum: u32,
    cells: Vec<Cell>,
}

impl Cage {
    /// A cage. Its cells need not touch, and may be in other cages too.
    pub fn new(sum: u32, cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut cells = Vec::from_iter(cells);
        cells.sort_unstable();
        Self { sum, cells }
    }

    /// The total of its numbers.
    pub fn sum(&self) -> u32 {
        self.sum
    }

    /// Its cells, in reading order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

impl From<Cage> for Rule {
    fn from(Cage { sum, cells }: Cage) -> Self {
        Self { numbers: vec![sum], ..Self::new("cage", Place::Cells(cells)) }
    }
}

impl Rule {
    fn new(name: &str, place: Place) -> Self {
        let kind = Kind::named(name).expect("the catalogue has it");
        Self { kind, numbers: Vec::new(), place, is_line: false }
    }

    /// The cells that it lists.
    pub(super) fn cells(&self) -> &[Cell] {
        if let Place::Cells(cells) = &self.place { cells } else { &[] }
    }
}

impl Rules {
    /// The classic rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each main diagonal has each number once.
    pub fn diagonal(self) -> Self {
        self.with("diagonal", Place::Cells(Vec::new()))
    }

    /// So has each window: a square like a box, one cell from the edge and from the next window.
    pub fn windoku(self) -> Self {
        self.with("windoku", Place::Cells(Vec::new()))
    }

    /// Cells that are a knight's move apart differ.
    pub fn anti_knight(self) -> Self {
        self.with("anti-knight", Place::Cells(Vec::new()))
    }

    /// Cells that touch differ, also at a corner.
    pub fn anti_king(self) -> Self {
        self.with("anti-king", Place::Cells(Vec::new()))
    }

    /// Replaces the boxes by regions, each of which is the cells that have one letter.
    pub fn regions(self, letters: Table<char>) -> Self {
        self.with("regions", Place::Letters(letters))
    }

    /// Adds killer cages.
    pub fn cages(mut self, cages: impl IntoIterator<Item = Cage>) -> Self {
        self.0.extend(cages.into_iter().map(Rule::from));
        self
    }

    /// Adds those of some other rules that these do not have already.
    pub fn and(mut self, others: Self) -> Self {
        let unmarked = |rule: &Rule| Rule { is_line: false, ..rule.clone() };
        let known = foldhash::HashMap::from_iter(self.0.iter().map(unmarked).zip(0_usize..));
        for rule in others.0 {
            match known.get(&unmarked(&rule)) {
                Some(&same) => self.0[same].is_line |= rule.is_line,
                None => self.0.push(rule),
            }
        }
        self
    }

    /// The side of the grid, if the regions fix it.
    #[doc(hidden)]
    pub fn side(&self) -> Option<usize> {
        self.letters().next().map(Table::rows)
    }

    /// Sets the one rule of some kind. Such rules stand first, by name, so the order of calls is no matter.
    fn with(mut self, name: &str, place: Place) -> Self {
        self.0.retain(|it| it.kind.name != name);
        let at = self.0.iter().take_while(|it| it.cells().is_empty() && it.kind.name < name);
        self.0.insert(at.count(), Rule::new(name, place));
        self
    }

    fn letters(&self) -> impl Iterator<Item = &Table<char>> {
        self.0
            .iter()
            .filter_map(|it| if let Place::Letters(it) = &it.place { Some(it) } else { None })
    }

    /// Tells which rules are clues, which may be spare or clash: cages and rule lines. Regions are none.
    /// Nor is a dot whose absence has a meaning, since dropping it would not loosen the puzzle.
    pub(super) fn clues(&self) -> impl Fn(&Rule) -> bool + use<> {
        let marks = BTreeSet::from_iter(self.0.iter().flat_map(|it| it.kind.exceptions));
        move |rule| {
            (rule.is_line || !rule.cells().is_empty())
                && !matches!(rule.kind.meaning, Meaning::Boxes)
                && !marks.contains(&rule.kind.name)
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|rule| writeln!(f, "{rule}"))
    }
}
