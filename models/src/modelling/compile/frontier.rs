//! Diagrams over a graph, whose states describe a frontier (Kawahara, Inoue, Iwashita and Minato, 2017).
//!
//! A graph is given as *members*, which are its vertices or its edges, each with the *junctions* at which
//! it meets others. The short constraints among a diagram's variables are built into it, which keeps it small.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::diagram::Diagram;
use super::network::Count;
use super::{Compiler, Step, Table};
use crate::modelling::flat::Var;

/// The widest frontier that is looked at.
pub(super) const MAX_WIDTH: usize = 100;
/// The most variables of another constraint that is built into a diagram.
const MAX_SIDE: usize = 9;

/// Other constraints as diagrams, and the tables and counts that those say all of.
#[derive(Default)]
pub(super) struct Sides {
    pub(super) diagrams: Vec<Diagram>,
    tables: Vec<usize>,
    counts: Vec<usize>,
}

impl Compiler<'_> {
    /// Adds a diagram that was built beside some constraints. If it must hold, it takes their place.
    pub(super) fn add_with_sides(
        &mut self,
        diagram: Diagram,
        sides: Sides,
        truth: Option<Var>,
    ) -> Step {
        if truth.is_none() {
            sides.tables.into_iter().for_each(|id| _ = self.network.remove_table(id));
            sides.counts.into_iter().for_each(|id| self.network.counts[id] = None);
        }
        self.add_diagram(diagram, truth)
    }

    /// The short tables and counts whose variables are all in a scope, as diagrams in its order.
    pub(super) fn sides(&self, scope: &[Var]) -> Sides {
        let ranks: HashMap<Var, usize> =
            scope.iter().enumerate().rev().map(|(rank, &it)| (it, rank)).collect();
        let in_order = |variables: BTreeSet<Var>| {
            let mut own = Vec::from_iter(variables);
            own.sort_by_key(|it| ranks.get(it));
            ((1..=MAX_SIDE).contains(&own.len()) && ranks.contains_key(&own[0])).then_some(own)
        };
        let of_table = |table: &Table| {
            let own = in_order(table.scope.iter().copied().collect())?;
            let places = Vec::from_iter(own.iter().filter_map(|&it| table.place(it)));
            let mut tuples =
                Vec::from_iter((0..table.rows).map(|row| table.key(row, &places).to_vec()));
            tuples.sort_unstable();
            Diagram::of_tuples(&own, &tuples, self.tuning.graph_edges)
        };
        let of_count = |Count { literals, least, most }: &Count| {
            let own = in_order(literals.iter().map(|it| it.0).collect())?;
            Diagram::build(&own, 0, self.tuning.graph_edges, |layer, so_far, found| {
                let values = self.network.domain(own[layer]).values();
                let next = values
                    .map(|it| (it, so_far + usize::from(literals.contains(&(own[layer], it)))));
                found.extend(next.filter(|it| it.1 <= *most && it.1 + own.len() - layer > *least));
            })
        };
        let mut sides = Sides::default();
        for (id, table) in self.network.tables.iter().enumerate() {
            let diagram = table.as_ref().filter(|it| it.implied.is_empty()).and_then(of_table);
            sides.tables.extend(diagram.is_some().then_some(id));
            sides.diagrams.extend(diagram);
        }
        for (id, count) in self.network.counts.iter().enumerate() {
            let diagram = count.as_ref().and_then(of_count);
            sides.counts.extend(diagram.is_some().then_some(id));
            sides.diagrams.extend(diagram);
        }
        sides
    }
}

pub(super) fn members_by_junction(junctions: &[Vec<usize>]) -> BTreeMap<usize, Vec<usize>> {
    let mut members: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (member, own) in junctions.iter().enumerate() {
        own.iter().for_each(|&junction| members.entry(junction).or_default().push(member));
    }
    members
}

/// Before each member and after the last, the junctions that members on both sides have. They ascend.
pub(super) fn frontiers<'a>(
    junctions: impl Iterator<Item = &'a Vec<usize>> + Clone,
) -> Vec<Vec<usize>> {
    let layers = junctions.enumerate();
    let lasts: HashMap<usize, usize> =
        layers.clone().flat_map(|(at, own)| own.iter().map(move |&it| (it, at))).collect();
    let (mut frontier, mut frontiers) = (BTreeSet::new(), vec![Vec::new()]);
    for (layer, own) in layers {
        frontier.extend(own);
        own.iter().filter(|it| lasts[it] == layer).for_each(|it| _ = frontier.remove(it));
        frontiers.push(frontier.iter().copied().take(MAX_WIDTH + 1).collect());
    }
    frontiers
}

/// An order of the members with a narrow frontier, and the width of that, up to just past [`MAX_WIDTH`].
pub(super) fn narrow_order(junctions: &[Vec<usize>]) -> (Vec<usize>, usize) {
    let breadth_first = |start: usize| {
        let (mut members, mut order) = (members_by_junction(junctions), indexmap::IndexSet::new());
        let mut starts = [start].into_iter().chain(0..junctions.len());
        for place in 0..junctions.len() {
            while order.len() == place {
                order.extend(starts.next());
            }
            order.extend(
                junctions[order[place]].iter().filter_map(|it| members.remove(it)).flatten(),
            );
        }
        Vec::from_iter(order)
    };
    let (given, far) = (Vec::from_iter(0..junctions.len()), breadth_first(0)[junctions.len() - 1]);
    let mut by_junctions = given.clone();
    by_junctions.sort_by_key(|&it| junctions[it].iter().min());
    let measured = [given, by_junctions, breadth_first(far)].map(|order| {
        let widths =
            Vec::from_iter(frontiers(order.iter().map(|&it| &junctions[it])).iter().map(Vec::len));
        (
            widths.iter().map(|&it| 2_f64.powi(it as i32)).sum::<f64>(),
            widths.into_iter().max().unwrap_or(0),
            order,
        )
    });
    let best = measured.into_iter().min_by(|one, other| one.0.total_cmp(&other.0));
    best.map(|(_, width, order)| (order, width)).expect("there are three orders")
}
