//! Circuits and connected sets.
//!
//! On a narrow graph each is a diagram whose state describes a frontier (Kawahara, Inoue, Iwashita and
//! Minato, 2017). On any other, a circuit numbers its vertices, and a connected set is reached step by
//! step from its first member.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use smallvec::SmallVec;

use super::diagram::Diagram;
use super::network::Count;
use super::presolve::at_least;
use super::{Compiler, Halt, Step, Table};
use crate::modelling::domain::Domain;
use crate::modelling::flat::{Terms, Var};

/// The widest frontiers for which a diagram is tried: of a circuit, and of a connected set.
const MAX_CIRCUIT_WIDTH: usize = 12;
const MAX_WIDTH: usize = 100;
/// The most variables of another constraint that a diagram is built beside.
const MAX_SIDE: usize = 9;

impl Compiler<'_> {
    pub(super) fn compile_circuit(&mut self, scope: &[Var], first: i64, truth: Option<Var>) -> Step {
        let last = first.saturating_add(scope.len() as i64 - 1);
        let successors = Vec::from_iter(scope.iter().enumerate().map(|(own, &variable)| {
            let values = self.network.domain(variable).within(first, last).flatten();
            Vec::from_iter(values.map(|it| (it - first) as usize).filter(|&it| it != own))
        }));
        let junctions = successors.iter().enumerate().map(|(own, next)| [&next[..], &[own]].concat());
        let (order, width) = narrow_order(&Vec::from_iter(junctions));
        let limit = match truth {
            Some(_) => self.network.room() / 4,
            None if width <= MAX_CIRCUIT_WIDTH && self.tuning.narrowness * width <= scope.len() => self.tuning.graph_edges,
            None => 0,
        };
        match self.circuit_diagram(scope, first, &successors, &order, limit) {
            Some(diagram) => self.add_diagram(diagram, truth),
            None if truth.is_some() => Err(Halt::TooLarge),
            None => self.number_vertices(scope, first, &successors),
        }
    }

    /// A state is the paths so far, each as its first vertex and its last.
    fn circuit_diagram(&self, scope: &[Var], first: i64, successors: &[Vec<usize>], order: &[usize], limit: usize) -> Option<Diagram> {
        let (mut ranks, mut last_chances) = (vec![0; order.len()], vec![0; order.len()]);
        for (layer, &vertex) in order.iter().enumerate() {
            ranks[vertex] = layer;
            successors[vertex].iter().for_each(|&next| last_chances[next] = layer);
        }
        let scope = Vec::from_iter(order.iter().map(|&vertex| scope[vertex]));
        type Paths = SmallVec<[(u32, u32); 6]>;
        let has_predecessor = |paths: &Paths, vertex: usize, done: usize| match ranks[vertex] < done {
            true => paths.iter().all(|path| path.0 != vertex as u32),
            false => paths.iter().any(|path| path.1 == vertex as u32),
        };
        Diagram::build_beside(&self.sides(&scope), &scope, Paths::new(), limit, |layer, paths, found| {
            let own = order[layer];
            let start = paths.iter().find(|it| it.1 == own as u32).map_or(own as u32, |it| it.0);
            for &next in successors[own].iter().filter(|&&it| !has_predecessor(paths, it, layer)) {
                let end = paths.iter().find(|it| it.0 == next as u32).map_or(next as u32, |it| it.1);
                let mut longer = paths.clone();
                longer.retain(|path| path.0 != start && path.1 != end);
                longer.insert(longer.partition_point(|path| path.0 < start), (start, end));
                let is_lost = |&it: &usize| last_chances[it] == layer && !has_predecessor(&longer, it, layer + 1);
                let goes_on = match layer + 1 == order.len() {
                    true => next as u32 == start && longer.len() == 1,
                    false => next as u32 != start && !successors[own].iter().any(is_lost),
                };
                found.extend(goes_on.then_some((first + next as i64, longer)));
            }
        })
    }

    /// Gives each vertex its distance along the circuit from the first.
    fn number_vertices(&mut self, scope: &[Var], first: i64, successors: &[Vec<usize>]) -> Step {
        let length = scope.len() as i64;
        let arcs: usize = successors.iter().map(Vec::len).sum();
        self.network.check_room(arcs.saturating_mul(scope.len()))?;
        let range = |vertex| if vertex == 0 { Domain::single(0) } else { Domain::range(1, length - 1) };
        let positions = Vec::from_iter((0..length).map(|it| self.network.variable(range(it))));
        for (own, nexts) in successors.iter().enumerate() {
            let mut table = Table::new(vec![scope[own], positions[own]]);
            for &next in nexts {
                for position in 0..length {
                    table.push(&[first + next as i64, position]);
                    table.implied.push((positions[next], (position + 1) % length));
                }
                let literals = vec![(scope[own], first + next as i64), (scope[next], first + own as i64)];
                if own < next && length > 2 {
                    self.network.add_count(Count { literals, least: 0, most: 1 })?;
                }
            }
            self.network.add_table(table)?;
        }
        [scope, &positions].into_iter().try_for_each(|it| self.compile_all_different(it, None))
    }

    pub(super) fn compile_connected(&mut self, scope: &[Var], junctions: &[Vec<usize>], truth: Option<Var>) -> Step {
        let members = scope.iter().zip(junctions).filter(|it| self.network.domain(*it.0).contains(1));
        let (scope, junctions): (Vec<Var>, Vec<_>) = members.map(|(&it, own)| (it, own.clone())).unzip();
        if scope.len() < 2 {
            return self.settle(truth, true);
        }
        let (order, width) = narrow_order(&junctions);
        let (scope, junctions): (Vec<Var>, Vec<_>) = order.iter().map(|&it| (scope[it], junctions[it].clone())).unzip();
        match (width <= MAX_WIDTH).then(|| self.connected_diagram(&scope, &junctions)).flatten() {
            Some(diagram) => self.add_diagram(diagram, truth),
            None => self.reach_in_steps(&scope, &junctions, truth),
        }
    }

    /// A state numbers the components that reach the frontier's junctions. It is none once one is complete.
    fn connected_diagram(&self, scope: &[Var], junctions: &[Vec<usize>]) -> Option<Diagram> {
        const JOINED: u8 = u8::MAX;
        let frontiers = frontiers(junctions.iter());
        let start = Some(SmallVec::<[u8; 24]>::new());
        Diagram::build_beside(&self.sides(scope), scope, start, self.tuning.graph_edges, |layer, state, found| {
            let Some(labels) = state else { return found.push((0, None)) };
            let label = |junction: &usize| frontiers[layer].binary_search(junction).map_or(0, |it| labels[it]);
            let own = SmallVec::<[u8; 8]>::from_iter(junctions[layer].iter().map(label));
            for value in self.network.domain(scope[layer]).values() {
                let joined = |it: u8| if value == 1 && it != 0 && own.contains(&it) { JOINED } else { it };
                let mut next = SmallVec::from_iter(frontiers[layer + 1].iter().map(|it| {
                    if value == 1 && junctions[layer].contains(it) { JOINED } else { joined(label(it)) }
                }));
                let touched = own.iter().map(|&it| joined(it)).chain((value == 1).then_some(JOINED));
                let complete = BTreeSet::from_iter(touched.filter(|it| *it != 0 && !next.contains(it)));
                let mut seen = SmallVec::<[u8; 24]>::new();
                for label in next.iter_mut().filter(|it| **it != 0) {
                    seen.extend((!seen.contains(label)).then_some(*label));
                    *label = seen.iter().take_while(|it| *it != label).count() as u8 + 1;
                }
                match complete.len() {
                    0 => found.push((value, Some(next))),
                    1 if seen.is_empty() => found.push((value, None)),
                    _ => {}
                }
            }
        })
    }

    /// Makes a variable for each member and number of steps, which says whether those lead to it from
    /// the first member that is chosen.
    fn reach_in_steps(&mut self, scope: &[Var], junctions: &[Vec<usize>], truth: Option<Var>) -> Step {
        let members = members_by_junction(junctions);
        let steps = (scope.len() - 1).min(members.len());
        let pairs: usize = members.values().map(|it| it.len() * it.len()).sum();
        self.network.check_room((pairs + 8 * scope.len()).saturating_mul(steps))?;
        let (mut reached, mut any_before) = (Vec::new(), self.network.variable(Domain::single(0)));
        for &member in scope {
            reached.push(self.truth_of_sum(vec![(member, 1), (any_before, -1)], at_least(1))?);
            any_before = self.truth_of_sum(vec![(member, 1), (any_before, 1)], at_least(1))?;
        }
        for _ in 0..steps {
            let mut further = Vec::new();
            for (own, &member) in scope.iter().enumerate() {
                let near = BTreeSet::from_iter(junctions[own].iter().flat_map(|it| &members[it]).chain([&own]));
                let is_near = self.truth_of_sum(near.iter().map(|&&it| (reached[it], 1)).collect(), at_least(1))?;
                further.push(self.truth_of_sum(vec![(member, 1), (is_near, 1)], at_least(2))?);
            }
            reached = further;
        }
        let mut missed = Terms::new();
        for (&member, reached) in scope.iter().zip(reached) {
            missed.push((self.truth_of_sum(vec![(member, 1), (reached, -1)], at_least(1))?, 1));
        }
        self.require_sum(missed, Domain::single(0), truth)
    }

    /// The short tables and counts whose variables are all in a scope, as diagrams in its order.
    fn sides(&self, scope: &[Var]) -> Vec<Diagram> {
        let ranks: HashMap<Var, usize> = scope.iter().enumerate().rev().map(|(rank, &it)| (it, rank)).collect();
        let in_order = |variables: BTreeSet<Var>| {
            let mut own = Vec::from_iter(variables);
            own.sort_by_key(|it| ranks.get(it));
            ((1..=MAX_SIDE).contains(&own.len()) && ranks.contains_key(&own[0])).then_some(own)
        };
        let of_table = |table: &Table| {
            let own = in_order(table.scope.iter().copied().collect())?;
            let places = Vec::from_iter(own.iter().filter_map(|&it| table.place(it)));
            let mut tuples = Vec::from_iter((0..table.rows).map(|row| table.key(row, &places).to_vec()));
            tuples.sort_unstable();
            Diagram::of_tuples(&own, &tuples, self.tuning.graph_edges)
        };
        let of_count = |Count { literals, least, most }: &Count| {
            let own = in_order(literals.iter().map(|it| it.0).collect())?;
            Diagram::build(&own, 0, self.tuning.graph_edges, |layer, so_far, found| {
                let values = self.network.domain(own[layer]).values();
                let next = values.map(|it| (it, so_far + usize::from(literals.contains(&(own[layer], it)))));
                found.extend(next.filter(|it| it.1 <= *most && it.1 + own.len() - layer > *least));
            })
        };
        let tables = self.network.tables.iter().flatten().filter_map(of_table);
        tables.chain(self.network.counts.iter().flatten().filter_map(of_count)).collect()
    }
}

fn members_by_junction(junctions: &[Vec<usize>]) -> BTreeMap<usize, Vec<usize>> {
    let mut members: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (member, own) in junctions.iter().enumerate() {
        own.iter().for_each(|&junction| members.entry(junction).or_default().push(member));
    }
    members
}

/// Before each member and after the last, the junctions that members on both sides have. They ascend.
fn frontiers<'a>(junctions: impl Iterator<Item = &'a Vec<usize>> + Clone) -> Vec<Vec<usize>> {
    let layers = junctions.enumerate();
    let lasts: HashMap<usize, usize> = layers.clone().flat_map(|(at, own)| own.iter().map(move |&it| (it, at))).collect();
    let (mut frontier, mut frontiers) = (BTreeSet::new(), vec![Vec::new()]);
    for (layer, own) in layers {
        frontier.extend(own);
        own.iter().filter(|it| lasts[it] == layer).for_each(|it| _ = frontier.remove(it));
        frontiers.push(frontier.iter().copied().take(MAX_WIDTH + 1).collect());
    }
    frontiers
}

/// An order of the members with a narrow frontier, and the width of that, up to just past [`MAX_WIDTH`].
fn narrow_order(junctions: &[Vec<usize>]) -> (Vec<usize>, usize) {
    let breadth_first = |start: usize| {
        let (mut members, mut order) = (members_by_junction(junctions), indexmap::IndexSet::new());
        let mut starts = [start].into_iter().chain(0..junctions.len());
        for place in 0..junctions.len() {
            while order.len() == place {
                order.extend(starts.next());
            }
            order.extend(junctions[order[place]].iter().filter_map(|it| members.remove(it)).flatten());
        }
        Vec::from_iter(order)
    };
    let (given, far) = (Vec::from_iter(0..junctions.len()), breadth_first(0)[junctions.len() - 1]);
    let mut by_junctions = given.clone();
    by_junctions.sort_by_key(|&it| junctions[it].iter().min());
    let measured = [given, by_junctions, breadth_first(far)].map(|order| {
        let widths = Vec::from_iter(frontiers(order.iter().map(|&it| &junctions[it])).iter().map(Vec::len));
        (widths.iter().map(|&it| 2_f64.powi(it as i32)).sum::<f64>(), widths.into_iter().max().unwrap_or(0), order)
    });
    let best = measured.into_iter().min_by(|one, other| one.0.total_cmp(&other.0));
    best.map(|(_, width, order)| (order, width)).expect("there are three orders")
}
