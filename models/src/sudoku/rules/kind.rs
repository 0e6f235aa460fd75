//! What a kind of rule must say about itself.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::syntax::{Lead, Places, Syntax};
use super::{Layout, Rule, catalogue};
use crate::Cell;
use crate::drawing::Mark;
use crate::modelling::{BoolExpr, IntVar};

/// A kind of rule, such as the thermometer.
pub(in crate::sudoku) struct Kind {
    /// The word that starts its line.
    pub(in crate::sudoku) name: &'static str,
    pub(in crate::sudoku) syntax: Syntax,
    /// The sentence that tells a solver what it means.
    pub(in crate::sudoku) legend: &'static str,
    /// Whether it suits a grid at all. `Err` is the rest of a sentence about the rule.
    pub(in crate::sudoku) fits: fn(&Layout<'_>) -> Result<(), &'static str>,
    /// The lists of cells that a rule is about, each by itself.
    pub(in crate::sudoku) scopes: fn(&Rule, &Layout<'_>) -> Vec<Vec<Cell>>,
    /// The kinds whose rules exempt their cells from this one.
    pub(in crate::sudoku) exceptions: &'static [&'static str],
    pub(in crate::sudoku) order: Order,
    /// Whether it still holds when the digits are relabelled.
    pub(in crate::sudoku) allows_relabelling: bool,
    pub(in crate::sudoku) meaning: Meaning,
    pub(in crate::sudoku) draw: fn(&Rule, &Layout<'_>) -> Vec<Mark>,
}

/// One of a rule's lists of cells.
#[derive(Clone, Copy)]
pub(in crate::sudoku) struct Scope<'a> {
    pub(in crate::sudoku) rule: &'a Rule,
    pub(in crate::sudoku) cells: &'a [Cell],
    pub(in crate::sudoku) layout: &'a Layout<'a>,
}

/// Whether some digits for a scope's cells keep its rule. It must owe nothing to the constraint.
type Check = fn(Scope<'_>, &[u32]) -> bool;

/// What a rule requires of each of its scopes.
#[derive(Clone, Copy)]
pub(in crate::sudoku) enum Meaning {
    /// It takes the boxes away, and any [letters](super::Place::Letters) give regions in their place.
    Boxes,
    /// Each digit is there once.
    House(HouseKind),
    /// The two cells differ.
    Apart,
    /// No digit repeats, and together they make one of some sets.
    Distinct { sets: fn(Scope<'_>) -> Sets, check: Check },
    /// Anything else, in the terms of the modelling kit.
    Constraint { state: fn(Scope<'_>, &[IntVar]) -> Vec<BoolExpr>, check: Check },
}

/// The order is that of the encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::sudoku) enum HouseKind {
    Row,
    Column,
    Box,
    Region(char),
    Diagonal,
    Window,
    /// The cells at one place in their boxes.
    Position,
    Extra,
}

/// The sets of digits that some cells may have.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::sudoku) enum Sets {
    WithSum(u32),
    /// Each has a bit for each digit, from the lowest.
    Listed(Vec<u64>),
    Any,
}

/// How much the order of a scope's cells matters. A symmetry of the puzzle must keep that much.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sudoku) enum Order {
    None,
    /// Only which is the first.
    First,
    /// All of it, but it may be reversed.
    Reversible,
    Fixed,
}

impl Kind {
    /// What the entries of the catalogue leave unsaid.
    pub(super) const USUAL: Self = Self {
        name: "",
        syntax: Syntax { lead: Lead::None, places: Places::None },
        legend: "",
        fits: |_| Ok(()),
        scopes: |rule, _| vec![rule.cells().to_vec()],
        exceptions: &[],
        order: Order::None,
        allows_relabelling: false,
        meaning: Meaning::Apart,
        draw: |_, _| Vec::new(),
    };

    pub(in crate::sudoku) fn all() -> impl Iterator<Item = &'static Self> {
        catalogue::ALL.into_iter().flatten()
    }

    pub(in crate::sudoku) fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|kind| kind.name.eq_ignore_ascii_case(name))
    }
}

impl Scope<'_> {
    /// The number before the rule's cells.
    pub(super) fn number(self) -> u32 {
        self.rule.numbers[0]
    }

    /// The greatest digit.
    pub(super) fn side(self) -> u32 {
        self.layout.side() as u32
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Kind {}

impl Hash for Kind {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
