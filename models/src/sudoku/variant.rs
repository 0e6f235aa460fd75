//! The rules as they fall on a grid of some shape.

use std::collections::BTreeSet;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::propagation::Network;
use super::rules::{HouseKind, Layout, MAX_RULES, Meaning, Rule, Scope, Sets};
use super::{Rules, Sudoku};
use crate::drawing::Decor;
use crate::error::refuse;
use crate::modelling::ConstraintModel;
use crate::{BoxShape, Cell, Error, Table};

/// Cells that have each number once.
#[derive(Clone, Debug)]
pub(super) struct House {
    pub(super) kind: HouseKind,
    /// Among those of its kind, from 1.
    pub(super) number: usize,
    pub(super) cells: Vec<Cell>,
}

/// Cells with different numbers that make one of some sets: a cage, or the like.
#[derive(Clone, Debug)]
pub(super) struct Group {
    /// They ascend.
    pub(super) cells: Vec<Cell>,
    pub(super) sets: Sets,
    /// What messages call it.
    pub(super) name: String,
}

#[derive(Debug)]
pub(super) struct Variant {
    pub(super) shape: BoxShape,
    pub(super) rules: Rules,
    /// All of them: rows, columns, boxes or regions, and then the others.
    pub(super) houses: Vec<House>,
    /// The cells that must differ although they share no house.
    pub(super) pairs: Vec<[Cell; 2]>,
    /// The cages with sums, and then the others.
    pub(super) groups: Vec<Group>,
    /// The scopes that have a check of their own, each after the place of its rule.
    checked: Vec<(usize, Vec<Cell>)>,
    /// Whether some rule goes through the modelling kit.
    pub(super) has_constraints: bool,
    /// These are made when they are first needed, and then serve all puzzles under these rules.
    pub(super) network: OnceLock<Option<Arc<Network>>>,
    pub(super) decor: OnceLock<Arc<Decor>>,
}

impl Variant {
    /// None for the classic rules.
    pub(super) fn new(shape: BoxShape, rules: &Rules) -> Result<Option<Arc<Self>>, Error> {
        if rules.0.is_empty() {
            return Ok(None);
        } else if rules.0.len() > MAX_RULES {
            refuse!("a puzzle has at most {MAX_RULES} rules, which is the limit");
        }
        let layout = Layout::new(shape, rules);
        for rule in &rules.0 {
            layout.check(rule).or_else(|fault| refuse!("{} {fault}", rule.subject()))?;
        }
        Ok(Some(Arc::new(Self::of_sound(shape, rules.clone()))))
    }

    /// The rules must fit the shape.
    pub(super) fn of_sound(shape: BoxShape, rules: Rules) -> Self {
        let (layout, mut seen) = (Layout::new(shape, &rules), foldhash::HashSet::default());
        let (mut further, mut pairs) = (BTreeSet::new(), BTreeSet::new());
        let (mut groups, mut checked) = (Vec::new(), Vec::new());
        for (place, rule) in rules.0.iter().enumerate() {
            // A rule for the whole grid says nothing new the second time, and may be large.
            if rule.cells().is_empty() && !seen.insert((rule.kind, &rule.numbers, &rule.place)) {
                continue;
            }
            for (number, cells) in layout.scopes(rule).into_iter().enumerate() {
                match rule.kind.meaning {
                    Meaning::Boxes => {}
                    Meaning::House(kind) => _ = further.insert((kind, number, cells)),
                    Meaning::Apart => _ = pairs.insert([cells[0], cells[1]]),
                    Meaning::Distinct { sets, .. } => {
                        let sets = sets(Scope { rule, cells: &cells, layout: &layout });
                        let sorted = Vec::from_iter(BTreeSet::from_iter(cells.iter().copied()));
                        match sets == Sets::Any && cells.len() == shape.side() {
                            true => _ = further.insert((HouseKind::Extra, place, sorted)),
                            false => {
                                groups.push(Group { cells: sorted, sets, name: rule.subject() })
                            }
                        }
                        checked.push((place, cells));
                    }
                    Meaning::Constraint { .. } => checked.push((place, cells)),
                }
            }
        }
        groups.sort_by_key(|group| group.sum().is_none());
        for (number, cage) in (1..).zip(&mut groups).filter(|it| it.1.sum().is_some()) {
            cage.name = format!("cage {number}");
        }
        let houses = houses(&layout, further.into_iter().map(|(kind, _, cells)| (kind, cells)));
        pairs.retain(|pair| {
            !houses.iter().any(|it| pair.iter().all(|cell| it.cells.binary_search(cell).is_ok()))
        });
        let has_constraints = checked
            .iter()
            .any(|it| matches!(rules.0[it.0].kind.meaning, Meaning::Constraint { .. }));
        let (pairs, network, decor) =
            (pairs.into_iter().collect(), OnceLock::new(), OnceLock::new());
        drop(seen);
        Self { shape, rules, houses, pairs, groups, checked, has_constraints, network, decor }
    }

    pub(super) fn layout(&self) -> Layout<'_> {
        Layout::new(self.shape, &self.rules)
    }

    /// The scopes of all rules but those that only say which cells differ.
    pub(super) fn scopes<'a>(&'a self, layout: &'a Layout<'a>) -> impl Iterator<Item = Scope<'a>> {
        self.checked.iter().map(move |(rule, cells)| Scope {
            rule: &self.rules.0[*rule],
            cells,
            layout,
        })
    }

    /// The first rule that goes through the modelling kit.
    pub(super) fn first_constraint(&self) -> Option<&Rule> {
        let mut rules = self.checked.iter().map(|it| &self.rules.0[it.0]);
        rules.find(|rule| matches!(rule.kind.meaning, Meaning::Constraint { .. }))
    }

    /// Those rules as a model. Its first variables are the cells, in reading order.
    pub(super) fn constraints(&self) -> Result<ConstraintModel, Error> {
        let (mut model, layout, side) = (ConstraintModel::new(), self.layout(), self.shape.side());
        let cells = Table::try_from_fn(side, side, |cell| {
            model.int(&format!("at-{cell}"), 1..=side as i64)
        })?;
        for scope in self.scopes(&layout) {
            if let Meaning::Constraint { state, .. } = scope.rule.kind.meaning {
                let digits = Vec::from_iter(scope.cells.iter().map(|&cell| cells[cell]));
                state(scope, &digits)
                    .into_iter()
                    .try_for_each(|it| model.add_named(scope.rule.subject(), it))?;
            }
        }
        Ok(model)
    }

    /// The lists of cells in which no number repeats.
    pub(super) fn distinct_lists(&self) -> impl Iterator<Item = &[Cell]> {
        let houses = self.houses.iter().map(|house| &house.cells[..]);
        houses
            .chain(self.pairs.iter().map(|it| &it[..]))
            .chain(self.groups.iter().map(|it| &it.cells[..]))
    }
}

impl PartialEq for Variant {
    fn eq(&self, other: &Self) -> bool {
        (self.shape, &self.rules) == (other.shape, &other.rules)
    }
}

impl Eq for Variant {}

impl Hash for Variant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.rules.hash(state);
    }
}

impl Group {
    pub(super) fn sum(&self) -> Option<u32> {
        if let Sets::WithSum(sum) = self.sets { Some(sum) } else { None }
    }
}

/// The rows, the columns, the boxes or regions, and then some further houses, which come kind by kind.
fn houses(
    layout: &Layout<'_>,
    further: impl Iterator<Item = (HouseKind, Vec<Cell>)>,
) -> Vec<House> {
    let lines = || 0..layout.side();
    let rows = lines().map(|row| (HouseKind::Row, layout.ray(Cell::new(row, 0), (0, 1))));
    let columns =
        lines().map(|column| (HouseKind::Column, layout.ray(Cell::new(0, column), (1, 0))));
    let boxes = lines().filter(|_| layout.has_boxes).map(|place| {
        (HouseKind::Box, layout.cells_where(|cell| layout.shape.box_of(cell) == place))
    });
    let regions = layout.letters.into_iter().flat_map(|letters| {
        let region =
            |&letter| (HouseKind::Region(letter), layout.cells_where(|it| letters[it] == letter));
        BTreeSet::from_iter(letters.values()).into_iter().map(region)
    });
    let mut houses: Vec<House> = Vec::new();
    for (kind, cells) in rows.chain(columns).chain(boxes).chain(regions).chain(further) {
        let before = houses.last().filter(|it| it.kind.letter() == kind.letter());
        houses.push(House { kind, number: before.map_or(1, |it| it.number + 1), cells });
    }
    houses
}

impl Sudoku {
    pub(super) fn houses(&self) -> Vec<House> {
        let classic = || houses(&Layout::new(self.shape, &Rules::new()), std::iter::empty());
        self.variant.as_ref().map_or_else(classic, |variant| variant.houses.clone())
    }

    pub(super) fn pairs(&self) -> &[[Cell; 2]] {
        self.variant.as_ref().map_or(&[], |variant| &variant.pairs)
    }

    pub(super) fn groups(&self) -> &[Group] {
        self.variant.as_ref().map_or(&[], |variant| &variant.groups)
    }

    /// For each cell, the others that may not have its number.
    pub(super) fn peers(&self) -> Table<Vec<Cell>> {
        let classic = || Arc::new(Variant::of_sound(self.shape, Rules::new()));
        let variant = self.variant.clone().unwrap_or_else(classic);
        let mut peers = self.givens.map(|_, _| BTreeSet::<Cell>::new());
        for cells in BTreeSet::from_iter(variant.distinct_lists()) {
            cells
                .iter()
                .for_each(|&cell| peers[cell].extend(cells.iter().filter(|&&it| it != cell)));
        }
        peers.map(|_, own| own.iter().copied().collect())
    }

    /// Refuses the rules that go through the modelling kit. `cause` says what cannot be done with one.
    pub(super) fn refuse_constraints(&self, cause: &str) -> Result<(), Error> {
        match self.variant.as_ref().and_then(|it| it.first_constraint()) {
            Some(rule) => refuse!("{cause}, and this puzzle has {}", rule.subject()),
            None => Ok(()),
        }
    }
}

impl HouseKind {
    fn letter(self) -> char {
        match self {
            Self::Row => 'r',
            Self::Column => 'c',
            Self::Box => 'b',
            Self::Region(_) => 'j',
            Self::Diagonal => 'd',
            Self::Window => 'w',
            Self::Position => 'p',
            Self::Extra => 'e',
        }
    }
}

impl House {
    /// How the names of its items start, as in `r1#5`.
    pub(super) fn prefix(&self) -> String {
        format!("{}{}", self.kind.letter(), self.number)
    }
}

impl fmt::Display for House {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.kind, self.number) {
            (HouseKind::Row, number) => write!(f, "row {number}"),
            (HouseKind::Column, number) => write!(f, "column {number}"),
            (HouseKind::Box, number) => write!(f, "box {number}"),
            (HouseKind::Region(letter), _) => write!(f, "region {letter}"),
            (HouseKind::Diagonal, 1) => f.write_str("the falling diagonal"),
            (HouseKind::Diagonal, _) => f.write_str("the rising diagonal"),
            (HouseKind::Window, number) => write!(f, "window {number}"),
            (HouseKind::Position, number) => write!(f, "place {number} of the boxes"),
            (HouseKind::Extra, number) => write!(f, "extra region {number}"),
        }
    }
}
