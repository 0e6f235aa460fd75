//! Connected sets: a diagram whose state is the components that reach a frontier, or else a search
//! from the set's first member, a step at a time.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use super::diagram::Diagram;
use super::frontier::{MAX_WIDTH, Sides, frontiers, members_by_junction, narrow_order};
use super::{Compiler, Step};
use crate::modelling::domain::Domain;
use crate::modelling::flat::{Terms, Var};

/// Each clause of a step takes as long to compile as so many tuples.
const STEP_TUPLES: usize = 16;

impl Compiler<'_> {
    pub(super) fn compile_connected(
        &mut self,
        scope: &[Var],
        junctions: &[Vec<usize>],
        truth: Option<Var>,
    ) -> Step {
        let members =
            scope.iter().zip(junctions).filter(|it| self.network.domain(*it.0).contains(1));
        let (scope, junctions): (Vec<Var>, Vec<_>) =
            members.map(|(&it, own)| (it, own.clone())).unzip();
        if scope.len() < 2 {
            return self.settle(truth, true);
        }
        let (order, width) = narrow_order(&junctions);
        let (scope, junctions): (Vec<Var>, Vec<_>) =
            order.iter().map(|&it| (scope[it], junctions[it].clone())).unzip();
        let members = members_by_junction(&junctions);
        let steps = (scope.len() - 1).min(members.len());
        let pairs: usize = members.values().map(|it| it.len() * it.len()).sum();
        let by_steps = (pairs + 4 * scope.len()).saturating_mul(steps * STEP_TUPLES);
        // Many steps are slow to compile and to search, so a diagram may then be larger than usual.
        let limit = self.tuning.graph_edges.max(by_steps.min(4 * self.tuning.graph_edges));
        let sides = self.sides(&scope);
        match (width <= MAX_WIDTH)
            .then(|| self.connected_diagram(&scope, &junctions, &sides, limit))
            .flatten()
        {
            Some(diagram) => self.add_with_sides(diagram, sides, truth),
            None => {
                self.network.check_room(by_steps)?;
                self.reach_in_steps(&scope, &junctions, steps, truth)
            }
        }
    }

    /// A state numbers the components that reach the frontier's junctions. It is none once one is complete.
    fn connected_diagram(
        &self,
        scope: &[Var],
        junctions: &[Vec<usize>],
        sides: &Sides,
        limit: usize,
    ) -> Option<Diagram> {
        const JOINED: u8 = u8::MAX;
        let frontiers = frontiers(junctions.iter());
        let start = Some(SmallVec::<[u8; 24]>::new());
        Diagram::build_beside(&sides.diagrams, scope, start, limit, |layer, state, found| {
            let Some(labels) = state else { return found.push((0, None)) };
            let label = |junction: &usize| {
                frontiers[layer].binary_search(junction).map_or(0, |it| labels[it])
            };
            let own = SmallVec::<[u8; 8]>::from_iter(junctions[layer].iter().map(label));
            for value in self.network.domain(scope[layer]).values() {
                let joined =
                    |it: u8| if value == 1 && it != 0 && own.contains(&it) { JOINED } else { it };
                let mut next = SmallVec::from_iter(frontiers[layer + 1].iter().map(|it| {
                    if value == 1 && junctions[layer].contains(it) {
                        JOINED
                    } else {
                        joined(label(it))
                    }
                }));
                let touched =
                    own.iter().map(|&it| joined(it)).chain((value == 1).then_some(JOINED));
                let mut complete = SmallVec::<[u8; 8]>::from_iter(
                    touched.filter(|it| *it != 0 && !next.contains(it)),
                );
                complete.dedup();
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
    fn reach_in_steps(
        &mut self,
        scope: &[Var],
        junctions: &[Vec<usize>],
        steps: usize,
        truth: Option<Var>,
    ) -> Step {
        let members = members_by_junction(junctions);
        let (mut reached, mut any_before) = (Vec::new(), self.network.variable(Domain::single(0)));
        for &member in scope {
            reached
                .push(self.truth_of_sum(vec![(member, 1), (any_before, -1)], Domain::at_least(1))?);
            any_before =
                self.truth_of_sum(vec![(member, 1), (any_before, 1)], Domain::at_least(1))?;
        }
        for _ in 0..steps {
            let mut further = Vec::new();
            for (own, &member) in scope.iter().enumerate() {
                let near = BTreeSet::from_iter(
                    junctions[own].iter().flat_map(|it| &members[it]).chain([&own]),
                );
                let is_near = self.truth_of_sum(
                    near.iter().map(|&&it| (reached[it], 1)).collect(),
                    Domain::at_least(1),
                )?;
                further
                    .push(self.truth_of_sum(vec![(member, 1), (is_near, 1)], Domain::at_least(2))?);
            }
            reached = further;
        }
        let mut missed = Terms::new();
        for (&member, reached) in scope.iter().zip(reached) {
            missed.push((
                self.truth_of_sum(vec![(member, 1), (reached, -1)], Domain::at_least(1))?,
                1,
            ));
        }
        self.require_sum(missed, Domain::single(0), truth)
    }
}
