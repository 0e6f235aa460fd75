//! Reduced decision diagrams, with a layer for each variable (Andersen, Hadzic, Hooker and Tiedemann, CP 2007).
//!
//! A diagram is built from a machine that reads one value in each layer. Each layer then becomes a
//! table of a state, a value and the next state. The machine is deterministic, so the values determine the states.

use std::hash::Hash;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use smallvec::{SmallVec, smallvec};

use super::{Compiler, Halt, Step, Table};
use crate::modelling::domain::Domain;
use crate::modelling::flat::Var;

/// The most layers of a diagram that becomes one table at once.
const SHORT: usize = 8;

#[derive(Clone, Copy, Debug)]
struct Edge {
    from: u32,
    value: i64,
    to: u32,
}

/// The first layer's edges start at state 0, and the last one's end there. Each edge is on such a path.
#[derive(Debug)]
pub(super) struct Diagram {
    scope: Vec<Var>,
    /// The edges of each ascend.
    layers: Vec<Vec<Edge>>,
}

impl Diagram {
    /// `successors` lists the values that a state can read in a layer, in ascending order, each with
    /// the next state. Whatever gets through the last layer is accepted. None past `limit` edges.
    pub(super) fn build<S: Hash + Eq>(
        scope: &[Var],
        start: S,
        mut limit: usize,
        mut successors: impl FnMut(usize, &S, &mut Vec<(i64, S)>),
    ) -> Option<Self> {
        let mut states = IndexSet::<S, RandomState>::from_iter([start]);
        let (mut layers, mut found) = (Vec::new(), Vec::new());
        for layer in 0..scope.len() {
            let (mut edges, mut next) = (Vec::new(), IndexSet::default());
            for (from, state) in (0..).zip(&states) {
                successors(layer, state, &mut found);
                limit = limit.checked_sub(found.len())?;
                let is_last = layer + 1 == scope.len();
                edges.extend(found.drain(..).map(|(value, to)| Edge {
                    from,
                    value,
                    to: if is_last { 0 } else { next.insert_full(to).0 as u32 },
                }));
            }
            layers.push(edges);
            states = next;
        }
        Some(Self { scope: scope.to_vec(), layers }.reduced())
    }

    /// The same for the words that some other diagrams accept too. Their scopes must be in this one's order.
    pub(super) fn build_beside<S: Hash + Eq>(
        sides: &[Self],
        scope: &[Var],
        start: S,
        limit: usize,
        mut successors: impl FnMut(usize, &S, &mut Vec<(i64, S)>),
    ) -> Option<Self> {
        let mut order = IndexSet::<Var, RandomState>::default();
        let mut first_layers = Vec::new();
        for (layer, &variable) in scope.iter().enumerate() {
            first_layers.extend(order.insert(variable).then_some(layer));
        }
        let layer_of =
            |variable: &Var| order.get_index_of(variable).map_or(0, |it| first_layers[it]);
        // A side has a slot of the state from its first layer to its last, after which that is 0 again.
        let (mut checks, mut busy_until) = (vec![Vec::new(); scope.len()], Vec::new());
        let mut sides = Vec::from_iter(sides);
        sides.sort_by_key(|side| side.scope.first().map(layer_of));
        for side in sides {
            let layers = Vec::from_iter(side.scope.iter().map(layer_of));
            let free = busy_until.iter().position(|&last| last < layers[0]);
            let slot = free.unwrap_or(busy_until.len());
            busy_until.resize(busy_until.len().max(slot + 1), 0);
            busy_until[slot] = layers[layers.len() - 1];
            layers.iter().zip(&side.layers).for_each(|(&at, edges)| checks[at].push((slot, edges)));
        }
        let (slots, mut own): (SmallVec<[u32; 4]>, _) =
            (smallvec![0; busy_until.len()], Vec::new());
        Self::build(scope, (start, slots), limit, |layer, (state, slots), found| {
            successors(layer, state, &mut own);
            found.extend(own.drain(..).filter_map(|(value, next)| {
                let mut slots = slots.clone();
                for &(slot, edges) in &checks[layer] {
                    slots[slot] = follow(edges, slots[slot], value)?;
                }
                Some((value, (next, slots)))
            }));
        })
    }

    /// Its words as one table, if it is short and they are few, or no more than its edges.
    fn as_table(&self, few: usize) -> Option<Table> {
        let most = few.max(self.layers.iter().map(Vec::len).sum());
        (few > 0 && self.layers.len() <= SHORT).then_some(())?;
        let (mut table, mut states) = (Table { rows: 1, ..Table::default() }, vec![0]);
        for (&variable, edges) in self.scope.iter().zip(&self.layers) {
            let steps = states.iter().enumerate().flat_map(|(row, &state)| {
                let rest = &edges[edges.partition_point(|it| it.from < state)..];
                rest.iter().take_while(move |it| it.from == state).map(move |it| (row, it))
            });
            let (rows, taken): (Vec<_>, Vec<&Edge>) = steps.take(most + 1).unzip();
            (rows.len() <= most).then(|| table.select(&rows))?;
            table.scope.push(variable);
            table.columns.push(taken.iter().map(|it| it.value).collect());
            states = taken.iter().map(|it| it.to).collect();
        }
        Some(table)
    }

    /// Drops the states from which nothing is accepted, and merges those that accept the same.
    fn reduced(mut self) -> Self {
        let mut names = vec![Some(0)];
        for edges in self.layers.iter_mut().rev() {
            edges.retain_mut(|edge| {
                names.get(edge.to as usize).copied().flatten().map(|to| edge.to = to).is_some()
            });
            let mut states = IndexSet::<Vec<(i64, u32)>, RandomState>::default();
            names = vec![None; edges.last().map_or(0, |last| last.from as usize + 1)];
            for own in edges.chunk_by(|one, next| one.from == next.from) {
                let (name, _) =
                    states.insert_full(own.iter().map(|it| (it.value, it.to)).collect());
                names[own[0].from as usize] = Some(name as u32);
            }
            let named = (0..).zip(&states);
            *edges = named
                .flat_map(|(from, own)| {
                    own.iter().map(move |&(value, to)| Edge { from, value, to })
                })
                .collect();
        }
        self
    }
}

fn follow(edges: &[Edge], from: u32, value: i64) -> Option<u32> {
    edges.binary_search_by_key(&(from, value), |it| (it.from, it.value)).ok().map(|it| edges[it].to)
}

impl Compiler<'_> {
    /// Requires that a diagram accepts its variables, or that `truth` says whether it does.
    pub(super) fn add_diagram(&mut self, diagram: Diagram, truth: Option<Var>) -> Step {
        let diagram = match truth {
            Some(truth) => self.with_truth(&diagram, truth).ok_or(Halt::TooLarge)?,
            None => diagram,
        };
        if let Some(table) = diagram.as_table(self.tuning.listed_paths) {
            return self.network.add_table(table);
        }
        let mut before = self.network.variable(Domain::single(0));
        for (variable, edges) in diagram.scope.into_iter().zip(diagram.layers) {
            let after = self.network.variable(Domain::range(0, u32::MAX.into()));
            let mut table = Table::new(vec![before, variable, after]);
            edges.iter().for_each(|it| table.push(&[it.from.into(), it.value, it.to.into()]));
            self.network.add_table(table)?;
            before = after;
        }
        Ok(())
    }

    /// The diagram that reads any values, and then whether another accepts them.
    fn with_truth(&self, Diagram { scope, layers }: &Diagram, truth: Var) -> Option<Diagram> {
        let (scope, room) = ([scope, &[truth][..]].concat(), self.network.room());
        scope.iter().all(|&it| self.network.domain(it).size() <= room).then_some(())?;
        Diagram::build(&scope, Some(0), room, |layer, &state, found| {
            let values = self.network.domain(scope[layer]).values();
            match layers.get(layer) {
                Some(edges) => found
                    .extend(values.map(|it| (it, state.and_then(|from| follow(edges, from, it))))),
                None => found.push((state.is_some().into(), None)),
            }
        })
    }
}
