//! Circuits: a diagram whose state is the paths that cross a frontier, or else a position for each vertex.

use smallvec::SmallVec;

use super::diagram::Diagram;
use super::frontier::{Sides, narrow_order};
use super::network::Count;
use super::{Compiler, Halt, Step, Table};
use crate::modelling::domain::Domain;
use crate::modelling::flat::Var;

/// The widest frontier for which a diagram is tried, where positions would do.
const MAX_CIRCUIT_WIDTH: usize = 18;

impl Compiler<'_> {
    pub(super) fn compile_circuit(
        &mut self,
        scope: &[Var],
        first: i64,
        truth: Option<Var>,
    ) -> Step {
        let last = first.saturating_add(scope.len() as i64 - 1);
        let successors = Vec::from_iter(scope.iter().enumerate().map(|(own, &variable)| {
            let values = self.network.domain(variable).within(first, last).flatten();
            Vec::from_iter(values.map(|it| (it - first) as usize).filter(|&it| it != own))
        }));
        let junctions =
            successors.iter().enumerate().map(|(own, next)| [&next[..], &[own]].concat());
        let (order, width) = narrow_order(&Vec::from_iter(junctions));
        let limit = match truth {
            Some(_) => self.network.room() / 4,
            None if width <= MAX_CIRCUIT_WIDTH && self.tuning.narrowness * width <= scope.len() => {
                self.tuning.graph_edges
            }
            None => 0,
        };
        let ordered = Vec::from_iter(order.iter().map(|&vertex| scope[vertex]));
        let sides = self.sides(&ordered);
        match circuit_diagram((&ordered, &sides), first, &successors, &order, limit) {
            Some(diagram) => self.add_with_sides(diagram, sides, truth),
            None if truth.is_some() => Err(Halt::TooLarge),
            None => self.number_vertices(scope, first, &successors),
        }
    }

    /// Gives each vertex its distance along the circuit from the first.
    fn number_vertices(&mut self, scope: &[Var], first: i64, successors: &[Vec<usize>]) -> Step {
        let length = scope.len() as i64;
        let arcs: usize = successors.iter().map(Vec::len).sum();
        self.network.check_room(arcs.saturating_mul(scope.len()))?;
        let range =
            |vertex| if vertex == 0 { Domain::single(0) } else { Domain::range(1, length - 1) };
        let positions = Vec::from_iter((0..length).map(|it| self.network.variable(range(it))));
        for (own, nexts) in successors.iter().enumerate() {
            let mut table = Table::new(vec![scope[own], positions[own]]);
            for &next in nexts {
                for position in 0..length {
                    table.push(&[first + next as i64, position]);
                    table.implied.push((positions[next], (position + 1) % length));
                }
                let literals =
                    vec![(scope[own], first + next as i64), (scope[next], first + own as i64)];
                if own < next && length > 2 {
                    self.network.add_count(Count { literals, least: 0, most: 1 })?;
                }
            }
            self.network.add_table(table)?;
        }
        [scope, &positions].into_iter().try_for_each(|it| self.compile_all_different(it, None))
    }
}

/// A state is the paths so far, each as its first vertex and its last.
fn circuit_diagram(
    (scope, sides): (&[Var], &Sides),
    first: i64,
    successors: &[Vec<usize>],
    order: &[usize],
    limit: usize,
) -> Option<Diagram> {
    let (mut ranks, mut last_chances) = (vec![0; order.len()], vec![0; order.len()]);
    for (layer, &vertex) in order.iter().enumerate() {
        ranks[vertex] = layer;
        successors[vertex].iter().for_each(|&next| last_chances[next] = layer);
    }
    type Paths = SmallVec<[(u32, u32); 6]>;
    let has_predecessor = |paths: &Paths, vertex: usize, done: usize| match ranks[vertex] < done {
        true => paths.iter().all(|path| path.0 != vertex as u32),
        false => paths.iter().any(|path| path.1 == vertex as u32),
    };
    Diagram::build_beside(&sides.diagrams, scope, Paths::new(), limit, |layer, paths, found| {
        let own = order[layer];
        let start = paths.iter().find(|it| it.1 == own as u32).map_or(own as u32, |it| it.0);
        for &next in successors[own].iter().filter(|&&it| !has_predecessor(paths, it, layer)) {
            let end = paths.iter().find(|it| it.0 == next as u32).map_or(next as u32, |it| it.1);
            let mut longer = paths.clone();
            longer.retain(|path| path.0 != start && path.1 != end);
            longer.insert(longer.partition_point(|path| path.0 < start), (start, end));
            let is_lost =
                |&it: &usize| last_chances[it] == layer && !has_predecessor(&longer, it, layer + 1);
            let goes_on = match layer + 1 == order.len() {
                true => next as u32 == start && longer.len() == 1,
                false => next as u32 != start && !successors[own].iter().any(is_lost),
            };
            found.extend(goes_on.then_some((first + next as i64, longer)));
        }
    })
}
