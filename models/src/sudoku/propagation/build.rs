//! From a variant's rules to their propagators.

use std::sync::Arc;

use super::subsets::SUBSETS;
use super::{Diagram, Digits, Link, MAX_SIDE, Network, Places, Propagator, Sum, implied};
use crate::Cell;
use crate::bits::members;
use crate::modelling::flat::{Constraint, FlatModel};
use crate::modelling::relation::Relation;
use crate::sudoku::rules::Sets;
use crate::sudoku::variant::Variant;

/// The most cells of a constraint whose tuples are listed.
const MAX_LISTED: usize = 4;

impl Variant {
    /// None where exact cover is as quick, or the rules have something that no propagator is for.
    pub(in crate::sudoku) fn network(&self) -> Option<&Arc<Network>> {
        let is_apt = self.shape.side() <= MAX_SIDE
            && (self.has_constraints || self.groups.iter().any(|it| it.sets != Sets::Any))
            && self.groups.iter().all(|it| it.cells.len() <= self.shape.side());
        self.network.get_or_init(|| is_apt.then(|| Network::new(self))?.map(Arc::new)).as_ref()
    }
}

impl Network {
    fn new(variant: &Variant) -> Option<Self> {
        let side = variant.shape.side();
        let numbered = |cells: &[Cell]| {
            Vec::from_iter(cells.iter().map(|it| (it.row * side + it.column) as u8))
        };
        let mut peers = vec![0; side * side];
        for cells in variant.distinct_lists().map(numbered) {
            let all = places(&cells);
            cells.iter().for_each(|&cell| peers[usize::from(cell)] |= all ^ 1 << cell);
        }
        let houses = Vec::from_iter(variant.houses.iter().map(|house| numbered(&house.cells)));
        let mut network = Self {
            side,
            peers,
            links: (0..side * side).map(|_| Vec::new()).collect(),
            propagators: houses.iter().cloned().map(Propagator::House).collect(),
            watchers: Vec::new(),
            houses: houses.clone(),
            optional: Vec::new(),
            words: 0,
            allowed: vec![(1 << side) - 1; side * side],
        };
        let mut totals = Vec::new();
        for group in &variant.groups {
            let (cells, size) = (numbered(&group.cells), group.cells.len());
            let sets = match group.sets {
                Sets::WithSum(sum) => {
                    totals.push((places(&cells), sum.into()));
                    let all = SUBSETS[size].sets.iter();
                    all.filter(|it| u32::from(it.1) == sum).map(|it| it.0).collect()
                }
                Sets::Listed(ref sets) => sets.iter().map(|&set| set as Digits).collect(),
                Sets::Any => continue,
            };
            network.propagators.push(Propagator::Sets(cells, sets));
        }
        if variant.has_constraints {
            network.add_model(variant.constraints().ok()?.flat(), &mut totals)?;
        }
        let houses = Vec::from_iter(houses.iter().map(|it| places(it)));
        let needed = network.propagators.len();
        network.add_parts(&houses);
        let implied = implied::sums(side, &houses, &totals, &network.peers);
        network.propagators.extend(implied.into_iter().map(Propagator::Sum));
        network.schedule(needed);
        Some(network)
    }

    /// Orders the propagators, of which the first so many are needed, and notes which cells wake each.
    fn schedule(&mut self, needed: usize) {
        let mut all = Vec::from_iter(
            self.propagators
                .drain(..)
                .enumerate()
                .map(|(place, it)| (if place < needed { 0 } else { places(it.cells()) }, it)),
        );
        all.sort_by_cached_key(|(_, it)| match it {
            Propagator::House(_) => 0,
            Propagator::Sets(..) => 1,
            Propagator::Sum(sum) => 2 + sum.cells().len(),
            Propagator::Diagram(diagram) => 2 + 2 * diagram.cells().len(),
            Propagator::Parts(..) => usize::MAX,
        });
        (self.optional, self.propagators) = all.into_iter().unzip();
        self.words = self.propagators.len().div_ceil(64);
        self.watchers = vec![0; self.allowed.len() * self.words];
        for (place, propagator) in self.propagators.iter().enumerate() {
            for &cell in propagator.cells() {
                self.watchers[usize::from(cell) * self.words + place / 64] |= 1 << (place % 64);
            }
        }
    }

    /// Adds the constraints of a model whose first variables are the cells, and notes each plain sum.
    fn add_model(&mut self, model: &FlatModel, totals: &mut Vec<(Places, i64)>) -> Option<()> {
        let cells = self.allowed.len();
        // The kit states a relation by a variable for its truth, and then requires that to be 1.
        let is_requirement = |it: &Constraint| {
            matches!(it.scope[..], [only] if only >= cells)
                && it.truth.is_none()
                && it.relation.holds(&[1])
                && !it.relation.holds(&[0])
        };
        let required = foldhash::HashSet::from_iter(
            model.constraints.iter().filter(|it| is_requirement(it)).map(|it| it.scope[0]),
        );
        for Constraint { relation, scope, truth, .. } in
            model.constraints.iter().filter(|it| !is_requirement(it))
        {
            let is_plain =
                scope.iter().all(|&it| it < cells) && truth.is_none_or(|it| required.contains(&it));
            is_plain.then(|| self.add(relation, scope, totals))??;
        }
        Some(())
    }

    fn add(
        &mut self,
        relation: &Relation,
        scope: &[usize],
        totals: &mut Vec<(Places, i64)>,
    ) -> Option<()> {
        let (side, cells) = (self.side, Vec::from_iter(scope.iter().map(|&it| it as u8)));
        (places(&cells).count_ones() as usize == cells.len() && !cells.is_empty()).then_some(())?;
        let equation = match relation {
            Relation::Linear { coefficients, sums }
                if coefficients.iter().all(|it| it.abs() == 1) =>
            {
                sums.value().map(|total| (coefficients, total))
            }
            _ => None,
        };
        totals.extend(equation.filter(|it| !it.0.contains(&-1)).map(|it| (places(&cells), it.1)));
        let passing = |test: &dyn Fn(i64) -> bool| {
            (0..side).filter(|&it| test(it as i64 + 1)).fold(0, |all: Digits, it| all | 1 << it)
        };
        let propagator = match (scope, equation, relation) {
            (&[cell], ..) => {
                self.allowed[cell] &= passing(&|digit| relation.holds(&[digit]));
                return Some(());
            }
            (&[one, other], ..) => {
                let are_peers = self.peers[one] >> other & 1 == 1;
                let holds = |a, b| relation.holds(&[a, b]) && !(are_peers && a == b);
                self.add_link(
                    one,
                    other,
                    std::array::from_fn(|it| passing(&|b| holds(it as i64 + 1, b))),
                );
                self.add_link(
                    other,
                    one,
                    std::array::from_fn(|it| passing(&|a| holds(a, it as i64 + 1))),
                );
                return Some(());
            }
            (_, Some((coefficients, total)), _) => {
                let terms = cells.into_iter().zip(coefficients.iter().map(|&it| it < 0)).collect();
                Propagator::Sum(Sum::new(terms, total, &self.peers))
            }
            (.., Relation::Automaton(automaton)) => {
                let step = |place, states: &Vec<i64>, digit| {
                    let next = automaton.after(states, digit);
                    let may_end = place + 1 < scope.len()
                        || next.iter().any(|&it| automaton.finals.contains(it));
                    (may_end && !next.is_empty()).then_some(next)
                };
                Propagator::Diagram(Diagram::new(cells, side, vec![automaton.start], step)?)
            }
            _ if scope.len() <= MAX_LISTED => {
                let step = |place, word: &Vec<i64>, digit| {
                    let word = [word, &[digit][..]].concat();
                    (place + 1 < scope.len() || relation.holds(&word)).then_some(word)
                };
                Propagator::Diagram(Diagram::new(cells, side, Vec::new(), step)?)
            }
            _ => return None,
        };
        self.propagators.push(propagator);
        Some(())
    }

    /// Cuts each house into its overlaps with others, in as many ways as it takes to have all those.
    fn add_parts(&mut self, houses: &[Places]) {
        for &house in houses {
            let mut overlaps = Vec::from_iter(
                houses.iter().map(|it| it & house).filter(|&it| it.count_ones() > 1 && it != house),
            );
            while !overlaps.is_empty() {
                let mut rest = house;
                let is_free =
                    |part: &mut Places| (*part & rest == *part).then(|| rest ^= *part).is_some();
                let mut parts = Vec::from_iter(overlaps.extract_if(.., is_free));
                parts.extend((rest != 0).then_some(rest));
                let seeing = |&part: &Places| {
                    (
                        part.count_ones() as usize,
                        members(part).fold(!house, |all, it| all & self.peers[it as usize]),
                    )
                };
                let cells =
                    parts.iter().flat_map(|&part| members(part)).map(|it| it as u8).collect();
                self.propagators.push(Propagator::Parts(cells, parts.iter().map(seeing).collect()));
            }
        }
    }

    fn add_link(&mut self, cell: usize, other: usize, supports: [Digits; MAX_SIDE]) {
        match self.links[cell].iter_mut().find(|link| link.other == other) {
            Some(known) => {
                known.supports.iter_mut().zip(supports).for_each(|(all, own)| *all &= own)
            }
            None => self.links[cell].push(Link { other, supports }),
        }
    }
}

fn places(cells: &[u8]) -> Places {
    cells.iter().fold(0, |all, &cell| all | 1 << cell)
}
