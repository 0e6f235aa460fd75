//! Things that exclude each other. Where they do so in pairs, one item for a whole clique is both
//! smaller and stronger.

use std::collections::BTreeMap;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::network::{Count, Literal};
use super::{Compiler, Step};
use crate::modelling::domain::Domain;
use crate::modelling::flat::{Terms, Var};

/// The most neighbours that are tried for one clique without success.
const MAX_MISSES: usize = 2000;

impl Compiler<'_> {
    pub(super) fn compile_all_different(&mut self, scope: &[Var], truth: Option<Var>) -> Step {
        if truth.is_none() {
            return self
                .network
                .add_all_different(&Vec::from_iter(scope.iter().map(|&it| (it, 0))));
        }
        self.network.check_room(scope.len().saturating_mul(scope.len()))?;
        let mut equalities = Terms::new();
        for (place, &one) in scope.iter().enumerate() {
            for &other in &scope[..place] {
                equalities
                    .push((self.truth_of_sum(vec![(one, 1), (other, -1)], Domain::single(0))?, 1));
            }
        }
        self.require_sum(equalities, Domain::single(0), truth)
    }

    /// Adds the differences that have been ruled out, as constraints that all of a clique differ.
    pub(super) fn add_differences(&mut self) -> Step {
        let cliques = cover(&std::mem::take(&mut self.differences));
        cliques.iter().try_for_each(|clique| self.network.add_all_different(clique))
    }

    /// Replaces each table of two variables that rules out a quarter of the pairs or fewer by counts that do.
    pub(super) fn replace_loose_tables(&mut self) -> Step {
        for id in 0..self.network.tables.len() {
            let Some(table) = self.network.tables[id].as_ref().filter(|it| it.implied.is_empty())
            else {
                continue;
            };
            let &[one, other] = &table.scope[..] else { continue };
            let [ones, others] = [one, other].map(|it| self.network.domain(it).clone());
            if 4 * table.rows < 3 * ones.size() * others.size() {
                continue;
            }
            let mut allowed: HashMap<i64, Vec<i64>> = HashMap::default();
            let pairs = table.columns[0].iter().zip(&table.columns[1]);
            pairs.for_each(|(&value, &partner)| allowed.entry(value).or_default().push(partner));
            let mut by_barred: BTreeMap<Vec<i64>, Vec<Literal>> = BTreeMap::new();
            for value in ones.values() {
                let partners = Domain::of_values(allowed.remove(&value).unwrap_or_default());
                let barred = others.intersection(&partners.complement());
                by_barred.entry(barred.values().collect()).or_default().push((one, value));
            }
            self.network.remove_table(id);
            for (barred, mut literals) in by_barred {
                literals.extend(barred.into_iter().map(|value| (other, value)));
                self.network.add_count(Count { literals, least: 0, most: 1 })?;
            }
        }
        self.network.propagate()
    }

    /// Merges the counts that keep two literals apart into cliques. Nothing is propagated after this.
    pub(super) fn merge_exclusions(&mut self) {
        let (mut literals, mut edges) = (IndexSet::<Literal, RandomState>::default(), Vec::new());
        for count in &mut self.network.counts {
            if let Some(pair) = count.take_if(|it| it.literals.len() == 2 && it.least == 0) {
                let [one, other] = [0, 1].map(|it| literals.insert_full(pair.literals[it]).0);
                edges.push((one, other, 0));
            }
        }
        self.network.counts.extend(cover(&edges).into_iter().map(|clique| {
            let mut literals = Vec::from_iter(clique.into_iter().map(|it| literals[it.0]));
            literals.sort_unstable();
            Some(Count { literals, least: 0, most: 1 })
        }));
    }
}

/// Covers a graph's edges with cliques, greedily.
///
/// An edge `(a, b, d)` says that `a - b` is not `d`. A clique gives each of its vertices an offset, and
/// says that all differ once those are added.
fn cover(edges: &[(usize, usize, i64)]) -> Vec<Vec<(usize, i64)>> {
    let mut is_covered: HashMap<(usize, usize, i64), bool> = HashMap::default();
    let mut neighbours: HashMap<usize, Vec<(usize, i64)>> = HashMap::default();
    let edge = |(a, own): (usize, i64), (b, other): (usize, i64)| {
        if a < b { (a, b, other - own) } else { (b, a, own - other) }
    };
    for &(a, b, difference) in edges {
        if is_covered.insert(edge((a, 0), (b, difference)), false).is_none() {
            neighbours.entry(a).or_default().push((b, difference));
            neighbours.entry(b).or_default().push((a, -difference));
        }
    }
    let mut cliques = Vec::new();
    for &(a, b, difference) in edges {
        let mut clique = vec![(a, 0), (b, difference)];
        if is_covered[&edge(clique[0], clique[1])] {
            continue;
        }
        let (first, offset) = clique[usize::from(neighbours[&b].len() < neighbours[&a].len())];
        let mut misses = 0;
        for candidate in neighbours[&first].iter().map(|it| (it.0, it.1 + offset)) {
            match clique.iter().rev().all(|&it| is_covered.contains_key(&edge(it, candidate))) {
                true => clique.push(candidate),
                false if misses == MAX_MISSES => break,
                false => misses += 1,
            }
        }
        for (place, &one) in clique.iter().enumerate() {
            is_covered.extend(clique[..place].iter().map(|&other| (edge(one, other), true)));
        }
        cliques.push(clique);
    }
    cliques
}
