//! The permutations of lines and numbers that keep a puzzle, with its rules.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::rules::{HouseKind, Meaning, Order, Sets};
use super::variant::{Group, Variant};
use super::{Move, Sudoku};
use crate::symmetry::{LineGraph, LineRules};
use crate::{Cell, Error, Symmetry};

/// The colours of houses and of pairs. Those of cages follow, by their sums, and then those of all else.
const HOUSE: u64 = 0;
const PAIR: u64 = 1;
const OTHER: u64 = 1 << 33;

impl Sudoku {
    pub(super) fn line_graph(&self) -> LineGraph {
        let has_boxes = self.variant.as_ref().is_none_or(|it| it.layout().has_boxes);
        let bands =
            if has_boxes { [self.shape.rows(), self.shape.columns()] } else { [self.side(); 2] };
        let mut graph =
            LineGraph::new(&self.givens, LineRules { bands, transposes: bands[0] == bands[1] });
        self.struck().for_each(|struck| graph.forbid(struck));
        self.variant.iter().for_each(|variant| variant.mark(&mut graph));
        graph
    }

    /// Generators of the group, as maps of moves. The options of the modelling kit have no such maps.
    pub(super) fn symmetry_generators(&self) -> Result<Vec<Symmetry<'_, Move>>, Error> {
        let on_moves = |map: Symmetry<'static, (Cell, u32)>| -> Symmetry<'_, Move> {
            let mut places: HashMap<(&Sets, Vec<Cell>), Vec<usize>> = HashMap::new();
            for (place, group) in self.groups().iter().enumerate().rev() {
                places.entry((&group.sets, group.cells.clone())).or_default().push(place);
            }
            let mut images = Vec::new();
            for Group { cells, sets, .. } in self.groups() {
                let cells = BTreeSet::from_iter(cells.iter().map(|&it| map(&(it, 1)).0));
                let places = places.get_mut(&(sets, cells.into_iter().collect()));
                images.push(places.and_then(Vec::pop).expect("groups map to groups"));
            }
            Box::new(move |&step| match step {
                Move::Place(cell, number) => {
                    let (cell, number) = map(&(cell, number));
                    Move::Place(cell, number)
                }
                Move::Cage(group, set) => Move::Cage(images[group], set),
                Move::Tuple(_) => step,
            })
        };
        let (maps, _) = self.line_graph().symmetries()?;
        if !maps.is_empty() {
            self.refuse_constraints(
                "classes under such rules are found by listing, which takes no checkpoint or shard",
            )?;
        }
        Ok(maps.into_iter().map(on_moves).collect())
    }
}

impl Variant {
    /// Whether the rules still hold when the digits are relabelled.
    pub(super) fn allows_relabelling(&self) -> bool {
        self.rules.0.iter().all(|rule| rule.kind.allows_relabelling && rule.numbers.is_empty())
    }

    /// Adds all that a symmetry must keep to a graph.
    fn mark(&self, graph: &mut LineGraph) {
        for house in &self.houses {
            if !matches!(house.kind, HouseKind::Row | HouseKind::Column | HouseKind::Box) {
                graph.group(HOUSE, &house.cells);
            }
        }
        self.pairs.iter().for_each(|pair| graph.group(PAIR, pair));
        let mut colours = BTreeMap::new();
        let mut colour = |key| {
            let next = OTHER + colours.len() as u64;
            *colours.entry(key).or_insert(next)
        };
        for group in &self.groups {
            let own = group
                .sum()
                .map_or_else(|| colour(Ok(&group.sets)), |sum| PAIR + 1 + u64::from(sum));
            graph.group(own, &group.cells);
        }
        let (layout, mut lists) = (self.layout(), BTreeSet::new());
        for scope in self
            .scopes(&layout)
            .filter(|it| matches!(it.rule.kind.meaning, Meaning::Constraint { .. }))
        {
            let (kind, last) = (scope.rule.kind, scope.cells.len() - 1);
            let own = colour(Err((kind.name, &scope.rule.numbers)));
            let ranked = |rank: &dyn Fn(usize) -> usize| {
                (
                    own,
                    BTreeSet::from_iter(
                        (0..).map(rank).zip(scope.cells.iter().copied()).take(last + 1),
                    ),
                )
            };
            lists.insert(match kind.order {
                Order::None => ranked(&|_| 0),
                Order::First => ranked(&|place| place.min(1)),
                Order::Reversible | Order::Fixed => ranked(&|place| place),
            });
            lists.extend(
                (kind.order == Order::Reversible)
                    .then(|| ranked(&|place| last.saturating_sub(place))),
            );
        }
        lists.into_iter().for_each(|(colour, cells)| graph.ranking(colour, cells));
        if !self.allows_relabelling() {
            graph.fix_numbers();
        }
    }
}
